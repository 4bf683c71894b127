"""Readers for releases, which are read-only exports with the public views of a lexicon.

A release is untrusted input, so its connection can access only the files of the release.
"""

import glob
import json
import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, override

import duckdb

from subcatdb.errors import DatabaseError, QueryError
from subcatdb.storage.connections import CONNECTION_SETTINGS, connect_with_retry, summarise_error
from subcatdb.storage.lexicon import LexiconError, ReadOnlyLexicon
from subcatdb.storage.migrations import UnsupportedFormatError
from subcatdb.storage.release_format import (
    DESCRIPTOR_FILE_NAME,
    RELEASE_FORMAT_VERSION,
    Manifest,
    get_parquet_path,
    read_release_descriptor,
)
from subcatdb.storage.sql import Connection, quote_literal, validate_text
from subcatdb.storage.views import (
    DERIVED_VIEWS,
    Column,
    View,
    build_derived_views_sql,
    build_view_sql,
)
lazy from subcatdb.storage.format_1 import (
    create_format_1_engine,
    read_format_1_file,
    upgrade_views,
)

_MAX_DESCRIPTOR_BYTE_COUNT = 10_000_000
_DESCRIPTOR_ERRORS = (LookupError, TypeError, ValueError, OverflowError, RecursionError, QueryError)
_READ_ERRORS = (
    duckdb.IOException,
    duckdb.InvalidInputException,
    duckdb.CatalogException,
    duckdb.BinderException,
    duckdb.PermissionException,
)
# DuckDB's exception has no attribute for the name of the missing table.
_MISSING_TABLE_MESSAGE = re.compile(r"Table with name \W?(\w+)\W? does not exist")


class CorruptReleaseError(LexiconError):
    """A file of the release at `path` is missing or unreadable, as `reason` describes."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, f"The release {path} is damaged: {reason}.")
        self.reason = reason


class InvalidDescriptorError(LexiconError):
    """The descriptor of `path` is malformed, or was not written by subcatdb."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, f"{path} is not a subcatdb release: its descriptor is invalid.")


class ExternalFileError(LexiconError):
    """The file `path` of a data package resolves to a location outside `directory`."""

    def __init__(self, path: Path, directory: Path) -> None:
        super().__init__(path, f"{path} resolves outside the release directory {directory}.")


class MissingViewError(QueryError):
    """A statement reads the view `view_name`, which the release omits."""

    def __init__(self, view_name: str, release_name: str) -> None:
        super().__init__(
            f"The view {view_name} is not in {release_name}. "
            "Query a lexicon built by `subcatdb ingest`."
        )
        self.view_name = view_name


class Release(ReadOnlyLexicon):
    """The release at `path`, described by the JSON text `descriptor`."""

    manifest: Manifest
    omitted_views: list[str]
    """The views of the original lexicon that were not exported."""

    def __init__(self, path: Path, descriptor: str | bytes) -> None:
        super().__init__(path)
        with _translate_descriptor_errors(path):
            self._descriptor = json.loads(descriptor)
            properties = self._descriptor["subcatdb"]
            if properties["format"] > RELEASE_FORMAT_VERSION:
                raise UnsupportedFormatError(path, properties["format"], RELEASE_FORMAT_VERSION)
            validate_text(json.dumps(self._descriptor, ensure_ascii=False))
            self.manifest = Manifest.from_descriptor(self._descriptor)
            self.omitted_views = [str(name) for name in properties["omitted"]]
            self.is_format_1 = properties["format"] == 1
        if self.is_format_1 and not self.has_sentences:
            self.omitted_views.append("pattern_examples")

    @property
    @override
    def notes(self) -> tuple[str, ...]:
        limits = "; ".join(self.manifest.scope.describe_limits())
        return (f"From {self._display_name}{': ' if limits else ''}{limits}.",)

    @property
    @override
    def has_sentences(self) -> bool:
        return self.manifest.scope.sentences

    @override
    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self._connect() as connection:
                yield connection
        except QueryError as error:
            match = _MISSING_TABLE_MESSAGE.search(str(error))
            name = match[1].lower() if match else ""
            source_name, _ = DERIVED_VIEWS.get(name, (name, ""))
            if match and source_name in self.omitted_views:
                raise MissingViewError(match[1], self._display_name) from error
            raise
        except _READ_ERRORS as error:
            raise CorruptReleaseError(self.path, summarise_error(error)) from error

    @override
    def has_stale_summaries(self, connection: Connection) -> bool:
        return False  # An export recomputes stale summaries first.

    @property
    def _display_name(self) -> str:
        return f'the release "{self.manifest.title}", version {self.manifest.version}'

    @abstractmethod
    def _connect(self) -> AbstractContextManager[Connection]:
        """Return a connection that has access only to the files of the release."""


