"""Tests of patterns, fillers, comparisons and alternations in the query language."""

import math
from unittest.mock import patch

import duckdb
import pytest
from scipy.stats import chi2_contingency

import subcatdb
from subcatdb import query
from subcatdb.frames import Auxiliary, Passive, Slot
from subcatdb.query_language import select_instance_ids
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.drill_down import build_examples_query
from subcatdb.query_language.parser import parse_query
from subcatdb.result import RenderOptions
from subcatdb.storage.database import AttachedDatabase
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def repeat_sentence(count, *arguments, **options):
    return count * [make_tagged_sentence(*arguments, **options)]


ZIEHEN_TEXT = "Daraus ziehen wir jede Konsequenz."
NEWS_SENTENCES = [
    *repeat_sentence(9, "geben", "nad", "a=Buch", "d=Kind"),
    *repeat_sentence(3, "geben", "nad", "a=Geld", "d=Amt", confidence=0.4),
    *repeat_sentence(2, "geben", "nap:an.acc", "a=Geld", "p:an.acc=Amt", confidence=0.9),
    *repeat_sentence(2, "geben", "nap:an.acc", "a=Buch", "p:an.acc=Kind"),
    *repeat_sentence(60, "geben", "xa", "a=Problem"),
    *repeat_sentence(4, "schenken", "nad", "a=Buch", "d=Kind"),
    *repeat_sentence(2, "schenken", "nad", "a=Geld", voice="passive", passive=Passive.BEKOMMEN),
    *repeat_sentence(9, "zu|rechnen", "nad", "a=Gebiet", "d=Kreis"),
    *repeat_sentence(5, "merken", "nar", "r.dat=sich", "a=Name"),
    *repeat_sentence(4, "bezeichnen", "na", "a=Mann", "als=Held"),
    *repeat_sentence(20, "warten", "np:auf.acc", "p:auf.acc=Bus"),
    *repeat_sentence(
        5, "warten", "np:auf", "p:auf=darauf", correlate="darauf", clause_type=Slot.DASS_CLAUSE
    ),
    *repeat_sentence(1, "warten", "na", "a=Maschine"),
    *repeat_sentence(1, "auf|warten", "n"),
    *repeat_sentence(20, "wohnen", "np:in.dat", "p:in.dat=Stadt"),
    *repeat_sentence(1, "ziehen", "na", "a=Konsequenz", text=ZIEHEN_TEXT),
    *repeat_sentence(2, "ziehen", "n", auxiliary=Auxiliary.SEIN),
]
FICTION_SENTENCES = [
    *repeat_sentence(12, "geben", "nad", "a=Hand", "d=er"),
    *repeat_sentence(6, "auf|geben", "na", "a=Mantel"),
    *repeat_sentence(5, "auf|geben", "na", "a=Plan"),
    *repeat_sentence(3, "auf|geben", "na", "a=Reisejacke"),
    *repeat_sentence(2, "auf|geben", "na", "a=Vorhaben"),
    *repeat_sentence(5, "freuen", "npr:auf.acc", "r=sich", "p:auf.acc=Urlaub"),
    *repeat_sentence(4, "freuen", "npr:über.acc", "r=sich", "p:über.acc=Erfolg"),
    *repeat_sentence(2, "freuen", "na", "a=er"),
    *repeat_sentence(3, "an|fangen", "na", "a=Streit"),
    *repeat_sentence(1, "fangen", "nap:an.dat", "a=Fisch", "p:an.dat=See"),
    *(
        sentence
        for noun in ("Glas", "Vase")
        for sentence in (
            *repeat_sentence(4, "zerbrechen", "na", "n=er", f"a={noun}"),
            *repeat_sentence(4, "zerbrechen", "n", f"n={noun}"),
        )
    ),
    *(
        sentence
        for subject in ("er", "Kind")
        for sentence in (
            *repeat_sentence(4, "lesen", "na", f"n={subject}", "a=Roman"),
            *repeat_sentence(4, "lesen", "n", f"n={subject}"),
        )
    ),
]
SPEECH_SENTENCES = [
    *repeat_sentence(5, "geben", "xa", "a=Frage"),
    *repeat_sentence(2, "geben", "nad", "a=Wort", "d=er"),
]

