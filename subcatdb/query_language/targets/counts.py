"""The targets that count instances: `verbs`, `valency`, `frames` and `preps`."""

from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from subcatdb.frames import Slot
from subcatdb.query_language.association import ContingencyTable
from subcatdb.query_language.ast import FRAME_COLUMNS, Comparison, list_conjuncts
from subcatdb.query_language.clauses import Subquery, format_partition, join_columns
from subcatdb.query_language.conditions import (
    LEMMA_FIELDS,
    VERB_FIELDS,
    compile_filler_comparison,
    compile_instance_condition,
    list_tested_fields,
)
from subcatdb.query_language.predicates import join_and
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.query_language.values import parse_slot

SCORE_COLUMNS = ("log_likelihood", "log_dice", "pmi")


class _FilteredSource(NamedTuple):
    source: str
    predicate: str


def build_verbs(selection: InstanceSelection) -> Subquery:
    """Count the instances in `selection` by verb, with the association scores that it requests."""
    keys = ["lemma", *(name for name in selection.group_fields if name != "lemma")]
    corpus_keys = ["corpus"] if "corpus" in keys else []
    total_keys = join_columns("lemma", *corpus_keys)
    scores = selection.list_requested(*SCORE_COLUMNS)
    # A score compares a verb with all others, so `of` must not restrict what is counted.
    lemma_predicate = "true" if scores else selection.compile_lemma_filter()
    source, predicate = _filter_filler_counts(selection, lemma_predicate) or _FilteredSource(
        selection.source, selection.compile_where() if scores else selection.compile_filter()
    )
    sql = f"""
        WITH matches AS (
            SELECT {join_columns(*keys)}, {selection.compile_aggregates()}
            FROM {source}
            WHERE {predicate}
            GROUP BY ALL
        ), totals AS (
            SELECT {total_keys}, sum(count)::DOUBLE AS verb_total,
                sum(verb_total) OVER ({format_partition(corpus_keys)}) AS total
            FROM patterns i WHERE {lemma_predicate} GROUP BY {total_keys}
        )
        SELECT *, count / verb_total AS share FROM matches JOIN totals USING ({total_keys})"""
    if scores:
        sql = _add_scores(selection, sql, [name for name in keys if name not in VERB_FIELDS])
    return Subquery(
        sql,
        [*keys, "count", "share", *scores],
        ["-count", *keys],
        optional_columns=SCORE_COLUMNS,
        measures=selection.measures,
    )


def _add_scores(selection: InstanceSelection, sql: str, groups: Sequence[str]) -> str:
    """Score the rows of `sql`. Each combination of `groups` is a condition of its own."""
    table = ContingencyTable("count::DOUBLE", "verb_total", "match_total", "total")
    return f"""
        SELECT *, {table.log_dice} AS log_dice,
            {table.pmi} AS pmi,
            {table.signed_log_likelihood} AS log_likelihood
        FROM (
            SELECT *, (sum(count) OVER ({format_partition(groups)}))::DOUBLE AS match_total
            FROM ({indent(sql, "        ")}
            )
        ) i
        WHERE {selection.compile_lemma_filter()}"""


def _filter_filler_counts(
    selection: InstanceSelection, lemma_predicate: str
) -> _FilteredSource | None:
    """Evaluate a single `filler` condition on counts of fillers, or return None."""
    context = selection.context
    if (
        selection.tested_fields - VERB_FIELDS != {"filler"}
        or selection.group_fields
        or selection.measures
    ):
        return None
    conjuncts = list_conjuncts(selection.query.where)
    other_conjuncts = [item for item in conjuncts if list_tested_fields(item) <= VERB_FIELDS]
    comparison, *other_filler_conjuncts = (c for c in conjuncts if c not in other_conjuncts)
    if other_filler_conjuncts or not isinstance(comparison, Comparison):
        return None
    slot = parse_slot(comparison.slot) if comparison.slot else None
    # Otherwise an instance can have several matching fillers, so instances give better counts.
    matches_one_filler = (
        slot is not None
        and (slot.slot != Slot.PREPOSITIONAL or slot.preposition)
        and not any(value.is_pattern for value in comparison.values)
        and selection.tested_fields <= LEMMA_FIELDS | {"filler"}
    )
    is_exact = matches_one_filler and context.has_complete_counts
    if (slot and slot.grammatical_case) or (context.has_instances and not is_exact):
        return None
    predicates = [
        lemma_predicate,
        compile_filler_comparison(context, "i", comparison),
        *(compile_instance_condition(context, conjunct) for conjunct in other_conjuncts),
    ]
    return _FilteredSource(selection.get_verb_source("filler_verbs"), join_and(predicates))


