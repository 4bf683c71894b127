"""Changes to stored instances that keep the tagger's own rows, so that they can be undone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow

from subcatdb.frames import CLAUSE_SLOTS, INVENTORY, Case, Slot, split_frame
from subcatdb.morphology import Reading
from subcatdb.storage.compaction import append_counts, compact_counts
from subcatdb.storage.sql import Connection, register_tables
from subcatdb.valency.signatures import fix_pattern, reframe_slots
from subcatdb.word_lists import GOVERNED_CASES

type _Row = dict[str, Any]


@dataclass(frozen=True)
class Revision:
    """The values that replace the tagger's for one instance. None keeps the tagger's value."""

    verb: Reading | None = None
    """The lemma, with its particle and base."""
    case_frame: str | None = None
    """A frame of any level. Unless `pattern` is set too, the pattern follows it."""
    pattern: str | None = None
    """A pattern in canonical form."""
    sense: str | None = None
    """An empty string stands for no sense."""
    is_rejected: bool = False


_CERTAIN_PERMILLE = 1000
_CASES_BY_SLOT = {Slot.ACCUSATIVE: Case.ACCUSATIVE, Slot.DATIVE: Case.DATIVE}
# If a new frame has one slot of a group in place of another, the filler moves to it.
_INTERCHANGEABLE_SLOTS = (
    {Slot.SUBJECT, Slot.EXPLETIVE},
    {Slot.ACCUSATIVE, Slot.DATIVE, Slot.REFLEXIVE, Slot.PREDICATIVE},
    set(CLAUSE_SLOTS),
)

# The lemmas are a filter that skips most row groups, which the ids alone would not.
_TAKE_ROWS_SQL = """
CREATE OR REPLACE TEMP TABLE batch_instances AS
FROM store.instances SEMI JOIN revised_ids USING (instance_id);
CREATE OR REPLACE TEMP TABLE taken_complements AS
SELECT rowid AS row_id, * FROM store.complements
WHERE lemma IN (SELECT lemma FROM batch_instances) AND instance_id IN (FROM revised_ids)
ORDER BY row_id;
CREATE OR REPLACE TEMP TABLE batch_complements AS SELECT * EXCLUDE (row_id) FROM taken_complements;

INSERT INTO store.original_complements FROM batch_complements
WHERE instance_id NOT IN (SELECT instance_id FROM store.original_instances);
INSERT INTO store.original_instances FROM batch_instances
WHERE instance_id NOT IN (SELECT instance_id FROM store.original_instances);

CREATE OR REPLACE TEMP TABLE taken_ids AS SELECT instance_id, sentence_id FROM batch_instances;
DELETE FROM store.complements WHERE rowid IN (SELECT row_id FROM taken_complements);
DELETE FROM store.instances WHERE instance_id IN (FROM revised_ids);
"""
_ORIGINAL_INSTANCES_SQL = "FROM store.original_instances SEMI JOIN revised_ids USING (instance_id)"
_ORIGINAL_COMPLEMENTS_SQL = """
FROM store.original_complements WHERE instance_id IN (FROM revised_ids) ORDER BY rowid
"""
_PUT_ROWS_SQL = """
CREATE OR REPLACE TEMP TABLE batch_instances AS FROM revised_instances ORDER BY lemma, instance_id;
CREATE OR REPLACE TEMP TABLE batch_complements AS FROM revised_complements;

