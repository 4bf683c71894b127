import pytest

from subcatdb.analysis.compositionality.estimates import Agreement, Estimate, compute_agreement


def compare_with_ascending_ratings(*scores):
    estimates = {str(index): Estimate(score) for index, score in enumerate(scores)}
    return compute_agreement(estimates, {lemma: float(lemma) for lemma in estimates})


def test_compute_agreement_averages_tied_ranks_and_counts_unscored_verbs():
    spearman, coverage, f_score = compare_with_ascending_ratings(0, 0.5, 0.5, 0.9, None)
    assert (spearman, coverage) == pytest.approx((0.9**0.5, 0.8))
    assert f_score == pytest.approx(2 * spearman * 0.8 / (spearman + 0.8))


def test_compute_agreement_gives_negative_f_score_for_negative_correlation():
    assert -1 <= compare_with_ascending_ratings(3, 2, 1, *[None] * 20).f_score < 0


@pytest.mark.parametrize("scores", [(1, 1, 1), (0, 1)], ids=["constant", "too few"])
def test_compute_agreement_returns_undefined_correlation(scores):
    expected = Agreement(spearman=None, coverage=1, f_score=None)
    assert compare_with_ascending_ratings(*scores) == expected
