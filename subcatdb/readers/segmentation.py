"""Segmentation of raw German text: lines are joined into paragraphs, then split into sentences.

Ambiguous boundaries are not split, because a parser can give one input several roots but cannot
join two inputs. Each decision depends only on the adjacent words, so the result is independent
of block boundaries.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from subcatdb.readers.boundary_words import (
    ABBREVIATIONS_BEFORE_NUMBERS,
    CAPITALISED_STARTERS,
    DETERMINERS,
    FINAL_PUNCTUATION,
    NON_FINAL_ABBREVIATIONS,
    NON_FINAL_WORDS,
    SENTENCE_STARTERS,
    is_abbreviation_or_ordinal,
    is_capitalised_hyphenation,
    is_suspended_hyphen,
)
from subcatdb.readers.normalisation import CONTINUATION_MARK, has_page_break, normalise_raw_text
from subcatdb.readers.records import Layout
from subcatdb.text import QUOTATION_MARKS

MAX_WRAP_WIDTH = 200
"""A line with more characters than this is not considered wrapped."""

_LAYOUT_SAMPLE_LINE_COUNT = 2_000
_CONTEXT_CHARACTER_COUNT = 60
_PAGE_BREAK_CHARACTER_COUNT = 300

_INFLECTED_ADJECTIVE = re.compile(r"[a-zäöüß]+e[mnrs]?")
_HYPHENATED_LINE_END = re.compile(r"[^\W_][-¬]")

# The direction of quotation marks varies by country, so each one may open or close a quotation.
_BOUNDARY_CANDIDATE = re.compile(
    rf"""([.!?…])
    ((?:[{QUOTATION_MARKS})\]]|\ [“”«»‘"](?=\ [{QUOTATION_MARKS}A-ZÄÖÜ–—])){{0,4}})
    \ (?=(?:[–—-]{{1,2}}\ )?[{QUOTATION_MARKS}(\[]{{0,3}}\ ?([^\W_]{{1,20}}))""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\d\w*|[IVX]+")

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_SIMPLE_SENTENCE_END = re.compile(r" ([A-Za-zÄÖÜäöüß]{2,40})[.!?][ \n]+(?=[A-ZÄÖÜ][a-zäöüß])")
_LINE_PAIR = re.compile(r"\n(?=(.*\n)(.*)\n)")


class Paragraph(NamedTuple):
    """Consecutive lines joined into one `text` with single spaces, starting on `line`."""

    text: str
    line: int
    line_offsets: list[int]
    """The offset in `text` of each line except the first."""


def detect_layout(sample: str) -> Layout:
    """Infer from the first lines of `sample` whether a text is capitalised and hard-wrapped."""
    sample_lines = sample.split("\n", _LAYOUT_SAMPLE_LINE_COUNT)[:_LAYOUT_SAMPLE_LINE_COUNT]
    lines = [line.rstrip() for line in sample_lines]
    text_lines = [line for line in lines if line]
    lowercase_count = sum(line.lstrip()[0].islower() for line in text_lines)
    if lowercase_count > 0.9 * len(text_lines):
        inner_period_count = sum(line.count(". ") for line in text_lines)
        if inner_period_count < 0.1 * len(text_lines):
            return Layout(is_capitalised=False)
    line_pairs = [(line, next_line) for line, next_line in pairwise(lines) if line and next_line]
    wrapped_widths = sorted(
        len(line)
        for line, next_line in line_pairs
        if _is_lexical_continuation(line, next_line.lstrip())
    )
    if len(wrapped_widths) <= 0.15 * len(line_pairs):
        return Layout()
    upper_quartile = wrapped_widths[len(wrapped_widths) * 3 // 4]
    return Layout(wrap_width=upper_quartile if upper_quartile <= MAX_WRAP_WIDTH else 0)


def split_paragraphs(text: str, first_line: int, layout: Layout) -> Iterator[Paragraph]:
    """Yield the normalised paragraphs of `text`, which has `layout` and starts on `first_line`."""
    lines = _split_normalised_lines(text)
    start = 0
    for end, (line, next_line) in enumerate(pairwise([*lines, ""]), 1):
        if not _is_continuation(line, next_line, layout):
            if line:
                yield _join_lines(lines[start:end], first_line + start)
            start = end


def split_sentences(paragraph: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and text of each sentence in `paragraph`, which has single spaces."""
    start = 0
    for candidate in _BOUNDARY_CANDIDATE.finditer(paragraph):
        punctuation, closing_marks, next_word = candidate.groups()
        if next_word[0].islower():
            continue
        offset = candidate.start()
        if punctuation == "." and not closing_marks:
            context = paragraph[max(start, offset - _CONTEXT_CHARACTER_COUNT) : offset]
            if not _is_final_period(context.rsplit(" ", 2), next_word):
                continue
        elif _is_sentence_internal(paragraph, offset, closing_marks, next_word):
            continue
        yield start, paragraph[start : candidate.end() - 1]
        start = candidate.end()
    if start < len(paragraph):
        yield start, paragraph[start:]


def find_safe_boundary(window: str, layout: Layout) -> int | None:
    """Return an offset in `window` where a sentence ends regardless of the surrounding text.

    Return None if a text with `layout` has no such offset in `window`.
    """
    for blank_line in _BLANK_LINE.finditer(window, 0, len(window) // 8):
        if not _may_be_in_page_break(window, blank_line.start()):
            return blank_line.end()
    for sentence_end in _SIMPLE_SENTENCE_END.finditer(window):
        if not is_abbreviation_or_ordinal(sentence_end[1]):
            return sentence_end.end()
    for line_pair in _LINE_PAIR.finditer(window):
        line, next_line = _split_normalised_lines(line_pair[1] + line_pair[2])
        offset = line_pair.end(1)
        if not (_is_continuation(line, next_line, layout) or _may_be_in_page_break(window, offset)):
            return offset
    return None


def _may_be_in_page_break(window: str, offset: int) -> bool:
    """Return whether a sentence may continue across a page break at `offset` of `window`."""
    start = offset - _PAGE_BREAK_CHARACTER_COUNT
    if window.endswith(FINAL_PUNCTUATION, 0, offset):
        return False
    # The first line of the window may be the end of a page number or of a running title.
    if start < 0 and "\n" not in window[:offset].strip():
        return True
    return has_page_break(window[max(0, start) : offset + _PAGE_BREAK_CHARACTER_COUNT])


def _split_normalised_lines(text: str) -> list[str]:
    return [line.rstrip(" \t") for line in normalise_raw_text(text).split("\n")]


def _is_continuation(line: str, next_line: str, layout: Layout) -> bool:
    """Return whether `next_line` belongs to the paragraph of `line`. Both are normalised."""
    if next_line.startswith(CONTINUATION_MARK):
        return True
    line, next_line = line.lstrip(CONTINUATION_MARK), next_line.lstrip()
    if not line or not next_line:
        return False
    if layout.joins_lines or (line[-1] in "-¬" and _HYPHENATED_LINE_END.fullmatch(line[-2:])):
        return True
    if not layout.is_capitalised or len(line) > MAX_WRAP_WIDTH:
        return False
    if _is_lexical_continuation(line, next_line):
        return True
    if not layout.wrap_width:
        return False
    next_word = next_line.split(None, 1)[0]
    if line.endswith((",", ":", ";")) or next_word[0].islower():
        return True
    is_full_line = len(line) + 1 + len(next_word) > 0.85 * layout.wrap_width
    # A heading may reach the wrap width by chance.
    is_heading = next_word in CAPITALISED_STARTERS and line[-1].isalnum()
    return is_full_line and not is_heading


def _is_lexical_continuation(line: str, next_line: str) -> bool:
    """Return whether the words alone show that the sentence in `line` continues in `next_line`."""
    if next_line[0].islower() and next_line.split(None, 1)[0].islower():
        is_list_item = next_line[1:2] == ")"
        return not is_list_item and not line.endswith((*FINAL_PUNCTUATION, ";"))
    if not line[-1].islower() or next_line.split(None, 1)[0] in CAPITALISED_STARTERS:
        return line[-1] == "-" and line[-2:-1].isalpha()
    *previous_words, last_word = line.rsplit(None, 2)
    if last_word in NON_FINAL_WORDS:
        return True
    # "dem kleinen" requires a noun, unless the text has one unpunctuated sentence per line.
    requires_noun = bool(
        previous_words
        and previous_words[-1].lower() in DETERMINERS
        and _INFLECTED_ADJECTIVE.fullmatch(last_word)
    )
    return requires_noun and any(mark in next_line for mark in (",", *FINAL_PUNCTUATION))


def _join_lines(lines: list[str], first_line: int) -> Paragraph:
    if len(lines) == 1:
        return Paragraph(_collapse_spaces(lines[0]), first_line, [])
    segments = list(map(_collapse_spaces, lines))
    # The lines of a page break are empty.
    for index, next_index in pairwise([index for index, text in enumerate(segments) if text]):
        segments[index] = _resolve_line_end(segments[index], segments[next_index])
    return Paragraph("".join(segments), first_line, list(accumulate(map(len, segments[:-1]))))


def _collapse_spaces(line: str) -> str:
    # Normalisation leaves no other whitespace characters.
    return " ".join(line.split()) if "  " in line or "\t" in line else line.strip()


def _resolve_line_end(line: str, next_line: str) -> str:
    """Return `line` with a space added or a hyphen removed, so that `next_line` can be appended."""
    if not _HYPHENATED_LINE_END.fullmatch(line[-2:]):
        return line + " "
    if line[-1] == "¬":
        return line[:-1]
    next_word = next_line.partition(" ")[0].rstrip(".,")
    if is_capitalised_hyphenation(line[:-1], next_word):
        return line[:-1]
    if is_suspended_hyphen(line[:-1], next_word.lower() if next_word.isupper() else next_word):
        return line + " "
    # Baden-Württemberg, US-amerikanisch and 90-minütig keep their hyphen.
    return line[:-1] if line[-2].islower() and next_line[0].islower() else line


def _is_final_period(previous_words: list[str], next_word: str) -> bool:
    """Return whether a period between `previous_words` and `next_word` ends a sentence."""
    word = previous_words[-1].lstrip(QUOTATION_MARKS + "([")
    if word and word[-1] != "." and not is_abbreviation_or_ordinal(word):
        return not (word.lower() in ABBREVIATIONS_BEFORE_NUMBERS and _NUMBER.fullmatch(next_word))
    is_before_starter = next_word.lower() in SENTENCE_STARTERS and not next_word.isupper()
    if not word or word.endswith("."):
        # An ellipsis may mark a pause, whereas a single detached period comes from tokenised text.
        return is_before_starter or not (word or previous_words[-2:-1] == ["."])
    if word.lower() in NON_FINAL_ABBREVIATIONS or len(previous_words) == 1:
        return False
    context = " ".join(previous_words)
    return is_before_starter and not context.endswith(("z. B", "z.B", "d. h", "d.h"))


def _is_sentence_internal(paragraph: str, offset: int, closing_marks: str, next_word: str) -> bool:
    """Return whether the punctuation at `offset` is inside a sentence: "drei (!) Bücher"."""
    if paragraph[offset - 1 : offset] in ("(", "["):
        return True
    is_ambiguous = ")" in closing_marks or "]" in closing_marks or paragraph[offset] == "…"
    return is_ambiguous and next_word.lower() not in SENTENCE_STARTERS
