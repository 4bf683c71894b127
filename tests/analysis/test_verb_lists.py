import pytest

from subcatdb.analysis.verb_lists import read_memberships, read_verb_list
from subcatdb.errors import InputError

KNOWN_LEMMAS = {"geben", "hören", "sehen", "freuen"}


@pytest.fixture
def write_table(tmp_path):
    def write_file(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        return tmp_path / "list.csv"

    return write_file


@pytest.mark.parametrize(
    "text",
    [
        "lemma\tclass\nlugen\tA\nhören\tA\ngeben\tB\n",
        "lugen\tA\nhören\tA\ngeben\tB",
        "lugen\tA\nhören\tA.\ngeben\tB",
        "\ufeffVerb;Klasse\r\nLugen;A\r\n;\r\nHÖREN;a\r\n geben ; B\r\n",
        'class,lemma\n"A","lugen"\nA,ho\u0308ren\nB,geben\n',
        "Meine Verben\n\nWort;Feld\nlugen;A\nhören;A\ngeben;B\n",
        "Verbs;;\nid;verb;semantic class;note\n1;lugen;A;x\n2;hören;A;x\n3;geben;B\n",
        "1;lugen;A;0,5\n2;hören;A;1,5\n3;geben;B;2,5\n",
        ",lugen,A\n,hören,A\n,geben,B\n",
    ],
)
def test_read_memberships_detects_layout(write_table, text):
    memberships, _ = read_memberships(write_table(text), KNOWN_LEMMAS)
    assert memberships == [("lugen", "A"), ("hören", "A"), ("geben", "B")]


def test_read_memberships_notes_ambiguous_heading(write_table):
    _, notes = read_memberships(write_table("Wort\tFeld\ngeben\tB\n"), KNOWN_LEMMAS)
    assert notes == ["Line 1 was read as a heading: Wort Feld"]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("\n\n", "is empty"),
        ("geben\nsehen\n", "has no classes"),
        ("give\tA\nsee\tB\n", "no verb that is in the lexicon"),
        ("geben\tA\nsehen\t\nhören\tB\n", "line 2: the class is missing"),
        ("geben\tA\tX\nsehen\tA\tY\nhören\tB\tY\n", "columns 2, 3 may hold the class"),
    ],
)
def test_read_memberships_rejects_invalid_table(write_table, text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_memberships(write_table(text), KNOWN_LEMMAS)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "lugen\nhören\nfreuen\n",
        "Liste\nVerb\nLugen\nhören\nsich freuen\n",
        "lugen, hören, freuen",
        "particle_verb\nlugen\nhören\nfreuen\n",
        "Partikelverb;Basis\nlugen;sehen\nhören;x\nfreuen;y\n",
        "n;lemma;base\n1,5;lugen;sehen\n2;hören;geben\n3;freuen;freuen\n",
        "lugen,3\nhören,4\nfreuen,5\n",
    ],
)
def test_read_verb_list_detects_layout(write_table, text, encoding):
    assert read_verb_list(write_table(text, encoding), KNOWN_LEMMAS).lemmas == [
        "lugen",
        "hören",
        "freuen",
    ]


def test_read_verb_list_ignores_header_word_after_first_verb(write_table):
    assert read_verb_list(write_table("geben\nVerben\nsehen\n"), KNOWN_LEMMAS).lemmas == [
        "geben",
        "verben",
        "sehen",
    ]


def test_read_verb_list_drops_invisible_characters(write_table):
    assert read_verb_list(write_table("hö\xadren\u200b\nfreuen", "utf-8"), KNOWN_LEMMAS).lemmas == [
        "hören",
        "freuen",
    ]
