"""Storage of corrections, and their application to the instances at their anchors."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

lazy import pyarrow

from subcatdb.storage.anchors import (
    find_instance_ids,
    find_loose_matches,
    read_texts,
    register_anchors,
)
from subcatdb.storage.edits import (
    Anchor,
    Correction,
    Edit,
    EffectiveEdit,
    Field,
    collect_anchors,
    find_effective_edits,
)
from subcatdb.storage.sql import Connection, fetch_value, register_tables
lazy from subcatdb.morphology import Reading
lazy from subcatdb.storage.revisions import Revision, revise_instances

_EDIT_COLUMNS = {
    "correction_id": "int32",
    "fingerprint": "uint64",
    "verb_start": "int32",
    "loose_fingerprint": "uint64",
    "loose_start": "int32",
    "field": "string",
    "value": "string",
}
_CORRECTIONS_SQL = "SELECT correction_id, uid, condition, note FROM store.corrections ORDER BY 1"
_UPDATE_META_SQL = """
UPDATE store.meta SET corrected_until = next_sentence_id, edits_digest = (
    SELECT md5(string_agg(concat_ws(chr(9), fingerprint, verb_start, field, value), chr(10)
        ORDER BY fingerprint, verb_start, correction_id, field))
    FROM store.edits
)
"""
_CORRECTED_SENTENCES_SQL = f"""
WITH corrected_ids AS (
    SELECT instance_id, sentence_id FROM corrected_instances
    WHERE field IN ('{Field.LEMMA}', '{Field.FRAME}', '{Field.REJECT}')
), first_copies AS (
    SELECT min(sentence_id) AS sentence_id, text
    FROM store.sentences SEMI JOIN corrected_ids USING (sentence_id) GROUP BY text
)
SELECT text, coalesce(list((lemma, frame, instance_id IN (SELECT instance_id FROM corrected_ids))
    ORDER BY span_start) FILTER (lemma IS NOT NULL), [])
