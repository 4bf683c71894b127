"""The alternations of grammar/alternations.tsv, and the patterns that take part in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from subcatdb.frames import Slot
from subcatdb.patterns import Role, sort_slots
from subcatdb.resources import read_grammar_rows


class Alternation(NamedTuple):
    """A row of grammar/alternations.tsv, which explains the fields."""

    name: str
    pattern_1: str
    slot_1: str
    rival_slot: str
    """Empty if the alternation has none."""
    pattern_2: str
    slot_2: str
    moves_only_nouns: bool
    min_share: float
    min_score: float
    example: str


class Function(StrEnum):
    """The part that a slot plays in an alternation."""

    SOURCE = "source"
    RIVAL = "rival"
    TARGET = "target"


class Position(NamedTuple):
    """A slot of a stored pattern that has a `function` in an `alternation`."""

    alternation: str
    function: Function
    stored_pattern: str
    slot: str
    pp: str
    """The PP that the alternation adds, such as `an.acc`, or an empty string."""
    pattern: str
    """`stored_pattern`, with `pp` even where that is an adjunct."""
    other_pps: str
    """The governed PPs that take no part in the alternation."""


def _parse_alternation(row: list[str]) -> Alternation:
    name, pattern_1, slot_1, rival, pattern_2, slot_2, heads, min_share, min_score, example = row
    return Alternation(
        name=name,
        pattern_1=pattern_1,
        slot_1=slot_1,
        rival_slot=rival.removeprefix("-"),
        pattern_2=pattern_2,
        slot_2=slot_2,
        moves_only_nouns=heads == "nouns",
        min_share=float(min_share),
        min_score=float(min_score),
        example=example,
    )


ALTERNATIONS = {row[0]: _parse_alternation(row) for row in read_grammar_rows("alternations.tsv")}
_SPATIAL_SLOTS = (Role.LOCATION, Role.DIRECTION)


def list_positions(stored_patterns: Iterable[str]) -> Iterator[Position]:
    """Yield the slots of `stored_patterns` that take part in one of `ALTERNATIONS`."""
    patterns_by_core = defaultdict(list)
    for pattern in stored_patterns:
        patterns_by_core[_get_core(pattern)].append(pattern)
    for alternation in ALTERNATIONS.values():
        for function, template, slot in (
            (Function.SOURCE, alternation.pattern_1, alternation.slot_1),
            (Function.RIVAL, alternation.pattern_1, alternation.rival_slot),
            (Function.TARGET, alternation.pattern_2, alternation.slot_2),
        ):
            for pattern in patterns_by_core[_get_core(template)] if slot else ():
                for match in _match_pps(template.split(), pattern.split()):
                    yield Position(
                        alternation.name, function, pattern, slot.partition(":")[0], *match
                    )


def _get_core(pattern: str) -> tuple[str, ...]:
    """Return the slots of `pattern` that are no PPs. A reflexive defaults to the accusative."""
    slots = (slot for slot in pattern.split() if not _is_pp(slot) and slot not in _SPATIAL_SLOTS)
    return tuple("r.acc" if slot == Slot.REFLEXIVE else slot for slot in slots)


def _match_pps(template: list[str], slots: list[str]) -> Iterator[tuple[str, str, str]]:
    """Yield `pp`, `pattern` and `other_pps` for each way in which `slots` realise `template`."""
    if any(slot in template and slot not in slots for slot in _SPATIAL_SLOTS):
        return
    governed_pps = list(filter(_is_pp, slots))
    template_pp = next(filter(_is_pp, template), None)
    if template_pp is None:
        yield "", " ".join(slots), " ".join(governed_pps)
        return
    for pp in governed_pps if template_pp == Slot.PREPOSITIONAL else [template_pp]:
        pattern = " ".join(sort_slots({*slots, pp}.difference(_SPATIAL_SLOTS)))
        yield (
            pp.removeprefix("p:"),
            pattern,
            " ".join(other for other in governed_pps if other != pp),
        )


def _is_pp(slot: str) -> bool:
    return slot.partition(":")[0] == Slot.PREPOSITIONAL
