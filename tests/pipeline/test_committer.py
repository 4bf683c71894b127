"""Recovery from interrupts, crashes and failed commits."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

import subcatdb
from build.benchmarks.crash_recovery import KillMode, run_crash_test
from subcatdb.errors import DatabaseError
from subcatdb.pipeline.committer import LexiconReplacedError
from subcatdb.pipeline.conflicts import ResumeError
from subcatdb.pipeline.scan import BlockBoundaryError
from subcatdb.readers import blocks
from subcatdb.storage.database import Database
from tests.support.contents import assert_counts_are_exact, query_rows, read_contents
from tests.support.corpora import write_file
from tests.support.interruptions import ingest_with_hook, interrupt_ingest
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.limits import limit_file_size

READER_SCRIPT = """
import duckdb, sys, time
connection = duckdb.connect(sys.argv[1], read_only=True)
print(flush=True)
time.sleep(0.7)
"""


class SimulatedCrashError(Exception):
    pass


def test_ingest_resumes_after_each_interruption(corpus_directory, expected_contents, lexicon_path):
    previous_sentence_count = 0
    interruptions = [(SimulatedCrashError, 0), (KeyboardInterrupt, 60), (SimulatedCrashError, 0)]
    for error_type, commit_every in interruptions:
        interrupt_ingest(corpus_directory, lexicon_path, error_type, commit_every)
        assert_counts_are_exact(lexicon_path)
        [(sentence_count,)] = query_rows(lexicon_path, "SELECT count(*) FROM sentences")
        assert sentence_count > previous_sentence_count
        previous_sentence_count = sentence_count
    assert "Unfinished" in "".join(subcatdb.info(lexicon_path).notes)
    assert subcatdb.ingest(corpus_directory, lexicon_path, jobs=1).notes[0].startswith("Resumed")
    assert read_contents(lexicon_path) == expected_contents


def test_resume_rejects_different_options(corpus_directory, lexicon_path):
    interrupt_ingest(corpus_directory, lexicon_path)
    with pytest.raises(ResumeError) as exception_info:
        subcatdb.ingest(corpus_directory, lexicon_path, dedupe=True)
    assert exception_info.value.field_name == "analysis"


def test_resume_rejects_position_inside_block(corpus_directory, lexicon_path, monkeypatch):
    interrupt_ingest(corpus_directory, lexicon_path)
    monkeypatch.setattr(blocks, "BLOCK_CHARACTER_COUNT", 2500)
    with pytest.raises(BlockBoundaryError) as exception_info:
        subcatdb.ingest(corpus_directory, lexicon_path)
    assert exception_info.value.name == str(corpus_directory / "0.txt")


def test_ingest_resumes_after_full_disk(corpus_directory, expected_contents, lexicon_path):
    with ExitStack() as stack, pytest.raises(DatabaseError, match="^Cannot write "):
        ingest_with_hook(
            corpus_directory, lexicon_path, 2, lambda: stack.enter_context(limit_file_size(1000))
        )
    assert_counts_are_exact(lexicon_path)
    subcatdb.ingest(corpus_directory, lexicon_path, jobs=1)
    assert read_contents(lexicon_path) == expected_contents


@pytest.mark.parametrize("is_replaced", [False, True])
def test_ingest_stops_if_lexicon_is_moved(
    corpus_directory, expected_contents, lexicon_path, is_replaced
):
    moved_path = lexicon_path.with_name("moved.duckdb")

    def move_lexicon():
        lexicon_path.rename(moved_path)
        if is_replaced:
            build_lexicon(lexicon_path, other=[make_tagged_sentence("gehen", "n")])

    with pytest.raises(LexiconReplacedError):
        ingest_with_hook(corpus_directory, lexicon_path, 2, move_lexicon)
    if is_replaced:
        assert query_rows(lexicon_path, "SELECT lemma FROM verbs") == [("gehen",)]
    else:
        assert not lexicon_path.exists()
    subcatdb.ingest(corpus_directory, moved_path, jobs=1)
    assert read_contents(moved_path) == expected_contents


def test_export_warns_about_incomplete_ingest(corpus_directory, lexicon_path, tmp_path):
    interrupt_ingest(corpus_directory, lexicon_path)
    assert subcatdb.export(tmp_path / "release", lexicon_path).notes[0].startswith("Unfinished")


def test_commit_waits_for_concurrent_reader(corpus_directory, expected_contents, lexicon_path):
    readers = []

    def start_reader():
        command = [sys.executable, "-c", READER_SCRIPT, lexicon_path]
        readers.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        assert readers[0].stdout.readline()

    ingest_with_hook(corpus_directory, lexicon_path, 8, start_reader)
    readers[0].communicate()
    assert read_contents(lexicon_path) == expected_contents


def test_ingest_resumes_after_signals(tmp_path):
    # Trees need no model, and padding makes many batches out of few of them.
    trees = (f"(S (NE-SB Jörg{index % 400}) (VVFIN-HD lacht))\n" for index in range(500))
    path = write_file(tmp_path / "long.mrg", (" " * 12_000 + "\n").join(trees))
    report = run_crash_test([path, "--dedupe"], tmp_path, kill_count=len(KillMode), seed=0)
    assert report.kill_counts.keys() == set(KillMode)
    assert report.partial_lexicon_count >= 1
    assert report.differing_views == set()


def test_ingest_fails_if_text_reaches_only_write_ahead_log(tmp_path, lexicon_path):
    build_lexicon(lexicon_path, other=[make_tagged_sentence("gehen", "n")])
    path = write_file(tmp_path / "a.txt", "Anna wartet auf den Bus.\n")
    # The log is a small, separate file, so only the checkpoint exceeds the limit.
    with limit_file_size(200_000), pytest.raises(DatabaseError, match=r"\.wal"):
        subcatdb.ingest(path, lexicon_path)
    subcatdb.ingest(path, lexicon_path)
    copy_path = lexicon_path.copy(tmp_path / "copy.duckdb")
    assert query_rows(copy_path, "SELECT lemma FROM verbs ORDER BY ALL") == [
        ("gehen",),
        ("warten",),
    ]


def test_ingest_waits_for_queries_in_other_threads(tmp_path, lexicon_path):
    build_lexicon(lexicon_path, other=[make_tagged_sentence("gehen", "n")])
    is_reading, is_finished = Event(), Event()

    def read_repeatedly(duration_seconds):
        while not is_finished.is_set():
            with Database(lexicon_path).read():
                is_reading.set()
                is_finished.wait(duration_seconds)

    with ThreadPoolExecutor() as executor:
        readers = [executor.submit(read_repeatedly, duration) for duration in (0.11, 0.17, 0.29)]
        try:
            assert is_reading.wait(10)
            summary = subcatdb.ingest(write_file(tmp_path / "a.txt", "Anna lacht.\n"), lexicon_path)
        finally:
            is_finished.set()
    assert [reader.exception() for reader in readers] == [None, None, None]
    assert summary.instances == 1
