import pytest

from subcatdb.tagging.clauses import find_clauses
from subcatdb.tree import Origin
from tests.support.trees import make_tree


def find_lemmas(notation):
    return [clause.reading.lemma for clause in find_clauses(make_tree(notation, Origin.PARSER))]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("Es/PPER/sb/2 hat/VAFIN/-/0 geschneit/NN/oc/2", ["schneien"]),
        ("Er/PPER/sb/2 hat/VAFIN/-/0 lange/ADV/mo/4 gewartet/VVPP/mo/2", ["warten"]),
        ("Sie/PPER/sb/2 stellt/VVFIN/-/0 sich/PRF/oa/2 vor/APPR/mo/2 .", ["vorstellen"]),
        ("Es/PPER/sb/2 beginnt/VVFIN/-/0 zu/APPR/op/2 tauen/VVINF/nk/3", ["beginnen", "tauen"]),
        ("Geboren/NN/da/2 wurde/VAFIN/-/0 er/PPER/sb/2", ["gebären"]),
        ("Er/PPER/sb/2 ahmt/VVFIN/-/0 ihn/PPER/oa/2 nach/PTKVZ/svp/2", ["nachahmen"]),
        ("Er/PPER/sb/2 ahmt/VVFIN/-/0 ihn/PPER/oa/2", []),
        ("Onkel/NN/-/0 Karl/NE/pnc/3 lächelt/VVFIN/nk/1", ["lächeln"]),
        ("die/ART/nk/3 gebauten/VVFIN/nk/3 Häuser/NN/-/0", []),
        ("Liebe/NN/nk/2 Kollegen/NN/-/0 !", []),
        ("Er/PPER/sb/2 kann/VMFIN/-/0 und/KON/cd/2 will/VMFIN/cj/3 helfen/VVINF/oc/4", ["helfen"]),
    ],
)
def test_find_clauses_corrects_verb_tags(notation, expected):
    assert find_lemmas(notation) == expected


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("Er/PPER/sb/2 hat/VAFIN/-/0 es/PPER/oa/4 gehört/VVPP/oc/2", "hören"),
        ("Es/PPER/sb/2 hat/VAFIN/-/0 mir/PPER/da/4 gehört/VVPP/oc/2", "gehören"),
        ("Es/PPER/sb/2 wurde/VAFIN/-/0 gehört/VVPP/oc/2", "hören"),
        ("Es/PPER/sb/2 hat/VAFIN/-/0 mir/PPER/da/4 gefallen/VVPP/oc/2", "gefallen"),
        ("Es/PPER/sb/2 ist/VAFIN/-/0 gefallen/VVPP/oc/2", "fallen"),
    ],
)
def test_find_clauses_disambiguates_participle_by_context(notation, expected):
    assert find_lemmas(notation) == [expected]