COUNT_QUERIES = [
    "valency of geben, warten",
    "valency of warten by correlate",
    "valency of sich freuen, fängt an",
    'verbs where pattern = "n a als"',
    "verbs where slot = r.dat",
    "verbs where passive = bekommen",
    "verbs where auxiliary = sein",
    "verbs where frame = nad sort log_likelihood",
    "verbs where alternation = dative",
    "frames of geben by sense",
    'fillers a of geben where pattern = "n a d"',
    "fillers p:auf.acc of warten",
    "fillers a of aufgeben by group",
    "fillers a of aufgeben by group, head",
    "compare geben by corpus",
    "compare geben, schenken, zurechnen by pattern",
    'expressions of geben where pattern = "n a d"',
    "similar to schenken",
]
RELEASE_QUERIES = [
    *COUNT_QUERIES,
    "alternations of geben",
    "compare fillers a of geben, schenken",
    "verbs where filler a = Buch sort pmi",
]
INSTANCE_QUERIES = [
    "frames of geben by document",
    "verbs where text = *Konsequenz*",
    "verbs where confidence < 0.5",
    "compare fillers a of geben by corpus",
]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("valency") / "lexicon.duckdb"
    build_lexicon(path, news=NEWS_SENTENCES, fiction=FICTION_SENTENCES, speech=SPEECH_SENTENCES)
    return AttachedDatabase(path)


@pytest.fixture(scope="module")
def release_path(db, tmp_path_factory):
    path = tmp_path_factory.mktemp("release") / "package"
    # Keep the rare words, so that the release has the same counts as the lexicon.
    with patch("subcatdb.releases.privacy.MIN_WORD_COUNT", 1):
        subcatdb.export(path, db.path, min_count=1)
    return path


def select_columns(result, *columns):
    return [tuple(row[column] for column in columns) for row in result]


def compute_log_likelihood(table):
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def test_valency_equals_view(db):
    view_sql = "FROM valency WHERE lemma = 'geben' ORDER BY count DESC, pattern"
    assert list(query("valency of geben", db)) == list(subcatdb.sql(view_sql, db.path)) != []


def test_valency_by_correlate_splits_pattern(db):
    result = query('valency of warten by correlate having pattern = "n p:auf+Akk"', db)
    assert select_columns(result, "correlate", "count") == [("darauf", 5), (None, 20)]


@pytest.mark.parametrize(
    ("condition", "expected_counts"),
    [
        ('pattern = "ALS a n"', {"bezeichnen": 4}),
        ("pattern = x*", {"geben": 65}),
        ("slot = r.dat", {"merken": 5}),
        ("passive = bekommen", {"schenken": 2}),
        ("auxiliary != none", {"ziehen": 2}),
        ("lemma = ziehen and auxiliary != sein", {"ziehen": 1}),
        ("correlate = darauf and clause_type = S-dass", {"warten": 5}),
        ("text = /.*Konsequenz.*/", {"ziehen": 1}),
        ("document = speech.txt", {"geben": 7}),
        ("instance_id in (1, 2)", {"geben": 2}),
        ("confidence < 50%", {"geben": 3}),
        ("lemma = geben and not confidence < 0.5", {"geben": 92}),
        ("lemma = schenken and sense = none", {"schenken": 6}),
        ("alternation = causative", {"zerbrechen": 16}),
        ("filler a = Buch", {"geben": 11, "schenken": 4}),
        ("filler a = Buch or lemma = merken", {"geben": 11, "merken": 5, "schenken": 4}),
    ],
)
def test_where_selects_instances(db, condition, expected_counts):
    result = query(f"verbs where {condition}", db)
    assert dict(select_columns(result, "lemma", "count")) == expected_counts
    with db.read() as connection:
        instance_ids = select_instance_ids(connection, condition).instance_ids
    assert len(instance_ids) == sum(expected_counts.values())


def test_select_instance_ids_reports_position_in_condition(db):
    with db.read() as connection:
        assert select_instance_ids(connection, "instance_id <= 3;") == ([1, 2, 3], [])
        for condition, position in [("lemma = gebn", 8), ("lemma geben", 6), ("", 0)]:
            with pytest.raises(InvalidQueryError) as error_info:
                select_instance_ids(connection, condition)
            assert (error_info.value.text, error_info.value.position) == (condition, position)


