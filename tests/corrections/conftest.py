import pytest

import subcatdb
from tests.support.corrections import NEWS, TALES
from tests.support.lexicons import build_lexicon


@pytest.fixture(scope="session")
def template_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("corrections") / "template.duckdb"
    return build_lexicon(path, news=NEWS, tales=TALES)


@pytest.fixture
def lexicon(template_path, tmp_path):
    return subcatdb.open_lexicon(template_path.copy(tmp_path / "lexicon.duckdb"))


@pytest.fixture
def other_lexicon(template_path, tmp_path):
    return subcatdb.open_lexicon(template_path.copy(tmp_path / "other.duckdb"))
