"""Compiles the clauses that apply to result rows: `with`, `having`, `sort` and `limit`.

They apply to the rows of a subquery, which have the alias `r`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import dedent, indent

from subcatdb.query_language.ast import (
    FRAME_COLUMNS,
    WHERE_FIELDS,
    Comparison,
    Identifier,
    Measure,
    Query,
    QueryKind,
    Value,
)
from subcatdb.query_language.context import CompilerContext
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import (
    OperandType,
    check_operator,
    compile_condition,
    compile_number_comparison,
    compile_text_match,
    join_or,
)
from subcatdb.query_language.selection import MEASURE_PREFIX
from subcatdb.query_language.values import resolve_name
from subcatdb.storage.sql import quote_identifier

RANDOM_SORT_KEY = Identifier("random")

_BOOLEAN_COLUMNS = ("significant", "governed")
_DESCENDING_NUMBER_PREFIXES = (
    *(MEASURE_PREFIX, "count", "share", "score", "log_", "pmi", "similarity", "low", "high"),
    *("example_score", "confidence"),
)
_ASCENDING_NUMBER_COLUMNS = ("cluster", "line", "instance_id", "random")
# A concordance is sorted by the words nearest to the keyword.
_SORT_EXPRESSIONS_BY_COLUMN = {
    "left": "array_to_string(list_reverse(string_split(r.left, ' ')), ' ')"
}
_MAX_LIMIT_DIGIT_COUNT = 15


@dataclass(frozen=True)
class Subquery:
    """The SELECT for one kind of query, before `having`, `sort` and `limit` are applied."""

    sql: str
    columns: Sequence[str]
    default_order: Sequence[str]
    """Columns that order the rows totally. A leading `-` means descending."""
    default_limit: int | None = None
    title: str = ""
    hidden_columns: Sequence[str] = ()
    """The ones of `columns` that a terminal omits unless the query refers to them."""
    optional_columns: Sequence[str] = ()
    """Columns that the target adds to `columns` if the query refers to them."""
    measures: Sequence[Measure] = ()
    """The measures that `sql` selects as measure_0, measure_1 and so on."""

    @property
    def result_columns(self) -> list[str]:
        """The column names of the final result."""
        return [*self.columns, *map(str, self.measures)]


def resolve_limit(query: Query, default: int | None) -> int | None:
    """Return the row limit of `query`: `default` if it has none, and None for `limit all`."""
    if query.limit is None:
        return default
    if query.limit.is_word("all"):
        return None
    text = query.limit.text
    if not (text.isascii() and text.isdigit() and len(text) <= _MAX_LIMIT_DIGIT_COUNT):
        raise InvalidQueryError('Expected a non-negative integer or "all".', query.limit.position)
    return int(text)


def compile_outer_select(subquery: Subquery, query: Query, context: CompilerContext) -> str:
    """Return the SQL that applies `with`, `having`, `sort` and `limit` of `query` to `subquery`."""
    for column in query.with_:
        _resolve_column(column, subquery)
    measure_columns = [
        f"{MEASURE_PREFIX}{index} AS {quote_identifier(str(measure))}"
        for index, measure in enumerate(subquery.measures)
    ]
    lines = [
        f"SELECT {', '.join([*(f'r.{column}' for column in subquery.columns), *measure_columns])}",
        f"FROM (\n{indent(dedent(subquery.sql).strip(), '    ')}\n) r",
    ]
    if query.having:
        compile_leaf = partial(_compile_having_comparison, context, subquery)
        lines.append(f"WHERE {compile_condition(query.having, compile_leaf)}")
    lines.append(f"ORDER BY {compile_order(subquery, query)}")
    if (limit := resolve_limit(query, subquery.default_limit)) is not None:
        lines.append(f"LIMIT {limit}")
    return "\n".join(lines)


def compile_order(subquery: Subquery, query: Query) -> str:
    """Return the ORDER BY list for the `sort` of `query` on the rows `r` of `subquery`."""
    descending_by_column: dict[str, bool] = {}
    for key in query.sort:
        is_random = query.kind == QueryKind.EXAMPLES and key.subject == RANDOM_SORT_KEY
        column = "random" if is_random else _resolve_column(key.subject, subquery)
        descending = _is_descending_by_default(column) if key.descending is None else key.descending
        descending_by_column.setdefault(column, descending)
    for column in subquery.default_order:
        descending_by_column.setdefault(column.removeprefix("-"), column.startswith("-"))
    return ", ".join(_compile_order_term(*item) for item in descending_by_column.items())


def join_columns(*columns: str) -> str:
    """Return `columns` as a SQL list."""
    return ", ".join(columns)


def format_partition(columns: Sequence[str]) -> str:
    """Return the window specification that partitions by `columns`, which may be empty."""
    return f"PARTITION BY {join_columns(*columns)}" if columns else ""


def _resolve_column(subject: Identifier | Measure, subquery: Subquery) -> str:
    if isinstance(subject, Measure):
        if subject not in subquery.measures:
            raise InvalidQueryError(
                f"{subject.name}(…) is supported for verbs, valency and frames.", subject.position
            )
        return f"{MEASURE_PREFIX}{subquery.measures.index(subject)}"
    columns = list(dict.fromkeys([*subquery.columns, *subquery.optional_columns]))
    if subject.name in WHERE_FIELDS and subject.name not in columns:
        raise InvalidQueryError(
            f'The result has no column {subject.name}; "where" filters instances. '
            f"Its columns are: {', '.join(columns)}.",
            subject.position,
        )
    return resolve_name(subject.name, columns, "column", subject.position)


def _get_column_type(column: str) -> OperandType:
    if column.startswith(_DESCENDING_NUMBER_PREFIXES) or column in _ASCENDING_NUMBER_COLUMNS:
        return OperandType.NUMBER
    return OperandType.BOOLEAN if column in _BOOLEAN_COLUMNS else OperandType.TEXT


def _compile_having_comparison(
    context: CompilerContext, subquery: Subquery, comparison: Comparison
) -> str:
    column = _resolve_column(comparison.subject, subquery)
    column_type = _get_column_type(column)
    check_operator(comparison, column_type)
    if column in FRAME_COLUMNS:
        return join_or(
            [
                compile_text_match(context, _truncate_frame(column, value), column, [value])
                for value in comparison.values
            ]
        )
    if column_type == OperandType.TEXT:
        return compile_text_match(context, f"r.{column}", column, comparison.values)
    if column_type == OperandType.BOOLEAN:
        return f"coalesce(r.{column}, false)"
    return compile_number_comparison(f"r.{column}", comparison)


def _truncate_frame(column: str, value: Value) -> str:
    """Return SQL for the frame `column` at the level of `value`, so that np matches np:auf."""
    if value.is_pattern or value.has_case:
        return f"r.{column}"
    separator = "." if ":" in value.text else ":"
    return f"split_part(r.{column}, '{separator}', 1)"


def _is_descending_by_default(column: str) -> bool:
    return _get_column_type(column) != OperandType.TEXT and column not in _ASCENDING_NUMBER_COLUMNS


def _compile_order_term(column: str, descending: bool) -> str:
    expression = _SORT_EXPRESSIONS_BY_COLUMN.get(column, f"r.{column}")
    collation = " COLLATE de" if _get_column_type(column) == OperandType.TEXT else ""
    return f"{expression}{collation}{' DESC' if descending else ''}"
