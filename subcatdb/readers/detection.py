"""Detection of a text file's format from a sample of its start.

The content decides. The suffix of the name counts only where the content could be running text.
"""

import re
from collections import Counter
from pathlib import PurePath

from subcatdb.errors import UnreadableFileError
from subcatdb.input_tables import Table
from subcatdb.input_tables.delimited import DELIMITERS, count_columns, parse_rows
from subcatdb.input_tables.typed import JSON_ARRAY_IN_OBJECT, JSON_DOCUMENT_START
from subcatdb.readers.conversion.schemes import TIGER_FUNCTIONS, normalise_ud_relation
from subcatdb.readers.formats import tables
from subcatdb.readers.formats.markdown import FRONT_MATTER
from subcatdb.readers.formats.subtitles import TIMING
from subcatdb.readers.formats.unparsed import JSON_TEXT_FIELDS, SDEWAC_TAGS
from subcatdb.readers.records import InputFormat, ReadOptions

_SAMPLE_LINE_COUNT = 300
_LINE_PREFIX_CHARACTER_COUNT = 500
_HEADER_LINE_COUNT = 4
# More CoNLL rows than this identify the format even if most lines are something else.
_CONLL_ROW_COUNT_THRESHOLD = 20

_FORMATS_BY_SUFFIX = {
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd"], InputFormat.MARKDOWN),
    **dict.fromkeys([".html", ".htm", ".xhtml"], InputFormat.HTML),
    **dict.fromkeys([".csv", ".tsv"], InputFormat.CSV),
    ".json": InputFormat.JSON,
}
_COMPRESSION_SUFFIX = re.compile(r"\.(?:gz|bz2|xz|zst)$")

