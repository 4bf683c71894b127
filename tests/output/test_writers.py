import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.output.writers import write_result
from subcatdb.result import Mark, MarkedText, RenderOptions, Result

RESULT = Result(
    ["lemma", "count", "share", "line"],
    [("geben", 12345, 0.5, 1), ("=<b>\x1b", 7, 1e-6, None)],
    hidden_columns=["line"],
)


def format_result(result, output_format):
    file = io.StringIO()
    write_result(result, output_format, file)
    return file.getvalue()


def test_table_formats_numbers_and_replaces_control_characters():
    assert format_result(RESULT, "table").splitlines() == [
        "lemma   count  share",
        "────────────────────",
        "geben  12,345  50.0%",
        "=<b>\ufffd       7  <0.1%",
    ]


def test_csv_and_json_have_exact_values_and_hidden_columns():
    csv_lines = format_result(RESULT, "csv").splitlines()
    assert csv_lines[1:] == ["geben,12345,0.5,1", "'=<b>\ufffd,7,1e-06,"]
    assert json.loads(format_result(RESULT, "json")) == list(RESULT)


def test_marks_are_highlighted_only_with_colour():
    result = Result(["text"], [(MarkedText("Es regnet.", [Mark(3, 9, "verb")]),)])
    assert list(result.render_lines(RenderOptions()))[-1] == "Es regnet."
    assert list(result.render_lines(RenderOptions(colour=True)))[-1] == "Es \x1b[1mregnet\x1b[0m."
    assert "Es <b>regnet</b>." in result._repr_html_()


@given(st.text("ab ä\n", max_size=200), st.integers(20, 80))
def test_wrapped_table_fits_width_and_keeps_text(text, width):
    lines = list(Result(["n", "text"], [(1, text)]).render_lines(RenderOptions(width)))
    assert max(map(len, lines)) <= width
    assert "".join("".join(lines[2:]).split()) == "1" + "".join(text.split())


def test_html_escapes_cells_and_disables_mathjax():
    assert "=&lt;b&gt;" in RESULT._repr_html_()
    assert "mathjax_ignore" in RESULT._repr_html_()


def test_html_aligns_headers_like_their_cells():
    html = RESULT._repr_html_()
    for alignment, header, cell in [("left", "lemma", "geben"), ("right", "count", "12,345")]:
        assert f'{alignment}">{header}</th>' in html
        assert f'{alignment}">{cell}</td>' in html


@pytest.mark.parametrize("output_format", ["table", "tsv", "csv", "json"])
def test_formats_contain_no_control_character_or_surrogate(output_format):
    name = "\x1b]0;x\x07\x9b2J\r\udce4.txt"
    output = format_result(Result([name], [(name,), ([name],), ({"key": name},)]), output_format)
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("cell", "expected_line"),
    [
        ("Hund;=2+2", '"Hund;\'=2+2"'),
        ("Hund; Katze", '"Hund; Katze"'),
        ("Hund\t@SUM(A1)", '"Hund\t\'@SUM(A1)"'),
        ("Es kostet 5,- Euro.", '"Es kostet 5,- Euro."'),
        (-1.5, "-1.5"),
        (None, '""'),
    ],
)
def test_csv_quotes_every_delimiter_and_escapes_formulas(cell, expected_line):
    assert format_result(Result(["a"], [(cell,)]), "csv") == f"a\n{expected_line}\n"


@given(st.text('a=;,"\t\r\n ', max_size=12), st.sampled_from(["csv", "tsv"]))
def test_no_delimiter_turns_text_into_formula(text, output_format):
    output = format_result(Result(["a", "b"], [("x", text)]), output_format)
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(output), delimiter=delimiter)
        assert not any(cell.lstrip(" ").startswith("=") for row in rows for cell in row)


@given(st.lists(st.text('aä;,"\n ', max_size=8), min_size=2, max_size=2))
def test_csv_round_trip_keeps_text(row):
    output = format_result(Result(["a", "b"], [tuple(row)]), "csv")
    assert list(csv.reader(io.StringIO(output))) == [["a", "b"], row]
