import shutil
import subprocess
import sys

import duckdb
import pytest
from click.testing import CliRunner

from subcatdb import sql
from subcatdb.cli.main import main
from subcatdb.errors import QueryError
from subcatdb.messages import Parameter
from subcatdb.query_language import list_verbs
from subcatdb.query_language.executor import ReadOnlyError
from subcatdb.storage.lexicon import ReadOnlyLexiconError


@pytest.fixture
def working_directory(lexicon_path, tmp_path, monkeypatch):
    """The current directory, with a copy of the lexicon under its default name and a CSV file."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.csv").write_text("a\n1\n")
    shutil.copy(lexicon_path, tmp_path / "lexicon.duckdb")
    return tmp_path


def read_files(directory):
    return {path: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize(
    "statement",
    [
        "SHOW TABLES",
        "DESCRIBE verbs",
        "PRAGMA table_info(verbs)",
        "EXPLAIN SELECT * FROM verbs",
        "PIVOT lexicon ON frame USING sum(count) GROUP BY lemma",
        "SELECT 'copy'; SELECT lemma FROM verbs ORDER BY lemma COLLATE de",
    ],
)
def test_sql_allows_read_statements(lexicon_path, statement):
    assert len(sql(statement, lexicon_path)) > 0


@pytest.mark.parametrize(
    "statement",
    [
        "DROP VIEW verbs",
        "SELECT 1; DELETE FROM store.instances",
        "COPY verbs TO 'out.csv'",
        "EXPLAIN ANALYZE COPY verbs TO 'out.csv'",
        "COPY (PIVOT lexicon ON frame USING sum(count)) TO 'out.csv'",
        "EXPORT DATABASE 'out'",
        "ATTACH 'new.duckdb'",
        "SELECT * FROM 'other.csv'",
        "SELECT * FROM read_text('other.csv')",
        "SELECT * FROM glob('*')",
        "SET enable_external_access = true",
        "CALL enable_logging(storage = 'file', storage_path = 'logs')",
    ],
)
def test_sql_rejects_writes_and_file_access_by_default(working_directory, statement):
    original_files = read_files(working_directory)
    with pytest.raises(ReadOnlyError) as error_info:
        sql(statement)
    assert Parameter("write", True) in error_info.value.message.parts
    assert read_files(working_directory) == original_files


def test_sql_with_write_modifies_lexicon_and_files(working_directory):
    statement = "CREATE TABLE imported AS FROM 'other.csv'; COPY imported TO 'out.csv'"
    assert CliRunner().invoke(main, ["sql", "--write", statement]).exit_code == 0
    assert sql("FROM imported").rows == [(1,)]
    assert (working_directory / "out.csv").read_text() == "a\n1\n"


def test_sql_with_write_joins_bundled_lexicon_with_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("lemma,rating\ngeben,1\nxyzen,2\n")
    statement = (
        "CREATE TEMP TABLE mine AS FROM 'mine.csv';"
        "COPY (SELECT lemma FROM verbs JOIN mine USING (lemma)) TO 'out.csv'"
    )
    sql(statement, write=True)
    assert (tmp_path / "out.csv").read_text() == "lemma\ngeben\n"
    with pytest.raises(ReadOnlyLexiconError):
        sql("CREATE TABLE mine AS FROM 'mine.csv'", write=True)
    assert {path.name for path in tmp_path.iterdir()} == {"mine.csv", "out.csv"}


def test_sql_renames_duplicate_columns(lexicon_path):
    assert sql("SELECT 1 AS a, 2 AS a", lexicon_path)[0] == {"a": 1, "a_": 2}


def test_sql_rejects_empty_text(lexicon_path):
    with pytest.raises(QueryError, match="Expected a SQL statement"):
        sql("", lexicon_path)


@pytest.mark.parametrize(
    ("statement", "cause_type"),
    [("SELEC 1", duckdb.ParserException), ("SELECT missing FROM verbs", duckdb.BinderException)],
)
def test_sql_translates_duckdb_errors(lexicon_path, statement, cause_type):
    with pytest.raises(QueryError) as error_info:
        sql(statement, lexicon_path)
    assert isinstance(error_info.value.__cause__, cause_type)


def test_sql_explains_double_quoted_literal(lexicon_path):
    with pytest.raises(QueryError, match="single quotes"):
        sql('FROM verbs WHERE lemma = "geben"', lexicon_path)


def test_list_verbs_rejects_result_without_lemmas(lexicon_path):
    with pytest.raises(QueryError, match="has no column lemma"):
        list_verbs("frames", lexicon_path)


@pytest.mark.parametrize(
    ("function_name", "text", "expected_libraries"),
    [
        ("show", "geben", {"rich"}),
        ("query", "geben", {"lark", "rich"}),
        ("query", "examples of geben where pp = an", {"lark"}),
        ("sql", "FROM verbs", set()),
    ],
)
def test_function_imports_only_required_libraries(
    lexicon_path, function_name, text, expected_libraries
):
    script = (
        "import sys, subcatdb\n"
        f"str(subcatdb.{function_name}({text!r}, sys.argv[1]))\n"
        "print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, lexicon_path], text=True)
    slow_libraries = {"lark", "rich", "numpy", "pandas", "pyarrow", "scipy", "sklearn", "spacy"}
    assert slow_libraries & set(output.split()) == expected_libraries
