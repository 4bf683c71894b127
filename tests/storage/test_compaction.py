import pytest

from subcatdb.storage import compaction
from subcatdb.storage.database import Database
from subcatdb.storage.rows import Passage, build_row_batch
from subcatdb.storage.writer import append_batches
from tests.support.contents import assert_counts_are_exact, query_rows
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.sample_corpora import NEWS, TALES

BATCH = build_row_batch([Passage(1, "news", [make_tagged_sentence("schlafen", "n", "n=Kind")])])
PATTERN_COUNTS_SQL = "SELECT lemma, count FROM patterns"


def append_two_instances(path, maintenance_function):
    with Database(path).transaction() as connection:
        append_batches(connection, [BATCH, build_row_batch([]), BATCH])
        maintenance_function(connection)
    assert_counts_are_exact(path)


def has_stale_summaries(path):
    database = Database(path)
    with database.read() as connection:
        return database.has_stale_summaries(connection)


@pytest.fixture
def large_lexicon_path(lexicon_path, monkeypatch):
    """A lexicon of four instances whose counts are merged only after growth by over 75%."""
    monkeypatch.setattr(compaction, "SMALL_LEXICON_INSTANCE_COUNT", 0)
    monkeypatch.setattr(compaction, "MIN_GROWTH_RATIO", 0.75)
    monkeypatch.setattr(compaction, "MAX_UNMERGED_RATIO", 0.75)
    return lexicon_path


def test_compaction_updates_summaries_without_merging_counts(large_lexicon_path):
    for count in (2, 4):
        append_two_instances(large_lexicon_path, compaction.compact_counts)
        sql = "SELECT pattern, count FROM valency WHERE lemma = 'schlafen'"
        assert query_rows(large_lexicon_path, sql) == [("n", count)]
        assert not has_stale_summaries(large_lexicon_path)
        assert query_rows(large_lexicon_path, "FROM lexicon WHERE significant IS NULL") == []
        rows = query_rows(large_lexicon_path, PATTERN_COUNTS_SQL)
        # The second append exceeds the growth ratio.
        assert (rows == sorted(rows)) == (count == 4)


def test_counts_are_merged_when_instance_count_has_doubled(lexicon_path, monkeypatch):
    monkeypatch.setattr(compaction, "MIN_UNMERGED_INSTANCE_COUNT", 0)
    row_counts = []
    for _ in range(3):
        append_two_instances(lexicon_path, compaction.merge_counts_if_due)
        row_counts.append(len(query_rows(lexicon_path, PATTERN_COUNTS_SQL)))
    assert row_counts == [5, 6, 5]
    id_rows = query_rows(lexicon_path, "SELECT instance_id FROM instances")
    assert [instance_id for (instance_id,) in id_rows] == list(range(1, 11))


@pytest.mark.parametrize("partition_row_count", [1, 2, 5])
def test_partitioned_merge_equals_single_merge(tmp_path, monkeypatch, partition_row_count):
    corpora = {"news": NEWS, "tales": TALES, "reprints": NEWS}
    expected_path = build_lexicon(tmp_path / "expected.duckdb", **corpora)
    monkeypatch.setattr(compaction, "MERGE_PARTITION_ROW_COUNT", partition_row_count)
    partitioned_path = build_lexicon(tmp_path / "partitioned.duckdb", **corpora)
    for table_name in ("pattern_counts", "filler_counts", "head_counts"):
        sql = f"FROM store.{table_name}"
        assert query_rows(partitioned_path, sql) == query_rows(expected_path, sql)
    assert_counts_are_exact(partitioned_path)
