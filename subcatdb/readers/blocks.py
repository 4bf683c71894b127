"""Splitting a text stream into independent blocks, and decoding a block in its format."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from subcatdb.decoding import fill_buffer
from subcatdb.readers.filters import find_skip_reason
from subcatdb.readers.formats import conll, constituency, unparsed
from subcatdb.readers.records import (
    MAX_WORDS,
    Block,
    DecodedText,
    InputFormat,
    InvalidSentenceError,
    Layout,
    Passage,
    Sentence,
    Skip,
    SkipReason,
)
from subcatdb.readers.segmentation import detect_layout, find_safe_boundary
from subcatdb.text import normalise_text
from subcatdb.tree import Tree

BLOCK_CHARACTER_COUNT = 200_000
"""The minimum size of every block except the last."""
WINDOW_CHARACTER_COUNT = 400_000
"""The size of the window after the minimum in which a block boundary is searched for."""
# Large, because one line of JSON may hold a whole book.
_MAX_BLOCK_CHARACTER_COUNT = 50_000_000
_MAX_TREEBANK_RECORD_CHARACTER_COUNT = 2_000 * MAX_WORDS

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")

type _RecordParser = Callable[..., Tree | Sentence | None]
"""Called with a record and its first line. Returns None for a record that holds no sentence."""


class _FormatSpec(NamedTuple):
    read_block: Callable[[Block], Iterator[Sentence | Tree | Skip]]
    record_boundary: re.Pattern[str] | None
    """A record starts at the start of each match. None for running text."""
    fallback_boundary: re.Pattern[str] | None = None
    """A sentence ends at the end of each match. Used if a file does not mark its records."""


def _read_treebank_block(
    record_boundary: re.Pattern[str], parse_record: _RecordParser, block: Block
) -> Iterator[Sentence | Tree | Skip]:
    if block.header:
        parse_record = partial(parse_record, header=block.header)
    text = block.text
    start, line = 0, block.line
    for end in [*(match.start() for match in record_boundary.finditer(text)), len(text)]:
        padded_record = text[start:end]
        if record := padded_record.strip():
            first_line = line + padded_record.count("\n", 0, padded_record.index(record[0]))
            try:
                if item := _read_record(record, first_line, parse_record):
                    yield item
            except InvalidSentenceError as error:
                yield Skip(error.reason, first_line)
        line += padded_record.count("\n")
        start = end


def _read_record(record: str, line: int, parse_record: _RecordParser) -> Sentence | Tree | None:
    if len(record) > _MAX_TREEBANK_RECORD_CHARACTER_COUNT:
        raise InvalidSentenceError(SkipReason.TOO_LONG)
    item = parse_record(record, line)
    # Few records need normalisation, and it is cheaper to test the text than the whole record.
    if item and normalise_text(item.text) != item.text:
        item = parse_record(normalise_text(record), line)
    if item is None:
        return None
    words = item.words if isinstance(item, Tree) else item.text.split()
    if reason := find_skip_reason(item.text, words):
        raise InvalidSentenceError(reason)
    return item


def _make_treebank_spec(boundary: re.Pattern[str], parse_record: _RecordParser) -> _FormatSpec:
    return _FormatSpec(partial(_read_treebank_block, boundary, parse_record), boundary)


_NEWLINE = re.compile("\n")
# CoNLL-U extends CoNLL-X, and either may hold either label scheme, so they share a reader.
_CONLL_SPEC = _make_treebank_spec(conll.BOUNDARY, conll.parse_conll)
_EXTRACTED_TEXT_SPEC = _FormatSpec(unparsed.read_extracted_text, None)
_FORMAT_SPECS = {
    **dict.fromkeys(InputFormat, _EXTRACTED_TEXT_SPEC),
    InputFormat.TEXT: _FormatSpec(unparsed.read_running_text, None),
    InputFormat.LEIPZIG: _FormatSpec(unparsed.read_leipzig, _NEWLINE),
    InputFormat.JSONL: _FormatSpec(unparsed.read_json_lines, _NEWLINE),
    InputFormat.VERTICAL: _FormatSpec(
        unparsed.read_vertical, unparsed.VERTICAL_BOUNDARY, unparsed.VERTICAL_SENTENCE_END
    ),
    InputFormat.SDEWAC: _FormatSpec(unparsed.read_sdewac, _NEWLINE),
    InputFormat.WIKIEXTRACTOR: _FormatSpec(
        unparsed.read_wikiextractor, unparsed.WIKIEXTRACTOR_BOUNDARY, unparsed.PARAGRAPH_END
    ),
    InputFormat.CONLL_TEXT: _make_treebank_spec(conll.BOUNDARY, conll.parse_conll_text),
    InputFormat.CONLLU: _CONLL_SPEC,
    InputFormat.CONLLX: _CONLL_SPEC,
    InputFormat.CONLL2009: _make_treebank_spec(conll.BOUNDARY, conll.parse_conll2009),
    InputFormat.TIGER_XML: _make_treebank_spec(
        constituency.TIGER_XML_BOUNDARY, constituency.parse_tiger_xml
    ),
    InputFormat.NEGRA: _make_treebank_spec(constituency.NEGRA_BOUNDARY, constituency.parse_negra),
    InputFormat.BRACKETS: _make_treebank_spec(
        constituency.BRACKETS_BOUNDARY, constituency.parse_brackets
    ),
}


def has_same_reader(first_format: InputFormat, second_format: InputFormat) -> bool:
    """Return whether `first_format` and `second_format` are decoded identically."""
    return _FORMAT_SPECS[first_format] is _FORMAT_SPECS[second_format]


def decode_block(block: Block) -> DecodedText:
    """Return the sentences, trees and skips of `block`."""
    items = list(_FORMAT_SPECS[block.format].read_block(block))
    if block.starts_inside_record and items and type(items[0]) is Skip:
        del items[0]
    return DecodedText(
        sentences=[item for item in items if type(item) is Sentence],
        trees=[item for item in items if type(item) is Tree],
        skips=[item for item in items if type(item) is Skip],
    )


def read_text(text: str) -> DecodedText:
    """Split the running text `text` into sentences, and list those that are skipped."""
    decoded_text = DecodedText(sentences=[], trees=[], skips=[])
    for decoded_block in map(decode_block, split_text_into_blocks(text)):
        decoded_text.sentences.extend(decoded_block.sentences)
        decoded_text.skips.extend(decoded_block.skips)
    return decoded_text


def split_text_into_blocks(text: str) -> Iterator[Block]:
    """Yield the blocks that a file with the running text `text` would have."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    chunks = (
        text[start : start + BLOCK_CHARACTER_COUNT]
        for start in range(0, len(text), BLOCK_CHARACTER_COUNT)
    )
    return split_into_blocks(chunks, Block(InputFormat.TEXT, 1, "", layout=detect_layout(text)))


