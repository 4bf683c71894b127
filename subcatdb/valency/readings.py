"""Readings, which put a pattern in words: *jemand wartet auf etwas (Akk.)*."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from subcatdb.frames import Case, Slot, split_frame
from subcatdb.morphology.principal_parts import get_principal_parts
from subcatdb.patterns import Role

MIN_PERSON_SHARE = 0.6
"""From this share of persons among its fillers, a slot is *jemand*."""

MAX_THING_SHARE = 0.3
"""Up to this share of persons, a slot is *etwas*. Between the two, it is *jemand/etwas*."""


class _Placeholders(NamedTuple):
    person: str
    thing: str


_SUBJECT = _Placeholders("jemand", "etwas")
_OBJECTS: dict[str, _Placeholders] = {
    Slot.ACCUSATIVE: _Placeholders("jemanden", "etwas"),
    Slot.DATIVE: _Placeholders("jemandem", "einer Sache (Dat.)"),
    Slot.GENITIVE: _Placeholders("jemandes", "einer Sache (Gen.)"),
}
_PREPOSITIONAL_OBJECTS: dict[str | None, _Placeholders] = {
    Case.ACCUSATIVE: _Placeholders("jemanden", "etwas (Akk.)"),
    Case.DATIVE: _Placeholders("jemandem", "etwas (Dat.)"),
    Case.GENITIVE: _OBJECTS[Slot.GENITIVE],
    None: _Placeholders("etwas", "etwas"),
}
_INVARIABLE_SLOTS: dict[str, str] = {
    Slot.PREDICATIVE: "etwas/irgendwie",
    Slot.ALS: "als etwas",
    Role.LOCATION: "irgendwo",
    Role.DIRECTION: "irgendwohin",
}
_CLAUSES: dict[str, str] = {
    Slot.INFINITIVE: ", etwas zu tun",
    Slot.VERB_SECOND_CLAUSE: ": „…“",
    Slot.DASS_CLAUSE: ", dass …",
    Slot.OB_CLAUSE: ", ob …",
    Slot.W_CLAUSE: ", was/wie …",
}
_BARE_INFINITIVE_VERBS = (
    *("lassen", "sehen", "hören", "fühlen", "spüren", "gehen", "bleiben", "werden"),
    *("dürfen", "können", "mögen", "müssen", "sollen", "wollen"),
)
_DEFAULT_PERSON_SLOTS = (Slot.SUBJECT, Slot.DATIVE)


def build_reading(
    base: str, particle: str | None, pattern: str, person_shares: Mapping[str, float]
) -> str:
    """Return the reading of `pattern` for the verb with `base` and `particle`.

    `person_shares` maps slots such as `a` and `p:auf` to the share of persons among their fillers.
    By default, subjects and datives are persons and other slots are things.
    """
    slots = pattern.split()
    objects = _realise_objects(slots, person_shares)
    if Slot.SUBJECT in slots:
        first_phrase = _choose_placeholder(_SUBJECT, Slot.SUBJECT, person_shares)
    elif objects and Slot.EXPLETIVE not in slots:
        first_phrase = objects.pop(0)  # Jemanden friert.
    else:
        first_phrase = "es"
    words = [first_phrase, conjugate_third_person(base, Slot.ACCUSATIVE in slots)]
    if any(slot.partition(".")[0] == Slot.REFLEXIVE for slot in slots):
        words.append("sich")
    words += objects
    for slot in slots:
        if slot in _INVARIABLE_SLOTS:
            words.append(_INVARIABLE_SLOTS[slot])
        elif slot.startswith("p:"):
            _, preposition, case = split_frame(slot)
            placeholders = _PREPOSITIONAL_OBJECTS[case]
            placeholder = _choose_placeholder(placeholders, f"p:{preposition}", person_shares)
            words.append(f"{preposition} {placeholder}")
    clause = _CLAUSES.get(slots[-1], "")
    if particle:
        words.append(particle)
    elif Slot.INFINITIVE in slots and base in _BARE_INFINITIVE_VERBS:
        clause = " etwas tun"
    return " ".join(words) + clause


def build_reading_from_text(
    base: str, particle: str | None, pattern: str, person_percentages: str
) -> str:
    """Call `build_reading` with `person_percentages` as SQL aggregates them: `n=95 p:auf=20`."""
    pairs = (pair.rpartition("=") for pair in person_percentages.split())
    person_shares = {slot: int(percentage) / 100 for slot, _, percentage in pairs if slot}
    return build_reading(base, particle, pattern, person_shares)


@cache
def conjugate_third_person(base: str, is_transitive: bool = False) -> str:
    """Return the third person singular present indicative of the infinitive `base`.

    Of two variants, the weak one is for a verb that `is_transitive`: *erschreckt*, *erschrickt*.
    """
    return get_principal_parts(base).present.split("/")[-1 if is_transitive else 0]


def _realise_objects(slots: list[str], person_shares: Mapping[str, float]) -> list[str]:
    """Return the placeholders of the objects in `slots`, in their unmarked order."""
    phrases = {
        slot: _choose_placeholder(placeholders, slot, person_shares)
        for slot, placeholders in _OBJECTS.items()
        if slot in slots
    }
    if slots.count(Slot.ACCUSATIVE) == 2:
        phrases[Slot.ACCUSATIVE] = " ".join(_OBJECTS[Slot.ACCUSATIVE])  # Jemanden etwas lehren.
    # A dative precedes the accusative unless it is a thing: jemanden einer Sache aussetzen.
    if Slot.DATIVE in phrases and phrases[Slot.DATIVE] != _OBJECTS[Slot.DATIVE].thing:
        return [phrases.pop(Slot.DATIVE), *phrases.values()]
    return list(phrases.values())


def _choose_placeholder(
    placeholders: _Placeholders, slot: str, person_shares: Mapping[str, float]
) -> str:
    share = person_shares.get(slot, float(slot in _DEFAULT_PERSON_SLOTS))
    if share <= MAX_THING_SHARE or placeholders.person == placeholders.thing:
        return placeholders.thing
    return placeholders.person if share >= MIN_PERSON_SHARE else "/".join(placeholders)
