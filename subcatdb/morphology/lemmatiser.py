"""Verb lemmatisation: lookup in the vocabulary, with guessing as the fallback."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from subcatdb.morphology.conjugation import (
    COMMON_WEIGHT,
    PERSONS,
    UNCOMMON_WEIGHT,
    ParadigmEntry,
    build_paradigm,
    find_irregular_root,
    list_candidate_infinitives,
)
from subcatdb.morphology.spelling import fold_spelling, generate_spellings, generate_unfused_forms
from subcatdb.morphology.vocabulary import (
    PARTICLE_PRODUCTIVITY,
    PARTICLES_BY_FOLDED_SPELLING,
    PREFIXES,
    SYLLABLE_ONSET_PATTERN,
    Productivity,
    VerbKey,
    find_particle_splits,
    find_prefix,
    is_known,
    load_non_verb_forms,
    load_vocabulary,
)
from subcatdb.word_lists import AUXILIARIES, FUSED_LOOKALIKES

INFLECTIONS_BY_TAG_SUFFIX = {
    "FIN": PERSONS,
    "IMP": frozenset({"imp"}),
    "INF": frozenset({"inf"}),
    "IZU": frozenset({"zu"}),
    "PP": frozenset({"pp"}),
}

_AMBIGUOUS_PREFIXES = tuple(prefix for prefix in PREFIXES if prefix in PARTICLE_PRODUCTIVITY)
_CACHE_SIZE = 1 << 16
_TAG_MISMATCH_FACTOR = 0.002
# Pronouns fuse only with frequent forms, and with a small share of their occurrences.
_MIN_FUSED_FORM_SCORE = 60
_FUSED_FORM_FACTOR = 0.005
# These verbs govern an infinitive or participle, to which a nearby particle belongs.
_GOVERNING_VERBS = AUXILIARIES | {"brauchen", "scheinen", "glauben"}
# For a base with this corpus frequency, the vocabulary is assumed to list every core particle.
_FREQUENT_BASE_COUNT = 3000

# Priors of a guessed verb. They rank an analysis with a known part above an entirely new verb.
_KNOWN_BASE_PRIOR = 1.0
_KNOWN_ROOT_PRIOR = 1e-2
_NEW_STEM_PRIOR = 1e-4

_PRESENT_PARTICIPLE = re.compile(r"(.*e[lr]?n)d(?:e[mnrs]?)?")
_NUCLEUS_PATTERN = r"(?:[aeiouäöü]|ie|ei|au|eu|äu|aa|ee|oo)"
_CODA_PATTERN = (
    r"(?:[hlmnr]?(?:[bdfgklmnprstzx]|ch|sch|tsch|pf|tz|st|ft|cht|chs|ks|ps)|h|ck|([bdfgpst])\1|chz)"
)
# One syllable and an ending (twittern, chatten), or a loan word in -ieren.
_NEW_INFINITIVE = re.compile(
    rf"{SYLLABLE_ONSET_PATTERN}{_NUCLEUS_PATTERN}{_CODA_PATTERN}(?:en|eln|ern)"
    r"|.*[aeiouäöüy].*ieren"
)
# Plausible only after a prefix: ver|niedlichen.
_DEADJECTIVAL_ROOT = re.compile(rf"{SYLLABLE_ONSET_PATTERN}{_NUCLEUS_PATTERN}.{{1,9}}(?:ig|lich)en")

type VerbFilter = Callable[[str, str], bool]
"""Called with a particle, which may be empty, and a folded base; returns whether to accept them."""


class Reading(NamedTuple):
    """The interpretation of a word as a form of one verb."""

    lemma: str
    particle: str | None
    base: str
    """The lemma without its particle."""
    forms: frozenset[str]
    """The inflections that the word can express: "1sg" to "3pl" (finite, in any tense or mood),
    "imp", "inf", "zu" (*anzufangen*) and "pp" (past participle)."""


class Analysis(NamedTuple):
    """A candidate reading, with an empty string for a missing particle and a folded base."""

    particle: str
    base: str
    inflections: frozenset[str]
    weight: float
    """The relative frequency of this form within the verb's paradigm."""

    @property
    def verb_key(self) -> VerbKey:
        return self.particle, self.base


class ScoredAnalysis(NamedTuple):
    """An analysis and its unnormalised probability."""

    score: float
    analysis: Analysis


@lru_cache(maxsize=_CACHE_SIZE)
def readings(word: str) -> tuple[Reading, ...]:
    """Return every reading of `word` as a form of a known verb, the most probable first."""
    candidates = sorted(_look_up_word(word), key=lambda candidate: -candidate.score)
    return tuple(_create_reading(candidate.analysis) for candidate in candidates)


