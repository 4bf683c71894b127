"""Executes queries and user-supplied SQL on a lexicon."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import duckdb

from subcatdb.errors import QueryError
from subcatdb.messages import Parameter
from subcatdb.query_language.ast import Identifier, Query, QueryKind
from subcatdb.query_language.clauses import Subquery
from subcatdb.query_language.compiler import compile_query
from subcatdb.query_language.context import CompilerContext
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.query_language.targets.examples import CONTEXT_COLUMNS
from subcatdb.result import MarkedText, Result, TextResult
from subcatdb.storage.database import Database
from subcatdb.storage.lexicon import ReadOnlyLexicon, ReadOnlyLexiconError
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.release_copies import open_release_copy
from subcatdb.storage.sql import (
    Connection,
    fetch_rows,
    normalise_nfc,
    run_cancellable,
    validate_text,
)
lazy from subcatdb.entries.examples import load_marks
lazy from subcatdb.entries.loader import show
lazy from subcatdb.output.concordance import Concordance
lazy from subcatdb.query_language.parser import parse_condition, parse_query

_MAX_MARKED_ROW_COUNT = 1000
_PATTERN_FILLER_VIEW = re.compile(r"FROM \(?(pattern_fillers|alternations) ")

_MODIFYING_STATEMENT_TYPES = ("INSERT", "UPDATE", "DELETE", "MERGE_INTO", "CREATE", "DROP", "ALTER")
_TEMPORARY_OBJECT = re.compile(r"\bcreate\s+(or\s+replace\s+)?temp", re.IGNORECASE)
# These can contain a write: EXPLAIN ANALYZE executes its statement, and any PIVOT is a MULTI.
_WRAPPER_STATEMENT_TYPES = ("EXPLAIN", "MULTI", "PRAGMA", "CALL")
_WRITE_KEYWORD = re.compile(
    r"\b(copy|export|attach|set|reset|install|load|create|insert|update|delete|drop|alter)\b",
    re.IGNORECASE,
)
# These open their file lazily, and DuckDB aborts the process if that is denied.
_LOGGING_FUNCTION = re.compile(r"\benable_(logging|profiling)\b", re.IGNORECASE)


class ReadOnlyError(QueryError):
    """A SQL statement would write, or access another file, although `write` is not set."""

    def __init__(self) -> None:
        super().__init__(
            t"SQL is read-only by default and cannot access other files. "
            t"To allow both, run `sql` with {Parameter('write', True)}."
        )


class InstanceMatches(NamedTuple):
    """The ascending ids of the instances that satisfy a condition, and notes on doubtful values."""

    instance_ids: list[int]
    notes: list[str]


def query(text: str, db: LexiconLocation = None) -> Result:
    """Run the query `text`, such as `verbs where frame = np:auf`, on the lexicon `db`.

    If `text` is only a verb, return its `Entry`. Raise `InvalidQueryError` if it is invalid.
    """
    text = normalise_nfc(text)
    with _add_query_text(text):
        return _execute_query(parse_query(text), resolve_lexicon(db))


def list_verbs(text: str, db: LexiconLocation = None) -> list[str]:
    """Return the distinct lemmas in the result of the query `text` on `db`, in row order."""
    result = query(text, db)
    if "lemma" not in result.columns:
        raise QueryError(f"The result of {text!r} has no column lemma. Use `verbs where …`.")
    return list(dict.fromkeys(result.column("lemma")))


def select_instance_ids(connection: Connection, condition: str) -> InstanceMatches:
    """Return the instances in `connection` that satisfy `condition`, the text after a `where`.

    Raise `InvalidQueryError` if `condition` is invalid.
    """
    condition = normalise_nfc(condition)
    context = CompilerContext(connection)
    with _add_query_text(condition):
        parsed_query = Query(QueryKind.EXAMPLES, where=parse_condition(condition))
        context.require_instances(0)
        predicate = InstanceSelection(parsed_query, context).compile_filter()
        notes = context.collect_notes()
    sql = f"SELECT instance_id FROM instances i WHERE {predicate} ORDER BY instance_id"
    return InstanceMatches([instance_id for (instance_id,) in fetch_rows(connection, sql)], notes)


def sql(text: str, db: LexiconLocation = None, write: bool = False) -> Result:
    """Run the SQL statements in `text` on the lexicon `db`, and return the rows of the last.

    Unless `write` is set, they can neither modify the lexicon nor access other files. A release
    cannot be modified in any case.
    """
    # NFC makes searches for umlauts match, but must not alter stored values or file names.
    text = validate_text(text) if write else normalise_nfc(text)
    lexicon = resolve_lexicon(db)
    if not write:
        with lexicon.read() as connection:
            result = run_cancellable(connection, _execute_read_only, text)
    elif isinstance(lexicon, Database):
        with lexicon.write() as connection:
            result = run_cancellable(connection, _execute_sql, text)
    else:
        with open_release_copy(lexicon, text) as connection:
            result = run_cancellable(connection, _execute_on_release, text, lexicon)
    result.notes += lexicon.notes
    return result


@contextmanager
def _add_query_text(text: str) -> Iterator[None]:
    """Add an excerpt of `text` to an `InvalidQueryError` that the block raises."""
    try:
        yield
    except InvalidQueryError as error:
        raise InvalidQueryError(error.reason, error.position, text) from None


def _execute_query(query: Query, lexicon: ReadOnlyLexicon) -> Result:
    if query.kind == QueryKind.ENTRY:
        (lemma,) = query.lemmas
        if not lemma.is_pattern and not query.explain:
            return show(lemma.text, lexicon)
        query = replace(query, kind=QueryKind.VERBS if lemma.is_pattern else QueryKind.VALENCY)
    with lexicon.read() as connection:
        result = run_cancellable(connection, _execute_table_query, query, lexicon)
    result.notes = [*lexicon.notes, *result.notes]
    return result


def _execute_table_query(connection: Connection, query: Query, lexicon: ReadOnlyLexicon) -> Result:
    context = CompilerContext(connection, lexicon.notes, isinstance(lexicon, Database))
    statement, subquery = compile_query(query, context)
    notes = context.collect_notes()
    if query.explain:
        return TextResult(["sql"], [(f"{statement};",)], notes=notes)
    rows = fetch_rows(connection, statement)
    if not rows and not notes:
        notes.append(_format_empty_result_note(query, context, statement))
    result = _create_result(query, subquery, rows, notes)
    if query.kind == QueryKind.EXAMPLES:
        if len(rows) <= _MAX_MARKED_ROW_COUNT:
            _add_marks(connection, result)
        if query.limit is None and len(rows) == subquery.default_limit:
            result.notes.append(f"The first {len(rows)}. Add `limit 100` or `limit all` for more.")
    return result


def _create_result(query: Query, subquery: Subquery, rows: list[tuple], notes: list[str]) -> Result:
    """Return the result, in which a terminal also shows the columns of `with` and `sort`."""
    shown_columns = {*query.with_, *(key.subject for key in query.sort)}
    hidden_columns = [
        name for name in subquery.hidden_columns if Identifier(name) not in shown_columns
    ]
    if shown_columns.isdisjoint(map(Identifier, CONTEXT_COLUMNS)):
        return Result(subquery.result_columns, rows, subquery.title, notes, hidden_columns)
    hidden_columns += [
        name for name in ("lemma", "frame", "text", "corpus") if Identifier(name) not in query.with_
    ]
    return Concordance(subquery.result_columns, rows, subquery.title, notes, hidden_columns)


def _format_empty_result_note(query: Query, context: CompilerContext, statement: str) -> str:
    hint = ""
    compared_columns = {word.column for word in context.references.words}
    if _PATTERN_FILLER_VIEW.search(statement) and _lacks_pattern_fillers(context):
        hint = " This release has no fillers by pattern; export it again from its lexicon."
    elif "head" in compared_columns:
        hint = " Fillers are lemmas, and nouns have a capital: filler a = Kaffee."
    elif "text" in compared_columns:
        hint = " A value matches the whole sentence: text = *Konsequenz*."
    elif query.kind == QueryKind.COMPOSITIONALITY and query.lemmas:
        hint = f" Only particle verbs have a score: compositionality where base = {query.lemmas[0]}"
    return f"Nothing matches.{hint}"


def _lacks_pattern_fillers(context: CompilerContext) -> bool:
    """Return whether the lexicon is a release of format 1 without sentences."""
    sql = "FROM pattern_fillers LIMIT 1"
    return not context.has_instances and not fetch_rows(context.connection, sql)


def _add_marks(connection: Connection, examples: Result) -> None:
    marks_by_instance = load_marks(connection, examples["instance_id"], examples["lemma"])
    marked_rows = (
        row | {"text": MarkedText(row["text"], marks_by_instance[row["instance_id"]])}
        for row in examples
    )
    examples.rows = [tuple(row.values()) for row in marked_rows]


def _execute_on_release(connection: Connection, text: str, release: ReadOnlyLexicon) -> Result:
    """Run `text` on a copy of `release`, unless it would appear to change the release."""
    for statement in connection.extract_statements(text):
        is_modifying = statement.type.name in _MODIFYING_STATEMENT_TYPES
        if is_modifying and not _TEMPORARY_OBJECT.search(statement.query):
            raise ReadOnlyLexiconError(release.path)
    return _execute_sql(connection, text)


def _execute_sql(connection: Connection, text: str) -> Result:
    if not connection.extract_statements(text):
        raise QueryError("Expected a SQL statement, such as: SELECT * FROM verbs")
    try:
        connection.execute(text)
    except duckdb.BinderException as error:
        column_match = re.search(r'Referenced column ("[^"]+") not found', str(error))
        if not column_match or column_match[1] not in text:
            raise
        raise QueryError(f"{error}\nIn SQL, string literals take 'single quotes'.") from error
    columns = [name for name, *_ in connection.description or ()]
    return Result(_disambiguate_columns(columns), connection.fetchall())


def _execute_read_only(connection: Connection, text: str) -> Result:
    # A read-only connection alone still lets SQL read and write other files.
    connection.execute("SET enable_external_access = false")
    try:
        if not all(map(_is_read_only, connection.extract_statements(text))):
            raise ReadOnlyError
        return _execute_sql(connection, text)
    except duckdb.PermissionException as error:
        raise ReadOnlyError from error


def _is_read_only(statement: duckdb.Statement) -> bool:
    if _LOGGING_FUNCTION.search(statement.query):
        return False
    if statement.type.name in _WRAPPER_STATEMENT_TYPES:
        return not _WRITE_KEYWORD.search(statement.query)
    return statement.type.name == "SELECT"


def _disambiguate_columns(names: list[str]) -> list[str]:
    """Append underscores to repeated `names`, which would collide as the keys of a row."""
    unique_names: list[str] = []
    for name in names:
        while name in unique_names:
            name += "_"
        unique_names.append(name)
    return unique_names
