import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from build.fixtures.corpus_files import make_parquet, make_xlsx
from subcatdb.errors import InputError
from subcatdb.input_tables import read_table
from subcatdb.input_tables.delimited import parse_rows

EXPECTED_CELLS = [["verb", "rating"], ["anlächeln", "4,5"], ["aufhören", "1,25"]]


@pytest.mark.parametrize(
    "content",
    [
        "verb\trating\nanlächeln\t4,5\naufhören\t1,25\n".encode(),
        "\ufeffverb;rating;\r\nanlächeln;4,5;\r\n;;\r\naufhören;1,25;\r\n".encode(),
        'verb, rating\nanlächeln,"4,5"\n\naufhören,"1,25"'.encode(),
        "sep=;\nverb;rating\nanlächeln;4,5\naufhören;1,25".encode("cp1252"),
        'verb\trating\n"anlächeln"\t4,5\naufhören\t1,25\n'.encode("utf-16"),
        "# mine\nverb\trating\nanla\u0308cheln\t4,5\naufho\u0308ren\t1,25\n".encode(),
    ],
)
def test_read_table_accepts_spreadsheet_variants(tmp_path, content):
    (tmp_path / "table.csv").write_bytes(content)
    assert [row.cells for row in read_table(tmp_path / "table.csv")] == EXPECTED_CELLS


def test_read_table_keeps_quotation_marks_in_tsv(tmp_path):
    (tmp_path / "t.tsv").write_text('"Ja", sagte er.\tsagen n\n', encoding="utf-8")
    assert read_table(tmp_path / "t.tsv") == [(1, ['"Ja", sagte er.', "sagen n"], 2)]


def test_read_table_rejects_binary_file(tmp_path):
    (tmp_path / "t.xlsx").write_bytes(b"PK\x03\x04\x00\x00\x81\x8d" * 21)
    with pytest.raises(InputError, match="truncated or corrupt"):
        read_table(tmp_path / "t.xlsx")


def test_read_table_keeps_quoted_line_break_in_one_row(tmp_path):
    (tmp_path / "t.csv").write_text('geben,A,"eine Notiz\nsehen,B"\nhören,A,x\n', encoding="utf-8")
    assert read_table(tmp_path / "t.csv") == [
        (1, ["geben", "A", "eine Notiz\nsehen,B"], 3),
        (3, ["hören", "A", "x"], 3),
    ]


@pytest.mark.parametrize(
    "content",
    [
        make_xlsx([["verb", "rating"], ["aufhören", 2]]),
        make_parquet([{"verb": "aufhören", "rating": 2.0}]),
        json.dumps([{"verb": "aufhören", "rating": 2}]).encode(),
    ],
    ids=["xlsx", "parquet", "json"],
)
def test_read_table_reads_typed_formats(tmp_path, content):
    (tmp_path / "table").write_bytes(content)
    rows = read_table(tmp_path / "table")
    assert [row.cells for row in rows] == [["verb", "rating"], ["aufhören", "2"]]


CELLS = st.text('a ,;"\n', min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELLS, min_size=1, max_size=3), max_size=4), st.sampled_from("\t;,"))
def test_parse_rows_inverts_csv_writer(rows, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(rows)
    assert [row.cells for row in parse_rows(stream.getvalue().split("\n"), delimiter)] == rows


@given(st.text('a\t,"\n', max_size=30), st.sampled_from("\t,"))
def test_parse_rows_keeps_letters_despite_invalid_quoting(text, delimiter):
    rows = parse_rows(text.split("\n"), delimiter)
    assert sum(cell.count("a") for row in rows for cell in row.cells) == text.count("a")
