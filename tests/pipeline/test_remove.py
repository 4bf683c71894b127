import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import DatabaseError, InputError
from subcatdb.pipeline.remove import AmbiguousNameError, UnknownNameError
from subcatdb.storage.database import Database
from tests.support.contents import query_rows, read_contents
from tests.support.corpora import write_file
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.limits import limit_file_size
from tests.support.sample_corpora import NEWS, TALES


@pytest.fixture(scope="module")
def template_path(tmp_path_factory):
    return build_lexicon(tmp_path_factory.mktemp("template") / "a.duckdb", news=NEWS, tales=TALES)


@pytest.fixture
def lexicon_path(template_path, tmp_path):
    return template_path.copy(tmp_path / "lexicon.duckdb")


@pytest.fixture(scope="module")
def tales_contents(tmp_path_factory):
    path = build_lexicon(tmp_path_factory.mktemp("tales") / "tales.duckdb", tales=TALES)
    return read_contents(path, include_ids=False)


@pytest.mark.parametrize("arguments", [["news"], ["--corpus", "news"], ["news.txt"]])
def test_remove_command_reverts_ingest(lexicon_path, tales_contents, arguments):
    result = CliRunner().invoke(
        main, ["remove", *arguments, "--db", lexicon_path, "--format", "tsv"]
    )
    assert result.stdout.splitlines()[1:] == ["news\tnews.txt\t2\t2"]
    assert read_contents(lexicon_path, include_ids=False) == tales_contents


@pytest.mark.parametrize("names", [[], [""]])
def test_remove_requires_name_or_corpus(lexicon_path, names):
    with pytest.raises(InputError, match="Pass the corpus or document"):
        subcatdb.remove(names, lexicon_path)


@pytest.mark.parametrize(
    ("names", "corpus", "unknown_name", "suggestion"),
    [
        (["news", "laws"], None, "laws", None),
        (["news.txt"], "tales", "news.txt", None),
        ([], "laws", "laws", None),
        ([], "NEWS", "NEWS", "news"),
        (["old/tales.txt"], None, "old/tales.txt", "tales.txt"),
    ],
)
def test_unknown_name_removes_nothing(lexicon_path, names, corpus, unknown_name, suggestion):
    original_bytes = lexicon_path.read_bytes()
    with pytest.raises(UnknownNameError) as error:
        subcatdb.remove(names, lexicon_path, corpus=corpus)
    assert (error.value.name, error.value.suggestion) == (unknown_name, suggestion)
    assert str(error.value).endswith(f" {suggestion}?") == (suggestion is not None)
    assert lexicon_path.read_bytes() == original_bytes


@pytest.mark.parametrize(
    ("name", "corpus_condition"), [("a.txt", "true"), ("news", "corpus = 'tales'")]
)
def test_ambiguous_name_requires_corpus(lexicon_path, name, corpus_condition):
    with Database(lexicon_path).write() as connection:
        connection.execute(
            f"UPDATE store.documents SET document = ? WHERE {corpus_condition}", [name]
        )
    with pytest.raises(AmbiguousNameError) as error:
        subcatdb.remove(name, lexicon_path)
    assert [document.corpus for document in error.value.documents] == ["news", "tales"]
    assert subcatdb.remove(name, lexicon_path, corpus="tales").column("corpus") == ["tales"]


def test_revision_depends_only_on_content_and_ids_are_not_reused(lexicon_path):
    original_revision = query_rows(lexicon_path, "FROM revision")
    subcatdb.remove(["news", "tales"], lexicon_path)
    assert query_rows(lexicon_path, "FROM revision") != original_revision
    assert query_rows(lexicon_path, "FROM verbs") == []
    build_lexicon(lexicon_path, tales=TALES, news=NEWS)
    assert query_rows(lexicon_path, "FROM revision") == original_revision
    assert query_rows(lexicon_path, "SELECT min(instance_id) FROM instances") == [(5,)]


def set_news_and_tales_locations(lexicon_path, *locations):
    with Database(lexicon_path).write() as connection:
        for corpus, (name, path) in zip(["news", "tales"], locations, strict=True):
            connection.execute(
                "UPDATE store.documents SET document = ?, path = ? WHERE corpus = ?",
                [name, str(path), corpus],
            )


@pytest.mark.parametrize("working_directory_name", ["b", "c"])
def test_remove_refuses_name_that_is_another_file_here(
    lexicon_path, tmp_path, monkeypatch, working_directory_name
):
    a_path, b_path, _ = [write_file(tmp_path / name / "x.txt", name) for name in "abc"]
    set_news_and_tales_locations(lexicon_path, ("x.txt", a_path), ("b/x.txt", b_path))
    monkeypatch.chdir(tmp_path / working_directory_name)
    with pytest.raises(AmbiguousNameError):
        subcatdb.remove("x.txt", lexicon_path)
    assert subcatdb.remove(b_path, lexicon_path).column("corpus") == ["tales"]
    monkeypatch.chdir(a_path.parent)
    assert subcatdb.remove("x.txt", lexicon_path).column("corpus") == ["news"]


def test_remove_refuses_name_of_two_files_even_if_one_is_here(lexicon_path, tmp_path, monkeypatch):
    locations = [("x.txt", tmp_path / "x.txt"), ("x.txt", tmp_path / "b" / "x.txt")]
    set_news_and_tales_locations(lexicon_path, *locations)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AmbiguousNameError):
        subcatdb.remove("x.txt", lexicon_path)


def test_remove_erases_text_from_file_and_keeps_everything_else(lexicon_path):
    def read_catalogue():
        return query_rows(
            lexicon_path,
            """SELECT schema_name, table_name, column_name, data_type, comment, column_default
            FROM duckdb_columns() WHERE NOT internal
            UNION ALL BY NAME SELECT view_name, comment FROM duckdb_views() WHERE NOT internal
            UNION ALL BY NAME SELECT tags FROM duckdb_databases() WHERE NOT internal
            ORDER BY ALL""",
        )

    with Database(lexicon_path).write() as connection:
        connection.execute("CREATE TABLE notes AS SELECT 'mine' AS note")
    build_lexicon(lexicon_path, secret=[make_tagged_sentence("gehen", "n", "n=Xylander")])
    lexicon_path.chmod(0o600)
    expected_catalogue = read_catalogue()
    assert b"Xylander" in lexicon_path.read_bytes()
    subcatdb.remove("secret", lexicon_path)
    assert b"Xylander" not in lexicon_path.read_bytes()
    assert b"secret" not in lexicon_path.read_bytes()
    assert list(lexicon_path.parent.iterdir()) == [lexicon_path]
    assert lexicon_path.stat().st_mode & 0o777 == 0o600
    assert read_catalogue() == expected_catalogue
    assert query_rows(lexicon_path, "FROM notes") == [("mine",)]


def test_failed_remove_changes_nothing(lexicon_path):
    expected_contents = read_contents(lexicon_path)
    with limit_file_size(100_000), pytest.raises(DatabaseError, match="^Cannot write "):
        subcatdb.remove("news", lexicon_path)
    assert read_contents(lexicon_path) == expected_contents
    assert list(lexicon_path.parent.iterdir()) == [lexicon_path]
