import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subcatdb.morphology import PARTICLES, join_particle, lemmatise, readings

TAGS = ["VVFIN", "VVIMP", "VVINF", "VVIZU", "VVPP", "VAFIN", "NN", ""]


def parse_cases(text):
    return [tuple(row.split()) for row in text.replace("\n", ",").split(",") if row.strip()]


def format_lemma(reading):
    """Return the lemma of `reading` with a bar after its particle."""
    if reading is None:
        return None
    return f"{reading.particle}|{reading.base}" if reading.particle else reading.lemma


INFLECTED = """
    sagte VVFIN sagen, arbeitest VVFIN arbeiten, geöffnet VVPP öffnen, sammle VVFIN sammeln
    wäschst VVFIN waschen, nimmst VVFIN nehmen, liest VVFIN lesen, hältst VVFIN halten
    Nimm VVIMP nehmen, Sag VVIMP sagen, Lies VVIMP lesen, Sei VAIMP sein, gegessen VVPP essen
    spräche VVFIN sprechen, möchte VMFIN mögen, wüsste VVFIN wissen, dachte VVFIN denken
    verstand VVFIN verstehen, begleitete VVFIN begleiten, beantragt VVPP beantragen
    studiert VVPP studieren, kosten VVINF kosten, gescheitert VVPP scheitern
    führen VVINF führen, ausführen VVINF aus|führen, gestattet VVFIN gestatten
"""
AMBIGUOUS = """
    gehört VVFIN gehören, gefallen VVINF gefallen, gefallen VVPP fallen
    fällt VVFIN fallen, gefällt VVFIN gefallen, gelang VVFIN gelingen, gelangt VVPP gelangen
"""
VARIANT_SPELLINGS = """
    mißt VVFIN messen, läßt VVFIN lassen, heisst VVFIN heißen, schliesst VVFIN schließen
    ward VAFIN werden, thut VVFIN tun, giebt VVFIN geben, studirt VVPP studieren
    geb' VVFIN geben, geb’ VVFIN geben, hab VAFIN haben, gehn VVINF gehen, gibt's VVFIN geben
"""
WITH_PARTICLES = """
    anfing VVFIN an|fangen, anzufangen VVIZU an|fangen, angefangen VVPP an|fangen
    übersetzt VVPP übersetzen, übergesetzt VVPP über|setzen, überzusetzen VVIZU über|setzen
    antwortete VVFIN antworten, angeln VVINF angeln, beinhaltet VVFIN beinhalten
    kennengelernt VVPP kennen|lernen, anerkannt VVPP an|erkennen, teilzunehmen VVIZU teil|nehmen
    herausgefunden VVPP heraus|finden, wiederhergestellt VVPP wiederher|stellen
    hinzuzufügen VVIZU hinzu|fügen, hinzuschreiben VVIZU hin|schreiben
"""
NEOLOGISMS = """
    gechillt VVPP chillen, tokenisierte VVFIN tokenisieren, wegzulächeln VVIZU weg|lächeln
    zerlächelt VVPP zerlächeln, zurückgeblubbert VVPP zurück|blubbern
"""


@pytest.mark.parametrize(
    ("word", "tag", "expected_lemma"),
    parse_cases(INFLECTED + AMBIGUOUS + VARIANT_SPELLINGS + WITH_PARTICLES + NEOLOGISMS),
)
def test_lemmatise_selects_lemma_for_tag(word, tag, expected_lemma):
    assert format_lemma(lemmatise(word, tag)) == expected_lemma


@pytest.mark.parametrize(
    "word", ["Peter", "München", "the", "download's.exe", "1990", "", "draussen", "entsetzliche"]
)
def test_lemmatise_rejects_non_verb(word):
    assert lemmatise(word, "VVFIN") is None
    assert readings(word) == ()


def test_lemmatise_tolerates_wrong_tag():
    assert lemmatise("sprach", "VVPP").lemma == "sprechen"


def test_lemmatise_accepts_decomposed_umlauts():
    assert lemmatise(unicodedata.normalize("NFD", "fährt"), "VVFIN").lemma == "fahren"


