"""The targets `compare` and `compare fillers`.

Two sides are compared with each other, in a column each. With more, each has rows of its own and
is compared with all the others together.
"""

from dataclasses import replace
from textwrap import indent
from typing import NamedTuple

from subcatdb.query_language.association import ContingencyTable
from subcatdb.query_language.ast import (
    Comparison,
    Connective,
    Identifier,
    Query,
    QueryKind,
    Value,
    join_conditions,
    list_conjuncts,
)
from subcatdb.query_language.clauses import Subquery, format_partition, join_columns
from subcatdb.query_language.context import CompilerContext
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import (
    compile_slot_filter,
    compile_text_match,
    join_and,
)
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.query_language.targets.fillers import compile_scored_fillers
from subcatdb.query_language.values import ROLE_SLOTS, parse_slot
from subcatdb.storage.sql import quote_literal

type _Side = dict[str, Value]
"""The values of `slot`, `lemma` and `corpus` that define one side, as far as they are given."""


class _Counts(NamedTuple):
    """A SELECT with a column `count`, whose rows are compared by `keys`."""

    sql: str
    keys: list[str]
    partition_keys: list[str]
    """The ones of `keys` within which shares are computed."""
    has_fillers: bool


def restrict_to_corpora(query: Query) -> Query:
    """Return `query` with the corpora of its `in` clause added to `where`."""
    corpus_tests = [Comparison(Identifier("corpus"), "=", query.corpora)] if query.corpora else []
    conditions = [*list_conjuncts(query.where), *corpus_tests]
    return replace(query, where=join_conditions(Connective.AND, conditions))


def build_comparison(selection: InstanceSelection) -> Subquery:
    """Rank the frames or fillers of `selection` by the log-likelihood ratio (G²) between sides."""
    query, context = selection.query, selection.context
    selection = InstanceSelection(restrict_to_corpora(query), context)
    value_lists = {"slot": query.slots, "lemma": query.lemmas, "corpus": query.corpora}
    varying_columns = [name for name, values in value_lists.items() if len(values) > 1]
    if varying_columns and all(len(value_lists[name]) == 2 for name in varying_columns):
        first_side, second_side = (
            {name: values[index] for name, values in value_lists.items() if values}
            for index in (0, -1)
        )
        counts = _select_counts(selection, varying_columns)
        return _compare_two_sides(context, counts, (first_side, second_side), varying_columns)
    side_column = _find_side_column(selection, varying_columns)
    return _compare_with_rest(_select_counts(selection, [side_column], side_column), side_column)


def _find_side_column(selection: InstanceSelection, varying_columns: list[str]) -> str:
    """Return the field whose values are the sides, unless the query lists exactly two sides."""
    query = selection.query
    if varying_columns in (["lemma"], ["corpus"]):
        return varying_columns[0]
    if varying_columns:
        raise InvalidQueryError(
            "Expected two sides, or a longer list of either verbs or corpora.", query.position
        )
    if "corpus" in selection.group_fields or any(value.is_pattern for value in query.corpora):
        return "corpus"
    if query.lemmas[0].is_pattern:
        return "lemma"
    raise InvalidQueryError(
        'Expected something to compare with: another verb, "in CORPUS, CORPUS" or "by corpus".',
        query.lemmas[0].position,
    )


def _select_counts(
    selection: InstanceSelection, varying_columns: list[str], side_column: str | None = None
) -> _Counts:
    """Return the counts in `selection`, which also have `varying_columns` to tell sides apart."""
    query = selection.query
    keys = [name for name in selection.group_fields if name != side_column]
    if query.kind == QueryKind.COMPARE:
        keys = keys or ["frame"]
        sql = f"""
            SELECT {join_columns(*dict.fromkeys([*keys, *varying_columns]))}, i.count
            FROM {selection.source}
            WHERE {selection.compile_filter()}"""
        return _Counts(sql, keys, [], has_fillers=False)
    if keys:
        selection.reject_grouping()
    groups = ["corpus"] if "corpus" in varying_columns else []
    if "slot" in varying_columns:
        if role := next(
            (slot for slot in query.slots if parse_slot(slot).slot in ROLE_SLOTS), None
        ):
            raise InvalidQueryError(f"Name a preposition in place of {role}.", role.position)
        groups += ["grammatical_case"] * any(slot.has_case for slot in query.slots)
    slot_keys = [] if "slot" in varying_columns else ["slot", "preposition"]
    sql = indent(compile_scored_fillers(selection, groups), "    ")
    return _Counts(sql, [*slot_keys, "head"], slot_keys, has_fillers=True)


