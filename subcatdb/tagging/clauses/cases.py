"""The cases that the inflectional endings of a noun phrase allow.

A case mask has one bit for each of the 16 cells of the paradigm: four cases by four noun classes.
"""

from functools import cache, lru_cache

from subcatdb.frames import Case
from subcatdb.tagging.clauses.statistics import get_noun_rates

NOUN_CLASSES = ("m", "f", "n", "p")
"""Masculine, feminine and neuter singular, and plural."""

_CASES = tuple(Case)


@cache
def _parse_mask(notation: str) -> int:
    """Return the mask for `notation`, such as "nom:m gen:fp". A case alone has every class."""
    mask = 0
    for item in notation.split():
        case, _, noun_classes = item.partition(":")
        case_offset = len(NOUN_CLASSES) * _CASES.index(Case(case))
        for noun_class in noun_classes or NOUN_CLASSES:
            mask |= 1 << (case_offset + NOUN_CLASSES.index(noun_class))
    return mask


_MASK_BY_CASE = {case: _parse_mask(case) for case in _CASES}
_MASK_BY_CLASS = {
    noun_class: _parse_mask(" ".join(f"{case}:{noun_class}" for case in _CASES))
    for noun_class in NOUN_CLASSES
}

FULL_MASK = 0xFFFF
NOMINATIVE_MASK = _MASK_BY_CASE[Case.NOMINATIVE]
ACCUSATIVE_MASK = _MASK_BY_CASE[Case.ACCUSATIVE]
GENITIVE_MASK = _MASK_BY_CASE[Case.GENITIVE]
PLURAL_MASK = _MASK_BY_CLASS["p"]

_STRONG_ENDING_MASKS = {
    "er": _parse_mask("nom:m dat:f gen:fp"),
    "es": _parse_mask("nom:n acc:n gen:mn"),
    "em": _parse_mask("dat:mn"),
    "en": _parse_mask("acc:m dat:p"),
    "e": _parse_mask("nom:fp acc:fp"),
}
# Forms in -eln and -ern whose final n is not the dative plural ending.
_WEAK_PLURALS = {
    "bauern",
    "bayern",
    "eltern",
    "muskeln",
    "ostern",
    "pantoffeln",
    "stacheln",
    "vettern",
}
_EIN_WORDS = ("ein", "kein", "mein", "dein", "sein", "ihr", "unser", "euer", "irgendein")
_DETERMINER_MASKS = {
    **{f"d{ending}": mask for ending, mask in _STRONG_ENDING_MASKS.items()},
    **dict.fromkeys(_EIN_WORDS, _parse_mask("nom:mn acc:n")),
    "die": _STRONG_ENDING_MASKS["e"],
    "das": _parse_mask("nom:n acc:n"),
    "des": _parse_mask("gen:mn"),
    "eine": _parse_mask("nom:f acc:f"),
    "einen": _parse_mask("acc:m"),
    "einer": _parse_mask("dat:f gen:f"),
    **{f"{word}es": _parse_mask("gen:mn") for word in _EIN_WORDS},
    **dict.fromkeys(("viele", "alle", "beide", "mehrere"), _parse_mask("nom:p acc:p")),
    **dict.fromkeys(("allen", "beiden", "vielen", "mehreren"), _parse_mask("dat:p acc:m")),
    **dict.fromkeys(("weniger", "dessen", "deren", "lauter", "paar", "bisschen"), FULL_MASK),
}
_PRONOUN_MASKS = {
    word: _parse_mask(notation)
    for words, notation in {
        "ich du er man wer": "nom:m",
        "wir": "nom:p",
        "mich dich ihn wen den jemanden niemanden": "acc:m",
        "mir dir ihm wem": "dat:m",
        "uns euch": "acc:p dat:p",
        "sich einander": "acc dat",
        "ihnen denen": "dat:p",
        "ihr": "nom:p dat:f",
        "sie": "nom:fp acc:fp",
        "es 's ’s s das dies was etwas nichts alles vieles einiges beides": "nom:n acc:n",
        "der": "nom:m dat:f",
        "einer keiner jeder": "nom:m dat:f",
        "eines keines": "nom:n acc:n",
        "jemand niemand": "nom:m acc:m dat:m",
        "dessen deren derer": "gen",
        "viel wenig mehr weniger genug": "nom:n acc:n",
    }.items()
    for word in words.split()
}


def _get_ending_mask(word: str) -> int:
    return _STRONG_ENDING_MASKS.get(word[-2:]) or _STRONG_ENDING_MASKS.get(word[-1:], FULL_MASK)


@lru_cache(maxsize=10_000)
def get_determiner_mask(word: str) -> int:
    """Return the case mask of the lower-case determiner `word`."""
    return _DETERMINER_MASKS.get(word) or _get_ending_mask(word)


@lru_cache(maxsize=10_000)
def get_pronoun_mask(word: str) -> int:
    """Return the case mask of the lower-case pronoun `word`."""
    return _PRONOUN_MASKS.get(word) or _get_ending_mask(word)


@lru_cache(maxsize=50_000)
def get_adjective_mask(word: str, has_determiner: bool) -> int:
    """Return the case mask of the adjective `word`, which is weak if `has_determiner`."""
    if not has_determiner:
        return _get_ending_mask(word) | (_parse_mask("gen:mn") if word.endswith("en") else 0)
    if word.endswith("en"):
        return FULL_MASK & ~_parse_mask("nom:mfn acc:fn")
    return _parse_mask("nom acc:fnp") if word.endswith("e") else FULL_MASK


@lru_cache(maxsize=100_000)
def get_noun_mask(word: str) -> int:
    """Return the case mask of the lower-case noun form `word`."""
    if (
        word.endswith(("eln", "ern"))
        and get_noun_rates(word[:-1]).keys() & {"m", "n"}
        and word not in _WEAK_PLURALS
    ):
        return _parse_mask("dat:p")  # den Enkeln
    rates = get_noun_rates(word)
    mask = sum(_MASK_BY_CLASS[name] for name in NOUN_CLASSES if name in rates) or FULL_MASK
    if not word.endswith(("n", "s", "a", "i")):
        mask &= ~_parse_mask("dat:p")
    if not word.endswith(("n", "s")):
        mask &= ~_parse_mask("gen:mn")
    return mask


@cache
def list_cases(mask: int) -> tuple[Case, ...]:
    """Return the cases that `mask` allows, in the order of `Case`."""
    return tuple(case for case in _CASES if mask & _MASK_BY_CASE[case])
