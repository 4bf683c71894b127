"""A writable lexicon in a DuckDB file.

DuckDB allows one writer or many readers, so each operation opens and closes its own connection.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import override
lazy from tempfile import TemporaryDirectory

import duckdb
lazy import filelock

from subcatdb.messages import Parameter
from subcatdb.progress import Progress, ignore_progress
from subcatdb.storage import connections
from subcatdb.storage.connections import (
    CONNECTION_SETTINGS,
    WRITE_ERRORS,
    LexiconLockedError,
    connect_to_file,
    connect_with_retry,
    format_file_name,
    summarise_error,
)
from subcatdb.storage.lexicon import LexiconError, ReadOnlyLexicon
from subcatdb.storage.migrations import create_schema, is_current_format, migrate_schema
from subcatdb.storage.sql import Connection, fetch_value, quote_identifier, quote_literal
lazy from subcatdb.storage.format_1 import read_format_1_file

TRANSACTION_MEMORY_LIMIT_MEGABYTES = 800

# DuckDB spills to disk above its memory limit, but needs some memory for each thread. The low
# checkpoint threshold makes a commit write directly to the file, bypassing the write-ahead log.
_TRANSACTION_SETTINGS_SQL = f"""
SET memory_limit = '{TRANSACTION_MEMORY_LIMIT_MEGABYTES}MB';
SET threads = least(current_setting('threads'), 4);
SET checkpoint_threshold = '1MB';
SET enable_progress_bar = false;
"""
# The private tables that readers use. Format 2 has the same columns in them.
_FORMAT_1_TABLES_SQL = """
CREATE SCHEMA store;
CREATE VIEW store.meta AS FROM file.store.meta;
CREATE VIEW store.documents AS FROM file.store.documents;
"""


class Database(ReadOnlyLexicon):
    """The lexicon in the DuckDB file `path`. A file of an older format is migrated when opened.

    If that file is read-only, it is presented through views instead.
    """

    @override
    @contextmanager
    def read(self) -> Iterator[Connection]:
        with connect_with_retry(self.path, read_only=True) as connection:
            if is_current_format(connection, self.path):
                yield connection
                return
            if not self._is_writable():
                with read_format_1_file(self.path, connection) as engine:
                    engine.execute(_FORMAT_1_TABLES_SQL)
                    yield engine
                return
        with self.write():
            pass  # Opening for writing runs the migrations.
        with connect_with_retry(self.path, read_only=True) as connection:
            yield connection

    @contextmanager
    def read_tables(self) -> Iterator[Connection]:
        """Provide a connection like `read` that is sure to have the current private tables.

        A read-only file of an older format is migrated in a temporary copy.
        """
        with connect_with_retry(self.path, read_only=True) as connection:
            needs_copy = not (is_current_format(connection, self.path) or self._is_writable())
        with ExitStack() as stack:
            path = self.path
            if needs_copy:
                path = Path(stack.enter_context(TemporaryDirectory()), "lexicon.duckdb")
                shutil.copyfile(self.path, path)
            yield stack.enter_context(Database(path).read())

    @override
    def has_stale_summaries(self, connection: Connection) -> bool:
        # This happens only after an interrupted ingest.
        return fetch_value(connection, "SELECT summarised_until < next_instance_id FROM store.meta")

    @contextmanager
    def write(
        self,
        create: bool = False,
        timeout: float | None = None,
        progress: Progress = ignore_progress,
    ) -> Iterator[Connection]:
        """Provide a writable connection in autocommit mode.

        With `create`, a missing file is created. `timeout` is the maximum number of seconds to
        wait for the file lock, and a long wait is reported to `progress`. If the block ends
        without an exception, the file holds all changes and has no write-ahead log.
        """
        with self._translate_write_errors():
            if create and not self.path.exists():
                self._create_file()
            with connect_with_retry(
                self.path, read_only=False, timeout=timeout, progress=progress
            ) as connection:
                migrate_schema(connection, self.path)
                yield connection
                # Closing also checkpoints, but ignores a failure such as a full disk.
                connection.execute("CHECKPOINT")

    @contextmanager
    def transaction(
        self,
        create: bool = False,
        timeout: float | None = None,
        progress: Progress = ignore_progress,
    ) -> Iterator[Connection]:
        """Provide a connection for one atomic bulk write in bounded memory.

        `create`, `timeout` and `progress` are as for `write`. If the block raises an exception,
        the transaction is rolled back, and a file that this call created is deleted.
        """
        should_delete_file = create and not self.path.exists()
        try:
            with self.write(create, timeout, progress) as connection:
                connection.execute(_TRANSACTION_SETTINGS_SQL)
                connection.begin()
                yield connection
                # An interrupted commit may have succeeded, so the file must be retained from here.
                should_delete_file = False
                connection.commit()
        finally:
            if should_delete_file:
                self.path.unlink(missing_ok=True)

    @contextmanager
    def erasing_transaction(
        self, timeout: float | None = None, progress: Progress = ignore_progress
    ) -> Iterator[Connection]:
        """Provide a connection like `transaction`, and leave no deleted row in the file's bytes.

        DuckDB only marks rows as deleted. The transaction therefore runs on a copy, whose remaining
        rows are written to a new file, which then replaces this one. The caller must hold `lock`.
        `timeout` and `progress` are as for `write`.
        """
        with self.write(timeout=timeout, progress=progress):
            pass  # Moves the write-ahead log of an interrupted command into the file.
        with (
            self._translate_write_errors(),
            self._replace_file() as new_path,
            self._reserve_temporary_path(".copy") as copy_path,
        ):
            shutil.copy(self.path, copy_path)
            # The reader excludes writers, whose changes would be lost.
            with self.read(), connect_to_file(copy_path, read_only=False) as connection:
                connection.execute(_TRANSACTION_SETTINGS_SQL)
                connection.begin()
                yield connection
                connection.commit()
                _copy_database(connection, new_path)
            shutil.copymode(self.path, new_path)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Exclude other commands that change counts. Readers can connect between transactions."""
        if not self.path.parent.is_dir():
            raise LexiconError(self.path, f"The directory {self.path.parent} does not exist.")
        lock_path = self._get_sidecar_path(".lock")
        try:
            file_lock = filelock.FileLock(lock_path).acquire(connections.LOCK_TIMEOUT_SECONDS)
        except filelock.Timeout:
            raise LexiconLockedError(
                self.path,
                t"Another subcatdb command is writing to {self.path}. Wait until it exits, or "
                t"pass a different {Parameter('db')} and `subcatdb merge` the two lexicons.",
            ) from None
        except OSError as error:
            message = f"Cannot write to {self.path}: {error.strerror}."
            raise LexiconError(self.path, message) from error
        with file_lock:
            try:
                yield
            finally:
                with suppress(OSError):
                    lock_path.unlink()

    def check_writable(self, progress: Progress = ignore_progress) -> None:
        """Raise `DatabaseError` if the file exists but cannot be opened for writing.

        A long wait for the file lock is reported to `progress`.
        """
        if self.path.exists():
            with self.write(progress=progress):
                pass

    def _is_writable(self) -> bool:
        # DuckDB creates its write-ahead log in the file's directory.
        return all(os.access(path, os.W_OK) for path in (self.path, self.path.resolve().parent))

    def _get_sidecar_path(self, suffix: str) -> Path:
        return Path(f"{self.path.resolve()}{suffix}")

    def _create_file(self) -> None:
        format_file_name(self.path)  # An error must name the lexicon, not the temporary file.
        # DuckDB would replay the write-ahead log of a deleted lexicon into the new one.
        _delete_files(self._get_sidecar_path(".wal"))
        with (
            self._replace_file() as new_path,
            connect_to_file(new_path, read_only=False) as connection,
        ):
            create_schema(connection)
            connection.checkpoint()

    @contextmanager
    def _replace_file(self) -> Iterator[Path]:
        """Provide the path for a new database file, which then atomically becomes this one."""
        with self._reserve_temporary_path(".new") as new_path:
            yield new_path
            new_path.replace(self.path.resolve())

    @contextmanager
    def _reserve_temporary_path(self, suffix: str) -> Iterator[Path]:
        paths = (self._get_sidecar_path(suffix), self._get_sidecar_path(f"{suffix}.wal"))
        _delete_files(*paths)  # A killed command may have left them.
        try:
            yield paths[0]
        finally:
            _delete_files(*paths)

    @contextmanager
    def _translate_write_errors(self) -> Iterator[None]:
        try:
            yield
        except (*WRITE_ERRORS, OSError) as error:
            wal_path = self._get_sidecar_path(".wal")
            wal_advice = f" Until then, keep {wal_path} with it." if wal_path.exists() else ""
            raise LexiconError(
                self.path,
                f"Cannot write to {self.path}: {summarise_error(error)}. Committed data is "
                f"intact. Fix the cause and run the same command again to resume.{wal_advice}",
            ) from error
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # DuckDB's translation of SIGINT.
                raise KeyboardInterrupt from None
            raise