@lru_cache(maxsize=_CACHE_SIZE)
def lemmatise(word: str, tag: str) -> Reading | None:
    """Return the best reading of `word` given its STTS `tag`, or None if it is no verb form.

    A reading that contradicts `tag` is penalised but not excluded. An unknown verb is guessed.
    """
    tag_inflections = INFLECTIONS_BY_TAG_SUFFIX.get(tag[2:], frozenset())

    def score_with_tag(candidate: ScoredAnalysis) -> float:
        matches_tag = candidate.analysis.inflections & tag_inflections
        return candidate.score * (1 if matches_tag else _TAG_MISMATCH_FACTOR)

    candidates = _look_up_word(word) or _guess_word(word)
    return _create_reading(max(candidates, key=score_with_tag).analysis) if candidates else None


@lru_cache(maxsize=_CACHE_SIZE)
def join_particle(particle: str, reading: Reading) -> Reading | None:
    """Return `reading` with the separated `particle` attached, or None if that is implausible.

    A second particle precedes the first: *wieder* + *herstellen*.
    """
    inner_particle = fold_spelling(reading.particle or "")
    for spelling in generate_spellings(particle):
        full_particle = PARTICLES_BY_FOLDED_SPELLING.get(spelling + inner_particle)
        if full_particle and _is_plausible_particle_verb(
            full_particle, fold_spelling(reading.base)
        ):
            return reading._replace(lemma=full_particle + reading.base, particle=full_particle)
    return None


def join_coordinated_prefix(prefix: str, reading: Reading) -> Reading | None:
    """Return the verb that `prefix` forms in coordination with `reading`, or None if there is none.

    `prefix` is a particle or prefix, perhaps with a hyphen: *ein-* and *ausschalten* give
    *einschalten*, and *be-* and *entladen* give *beladen*.
    """
    prefix = prefix.lower().rstrip("-")
    root = (
        reading.base if reading.particle else reading.base.removeprefix(find_prefix(reading.base))
    )
    joined = join_particle(prefix, reading._replace(lemma=root, particle=None, base=root))
    if joined is None and prefix in PREFIXES and is_known(prefix + root):
        return reading._replace(lemma=prefix + root, particle=None, base=prefix + root)
    return joined


def analyse_form(folded_word: str, is_verb: VerbFilter) -> Iterator[Analysis]:
    """Yield the analyses of `folded_word` whose particle and base `is_verb` accepts."""
    for particle, form in [*find_particle_splits(folded_word), ("", folded_word)]:
        if particle and form.startswith("zu"):
            for base, entry in _find_bases(particle, form[2:], is_verb):
                if "inf" in entry.inflections:
                    weight = min(entry.weight, COMMON_WEIGHT / 3)
                    yield Analysis(particle, base, INFLECTIONS_BY_TAG_SUFFIX["IZU"], weight)
        for base, entry in _find_bases(particle, form, is_verb):
            # The particle of an imperative is always separated.
            inflections = entry.inflections - {"imp"} if particle else entry.inflections
            if inflections:
                yield Analysis(particle, base, inflections, entry.weight)


def guess_analyses(folded_word: str, *, allow_new_stems: bool) -> list[ScoredAnalysis]:
    """Analyse `folded_word` as a form of a verb that is not in the vocabulary.

    The verb must be derived from a known one or, with `allow_new_stems`, have a well-formed stem.
    """
    min_prior = _NEW_STEM_PRIOR if allow_new_stems else _KNOWN_ROOT_PRIOR
    analyses = analyse_form(
        folded_word, lambda particle, base: _estimate_prior(particle, base) >= min_prior
    )
    return [
        ScoredAnalysis(_estimate_prior(*analysis.verb_key) * _score_guess(analysis), analysis)
        for analysis in analyses
        if analysis.weight >= UNCOMMON_WEIGHT / 2 and _has_verbal_morphology(analysis)
    ]


def _find_bases(
    particle: str, form: str, is_verb: VerbFilter
) -> Iterator[tuple[str, ParadigmEntry]]:
    for base in list_candidate_infinitives(form):
        if is_verb(particle, base) and (entry := build_paradigm(base).get(form)):
            yield base, entry


def _look_up_word(word: str) -> list[ScoredAnalysis]:
    """Return the analyses of the first spelling of `word` that is a form of a known verb."""
    for spelling in generate_spellings(word):
        candidates = _look_up_form(spelling)
        if spelling.startswith(_AMBIGUOUS_PREFIXES):
            candidates += _look_up_inseparable_participle(spelling)
        if spelling not in FUSED_LOOKALIKES:
            candidates += _look_up_fused_form(spelling, candidates)
        if candidates:
            return candidates
    return []


def _look_up_form(folded_word: str) -> list[ScoredAnalysis]:
    vocabulary = load_vocabulary()

    def is_listed(particle: str, base: str) -> bool:
        if particle:
            return (particle, base) in vocabulary.counts
        return base in vocabulary.base_spellings

    return [
        ScoredAnalysis(vocabulary.counts.get(analysis.verb_key, 1) * analysis.weight, analysis)
        for analysis in analyse_form(folded_word, is_listed)
    ]


