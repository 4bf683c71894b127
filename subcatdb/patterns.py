"""The notation of valency patterns, such as `n r.dat a` and `n p:mit.dat p:über.acc`."""

from collections.abc import Iterable
from enum import StrEnum

from subcatdb.errors import InputError
from subcatdb.frames import CLAUSE_SLOTS, Case, Slot, split_frame
from subcatdb.word_lists import GOVERNED_CASES


class Role(StrEnum):
    """The relation of a PP to its verb."""

    ADJUNCT = "adjunct"
    GOVERNED = "governed"
    LOCATION = "loc"
    DIRECTION = "dir"


EMPTY_PATTERN = "-"
"""The pattern of an instance that has no argument, not even a subject."""

# Each tuple is one position in a pattern, and lists the slots that exclude each other there.
_POSITIONS: tuple[tuple[str, ...], ...] = (
    (Slot.SUBJECT, Slot.EXPLETIVE),
    (Slot.REFLEXIVE, f"{Slot.REFLEXIVE}.{Case.ACCUSATIVE}", f"{Slot.REFLEXIVE}.{Case.DATIVE}"),
    (Slot.ACCUSATIVE,),
    (Slot.DATIVE,),
    (Slot.GENITIVE,),
    (Slot.PREDICATIVE,),
    (Slot.ALS,),
    tuple(f"p:{word}.{case}" for word, cases in GOVERNED_CASES.items() for case in cases),
    (Role.LOCATION,),
    (Role.DIRECTION,),
    CLAUSE_SLOTS,
)
_POSITION_INDEXES = {str(slot): index for index, slots in enumerate(_POSITIONS) for slot in slots}


class InvalidPatternError(InputError):
    """`pattern` is not in the notation of patterns, because of `slot`."""

    def __init__(self, pattern: str, slot: str, reason: str) -> None:
        super().__init__(f"{pattern!r} is not a pattern: {slot!r} {reason}.")
        self.pattern = pattern
        self.slot = slot


def sort_slots(slots: Iterable[str]) -> list[str]:
    """Return the valid pattern `slots` in their canonical order."""
    return sorted(slots, key=lambda slot: (_POSITION_INDEXES[slot], slot.replace("ü", "u")))


def normalise_pattern(pattern: str) -> str:
    """Return `pattern` in canonical form, or raise `InvalidPatternError`.

    Slots may be in any order, and a preposition that has only one case may omit it.
    """
    if pattern.strip() == EMPTY_PATTERN:
        return EMPTY_PATTERN
    slots = sort_slots(_normalise_slot(slot, pattern) for slot in pattern.split() or [""])
    for index, slot in enumerate(slots):
        rivals = [slot] if slot.startswith("p:") else _POSITIONS[_POSITION_INDEXES[slot]]
        previous_slots = [other for other in slots[:index] if other in rivals]
        if len(previous_slots) >= (2 if slot == Slot.ACCUSATIVE else 1):
            raise InvalidPatternError(pattern, slot, f"cannot follow {' '.join(previous_slots)!r}")
    return " ".join(slots)


def _normalise_slot(slot: str, pattern: str) -> str:
    if slot in _POSITION_INDEXES:
        return slot
    name, preposition, case = split_frame(slot)
    if name == Slot.PREPOSITIONAL and preposition and GOVERNED_CASES.get(preposition):
        choices = [f"p:{preposition}.{choice}" for choice in GOVERNED_CASES[preposition]]
        if case is None and len(choices) == 1:
            return choices[0]
        raise InvalidPatternError(pattern, slot, f"must be {' or '.join(choices)}")
    examples = "n, x, r.acc, r.dat, a, d, g, k, als, p:auf.acc, loc, dir, i or S-dass"
    raise InvalidPatternError(pattern, slot, f"is not a slot such as {examples}")
