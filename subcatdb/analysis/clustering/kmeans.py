"""K-means on smoothed frame distributions (Roberts et al. 2014, section 5.2)."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.clustering.gold import GoldStandard
from subcatdb.analysis.clustering.hierarchy import (
    Partition,
    cluster_hierarchically,
    cut_linkage,
    partition_by_distance,
)
from subcatdb.analysis.clustering.options import Divergence, Initialisation, KMeansOptions
from subcatdb.analysis.clustering.selection import Selection
from subcatdb.analysis.matrices import compute_centroids, make_indicator_matrix
from subcatdb.progress import Progress

type DistanceFunction = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Compares distributions along the last axis, and broadcasts over the other axes."""

MAX_EXACT_POINT_COUNT = 500
"""Above this, the Hellinger distance approximates the divergence, which would take hours."""

_SKEW_ALPHA = 0.9
_MAX_DISCOUNTED_COUNT = 5  # The threshold k of Katz (1987).
_EPSILON = np.float32(1e-20)
_CANDIDATE_CENTROID_COUNT = 4
_MAX_ITERATIONS = 50
_BLOCK_ELEMENT_COUNT = 50_000  # Fits in the CPU cache.


class Solution(NamedTuple):
    """The cluster `labels` that k-means converged to."""

    labels: np.ndarray
    intra_cluster_distance: float
    """The sum of the distances from the points to their centroids."""


class Trial(NamedTuple):
    """A run of k-means from the random partition `initial_labels`."""

    initial_labels: np.ndarray
    solution: Solution


def estimate_katz_distributions(counts: sparse.csr_array, row_indices: np.ndarray) -> np.ndarray:
    """Return P(frame | verb) for `row_indices` of `counts`, with Katz back-off to P(frame).

    The frames that none of these verbs has are pooled in the last column. Their proportions are
    equal in every row and centroid, so pooling changes no distance.
    """
    selected_counts = counts[row_indices]
    verb_totals, frame_totals = selected_counts.sum(axis=1), counts.sum(axis=0)
    attested_columns = np.unique(selected_counts.indices)
    attested_totals = frame_totals[attested_columns]
    pooled_total = frame_totals.sum() - attested_totals.sum()
    prior = np.append(attested_totals, pooled_total) / frame_totals.sum()

    discounted = selected_counts[:, attested_columns].astype(float)
    capped_counts = np.minimum(discounted.data, _MAX_DISCOUNTED_COUNT + 1).astype(int)
    discounted.data *= compute_katz_discounts(counts.data)[capped_counts]
    probabilities = np.zeros((len(row_indices), len(prior)), np.float32)
    probabilities[:, :-1] = (discounted / verb_totals[:, None]).astype(np.float32).toarray()

    back_off = np.where(probabilities == 0, prior.astype(np.float32), 0)
    reserved_mass = (verb_totals - discounted.sum(axis=1)) / verb_totals
    back_off *= (reserved_mass / np.maximum(back_off.sum(axis=1), _EPSILON))[:, None]
    probabilities += back_off
    # Renormalise, because a verb that has every frame loses its reserved mass.
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def compute_katz_discounts(counts: np.ndarray) -> np.ndarray:
    """Return the Good-Turing discount factors of `counts`, indexed by a count from 0 to 6."""
    cutoff = _MAX_DISCOUNTED_COUNT + 1
    frequencies = np.bincount(counts[counts <= cutoff].astype(int), minlength=cutoff + 1)
    r = np.arange(1, cutoff)
    with np.errstate(divide="ignore", invalid="ignore"):
        good_turing_ratios = (r + 1) * frequencies[r + 1] / (r * frequencies[r])
        correction = cutoff * frequencies[cutoff] / frequencies[1]
        factors = (good_turing_ratios - correction) / (1 - correction)
    # A small lexicon can give factors outside (0, 1). Those counts are not discounted.
    return np.concatenate([[1], np.where((factors > 0) & (factors < 1), factors, 1), [1]])


