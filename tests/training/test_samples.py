import pytest

from subcatdb.tagging.clauses import NO_COMPLEMENT
from subcatdb.tagging.labeller import load_labeller
from subcatdb.training.gold import GoldSentence, parse_instances
from subcatdb.training.samples import align_samples, infer_samples, remove_functions
from subcatdb.tree import Origin
from tests.support.trees import make_tree


def test_align_samples_recovers_removed_functions():
    gold_tree = make_tree("Den/ART/nk/2 Brief/NN/oa/3 liest/VVFIN/-/0 er/PPER/sb/3")
    bare_tree = remove_functions(gold_tree)
    assert (bare_tree.labels, bare_tree.origin) == (["nk", "", "", ""], Origin.BARE)
    (sample,) = align_samples(gold_tree, bare_tree)
    assert sample.labels == ["oa", "sb"]


@pytest.mark.parametrize(
    ("gold", "expected_label"), [("lesen nap:in", "mo"), ("lesen na", NO_COMPLEMENT)]
)
def test_infer_samples_labels_phrases_to_match_gold_frame(gold, expected_label):
    notation = "Er/PPER/sb/2 liest/VVFIN/-/0 Briefe/NN/oa/2 im/APPRART/mnr/3 Zug/NN/nk/4"
    tree = make_tree(notation, Origin.PARSER)
    gold_sentence = GoldSentence(tree.text, 1, parse_instances(gold))
    (sample,) = infer_samples(load_labeller(), gold_sentence, tree)
    assert sample.labels == ["sb", "oa", expected_label]