def build_valency(selection: InstanceSelection) -> Subquery:
    """Count the instances in `selection` by pattern, with the reading of each."""
    return _count_by_level(selection, ["pattern"], "valency", "pattern", "reading")


def build_frames(selection: InstanceSelection) -> Subquery:
    """Count the instances in `selection` by frame, with the significance of each."""
    levels = [name for name in selection.group_fields if name in FRAME_COLUMNS] or ["frame"]
    return _count_by_level(selection, levels, "lexicon", "frame", "significant")


def _count_by_level(
    selection: InstanceSelection, levels: list[str], view_name: str, view_key: str, view_column: str
) -> Subquery:
    """Count by `levels`. If rows have a lemma and `view_key`, add `view_column` of `view_name`."""
    groups = [name for name in _list_partition_keys(selection) if name not in levels]
    keys = [*groups, *levels]
    columns = [*keys, "count", "share"]
    sql = f"""
        SELECT {join_columns(*keys)}, {selection.compile_aggregates()},
            sum(i.count) / sum(sum(i.count)) OVER ({format_partition(groups)}) AS share
        FROM {selection.source}
        WHERE {selection.compile_filter()}
        GROUP BY {join_columns(*keys)}"""
    if {"lemma", view_key} <= set(keys):
        columns.append(view_column)
        sql = f"""
        WITH counts AS ({indent(sql, "    ")}
        ), attributes AS (
            SELECT lemma, {view_key}, {view_column} FROM {view_name} WHERE {selection.lemma_scope}
        )
        SELECT * FROM counts LEFT JOIN attributes USING (lemma, {view_key})"""
    return Subquery(sql, columns, [*groups, "-count", *levels], measures=selection.measures)


def build_prepositions(selection: InstanceSelection) -> Subquery:
    """Count the PPs of the instances in `selection`."""
    groups = _list_partition_keys(selection)
    columns = [*groups, "preposition", "grammatical_case", "count", "share"]
    sql = f"""
        WITH matches AS (
            SELECT {join_columns(*groups, "pps")}, sum(i.count) AS instance_count,
                sum(sum(i.count)) OVER ({format_partition(groups)}) AS total
            FROM {selection.source}
            WHERE {selection.compile_filter()}
            GROUP BY {join_columns(*groups, "pps")}
        ), counts AS (
            SELECT {join_columns(*groups, "pp")}, split_part(pp, '.', 1) AS preposition,
                nullif(split_part(pp, '.', 2), '') AS grammatical_case,
                sum(instance_count)::BIGINT AS count, sum(instance_count) / max(total) AS share
            FROM (SELECT *, unnest(string_split(pps, ' ')) AS pp FROM matches WHERE pps <> '')
            GROUP BY ALL
        )
        SELECT * FROM counts"""
    if "lemma" in groups:
        columns += ["score", "governed", "role"]
        sql += f""" LEFT JOIN (
            SELECT lemma, concat_ws('.', preposition, grammatical_case) AS pp, score, governed, role
            FROM prepositions WHERE {selection.lemma_scope}
        ) USING (lemma, pp)"""
    return Subquery(sql, columns, [*groups, "-count", "preposition", "grammatical_case"])


def _list_partition_keys(selection: InstanceSelection) -> list[str]:
    """Return the columns within which shares are computed. An `of` clause adds the lemma."""
    lemma_keys = ["lemma"] if selection.query.lemmas else []
    return list(dict.fromkeys([*lemma_keys, *selection.group_fields]))
