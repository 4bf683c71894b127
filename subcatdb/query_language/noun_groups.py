"""Groups nouns by meaning, using vectors of the verbs and slots that each noun occurs with."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy

VECTORS_PATH = Path(__file__).with_name("noun_vectors.npz")
MIN_GROUP_SIMILARITY = 0.2
"""Two groups are merged if the mean cosine between their nouns is at least this."""

_MIN_COMPOUND_PART_LENGTH = 3


class NounVectors(NamedTuple):
    """A matrix of 8-bit `vectors`, and the row of each noun in lower case."""

    row_indexes: dict[str, int]
    vectors: numpy.ndarray

    def find_row(self, noun: str) -> int | None:
        """Return the row of `noun`, or else that of its longest known final part."""
        key = noun.lower()
        return self.row_indexes.get(key, find_compound_head(key, self.row_indexes))


def find_compound_head(key: str, row_indexes: dict[str, int]) -> int | None:
    """Return the value in `row_indexes` of the longest proper suffix of `key`, if there is one."""
    starts = range(_MIN_COMPOUND_PART_LENGTH, len(key) - _MIN_COMPOUND_PART_LENGTH + 1)
    return next((row_indexes[key[start:]] for start in starts if key[start:] in row_indexes), None)


def write_noun_vectors(path: Path, nouns: Iterable[str], vectors: numpy.ndarray) -> None:
    """Write the `vectors` of the lower-case `nouns` to `path`, scaled to the range -15 to 15."""
    quantised = numpy.round(15 * vectors / abs(vectors).max(axis=1, keepdims=True))
    encoded_nouns = numpy.frombuffer("\n".join(nouns).encode(), numpy.uint8)
    numpy.savez_compressed(path, nouns=encoded_nouns, vectors=quantised.astype(numpy.int8))


@cache
def load_noun_vectors(path: Path = VECTORS_PATH) -> NounVectors:
    """Read the file `path`, which `write_noun_vectors` wrote."""
    with numpy.load(path) as arrays:
        nouns = arrays["nouns"].tobytes().decode().split("\n")
        return NounVectors({noun: index for index, noun in enumerate(nouns)}, arrays["vectors"])


def group_nouns(nouns: Sequence[str], noun_vectors: NounVectors) -> list[list[str]]:
    """Partition `nouns` by average-linkage clustering of their `noun_vectors`, keeping their order.

    A noun without a vector is a group of its own.
    """
    vectors = numpy.zeros((len(nouns), noun_vectors.vectors.shape[1]))
    for index, row in enumerate(map(noun_vectors.find_row, nouns)):
        if row is not None:
            vectors[index] = noun_vectors.vectors[row]
            vectors[index] /= numpy.linalg.norm(vectors[index])
    # SciPy's linkage would do, but takes longer to import than any query takes to run.
    similarities = numpy.einsum("ik,jk->ij", vectors, vectors)
    numpy.fill_diagonal(similarities, -numpy.inf)
    groups = {index: [index] for index in range(len(nouns))}
    while len(groups) > 1 and similarities.max() >= MIN_GROUP_SIMILARITY:
        kept, merged = sorted(divmod(int(similarities.argmax()), len(nouns)))
        weights = [len(groups[kept]), len(groups[merged])]
        mean_similarities = numpy.average(similarities[[kept, merged]], axis=0, weights=weights)
        similarities[kept] = similarities[:, kept] = mean_similarities
        similarities[merged] = similarities[:, merged] = -numpy.inf
        groups[kept] += groups.pop(merged)
    return [[nouns[index] for index in sorted(group)] for group in groups.values()]
