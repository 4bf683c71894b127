"""Correlates, the words that announce a clause: *darauf warten, dass*; *es bedauern, dass*."""

from typing import NamedTuple

from subcatdb.frames import CLAUSE_SLOTS, Slot
from subcatdb.tagging.adjuncts import is_prepositional_correlate
from subcatdb.tagging.clauses import NO_COMPLEMENT, Clause, ClauseType, Phrase, PhraseKind
from subcatdb.tagging.slots import SLOT_BY_CLAUSE_TYPE, DropReason, FilledSlot, SlotAssignment
from subcatdb.word_lists import ES_FORMS


class ClausalComplement(NamedTuple):
    """The values of `Instance.correlate` and `Instance.clause_type`."""

    correlate: str | None = None
    clause_type: Slot | None = None


def resolve_correlate(
    clause: Clause, assignment: SlotAssignment, clauses: list[Clause]
) -> ClausalComplement:
    """Return the correlate of `clause`, one of a sentence's `clauses`, and its clause's type.

    A clause that a pronominal adverb announces is dropped from `assignment`, since the PP
    represents it.
    """
    words = clause.syntax.tree.words
    object_clause = next(
        (filled for filled in assignment.filled_slots if filled.slot in CLAUSE_SLOTS), None
    )
    for slot, phrase in assignment.filled_slots:
        if slot is Slot.PREPOSITIONAL and is_prepositional_correlate(clause, phrase):
            clause_type = _get_dependent_clause_type(phrase, clause, clauses)
            if object_clause and object_clause.phrase.root > phrase.root:
                assignment.filled_slots.remove(object_clause)
                assignment.dropped_phrases.append((object_clause.phrase, DropReason.ANNOUNCED))
                clause_type = clause_type or object_clause.slot
            if clause_type:
                return ClausalComplement(words[phrase.root], clause_type)
    if es := _find_non_expletive_es(clause, assignment):
        clause_type = _get_dependent_clause_type(es, clause, clauses) or _get_sibling_clause_type(
            es, assignment, object_clause
        )
        if clause_type:
            return ClausalComplement(words[es.root], clause_type)
    return ClausalComplement(None, object_clause.slot if object_clause else None)


def _find_non_expletive_es(clause: Clause, assignment: SlotAssignment) -> Phrase | None:
    words = clause.syntax.lowercase_words
    for phrase in clause.phrases:
        if words[phrase.root] in ES_FORMS and phrase.label != NO_COMPLEMENT:
            is_expletive = FilledSlot(Slot.EXPLETIVE, phrase) in assignment.filled_slots
            return None if is_expletive else phrase
    return None


def _get_dependent_clause_type(
    correlate: Phrase, clause: Clause, clauses: list[Clause]
) -> Slot | None:
    """Return the slot of the clause that is attached to `correlate`, if any."""
    root = clause.syntax.find_child(correlate.root, "re")
    for other in clauses:
        if root in other.verb_chain:
            return _get_announced_slot(other.clause_type)
    return None


def _get_sibling_clause_type(
    es: Phrase, assignment: SlotAssignment, object_clause: FilledSlot | None
) -> Slot | None:
    """Return the slot of the clause of the same verb that has the function of `es`, if any."""
    if object_clause and (es, DropReason.CORRELATE_ES) in assignment.dropped_phrases:
        return object_clause.slot
    for _, phrase in assignment.filled_slots:
        if phrase.kind is PhraseKind.CLAUSE and phrase.label == "sb" and es.label != "oa":
            return _get_announced_slot(phrase.clause_type) if phrase.root > es.root else None
    return None


def _get_announced_slot(clause_type: ClauseType) -> Slot | None:
    # After es, a relative clause belongs to a cleft sentence: er war es, der rief.
    return None if clause_type is ClauseType.RELATIVE else SLOT_BY_CLAUSE_TYPE.get(clause_type)
