"""Removal of corpus text from conditions and notes, which releases publish and `remove` keeps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from subcatdb.query_language.ast import Comparison, Condition, Junction, Negation, Value
from subcatdb.query_language.conditions import resolve_field
from subcatdb.query_language.parser import parse_condition

ELLIPSIS = "…"
MIN_QUOTATION_WORD_COUNT = 4

_PRIVATE_FIELDS = ("text", "document")
_MIN_SENTENCE_WORD_COUNT = 2
_WORD = re.compile(r"\w+")


def redact_condition(text: str) -> str:
    """Return the valid condition `text` without comments, or values of `text` and `document`."""
    return str(_redact_node(parse_condition(text)))


def redact_note(note: str, sentences: Iterable[str]) -> str:
    """Replace each quotation of one of `sentences` in `note` with an ellipsis.

    A quotation is `MIN_QUOTATION_WORD_COUNT` consecutive words, or all of a shorter sentence.
    """
    matches = list(_WORD.finditer(note))
    note_words = [match[0].lower() for match in matches]
    note_ngrams = {
        length: list(_iter_ngrams(note_words, length))
        for length in range(_MIN_SENTENCE_WORD_COUNT, MIN_QUOTATION_WORD_COUNT + 1)
    }
    candidates = set().union(*note_ngrams.values())
    quoted_ngrams = set()
    for sentence in set(sentences) if candidates else ():
        words = _WORD.findall(sentence.lower())
        length = min(len(words), MIN_QUOTATION_WORD_COUNT)
        quoted_ngrams |= candidates.intersection(_iter_ngrams(words, length))
    quoted_indexes = {
        start + offset
        for length, ngrams in note_ngrams.items()
        for start, ngram in enumerate(ngrams)
        if ngram in quoted_ngrams
        for offset in range(length)
    }
    for index in sorted(quoted_indexes, reverse=True):
        if index - 1 in quoted_indexes:
            note = note[: matches[index - 1].end()] + note[matches[index].end() :]
        else:
            note = note[: matches[index].start()] + ELLIPSIS + note[matches[index].end() :]
    return note


def _iter_ngrams(words: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(length)), strict=False)


def _redact_node(condition: Condition) -> Condition:
    match condition:
        case Junction():
            return replace(condition, operands=tuple(map(_redact_node, condition.operands)))
        case Negation():
            return Negation(_redact_node(condition.operand))
        case Comparison() if resolve_field(condition) in _PRIVATE_FIELDS:
            return replace(condition, values=(Value(ELLIPSIS),))
    return condition
