import pytest

import subcatdb
from subcatdb.pipeline import batches
from subcatdb.readers import blocks
from tests.support.contents import read_contents
from tests.support.corpora import make_german_text, write_file


@pytest.fixture(scope="module")
def small_batches():
    """Divide a few pages of text into many batches."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_CHARACTER_COUNT", 1500)
        patch.setattr(batches, "BATCH_CHARACTER_COUNT", 1200)
        yield


@pytest.fixture(scope="module")
def corpus_directory(tmp_path_factory, small_batches):
    """Two files of several batches each, and three files that share a batch."""
    directory = tmp_path_factory.mktemp("corpus")
    for seed, sentence_count in enumerate([150, 5, 5, 5, 150]):
        write_file(directory / f"{seed}.txt", make_german_text(sentence_count, seed))
    return directory


@pytest.fixture(scope="module")
def expected_contents(corpus_directory, tmp_path_factory):
    """The views after an uninterrupted, single-process ingest of `corpus_directory`."""
    path = tmp_path_factory.mktemp("reference") / "lexicon.duckdb"
    subcatdb.ingest(corpus_directory, path, jobs=1)
    return read_contents(path)


@pytest.fixture
def lexicon_path(tmp_path):
    """A path at which no lexicon exists yet."""
    return tmp_path / "lexicon.duckdb"
