"""Corpora in tables: the choice of the text and corpus columns, and the passages in them."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from subcatdb.decoding import split_lines
from subcatdb.errors import UnreadableFileError
from subcatdb.input_tables import Row, Table, split_header
from subcatdb.input_tables.columns import MAX_HEADER_ROW_COUNT
from subcatdb.input_tables.delimited import DELIMITERS, choose_delimiter, count_columns, parse_rows
from subcatdb.input_tables.typed import (
    convert_json_records,
    format_cell,
    read_json_rows,
    read_parquet_rows,
    read_xlsx_sheets,
)
from subcatdb.messages import Message, Parameter
from subcatdb.readers.formats.unparsed import JSON_TEXT_FIELDS, parse_json_line
from subcatdb.readers.records import Passage, ReadOptions
from subcatdb.text import normalise_text

TEXT_COLUMN_NAMES = frozenset(
    [
        *JSON_TEXT_FIELDS,
        *("texts", "texte", "fulltext", "full_text", "volltext", "sentences", "satz", "sätze"),
        *("inhalt", "tweet", "utterance", "äußerung", "beleg"),
    ]
)
MAX_CORPUS_NAME_LENGTH = 200
RESULT_TABLE_REASON = Message(
    t"is a table of results; to read it anyway, pass {Parameter('input_format')}"
)

_SAMPLE_ROW_COUNT = 200
_SAMPLE_CHARACTER_COUNT = 1_000_000
# Three words with a lower-case one, or two words with final punctuation.
_SENTENCE = re.compile(
    r"[^\W\d_]\S*+ [a-zäöüß]{2}\S*+ \S"
    r"|^[a-zäöüß]{2}\S*+ \S++ \S|[^\W\d_]\S*+ \S*[^\W\d_]{2} ?[.!?…]"
)
_ANY_DELIMITER = re.compile(f"[{DELIMITERS}]")
_SENTENCE_PREFIX_LENGTH = 300
_LETTER = re.compile(r"[^\W\d_]")
_RESULT_COLUMNS = {"lemma", "frame", "count", "share", "slot", "score", "cluster", "document"}
_SDEWAC_FIELD = re.compile(r"""<(\w+)>?=["']([^"'<>]*)""")

type CorpusGetter = Callable[[str, int], str | None]
"""Returns the subcorpus of a record, given its text and line."""


class _NoTextColumnError(UnreadableFileError):
    """A table has no candidate for the text column."""


def is_sentence(cell: str) -> bool:
    """Return whether `cell` starts with running text, rather than a label, name or number."""
    return " " in cell and _SENTENCE.search(cell, 0, _SENTENCE_PREFIX_LENGTH) is not None


def is_result_header(names: list[str]) -> bool:
    """Return whether `names` are those of a result of subcatdb.

    Exported examples are often saved beside their corpus, and would duplicate its sentences.
    """
    is_first_known = bool(names) and names[0] in ("lemma", "frame", "line", "corpus")
    return is_first_known and len(_RESULT_COLUMNS.intersection(names)) > 1


def split_corpus_header(rows: list[Row], options: ReadOptions) -> Table:
    """Separate the header from the first `rows` of a corpus that is read with `options`."""
    given_names = {options.text_column, options.corpus_column}
    names = TEXT_COLUMN_NAMES | {name for name in given_names if name and not name.isdecimal()}
    return split_header(rows, lambda name: normalise_text(name) in names, _is_text_cell)


def _is_text_cell(cell: str) -> bool:
    """Return whether `cell` may be a sentence of any length or letter case, unlike "Nr."."""
    has_final_punctuation = cell.endswith((".", "!", "?")) and not cell.lower().endswith(
        ("nr.", "no.")
    )
    return has_final_punctuation or cell.count(" ") > 2 or is_sentence(cell)


def extract_delimited(
    name: str, chunks: Iterator[str], options: ReadOptions, delimiters: str
) -> Iterator[Passage]:
    """Yield the passages of the file `name` in `chunks`, which uses one of `delimiters`."""
    lines = split_lines(name, chunks)
    first_lines = _take_sample(lines, len, 10 * _SAMPLE_ROW_COUNT)
    delimiter = choose_corpus_delimiter(first_lines, options, delimiters)
    rows = parse_rows(chain(first_lines, lines), delimiter, count_columns(first_lines, delimiter))
    return _extract_rows(name, rows, options)


def choose_corpus_delimiter(lines: list[str], options: ReadOptions, delimiters: str) -> str:
    """Return the one of `delimiters` that yields a named header in `lines`, or uniform rows."""
    # Most files are prose, which these cheap tests exclude.
    delimiters = "".join(mark for mark in delimiters if any(mark in line for line in lines))
    has_name = any(
        cell.strip(' "') in TEXT_COLUMN_NAMES
        for cell in _ANY_DELIMITER.split("\t".join(lines[: 3 * MAX_HEADER_ROW_COUNT]).lower())
    )
    for delimiter in delimiters if has_name else "":
        rows = list(islice(parse_rows(lines, delimiter), _SAMPLE_ROW_COUNT))
        names = [cell.lower() for cell in split_corpus_header(rows, options).header.cells]
        if len(names) > 1 and not TEXT_COLUMN_NAMES.isdisjoint(names):
            return delimiter
    candidates = [delimiter for delimiter in delimiters if has_uniform_cells(lines, delimiter)]
    return choose_delimiter(lines, "".join(candidates) or "\t")


def has_uniform_cells(lines: list[str], delimiter: str) -> bool:
    """Return whether `delimiter` separates cells in most of `lines`, rather than clauses."""
    # In prose, a comma precedes a space or lies inside a number.
    separator = re.compile(re.escape(delimiter) + r'(?:(?<=\t)|[^\s\d]| "|(?<=\D.)\d)')
    separated_lines = {
        number
        for number, line in enumerate(lines, 1)
        if separator.search(line) or (delimiter in line and line.split(delimiter, 1)[0].isdecimal())
    }
    rows = list(islice(parse_rows(lines, delimiter), _SAMPLE_ROW_COUNT)) if separated_lines else []
    row_count = sum(len(row.cells) > 1 and row.line in separated_lines for row in rows)
    return 2 * row_count >= len(rows) > 0


def extract_json(name: str, chunks: Iterator[str], options: ReadOptions) -> Iterator[Passage]:
    """Yield the passages of the JSON document `name` in `chunks`, with the columns of `options`."""
    return _extract_rows(name, read_json_rows(name, chunks), options)


def extract_parquet(name: str, stream: BinaryIO, options: ReadOptions) -> Iterator[Passage]:
    """Yield the passages of the Parquet file `name` in `stream`, with the columns of `options`."""
    return _extract_rows(name, read_parquet_rows(name, stream), options)


def extract_xlsx(name: str, stream: BinaryIO, options: ReadOptions) -> Iterator[Passage]:
    """Yield the passages of the workbook `name` in `stream`, with the columns of `options`.

    If some sheets name their text column, the others are taken for notes.
    """
    errors = []
    for requires_name in (True, False):
        has_text = False
        for rows in read_xlsx_sheets(name, stream):
            try:
                yield from _extract_rows(name, rows, options, requires_name)
                has_text = True
            except _NoTextColumnError as error:
                errors.append(error)
        if has_text or not errors:
            return
    raise errors[-1]


def select_json_fields(
    name: str, sample: str, options: ReadOptions
) -> tuple[str, CorpusGetter | None]:
    """Return the text field of the JSON Lines in `sample`, and the getter of their subcorpus.

    The field is empty if the records use the usual names, which may vary between them.
    """
    lines = sample.split("\n", _SAMPLE_ROW_COUNT)[:_SAMPLE_ROW_COUNT]
    records = [record for line in lines if (record := parse_json_line(line))]
    header, *rows = convert_json_records(enumerate(records, 1))
    table = Table(header, rows)
    text_field, corpus_field = options.text_column or "", options.corpus_column
    # The sample may end inside the first record.
    if records and (text_field or set(header.cells).isdisjoint(JSON_TEXT_FIELDS)):
        text_field = header.cells[_select_text_column(name, table, options)]
    if not corpus_field:
        return text_field, None
    if records:
        corpus_field = header.cells[_get_column(name, table, corpus_field, "corpus_column")]

    def get_corpus(record: str, line: int) -> str | None:
        value = (parse_json_line(record) or {}).get(corpus_field)
        if isinstance(value, list) and value:
            raise UnreadableFileError(
                name, t"line {line}: {Parameter('corpus_column')} must hold a name, not an array"
            )
        return _parse_corpus_name(name, line, format_cell(value))

    return text_field, get_corpus


def select_sdewac_field(name: str, sample: str, options: ReadOptions) -> CorpusGetter | None:
    """Return the getter of the tag that `options` name as the subcorpus of the lines of SdeWaC."""
    if not options.corpus_column:
        return None
    names = list(dict.fromkeys(key for key, _ in _SDEWAC_FIELD.findall(sample)))
    field = names[
        _get_column(name, Table(Row(0, names), []), options.corpus_column, "corpus_column")
    ]
    return lambda record, line: _parse_corpus_name(
        name, line, dict(_SDEWAC_FIELD.findall(record)).get(field, "")
    )


def _take_sample[T](items: Iterator[T], get_length: Callable[[T], int], max_count: int) -> list[T]:
    sample = []
    length = 0
    for item in islice(items, max_count):
        sample.append(item)
        length += get_length(item)
        if length > _SAMPLE_CHARACTER_COUNT and len(sample) > 2:
            break
    return sample


def _extract_rows(
    name: str, rows: Iterator[Row], options: ReadOptions, requires_name: bool = False
) -> Iterator[Passage]:
    first_rows = _take_sample(rows, lambda row: sum(map(len, row.cells)), _SAMPLE_ROW_COUNT)
    if not first_rows:
        return
    has_schema = first_rows[0].line == 0
    table = (
        Table(first_rows[0], first_rows[1:])
        if has_schema
        else split_corpus_header(first_rows, options)
    )
    if is_result_header(table.header.cells) and not (options.input_format or options.text_column):
        raise UnreadableFileError(name, RESULT_TABLE_REASON)
    names = {cell.lower() for cell in table.header.cells}
    if requires_name and not options.text_column and names.isdisjoint(TEXT_COLUMN_NAMES):
        raise _NoTextColumnError(name, "has no named text column")
    header = table.header.cells
    if _has_row_names(table, options):
        table = table._replace(header=Row(table.header.line, ["", *header]))
    text_column = _select_text_column(name, table, options)
    corpus_column = None
    if options.corpus_column:
        corpus_column = _get_column(name, table, options.corpus_column, "corpus_column")
    if corpus_column == text_column:
        raise UnreadableFileError(
            name, t"has its text in the column of {Parameter('corpus_column')}; choose another"
        )
    data_rows = (row for row in chain(table.rows, rows) if row.cells != header)
    yield from _make_passages(name, data_rows, text_column, corpus_column)


def _make_passages(
    name: str, rows: Iterator[Row], text_column: int, corpus_column: int | None
) -> Iterator[Passage]:
    corpus = None
    for line, cells, width in rows:
        if len(cells) <= text_column:
            if width <= text_column:
                # The subcorpus is that of the previous row, because its cell may be incomplete.
                yield Passage("", [line], corpus, is_truncated=True)
            continue
        text = cells[text_column]
        if not _LETTER.search(text):
            continue
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        corpus = None
        if corpus_column is not None and corpus_column < len(cells):
            corpus = _parse_corpus_name(name, line, cells[corpus_column])
        yield Passage(text, [line] * (text.count("\n") + 1), corpus)


def _has_row_names(table: Table, options: ReadOptions) -> bool:
    """Return whether the header of `table` omits the first column, as R's write.table does."""
    if not table.rows or any(row.width != table.header.width + 1 for row in table.rows):
        return False
    names = {options.text_column} if options.text_column else TEXT_COLUMN_NAMES
    text_columns = table.find_columns(lambda name: False, is_sentence)
    return any(
        cell.lower() in names and column not in text_columns and column + 1 in text_columns
        for column, cell in enumerate(table.header.cells)
    )


def _select_text_column(name: str, table: Table, options: ReadOptions) -> int:
    if options.text_column:
        return _get_column(name, table, options.text_column, "text_column", _NoTextColumnError)
    columns = table.find_columns(TEXT_COLUMN_NAMES.__contains__, is_sentence)
    if len(columns) == 1:
        return columns[0]
    if not columns:
        raise _NoTextColumnError(
            name,
            t"is a table without sentences; its columns are {table.format_columns()} "
            t"(see {Parameter('text_column')})",
        )
    raise UnreadableFileError(
        name,
        t"has text in the columns {table.format_columns(columns)}; choose one with "
        t"{Parameter('text_column')} (all columns: {table.format_columns()})",
    )


def _get_column(
    name: str,
    table: Table,
    column: str,
    parameter_name: str,
    error_type: type[UnreadableFileError] = UnreadableFileError,
) -> int:
    """Return the index of `column`, which is a lower-case name or a number from 1."""
    names = [normalise_text(cell).lower() for cell in table.header.cells]
    numbers = [str(index + 1) for index in range(table.column_count)]
    for keys in (names, numbers):
        if column in keys:
            return keys.index(column)
    raise error_type(
        name,
        t"has no column for {Parameter(parameter_name, column)}; "
        t"its columns are {table.format_columns() or 'unnamed'}",
    )


def _parse_corpus_name(name: str, line: int, cell: str) -> str | None:
    if not (cell.isascii() and cell.isalnum()):
        cell = " ".join(normalise_text(cell).split())
    if len(cell) > MAX_CORPUS_NAME_LENGTH or not cell.isprintable():
        raise UnreadableFileError(
            name,
            t"line {line}: {Parameter('corpus_column')} must hold printable names of at most "
            t"{MAX_CORPUS_NAME_LENGTH} characters, got {cell[:40]!r}",
        )
    return cell or None
