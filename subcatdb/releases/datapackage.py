"""Writes a Frictionless data package: each view as Parquet and CSV, and a plain-text listing."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from subcatdb.output.writers import FORMULA_PREFIXES
from subcatdb.progress import Progress
from subcatdb.releases.card import write_card
from subcatdb.releases.citation import make_slug
from subcatdb.releases.destination import compute_checksum, write_text
from subcatdb.releases.extraction import Extract, qualify_name
from subcatdb.releases.forms import ExportForm
from subcatdb.storage.release_format import DESCRIPTOR_FILE_NAME, get_parquet_path
from subcatdb.storage.sql import Connection, quote_identifier, quote_literal
from subcatdb.storage.views import View

type Resource = dict[str, Any]

_LISTING_FILE_NAME = "lexicon.txt"
_FIELD_TYPES_BY_SQL_TYPE = {
    "BOOLEAN": "boolean",
    "DOUBLE": "number",
    "FLOAT": "number",
    "TIMESTAMP": "datetime",
}
_PROFILE_URL = "https://datapackage.org/profiles/2.0/datapackage.json"
_CSV_DIALECT = {"delimiter": ",", "lineTerminator": "\n", "skipInitialSpace": False}
# A spreadsheet may split a line at a delimiter other than the file's own.
_FORMULA_AFTER_DELIMITER = r"""([;,])([ "]*=|"*[+\-@][^(|!;,]{0,99}[(|!])"""
_CSV_OPTIONS = "FORMAT csv, HEADER, NEW_LINE '\\n', TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%SZ'"
_PARQUET_OPTIONS = (
    "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL {level}, WRITE_BLOOM_FILTER false"
)
_WRITER_THREAD_COUNT = 4
_DEFAULT_ZSTD_LEVEL = 3
_COMPACT_ZSTD_LEVEL = 19


def write_package(
    extract: Extract, output_directory: Path, compact: bool, progress: Progress
) -> None:
    """Write `extract` to `output_directory`. With `compact`, omit the CSV files and the listing."""
    # With several threads for one file, the boundaries of row groups would not be reproducible.
    extract.connection.execute("SET threads = 1")
    zstd_level = _COMPACT_ZSTD_LEVEL if compact else _DEFAULT_ZSTD_LEVEL

    def write_view(view: View) -> list[Resource]:
        with extract.connection.cursor() as connection:
            parquet_resource = _write_parquet(connection, view, output_directory, zstd_level)
            if compact:
                return [parquet_resource]
            return [_write_csv_resource(connection, view, output_directory), parquet_resource]

    resources = []
    with ThreadPoolExecutor(_WRITER_THREAD_COUNT) as executor:
        for view_count, view_resources in enumerate(executor.map(write_view, extract.views), 1):
            resources += view_resources
            progress("Writing", view_count, len(extract.views))
    if not compact:
        resources.append(_write_listing(extract, output_directory))
    write_card(extract, output_directory, ExportForm.PACKAGE)
    descriptor = {
        "$schema": _PROFILE_URL,
        "name": make_slug(extract.manifest.title),
        **extract.build_descriptor(),
        "resources": resources,
    }
    write_json(output_directory / DESCRIPTOR_FILE_NAME, descriptor)


def write_json(path: Path, value: Any) -> None:
    """Write `value` to `path` as indented JSON."""
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def write_csv(connection: Connection, query: str, path: Path) -> None:
    """Write the rows of the SQL `query` to `path`, with spreadsheet formulas escaped."""
    select_list = ", ".join(
        f"{_build_csv_expression(name, sql_type)} AS {quote_identifier(name)}"
        for name, sql_type, *_ in connection.execute(f"DESCRIBE {query}").fetchall()
    )
    _copy_to_file(connection, f"SELECT {select_list} FROM ({query})", path, _CSV_OPTIONS)


def _write_csv_resource(connection: Connection, view: View, output_directory: Path) -> Resource:
    relative_path = f"csv/{view.name}.csv"
    write_csv(connection, f"FROM {qualify_name(view)}", output_directory / relative_path)
    return {
        "name": view.name,
        "type": "table",
        "description": view.comment,
        **_describe_file(output_directory, relative_path, "text/csv"),
        "encoding": "utf-8",
        "dialect": _CSV_DIALECT,
        "schema": {"fields": _describe_fields(view)},
    }


def _build_csv_expression(column_name: str, sql_type: str) -> str:
    """Return SQL that escapes spreadsheet formulas in a column, as `output.writers` does."""
    name = quote_identifier(column_name)
    if sql_type != "VARCHAR":
        return name
    codes = ", ".join(str(ord(prefix)) for prefix in FORMULA_PREFIXES)
    escaped = f"regexp_replace({name}, '{_FORMULA_AFTER_DELIMITER}', '\\1''\\2', 'g')"
    text = f"if(contains({name}, ';') OR contains({name}, ','), {escaped}, {name})"
    return f"CASE WHEN unicode({name}) IN ({codes}) THEN '''' || {text} ELSE {text} END"


def _write_parquet(
    connection: Connection, view: View, output_directory: Path, zstd_level: int
) -> Resource:
    relative_path = get_parquet_path(view)
    options = _PARQUET_OPTIONS.format(level=zstd_level)
    path = output_directory / relative_path
    _copy_to_file(connection, f"FROM {qualify_name(view)}", path, options)
    return {
        "name": f"{view.name}-parquet",
        "description": view.comment,
        **_describe_file(output_directory, relative_path, "application/vnd.apache.parquet"),
        # `frictionless validate` checks no size or hash if the format has the longer name.
        "format": "pq",
        "view": {"name": view.name, "fields": _describe_fields(view)},
    }


def _write_listing(extract: Extract, output_directory: Path) -> Resource:
    sql = "SELECT lemma, frame, count FROM lexicon ORDER BY lemma, count DESC, frame"
    lines = (
        f"{lemma}\t{', '.join(f'{frame} ({count})' for _, frame, count in verb_rows)}\n"
        for lemma, verb_rows in groupby(extract.fetch_rows(sql), itemgetter(0))
    )
    write_text(output_directory / _LISTING_FILE_NAME, "".join(lines))
    return {
        "name": "listing",
        "description": "A line for each verb: its lemma, a tab, and its frames with their counts.",
        **_describe_file(output_directory, _LISTING_FILE_NAME, "text/plain"),
    }


def _copy_to_file(connection: Connection, query: str, path: Path, copy_options: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    connection.execute(f"COPY ({query}) TO {quote_literal(str(path))} ({copy_options})")


def _describe_file(output_directory: Path, relative_path: str, media_type: str) -> Resource:
    path = output_directory / relative_path
    return {
        "path": relative_path,
        "format": path.suffix.removeprefix("."),
        "mediatype": media_type,
        "bytes": path.stat().st_size,
        "hash": f"sha256:{compute_checksum(path)}",
    }


def _describe_fields(view: View) -> list[dict[str, str]]:
    return [
        {"name": column.name, "type": _get_field_type(column.type), "description": column.comment}
        for column in view.columns
    ]


def _get_field_type(sql_type: str) -> str:
    if sql_type.endswith(("INT", "INTEGER")):
        return "integer"
    return _FIELD_TYPES_BY_SQL_TYPE.get(sql_type, "string")
