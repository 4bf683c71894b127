import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy
from sklearn.metrics import adjusted_rand_score

from subcatdb.analysis.clustering import kmeans
from subcatdb.analysis.clustering.kmeans import (
    DISTANCE_FUNCTIONS,
    build_divergence_linkage,
    compute_information_radius,
    compute_katz_discounts,
    compute_skew_divergence,
    estimate_katz_distributions,
    run_from_ward,
    run_kmeans,
    run_random_trials,
    select_best_trial,
)
from subcatdb.analysis.matrices import make_indicator_matrix
from subcatdb.progress import ignore_progress

SEEDS = st.integers(0, 10_000)
COUNT_ROWS = st.lists(st.integers(0, 9), min_size=5, max_size=5).filter(any)
DISTRIBUTIONS = COUNT_ROWS.map(lambda counts: np.array(counts) / sum(counts))
TRUE_LABELS = np.arange(60) % 6


def draw_distributions(seed, row_count=12):
    return np.random.default_rng(seed).dirichlet(np.ones(6), row_count)


def make_clustered_distributions():
    noise = draw_distributions(0, len(TRUE_LABELS))
    return (0.3 * noise + 0.7 * np.eye(6)[TRUE_LABELS]).astype(np.float32)


@pytest.fixture(scope="module")
def zipf_counts():
    rng = np.random.default_rng(0)
    rates = rng.pareto(1, (400, 1)).clip(1, 50) * 8 / np.arange(1, 201) ** 1.5
    return sparse.csr_array(rng.poisson(rates).astype(float))


@given(DISTRIBUTIONS, DISTRIBUTIONS)
def test_divergences_match_scipy(p, q):
    assert compute_information_radius(p, q) == pytest.approx(2 * jensenshannon(p, q) ** 2, abs=1e-9)
    assert compute_skew_divergence(p, q) == pytest.approx(entropy(p, 0.9 * q + 0.1 * p), abs=1e-9)


def test_katz_discounts_reserve_mass_of_singletons():
    frequencies = [1000, 300, 150, 90, 60, 40]
    factors = compute_katz_discounts(np.repeat(np.arange(1, 7), frequencies))
    assert factors[1] == pytest.approx((0.6 - 0.24) / (1 - 0.24))
    assert np.dot(1 - factors[1:], np.arange(1, 7) * frequencies) == pytest.approx(1000)


def test_back_off_is_proportional_to_prior(zipf_counts):
    columns = np.unique(zipf_counts.indices)
    counts, prior = zipf_counts[:, columns].toarray()[0], zipf_counts.sum(axis=0)[columns]
    smoothed = estimate_katz_distributions(zipf_counts, np.arange(400))[0, :-1]
    assert smoothed.sum() == pytest.approx(1)
    ratios = (smoothed / prior)[counts == 0]
    assert ratios.min() > 0
    assert ratios == pytest.approx(ratios[0], rel=1e-4)
    assert smoothed[counts > 5] == pytest.approx(counts[counts > 5] / counts.sum())


@pytest.mark.parametrize("distance", DISTANCE_FUNCTIONS.values())
def test_pooling_unattested_frames_preserves_distance(zipf_counts, distance):
    unpooled = estimate_katz_distributions(zipf_counts, np.arange(400))
    pooled = estimate_katz_distributions(zipf_counts, np.arange(2))
    assert pooled.shape[1] < unpooled.shape[1]
    assert distance(*pooled) == pytest.approx(distance(*unpooled[:2]), rel=1e-4)


@given(st.lists(COUNT_ROWS, min_size=1, max_size=8))
def test_katz_distributions_are_valid_for_small_lexicons(rows):
    counts = sparse.csr_array(np.array(rows, float))
    distributions = estimate_katz_distributions(counts, np.arange(len(rows)))
    assert distributions.min() >= 0
    assert distributions.sum(axis=1) == pytest.approx(1, abs=1e-5)


@given(SEEDS)
def test_divergence_linkage_matches_scipy_for_squared_distance(seed):
    points = draw_distributions(seed)
    expected = linkage(points, "ward")
    actual = build_divergence_linkage(points, lambda p, q: ((p - q) ** 2).sum(axis=-1))
    assert np.sort(actual[:, :2]).tolist() == expected[:, :2].tolist()
    assert actual[:, 2] * 2**0.5 == pytest.approx(expected[:, 2])


@given(SEEDS, st.sampled_from(list(DISTANCE_FUNCTIONS.values())))
def test_kmeans_assigns_each_point_to_nearest_centroid(seed, distance):
    points = draw_distributions(seed)
    solution = run_kmeans(points, make_indicator_matrix(np.arange(12) % 3), distance)
    labels = solution.labels
    centroids = np.array([points[labels == label].mean(axis=0) for label in np.unique(labels)])
    distances = distance(points[:, None], centroids)
    assert distances.argmin(axis=1).tolist() == labels.tolist()
    assert solution.intra_cluster_distance == pytest.approx(distances.min(axis=1).sum())


@pytest.mark.parametrize("max_exact_count", [10, 500], ids=["approximate", "exact"])
@pytest.mark.parametrize("distance", DISTANCE_FUNCTIONS.values())
def test_ward_start_recovers_clusters(monkeypatch, distance, max_exact_count):
    monkeypatch.setattr(kmeans, "MAX_EXACT_POINT_COUNT", max_exact_count)
    partition, solution = run_from_ward(make_clustered_distributions(), distance, 6, np.ones(60))
    assert adjusted_rand_score(TRUE_LABELS, partition.labels) == 1
    assert adjusted_rand_score(TRUE_LABELS, solution.labels) == 1


def run_seeded_trials(seed):
    points = make_clustered_distributions()
    return run_random_trials(points, compute_information_radius, 6, 5, seed, ignore_progress)


def test_random_trials_depend_only_on_seed():
    first, repeated, other = (
        [trial.initial_labels.tolist() for trial in run_seeded_trials(seed)] for seed in (1, 1, 2)
    )
    assert first == repeated
    assert first != other


def test_best_trial_minimises_intra_cluster_distance():
    trials = run_seeded_trials(1)
    distances = [trial.solution.intra_cluster_distance for trial in trials]
    assert min(distances) < max(distances)
    assert select_best_trial(trials).solution.intra_cluster_distance == min(distances)
