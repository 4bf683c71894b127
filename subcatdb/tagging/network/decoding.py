"""Selects each verb's frame and complements from the network's scores, so that they agree."""

from typing import Any, NamedTuple

import numpy as np

from subcatdb.frames import CLAUSE_SLOTS, INVENTORY, Slot
from subcatdb.tagging.frame_selection import COPULAR_FRAME, select_base_frame
from subcatdb.tagging.network.model import (
    MIN_PHRASE_PROBABILITY,
    AttachmentScores,
    VerbScores,
    compute_softmax,
)
from subcatdb.tagging.network.outputs import (
    BASE_FRAMES,
    POINTER_BY_SLOT,
    VERB_CLASSES,
    VerbPointer,
)

SLOTS = tuple(Slot)

# A complement that the frame requires is accepted unless "none" is this many times as probable.
_REQUIRED_SLOT_ODDS = 10
_SLOT_BY_POINTER = {
    **{pointer: slot for slot, pointer in reversed(POINTER_BY_SLOT.items())},
    VerbPointer.SECOND_ACCUSATIVE: Slot.ACCUSATIVE,
}


class Complements(NamedTuple):
    """Candidate complements, sorted by verb and then by anchor."""

    verb_indices: np.ndarray
    anchor_tokens: np.ndarray
    slot_indices: np.ndarray
    """Indices into `SLOTS`."""
    in_frame: np.ndarray
    is_accepted: np.ndarray
    probabilities: np.ndarray


class Decision(NamedTuple):
    """For each verb, an index into `BASE_FRAMES` and into the values of each of `VERB_CLASSES`."""

    frame_indices: np.ndarray
    class_indices: dict[str, np.ndarray]
    confidences: np.ndarray
    complements: Complements


