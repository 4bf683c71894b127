"""Selection of the inventory frame for a verb's slots. This module is independent of trees."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from subcatdb.frames import CLAUSE_SLOTS, INVENTORY, Case, Slot
from subcatdb.word_lists import COPULAS

COPULAR_FRAME = "k"
_FRAME_BY_SLOTS = {frozenset(slots): frame for frame, slots in INVENTORY.items()}
_SLOTS_BY_PRIORITY = (
    *CLAUSE_SLOTS,
    Slot.REFLEXIVE,
    Slot.ACCUSATIVE,
    Slot.DATIVE,
    Slot.PREPOSITIONAL,
)


@dataclass(slots=True)
class PrepositionalCandidate:
    """A PP that competes for the single `p` slot of a frame."""

    complement_index: int
    """Its index in the `slots` passed to `select_frame`."""
    preposition: str | None
    case: Case | None
    position: int
    """Its word index or character offset in the sentence."""
    is_correlate: bool = False
    """Whether it is a pronominal adverb that stands for a clause: *darauf bestehen, dass*."""
    is_object: bool = False
    government_rate: int = 0
    """How strongly the verb governs the preposition; ranks several prepositional objects."""


class FrameNames(NamedTuple):
    """A frame at its three levels."""

    base_frame: str
    frame: str
    case_frame: str


@dataclass(slots=True)
class FrameSelection:
    """A frame, and the complements that fill it."""

    names: FrameNames
    in_frame: list[bool]
    """One flag for each of the verb's complements."""


_get_candidate_rank = attrgetter("is_correlate", "is_object", "government_rate", "position")


def is_copular(lemma: str, slots: Collection[Slot], prepositions: Iterable[str | None]) -> bool:
    """Return whether `lemma` is a copula, given its complements' `slots` and `prepositions`.

    *Sein* always is, also with an adverb or PP: *er ist hier*, *alles ist in Ordnung*.
    """
    if lemma not in COPULAS:
        return False
    if lemma == "sein" or Slot.PREDICATIVE in slots:
        return True
    # Aus ihm wird nichts; er wird zum Helden.
    return lemma == "werden" and {"aus", "zu"}.isdisjoint(prepositions)


def select_copular_frame(slots: Sequence[Slot]) -> FrameSelection:
    """Return the frame `k` for a copula whose complements have `slots`."""
    in_frame = _mark_frame_complements(COPULAR_FRAME, slots, None)
    return FrameSelection(format_frame(COPULAR_FRAME), in_frame)


def select_frame(
    slots: Sequence[Slot],
    candidates: Sequence[PrepositionalCandidate] = (),
    implicit_slots: Iterable[Slot] = (),
) -> FrameSelection:
    """Return the frame of a verb that is not a copula.

    `slots` has one item per complement, and `candidates` one per complement with the slot `p`.
    `implicit_slots` count towards the frame but have no complement. Of several PPs, a correlate
    has priority, then a prepositional object, then the last.
    """
    slot_set = frozenset((*slots, *implicit_slots))
    candidate = max(candidates, key=_get_candidate_rank) if candidates else None
    if candidate and candidate.is_correlate:
        slot_set = slot_set.difference(CLAUSE_SLOTS)
    base_frame = select_base_frame(slot_set)
    if candidate and Slot.PREPOSITIONAL in INVENTORY[base_frame]:
        return FrameSelection(
            format_frame(base_frame, candidate.preposition, candidate.case),
            _mark_frame_complements(base_frame, slots, candidate.complement_index),
        )
    in_frame = _mark_frame_complements(base_frame, slots, None)
    return FrameSelection(format_frame(base_frame), in_frame)


@cache
def format_frame(
    base_frame: str, preposition: str | None = None, case: Case | None = None
) -> FrameNames:
    """Return the names of `base_frame` with the `preposition` and `case` of its PP, if any."""
    frame = f"{base_frame}:{preposition}" if preposition else base_frame
    return FrameNames(base_frame, frame, f"{frame}.{case}" if case else frame)


@cache
def select_base_frame(slots: frozenset[Slot]) -> str:
    """Start from the subject and add, by priority, each of `slots` that gives a valid frame."""
    frame_slots = frozenset({Slot.EXPLETIVE if Slot.EXPLETIVE in slots else Slot.SUBJECT})
    for slot in _SLOTS_BY_PRIORITY:
        if slot in slots and frame_slots | {slot} in _FRAME_BY_SLOTS:
            frame_slots |= {slot}
    return _FRAME_BY_SLOTS[frame_slots]


def _mark_frame_complements(
    base_frame: str, slots: Sequence[Slot], prepositional_index: int | None
) -> list[bool]:
    """Flag the PP at `prepositional_index` and the first filler of each other frame slot."""
    in_frame = [False] * len(slots)
    for slot in INVENTORY[base_frame]:
        if slot is not Slot.PREPOSITIONAL and slot in slots:
            in_frame[slots.index(slot)] = True
    if prepositional_index is not None:
        in_frame[prepositional_index] = True
    return in_frame
