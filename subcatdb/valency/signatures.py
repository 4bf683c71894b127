"""The signature of an instance: everything about it that its pattern can depend on.

Whether a PP is an argument is decided from the whole lexicon and changes as it grows, so instances
and counts store a signature, and a summary table maps the signatures of each verb to patterns.

A signature has three fields, separated by "|": the nominal slots in pattern order, the PPs that
may be arguments, and the clause. For example: `n r.dat a|auf in.dat|S-dass`. If a user has set the
pattern, it takes the place of the nominal slots, and a fourth field says `fixed`.
"""

from functools import lru_cache
from typing import NamedTuple

from subcatdb.frames import CLAUSE_SLOTS, INVENTORY, Case, Slot, split_frame
from subcatdb.instances import Instance
from subcatdb.patterns import sort_slots
from subcatdb.resources import read_grammar_rows
from subcatdb.word_lists import GOVERNED_CASES, PRONOMINAL_ADVERBS

type _ComplementKey = tuple[Slot, str | None, Case | None, bool]
"""A slot, preposition and case, and whether the complement is adverbial."""

NUMBER_HEAD = "0"
"""Stands for every head that starts with a digit, in `ADVERBIALS`."""

ADVERBIALS = frozenset(
    (preposition, case, head)
    for prepositions, heads in read_grammar_rows("adverbials.tsv")
    for preposition, _, listed_case in (word.partition(".") for word in prepositions.split())
    for case in (None, *([listed_case] if listed_case else GOVERNED_CASES[preposition]))
    for head in heads.split()
)
"""The preposition, case and head of each PP that is an adjunct with any verb: *am Montag*."""

_REFLEXIVE_CASES = (Case.ACCUSATIVE, Case.DATIVE)
_SINGLE_NOMINAL_SLOTS = frozenset({Slot.DATIVE, Slot.GENITIVE, Slot.PREDICATIVE, Slot.ALS})


class SlotSummary(NamedTuple):
    """The columns of an instance that summarise its complements."""

    slots: str
    pps: str
    signature: str


def is_adverbial(preposition: str | None, case: Case | None, head: str) -> bool:
    """Return whether the complement with `preposition`, `case` and `head` is in `ADVERBIALS`."""
    return preposition is not None and (
        (preposition, case, NUMBER_HEAD if "0" <= head[:1] <= "9" else head) in ADVERBIALS
    )


def summarise_slots(instance: Instance) -> SlotSummary:
    """Return the sorted slots, the sorted PPs and the signature of `instance`."""
    complements = tuple(
        [
            (slot, preposition, case, is_adverbial(preposition, case, head))
            for slot, preposition, case, head, *_ in instance.complements
        ]
    )
    has_pp_correlate = instance.correlate in PRONOMINAL_ADVERBS
    return _summarise_slots(
        instance.base_frame, complements, instance.has_subject, has_pp_correlate
    )


def fix_pattern(signature: str, pattern: str) -> str:
    """Return a variant of `signature` that maps to `pattern` whatever the verb governs."""
    return f"{pattern}|{signature.split('|')[1]}||fixed"


def reframe_slots(signature: str, pps: str, old_base_frame: str, case_frame: str) -> SlotSummary:
    """Return the summary of an instance whose frame changes from `old_base_frame` to `case_frame`.

    `signature` and `pps` are its present values. It keeps its PPs, and the genitive, predicatives
    and reflexive case that no frame can express.
    """
    nominal_field, candidate_field, *_ = signature.split("|")
    base_frame, preposition, case = split_frame(case_frame)
    complements: list[_ComplementKey] = []
    for name in nominal_field.split():
        slot, _, slot_case = name.partition(".")
        is_kept = slot in (Slot.GENITIVE, Slot.ALS) or (
            slot == Slot.PREDICATIVE and old_base_frame != Slot.PREDICATIVE
        )
        if is_kept or (slot_case and Slot.REFLEXIVE in INVENTORY[base_frame]):
            complements.append((Slot(slot), None, Case(slot_case) if slot_case else None, False))
    cases_by_pp = {pp: split_frame(f"p:{pp}") for pp in pps.split()}
    if preposition and (case or preposition not in (word for _, word, _ in cases_by_pp.values())):
        cases_by_pp = {pp: parts for pp, parts in cases_by_pp.items() if parts[1] != preposition}
        cases_by_pp[preposition] = split_frame(case_frame)
    for pp, (_, word, pp_case) in cases_by_pp.items():
        is_adjunct = word != preposition and pp not in candidate_field.split()
        complements.append(
            (Slot.PREPOSITIONAL, word, Case(pp_case) if pp_case else None, is_adjunct)
        )
    return _summarise_slots(base_frame, tuple(complements), True, False)


@lru_cache(maxsize=1 << 15)
def _summarise_slots(
    base_frame: str,
    complements: tuple[_ComplementKey, ...],
    has_subject: bool,
    has_pp_correlate: bool,
) -> SlotSummary:
    complement_slots = [slot for slot, *_ in complements]
    slots = {*INVENTORY[base_frame], *complement_slots}
    pps = [
        (f"{preposition}.{case}" if case else preposition, is_adjunct)
        for _, preposition, case, is_adjunct in complements
        if preposition
    ]
    nominal_slots: list[str] = [*slots & _SINGLE_NOMINAL_SLOTS]
    if Slot.EXPLETIVE in slots:
        nominal_slots.append(Slot.EXPLETIVE)
    elif has_subject:
        nominal_slots.append(Slot.SUBJECT)
    if Slot.REFLEXIVE in slots:
        case = next((case for slot, _, case, _ in complements if slot == Slot.REFLEXIVE), None)
        nominal_slots.append(f"r.{case}" if case in _REFLEXIVE_CASES else Slot.REFLEXIVE)
    if Slot.ACCUSATIVE in slots:
        nominal_slots += [Slot.ACCUSATIVE] * (1 + (complement_slots.count(Slot.ACCUSATIVE) > 1))
    # The clause under a pronominal adverb is the content of that PP, not a further argument.
    clause = next((slot for slot in CLAUSE_SLOTS if slot in slots and not has_pp_correlate), "")
    candidate_pps = sorted({pp for pp, is_adjunct in pps if not is_adjunct})
    return SlotSummary(
        slots=" ".join(sorted(slots)),
        pps=" ".join(sorted({pp for pp, _ in pps})),
        signature=f"{' '.join(sort_slots(nominal_slots))}|{' '.join(candidate_pps)}|{clause}",
    )
