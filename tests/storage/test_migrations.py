import lzma
from operator import methodcaller
from pathlib import Path

import duckdb
import pytest

import subcatdb
from subcatdb.storage import migrations
from subcatdb.storage.database import Database
from subcatdb.storage.migrations import FORMAT_VERSION, MigrationError, UnsupportedFormatError
from subcatdb.storage.views import read_views
from tests.support.contents import assert_counts_are_exact, query_rows, read_contents
from tests.support.lexicons import build_lexicon, make_tagged_sentence

SAMPLE_DIRECTORY = Path(__file__).with_name("formats")

SCHEMA_SQL = """
SELECT schema_name || '.' || table_name, column_index, column_name, data_type
FROM duckdb_columns() WHERE NOT internal UNION ALL
SELECT schema_name || '.' || view_name, 0, sql, '' FROM duckdb_views() WHERE NOT internal
ORDER BY ALL
"""


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def sample_path(request, tmp_path):
    """The lexicon that `build.fixtures.format_sample` wrote for one format version."""
    archive_path = SAMPLE_DIRECTORY / f"format-{request.param}.duckdb.xz"
    path = tmp_path / "sample.duckdb"
    path.write_bytes(lzma.decompress(archive_path.read_bytes()))
    return path


def add_migrations(monkeypatch, *statements):
    steps = [methodcaller("execute", statement) for statement in statements]
    monkeypatch.setattr(migrations, "MIGRATIONS", dict(enumerate(steps, FORMAT_VERSION)))
    monkeypatch.setattr(migrations, "FORMAT_VERSION", FORMAT_VERSION + len(statements))


def test_every_format_version_is_readable_and_writable(sample_path):
    assert query_rows(sample_path, "SELECT lemma, frame, count FROM lexicon ORDER BY ALL") == [
        ("anrufen", "na", 1),
        ("warten", "np:auf", 2),
    ]
    assert query_rows(sample_path, "SELECT reason FROM skips") == [("cycle",)]
    build_lexicon(sample_path, laws=[make_tagged_sentence("warten", "n")])
    assert query_rows(sample_path, "SELECT count FROM verbs WHERE lemma = 'warten'") == [(3,)]
    assert_counts_are_exact(sample_path)


def test_every_format_version_has_patterns(sample_path):
    assert query_rows(sample_path, "SELECT lemma, pattern, reading FROM valency ORDER BY ALL") == [
        ("anrufen", "n a", "jemand ruft jemanden an"),
        ("warten", "n p:auf.acc", "jemand wartet auf etwas (Akk.)"),
    ]


def test_read_only_file_is_readable_and_mergeable_but_unchanged(sample_path, tmp_path, monkeypatch):
    # The tests may run as root, for whom every file is writable.
    monkeypatch.setattr(Database, "_is_writable", lambda database: database.path != sample_path)
    original_bytes = sample_path.read_bytes()
    sql = "SELECT pattern, passive FROM instances WHERE lemma = 'anrufen'"
    assert subcatdb.sql(sql, sample_path).rows == [("n a", "none")]
    assert subcatdb.query("valency of anrufen", sample_path).column("pattern") == ["n a"]
    assert subcatdb.info(sample_path).column("corpus") == ["news", "tales"]
    subcatdb.merge(sample_path, tmp_path / "merged.duckdb")
    assert query_rows(tmp_path / "merged.duckdb", sql) == [("n a", "none")]
    assert sample_path.read_bytes() == original_bytes


def test_migrated_schema_equals_new_schema(sample_path, template_path):
    assert query_rows(sample_path, SCHEMA_SQL) == query_rows(template_path, SCHEMA_SQL), (
        "The schema has changed. Increment FORMAT_VERSION, add an entry to MIGRATIONS, "
        "and run `python -m build.fixtures.format_sample`."
    )


@pytest.mark.parametrize("version", [0, FORMAT_VERSION + 1])
def test_open_rejects_unsupported_format_version(lexicon_path, version):
    with Database(lexicon_path).write() as connection:
        connection.execute("UPDATE store.meta SET format_version = ?", [version])
    original_bytes = lexicon_path.read_bytes()
    for context in (Database(lexicon_path).read(), Database(lexicon_path).write()):
        with pytest.raises(UnsupportedFormatError) as error, context:
            pass
        assert error.value.version == version
    assert lexicon_path.read_bytes() == original_bytes


def test_read_applies_migrations_in_order(lexicon_path, monkeypatch):
    original_contents = read_contents(lexicon_path)
    add_migrations(
        monkeypatch, "CREATE TABLE store.new (n INTEGER)", "INSERT INTO store.new VALUES (7)"
    )
    assert read_contents(lexicon_path) == original_contents
    assert query_rows(lexicon_path, "FROM store.new") == [(7,)]
    [(version,)] = query_rows(lexicon_path, "SELECT format_version FROM store.meta")
    assert version == FORMAT_VERSION + 2


def test_failed_migration_is_rolled_back(lexicon_path, monkeypatch):
    original_contents = read_contents(lexicon_path)
    with monkeypatch.context() as patch:
        add_migrations(patch, "DELETE FROM store.sentences", "DROP TABLE missing_table")
        with pytest.raises(MigrationError):
            read_contents(lexicon_path)
    assert read_contents(lexicon_path) == original_contents


def test_storage_version_is_compatible_with_duckdb_1(template_path):
    with duckdb.connect(template_path, read_only=True) as connection:
        sql = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE path IS NOT NULL"
        assert connection.execute(sql).fetchall() == [("v1.0.0+",)]


def test_every_public_view_and_column_has_comment(template_path):
    with Database(template_path).read() as connection:
        views = read_views(connection)
    assert {"documents", "lexicon", "runs"} <= {view.name for view in views}
    for view in views:
        assert view.comment, view.name
        assert [column.name for column in view.columns if not column.comment] == [], view.name
