import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb import EdgeLabeller
from subcatdb.errors import ModelError
from subcatdb.tagging.labeller.model import (
    LABELLED_ORIGINS,
    LABELS,
    SUBJECT_BONUS_NATS,
    decode_labels,
    has_duplicate_role,
)
from subcatdb.tree import Origin
from tests.support.trees import make_tree

SCORE_ROWS = st.lists(st.integers(-9, 0), min_size=len(LABELS), max_size=len(LABELS))


@given(st.lists(SCORE_ROWS, min_size=1, max_size=3), st.booleans())
def test_decode_labels_matches_exhaustive_search(scores, needs_subject):
    def score_labelling(label_indices):
        has_subject = any(LABELS[index] in ("sb", "ep") for index in label_indices)
        bonus = SUBJECT_BONUS_NATS * (needs_subject and has_subject)
        return bonus + sum(row[index] for row, index in zip(scores, label_indices, strict=True))

    valid_labellings = [
        label_indices
        for label_indices in product(range(len(LABELS)), repeat=len(scores))
        if not has_duplicate_role(label_indices)
    ]
    decoded_indices = decode_labels(scores, needs_subject)
    assert tuple(decoded_indices) in valid_labellings
    assert score_labelling(decoded_indices) == max(map(score_labelling, valid_labellings))


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("sb oa da", False), ("mo mo", False), ("sb mo sb", True), ("oa oa", True), ("da da", True)],
)
def test_has_duplicate_role_allows_repeated_adjuncts_only(labels, expected):
    assert has_duplicate_role([LABELS.index(label) for label in labels.split()]) is expected


def test_label_assigns_functions_to_copy_of_bare_tree():
    tree = make_tree(
        "Dem/ART/nk/2 Hund/NN/-/3 gab/VVFIN/-/0 der/ART/nk/5 Mann/NN/-/3 "
        "ein/ART/nk/7 Schnitzel/NN/-/3",
        Origin.BARE,
    )
    labelled_tree = EdgeLabeller.load().label(tree)
    assert [labelled_tree.labels[index] for index in (1, 4, 6)] == ["da", "sb", "oa"]
    assert tree.labels[1] == ""


def test_label_reattaches_subject_parsed_as_attribute():
    tree = make_tree(
        "Ein/ART/nk/2 Schnitzel/NN/sb/3 gab/VVFIN/-/0 dem/ART/nk/5 Hund/NN/da/3 "
        "der/ART/nk/7 Mann/NN/ag/5",
        Origin.PARSER,
    )
    labelled_tree = EdgeLabeller.load().label(tree)
    assert [labelled_tree.labels[index] for index in (1, 4, 6)] == ["oa", "da", "sb"]
    assert labelled_tree.heads[6] == 2


def test_load_restores_saved_weights(tmp_path):
    labeller = EdgeLabeller.load()
    labeller.save(tmp_path / "weights.npz")
    restored_labeller = EdgeLabeller.load(tmp_path / "weights.npz")
    for origin in LABELLED_ORIGINS:
        expected, actual = labeller.weights[origin], restored_labeller.weights[origin]
        assert actual.feature_names == expected.feature_names
        assert np.array_equal(actual.matrix, expected.matrix)


@pytest.mark.parametrize("content", [None, b"", b"not weights", b"PK\x03\x04truncated"])
def test_load_rejects_missing_or_invalid_file(tmp_path, content):
    path = tmp_path / "weights.npz"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ModelError, match=re.escape(f"Cannot load labeller weights from {path}")):
        EdgeLabeller.load(path)
