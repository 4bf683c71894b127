import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subcatdb.readers import read_text
from subcatdb.readers.normalisation import normalise_raw_text, normalise_sentence
from subcatdb.readers.records import Layout
from subcatdb.readers.segmentation import find_safe_boundary, split_paragraphs

CLEAN_SENTENCE = "Die Köchin prüft den Ofen."


@pytest.mark.parametrize(
    "text",
    [
        "Die Köchin prüft[3] den Ofen.[4][5]",
        "Die Köchin prüft [3, 7] den Ofen. [Anm. 2]",
        "Die Köchin[^herd] prüft den Ofen.[a]",
        "Die Köchin prüft¹² den Ofen.³",
        "Die Köchin prüft12 den Ofen.13",
        "Die Köchin prüft*) den Ofen.",
        'Die Köchin prüft<sup><a href="#f1">1</a></sup> den Ofen.<ref>Siehe oben.</ref>',
        "<P>Die <b>K</b>öchin<br/>prüft den <a href='/ofen' class=x>Ofen</a>.</P>",
        '<persName>Die Köchin</persName> prüft <pb n="3"/>den Ofen.<!-- neu -->',
        '<a href="/?a=1&amp;b=2" download>Die Köchin</a> prüft den Ofen.',
        "Die K&ouml;chin pr&#252;ft&nbsp;den&#x0A;O&shy;fen.",
        "Die K&amp;ouml;chin &lt;i&gt;prüft&lt;/i&gt; den Ofen.",
        "**Die Köchin *prüft* den Ofen.**",
        "Die __Köchin__ _prüft_ ~~den~~ `Ofen`.",
        "***Die Köchin*** **_prüft_** den **Ofen**.",
        'Die [Köchin](/wiki/Koch_(Beruf) "Koch") prüft ![Bild](a.png) [den Ofen][1].',
        "Die [[Koch|Köchin]] [b]prüft[/b] den [[Ofen]].",
        "Die Kö- chin prüft den Of\xad en.",
        "Die Kö⸗chin prü⸗ ft den Of¬ en.",
        "Die Kö-\nchin prüft den Ofen.",
        r"Die\nKöchin\r\nprüft\n\nden Ofen.\n",
        "Die K¨ochin pru¨ft den Ofen.",
        "Die K¨ ochin pr ¨uft den Ofen.",
        "Die Ko¨ chin pr \u0308uft den Ofen.",
        "Die Ko\u0364chin pruᵉft den Ofen.",
        "Die Köchin prüft 17 \fden Ofen.",
        "Die Köchin prüft\n\n- 17 -\n\nden Ofen.",
    ],
)
def test_normalise_sentence_restores_clean_text(text):
    assert normalise_sentence(text) == CLEAN_SENTENCE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ha¨user zu ¨uberpr¨ufen, ¨Ubung", "Häuser zu überprüfen, Übung"),
        ("die Archa¨ologin", "die Archäologin"),
        ("Er besch ¨aftigt sie.", "Er beschäftigt sie."),
        ("Sie wer- den da- mit den- noch fertig.", "Sie werden damit dennoch fertig."),
        ("ES WURDE BE- SCHLOSSEN UND VER-\nKÜNDET.", "ES WURDE BESCHLOSSEN UND VERKÜNDET."),
        ("Sie bleibt des- halb zweiein- halb Tage.", "Sie bleibt deshalb zweieinhalb Tage."),
        ("Sie kommt größten- teils ein- mal.", "Sie kommt größtenteils einmal."),
        ("Das Ministeri- um tagt so- mit.", "Das Ministerium tagt somit."),
        ("Ein⸗ und Ausgang der Haus⸗Tür", "Ein- und Ausgang der Haus-Tür"),
        ("Er sagt „ja“.4 Sie geht,5 weil es regnet.", "Er sagt „ja“. Sie geht, weil es regnet."),
        ("**Alle Lehrer*innen** kommen.", "Alle Lehrer*innen kommen."),
    ],
)
def test_normalise_sentence_uses_context(text, expected):
    assert normalise_sentence(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ein- und Ausgang, Vor- wie Nachteile, von Nord- nach Süddeutschland",
        "halb Korb- halb Fußball, teils Rot- teils Weißwein, mal Ober- mal Unterhand",
        "EIN- UND AUSGANG DER EU- KOMMISSION UND DER SPD- FRAKTION",
        "Lehrer*innen und Schüler*innen danken Helfer_innen und Gäst_innen.",
        "Anna (*1950) und Otto (* 1948) rechnen 3 * 4 * 5.",
        "@_anna_ nutzt max_row_count und @nutzer1.",
        "Es gilt a < b und b > c, schreibt <Name> an <anna@example.org>.",
        r"Es liegt in C:\neu\daten\notizen.",
        "Meier & Sohn; AT&T; &unbekannt;",
        "Nach Abs.2 Satz 1 und Art.3 GG zahlen ca.20 Leute 3,50 Euro für 12 m² und 10³ km².",
        "Wie in [3] gezeigt, ging[e] er [1990] fort [sic].",
    ],
)
def test_normalise_sentence_keeps_clean_text(text):
    assert normalise_sentence(text) == text