class AttachedDatabase(Database):
    """A database for interactive use, which attaches `path` to a running engine for each read.

    Starting a DuckDB engine takes longer than most queries.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        settings = CONNECTION_SETTINGS | {"temp_directory": f"{format_file_name(path)}.tmp"}
        self._engine = duckdb.connect(config=settings)

    @override
    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self._engine.cursor() as connection:
                if self._try_attach(connection) and is_current_format(connection, self.path):
                    yield connection
                    return
        finally:
            self._engine.execute("DETACH DATABASE IF EXISTS file").fetchall()
        # The base class waits for the lock, migrates the file or raises the appropriate error.
        with super().read() as connection:
            yield connection

    def _try_attach(self, connection: Connection) -> bool:
        path_literal = quote_literal(f"duckdb:{format_file_name(self.path)}")
        try:
            connection.execute(f"ATTACH {path_literal} AS file (READ_ONLY); USE file").fetchall()
        except duckdb.Error:
            return False
        return True


def _copy_database(connection: Connection, target_path: Path) -> None:
    source_name = quote_identifier(fetch_value(connection, "SELECT current_database()"))
    connection.execute(
        f"""ATTACH {quote_literal(f"duckdb:{format_file_name(target_path)}")} AS "new.file";
        COPY FROM DATABASE {source_name} TO "new.file"; CHECKPOINT "new.file";"""
    )


def _delete_files(*paths: Path) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