def test_verbs_scores_compare_verb_with_all_others(db):
    total = len(NEWS_SENTENCES) + len(FICTION_SENTENCES) + len(SPEECH_SENTENCES)
    (row,) = query("verbs of schenken where frame = nad with log_likelihood, log_dice, pmi", db)
    expected = compute_log_likelihood([[6, 0], [35, total - 41]])
    assert row["log_likelihood"] == pytest.approx(expected)
    assert row["log_dice"] == pytest.approx(14 + math.log2(2 * 6 / (6 + 41)))
    assert row["pmi"] == pytest.approx(math.log2(6 * total / (6 * 41)))


def test_verbs_log_likelihood_is_negative_below_expected_count(db):
    last_row = query("verbs where frame = na sort log_likelihood", db)[-1]
    assert (last_row["lemma"], last_row["log_likelihood"] < 0) == ("warten", True)


def test_with_adds_measure_column(db):
    result = query("verbs of schenken with share(voice = passive)", db)
    assert list(result) == [
        {"lemma": "schenken", "count": 6, "share": 1, "share(voice = passive)": 2 / 6}
    ]


def test_fillers_under_where_rank_typical_word_above_word_seen_once(tmp_path):
    sentences = [
        *repeat_sentence(4, "geben", "na", "a=Name", voice="passive"),
        *repeat_sentence(1, "geben", "na", "a=Unikum", voice="passive"),
        *repeat_sentence(20, "geben", "na", "a=Name"),
        *repeat_sentence(100, "tragen", "na", "a=Name"),
    ]
    path = build_lexicon(tmp_path / "lexicon.duckdb", news=sentences)
    result = query("fillers a of geben where voice = passive", path)
    assert result["head"] == ["Name", "Unikum"]
    assert result[0]["log_dice"] == pytest.approx(14 + math.log2(2 * (3 + 5 / 25) / (25 + 124)))


def test_fillers_by_group_clusters_nouns_by_meaning(db):
    result = query("fillers a of aufgeben by group", db)
    assert select_columns(result, "group", "count", "fillers") == [
        ("Mantel", 9, "Mantel, Reisejacke"),
        ("Plan", 7, "Plan, Vorhaben"),
    ]
    assert len(query("fillers d of aufgeben by group", db)) == 0


def test_compare_fillers_contrasts_two_verbs(db):
    result = query("compare fillers a of schenken, geben having head = Buch", db)
    assert select_columns(result, "count_1", "count_2", "favours") == [(4, 11, "schenken")]
    assert result[0]["log_likelihood"] == pytest.approx(compute_log_likelihood([[4, 2], [11, 84]]))
    (filler,) = query("fillers a of schenken having head = Buch", db)
    assert result[0]["log_dice_1"] == filler["log_dice"]


@pytest.mark.parametrize(
    ("text", "expected_rows"),
    [
        ("compare fillers p:auf, p:über of freuen", {("Urlaub", 5, 0), ("Erfolg", 0, 4)}),
        ("compare fillers p, p:über of freuen", {("Urlaub", 5, 0), ("Erfolg", 0, 4)}),
        (
            "compare fillers n, a of lesen, zerbrechen having count_1 = 0",
            {("Glas", 0, 4), ("Vase", 0, 4)},
        ),
        ("compare fillers d of geben in fiction, speech", {("er", 12, 2)}),
    ],
)
def test_compare_fillers_contrasts_slots_and_corpora(db, text, expected_rows):
    assert set(select_columns(query(text, db), "head", "count_1", "count_2")) == expected_rows


def test_compare_assigns_overlap_to_more_specific_side(db):
    result = query("compare geben in *, fiction", db)
    assert (sum(result["count_1"]), sum(result["count_2"])) == (83, 12)
    assert result.title == "1: geben in * (without 2)   2: geben in fiction"


def test_compare_by_corpus_tests_each_corpus_against_rest(db):
    result = query("compare geben by corpus", db)
    first_row = result[0]
    assert (first_row["frame"], first_row["corpus"]) == ("nad", "fiction")
    assert (first_row["share"], first_row["share_rest"]) == (1, 14 / 83)
    assert first_row["log_likelihood"] == pytest.approx(compute_log_likelihood([[12, 0], [14, 69]]))
    assert query("compare geben in news, fiction, speech", db).rows == result.rows