def split_into_blocks(chunks: Iterator[str], template: Block) -> Iterator[Block]:
    """Yield the blocks of the text in `chunks`, with the format, layout and header of `template`.

    The block boundaries depend only on the text, not on the chunk sizes.
    """
    spec = _FORMAT_SPECS[template.format]
    buffer = ""
    block = template._replace(line=1, column=0)
    while buffer := fill_buffer(buffer, chunks, BLOCK_CHARACTER_COUNT + WINDOW_CHARACTER_COUNT):
        if spec.record_boundary:
            buffer, block_end = _read_to_record_boundary(
                buffer, chunks, spec.record_boundary, spec.fallback_boundary
            )
            is_inside_record = block_end == _MAX_BLOCK_CHARACTER_COUNT
        else:
            block_end, is_inside_record = _find_text_block_end(buffer, template.layout)
        block, buffer = block._replace(text=buffer[:block_end]), buffer[block_end:]
        yield block
        block = block.drop_prefix(len(block.text))._replace(starts_inside_record=is_inside_record)


def group_into_blocks(passages: Iterable[Passage], template: Block) -> Iterator[Block]:
    """Yield `passages` in blocks of one subcorpus, with the format and layout of `template`."""
    for corpus, group in groupby(passages, attrgetter("corpus")):
        block_passages: list[Passage] = []
        length = 0
        for passage in group:
            if length >= BLOCK_CHARACTER_COUNT:
                yield _make_extracted_block(template, block_passages, corpus)
                block_passages, length = [], 0
            block_passages.append(passage)
            length += len(passage.text) or 1
        yield _make_extracted_block(template, block_passages, corpus)


