import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from threading import Timer

import duckdb
import pytest

from subcatdb.errors import DatabaseError
from subcatdb.storage import connections
from subcatdb.storage.connections import LexiconLockedError, LexiconNotFoundError, NotALexiconError
from subcatdb.storage.database import AttachedDatabase, Database
from subcatdb.storage.sql import clone_connection, fetch_value
from tests.support.contents import query_rows, read_contents
from tests.support.lexicons import build_lexicon, make_tagged_sentence

VERB_COUNT_SQL = "SELECT count(*) FROM verbs"


@contextmanager
def lock_in_subprocess(path):
    script = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        try:
            yield process
        finally:
            process.kill()


def write_sqlite_file(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE t (a)")


def write_duckdb_file(path):
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE t (a INTEGER)")


@pytest.mark.parametrize("mode", ["read", "write"])
@pytest.mark.parametrize(
    ("file_name", "write_file"),
    [
        ("table.csv", lambda path: path.write_text("a,b\n1,2\n")),
        ("binary.duckdb", lambda path: path.write_bytes(bytes(range(256)) * 100)),
        ("empty.duckdb", lambda path: path.touch()),
        ("other.db", write_sqlite_file),
        ("other.duckdb", write_duckdb_file),
    ],
)
def test_open_rejects_other_file_without_modifying_it(tmp_path, file_name, write_file, mode):
    path = tmp_path / file_name
    write_file(path)
    original_bytes = path.read_bytes()
    context = Database(path).read() if mode == "read" else Database(path).write(create=True)
    with pytest.raises(NotALexiconError) as error, context:
        pass
    assert error.value.path == path
    assert path.read_bytes() == original_bytes
    assert list(tmp_path.iterdir()) == [path]


def test_read_reports_truncated_file_in_one_line(lexicon_path):
    lexicon_path.write_bytes(lexicon_path.read_bytes()[:20_000])
    with pytest.raises(DatabaseError, match=r"^Cannot open [^\n]*$"):
        query_rows(lexicon_path, "FROM verbs")


def test_open_does_not_create_missing_file(tmp_path):
    database = Database(tmp_path / "missing.duckdb")
    for context in (database.read(), database.write()):
        with pytest.raises(LexiconNotFoundError), context:
            pass
    database.check_writable()
    assert list(tmp_path.iterdir()) == []


def test_failed_transaction_deletes_file_that_it_created(tmp_path):
    database = Database(tmp_path / "new.duckdb")
    with pytest.raises(ZeroDivisionError), database.transaction(create=True):
        assert database.path.exists()
        raise ZeroDivisionError
    assert list(tmp_path.iterdir()) == []


def test_failed_transaction_is_rolled_back(lexicon_path):
    original_contents = read_contents(lexicon_path)
    with pytest.raises(ZeroDivisionError), Database(lexicon_path).transaction() as connection:
        connection.execute("DELETE FROM store.instances")
        raise ZeroDivisionError
    assert read_contents(lexicon_path) == original_contents


def test_file_name_may_have_special_characters_and_any_suffix(tmp_path):
    path = build_lexicon(tmp_path / "it's ü?#.csv", news=[make_tagged_sentence("gehen", "n")])
    assert query_rows(path, "SELECT lemma FROM verbs") == [("gehen",)]


def test_file_name_must_differ_from_private_schema(tmp_path):
    with pytest.raises(DatabaseError, match="whose name is store"):
        build_lexicon(tmp_path / "store.duckdb")


def test_sigint_during_statement_raises_keyboard_interrupt(lexicon_path):
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), Database(lexicon_path).transaction() as connection:
            connection.execute("SET threads = 1")
            Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
            connection.execute("CREATE TABLE t AS SELECT sum(hash(range)) FROM range(2e9::BIGINT)")
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def test_lock_timeout_names_owning_process(lexicon_path, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_TIMEOUT_SECONDS", 0.1)
    with (
        lock_in_subprocess(lexicon_path) as process,
        pytest.raises(LexiconLockedError, match=rf"\(PID {process.pid}\)"),
    ):
        query_rows(lexicon_path, VERB_COUNT_SQL)


def test_read_waits_for_lock_release(lexicon_path):
    with lock_in_subprocess(lexicon_path) as process:
        Timer(0.2, process.kill).start()
        assert query_rows(lexicon_path, VERB_COUNT_SQL) == [(3,)]


def test_reader_in_same_process_blocks_only_writers(lexicon_path, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_TIMEOUT_SECONDS", 0)
    with duckdb.connect(lexicon_path, read_only=True):
        assert query_rows(lexicon_path, VERB_COUNT_SQL) == [(3,)]
        with pytest.raises(LexiconLockedError, match="in use by another connection"):
            Database(lexicon_path).check_writable()


def test_transaction_spills_to_temporary_directory(lexicon_path):
    with Database(lexicon_path).transaction() as connection:
        connection.execute("SET memory_limit = '20MB'; SET threads = 1")
        connection.execute("CREATE TEMP TABLE t AS SELECT hash(range) FROM range(5_000_000)")
        assert any(lexicon_path.with_suffix(".duckdb.tmp").iterdir())
    assert list(lexicon_path.parent.iterdir()) == [lexicon_path]


def test_lock_excludes_writers_but_not_readers(lexicon_path, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_TIMEOUT_SECONDS", 0.1)
    with Database(lexicon_path).lock():
        assert query_rows(lexicon_path, VERB_COUNT_SQL) == [(3,)]
        with pytest.raises(LexiconLockedError), Database(lexicon_path).lock():
            pass
    assert list(lexicon_path.parent.iterdir()) == [lexicon_path]


def test_attached_database_releases_file_between_reads(lexicon_path, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_TIMEOUT_SECONDS", 0)
    database = AttachedDatabase(lexicon_path)
    with database.read() as connection, clone_connection(connection) as clone:
        assert fetch_value(clone, VERB_COUNT_SQL) == 3
    build_lexicon(lexicon_path, laws=[make_tagged_sentence("gelten", "n")])
    with database.read() as connection:
        assert fetch_value(connection, VERB_COUNT_SQL) == 4


def test_attached_database_reports_missing_file(tmp_path):
    with pytest.raises(LexiconNotFoundError), AttachedDatabase(tmp_path / "missing.duckdb").read():
        pass
