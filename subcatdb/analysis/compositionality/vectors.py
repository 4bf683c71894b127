"""Embeds the verbs of a lexicon by their nouns, by all their fillers, and by their context words.

Each space comes from PPMI and a truncated SVD of the most frequent rows, onto which the other rows
are projected, so the cost of the SVD does not grow with the lexicon.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.compositionality.evidence import ContextCounts, FillerCounts
from subcatdb.analysis.matrices import (
    compute_ppmi,
    embed_rows_by_projection,
    normalise_rows_l2,
    normalise_vectors,
)

REFERENCE_VERB_COUNT = 3_000
"""This many frequent verbs define the spaces, and are the candidates for a verb's neighbours."""

_DIMENSION_COUNT = 100
_MIN_FREQUENCY = 5
_MAX_NOUN_COUNT = 30_000
_REFERENCE_NOUN_COUNT = 8_000
_MAX_NOUN_CONTEXT_COUNT = 6_000
_MAX_WORD_COUNT = 30_000
_MIN_PATTERN_SAMPLE_SIZE = 15


class NounSpace(NamedTuple):
    """The frequent nouns of a lexicon, and the verbs that they occur with in any slot."""

    nouns: list[str]
    vectors: np.ndarray
    verb_weights: sparse.csr_array
    """Verbs × nouns. Holds the square roots of the counts, so that no idiom dominates."""


class ContextSpace(NamedTuple):
    """Unit vectors for all verbs, and for the frequent patterns of each."""

    verb_vectors: np.ndarray
    pattern_vectors: np.ndarray
    pattern_verb_rows: np.ndarray
    """In ascending order."""


def embed_nouns(fillers: FillerCounts, verb_count: int, rng: np.random.Generator) -> NounSpace:
    """Embed the nouns and names in `fillers` by the slots of verbs that they fill."""
    heads = fillers.head.categories
    is_noun = np.array([head[:1].isupper() for head in heads], bool)
    head_counts = np.bincount(fillers.head.codes, fillers.counts, len(heads))
    noun_indices = _select_most_frequent(head_counts * is_noun, _MAX_NOUN_COUNT)
    slot_count = len(fillers.slot.categories)
    contexts = sparse.csr_array(
        (fillers.counts, (fillers.verb_rows * slot_count + fillers.slot.codes, fillers.head.codes)),
        shape=(verb_count * slot_count, len(heads)),
    )[:, noun_indices]
    noun_contexts = contexts[_select_most_frequent(contexts.sum(axis=1), _MAX_NOUN_CONTEXT_COUNT)]
    vectors = _embed_counts(noun_contexts.T.tocsr(), _REFERENCE_NOUN_COUNT, rng)
    verb_weights = _count_heads(fillers, verb_count)[:, noun_indices].sqrt()
    mean_vector = verb_weights.sum(axis=0) @ vectors / max(verb_weights.sum(), 1)
    nouns = [heads[index] for index in noun_indices]
    return NounSpace(nouns, normalise_vectors(vectors - mean_vector), verb_weights)


def embed_fillers(fillers: FillerCounts, verb_count: int, rng: np.random.Generator) -> np.ndarray:
    """Return a unit vector for each verb, from the heads of its `fillers` in any slot."""
    counts = _count_heads(fillers, verb_count)
    counts = counts[:, _select_most_frequent(counts.sum(axis=0), _MAX_WORD_COUNT)]
    return _embed_verbs(counts, verb_count, rng)


def embed_contexts(
    contexts: ContextCounts, verb_count: int, rng: np.random.Generator
) -> ContextSpace:
    """Embed the verbs and their frequent patterns by the words in `contexts`."""
    counts = contexts.matrix[:, _select_most_frequent(contexts.matrix.sum(axis=0), _MAX_WORD_COUNT)]
    pattern_count = counts.shape[0]
    verb_patterns = sparse.csr_array(
        (np.ones(pattern_count, np.float32), (contexts.verb_rows, np.arange(pattern_count))),
        shape=(verb_count, pattern_count),
    )
    is_frequent = contexts.sample_sizes >= _MIN_PATTERN_SAMPLE_SIZE
    counts = sparse.vstack([verb_patterns @ counts, counts[is_frequent]], "csr")
    vectors = _embed_verbs(counts, verb_count, rng)
    return ContextSpace(vectors[:verb_count], vectors[verb_count:], contexts.verb_rows[is_frequent])


def _count_heads(fillers: FillerCounts, verb_count: int) -> sparse.csr_array:
    shape = (verb_count, len(fillers.head.categories))
    return sparse.csr_array((fillers.counts, (fillers.verb_rows, fillers.head.codes)), shape=shape)


def _embed_verbs(counts: sparse.csr_array, verb_count: int, rng: np.random.Generator) -> np.ndarray:
    """Return unit vectors, centred on the reference verbs. Rows without counts stay zero."""
    reference_count = min(verb_count, REFERENCE_VERB_COUNT)
    vectors = _embed_counts(counts, reference_count, rng)
    centred_vectors = vectors - vectors[:reference_count].mean(axis=0)
    return normalise_vectors(centred_vectors * vectors.any(axis=1, keepdims=True))


def _embed_counts(
    counts: sparse.csr_array, reference_count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return a unit vector for each row of `counts`, by an SVD of the first `reference_count`."""
    if not counts.nnz:
        return np.zeros((counts.shape[0], 1), np.float32)
    weights = compute_ppmi(counts, counts.sum(axis=0))
    weights.data *= np.log1p(counts.data)
    weights.eliminate_zeros()
    reference_count = min(reference_count, counts.shape[0])
    vectors = embed_rows_by_projection(
        normalise_rows_l2(weights), reference_count, _DIMENSION_COUNT, rng
    )
    # From U·Σ^1.5 to U·Σ^0.5, as Levy et al. (2015) recommend.
    return normalise_vectors(vectors / np.linalg.norm(vectors[:reference_count], axis=0) ** (2 / 3))


def _select_most_frequent(frequencies: np.ndarray, limit: int) -> np.ndarray:
    indices = np.flatnonzero(frequencies >= _MIN_FREQUENCY)
    return indices[np.argsort(-frequencies[indices], kind="stable")[:limit]]
