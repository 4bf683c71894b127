import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score

from subcatdb.analysis.clustering import hierarchy
from subcatdb.analysis.clustering.hierarchy import (
    build_euclidean_linkage,
    cluster_hierarchically,
    cut_linkage,
    partition_by_distance,
    partition_by_neighbours,
    refine_labels,
)
from subcatdb.analysis.matrices import normalise_vectors


def make_separated_points(labels):
    noise = np.random.default_rng(0).dirichlet(np.ones(6), len(labels))
    return normalise_vectors(np.eye(6)[labels] + 0.1 * noise)


@given(st.integers(0, 10_000))
def test_euclidean_linkage_matches_scipy(seed):
    points = np.random.default_rng(seed).random((12, 6))
    assert build_euclidean_linkage(points) == pytest.approx(linkage(points, "ward"))


@pytest.mark.parametrize("k", [1, 2, 4, 5])
def test_cut_linkage_returns_k_clusters_despite_ties(k):
    assert set(cut_linkage(build_euclidean_linkage(np.ones((5, 2))), k)) == set(range(k))


def test_points_beyond_linkage_limit_join_nearest_centroid(monkeypatch):
    monkeypatch.setattr(hierarchy, "MAX_LINKAGE_POINT_COUNT", 18)
    expected_labels = np.arange(60) % 6
    points = make_separated_points(expected_labels)
    partition = cluster_hierarchically(points, np.arange(60), 6, partition_by_distance)
    assert partition.linkage is None
    assert adjusted_rand_score(expected_labels, partition.labels) == 1


@pytest.mark.parametrize("sizes", [(3, 1), (2, 2, 1), (8, 2), (12, 3, 3)])
def test_partition_by_neighbours_recovers_clusters_of_unequal_size(sizes):
    expected_labels = np.arange(len(sizes)).repeat(sizes)
    partition = partition_by_neighbours(make_separated_points(expected_labels), len(sizes))
    assert adjusted_rand_score(expected_labels, partition.labels) == 1


def test_refine_labels_moves_misassigned_point():
    points = np.array([0.0, 1, 2, 10, 11])
    labels = refine_labels((points[:, None] - points) ** 2, np.array([0, 0, 1, 1, 1]))
    assert labels.tolist() == [0, 0, 0, 1, 1]


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_refine_labels_keeps_k_and_does_not_increase_variance(seed, k):
    points = np.random.default_rng(seed).random(12)

    def sum_squared_errors(labels):
        return ((points - (np.bincount(labels, points) / np.bincount(labels))[labels]) ** 2).sum()

    initial_labels = np.arange(12) % k
    labels = refine_labels((points[:, None] - points) ** 2, initial_labels)
    assert set(labels) == set(range(k))
    assert sum_squared_errors(labels) <= sum_squared_errors(initial_labels) + 1e-9
