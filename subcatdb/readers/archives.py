"""Zip and tar archives, whose members are read like the files of a directory.

A compressed tar archive has no random access, and a source is read several times. The members
are therefore copied once to a spool: one anonymous temporary file, so no member name is ever used
as a path for writing.
"""

import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from compression import zstd
from enum import Enum, auto
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, NamedTuple

from subcatdb.errors import UnreadableFileError
from subcatdb.input_tables.typed import (
    PARQUET_SIGNATURE,
    ZIP_SIGNATURE,
    ExpansionError,
    open_zip,
    validate_expansion,
)
from subcatdb.readers.records import InputFormat, SkippedFile
from subcatdb.readers.spool import COMPRESSION_LEVEL, Spool
from subcatdb.readers.streams import (
    InputFile,
    open_decompressed,
    translate_stream_errors,
)

MAX_MEMBER_COUNT = 200_000
DOCX_MAIN_PART = re.compile(r"word/document\d*\.xml")

_COPY_BYTE_COUNT = 1 << 20
_TAR_SIGNATURE = re.compile(rb"(?s).{257}ustar[ \0]")
_RANDOM_ACCESS_SIGNATURES = (ZIP_SIGNATURE, b"PK\x05\x06", PARQUET_SIGNATURE)
_ZIP_ENCRYPTION_FLAG = 1


class ArchiveFormat(Enum):
    """The supported kinds of archive."""

    ZIP = auto()
    TAR = auto()


class _Member(NamedTuple):
    name: str
    open: Callable[[], Any] | None
    """None for a link or device."""


class _ExpansionLimit:
    """Counts the bytes that `file` expands to, and raises `ExpansionError` above the limit."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._byte_count = 0

    def read_chunk(self, stream: IO[bytes], size: int) -> bytes:
        chunk = stream.read(size)
        self._byte_count += len(chunk)
        stored_size = self._file.size or self._file.bytes_read
        validate_expansion(self._file.display_name, self._byte_count, stored_size)
        return chunk


def _read_for_spool(stream: io.BufferedReader, limit: _ExpansionLimit) -> Iterator[bytes]:
    """Yield the rest of `stream` within `limit`, compressed unless it needs random access."""
    needs_random_access = stream.peek().startswith(_RANDOM_ACCESS_SIGNATURES)
    compressor = None if needs_random_access else zstd.ZstdCompressor(COMPRESSION_LEVEL)
    while chunk := limit.read_chunk(stream, _COPY_BYTE_COUNT):
        yield compressor.compress(chunk) if compressor else chunk
    if compressor:
        yield compressor.flush()


def detect_container(
    file: InputFile, spool: Spool
) -> tuple[InputFile, ArchiveFormat | InputFormat | None]:
    """Return the archive or binary format of `file`, or None for any other file.

    The returned file is `file`, or its copy in `spool` if the format needs random access.
    """
    with file.open_stream() as stream:
        header = stream.peek()
        if _TAR_SIGNATURE.match(header):
            return file, ArchiveFormat.TAR
        if not header.startswith(_RANDOM_ACCESS_SIGNATURES):
            return file, None
        if file.size is None or file.is_compressed:
            open_copy, size = spool.add_chunks(_read_for_spool(stream, _ExpansionLimit(file)))
            file = InputFile(file.name, open_copy, size, file.path, file.archive)
    if header.startswith(PARQUET_SIGNATURE):
        return file, InputFormat.PARQUET
    with file.open_seekable() as seekable, open_zip(file.display_name, seekable) as archive:
        names = archive.namelist()
    if any(map(DOCX_MAIN_PART.fullmatch, names)):
        return file, InputFormat.DOCX
    if "xl/workbook.xml" in names:
        return file, InputFormat.XLSX
    if "[Content_Types].xml" in names or "META-INF/manifest.xml" in names:
        raise UnreadableFileError(
            file.display_name, "is an office document; save it as docx, xlsx or plain text"
        )
    return file, ArchiveFormat.ZIP


def expand_archive(
    file: InputFile,
    archive_format: ArchiveFormat,
    spool: Spool,
    find_exclusion_reason: Callable[[Path], str | None],
) -> list[InputFile | SkippedFile]:
    """Return the members of the archive `file` in sorted order, as copies in `spool`.

    A member is skipped if `find_exclusion_reason` returns a reason for its relative path.
    """
    list_members = _list_zip_members if archive_format == ArchiveFormat.ZIP else _list_tar_members
    limit = _ExpansionLimit(file)
    # As on extraction, a later member replaces an earlier one of the same name.
    entries: dict[Path, InputFile | SkippedFile] = {}
    for member in list_members(file):
        relative_path = _make_relative_path(member.name)
        name = str(Path(file.name, relative_path))
        reason = find_exclusion_reason(relative_path)
        if reason or not member.open:
            entries[relative_path] = SkippedFile(name, reason or "is not a regular file")
            continue
        try:
            with translate_stream_errors(name), member.open() as raw_stream:
                chunks = _read_for_spool(open_decompressed(raw_stream), limit)
                open_copy, size = spool.add_chunks(chunks)
        except UnreadableFileError as error:
            if isinstance(error, ExpansionError):
                raise
            entries[relative_path] = SkippedFile(name, error.reason)
            continue
        path = file.path and file.path / relative_path
        entries[relative_path] = InputFile(name, open_copy, size, path, archive=file.path)
    return [entries[path] for path in sorted(entries)]


def _make_relative_path(member_name: str) -> Path:
    """Return `member_name` as a path that cannot refer to a file outside the archive."""
    parts = re.split(r"[/\\]", member_name)
    return Path(*[part.replace(":", "_") for part in parts if part.strip(".")] or ["_"])


def _validate_member_count(file: InputFile, member_count: int) -> None:
    if member_count > MAX_MEMBER_COUNT:
        raise UnreadableFileError(
            file.display_name,
            f"has more than {MAX_MEMBER_COUNT:,} members; unpack it and pass the directory",
        )


def _list_zip_members(file: InputFile) -> Iterator[_Member]:
    with file.open_seekable() as stream, open_zip(file.display_name, stream) as archive:
        _validate_member_count(file, len(archive.infolist()))
        for info in archive.infolist():
            if not info.filename.endswith(("/", "\\")):
                open_member = partial(open_zip_member, file.display_name, archive, info)
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield _Member(info.filename, None if is_link else open_member)


def open_zip_member(name: str, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    """Open the member `info` of `archive`. Errors refer to the file as `name`."""
    if info.flag_bits & _ZIP_ENCRYPTION_FLAG:
        raise UnreadableFileError(name, "is encrypted; unpack the archive first")
    try:
        return archive.open(info)
    except (NotImplementedError, ValueError) as error:
        raise UnreadableFileError(name, f"{error}; unpack the archive first") from None


def _list_tar_members(file: InputFile) -> Iterator[_Member]:
    with file.open_stream() as stream:
        # This limits headers and skipped members too, which are decompressed but not copied.
        limited_stream: Any = SimpleNamespace(
            read=partial(_ExpansionLimit(file).read_chunk, stream)
        )
        with tarfile.open(fileobj=limited_stream, mode="r|") as archive:
            for member_count, info in enumerate(iter(archive.next, None), 1):
                _validate_member_count(file, member_count)
                if not info.isdir():
                    open_member = partial(archive.extractfile, info)
                    yield _Member(info.name, open_member if info.isfile() else None)
            # tarfile takes a missing header for the end, whereas a complete archive has padding.
            if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
                raise EOFError
        # The checksum of a compressed archive is at its end.
        while limited_stream.read(_COPY_BYTE_COUNT):
            pass
