"""Reads a user's dictionary: a table of verbs, each with valency patterns or with frames."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from subcatdb.errors import InputError, UnreadableFileError
from subcatdb.frames import INVENTORY, Slot, split_frame
from subcatdb.input_tables import Row, Table, read_table, split_header
from subcatdb.patterns import normalise_pattern
from subcatdb.word_lists import GOVERNED_CASES

DICTIONARY_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".json", ".parquet")

_LEMMA_NAME = re.compile(r"lemma(s|ta)?|verb(s|en)?|headword|stichwort|infinitive?")
_PATTERN_NAME = re.compile(r"(valency[ _]?)?patterns?|valency|valenz|\w*muster|satzbauplan")
_FRAME_NAME = re.compile(r"((base|case)[ _])?frames?|\w*rahmen")
_LEMMA = re.compile(r"(?:\(?sich\)? +)?((?:[^\W\d_]|[|/ ])+n)(?:,? +\(?sich\)?)?", re.IGNORECASE)
_SEPARATOR = re.compile(r"[;,|\n]")
_FRAMES_BY_FOLDED_NAME = {frame.lower(): frame for frame in INVENTORY}


class DictionaryRow(NamedTuple):
    """A pattern or frame of the verb `lemma` in canonical `notation`, and its `line`."""

    lemma: str
    notation: str
    line: int


class Dictionary(NamedTuple):
    """The `rows` of a dictionary. `kind` is "pattern" or "frame"."""

    kind: str
    rows: list[DictionaryRow]


def read_dictionary(path: Path) -> Dictionary:
    """Read the table `path`. A cell may list several patterns or frames.

    A row without a verb continues the row above. Raise `UnreadableFileError` for an invalid cell.
    """
    table = split_header(read_table(path), _is_column_name, _has_notation)
    columns = table.find_columns(_is_notation_name, _has_notation)
    if not table.rows or not columns:
        raise UnreadableFileError(
            str(path),
            "expected rows with a verb and a pattern, such as 'n p:auf.acc', or a frame, such as "
            "'np:auf'",
        )
    # Of a column of patterns and one of frames, the patterns say more.
    column = min(columns, key=lambda index: not _has_patterns(table, index))
    has_patterns = _has_patterns(table, column)
    parse = _parse_pattern if has_patterns else _parse_frame
    lemma_column = _find_lemma_column(path, table, column)
    rows: dict[tuple[str, str], DictionaryRow] = {}
    lemma = ""
    for row in table.rows:
        lemma = _normalise_lemma(row.get_cell(lemma_column)) or lemma
        for notation in _parse_cell(path, row, column, parse):
            if not lemma:
                raise UnreadableFileError(str(path), f"line {row.line} has no verb")
            rows.setdefault((lemma, notation), DictionaryRow(lemma, notation, row.line))
    return Dictionary("pattern" if has_patterns else "frame", list(rows.values()))


def _find_lemma_column(path: Path, table: Table, notation_column: int) -> int:
    def is_lemma(cell: str) -> bool:
        return bool(_LEMMA.fullmatch(cell)) and not _has_notation(cell)

    columns = set(table.find_columns(_LEMMA_NAME.fullmatch, is_lemma)) - {notation_column}
    if len(columns) != 1:
        raise UnreadableFileError(
            str(path),
            f"cannot tell which of the columns {table.format_columns()} has the verbs; "
            "name it 'lemma'",
        )
    return columns.pop()


def _parse_cell(path: Path, row: Row, column: int, parse: Callable[[str], str]) -> list[str]:
    try:
        return list(map(parse, _split_cell(row.get_cell(column))))
    except InputError as error:
        raise UnreadableFileError(str(path), f"line {row.line}: {error}") from error


def _split_cell(cell: str) -> list[str]:
    # An export puts an apostrophe before the pattern "-".
    return [item for part in _SEPARATOR.split(cell) if (item := part.strip().lstrip("'"))]


def _normalise_lemma(cell: str) -> str:
    match = _LEMMA.fullmatch(cell)
    return re.sub(r"[|/ ]", "", match[1] if match else cell).lower()


def _fold_notation(text: str) -> str:
    return re.sub(r"\.akk\b", ".acc", text.lower())


def _parse_pattern(text: str) -> str:
    return normalise_pattern(re.sub(r"\bs-", "S-", _fold_notation(text)))


def _parse_frame(text: str) -> str:
    name, preposition, case = split_frame(_fold_notation(text))
    base_frame = _FRAMES_BY_FOLDED_NAME.get(name)
    if base_frame is None or (preposition and Slot.PREPOSITIONAL not in INVENTORY[base_frame]):
        raise InputError(f"{text!r} is not a frame such as na, np:auf or np:auf.acc.")
    if case and case not in GOVERNED_CASES.get(preposition or "", ()):
        raise InputError(f"{text!r} is not a frame: its preposition does not take {case!r}.")
    return base_frame + (f":{preposition}" if preposition else "") + (f".{case}" if case else "")


def _is_valid(text: str, parse: Callable[[str], str]) -> bool:
    try:
        parse(text)
    except InputError:
        return False
    return True


def _has_notation(cell: str) -> bool:
    return any(
        _is_valid(item, _parse_pattern) or _is_valid(item, _parse_frame)
        for item in _split_cell(cell)
    )


def _has_patterns(table: Table, column: int) -> bool:
    """Return whether `column` has patterns rather than frames. A lone `n` is valid as either."""
    items = {item for row in table.rows for item in _split_cell(row.get_cell(column))}
    balance = sum(_is_valid(item, _parse_pattern) - _is_valid(item, _parse_frame) for item in items)
    if balance:
        return balance > 0
    return not _FRAME_NAME.fullmatch(table.header.get_cell(column).lower())


def _is_notation_name(name: str) -> bool:
    return bool(_PATTERN_NAME.fullmatch(name) or _FRAME_NAME.fullmatch(name))


def _is_column_name(name: str) -> bool:
    return _is_notation_name(name) or bool(_LEMMA_NAME.fullmatch(name))
