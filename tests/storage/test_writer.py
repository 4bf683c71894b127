import pyarrow
import pytest

from subcatdb.storage.database import Database
from subcatdb.storage.documents import (
    DocumentTotals,
    SkipGroup,
    read_documents,
    read_skips,
    read_totals,
)
from subcatdb.storage.rows import Passage, build_row_batch
from subcatdb.storage.writer import append_batches
from tests.support.contents import assert_counts_are_exact
from tests.support.lexicons import make_tagged_sentence
from tests.support.sample_corpora import TALES


@pytest.mark.parametrize("dedupe", [False, True])
def test_append_batches_releases_memory_before_commit(tmp_path, dedupe):
    with Database(tmp_path / "lexicon.duckdb").transaction(create=True) as connection:
        initial_byte_count = pyarrow.total_allocated_bytes()
        for digit in "012":
            sentence = make_tagged_sentence("gelten", "n", "n=Gesetz", text=digit * 100_000)
            append_batches(connection, [build_row_batch([Passage(1, "laws", [sentence])])], dedupe)
        assert pyarrow.total_allocated_bytes() - initial_byte_count < 100_000


def test_append_batches_records_duplicate_sentences_as_skips(lexicon_path):
    new_sentence = make_tagged_sentence("gelten", "n", "n=Gesetz")
    sentences = [TALES[0]._replace(line=3), new_sentence, new_sentence._replace(line=5)]
    batch = build_row_batch([Passage(1, "news", sentences, skips=[(9, "cycle")])])
    with Database(lexicon_path).transaction() as connection:
        append_batches(connection, [batch], dedupe=True)
        news, tales = read_documents(connection)
        assert read_totals(connection, [news]) == DocumentTotals(tokens=0, sentences=3, instances=3)
        assert read_skips(connection, [tales], example_count=1) == []
        assert read_skips(connection, [news], example_count=1) == [
            SkipGroup("cycle", 1, [("news.txt", 9)]),
            SkipGroup("repeated sentence", 2, [("news.txt", 3)]),
        ]
    assert_counts_are_exact(lexicon_path)
