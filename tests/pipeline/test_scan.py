"""Invalid, duplicate and modified input, as detected by the first pass of an ingest."""

import gzip
import json
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.pipeline.scan import SourceModifiedError
from tests.support.contents import query_rows, read_contents
from tests.support.corpora import make_german_text, write_file

WARTEN_SENTENCE = "Anna wartet auf den Bus.\n"
GEBEN_SENTENCE = "Er gibt dem Kind ein Buch.\n"


def run_ingest_command(*arguments, stdin_text=None):
    return CliRunner().invoke(main, ["ingest", *map(str, arguments)], input=stdin_text)


def make_truncated_archive():
    return gzip.compress(make_german_text(30_000).encode(), compresslevel=1)[:-100]


def read_files(directory):
    return {path: path.read_bytes() for path in directory.iterdir()}


def test_checksum_ignores_compression_encoding_and_line_ends(tmp_path, lexicon_path):
    first_run = run_ingest_command(
        "-", "--db", lexicon_path, "--format", "json", stdin_text=WARTEN_SENTENCE
    )
    assert json.loads(first_run.stdout)[0]["instances"] == 1
    expected_contents = read_contents(lexicon_path)
    compressed_path, windows_path = tmp_path / "compressed.gz", tmp_path / "windows.txt"
    compressed_path.write_bytes(gzip.compress(WARTEN_SENTENCE.encode()))
    windows_path.write_text(WARTEN_SENTENCE, encoding="utf-8-sig", newline="\r\n")
    options = ["--corpus", "other", "--db", lexicon_path]
    second_run = run_ingest_command(
        compressed_path, windows_path, "-", *options, stdin_text=WARTEN_SENTENCE
    )
    assert second_run.stderr.count("is already ingested") == 3
    assert read_contents(lexicon_path) == expected_contents


@pytest.mark.parametrize("forms", [("NFC", "NFD"), ("NFD", "NFC")])
def test_ingest_treats_unicode_normal_forms_as_duplicates(tmp_path, lexicon_path, forms):
    paths = [write_file(tmp_path / form, normalize(form, "Er schläft im Café.")) for form in forms]
    subcatdb.ingest(paths, lexicon_path)
    subcatdb.ingest(paths[1], lexicon_path)
    assert query_rows(lexicon_path, "SELECT lemma, count FROM verbs") == [("schlafen", 1)]
    expected_checksum = sha256(paths[0].read_bytes()).hexdigest()
    assert query_rows(lexicon_path, "SELECT checksum FROM documents") == [(expected_checksum,)]


def test_ingest_detects_file_modified_after_scan(tmp_path, lexicon_path):
    path = write_file(tmp_path / "a.txt", WARTEN_SENTENCE)

    def modify_file(task, completed, total):
        if task == "Ingesting":
            write_file(path, GEBEN_SENTENCE)

    with pytest.raises(SourceModifiedError) as exception_info:
        subcatdb.ingest(path, lexicon_path, progress=modify_file)
    assert exception_info.value.name == str(path)
    assert not lexicon_path.exists()


@pytest.mark.parametrize("lexicon_exists", [False, True])
def test_ingest_command_rejects_invalid_input_without_writing(
    tmp_path, lexicon_path, lexicon_exists
):
    if lexicon_exists:
        subcatdb.ingest(write_file(tmp_path / "first.txt", GEBEN_SENTENCE), lexicon_path)
    valid_path = write_file(tmp_path / "valid.txt", WARTEN_SENTENCE)
    (tmp_path / "binary.dat").write_bytes(bytes(range(256)) * 20)
    (tmp_path / "truncated.gz").write_bytes(make_truncated_archive())
    expected_files = read_files(tmp_path)
    for arguments, expected_text in [
        ([tmp_path / "missing.txt"], "missing.txt"),
        ([tmp_path / "binary.dat"], "binary.dat"),
        ([tmp_path / "truncated.gz"], "truncated.gz"),
        (["--model", "no_such_model"], "no_such_model"),
        (["--labeller", valid_path], "valid.txt"),
        (["--corpus", ""], "--corpus"),
        (["--db", valid_path], "valid.txt"),
        (["--db", tmp_path / "no_such_directory" / "lexicon.duckdb"], "no_such_directory"),
    ]:
        result = run_ingest_command("--db", lexicon_path, valid_path, *arguments)
        assert result.exit_code == 1, arguments
        [error_line] = result.stderr.splitlines()
        assert error_line.startswith("Error: ")
        assert expected_text in error_line
        assert read_files(tmp_path) == expected_files
    assert run_ingest_command("--db", lexicon_path, valid_path).exit_code == 0


def test_ingest_reports_skipped_files_of_directory(tmp_path, lexicon_path):
    directory = tmp_path / "texts"
    write_file(directory / "a.txt", WARTEN_SENTENCE)
    write_file(directory / "copy.txt", WARTEN_SENTENCE)
    write_file(directory / "empty.txt", "")
    (directory / "archive.gz").write_bytes(make_truncated_archive())
    summary = subcatdb.ingest(directory, lexicon_path)
    reasons = {Path(name).name: reason for name, reason in summary.passed_over}
    assert reasons.keys() == {"copy.txt", "empty.txt", "archive.gz"}
    assert reasons["copy.txt"].startswith("is already ingested")
    assert reasons["empty.txt"] == "is empty"
    assert "truncated" in reasons["archive.gz"]
    assert query_rows(lexicon_path, "SELECT lemma, count FROM verbs") == [("warten", 1)]
    assert len(subcatdb.remove(directory, lexicon_path)) == 1
