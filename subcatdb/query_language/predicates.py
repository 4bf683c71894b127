"""The SQL predicates that `where` and `having` are built from."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto

from subcatdb.query_language.ast import (
    FRAME_COLUMNS,
    Comparison,
    Condition,
    Junction,
    Negation,
    Value,
    ValueKind,
)
from subcatdb.query_language.context import (
    CASE_SENSITIVE_COLUMNS,
    PATTERN_COLUMNS,
    CompilerContext,
)
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.values import (
    ROLE_SLOTS,
    check_number_range,
    convert_to_like,
    parse_number,
    parse_slot,
)
from subcatdb.storage.sql import SqlValue, quote_literal

# These columns are matched regardless of letter case, but contain capitals, as in `S-dass`.
_MIXED_CASE_COLUMNS = (*FRAME_COLUMNS, *PATTERN_COLUMNS, "slot", "clause_type")
_NULLABLE_COLUMNS = (
    *("particle", "preposition", "grammatical_case", "favours", "pattern", "auxiliary"),
    *("correlate", "clause_type", "sense"),
)


class OperandType(Enum):
    """The type of a field or column, which determines the operators that it accepts."""

    BOOLEAN = auto()
    NUMBER = auto()
    TEXT = auto()


def join_or(predicates: Sequence[str]) -> str:
    """Return the disjunction of the SQL `predicates`."""
    return predicates[0] if len(predicates) == 1 else f"({' OR '.join(predicates)})"


def join_and(predicates: Iterable[str]) -> str:
    """Return the conjunction of the SQL `predicates`, omitting those that are `true`."""
    return " AND ".join(predicate for predicate in predicates if predicate != "true") or "true"


def join_literals(values: Iterable[SqlValue | None]) -> str:
    """Return `values` as comma-separated SQL literals."""
    return ", ".join("NULL" if value is None else quote_literal(value) for value in values)


def compile_condition(condition: Condition, compile_leaf: Callable[[Comparison], str]) -> str:
    """Return the predicate for `condition`, using `compile_leaf` for each comparison."""
    if isinstance(condition, Junction):
        predicates = (compile_condition(operand, compile_leaf) for operand in condition.operands)
        return "(" + f" {condition.connective.upper()} ".join(predicates) + ")"
    if isinstance(condition, Negation):
        return f"NOT ({compile_condition(condition.operand, compile_leaf)})"
    return compile_leaf(condition)


def compile_text_match(
    context: CompilerContext,
    expression: str,
    column: str,
    values: Sequence[Value],
    allow_like: bool = True,
) -> str:
    """Return a predicate that is true if the SQL `expression` matches any of `values`.

    `column` determines how the values are spelt. The predicate is never NULL, so NOT inverts it.
    Without `allow_like`, even a simple glob is compiled to a regular expression.
    """
    is_nullable = column in _NULLABLE_COLUMNS
    literals, predicates = [], []
    for value in values:
        if is_nullable and value.is_word("none"):
            predicates.append(f"{expression} IS NULL")
        elif value.is_pattern:
            predicates.append(
                _compile_wildcard_match(context, expression, column, value, allow_like)
            )
        else:
            literals.append(context.resolve_literal(column, value))
    if literals:
        operation = "IN ({})" if len(literals) > 1 else "= {}"
        predicates.append(f"{expression} {operation.format(join_literals(literals))}")
    if is_nullable and not any(value.is_word("none") for value in values):
        # Unlike coalesce, this form is evaluated inside the table scan.
        return f"({join_or(predicates)} AND {expression} IS NOT NULL)"
    return join_or(predicates)


def compile_number_comparison(expression: str, comparison: Comparison) -> str:
    """Return the predicate that applies `comparison` to the numeric SQL `expression`.

    The predicate is never NULL, so NOT inverts it.
    """
    for value in comparison.values:
        check_number_range(comparison.subject.name, value)
    numbers = join_literals(map(parse_number, comparison.values))
    operator = "IN" if len(comparison.values) > 1 else comparison.operator
    return f"({expression} {operator} ({numbers}) AND {expression} IS NOT NULL)"


def compile_slot_filter(context: CompilerContext, alias: str, slot: Value | None) -> str:
    """Return the predicate that the complement or filler `alias` is in `slot`.

    For the slots `loc` and `dir`, it must be a row of `pattern_fillers`.
    """
    if slot is None:
        return "true"
    slot_filter = parse_slot(slot)
    if slot_filter.slot in ROLE_SLOTS:
        return f"{alias}.pattern_slot = {quote_literal(slot_filter.slot)}"
    context.record_word("preposition", slot_filter.preposition, slot.position)
    return join_and(
        f"{alias}.{column} IS NULL"
        if text == "none"
        else f"{alias}.{column} = {quote_literal(text)}"
        for column, text in slot_filter._asdict().items()
        if text
    )


def check_operator(comparison: Comparison, operand_type: OperandType) -> None:
    """Raise if the operator of `comparison` is invalid for a subject of `operand_type`."""
    subject, position = comparison.subject, comparison.subject.position
    if operand_type == OperandType.BOOLEAN:
        if comparison.operator:
            raise InvalidQueryError(
                f"Write `{subject}` or `not {subject}`, with no value.", position
            )
    elif not comparison.operator:
        example = "voice = passive" if subject.name == "passive" else f"{subject} = …"
        raise InvalidQueryError(
            f"Expected a comparison after {subject}, such as {example}", position
        )
    elif operand_type == OperandType.TEXT and comparison.operator != "=":
        raise InvalidQueryError(
            f"{subject} does not support {comparison.operator}; use =, != or in.", position
        )


def _compile_wildcard_match(
    context: CompilerContext, expression: str, column: str, value: Value, allow_like: bool
) -> str:
    like_pattern = convert_to_like(value) if allow_like else None
    if like_pattern is None:
        regex = context.resolve_regex(column, value)
        return f"regexp_full_match({expression}, {quote_literal(regex)})"
    # LIKE is several times faster, and DuckDB applies it before joins and aggregates.
    if value.kind == ValueKind.WORD and column not in CASE_SENSITIVE_COLUMNS:
        like_pattern = like_pattern.lower()
        if column in _MIXED_CASE_COLUMNS:
            expression = f"lower({expression})"
    return f"{expression} LIKE {quote_literal(like_pattern)}"
