"""Interrupted ingests of the formats whose text is extracted or spooled."""

import zipfile

import pytest

import subcatdb
from tests.support.contents import query_rows, read_contents
from tests.support.corpora import make_german_text, write_file
from tests.support.interruptions import interrupt_ingest

pytestmark = pytest.mark.usefixtures("small_batches")


def assert_resume_equals_single_run(path, lexicon_path, **options):
    interrupt_ingest(path, lexicon_path, **options)
    assert query_rows(lexicon_path, "SELECT bool_and(complete) FROM documents") == [(False,)]
    subcatdb.ingest(path, lexicon_path, jobs=1, **options)
    expected_path = lexicon_path.with_name("expected.duckdb")
    subcatdb.ingest(path, expected_path, jobs=1, **options)
    assert read_contents(lexicon_path) == read_contents(expected_path)


def test_archive_resumes(tmp_path, lexicon_path):
    path = tmp_path / "texts.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", make_german_text(5, 1))
        archive.writestr("b.md", make_german_text(90, 2).replace("\n", "\n\n"))
        archive.writestr("c.txt", make_german_text(5, 3))
    assert_resume_equals_single_run(path, lexicon_path)


def test_table_with_corpus_column_resumes(tmp_path, lexicon_path):
    rows = [
        f"{number};{1990 + number // 7 % 3};{sentence}" if number % 30 else str(number)
        for number, sentence in enumerate(make_german_text(90).splitlines(), 1)
    ]
    path = write_file(tmp_path / "posts.csv", "\n".join(["id;year;text", *rows]))
    assert_resume_equals_single_run(path, lexicon_path, corpus_column="year")
    assert query_rows(lexicon_path, "SELECT line FROM skips ORDER BY line") == [(31,), (61,), (91,)]
