"""Profiles, the input of the default method: one vector of syntax and fillers per verb.

The projection is learned from the lexicon's most frequent verbs, whichever verbs are clustered.
"""

import numpy as np
from scipy import sparse

from subcatdb.analysis.clustering.features import ProfileCounts, SlotNouns
from subcatdb.analysis.matrices import (
    compute_ppmi,
    embed_rows_by_projection,
    find_principal_axes,
    normalise_rows_l1,
    normalise_rows_l2,
    normalise_vectors,
)
from subcatdb.progress import Progress

_TRAINING_VERB_COUNT = 5000
_DIMENSION_COUNT = 320
_FILLER_DIMENSION_COUNT = 256
_MAX_FILLER_COUNT = 100_000
_MAX_SYNTACTIC_FEATURE_COUNT = 200
_WHITENING_EXPONENT = 0.35  # 0 leaves the variances as they are, and 0.5 makes them equal.
_NO_ALTERNATION_SCORE = 0.5  # A constant column, which gives verbs without alternations a vector.
_SHRINKAGE_PRIOR_WEIGHT = 10  # A slot whose nouns have this total weight counts half.
_DEVIATION_SMOOTHING = 0.01

# The contribution of each feature group to the similarity of two verbs.
_WEIGHTS_BY_GROUP = {
    "pattern_slots": 0.25,
    "passive": 0.15,
    "auxiliary": 0.15,
    "clauses": 0.1,
    "alternations": 0.15,
    "pronouns": 0.7,
    "fillers": 2.5,
    "noun_meanings": 2.0,
}


def build_profiles(
    counts: ProfileCounts, row_indices: np.ndarray, seed: int, progress: Progress
) -> np.ndarray:
    """Return a unit vector for each of `row_indices` in `counts`. `seed` seeds the SVD."""
    training_rows = np.argsort(-counts.verb_counts, kind="stable")[:_TRAINING_VERB_COUNT]
    # Every matrix below starts with the training rows.
    rows = np.concatenate([training_rows, np.setdiff1d(row_indices, training_rows)])
    training_weights = np.log1p(counts.verb_counts[training_rows]).astype(np.float32)

    progress("Learning profiles", 0, 1)
    vectors_by_group = {
        group: _standardise_shares(matrix[rows], training_weights)
        for group, matrix in counts.syntactic.items()
    }
    vectors_by_group["alternations"] = np.column_stack(
        [counts.alternation_scores[rows].toarray(), np.full(len(rows), _NO_ALTERNATION_SCORE)]
    ).astype(np.float32)
    vectors_by_group["fillers"] = embed_rows_by_projection(
        _weight_fillers(counts.fillers[rows], len(training_rows)),
        len(training_rows),
        _FILLER_DIMENSION_COUNT,
        np.random.default_rng(seed),
    )
    vectors_by_group["noun_meanings"] = _average_noun_vectors(
        counts.slot_nouns, rows, training_weights
    )
    concatenated = np.hstack(
        [
            normalise_vectors(vectors) * _WEIGHTS_BY_GROUP[group] ** 0.5
            for group, vectors in vectors_by_group.items()
        ]
    )
    whitened = _whiten_vectors(normalise_vectors(concatenated), training_weights)
    positions_by_row = np.zeros(len(counts.verb_counts), int)
    positions_by_row[rows] = np.arange(len(rows))
    progress("Learning profiles", 1, 1)
    return normalise_vectors(whitened[positions_by_row[row_indices]])


def _standardise_shares(counts: sparse.csr_array, training_weights: np.ndarray) -> np.ndarray:
    """Centre the square roots of each row's shares, and scale up the low-variance features."""
    counts = _keep_common_columns(counts, len(training_weights), _MAX_SYNTACTIC_FEATURE_COUNT)
    roots = normalise_rows_l1(counts).sqrt().astype(np.float32).toarray()
    deviations = roots[: len(training_weights)].std(axis=0)
    return _centre_vectors(roots, training_weights) / np.sqrt(deviations + _DEVIATION_SMOOTHING)


def _average_noun_vectors(
    slot_nouns: list[SlotNouns], rows: np.ndarray, training_weights: np.ndarray
) -> np.ndarray:
    """Concatenate the centred mean noun vectors of each of `slot_nouns`, for the verbs in `rows`.

    This matches verbs whose fillers are similar but not identical. Rare slots are scaled down.
    """
    noun_weights = [nouns.counts[rows].astype(np.float32).log1p() for nouns in slot_nouns]
    slot_totals = np.array([weights.sum(axis=1) for weights in noun_weights])
    slot_shares = slot_totals / np.maximum(slot_totals.sum(axis=0), 1)
    scales = np.sqrt(slot_totals / (slot_totals + _SHRINKAGE_PRIOR_WEIGHT)) * slot_shares**0.25
    blocks = []
    for nouns, weights, scale in zip(slot_nouns, noun_weights, scales, strict=True):
        means = normalise_rows_l1(weights) @ nouns.vectors
        blocks.append(normalise_vectors(_centre_vectors(means, training_weights)) * scale[:, None])
    return np.hstack(blocks, dtype=np.float32)


def _centre_vectors(vectors: np.ndarray, training_weights: np.ndarray) -> np.ndarray:
    """Subtract the mean of the training rows of `vectors`, weighted by `training_weights`."""
    return vectors - training_weights @ vectors[: len(training_weights)] / training_weights.sum()


def _keep_common_columns(
    counts: sparse.csr_array, training_row_count: int, max_column_count: int
) -> sparse.csr_array:
    """Keep up to `max_column_count` columns of `counts`: those that most training rows share."""
    verb_frequencies = np.bincount(counts[:training_row_count].indices, minlength=counts.shape[1])
    has_excess_columns = len(verb_frequencies) > max_column_count
    cutoff = np.sort(verb_frequencies)[-max_column_count] if has_excess_columns else 1
    return counts[:, np.flatnonzero(verb_frequencies > cutoff)]


def _weight_fillers(counts: sparse.csr_array, training_row_count: int) -> sparse.csr_array:
    """Return PPMI × log(1 + count) for the common fillers. PPMI alone overrates singletons."""
    counts = _keep_common_columns(counts, training_row_count, _MAX_FILLER_COUNT)
    weights = compute_ppmi(counts, counts[:training_row_count].sum(axis=0))
    weights.data *= np.log1p(counts.data)
    weights.eliminate_zeros()
    return normalise_rows_l2(weights)


def _whiten_vectors(vectors: np.ndarray, training_weights: np.ndarray) -> np.ndarray:
    """Apply PCA with partial whitening, so that contrasts like transitivity do not dominate."""
    training_row_count, total_weight = len(training_weights), training_weights.sum()
    centred = _centre_vectors(vectors, training_weights)
    training_vectors = centred[:training_row_count]
    covariance = (training_vectors.T * training_weights) @ training_vectors / total_weight
    variances, axes = find_principal_axes(covariance, _DIMENSION_COUNT)
    return centred @ (axes * variances**-_WHITENING_EXPONENT)
