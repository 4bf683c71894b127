"""The files of corrections: saved corrections, gold files, and the records of any input table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from subcatdb.arguments import StrPath
from subcatdb.corrections.values import ValueParser
from subcatdb.errors import InputError
from subcatdb.input_tables import read_table, split_header
from subcatdb.messages import Parameter, format_alternatives, format_count
from subcatdb.output.writers import OutputFormat, unescape_cell, write_rows
from subcatdb.result import Result
from subcatdb.storage.corrections import read_corrected_sentences, read_corrections
from subcatdb.storage.edits import Anchor, Correction, Edit, Field
from subcatdb.storage.location import LexiconLocation, resolve_database

_SAVED_COLUMNS = ("correction_id", "field", "value", "condition", "note", "anchor", "uid")
_GOLD_COLUMNS = ("id", "sentence", "instances")
_IDENTIFYING_COLUMNS = ("instance_id", "key", "anchor")
_FORMATS_BY_SUFFIX = {
    ".tsv": OutputFormat.TSV,
    ".csv": OutputFormat.CSV,
    ".json": OutputFormat.JSON,
}
_SAVED_ANCHOR = re.compile(r"([0-9a-f]{16})-([0-9]{1,9})-([0-9a-f]{16})-([0-9]{1,9})")


class Record(NamedTuple):
    """The `cells` of a row by column name, and the `file` and `line` that it is from."""

    file: str
    line: int
    cells: dict[str, str]

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Prefix an `InputError` that the block raises with the file and line."""
        try:
            yield
        except InputError as error:
            raise InputError(t"{self.file}, line {self.line}: {error.message}") from error


def read_records(path: StrPath) -> list[Record]:
    """Return the rows of the table `path`, which holds examples or saved corrections."""
    table = split_header(read_table(path), _IDENTIFYING_COLUMNS.__contains__, lambda cell: False)
    names = [cell.lower() for cell in table.header.cells]
    if set(names).isdisjoint(_IDENTIFYING_COLUMNS):
        raise InputError(
            t"{path} has no column instance_id. Pass the saved result of an `examples` query, "
            t"or a file that {Parameter('save')} wrote."
        )
    if repeated_names := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path} has the column {repeated_names[0]} more than once.")
    if not table.rows:
        raise InputError(f"{path} has no rows.")
    return [
        Record(
            file=str(path),
            line=row.line,
            cells={name: unescape_cell(row.get_cell(index)) for index, name in enumerate(names)},
        )
        for row in table.rows
    ]


def is_corrections_table(records: Sequence[Record]) -> bool:
    """Return whether `save_corrections` wrote the file of `records`."""
    return "anchor" in records[0].cells


def parse_corrections(records: Sequence[Record], parser: ValueParser) -> list[Correction]:
    """Return the corrections in `records`, oldest first, with their values checked by `parser`."""
    if missing_names := [name for name in _SAVED_COLUMNS if name not in records[0].cells]:
        raise InputError(f"{records[0].file} has no column {missing_names[0]}.")
    records_by_key: dict[tuple[str, str], list[Record]] = {}
    for record in records:
        key = record.cells["correction_id"], record.cells["uid"]
        with record.locate_errors():
            if not (re.fullmatch("[0-9]{1,9}", key[0]) and key[1]):
                raise InputError(f"Expected a correction_id and a uid, got {key!r}")
        records_by_key.setdefault(key, []).append(record)
    corrections = [
        Correction(
            uid=uid,
            condition=max(record.cells["condition"] for record in group),
            note=max(record.cells["note"] for record in group) or None,
            edits=list(dict.fromkeys(_parse_edit(record, parser) for record in group)),
            correction_id=int(correction_id),
        )
        for (correction_id, uid), group in records_by_key.items()
    ]
    return sorted(corrections, key=lambda correction: correction.correction_id)


def save_corrections(
    target: StrPath, db: LexiconLocation = None, *, overwrite: bool = False
) -> Result:
    """Write the corrections of `db`, without corpus text, to the table `target`.

    `target` must be new unless `overwrite`. Return its path and its number of rows.
    """
    with resolve_database(db).read_tables() as connection:
        corrections = read_corrections(connection)
    if not corrections:
        raise InputError("The lexicon has no corrections to save.")
    rows = [
        (
            correction.correction_id,
            edit.field.value,
            edit.value,
            *((None, None) if index else (correction.condition, correction.note)),
            "{:016x}-{}-{:016x}-{}".format(*edit.anchor, *edit.loose_anchor),
            correction.uid,
        )
        for correction in corrections
        for index, edit in enumerate(correction.edits)
    ]
    title = f"Saved {format_count(len(corrections), 'correction')}"
    return _write_table(Path(target), Result(_SAVED_COLUMNS, rows, title), overwrite)


def save_gold(target: StrPath, db: LexiconLocation = None, *, overwrite: bool = False) -> Result:
    """Write the sentences of `db` with a corrected lemma or frame, or a rejection, to `target`.

    It is a frame file for `evaluate`, in which uncorrected instances are optional. `target` must be
    new unless `overwrite`. Return its path and its number of rows.
    """
    with resolve_database(db).read_tables() as connection:
        sentences = read_corrected_sentences(connection)
    if not sentences:
        raise InputError("The lexicon has no sentence with a corrected lemma or frame.")
    rows = []
    for number, (text, instances) in enumerate(sentences, 1):
        items = (
            f"{'' if is_corrected else '?'}{lemma} {frame}"
            for lemma, frame, is_corrected in instances
        )
        rows.append((number, text, "; ".join(items)))
    title = f"Saved {format_count(len(rows), 'gold sentence')}"
    return _write_table(Path(target), Result(_GOLD_COLUMNS, rows, title), overwrite)


def _parse_edit(record: Record, parser: ValueParser) -> Edit:
    with record.locate_errors():
        if not (match := _SAVED_ANCHOR.fullmatch(record.cells["anchor"])):
            raise InputError(f"Invalid anchor {record.cells['anchor']!r}")
        if record.cells["field"] not in Field:
            raise InputError(
                f"The field must be {format_alternatives(Field)}, got {record.cells['field']!r}"
            )
        field = Field(record.cells["field"])
        return Edit(
            anchor=Anchor(int(match[1], 16), int(match[2])),
            loose_anchor=Anchor(int(match[3], 16), int(match[4])),
            field=field,
            value=parser.parse_value(field, record.cells["value"]),
        )


def _write_table(path: Path, table: Result, overwrite: bool) -> Result:
    if not (file_format := _FORMATS_BY_SUFFIX.get(path.suffix.lower())):
        suffixes = format_alternatives(_FORMATS_BY_SUFFIX)
        raise InputError(f"The file name must end in {suffixes}, got {str(path)!r}")
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8", newline="") as file:
            write_rows(table.columns, table.rows, file_format, file)
    except FileExistsError:
        raise InputError(t"{path} exists. {Parameter('overwrite', True)} replaces it.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    return Result(("file", "rows"), [(str(path), len(table))], table.title)
