import pytest

from subcatdb.analysis.counts import read_fillers, read_frame_counts, read_vocabulary
from subcatdb.frames import FrameLevel
from subcatdb.storage.database import Database
from tests.support.lexicons import build_lexicon, make_tagged_sentence


@pytest.fixture
def connection(tmp_path):
    sentences = [
        make_tagged_sentence("warten", "np:auf.acc", "p:auf.acc=Zug"),
        make_tagged_sentence("warten", "n", "n=Frau"),
        *[make_tagged_sentence("an|rufen", "na", "a=Frau")] * 3,
    ]
    with Database(build_lexicon(tmp_path / "lexicon.duckdb", texts=sentences)).read() as connection:
        yield connection


def test_read_frame_counts_sorts_rows_and_columns(connection):
    vocabulary = read_vocabulary(connection)
    frame_counts = read_frame_counts(connection, vocabulary, FrameLevel.FRAME)
    assert (vocabulary.lemmas, vocabulary.counts.tolist()) == (["anrufen", "warten"], [3, 2])
    assert frame_counts.features == ["n", "na", "np:auf"]
    assert frame_counts.matrix.toarray().tolist() == [[0, 3, 0], [1, 0, 1]]


def test_sum_by_verb_counts_selected_fillers(connection):
    fillers = read_fillers(connection)
    assert fillers.slot.categories == ["a", "n", "p:auf"]
    assert fillers.head.categories == ["Frau", "Zug"]
    matrix = fillers.sum_by_verb(fillers.slot.is_in(["a", "p:auf"]), fillers.head.codes, 2)
    assert matrix.toarray().tolist() == [[3, 0], [0, 1]]
