"""The first pass over the input, which precedes any change to the lexicon.

It collects what identifies the content of each file, and detects truncated files.
"""

from array import array
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.output.cells import escape_surrogates
from subcatdb.pipeline.overlaps import OPENING_SENTENCE_COUNT, Overlap, OverlapKind
from subcatdb.pipeline.summary import EMPTY_FILE_REASON
from subcatdb.pipeline.verbless import has_words
from subcatdb.progress import Progress
from subcatdb.readers import (
    Block,
    Sentence,
    SkippedFile,
    Source,
    SourceScan,
    UnreadableFileError,
    decode_block,
)
from subcatdb.storage.documents import Document
from subcatdb.storage.fingerprints import Fingerprints
from subcatdb.storage.rows import compute_fingerprint
from subcatdb.tree import Tree

MAX_CORPUS_COUNT = 10_000
"""The maximum number of subcorpora in one file."""

_STDIN_CHECKSUM_LENGTH = 8
_OPENING_SAMPLE_CHARACTER_COUNT = 2000
_OPENING_SAMPLE_GROWTH_FACTOR = 4


class SourceModifiedError(InputError):
    """The file `name` was modified between the scan and the analysis."""

    def __init__(self, name: str) -> None:
        super().__init__(
            t"{name} changed while it was being ingested. When the file is complete, run the "
            t"command again with {Parameter('if_changed', 'replace')}."
        )
        self.name = name


class BlockBoundaryError(InputError):
    """The stored `position` of the incomplete document `name` lies inside a block."""

    def __init__(self, name: str, position: int) -> None:
        super().__init__(
            f"Cannot resume {name}: position {position} is not a block boundary in this version of "
            "subcatdb. Remove the document and ingest it again."
        )
        self.name = name
        self.position = position


class ReadPosition(NamedTuple):
    """The character `offset` of a block, and how many of its sentences are already stored."""

    offset: int
    known_sentence_count: int = 0


@dataclass(frozen=True, kw_only=True)
class ScannedSource:
    """A source that has been read completely and can be read again."""

    source: Source
    checksum: str
    opening: Fingerprints
    """The first `OPENING_SENTENCE_COUNT` sentences."""
    corpora: list[str | None]
    """The distinct subcorpora of the blocks. None stands for the corpus of the ingest."""
    has_words: bool
    character_count: int
    block_hashes: array[int]

    @property
    def name(self) -> str:
        """The name under which the document is stored."""
        if self.source.path is None:
            return f"stdin-{self.checksum[:_STDIN_CHECKSUM_LENGTH]}"
        return escape_surrogates(self.source.name)

    @property
    def path(self) -> str | None:
        """The absolute path, or None for a pipe."""
        return escape_surrogates(str(self.source.path.resolve())) if self.source.path else None

    def read_blocks(self, position: int = 0) -> Iterator[tuple[Block, int]]:
        """Yield the blocks from the character offset `position` on, each with its end offset."""
        blocks = self.source.read_blocks()
        end_offset = 0
        for expected_hash in self.block_hashes:
            block = next(blocks, None)
            if block is None or hash(block.text) != expected_hash:
                raise SourceModifiedError(self.name)
            start_offset, end_offset = end_offset, end_offset + len(block.text)
            if start_offset >= position:
                yield block, end_offset
            elif end_offset > position:
                raise BlockBoundaryError(self.name, position)

    def compute_fingerprints(self) -> Fingerprints:
        """Return the fingerprints of all sentences."""
        if len(self.opening) < OPENING_SENTENCE_COUNT:
            return self.opening
        return array("Q", chain.from_iterable(self._fingerprints_by_offset.values()))

    def find_text_overlap(self, document: Document) -> Overlap | None:
        """Return the overlap with `document` if this source begins with its exact text.

        The stored sentences cannot show that if another version of the readers produced them.
        """
        if not (document.is_complete and 0 < document.size <= self.character_count):
            return None
        digest = sha256()
        for block, end_offset in self.read_blocks():
            start_offset = end_offset - len(block.text)
            known_block = block._replace(text=block.text[: document.size - start_offset])
            digest.update(known_block.text.encode())
            if end_offset >= document.size:
                break
        if digest.hexdigest() != document.checksum:
            return None
        last_fingerprints = _compute_fingerprints(known_block)
        blocks = self._fingerprints_by_offset
        if blocks[start_offset][: len(last_fingerprints)] != last_fingerprints:
            return None  # The last sentence of `document` has been continued.
        count = len(last_fingerprints)
        count += sum(len(blocks[offset]) for offset in blocks if offset < start_offset)
        is_equal = count == sum(map(len, blocks.values()))
        kind = OverlapKind.CONTAINED if is_equal else OverlapKind.GROWN
        return Overlap(kind, document.checksum, count, is_equal) if count else None

    def locate_sentences(self, sentence_count: int) -> ReadPosition:
        """Return the position after the first `sentence_count` sentences."""
        for start_offset, fingerprints in self._fingerprints_by_offset.items():
            if sentence_count <= len(fingerprints):
                return ReadPosition(start_offset, sentence_count)
            sentence_count -= len(fingerprints)
        raise SourceModifiedError(self.name)

    @cached_property
    def _fingerprints_by_offset(self) -> dict[int, Fingerprints]:
        return {
            end_offset - len(block.text): _compute_fingerprints(block)
            for block, end_offset in self.read_blocks()
        }


