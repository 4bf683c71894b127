"""Corpus statistics of verbs, nouns and prepositions, read from statistics.json.gz.

A cue is the key of a counted property. `subcatdb.training` writes the same keys, and a missing
key reads as 0, so a cue cannot be renamed on one side only. All rates are per thousand.

The cues of a verb, where P is a preposition:

    a, d, g, r, i, S-2, S-dass, S-ob, S-w   clauses with that slot
    ra                  clauses with an accusative, among those with a reflexive
    es                  es, among the pronominal subjects
    perfect with sein   estimate of how often the perfect auxiliary is sein
    p:P, acc:P          clauses with a PP headed by P; with P and the accusative
    ap:P                clauses with a PP headed by P, among those with an object
    op:P                prepositional objects, among the PPs headed by P
    op acc:P            present if that prepositional object takes the accusative
    count               the absolute number of occurrences

The cues of a noun form:

    m, f, n, p          present if the form can be masculine, feminine, neuter or plural
    dative              datives, among its uses as an object; a proxy for animacy
    p:P                 occurrences directly followed by P
"""

import gzip
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from subcatdb.tagging.clauses.model import ClauseType, Rates

STATISTICS_PATH = Path(__file__).with_name("statistics.json.gz")

CLAUSE_CUES = {
    ClauseType.ZU_INFINITIVE: "i",
    ClauseType.DASS: "S-dass",
    ClauseType.OB: "S-ob",
    ClauseType.W_WORD: "S-w",
    ClauseType.VERB_SECOND: "S-2",
    ClauseType.VERB_FIRST: "S-2",
}
"""The cue under which each type of object clause is counted."""

_MIN_COMPOUND_HEAD_LENGTH = 4


@cache
def _load_tables() -> dict[str, Any]:
    return json.loads(gzip.decompress(STATISTICS_PATH.read_bytes()))


@lru_cache(maxsize=50_000)
def get_verb_rates(lemma: str, particle: str | None) -> Rates:
    """Return the rates of `lemma`, else those of rare verbs with `particle`, else of rare verbs."""
    verbs = _load_tables()["verbs"]
    return verbs.get(lemma) or verbs.get(f"{particle}-") or verbs["-"]


@lru_cache(maxsize=100_000)
def get_noun_rates(word: str) -> Rates:
    """Return the rates of the lower-case noun form `word`, or of its longest known suffix."""
    nouns = _load_tables()["nouns"]
    for start in range(max(1, len(word) - _MIN_COMPOUND_HEAD_LENGTH + 1)):
        if word[start:] in nouns:
            return nouns[word[start:]]
    return {}


def get_preposition_rate(preposition: str) -> int:
    """Return the rate of clauses that contain `preposition`, over all verbs."""
    return _load_tables()["prepositions"].get(preposition, 1)


def get_non_attributive_rate(preposition: str, noun: str) -> int | None:
    """Return how often the PP of `preposition` and `noun` follows no noun, or None if unknown."""
    return _load_tables()["phrases"].get(f"{preposition} {noun}")
