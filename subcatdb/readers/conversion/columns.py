"""Validation and clean-up of the per-word lists from which a `Tree` is built."""

from collections.abc import Sequence
from operator import itemgetter

from subcatdb.readers.records import MAX_TREE_DEPTH, MAX_WORDS, InvalidSentenceError, SkipReason
from subcatdb.tree import ROOT

_LEMMA_PLACEHOLDERS = frozenset(["_", "--", "unknown", "<unknown>", "<UNKNOWN>"])
_NO_SPACE_BEFORE = frozenset([*",.;:!?)]", "''", "'s", "’s"])
_NO_SPACE_AFTER = frozenset(["(", "[", "„", "‚", "``"])


def validate_word_count(words: Sequence[str]) -> None:
    """Raise `InvalidSentenceError` if there are more than `MAX_WORDS` `words`."""
    if len(words) > MAX_WORDS:
        raise InvalidSentenceError(SkipReason.TOO_LONG)


def validate_head_range(heads: list[int]) -> None:
    """Raise `InvalidSentenceError` unless each of `heads` is a word index or `ROOT`."""
    if max(heads) >= len(heads) or min(heads) < ROOT:
        raise InvalidSentenceError(SkipReason.INVALID_HEAD)


def validate_tree_depth(heads: list[int]) -> None:
    """Raise `InvalidSentenceError` if `heads`, which are in range, are cyclic or too deep."""
    # Pointer jumping: each iteration doubles the distance to the ancestor.
    # ROOT is -1, so it indexes the appended item and maps to itself.
    ancestors: Sequence[int] = (*heads, ROOT)
    distance = 1
    while ancestors.count(ROOT) <= len(heads):
        if distance > len(heads):
            raise InvalidSentenceError(SkipReason.CYCLE)
        ancestors = itemgetter(*ancestors)(ancestors)
        distance *= 2
    if distance > MAX_TREE_DEPTH:
        raise InvalidSentenceError(SkipReason.TOO_DEEP)


def find_indices[T](column: list[T], value: T) -> list[int]:
    """Return the indices at which `value` occurs in `column`."""
    # count() and index() run in C, and together are faster than a comprehension.
    indices = []
    index = -1
    for _ in range(column.count(value)):
        index = column.index(value, index + 1)
        indices.append(index)
    return indices


def clean_lemmas(lemmas: list[str]) -> list[str]:
    """Return `lemmas` with placeholders emptied and alternatives ("a|b") resolved."""
    return [
        "" if lemma in _LEMMA_PLACEHOLDERS else _select_lemma(lemma) if "|" in lemma else lemma
        for lemma in lemmas
    ]


def _select_lemma(alternatives: str) -> str:
    """Return the first of `alternatives`, or "" for verbs, which the tagger disambiguates."""
    lemmas = alternatives.split("|")
    return "" if all(lemma.islower() and lemma.endswith("n") for lemma in lemmas) else lemmas[0]


def detokenise_words(words: list[str]) -> tuple[str, list[int]]:
    """Join `words` with conventional spacing. Return the text and the offset of each word."""
    text = ""
    offsets = []
    previous_word = "("  # Suppresses the space before the first word.
    for word in words:
        if word not in _NO_SPACE_BEFORE and previous_word not in _NO_SPACE_AFTER:
            text += " "
        offsets.append(len(text))
        text += word
        previous_word = word
    return text, offsets


def align_words(words: list[str], text: str) -> tuple[str, list[int]]:
    """Return `text` and the offsets of `words` in it, or detokenise `words` if one is missing."""
    offsets = []
    offset = 0
    for word in words:
        offset = text.find(word, offset)
        if offset < 0:
            return detokenise_words(words)
        offsets.append(offset)
        offset += len(word)
    return text, offsets
