import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.frames import INVENTORY, Case, Slot
from subcatdb.tagging.frame_selection import (
    FrameNames,
    FrameSelection,
    PrepositionalCandidate,
    is_copular,
    select_base_frame,
    select_copular_frame,
    select_frame,
)


def parse_slots(notation):
    return [Slot(name) for name in notation.split()]


@pytest.mark.parametrize(
    ("slots", "expected"),
    [("x r p", "xr"), ("n a d p", "nad"), ("n d i p", "ndi"), ("n r a p", "nar"), ("x i", "x")],
)
def test_select_base_frame_adds_slots_by_priority(slots, expected):
    assert select_base_frame(frozenset(parse_slots(slots))) == expected


@given(st.frozensets(st.sampled_from(Slot)))
def test_select_base_frame_adds_no_slot_except_subject(slots):
    assert set(INVENTORY[select_base_frame(slots)]) <= slots | {Slot.SUBJECT}


@pytest.mark.parametrize(
    ("is_object", "expected"),
    [
        (True, FrameSelection(FrameNames("np", "np:auf", "np:auf.acc"), [True, True, False])),
        (False, FrameSelection(FrameNames("np", "np:in", "np:in"), [True, False, True])),
    ],
)
def test_select_frame_prefers_prepositional_object_to_last_phrase(is_object, expected):
    candidates = [
        PrepositionalCandidate(1, "auf", Case.ACCUSATIVE, position=2, is_object=is_object),
        PrepositionalCandidate(2, "in", None, position=5),
    ]
    assert select_frame(parse_slots("n p p"), candidates) == expected


@pytest.mark.parametrize(("is_correlate", "expected"), [(True, "np:auf"), (False, "nS-dass")])
def test_select_frame_replaces_clause_with_its_correlate(is_correlate, expected):
    candidate = PrepositionalCandidate(1, "auf", None, position=2, is_correlate=is_correlate)
    assert select_frame(parse_slots("n p S-dass"), [candidate]).names.frame == expected


def test_select_frame_counts_implicit_slots():
    selection = select_frame(parse_slots("d"), implicit_slots=parse_slots("a"))
    assert (selection.names.frame, selection.in_frame) == ("nad", [True])


def test_select_frame_marks_first_filler_of_repeated_slot():
    assert select_frame(parse_slots("n a a")).in_frame == [True, True, False]


def test_select_copular_frame_marks_only_predicative():
    assert select_copular_frame(parse_slots("n k")) == FrameSelection(
        FrameNames("k", "k", "k"), [False, True]
    )


@pytest.mark.parametrize(
    ("lemma", "slots", "prepositions", "expected"),
    [
        ("sein", "n p", ["in"], True),
        ("bleiben", "n k", [], True),
        ("bleiben", "n p", ["in"], False),
        ("werden", "n", [], True),
        ("werden", "n p", ["zu"], False),
        ("finden", "n a k", [], False),
    ],
)
def test_is_copular_depends_on_lemma_and_complements(lemma, slots, prepositions, expected):
    assert is_copular(lemma, parse_slots(slots), prepositions) is expected


def test_frame_selection_and_records_do_not_import_trees():
    script = "import sys, subcatdb.tagging.records; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "subcatdb.tagging.frame_selection" in modules
    assert "subcatdb.tree" not in modules
