import textwrap

import pytest

from subcatdb.readers import read_text
from tests.readers.samples import RAW_SENTENCES


def segment_text(text):
    return [sentence.text for sentence in read_text(text).sentences]


@pytest.mark.parametrize(
    "annotated_text",
    [
        "Er kam. | Sie ging! | Wer blieb? | Niemand.",
        "Sie gewann beim 40. Stadtlauf. | Er wurde 40. | Dann feierte er.",
        "Das war 1990. | Berlin wurde Hauptstadt.",
        "Prof. Dr. H. C. Müller wohnt in der Hauptstr. Nummer drei. | Er lehrt.",
        "Wir kaufen z. B. Äpfel, Birnen usw. | Das reicht.",
        "Das regelt Art. 3 Abs. 2 Nr. 1. | Es gilt bzw. Sie gilt.",
        "Ich danke dir. | Anna ist alt. | Max mag diese Art. | Anna zahlt im Jan. max. EUR 3.",
        "Ludwig XIV. Bourbon regierte. | Er starb.",
        "1. Mehl sieben. | 2. Eier schlagen.",
        "„Kommst du?“ fragte er. | „Ja!“, rief sie. | »Gut.« | Er ging.",
        '«Kommst du?» fragte er. | "Nein." | ‚Schade.‘ | “Ja.” | Ende.',
        "Er sagte: „Ich komme.“ | Sie nickte.",
        "Er kaufte drei (!) Bücher. | (Sie waren teuer.) | Dann las er.",
        "Er dachte an ... Anna. | Sie schwieg … | Dann ging sie.",
        "Sie ist in der SPD. | Peter nicht.",
        "Er kam . | Peter ging .",
    ],
)
def test_read_text_splits_at_sentence_boundaries(annotated_text):
    assert segment_text(annotated_text.replace(" | ", " ")) == annotated_text.split(" | ")


@pytest.mark.parametrize("width", range(30, 101, 5))
def test_read_text_joins_hard_wrapped_lines(width):
    paragraph = textwrap.fill(" ".join(RAW_SENTENCES), width)
    text = f"Ein Tag\n{paragraph}\n\n{paragraph}\n"
    assert segment_text(text) == ["Ein Tag", *RAW_SENTENCES, *RAW_SENTENCES]


def test_read_text_reports_first_line_of_each_sentence():
    text = "\nDer Hund bellt. Die Katze, die\nschläft, hört es\nnicht. Sie träumt.\n\nEr geht."
    assert [sentence.line for sentence in read_text(text).sentences] == [2, 2, 4, 6]


@pytest.mark.parametrize(
    "lines",
    [
        ["Der Zug fährt ab", "Peter wartet auf den Bus", "Er nimmt den großen", "Anna schläft"],
        ["ich gehe heim", "er kommt morgen", "wir essen"],
        ["Ein langer Tag am Meer", "Möwen flogen über den Strand."],
        ["Das ist Plan B.", "Peter kennt ihn."],
        ["Der Hund, der", "", "bellt."],
    ],
)
def test_read_text_does_not_join_independent_lines(lines):
    assert segment_text("\n".join(lines)) == [line for line in lines if line]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Er kann es ver-\nstehen.", "Er kann es verstehen."),
        ("Er kann es ver\xad\n  stehen.", "Er kann es verstehen."),
        ("Er sucht den Ein-\nund Ausgang.", "Er sucht den Ein- und Ausgang."),
        ("Sie lebt in Baden-\nWürttemberg.", "Sie lebt in Baden-Württemberg."),
        ("Sie ist US-\namerikanisch.", "Sie ist US-amerikanisch."),
        ("Er \x1b[01;31m\x1b[Kgibt\x1b[m nach.", "Er gibt nach."),
        ("Er gibt dem kleinen\nKind einen Ball.", "Er gibt dem kleinen Kind einen Ball."),
        ("Er\xa0la\u0308\xadchelt\u2009 \tund \ufb02ieht\u200b.", "Er lächelt und flieht."),
    ],
)
def test_read_text_normalises_hyphenation_and_typography(text, expected):
    assert segment_text(text) == [expected]
