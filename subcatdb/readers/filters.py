"""Filters for sentences that are too long, wrongly decoded or not German.

The language is identified by function words, and ambiguous text counts as German.
"""

import re
from collections import defaultdict

from subcatdb.readers.records import MAX_CHARACTERS, MAX_WORDS, SkipReason
from subcatdb.resources import read_grammar_rows
from subcatdb.text import has_mojibake


def _read_language_markers() -> dict[str, frozenset[str]]:
    markers: dict[str, frozenset[str]] = defaultdict(frozenset)
    for language, words in read_grammar_rows("language-markers.tsv"):
        markers[language] |= set(words.split())
    return dict(markers)


_MARKERS_BY_LANGUAGE = _read_language_markers()
_GERMAN_MARKERS = _MARKERS_BY_LANGUAGE.pop("German")
_UNAMBIGUOUS_GERMAN_MARKERS = _GERMAN_MARKERS - _MARKERS_BY_LANGUAGE.pop("shared")
_FOREIGN_MARKERS = frozenset[str]().union(*_MARKERS_BY_LANGUAGE.values())

_WORD = re.compile(r"[^\W\d_]+")
_NON_LATIN_CHARACTER = re.compile("[\u0370-\u1cff\u3040-\ud7ff]")
# Every sign of mojibake and every non-Latin script has one of these characters.
_UNUSUAL_CHARACTER = re.compile("[Ãâï\u0370-\u1cff\u3040-\udfff\ufffd]")
_HASHTAG_OR_ADDRESS = re.compile(r"[#@/]\S+")
# With fewer distinct words, the absence of German markers is not significant.
_MIN_VOCABULARY_SIZE = 100


def find_skip_reason(text: str, words: list[str]) -> SkipReason | None:
    """Return the reason to skip the sentence `text`, tokenised as `words`, or None."""
    if len(words) > MAX_WORDS or len(text) > MAX_CHARACTERS:
        return SkipReason.TOO_LONG
    has_unusual_character = not text.isascii() and _UNUSUAL_CHARACTER.search(text)
    if has_unusual_character and has_mojibake(text):
        return SkipReason.MOJIBAKE
    if _FOREIGN_MARKERS.isdisjoint(words):
        return SkipReason.NOT_GERMAN if has_unusual_character and _is_non_latin(text) else None
    return SkipReason.NOT_GERMAN if _is_foreign_sentence(text) else None


def detect_foreign_language(sample: str) -> str | None:
    """Return the language of the text `sample` for an error message, or None if it is German."""
    words = _WORD.findall(sample.lower())
    german_count = sum(word in _UNAMBIGUOUS_GERMAN_MARKERS for word in words)
    if german_count > 0.03 * len(words):
        return None
    marker_counts = {
        language: sum(word in markers for word in words)
        for language, markers in _MARKERS_BY_LANGUAGE.items()
    }
    best_language = max(marker_counts, key=marker_counts.__getitem__)
    if marker_counts[best_language] >= max(5 + 3 * german_count, 0.1 * len(words)):
        return best_language
    lacks_german = len(set(words)) >= _MIN_VOCABULARY_SIZE and german_count < 0.01 * len(words)
    if lacks_german or _is_non_latin(sample):
        return "another language, or no running text"
    return None


def _is_foreign_sentence(text: str) -> bool:
    """Return whether all of `text` is foreign. A German sentence may quote a title or phrase."""
    words = _WORD.findall(_HASHTAG_OR_ADDRESS.sub("", text))
    lowercase_words = [word.lower() for word in words]
    # Only the first word is case-folded, so that the capitalised words of a title do not count.
    markers = _FOREIGN_MARKERS.intersection(lowercase_words[:1] + words)
    # Colloquial forms such as "is", "ne" and "se" are markers too, but of different languages.
    foreign_count = max(len(markers & language) for language in _MARKERS_BY_LANGUAGE.values())
    german_count = len(_GERMAN_MARKERS.intersection(lowercase_words))
    if german_count or _FOREIGN_MARKERS.isdisjoint(lowercase_words[:2]):
        return foreign_count >= 4 + 5 * german_count
    return foreign_count >= 3 or (
        foreign_count == 2 and sum(map(str.islower, words)) >= len(words) - 1
    )


def _is_non_latin(text: str) -> bool:
    if not _NON_LATIN_CHARACTER.search(text):
        return False
    words = _WORD.findall(text.lower())
    latin_count = sum(not _NON_LATIN_CHARACTER.match(word) for word in words)
    return latin_count < min(2, len(words)) or (
        latin_count < 0.2 * len(words) and _GERMAN_MARKERS.isdisjoint(words)
    )
