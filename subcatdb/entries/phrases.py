"""Rewrites the reading of a pattern: as a phrase with a filler, or as the reading of a frame."""

import re
from collections.abc import Sequence

from subcatdb.entries.model import CASE_ABBREVIATIONS, Filler
from subcatdb.frames import Slot, split_frame
from subcatdb.patterns import Role

# The placeholders of valency/readings.py. Objects precede PPs there, so the first match is right.
_PLACEHOLDERS: dict[str, str] = {
    Slot.ACCUSATIVE: r"jemanden/etwas|jemanden|etwas",
    Slot.DATIVE: r"(jemandem/)?einer Sache \(Dat\.\)|jemandem",
    Slot.GENITIVE: r"(jemandes/)?einer Sache \(Gen\.\)|jemandes",
    Slot.PREDICATIVE: r"etwas/irgendwie",
    Slot.ALS: r"(?<=als )etwas",
    Role.LOCATION: r"irgendwo\b",
    Role.DIRECTION: r"irgendwohin",
}
# A predicative reads worst as a placeholder, and a dative says least about the verb's meaning.
_PRIORITIES: dict[str, int] = {Slot.PREDICATIVE: 1, Slot.ALS: 1, Slot.DATIVE: -1}
_PREPOSITIONAL_OBJECT = r"(jemande[mns]/?)?(etwas|einer Sache)?( \(\w+\.\))?"
_CLAUSE = re.compile(r"[,:].*| etwas tun$|$")
_SINGULAR_ARTICLES = ("der", "das", "ein", "eine")
_INVARIABLE_PLURAL_ENDINGS = ("er", "el", "en")


def build_phrase(
    lemma: str, particle: str | None, pattern: str, reading: str, fillers: Sequence[Filler]
) -> str | None:
    """Return the `reading` of `pattern` with one of its `fillers`: *eine Prüfung bestehen*.

    Only one slot is filled, because the typical fillers of two slots need not occur together.
    Return None if no filler is suitable.
    """
    slots = pattern.split()
    if slots[0] not in (Slot.SUBJECT, Slot.EXPLETIVE) or slots.count(Slot.ACCUSATIVE) > 1:
        return None
    subject, finite_verb, *words = reading.split(" ")
    remainder = "".join(f" {word}" for word in words)
    objects = [item for item in fillers if item.slot != Slot.SUBJECT and _format_object(item)]
    if not objects:
        base = lemma.removeprefix(particle or "")
        subjects = (item for item in fillers if item.slot == Slot.SUBJECT)
        clauses = (_format_subject_and_verb(item, base, finite_verb) for item in subjects)
        return next((clause + remainder for clause in clauses if clause), None)
    filler = max(objects, key=lambda item: (_PRIORITIES.get(item.slot, 0), item.count))
    preposition = split_frame(filler.slot).preposition
    placeholder = _PLACEHOLDERS.get(filler.slot) or rf"\b{preposition} {_PREPOSITIONAL_OBJECT}"
    complements, _, clause = _split_reading(remainder, particle)
    complements = re.sub(placeholder, lambda _: _format_object(filler), complements, count=1)
    if slots[0] == Slot.EXPLETIVE:
        return f"{subject} {finite_verb}{complements} {particle or ''}".rstrip() + clause
    if not clause.startswith(" "):
        return f"{complements} {lemma}{clause}".lstrip()
    return f"{complements}{clause} {lemma}".lstrip()  # Die Kinder etwas tun lassen.


def build_frame_reading(case_frame: str, pattern: str, reading: str, particle: str | None) -> str:
    """Return the `reading` of `pattern`, with the PP of `case_frame` if it lacks that."""
    _, preposition, case = split_frame(case_frame)
    if not preposition or f"p:{preposition}." in pattern:
        return reading
    start, particle_text, clause = _split_reading(reading, particle)
    start = re.sub(r" irgendwo(hin)?$", "", start)
    case_label = f" ({CASE_ABBREVIATIONS[case]})" if case else ""
    return f"{start} {preposition} etwas{case_label}{particle_text}{clause}"


def _split_reading(reading: str, particle: str | None) -> tuple[str, str, str]:
    """Split `reading` before its separated `particle` and before its clause."""
    start = _CLAUSE.sub("", reading, count=1)
    particle_text = f" {particle}" if particle else ""
    return start.removesuffix(particle_text), particle_text, reading[len(start) :]


def _format_object(filler: Filler) -> str:
    if filler.slot in (Slot.PREDICATIVE, Slot.ALS):
        return (filler.wording or filler.head).removeprefix("als ")
    # The wording is that of a passive subject, in the nominative.
    if filler.slot == Slot.ACCUSATIVE and (filler.wording or "").startswith("der "):
        return ""
    return filler.wording or ""


def _format_subject_and_verb(filler: Filler, base: str, singular_verb: str) -> str | None:
    """Return the subject `filler` and the agreeing verb, or None if its number is ambiguous."""
    article, _, noun = (filler.wording or "").partition(" ")
    if noun == filler.head and (
        article in _SINGULAR_ARTICLES
        or (article == "die" and not noun.endswith(_INVARIABLE_PLURAL_ENDINGS))
    ):
        return f"{filler.wording} {singular_verb}"
    if article == "die" and noun != filler.head:
        return f"{filler.wording} {'sind' if base == 'sein' else base}"
    return None
