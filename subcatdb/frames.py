"""The frame inventory and its notation."""

from enum import StrEnum
from typing import NamedTuple

from subcatdb.resources import read_grammar_rows


class Slot(StrEnum):
    """The grammatical function of a complement."""

    SUBJECT = "n"
    EXPLETIVE = "x"
    ACCUSATIVE = "a"
    DATIVE = "d"
    GENITIVE = "g"
    REFLEXIVE = "r"
    PREPOSITIONAL = "p"
    PREDICATIVE = "k"
    ALS = "als"
    INFINITIVE = "i"
    VERB_SECOND_CLAUSE = "S-2"
    DASS_CLAUSE = "S-dass"
    OB_CLAUSE = "S-ob"
    W_CLAUSE = "S-w"


class Case(StrEnum):
    """A grammatical case."""

    NOMINATIVE = "nom"
    ACCUSATIVE = "acc"
    DATIVE = "dat"
    GENITIVE = "gen"


class Voice(StrEnum):
    """The voice of a clause."""

    ACTIVE = "active"
    PASSIVE = "passive"


class Passive(StrEnum):
    """The kind of passive, named for its auxiliary."""

    NONE = "none"
    WERDEN = "werden"
    SEIN = "sein"
    SEIN_ZU = "sein-zu"
    BEKOMMEN = "bekommen"


class Auxiliary(StrEnum):
    """The auxiliary of the perfect."""

    HABEN = "haben"
    SEIN = "sein"


class FrameLevel(StrEnum):
    """The granularity of a frame, named as its column: `np`, `np:auf` or `np:auf.acc`."""

    BASE_FRAME = "base_frame"
    FRAME = "frame"
    CASE_FRAME = "case_frame"


class FrameParts(NamedTuple):
    """The components of a frame's name."""

    base_frame: str
    preposition: str | None
    case: str | None


INVENTORY: dict[str, tuple[Slot, ...]] = {
    frame: tuple(map(Slot, slots.split())) for frame, slots in read_grammar_rows("frames.tsv")
}
"""The slots of each base frame."""

CLAUSE_SLOTS = (
    Slot.INFINITIVE,
    Slot.VERB_SECOND_CLAUSE,
    Slot.DASS_CLAUSE,
    Slot.OB_CLAUSE,
    Slot.W_CLAUSE,
)

MIN_VERB_COUNT = 6
"""Analyses and releases keep the verbs with more than five instances, as Roberts et al. do."""


def split_frame(frame: str) -> FrameParts:
    """Split `frame`, which may be of any level, such as `np:auf.acc`, into its components."""
    base_frame, _, phrase = frame.partition(":")
    preposition, _, case = phrase.partition(".")
    return FrameParts(base_frame, preposition or None, case or None)