class FileRelease(Release):
    """A release in one DuckDB file."""

    @override
    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        with connect_with_retry(self.path, read_only=True) as connection:
            connection.execute("SET enable_external_access = false")
            if self.is_format_1:
                with read_format_1_file(self.path, connection) as engine:
                    yield engine
            else:
                yield connection


class PackageRelease(Release):
    """A release in the Frictionless data package `directory`, read from its Parquet files."""

    def __init__(self, directory: Path) -> None:
        descriptor_path = _resolve_package_file(directory, DESCRIPTOR_FILE_NAME)
        if descriptor_path.stat().st_size > _MAX_DESCRIPTOR_BYTE_COUNT:
            reason = f"{DESCRIPTOR_FILE_NAME} exceeds {_MAX_DESCRIPTOR_BYTE_COUNT:,} bytes"
            raise CorruptReleaseError(directory, reason)
        super().__init__(directory, descriptor_path.read_bytes())
        self._engine: Connection | None = None

    @override
    def _connect(self) -> Connection:
        # The in-memory database locks no file, so it can stay open between reads.
        self._engine = self._engine or self._create_engine()
        return self._engine.cursor()

    def _create_engine(self) -> Connection:
        """Return an in-memory database with a view on each Parquet file."""
        views = self._parse_views()
        paths = [str(_resolve_package_file(self.path, get_parquet_path(view))) for view in views]
        # DuckDB treats every path as a glob, and checks access to both the glob and its matches.
        patterns = list(map(glob.escape, paths))
        engine = (
            create_format_1_engine()
            if self.is_format_1
            else duckdb.connect(config=CONNECTION_SETTINGS)
        )
        engine.execute(
            f"SET allowed_paths = [{', '.join(map(quote_literal, paths + patterns))}];"
            "SET parquet_metadata_cache = true; SET enable_external_access = false"
        )
        sources = {
            view: f"read_parquet({quote_literal(pattern)}, hive_partitioning = false)"
            for view, pattern in zip(views, patterns, strict=True)
        }
        for view, source in sources.items():
            try:
                engine.execute(build_view_sql(view, source))
            except duckdb.Error as error:
                reason = f"{get_parquet_path(view)} is not a Parquet file with the declared columns"
                raise CorruptReleaseError(self.path, reason) from error
        if self.is_format_1:
            upgrade_views(engine, sources)
        else:
            engine.execute(build_derived_views_sql([view.name for view in views]))
        return engine

    def _parse_views(self) -> list[View]:
        with _translate_descriptor_errors(self.path):
            views = [
                _parse_view(resource)
                for resource in self._descriptor["resources"]
                if "view" in resource
            ]
        if not {"verbs", "lexicon"} <= {view.name for view in views}:
            reason = f"{DESCRIPTOR_FILE_NAME} does not list the views verbs and lexicon"
            raise CorruptReleaseError(self.path, reason)
        return views


class BundledLexicon(PackageRelease):
    """The release that ships with subcatdb."""

    DIRECTORY = Path(__file__).parent.parent / "bundled"

    def __init__(self) -> None:
        super().__init__(self.DIRECTORY)

    @property
    @override
    def notes(self) -> tuple[str, ...]:
        (scope_note,) = super().notes
        return (f"{scope_note} `subcatdb ingest` builds your own.",)

    @property
    @override
    def _display_name(self) -> str:
        return "the bundled lexicon"


def open_release_file(path: Path) -> FileRelease | None:
    """Return the release in the file `path`, or None if it is not one or cannot be opened now."""
    try:
        status = path.stat()
        descriptor = _read_cached_descriptor(path.resolve(), status.st_ino, status.st_mtime_ns)
    except OSError, DatabaseError, duckdb.Error:
        return None
    return FileRelease(path, descriptor) if descriptor else None


@lru_cache(maxsize=16)
def _read_cached_descriptor(path: Path, inode: int, mtime_nanoseconds: int) -> str | None:
    """Connecting takes as long as most queries. `inode` and `mtime_nanoseconds` are cache keys."""
    with connect_with_retry(path, read_only=True, timeout=0) as connection:
        return read_release_descriptor(connection)


@contextmanager
def _translate_descriptor_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except _DESCRIPTOR_ERRORS as error:
        raise InvalidDescriptorError(path) from error


def _resolve_package_file(directory: Path, relative_path: str) -> Path:
    path = directory / relative_path
    if not path.is_file():
        raise CorruptReleaseError(directory, f"{relative_path} is missing")
    resolved_path = path.resolve()
    if not resolved_path.is_relative_to(directory.resolve()):
        raise ExternalFileError(path, directory)
    return resolved_path


def _parse_view(resource: Any) -> View:
    columns = tuple(
        Column(name=_parse_text(field["name"]), type="", comment=_parse_text(field["description"]))
        for field in resource["view"]["fields"]
    )
    return View(
        name=_parse_text(resource["view"]["name"]),
        comment=_parse_text(resource["description"]),
        columns=columns,
    )


def _parse_text(value: object) -> str:
    return validate_text(str(value))
