"""Unicode normalisation of corpus text, lemmas and user input."""

import re
import unicodedata
from typing import Literal

SOFT_HYPHEN = "\xad"
DOUBLE_QUOTATION_MARKS = '"„“”‟»«›‹〝〞＂'
SINGLE_QUOTATION_MARKS = "'‚‘’"
QUOTATION_MARKS = DOUBLE_QUOTATION_MARKS + SINGLE_QUOTATION_MARKS

_REPLACEMENTS = {
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict(zip("ſﬀﬁﬂﬃﬄﬅﬆ", ["s", "ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True)),
}
# A match without a replacement is a control or space character, and becomes U+0020.
_TYPOGRAPHIC_CHARACTER = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\xa0\xad\u017f\u1680\u2000-\u2011\u2028-\u202f\u205f\u2060"
    "\u2066-\u2069\u3000\ufb00-\ufb06\ufeff]"
)
_ANSI_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;]*[mK]")
# Unicode normalisation is quadratic in the number of combining marks on one letter.
_MAX_COMBINING_MARK_COUNT = 30
_COMBINING_MARK_RUN = re.compile(f"[^\0-\u02ff][^\0-\u02ff]{{{_MAX_COMBINING_MARK_COUNT},}}")
# UTF-8 umlauts decoded as Windows-1252 or Latin-1, replacement characters and lone surrogates.
_MOJIBAKE = re.compile("Ã[¤¶¼Ÿ„–œ© ]|â€|ï»¿|[\ufffd\ud800-\udfff]")


def normalise_text(text: str) -> str:
    """Return `text` in NFC, without ligatures and control characters other than tab and LF."""
    text = _ANSI_ESCAPE_SEQUENCE.sub("", text)
    text = _TYPOGRAPHIC_CHARACTER.sub(lambda match: _REPLACEMENTS.get(match[0], " "), text)
    return normalise_unicode(text)


def normalise_unicode(text: str, form: Literal["NFC", "NFD"] = "NFC") -> str:
    """Return `text` in the normal form `form`, with U+FFFD for an over-long run of marks."""
    if not text.isascii():
        text = _COMBINING_MARK_RUN.sub(_replace_combining_mark_run, text)
    return unicodedata.normalize(form, text)


def _replace_combining_mark_run(match: re.Match[str]) -> str:
    categories = "".join(unicodedata.category(character)[0] for character in match[0])
    return "\ufffd" if "M" * (_MAX_COMBINING_MARK_COUNT + 1) in categories else match[0]


def has_mojibake(text: str) -> bool:
    """Return whether `text` shows signs of having been decoded with the wrong encoding."""
    return _MOJIBAKE.search(text) is not None


def normalise_lemma(word: str) -> str:
    """Return the lexicon's spelling of `word`, which may be written as "(sich) An|ziehen"."""
    word = normalise_unicode(word).lower().replace("|", "")
    return " ".join(part for part in word.split() if part.strip("()") != "sich").strip(",;")
