import inspect

import pytest

import subcatdb
from subcatdb.lexicon import ExportOptions, IngestOptions, MergeOptions
from subcatdb.storage.connections import LexiconNotFoundError
from subcatdb.storage.lexicon import ReadOnlyLexiconError
from tests.support.lexicons import build_lexicon, make_tagged_sentence


@pytest.fixture
def lexicon(tmp_path):
    news = [make_tagged_sentence("geben", "nad", "a=Buch", "d=Kind")] * 6
    blogs = [make_tagged_sentence("regnen", "x")] * 7
    return subcatdb.open_lexicon(build_lexicon(tmp_path / "a.duckdb", news=news, blogs=blogs))


def test_open_lexicon_rejects_missing_file(tmp_path):
    with pytest.raises(LexiconNotFoundError):
        subcatdb.open_lexicon(tmp_path / "missing.duckdb")


def test_open_lexicon_defaults_to_read_only_bundled_lexicon(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexicon = subcatdb.open_lexicon()
    assert lexicon.get_entry("regnen").verb.frames[0].frame == "x"
    with pytest.raises(ReadOnlyLexiconError):
        lexicon.remove(corpus="fiction")


def test_lexicon_methods_read_their_own_file(lexicon):
    assert lexicon.query("frames of geben")["frame"] == ["nad"]
    assert lexicon.sql("SELECT count(*) AS n FROM instances")["n"] == [13]
    assert sorted(lexicon.list_documents()["corpus"]) == ["blogs", "news"]
    assert len(lexicon.list_skips()) == 0
    assert sorted(lexicon.cluster_verbs(k=2, store=False)["lemma"]) == ["geben", "regnen"]


def test_lexicon_is_accepted_as_path(lexicon, tmp_path):
    copy = subcatdb.open_lexicon(tmp_path / "b.duckdb", create=True)
    copy.merge(lexicon)
    copy.remove(corpus="blogs")
    assert subcatdb.query("verbs", db=copy)["lemma"] == ["geben"]
    assert {row["lemma"] for row in lexicon.diff(copy) if row["change"] == "lost"} == {"regnen"}


def test_exported_release_opens_as_lexicon(lexicon, tmp_path):
    lexicon.export(tmp_path / "release", min_count=7)
    assert subcatdb.open_lexicon(tmp_path / "release").query("verbs")["lemma"] == ["regnen"]


@pytest.mark.parametrize(
    ("options", "function"),
    [(IngestOptions, "ingest"), (MergeOptions, "merge"), (ExportOptions, "export")],
)
def test_typed_options_match_function_keywords(options, function):
    parameters = inspect.signature(getattr(subcatdb, function)).parameters.values()
    keywords = {
        parameter.name for parameter in parameters if parameter.kind == parameter.KEYWORD_ONLY
    }
    assert options.__optional_keys__ == keywords
