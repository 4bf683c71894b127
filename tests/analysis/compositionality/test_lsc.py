import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.analysis.compositionality.lsc import LSC
from subcatdb.analysis.compositionality.settings import Probability
from tests.analysis.compositionality.synthetic_data import (
    CONCEPT_COUNT,
    NOUNS_BY_CONCEPT,
    assert_planted_clusters,
    make_pairs,
    make_planted_pairs,
    train_model,
    train_with_restarts,
)


def make_skewed_pairs(seed, verb_count=60, noun_count=300):
    """Return nouns with one verb up to nouns with all, which covers each path of the E-step."""
    rates = np.geomspace(0.01, 5, noun_count)
    return make_pairs(np.random.default_rng(seed).poisson(rates, (verb_count, noun_count)))


def test_run_iteration_matches_dense_em_update():
    model = train_model(LSC(make_skewed_pairs(0), 5, seed=0), 3)
    counts = model.pairs.counts.toarray()
    verb_weights = model.verb_counts / model.cluster_sizes
    joint = np.einsum("vc,fc->vfc", verb_weights, model.feature_counts) / counts.sum()
    expected_counts = counts[:, :, None] * joint / joint.sum(axis=2, keepdims=True)
    expected_likelihood = (counts * np.log(joint.sum(axis=2))).sum() / counts.sum()
    model.run_iteration()
    assert joint.sum() == pytest.approx(1, abs=1e-5)
    assert np.allclose(model.verb_counts, expected_counts.sum(axis=1), rtol=1e-4)
    assert np.allclose(model.feature_counts, expected_counts.sum(axis=0), rtol=1e-4)
    assert model.compute_log_likelihood() == pytest.approx(expected_likelihood, abs=1e-5)


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(1, 40))
def test_run_iteration_never_decreases_likelihood(seed, cluster_count, verb_count):
    model = LSC(make_skewed_pairs(seed, verb_count, 40), cluster_count, seed)
    likelihoods = [train_model(model, 1).compute_log_likelihood() for _ in range(20)]
    assert np.diff(likelihoods).min() > -1e-6


def test_run_iteration_avoids_denormals():
    model = train_model(LSC(make_planted_pairs(), 8, seed=0), 500)
    assert model.feature_counts.min() ** 2 > np.finfo(np.float32).tiny
    assert np.isfinite(model.verb_counts).all()


def test_lsc_is_determined_by_seed():
    first, same_seed, other_seed = (
        train_model(LSC(make_skewed_pairs(0), 4, seed), 5).verb_counts for seed in (1, 1, 2)
    )
    assert (first == same_seed).all()
    assert not np.allclose(first, other_seed)


@pytest.mark.parametrize(
    ("probability", "axis"),
    [
        (Probability.VERB_GIVEN_CLUSTER, 0),
        (Probability.CLUSTER_GIVEN_VERB, 1),
        (Probability.JOINT, None),
    ],
)
def test_compute_probabilities_sums_to_one(probability, axis):
    model = train_model(LSC(make_skewed_pairs(0), 4, seed=0), 3)
    assert model.compute_probabilities(probability).sum(axis=axis) == pytest.approx(1, abs=1e-5)


def test_lsc_recovers_planted_clusters():
    model = train_with_restarts(lambda seed: LSC(make_planted_pairs(), CONCEPT_COUNT, seed))
    cluster_indices = assert_planted_clusters(model)
    for cluster_index, nouns in zip(cluster_indices, NOUNS_BY_CONCEPT.values(), strict=True):
        assert {member.name for member in model.get_top_features(cluster_index, 6)} == set(nouns)
