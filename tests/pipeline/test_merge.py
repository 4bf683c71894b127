import json

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import InputError
from subcatdb.pipeline.merge import IncompleteSourceError
from subcatdb.storage import writer
from subcatdb.storage.connections import LexiconNotFoundError
from subcatdb.storage.database import Database
from tests.support.contents import assert_counts_are_exact, query_rows, read_contents
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.sample_corpora import NEWS, TALES

LAWS = [
    make_tagged_sentence("gelten", "n", "n=Gesetz"),
    NEWS[0],
    make_tagged_sentence("gelten", "np:für.acc", "p:für.acc=Amt"),
]


@pytest.fixture(scope="module")
def news_tales_path(tmp_path_factory):
    return build_lexicon(tmp_path_factory.mktemp("first") / "a.duckdb", news=NEWS, tales=TALES)


@pytest.fixture(scope="module")
def tales_laws_path(tmp_path_factory):
    return build_lexicon(tmp_path_factory.mktemp("second") / "b.duckdb", tales=TALES, laws=LAWS)


@pytest.fixture
def target_path(news_tales_path, tmp_path):
    return news_tales_path.copy(tmp_path / "target.duckdb")


def mark_news_incomplete(path):
    with Database(path).write() as connection:
        connection.execute("UPDATE store.documents SET size = 2 WHERE corpus = 'news'")


def test_merge_equals_single_ingest(news_tales_path, tales_laws_path, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "COPY_BATCH_SENTENCE_COUNT", 2)
    source_bytes = tales_laws_path.read_bytes()
    merged_path = tmp_path / "merged.duckdb"
    result = subcatdb.merge([news_tales_path, tales_laws_path, tales_laws_path], merged_path)
    assert result.column("duplicates") == [0, 1, 2]
    assert result.column("instances") == [4, 3, 0]
    expected_path = build_lexicon(tmp_path / "expected.duckdb", news=NEWS, tales=TALES, laws=LAWS)
    assert read_contents(merged_path) == read_contents(expected_path)
    assert tales_laws_path.read_bytes() == source_bytes


def test_merge_command_records_dedupe_and_warns_about_mixed_settings(target_path, tales_laws_path):
    arguments = ["merge", str(tales_laws_path), "--dedupe", "--db", target_path]
    result = CliRunner().invoke(main, arguments)
    assert "dedupe: 1 document" in result.stderr
    [(settings,)] = query_rows(target_path, "SELECT settings FROM documents WHERE corpus = 'laws'")
    assert json.loads(settings) == {"dedupe": True}


def test_deduplicated_sentence_is_reassigned_on_removal(target_path, tales_laws_path):
    subcatdb.merge(tales_laws_path, target_path, dedupe=True)
    location_sql = """
        SELECT i.corpus, document, line FROM instances i JOIN sentences USING (sentence_id)
        WHERE frame = 'np:auf'
    """
    assert query_rows(target_path, location_sql) == [("news", "news.txt", 1)]
    assert query_rows(target_path, "FROM skips") == [("laws", "laws.txt", 2, "repeated sentence")]
    subcatdb.remove("news", target_path)
    assert query_rows(target_path, location_sql) == [("laws", "laws.txt", 2)]
    assert query_rows(target_path, "FROM skips") == []
    assert_counts_are_exact(target_path)


def test_merge_replaces_incomplete_target_document(target_path, news_tales_path):
    mark_news_incomplete(target_path)
    subcatdb.merge(news_tales_path, target_path)
    expected_contents = read_contents(news_tales_path, include_ids=False)
    assert read_contents(target_path, include_ids=False) == expected_contents


def test_merge_rejects_incomplete_source(news_tales_path, tmp_path):
    incomplete_path = news_tales_path.copy(tmp_path / "incomplete.duckdb")
    mark_news_incomplete(incomplete_path)
    merged_path = tmp_path / "merged.duckdb"
    with pytest.raises(IncompleteSourceError) as error:
        subcatdb.merge([news_tales_path, incomplete_path], merged_path)
    assert (error.value.path, error.value.document.document) == (incomplete_path, "news.txt")
    assert not merged_path.exists()


def test_merge_rejects_missing_source(news_tales_path, tmp_path):
    missing_path = tmp_path / "missing.duckdb"
    with pytest.raises(LexiconNotFoundError) as error:
        subcatdb.merge([news_tales_path, missing_path], tmp_path / "merged.duckdb")
    assert error.value.path == missing_path
    assert list(tmp_path.iterdir()) == []


def test_merge_rejects_target_as_source(target_path):
    with pytest.raises(InputError, match="is the lexicon to merge into"):
        subcatdb.merge(target_path, target_path)


def test_merge_that_is_stopped_in_compaction_changes_nothing(target_path, tales_laws_path):
    def interrupt_compaction(task, completed, total):
        if task == "Compacting":
            raise KeyboardInterrupt

    expected_contents = read_contents(target_path)
    with pytest.raises(KeyboardInterrupt):
        subcatdb.merge(tales_laws_path, target_path, progress=interrupt_compaction)
    assert read_contents(target_path) == expected_contents
