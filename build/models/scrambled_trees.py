"""Synthetic trees in which only valency and meaning distinguish the subject from the objects.

Scrambled word orders are too rare in running text for the labeller to learn them from it.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import NamedTuple


class CaseForms(NamedTuple):
    """A noun phrase in three cases."""

    nominative: str
    accusative: str
    dative: str


# A feminine dative is identical to a genitive attribute.
FEMININE_NOUNS = (
    "Lehrerin Kollegin Freundin Schwester Tochter Kundin Studentin Richterin Witwe Köchin"
)
MASCULINE_NOUNS = "Lehrer Vater Gärtner Arzt Freund Onkel Bäcker Richter Schüler Fahrer"
ANIMATE_SUBJECTS = [
    *(CaseForms(f"die {noun}", f"die {noun}", f"der {noun}") for noun in FEMININE_NOUNS.split()),
    *(
        CaseForms(f"seine {noun}", f"seine {noun}", f"seiner {noun}")
        for noun in FEMININE_NOUNS.split()[1:5]
    ),
    *(CaseForms(f"der {noun}", f"den {noun}", f"dem {noun}") for noun in MASCULINE_NOUNS.split()),
    *(CaseForms(name, name, name) for name in ("Lena", "Paul", "Julia", "Max")),
]
ANIMATE_OBJECTS = [
    *ANIMATE_SUBJECTS,
    CaseForms("die Eltern", "die Eltern", "den Eltern"),
    CaseForms("die Kinder", "die Kinder", "den Kindern"),
    CaseForms("das Mädchen", "das Mädchen", "dem Mädchen"),
]
INANIMATE_OBJECTS = [
    *("das Buch", "ein Bild", "die Karte", "eine Blume", "das Paket", "den Schlüssel"),
    *("einen Ring", "das Fahrrad", "die Zeitung", "ein Geschenk", "den Koffer", "das Heft"),
]
# Comma-separated verbs, each as its third person singular past and its participle.
VERBS_BY_FRAME = {
    "nad": "gab gegeben,schenkte geschenkt,schickte geschickt,"
    "lieh geliehen,reichte gereicht,zeigte gezeigt,"
    "übergab übergeben,überließ überlassen,empfahl empfohlen,"
    "versprach versprochen,stahl gestohlen,sandte gesandt,"
    "kaufte gekauft,holte geholt,bastelte gebastelt,malte gemalt",
    "nd": "half geholfen,dankte gedankt,widersprach widersprochen,"
    "drohte gedroht,antwortete geantwortet,schadete geschadet,"
    "misstraute misstraut,schmeichelte geschmeichelt",
    "na": "lobte gelobt,suchte gesucht,sah gesehen,fand gefunden,"
    "betrachtete betrachtet,vermisste vermisst,kannte gekannt,"
    "bewunderte bewundert,erwähnte erwähnt",
}
PERFECT_TENSE_PROBABILITY = 0.4


def generate_scrambled_trees(count: int = 1200, seed: int = 0) -> Iterator[str]:
    """Yield `count` bracketed trees with TIGER functions, determined by `seed`."""
    generator = Random(seed)
    for _ in range(count):
        frame = generator.choice(["nad", "nad", "nd", "na", "na"])
        past, participle = generator.choice(VERBS_BY_FRAME[frame].split(",")).split()
        first_phrase, *other_phrases = _generate_complements(frame, generator)
        prefield, middle_field = _capitalise_first_word(first_phrase), " ".join(other_phrases)
        if generator.random() < PERFECT_TENSE_PROBABILITY:
            clause = f"{prefield} (VAFIN-HD hat) {middle_field} (VP-OC (VVPP-HD {participle}))"
        else:
            clause = f"{prefield} (VVFIN-HD {past}) {middle_field}"
        yield f"(ROOT (S {clause}) ($. .))"


def _generate_complements(frame: str, generator: Random) -> list[str]:
    """Return the bracketed complements of a clause with `frame`, in surface order."""
    subject = generator.choice(ANIMATE_SUBJECTS)
    animate_object = generator.choice(ANIMATE_OBJECTS)
    inanimate_object = generator.choice(INANIMATE_OBJECTS)
    possessor = _format_phrase("AG", f"der {generator.choice(FEMININE_NOUNS.split())}")
    animate_accusative = _format_phrase("OA", animate_object.accusative)
    inanimate_accusative = _format_phrase("OA", inanimate_object)
    possessed_accusative = _format_phrase("OA", inanimate_object, possessor)
    accusative = generator.choice([animate_accusative, inanimate_accusative, possessed_accusative])
    dative = _format_phrase("DA", animate_object.dative)
    objects = {"nad": [inanimate_accusative, dative], "nd": [dative], "na": [accusative]}[frame]
    complements = [_format_phrase("SB", subject.nominative), *objects]
    # If neither case nor animacy identifies the object, the subject stays first.
    is_ambiguous = (
        objects == [animate_accusative] and animate_object.nominative == animate_object.accusative
    )
    if not is_ambiguous:
        generator.shuffle(complements)
    return complements


def _format_phrase(function: str, text: str, attribute: str = "") -> str:
    if " " not in text:
        return f"(NE-{function} {text})"
    determiner, noun = text.split()
    tag = "PPOSAT" if determiner.startswith("sein") else "ART"
    return f"(NP-{function} ({tag}-NK {determiner}) (NN-NK {noun}) {attribute})"


def _capitalise_first_word(phrase: str) -> str:
    return re.sub(r"(?<= )\w", lambda match: match[0].upper(), phrase, count=1)