def compute_information_radius(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Return the information radius of `p` and `q` (equation 10)."""
    mixture = p / 2 + q / 2
    return _compute_kl_divergence(p, mixture) + _compute_kl_divergence(q, mixture)


def compute_skew_divergence(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Return the skew divergence from `p` to `q` (equation 11)."""
    return _compute_kl_divergence(p, _SKEW_ALPHA * q + (1 - _SKEW_ALPHA) * p)


def _compute_kl_divergence(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Equation 9. `q` is a mixture that contains `p`, so it is zero only where `p` is."""
    ratio = q + _EPSILON
    np.divide(p + _EPSILON, ratio, out=ratio)
    return np.vecdot(p, np.log(ratio, out=ratio))


DISTANCE_FUNCTIONS: dict[Divergence, DistanceFunction] = {
    Divergence.INFORMATION_RADIUS: compute_information_radius,
    Divergence.SKEW: compute_skew_divergence,
}


def cluster_with_kmeans(
    points: np.ndarray, selection: Selection, options: KMeansOptions, seed: int, progress: Progress
) -> Partition:
    """Cluster `points`, the frame distributions of `selection`, as `options` specifies."""
    distance = DISTANCE_FUNCTIONS[Divergence(options.distance)]
    match Initialisation(options.start):
        case Initialisation.WARD:
            ward_partition, solution = run_from_ward(
                points, distance, selection.k, selection.counts
            )
            return ward_partition._replace(labels=solution.labels)
        case Initialisation.GOLD:
            assert selection.gold is not None
            solution = run_from_gold(points, distance, selection.gold, selection.lemmas)
        case Initialisation.RANDOM:
            trials = run_random_trials(
                points, distance, selection.k, options.restarts, seed, progress
            )
            solution = select_best_trial(trials).solution
    return Partition(solution.labels, np.sqrt(points))


def run_from_gold(
    points: np.ndarray, distance: DistanceFunction, gold: GoldStandard, lemmas: Sequence[str]
) -> Solution:
    """Run k-means from the `gold` classes of `lemmas`. Ambiguous verbs start in several."""
    return run_kmeans(points, gold.get_memberships(lemmas).T.tocsr(), distance)


def run_from_ward(
    points: np.ndarray, distance: DistanceFunction, k: int, counts: np.ndarray
) -> tuple[Partition, Solution]:
    """Return Ward's partition of `points` into `k` clusters, and the k-means solution from it."""
    # The Euclidean distance of the square roots is the Hellinger distance.
    roots = np.sqrt(points)
    if len(points) <= MAX_EXACT_POINT_COUNT:
        linkage = build_divergence_linkage(points, distance)
        partition = Partition(cut_linkage(linkage, k), roots, linkage)
    else:
        partition = cluster_hierarchically(roots, counts, k, partition_by_distance)
    return partition, run_kmeans(points, make_indicator_matrix(partition.labels), distance)


def run_random_trials(
    points: np.ndarray,
    distance: DistanceFunction,
    k: int,
    trial_count: int,
    seed: int,
    progress: Progress,
) -> list[Trial]:
    """Run k-means from `trial_count` partitions into `k` clusters, drawn with `seed`."""
    rng = np.random.default_rng(seed)
    trials = []
    for trial_index in range(trial_count):
        progress("Clustering from random starts", trial_index, trial_count)
        labels = rng.integers(k, size=len(points))
        trials.append(Trial(labels, run_kmeans(points, make_indicator_matrix(labels), distance)))
    return trials


def select_best_trial(trials: Iterable[Trial]) -> Trial:
    """Return the one of `trials` with the least intra-cluster distance: the paper's Random Best."""
    return min(trials, key=lambda trial: trial.solution.intra_cluster_distance)


def run_kmeans(
    points: np.ndarray, initial_members: sparse.csr_array, distance: DistanceFunction
) -> Solution:
    """Run Forgy's algorithm from the indicator matrix `initial_members`. Drop empty clusters."""
    centroids = compute_centroids(points, initial_members)
    assigner = _CentroidAssigner(points, distance)
    visited_assignments = set()
    for _ in range(_MAX_ITERATIONS):
        labels = np.unique(assigner.assign_points(centroids), return_inverse=True)[1]
        centroids = compute_centroids(points, make_indicator_matrix(labels))
        # The mean does not minimise these divergences, so the assignments can cycle.
        if labels.tobytes() in visited_assignments:
            break
        visited_assignments.add(labels.tobytes())
    distances = _compute_distances(points, np.arange(len(points)), centroids, labels, distance)
    return Solution(labels, float(distances.sum()))


class _CentroidAssigner:
    """Assigns `points` to centroids, and caches the distances to centroids that do not move."""

    def __init__(self, points: np.ndarray, distance: DistanceFunction) -> None:
        self._points = points
        self._distance = distance
        self._roots = np.sqrt(points)
        self._distances_by_centroid: dict[bytes, np.ndarray] = {}

    def assign_points(self, centroids: np.ndarray) -> np.ndarray:
        """Return the index of the nearest of `centroids` for each point."""
        keys = [centroid.tobytes() for centroid in centroids]
        uncached_row = np.full(len(self._points), np.nan, np.float32)
        distances = np.array([self._distances_by_centroid.get(key, uncached_row) for key in keys])
        is_candidate = self._find_candidates(centroids)
        centroid_indices, point_indices = np.nonzero(is_candidate & np.isnan(distances))
        distances[centroid_indices, point_indices] = _compute_distances(
            self._points, point_indices, centroids, centroid_indices, self._distance
        )
        self._distances_by_centroid = dict(zip(keys, distances, strict=True))
        return np.where(is_candidate, distances, np.inf).argmin(axis=0)

    def _find_candidates(self, centroids: np.ndarray) -> np.ndarray:
        """Return a centroids × points mask of the pairs whose divergence has to be computed."""
        is_exact = len(self._points) <= MAX_EXACT_POINT_COUNT
        if is_exact or len(centroids) <= _CANDIDATE_CENTROID_COUNT:
            return np.ones((len(centroids), len(self._points)), bool)
        affinities = np.sqrt(centroids) @ self._roots.T  # Bhattacharyya coefficients.
        threshold_index = -_CANDIDATE_CENTROID_COUNT
        return affinities >= np.partition(affinities, threshold_index, axis=0)[threshold_index]


def _compute_distances(
    points: np.ndarray,
    point_indices: np.ndarray,
    centroids: np.ndarray,
    centroid_indices: np.ndarray,
    distance: DistanceFunction,
) -> np.ndarray:
    """Return `distance` for each aligned pair of `point_indices` and `centroid_indices`."""
    distances = np.empty(len(point_indices), points.dtype)
    block_row_count = max(1, _BLOCK_ELEMENT_COUNT // points.shape[1])
    for start in range(0, len(point_indices), block_row_count):
        block = slice(start, start + block_row_count)
        distances[block] = distance(
            points[point_indices[block]], centroids[centroid_indices[block]]
        )
    return distances


def build_divergence_linkage(points: np.ndarray, distance: DistanceFunction) -> np.ndarray:
    """Return Ward's linkage of `points` under `distance`, in SciPy's format.

    Each step merges the two clusters whose union adds least to the intra-cluster distance.
    """
    point_count = len(points)
    labels, node_ids = np.arange(point_count), np.arange(point_count)
    sums, sizes = points.copy(), np.ones(point_count, points.dtype)
    intra_distances = np.zeros(point_count)
    merge_costs = np.full((point_count, point_count), np.inf)

    def update_merge_costs(cluster: int, others: np.ndarray) -> None:
        centroids = (sums[others] + sums[cluster]) / (sizes[others] + sizes[cluster])[:, None]
        union_indices, point_indices = np.nonzero((labels == others[:, None]) | (labels == cluster))
        distances = _compute_distances(points, point_indices, centroids, union_indices, distance)
        union_distances = np.bincount(union_indices, distances)
        costs = union_distances - intra_distances[others] - intra_distances[cluster]
        merge_costs[cluster, others] = merge_costs[others, cluster] = costs

    for cluster in range(1, point_count):
        update_merge_costs(cluster, np.arange(cluster))
    merges = []
    for node_id in range(point_count, 2 * point_count - 1):
        target, source = divmod(int(merge_costs.argmin()), point_count)
        cost = merge_costs[target, source]
        merges.append((node_ids[target], node_ids[source], cost, sizes[target] + sizes[source]))
        intra_distances[target] += intra_distances[source] + cost
        sums[target] += sums[source]
        sizes[target] += sizes[source]
        labels[labels == source], node_ids[target] = target, node_id
        merge_costs[source] = merge_costs[:, source] = np.inf
        update_merge_costs(target, np.setdiff1d(labels, target))
    linkage = np.array(merges, float)
    # A dendrogram needs monotonic heights, but a later merge can cost less than an earlier one.
    linkage[:, 2] = np.sqrt(np.maximum.accumulate(linkage[:, 2].clip(0)))
    return linkage
