"""Loads the stored clusters and compositionality scores of verbs."""

import math
from collections import defaultdict

from subcatdb.entries.model import Cluster, Compositionality, Verb
from subcatdb.storage.sql import Connection, fetch_rows_by_keys

MAX_MEMBER_COUNT = 8

_MAX_COMPARED_MEMBER_COUNT = 60
"""Only the most frequent members of a large cluster are compared, which keeps the time linear."""

_CLUSTERS_SQL = """
SELECT lemma, cluster, name, stale, run_id FROM entry_clusters WHERE lemma IN ({keys})
"""
_MEMBERS_SQL = """
SELECT lemma, run_id, cluster FROM entry_clusters WHERE cluster IN ({keys}) ORDER BY lemma
"""
_FRAME_COUNTS_SQL = (
    "SELECT lemma, frame, sum(count) FROM patterns WHERE lemma IN ({keys}) GROUP BY ALL"
)
_COMPOSITIONALITY_SQL = """
SELECT lemma, score, low, high, stale FROM compositionality
WHERE lemma IN ({keys}) AND score IS NOT NULL
"""
_MIN_COMPARED_FRAME_SHARE = 0.01


def add_clusters(connection: Connection, verbs: dict[str, Verb]) -> None:
    """Add its stored cluster to each of `verbs`, with the members whose frames are most similar."""
    rows = fetch_rows_by_keys(connection, _CLUSTERS_SQL, verbs)
    members = defaultdict(list)
    cluster_numbers = {cluster for _, cluster, *_ in rows}
    for lemma, run_id, cluster in fetch_rows_by_keys(connection, _MEMBERS_SQL, cluster_numbers):
        members[run_id, cluster].append(lemma)
    frame_counts: dict[str, dict[str, int]] = defaultdict(dict)
    lemmas = [lemma for cluster_members in members.values() for lemma in cluster_members]
    for lemma, frame, count in fetch_rows_by_keys(connection, _FRAME_COUNTS_SQL, lemmas):
        frame_counts[lemma][frame] = count
    totals = {lemma: sum(counts.values()) for lemma, counts in frame_counts.items()}
    vectors = {lemma: _to_unit_vector(counts) for lemma, counts in frame_counts.items()}
    for key, cluster_members in members.items():
        attested_members = filter(totals.__contains__, cluster_members)
        members[key] = sorted(attested_members, key=lambda lemma: -totals[lemma])
    for lemma, cluster, name, stale, run_id in rows:
        candidates = members[run_id, cluster][:_MAX_COMPARED_MEMBER_COUNT]
        nearest_members = _rank_by_similarity(lemma, candidates, vectors)[:MAX_MEMBER_COUNT]
        verbs[lemma].cluster = Cluster(cluster, name, stale, nearest_members)


def add_compositionality(connection: Connection, verbs: dict[str, Verb]) -> None:
    """Add its stored compositionality score to each particle verb among `verbs`."""
    particle_verbs = [lemma for lemma, verb in verbs.items() if verb.particle]
    for lemma, *values in fetch_rows_by_keys(connection, _COMPOSITIONALITY_SQL, particle_verbs):
        verbs[lemma].compositionality = Compositionality(*values)


def _to_unit_vector(counts: dict[str, int]) -> dict[str, float]:
    """Return the square roots of the shares of `counts`, without the negligible ones."""
    total = sum(counts.values())
    return {
        frame: math.sqrt(count / total)
        for frame, count in sorted(counts.items())
        if count >= _MIN_COMPARED_FRAME_SHARE * total
    }


def _rank_by_similarity(
    lemma: str, candidates: list[str], vectors: dict[str, dict[str, float]]
) -> list[str]:
    def compute_cosine(other: str) -> float:
        return sum(value * vectors[other].get(frame, 0) for frame, value in vectors[lemma].items())

    return sorted(
        (other for other in candidates if other != lemma), key=compute_cosine, reverse=True
    )
