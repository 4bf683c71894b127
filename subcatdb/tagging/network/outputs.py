"""What the network predicts. Training and inference index their arrays by these definitions.

A pointer selects one token of the sentence, or the sentence's start token for "none". A phrase is
identified by its anchor: the preposition of a PP, and otherwise its head.
"""

from enum import IntEnum
from typing import Any

from subcatdb.frames import CLAUSE_SLOTS, INVENTORY, Auxiliary, Case, Passive, Slot
from subcatdb.instances import HeadType

MAX_DISTANCE = 31
"""Pointers have a learnt bias for each distance in tokens, up to this one."""
MAX_CANDIDATE_COUNT = 4
"""The number of a word's readings among which the network chooses."""
LEMMA_BUCKET_COUNT = 4096


class VerbPointer(IntEnum):
    """The pointers from a full verb to its particle and to the anchors of its complements."""

    PARTICLE = 0
    SECOND_PARTICLE = 1
    """Of coordinated particles or prefixes, the one that yields a second instance."""
    CORRELATE = 2
    SUBJECT = 3
    ACCUSATIVE = 4
    SECOND_ACCUSATIVE = 5
    DATIVE = 6
    GENITIVE = 7
    REFLEXIVE = 8
    PREDICATIVE = 9
    ALS = 10
    CLAUSE = 11
    FRAME_PP = 12


PP_QUERY_INDEX = len(VerbPointer)
"""One more query scores each preposition independently, since a verb can have several PPs."""


class PhrasePointer(IntEnum):
    """The pointers from a phrase's anchor."""

    FIRST = 0
    LAST = 1
    HEAD = 2
    DETERMINER = 3


POINTER_BY_SLOT = {
    Slot.SUBJECT: VerbPointer.SUBJECT,
    Slot.EXPLETIVE: VerbPointer.SUBJECT,
    Slot.ACCUSATIVE: VerbPointer.ACCUSATIVE,
    Slot.DATIVE: VerbPointer.DATIVE,
    Slot.GENITIVE: VerbPointer.GENITIVE,
    Slot.REFLEXIVE: VerbPointer.REFLEXIVE,
    Slot.PREDICATIVE: VerbPointer.PREDICATIVE,
    Slot.ALS: VerbPointer.ALS,
    Slot.PREPOSITIONAL: VerbPointer.FRAME_PP,
    **dict.fromkeys(CLAUSE_SLOTS, VerbPointer.CLAUSE),
}

BASE_FRAMES = tuple(INVENTORY)
VERB_CLASSES: dict[str, tuple[Any, ...]] = {
    "passive": tuple(Passive),
    "auxiliary": (None, *Auxiliary),
    "has_subject": (True, False),
    "clause_type": (None, *CLAUSE_SLOTS),
}
"""The values of each classifier on a verb, besides the base frame."""
PHRASE_CLASSES: dict[str, tuple[Any, ...]] = {
    "head_type": tuple(HeadType),
    "case": (None, *Case),
    "is_object": (False, True),
}
"""The values of each classifier on a phrase. `is_object` marks a prepositional object."""
