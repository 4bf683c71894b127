"""Lemmatisation and conjugation of German verbs, and lemmatisation of nouns."""

lazy from subcatdb.morphology.conjugation import PERSONS
lazy from subcatdb.morphology.lemmatiser import (
    Reading,
    join_coordinated_prefix,
    join_particle,
    lemmatise,
    readings,
)
lazy from subcatdb.morphology.nouns import noun_lemma
lazy from subcatdb.morphology.principal_parts import PrincipalParts, get_principal_parts
lazy from subcatdb.morphology.vocabulary import PARTICLES, PREFIXES, is_known

__all__ = [
    "PARTICLES",
    "PERSONS",
    "PREFIXES",
    "PrincipalParts",
    "Reading",
    "get_principal_parts",
    "is_known",
    "join_coordinated_prefix",
    "join_particle",
    "lemmatise",
    "noun_lemma",
    "readings",
]