INSERT INTO store.instances BY NAME FROM batch_instances;
INSERT INTO store.complements BY NAME FROM batch_complements;
DELETE FROM store.original_instances WHERE instance_id IN (FROM restored_ids);
DELETE FROM store.original_complements WHERE instance_id IN (FROM restored_ids);
"""
_FINISH_SQL = """
UPDATE store.documents d SET instances = d.instances + t.difference
FROM (
    SELECT document_id, sum(difference) AS difference FROM store.sentences JOIN (
        SELECT sentence_id, -1 AS difference
        FROM taken_ids ANTI JOIN batch_instances USING (instance_id)
        UNION ALL SELECT sentence_id, 1 FROM batch_instances ANTI JOIN taken_ids USING (instance_id)
    ) USING (sentence_id) GROUP BY document_id
) t
WHERE d.document_id = t.document_id;
DROP TABLE batch_instances; DROP TABLE batch_complements;
"""


def revise_instances(connection: Connection, revisions: Mapping[int, Revision]) -> None:
    """Apply `revisions`, keyed by instance id, and update the counts and summaries.

    Each revision applies to the tagger's rows, and so replaces any earlier one of its instance;
    an empty one restores them. `connection` must be in a transaction.
    """
    if not revisions:
        return
    restored_ids = [key for key, revision in revisions.items() if revision == Revision()]
    with register_tables(
        connection,
        revised_ids=_build_id_table(revisions),
        restored_ids=_build_id_table(restored_ids),
    ):
        connection.execute(_TAKE_ROWS_SQL)
        append_counts(connection, sign=-1)
        instances, complements = _revise_tables(
            connection.sql(_ORIGINAL_INSTANCES_SQL).to_arrow_table(),
            connection.sql(_ORIGINAL_COMPLEMENTS_SQL).to_arrow_table(),
            revisions,
        )
        with register_tables(
            connection, revised_instances=instances, revised_complements=complements
        ):
            connection.execute(_PUT_ROWS_SQL)
    append_counts(connection, is_revision=True)
    connection.execute(_FINISH_SQL)
    compact_counts(connection, revised_count=len(revisions))


def _build_id_table(instance_ids: Collection[int]) -> pyarrow.Table:
    return pyarrow.table({"instance_id": pyarrow.array(list(instance_ids), "int64")})


def _revise_tables(
    instances: pyarrow.Table, complements: pyarrow.Table, revisions: Mapping[int, Revision]
) -> tuple[pyarrow.Table, pyarrow.Table]:
    """Return the tagger's `instances` and `complements` after `revisions`."""
    old_rows = {row["instance_id"]: row for row in instances.to_pylist()}
    new_rows = {
        instance_id: _revise_row(row, revisions[instance_id])
        for instance_id, row in old_rows.items()
        if not revisions[instance_id].is_rejected
    }
    complement_rows = [
        complement
        for row in complements.to_pylist()
        if (key := row["instance_id"]) in new_rows
        if (complement := _revise_complement(row, old_rows[key], new_rows[key]))
    ]
    complement_rows.sort(key=lambda row: row["lemma"])
    return (
        pyarrow.Table.from_pylist(list(new_rows.values()), instances.schema),
        pyarrow.Table.from_pylist(complement_rows, complements.schema),
    )


def _revise_row(row: _Row, revision: Revision) -> _Row:
    row = row | {"sense": revision.sense or None}
    if revision.verb or revision.case_frame or revision.pattern:
        row["confidence_permille"] = _CERTAIN_PERMILLE
    if verb := revision.verb:
        row |= {"lemma": verb.lemma, "particle": verb.particle, "base": verb.base}
        if not verb.particle:
            row |= {"particle_start": None, "particle_end": None}
    if revision.case_frame and revision.case_frame not in (row["frame"], row["case_frame"]):
        case_frame = _add_case(revision.case_frame, row["pps"])
        old_slots, slots = (_get_slots(frame) for frame in (row["frame"], case_frame))
        if clause_slots := (old_slots ^ slots).intersection(CLAUSE_SLOTS):
            row["clause_type"] = min(clause_slots & slots, default=None)
        summary = reframe_slots(row["signature"], row["pps"], row["base_frame"], case_frame)
        row |= {
            "base_frame": split_frame(case_frame).base_frame,
            "frame": case_frame.partition(".")[0],
            "case_frame": case_frame,
            **summary._asdict(),
        }
    if revision.pattern:
        row["signature"] = fix_pattern(row["signature"], revision.pattern)
    return row


def _revise_complement(complement: _Row, old_instance: _Row, instance: _Row) -> _Row | None:
    """Return `complement` as `instance` has it, or None if the new frame has dropped its slot."""
    complement = complement | {"lemma": instance["lemma"]}
    if instance["case_frame"] == old_instance["case_frame"]:
        return complement
    slot = complement["slot"]
    slots, old_slots = _get_slots(instance["frame"]), _get_slots(old_instance["frame"])
    if slot == Slot.PREPOSITIONAL:
        _, preposition, case = split_frame(instance["case_frame"])
        if complement["preposition"] != preposition:
            return complement | {"in_frame": False}
        case = case or complement["grammatical_case"]
        return complement | {"in_frame": True, "is_adverbial": False, "grammatical_case": case}
    if slot in slots or slot not in old_slots:
        return complement | {"in_frame": complement["in_frame"] or slot in slots - old_slots}
    group = next((group for group in _INTERCHANGEABLE_SLOTS if slot in group), set())
    added_slots, removed_slots = group & (slots - old_slots), group & (old_slots - slots)
    if len(added_slots) != 1 or len(removed_slots) != 1:
        return None
    (new_slot,) = added_slots
    case = _CASES_BY_SLOT.get(new_slot, complement["grammatical_case"])
    return complement | {"slot": new_slot, "grammatical_case": case}


def _get_slots(frame: str) -> set[Slot]:
    return set(INVENTORY[split_frame(frame).base_frame])


def _add_case(frame: str, pps: str) -> str:
    """Return `frame` with the case of its PP, if the preposition or the tagged `pps` give one."""
    _, preposition, case = split_frame(frame)
    if case or not preposition:
        return frame
    cases = GOVERNED_CASES[preposition]
    tagged_cases = [case for case in cases if f"{preposition}.{case}" in pps.split()] or cases
    return f"{frame}.{tagged_cases[0]}" if len(tagged_cases) == 1 else frame
