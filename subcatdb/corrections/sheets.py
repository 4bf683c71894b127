"""Extraction of the changes from saved examples that a user has edited in a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from subcatdb.corrections.files import Record
from subcatdb.corrections.values import SETTABLE_FIELDS, ValueParser
from subcatdb.errors import InputError
from subcatdb.messages import format_alternatives, format_count
from subcatdb.query_language.example_keys import ExampleKey, parse_example_key
from subcatdb.storage.anchors import AnchoredInstance, find_instance_ids, read_instances
from subcatdb.storage.edits import Anchor, Field
from subcatdb.storage.sql import Connection

_TRUE_CELLS = frozenset({"x", "yes", "y", "ja", "j", "true", "wahr", "1"})
_FALSE_CELLS = frozenset({"", "no", "n", "nein", "false", "falsch", "0"})
_INSTANCE_ID = re.compile(r"([0-9]{1,18})(?:[.,]0)?")
_NON_ASCII_LETTERS = re.compile("[^A-Za-z0-9]+")


class Sheet(NamedTuple):
    """The instances of the edited rows with their new values, and the rows' own notes."""

    targets: list[tuple[AnchoredInstance, Mapping[Field, str]]]
    row_notes: list[str]
    notes: list[str]
    """Messages for the user."""


class _ExampleRow(NamedTuple):
    record: Record
    instance_id: int | None
    key: ExampleKey | None


def parse_sheet(connection: Connection, records: Sequence[Record], parser: ValueParser) -> Sheet:
    """Return the edits in `records` to the instances of `connection`, checked by `parser`."""
    if records[0].cells.keys().isdisjoint(Field):
        raise InputError(f"{records[0].file} has no column {format_alternatives(Field)}.")
    rows = list(map(_identify_row, records))
    # A key stays valid when the ids change, as they do after `remove` and a new ingest.
    anchors_by_id = find_instance_ids(connection, (row.key.anchor for row in rows if row.key))
    plain_ids = [row.instance_id for row in rows if row.instance_id is not None and not row.key]
    instances = read_instances(connection, {*anchors_by_id, *plain_ids})
    instances_by_key: dict[Anchor | int | None, AnchoredInstance] = {
        key: instance for instance in instances for key in (instance.instance_id, instance.anchor)
    }
    sheet = Sheet([], [], [])
    values_by_anchor: dict[Anchor, dict[Field, str]] = {}
    rejected_count = 0
    for row in rows:
        with row.record.locate_errors():
            instance = instances_by_key.get(row.key.anchor if row.key else row.instance_id)
            if not (values := _parse_changes(row, instance, parser)) or not instance:
                continue
            if instance.is_rejected:
                rejected_count += 1
                continue
            _check_consistency(values_by_anchor.setdefault(instance.anchor, {}), values)
            sheet.targets.append((instance, values))
            sheet.row_notes.append(row.record.cells.get("note", ""))
    if rejected_count:
        sheet.notes.append(f"Skipped {format_count(rejected_count, 'row')} of rejected instances.")
    if not sheet.targets:
        sheet.notes.append(f"No cell of {format_alternatives(Field)} has a new value.")
    return sheet


def _identify_row(record: Record) -> _ExampleRow:
    with record.locate_errors():
        key_cell, id_cell = (record.cells.get(name, "") for name in ("key", "instance_id"))
        key = parse_example_key(key_cell)
        if key_cell and not key:
            raise InputError(f"Invalid key {key_cell!r}. That column must not be edited.")
        if key and not id_cell:
            return _ExampleRow(record, None, key)
        if not (match := _INSTANCE_ID.fullmatch(id_cell)):
            raise InputError(f"instance_id must be an integer, got {id_cell!r}")
        if key and not key.is_saved_value("instance_id", match[1]):
            raise InputError(
                f"instance_id {id_cell} does not belong to this row's key. "
                "It was edited, or only some columns were sorted."
            )
        return _ExampleRow(record, int(match[1]), key)


def _parse_changes(
    row: _ExampleRow, instance: AnchoredInstance | None, parser: ValueParser
) -> dict[Field, str]:
    """Return the values in `row` that were edited, and that `instance` does not have yet."""
    cells = row.record.cells
    edited_fields = [
        field
        for field in SETTABLE_FIELDS
        if field in cells and not (row.key and row.key.is_saved_value(field, cells[field]))
    ]
    is_rejected = _parse_flag(cells.get(Field.REJECT, ""))
    if not edited_fields and not is_rejected:
        return {}
    if instance is None:
        raise InputError(f"The lexicon has no instance {row.instance_id or 'with this key'}.")
    if cells.get("text") and _reduce_text(cells["text"]) != _reduce_text(instance.text):
        raise InputError(
            f"The text is not that of the instance, {instance.text!r}. It was edited, only some "
            "columns were sorted, or the examples are from another lexicon."
        )
    if is_rejected:
        return {} if instance.is_rejected else {Field.REJECT: ""}
    values = {}
    for field in edited_fields:
        current_value = getattr(instance, field) or ""
        # Without a key, an empty cell may never have had a value.
        if cells[field] != current_value and (cells[field] or row.key):
            value = parser.parse_value(field, cells[field])
            if (value.replace("|", "") if field == Field.LEMMA else value) != current_value:
                values[field] = value
    return values


def _parse_flag(cell: str) -> bool:
    if cell.lower() not in _TRUE_CELLS | _FALSE_CELLS:
        raise InputError(f"reject must be x, yes, no or empty, got {cell!r}")
    return cell.lower() in _TRUE_CELLS


def _reduce_text(text: str) -> str:
    """Return what is left of `text` in any encoding in which a spreadsheet may save it."""
    return _NON_ASCII_LETTERS.sub("", text)


def _check_consistency(previous_values: dict[Field, str], values: Mapping[Field, str]) -> None:
    """Add `values` to the `previous_values` of the same anchor, or raise if they contradict."""
    has_changed_rejection = previous_values and (Field.REJECT in previous_values) != (
        Field.REJECT in values
    )
    if has_changed_rejection or any(
        previous_values.setdefault(field, value) != value for field, value in values.items()
    ):
        raise InputError("An earlier row changes the same verb of the same sentence differently.")
