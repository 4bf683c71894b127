"""Connections to DuckDB files, with retries while another process or thread has the file open."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Condition

import duckdb

from subcatdb.errors import DatabaseError
from subcatdb.output.cells import escape_surrogates
from subcatdb.progress import Progress, ignore_progress
from subcatdb.storage.lexicon import LexiconError
from subcatdb.storage.sql import Connection

CONNECTION_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.0.0",
    "python_enable_replacements": False,
    "autoinstall_known_extensions": False,
}

WRITE_ERRORS = (
    duckdb.IOException,
    duckdb.FatalException,
    duckdb.TransactionException,
    duckdb.OutOfMemoryException,
)
"""The exceptions with which DuckDB reports a full disk, exhausted memory or a failed commit."""

LOCK_TIMEOUT_SECONDS = 10.0
_LOCK_RETRY_INTERVAL_SECONDS = 0.05
_LOCK_REPORT_DELAY_SECONDS = 2.0
# Bounded, because the thread of a new reader may hold the connection that blocks the writer.
_WRITER_PRIORITY_TIMEOUT_SECONDS = 2.0

_LOCK_CONFLICT = re.compile(
    "Could not set lock|used by another process"  # Another process, on POSIX and on Windows.
    "|file handle conflict|with a different configuration"  # Another connection of this process.
)
_LOCK_OWNER = re.compile(r"(?:held|open) in\s+(.+? \(PID \d+\))")


class LexiconNotFoundError(LexiconError):
    """`path` does not exist."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, f"{path} does not exist; `subcatdb ingest` builds a lexicon.")


class NotALexiconError(LexiconError):
    """`path` is a file or directory of another kind. `reason` may say which."""

    def __init__(self, path: Path, reason: str = "") -> None:
        super().__init__(path, f"{path} is not a subcatdb lexicon{reason and ': '}{reason}.")


class LexiconLockedError(LexiconError):
    """The lock on `path` was not released within the timeout."""


class _WriterQueue:
    """The threads that wait to open a file for writing. Overlapping readers would starve them."""

    def __init__(self) -> None:
        self._writer_counts: Counter[Path] = Counter()
        self._condition = Condition()

    @contextmanager
    def register_writer(self, path: Path) -> Iterator[None]:
        with self._condition:
            self._writer_counts[path] += 1
        try:
            yield
        finally:
            with self._condition:
                self._writer_counts -= Counter([path])
                self._condition.notify_all()

    def wait_for_writers(self, path: Path) -> None:
        with self._condition:
            self._condition.wait_for(
                lambda: path not in self._writer_counts, _WRITER_PRIORITY_TIMEOUT_SECONDS
            )


_WRITER_QUEUE = _WriterQueue()


def format_file_name(path: Path) -> str:
    """Return a name of `path` for DuckDB, which accepts only UTF-8.

    The name is relative if the absolute path is not UTF-8.
    """
    file_name = str(path.resolve())
    if escape_surrogates(file_name) != file_name:
        file_name = os.path.relpath(file_name)
    if escape_surrogates(file_name) != file_name:
        raise LexiconError(
            path,
            f"DuckDB cannot open {path}, because that name is not UTF-8. Rename it, or run the "
            "command in its directory.",
        )
    return file_name


def connect_to_file(path: Path, read_only: bool) -> Connection:
    """Open or create the DuckDB file `path`, without retries or translation of errors."""
    file_name = format_file_name(path)
    # DuckDB names a catalogue after its file, which would make `store.x` ambiguous.
    if Path(file_name).name.lower().partition(".")[0] == "store":
        raise DatabaseError("DuckDB cannot open a lexicon file whose name is store; rename it.")
    # Without the prefix, DuckDB opens a file named *.csv as an in-memory database. With it, the
    # default temp_directory would include the prefix.
    settings = CONNECTION_SETTINGS | {"temp_directory": f"{file_name}.tmp"}
    return duckdb.connect(f"duckdb:{file_name}", read_only=read_only, config=settings)


def connect_with_retry(
    path: Path, read_only: bool, timeout: float | None = None, progress: Progress = ignore_progress
) -> Connection:
    """Open the existing file `path`, waiting up to `timeout` seconds for its lock.

    `timeout` defaults to `LOCK_TIMEOUT_SECONDS`. A long wait is reported to `progress`.
    """
    if not path.exists():
        raise LexiconNotFoundError(path)
    if not path.is_file():
        raise NotALexiconError(path)
    timeout = LOCK_TIMEOUT_SECONDS if timeout is None else timeout
    if read_only:
        _WRITER_QUEUE.wait_for_writers(path.resolve())
    with nullcontext() if read_only else _WRITER_QUEUE.register_writer(path.resolve()):
        return _poll_for_connection(path, read_only, timeout, progress)


def _poll_for_connection(
    path: Path, read_only: bool, timeout: float, progress: Progress
) -> Connection:
    start_time = time.monotonic()
    while True:
        try:
            return connect_to_file(path, read_only)
        except duckdb.Error as error:
            elapsed_seconds = time.monotonic() - start_time
            if not _LOCK_CONFLICT.search(str(error)) or elapsed_seconds >= timeout:
                raise _translate_connection_error(error, path) from error
            if elapsed_seconds > _LOCK_REPORT_DELAY_SECONDS:
                task = f"Waiting for {_get_lock_owner(error)} to close {path}"
                progress(task, elapsed_seconds, timeout)
        time.sleep(_LOCK_RETRY_INTERVAL_SECONDS)


def summarise_error(error: Exception) -> str:
    """Return the first line of the message of `error`, without a final full stop."""
    return str(error).splitlines()[0].rstrip(".")


def _translate_connection_error(error: duckdb.Error, path: Path) -> LexiconError:
    if _LOCK_CONFLICT.search(str(error)):
        return LexiconLockedError(
            path,
            f"{path} is in use by {_get_lock_owner(error)}. "
            "Close it there or wait until that program exits, then retry.",
        )
    if "not a valid DuckDB database" in str(error):
        return NotALexiconError(path)
    return LexiconError(path, f"Cannot open {path}: {summarise_error(error)}.")


def _get_lock_owner(error: duckdb.Error) -> str:
    match = _LOCK_OWNER.search(str(error))
    return match[1] if match else "another connection"