@pytest.mark.parametrize(
    "page_break",
    [
        "\f",
        "\n\f",
        "\n\n\f",
        "\n7\n\f",
        "\n\n7\n\n\f",
        "\n\n\f8\n\n",
        "\n\n7\n\n",
        "\n– 7 –\n",
        "\n\nSeite 7 von 12\n\n",
        "\n\n7\n\fZweites Kapitel\n\n",
    ],
)
def test_read_text_joins_sentence_across_page_break(page_break):
    text = f"Die Köchin prüft{page_break}den Ofen. Er ist heiß.\nSie wartet."
    line = 1 + page_break.count("\n")
    expected = [(CLEAN_SENTENCE, 1), ("Er ist heiß.", line), ("Sie wartet.", line + 1)]
    assert read_text(text).sentences == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sie hat ihn ge-\n\n7\n\n\fprüft.", ["Sie hat ihn geprüft."]),
        ("Sie hat ihn ge⸗\nprüft.", ["Sie hat ihn geprüft."]),
        ("ER WIRD GE-\nPRÜFT.", ["ER WIRD GEPRÜFT."]),
        ("EIN-\nUND AUSGANG DER EU-\nKOMMISSION", ["EIN- UND AUSGANG DER EU-KOMMISSION"]),
        ("Sie hat ihn ge=\nprüft.", ["Sie hat ihn geprüft."]),
        ("Sie kauft\n\n7\n\n\fÄpfel.", ["Sie kauft Äpfel."]),
        ("Sie kam.\n\n7\n\n\fAnna ging.", ["Sie kam.", "Anna ging."]),
        ("Am Meer\n\n2\n\nMöwen fliegen.", ["Am Meer", "Möwen fliegen."]),
        ("Sie lehnt ab.17 Andere stimmen zu.18", ["Sie lehnt ab.", "Andere stimmen zu."]),
    ],
)
def test_read_text_segments_normalised_text(text, expected):
    assert [sentence.text for sentence in read_text(text).sentences] == expected


def test_split_paragraphs_keeps_number_in_wrapped_text():
    [paragraph] = split_paragraphs("Sie zahlt\n20\nEuro.", 1, Layout(joins_lines=True))
    assert paragraph.text == "Sie zahlt 20 Euro."


def test_find_safe_boundary_skips_page_break():
    first_sentence = "Sie prüft\n\n7\n\n\fden Ofen.\n\n"
    for start in range(first_sentence.index("den")):
        window = first_sentence[start:] + "Er ist heiß. " * 50
        assert find_safe_boundary(window, Layout()) == len(first_sentence) - start


@pytest.mark.parametrize(
    "text",
    [
        "DER ZUG IST WEG!",
        "is ne gute idee",
        "is se weg",
        "Feierabend #the #best #of #you 😍",
        "@you @me lol :-) haste Zeit",
        "Jede:r Helfer:in packt an 💪🏽",
    ],
)
def test_read_text_does_not_skip_chat_as_foreign(text):
    assert read_text(text).sentences == [(text, 1)]


FRAGMENTS = [
    *"\n\n\f\t *_`~[]()<>&;#¨⸗¬\xad-=.,!7²\u0364\u0308",
    *["ab", "Ofen", "und", "u", "<b>", "</b>", "&#10;", "&NewLine;", "](", "**", "[1]", "\n7\n"],
]


@settings(max_examples=500, derandomize=True)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_normalisation_preserves_lines_of_arbitrary_text(text):
    assert normalise_raw_text(text).count("\n") == text.count("\n")
    for sentence in read_text(text).sentences:
        assert sentence.text == " ".join(sentence.text.split()) != ""
        assert 1 <= sentence.line <= text.count("\n") + 1
