import json

import pytest
from click.testing import CliRunner
from scipy.stats import spearmanr

from subcatdb.analysis.compositionality import (
    compositionality,
    describe_particle,
    evaluate_compositionality,
    get_latent_cluster,
    score_particle_verbs,
    sweep_settings,
)
from subcatdb.analysis.compositionality.estimates import UnscoredReason
from subcatdb.cli.main import main
from subcatdb.entries.suggestions import UnknownLemmaError
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from tests.analysis.compositionality.synthetic_data import RATINGS, SMALL_MODEL_OPTIONS
from tests.support.contents import query_rows
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def test_score_particle_verbs_suggests_lemma_for_misspelling(lexicon_path):
    with pytest.raises(UnknownLemmaError) as error_info:
        score_particle_verbs("anlächlen", lexicon_path)
    assert "anlächeln" in error_info.value.suggestions


def test_score_particle_verbs_selects_verbs_by_query(lexicon_path):
    query = "verbs where base = gießen and particle = ein"
    assert score_particle_verbs(db=lexicon_path, query=query)["lemma"] == ["eingießen"]


def test_score_particle_verbs_lists_unscored_verbs_with_every(lexicon_path):
    options = SMALL_MODEL_OPTIONS | {"method": "lsc"}
    scored_lemmas = score_particle_verbs(db=lexicon_path, **options)["lemma"]
    all_lemmas = score_particle_verbs(db=lexicon_path, every=True, **options)["lemma"]
    assert all_lemmas[: len(scored_lemmas)] == scored_lemmas != []
    assert "abflauen" in all_lemmas[len(scored_lemmas) :]


def test_score_particle_verbs_keeps_stored_scores_of_whole_lexicon(lexicon_path):
    options = SMALL_MODEL_OPTIONS | {"method": "lsc"}
    score_particle_verbs(db=lexicon_path, **options)
    expected_rows = query_rows(lexicon_path, "FROM compositionality ORDER BY lemma")
    score_particle_verbs("absägen", lexicon_path, seed=1, **options)
    assert query_rows(lexicon_path, "FROM compositionality ORDER BY lemma") == expected_rows != []


@pytest.mark.parametrize(
    "sentences",
    [
        [],
        [make_tagged_sentence("regnen", "x")],
        [
            make_tagged_sentence("an|rufen", "na", "a=er"),
            make_tagged_sentence("rufen", "n", "n=Frau"),
        ]
        * 9,
    ],
    ids=["empty", "no fillers", "no object nouns"],
)
def test_score_particle_verbs_handles_tiny_lexicon(tmp_path, sentences):
    path = build_lexicon(tmp_path / "tiny.duckdb", texts=sentences)
    assert score_particle_verbs(db=path).rows == []
    with pytest.raises(InputError, match="no usable noun"):
        score_particle_verbs(db=path, method="lsc")


def test_evaluate_compositionality_reports_agreement_and_plots(lexicon_path, gold_path, tmp_path):
    result = evaluate_compositionality(gold_path, lexicon_path, plot=tmp_path / "plot.svg")
    scores = score_particle_verbs(RATINGS, lexicon_path)["score"]
    (row,) = result
    assert row["spearman"] == pytest.approx(spearmanr(scores, list(RATINGS.values())).statistic)
    assert (row["coverage"], row["scored"], row["rated"]) == (10 / 11, 10, 11)
    assert result.notes[0] == "No score, not in the lexicon (1): abfilmen."
    assert "10 of 11 verbs scored" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_compositionality_reads_verbs_from_file_or_comma_separated_string(lexicon_path, tmp_path):
    verb_path = tmp_path / "verbs.csv"
    verb_path.write_text("Verb;Notiz\nAbsägen;x\nabfilmen;y\n", encoding="utf-8")
    for options in (
        {"verb_file": verb_path},
        {"verbs": str(verb_path)},
        {"verbs": "absägen, abfilmen"},
    ):
        result = compositionality(db=lexicon_path, **options)
        assert result["lemma"] == ["absägen", "abfilmen"]
        assert result["reason"] == [None, UnscoredReason.UNKNOWN_VERB]


