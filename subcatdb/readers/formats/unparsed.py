"""Formats without a parse: running text, and the corpus formats that have a record per line."""

import html
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from heapq import merge
from operator import attrgetter
from typing import Any

from subcatdb.input_tables.typed import flatten_json_record
from subcatdb.readers.conversion.columns import detokenise_words
from subcatdb.readers.filters import find_skip_reason
from subcatdb.readers.normalisation import normalise_raw_text
from subcatdb.readers.records import MAX_WORDS, Block, Layout, Sentence, Skip, SkipReason
from subcatdb.readers.segmentation import (
    MAX_WRAP_WIDTH,
    detect_layout,
    split_paragraphs,
    split_sentences,
)
from subcatdb.text import normalise_text

VERTICAL_BOUNDARY = re.compile(r"\n(?:[ \t]*\n|</?(?:s|sentence|p|text|doc)(?: [^\t\n]*)?>\n)")
VERTICAL_SENTENCE_END = re.compile(r"\n[a-zäöüß]{5,}(?:\t.*)?\n\.(?:\t.*)?\n(?=[A-ZÄÖÜ])")

WIKIEXTRACTOR_BOUNDARY = re.compile(r"\n<doc ")
PARAGRAPH_END = re.compile(r"[.!?]\n")
SDEWAC_TAGS = re.compile(r"""(?:\s*+<(?:s|sentence|(?:year|source|error)>?=["'][^<>\n]*+)>)++""")
"""The tags that precede a sentence of SdeWaC."""
JSON_TEXT_FIELDS = ("text", "content", "raw_content", "sentence", "body")

_SDEWAC_MARKUP = re.compile(r"""</?(?:s|sentence|(?:year|source|error)>?=["'][^<>\n]*+)>""")
# A title is repeated on the line after its tag. Version 2 marks the headings of sections.
_WIKIEXTRACTOR_MARKUP = re.compile(
    r"^(?:<doc .*(?P<title>\n(?!</doc>).*)?|</doc>.*|Section::::.*|\[\[(?:Kategorie|Datei):.*)",
    re.MULTILINE,
)
_JSON_DECODER = json.JSONDecoder(strict=False)
_XML_TAG = re.compile(r"<(?P<slash>/?)(?P<name>[A-Za-z_?!][\w.:-]*+)[^\t]*>")
_SENTENCE_ELEMENTS = {"s", "sentence"}
_STRUCTURAL_ELEMENTS = _SENTENCE_ELEMENTS | {"p", "text", "doc", "head", "div", "corpus"}
_HTML_ENTITY = re.compile(r"&#?\w{1,8};")


