"""Tests that exported releases can be opened, and that invalid ones are rejected."""

import json
import shutil
from zipfile import ZipFile

import duckdb
import pytest

import subcatdb
from build.fixtures.release_sample import SAMPLE_DIRECTORY
from subcatdb.errors import DatabaseError, QueryError, SubcatdbError
from subcatdb.query_language.executor import ReadOnlyError
from subcatdb.storage.connections import LexiconNotFoundError, NotALexiconError
from subcatdb.storage.lexicon import ReadOnlyLexiconError
from subcatdb.storage.location import resolve_lexicon
from subcatdb.storage.migrations import UnsupportedFormatError
from subcatdb.storage.release_format import RELEASE_FORMAT_VERSION
from subcatdb.storage.release_reader import (
    BundledLexicon,
    CorruptReleaseError,
    ExternalFileError,
    InvalidDescriptorError,
    MissingViewError,
)
from subcatdb.storage.views import read_views
from tests.support.releases import read_files

QUERIES = [
    "frames of warten, trinken by corpus",
    "verbs where pp = auf.acc",
    "verbs where filler a = Kaffee",
    "preps of warten",
    "fillers a of trinken",
    "examples of warten limit 3",
    "compare lächeln, anlächeln",
    "similar to trinken",
    "compositionality of anlächeln",
]


@pytest.fixture(params=["package", "duckdb"])
def unfiltered_release(request, get_release):
    return get_release(form=request.param, min_count=1, sentences=True)


@pytest.fixture
def package_copy(package_path, tmp_path):
    return shutil.copytree(package_path, tmp_path / "copy")


@pytest.fixture
def mock_bundle(package_path, tmp_path, monkeypatch):
    """Use the test package as the bundled lexicon, in an empty working directory."""
    monkeypatch.setattr(BundledLexicon, "DIRECTORY", package_path)
    monkeypatch.chdir(tmp_path)


def edit_descriptor(package_path, mutate):
    path = package_path / "datapackage.json"
    descriptor = json.loads(path.read_text(encoding="utf-8"))
    mutate(descriptor)
    path.write_text(json.dumps(descriptor))


def get_resource(descriptor, view_name):
    return next(item for item in descriptor["resources"] if item["name"] == f"{view_name}-parquet")


def test_release_has_views_comments_and_rows_of_source(lexicon_path, unfiltered_release):
    with (
        resolve_lexicon(lexicon_path).read() as source,
        resolve_lexicon(unfiltered_release).read() as release,
    ):
        views = [view for view in read_views(source) if view.name != "skips"]
        assert read_views(release) == views
        for view in views:
            sql = f"FROM {view.name} ORDER BY ALL"
            assert release.execute(sql).fetchall() == source.execute(sql).fetchall()


def test_release_returns_same_results_as_source(lexicon_path, unfiltered_release):
    release = resolve_lexicon(unfiltered_release)
    for query in QUERIES:
        assert subcatdb.query(query, release).rows == subcatdb.query(query, lexicon_path).rows
    for lemma in ("warten", "anlächeln"):
        assert subcatdb.show(lemma, release).verb == subcatdb.show(lemma, lexicon_path).verb
    assert subcatdb.info(release).rows == subcatdb.info(lexicon_path).rows


@pytest.mark.parametrize("version", range(1, RELEASE_FORMAT_VERSION + 1))
def test_every_release_format_version_opens(version, tmp_path):
    with ZipFile(SAMPLE_DIRECTORY / f"format-{version}.zip") as archive:
        archive.extractall(tmp_path)
    for form in ("package", "duckdb"):
        release = resolve_lexicon(tmp_path / form)
        assert subcatdb.show("warten", release).column("frame") == ["np:auf"]
        for query in ("verbs where pp = auf", "preps of warten", "examples of warten"):
            assert set(subcatdb.query(query, release).column("lemma")) == {"warten"}
        assert subcatdb.query("fillers a of anrufen", release).column("head") == ["Ärztin"]


def test_release_reports_its_limits(package_path):
    assert "at least 6 times; no sentences" in subcatdb.show("warten", package_path).notes[0]
    with pytest.raises(QueryError, match="at least 6 times"):
        subcatdb.show("rudern", package_path)


def test_release_without_sentences_rejects_sentence_queries(package_path):
    with pytest.raises(QueryError, match="sentences"):
        subcatdb.query("examples of warten", package_path)
    with pytest.raises(MissingViewError) as raised:
        subcatdb.sql("SELECT * FROM sentences", package_path)
    assert raised.value.view_name == "sentences"


def test_release_rejects_writes(unfiltered_release, lexicon_path):
    original_files = read_files(unfiltered_release)
    with pytest.raises(ReadOnlyLexiconError):
        subcatdb.sql("DROP VIEW verbs", unfiltered_release, write=True)
    with pytest.raises(ReadOnlyLexiconError):
        subcatdb.remove(["news"], unfiltered_release)
    with pytest.raises(ReadOnlyLexiconError):
        subcatdb.merge([lexicon_path], unfiltered_release)
    assert read_files(unfiltered_release) == original_files