def test_compositionality_dispatches_on_arguments(lexicon_path, gold_path):
    def run_command(**options):
        return compositionality(db=lexicon_path, **options).rows

    lsc_options = SMALL_MODEL_OPTIONS | {"method": "lsc"}
    particle_rows = describe_particle("an", lexicon_path).rows
    assert run_command(particle="an") == run_command(verbs="an") == particle_rows
    assert run_command(gold=gold_path) == evaluate_compositionality(gold_path, lexicon_path).rows
    assert run_command(gold=gold_path, every=True) == (
        score_particle_verbs(db=lexicon_path, gold=gold_path).rows
    )
    assert run_command(gold=gold_path, verbs="absägen") == (
        score_particle_verbs("absägen", lexicon_path, gold=gold_path).rows
    )
    assert run_command(gold=gold_path, sweep=True, **lsc_options) == (
        sweep_settings(gold_path, lexicon_path, **lsc_options).rows
    )
    assert run_command(show_cluster=1, **lsc_options) == (
        get_latent_cluster(1, lexicon_path, **lsc_options).rows
    )


@pytest.mark.parametrize(
    ("options", "expected_parameters"),
    [
        ({"method": "nmf"}, {"method"}),
        ({"clusters": 20}, {"clusters", "method"}),
        ({"show_cluster": 1}, {"show_cluster", "method"}),
        ({"method": "lsc", "input": "dative"}, {"input"}),
        ({"method": "lsc", "probability": "prior"}, {"probability"}),
        ({"method": "lsc", "clusters": 0}, {"clusters"}),
        ({"method": "lsc", "iterations": 100_001}, {"iterations"}),
        ({"method": "lsc", "clusters": [5, 6]}, {"clusters", "sweep"}),
        ({"method": "lsc", "threshold": float("nan")}, {"threshold"}),
        ({"method": "lsc", "band": (9, 1)}, {"band"}),
        ({"method": "lsc", "wordnet": "odenet"}, {"wordnet", "method"}),
        ({"method": "lsc", "show_cluster": "101"}, {"show_cluster"}),
        ({"method": "lsc", "show_cluster": 1, "plot": "a.png"}, {"show_cluster", "plot"}),
        ({"sweep": True}, {"sweep", "gold"}),
        ({"sweep": True, "gold": "a.tsv", "method": "combined"}, {"sweep", "method"}),
        ({"sweep": True, "gold": "a.tsv", "verbs": "absägen"}, {"sweep", "verbs"}),
        ({"sweep": True, "gold": "a.tsv", "show_cluster": 1}, {"sweep", "show_cluster"}),
        ({"plot": "a.png"}, {"plot", "gold"}),
        ({"plot": "a.tsv", "gold": "a.tsv"}, {"plot"}),
        ({"particle": "an", "gold": "a.tsv"}, {"particle", "gold"}),
        ({"particle": "an", "clusters": 5}, {"particle", "clusters"}),
        ({"query": "verbs where base = gießen and particle = ab"}, {"query"}),
        ({"seed": -1}, {"seed"}),
    ],
)
def test_compositionality_names_invalid_parameters(lexicon_path, options, expected_parameters):
    with pytest.raises(InputError) as error_info:
        compositionality(db=lexicon_path, **options)
    parts = error_info.value.message.parts
    assert {part.name for part in parts if isinstance(part, Parameter)} == expected_parameters


@pytest.mark.parametrize("method", ["combined", "lsc"])
def test_compositionality_rejects_unknown_keyword(lexicon_path, method):
    with pytest.raises(TypeError, match="cluster_count"):
        compositionality(db=lexicon_path, method=method, cluster_count=5)


def test_cli_prints_card_agreement_and_table(lexicon_path, gold_path):
    def run_cli(*arguments):
        arguments = ["compositionality", "--db", lexicon_path, *arguments]
        result = CliRunner().invoke(main, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return result.stdout

    assert "gains a" in run_cli("anlächeln")
    assert json.loads(run_cli("--gold", gold_path, "--format", "json"))[0]["coverage"] == 10 / 11
    table = run_cli("absägen", "--method", "lsc", "--clusters", "4", "--format", "tsv")
    assert table.split("\t")[:5] == ["lemma", "particle", "base", "count", "score"]
