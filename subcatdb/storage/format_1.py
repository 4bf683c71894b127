"""Support for format 1, which has no patterns.

A writable lexicon is migrated. A release or a read-only lexicon is presented through views.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path
from string import Template

import duckdb
lazy import pyarrow

from subcatdb.storage.compaction import MAX_RUN_INSTANCE_COUNT, append_counts, compact_counts
from subcatdb.storage.connections import CONNECTION_SETTINGS
from subcatdb.storage.sql import (
    Connection,
    fetch_value,
    quote_identifier,
    quote_literal,
    register_tables,
)
from subcatdb.storage.summaries import build_model_table_sql
from subcatdb.storage.views import (
    SCHEMA_DIRECTORY,
    View,
    build_derived_views_sql,
    build_view_sql,
    get_comments_sql,
    read_views,
)
lazy from subcatdb.valency.readings import build_reading_from_text
lazy from subcatdb.valency.signatures import ADVERBIALS

_SQL_DIRECTORY = SCHEMA_DIRECTORY / "format_1"

_CONVERTED_TABLES = ("meta", "instances", "complements")
_RECOMPUTED_TABLES = (
    *("pattern_counts", "filler_counts", "head_counts"),
    *("frame_tests", "preposition_tests", "expression_scores", "best_examples"),
)
_EXTENDED_VIEWS = ("patterns", "prepositions", "instances")


def migrate_format_1(connection: Connection, create_tables: Callable[[Connection], None]) -> None:
    """Upgrade the lexicon in `connection`. `create_tables` creates what it lacks of format 2."""
    connection.execute("SET enable_progress_bar = false; SET memory_limit = '2GB'")
    for name in _CONVERTED_TABLES:
        connection.execute(f"ALTER TABLE store.{name} RENAME TO old_{name}")
    for name in _RECOMPUTED_TABLES:
        connection.execute(f"DROP TABLE store.{name}")
    create_tables(connection)
    connection.execute(
        "INSERT INTO store.meta BY NAME SELECT format_version, next_sentence_id, next_instance_id, "
        "next_instance_id AS sorted_until FROM store.old_meta"
    )
    _convert_rows(connection)
    for name in _CONVERTED_TABLES:
        connection.execute(f"DROP TABLE store.old_{name}")
    compact_counts(connection)


def create_format_1_engine() -> Connection:
    """Return an empty in-memory database that is prepared for `upgrade_views`."""
    engine = duckdb.connect(config=CONNECTION_SETTINGS)
    engine.execute(
        f"CREATE SCHEMA stored; {_read_sql('macros')}"
        f"CREATE TABLE stored.referents AS {build_model_table_sql('referents')}"
    )
    engine.create_function("build_reading", build_reading_from_text, ["VARCHAR"] * 4, "VARCHAR")
    return engine


def upgrade_views(engine: Connection, sources: Mapping[View, str]) -> None:
    """Extend the views in `engine` to format 2. `sources` has the table expression of each."""
    names = {view.name for view in sources}
    statements = [
        f"CREATE VIEW stored.{view.name} AS FROM {source};"
        for view, source in sources.items()
        if view.name in _EXTENDED_VIEWS
    ]
    new_names = ["patterns", "prepositions", "valency", "pattern_fillers", "alternations"]
    statements.append(_read_sql("views"))
    if "instances" in names:
        new_names += ["instances", "pattern_examples"]
        statements.append(_read_sql("instance_views"))
    statements += [*map(get_comments_sql, new_names), build_derived_views_sql(names)]
    engine.execute("\n".join(statements))


@contextmanager
def read_format_1_file(path: Path, file_connection: Connection) -> Iterator[Connection]:
    """Provide the views of format 2 on the DuckDB file `path`, without writing to it.

    `file_connection` is open on `path`, and is closed. The result has the file attached as
    `file`, and can access no other.
    """
    with file_connection:
        views = read_views(file_connection)
    with create_format_1_engine() as engine:
        engine.execute(
            f"ATTACH {quote_literal(f'duckdb:{path.resolve()}')} AS file (READ_ONLY);"
            "SET enable_external_access = false"
        )
        sources = {view: f"file.main.{quote_identifier(view.name)}" for view in views}
        engine.execute("".join(starmap(build_view_sql, sources.items())))
        upgrade_views(engine, sources)
        yield engine


def _convert_rows(connection: Connection) -> None:
    connection.execute(_read_sql("macros").replace("REPLACE MACRO", "REPLACE TEMP MACRO"))
    rows_sql = Template(_read_sql("rows"))
    adverbials = pyarrow.table(
        list(map(list, zip(*ADVERBIALS, strict=True))), ["preposition", "grammatical_case", "head"]
    )
    next_instance_id = fetch_value(connection, "SELECT next_instance_id FROM store.meta")
    with register_tables(connection, adverbials=adverbials):
        for start in range(1, next_instance_id, MAX_RUN_INSTANCE_COUNT):
            stop = start + MAX_RUN_INSTANCE_COUNT
            connection.execute(rows_sql.substitute(start=start, stop=stop))
            append_counts(connection)
    for name in ("old_instances", "batch_instances", "batch_complements"):
        connection.execute(f"DROP TABLE IF EXISTS temp.{name}")


def _read_sql(name: str) -> str:
    return (_SQL_DIRECTORY / f"{name}.sql").read_text(encoding="utf-8")
