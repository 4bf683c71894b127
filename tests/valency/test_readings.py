import pytest

from subcatdb.valency.readings import build_reading, conjugate_third_person


@pytest.mark.parametrize(
    ("verb", "pattern", "person_shares", "expected"),
    [
        ("geben", "n a d", {}, "jemand gibt jemandem etwas"),
        ("geben", "x a", {}, "es gibt etwas"),
        ("an|fangen", "n i", {}, "jemand fängt an, etwas zu tun"),
        ("lassen", "n a i", {"a": 1}, "jemand lässt jemanden etwas tun"),
        ("freuen", "n r.acc p:über.acc", {}, "jemand freut sich über etwas (Akk.)"),
        ("sprechen", "n p:mit.dat", {"p:mit": 0.9}, "jemand spricht mit jemandem"),
        ("weh|tun", "n d", {"n": 0.1}, "etwas tut jemandem weh"),
        ("frieren", "a", {"a": 1}, "jemanden friert"),
        ("grauen", "d p:vor.dat", {}, "jemandem graut vor etwas (Dat.)"),
        ("bedürfen", "n g", {"n": 0.5}, "jemand/etwas bedarf einer Sache (Gen.)"),
        ("lehren", "n a a", {}, "jemand lehrt jemanden etwas"),
        ("aus|setzen", "n a d", {"a": 1, "d": 0}, "jemand setzt jemanden einer Sache (Dat.) aus"),
        ("bezeichnen", "n a als", {}, "jemand bezeichnet etwas als etwas"),
        ("stellen", "n a dir", {}, "jemand stellt etwas irgendwohin"),
        ("tanzen", "-", {}, "es tanzt"),
    ],
)
def test_build_reading_realises_each_slot(verb, pattern, person_shares, expected):
    particle, _, base = verb.rpartition("|")
    assert build_reading(base, particle or None, pattern, person_shares) == expected


@pytest.mark.parametrize(
    ("base", "expected"),
    [("fragen", "fragt"), ("laden", "lädt"), ("wissen", "weiß"), ("heißen", "heißt")],
)
def test_conjugate_third_person_selects_standard_form(base, expected):
    assert conjugate_third_person(base) == expected
