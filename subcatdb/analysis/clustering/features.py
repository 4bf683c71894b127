"""Reads the features of the default method. Uses only views that need no sentences."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.counts import Vocabulary, read_count_matrices, read_feature_counts
from subcatdb.analysis.matrices import normalise_vectors
from subcatdb.query_language.noun_groups import load_noun_vectors
from subcatdb.storage.sql import Connection

_FEATURE_EXPRESSIONS_BY_GROUP = {
    "pattern_slots": "unnest(string_split(coalesce(pattern, '-'), ' '))",
    "passive": "passive",
    "auxiliary": "coalesce(auxiliary, '')",
    "clauses": "concat(clause_type, '/', correlate IS NULL)",
}
_ALTERNATIONS_SQL = "SELECT lemma, alternation, score FROM alternations"
# Hashes are much faster to fetch and to group than millions of strings. The first hash pools all
# capitalised heads, which leaves the proportions of nouns and of each pronoun.
_FILLERS_SQL = """
SELECT lemma, count, hash(slot, preposition, CASE WHEN head = lower(head) THEN head END),
    hash(slot, preposition, head)
FROM filler_verbs
"""
_NOUN_SLOTS = ("n", "a", "d", "p")
_NOUNS_SQL = """
SELECT lemma, head, count FROM filler_verbs
WHERE slot = '{slot}' AND head IN (SELECT head FROM heads WHERE count >= 5 AND head <> lower(head))
"""


class SlotNouns(NamedTuple):
    """The verbs × nouns `counts` of one slot, and a unit vector for each noun."""

    counts: sparse.csr_array
    vectors: np.ndarray


class ProfileCounts(NamedTuple):
    """The matrices of each feature group, with a row for each verb of the vocabulary."""

    syntactic: dict[str, sparse.csr_array]
    alternation_scores: sparse.csr_array
    fillers: sparse.csr_array
    slot_nouns: list[SlotNouns]
    verb_counts: np.ndarray


def read_profile_counts(connection: Connection, vocabulary: Vocabulary) -> ProfileCounts:
    """Read the feature counts of the verbs in `vocabulary` from `connection`."""
    syntactic = {
        group: read_feature_counts(
            connection, vocabulary, f"SELECT lemma, {expression}, count FROM patterns"
        ).matrix
        for group, expression in _FEATURE_EXPRESSIONS_BY_GROUP.items()
    }
    pronouns, fillers = read_count_matrices(connection, vocabulary, _FILLERS_SQL)
    return ProfileCounts(
        syntactic={**syntactic, "pronouns": pronouns},
        alternation_scores=read_feature_counts(connection, vocabulary, _ALTERNATIONS_SQL).matrix,
        fillers=fillers,
        slot_nouns=_read_slot_nouns(connection, vocabulary),
        verb_counts=vocabulary.counts,
    )


def _read_slot_nouns(connection: Connection, vocabulary: Vocabulary) -> list[SlotNouns]:
    """Return the fillers of each of `_NOUN_SLOTS` that have a noun vector."""
    noun_vectors = load_noun_vectors()
    unit_vectors = normalise_vectors(noun_vectors.vectors.astype(np.float32))
    find_row = cache(noun_vectors.find_row)
    slot_nouns = []
    for slot in _NOUN_SLOTS:
        counts, heads = read_feature_counts(connection, vocabulary, _NOUNS_SQL.format(slot=slot))
        columns = [column for column, head in enumerate(heads) if find_row(head) is not None]
        vector_rows = [find_row(heads[column]) for column in columns]
        slot_nouns.append(
            SlotNouns(counts[:, np.array(columns, int)], unit_vectors[np.array(vector_rows, int)])
        )
    return slot_nouns
