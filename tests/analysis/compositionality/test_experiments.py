import json

import pytest

import subcatdb
from subcatdb.analysis.compositionality import (
    evaluate_compositionality,
    get_latent_cluster,
    score_particle_verbs,
    sweep_settings,
)
from subcatdb.analysis.compositionality.estimates import UnscoredReason
from subcatdb.analysis.compositionality.wordnets import MissingWordnetError
from subcatdb.errors import InputError
from tests.analysis.compositionality.synthetic_data import (
    NOUNS_BY_CONCEPT,
    RATINGS,
    SMALL_MODEL_OPTIONS,
    TRANSPARENT_RATINGS,
)


@pytest.mark.parametrize("method", ["lsc", "pac"])
def test_score_is_share_of_clusters_with_base(lexicon_path, gold_path, wordnet_path, method):
    options = SMALL_MODEL_OPTIONS | ({"wordnet": wordnet_path} if method == "pac" else {})
    result = score_particle_verbs(db=lexicon_path, gold=gold_path, method=method, **options)
    rows_by_lemma = {row["lemma"]: row for row in result}
    for lemma in RATINGS:
        row = rows_by_lemma[lemma]
        assert row["score"] == row["clusters_both"] / row["clusters_verb"]
        assert (row["score"] > 0) == (lemma in TRANSPARENT_RATINGS)
    assert any("p(v|c) ≥ 0.02" in note for note in result.notes)


def test_run_is_stored_with_its_parameters(lexicon_path, wordnet_path):
    score_particle_verbs(db=lexicon_path, method="pac", wordnet=wordnet_path, **SMALL_MODEL_OPTIONS)
    (run,) = subcatdb.sql("SELECT method, parameters FROM runs", lexicon_path)
    assert run["method"] == "pac"
    assert json.loads(run["parameters"]) == SMALL_MODEL_OPTIONS | {
        "probability": "verb-given-cluster",
        "band": [6, 1000],
        "wordnet": "tiny:1",
    }


def test_verb_below_threshold_has_no_score(lexicon_path):
    options = SMALL_MODEL_OPTIONS | {"threshold": 0.99}
    (row,) = score_particle_verbs("absägen", lexicon_path, method="lsc", **options)
    assert (row["score"], row["clusters_verb"]) == (None, 0)
    assert row["reason"] == UnscoredReason.BELOW_THRESHOLD


def test_get_latent_cluster_accepts_verb_or_number(lexicon_path):
    result = get_latent_cluster("trinken", lexicon_path, **SMALL_MODEL_OPTIONS)
    assert "austrinken" in result["verb"]
    assert result[0]["noun"] in NOUNS_BY_CONCEPT["Getränk"]
    for number in (result[0]["cluster"], str(result[0]["cluster"])):
        assert get_latent_cluster(number, lexicon_path, **SMALL_MODEL_OPTIONS).rows == result.rows


def test_get_latent_cluster_lists_concepts_for_pac(lexicon_path, wordnet_path):
    options = SMALL_MODEL_OPTIONS | {"wordnet": wordnet_path}
    assert (
        get_latent_cluster("trinken", lexicon_path, method="pac", **options)[0]["noun"] == "Getränk"
    )


def test_get_latent_cluster_rejects_verb_without_nouns(lexicon_path):
    with pytest.raises(InputError, match="abflauen is in no cluster"):
        get_latent_cluster("abflauen", lexicon_path, **SMALL_MODEL_OPTIONS)


def test_sweep_settings_returns_best_setting_per_input(lexicon_path, gold_path, wordnet_path):
    grid = {"clusters": [2, 6], "iterations": [5, 20], "threshold": [0.02, 0.5]}
    best_rows = sweep_settings(gold_path, lexicon_path, wordnet=wordnet_path, **grid)
    all_rows = sweep_settings(gold_path, lexicon_path, wordnet=wordnet_path, every=True, **grid)
    assert (len(best_rows), len(all_rows)) == (2 * 5, 2 * 5 * 8)
    best_f_score = max(
        row["f_score"] or 0 for row in all_rows if (row["method"], row["input"]) == ("lsc", "obj")
    )
    assert (best_rows[0]["f_score"], best_rows[0]["paper_f_score"]) == (best_f_score, 0.499)
    best_options = {name: best_rows[0][name] for name in SMALL_MODEL_OPTIONS}
    (single_run,) = evaluate_compositionality(gold_path, lexicon_path, method="lsc", **best_options)
    assert single_run["f_score"] == best_f_score


def test_sweep_settings_omits_pac_without_wordnet(lexicon_path, gold_path):
    result = sweep_settings(gold_path, lexicon_path, **SMALL_MODEL_OPTIONS)
    assert result["method"] == ["lsc"]
    assert any("wn download odenet" in note for note in result.notes)


def test_pac_requires_wordnet(lexicon_path, gold_path):
    with pytest.raises(MissingWordnetError):
        score_particle_verbs(db=lexicon_path, method="pac")
    with pytest.raises(MissingWordnetError):
        sweep_settings(gold_path, lexicon_path, method="pac")
