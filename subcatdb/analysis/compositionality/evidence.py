"""Reads the counts from which the combined method computes its signals."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow
from scipy import sparse

from subcatdb.analysis.counts import (
    CategoricalColumn,
    FeatureCounts,
    Verb,
    Vocabulary,
    read_columns,
    read_feature_counts,
)
from subcatdb.progress import Progress, ignore_progress
from subcatdb.storage.sql import Connection, register_tables

_PROGRESS_TASK = "Reading the lexicon"
_CONTEXT_CHARACTER_COUNT = 120
"""The length of the context on each side of a verb."""
_SAMPLE_SIZE_FACTOR = 20
_WORD_BUCKET_COUNT = 2**22

_PATTERNS_SQL = "SELECT lemma, pattern, count FROM patterns WHERE pattern IS NOT NULL"
_FILLERS_SQL = """
SELECT lemma, concat_ws(':', slot, preposition) AS slot, head, count::FLOAT AS count
FROM filler_verbs
"""
# The verb's form and its particle are left out: they would make it resemble its base, or the other
# verbs with its particle, whatever it means.
_CONTEXTS_SQL = f"""
WITH sample AS (
    SELECT row_index, sentence_id, span_start, span_end, particle
    FROM instances JOIN pattern_rows USING (lemma, pattern)
    WHERE hash(instance_id) % instance_count < sample_size
), words AS (
    SELECT row_index, particle, unnest(string_split(replace(replace(
        text[greatest(span_start - {_CONTEXT_CHARACTER_COUNT}, 1):span_start]
            || text[span_end + 1:span_end + {_CONTEXT_CHARACTER_COUNT}],
        ',', ''), '.', ''), ' ')) AS word
    FROM sample JOIN sentences USING (sentence_id)
)
SELECT row_index, (hash(word) % {_WORD_BUCKET_COUNT})::INTEGER AS bucket FROM words
WHERE strlen(word) > 3 AND word IS DISTINCT FROM particle
"""


class FillerCounts(NamedTuple):
    """How often each head fills each slot of each verb. A slot includes its preposition."""

    verb_rows: np.ndarray
    slot: CategoricalColumn
    head: CategoricalColumn
    counts: np.ndarray


class ContextCounts(NamedTuple):
    """The words around a sample of the instances of each pattern of each verb."""

    matrix: sparse.csr_array
    """Has a row for each pattern of each verb, and a column for each hash bucket of words."""
    verb_rows: np.ndarray
    sample_sizes: np.ndarray


class Evidence(NamedTuple):
    """The counts of a lexicon. A verb's row is its index in `verbs`."""

    verbs: list[Verb]
    """All verbs, by descending frequency."""
    patterns: FeatureCounts
    fillers: FillerCounts
    contexts: ContextCounts | None
    """None for a release without sentences."""


def read_evidence(
    connection: Connection,
    verbs: Mapping[str, Verb],
    has_sentences: bool,
    progress: Progress = ignore_progress,
) -> Evidence:
    """Read the counts of `verbs`, which are all verbs of the lexicon on `connection`."""
    ordered_verbs = sorted(verbs.values(), key=lambda verb: -verb.instance_count)
    vocabulary = Vocabulary.from_verbs(ordered_verbs)
    progress(_PROGRESS_TASK, 0, 2)
    patterns = read_feature_counts(connection, vocabulary, _PATTERNS_SQL)
    columns = read_columns(connection, _FILLERS_SQL)
    lemma = columns["lemma"]
    verb_rows = np.array([vocabulary.row_indices[name] for name in lemma.categories], np.int32)
    fillers = FillerCounts(
        verb_rows[lemma.codes], columns["slot"], columns["head"], columns["count"]
    )
    progress(_PROGRESS_TASK, 1, 2)
    contexts = _read_contexts(connection, vocabulary, patterns) if has_sentences else None
    progress(_PROGRESS_TASK, 2, 2)
    return Evidence(ordered_verbs, patterns, fillers, contexts)


def _read_contexts(
    connection: Connection, vocabulary: Vocabulary, patterns: FeatureCounts
) -> ContextCounts:
    entries = patterns.matrix.tocoo()
    # The fourth root bounds the work, and keeps *es gibt* from dominating the contexts of *geben*.
    sample_sizes = np.minimum(entries.data, _SAMPLE_SIZE_FACTOR * entries.data**0.25)
    pattern_rows = pyarrow.table(
        {
            "row_index": np.arange(entries.nnz, dtype=np.int32),
            "lemma": pyarrow.array(vocabulary.lemmas, "string").take(entries.row),
            "pattern": pyarrow.array(patterns.features, "string").take(entries.col),
            "instance_count": entries.data.astype(np.uint64),
            "sample_size": sample_sizes,
        }
    )
    with register_tables(connection, pattern_rows=pattern_rows):
        columns = read_columns(connection, _CONTEXTS_SQL)
    coordinates = (columns["row_index"], columns["bucket"])
    matrix = sparse.csr_array(
        (np.ones(len(columns["bucket"]), np.float32), coordinates),
        shape=(entries.nnz, _WORD_BUCKET_COUNT),
    )
    return ContextCounts(matrix, entries.row, sample_sizes)