def read_running_text(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as text with a paragraph or a sentence per line, or hard-wrapped."""
    # Restore the length of the first line, which indicates whether it was wrapped.
    indent = " " * min(block.column, MAX_WRAP_WIDTH)
    return _segment_text(indent + block.text, block.line, block.layout)


def read_extracted_text(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as passages from markup or a table, which are separated by blank lines."""
    items = (
        type(item)(item[0], block.source_lines[item.line])
        for item in _segment_text(block.text, 0, block.layout)
    )
    skips = (Skip(SkipReason.MALFORMED_ROW, line) for line in block.truncated_lines)
    return merge(items, skips, key=attrgetter("line"))


def read_wikiextractor(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as <doc> elements with a title and then one paragraph per line."""
    text = _WIKIEXTRACTOR_MARKUP.sub(lambda match: "\n" if match["title"] else "", block.text)
    return _segment_text(text, block.line, block.layout)


def read_sdewac(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as one sentence per line, after the tags of SdeWaC or inside <s>."""
    rows = normalise_raw_text(_SDEWAC_MARKUP.sub("", block.text)).split("\n")
    for line, row in enumerate(rows, block.line):
        if (text := " ".join(row.split())) and not _XML_TAG.fullmatch(text):
            yield _make_sentence(text, line)


def read_leipzig(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as rows of `id<TAB>sentence`."""
    for line, row in enumerate(normalise_raw_text(block.text).split("\n"), block.line):
        _, tab, cells_after_id = row.partition("\t")
        if text := " ".join(cells_after_id.partition("\t")[0].split()):
            yield _make_sentence(text, line)
        elif row.strip() and not tab:
            yield Skip(SkipReason.MALFORMED_ROW, line)


def read_json_lines(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as one JSON object per line, each with a field of running text."""
    text_fields = (block.header,) if block.header else JSON_TEXT_FIELDS
    for line, row in enumerate(block.text.split("\n"), block.line):
        if not row.strip():
            continue
        if (fields := parse_json_line(row)) is None:
            yield Skip(SkipReason.MALFORMED_RECORD, line)
            continue
        texts = [fields[name] for name in text_fields if isinstance(fields.get(name), str)]
        if not texts:
            yield Skip(SkipReason.NO_TEXT_FIELD, line)
            continue
        # WikiExtractor repeats the title in the text.
        text = texts[0].replace("\r\n", "\n").removeprefix(f"{fields.get('title')}\n\n")
        for item in _segment_text(text, line, detect_layout(text)):
            yield item._replace(line=line)


def parse_json_line(row: str) -> dict[str, Any] | None:
    """Return the fields of the JSON object `row` by lower-case name, or None if it is invalid."""
    try:
        record = _JSON_DECODER.decode(row)
    except ValueError, RecursionError:
        return None
    return flatten_json_record(record) if isinstance(record, dict) else None


def read_vertical(block: Block) -> Iterator[Sentence | Skip]:
    """Read `block` as one word per line. Further columns are ignored: the parser assigns tags."""
    words: list[str] = []
    word_lines: list[int] = []
    sentence_tag_line = None
    for line, row in enumerate([*normalise_text(block.text).split("\n"), ""], block.line):
        xml_tag = _XML_TAG.fullmatch(row.strip()) if row.startswith("<") else None
        if xml_tag is None and row.strip():
            if word := " ".join(row.partition("\t")[0].split()):
                words.append(_unescape_entities(word) if "&" in word else word)
                word_lines.append(line)
        elif xml_tag is None or xml_tag["name"] in _STRUCTURAL_ELEMENTS:
            yield from _segment_words(words, word_lines, sentence_tag_line)
            words, word_lines = [], []
            is_sentence_start = (
                xml_tag and not xml_tag["slash"] and xml_tag["name"] in _SENTENCE_ELEMENTS
            )
            sentence_tag_line = line if is_sentence_start else None


def _segment_text(text: str, first_line: int, layout: Layout) -> Iterator[Sentence | Skip]:
    for paragraph in split_paragraphs(text, first_line, layout):
        for offset, sentence in split_sentences(paragraph.text):
            line = paragraph.line + bisect_right(paragraph.line_offsets, offset)
            yield _make_sentence(sentence, line)


def _segment_words(
    words: list[str], word_lines: list[int], sentence_tag_line: int | None
) -> Iterator[Sentence | Skip]:
    """Yield the sentences in `words`; just one if they follow an <s> on `sentence_tag_line`."""
    if not words:
        return
    text, offsets = detokenise_words(words)
    if sentence_tag_line:
        yield _make_sentence(text, sentence_tag_line)
        return
    lines_by_offset = dict(zip(offsets, word_lines, strict=True))
    for offset, sentence in split_sentences(text):
        yield _make_sentence(sentence, lines_by_offset.get(offset, word_lines[0]))


def _make_sentence(text: str, line: int) -> Sentence | Skip:
    reason = find_skip_reason(text, text.split(" ", MAX_WORDS))
    return Skip(reason, line) if reason else Sentence(text, line)


def _unescape_entities(word: str) -> str:
    return _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]).strip() or entity[0], word)
