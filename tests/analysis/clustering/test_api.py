import json
from collections import defaultdict

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.analysis.clustering import KMeansOptions, cluster_verbs, evaluate_clustering
from subcatdb.cli.main import main
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from tests.support.contents import query_rows
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def get_names_by_lemma(clusters):
    return {row["lemma"]: row["name"] for row in clusters}


def group_lemmas(clusters):
    lemmas_by_cluster = defaultdict(list)
    for row in clusters:
        lemmas_by_cluster[row["cluster"]].append(row["lemma"])
    return sorted(map(sorted, lemmas_by_cluster.values()))


def run_cluster_command(lexicon_path, *arguments):
    result = CliRunner().invoke(main, ["cluster", "--no-store", f"--db={lexicon_path}", *arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_cluster_verbs_recovers_and_stores_classes(lexicon_copy, lemmas_by_class):
    clusters = cluster_verbs(db=lexicon_copy, k=5)
    assert group_lemmas(clusters) == sorted(map(sorted, lemmas_by_class.values()))
    names = get_names_by_lemma(clusters)
    assert (names["regnen"], names["geben"], names["warten"]) == ("x", "nad", "np:auf")
    assert clusters.notes == [
        "Left out, seen fewer than 6 times (min_count): 1.",
        "Stored as run 1.",
    ]
    stored = query_rows(lexicon_copy, "SELECT lemma, cluster, name FROM clusters ORDER BY lemma")
    assert stored == sorted((row["lemma"], row["cluster"], row["name"]) for row in clusters)


def test_gold_classes_do_not_affect_clusters(lexicon_path, gold_path, lemmas_by_class, tmp_path):
    lemmas = [lemma for members in lemmas_by_class.values() for lemma in members]
    shuffled_path = tmp_path / "shuffled.tsv"
    lines = [f"{lemma}\t{index % 5}\n" for index, lemma in enumerate(lemmas)]
    shuffled_path.write_text("".join(lines), encoding="utf-8")
    correct = evaluate_clustering(gold_path, lexicon_path, store=False)
    shuffled = evaluate_clustering(shuffled_path, lexicon_path, store=False)
    assert (correct[0]["pair_f"], correct[0]["adjusted_rand"]) == (100, 1)
    assert shuffled[0]["pair_f"] == 0
    assert group_lemmas(correct.clusters) == group_lemmas(shuffled.clusters)


def test_gold_run_is_stored_without_replacing_entry_clusters(lexicon_copy, gold_path):
    subcatdb.cluster(db=lexicon_copy, k=2)
    subcatdb.cluster(db=lexicon_copy, gold=gold_path, distance="skew", seed=3)
    sql = "SELECT method, seed, parameters FROM runs WHERE run_id = 2"
    [(method, seed, parameters)] = query_rows(lexicon_copy, sql)
    assert (method, seed) == ("kmeans", 3)
    assert json.loads(parameters) == {
        "distance": "skew",
        "gold": "gold.tsv",
        "k": 5,
        "level": "frame",
        "min_count": 1,
        "restarts": 10,
        "start": "ward",
    }
    assert query_rows(lexicon_copy, "SELECT DISTINCT run_id FROM entry_clusters") == [(1,)]


def test_evaluation_reports_missing_gold_verbs(lexicon_path, gold_path):
    with gold_path.open("a") as file:
        file.write("nieseln\tWeather\n")
    evaluation = evaluate_clustering(gold_path, lexicon_path, store=False)
    assert evaluation.notes == ["Not in the lexicon (1): nieseln."]
    assert evaluation.clusters.missing == ["nieseln"]
    assert evaluation[0]["recall"] == pytest.approx(100 * 15 / 18)


def test_verbs_accepts_lemmas_and_files(lexicon_path, tmp_path):
    list_path = tmp_path / "verbs.csv"
    list_path.write_text("Verb\nregnen\nschneien\n")
    verbs = ["Geben, leihen", str(list_path), "xen"]
    clusters = subcatdb.cluster(verbs, lexicon_path, k=2, store=False)
    assert group_lemmas(clusters) == [["geben", "leihen"], ["regnen", "schneien"]]
    assert clusters.missing == ["xen"]


def test_query_selects_verbs(lexicon_path, lemmas_by_class):
    clusters = subcatdb.cluster(db=lexicon_path, query="verbs where frame = na", store=False)
    expected = [sorted(lemmas_by_class["Eating"]), sorted(lemmas_by_class["Reading"])]
    assert group_lemmas(clusters) == expected


@pytest.mark.parametrize("start", ["ward", "random"])
@pytest.mark.parametrize(
    ("level", "name"), [("base_frame", "np"), ("frame", "np:auf"), ("case_frame", "np:auf.acc")]
)
def test_kmeans_names_clusters_at_level(lexicon_path, lemmas_by_class, start, level, name):
    lemmas = lemmas_by_class["Hoping"] + lemmas_by_class["Giving"]
    kmeans = KMeansOptions(level=level, start=start)
    names = get_names_by_lemma(cluster_verbs(lemmas, lexicon_path, k=2, kmeans=kmeans, store=False))
    assert [names[lemma] for lemma in lemmas] == [name] * 3 + ["nad"] * 3


def test_cluster_returns_result_for_release_without_storing(lexicon_path, tmp_path):
    subcatdb.export(tmp_path / "release.duckdb", lexicon_path)
    clusters = subcatdb.cluster(db=tmp_path / "release.duckdb")
    assert len(clusters) == 15
    assert clusters.notes[-1].startswith("Not stored")


def test_cluster_groups_verbs_with_similar_but_distinct_fillers(tmp_path):
    objects_by_lemma = {
        "nippen": "Wein",
        "schlürfen": "Bier",
        "lesen": "Buch",
        "tippen": "Brief",
    }
    sentences = [
        make_tagged_sentence(lemma, "na", f"a={noun}")
        for lemma, noun in objects_by_lemma.items()
        for _ in range(6)
    ]
    path = build_lexicon(tmp_path / "distinct.duckdb", default=sentences)
    clusters = subcatdb.cluster(db=path, k=2, store=False)
    assert group_lemmas(clusters) == [["lesen", "tippen"], ["nippen", "schlürfen"]]


@pytest.mark.parametrize("method", ["profiles", "kmeans"])
def test_cluster_handles_two_verbs_without_fillers(tmp_path, method):
    sentences = [make_tagged_sentence("ruhen", "n"), make_tagged_sentence("liegen", "n")]
    path = build_lexicon(tmp_path / "tiny.duckdb", default=sentences)
    clusters = subcatdb.cluster(db=path, min_count=1, method=method)
    assert get_names_by_lemma(clusters) == {"ruhen": "n", "liegen": "n"}


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"k": 0}, Parameter("k")),
        ({"k": 16}, Parameter("k")),
        ({"min_count": 0}, Parameter("min_count")),
        ({"seed": -1}, Parameter("seed")),
        ({"restarts": 0}, Parameter("restarts")),
        ({"method": "best"}, Parameter("method")),
        ({"distance": "cosine"}, Parameter("distance")),
        ({"method": "profiles", "level": "frame"}, Parameter("level")),
        ({"table": True}, Parameter("gold")),
        ({"table": True, "gold": "gold.tsv", "start": "ward"}, Parameter("start")),
        ({"start": "gold"}, Parameter("gold")),
        ({"verbs": "geben", "query": "verbs"}, Parameter("query")),
        ({"heatmap": "lexicon.duckdb"}, Parameter("heatmap")),
        ({"dendrogram": "absent/tree.png"}, Parameter("dendrogram")),
    ],
)
def test_cluster_names_invalid_parameter(lexicon_path, options, parameter):
    with pytest.raises(InputError) as raised:
        subcatdb.cluster(db=lexicon_path, store=False, **options)
    assert parameter in raised.value.message.parts


@pytest.mark.parametrize(
    ("verbs", "pattern"),
    [
        (["geben", "xen"], r"at least two verbs\. Not in the lexicon \(1\): xen"),
        ([], "at least two verbs"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_cluster_rejects_unusable_verbs(lexicon_path, verbs, pattern):
    with pytest.raises(InputError, match=pattern):
        subcatdb.cluster(verbs, lexicon_path, store=False)


def test_cluster_command_prints_scores(lexicon_path, gold_path):
    [scores] = json.loads(run_cluster_command(lexicon_path, f"--gold={gold_path}", "--format=json"))
    assert (scores["method"], scores["pair_f"]) == ("profiles", 100)


def test_cluster_command_prints_members(lexicon_path, gold_path):
    output = run_cluster_command(lexicon_path, f"--gold={gold_path}", "--members", "--format=csv")
    header, *lines = output.splitlines()
    assert (header, len(lines)) == ("lemma,cluster,name,count,gold", 15)


def test_cluster_command_prints_one_line_per_cluster(lexicon_path):
    lines = run_cluster_command(lexicon_path, "-k", "5").splitlines()
    [weather_line] = [line for line in lines if "regnen" in line]
    assert "schneien" in weather_line
