"""The targets that list words: `fillers` and `expressions`."""

from collections.abc import Sequence

from subcatdb.query_language.ast import FILLER_GROUP_FIELDS
from subcatdb.query_language.clauses import Subquery, join_columns
from subcatdb.query_language.conditions import LEMMA_FIELDS, VERB_FIELDS
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import (
    compile_slot_filter,
    join_and,
    join_or,
)
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.query_language.targets.filler_groups import build_filler_groups
from subcatdb.query_language.values import ROLE_SLOTS, parse_slot

SLOT_KEY = ("lemma", "slot", "preposition")


def build_fillers(selection: InstanceSelection) -> Subquery:
    """List the words in the slots of the instances in `selection`."""
    groups = [
        name for name in selection.group_fields if name not in ("lemma", *FILLER_GROUP_FIELDS)
    ]
    keys = [*SLOT_KEY, *groups]
    sql = compile_scored_fillers(selection, groups)
    if "group" in selection.group_fields:
        return build_filler_groups(selection, sql, keys)
    columns = [*keys, "head", "head_type", "count", "share", "log_dice"]
    # These span several prepositions, and log_dice is inflated for the rare ones.
    is_role = any(parse_slot(slot).slot in ROLE_SLOTS for slot in selection.query.slots)
    order = ["lemma", *groups, "-count" if is_role else "-log_dice", "slot", "preposition", "head"]
    return Subquery(sql, columns, order, hidden_columns=["head_type"])


def compile_scored_fillers(selection: InstanceSelection, groups: Sequence[str]) -> str:
    """Return a SELECT of the fillers in `selection`, counted by verb, slot and `groups`."""
    query, context = selection.query, selection.context
    slots = list(map(parse_slot, query.slots))
    role_slots = [value for value in query.slots if parse_slot(value).slot in ROLE_SLOTS]
    # Without instances, the particle and base of the verb's more frequent reading must do.
    verb_fields = LEMMA_FIELDS if context.has_instances else VERB_FIELDS
    fields = (selection.tested_fields - verb_fields | set(groups)) - {"grammatical_case"}
    instance_predicate = selection.compile_filter()

    def compile_slot_predicate(alias: str) -> str:
        return join_or(
            [compile_slot_filter(context, alias, slot) for slot in query.slots or [None]]
        )

    if not (fields or groups or role_slots or any(slot.grammatical_case for slot in slots)):
        source = selection.get_verb_source("fillers")
        predicate = join_and([instance_predicate, compile_slot_predicate("i")])
        return f"SELECT *, probability AS share FROM {source} WHERE {predicate}"
    if fields <= {"pattern"}:
        alias, source = "i", selection.get_verb_source("pattern_fillers")
    elif role_slots:
        raise InvalidQueryError(
            f"The fillers of {role_slots[0]} can be restricted only by verb and pattern. "
            f"Write: fillers p … where slot = {role_slots[0]}",
            role_slots[0].position,
        )
    else:
        alias, source = "f", _join_complements(selection)
    keys = join_columns(*SLOT_KEY, *groups)
    # The restriction keeps a fraction of the slot. A word's first occurrence counts only as that
    # fraction, and the rest of the score is that of the whole slot. Otherwise a word that was seen
    # once in the corpus would outrank the typical ones.
    return f"""
        WITH pairs AS (
            SELECT {keys}, head, min(head_type) AS head_type, sum(i.count)::BIGINT AS count,
                sum(sum(i.count)) OVER (PARTITION BY {keys}) AS slot_count
            FROM {source}
            WHERE {join_and([instance_predicate, compile_slot_predicate(alias)])}
            GROUP BY {keys}, head
        ), whole_slots AS (
            SELECT * FROM fillers WHERE {selection.lemma_scope}
        )
        SELECT p.*, p.count / slot_count AS share, w.log_dice + log2(
            (p.count - 1 + least(1, slot_count / round(w.count / w.probability))) / w.count
        ) AS log_dice
        FROM pairs p LEFT JOIN whole_slots w ON p.lemma = w.lemma AND p.slot = w.slot
            AND p.head = w.head AND p.preposition IS NOT DISTINCT FROM w.preposition"""


def _join_complements(selection: InstanceSelection) -> str:
    """Return the instances `i` joined with their complements `f`."""
    selection.context.require_instances(selection.query.position)
    complements = f"SELECT * EXCLUDE (lemma) FROM instance_fillers WHERE {selection.lemma_scope}"
    return f"{selection.instance_source} JOIN ({complements}) f USING (instance_id)"


def build_expressions(selection: InstanceSelection) -> Subquery:
    """List the fixed expressions, counted among the instances in `selection`."""
    selection.reject_grouping()
    verb_fields = LEMMA_FIELDS if selection.context.has_instances else VERB_FIELDS
    if selection.tested_fields <= verb_fields:
        source = selection.get_verb_source("expressions")
        sql = f"SELECT * FROM {source} WHERE {selection.compile_filter()}"
    else:
        is_by_pattern = selection.tested_fields <= verb_fields | {"pattern"}
        source = (
            selection.get_verb_source("pattern_fillers")
            if is_by_pattern
            else _join_complements(selection)
        )
        sql = f"""
        WITH pairs AS (
            SELECT {join_columns(*SLOT_KEY)}, head, sum(i.count)::BIGINT AS count
            FROM {source}
            WHERE head_type = 'noun' AND {selection.compile_filter()}
            GROUP BY ALL
        )
        SELECT p.*, e.expression, e.score
        FROM pairs p JOIN (SELECT * FROM expressions WHERE {selection.lemma_scope}) e
        ON p.lemma = e.lemma AND p.slot = e.slot AND p.head = e.head
            AND p.preposition IS NOT DISTINCT FROM e.preposition"""
    hidden_columns = ["slot", "preposition", "head"]
    columns = ["lemma", "expression", *hidden_columns, "count", "score"]
    return Subquery(sql, columns, ["-score", *SLOT_KEY, "head"], hidden_columns=hidden_columns)
