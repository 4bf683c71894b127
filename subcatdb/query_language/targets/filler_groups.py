"""The target `fillers … by group`. The nouns are clustered in Python and returned as literals."""

from collections import defaultdict
from typing import Any

from subcatdb.query_language.clauses import Subquery, join_columns
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import join_literals
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.storage.sql import fetch_rows
lazy from subcatdb.query_language.noun_groups import group_nouns, load_noun_vectors

NOUN_COUNT_PER_SLOT = 60
MAX_NOUN_COUNT = 20_000

_TYPICALITY_ORDER = "ORDER BY count > 1 DESC, log_dice DESC, head"


def build_filler_groups(
    selection: InstanceSelection, fillers_sql: str, keys: list[str]
) -> Subquery:
    """Cluster the most typical nouns in `fillers_sql`, for each combination of the columns `keys`.

    The result has a row for each group, or for each noun if `selection` is also grouped by head.
    """
    key_list = join_columns(*keys)
    rows = _load_grouped_nouns(selection, fillers_sql, keys)
    placeholder_row = (*len(keys) * [""], "", 0, 0, 0, "", 0)
    value_rows = ",\n                ".join(
        f"({join_literals(row)})" for row in rows or [placeholder_row]
    )
    nouns_sql = f"""
        WITH nouns AS (
            SELECT {", ".join(f"{key}::VARCHAR AS {key}" for key in keys)}, head, count,
                share::DOUBLE AS share, log_dice::DOUBLE AS log_dice, "group", rank
            FROM (VALUES {value_rows}
            ) nouns({key_list}, head, count, share, log_dice, "group", rank)
            WHERE count > 0
        )"""
    if "head" in selection.group_fields:
        sql = f"""{nouns_sql}
        SELECT *, sum(count) OVER (PARTITION BY {key_list}, "group") AS count_group FROM nouns"""
        columns = [*keys, "group", "head", "count", "share", "log_dice"]
        return Subquery(sql, columns, [*keys, "-count_group", "group", "-log_dice", "head"])
    sql = f"""{nouns_sql}
        SELECT {key_list}, "group", sum(count)::BIGINT AS count, round(sum(share), 9) AS share,
            string_agg(head, ', ' ORDER BY rank) AS fillers
        FROM nouns GROUP BY ALL"""
    columns = [*keys, "group", "count", "share", "fillers"]
    return Subquery(sql, columns, [*keys, "-count", "group"], hidden_columns=["group"])


def _load_grouped_nouns(
    selection: InstanceSelection, fillers_sql: str, keys: list[str]
) -> list[tuple[Any, ...]]:
    """Return rows of `keys`, head, count, share, log_dice, the group's name and the rank in it."""
    key_list = join_columns(*keys)
    sql = f"""
        SELECT {key_list}, head, count, share, log_dice
        FROM ({fillers_sql}) WHERE head_type = 'noun' AND head <> lower(head)
        QUALIFY row_number() OVER (PARTITION BY {key_list} {_TYPICALITY_ORDER})
            <= {NOUN_COUNT_PER_SLOT}
        {_TYPICALITY_ORDER} LIMIT {MAX_NOUN_COUNT + 1}"""
    rows = fetch_rows(selection.context.connection, sql)
    if len(rows) > MAX_NOUN_COUNT:
        raise InvalidQueryError(
            f'"by group" takes at most {MAX_NOUN_COUNT:,} nouns. Name a slot and a few verbs, '
            "as in: fillers a of aufgeben by group",
            selection.query.by[0].position,
        )
    rows_by_slot: dict[tuple[Any, ...], dict[str, tuple[Any, ...]]] = defaultdict(dict)
    for row in rows:
        rows_by_slot[row[: len(keys)]][row[len(keys)]] = row
    return [
        (*rows_by_noun[noun], group[0], rank)
        for rows_by_noun in rows_by_slot.values()
        for group in group_nouns(list(rows_by_noun), load_noun_vectors())
        for rank, noun in enumerate(group)
    ]
