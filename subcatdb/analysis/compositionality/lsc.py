"""Latent Semantic Classes: p(v, f) = Σ_c p(c) p(v|c) p(f|c), estimated by EM (equation 2)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.compositionality.pairs import PairCounts
from subcatdb.analysis.compositionality.settings import Probability

PARAMETER_FLOOR = np.float32(1e-15)
"""Added to each parameter so that no product is a denormal, which is many times slower."""

_MIN_LISTED_PROBABILITY = 1e-6
_MAX_SPARSE_VERB_SHARE = 0.12
_DENSE_BLOCK_FEATURE_COUNT = 128
_SPARSE_BLOCK_PAIR_COUNT = 4096


class ClusterMember(NamedTuple):
    """A verb, noun or concept, and its probability within a cluster."""

    name: str
    probability: float
    examples: str = ""
    """For a concept, its most probable nouns."""


class LSC:
    """A soft clustering of `pairs` into `cluster_count` clusters, initialised from `seed`.

    The parameters are held as expected counts, which avoids normalising the large matrix.
    """

    def __init__(self, pairs: PairCounts, cluster_count: int, seed: int) -> None:
        self.pairs = pairs
        self._expectation_step = _ExpectationStep(pairs.counts)
        rng = np.random.default_rng(seed)
        memberships = rng.dirichlet(np.ones(cluster_count), len(pairs.verbs))
        self.verb_counts = (memberships * pairs.counts.sum(axis=1)[:, None]).astype(np.float32)
        """N p(v, c), as verbs × clusters."""
        cluster_priors = self.cluster_sizes / pairs.token_count
        self.feature_counts = np.outer(pairs.counts.sum(axis=0), cluster_priors).astype(np.float32)
        """N p(f, c), as features × clusters."""
        self._previous_feature_counts = np.empty_like(self.feature_counts)

    @property
    def cluster_sizes(self) -> np.ndarray:
        """N p(c)."""
        return self.verb_counts.sum(axis=0, dtype=np.float64) + PARAMETER_FLOOR

    def run_iteration(self) -> None:
        """Run one iteration of EM."""
        verb_weights = (self.verb_counts / self.cluster_sizes).astype(np.float32) + PARAMETER_FLOOR
        new_feature_counts = self._previous_feature_counts  # Reuse the buffer.
        self.verb_counts = self._expectation_step.compute_counts(
            verb_weights, self.feature_counts, out=new_feature_counts
        )
        self.feature_counts, self._previous_feature_counts = new_feature_counts, self.feature_counts

    def compute_log_likelihood(self) -> float:
        """Return the log-likelihood per token under the parameters before the last iteration."""
        return self._expectation_step.compute_log_likelihood()

    def compute_probabilities(self, probability: Probability) -> np.ndarray:
        """Return p(v|c), p(c|v) or p(v, c), as selected by `probability`, as verbs × clusters."""
        match probability:
            case Probability.VERB_GIVEN_CLUSTER:
                return self.verb_counts / self.cluster_sizes
            case Probability.CLUSTER_GIVEN_VERB:
                return self.verb_counts / self.verb_counts.sum(axis=1, keepdims=True)
            case Probability.JOINT:
                return self.verb_counts / self.pairs.token_count

    def get_top_verbs(self, cluster_index: int, limit: int) -> list[ClusterMember]:
        """Return the `limit` most probable verbs of the cluster at `cluster_index`."""
        probabilities = self.verb_counts[:, cluster_index] / self.cluster_sizes[cluster_index]
        return [
            ClusterMember(self.pairs.verbs[index], float(probabilities[index]))
            for index in find_top_indices(probabilities, limit)
        ]

    def get_top_features(self, cluster_index: int, limit: int) -> list[ClusterMember]:
        """Return the `limit` most probable features of the cluster at `cluster_index`."""
        probabilities = self.feature_counts[:, cluster_index] / self.cluster_sizes[cluster_index]
        return [
            ClusterMember(str(self.pairs.features[index]), float(probabilities[index]))
            for index in find_top_indices(probabilities, limit)
        ]


def find_top_indices(probabilities: np.ndarray, limit: int) -> list[int]:
    """Return the indices of the `limit` largest `probabilities`, omitting negligible ones."""
    indices = np.argsort(-probabilities, kind="stable")[:limit].tolist()
    return [index for index in indices if probabilities[index] > _MIN_LISTED_PROBABILITY]


class _ExpectationStep:
    """The E-step for the model counts[v, f] ≈ verb_weights[v] · feature_weights[f].

    Features are processed in blocks that fit the CPU cache. Those with many verbs use dense matrix
    products; the others gather the rows of their verbs. The columns of `counts` must be sorted by
    their number of verbs, as in `PairCounts`.
    """

    def __init__(self, counts: sparse.csc_array) -> None:
        self._pair_counts = counts.data.astype(np.float32)
        self._token_count = counts.data.sum(dtype=np.float64)
        self._verb_indices = counts.indices.astype(np.intp)
        self._column_offsets = counts.indptr.tolist()
        self._fitted_counts = np.empty_like(self._pair_counts)
        verb_count, feature_count = counts.shape
        column_lengths = np.diff(counts.indptr)
        dense_start = int((column_lengths <= _MAX_SPARSE_VERB_SHARE * verb_count).sum())
        self._dense_start = dense_start
        # Observed divided by fitted counts. `_process_sparse_block` overwrites the values.
        self._sparse_ratios = counts[:, :dense_start].astype(np.float32)
        # All features of a sparse block have the same number of verbs.
        length_changes = (np.flatnonzero(np.diff(column_lengths[:dense_start])) + 1).tolist()
        self._sparse_blocks = [
            block
            for start, end in pairwise([0, *length_changes, dense_start])
            for block in _split_range(
                start, end, _SPARSE_BLOCK_PAIR_COUNT // int(column_lengths[start]) + 1
            )
        ]
        self._dense_blocks = _split_range(dense_start, feature_count, _DENSE_BLOCK_FEATURE_COUNT)
        # Each pair's index in the flattened features × verbs matrix of its dense block.
        rows_in_block = (np.arange(feature_count) - dense_start) % _DENSE_BLOCK_FEATURE_COUNT
        self._flat_indices = (
            np.repeat(rows_in_block, column_lengths) * verb_count + self._verb_indices
        )

    def compute_counts(
        self, verb_weights: np.ndarray, feature_weights: np.ndarray, out: np.ndarray
    ) -> np.ndarray:
        """Return the expected verbs × clusters counts, and write those of the features to `out`.

        `verb_weights` and `feature_weights` are the current parameters.
        """
        for block in self._sparse_blocks:
            self._process_sparse_block(block, verb_weights, feature_weights[block], out[block])
        verb_factors = self._sparse_ratios @ feature_weights[: self._dense_start]
        for block in self._dense_blocks:
            verb_factors += self._process_dense_block(
                block, verb_weights, feature_weights[block], out[block]
            )
        return verb_factors * verb_weights

    def compute_log_likelihood(self) -> float:
        """Return the log-likelihood per token under the weights of the last `compute_counts`."""
        log_probabilities = np.log(self._fitted_counts / self._token_count)
        return float(log_probabilities @ self._pair_counts.astype(np.float64) / self._token_count)

    def _get_pair_range(self, block: slice) -> slice:
        return slice(self._column_offsets[block.start], self._column_offsets[block.stop])

    def _process_sparse_block(
        self, block: slice, verb_weights: np.ndarray, feature_weights: np.ndarray, out: np.ndarray
    ) -> None:
        pairs, feature_count = self._get_pair_range(block), len(feature_weights)
        verb_rows = verb_weights.take(self._verb_indices[pairs].reshape(feature_count, -1), axis=0)
        fitted_counts, ratios = self._fitted_counts[pairs], self._sparse_ratios.data[pairs]
        np.matmul(
            verb_rows, feature_weights[:, :, None], out=fitted_counts.reshape(feature_count, -1, 1)
        )
        np.divide(self._pair_counts[pairs], fitted_counts, out=ratios)
        if len(ratios) == feature_count:  # matmul is slow for features with a single verb.
            np.multiply(verb_rows[:, 0], ratios[:, None], out=out)
        else:
            np.matmul(ratios.reshape(feature_count, 1, -1), verb_rows, out=out[:, None])
        _apply_weights(out, feature_weights)

    def _process_dense_block(
        self, block: slice, verb_weights: np.ndarray, feature_weights: np.ndarray, out: np.ndarray
    ) -> np.ndarray:
        pairs = self._get_pair_range(block)
        flat_indices, fitted_matrix = self._flat_indices[pairs], feature_weights @ verb_weights.T
        self._fitted_counts[pairs] = fitted_matrix.take(flat_indices)
        ratios = fitted_matrix  # Reuse the buffer.
        ratios.fill(0)
        ratios.ravel()[flat_indices] = self._pair_counts[pairs] / self._fitted_counts[pairs]
        np.matmul(ratios, verb_weights, out=out)
        _apply_weights(out, feature_weights)
        return ratios.T @ feature_weights


def _apply_weights(factors: np.ndarray, weights: np.ndarray) -> None:
    """Turn the update `factors` into expected counts, in place."""
    factors *= weights
    factors += PARAMETER_FLOOR


def _split_range(start: int, end: int, block_size: int) -> list[slice]:
    return [slice(index, min(index + block_size, end)) for index in range(start, end, block_size)]
