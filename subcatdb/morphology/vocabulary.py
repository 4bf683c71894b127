"""The known verbs, separable particles and inseparable prefixes of grammar/verbs*.tsv."""

import re
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from subcatdb.morphology.spelling import fold_spelling
from subcatdb.resources import read_grammar_rows

type VerbKey = tuple[str, str]
"""A particle, which is empty for a verb without one, and a folded base."""


class Productivity(StrEnum):
    """The bases that a particle combines with, besides those listed in grammar/verbs.tsv."""

    FREE = "free"
    """Any full verb."""
    CORE = "core"
    """Any full verb that is neither very frequent nor prefixed."""
    BOUND = "bound"
    """None."""


class Vocabulary(NamedTuple):
    """The known verbs."""

    counts: dict[VerbKey, int]
    """The corpus frequency of each verb."""
    base_spellings: dict[str, str]
    """The standard spelling of each folded base, including bound ones such as *statten*."""
    folded_lemmas: frozenset[str]


PARTICLE_PRODUCTIVITY = {
    particle: Productivity(productivity)
    for particle, productivity in read_grammar_rows("verbs-particles.tsv")
}
PARTICLES = frozenset(PARTICLE_PRODUCTIVITY)
PARTICLES_BY_FOLDED_SPELLING = {fold_spelling(particle): particle for particle in PARTICLES}
PREFIXES = tuple(prefix for (prefix,) in read_grammar_rows("verbs-prefixes.tsv"))

SYLLABLE_ONSET_PATTERN = (
    r"(?:sch[lmnrw]?|s[ptk][lr]?|pf[lr]?|[bfgkp][lr]|[dtw]r|[gk]n|qu|zw|ch|thr|[ptr]h|[^aeiouäöü])?"
)
# A syllable and an ending must follow the prefix: be|stellen, but not be|llen or be|ichten.
_INSEPARABLE_PREFIX = re.compile(
    rf"(?!bei(?!nh|rr)|beu(?![rn])|gei|bes[st]ern)({'|'.join(PREFIXES)})"
    rf"(?={SYLLABLE_ONSET_PATTERN}[aeiouäöüy].*e[lr]?n$|tun$)"
)


def _index_particles() -> dict[str, list[str]]:
    """Group the folded particles by their first two letters, the longest first in each group."""
    index: dict[str, list[str]] = {}
    for particle in sorted(PARTICLES_BY_FOLDED_SPELLING, key=lambda key: (-len(key), key)):
        index.setdefault(particle[:2], []).append(particle)
    return index


_PARTICLE_INDEX = _index_particles()


def find_particle_splits(folded_word: str) -> list[tuple[str, str]]:
    """Return each split of `folded_word` into particle and remainder, longest particle first."""
    return [
        (PARTICLES_BY_FOLDED_SPELLING[particle], folded_word[len(particle) :])
        for particle in _PARTICLE_INDEX.get(folded_word[:2], ())
        if folded_word.startswith(particle) and len(folded_word) > len(particle) + 1
    ]


def find_prefix(infinitive: str) -> str:
    """Return the inseparable prefix that `infinitive` appears to have, or an empty string."""
    match = _INSEPARABLE_PREFIX.match(infinitive)
    return match[1] if match else ""


@cache
def load_vocabulary() -> Vocabulary:
    """Return the verbs of grammar/verbs.tsv."""
    counts, base_spellings = {}, {}
    for verb, count in read_grammar_rows("verbs.tsv"):
        particle, _, base = verb.rpartition("|")
        folded_base = fold_spelling(base)
        counts[particle, folded_base] = int(count)
        base_spellings[folded_base] = base
    folded_lemmas = frozenset(fold_spelling(particle) + base for particle, base in counts)
    return Vocabulary(counts, base_spellings, folded_lemmas)


@cache
def load_non_verb_forms() -> frozenset[str]:
    """Return the folded words that the lemmatiser would wrongly guess to be verb forms."""
    return frozenset(word for (word,) in read_grammar_rows("verbs-lookalikes.tsv"))


@cache
def load_rejected_lemmas() -> frozenset[str]:
    """Return the infinitives that the lemmatiser can produce but that are not German verbs."""
    return frozenset(lemma for (lemma,) in read_grammar_rows("verbs-rejected.tsv"))


def is_known(lemma: str) -> bool:
    """Return whether the infinitive `lemma` is in the vocabulary."""
    return fold_spelling(lemma) in load_vocabulary().folded_lemmas
