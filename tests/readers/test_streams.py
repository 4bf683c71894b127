import bz2
import gzip
import lzma
from compression import zstd

import pytest

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.readers import UnreadableFileError
from tests.readers.samples import RAW_SENTENCES, RAW_TEXT

COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress]


def list_texts(decoded):
    return [sentence.text for sentence in decoded.sentences]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_concatenated_archives_are_decompressed(compress, read_content):
    assert list_texts(read_content(compress(RAW_TEXT.encode()) * 2)) == RAW_SENTENCES * 2


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_truncated_archive_is_rejected(compress, read_content):
    with pytest.raises(UnreadableFileError, match="input: the archive is truncated"):
        read_content(compress(RAW_TEXT.encode())[:-20])


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_corrupt_archive_is_rejected(compress, read_content):
    archive = compress(RAW_TEXT.encode())
    with pytest.raises(UnreadableFileError, match="input: the archive is corrupt"):
        read_content(archive[:12] + bytes(40) + archive[52:])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_windows_encodings_are_detected(encoding, read_content):
    byte_order_mark = "\ufeff" if encoding == "utf-16-be" else ""
    content = (byte_order_mark + RAW_TEXT).encode(encoding)
    assert list_texts(read_content(content)) == RAW_SENTENCES
    assert list_texts(read_content(gzip.compress(content))) == RAW_SENTENCES


@pytest.mark.parametrize("text", ["Er spricht über uns.", "Sie heißt Anna.", "Er isst Äpfel."])
def test_cp1252_is_detected_from_one_umlaut(text, read_content):
    assert list_texts(read_content(text.encode("cp1252"))) == [text]


def test_cp1252_is_detected_after_long_ascii_prefix(read_content):
    text = "Er wartet auf den Bus.\n" * 5000 + RAW_TEXT
    assert list_texts(read_content(text.encode("cp1252"))) == text.splitlines()


@pytest.mark.parametrize("padding", range(3))
def test_utf8_is_detected_if_sample_ends_inside_character(padding, read_content):
    sentence = "Er lächelt in 上海 über " + "„ö“ " * 30 + "nicht.\n"
    assert set(list_texts(read_content(" " * padding + sentence * 2100))) == {sentence.strip()}


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_mac_and_dos_text_requires_encoding(encoding, read_content):
    text = "Das Mädchen hört die Vögel auf der Straße."
    with pytest.raises(UnreadableFileError, match=f"has no valid umlauts.*{encoding}"):
        read_content(text.encode(encoding))
    assert list_texts(read_content(text.encode(encoding), encoding=encoding)) == [text]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_undetected_unicode_encoding_error_suggests_parameter(encoding, read_content):
    content = RAW_TEXT.encode(encoding)
    with pytest.raises(UnreadableFileError, match=encoding) as error:
        read_content(content)
    assert Parameter("encoding", "utf-16-le") in error.value.reason.parts
    assert list_texts(read_content(content, encoding=encoding)) == RAW_SENTENCES


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_byte_order_mark_and_line_ends_are_normalised(line_end, read_content):
    decoded = read_content(RAW_TEXT.replace("\n", line_end).encode("utf-8-sig"))
    assert decoded.sentences == [(text, line) for line, text in enumerate(RAW_SENTENCES, 1)]


def test_invalid_byte_after_sample_is_rejected(read_content):
    with pytest.raises(UnreadableFileError, match="is not utf-8 text near"):
        read_content((RAW_TEXT * 3000).encode() + RAW_TEXT.encode("cp1252"))


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encoding_is_rejected(encoding, read_content):
    with pytest.raises(InputError, match=f"must be a text encoding.*got '{encoding}'") as error:
        read_content(RAW_TEXT, encoding=encoding)
    assert Parameter("encoding") in error.value.message.parts
