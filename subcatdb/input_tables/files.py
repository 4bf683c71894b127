"""Reading of a whole small table: a gold file or a verb list."""

import io
from collections.abc import Iterator
from pathlib import Path

from subcatdb.arguments import StrPath
from subcatdb.decoding import SAMPLE_BYTE_COUNT, decode_chunks, split_lines
from subcatdb.errors import InputError
from subcatdb.input_tables.columns import Row, make_row
from subcatdb.input_tables.delimited import choose_delimiter, parse_rows
from subcatdb.input_tables.typed import (
    JSON_DOCUMENT_START,
    PARQUET_SIGNATURE,
    ZIP_SIGNATURE,
    read_json_rows,
    read_parquet_rows,
    read_xlsx_sheets,
)
from subcatdb.text import normalise_text

MAX_TABLE_BYTES = 50_000_000

# A vertical bar separates particles and alternatives in these tables.
_DELIMITERS = "\t;,"


def read_table(path: StrPath) -> list[Row]:
    """Return the normalised rows of the table `path`, or of its first sheet.

    Empty rows and comments, which start with "#", are left out.
    """
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{path}: a table may have {MAX_TABLE_BYTES // 1_000_000} MB at most")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    rows = (
        make_row(line, list(map(normalise_text, cells)))
        for line, cells, _ in _parse_table(str(path), content)
    )
    return [row for row in rows if row.cells and not _is_comment(row)]


def _is_comment(row: Row) -> bool:
    # A "#" alone names the column of row numbers.
    return row.cells[0].startswith("#") and (row.cells[0] != "#" or len(row.cells) == 1)


def _parse_table(name: str, content: bytes) -> Iterator[Row]:
    stream = io.BytesIO(content)
    if content.startswith(ZIP_SIGNATURE):
        return next(read_xlsx_sheets(name, stream), iter(()))
    if content.startswith(PARQUET_SIGNATURE):
        return read_parquet_rows(name, stream)
    text = "".join(decode_chunks(name, io.BufferedReader(stream, SAMPLE_BYTE_COUNT), None))
    if JSON_DOCUMENT_START.match(text):
        return read_json_rows(name, iter([text]))
    lines = list(split_lines(name, [text]))
    return parse_rows(lines, choose_delimiter(lines, _DELIMITERS))
