"""The targets that list stored analyses: `alternations`, `clusters` and `compositionality`."""

from subcatdb.query_language.clauses import Subquery
from subcatdb.query_language.conditions import LEMMA_FIELDS
from subcatdb.query_language.selection import InstanceSelection


def build_alternations(selection: InstanceSelection) -> Subquery:
    """List the alternations of the verbs that have an instance in `selection`."""
    selection.reject_grouping()
    predicate = selection.compile_filter()
    if not selection.tested_fields <= LEMMA_FIELDS:
        predicate = f"lemma IN (SELECT lemma FROM {selection.source} WHERE {predicate})"
    sql = f"SELECT * FROM alternations i WHERE {predicate}"
    sql += "".join(f" AND {test}" for test in selection.compile_conjuncts_on("alternation"))
    columns = ["lemma", "alternation", "pattern_1", "count_1", "pattern_2", "count_2"]
    order = (
        ["lemma", "-score", "alternation"] if selection.query.lemmas else ["-score", *columns[:2]]
    )
    return Subquery(sql, [*columns, "score", "fillers"], order)


def build_clusters(selection: InstanceSelection) -> Subquery:
    """List all members of the clusters that contain a verb of the `of` clause of `selection`."""
    cluster_sql = f"SELECT cluster FROM clusters i WHERE {selection.compile_lemma_filter()}"
    sql = _compile_analysis_select(selection, "clusters", f"cluster IN ({cluster_sql})")
    columns = ["lemma", "cluster", "name", "count"]
    return Subquery(sql, columns, ["cluster", "-count", "lemma"], measures=selection.measures)


def build_compositionality(selection: InstanceSelection) -> Subquery:
    """List the stored scores of the verbs in `selection`."""
    predicate = selection.compile_lemma_filter("a")
    sql = _compile_analysis_select(selection, "compositionality", predicate)
    columns = ["lemma", "particle", "base", "score", "low", "high", "count"]
    return Subquery(sql, columns, ["-score", "lemma"], measures=selection.measures)


def _compile_analysis_select(selection: InstanceSelection, view_name: str, predicate: str) -> str:
    selection.reject_grouping()
    selection.context.require_analysis(view_name, selection.query.position)
    return f"""
        WITH matches AS (
            SELECT lemma, {selection.compile_aggregates()}
            FROM {selection.source}
            WHERE {selection.compile_where()}
            GROUP BY lemma
        )
        SELECT * FROM {view_name} a JOIN matches USING (lemma) WHERE {predicate}"""
