"""Tests of the scripts in build/models/ that generate the packaged vocabulary and statistics."""

from build.models.learn_statistics import CueCounter
from build.models.learn_verbs import VocabularyLearner
from subcatdb.tagging.clauses.statistics import get_verb_rates
from subcatdb.tree import Origin
from tests.support.trees import make_tree


def test_cue_counter_prefers_case_ending_to_parser_label():
    dative_tree = make_tree(
        "Er/PPER/sb/2 hilft/VVFIN/-/0 dem/ART/nk/4 Kind/NN/oa/2 .", Origin.PARSER
    )
    intransitive_tree = make_tree("Er/PPER/sb/2 schläft/VVFIN/-/0 .", Origin.PARSER)
    counter = CueCounter()
    counter.add_trees([dative_tree] * 95 + [intransitive_tree] * 5)
    rates = counter.build_tables()["verbs"]["helfen"]
    assert rates["d"] == 950
    assert "a" not in rates


def test_packaged_statistics_distinguish_dative_verb():
    assert get_verb_rates("helfen", None)["d"] > get_verb_rates("sehen", None)["d"]


def test_vocabulary_learner_selects_minimal_cover():
    # *kostet* and *kostete* are also forms of *kosen*.
    forms = ["kostet/VVFIN", "kostete/VVFIN", "kosten/VVINF", "gekostet/VVPP", "ausgekostet/VVPP"]
    learner = VocabularyLearner()
    learner.add_trees([make_tree(f"{form}/-/0") for form in forms] * 10)
    counts = learner.induce_verbs()
    assert (counts["kosten"], counts["aus|kosten"]) == (40, 10)
    assert "kosen" not in counts
