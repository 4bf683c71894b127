"""Reads verb lists and gold-standard classes from tables, with or without a header."""

import re
from collections.abc import Container
from typing import NamedTuple

from subcatdb.arguments import StrPath
from subcatdb.errors import InputError
from subcatdb.input_tables import Row, Table, read_table, split_header
from subcatdb.text import normalise_lemma, normalise_text

VERB_HEADER = re.compile(
    r"(parti(cle|kel)[ _-]?)?(verb(s|en)?|lemma(s|ta)?|infinitive?)", re.IGNORECASE
)
_CLASS_HEADER = re.compile(r"class|klasse|cluster|group|gruppe|categor|kategorie|label")
_INFINITIVE = re.compile(r"([^\W\d_]+[\s_#+/·-])?[^\W\d_]*(en|ln|rn|tun|sein)")


class VerbList(NamedTuple):
    """The lemmas in a file, and notes on how the file was interpreted."""

    lemmas: list[str]
    notes: list[str]


class MembershipList(NamedTuple):
    """The (lemma, class) pairs in a file, and notes on how the file was interpreted."""

    memberships: list[tuple[str, str]]
    notes: list[str]


def has_infinitive_form(cell: str) -> bool:
    """Return whether `cell` is spelled like an infinitive, whose particle may be separated."""
    lemma = normalise_lemma(cell)
    return len(lemma) < 60 and bool(_INFINITIVE.fullmatch(lemma)) and not lemma.endswith("verben")


def read_verb_list(path: StrPath, known_lemmas: Container[str]) -> VerbList:
    """Read the verbs in `path`. `known_lemmas` identify the verb column if no header names it."""
    table, notes = _read_verb_table(path, known_lemmas)
    words = [normalise_lemma(cell) for row in table.rows for cell in row.cells if cell]
    if not table.header.cells and sum(word in known_lemmas for word in words) > len(table.rows):
        note = f"{path} has several verbs on a line and no header: every cell was read as a verb."
        return VerbList(words, [*notes, note])
    verb_column = _find_verb_column(table, known_lemmas)
    lemmas = [normalise_lemma(row.get_cell(verb_column)) for row in table.rows]
    return VerbList(list(filter(None, lemmas)), notes)


def read_memberships(path: StrPath, known_lemmas: Container[str]) -> MembershipList:
    """Read the verbs and their classes in `path`, which must list one of `known_lemmas`."""
    table, notes = _read_verb_table(path, known_lemmas)
    verb_column = _find_verb_column(table, known_lemmas)
    class_column = _find_class_column(path, table, verb_column)
    class_names_by_key: dict[str, str] = {}
    memberships = []
    for row in table.rows:
        lemma = normalise_lemma(row.get_cell(verb_column))
        class_name = " ".join(row.get_cell(class_column).split())
        if not lemma or not class_name:
            raise InputError(
                f"{path}, line {row.line}: the {'class' if lemma else 'verb'} is missing"
            )
        key = normalise_text(class_name).casefold().rstrip(". ")
        memberships.append((lemma, class_names_by_key.setdefault(key, class_name)))
    return MembershipList(memberships, notes)


def _read_verb_table(path: StrPath, known_lemmas: Container[str]) -> tuple[Table, list[str]]:
    """Return the table in `path`, and notes on the dropped rows if no header is named."""
    rows = read_table(path)
    if not rows:
        raise InputError(f"{path} is empty")
    if not any(normalise_lemma(cell) in known_lemmas for row in rows for cell in row.cells):
        raise InputError(f"{path} has no verb that is in the lexicon; list one infinitive per line")
    table = split_header(rows, VERB_HEADER.fullmatch, has_infinitive_form)
    if any(map(VERB_HEADER.fullmatch, table.header.cells)):
        return table, []
    return table, [_format_heading_note(row) for row in rows[: len(rows) - len(table.rows)]]


def _format_heading_note(row: Row) -> str:
    return f"Line {row.line} was read as a heading: {' '.join(row.cells)[:80]}"


def _find_verb_column(table: Table, known_lemmas: Container[str]) -> int:
    columns = table.find_columns(VERB_HEADER.fullmatch, has_infinitive_form)

    def count_known_lemmas(column: int) -> int:
        lemmas = {normalise_lemma(row.get_cell(column)) for row in table.rows}
        return sum(lemma in known_lemmas for lemma in lemmas)

    return max(columns or range(table.column_count), key=count_known_lemmas)


def _find_class_column(path: StrPath, table: Table, verb_column: int) -> int:
    cells_by_column = {
        column: cells
        for column in range(table.column_count)
        if column != verb_column and any(cells := [row.get_cell(column) for row in table.rows])
    }
    if not cells_by_column:
        raise InputError(f"{path} has no classes; a gold file has the columns lemma and class")
    names = {column: table.header.get_cell(column).lower() for column in cells_by_column}
    for columns in (
        list(cells_by_column),
        [column for column, name in names.items() if _CLASS_HEADER.fullmatch(name)],
        [column for column, name in names.items() if _CLASS_HEADER.search(name)],
        # Row numbers and glosses never repeat.
        [column for column, cells in cells_by_column.items() if len(set(cells)) < len(cells)],
    ):
        if len(columns) == 1:
            return columns[0]
    raise InputError(
        f"{path}: any of the columns {table.format_columns(list(cells_by_column))} may hold the "
        'class. Name one "class" in a header row.'
    )
