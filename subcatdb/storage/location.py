"""Resolution of the `db` argument of public functions to a lexicon."""

import os
from pathlib import Path

from subcatdb.arguments import StrPath
from subcatdb.errors import DatabaseError
from subcatdb.messages import Parameter
from subcatdb.storage.connections import NotALexiconError
from subcatdb.storage.database import Database
from subcatdb.storage.lexicon import LexiconError, ReadOnlyLexicon, ReadOnlyLexiconError
from subcatdb.storage.release_format import DESCRIPTOR_FILE_NAME
from subcatdb.storage.release_reader import BundledLexicon, PackageRelease, open_release_file

DEFAULT_FILE_NAME = "lexicon.duckdb"

type LexiconLocation = StrPath | ReadOnlyLexicon | None
"""A database or release. None means $SUBCATDB, or `DEFAULT_FILE_NAME` if that is unset."""


def resolve_lexicon(db: LexiconLocation) -> ReadOnlyLexicon:
    """Return the database or release that `db` refers to, for reading.

    Fall back to the bundled lexicon only if neither `db` nor $SUBCATDB is set and the working
    directory has no entry named `DEFAULT_FILE_NAME`.
    """
    if (
        not isinstance(db, ReadOnlyLexicon)
        and not _get_explicit_path(db)
        and not os.path.lexists(DEFAULT_FILE_NAME)
        and BundledLexicon.DIRECTORY.is_dir()
    ):
        return BundledLexicon()
    return _resolve_without_fallback(db)


def resolve_database(db: LexiconLocation) -> Database:
    """Return the database that `db` refers to, for writing. Its file need not exist yet.

    Raise `ReadOnlyLexiconError` if `db` is a release.
    """
    lexicon = _resolve_without_fallback(db)
    if not isinstance(lexicon, Database):
        raise ReadOnlyLexiconError(lexicon.path)
    return lexicon


def _resolve_without_fallback(db: LexiconLocation) -> ReadOnlyLexicon:
    if isinstance(db, ReadOnlyLexicon):
        return db
    path = Path(_get_explicit_path(db) or DEFAULT_FILE_NAME)
    if path.name == DESCRIPTOR_FILE_NAME and path.exists():
        return PackageRelease(path.parent)
    if not path.is_dir():
        return open_release_file(path) or Database(path)
    if (path / DESCRIPTOR_FILE_NAME).exists():
        return PackageRelease(path)
    file_path = path / DEFAULT_FILE_NAME
    if release := open_release_file(file_path):
        return release
    if file_path.exists():
        raise LexiconError(path, f"{path} is a directory; pass the file {file_path}.")
    raise NotALexiconError(path, f"it is a directory with no {DESCRIPTOR_FILE_NAME}")


def _get_explicit_path(db: StrPath | None) -> StrPath | None:
    if db == "":
        raise DatabaseError(t"{Parameter('db')} is empty; pass the path of a lexicon.")
    return db or os.environ.get("SUBCATDB")
