"""The target `examples`, which lists instances with their sentences."""

from dataclasses import replace

from subcatdb.query_language.ast import Identifier
from subcatdb.query_language.clauses import (
    RANDOM_SORT_KEY,
    Subquery,
    compile_order,
    join_columns,
    resolve_limit,
)
from subcatdb.query_language.example_keys import KEY_SQL
from subcatdb.query_language.selection import InstanceSelection

DEFAULT_EXAMPLE_COUNT = 20
CONTEXT_COLUMNS = ("left", "keyword", "right")

_HIDDEN_COLUMNS = (
    *("voice", "document", "line", "instance_id", "pattern", "sense", "confidence"),
    *(*CONTEXT_COLUMNS, "key"),
)
_OPTIONAL_COLUMNS = (
    *("base_frame", "case_frame", "particle", "base", "passive", "auxiliary", "correlate"),
    *("clause_type", "example_score"),
)
_SENTENCE_COLUMNS = ("text", "document", "line", "key", *CONTEXT_COLUMNS)


def build_examples(selection: InstanceSelection) -> Subquery:
    """List the instances in `selection`, the best examples first."""
    query = selection.query
    selection.reject_grouping()
    selection.context.require_instances(query.position)
    columns = ["lemma", "frame", "text", "corpus", *_HIDDEN_COLUMNS]
    columns += selection.list_requested(*_OPTIONAL_COLUMNS)
    subquery = Subquery(
        sql="",
        columns=columns,
        default_order=["-example_score", "instance_id"],
        default_limit=DEFAULT_EXAMPLE_COUNT,
        hidden_columns=_HIDDEN_COLUMNS,
        optional_columns=_OPTIONAL_COLUMNS,
    )
    instance_columns = dict.fromkeys(
        name for name in (*columns, "example_score") if name not in _SENTENCE_COLUMNS
    )
    matches_sql = f"""
            SELECT {join_columns(*instance_columns)}, sentence_id, span_start, span_end,
                hash(instance_id) AS random
            FROM instances i
            WHERE {selection.compile_filter()}"""
    limit = resolve_limit(query, DEFAULT_EXAMPLE_COUNT)
    instance_sort_keys = {RANDOM_SORT_KEY, *map(Identifier, instance_columns)}
    is_sorted_by_instance = all(key.subject in instance_sort_keys for key in query.sort)
    if limit is not None and not query.having and is_sorted_by_instance:
        # Limiting before the join avoids reading the text of all other sentences.
        matches_sql = f"""
            SELECT * FROM ({matches_sql}
            ) r ORDER BY {compile_order(subquery, query)} LIMIT {limit}"""
    sql = f"""
        WITH matches AS ({matches_sql}
        )
        SELECT matches.*, text, document, line, rtrim(text[:span_start]) AS "left",
            text[span_start + 1:span_end] AS keyword, ltrim(text[span_end + 1:]) AS "right",
            {KEY_SQL} AS key
        FROM matches JOIN sentences USING (sentence_id)"""
    return replace(subquery, sql=sql)
