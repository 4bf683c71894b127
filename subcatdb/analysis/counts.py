"""Loads counts into arrays and sparse matrices. Reads only public views, which releases have."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow
from pyarrow import compute
from scipy import sparse

from subcatdb.frames import FrameLevel
from subcatdb.storage.database import Connection

_FILLERS_SQL = """
SELECT lemma, concat_ws(':', slot, preposition) AS slot, head, head_type, count::FLOAT AS counts
FROM fillers
"""
_BATCH_ROW_COUNT = 1_000_000
_ENCODED_TEXT_TYPE = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())


class Verb(NamedTuple):
    """A row of the view `verbs`."""

    lemma: str
    particle: str | None
    base: str
    instance_count: int


class Vocabulary(NamedTuple):
    """The lemmas of a lexicon, which label the rows of its count matrices."""

    lemmas: list[str]
    counts: np.ndarray
    row_indices: dict[str, int]

    @classmethod
    def from_verbs(cls, verbs: Collection[Verb]) -> Vocabulary:
        """Return a vocabulary with a row for each of `verbs`, in their order."""
        return cls(
            lemmas=[verb.lemma for verb in verbs],
            counts=np.array([verb.instance_count for verb in verbs], int),
            row_indices={verb.lemma: index for index, verb in enumerate(verbs)},
        )


class FeatureCounts(NamedTuple):
    """A matrix with a row for each verb of a `Vocabulary` and a column for each of `features`."""

    matrix: sparse.csr_array
    features: list[str]


class CategoricalColumn(NamedTuple):
    """A text column, as its sorted distinct values and each row's index into them."""

    categories: list[str]
    codes: np.ndarray

    def is_in(self, values: Iterable[str]) -> np.ndarray:
        """Return a mask of the rows whose category is one of `values`."""
        values = set(values)
        return np.array([category in values for category in self.categories], bool)[self.codes]

    def rename_categories(self, new_names: Iterable[str]) -> CategoricalColumn:
        """Return a copy with `new_names` for the categories, merging those of equal name."""
        categories, new_codes = _encode_sorted(pyarrow.chunked_array([list(new_names)], "string"))
        return CategoricalColumn(categories.to_pylist(), new_codes[self.codes])


@dataclass
class Fillers:
    """The columns of the view `fillers`. A slot includes its preposition, as in `p:auf`."""

    lemma: CategoricalColumn
    slot: CategoricalColumn
    head: CategoricalColumn
    head_type: CategoricalColumn
    counts: np.ndarray

    def sum_by_verb(
        self, row_mask: np.ndarray, feature_codes: np.ndarray, feature_count: int
    ) -> sparse.csr_array:
        """Sum the rows in `row_mask` by lemma and `feature_codes`, into `feature_count` columns."""
        coordinates = (self.lemma.codes[row_mask], feature_codes[row_mask])
        shape = (len(self.lemma.categories), feature_count)
        return sparse.csr_array((self.counts[row_mask], coordinates), shape=shape)


def read_verbs(connection: Connection) -> dict[str, Verb]:
    """Return all verbs of the lexicon on `connection`, keyed and sorted by lemma."""
    sql = "SELECT lemma, particle, base, count FROM verbs ORDER BY lemma"
    return {verb.lemma: verb for verb in map(Verb._make, connection.execute(sql).fetchall())}


def read_vocabulary(connection: Connection) -> Vocabulary:
    """Return the sorted lemmas and the instance counts of the lexicon on `connection`."""
    return Vocabulary.from_verbs(read_verbs(connection).values())


def read_frame_counts(
    connection: Connection, vocabulary: Vocabulary, level: FrameLevel
) -> FeatureCounts:
    """Return the counts of the frames of `level` for each verb of `vocabulary`."""
    sql = f"SELECT lemma, {level}, count FROM patterns"
    return read_feature_counts(connection, vocabulary, sql)


def read_feature_counts(connection: Connection, vocabulary: Vocabulary, sql: str) -> FeatureCounts:
    """Sum the (lemma, feature, count) rows of `sql` for each verb of `vocabulary`."""
    lemmas, features, counts = connection.sql(sql).to_arrow_table().columns
    feature_names, feature_codes = _encode_sorted(features)
    matrix = _sum_counts(vocabulary, counts, _find_row_indices(vocabulary, lemmas), feature_codes)
    return FeatureCounts(matrix, feature_names.to_pylist())


def read_count_matrices(
    connection: Connection, vocabulary: Vocabulary, sql: str
) -> list[sparse.csr_array]:
    """Return a matrix for each feature column in the (lemma, count, feature, …) rows of `sql`.

    The rows are those of `vocabulary`. The features' names, often millions, are discarded.
    """
    lemmas, counts, *feature_columns = connection.sql(sql).to_arrow_table().columns
    row_indices = _find_row_indices(vocabulary, lemmas)
    return [
        _sum_counts(vocabulary, counts, row_indices, _encode_sorted(features)[1])
        for features in feature_columns
    ]


def read_fillers(connection: Connection) -> Fillers:
    """Return all fillers of the lexicon on `connection`."""
    return Fillers(**read_columns(connection, _FILLERS_SQL))


def read_columns(connection: Connection, sql: str) -> dict[str, Any]:
    """Return the columns of `sql` by name: text as `CategoricalColumn`, numbers as arrays."""
    reader = connection.sql(sql).to_arrow_reader(_BATCH_ROW_COUNT)
    chunks: dict[str, list[pyarrow.Array]] = {name: [] for name in reader.schema.names}
    # Encoding each batch at once keeps the text of millions of rows out of memory.
    for batch in reader:
        for name, column in zip(chunks, batch.columns, strict=True):
            is_text = column.type == pyarrow.string()
            chunks[name].append(column.dictionary_encode() if is_text else column)
    return {
        field.name: _combine_chunks(chunks.pop(field.name), field.type) for field in reader.schema
    }


def _combine_chunks(
    chunks: list[pyarrow.Array], column_type: pyarrow.DataType
) -> CategoricalColumn | np.ndarray:
    if column_type != pyarrow.string():
        return pyarrow.chunked_array(chunks, column_type).to_numpy()
    categories, codes = _encode_sorted(pyarrow.chunked_array(chunks, _ENCODED_TEXT_TYPE))
    return CategoricalColumn(categories.to_pylist(), codes)


def _encode_sorted(values: pyarrow.ChunkedArray) -> tuple[pyarrow.Array, np.ndarray]:
    """Return the sorted distinct `values` and each value's index into them.

    Sorting makes the indices independent of the order in which DuckDB returns rows.
    """
    encoded = values.combine_chunks().dictionary_encode()
    sort_order = compute.sort_indices(encoded.dictionary).to_numpy()
    ranks = np.empty(len(sort_order), np.int32)
    ranks[sort_order] = np.arange(len(sort_order))
    return encoded.dictionary.take(sort_order), ranks[encoded.indices.to_numpy()]


def _find_row_indices(vocabulary: Vocabulary, lemmas: pyarrow.ChunkedArray) -> np.ndarray:
    return compute.index_in(lemmas, pyarrow.array(vocabulary.lemmas, lemmas.type)).to_numpy()


def _sum_counts(
    vocabulary: Vocabulary,
    counts: pyarrow.ChunkedArray,
    row_indices: np.ndarray,
    column_indices: np.ndarray,
) -> sparse.csr_array:
    entries = (counts.to_numpy().astype(float), (row_indices, column_indices))
    shape = (len(vocabulary.lemmas), column_indices.max(initial=-1) + 1)
    return sparse.csr_array(entries, shape=shape)
