"""Builds the query for the sentences that a result row counts."""

from collections.abc import Mapping
from typing import Any

from subcatdb.errors import QueryError
from subcatdb.query_language.ast import (
    GROUP_FIELDS,
    Condition,
    Connective,
    Junction,
    Query,
    QueryKind,
    Value,
    ValueKind,
    build_equality,
    join_conditions,
    list_conjuncts,
)
from subcatdb.query_language.targets.comparisons import restrict_to_corpora
from subcatdb.query_language.values import ROLE_SLOTS, parse_slot

type _Row = Mapping[str, Any]


def build_examples_query(query: Query, row: _Row) -> str:
    """Return the `examples` query for the instances counted in `row` of the result of `query`."""
    if query.explain or query.kind == QueryKind.EXAMPLES:
        raise QueryError("The last result has no counts to give examples for.")
    lemmas = query.lemmas
    conditions = list_conjuncts(restrict_to_corpora(query).where)
    has_phrase = any(value.kind == ValueKind.PHRASE for value in lemmas)
    if has_phrase and query.kind != QueryKind.ENTRY:
        conditions.append(build_equality("lemma", row["lemma"]))
    elif "lemma" in row:
        lemmas = (Value.from_literal(row["lemma"]),)
    conditions += [build_equality(name, row[name]) for name in _list_key_columns(query, row)]
    if query.kind == QueryKind.ALTERNATIONS:
        conditions += _list_alternation_conditions(row)
    elif "head" in row or "group" in row:
        conditions += _list_filler_conditions(query, row)
    elif "preposition" in row:
        pp = f"{row['preposition']}.{row['grammatical_case'] or 'none'}"
        conditions.append(build_equality("pp", pp))
    text = "examples"
    if lemmas:
        text += f" of {', '.join(map(str, lemmas))}"
    if conditions:
        text += f" where {join_conditions(Connective.AND, conditions)}"
    return text


def _list_key_columns(query: Query, row: _Row) -> list[str]:
    """Return the columns of `row`, other than the lemma, by which `query` groups instances."""
    if query.kind == QueryKind.ENTRY:
        return ["pattern" if "pattern" in row else "frame"]
    if query.kind == QueryKind.COMPOSITIONALITY:
        return []
    return [name for name in GROUP_FIELDS if name in row and name != "lemma"]


def _list_filler_conditions(query: Query, row: _Row) -> list[Condition]:
    heads = [row["head"]] if "head" in row else row["fillers"].split(", ")
    slots = list(query.slots)
    if "slot" in row and not any(slot.has_case for slot in slots):
        slots = [Value(f"p:{row['preposition']}" if row["preposition"] else row["slot"])]
    tests = tuple(build_equality("filler", *heads, slot=slot) for slot in slots)
    roles = [slot for value in query.slots if (slot := parse_slot(value).slot) in ROLE_SLOTS]
    return [
        *(build_equality("slot", role) for role in roles),
        Junction(Connective.OR, tests) if len(tests) > 1 else tests[0],
    ]


def _list_alternation_conditions(row: _Row) -> list[Condition]:
    """Select the instances of either pattern that have one of the moving fillers."""
    alternatives: list[Condition] = [build_equality("pattern", row["pattern_1"], row["pattern_2"])]
    for pattern in (row["pattern_1"].split(), row["pattern_2"].split()):
        # The PP of an alternation need not be governed, and is then not in the stored pattern.
        for slot in (slot for slot in pattern if slot.startswith("p:")):
            other_slots = " ".join(other for other in pattern if other != slot)
            tests = (build_equality("pattern", other_slots), build_equality("pp", slot[2:]))
            alternatives.append(Junction(Connective.AND, tests))
    pattern_test = (
        Junction(Connective.OR, tuple(alternatives)) if alternatives[1:] else alternatives[0]
    )
    return [pattern_test, build_equality("filler", *row["fillers"].split(", "))]
