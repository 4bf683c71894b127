"""Access to the decompressed bytes of a file, a pipe or an archive member."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Buffer, Callable, Iterator
from compression import zstd
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, BinaryIO, Self

from subcatdb.decoding import SAMPLE_BYTE_COUNT
from subcatdb.errors import UnreadableFileError

STDIN = "-"

_DECOMPRESSORS_BY_SIGNATURE: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    # The output of a parallel compressor starts with a skippable frame.
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}

type StreamOpener = Callable[[], AbstractContextManager[BinaryIO]]


class _CountingStream(io.RawIOBase):
    """A wrapper that counts the bytes read from `stream`, because a pipe has no position."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.byte_count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        view = memoryview(buffer)
        data = self._stream.read(len(view))
        view[: len(data)] = data
        self.byte_count += len(data)
        return len(data)


class InputFile:
    """The file `name`, whose stored bytes `open_raw` opens.

    `size` is their number, or None for a pipe, which can be read only once. `path` identifies the
    file, and `archive` is the path of the archive that contains it.
    """

    def __init__(
        self,
        name: str,
        open_raw: StreamOpener,
        size: int | None,
        path: Path | None,
        archive: Path | None = None,
    ) -> None:
        self.name = name
        self.display_name = "standard input" if name == STDIN else name
        self._open_raw = open_raw
        self.size = size
        self.path = path
        self.archive = archive
        self.is_compressed = False
        """Whether the stored bytes are compressed. Set by `open_stream`."""
        self._counter = _CountingStream(io.BytesIO())
        self._pipe_stream: io.BufferedReader | None = None
        self._pipe_context = ExitStack()

    @classmethod
    def from_name(cls, name: str) -> Self:
        """Return the file or named pipe `name`, or standard input for `STDIN`."""
        if name == STDIN:
            return cls(name, lambda: nullcontext(sys.stdin.buffer), size=None, path=None)
        path = Path(name)
        size = path.stat().st_size if path.is_file() else None
        return cls(name, lambda: path.open("rb"), size, None if size is None else path)

    @property
    def bytes_read(self) -> int:
        """The number of stored bytes that the latest `open_stream` has consumed."""
        return self._counter.byte_count

    @contextmanager
    def open_stream(self) -> Iterator[io.BufferedReader]:
        """Open the decompressed bytes, and translate read errors to `UnreadableFileError`.

        A pipe continues where it was left, so only `peek` may precede its one complete read.
        """
        with translate_stream_errors(self.display_name), ExitStack() as context:
            if self.size is None:
                self._pipe_stream = self._pipe_stream or self._decompress(self._pipe_context)
            yield self._pipe_stream or self._decompress(context)

    @contextmanager
    def open_seekable(self) -> Iterator[BinaryIO]:
        """Open the stored bytes for random access, and translate errors like `open_stream`."""
        with translate_stream_errors(self.display_name), self._open_raw() as stream:
            yield stream

    def _decompress(self, context: ExitStack) -> io.BufferedReader:
        self._counter = _CountingStream(context.enter_context(self._open_raw()))
        stream = open_decompressed(self._counter)
        self.is_compressed = stream.raw is not self._counter
        return stream


def open_decompressed(raw_stream: Any) -> io.BufferedReader:
    """Return a buffered stream of the bytes of `raw_stream`, decompressed if necessary."""
    stream = io.BufferedReader(raw_stream, SAMPLE_BYTE_COUNT)
    header = stream.peek()
    for signature, open_compressed in _DECOMPRESSORS_BY_SIGNATURE.items():
        if re.match(signature, header):
            return io.BufferedReader(open_compressed(stream), SAMPLE_BYTE_COUNT)
    return stream


@contextmanager
def translate_stream_errors(name: str) -> Iterator[None]:
    """Raise the errors of reading and decompressing the file `name` as `UnreadableFileError`."""
    try:
        yield
    except EOFError:
        raise UnreadableFileError(
            name, "the archive is truncated; copy or download it again"
        ) from None
    except (
        OSError,
        zlib.error,
        lzma.LZMAError,
        zstd.ZstdError,
        zipfile.BadZipFile,
        tarfile.TarError,
    ) as error:
        strerror = getattr(error, "strerror", None)
        reason = strerror.lower() if strerror else f"the archive is corrupt ({error})"
        raise UnreadableFileError(name, reason) from None