@pytest.mark.parametrize(
    ("word", "expected_lemmas"),
    [
        ("gehört", {"hören", "gehören"}),
        ("gefallen", {"fallen", "gefallen"}),
        ("geraten", {"raten", "geraten"}),
        ("gestanden", {"stehen", "gestehen"}),
        ("fällt", {"fallen", "fällen"}),
    ],
)
def test_readings_returns_all_verbs_of_ambiguous_form(word, expected_lemmas):
    assert {reading.lemma for reading in readings(word)} >= expected_lemmas


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("nimmst", {"2sg"}),
        ("nimm", {"imp"}),
        ("nahm", {"1sg", "3sg"}),
        ("nehmen", {"inf", "1pl", "3pl"}),
        ("genommen", {"pp"}),
        ("mitzunehmen", {"zu"}),
        ("kennt", {"3sg", "2pl", "imp"}),
    ],
)
def test_readings_lists_inflections(word, forms):
    assert readings(word)[0].forms == forms


@pytest.mark.parametrize(
    ("particle", "word", "expected_lemma"),
    [
        ("an", "fing", "an|fangen"),
        ("AN", "erkennt", "an|erkennen"),
        ("theil", "nahm", "teil|nehmen"),
        ("aus", "stattete", "aus|statten"),
        ("zurück", "lächelte", "zurück|lächeln"),
        ("Tisch", "stellt", None),
        ("statt", "lächelte", None),
        ("nach", "ist", None),
    ],
)
def test_join_particle_accepts_only_plausible_verbs(particle, word, expected_lemma):
    assert format_lemma(join_particle(particle, lemmatise(word, "VVFIN"))) == expected_lemma


def test_join_particle_prepends_second_particle():
    particle_verb = join_particle("her", lemmatise("stellt", "VVFIN"))
    assert join_particle("wieder", particle_verb).lemma == "wiederherstellen"


MORPHEMES = ["ge", "zu", "ver", "an", "über", "sag", "nimm", "ließ", "en", "t", "te", "'", "ier"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.text(max_size=20) | st.lists(st.sampled_from(MORPHEMES), max_size=4).map("".join),
    st.sampled_from(TAGS),
)
def test_readings_of_arbitrary_text_are_well_formed(word, tag):
    best_reading = lemmatise(word, tag)
    assert not readings(word) or best_reading in readings(word)
    for reading in filter(None, [best_reading, *readings(word)]):
        assert reading.lemma == (reading.particle or "") + reading.base
        assert reading.lemma.islower() and reading.lemma.endswith("n")
        assert reading.particle is None or reading.particle in PARTICLES
        assert reading.forms


@pytest.mark.parametrize(
    ("word", "expected_lemma", "expected_form"),
    [
        ("gräbst", "graben", "2sg"),
        ("frägst", "fragen", "2sg"),
        ("buk", "backen", "3sg"),
        ("Haste", "haben", "2sg"),
        ("kommste", "kommen", "2sg"),
        ("weißte", "wissen", "2sg"),
        ("habs", "haben", "1sg"),
        ("GIBTS", "geben", "3sg"),
        ("hamse", "haben", "3pl"),
        ("isses", "sein", "3sg"),
        ("blüh'n", "blühen", "3pl"),
        ("umgangen", "umgehen", "pp"),
        ("wehgetan", "wehtun", "pp"),
        ("gekniet", "knien", "pp"),
    ],
)
def test_readings_include_rare_and_colloquial_forms(word, expected_lemma, expected_form):
    reading = readings(word)[0]
    assert reading.lemma == expected_lemma
    assert expected_form in reading.forms


@pytest.mark.parametrize("word", ["falls", "eines", "Lebens", "Zeus", "Pause"])
def test_readings_find_no_fused_pronoun_in_other_words(word):
    assert readings(word) == ()


def test_fused_pronoun_adds_no_person_to_past_form():
    assert [reading.forms for reading in readings("reiste")] == [{"1sg", "3sg"}]
