"""The target `similar to`, which ranks verbs by their frames and fillers."""

from subcatdb.query_language.ast import FRAME_COLUMNS
from subcatdb.query_language.clauses import Subquery, join_columns
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import join_literals
from subcatdb.query_language.selection import InstanceSelection
from subcatdb.storage.sql import fetch_rows

DEFAULT_NEIGHBOUR_COUNT = 10
PROFILE_FILLER_COUNT = 30
MIN_EXPLETIVE_SHARE = 0.1
"""Below this share in the given verb, expletive uses (*es gibt*) count as verbs of their own."""
MIN_FILLER_FACTOR = 0.01
"""The factor for a verb that shares no filler, which is then ranked by its frames."""

_LEVELS = (*FRAME_COLUMNS, "pattern")


def build_similar_verbs(selection: InstanceSelection) -> Subquery:
    """Rank the verbs by their similarity to the one verb of `selection`.

    It is the Bhattacharyya coefficient of the frames, times the square root of the part of the
    given verb's most frequent nouns that the other verb has in the same slot.
    """
    query = selection.query
    if query.lemmas[0].is_pattern:
        raise InvalidQueryError("Expected one verb, not a pattern.", query.lemmas[0].position)
    level, *other_fields = selection.group_fields or ["case_frame"]
    if other_fields or level not in _LEVELS:
        raise InvalidQueryError(
            f"Expected one of: {join_columns(*_LEVELS)}.", query.by[-1].position
        )
    is_target = selection.compile_lemma_filter()
    profile = _load_filler_profile(selection)
    profile_rows = ", ".join(f"({join_literals(row)})" for row in profile or [("", "", "", 1)])
    # `weight` is the share, perturbed so that ties between frames are broken by name.
    sql = f"""
        WITH counts AS (
            SELECT lemma, {level} AS frame, sum(i.count)::DOUBLE AS frame_count
            FROM {selection.source}
            WHERE {selection.compile_where()}
            GROUP BY ALL
        ), target AS (
            SELECT frame, sum(frame_count) OVER () AS target_total,
                frame_count / target_total AS share,
                share * (1 - 1e-12 * row_number() OVER (ORDER BY frame)) AS weight
            FROM counts i WHERE {is_target}
        ), frame_overlap AS (
            SELECT lemma, sum(frame_count)::BIGINT AS count,
                sum(frame_count) FILTER (is_compared) AS total, max(target_total) AS target_total,
                sum(sqrt(frame_count * share)) FILTER (is_compared) / sqrt(total) AS overlap,
                max_by(frame, frame_count * weight, 4) FILTER (is_compared) AS top_frames
            FROM (
                SELECT *, NOT starts_with(frame, 'x') OR coalesce((
                    SELECT sum(share) FROM target WHERE starts_with(frame, 'x')
                ), 0) >= {MIN_EXPLETIVE_SHARE} AS is_compared
                FROM counts i LEFT JOIN target USING (frame) WHERE NOT {is_target}
            )
            GROUP BY lemma
        ), profile AS (
            SELECT *, sqrt(target_count) / sum(sqrt(target_count)) OVER () AS weight,
                1 - 1e-12 * row_number() OVER (ORDER BY head, slot, preposition) AS tie_breaker
            FROM (VALUES {profile_rows}) profile(head, slot, preposition, target_count)
        ), shared_fillers AS (
            SELECT lemma, p.head, weight, tie_breaker, sum(f.count) / target_count AS ratio
            FROM filler_verbs f JOIN profile p ON f.head = p.head AND f.slot = p.slot
                AND coalesce(f.preposition, '') = p.preposition
            WHERE f.head IN ({join_literals(sorted({row[0] for row in profile}) or [""])})
            GROUP BY lemma, p.head, p.slot, p.preposition, weight, tie_breaker, target_count
        ), filler_overlap AS (
            SELECT lemma, sum(term) AS coverage, max_by(head, term * tie_breaker, 4) AS top_fillers
            FROM (
                SELECT *, ratio * target_total / total AS share_ratio,
                    weight * least(1, share_ratio) ** 0.25 AS term
                FROM shared_fillers JOIN frame_overlap USING (lemma)
            )
            GROUP BY lemma
        )
        SELECT lemma, count, round(overlap, 9) AS similarity_frames,
            round(coalesce(coverage, {0 if profile else 1}), 9)::DOUBLE AS similarity_fillers,
            round(overlap * sqrt(greatest({MIN_FILLER_FACTOR}, similarity_fillers)), 9)
                AS similarity,
            array_to_string(top_frames, ' ') AS frames,
            coalesce(array_to_string(top_fillers, ', '), '') AS fillers
        FROM frame_overlap LEFT JOIN filler_overlap USING (lemma) WHERE overlap > 0"""
    hidden_columns = ["similarity_frames", "similarity_fillers"]
    return Subquery(
        sql,
        ["lemma", "count", "similarity", "frames", "fillers", *hidden_columns],
        ["-similarity", "-count", "lemma"],
        DEFAULT_NEIGHBOUR_COUNT,
        hidden_columns=hidden_columns,
    )


def _load_filler_profile(selection: InstanceSelection) -> list[tuple[str, str, str, int]]:
    """Return the head, slot, preposition and count of the verb's most frequent nouns.

    As literals in the statement, the heads let DuckDB skip most of `filler_verbs`.
    """
    sql = f"""
        SELECT head, slot, coalesce(preposition, ''), count FROM fillers i
        WHERE {selection.compile_lemma_filter()} AND head_type = 'noun' AND head <> lower(head)
            AND slot IN ('n', 'a', 'd', 'g', 'p')
        ORDER BY count DESC, head, slot, preposition LIMIT {PROFILE_FILLER_COUNT}"""
    return fetch_rows(selection.context.connection, sql)
