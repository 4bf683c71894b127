import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.entries.model import Filler
from subcatdb.entries.phrases import build_frame_reading, build_phrase
from subcatdb.valency.readings import build_reading


def make_phrase(verb, pattern, slot, wording, person_share=0.0, head=None):
    particle, _, base = verb.rpartition("|")
    reading = build_reading(base, particle or None, pattern, {slot: person_share})
    filler = Filler(slot, head or wording.split()[-1], 5, 9.0, wording)
    return build_phrase(particle + base, particle or None, pattern, reading, [filler])


@given(person_share=st.sampled_from([0.0, 0.5, 1.0]))
@pytest.mark.parametrize(
    ("verb", "pattern", "slot", "wording", "expected"),
    [
        ("bestehen", "n a", "a", "eine Prüfung", "eine Prüfung bestehen"),
        ("geben", "n a d", "a", "die Hand", "jemandem die Hand geben"),
        ("geben", "x a", "a", "ein Problem", "es gibt ein Problem"),
        ("an|kommen", "x p:auf.acc", "p:auf", "auf den Ton", "es kommt auf den Ton an"),
        ("teil|nehmen", "n p:an.dat", "p:an", "am Rennen", "am Rennen teilnehmen"),
        ("freuen", "n r.acc p:auf.acc", "p:auf", "auf den Urlaub", "sich auf den Urlaub freuen"),
        ("helfen", "n d", "d", "dem Kind", "dem Kind helfen"),
        ("bedürfen", "n g", "g", "der Zustimmung", "der Zustimmung bedürfen"),
        ("gelten", "n als", "als", "Held", "als Held gelten"),
        ("stellen", "n a dir", "dir", "auf den Tisch", "etwas auf den Tisch stellen"),
        ("auf|fordern", "n a i", "a", "die Gäste", "die Gäste auffordern, etwas zu tun"),
        ("lassen", "n a i", "a", "die Kinder", "die Kinder etwas tun lassen"),
        ("an|fangen", "n", "n", "die Schule", "die Schule fängt an"),
        ("stellen", "n a", "a", "der Antrag", None),
        ("lehren", "n a a", "a", "die Sprache", None),
        ("streiken", "n", "n", "die Lehrer", None),
    ],
)
def test_build_phrase_fills_one_slot(verb, pattern, slot, wording, expected, person_share):
    assert make_phrase(verb, pattern, slot, wording, person_share) == expected


def test_build_phrase_makes_verb_agree_with_plural_subject():
    assert (
        make_phrase("an|steigen", "n", "n", "die Preise", head="Preis") == "die Preise steigen an"
    )


def test_build_phrase_inserts_backslash_as_text():
    assert make_phrase("lesen", "n a", "a", r"das \1") == r"das \1 lesen"


@pytest.mark.parametrize(
    ("case_frame", "pattern", "expected"),
    [
        ("n", "n g", "jemand fängt einer Sache (Gen.) an"),
        ("np:mit.dat", "n p:mit.dat", "jemand fängt mit etwas (Dat.) an"),
        ("np:in.dat", "n", "jemand fängt in etwas (Dat.) an"),
        ("np:in", "n loc", "jemand fängt in etwas an"),
    ],
)
def test_build_frame_reading_adds_missing_pp(case_frame, pattern, expected):
    reading = build_reading("fangen", "an", pattern, {})
    assert build_frame_reading(case_frame, pattern, reading, "an") == expected
