"""Lookups between anchors and the stored instances that they denote."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

lazy import pyarrow

from subcatdb.storage.edits import Anchor
from subcatdb.storage.sql import Connection, register_tables


class AnchoredInstance(NamedTuple):
    """An instance with its current values. A rejected one has the tagger's lemma and frame."""

    instance_id: int
    anchor: Anchor
    loose_anchor: Anchor
    text: str
    lemma: str
    frame: str
    pattern: str | None
    sense: str | None
    is_rejected: bool


_LETTERS_SQL = r"regexp_replace({}, '[^\pL\pN]+', '', 'g')"
_LOOSE_FINGERPRINT_SQL = f"('0x' || md5({_LETTERS_SQL.format('text')})[:16])::UBIGINT"
_LOOSE_START_SQL = f"length({_LETTERS_SQL.format('text[:span_start]')})"

# Rejected instances are only among the originals.
_POSITIONS_SQL = """(
    SELECT instance_id, sentence_id, span_start FROM store.instances WHERE {0}
    UNION SELECT instance_id, sentence_id, span_start FROM store.original_instances WHERE {0}
)"""
_IDS_AT_ANCHORS_SQL = f"""
WITH targets AS MATERIALIZED (
    SELECT sentence_id, fingerprint, verb_start AS span_start
    FROM store.sentences JOIN anchors USING (fingerprint) WHERE sentence_id >= {{first_id}}
)
SELECT instance_id, fingerprint, span_start
FROM {_POSITIONS_SQL.format("sentence_id IN (SELECT sentence_id FROM targets)")}
JOIN targets USING (sentence_id, span_start)
"""
_INSTANCES_SQL = f"""
WITH current_rows AS MATERIALIZED (
    SELECT instance_id, sentence_id, span_start, lemma, frame, signature, sense,
        false AS is_rejected
    FROM store.instances SEMI JOIN instance_ids USING (instance_id)
), all_rows AS MATERIALIZED (
    FROM current_rows
    UNION ALL
    SELECT instance_id, sentence_id, span_start, lemma, frame, NULL, NULL, true
    FROM store.original_instances SEMI JOIN instance_ids USING (instance_id)
    ANTI JOIN current_rows USING (instance_id)
)
SELECT instance_id, fingerprint, span_start, {_LOOSE_FINGERPRINT_SQL}, {_LOOSE_START_SQL},
    text, lemma, frame, pattern, sense, is_rejected
FROM all_rows JOIN store.sentences USING (sentence_id)
LEFT JOIN store.signature_patterns USING (lemma, signature)
ORDER BY instance_id
"""
_LOOSE_MATCHES_SQL = f"""
WITH targets AS MATERIALIZED (
    SELECT sentence_id, fingerprint, text, {_LOOSE_FINGERPRINT_SQL} AS loose_fingerprint
    FROM store.sentences
    WHERE sentence_id >= {{first_id}} AND loose_fingerprint IN (SELECT fingerprint FROM anchors)
)
SELECT DISTINCT loose_fingerprint, {_LOOSE_START_SQL}, fingerprint, span_start
FROM {_POSITIONS_SQL.format("sentence_id IN (SELECT sentence_id FROM targets)")}
JOIN targets USING (sentence_id) ORDER BY ALL
"""
_TEXTS_SQL = "SELECT fingerprint, text FROM store.sentences SEMI JOIN anchors USING (fingerprint)"


@contextmanager
def register_anchors(connection: Connection, anchors: Iterable[Anchor]) -> Iterator[None]:
    """Register the distinct `anchors` as the temporary view `anchors` of `connection`."""
    table = pyarrow.Table.from_pylist(
        [anchor._asdict() for anchor in set(anchors)],
        pyarrow.schema({"fingerprint": "uint64", "verb_start": "int32"}),
    )
    with register_tables(connection, anchors=table):
        yield


def find_instance_ids(
    connection: Connection, anchors: Iterable[Anchor], first_sentence_id: int = 0
) -> dict[int, Anchor]:
    """Map the id of each instance at `anchors`, from `first_sentence_id` on, to its anchor."""
    with register_anchors(connection, anchors):
        rows = connection.execute(_IDS_AT_ANCHORS_SQL.format(first_id=first_sentence_id)).fetchall()
    return {instance_id: Anchor(*anchor) for instance_id, *anchor in rows}


def read_instances(connection: Connection, instance_ids: Collection[int]) -> list[AnchoredInstance]:
    """Return those of `instance_ids` that exist in `connection`, rejected or not, by id."""
    table = pyarrow.table({"instance_id": pyarrow.array(list(instance_ids), "int64")})
    with register_tables(connection, instance_ids=table):
        rows = connection.execute(_INSTANCES_SQL).fetchall()
    return [
        AnchoredInstance(row[0], Anchor(*row[1:3]), Anchor(*row[3:5]), *row[5:]) for row in rows
    ]


def read_texts(connection: Connection, anchors: Iterable[Anchor]) -> dict[int, str]:
    """Map the fingerprints of `anchors` to their sentences, as far as `connection` has them."""
    with register_anchors(connection, anchors):
        return dict(connection.execute(_TEXTS_SQL).fetchall())


def find_loose_matches(
    connection: Connection, loose_anchors: Iterable[Anchor], first_sentence_id: int
) -> dict[Anchor, list[Anchor]]:
    """Map `loose_anchors` to the anchors of their instances, from `first_sentence_id` on.

    This hashes every sentence in that range.
    """
    with register_anchors(connection, loose_anchors):
        rows = connection.execute(_LOOSE_MATCHES_SQL.format(first_id=first_sentence_id)).fetchall()
    anchors_by_loose_anchor = defaultdict(list)
    for row in rows:
        anchors_by_loose_anchor[Anchor(*row[:2])].append(Anchor(*row[2:]))
    return dict(anchors_by_loose_anchor)
