"""Lets SQL combine a release with the user's own files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from subcatdb.storage.connections import CONNECTION_SETTINGS
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.sql import Connection, list_view_names, quote_identifier, run_cancellable


@contextmanager
def open_release_copy(release: ReadOnlyLexicon, sql: str) -> Iterator[Connection]:
    """Provide an in-memory database with file access and the views of `release` that `sql` names.

    The views of a release are untrusted SQL, so they are evaluated in its own connection, which
    has no file access. Only their rows are copied.
    """
    words = set(re.findall(r"\w+", sql.lower()))
    with release.read() as source, duckdb.connect(config=CONNECTION_SETTINGS) as copy:
        for view_name in sorted(list_view_names(source) & words):
            copy.register(view_name, run_cancellable(source, _read_view, view_name))
        yield copy


def _read_view(connection: Connection, view_name: str) -> object:
    return connection.sql(f"FROM {quote_identifier(view_name)}").to_arrow_table()
