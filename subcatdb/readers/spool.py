"""A temporary file for data that is expensive or impossible to read twice."""

import io
import pickle
import weakref
from collections.abc import Buffer, Iterable, Iterator
from compression import zstd
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import Any

from subcatdb.errors import InputError
from subcatdb.readers.records import Block
from subcatdb.readers.streams import StreamOpener

COMPRESSION_LEVEL = 1
_SECTION_CHARACTER_COUNT = 100_000


class _SpoolSection(io.RawIOBase):
    """A seekable view of `size` bytes at offset `start` in the file of `spool`."""

    def __init__(self, spool: Spool, start: int, size: int) -> None:
        self._spool, self._start, self._size = spool, start, size
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._offset = max(0, offset + (0, self._offset, self._size)[whence])
        return self._offset

    def readinto(self, buffer: Buffer) -> int:
        self._spool.file.seek(self._start + self._offset)
        view = memoryview(buffer)[: max(0, self._size - self._offset)]
        byte_count = self._spool.file.readinto(view)
        self._offset += byte_count
        return byte_count


class Spool:
    """An anonymous temporary file in `directory`, which is created on first use."""

    def __init__(self, directory: Path | None) -> None:
        self.directory = directory

    @cached_property
    def file(self) -> Any:
        """The open file. It is closed, and thereby deleted, with its last reader."""
        # The directory of a new lexicon may not exist yet.
        directory = self.directory if self.directory and self.directory.is_dir() else None
        file = TemporaryFile(dir=directory)  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def add_chunks(self, chunks: Iterable[bytes]) -> tuple[StreamOpener, int]:
        """Append `chunks` as one section, and return its opener and size."""
        start = end = self._append(b"")
        for chunk in chunks:
            end = self._append(chunk)
        return lambda: io.BufferedReader(_SpoolSection(self, start, end - start)), end - start

    def _append(self, data: bytes) -> int:
        """Write `data` at the end, and return the new size."""
        try:
            self.file.seek(0, io.SEEK_END)
            self.file.write(data)
            self.file.flush()
            return self.file.tell()
        except OSError as error:
            raise InputError(
                f"Cannot write a temporary file in {self.directory or gettempdir()}: "
                f"{error.strerror}"
            ) from None


class BlockCache:
    """Replays the blocks of one source from `spool`, once they have been recorded completely."""

    def __init__(self, spool: Spool) -> None:
        self.is_complete = False
        self._spool = spool
        self._section_openers: list[StreamOpener] = []

    def record_blocks(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Yield `blocks`, and store them."""
        openers = []
        section: list[Block] = []
        length = 0
        for block in blocks:
            if length > _SECTION_CHARACTER_COUNT:
                openers.append(self._write_section(section))
                section, length = [], 0
            section.append(block)
            length += len(block.text)
            yield block
        self._section_openers = [*openers, self._write_section(section)]
        self.is_complete = True

    def replay_blocks(self) -> Iterator[Block]:
        """Yield the recorded blocks."""
        for open_section in self._section_openers:
            with open_section() as stream:
                yield from pickle.loads(zstd.decompress(stream.read()))

    def _write_section(self, blocks: list[Block]) -> StreamOpener:
        return self._spool.add_chunks([zstd.compress(pickle.dumps(blocks), COMPRESSION_LEVEL)])[0]
