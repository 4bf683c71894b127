"""The operations that add, undo and list corrections."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from subcatdb.arguments import StrPath, parse_choice
from subcatdb.corrections.changes import ChangePlan, execute_plan
from subcatdb.corrections.files import is_corrections_table, parse_corrections, read_records
from subcatdb.corrections.redaction import ELLIPSIS, redact_condition, redact_note
from subcatdb.corrections.sheets import parse_sheet
from subcatdb.corrections.values import ValueParser
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.output.cells import escape_surrogates
from subcatdb.query_language import select_instance_ids
from subcatdb.result import Result
from subcatdb.storage.anchors import AnchoredInstance, read_instances
from subcatdb.storage.corrections import read_corrections
from subcatdb.storage.edits import Correction, Edit, Field, IfConflict
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.reconciliation import reconcile_corrections
from subcatdb.storage.sql import Connection, fetch_rows, list_view_names, normalise_nfc

MAX_NOTE_LENGTH = 100_000

_LIST_COLUMNS = ("correction_id", "condition", "changes", "note", "instances")

type _InstanceValues = tuple[AnchoredInstance, Mapping[Field, str]]


class UnknownCorrectionError(InputError):
    """The lexicon has no correction with the id `correction_id`."""

    def __init__(self, correction_id: object) -> None:
        super().__init__(
            f"There is no correction {correction_id!r}; `subcatdb correct` lists them."
        )
        self.correction_id = correction_id


def correct_instances(
    where: str,
    db: LexiconLocation = None,
    *,
    values: Mapping[str, str] = frozendict(),
    reject: bool = False,
    note: str | None = None,
    dry_run: bool = False,
) -> Result:
    """Correct the instances of `db` that satisfy the condition `where`, and return the changes.

    `values` maps any of "lemma", "frame", "pattern" and "sense" to its new value; alternatively,
    `reject` removes the instances. `note` is stored with the correction. `dry_run` changes nothing.
    """
    if bool(values) == reject:
        raise InputError(
            t"{Parameter('where')} needs either values to {Parameter('set')} or "
            t"{Parameter('reject', True)}."
        )

    def create_plan(connection: Connection) -> ChangePlan:
        parser = ValueParser(connection)
        new_values = {Field.REJECT: ""} if reject else parser.parse_values(values)
        instance_ids, notes = select_instance_ids(connection, where)
        if not instance_ids:
            raise InputError(" ".join([f"No instance satisfies {where!r}.", *notes]))
        targets = [(instance, new_values) for instance in read_instances(connection, instance_ids)]
        condition = redact_condition(normalise_nfc(where))
        return _plan_correction(targets, condition, note, [*notes, *parser.notes])

    return execute_plan(db, create_plan, dry_run)


def apply_file(
    file: StrPath,
    db: LexiconLocation = None,
    *,
    note: str | None = None,
    if_conflict: str = IfConflict.REFUSE,
    dry_run: bool = False,
) -> Result:
    """Apply `file`, edited examples or saved corrections, to `db`, and return the changes.

    `note` is stored with edited examples. `if_conflict` is "refuse", "keep" or "replace", for saved
    corrections that contradict those of `db`. `dry_run` changes nothing.
    """
    policy = parse_choice(IfConflict, if_conflict, "if_conflict")
    records = read_records(file)
    file_name = escape_surrogates(Path(file).name)
    if is_corrections_table(records) and note is not None:
        raise InputError(t"{file} has its own notes, so {Parameter('note')} does not apply.")

    def create_plan(connection: Connection) -> ChangePlan:
        parser = ValueParser(connection)
        if is_corrections_table(records):
            incoming = parse_corrections(records, parser)
            return ChangePlan(*reconcile_corrections(connection, incoming, file_name, policy))
        sheet = parse_sheet(connection, records, parser)
        notes = [*sheet.notes, *parser.notes]
        full_note = "; ".join(dict.fromkeys(filter(None, [note, *sheet.row_notes])))
        return _plan_correction(sheet.targets, f"file {file_name}", full_note, notes)

    return execute_plan(db, create_plan, dry_run)


def undo_corrections(
    correction_ids: int | Iterable[int], db: LexiconLocation = None, *, dry_run: bool = False
) -> Result:
    """Delete the corrections `correction_ids` from `db`, and return the changes.

    The other corrections of the same instances stay in effect. `dry_run` changes nothing.
    """
    ids = list(correction_ids) if isinstance(correction_ids, Iterable) else [correction_ids]

    def create_plan(connection: Connection) -> ChangePlan:
        corrections_by_id = {item.correction_id: item for item in read_corrections(connection)}
        for correction_id in ids:
            if correction_id not in corrections_by_id:
                raise UnknownCorrectionError(correction_id)
        return ChangePlan([corrections_by_id[key] for key in sorted(set(ids))], is_undo=True)

    return execute_plan(db, create_plan, dry_run)


def list_corrections(db: LexiconLocation = None) -> Result:
    """Return the rows of the view `corrections` of `db`, which may be a release."""
    lexicon = resolve_lexicon(db)
    with lexicon.read() as connection:
        sql = f"SELECT {', '.join(_LIST_COLUMNS)} FROM corrections ORDER BY correction_id"
        rows = fetch_rows(connection, sql) if "corrections" in list_view_names(connection) else []
    notes = [] if rows else ["The lexicon has no corrections."]
    return Result(_LIST_COLUMNS, rows, notes=[*lexicon.notes, *notes])


def _plan_correction(
    targets: Sequence[_InstanceValues], condition: str, note: str | None, notes: list[str]
) -> ChangePlan:
    if not targets:
        return ChangePlan([], notes)
    note = normalise_nfc(note or "").strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise InputError(f"A note may have {MAX_NOTE_LENGTH:,} characters, got {len(note):,}")
    stored_note = redact_note(note, (instance.text for instance, _ in targets))
    if stored_note != note:
        notes.append(f"Releases publish the note, so {ELLIPSIS} replaces its corpus quotations.")
    edits = dict.fromkeys(
        Edit(instance.anchor, instance.loose_anchor, field, value)
        for instance, values in targets
        for field, value in values.items()
    )
    correction = Correction(str(uuid4()), condition, stored_note or None, list(edits))
    matched_count = len({instance.instance_id for instance, _ in targets})
    return ChangePlan([correction], notes, matched_count=matched_count)
