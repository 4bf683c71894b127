import shutil

import pytest

from tests.support.lexicons import build_lexicon
from tests.support.sample_corpora import NEWS, TALES


@pytest.fixture(scope="package")
def template_path(tmp_path_factory):
    """A shared lexicon of the corpora news and tales. Tests must not modify it."""
    path = tmp_path_factory.mktemp("template") / "lexicon.duckdb"
    return build_lexicon(path, news=NEWS, tales=TALES)


@pytest.fixture
def lexicon_path(template_path, tmp_path):
    """A copy of the template that the test may modify."""
    return shutil.copy(template_path, tmp_path / "lexicon.duckdb")
