import gzip
import io
import pickle
import sys
from pathlib import Path

import pytest

from subcatdb.decoding import BINARY_FILE_REASON
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.readers import STDIN, UnreadableFileError, find_sources, read_trees
from subcatdb.readers.blocks import BLOCK_CHARACTER_COUNT
from tests.readers.samples import ENGLISH_TEXT, RAW_SENTENCES, RAW_TEXT, make_conllu


def test_find_sources_rejects_missing_file(tmp_path):
    path = tmp_path / "missing.txt"
    with pytest.raises(UnreadableFileError) as error:
        find_sources([path])
    assert (error.value.name, error.value.reason) == (str(path), "no such file or directory")


def test_unreadable_file_error_keeps_fields_when_pickled():
    error = pickle.loads(pickle.dumps(UnreadableFileError("a.txt", BINARY_FILE_REASON)))
    assert (error.name, error.reason.parts) == ("a.txt", BINARY_FILE_REASON.parts)


def test_input_format_overrides_detection(read_content):
    [sentence] = read_content("1\tEr kommt heute.\n", input_format="text").sentences
    assert sentence.text == "1 Er kommt heute."


def test_find_sources_rejects_unknown_input_format(write_file):
    with pytest.raises(InputError, match="one of text, leipzig.*got 'epub'") as error:
        find_sources(write_file(RAW_TEXT), input_format="epub")
    assert Parameter("input_format") in error.value.message.parts


@pytest.mark.parametrize("content", ["", "\ufeff", " \n\n"])
def test_empty_file_has_no_sentences(content, read_content):
    assert read_content(content) == ([], [], [])


def test_find_sources_sorts_directory_and_reports_skipped_files(write_file, tmp_path):
    for name in ["b.txt", "a/z.txt", ".hidden", "README.md"]:
        write_file(RAW_TEXT, f"corpus/{name}")
    write_file(make_conllu(), "corpus/c.conllu")
    write_file(bytes(range(256)), "corpus/photo.jpg")
    write_file(ENGLISH_TEXT, "corpus/notes.txt")
    (tmp_path / "corpus/a/loop").symlink_to(tmp_path / "corpus")
    scan = find_sources(tmp_path / "corpus")
    assert [source.path.name for source in scan.sources] == ["z.txt", "b.txt", "c.conllu"]
    assert [(Path(name).name, reason) for name, reason in scan.skipped_files] == [
        (".hidden", "is hidden or a backup"),
        ("README.md", "describes the corpus; pass its path to read it"),
        ("notes.txt", "is not German (it looks like English)"),
        ("photo.jpg", BINARY_FILE_REASON),
    ]


def test_find_sources_rejects_directory_without_readable_file(write_file):
    directory = write_file(RAW_TEXT.encode("utf-16-le"), "corpus/a.txt").parent
    with pytest.raises(InputError, match="no file that can be read.*a.txt") as error:
        find_sources(directory)
    assert Parameter("encoding", "utf-16-le") in error.value.message.parts


def test_find_sources_selects_sentence_file_of_leipzig_corpus(write_file):
    auxiliary_paths = [
        write_file("[.ShellClassInfo]".encode("utf-16"), "deu/desktop.ini"),
        write_file("LOAD DATA LOCAL INFILE 'words.txt';", "deu/import.sql"),
        write_file("1\t7\n2\t9\n", "deu/inv_so.txt"),
        write_file("1\tder\t90\n2\tgehen\t12\n3\tNew York\t3\n", "deu/words.txt"),
    ]
    sentences_path = write_file("1\tEr schläft gern.\n2\tSie auch.\n", "deu/sentences.txt")
    scan = find_sources(sentences_path.parent)
    assert [source.path for source in scan.sources] == [sentences_path]
    assert [Path(skipped_file.name) for skipped_file in scan.skipped_files] == auxiliary_paths


def test_source_reads_compressed_standard_input(monkeypatch):
    archive = gzip.compress(RAW_TEXT.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(archive)))
    [source] = find_sources(STDIN).sources
    assert (source.path, source.size) == (None, None)
    assert [block.text for block in source.read_blocks()] == [RAW_TEXT]


def test_source_streams_single_line_file_and_counts_bytes(write_file):
    text = " ".join(RAW_SENTENCES * 5000)
    [source] = find_sources(write_file(text)).sources
    blocks = source.read_blocks()
    first_block = next(blocks)
    assert len(first_block.text) < 1.01 * BLOCK_CHARACTER_COUNT
    assert 0 < source.bytes_read < source.size / 2
    assert pickle.loads(pickle.dumps(first_block)) == first_block
    assert first_block.text + "".join(block.text for block in blocks) == text
    assert source.bytes_read == source.size


def test_read_trees_rejects_raw_text(write_file):
    with pytest.raises(UnreadableFileError, match="not a treebank"):
        list(read_trees(write_file("Er kommt.")))
