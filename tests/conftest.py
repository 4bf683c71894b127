import pytest
from hypothesis import settings

from tests.support.tools import require_spacy_model

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def unset_lexicon_variable(monkeypatch):
    monkeypatch.delenv("SUBCATDB", raising=False)


@pytest.fixture(scope="session")
def spacy_model():
    require_spacy_model()
