"""Writes rows to a stream as a table, TSV, CSV or JSON."""

import math
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from enum import StrEnum
from numbers import Number
from typing import Any, TextIO
lazy import json

from subcatdb.output.cells import CONTROL_CHARACTER, replace_control_characters
from subcatdb.result import RenderOptions, Result

FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet evaluates a cell that starts with one of these characters."""

# A spreadsheet may split a line at any of these delimiters. If it does not split at the format's
# own, it also ignores the quotes of all but the first cell, so the formula needs the prefix too.
_FORMULA_TEMPLATE = (
    r"""^PREFIX(?=[=+\-@\t\r]| +=)|(?<=[;,\t\r\n])PREFIX(?=[ "]*=|"*[+\-@][^(|!;,]{0,99}[(|!])"""
)
_FORMULA_START = re.compile(_FORMULA_TEMPLATE.replace("PREFIX", ""))
_ESCAPED_FORMULA_START = re.compile(_FORMULA_TEMPLATE.replace("PREFIX", "'"))
_CSV_SPECIAL_CHARACTER = re.compile(r'[,;"\t\n]')
_TSV_DELIMITER = re.compile(r"[\t\n]")
_CARRIAGE_RETURN = re.compile(r"\r\n?")


class OutputFormat(StrEnum):
    """The formats in which rows can be written."""

    TABLE = "table"
    TSV = "tsv"
    CSV = "csv"
    JSON = "json"


def detect_render_options(file: TextIO) -> RenderOptions:
    """Return the width and colour support of `file`. Pipes and regular files have neither."""
    if not file.isatty():
        return RenderOptions()
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return RenderOptions(width=shutil.get_terminal_size().columns, colour=colour)


def write_result(result: Result, output_format: OutputFormat, file: TextIO) -> None:
    """Write the rows of `result`, without its notes, to `file` in `output_format`."""
    if output_format == OutputFormat.TABLE:
        file.writelines(f"{line}\n" for line in result.render_lines(detect_render_options(file)))
    else:
        write_rows(result.columns, result.rows, output_format, file)


def write_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], output_format: OutputFormat, file: TextIO
) -> None:
    """Write `rows` to `file` in `output_format`. Every format but the table is streamed."""
    match output_format:
        case OutputFormat.TABLE:
            write_result(Result(columns, list(rows)), output_format, file)
        case OutputFormat.JSON:
            _write_json(columns, rows, file)
        case OutputFormat.CSV:
            file.write(_format_csv_line(columns))
            file.writelines(map(_format_csv_line, rows))
        case OutputFormat.TSV:
            file.write(_format_tsv_line(columns))
            file.writelines(map(_format_tsv_line, rows))


def unescape_cell(text: str) -> str:
    """Return the cell `text` without the apostrophes that protect it from a spreadsheet."""
    return _ESCAPED_FORMULA_START.sub("", text)


def _escape_cell(cell: Any) -> str:
    """Return `cell` as text that neither a spreadsheet nor a terminal executes."""
    if cell is None:
        return ""
    if isinstance(cell, Number):
        return str(cell)
    text = _FORMULA_START.sub(
        "'", " ".join(map(str, cell)) if isinstance(cell, list) else str(cell)
    )
    if text.isprintable():
        return text
    return replace_control_characters(_CARRIAGE_RETURN.sub("\n", text))


def _format_csv_line(row: Sequence[Any]) -> str:
    # The module csv cannot be told to quote a cell that contains a semicolon or a tab.
    cells = (
        '"' + cell.replace('"', '""') + '"' if _CSV_SPECIAL_CHARACTER.search(cell) else cell
        for cell in map(_escape_cell, row)
    )
    return (",".join(cells) or '""') + "\n"  # Readers skip an empty line.


def _format_tsv_line(row: Sequence[Any]) -> str:
    return "\t".join(_TSV_DELIMITER.sub(" ", _escape_cell(cell)) for cell in row) + "\n"


def _write_json(columns: Sequence[str], rows: Iterable[Sequence[Any]], file: TextIO) -> None:
    file.write("[")
    for row_index, row in enumerate(rows):
        # JSON has no NaN or infinity.
        cells = (
            None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in row
        )
        record = dict(zip(columns, cells, strict=True))
        file.write(",\n" if row_index else "\n")
        line = json.dumps(record, ensure_ascii=False, default=str)
        file.write(CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", line))
    file.write("\n]\n")
