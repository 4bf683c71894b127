"""Conjugation of verbs without a particle, and its inverse. All strings are in folded spelling.

An inflection is one of "1sg" to "3pl" (finite, in any tense or mood), "imp" (imperative), "inf"
(infinitive) and "pp" (past participle).
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from subcatdb.morphology.spelling import fold_spelling
from subcatdb.morphology.vocabulary import PREFIXES, find_prefix
from subcatdb.resources import read_grammar_rows

# A form's weight approximates its frequency relative to the verb's most frequent forms.
COMMON_WEIGHT = 1.0
UNCOMMON_WEIGHT = 0.1
RARE_WEIGHT = 0.004

_ORDERED_PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
PERSONS = frozenset(_ORDERED_PERSONS)

_WEAK_ENDINGS = "e en n t et st est te ete ten eten test etest tet etet".split()  # noqa: SIM905
_EPENTHETIC_STEM = re.compile(r"([dt]|[^aeiouäöülrhmn][mn]|ch[mn])$")
_STRESSED_IEREN = re.compile(r"[aeiouäöüy].*ieren$")

type _GeneratedForm = tuple[str, str, float]
"""A word form, its space-separated inflections, and its weight."""

_SEIN_PRESENT_FORMS = (
    ("sein", "inf", COMMON_WEIGHT),
    ("sei", "1sg 3sg imp", COMMON_WEIGHT),
    ("seid", "imp", RARE_WEIGHT),
    ("seien", "1pl 3pl", COMMON_WEIGHT),
    ("seist", "2sg", RARE_WEIGHT),
    ("seiest", "2sg", RARE_WEIGHT),
)


class ParadigmEntry(NamedTuple):
    """The inflections that a word form expresses, and the weight of the most frequent one."""

    inflections: frozenset[str]
    weight: float


class IrregularVerb(NamedTuple):
    """A row of grammar/verbs-irregular.tsv. Each field lists the variants."""

    present: list[str]
    past: list[str]
    subjunctive: list[str]
    participle: list[str]
    regular_forms: list[str]
    """Empty, ["present"] if the regular present forms exist too, else all regular forms do."""


def parse_irregular_verbs(spell: Callable[[str], str]) -> dict[str, IrregularVerb]:
    """Return the irregular verbs by infinitive, with `spell` applied to all their forms."""
    return {
        spell(infinitive): IrregularVerb(
            *([] if cell == "-" else spell(cell).split(",") for cell in cells)
        )
        for infinitive, *cells in read_grammar_rows("verbs-irregular.tsv")
    }


@cache
def load_irregular_verbs() -> dict[str, IrregularVerb]:
    """Return the irregular verbs by infinitive."""
    return parse_irregular_verbs(fold_spelling)


@lru_cache(maxsize=8192)
def build_paradigm(infinitive: str) -> dict[str, ParadigmEntry]:
    """Return every word form of `infinitive` with its inflections and weight."""
    paradigm: dict[str, ParadigmEntry] = {}
    for form, inflections, weight in _conjugate_verb(infinitive):
        if entry := paradigm.get(form):
            inflections = " ".join([*sorted(entry.inflections), inflections])
            weight = max(weight, entry.weight)
        paradigm[form] = _create_entry(inflections, weight)
    return paradigm


def list_candidate_infinitives(form: str) -> list[str]:
    """Return a superset of the infinitives whose paradigm contains `form`, mostly non-words."""
    candidates = _list_irregular_infinitives(form)
    stems = [form, *(form[: -len(ending)] for ending in _WEAK_ENDINGS if form.endswith(ending))]
    if form.startswith("ge") and form.endswith("t"):
        stems += [form[2:-1], form[2:-2]]
    for stem in stems:
        candidates.append(stem + "en")
        if stem.endswith(("el", "er", "ie", "tu")):
            candidates.append(stem + "n")
        elif stem.endswith(("l", "r")):
            candidates.append(f"{stem[:-1]}e{stem[-1]}n")
    return list(dict.fromkeys(candidates))


def find_irregular_root(infinitive: str) -> str | None:
    """Return the irregular verb that `infinitive` is, or is derived from by prefixes, if any."""
    if infinitive in load_irregular_verbs():
        return infinitive
    prefix = find_prefix(infinitive)
    return find_irregular_root(infinitive[len(prefix) :]) if prefix else None


@cache
def _create_entry(inflections: str, weight: float) -> ParadigmEntry:
    # Cached, so that all paradigms share a few dozen entries.
    return ParadigmEntry(frozenset(inflections.split()), weight)


@cache
def _index_irregular_forms() -> dict[str, list[str]]:
    """Map each irregular form to its infinitives. After a prefix, a participle lacks *ge-*."""
    infinitives_by_form: dict[str, list[str]] = {}
    for infinitive, parts in load_irregular_verbs().items():
        unprefixed_participles = [participle.removeprefix("ge") for participle in parts.participle]
        for form in dict.fromkeys([*build_paradigm(infinitive), *unprefixed_participles]):
            infinitives_by_form.setdefault(form, []).append(infinitive)
    return infinitives_by_form


def _list_irregular_infinitives(form: str) -> list[str]:
    infinitives = list(_index_irregular_forms().get(form, ()))
    if form.startswith(PREFIXES):
        for prefix in filter(form.startswith, PREFIXES):
            roots = _list_irregular_infinitives(form[len(prefix) :])
            infinitives += [prefix + root for root in roots]
    return infinitives


def _conjugate_verb(infinitive: str) -> Iterator[_GeneratedForm]:
    root = find_irregular_root(infinitive)
    if root is None:
        yield from _conjugate_regular_present(infinitive)
        yield from _conjugate_weak_past(infinitive)
        return
    prefix = infinitive.removesuffix(root)
    for form, inflections, weight in _conjugate_irregular_verb(root, load_irregular_verbs()[root]):
        if prefix and inflections == "pp" and not find_prefix(root):
            form = form.removeprefix("ge")
        yield prefix + form, inflections, weight


def _conjugate_regular_present(infinitive: str) -> Iterator[_GeneratedForm]:
    stem = get_stem(infinitive)
    yield infinitive, "inf 1pl 3pl", COMMON_WEIGHT
    yield stem + "e", "1sg 3sg imp", 2 * UNCOMMON_WEIGHT
    yield stem, "1sg imp", UNCOMMON_WEIGHT / 4
    yield stem + "est", "2sg", RARE_WEIGHT
    yield stem + "et", "2pl 3sg imp", RARE_WEIGHT
    yield append_ending(stem, "st"), "2sg", UNCOMMON_WEIGHT / 2
    yield append_ending(stem, "t"), "3sg 2pl imp", COMMON_WEIGHT
    if not infinitive.endswith("en"):
        yield stem + "en", "inf 1pl 3pl", RARE_WEIGHT
    if infinitive.endswith(("eln", "ern")):
        yield stem[:-2] + stem[-1] + "e", "1sg 3sg imp", UNCOMMON_WEIGHT
    elif stem.endswith(("h", "au", "eu", "ei", "r", "ie")):
        yield stem + "n", "inf 1pl 3pl", RARE_WEIGHT


def _conjugate_weak_past(infinitive: str) -> Iterator[_GeneratedForm]:
    stem = get_stem(infinitive)
    past_stem = append_ending(stem, "t")
    yield from _conjugate_past(past_stem + "e", COMMON_WEIGHT)
    if not past_stem.endswith("et"):
        yield from _conjugate_past(stem + "ete", RARE_WEIGHT)  # Archaic: schauete, reisete.
    yield "ge" + past_stem if has_participle_prefix(infinitive) else past_stem, "pp", COMMON_WEIGHT


def _conjugate_past(first_singular: str, weight: float) -> Iterator[_GeneratedForm]:
    yield first_singular, "1sg 3sg", weight
    if first_singular.endswith("e"):
        yield first_singular + "n", "1pl 3pl", weight / 3
        yield first_singular + "st", "2sg", weight / 50
        yield first_singular + "t", "2pl", weight * RARE_WEIGHT / 4
        if first_singular.endswith("ie"):
            yield first_singular + "en", "1pl 3pl", weight / 3
    else:
        yield first_singular + "en", "1pl 3pl", weight / 4
        yield first_singular + "est", "2sg", weight * RARE_WEIGHT
        yield first_singular + ("t" if first_singular.endswith("s") else "st"), "2sg", weight / 50
        yield append_ending(first_singular, "t"), "2pl", weight * RARE_WEIGHT / 4
        if first_singular.endswith(("h", "r")):
            yield first_singular + "n", "1pl 3pl", weight * RARE_WEIGHT


def _conjugate_irregular_verb(infinitive: str, parts: IrregularVerb) -> Iterator[_GeneratedForm]:
    yield from _conjugate_irregular_present(infinitive, parts)
    has_weak_forms = parts.regular_forms not in ([], ["present"])
    if has_weak_forms:
        yield from _conjugate_weak_past(infinitive)
    for variant_index, past in enumerate(parts.past):
        is_primary_variant = variant_index == 0 and not has_weak_forms
        yield from _conjugate_past(past, COMMON_WEIGHT if is_primary_variant else UNCOMMON_WEIGHT)
    for stem in parts.subjunctive or parts.past:
        elided_form = stem.removesuffix("e")
        weight = UNCOMMON_WEIGHT if stem.endswith("e") else 2 * RARE_WEIGHT
        yield from _conjugate_past(elided_form + "e", weight)
        if not set(stem).isdisjoint("äöü"):  # hätt, wär, möchtst
            yield elided_form, "1sg 3sg", RARE_WEIGHT / 4
            yield elided_form + "st", "2sg", RARE_WEIGHT / 4
    for participle in parts.participle:
        yield participle, "pp", COMMON_WEIGHT
        if participle.endswith(("hen", "ren", "auen")):
            yield participle[:-2] + "n", "pp", RARE_WEIGHT


def _conjugate_irregular_present(infinitive: str, parts: IrregularVerb) -> Iterator[_GeneratedForm]:
    listed_forms = parts.present[0].split() if parts.present else []
    if len(listed_forms) > 1:
        for form, person in zip(listed_forms, _ORDERED_PERSONS, strict=False):
            yield form, person, COMMON_WEIGHT
    else:
        for stem in parts.present:
            yield stem + ("t" if stem.endswith(("s", "z")) else "st"), "2sg", UNCOMMON_WEIGHT
            yield stem.removesuffix("t") + "t", "3sg", COMMON_WEIGHT
            if "i" in stem:
                yield stem, "imp", UNCOMMON_WEIGHT
                yield stem + "e", "imp", RARE_WEIGHT
    if infinitive == "sein":
        yield from _SEIN_PRESENT_FORMS
        return
    # A changed stem replaces the regular second and third person singular indicative.
    has_stem_change = bool(parts.present) and not parts.regular_forms and infinitive != "tun"
    second_plural = append_ending(get_stem(infinitive), "t")
    for form, inflections, weight in _conjugate_regular_present(infinitive):
        if has_stem_change and form == second_plural:
            yield form, "2pl imp", UNCOMMON_WEIGHT / 4
        elif not (has_stem_change and inflections == "2sg" and not form.endswith("est")):
            yield form, inflections, weight


def has_participle_prefix(infinitive: str) -> bool:
    """Return whether the participle of the weak verb `infinitive` starts with *ge-*."""
    return not (find_prefix(infinitive) or _STRESSED_IEREN.search(infinitive))


def get_stem(infinitive: str) -> str:
    """Return `infinitive` without its ending."""
    return infinitive[:-2] if infinitive.endswith("en") else infinitive[:-1]


def append_ending(stem: str, ending: str) -> str:
    """Append `ending`, "st" or "t", with epenthesis (*redest*) or contraction (*reist*)."""
    if _EPENTHETIC_STEM.search(stem):
        return f"{stem}e{ending}"
    return stem + ("t" if stem.endswith(("s", "z", "x")) else ending)
