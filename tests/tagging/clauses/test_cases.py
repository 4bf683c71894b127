import pytest

from subcatdb.tagging.clauses import cases, find_clauses
from tests.support.trees import make_tree


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("der/ART/nk/3 Mann/NN/-/1", ("nom",)),
        ("der/ART/nk/3 Frau/NN/-/1", ("dat", "gen")),
        ("den/ART/nk/3 Hund/NN/-/1", ("acc",)),
        ("den/ART/nk/3 Kindern/NN/-/1", ("dat",)),
        ("der/ART/nk/3 Zirkusfrau/NN/-/1", ("dat", "gen")),
        ("frischem/ADJA/nk/3 Brot/NN/-/1", ("dat",)),
        ("uns/PPER/-/1", ("acc", "dat")),
    ],
)
def test_case_mask_matches_inflectional_endings(phrase, expected):
    (clause,) = find_clauses(make_tree(f"sieht/VVFIN/-/0 {phrase}"))
    assert cases.list_cases(clause.phrases[0].case_mask) == expected