def test_similar_prefers_verb_with_same_fillers(db):
    result = query("similar to schenken", db)
    assert result["lemma"] == ["geben", "zurechnen"]
    assert result[0]["fillers"] == "Buch, Kind, Geld"
    assert query("similar to schenken sort similarity_frames", db)[0]["lemma"] == "zurechnen"


def test_alternations_need_moving_fillers(db):
    result = query("alternations sort lemma", db)
    assert select_columns(result, "lemma", "alternation", "pattern_1", "pattern_2", "fillers") == [
        ("geben", "dative", "n a d", "n a p:an.acc", "Amt, Kind"),
        ("lesen", "object-omission", "n a", "n", "Kind, er"),
        ("zerbrechen", "causative", "n a", "n", "Glas, Vase"),
    ]
    assert select_columns(result, "count_1", "count_2", "score")[0] == (26, 4, 1)
    assert query("alternations where alternation = causative", db)["lemma"] == ["zerbrechen"]
    assert query("alternations where corpus = news", db)["lemma"] == ["geben"]


def test_examples_sort_confidence_lists_doubtful_instances_first(db):
    result = query("examples of geben sort confidence asc limit 6", db)
    assert result["confidence"] == [0.4, 0.4, 0.4, 0.9, 0.9, None]
    assert "confidence" not in result.hidden_columns


def test_examples_split_sentence_at_verb(db):
    result = query("examples of ziehen with keyword sort left limit 2", db)
    assert select_columns(result, "left", "keyword", "right") == [
        ("Daraus", "ziehen", "wir jede Konsequenz."),
        ("Dort", "ziehen", "."),
    ]
    lines = list(result.render_lines(RenderOptions(width=40, numbered=True)))
    assert lines[2:] == ["1          Daraus ziehen wir jede Kons…", "2            Dort ziehen ."]


@pytest.mark.parametrize(
    ("phrase", "expected_lemma", "expected_count"),
    [
        ("sich freuen", "freuen", 9),
        ("freut sich über etwas", "freuen", 4),
        ("warten auf", "warten", 25),
        ("auf jemanden warten", "warten", 25),
        ("wohnen in", "wohnen", 20),
        ("fängt an", "anfangen", 3),
        ("fangen an", "anfangen", 3),
        ("Gab auf", "aufgeben", 16),
    ],
)
def test_phrase_selects_verb_and_instances(db, phrase, expected_lemma, expected_count):
    result = query(f"verbs of {phrase}", db)
    assert select_columns(result, "lemma", "count") == [(expected_lemma, expected_count)]
    assert query(phrase, db).verb.lemma == expected_lemma


def test_ambiguous_phrase_gives_note(db):
    assert subcatdb.show("warten auf", db).notes == [
        '"warten auf" is read as warten auf; it could also be aufwarten.'
    ]


@pytest.mark.parametrize("text", [*COUNT_QUERIES, *INSTANCE_QUERIES])
def test_build_examples_query_selects_counted_instances(db, text):
    row = query(text, db)[0]
    examples_query = build_examples_query(parse_query(text), row)
    assert len(query(f"{examples_query} limit all", db)) == row["count"]


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [("alternations of geben", 16), ("compare fillers p:auf, p:über of freuen sort head", 4)],
)
def test_build_examples_query_selects_both_sides(db, text, expected_count):
    examples_query = build_examples_query(parse_query(text), query(text, db)[0])
    assert len(query(examples_query, db)) == expected_count


def test_explain_gives_standalone_sql(db):
    for text in (*RELEASE_QUERIES, *INSTANCE_QUERIES):
        expected_rows, statement = query(text, db).rows, str(query(f"explain {text}", db))
        with duckdb.connect(db.path, read_only=True) as connection:
            assert connection.execute(statement).fetchall() == expected_rows != [], text


def test_release_without_sentences_answers_count_queries(db, release_path):
    release = subcatdb.Lexicon(release_path)
    for text in RELEASE_QUERIES:
        assert release.query(text).rows == query(text, db).rows, text
    for text in INSTANCE_QUERIES:
        with pytest.raises(InvalidQueryError, match="holds only counts"):
            release.query(text)


def test_filler_condition_ignores_pruned_counts_of_release(db, tmp_path):
    subcatdb.export(tmp_path / "package", db.path, min_count=1, max_fillers=1, sentences=True)
    for text in ("verbs where filler a = Geld", "frames where filler a = Vorhaben"):
        assert query(text, tmp_path / "package").rows == query(text, db).rows != []
