import pytest

from subcatdb.morphology import get_principal_parts, readings
from subcatdb.resources import read_grammar_rows


@pytest.mark.parametrize(
    ("lemma", "particle", "expected"),
    [
        ("reden", None, ("redet", "redete", "geredet")),
        ("studieren", None, ("studiert", "studierte", "studiert")),
        ("grüßen", None, ("grüßt", "grüßte", "gegrüßt")),
        ("anfangen", "an", ("fängt an", "fing an", "angefangen")),
        ("übersetzen", None, ("übersetzt", "übersetzte", "übersetzt")),
        ("übersetzen", "über", ("setzt über", "setzte über", "übergesetzt")),
        ("beschließen", None, ("beschließt", "beschloss", "beschlossen")),
        ("wissen", None, ("weiß", "wusste", "gewusst")),
        ("sein", None, ("ist", "war", "gewesen")),
        ("einladen", "ein", ("lädt ein", "lud ein", "eingeladen")),
        ("kommen", None, ("kommt", "kam", "gekommen")),
        ("fragen", None, ("fragt", "fragte", "gefragt")),
        ("mahlen", None, ("mahlt", "mahlte", "gemahlen")),
        ("hängen", None, ("hängt", "hing/hängte", "gehangen/gehängt")),
        ("abschaffen", "ab", ("schafft ab", "schaffte ab", "abgeschafft")),
        ("erschaffen", None, ("erschafft", "erschuf", "erschaffen")),
    ],
)
def test_get_principal_parts_returns_standard_forms(lemma, particle, expected):
    assert get_principal_parts(lemma, particle) == expected


def test_principal_parts_of_irregular_verbs_have_reading_of_their_lemma():
    for lemma, *_ in read_grammar_rows("verbs-irregular.tsv"):
        if readings(lemma):
            for form in "/".join(get_principal_parts(lemma)).split("/"):
                assert lemma in {reading.lemma for reading in readings(form)}, form
