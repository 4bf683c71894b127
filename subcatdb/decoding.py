"""Conversion of bytes to text, for corpora, gold files and verb lists alike."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from string.templatelib import Template

lazy import chardet

from subcatdb.errors import InputError, UnreadableFileError
from subcatdb.messages import Message, Parameter

SAMPLE_BYTE_COUNT = 1 << 19
"""The buffer size of a stream to decode. Large, because a treebank may have an ASCII header."""

BINARY_FILE_REASON = Message(
    t"is a binary file, not text (for UTF-16 or UTF-32 that is not detected, "
    t"pass {Parameter('encoding', 'utf-16-le')}, utf-16-be or utf-32)"
)

_DETECTED_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
_CHUNK_CHARACTER_COUNT = 1 << 16
_VALIDATED_CHARACTER_COUNT = 8_000
_ERROR_CONTEXT_BYTE_COUNT = 15
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x19]")
# The umlauts of Mac Roman and cp850, read as Windows-1252 or Latin-1.
_MISDECODED_UMLAUT = re.compile("[A-Za-z][\x80-\x9fŠšŸ„”][a-z]")
_ENCODING_HINT = Message(
    t"unless it mixes encodings, pass {Parameter('encoding', 'mac-roman')}, cp850 (DOS), "
    t"cp1252 (Windows) or whichever it has"
)


def validate_encoding(encoding: str) -> None:
    """Raise `InputError` unless `encoding` names a text encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(
            t"{Parameter('encoding')} must be a text encoding such as utf-8, utf-16, cp1252 or "
            t"latin-1, got {encoding!r}"
        ) from None


def decode_chunks(name: str, stream: io.BufferedReader, encoding: str | None) -> Iterator[str]:
    """Yield the text of `stream` in chunks, with all line ends as LF.

    If `encoding` is None, chardet chooses among UTF-8, UTF-16 and Windows-1252. Errors refer to
    the file as `name`.
    """
    sample = stream.peek(SAMPLE_BYTE_COUNT)
    if encoding is None:
        encoding = chardet.detect(
            sample, max_bytes=SAMPLE_BYTE_COUNT, include_encodings=_DETECTED_ENCODINGS
        )["encoding"]
        if encoding is None:
            raise UnreadableFileError(name, BINARY_FILE_REASON)
        # An ASCII sample says nothing about the rest of the file.
        encoding = encoding.lower().replace("ascii", "utf-8")
    try:
        text_stream = io.TextIOWrapper(stream, encoding)
        chunk = text_stream.read(_CHUNK_CHARACTER_COUNT)
        _validate_text(name, chunk, encoding)
        while chunk:
            # Concatenated files have byte order marks in the middle.
            yield chunk.replace("\ufeff", "")
            chunk = text_stream.read(_CHUNK_CHARACTER_COUNT)
    except LookupError as error:
        raise UnreadableFileError(name, t"{error}; pass {Parameter('encoding')}") from None
    except UnicodeError as error:
        raise UnreadableFileError(name, _describe_decoding_error(error, encoding)) from None


def fill_buffer(buffer: str, chunks: Iterator[str], min_length: int) -> str:
    """Return `buffer` extended from `chunks` until it has `min_length` or the chunks run out."""
    parts = [buffer]
    length = len(buffer)
    while length < min_length and (chunk := next(chunks, None)) is not None:
        parts.append(chunk)
        length += len(chunk)
    return "".join(parts)


def split_lines(name: str, chunks: Iterable[str], max_length: int = 50_000_000) -> Iterator[str]:
    """Yield the lines in `chunks` without LF. Reject the file `name` above `max_length` a line."""
    parts: list[str] = []
    length = 0
    for chunk in chunks:
        *lines, remainder = chunk.split("\n")
        if lines:
            lines[0] = "".join([*parts, lines[0]])
            parts, length = [], 0
            yield from lines
        parts.append(remainder)
        length += len(remainder)
        if length > max_length:
            raise UnreadableFileError(name, f"has a line of more than {max_length:,} characters")
    if length:
        yield "".join(parts)


def _validate_text(name: str, text: str, encoding: str) -> None:
    """Reject binary data and a wrong 8-bit `encoding`, neither of which raises a decoding error."""
    prefix = text[:_VALIDATED_CHARACTER_COUNT]
    if len(_CONTROL_CHARACTER.findall(prefix)) > 0.01 * len(prefix):
        raise UnreadableFileError(name, BINARY_FILE_REASON)
    if codecs.lookup(encoding).name.startswith("utf"):
        return
    if len(_MISDECODED_UMLAUT.findall(text)) > sum(map(text.count, "äöü")):
        raise UnreadableFileError(name, t"has no valid umlauts in {encoding}; {_ENCODING_HINT}")


def _describe_decoding_error(error: UnicodeError, encoding: str) -> Template:
    location = ""
    if isinstance(error, UnicodeDecodeError):
        if error.reason in ("unexpected end of data", "truncated data"):
            return (
                t"ends inside a character: it is truncated, or not {encoding} "
                t"(see {Parameter('encoding')})"
            )
        context_start = max(error.start - _ERROR_CONTEXT_BYTE_COUNT, 0)
        context = error.object[context_start : error.end + _ERROR_CONTEXT_BYTE_COUNT]
        location = f" near {repr(context).removeprefix('b')}"
    return t"is not {encoding} text{location}; {_ENCODING_HINT}"