def _look_up_inseparable_participle(folded_word: str) -> Iterator[ScoredAnalysis]:
    """Analyse a strong participle such as *umgangen*, whose verb is listed only as separable."""
    counts = load_vocabulary().counts
    for base in list_candidate_infinitives(folded_word):
        prefix = find_prefix(base)
        count = counts.get((prefix, base.removeprefix(prefix)))
        if not count or ("", base) in counts or base == folded_word or folded_word.endswith("t"):
            continue
        if (entry := build_paradigm(base).get(folded_word)) and "pp" in entry.inflections:
            analysis = Analysis("", base, frozenset({"pp"}), UNCOMMON_WEIGHT)
            yield ScoredAnalysis(count * analysis.weight, analysis)


def _look_up_fused_form(
    folded_word: str, literal_candidates: list[ScoredAnalysis]
) -> Iterator[ScoredAnalysis]:
    """Yield the analyses of `folded_word` as a frequent finite verb with a fused pronoun."""
    verb_keys = {candidate.analysis.verb_key for candidate in literal_candidates}
    for form in generate_unfused_forms(folded_word):
        is_second_person = folded_word.removeprefix(form).startswith("e")
        inflections = {"2sg"} if is_second_person else PERSONS | {"imp"}
        for score, analysis in _look_up_form(form):
            is_new = analysis.verb_key not in verb_keys and not analysis.particle
            if is_new and score >= _MIN_FUSED_FORM_SCORE and analysis.inflections & inflections:
                verb_keys.add(analysis.verb_key)
                fused_analysis = analysis._replace(inflections=analysis.inflections & inflections)
                yield ScoredAnalysis(score * _FUSED_FORM_FACTOR, fused_analysis)


def _guess_word(word: str) -> list[ScoredAnalysis]:
    spellings = list(generate_spellings(word))
    if not spellings or spellings[0] in load_non_verb_forms():
        return []
    present_participle = _PRESENT_PARTICIPLE.fullmatch(spellings[0])
    if present_participle and _look_up_word(present_participle[1]):
        return []
    # A capitalised word with an unknown stem is a name or a noun.
    return [
        candidate
        for spelling in spellings
        for candidate in guess_analyses(spelling, allow_new_stems=word.islower())
    ]


def _estimate_prior(particle: str, base: str) -> float:
    """Return the prior of the unlisted verb `particle` + `base`, or 0 if it is ill-formed."""
    known_bases = load_vocabulary().base_spellings
    if base in known_bases:
        return _KNOWN_BASE_PRIOR if particle and base != "sein" else 0.0
    if PARTICLE_PRODUCTIVITY.get(particle) is Productivity.BOUND:
        return 0.0
    prefix = find_prefix(base)
    root = base[len(prefix) :]
    if prefix == "ge":
        return 0.0
    if prefix and root in known_bases:
        return _KNOWN_ROOT_PRIOR
    if _NEW_INFINITIVE.fullmatch(root) or (prefix and _DEADJECTIVAL_ROOT.fullmatch(root)):
        return _NEW_STEM_PRIOR
    return 0.0


def _has_verbal_morphology(analysis: Analysis) -> bool:
    # A new stem that has only the ending -e is usually an adjective or a foreign word.
    has_affix = analysis.particle or find_prefix(analysis.base) or analysis.base.endswith("ieren")
    return bool(has_affix) or analysis.weight > 2 * UNCOMMON_WEIGHT


def _score_guess(analysis: Analysis) -> float:
    """Favour a particle, an irregular root and a short base: *chattet* is not from *chatteten*."""
    factor = (4 if analysis.particle else 1) * (2 if find_irregular_root(analysis.base) else 1)
    return analysis.weight * factor / len(analysis.base)


def _is_plausible_particle_verb(particle: str, base: str) -> bool:
    counts = load_vocabulary().counts
    if (particle, base) in counts:
        return True
    productivity = PARTICLE_PRODUCTIVITY[particle]
    if productivity is Productivity.BOUND or base in _GOVERNING_VERBS:
        return False
    if productivity is Productivity.FREE:
        return True
    return counts.get(("", base), 0) < _FREQUENT_BASE_COUNT and not find_prefix(base)


def _create_reading(analysis: Analysis) -> Reading:
    base = _restore_spelling(analysis.base)
    return Reading(
        lemma=analysis.particle + base,
        particle=analysis.particle or None,
        base=base,
        forms=analysis.inflections,
    )


def _restore_spelling(folded_base: str) -> str:
    """Return the standard spelling of `folded_base`, as far as the vocabulary has its root."""
    if spelling := load_vocabulary().base_spellings.get(folded_base):
        return spelling
    prefix = find_prefix(folded_base)
    return prefix + _restore_spelling(folded_base[len(prefix) :]) if prefix else folded_base
