"""An unknown feature name scores zero without an error, so compare the names with the weights."""

import pytest

from subcatdb.tagging.clauses import find_clauses
from subcatdb.tagging.labeller import load_labeller
from subcatdb.tagging.labeller.features import extract_features
from subcatdb.tree import Origin
from tests.support.trees import make_tree, read_constructions

# The parser's label contradicts the endings, which none of the constructions does.
MISLABELLED_SUBJECT = "Den/ART/nk/2 Hund/NN/sb/3 sieht/VVFIN/-/0 er/PPER/oa/3"
# These features contain a word, which may be missing from the training data.
LEXICAL_PREFIXES = (
    "a head ",
    "end2 ",
    "end3 ",
    "first ",
    "head ",
    "pp head ",
    "pp host is ",
    "pp verb ",
    "s first ",
    "s verb ",
    "verb ",
)
# Combinations of values that are too rare to have a weight. Update these after retraining.
RARE_FEATURES = {
    "dative 3 og",
    "other clause sb active True",
    "other clause sb passive True",
}


@pytest.fixture(scope="module")
def extracted_features():
    notations = [notation for notation, _ in read_constructions()] + [MISLABELLED_SUBJECT]
    return {
        name
        for notation in notations
        for clause in find_clauses(make_tree(notation, Origin.PARSER))
        for names in extract_features(clause)
        for name in names
    }


@pytest.fixture(scope="module")
def weighted_features():
    return set(load_labeller().weights[Origin.PARSER].feature_names)


def test_non_lexical_features_have_weights(extracted_features, weighted_features):
    unknown_features = extracted_features - weighted_features
    assert {
        name for name in unknown_features if not name.startswith(LEXICAL_PREFIXES)
    } == RARE_FEATURES


@pytest.mark.parametrize("prefix", LEXICAL_PREFIXES)
def test_most_lexical_features_have_weights(extracted_features, weighted_features, prefix):
    names = {name for name in extracted_features if name.startswith(prefix)}
    assert len(names & weighted_features) > len(names) / 3


def test_every_weighted_feature_family_is_extracted(extracted_features, weighted_features):
    def collect_families(names):
        return {name.split()[0] for name in names}

    assert collect_families(extracted_features) == collect_families(weighted_features)
