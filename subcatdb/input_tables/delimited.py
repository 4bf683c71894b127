"""CSV and TSV, as spreadsheets quote them and as scripts write them without quoting."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from subcatdb.input_tables.columns import Row, make_row

DELIMITERS = "\t;,|"

_SAMPLE_ROW_COUNT = 200
_MAX_CELL_CHARACTER_COUNT = 50_000_000
# Unlike the punctuation in "Ja, er zahlt 3,50 Euro", these separate cells.
_FIELD_SEPARATORS = {",": re.compile(r",(?! |(?<=\d,)\d+ )"), ";": re.compile(";(?! )")}
_DELIMITER_DIRECTIVE = re.compile(r'"?sep=(.)"?')


def choose_delimiter(lines: list[str], delimiters: str = DELIMITERS) -> str:
    """Return the first of `delimiters` that splits the most of `lines` into equally many cells."""
    if lines and (directive := _DELIMITER_DIRECTIVE.fullmatch(lines[0])):
        return directive[1]

    def count_uniform_rows(delimiter: str) -> int:
        rows = islice(parse_rows(lines, delimiter), _SAMPLE_ROW_COUNT)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(widths.values(), default=0)

    return max(delimiters, key=count_uniform_rows)


def count_columns(lines: list[str], delimiter: str) -> int:
    """Return the usual number of cells in `lines`, if `delimiter` before a space is punctuation.

    Return 0 if that leaves a single cell, or if `delimiter` is not a punctuation mark.
    """
    pattern = _FIELD_SEPARATORS.get(delimiter)
    widths = Counter(len(pattern.split(line)) for line in lines if pattern and line.strip())
    del widths[1]
    width = max(widths, key=widths.__getitem__, default=0)
    return width if 2 * widths[width] >= sum(map(bool, lines)) else 0


def parse_rows(lines: Iterable[str], delimiter: str, column_count: int = 0) -> Iterator[Row]:
    """Yield the non-empty rows in `lines`, whose cells are separated by `delimiter`.

    A quoted cell may span lines. In a row with invalid quoting, quotation marks are text. If an
    unquoted row has more than `column_count` cells, a delimiter before a space is text too.
    """
    csv.field_size_limit(_MAX_CELL_CHARACTER_COUNT)
    quoted_cell = re.compile(f'(?:^|{re.escape(delimiter)}) *"')
    numbered_lines = enumerate(lines, 1)
    # The lines that a failed attempt to parse a quoted cell has consumed.
    pending_lines: deque[tuple[int, str]] = deque()
    while item := pending_lines.popleft() if pending_lines else next(numbered_lines, None):
        number, line = item
        cells = None
        if '"' in line and quoted_cell.search(line):
            # Only the last pending line reads ahead again, which keeps the time linear.
            following_lines = iter(()) if pending_lines else numbered_lines
            cells = _parse_quoted_row(line, following_lines, pending_lines, delimiter)
        if not cells:
            cells = line.split(delimiter)
            if 0 < column_count < len(cells):
                fields = _FIELD_SEPARATORS[delimiter].split(line)
                cells = fields if len(fields) >= column_count else cells
        row = make_row(number, cells)
        if row.cells and not (number == 1 and _DELIMITER_DIRECTIVE.fullmatch(line)):
            yield row


def _parse_quoted_row(
    line: str,
    following_lines: Iterator[tuple[int, str]],
    pending_lines: deque[tuple[int, str]],
    delimiter: str,
) -> list[str] | None:
    """Parse the row that starts with `line`, or move the lines consumed to `pending_lines`."""
    consumed_lines = []

    def read_lines() -> Iterator[str]:
        yield line + "\n"
        for item in following_lines:
            consumed_lines.append(item)
            yield item[1] + "\n"

    with suppress(csv.Error):
        cells = next(
            csv.reader(read_lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
        )
        # In unquoted TSV, a quotation may open in one row and close in a later one.
        if delimiter != "\t" or not any("\t" in cell and "\n" in cell for cell in cells):
            return cells
    pending_lines.extend(consumed_lines)
    return None
