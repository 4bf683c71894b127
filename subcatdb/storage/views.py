"""Metadata of the public views, and the SQL that recreates a view in a release."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from subcatdb.storage.sql import Connection, quote_identifier, quote_literal

SCHEMA_DIRECTORY = Path(__file__).with_name("schema")

DERIVED_VIEWS = {
    "filler_verbs": ("fillers", "SELECT head, slot, preposition, lemma, count FROM main.fillers"),
    "heads": (
        "fillers",
        "SELECT head, sum(count)::BIGINT AS count FROM main.fillers GROUP BY head",
    ),
    "instance_fillers": (
        "complements",
        "SELECT lemma, c.* FROM main.complements c JOIN main.instances USING (instance_id)",
    ),
}
"""The views that only rearrange another, and that a release therefore does not store.

Each value is the name of the view that it needs, and its query.
"""

_COMMENT_STATEMENT = re.compile(r"^COMMENT ON \w+ (\w+)[\w.]* IS\s+'(?:[^']|'')*';", re.MULTILINE)
_VIEW_COLUMNS_SQL = """
SELECT v.view_name, coalesce(v.comment, ''), c.column_name, c.data_type, coalesce(c.comment, '')
FROM duckdb_views() v JOIN duckdb_columns() c ON c.table_oid = v.view_oid
WHERE v.database_name = current_database() AND v.schema_name = 'main' AND NOT v.internal
ORDER BY v.view_name, c.column_index
"""


class Column(NamedTuple):
    """A column of a public view. `type` is the name of its DuckDB type."""

    name: str
    type: str
    comment: str


class View(NamedTuple):
    """A public view."""

    name: str
    comment: str
    columns: tuple[Column, ...]

    def has_column(self, name: str) -> bool:
        """Return whether the view has the column `name`."""
        return any(column.name == name for column in self.columns)

    @property
    def needs_sentences(self) -> bool:
        """Whether the rows refer to individual sentences or instances."""
        return self.has_column("sentence_id") or self.has_column("instance_id")


def read_views(connection: Connection) -> list[View]:
    """Return the public views of `connection`, ordered by name."""
    columns_by_view = defaultdict(list)
    rows = connection.execute(_VIEW_COLUMNS_SQL).fetchall()
    for view_name, view_comment, column_name, column_type, column_comment in rows:
        column = Column(column_name, column_type, column_comment)
        columns_by_view[view_name, view_comment].append(column)
    return [
        View(name, comment, tuple(columns)) for (name, comment), columns in columns_by_view.items()
    ]


def build_derived_views_sql(stored_view_names: Collection[str]) -> str:
    """Return SQL that creates those `DERIVED_VIEWS` that `stored_view_names` are enough for."""
    return "".join(
        f"CREATE VIEW main.{name} AS {query};{get_comments_sql(name)}"
        for name, (source_name, query) in DERIVED_VIEWS.items()
        if source_name in stored_view_names
    )


def get_comments_sql(view_name: str) -> str:
    """Return the statements of the schema files that comment on `view_name` and its columns."""
    return "".join(_read_comment_statements()[view_name])


def build_view_sql(view: View, source: str) -> str:
    """Return SQL that creates `view`, with its comments, on the table expression `source`."""
    view_name = quote_identifier(view.name)
    comments = {quote_identifier(column.name): column.comment for column in view.columns}
    # DuckDB 1.x can read a view only if every column has an alias.
    select_list = ", ".join(f"{column_name} AS {column_name}" for column_name in comments)
    statements = [
        f"CREATE VIEW {view_name} AS SELECT {select_list} FROM {source};",
        f"COMMENT ON VIEW {view_name} IS {quote_literal(view.comment)};",
        *(
            f"COMMENT ON COLUMN {view_name}.{column_name} IS {quote_literal(comment)};"
            for column_name, comment in comments.items()
        ),
    ]
    return "".join(statements)


@cache
def _read_comment_statements() -> dict[str, list[str]]:
    statements = defaultdict(list)
    for path in SCHEMA_DIRECTORY.glob("*.sql"):
        for match in _COMMENT_STATEMENT.finditer(path.read_text(encoding="utf-8")):
            statements[match[1]].append(match[0])
    return statements