def test_package_opens_by_descriptor_path_with_special_characters(package_path, tmp_path):
    copy_path = shutil.copytree(package_path, tmp_path / "it's [1] ä" / "lemma=x")
    release = resolve_lexicon(copy_path / "datapackage.json")
    for _ in range(2):  # The second statement reuses the cached views.
        assert subcatdb.sql("SELECT min(lemma) FROM verbs", release).rows == [("anlächeln",)]


def test_descriptor_text_is_not_executed(package_copy):
    text = "'; CREATE TABLE injected AS SELECT 1; --"
    edit_descriptor(
        package_copy,
        lambda descriptor: get_resource(descriptor, "verbs").update(description=text, path="/x"),
    )
    assert "injected" not in subcatdb.sql("SHOW TABLES", package_copy).column("name")
    sql = "SELECT comment FROM duckdb_views() WHERE view_name = 'verbs'"
    assert subcatdb.sql(sql, package_copy).rows == [(text,)]


def test_package_rejects_sql_on_external_file(package_copy, tmp_path):
    external_path = shutil.copy(package_copy / "parquet" / "verbs.parquet", tmp_path)
    with pytest.raises(ReadOnlyError):
        subcatdb.sql(f"FROM '{external_path}'", package_copy)


def test_package_rejects_symlink_to_external_file(package_copy, tmp_path):
    parquet_path = package_copy / "parquet" / "verbs.parquet"
    parquet_path.symlink_to(parquet_path.rename(tmp_path / "external.parquet"))
    with pytest.raises(ExternalFileError) as raised:
        subcatdb.show("warten", package_copy)
    assert raised.value.path == parquet_path


def test_package_rejects_path_traversal_in_view_name(package_copy, tmp_path):
    shutil.copy(package_copy / "parquet" / "verbs.parquet", tmp_path / "external.parquet")
    edit_descriptor(
        package_copy,
        lambda descriptor: get_resource(descriptor, "runs")["view"].update(name="../../external"),
    )
    with pytest.raises(ExternalFileError):
        subcatdb.show("warten", package_copy)


def test_release_file_rejects_view_on_external_file(get_release, package_path, tmp_path):
    path = shutil.copy(get_release(form="duckdb") / "lexicon.duckdb", tmp_path)
    with duckdb.connect(path) as connection:
        external_path = package_path / "parquet" / "verbs.parquet"
        connection.execute(f"CREATE OR REPLACE VIEW verbs AS FROM '{external_path}'")
    with pytest.raises(SubcatdbError, match="Cannot access file"):
        subcatdb.show("warten", path)


@pytest.mark.parametrize(
    ("name", "content", "error_type", "pattern"),
    [
        ("parquet/lexicon.parquet", None, CorruptReleaseError, "lexicon.parquet is missing"),
        ("parquet/verbs.parquet", "truncated", CorruptReleaseError, "verbs.parquet"),
        ("datapackage.json", "{", InvalidDescriptorError, None),
        ("datapackage.json", "[]", InvalidDescriptorError, None),
        ("datapackage.json", None, NotALexiconError, "datapackage.json"),
    ],
)
def test_package_with_corrupt_or_missing_file_raises(
    package_copy, name, content, error_type, pattern
):
    if content is None:
        (package_copy / name).unlink()
    else:
        (package_copy / name).write_text(content)
    with pytest.raises(error_type, match=pattern):
        subcatdb.show("warten", package_copy)


@pytest.mark.parametrize(
    ("mutate", "error_type"),
    [
        (lambda descriptor: descriptor.pop("subcatdb"), InvalidDescriptorError),
        (lambda descriptor: descriptor.update(resources=[1]), InvalidDescriptorError),
        (lambda descriptor: descriptor.update(resources=[]), CorruptReleaseError),
        (lambda descriptor: descriptor["subcatdb"].update(format=99), UnsupportedFormatError),
    ],
)
def test_package_with_invalid_descriptor_raises(package_copy, mutate, error_type):
    edit_descriptor(package_copy, mutate)
    with pytest.raises(error_type):
        subcatdb.show("warten", package_copy)


def test_bundle_is_default_for_reading_only(mock_bundle):
    assert "the bundled lexicon" in subcatdb.show("warten").notes[0]
    with pytest.raises(LexiconNotFoundError):
        subcatdb.remove(["news"])


def test_bundle_does_not_replace_named_lexicon(mock_bundle, monkeypatch):
    for name in ("missing.duckdb", "lexicon.duckdb"):
        with pytest.raises(LexiconNotFoundError):
            subcatdb.show("warten", name)
    with pytest.raises(DatabaseError, match="empty"):
        subcatdb.show("warten", "")
    monkeypatch.setenv("SUBCATDB", "missing.duckdb")
    with pytest.raises(LexiconNotFoundError) as raised:
        subcatdb.show("warten")
    assert raised.value.path.name == "missing.duckdb"


def test_bundle_does_not_replace_dangling_symlink(mock_bundle, lexicon_path, tmp_path):
    (tmp_path / "lexicon.duckdb").symlink_to(tmp_path / "unmounted.duckdb")
    with pytest.raises(LexiconNotFoundError):
        subcatdb.show("warten")
    shutil.copy(lexicon_path, tmp_path / "unmounted.duckdb")
    assert subcatdb.show("rudern").notes == []
