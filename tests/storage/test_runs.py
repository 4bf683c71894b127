import json

import duckdb
import pytest

from subcatdb.storage import connections
from subcatdb.storage.connections import LexiconLockedError
from subcatdb.storage.database import Database
from subcatdb.storage.documents import read_revision
from subcatdb.storage.lexicon import ReadOnlyLexiconError
from subcatdb.storage.release_reader import BundledLexicon
from subcatdb.storage.runs import Membership, Run, RunKind, Score, delete_runs, store_run
from tests.support.contents import query_rows
from tests.support.lexicons import build_lexicon, make_tagged_sentence

MEMBERSHIPS = [Membership("warten", 1, "np:auf")]


@pytest.fixture
def database(lexicon_path):
    return Database(lexicon_path)


def store_rows(lexicon, kind, rows, whole_lexicon=False, method="ward"):
    with lexicon.read() as connection:
        revision = read_revision(connection)
    run = Run(kind, method, {"k": 2}, seed=7, whole_lexicon=whole_lexicon, revision=revision)
    return store_run(lexicon, run, rows)


def test_store_run_returns_id_and_stores_settings(database):
    assert store_rows(database, RunKind.CLUSTER, MEMBERSHIPS) == 1
    sql = "SELECT kind, method, parameters, seed FROM runs"
    [(kind, method, parameters, seed)] = query_rows(database.path, sql)
    assert (kind, method, json.loads(parameters), seed) == ("cluster", "ward", {"k": 2}, 7)
    assert query_rows(database.path, "FROM clusters") == [("warten", 1, "np:auf", 1, False)]
    assert store_rows(database, RunKind.CLUSTER, MEMBERSHIPS) == 2


def test_run_becomes_stale_when_lexicon_changes(database):
    store_rows(database, RunKind.CLUSTER, MEMBERSHIPS)
    build_lexicon(database.path, laws=[make_tagged_sentence("warten", "n")])
    assert query_rows(database.path, "SELECT stale FROM clusters") == [(True,)]


def test_cluster_views_prefer_whole_lexicon_run(database):
    first_rows = [Membership("a", 1, "n"), Membership("b", 2, "na")]
    store_rows(database, RunKind.CLUSTER, first_rows, whole_lexicon=True)
    store_rows(database, RunKind.CLUSTER, [Membership("b", 1, "nd"), Membership("c", 1, "nd")])
    store_rows(database, RunKind.COMPOSITIONALITY, [Score("ab", "a", "b", 0.5)])

    def read_run_ids(view_name):
        return query_rows(database.path, f"SELECT lemma, run_id FROM {view_name} ORDER BY ALL")

    assert read_run_ids("clusters") == [("a", 1), ("b", 1)]
    assert read_run_ids("entry_clusters") == [("a", 1), ("b", 1), ("c", 2)]
    assert read_run_ids("cluster_history") == [("a", 1), ("b", 1), ("b", 2), ("c", 2)]


def test_compositionality_view_has_latest_score_of_each_verb(database):
    first_rows = [Score("ab", "a", "b", 0.5, low=0.4, high=0.6), Score("ac", "a", "c", 0.1)]
    store_rows(database, RunKind.COMPOSITIONALITY, first_rows)
    store_rows(database, RunKind.COMPOSITIONALITY, [Score("ac", "a", "c", 0.2)])
    rows = query_rows(database.path, "SELECT lemma, score, low FROM compositionality ORDER BY ALL")
    assert rows == [("ab", 0.5, 0.4), ("ac", 0.2, None)]
    assert len(query_rows(database.path, "FROM compositionality_history")) == 3


@pytest.mark.parametrize("method", ["lsc", "pac"])
def test_compositionality_view_has_only_latest_whole_lexicon_run(database, method):
    for lemmas in (["ab", "ac"], ["ab", "ad"]):
        scores = [Score(lemma, "a", "b", 0.5) for lemma in lemmas]
        store_rows(database, RunKind.COMPOSITIONALITY, scores, whole_lexicon=True, method="lsc")
    scores = [Score(lemma, "a", "b", 0.1) for lemma in ("ab", "ae")]
    store_rows(database, RunKind.COMPOSITIONALITY, scores, method=method)
    rows = query_rows(database.path, "SELECT lemma, run_id FROM compositionality ORDER BY ALL")
    assert rows == [("ab", 2), ("ad", 2)]


def test_compositionality_view_has_scores_of_one_method(database):
    visible_rows = []
    for method in ("lsc", "pac", "combined", "lsc"):
        scores = [Score(lemma=method, particle="a", base="b", score=0.5)]
        store_rows(database, RunKind.COMPOSITIONALITY, scores, method=method)
        visible_rows += query_rows(database.path, "SELECT lemma FROM compositionality")
    assert visible_rows == [("lsc",), ("pac",), ("combined",), ("combined",)]


def test_store_run_raises_if_database_is_locked(database, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_TIMEOUT_SECONDS", 0)
    with duckdb.connect(database.path, read_only=True), pytest.raises(LexiconLockedError):
        store_rows(database, RunKind.CLUSTER, MEMBERSHIPS)
    assert query_rows(database.path, "FROM runs") == []


def test_store_run_rejects_release():
    with pytest.raises(ReadOnlyLexiconError) as error:
        store_rows(BundledLexicon(), RunKind.CLUSTER, MEMBERSHIPS)
    assert error.value.path == BundledLexicon.DIRECTORY


def test_store_run_rejects_empty_rows(database):
    with pytest.raises(ValueError, match="rows"):
        store_rows(database, RunKind.CLUSTER, [])


def test_delete_runs_deletes_results(database):
    store_rows(database, RunKind.CLUSTER, MEMBERSHIPS)
    store_rows(database, RunKind.COMPOSITIONALITY, [Score("ab", "a", "b", 0.5)])
    with database.transaction() as connection:
        delete_runs(connection)
    for table_name in ("runs", "memberships", "scores"):
        assert query_rows(database.path, f"FROM store.{table_name}") == []
