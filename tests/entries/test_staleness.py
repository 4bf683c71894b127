import pytest

from subcatdb import export, query, show, sql
from subcatdb.entries.staleness import format_stale_analysis_note
from subcatdb.storage.database import Database
from subcatdb.storage.rows import Passage, build_row_batch
from subcatdb.storage.writer import append_batches
from tests.support.lexicons import make_tagged_sentence
from tests.support.query_fixtures import copy_lexicon


@pytest.fixture(scope="module")
def stale_path(lexicon_path, tmp_path_factory):
    """A lexicon as an interrupted ingest leaves it, with outdated summary tables."""
    path = copy_lexicon(lexicon_path, tmp_path_factory.mktemp("stale"))
    sentences = [
        *30 * [make_tagged_sentence("warten", "na", "a=Maschine")],
        make_tagged_sentence("warten", "np:vor.dat", "p:vor=Tor"),
    ]
    with Database(path).transaction() as connection:
        append_batches(connection, [build_row_batch([Passage(1, "news", sentences)])])
    return path


def test_query_gives_current_counts(stale_path):
    assert query("verbs of warten", stale_path)["count"] == [63]


def test_views_list_new_rows_with_null_significance(stale_path):
    assert sql("FROM lexicon WHERE significant IS NULL", stale_path)["frame"] == ["np:vor"]
    assert sql("FROM prepositions WHERE preposition = 'vor'", stale_path)["governed"] == [False]


def test_export_recomputes_stale_summaries(stale_path, tmp_path):
    copy_path, release_path = copy_lexicon(stale_path, tmp_path), tmp_path / "release.duckdb"
    export(release_path, copy_path, significant=True)
    assert "na" in show("warten", release_path)["frame"]
    assert show("warten", copy_path).notes == []


def test_show_warns_only_for_stale_analysis(analysed_path):
    assert show("geben", analysed_path).notes == [format_stale_analysis_note("clusters")]
    assert show("anlächeln", analysed_path).notes == []
