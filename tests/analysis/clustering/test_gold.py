from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from subcatdb.analysis.clustering.gold import GoldStandard

LABELS = st.integers(0, 3)


@given(st.lists(st.tuples(LABELS, LABELS), min_size=2, max_size=20))
def test_adjusted_rand_matches_sklearn_without_ambiguous_verbs(assignments):
    lemmas = [f"v{index}" for index in range(len(assignments))]
    classes, labels = np.array(assignments).T
    gold = GoldStandard(zip(lemmas, map(str, classes), strict=True))
    agreement = gold.compute_agreement(lemmas, labels)
    assert agreement.adjusted_rand == pytest.approx(adjusted_rand_score(classes, labels))


@given(st.lists(st.tuples(st.sets(LABELS, min_size=1), LABELS), min_size=2, max_size=12))
def test_pair_f_counts_each_pair_once(assignments):
    class_sets, labels = zip(*assignments, strict=True)
    lemmas = [f"v{index}" for index in range(len(assignments))]
    gold = GoldStandard(
        (lemma, str(class_id))
        for lemma, class_set in zip(lemmas, class_sets, strict=True)
        for class_id in class_set
    )
    pairs = list(combinations(range(len(lemmas)), 2))
    gold_pairs = {(i, j) for i, j in pairs if class_sets[i] & class_sets[j]}
    predicted_pairs = {(i, j) for i, j in pairs if labels[i] == labels[j]}
    correct_count = len(gold_pairs & predicted_pairs)
    expected = 200 * correct_count / max(len(gold_pairs) + len(predicted_pairs), 1)
    assert gold.compute_agreement(lemmas, np.array(labels)).pair_f == pytest.approx(expected)


def test_missing_verb_lowers_recall():
    gold = GoldStandard(zip("abcde", "xxxyy", strict=True))
    agreement = gold.compute_agreement(["a", "b", "d", "e"], np.array([0, 0, 1, 1]))
    assert (agreement.precision, agreement.recall) == (100, 50)
    assert agreement.adjusted_rand == pytest.approx((2 - 0.8) / (3 - 0.8))


def test_ambiguous_verb_lowers_optimal_baseline():
    gold = GoldStandard(zip("abccde", "xxxyyy", strict=True))
    baseline = gold.compute_optimal_baseline(np.random.default_rng(0))
    assert (baseline.precision, baseline.pair_f) == (100, 80)
    # The contingency table has 2.5, 0.5 and 2 verbs. Of 10 pairs, 4 are predicted and 6 are gold.
    assert baseline.adjusted_rand == pytest.approx((1.875 - 0.125 + 1 - 2.4) / (5 - 2.4))


def test_random_baseline_is_at_chance_level():
    gold = GoldStandard((f"v{index}", str(index // 4)) for index in range(168))
    baseline = gold.compute_random_baseline(42, np.random.default_rng(0))
    assert baseline.pair_f == pytest.approx(2.05, abs=0.4)
    assert baseline.adjusted_rand == pytest.approx(0, abs=0.005)
