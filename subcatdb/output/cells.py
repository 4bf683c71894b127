"""Formatting and escaping of single values for display."""

import re
from collections.abc import Callable, Sequence
from typing import Any

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
"""What a terminal may execute, and the surrogates of a file name that is not UTF-8."""
_TAB_OR_NEWLINE = re.compile(r"[\t\n]")
_DECIMALS_BY_COLUMN = {
    "score": 2,
    "low": 2,
    "high": 2,
    "log_dice": 2,
    "log_likelihood": 1,
    "pmi": 2,
    "similarity": 3,
    "confidence": 3,
}


def replace_control_characters(text: str) -> str:
    """Replace the control characters in `text`, except tab and LF, with U+FFFD."""
    return CONTROL_CHARACTER.sub("\ufffd", text)


def escape_surrogates(file_name: str) -> str:
    """Return `file_name` as valid UTF-8, with a backslash escape for each undecodable byte."""
    return file_name.encode(errors="backslashreplace").decode()


def format_single_line(text: str) -> str:
    """Return `text` on one line and without control characters."""
    if text.isprintable():
        return text
    return _TAB_OR_NEWLINE.sub(" ", replace_control_characters(text))


def format_cell(cell: Any) -> str:
    """Format `cell` for display. File formats get the exact value instead."""
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.2f}" if abs(cell) >= 1 or cell == 0 else f"{cell:.3g}"
    if isinstance(cell, list):
        return " ".join(map(format_cell, cell))
    return str(cell)


def format_percentage(share: float) -> str:
    """Format `share`, a fraction of 1, as a percentage that never rounds to zero."""
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def get_cell_formatter(column: str) -> Callable[[Any], str]:
    """Return the function that formats the cells of the column named `column`."""
    if column.startswith(("share", "probability")):
        return _format_share_cell
    if column.startswith("count"):
        return lambda cell: f"{cell:,}" if type(cell) is int else format_cell(cell)
    # A suffix names a variant of the measure, as in log_dice_1.
    base_column = column.rpartition("_")[0]
    if decimals := _DECIMALS_BY_COLUMN.get(column) or _DECIMALS_BY_COLUMN.get(base_column):
        return lambda cell: (
            f"{cell:z.{decimals}f}" if isinstance(cell, float) else format_cell(cell)
        )
    return format_cell


def _format_share_cell(cell: Any) -> str:
    is_share = isinstance(cell, float) and 0 <= cell <= 1
    return format_percentage(cell) if is_share else format_cell(cell)


def is_numeric(cells: Sequence[Any]) -> bool:
    """Return whether the first of `cells` that is not None is a number."""
    return type(next((cell for cell in cells if cell is not None), None)) in (int, float)
