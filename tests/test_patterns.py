import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.patterns import InvalidPatternError, normalise_pattern

CANONICAL_PATTERN = "n r.dat a a d g k als p:mit.dat p:über.acc p:um.acc loc dir S-dass"


@given(st.permutations(CANONICAL_PATTERN.split()))
def test_normalise_pattern_sorts_slots(slots):
    assert normalise_pattern("  ".join(slots)) == CANONICAL_PATTERN


@pytest.mark.parametrize(("text", "expected"), [("p:mit n", "n p:mit.dat"), (" - ", "-")])
def test_normalise_pattern_completes_notation(text, expected):
    assert normalise_pattern(text) == expected


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("", ""),
        ("nad", "nad"),
        ("n x", "x"),
        ("n a a a", "a"),
        ("n r r.dat", "r.dat"),
        ("n i S-2", "i"),
        ("n p:auf", "p:auf"),
        ("n p:mit.acc", "p:mit.acc"),
        ("n p:mit.dat p:mit", "p:mit.dat"),
    ],
)
def test_normalise_pattern_names_invalid_slot(text, slot):
    with pytest.raises(InvalidPatternError) as error:
        normalise_pattern(text)
    assert error.value.slot == slot