FROM first_copies LEFT JOIN store.instances USING (sentence_id)
GROUP BY sentence_id, text ORDER BY sentence_id
"""


def read_corrections(connection: Connection) -> list[Correction]:
    """Return all corrections in `connection`, oldest first."""
    return _read_corrections(connection, "store.edits")


def insert_corrections(
    connection: Connection, corrections: Sequence[Correction]
) -> list[Correction]:
    """Store `corrections`, and return them with their new ids. Call `apply_corrections` next."""
    if not corrections:
        return []
    first_id = fetch_value(connection, "SELECT next_correction_id FROM store.meta")
    corrections = [
        correction._replace(correction_id=correction_id)
        for correction_id, correction in enumerate(corrections, first_id)
    ]
    rows = [
        {name: getattr(correction, name) for name in ("correction_id", "uid", "condition", "note")}
        | {"changes": correction.format_changes()}
        for correction in corrections
    ]
    with register_tables(connection, new_corrections=pyarrow.Table.from_pylist(rows)):
        connection.execute("INSERT INTO store.corrections BY NAME FROM new_corrections")
    _insert_edits(connection, corrections)
    connection.execute(f"UPDATE store.meta SET next_correction_id = {first_id + len(corrections)}")
    return corrections


def delete_corrections(connection: Connection, corrections: Sequence[Correction]) -> None:
    """Delete `corrections`, which must not be empty. Call `apply_corrections` next."""
    id_list = ", ".join(str(correction.correction_id) for correction in corrections)
    for table_name in ("corrections", "edits"):
        connection.execute(f"DELETE FROM store.{table_name} WHERE correction_id IN ({id_list})")


def apply_corrections(connection: Connection, changed_anchors: Collection[Anchor] = ()) -> None:
    """Revise the instances at `changed_anchors`, and those that were added since the last call.

    `changed_anchors` are those of the inserted and deleted corrections. `connection` must be in a
    transaction. The counts are compacted if any instance is revised.
    """
    sql = "SELECT corrected_until, next_sentence_id, edits_digest IS NOT NULL FROM store.meta"
    ((first_sentence_id, next_sentence_id, has_edits),) = connection.execute(sql).fetchall()
    anchors_by_id = find_instance_ids(connection, changed_anchors) if changed_anchors else {}
    if has_edits and first_sentence_id < next_sentence_id:
        corrections = read_corrections(connection)
        relocated = relocate_edits(connection, corrections, first_sentence_id)
        _insert_edits(connection, relocated)
        anchors = collect_anchors([*corrections, *relocated])
        anchors_by_id |= find_instance_ids(connection, anchors, first_sentence_id)
    elif not changed_anchors:
        return
    with register_anchors(connection, anchors_by_id.values()):
        source_sql = "store.edits SEMI JOIN anchors USING (fingerprint, verb_start)"
        edits_by_anchor = find_effective_edits(_read_corrections(connection, source_sql))
    revisions = {
        instance_id: _build_revision(edits_by_anchor.get(anchor, {}))
        for instance_id, anchor in anchors_by_id.items()
    }
    revise_instances(connection, revisions)
    connection.execute(_UPDATE_META_SQL)


def relocate_edits(
    connection: Connection, corrections: Sequence[Correction], first_sentence_id: int = 0
) -> list[Correction]:
    """Return `corrections` with only additional edits, for the sentences that `connection` lacks.

    These edits apply to the sentences from `first_sentence_id` on that have the same letters and
    digits, because readers differ in spacing and punctuation.
    """
    stored_fingerprints = read_texts(connection, collect_anchors(corrections))
    orphan_lists = [_list_orphans(correction, stored_fingerprints) for correction in corrections]
    loose_anchors = {edit.loose_anchor for orphans in orphan_lists for edit in orphans}
    matches = (
        find_loose_matches(connection, loose_anchors, first_sentence_id) if loose_anchors else {}
    )
    return [
        correction._replace(
            edits=[
                edit._replace(anchor=anchor)
                for edit in orphans
                for anchor in matches.get(edit.loose_anchor, ())
            ]
        )
        for correction, orphans in zip(corrections, orphan_lists, strict=True)
    ]


def read_corrected_sentences(
    connection: Connection,
) -> list[tuple[str, list[tuple[str, str, bool]]]]:
    """Return each distinct sentence with a corrected lemma or frame, or a rejected instance.

    A sentence comes with the lemma and frame of each instance, and whether that was corrected.
    """
    return connection.execute(_CORRECTED_SENTENCES_SQL).fetchall()


def _list_orphans(correction: Correction, stored_fingerprints: Collection[int]) -> list[Edit]:
    """Return one edit for each loose anchor and field that has no stored sentence."""
    found_anchors = {
        edit.loose_anchor
        for edit in correction.edits
        if edit.anchor.fingerprint in stored_fingerprints
    }
    orphans = (edit for edit in correction.edits if edit.loose_anchor not in found_anchors)
    return list({(edit.loose_anchor, edit.field): edit for edit in orphans}.values())


def _read_corrections(connection: Connection, edit_source_sql: str) -> list[Correction]:
    edits_by_id = defaultdict(list)
    sql = f"SELECT {', '.join(_EDIT_COLUMNS)} FROM {edit_source_sql} ORDER BY edits.rowid"
    for correction_id, *anchors, field, value in connection.execute(sql).fetchall():
        edit = Edit(Anchor(*anchors[:2]), Anchor(*anchors[2:]), Field(field), value)
        edits_by_id[correction_id].append(edit)
    return [
        Correction(uid, condition, note, edits_by_id[correction_id], correction_id)
        for correction_id, uid, condition, note in connection.execute(_CORRECTIONS_SQL).fetchall()
    ]


def _insert_edits(connection: Connection, corrections: Iterable[Correction]) -> None:
    rows = [
        (correction.correction_id, *edit.anchor, *edit.loose_anchor, edit.field.value, edit.value)
        for correction in corrections
        for edit in correction.edits
    ]
    if rows:
        table = pyarrow.table(list(zip(*rows, strict=True)), schema=pyarrow.schema(_EDIT_COLUMNS))
        with register_tables(connection, new_edits=table):
            connection.execute("INSERT INTO store.edits BY NAME FROM new_edits")


def _build_revision(edits_by_field: Mapping[Field, EffectiveEdit]) -> Revision:
    values = {field: edit.value for field, (edit, _) in edits_by_field.items()}
    verb = None
    if Field.LEMMA in values:
        particle, _, base = values[Field.LEMMA].rpartition("|")
        verb = Reading(particle + base, particle or None, base, forms=frozenset())
    return Revision(
        verb=verb,
        case_frame=values.get(Field.FRAME),
        pattern=values.get(Field.PATTERN),
        sense=values.get(Field.SENSE),
        is_rejected=Field.REJECT in values,
    )
