"""Creation of the schema, and migration from earlier format versions."""

from collections.abc import Callable
from pathlib import Path

import duckdb

from subcatdb.storage.connections import NotALexiconError, summarise_error
from subcatdb.storage.lexicon import LexiconError
from subcatdb.storage.sql import Connection, fetch_value
from subcatdb.storage.views import SCHEMA_DIRECTORY
lazy from subcatdb.storage.format_1 import migrate_format_1

FORMAT_VERSION = 2

MIGRATIONS: dict[int, Callable[[Connection], object]] = {
    1: lambda connection: migrate_format_1(connection, _create_missing_objects),
}
"""Maps each earlier format version to the function that upgrades it to the next."""

_SCHEMA_FILE_NAMES = (
    *("tables.sql", "corpus.sql", "lexicon.sql", "valency.sql", "alternations.sql"),
    *("analyses.sql", "corrections.sql"),
)


class UnsupportedFormatError(LexiconError):
    """`path` has the format `version`, which is newer than `max_version` or was never released."""

    def __init__(self, path: Path, version: int, max_version: int) -> None:
        if version > max_version:
            message = (
                f"{path} was written by a newer subcatdb (format {version}; this version reads "
                f"up to {max_version}). Upgrade subcatdb to open it."
            )
        else:
            message = f"{path} has the unknown format version {version}."
        super().__init__(path, message)
        self.version = version


class MigrationError(LexiconError):
    """A migration of `path` failed and was rolled back."""


def create_schema(connection: Connection) -> None:
    """Create the tables and views of the current format in the empty database of `connection`."""
    connection.begin()
    _create_missing_objects(connection)
    connection.execute(f"INSERT INTO store.meta (format_version) VALUES ({FORMAT_VERSION})")
    connection.commit()


def is_current_format(connection: Connection, path: Path) -> bool:
    """Return whether the file `path`, open in `connection`, needs no migration."""
    return _read_format_version(connection, path) == FORMAT_VERSION


def migrate_schema(connection: Connection, path: Path) -> None:
    """Upgrade the file `path` to `FORMAT_VERSION` in one transaction.

    After an error the caller must close `connection`, which rolls the transaction back.
    """
    stored_version = _read_format_version(connection, path)
    if stored_version == FORMAT_VERSION:
        return
    try:
        connection.begin()
        for version in range(stored_version, FORMAT_VERSION):
            MIGRATIONS[version](connection)
        connection.execute(f"UPDATE store.meta SET format_version = {FORMAT_VERSION}")
        connection.commit()
    except duckdb.Error as error:
        raise MigrationError(
            path,
            f"{path} could not be migrated from format {stored_version} and is unchanged: "
            f"{summarise_error(error)}.",
        ) from error


def _create_missing_objects(connection: Connection) -> None:
    for file_name in _SCHEMA_FILE_NAMES:
        connection.execute((SCHEMA_DIRECTORY / file_name).read_text(encoding="utf-8"))


def _read_format_version(connection: Connection, path: Path) -> int:
    try:
        version = fetch_value(connection, "SELECT format_version FROM store.meta")
    except duckdb.CatalogException, duckdb.BinderException, ValueError:
        raise NotALexiconError(path, "it is a DuckDB file with a different schema") from None
    if version != FORMAT_VERSION and version not in MIGRATIONS:
        raise UnsupportedFormatError(path, version, FORMAT_VERSION)
    return version
