"""Combination of a lexicon's corrections with those of another lexicon or a file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from subcatdb.errors import InputError
from subcatdb.messages import Parameter, format_count
from subcatdb.storage.anchors import read_texts
from subcatdb.storage.corrections import read_corrections, relocate_edits
from subcatdb.storage.edits import (
    Anchor,
    Correction,
    EffectiveEdit,
    Field,
    IfConflict,
    find_effective_edits,
)
from subcatdb.storage.sql import Connection

type _EditKey = tuple[str, Anchor, Field]
"""The uid of a correction, and the anchor and field of one of its edits."""

_MAX_LISTED_CONFLICT_COUNT = 20


class Conflict(NamedTuple):
    """A `stored` and an `incoming` edit of one instance, which exclude each other."""

    stored: EffectiveEdit
    incoming: EffectiveEdit


class Reconciliation(NamedTuple):
    """The `corrections` to insert, and `notes` that list the conflicts."""

    corrections: list[Correction]
    notes: list[str]


class CorrectionConflictError(InputError):
    """Incoming corrections have `conflicts` with stored ones, as `report` describes."""

    def __init__(self, conflicts: list[Conflict], report: str) -> None:
        super().__init__(
            t"{report}\nNothing was changed. Undo one side's corrections, or pass "
            t"{Parameter('if_conflict', IfConflict.KEEP)} for the stored values or "
            t"{Parameter('if_conflict', IfConflict.REPLACE)} for the incoming ones."
        )
        self.conflicts = conflicts


def reconcile_corrections(
    connection: Connection, incoming: Sequence[Correction], source_name: str, policy: IfConflict
) -> Reconciliation:
    """Return what `connection` lacks of the corrections `incoming`, which are from `source_name`.

    Conflicts are resolved by `policy`, or raise `CorrectionConflictError`. An edit that was made
    with knowledge of the other is no conflict, but overrides it.
    """
    if not incoming:
        return Reconciliation([], [])
    incoming = [
        correction._replace(edits=[*correction.edits, *relocated.edits])
        for correction, relocated in zip(
            incoming, relocate_edits(connection, incoming), strict=True
        )
    ]
    stored = read_corrections(connection)
    additions = _drop_known_edits(incoming, _collect_keys(stored))
    conflicts = list(_find_conflicts(stored, additions, _collect_keys(incoming)))
    notes = []
    if conflicts:
        report = _format_conflicts(connection, conflicts, source_name)
        if policy == IfConflict.REFUSE:
            raise CorrectionConflictError(conflicts, report)
        side = "stored" if policy == IfConflict.KEEP else "incoming"
        notes.append(f"{report}\nThe {side} values are in effect.")
    if policy == IfConflict.KEEP:
        anchors = {conflict.stored.edit.anchor for conflict in conflicts}
        additions = [
            correction._replace(edits=[e for e in correction.edits if e.anchor not in anchors])
            for correction in additions
        ]
    return Reconciliation([correction for correction in additions if correction.edits], notes)


def _collect_keys(corrections: Iterable[Correction]) -> set[_EditKey]:
    return {
        (correction.uid, edit.anchor, edit.field)
        for correction in corrections
        for edit in correction.edits
    }


def _drop_known_edits(
    corrections: Sequence[Correction], known_keys: set[_EditKey]
) -> list[Correction]:
    """Drop the edits with `known_keys`, and those they override, which would be inserted last."""
    overridden: set[tuple[Anchor, Field]] = set()
    reduced_corrections = []
    for correction in reversed(corrections):
        for edit in correction.edits:
            if (correction.uid, edit.anchor, edit.field) in known_keys:
                fields = Field if edit.field == Field.REJECT else (edit.field, Field.REJECT)
                overridden.update((edit.anchor, field) for field in fields)
        edits = [edit for edit in correction.edits if (edit.anchor, edit.field) not in overridden]
        reduced_corrections.append(correction._replace(edits=edits))
    return reduced_corrections[::-1]


def _find_conflicts(
    stored: list[Correction], additions: list[Correction], incoming_keys: set[_EditKey]
) -> Iterator[Conflict]:
    stored_edits_by_anchor = find_effective_edits(stored)
    for anchor, incoming_edits in find_effective_edits(additions).items():
        for field, ours in stored_edits_by_anchor.get(anchor, {}).items():
            if (ours.correction.uid, anchor, field) in incoming_keys:
                continue
            for other_field, theirs in incoming_edits.items():
                is_related = field == other_field or Field.REJECT in (field, other_field)
                if is_related and (field, ours.edit.value) != (other_field, theirs.edit.value):
                    yield Conflict(ours, theirs)


def _format_conflicts(connection: Connection, conflicts: list[Conflict], source_name: str) -> str:
    listed_conflicts = conflicts[:_MAX_LISTED_CONFLICT_COUNT]
    texts = read_texts(connection, (stored.edit.anchor for stored, _ in listed_conflicts))
    lines = [f"The corrections of {source_name} cause {format_count(len(conflicts), 'conflict')}:"]
    for stored, incoming in listed_conflicts:
        lines.append(
            f"  stored {stored.edit} (correction {stored.correction.correction_id}), "
            f"incoming {incoming.edit} (correction {incoming.correction.correction_id}): "
            + texts.get(stored.edit.anchor.fingerprint, "a sentence that the lexicon lacks")
        )
    if omitted_count := len(conflicts) - len(listed_conflicts):
        lines.append(f"  and {omitted_count:,} more")
    return "\n".join(lines)
