"""The stored format of a release: its manifest, its file names and its form as a DuckDB file."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import duckdb

from subcatdb.errors import DatabaseError
from subcatdb.storage.connections import CONNECTION_SETTINGS, WRITE_ERRORS, summarise_error
from subcatdb.storage.release_authors import Author
from subcatdb.storage.sql import Connection, quote_identifier, quote_literal
from subcatdb.storage.views import View, build_view_sql

RELEASE_FORMAT_VERSION = 2
DESCRIPTOR_FILE_NAME = "datapackage.json"

# A release has many small tables, each of which occupies at least one block.
_RELEASE_FILE_SETTINGS = CONNECTION_SETTINGS | {
    "memory_limit": "1GB",
    "default_block_size": "16384",
}

# The descriptor is a comment because reading one, unlike a view, executes no SQL from the file.
_DESCRIPTOR_SQL = """
SELECT comment FROM duckdb_tables() WHERE schema_name = 'store' AND table_name = 'release'
"""


@dataclass(frozen=True)
class Scope:
    """The subset of a lexicon that a release contains. The defaults exclude nothing."""

    min_count: int = 1
    queries: tuple[str, ...] = ()
    """Every verb of the release is in the result of each of these queries."""
    significant: bool = False
    max_fillers: int | None = None
    sentences: bool = True

    def intersect(self, other: Scope) -> Scope:
        """Return the scope that results from exporting with `other` from a release of this one."""
        return Scope(
            min_count=max(self.min_count, other.min_count),
            queries=self.queries + other.queries,
            significant=self.significant or other.significant,
            max_fillers=min(filter(None, (self.max_fillers, other.max_fillers)), default=None),
            sentences=self.sentences and other.sentences,
        )

    def describe_limits(self) -> list[str]:
        """Return a phrase for each restriction that applies."""
        limits = {
            f"verbs seen at least {self.min_count} times": self.min_count > 1,
            **{f"only the verbs of `{query}`": True for query in self.queries},
            "only significant frames, and queries give shares among those": self.significant,
            "no rare fillers or weak expressions": self.max_fillers is not None,
            "no sentences": not self.sentences,
        }
        return [description for description, is_active in limits.items() if is_active]


@dataclass(frozen=True)
class Manifest:
    """The metadata of a release, stored as the top level of a Frictionless descriptor."""

    title: str = "A subcategorisation lexicon of German verbs"
    version: str = ""
    description: str = ""
    licence: str | None = None
    """An SPDX identifier."""
    authors: tuple[Author, ...] = ()
    sources: tuple[str, ...] = ()
    scope: Scope = Scope()

    @property
    def licence_url(self) -> str:
        """The SPDX page of the licence."""
        return f"https://spdx.org/licenses/{self.licence}.html"

    def to_descriptor(self) -> dict[str, Any]:
        """Return the non-empty properties of the descriptor."""
        descriptor = {
            "title": self.title,
            "version": self.version,
            "description": self.description,
            "licenses": [{"name": self.licence, "path": self.licence_url}] if self.licence else [],
            "contributors": [author.to_contributor() for author in self.authors],
            "sources": [{"title": source} for source in self.sources],
            "subcatdb": {"format": RELEASE_FORMAT_VERSION, **asdict(self.scope)},
        }
        return {key: value for key, value in descriptor.items() if value}

    @classmethod
    def from_descriptor(cls, descriptor: Any) -> Self:
        """Parse `descriptor`. Raise LookupError, TypeError or ValueError if it is invalid."""

        def collect_values(list_key: str, item_key: str) -> tuple[str, ...]:
            return tuple(str(item[item_key]) for item in descriptor.get(list_key, ()))

        scope_properties = descriptor["subcatdb"]
        max_fillers = scope_properties["max_fillers"]
        return cls(
            title=str(descriptor["title"]),
            version=str(descriptor["version"]),
            description=str(descriptor.get("description", "")),
            licence=next(iter(collect_values("licenses", "name")), None),
            authors=tuple(map(Author.from_contributor, descriptor.get("contributors", ()))),
            sources=collect_values("sources", "title"),
            scope=Scope(
                min_count=int(scope_properties["min_count"]),
                queries=tuple(map(str, scope_properties["queries"])),
                significant=bool(scope_properties["significant"]),
                max_fillers=None if max_fillers is None else int(max_fillers),
                sentences=bool(scope_properties["sentences"]),
            ),
        )


def get_parquet_path(view: View) -> str:
    """Return the path of the Parquet file of `view`, relative to the data package."""
    return f"parquet/{view.name}.parquet"


@contextmanager
def create_release_file(path: Path) -> Iterator[Connection]:
    """Create the DuckDB file `path` without any views, and provide a connection to it."""
    try:
        with duckdb.connect(str(path), config=_RELEASE_FILE_SETTINGS) as connection:
            connection.execute("SET threads = least(current_setting('threads'), 4)")
            connection.execute("SET enable_progress_bar = false; CREATE SCHEMA store")
            yield connection
    except WRITE_ERRORS as error:
        raise DatabaseError(f"Cannot write the release: {summarise_error(error)}.") from error


def create_release_view(connection: Connection, view: View, query: str) -> None:
    """Store the rows of the SQL `query` in a private table, and create `view` on that table."""
    table_name = f"store.{quote_identifier(view.name)}"
    connection.execute(f"CREATE TABLE {table_name} AS {query}")
    connection.execute(build_view_sql(view, table_name))


def write_release_descriptor(connection: Connection, descriptor: Mapping[str, Any]) -> None:
    """Store `descriptor`, which identifies the file in `connection` as a release."""
    connection.execute(
        "CREATE TABLE store.release (unused BOOLEAN);"
        f"COMMENT ON TABLE store.release IS {quote_literal(json.dumps(descriptor))}"
    )


def read_release_descriptor(connection: Connection) -> str | None:
    """Return the JSON descriptor of the file in `connection`, or None if it is not a release."""
    rows = connection.execute(_DESCRIPTOR_SQL).fetchall()
    return rows[0][0] if rows else None
