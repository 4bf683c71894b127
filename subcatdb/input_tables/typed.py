"""Tables whose cells have types: JSON, Parquet and xlsx. Every cell is converted to a string."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from math import isnan
from typing import Any, BinaryIO

lazy import pyarrow as pa
lazy import python_calamine
lazy from pyarrow import parquet

from subcatdb.decoding import fill_buffer
from subcatdb.errors import UnreadableFileError
from subcatdb.input_tables.columns import Row, make_row

PARQUET_SIGNATURE = b"PAR1"
ZIP_SIGNATURE = b"PK\x03\x04"
JSON_DOCUMENT_START = re.compile(
    r'\s*(?:\[\s*(?:\{\s*"|\[\s*["0-9]|"(?:[^"\\\n]|\\.)*+"\s*[,\]])|\{[ \t]*\n\s*")'
)
JSON_ARRAY_IN_OBJECT = re.compile(r'\s*\{(?:[^"\[{}]++|"(?:[^"\\]|\\.)*+")*+\[(?=\s*\{)')
"""The start of an object that wraps the records, such as `{"data": [`."""

MAX_EXPANSION_RATIO = 200
"""An archive or office document may expand to this multiple of its size, or to the minimum."""
MIN_EXPANSION_LIMIT_BYTES = 250_000_000

_MAX_JSON_RECORD_CHARACTER_COUNT = 50_000_000
_JSON_HEADER_RECORD_COUNT = 100
_JSON_TEXT_ARRAY_FIELDS = ("text", "content", "body", "sentence", "sentences", "paragraphs")
_JSON_TOKEN_START = re.compile(r"[^\s,]")
_PARQUET_BATCH_ROW_COUNT = 256
_PARQUET_BUFFER_BYTE_COUNT = 1 << 20


class ExpansionError(UnreadableFileError):
    """An archive or office document expands beyond the limit."""


def validate_expansion(name: str, expanded_size: int, size: int) -> None:
    """Reject the file `name` of `size` bytes if `expanded_size` exceeds the limit."""
    if expanded_size > max(MIN_EXPANSION_LIMIT_BYTES, MAX_EXPANSION_RATIO * size):
        raise ExpansionError(
            name,
            f"expands to more than {MIN_EXPANSION_LIMIT_BYTES // 1_000_000} MB and more than "
            f"{MAX_EXPANSION_RATIO} times its size; unpack it or save it as plain text",
        )


def open_zip(name: str, stream: BinaryIO) -> zipfile.ZipFile:
    """Open the zip archive or office document `name` in `stream`, unless it expands too far."""
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise UnreadableFileError(name, "the zip archive is truncated or corrupt") from None
    # zipfile stops at the declared size of a member, so the sum is an upper bound.
    validate_expansion(name, sum(info.file_size for info in archive.infolist()), stream.seek(0, 2))
    return archive


def read_xlsx_sheets(name: str, stream: BinaryIO) -> Iterator[Iterator[Row]]:
    """Yield the non-empty rows of each visible sheet of the workbook `name` in `stream`.

    The row numbers of a sheet continue those of the previous sheet.
    """
    open_zip(name, stream).close()
    stream.seek(0)
    first_line = 1
    try:
        workbook = python_calamine.CalamineWorkbook.from_filelike(stream)
        for metadata in workbook.sheets_metadata:
            if metadata.visible != python_calamine.SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            if sheet.end:
                yield _make_rows(enumerate(sheet.iter_rows(), first_line))
                first_line += sheet.end[0] + 1
    except python_calamine.CalamineError as error:
        raise UnreadableFileError(name, f"is not a valid xlsx workbook ({error})") from None


def read_parquet_rows(name: str, stream: BinaryIO) -> Iterator[Row]:
    """Yield the column names on line 0, and then the rows, of the Parquet file `name`."""
    try:
        file = parquet.ParquetFile(stream, buffer_size=_PARQUET_BUFFER_BYTE_COUNT, pre_buffer=False)
        # Lists, such as embeddings, and binary data are large and hold no text.
        names = [
            column.path
            for column in file.schema
            if not column.max_repetition_level
            and (column.physical_type != "BYTE_ARRAY" or column.logical_type.type == "STRING")
        ]
        line = 1
        for batch in file.iter_batches(_PARQUET_BATCH_ROW_COUNT, columns=names, use_threads=False):
            table = pa.Table.from_batches([batch])
            while any(map(pa.types.is_struct, table.schema.types)):
                table = table.flatten()
            if line == 1:
                yield Row(0, table.column_names)
            columns = map(_convert_parquet_column, table.columns)
            yield from _make_rows(enumerate(zip(*columns, strict=True), line))
            line += len(batch)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        detail = str(error).strip().partition("\n")[0]
        raise UnreadableFileError(name, f"is not a valid Parquet file ({detail!r})") from None


def _convert_parquet_column(column: pa.ChunkedArray) -> list[Any]:
    # A cast would turn NaN, which marks a missing value, into a string.
    is_float = pa.types.is_float64(column.type) or pa.types.is_float32(column.type)
    values = column.cast(pa.large_string()).to_pylist()
    return [None if value == "nan" else value for value in values] if is_float else values


def read_json_rows(name: str, chunks: Iterator[str]) -> Iterator[Row]:
    """Yield the field names on line 0, and then the records, of the JSON file `name`."""
    return convert_json_records(_parse_json_values(name, chunks))


def convert_json_records(records: Iterator[tuple[int, Any]]) -> Iterator[Row]:
    """Yield the field names of the first `records` on line 0, and a row for each (line, record)."""
    records = ((line, flatten_json_record(record)) for line, record in records)
    first_records = list(islice(records, _JSON_HEADER_RECORD_COUNT))
    names = list(dict.fromkeys(key for _, fields in first_records for key in fields))
    yield Row(0, names)
    yield from _make_rows(
        (line, map(fields.get, names)) for line, fields in chain(first_records, records)
    )


def flatten_json_record(record: Any) -> dict[str, Any]:
    """Return the fields of `record` by lower-case name, with nested ones named like "meta.year"."""
    if not isinstance(record, dict):
        values = record if isinstance(record, list) else [record]
        return {str(number): value for number, value in enumerate(values, 1)}
    fields = {}
    for key, value in record.items():
        if isinstance(value, dict):
            fields.update({f"{key}.{inner_key}".lower(): item for inner_key, item in value.items()})
        else:
            fields[key.lower()] = value
    # Beside a string, an array holds the same text again.
    if not any(isinstance(fields.get(key), str) for key in _JSON_TEXT_ARRAY_FIELDS):
        for key, value in record.items():
            if key.lower() in _JSON_TEXT_ARRAY_FIELDS and (text := _join_text_parts(value)):
                return fields | {key.lower(): text}
    return fields


def _join_text_parts(value: Any) -> str:
    """Return the text in `value` if it is an array of sentences, tokens or formatted spans."""
    # pandas writes a column as an object whose keys are the row numbers.
    if isinstance(value, dict) and all(map(str.isdecimal, value)):
        value = list(value.values())
    if not isinstance(value, list):
        return ""
    parts = [format_cell(part.get("text") if isinstance(part, dict) else part) for part in value]
    # Strings beside objects are the unformatted spans of a chat message.
    if {dict, str} <= set(map(type, value)):
        return "".join(parts)
    return ("\n\n" if any(" " in part for part in parts) else " ").join(parts)


def format_cell(value: Any) -> str:
    """Return the scalar `value` as a spreadsheet shows it, or "" for null, NaN or a container."""
    if type(value) is str:
        return value
    if value is None or isinstance(value, list | dict) or (type(value) is float and isnan(value)):
        return ""
    return str(value).removesuffix(".0")


def _make_rows(numbered_values: Iterator[tuple[int, Any]]) -> Iterator[Row]:
    for line, values in numbered_values:
        if (row := make_row(line, list(map(format_cell, values)))).cells:
            yield row


def _parse_json_values(name: str, chunks: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield the line and value of each array element, or of each top-level object."""
    decoder = json.JSONDecoder(strict=False)
    buffer = next(chunks, "")
    wrapper = JSON_ARRAY_IN_OBJECT.match(buffer)
    is_in_array, is_complete = bool(wrapper), False
    line, line_offset, offset = 1, 0, wrapper.end() if wrapper else 0
    while True:
        token = _JSON_TOKEN_START.search(buffer, offset)
        offset = token.start() if token else len(buffer)
        line, line_offset = line + buffer.count("\n", line_offset, offset), offset
        if token and token[0] == ("]" if is_in_array else "["):
            if wrapper:
                return
            is_in_array, offset = not is_in_array, offset + 1
            continue
        if is_complete and not token and not is_in_array:
            return
        with suppress(ValueError, RecursionError):
            value, end = decoder.raw_decode(buffer, offset)
            # A number at the end of the buffer may continue in the next chunk.
            if end < len(buffer) or is_complete:
                offset = end
                yield line, value
                continue
        remainder = buffer[offset:]
        if is_complete or len(remainder) > _MAX_JSON_RECORD_CHARACTER_COUNT:
            raise UnreadableFileError(name, f"the JSON on line {line} is truncated or malformed")
        # Doubling the buffer keeps the repeated attempts linear in the length of a record.
        buffer = fill_buffer(remainder, chunks, 2 * len(remainder) + 1)
        is_complete, offset, line_offset = len(buffer) == len(remainder), 0, 0
