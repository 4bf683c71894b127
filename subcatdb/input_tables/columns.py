"""Rows, and the rules that locate a table's header and its columns."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

MAX_HEADER_ROW_COUNT = 20
"""The header is searched for in this many non-empty rows."""

_MAX_WIDE_TITLE_COUNT = 2
_MAX_LISTED_COLUMN_COUNT = 30
_MAX_LISTED_NAME_LENGTH = 40

type CellPredicate = Callable[[str], object]


class Row(NamedTuple):
    """The stripped `cells` of a row, without trailing empty ones, and the `line` of its start."""

    line: int
    cells: list[str]
    width: int = 0
    """The number of cells in the file, including trailing empty ones."""

    def get_cell(self, column: int) -> str:
        """Return the cell at index `column`, which is empty beyond the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    """The `header`, which has no cells if there is none, and the data `rows` below it."""

    header: Row
    rows: list[Row]

    @property
    def column_count(self) -> int:
        """The number of cells in the widest row."""
        return max(len(row.cells) for row in [self.header, *self.rows])

    def find_columns(self, is_name: CellPredicate, is_value: CellPredicate) -> list[int]:
        """Return the indexes of the best candidates for a column; one unless it is ambiguous.

        `is_name` tests a header cell in lower case. `is_value` must hold for half of a column's
        non-empty cells. Columns that pass both tests rank first, then those with fitting values.
        """
        named = [column for column, name in enumerate(self.header.cells) if is_name(name.lower())]
        cell_counts: Counter[int] = Counter()
        value_counts: Counter[int] = Counter()
        for row in self.rows:
            filled_columns = [column for column, cell in enumerate(row.cells) if cell]
            cell_counts.update(filled_columns)
            value_counts.update(column for column in filled_columns if is_value(row.cells[column]))
        fitting = sorted(
            column for column, count in value_counts.items() if 2 * count >= cell_counts[column]
        )
        return [column for column in named if column in fitting] or fitting or named

    def format_columns(self, columns: list[int] | None = None) -> str:
        """Return the names of `columns` (default: all), or their numbers if they have none."""
        columns = columns or list(range(self.column_count))
        return ", ".join(
            repr(name[:_MAX_LISTED_NAME_LENGTH])
            if (name := self.header.get_cell(column))
            else str(column + 1)
            for column in columns[:_MAX_LISTED_COLUMN_COUNT]
        )


def make_row(line: int, cells: list[str]) -> Row:
    """Return the row on `line` with `cells` stripped, and without trailing empty cells."""
    cells, width = list(map(str.strip, cells)), len(cells)
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, cells, width)


def split_header(rows: list[Row], is_name: CellPredicate, is_value: CellPredicate) -> Table:
    """Separate the header of `rows` from the data, and drop the titles above it.

    The header is the row with a cell for which `is_name` holds in lower case. Without one, the
    data start at the first row that is numbered or has a cell for which `is_value` holds. A single
    cell above wider rows is a title, even if it resembles a name or value.
    """
    widths = Counter(len(row.cells) for row in rows)
    min_width = min(2, max(widths, key=lambda width: (widths[width], width), default=0))
    header_index = None
    data_indexes = []
    for index, row in enumerate(rows[:MAX_HEADER_ROW_COUNT]):
        if len(row.cells) < min_width:
            continue
        has_value = row.cells[0].isdecimal() or any(map(is_value, row.cells))
        named_columns = [column for column, cell in enumerate(row.cells) if is_name(cell.lower())]
        # Beside a value, a name may be just a label, such as the genre "tweet".
        if named_columns and (
            not has_value
            or any(
                is_value(other.get_cell(column))
                for other in rows[index + 1 : index + MAX_HEADER_ROW_COUNT]
                for column in named_columns
            )
        ):
            header_index = index
        elif has_value:
            data_indexes.append(index)
            # A title of several cells may resemble data too.
            if (
                header_index is not None
                or min_width < 2
                or len(data_indexes) > _MAX_WIDE_TITLE_COUNT
            ):
                break
    if header_index is not None:
        header = rows[header_index]
        # Concatenated exports repeat their header.
        first_index = [row.cells for row in rows].index(header.cells)
        return Table(header, [row for row in rows[first_index:] if row.cells != header.cells])
    data_start = min(data_indexes, default=0)
    has_header = data_start and len(rows[data_start - 1].cells) >= min_width
    return Table(rows[data_start - 1] if has_header else Row(0, []), rows[data_start:])
