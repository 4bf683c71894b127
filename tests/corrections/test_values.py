import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.corrections.redaction import redact_note
from subcatdb.corrections.values import InvalidValueError, ValueParser, parse_assignments
from subcatdb.errors import InputError
from subcatdb.output.writers import _escape_cell, unescape_cell
from subcatdb.storage.database import Database


@pytest.fixture
def parser(template_path):
    with Database(template_path).read() as connection:
        yield ValueParser(connection)


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        ("lemma", "Denken", "|denken"),
        ("lemma", "anfangen", "an|fangen"),
        ("lemma", "über|setzen", "über|setzen"),
        ("lemma", "|outsourcen", "|outsourcen"),
        ("frame", "NP:auf+Akk", "np:auf.acc"),
        ("pattern", "p:mit  n", "n p:mit.dat"),
        ("sense", " zur\tPost ", "zur Post"),
        ("sense", "none", ""),
    ],
)
def test_value_is_normalised(parser, field, text, expected):
    assert parser.parse_values({field: text}) == {field: expected}


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("lemma", "dachte", "Did you mean denken"),
        ("lemma", "Haus123", "infinitive"),
        ("lemma", "sich freuen", "one word"),
        ("lemma", "xy|geben", "not a particle"),
        ("lemma", "", "empty"),
        ("frame", "nda", "Did you mean nad"),
        ("frame", "np", "Add the preposition"),
        ("frame", "np:auff", "Did you mean auf"),
        ("frame", "np:mit.acc", "takes the case dat"),
        ("frame", "na:auf", "no slot p"),
        ("pattern", "n d d", "cannot follow"),
        ("pattern", "nad", "is a frame"),
        ("sense", "x" * 201, "at most 200"),
    ],
)
def test_invalid_value_is_refused(parser, field, text, message):
    with pytest.raises(InvalidValueError, match=message):
        parser.parse_values({field: text})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lemma=denken,frame=na", {"lemma": "denken", "frame": "na"}),
        ("pattern = n a d Sense = geben, reichen", {"pattern": "n a d", "sense": "geben, reichen"}),
        ('sense="a = b", frame=n', {"sense": "a = b", "frame": "n"}),
        ("sense=", {"sense": ""}),
    ],
)
def test_parse_assignments(text, expected):
    assert parse_assignments([text]) == expected


@pytest.mark.parametrize("texts", [["nd"], [""], ["frame=na", "frame=nd"]])
def test_parse_assignments_rejects_invalid_syntax(texts):
    with pytest.raises(InputError):
        parse_assignments(texts)


def test_redact_note_keeps_short_phrases_but_not_short_sentences():
    sentences = ["Sie wartet auf den Bus nach Ulm.", "Komm her!"]
    note = "auf den Bus: object. „wartet auf den Bus nach“; or komm her"
    assert redact_note(note, sentences) == "auf den Bus: object. „…“; or …"


@given(st.text('=+-@ ,;"(a'))
def test_unescape_cell_inverts_the_formula_protection(text):
    assert unescape_cell(_escape_cell(text)) == text
