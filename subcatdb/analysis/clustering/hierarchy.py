"""Agglomerative clustering of vectors with Ward's method, in bounded memory."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from subcatdb.analysis.matrices import (
    compute_centroids,
    make_indicator_matrix,
    normalise_rows_l2,
    normalise_vectors,
)

MAX_LINKAGE_POINT_COUNT = 6000
"""The largest number of points in a linkage, which needs quadratic memory."""

_NEIGHBOUR_COUNT = 32
_NEIGHBOUR_DECAY_RANK = 4  # The rank at which a neighbour's weight has decayed to 1/e.
_SHARED_NEIGHBOUR_WEIGHT = 1.5
_BLOCK_ROW_COUNT = 500
_MAX_REFINEMENT_PASS_COUNT = 10


class Partition(NamedTuple):
    """An assignment of verbs to clusters."""

    labels: np.ndarray
    """The cluster of each verb, numbered consecutively from 0."""
    points: np.ndarray
    """A vector for each verb, in a space where Euclidean distance is meaningful."""
    linkage: np.ndarray | None = None
    """SciPy's linkage matrix, if a single tree covers all the verbs."""


def cluster_hierarchically(
    points: np.ndarray,
    counts: np.ndarray,
    k: int,
    partition_points: Callable[[np.ndarray, int], Partition],
) -> Partition:
    """Group `points` into `k` clusters with the function `partition_points`.

    Only the `MAX_LINKAGE_POINT_COUNT` points with the highest `counts` enter the tree. Each of
    the others is assigned to the nearest centroid.
    """
    if len(points) <= MAX_LINKAGE_POINT_COUNT:
        return partition_points(points, k)
    core_rows = np.argsort(-counts, kind="stable")[:MAX_LINKAGE_POINT_COUNT]
    core_labels = partition_points(points[core_rows], k).labels
    centroids = normalise_vectors(
        compute_centroids(points[core_rows], make_indicator_matrix(core_labels))
    )
    blocks = np.array_split(points, len(points) // _BLOCK_ROW_COUNT + 1)
    labels = np.concatenate([(block @ centroids.T).argmax(axis=1) for block in blocks])
    labels[core_rows] = core_labels
    return Partition(labels, points)


def partition_by_distance(points: np.ndarray, k: int) -> Partition:
    """Group `points` into `k` clusters with Ward's method under Euclidean distance."""
    linkage = build_euclidean_linkage(points)
    return Partition(cut_linkage(linkage, k), points, linkage)


def partition_by_neighbours(points: np.ndarray, k: int) -> Partition:
    """Group the unit vectors `points` into `k` clusters with Ward's method, then refine them."""
    costs = _compute_neighbour_costs(points)
    distances = np.sqrt(squareform(costs, checks=False), dtype=float)
    linkage = hierarchy.linkage(distances, "ward")
    return Partition(refine_labels(costs, cut_linkage(linkage, k)), points, linkage)


def refine_labels(costs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Move single points between the clusters of `labels` while Ward's criterion decreases.

    `costs` holds the squared distances. This is Hartigan's method, which corrects early merges
    that Ward's method cannot undo. No cluster becomes empty.
    """
    labels = labels.copy()
    members = make_indicator_matrix(labels)
    cost_sums = (members @ costs).astype(float)  # Clusters × points.
    sizes = np.bincount(labels)
    pair_sums = np.bincount(labels, cost_sums[labels, np.arange(len(labels))]) / 2
    for _ in range(_MAX_REFINEMENT_PASS_COUNT):
        previous_labels = labels.copy()
        for point, source in enumerate(previous_labels):
            if sizes[source] == 1:
                continue
            point_sums = cost_sums[:, point].copy()
            pair_sums[source] -= point_sums[source]
            sizes[source] -= 1
            increases = (pair_sums + point_sums) / (sizes + 1) - pair_sums / sizes
            target = labels[point] = increases.argmin()
            pair_sums[target] += point_sums[target]
            sizes[target] += 1
            if target != source:
                cost_sums[source] -= costs[point]
                cost_sums[target] += costs[point]
        if np.array_equal(labels, previous_labels):
            break
    return labels


def cut_linkage(linkage: np.ndarray, k: int) -> np.ndarray:
    """Return labels for exactly `k` clusters of `linkage`, even if its merge heights are tied."""
    ranked_linkage = linkage.copy()
    ranked_linkage[:, 2] = np.arange(len(linkage))
    return hierarchy.fcluster(ranked_linkage, len(linkage) - k + 0.5, "distance").astype(int) - 1


def build_euclidean_linkage(points: np.ndarray) -> np.ndarray:
    """Return Ward's linkage of `points` under Euclidean distance."""
    # Matrix products are many times faster than SciPy's pdist.
    squared_norms = np.vecdot(points, points)
    condensed_rows = []
    for block in _split_into_blocks(len(points)):
        tail = slice(block.start, None)
        squared_distances = (
            squared_norms[block, None] + squared_norms[tail] - 2 * points[block] @ points[tail].T
        )
        condensed_rows += [
            np.sqrt(row[index + 1 :].clip(0)) for index, row in enumerate(squared_distances)
        ]
    return hierarchy.linkage(np.concatenate(condensed_rows, dtype=float), "ward")


def _compute_neighbour_costs(points: np.ndarray) -> np.ndarray:
    """Return the squared distances of the unit vectors `points`, based on neighbour ranks.

    Under cosine distance alone, verbs near the mean form one large cluster and outliers remain
    singletons.
    """
    point_count = len(points)
    costs = np.empty((point_count, point_count), np.float32)
    neighbours = np.empty((point_count, min(point_count, _NEIGHBOUR_COUNT)), np.int32)
    rank_costs = np.log1p(np.arange(point_count) / 2)
    for block in _split_into_blocks(point_count):
        cosine_distances = (1 - points[block] @ points.T).clip(0)
        sort_order = cosine_distances.argsort(axis=1)
        np.put_along_axis(costs[block], sort_order, rank_costs, axis=1)
        costs[block] += cosine_distances
        neighbours[block] = sort_order[:, :_NEIGHBOUR_COUNT]
    graph = _build_neighbour_graph(neighbours)
    for block in _split_into_blocks(point_count):
        costs[block] += _SHARED_NEIGHBOUR_WEIGHT * (1 - (graph[block] @ graph.T).toarray()).clip(0)
    np.fill_diagonal(costs, 0)
    return costs + costs.T


def _build_neighbour_graph(neighbours: np.ndarray) -> sparse.csr_array:
    """Return the symmetrised adjacency matrix of `neighbours`, with L2-normalised rows."""
    point_count, neighbour_count = neighbours.shape
    weights = np.tile(np.exp(-np.arange(neighbour_count) / _NEIGHBOUR_DECAY_RANK), point_count)
    coordinates = (np.arange(point_count).repeat(neighbour_count), neighbours.ravel())
    edges = sparse.csr_array((weights, coordinates), (point_count, point_count))
    return normalise_rows_l2(edges + edges.T)


def _split_into_blocks(row_count: int) -> list[slice]:
    return [
        slice(start, start + _BLOCK_ROW_COUNT) for start in range(0, row_count, _BLOCK_ROW_COUNT)
    ]
