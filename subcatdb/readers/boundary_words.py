"""The word lists of grammar/sentence-boundaries.tsv, and the predicates that use them."""

import re
from functools import lru_cache

from subcatdb.resources import read_grammar_rows
from subcatdb.text import QUOTATION_MARKS

_WORD_LIST_ROWS = read_grammar_rows("sentence-boundaries.tsv")


def _get_word_list(name: str) -> frozenset[str]:
    return frozenset(
        word for row_name, words in _WORD_LIST_ROWS if row_name == name for word in words.split()
    )


FINAL_PUNCTUATION = (".", "!", "?", "…")
NON_FINAL_ABBREVIATIONS = _get_word_list("prefix")
ABBREVIATIONS_BEFORE_NUMBERS = _get_word_list("numbering")
SENTENCE_STARTERS = _get_word_list("opener")
NON_FINAL_WORDS = _get_word_list("unfinished")
DETERMINERS = _get_word_list("determiner")
# Forms of address are capitalised inside a sentence too.
_ADDRESS_FORMS = {"Sie", "Ihr", "Ihre", "Du"}
CAPITALISED_STARTERS = {word.capitalize() for word in SENTENCE_STARTERS} - _ADDRESS_FORMS

_ABBREVIATIONS = _get_word_list("abbreviation") | NON_FINAL_ABBREVIATIONS
_WORDS_AFTER_SUSPENDED_HYPHEN = _get_word_list("linker")
_WORDS_ENDING_IN_LINKER = _get_word_list("compound")
_UNLISTED_ABBREVIATION = re.compile(r".|(\w{1,4}\.)+-?\w{1,4}|[bcdfghj-np-tvwxz]+|\w+str")
_ORDINAL = re.compile(r"\d{1,3}([-–/.]{1,2}\d{1,3}){0,3}|[IVX]{1,6}")
# Last syllables that resemble a function word: Studi- um, Oze- an, Prote- in, Materi- als.
_SUFFIX_AFTER_VOWEL = re.compile(r"(?:[ieäu]-um|[ie]-an|[eu]-in|[eo]-ist|i-als)\Z")
_ADVERB_PREFIXES = _get_word_list("adverb prefix")
_PREPOSITIONS = _get_word_list("preposition")
_CORRELATIVES = _get_word_list("correlative")
_ACRONYMS = _get_word_list("acronym")
_CONTEXT_CHARACTER_COUNT = 60
_LAST_LETTERS = re.compile(r"[^\W\d_]{2,}\Z")
_VOWEL = re.compile("[AEIOUYÄÖÜ]")


@lru_cache(maxsize=16_384)
def is_abbreviation_or_ordinal(word: str) -> bool:
    """Return whether a period after `word` can belong to the word."""
    lowercase_word = word.lower()
    if lowercase_word in _ABBREVIATIONS:
        return True
    # An acronym such as SPD is written without a period.
    if _UNLISTED_ABBREVIATION.fullmatch(lowercase_word) and not (len(word) > 2 and word.isupper()):
        return True
    return _ORDINAL.fullmatch(word) is not None


def is_capitalised_hyphenation(previous_text: str, next_word: str) -> bool:
    """Return whether "`previous_text`- `next_word`" ends in one word in capitals: *BE- GANN*."""
    fragment = _LAST_LETTERS.search(previous_text[-_CONTEXT_CHARACTER_COUNT:])
    parts = [fragment[0] if fragment else "", next_word]
    return all(
        part.replace("ß", "").isupper() and _VOWEL.search(part) and part.lower() not in _ACRONYMS
        for part in parts
    ) and not is_suspended_hyphen(previous_text, next_word.lower())


def is_suspended_hyphen(previous_text: str, next_word: str) -> bool:
    """Return whether "`previous_text`- `next_word`" is *Ein- und*, not one word like *da- mit*."""
    *previous_words, fragment = previous_text[-_CONTEXT_CHARACTER_COUNT:].lower().split() or [""]
    fragment = fragment.lstrip(QUOTATION_MARKS + "([")
    if next_word in _CORRELATIVES and next_word in previous_words[-2:]:
        return True
    is_suffix = _SUFFIX_AFTER_VOWEL.match(f"{fragment[-1:]}-{next_word}") or (
        next_word == "halb" and fragment.endswith("ein")  # zweiein- halb
    )
    if is_suffix or fragment + next_word in _WORDS_ENDING_IN_LINKER:
        return False
    if next_word in _PREPOSITIONS:
        return fragment not in _ADVERB_PREFIXES
    return next_word in _WORDS_AFTER_SUSPENDED_HYPHEN
