import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.morphology import noun_lemma
from subcatdb.morphology.nouns import find_lemma

EXPECTED_LEMMAS = {
    "inflection": "Häusern>Haus Soldatinnen>Soldatin Mannschaften>Mannschaft",
    "lemma": "Weibchen>Weibchen Beweis>Beweis Leute>Leute Wagen>Wagen",
    "homograph": "Fällen>Fall Falle>Falle Leben>Leben Fragen>Frage Franzosen>Franzose",
    "dative": "Manne>Mann Gelde>Geld Abende>Abend",
    "spelling": "Schluß>Schluss Strassen>Straße Masse>Masse Maße>Maß",
    "compound": "Quallenzuchtplänen>Quallenzuchtplan EU-Staaten>EU-Staat Verästelungen>Verästelung",
    "verb": "Einschalten>Einschalten Abgeordneten>Abgeordnete Zugewanderten>Zugewanderte",
    "case": "HÄUSER>Haus häuser>Haus NATO>NATO PKWs>PKW",
    "gender": "Helfer:innen>Helferin HelferInnen>Helferin Kolleg*in>Kollegin Beamte:r>Beamte",
    "unknown": "Xqzrtens>Xqzrtens 42>42",
}


@pytest.mark.parametrize("pair", " ".join(EXPECTED_LEMMAS.values()).split())
def test_noun_lemma_returns_dictionary_form_or_input(pair):
    word, expected_lemma = pair.split(">")
    assert noun_lemma(word) == expected_lemma


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Lungen", "Lunge"), ("Xenolungen", "Xenolung"), ("Xenobäume", "Xenobaum"), ("Xenos", None)],
)
def test_find_lemma_prefers_whole_word_to_head(word, expected):
    table = {"Lungen": "Lunge", "lungen": "lung", "bäume": "baum"}
    assert find_lemma(word, table) == expected


@given(st.text("aInie-:*'sßİ", min_size=1, max_size=12))
def test_noun_lemma_is_never_empty(word):
    assert noun_lemma(word)
