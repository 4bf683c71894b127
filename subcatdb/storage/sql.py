"""Quoting and execution of SQL. User input reaches a statement only through this module."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
lazy from concurrent.futures import ThreadPoolExecutor, wait

lazy import duckdb
lazy import pyarrow

from subcatdb.errors import QueryError

type Connection = duckdb.DuckDBPyConnection
type SqlValue = str | int | float

_NUL_OR_SURROGATE = re.compile(r"[\x00\ud800-\udfff]")


def validate_text(text: str) -> str:
    """Return `text`, or raise `QueryError` if it contains a character that DuckDB rejects."""
    if _NUL_OR_SURROGATE.search(text):
        raise QueryError("The input contains bytes that are not UTF-8 text.")
    return text


def normalise_nfc(text: str) -> str:
    """Validate `text` and return it in NFC, the normal form of all stored text."""
    return unicodedata.normalize("NFC", validate_text(text))


def quote_literal(value: SqlValue) -> str:
    """Return `value` as a SQL literal."""
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


def quote_identifier(name: str) -> str:
    """Return `name` as a quoted SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def fetch_rows(connection: Connection, sql: str, values: Iterable[SqlValue] = ()) -> list[Any]:
    """Return the rows of `sql`, with `values` bound to the placeholders $1, $2 and so on."""
    if arguments := ", ".join(map(quote_literal, values)):
        # Binding through DuckDB's Python API imports numpy, which takes longer than most queries.
        connection.execute(f"PREPARE statement AS {sql}")
        sql = f"EXECUTE statement({arguments})"
    return connection.execute(sql).fetchall()


def fetch_rows_by_keys(connection: Connection, sql: str, keys: Iterable[SqlValue]) -> list[Any]:
    """Return the rows of `sql`, in which "{keys}" is replaced by the literals of `keys`."""
    literals = list(map(quote_literal, keys))
    if len(literals) == 1:
        # DuckDB propagates an equality through the joins of a view, but not a list of one value.
        sql = sql.replace("IN ({keys})", "= {keys}")
    return fetch_rows(connection, sql.replace("{keys}", ", ".join(literals))) if literals else []


def fetch_value(connection: Connection, sql: str) -> Any:
    """Return the result of `sql`, which must have exactly one row and one column."""
    ((value,),) = connection.execute(sql).fetchall()
    return value


def list_view_names(connection: Connection) -> set[str]:
    """Return the names of the public views in `connection`. A release omits some."""
    return {name for (name,) in connection.execute("SHOW TABLES").fetchall()}


def clone_connection(connection: Connection) -> Connection:
    """Return a second connection to the current database of `connection`, for another thread."""
    catalogue_name = fetch_value(connection, "SELECT current_database()")
    clone = connection.cursor()
    # A cursor starts in the default catalogue, not in an attached one.
    clone.execute(f"USE {quote_identifier(catalogue_name)}.main").fetchall()
    return clone


def run_cancellable[T](connection: Connection, function: Callable[..., T], *arguments: Any) -> T:
    """Call `function(connection, *arguments)`, and interrupt its statement on SIGINT.

    DuckDB may not handle a signal until the statement ends, so `function` runs in another thread.
    DuckDB's exceptions are raised as `QueryError`.
    """
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(function, connection, *arguments)
        try:
            while not future.done():
                wait([future], timeout=0.1)
            return future.result()
        except duckdb.Error as error:
            raise QueryError(str(error).strip()) from error
        finally:
            while not future.done():
                connection.interrupt()
                wait([future], timeout=0.01)


class _ArrowStreamProxy:
    """A releasable reference: DuckDB retains registered objects until the transaction ends."""

    def __init__(self, table: pyarrow.Table) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)


@contextmanager
def register_tables(connection: Connection, **tables: pyarrow.Table) -> Iterator[None]:
    """Register the Arrow `tables` as temporary views in `connection`, named by their keywords."""
    proxies = {name: _ArrowStreamProxy(table) for name, table in tables.items()}
    for name, proxy in proxies.items():
        connection.register(name, proxy)
    # No `finally`: after an error the transaction is aborted, and `unregister` would fail too.
    yield
    for name, proxy in proxies.items():
        connection.unregister(name)
        del proxy.table