def _build_frame_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each base frame and pointer: its slot, whether the frame has it, and whether it may."""
    shape = (len(BASE_FRAMES), len(VerbPointer))
    slot_indices = np.zeros(shape, np.int64)
    is_required, is_allowed = np.zeros(shape, bool), np.zeros(shape, bool)
    for row, (frame, slots) in enumerate(INVENTORY.items()):
        for pointer, slot in _SLOT_BY_POINTER.items():
            slot_indices[row, pointer] = SLOTS.index(slot)
            is_allowed[row, pointer] = frame in (
                COPULAR_FRAME,
                select_base_frame(frozenset({*slots, slot})),
            )
        is_allowed[row, VerbPointer.SECOND_ACCUSATIVE] &= Slot.ACCUSATIVE in slots
        for slot in slots:
            slot_indices[row, POINTER_BY_SLOT[slot]] = SLOTS.index(slot)
            is_required[row, POINTER_BY_SLOT[slot]] = True
    return slot_indices, is_required, is_allowed | is_required


_SLOT_INDICES, _IS_REQUIRED, _IS_ALLOWED = _build_frame_tables()
_CLAUSE_SLOT_INDICES = np.array([-1, *map(SLOTS.index, CLAUSE_SLOTS)])


def decode_classes(
    scores: np.ndarray, classes: dict[str, tuple[Any, ...]]
) -> dict[str, np.ndarray]:
    """Return the index of the best value of each of `classes`, whose logits are `scores`."""
    boundaries = np.cumsum([len(values) for values in classes.values()])[:-1]
    parts = np.split(scores, boundaries, axis=1)
    return {name: part.argmax(axis=1) for name, part in zip(classes, parts, strict=True)}


def decode_frames(
    verbs: VerbScores, attachments: AttachmentScores, is_copula: np.ndarray
) -> Decision:
    """Choose the most probable base frame and PP together, and then the complements.

    Only the `verbs` with `is_copula` can have the frame `k`.
    """
    probabilities = compute_softmax(verbs.class_scores[:, : len(BASE_FRAMES)], axis=1)
    probabilities[~is_copula, BASE_FRAMES.index(COPULAR_FRAME)] = 0
    pp_probabilities = verbs.pointer_probabilities[:, VerbPointer.FRAME_PP]
    any_pp_probabilities = 1 - verbs.none_probabilities[:, VerbPointer.FRAME_PP]
    pp_shares = pp_probabilities / np.maximum(any_pp_probabilities, MIN_PHRASE_PROBABILITY)
    pp_shares = np.minimum(pp_shares, 1) * (pp_probabilities >= MIN_PHRASE_PROBABILITY)
    probabilities[:, _IS_REQUIRED[:, VerbPointer.FRAME_PP]] *= pp_shares[:, None]
    frame_indices = probabilities.argmax(axis=1)
    class_indices = decode_classes(verbs.class_scores[:, len(BASE_FRAMES) :], VERB_CLASSES)
    candidates = zip(
        _list_pointer_candidates(verbs, frame_indices, class_indices["clause_type"]),
        _list_pp_candidates(verbs, attachments, frame_indices),
        strict=True,
    )
    return Decision(
        frame_indices=frame_indices,
        class_indices=class_indices,
        confidences=verbs.probabilities * probabilities.max(axis=1),
        complements=_keep_one_slot_per_anchor(Complements(*map(np.concatenate, candidates))),
    )


def _list_pointer_candidates(
    verbs: VerbScores, frame_indices: np.ndarray, clause_type_indices: np.ndarray
) -> Complements:
    is_required = _IS_REQUIRED[frame_indices]
    odds = np.where(is_required, _REQUIRED_SLOT_ODDS, 1)
    odds[:, VerbPointer.SUBJECT] = 1  # Every frame has a subject, but it is often implicit.
    is_accepted = _IS_ALLOWED[frame_indices] & (
        verbs.pointer_probabilities * odds > verbs.none_probabilities
    )
    is_accepted[:, VerbPointer.FRAME_PP] = is_required[:, VerbPointer.FRAME_PP]
    slot_indices = _SLOT_INDICES[frame_indices]
    is_extra_clause = ~is_required[:, VerbPointer.CLAUSE]
    clause_slots = _CLAUSE_SLOT_INDICES[clause_type_indices]
    slot_indices[is_extra_clause, VerbPointer.CLAUSE] = clause_slots[is_extra_clause]
    is_candidate = (verbs.pointer_probabilities >= MIN_PHRASE_PROBABILITY) & (slot_indices >= 0)
    is_candidate[:, : VerbPointer.SUBJECT] = False
    return Complements(
        verb_indices=np.nonzero(is_candidate)[0],
        anchor_tokens=verbs.pointer_tokens[is_candidate],
        slot_indices=slot_indices[is_candidate],
        in_frame=is_required[is_candidate],
        is_accepted=is_accepted[is_candidate],
        probabilities=verbs.pointer_probabilities[is_candidate],
    )


def _list_pp_candidates(
    verbs: VerbScores, attachments: AttachmentScores, frame_indices: np.ndarray
) -> Complements:
    has_verb = np.isin(attachments.verb_tokens, verbs.tokens)
    verb_tokens, anchor_tokens, probabilities = (column[has_verb] for column in attachments)
    verb_indices = np.searchsorted(verbs.tokens, verb_tokens)
    is_allowed = _IS_ALLOWED[frame_indices[verb_indices], VerbPointer.FRAME_PP]
    return Complements(
        verb_indices=verb_indices,
        anchor_tokens=anchor_tokens,
        slot_indices=np.full_like(verb_indices, SLOTS.index(Slot.PREPOSITIONAL)),
        in_frame=np.zeros_like(is_allowed),
        is_accepted=is_allowed & (probabilities > 0.5),
        probabilities=probabilities,
    )


def _keep_one_slot_per_anchor(candidates: Complements) -> Complements:
    """Of the candidates that share a verb and an anchor, prefer accepted ones in the frame."""
    ranks = 4 * candidates.is_accepted + 2 * candidates.in_frame + candidates.probabilities
    order = np.lexsort((-ranks, candidates.anchor_tokens, candidates.verb_indices))
    pairs = np.stack([candidates.verb_indices[order], candidates.anchor_tokens[order]])
    is_first = np.diff(pairs, axis=1, prepend=-1).any(axis=0)
    return select_rows(candidates, order[is_first])


def select_rows[T: (Complements, VerbScores)](table: T, rows: np.ndarray) -> T:
    """Return the `rows`, given as indices or as a mask, of each column of `table`."""
    return type(table)(*(column[rows] for column in table))
