import pytest

import subcatdb
from subcatdb.analysis.clustering import KMeansOptions, compare_clustering_methods, comparison
from subcatdb.errors import InputError
from subcatdb.messages import Parameter


def test_table_matches_individual_runs(lexicon_path, gold_path, monkeypatch):
    monkeypatch.setattr(comparison, "PUBLISHED_VERB_COUNT", 15)
    monkeypatch.setattr(comparison, "PUBLISHED_CLASS_COUNT", 5)
    options = {"db": lexicon_path, "gold": gold_path, "store": False}
    table = {
        (row["measure"], row["distance"], row["condition"]): row
        for row in subcatdb.cluster(table=True, **options)
    }
    assert len(table) == 2 * (2 * len(comparison.Condition) + 2)
    for start, condition in (("gold", "manual"), ("random", "random best"), ("ward", "ward")):
        [scores] = subcatdb.cluster(start=start, distance="skew", **options)
        for measure in ("pair_f", "adjusted_rand"):
            assert table[measure, "skew", condition]["yours"] == scores[measure]
    assert table["pair_f", "irad", "ward"]["sdewac"] == 27.5
    assert table["pair_f", None, "optimal baseline"]["yours"] == 100
    assert table["pair_f", "irad", "random mean"]["p"] < 0.001


def test_table_omits_t_test_for_other_gold_standard(lexicon_path, gold_path):
    table = compare_clustering_methods(gold_path, lexicon_path, store=False)
    assert set(table.column("t")) == set(table.column("p")) == {None}


def test_comparison_rejects_explicit_start(lexicon_path, gold_path):
    with pytest.raises(InputError) as raised:
        compare_clustering_methods(gold_path, lexicon_path, kmeans=KMeansOptions(start="random"))
    assert Parameter("start", "random") in raised.value.message.parts


def test_t_test_is_two_sided():
    # With two degrees of freedom, p = 1 - |t| / sqrt(t² + 2).
    assert comparison.run_t_test([1, 2, 3], 0) == pytest.approx((12**0.5, 1 - (12 / 14) ** 0.5))


def test_t_test_is_undefined_for_constant_sample():
    assert comparison.run_t_test([17, 17], 13) == (None, None)
