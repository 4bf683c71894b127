import pytest

from subcatdb.tagging.clauses import ClauseType
from subcatdb.tagging.clauses.statistics import (
    CLAUSE_CUES,
    get_non_attributive_rate,
    get_noun_rates,
    get_preposition_rate,
    get_verb_rates,
)


@pytest.mark.parametrize(
    ("lemma", "cue"),
    [
        ("lesen", "a"),
        ("helfen", "d"),
        ("bedürfen", "g"),
        ("freuen", "r"),
        ("merken", "ra"),
        ("regnen", "es"),
        ("kommen", "perfect with sein"),
        ("warten", "p:auf"),
        ("warten", "acc:auf"),
        ("warten", "op:auf"),
        ("warten", "op acc:auf"),
        ("legen", "ap:auf"),
        ("versuchen", CLAUSE_CUES[ClauseType.ZU_INFINITIVE]),
        ("glauben", CLAUSE_CUES[ClauseType.DASS]),
        ("sagen", CLAUSE_CUES[ClauseType.VERB_SECOND]),
        ("fragen", CLAUSE_CUES[ClauseType.OB]),
        ("wissen", CLAUSE_CUES[ClauseType.W_WORD]),
    ],
)
def test_verb_rates_contain_characteristic_cue(lemma, cue):
    assert get_verb_rates(lemma, None)[cue] > get_verb_rates("schlafen", None).get(cue, 0)


def test_unknown_verb_falls_back_to_rates_of_its_particle():
    rates = get_verb_rates("anxyzen", "an")
    assert rates == get_verb_rates("anzyxen", "an")
    assert rates != get_verb_rates("xyzen", None)


def test_unknown_compound_has_rates_of_its_head():
    rates = get_noun_rates("zirkusfrau")
    assert rates == get_noun_rates("frau")
    assert rates.keys() >= {"f", "dative"}


def test_preposition_rate_reflects_frequency():
    assert get_preposition_rate("in") > get_preposition_rate("gegen") > 1


def test_non_attributive_rate_is_none_for_unknown_phrase():
    assert 0 < get_non_attributive_rate("zu", "verfügung") <= 1000
    assert get_non_attributive_rate("zu", "xyz") is None