def _compare_two_sides(
    context: CompilerContext, counts: _Counts, sides: tuple[_Side, _Side], columns: list[str]
) -> Subquery:
    """Compare `counts` between the two `sides`, which differ in `columns`."""
    predicates = [_compile_side(context, side, columns) for side in sides]
    if predicates[0] == predicates[1]:
        raise InvalidQueryError("The two sides are the same.", sides[1][columns[0]].position)
    # The sides must be disjoint, so what matches both counts for the more specific one.
    indexes = sorted((0, 1), key=lambda index: _rank_specificity(sides[index]))
    side_cases = " ".join(f"WHEN {predicates[index]} THEN {index + 1}" for index in indexes)
    label_1, label_2 = (
        quote_literal(" ".join(side[name].text for name in columns)) for side in sides
    )
    filler_aggregates = """, min(head_type) AS head_type,
                max(log_dice) FILTER (side = 1) AS log_dice_1,
                max(log_dice) FILTER (side = 2) AS log_dice_2"""
    window = f"OVER ({format_partition(counts.partition_keys)})"
    table = ContingencyTable("count_1::DOUBLE", "total_1", "(count_1 + count_2)", "total")
    sql = f"""
        WITH counts AS ({counts.sql}
        ), pairs AS (
            SELECT {join_columns(*counts.keys)},
                sum(CASE side WHEN 1 THEN count ELSE 0 END)::BIGINT AS count_1,
                sum(CASE side WHEN 2 THEN count ELSE 0 END)::BIGINT AS count_2
                {filler_aggregates if counts.has_fillers else ""}
            FROM (SELECT *, CASE {side_cases} END AS side FROM counts c)
            WHERE side IS NOT NULL
            GROUP BY ALL
        ), totals AS (
            SELECT *, (sum(count_1) {window})::DOUBLE AS total_1,
                (sum(count_2) {window})::DOUBLE AS total_2, total_1 + total_2 AS total
            FROM pairs
        )
        SELECT *, count_1 / nullif(total_1, 0) AS share_1, count_2 / nullif(total_2, 0) AS share_2,
            CASE {table.direction} WHEN 1 THEN {label_1} WHEN -1 THEN {label_2} END AS favours,
            {table.log_likelihood} AS log_likelihood
        FROM totals"""
    measure = "log_dice" if counts.has_fillers else "share"
    hidden_columns = ["head_type", "share_1", "share_2"] if counts.has_fillers else []
    result_columns = [*counts.keys, "count_1", f"{measure}_1", "count_2", f"{measure}_2"]
    result_columns += ["log_likelihood", "favours", *hidden_columns]
    if counts.partition_keys and "slot" in sides[0] and sides[0]["slot"].text.lower() != "p":
        hidden_columns += ["slot"] if sides[0]["slot"].text in ROLE_SLOTS else counts.partition_keys
    titles = [_describe_side(side) for side in sides]
    if any(sides[indexes[1]][name].is_pattern for name in columns):
        titles[indexes[1]] += f" (without {indexes[0] + 1})"
    title = f"1: {titles[0]}   2: {titles[1]}"
    order = ["-log_likelihood", *counts.keys]
    return Subquery(sql, result_columns, order, title=title, hidden_columns=hidden_columns)


def _compile_side(context: CompilerContext, side: _Side, columns: list[str]) -> str:
    return join_and(
        compile_slot_filter(context, "c", side[name])
        if name == "slot"
        else compile_text_match(context, f"c.{name}", name, [side[name]])
        for name in columns
    )


def _rank_specificity(side: _Side) -> tuple[int, int]:
    """Return a key that sorts literals before patterns, and longer values before shorter ones."""
    values = side.values()
    return sum(value.is_pattern for value in values), -sum(len(value.text) for value in values)


def _describe_side(side: _Side) -> str:
    templates = {"slot": "{} of", "lemma": "{}", "corpus": "in {}"}
    return " ".join(templates[name].format(value) for name, value in side.items())


def _compare_with_rest(counts: _Counts, side_column: str) -> Subquery:
    """Compare the `counts` of each value of `side_column` with those of all its other values."""
    keys = [*counts.keys, side_column]
    filler_aggregates = ", min(head_type) AS head_type, max(log_dice) AS log_dice"
    table = ContingencyTable("count::DOUBLE", "side_total", "key_total", "total")

    def sum_over(*columns: str) -> str:
        return f"(sum(count) OVER ({format_partition(columns)}))::DOUBLE"

    sql = f"""
        WITH counts AS ({counts.sql}
        ), cells AS (
            SELECT {join_columns(*keys)}, sum(count)::BIGINT AS count
                {filler_aggregates if counts.has_fillers else ""}
            FROM counts GROUP BY ALL
        ), totals AS (
            SELECT *, {sum_over(*counts.partition_keys, side_column)} AS side_total,
                {sum_over(*counts.keys)} AS key_total,
                {sum_over(*counts.partition_keys)} AS total
            FROM cells
        )
        SELECT *, count / side_total AS share,
            (key_total - count) / nullif(total - side_total, 0) AS share_rest,
            {table.signed_log_likelihood} AS log_likelihood
        FROM totals"""
    hidden_columns = ["log_dice", "head_type"] if counts.has_fillers else []
    columns = [*keys, "count", "share", "share_rest", "log_likelihood", *hidden_columns]
    return Subquery(sql, columns, ["-log_likelihood", *keys], hidden_columns=hidden_columns)
