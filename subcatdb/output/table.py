"""Renders rows as an aligned text table. Rich's tables are too slow for 100,000 rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from subcatdb.output.cells import (
    format_single_line,
    get_cell_formatter,
    is_numeric,
    replace_control_characters,
)
from subcatdb.result import PREVIEW_ROW_COUNT, VERB_MARK, MarkedText, RenderOptions, Result

_COLUMN_SEPARATOR = "  "
_MIN_TEXT_WIDTH = 12
_MIN_NUMBER_WIDTH = 6
_BOLD, _DIM, _CYAN = "1", "2", "36"


class _ColumnLayout(NamedTuple):
    width: int
    right_aligned: bool


def render_result(result: Result, options: RenderOptions) -> Iterator[str]:
    """Yield the title of `result` and a table of its visible columns."""
    if result.title:
        yield format_single_line(result.title)
    columns, rows = list(result.columns), result.rows
    if result.hidden_columns:
        indices = [i for i, name in enumerate(columns) if name not in result.hidden_columns]
        columns, rows = [columns[i] for i in indices], [[row[i] for i in indices] for row in rows]
    if options.numbered:
        columns, rows = ["#", *columns], [(number, *row) for number, row in enumerate(rows, 1)]
    yield from render_table(columns, rows, options)


def render_preview(result: Result) -> str:
    """Return the first rows of `result` and its notes, for `repr`."""
    lines = render_result(result[:PREVIEW_ROW_COUNT], RenderOptions())
    return "\n".join([*lines, *map(replace_control_characters, get_preview_notes(result))])


def get_preview_notes(result: Result) -> list[str]:
    """Return the notes of `result`, and the number of rows that a preview omits."""
    omitted_count = len(result) - PREVIEW_ROW_COUNT
    return [*result.notes, f"{omitted_count:,} more rows"] if omitted_count > 0 else result.notes


def render_preformatted(text: str) -> Iterator[str]:
    """Yield the lines of `text` without wrapping them."""
    return iter(replace_control_characters(text).split("\n"))


def render_table(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], options: RenderOptions
) -> Iterator[str]:
    """Yield a header, a rule and `rows`. The widest columns wrap to fit `options.width`."""
    if not columns:
        return
    header = [format_single_line(name) for name in columns]
    column_cells = list(zip(*rows, strict=True)) or [()] * len(columns)
    column_texts = [
        [format_single_line(text) for text in map(get_cell_formatter(name), cells)]
        for name, cells in zip(columns, column_cells, strict=True)
    ]
    content_layouts = [
        _ColumnLayout(max(map(len, texts), default=0), is_numeric(cells))
        for texts, cells in zip(column_texts, column_cells, strict=True)
    ]
    layouts = _fit_columns(header, content_layouts, options.width)
    row_template = _COLUMN_SEPARATOR.join(
        f"{{:{'>' if layout.right_aligned else '<'}{layout.width}}}" for layout in layouts
    )
    colour = options.colour
    for line in _wrap_row(header, header, layouts, colour=False):
        yield _apply_style(line, _BOLD) if colour else line
    table_width = _sum_widths([layout.width for layout in layouts])
    yield _apply_style("─" * table_width, _DIM) if colour else "─" * table_width
    has_marks = colour and any(isinstance(cell, MarkedText) for row in rows[:1] for cell in row)
    for row, texts in zip(rows, zip(*column_texts, strict=True), strict=True):
        line = row_template.format(*texts)
        if len(line) == table_width and not has_marks:
            yield line.rstrip()
        else:
            yield from _wrap_row(row, texts, layouts, colour)


def _sum_widths(widths: list[int]) -> int:
    return sum(widths) + len(_COLUMN_SEPARATOR) * (len(widths) - 1)


def _fit_columns(
    header: list[str], content_layouts: list[_ColumnLayout], max_width: int | None
) -> list[_ColumnLayout]:
    widths = [
        max(len(name), layout.width, 1)
        for name, layout in zip(header, content_layouts, strict=True)
    ]
    if max_width is not None:
        widths = [min(width, max_width) for width in widths]
        min_widths = [
            max(layout.width, _MIN_NUMBER_WIDTH) if layout.right_aligned else _MIN_TEXT_WIDTH
            for layout in content_layouts
        ]
        for _ in range(_sum_widths(widths) - max_width):
            slack, index = max((width - min_widths[i], i) for i, width in enumerate(widths))
            if slack <= 0:
                break
            widths[index] -= 1
    return [
        layout._replace(width=width) for layout, width in zip(content_layouts, widths, strict=True)
    ]


def _wrap_row(
    row: Sequence[Any], texts: Sequence[str], layouts: list[_ColumnLayout], colour: bool
) -> Iterator[str]:
    wrapped_cells = [
        _wrap_cell(
            MarkedText(text, cell.marks if colour and isinstance(cell, MarkedText) else ()), layout
        )
        for cell, text, layout in zip(row, texts, layouts, strict=True)
    ]
    for cell_lines in zip_longest(*wrapped_cells):
        yield _COLUMN_SEPARATOR.join(
            line or " " * layout.width for line, layout in zip(cell_lines, layouts, strict=True)
        ).rstrip()


def _wrap_cell(text: MarkedText, layout: _ColumnLayout) -> list[str]:
    lines = []
    continuation = f".{{0,{layout.width - 1}}}"
    for match in re.finditer(rf"\S(?:{continuation}(?= |$)|{continuation})", text):
        line = "".join(
            _highlight_segment(*segment) for segment in text.split_segments(*match.span())
        )
        padding = " " * (layout.width - len(match[0]))
        lines.append(padding + line if layout.right_aligned else line + padding)
    return lines or [" " * layout.width]


def _highlight_segment(text: str, label: str | None) -> str:
    return _apply_style(text, _BOLD if label == VERB_MARK else _CYAN) if label else text


def _apply_style(text: str, sgr_code: str) -> str:
    return f"\x1b[{sgr_code}m{text}\x1b[0m"