def _make_extracted_block(template: Block, passages: list[Passage], corpus: str | None) -> Block:
    text = "".join(f"{passage.text}\n\n" for passage in passages)
    # The blank line after a passage has a number too.
    lines = tuple(line for passage in passages for line in (*passage.lines, passage.lines[-1]))
    return Block(
        template.format,
        lines[0],
        # A JSON escape can produce a lone surrogate, which UTF-8 cannot encode.
        _LONE_SURROGATE.sub("\ufffd", text),
        layout=template.layout,
        corpus=corpus,
        source_lines=lines,
        truncated_lines=tuple(passage.lines[0] for passage in passages if passage.is_truncated),
    )


def split_block_by_corpus(
    block: Block, get_corpus: Callable[[str, int], str | None]
) -> Iterator[Block]:
    """Split `block`, which has one record a line, wherever `get_corpus(record, line)` changes."""
    start, start_line, corpus = 0, block.line, None
    offset = 0
    for line, record in enumerate(block.text.split("\n"), block.line):
        if record.strip() and (next_corpus := get_corpus(record, line)) != corpus:
            if offset > start:
                yield block._replace(line=start_line, text=block.text[start:offset], corpus=corpus)
                block = block._replace(column=0, starts_inside_record=False)
            start, start_line, corpus = offset, line, next_corpus
        offset += len(record) + 1
    yield block._replace(line=start_line, text=block.text[start:], corpus=corpus)


def _read_to_record_boundary(
    buffer: str,
    chunks: Iterator[str],
    boundary: re.Pattern[str],
    fallback_boundary: re.Pattern[str] | None,
) -> tuple[str, int]:
    """Extend `buffer` until a record ends. Return the buffer and the end offset of the block."""
    search_start = BLOCK_CHARACTER_COUNT
    search_end = search_start + WINDOW_CHARACTER_COUNT
    while True:
        if match := boundary.search(buffer, search_start, search_end):
            return buffer, match.start()
        if len(buffer) < search_end or search_end == _MAX_BLOCK_CHARACTER_COUNT:
            return buffer, search_end
        if fallback_boundary and (
            match := fallback_boundary.search(buffer, search_start, search_end)
        ):
            return buffer, match.end()
        search_end = min(2 * search_end, _MAX_BLOCK_CHARACTER_COUNT)
        buffer = fill_buffer(buffer, chunks, search_end)


def _find_text_block_end(buffer: str, layout: Layout) -> tuple[int, bool]:
    """Return the end offset of the first block in `buffer`, and whether it is inside a sentence."""
    window = buffer[BLOCK_CHARACTER_COUNT : BLOCK_CHARACTER_COUNT + WINDOW_CHARACTER_COUNT]
    offset = find_safe_boundary(window, layout)
    if offset is not None:
        return BLOCK_CHARACTER_COUNT + offset, False
    # No sentence ends in a full window, so both of its halves are skipped as too long.
    is_last_window = len(window) < WINDOW_CHARACTER_COUNT
    offset = WINDOW_CHARACTER_COUNT if is_last_window else WINDOW_CHARACTER_COUNT // 2
    return BLOCK_CHARACTER_COUNT + offset, True
