"""Conversion of historical, Swiss and elided spellings to lookup keys."""

import re
import unicodedata
from collections.abc import Iterator

from subcatdb.text import SOFT_HYPHEN

_PUNCTUATION_TRANSLATION = str.maketrans(dict.fromkeys("’‘`´ʼ", "'") | {SOFT_HYPHEN: None})
_CLITIC = re.compile(r"'(s|es|ne|m|se)$")
# A finite verb and a fused du, es or sie: kommste, hastes, gibts, kannse.
_FUSED_PRONOUNS = [re.compile(r"(?<=st)es?$"), re.compile(r"(?<![ens])s$|(?<=[lnt])se$")]
_COLLOQUIAL_FORMS = {
    form: standard_form
    for standard_form, forms in {
        "ist": "is isses isse isser",
        "sind": "simma sinse",
        "haben": "ham hamm hamse hamma hamwa hams habens",
        "können": "könnens",
        "wollen": "wollens",
        "hat": "hatter",
    }.items()
    for form in forms.split()
}
_GERMAN_WORD = re.compile(r"[a-zäöü]{2,40}")

# The rules are cumulative, so those with the fewest false matches come first.
_MODERNISATION_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"ir(?=(e|en|s?t|te|ten|tes?t)$)", "ier"),
        ("th", "t"),
        ("ey", "ei"),
        ("c(?=[eiä])", "z"),
        ("c(?![hk])", "k"),
        ("ae", "ä"),
        ("oe", "ö"),
        ("(?<![aeäq])ue", "ü"),
        ("dt", "t"),
        ("aa", "a"),
        ("mmt$", "mt"),
    ]
]


def fold_spelling(word: str) -> str:
    """Return `word` in lower case with ss for ß, which unifies old, new and Swiss spelling."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word).casefold()


def generate_spellings(word: str) -> Iterator[str]:
    """Yield the folded spellings that `word` may represent, the most literal one first.

    An apostrophe is read as an elided *e* or is removed. A word with characters outside the
    German alphabet yields nothing.
    """
    folded_word = fold_spelling(word)
    if not folded_word.isalpha():
        folded_word = _CLITIC.sub("", folded_word.translate(_PUNCTUATION_TRANSLATION))
    expanded_word = folded_word.replace("'", "e")
    if _GERMAN_WORD.fullmatch(expanded_word):
        yield from _modernise_spelling(expanded_word)
        if expanded_word != folded_word:
            yield from _modernise_spelling(folded_word.replace("'", ""))


def generate_unfused_forms(folded_word: str) -> Iterator[str]:
    """Yield the verb forms that `folded_word` may be in chat: *hast* for *haste*."""
    if folded_word in _COLLOQUIAL_FORMS:
        yield _COLLOQUIAL_FORMS[folded_word]
        return
    for pattern in _FUSED_PRONOUNS:
        if match := pattern.search(folded_word):
            yield folded_word[: match.start()]


def _modernise_spelling(spelling: str) -> Iterator[str]:
    """Yield `spelling`, and then the result of each modernisation rule that matches."""
    yield spelling
    for pattern, replacement in _MODERNISATION_RULES:
        if pattern.search(spelling):
            spelling = pattern.sub(replacement, spelling)
            yield spelling
