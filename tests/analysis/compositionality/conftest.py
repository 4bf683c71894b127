import shutil

import pytest
import wn

from tests.analysis.compositionality.synthetic_data import RATINGS, make_corpus, write_wordnet
from tests.support.lexicons import build_lexicon


@pytest.fixture(scope="session")
def template_lexicon_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("compositionality") / "template.duckdb"
    return build_lexicon(path, texts=make_corpus())


@pytest.fixture
def lexicon_path(template_lexicon_path, tmp_path):
    """A copy, because scoring stores its runs."""
    return shutil.copy(template_lexicon_path, tmp_path / "lexicon.duckdb")


@pytest.fixture
def wordnet_path(tmp_path):
    return write_wordnet(tmp_path / "tiny.xml")


@pytest.fixture
def gold_path(tmp_path):
    """Ratings for ten verbs of the lexicon and for one unknown verb, *abfilmen*."""
    path = tmp_path / "gold.tsv"
    lines = [f"{lemma}\t{rating}\n" for lemma, rating in (RATINGS | {"abfilmen": 4}).items()]
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture(autouse=True)
def wn_data_directory(tmp_path, monkeypatch):
    """Isolate the tests from the wordnets that are installed on this machine."""
    monkeypatch.setattr(wn.config, "_data_directory", tmp_path / "wn")
    monkeypatch.setattr(wn.config, "_dbpath", tmp_path / "wn" / "wn.db")
    return tmp_path / "wn"
