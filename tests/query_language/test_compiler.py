import math
import unicodedata

import duckdb
import pytest
from scipy.stats import chi2_contingency

from subcatdb import query
from subcatdb.entries.staleness import format_stale_analysis_note
from subcatdb.query_language import list_verbs
from subcatdb.query_language.diagnostics import InvalidQueryError
from tests.support.query_fixtures import SAMPLE_QUERIES

INSTANCE_QUERIES = [
    "fillers a of trinken by voice",
    "examples of freuen where pp in (auf, über) limit 5",
]


def select_columns(result, *columns):
    return [tuple(row[column] for column in columns) for row in result]


def test_frames_gives_counts_and_shares(lexicon_path):
    result = query("frames of schenken, geben", lexicon_path)
    assert result.columns == ["lemma", "frame", "count", "share", "significant"]
    assert select_columns(result, "lemma", "frame", "count", "share") == [
        ("geben", "nad", 54, 54 / 99),
        ("geben", "xa", 42, 42 / 99),
        ("geben", "nap:an", 3, 3 / 99),
        ("schenken", "nad", 8, 1),
    ]


def test_frames_by_corpus_computes_shares_within_matches(lexicon_path):
    result = query("frames of geben where frame = xa or frame = nad by corpus", lexicon_path)
    assert select_columns(result, "corpus", "share") == [
        ("fiction", 20 / 22),
        ("fiction", 2 / 22),
        ("news", 40 / 74),
        ("news", 34 / 74),
    ]


def test_verbs_by_corpus_computes_shares_within_corpus(lexicon_path):
    result = query("verbs of geben where frame = xa by corpus", lexicon_path)
    assert result["share"] == [40 / 77, 2 / 22]


@pytest.mark.parametrize(
    ("text", "expected_lemmas"),
    [
        ("VERBS Of /\\w+cheln/ SORT BY lemma", ["anlächeln", "lächeln"]),
        ("verbs of l?cheln", ["lächeln"]),
        ("verbs of /[\\w]ffnen/", ["öffnen"]),
        (unicodedata.normalize("NFD", "verbs of Lächeln;"), ["lächeln"]),
        ("verbs of [nöp]*, sagen, lächeln sort lemma", ["lächeln", "öffnen", "sagen"]),
        ("verbs where filler = Not", ["sprechen"]),
        ('verbs where filler p:über = "Not" and pp in (in, „über“)', ["sprechen"]),
        ("verbs where base = setzen sort lemma desc", ["übersetzen", "setzen", "einsetzen"]),
        ("verbs where slot = g  # genitives", ["gedenken"]),
        ("verbs sort share(voice = passive) limit 2", ["trinken", "geben"]),
        ("verbs having count(frame = xa) = 42", ["geben"]),
        ("*lächeln", ["lächeln", "anlächeln"]),
        ("frames of w* having frame = np", ["warten", "wohnen"]),
        ("frames of w* by case_frame having case_frame = np:auf and count > 2", ["warten"]),
        ("show geben", ["geben"]),
        ('verbs where filler = "x\') OR true --"', []),
    ],
)
def test_list_verbs_supports_syntax_variants(lexicon_path, text, expected_lemmas):
    assert list_verbs(text, lexicon_path) == expected_lemmas


def test_preps_counts_adjuncts_and_flags_governed(lexicon_path):
    result = query("preps of warten", lexicon_path)
    assert select_columns(result, "preposition", "grammatical_case", "count", "governed") == [
        ("auf", "acc", 28, True),
        ("in", "dat", 4, False),
        ("auf", None, 2, True),
    ]


def test_fillers_ranks_by_log_dice(lexicon_path):
    first_row, *_, last_row = query("fillers a of trinken", lexicon_path)
    assert (first_row["head"], first_row["share"], last_row["head"]) == ("Kaffee", 0.6, "Buch")
    assert first_row["log_dice"] == pytest.approx(14 + math.log2(2 * 6 / (10 + 8)))


@pytest.mark.parametrize("text", ["fillers of trinken", "expressions of stellen"])
def test_counting_instances_equals_aggregated_view(lexicon_path, text):
    expected_rows = query(text, lexicon_path).rows
    assert query(f"{text} where corpus = *", lexicon_path).rows == expected_rows != []


def test_expressions_are_sorted_by_descending_score(lexicon_path):
    result = query("expressions of stellen having slot = p", lexicon_path)
    assert set(result["expression"]) == {"zu Verfügung stellen", "in Zimmer stellen"}
    assert result["score"][0] > result["score"][1]


def test_compare_ranks_by_log_likelihood(lexicon_path):
    first_row = query("compare geben in news, fiction", lexicon_path)[0]
    expected = chi2_contingency([[34, 43], [20, 2]], correction=False, lambda_="log-likelihood")
    assert (first_row["frame"], first_row["favours"]) == ("nad", "fiction")
    assert first_row["log_likelihood"] == pytest.approx(expected.statistic)


def test_similar_gives_similarity_and_shared_frames(lexicon_path):
    first_row = query("similar to klettern", lexicon_path)[0]
    assert (first_row["lemma"], first_row["frames"]) == ("steigen", "np:auf.acc np:über.acc")
    expected_similarity = math.sqrt(5 / 7 * 6 / 9) + math.sqrt(2 / 7 * 3 / 9)
    assert first_row["similarity_frames"] == pytest.approx(expected_similarity)
    assert first_row["similarity"] == pytest.approx(expected_similarity / 10)  # No shared filler.


def test_examples_notes_default_limit(lexicon_path):
    result = query("examples of geben", lexicon_path)
    assert len(result) == 20
    assert result.notes == ["The first 20. Add `limit 100` or `limit all` for more."]


def test_examples_sort_random_is_repeatable(lexicon_path):
    instance_ids = query("examples of geben sort random limit all", lexicon_path)["instance_id"]
    assert len(instance_ids) == 99
    assert instance_ids != sorted(instance_ids)
    assert query("examples of geben sort random", lexicon_path)["instance_id"] == instance_ids[:20]


@pytest.mark.parametrize("text", SAMPLE_QUERIES)
def test_explain_gives_standalone_sql(lexicon_path, text):
    expected_rows = query(text, lexicon_path).rows
    statement = str(query(f"explain {text}", lexicon_path))
    with duckdb.connect(lexicon_path, read_only=True) as connection:
        assert connection.execute(statement).fetchall() == expected_rows != []


@pytest.mark.parametrize("text", [text for text in SAMPLE_QUERIES if text not in INSTANCE_QUERIES])
def test_count_query_needs_no_instances(lexicon_path, counts_only_path, text):
    assert query(text, counts_only_path).rows == query(text, lexicon_path).rows


@pytest.mark.parametrize("text", INSTANCE_QUERIES)
def test_instance_query_fails_without_instances(counts_only_path, text):
    with pytest.raises(InvalidQueryError, match="holds only counts"):
        query(text, counts_only_path)


def test_clusters_lists_all_members(analysed_path):
    result = query("clusters of schenken", analysed_path)
    assert result["lemma"] == ["geben", "schenken"]
    assert result.notes == [format_stale_analysis_note("clusters")]


def test_compositionality_lists_stored_scores(analysed_path):
    assert query("compositionality where particle = an", analysed_path)["score"] == [0.8]


def test_where_filters_by_stored_analyses(analysed_path):
    lemmas = list_verbs("verbs where cluster = 2 or compositionality > 0.5", analysed_path)
    assert lemmas == ["warten", "anlächeln"]
