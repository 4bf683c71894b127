"""Execution of a change to the corrections, and the table of what it does to the instances."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from subcatdb.messages import Message, Parameter, format_count
from subcatdb.result import Result
from subcatdb.storage.anchors import AnchoredInstance, find_instance_ids, read_instances
from subcatdb.storage.corrections import apply_corrections, delete_corrections, insert_corrections
from subcatdb.storage.edits import Anchor, Correction, Field, collect_anchors
from subcatdb.storage.location import LexiconLocation, resolve_database
from subcatdb.storage.sql import Connection, fetch_value

_COLUMNS = ("correction_id", "lemma", "field", "old", "new", "instances", "example")


class ChangePlan(NamedTuple):
    """The `corrections` to insert, or to delete if `is_undo`, and `notes` for the user."""

    corrections: Sequence[Correction]
    notes: Sequence[str] = ()
    is_undo: bool = False
    matched_count: int | None = None
    """The number of instances that the user selected, if known."""


class _Difference(NamedTuple):
    correction_id: int | None
    lemma: str
    field: str
    old: str | None
    new: str | None


def execute_plan(
    db: LexiconLocation, create_plan: Callable[[Connection], ChangePlan], dry_run: bool
) -> Result:
    """Execute the plan that `create_plan` returns on `db` atomically, and return the changes.

    With `dry_run` the transaction is rolled back, so the result is exactly that of a real run.
    """
    database = resolve_database(db)
    with database.lock(), database.transaction() as connection:
        plan = create_plan(connection)
        anchors = collect_anchors(plan.corrections)
        instance_ids = find_instance_ids(connection, anchors)
        old_instances = read_instances(connection, instance_ids)
        corrections = plan.corrections
        if plan.is_undo:
            delete_corrections(connection, corrections)
        else:
            corrections = insert_corrections(connection, corrections)
        apply_corrections(connection, anchors)
        new_instances = read_instances(connection, instance_ids)
        has_stale_runs = fetch_value(connection, "SELECT bool_or(stale) FROM runs")
        if dry_run:
            connection.rollback()
            connection.begin()  # `transaction` commits.
    rows = _group_differences(corrections, old_instances, new_instances, dry_run)
    notes = [*plan.notes, *_list_match_notes(plan, old_instances)]
    notes.append(_format_outcome(corrections, len(instance_ids), plan.is_undo, dry_run))
    if has_stale_runs and corrections and not dry_run:
        notes.append(
            "Stored analyses are stale. Run `subcatdb cluster` or `compositionality` again."
        )
    return Result(_COLUMNS, rows, notes=notes, hidden_columns=["correction_id"])


def _group_differences(
    corrections: Sequence[Correction],
    old_instances: list[AnchoredInstance],
    new_instances: list[AnchoredInstance],
    dry_run: bool,
) -> list[tuple[object, ...]]:
    """Return a row for each distinct difference, with its count and shortest sentence."""
    ids_by_anchor: dict[Anchor, dict[Field, int]] = defaultdict(dict)
    for correction in corrections:
        for edit in correction.edits:
            ids_by_anchor[edit.anchor][edit.field] = correction.correction_id
    texts_by_difference = defaultdict(list)
    for old, new in zip(old_instances, new_instances, strict=True):
        for difference in _compare_instances(old, new, ids_by_anchor[old.anchor]):
            key = difference._replace(correction_id=None) if dry_run else difference
            texts_by_difference[key].append(old.text)
    groups = sorted(
        texts_by_difference.items(),
        key=lambda item: (list(Field).index(Field(item[0].field)), -len(item[1]), item[0].lemma),
    )
    return [(*difference, len(texts), min(texts, key=len)) for difference, texts in groups]


def _compare_instances(
    old: AnchoredInstance, new: AnchoredInstance, ids_by_field: dict[Field, int]
) -> Iterator[_Difference]:
    """Yield the fields that differ, and those in `ids_by_field`, which a correction has set."""
    last_id = max(ids_by_field.values())
    if old.is_rejected or new.is_rejected:
        old_value, new_value = ("yes" if item.is_rejected else "no" for item in (old, new))
        yield _Difference(last_id, old.lemma, Field.REJECT.value, old_value, new_value)
        return
    for field in Field:
        if field == Field.REJECT:
            continue
        old_value, new_value = getattr(old, field), getattr(new, field)
        if old_value != new_value or field in ids_by_field:
            correction_id = ids_by_field.get(field, last_id)
            yield _Difference(correction_id, old.lemma, field.value, old_value, new_value)


def _list_match_notes(plan: ChangePlan, instances: list[AnchoredInstance]) -> Iterator[str]:
    if plan.matched_count is not None and (copy_count := len(instances) - plan.matched_count) > 0:
        yield f"This includes {format_count(copy_count, 'instance')} in repeated sentences."
    loose_anchors = {edit.loose_anchor for item in plan.corrections for edit in item.edits}
    missing_count = len(loose_anchors - {instance.loose_anchor for instance in instances})
    if missing_count and not plan.is_undo:
        yield (
            f"The lexicon lacks {format_count(missing_count, 'corrected instance')}. Such a "
            "correction is stored, and applies once its sentence is ingested."
        )


def _format_outcome(
    corrections: Sequence[Correction], instance_count: int, is_undo: bool, dry_run: bool
) -> str:
    instances = format_count(instance_count, "instance")
    if not corrections:
        return "There is nothing new to apply."
    if dry_run:
        return f"This would affect {instances}. Nothing was changed."
    first_id, last_id = corrections[0].correction_id, corrections[-1].correction_id
    if is_undo:
        return f"Undid {format_count(len(corrections), 'correction')} of {instances}."
    if first_id != last_id:
        return f"Corrections {first_id} to {last_id} apply to {instances}."
    return Message(
        t"Correction {first_id} applies to {instances}. {Parameter('undo', first_id)} reverts it."
    )