class ScannedInput(NamedTuple):
    """The readable `sources`, including empty ones, and the files that contribute nothing."""

    sources: list[ScannedSource]
    skipped_files: list[SkippedFile]


def scan_input(
    source_scan: SourceScan, explicit_paths: Collection[str], progress: Progress
) -> ScannedInput:
    """Read every source of `source_scan` once, reporting the bytes read to `progress`.

    An unreadable file is skipped, unless it is in `explicit_paths` or is the only source.
    """
    scanned_sources = []
    skipped_files = list(source_scan.skipped_files)
    total_byte_count = sum(source.size or 0 for source in source_scan.sources) or None
    scanned_byte_count = 0

    def report_bytes_read(byte_count: int) -> None:
        progress("Checking the input", scanned_byte_count + byte_count, total_byte_count)

    for source in source_scan.sources:
        try:
            scanned_sources.append(_scan_source(source, report_bytes_read))
        except UnreadableFileError as error:
            if source.name in explicit_paths or len(source_scan.sources) == 1:
                raise
            skipped_files.append(SkippedFile(source.name, error.reason))
        scanned_byte_count += source.bytes_read
    skipped_files += [
        SkippedFile(scanned_source.source.name, EMPTY_FILE_REASON)
        for scanned_source in scanned_sources
        if not scanned_source.character_count
    ]
    return ScannedInput(scanned_sources, skipped_files)


def _scan_source(source: Source, report_bytes_read: Callable[[int], None]) -> ScannedSource:
    digest = sha256()
    opening, block_hashes = array("Q"), array("q")
    corpora: dict[str | None, None] = {}
    character_count = 0
    is_wordless = True
    for block in source.read_blocks():
        digest.update(block.text.encode())
        if len(opening) < OPENING_SENTENCE_COUNT:
            opening += _compute_first_fingerprints(block, OPENING_SENTENCE_COUNT - len(opening))
        corpora[block.corpus] = None
        if len(corpora) > MAX_CORPUS_COUNT:
            raise UnreadableFileError(
                source.name,
                t"has more than {MAX_CORPUS_COUNT:,} values in {Parameter('corpus_column')}",
            )
        is_wordless = is_wordless and not has_words(block.text)
        character_count += len(block.text)
        block_hashes.append(hash(block.text))
        report_bytes_read(source.bytes_read)
    return ScannedSource(
        source=source,
        checksum=digest.hexdigest(),
        opening=opening,
        corpora=list(corpora) or [None],
        has_words=not is_wordless,
        character_count=character_count,
        block_hashes=block_hashes,
    )


def _compute_fingerprints(block: Block) -> Fingerprints:
    decoded_block = decode_block(block)
    sentences: list[Tree | Sentence] = [*decoded_block.trees, *decoded_block.sentences]
    sentences.sort(key=attrgetter("line"))
    return array("Q", [compute_fingerprint(sentence.text) for sentence in sentences])


def _compute_first_fingerprints(block: Block, sentence_count: int) -> Fingerprints:
    """Return up to `sentence_count` fingerprints, decoding only as much of `block` as necessary."""
    sample_length = _OPENING_SAMPLE_CHARACTER_COUNT
    while True:
        fingerprints = _compute_fingerprints(block._replace(text=block.text[:sample_length]))
        # The last sentence of a sample may be incomplete.
        if len(fingerprints) > sentence_count or sample_length >= len(block.text):
            return fingerprints[:sentence_count]
        sample_length *= _OPENING_SAMPLE_GROWTH_FACTOR
