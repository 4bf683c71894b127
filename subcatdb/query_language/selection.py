"""Compiles the clauses that select and group instances: `of`, `where` and `by`."""

from functools import cached_property

from subcatdb.query_language.ast import (
    FILLER_GROUP_FIELDS,
    GROUP_FIELDS,
    Comparison,
    Measure,
    Query,
    QueryKind,
    list_conjuncts,
)
from subcatdb.query_language.conditions import (
    INSTANCE_FIELDS,
    LEMMA_FIELDS,
    VERB_FIELDS,
    compile_instance_condition,
    list_tested_fields,
    resolve_field,
)
from subcatdb.query_language.context import CompilerContext
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import compile_text_match, join_and
from subcatdb.query_language.values import resolve_name

MEASURE_PREFIX = "measure_"


class InstanceSelection:
    """Compiles the `of`, `where` and `by` clauses and the measures of `query` in `context`."""

    def __init__(self, query: Query, context: CompilerContext) -> None:
        self.query = query
        self.context = context
        self.measures = [item for item in query.requested_columns if isinstance(item, Measure)]
        filler_fields = FILLER_GROUP_FIELDS if query.kind == QueryKind.FILLERS else ()
        self.group_fields = list(
            dict.fromkeys(
                resolve_name(field.name, (*GROUP_FIELDS, *filler_fields), "field", field.position)
                for field in query.by
            )
        )
        conditions = [query.where, *(measure.condition for measure in self.measures)]
        self.tested_fields = set().union(*map(list_tested_fields, conditions))

    @property
    def source(self) -> str:
        """The relation `i`, with a column `count`: counts if they suffice, or else instances."""
        if INSTANCE_FIELDS.isdisjoint([*self.tested_fields, *self.group_fields]):
            return "patterns i"
        return self.instance_source

    @property
    def instance_source(self) -> str:
        """The relation `i` of individual instances, with a column `count`."""
        if "document" not in self.group_fields:
            return "(SELECT *, 1 AS count FROM instances) i"
        self.context.require_instances(self.query.by[0].position)
        return (
            "(SELECT instances.*, document, 1 AS count "
            "FROM instances JOIN sentences USING (sentence_id)) i"
        )

    @cached_property
    def lemma_scope(self) -> str:
        """A predicate on the unqualified column `lemma` that `of` and `where` imply."""
        return join_and([self.compile_lemma_filter(None), *self.compile_conjuncts_on("lemma")])

    def compile_conjuncts_on(self, column: str) -> list[str]:
        """Return the equalities on the unqualified text `column` that `where` requires."""
        return [
            compile_text_match(self.context, column, column, conjunct.values)
            for conjunct in list_conjuncts(self.query.where)
            if isinstance(conjunct, Comparison)
            and conjunct.values
            and resolve_field(conjunct) == column
        ]

    def get_verb_source(self, view_name: str) -> str:
        """Return the view `view_name` as `i`, with `particle` and `base` if they are tested.

        They are those of the more frequent reading of a verb such as *übersetzen*.
        """
        if self.tested_fields.isdisjoint(VERB_FIELDS - LEMMA_FIELDS):
            return f"{view_name} i"
        return f"({view_name} JOIN (SELECT lemma, particle, base FROM verbs) USING (lemma)) i"

    def compile_lemma_filter(self, alias: str | None = "i") -> str:
        """Return the predicate of the `of` clause on the row `alias`, or unqualified if None."""
        if not self.query.lemmas:
            return "true"
        expression = f"{alias}.lemma" if alias else "lemma"
        return compile_text_match(self.context, expression, "lemma", self.query.lemmas)

    def compile_where(self) -> str:
        """Return the predicate of the `where` clause, for any verb."""
        return compile_instance_condition(self.context, self.query.where)

    def compile_filter(self) -> str:
        """Return the predicate of the `of` and `where` clauses together."""
        predicate = compile_instance_condition(self.context, self.query.where, self.lemma_scope)
        return join_and([self.compile_lemma_filter(), predicate])

    def compile_aggregates(self) -> str:
        """Return the select list for the count and the measures of a group."""
        aggregates = ["sum(i.count)::BIGINT AS count"]
        lists_only_its_verbs = self.query.kind != QueryKind.CLUSTERS
        lemma_scope = self.lemma_scope if lists_only_its_verbs else "true"
        for index, measure in enumerate(self.measures):
            predicate = compile_instance_condition(self.context, measure.condition, lemma_scope)
            match_count = f"sum(CASE WHEN {predicate} THEN i.count ELSE 0 END)"
            conversion = " / sum(i.count)" if measure.name == "share" else "::BIGINT"
            aggregates.append(f"{match_count}{conversion} AS {MEASURE_PREFIX}{index}")
        return ", ".join(aggregates)

    def list_requested(self, *column_names: str) -> list[str]:
        """Return those of `column_names` that `with`, `having` or `sort` refer to."""
        requested_names = {str(column) for column in self.query.requested_columns}
        return [name for name in column_names if name in requested_names]

    def reject_grouping(self) -> None:
        """Raise if the query has a `by` clause."""
        if self.query.by:
            raise InvalidQueryError(
                f'{self.query.kind} does not support "by".', self.query.by[0].position
            )