_XML_ENCODING_DECLARATION = re.compile(rb"""<\?xml[^>]*\sencoding=["']([\w.-]+)""")
_XML_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?! html)[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_TEI_START = re.compile(_XML_PROLOGUE + r"<(?:\w+:)?(?:TEI|teiCorpus)[\s>.]", re.DOTALL)
_HTML_START = re.compile(
    _XML_PROLOGUE + r"<(?:!doctype html|html|head|body|meta|main|article|h1)[\s>]",
    re.DOTALL | re.IGNORECASE,
)
_HTML_FRAGMENT_START = re.compile(r"\s*<(?:p|div|section|h\d|ul|table)[\s>]", re.IGNORECASE)
_XML_START = re.compile(r"\s*<(?:\?xml|!doctype)", re.IGNORECASE)
_TIGER_XML_ELEMENT = re.compile(r"<(?:terminals|graph)[\s>]|<edgelabel>")
_NEGRA_DIRECTIVE = re.compile(r"^#(?:BOS \d|BOT [A-Z]|FORMAT [34])", re.MULTILINE)
_WIKIEXTRACTOR_START = re.compile(r'\s*<doc id="[^"\n]*"[^\n]* title="')
_CONLLU_PLUS_START = re.compile(r"\s*# ?global\.columns ?=")
_MARKUP_LINE = re.compile(r"</?[A-Za-z_?!][^\t]*>")
_MARKDOWN_BLOCK = re.compile(r"^(?:#{1,6} \S.*\n\n|```)", re.MULTILINE)
_RESULT_HEADER = re.compile(r"[a-z]+(?:[,;\t]|  )[\w% ,;\t]+")

_CONLL_ROW = re.compile(
    r"[0-9]+(?:[-._][0-9]+)?(?:(?:\t[^\t]*){7}|(?: +\S+){5} +[-_0-9]+ +\S+ +[_0-9])"
)
_JSON_LINE = re.compile(r'\s*\{\s*"')
_BRACKETS_LINE = re.compile(r"\s*\((?:\s*\(|\\?[A-Z$][^\s(]*\(?(?:\s*\(|\s*$|\s+\S+\)))")
_LEIPZIG_ROW = re.compile(r"[\w.:-]*[0-9]\t[^\t]*[^\t ] [^\t]")
_NUMBERED_ROW = re.compile(r"[0-9]+\t")
_VERTICAL_ROW = re.compile(r"[^\t ]+(?: [^\t ]+)?\t[^\t ]+(?:\t|$)")


def find_declared_encoding(header: bytes) -> str | None:
    """Return the encoding that an XML declaration at the start of `header` names."""
    declaration = _XML_ENCODING_DECLARATION.match(header)
    return declaration[1].decode() if declaration else None


def detect_format(name: str, sample: str, options: ReadOptions) -> InputFormat:
    """Return the format of the file `name`, which starts with `sample`.

    The column names in `options` help to recognise a table. Raise `UnreadableFileError` for a file
    that is recognisably not a corpus.
    """
    all_lines = sample.split("\n", _SAMPLE_LINE_COUNT)[:_SAMPLE_LINE_COUNT]
    lines = [line[:_LINE_PREFIX_CHARACTER_COUNT] for line in all_lines if line.strip()]
    data_lines = [
        line
        for line in lines
        if not line.startswith(("#", "%%")) and not _MARKUP_LINE.fullmatch(line.strip())
    ]
    suffix = PurePath(_COMPRESSION_SUFFIX.sub("", name.lower())).suffix
    if any(map(_is_result_header, data_lines[:_HEADER_LINE_COUNT])):
        raise UnreadableFileError(name, tables.RESULT_TABLE_REASON)
    input_format = (
        _detect_document_format(sample, lines)
        or _detect_record_format(lines, data_lines)
        or (
            None
            if _FORMATS_BY_SUFFIX.get(suffix) == InputFormat.MARKDOWN
            else _detect_table_format(all_lines, options)
        )
        or _detect_word_list_format(name, lines, data_lines)
        or _FORMATS_BY_SUFFIX.get(suffix)
    )
    if input_format:
        return input_format
    if _WIKIEXTRACTOR_START.match(sample):
        return InputFormat.WIKIEXTRACTOR
    if _HTML_FRAGMENT_START.match(sample):
        return InputFormat.HTML
    if _XML_START.match(sample):
        raise UnreadableFileError(name, "is XML, but not TEI or TIGER-XML; extract its text first")
    # Plain text may have a line that starts with "#", and then keeps its line breaks.
    if suffix != ".txt" and (
        FRONT_MATTER.match(sample) or len(_MARKDOWN_BLOCK.findall(sample)) > 1
    ):
        return InputFormat.MARKDOWN
    return InputFormat.TEXT


def _is_result_header(line: str) -> bool:
    is_header = _RESULT_HEADER.fullmatch(line.strip())
    return bool(is_header) and tables.is_result_header(re.findall("[a-z]+", line))


def _has_majority(pattern: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * sum(bool(pattern.match(line)) for line in lines) > len(lines)


def _detect_document_format(sample: str, lines: list[str]) -> InputFormat | None:
    """Return the format that the start of `sample` declares."""
    if (
        sample.lstrip().startswith("<")
        and _TIGER_XML_ELEMENT.search(sample)
        and not _TEI_START.match(sample)
    ):
        return InputFormat.TIGER_XML
    if _NEGRA_DIRECTIVE.search(sample):
        return InputFormat.NEGRA
    for pattern, input_format in (
        (_TEI_START, InputFormat.TEI),
        (_HTML_START, InputFormat.HTML),
        (_CONLLU_PLUS_START, InputFormat.CONLLU),
        (JSON_DOCUMENT_START, InputFormat.JSON),
    ):
        if pattern.match(sample):
            return input_format
    if sample.startswith("WEBVTT"):
        return InputFormat.VTT
    if any(map(TIMING.match, lines[:2])):
        return InputFormat.SRT
    if len(lines) == 1 and (wrapper := JSON_ARRAY_IN_OBJECT.match(sample)):
        has_text_field = any(f'"{field}"' in wrapper[0] for field in JSON_TEXT_FIELDS)
        return None if has_text_field else InputFormat.JSON
    return None


def _detect_record_format(lines: list[str], data_lines: list[str]) -> InputFormat | None:
    """Return the first format that most of the lines match. The patterns overlap."""
    conll_lines = [
        line
        for line in data_lines
        if _CONLL_ROW.match(line) and not any(map(tables.is_sentence, line.split("\t")[1:9]))
    ]
    if len(conll_lines) > min(len(data_lines) / 2, _CONLL_ROW_COUNT_THRESHOLD):
        return _detect_conll_dialect(conll_lines)
    if _has_majority(_JSON_LINE, data_lines):
        return InputFormat.JSONL
    if _has_majority(_BRACKETS_LINE, data_lines):
        return InputFormat.BRACKETS
    # In vertical text, the tags have lines of their own.
    sdewac_line_count = sum(
        bool((tags := SDEWAC_TAGS.match(line)) and line[tags.end() :].strip()) for line in lines
    )
    return InputFormat.SDEWAC if 2 * sdewac_line_count > len(data_lines) else None


def _detect_table_format(lines: list[str], options: ReadOptions) -> InputFormat | None:
    """Return the format of `lines` if they are a table with a text column."""
    delimiter = tables.choose_corpus_delimiter(lines, options, DELIMITERS)
    table_format = InputFormat.TSV if delimiter == "\t" else InputFormat.CSV
    if lines[0].strip('"') in tables.TEXT_COLUMN_NAMES:
        return InputFormat.CSV
    if not any(delimiter in line for line in lines):
        return None
    rows = parse_rows(lines, delimiter, count_columns(lines, delimiter))
    table = tables.split_corpus_header(list(rows), options)
    text_columns = table.find_columns(lambda name: False, tables.is_sentence)
    # In vertical text, the word "Satz" is no header.
    if not text_columns and any(map(_VERTICAL_ROW.match, lines[table.header.line :])):
        return None
    names = {cell.lower() for cell in table.header.cells}
    is_named = len(names) > 1 and bool(names & {options.text_column, *tables.TEXT_COLUMN_NAMES})
    if is_named and tables.has_uniform_cells([lines[table.header.line - 1]], delimiter):
        return table_format
    if not tables.has_uniform_cells(lines, delimiter):
        return None
    if is_named:
        return table_format
    selects_columns = options.text_column or (options.corpus_column or "").isdecimal()
    if (
        text_columns == [1]
        and not (names or selects_columns)
        and _has_majority(_LEIPZIG_ROW, [line for line in lines if line])
    ):
        return InputFormat.LEIPZIG
    return table_format if text_columns and _has_table_shape(table, delimiter) else None


def _has_table_shape(table: Table, delimiter: str) -> bool:
    """Return whether the rows of `table` are more regular than indented or punctuated prose."""
    widths = Counter(len(row.cells) for row in table.rows)
    [(width, row_count)] = widths.most_common(1)
    # Prose with commas has neither a constant width nor a column without spaces.
    label_columns = [
        column
        for column in range(width)
        if sum(bool(cell := row.get_cell(column)) and " " not in cell for row in table.rows)
        >= 0.9 * len(table.rows)
    ]
    if delimiter == "\t":
        return bool(label_columns) or (
            row_count >= 0.9 * len(table.rows) and all(row.cells[0] for row in table.rows)
        )
    has_row_ids = all(row.cells[0].isdecimal() for row in table.rows)
    return (
        len(table.rows) + bool(table.header.cells) > 1
        and bool(label_columns)
        and (has_row_ids or row_count >= 0.9 * len(table.rows))
    )


def _detect_word_list_format(
    name: str, lines: list[str], data_lines: list[str]
) -> InputFormat | None:
    if _has_majority(_LEIPZIG_ROW, data_lines):
        return InputFormat.LEIPZIG
    if _has_majority(_NUMBERED_ROW, data_lines):
        # For example, the word list and the indexes of a Leipzig corpus.
        raise UnreadableFileError(name, "is a numbered table without sentences")
    if _has_majority(_VERTICAL_ROW, data_lines):
        return InputFormat.VERTICAL
    has_one_word_per_line = not any(" " in line.strip() or "<" in line[:-1] for line in data_lines)
    if has_one_word_per_line and ("." in data_lines or "</s>" in lines):
        return InputFormat.VERTICAL
    return None


def _detect_conll_dialect(lines: list[str]) -> InputFormat:
    rows = [line.split("\t" if "\t" in line else None) for line in lines]
    # In CoNLL-X and CoNLL-U, row[6] is the head and row[7] the label.
    conll2009_row_count = sum(len(row) >= 12 and not row[6].isdigit() for row in rows)
    if 2 * conll2009_row_count > len(rows):
        return InputFormat.CONLL2009
    has_ud_label = any(
        row[7] not in TIGER_FUNCTIONS and normalise_ud_relation(row[7]) for row in rows
    )
    return InputFormat.CONLLU if has_ud_label else InputFormat.CONLLX
