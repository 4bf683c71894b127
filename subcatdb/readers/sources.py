"""A validated input file, and the reader that its format selects."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from subcatdb.decoding import decode_chunks, fill_buffer
from subcatdb.errors import UnreadableFileError
from subcatdb.input_tables.delimited import DELIMITERS
from subcatdb.messages import Parameter
from subcatdb.readers.blocks import (
    BLOCK_CHARACTER_COUNT,
    group_into_blocks,
    split_block_by_corpus,
    split_into_blocks,
)
from subcatdb.readers.detection import detect_format, find_declared_encoding
from subcatdb.readers.formats import conll, docx, markdown, subtitles, tables, tei, web_pages
from subcatdb.readers.records import Block, InputFormat, Layout, Passage, ReadOptions
from subcatdb.readers.segmentation import detect_layout
from subcatdb.readers.spool import BlockCache
from subcatdb.readers.streams import InputFile
from subcatdb.readers.validation import reject_unsupported_signature, reject_unusable_content

_SAMPLE_CHARACTER_COUNT = 500_000
_CONLL_FORMATS = (
    InputFormat.CONLLU,
    InputFormat.CONLLX,
    InputFormat.CONLL2009,
    InputFormat.CONLL_TEXT,
)

# These take the file's name, its content and the options. Other formats are split as they are.
_BINARY_EXTRACTORS: dict[InputFormat, Callable[..., Iterator[Passage]]] = {
    InputFormat.PARQUET: tables.extract_parquet,
    InputFormat.XLSX: tables.extract_xlsx,
    InputFormat.DOCX: docx.extract_docx,
}
_TEXT_EXTRACTORS: dict[InputFormat, Callable[..., Iterator[Passage]]] = {
    InputFormat.CSV: partial(tables.extract_delimited, delimiters=DELIMITERS),
    InputFormat.TSV: partial(tables.extract_delimited, delimiters="\t"),
    InputFormat.JSON: tables.extract_json,
    InputFormat.TEI: tei.extract_tei,
    InputFormat.HTML: web_pages.extract_html,
    InputFormat.MARKDOWN: markdown.extract_markdown,
    InputFormat.SRT: subtitles.extract_subtitles,
    InputFormat.VTT: subtitles.extract_subtitles,
}


class Source:
    """The input `file`, validated from a sample of its start, to be read with `options`.

    `binary_format` is the format that the file's signature shows, and overrides `options`.
    A pipe, or text that must be extracted, is read only once if there is a `cache`.
    The constructor raises `UnreadableFileError` if the sample is unusable.
    """

    def __init__(
        self,
        file: InputFile,
        options: ReadOptions,
        binary_format: InputFormat | None = None,
        cache: BlockCache | None = None,
    ) -> None:
        self.name = file.name
        self.path = file.path
        """None for a pipe. The path of an archive member does not exist on disk."""
        self.archive = file.archive
        """The path of the archive that contains the file, if there is one."""
        self.size = file.size
        """The size in bytes before decompression, or None for a pipe."""
        self.bytes_read = 0
        """The number of bytes, out of `size`, that `read_blocks` has consumed."""
        self._file = file
        self._options = options
        self._get_corpus: Callable[[str, int], str | None] | None = None

        chunks: Iterator[str] = iter(())
        sample = ""
        input_format = binary_format or options.input_format
        if input_format not in _BINARY_EXTRACTORS:
            chunks = self._read_chunks()
            buffer = fill_buffer("", chunks, _SAMPLE_CHARACTER_COUNT)
            chunks, sample = chain([buffer], chunks), buffer[:_SAMPLE_CHARACTER_COUNT]
        self.format = input_format or detect_format(file.display_name, sample, options)
        if self.format in _CONLL_FORMATS and sample and not conll.has_heads(sample):
            self.format = InputFormat.CONLL_TEXT
        self.needs_parser = self.format.needs_parser
        self._is_extracted = self.format in _BINARY_EXTRACTORS or self.format in _TEXT_EXTRACTORS

        if self._is_extracted:
            passages = self._extract_passages(chunks)
            first_passages = list(_take_sample(passages))
            sample_block = self._make_extracted_sample(first_passages)
            self.is_empty = not first_passages
            blocks = partial(group_into_blocks, chain(first_passages, passages))
        else:
            sample_block = self._make_sample(sample)
            self.is_empty = not sample
            blocks = partial(split_into_blocks, chunks)
        reject_unusable_content(file.display_name, sample_block)
        self._template = sample_block._replace(text="", source_lines=())
        self._pipe_blocks = blocks(self._template) if file.size is None else None
        self._cache = cache if self._is_extracted or file.size is None else None
        # The sample of a small file is all of it.
        if self._cache and self._is_extracted and len(sample_block.text) < BLOCK_CHARACTER_COUNT:
            list(self._cache.record_blocks(blocks(self._template)))
        self.bytes_read = 0

    def __repr__(self) -> str:
        return f"Source({self.name!r}, {self.format.value!r})"

    def read_blocks(self) -> Iterator[Block]:
        """Yield all blocks. Raise `UnreadableFileError` if the file proves to be corrupt."""
        if not self._cache:
            yield from self._read_file_blocks()
        elif self._cache.is_complete:
            yield from self._cache.replay_blocks()
        else:
            yield from self._cache.record_blocks(self._read_file_blocks())
        self.bytes_read = self.size or self._file.bytes_read

    def _read_file_blocks(self) -> Iterator[Block]:
        if self._pipe_blocks:
            blocks = self._pipe_blocks
        elif self._is_extracted:
            blocks = group_into_blocks(self._extract_passages(self._read_chunks()), self._template)
        else:
            blocks = split_into_blocks(self._read_chunks(), self._template)
        for block in blocks:
            yield from (
                split_block_by_corpus(block, self._get_corpus) if self._get_corpus else [block]
            )

    def _make_sample(self, sample: str) -> Block:
        name, block = self._file.display_name, Block(self.format, line=1, text=sample)
        if self.format == InputFormat.TEXT:
            return block._replace(layout=detect_layout(sample))
        if self.format in _CONLL_FORMATS:
            return block._replace(header=conll.read_header(sample))
        if self.format == InputFormat.JSONL:
            text_field, self._get_corpus = tables.select_json_fields(name, sample, self._options)
            return block._replace(header=text_field)
        if self.format == InputFormat.SDEWAC:
            self._get_corpus = tables.select_sdewac_field(name, sample, self._options)
        return block

    def _make_extracted_sample(self, passages: list[Passage]) -> Block:
        if self._file.size != 0 and all(passage.is_truncated for passage in passages):
            raise UnreadableFileError(
                self._file.display_name,
                t"has no text when read as {self.format} (see {Parameter('input_format')})",
            )
        block = Block(self.format, line=1, text="", layout=Layout(joins_lines=True))
        # The sample must not depend on where the subcorpus changes.
        passages = [passage._replace(corpus=None) for passage in passages]
        block = next(group_into_blocks(passages, block), block)
        return (
            block._replace(layout=detect_layout(block.text)) if self.format.has_columns else block
        )

    def _extract_passages(self, chunks: Iterator[str]) -> Iterator[Passage]:
        name = self._file.display_name
        if self.format in _TEXT_EXTRACTORS:
            yield from _TEXT_EXTRACTORS[self.format](name, chunks, self._options)
            return
        if self._file.size is None:
            raise UnreadableFileError(name, f"is not a {self.format} file")
        with self._file.open_seekable() as stream:
            yield from _BINARY_EXTRACTORS[self.format](name, stream, self._options)

    def _read_chunks(self) -> Iterator[str]:
        with self._file.open_stream() as stream:
            header = stream.peek()
            reject_unsupported_signature(self._file.display_name, header)
            encoding = self._options.encoding or find_declared_encoding(header)
            for chunk in decode_chunks(self._file.display_name, stream, encoding):
                self.bytes_read = self._file.bytes_read
                yield chunk


def _take_sample(passages: Iterable[Passage]) -> Iterator[Passage]:
    length = 0
    for passage in passages:
        yield passage
        length += len(passage.text) or 1
        if length >= BLOCK_CHARACTER_COUNT:
            return
