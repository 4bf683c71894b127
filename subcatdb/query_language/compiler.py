"""Compiles a `Query` to SQL, using the builder of the subquery for its kind."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from subcatdb.entries.lookup import look_up_verb
from subcatdb.entries.suggestions import UnknownLemmaError
from subcatdb.frames import Slot
from subcatdb.query_language.ast import (
    Comparison,
    Condition,
    Connective,
    Identifier,
    Junction,
    Query,
    QueryKind,
    Value,
    ValueKind,
    build_equality,
    join_conditions,
    list_conjuncts,
)
from subcatdb.query_language.clauses import Subquery, compile_outer_select
from subcatdb.query_language.context import CompilerContext
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.query_language.targets import analyses, counts, fillers
from subcatdb.query_language.targets.comparisons import build_comparison
from subcatdb.query_language.targets.examples import build_examples
from subcatdb.query_language.targets.similarity import build_similar_verbs

_SUBQUERY_BUILDERS: dict[QueryKind, Callable[[InstanceSelection], Subquery]] = {
    QueryKind.VERBS: counts.build_verbs,
    QueryKind.VALENCY: counts.build_valency,
    QueryKind.FRAMES: counts.build_frames,
    QueryKind.PREPOSITIONS: counts.build_prepositions,
    QueryKind.FILLERS: fillers.build_fillers,
    QueryKind.EXPRESSIONS: fillers.build_expressions,
    QueryKind.EXAMPLES: build_examples,
    QueryKind.COMPARE: build_comparison,
    QueryKind.COMPARE_FILLERS: build_comparison,
    QueryKind.SIMILAR: build_similar_verbs,
    QueryKind.ALTERNATIONS: analyses.build_alternations,
    QueryKind.CLUSTERS: analyses.build_clusters,
    QueryKind.COMPOSITIONALITY: analyses.build_compositionality,
}


class CompiledQuery(NamedTuple):
    """The SQL of a query, and the subquery that describes its result."""

    sql: str
    subquery: Subquery


def compile_query(query: Query, context: CompilerContext) -> CompiledQuery:
    """Compile `query`, adding its references and notes to `context`."""
    if any(value.kind == ValueKind.PHRASE for value in query.lemmas):
        query = _resolve_phrases(query, context)
    subquery = _SUBQUERY_BUILDERS[query.kind](InstanceSelection(query, context))
    return CompiledQuery(compile_outer_select(subquery, query, context), subquery)


def _resolve_phrases(query: Query, context: CompilerContext) -> Query:
    """Rewrite `of sich freuen auf` as `of freuen where slot = r and pp = auf`."""
    lemmas: list[Value] = []
    alternatives: list[list[Condition]] = []
    for value in query.lemmas:
        tests: list[Condition] = []
        if value.kind == ValueKind.PHRASE:
            try:
                match = look_up_verb(context.connection, value.text, context.lexicon_notes)
            except UnknownLemmaError as error:
                raise InvalidQueryError(error.message, value.position) from None
            context.notes += match.notes
            value = Value(match.lemma, ValueKind.QUOTED, value.position)
            tests += [build_equality("slot", Slot.REFLEXIVE)] if match.is_reflexive else []
            tests += [build_equality("pp", match.preposition)] if match.preposition else []
        lemmas.append(value)
        alternatives.append(tests)
    if len(lemmas) > 1 and any(alternatives):
        disjuncts = [
            Junction(Connective.AND, (Comparison(Identifier("lemma"), "=", (lemma,)), *tests))
            for lemma, tests in zip(lemmas, alternatives, strict=True)
        ]
        alternatives = [[Junction(Connective.OR, tuple(disjuncts))]]
    where = join_conditions(Connective.AND, [*list_conjuncts(query.where), *alternatives[0]])
    return replace(query, lemmas=tuple(lemmas), where=where)
