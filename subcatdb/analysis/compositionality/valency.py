"""Compares the valency of a particle verb with its base's: *anlächeln* gains an object."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log2, sqrt
from typing import NamedTuple

from subcatdb.analysis.counts import Verb
from subcatdb.frames import Slot
from subcatdb.storage.sql import Connection, fetch_rows_by_keys

_MIN_SHARE_DIFFERENCE = 0.1
_MIN_Z_SCORE = 1.96
_MIN_CHANGED_INSTANCE_COUNT = 3
_MIN_MOVED_NOUN_COUNT = 2
# An implicit subject has no filler, so the share of `n` does not reflect valency. PPs are counted
# by preposition instead of as `p`.
_UNCOUNTED_SLOTS = frozenset({Slot.SUBJECT, Slot.PREPOSITIONAL})

_PATTERNS_SQL = """
SELECT lemma, frame, slots, pps, sum(count) FROM patterns WHERE lemma IN ({keys})
GROUP BY ALL ORDER BY ALL
"""
# In ascending order, so that a noun's most frequent slot comes last and replaces the others.
_NOUNS_SQL = """
SELECT lemma, concat_ws(':', slot, preposition), head, count, log_dice FROM fillers
WHERE lemma IN ({keys}) AND head_type = 'noun' ORDER BY count, log_dice, slot, preposition, head
"""


class NounFiller(NamedTuple):
    """The frequency and association strength of a noun in one slot of a verb."""

    slot: str
    instance_count: int
    log_dice: float


@dataclass
class ValencyProfile:
    """The frames, slots and nouns of one verb."""

    instance_count: int = 0
    frame_counts: Counter[str] = field(default_factory=Counter)
    slot_counts: Counter[str] = field(default_factory=Counter)
    """The number of instances with each slot, whether or not it is part of the frame."""
    nouns: dict[str, NounFiller] = field(default_factory=dict)
    """Each noun in its most frequent slot."""

    @property
    def main_frame(self) -> str:
        """The most frequent frame."""
        return self.frame_counts.most_common(1)[0][0]

    def get_share(self, slot: str) -> float:
        """Return the share of instances that have `slot`."""
        return self.slot_counts[slot] / self.instance_count


class SlotChange(NamedTuple):
    """The share of instances with a slot, for a base and for its particle verb."""

    slot: str
    base_share: float
    verb_share: float

    @property
    def is_gain(self) -> bool:
        """Whether the particle verb has the slot more often than its base."""
        return self.verb_share > self.base_share

    @property
    def magnitude(self) -> float:
        """The absolute difference between the two shares."""
        return abs(self.verb_share - self.base_share)

    def __str__(self) -> str:
        return f"{'gains' if self.is_gain else 'loses'} {self.slot}"


class SlotTransfer(NamedTuple):
    """The nouns that fill `base_slot` of a base and `verb_slot` of its particle verb."""

    base_slot: str
    verb_slot: str
    nouns: list[str]

    def __str__(self) -> str:
        return f"{self.base_slot} → {self.verb_slot}"


def read_profiles(connection: Connection, verbs: Iterable[Verb]) -> dict[str, ValencyProfile]:
    """Return the profiles of `verbs` and their bases, by lemma."""
    lemmas = sorted({lemma for verb in verbs for lemma in (verb.lemma, verb.base)})
    profiles: dict[str, ValencyProfile] = defaultdict(ValencyProfile)
    for lemma, frame, slots, pps, count in fetch_rows_by_keys(connection, _PATTERNS_SQL, lemmas):
        profile = profiles[lemma]
        profile.instance_count += count
        profile.frame_counts[frame] += count
        prepositional_slots = {f"p:{pp.partition('.')[0]}" for pp in pps.split()}
        for slot in (set(slots.split()) | prepositional_slots) - _UNCOUNTED_SLOTS:
            profile.slot_counts[slot] += count
    for lemma, slot, head, count, log_dice in fetch_rows_by_keys(connection, _NOUNS_SQL, lemmas):
        profiles[lemma].nouns[head] = NounFiller(slot, count, log_dice)
    return dict(profiles)


def find_slot_changes(base: ValencyProfile, verb: ValencyProfile) -> list[SlotChange]:
    """Return the large and significant changes from `base` to `verb`, largest first."""
    sample_sizes = (base.instance_count, verb.instance_count)
    # The z-test is valid only if the difference amounts to several instances of the rarer verb.
    min_magnitude = max(_MIN_SHARE_DIFFERENCE, _MIN_CHANGED_INSTANCE_COUNT / min(sample_sizes))
    changes = []
    for slot in sorted(base.slot_counts | verb.slot_counts):
        pooled_share = (base.slot_counts[slot] + verb.slot_counts[slot]) / sum(sample_sizes)
        variance = pooled_share * (1 - pooled_share) * sum(1 / size for size in sample_sizes)
        change = SlotChange(slot, base_share=base.get_share(slot), verb_share=verb.get_share(slot))
        if change.magnitude >= max(min_magnitude, _MIN_Z_SCORE * sqrt(variance)):
            changes.append(change)
    return sorted(changes, key=lambda change: -change.magnitude)


def find_shared_nouns(base: ValencyProfile, verb: ValencyProfile) -> list[str]:
    """Return the nouns of both `base` and `verb`, by descending frequency and association."""

    def compute_weight(noun: str) -> float:
        fillers = (base.nouns[noun], verb.nouns[noun])
        min_log_dice = min(filler.log_dice for filler in fillers)
        return min_log_dice + 2 * log2(min(filler.instance_count for filler in fillers))

    return sorted(sorted(verb.nouns.keys() & base.nouns.keys()), key=compute_weight, reverse=True)


def find_slot_transfers(base: ValencyProfile, verb: ValencyProfile) -> list[SlotTransfer]:
    """Return the slots of `base` that supply a third or more of the nouns of a slot `verb` gains.

    The subject is never a source, because almost any noun for a person occurs there.
    """
    nouns_by_slots: dict[str, dict[str, list[str]]] = {
        change.slot: defaultdict(list) for change in find_slot_changes(base, verb) if change.is_gain
    }
    if not nouns_by_slots:
        return []
    for noun in find_shared_nouns(base, verb):
        verb_slot, base_slot = verb.nouns[noun].slot, base.nouns[noun].slot
        if verb_slot in nouns_by_slots and base_slot != Slot.SUBJECT:
            nouns_by_slots[verb_slot][base_slot].append(noun)
    transfers = []
    for verb_slot, nouns_by_base_slot in nouns_by_slots.items():
        min_noun_count = max(_MIN_MOVED_NOUN_COUNT, sum(map(len, nouns_by_base_slot.values())) / 3)
        transfers += [
            SlotTransfer(base_slot, verb_slot, nouns)
            for base_slot, nouns in nouns_by_base_slot.items()
            if base_slot != verb_slot and len(nouns) >= min_noun_count
        ]
    return transfers
