import numpy as np
import pytest

from subcatdb.analysis.compositionality.pac import PAC, ConceptTree
from subcatdb.analysis.compositionality.pairs import Feature
from subcatdb.analysis.compositionality.wordnets import load_wordnet
from tests.analysis.compositionality.synthetic_data import (
    CONCEPT_COUNT,
    NOUNS,
    NOUNS_BY_CONCEPT,
    assert_planted_clusters,
    make_pairs,
    make_planted_pairs,
    train_model,
    train_with_restarts,
    write_wordnet,
)


@pytest.fixture
def wordnet(wordnet_path):
    return load_wordnet(wordnet_path)


def find_cut(wordnet, noun_counts):
    """Cut `noun_counts` against a uniform background; return the concepts and smoothed counts."""
    tree = ConceptTree(wordnet, dict.fromkeys(NOUNS, 1))
    leaf_nouns = [tree.names[index] for index in tree.leaf_indices]
    cuts = tree.find_cuts(np.array([[noun_counts.get(noun, 0), 1000] for noun in leaf_nouns]))
    node_indices = np.flatnonzero(cuts.is_in_cut[:, 0] & (cuts.counts[:, 0] > 0.5))
    smoothed_counts = dict(zip(leaf_nouns, cuts.smoothed_leaf_counts[:, 0], strict=True))
    return {tree.names[index] for index in node_indices}, smoothed_counts


def test_pac_recovers_planted_clusters_and_concepts(wordnet):
    pairs = make_planted_pairs("obj")
    model = train_with_restarts(lambda seed: PAC(pairs, CONCEPT_COUNT, seed, wordnet))
    for cluster_index, concept in zip(
        assert_planted_clusters(model), NOUNS_BY_CONCEPT, strict=True
    ):
        (member,) = model.get_top_features(cluster_index, 1)
        assert member.name == f"obj:{concept}"
        assert member.probability > 0.9
        assert set(member.examples.split(", ")) < set(NOUNS_BY_CONCEPT[concept])
    assert model.feature_counts.sum(axis=0) == pytest.approx(model.cluster_sizes, rel=1e-4)


def test_pac_separates_grammatical_functions(wordnet):
    features = [Feature(function, noun) for function in ("obj", "subj") for noun in NOUNS[:6]]
    counts = np.random.default_rng(0).poisson(np.kron(np.eye(2), np.full((5, 6), 9)))
    model = train_model(PAC(make_pairs(counts, features), 2, 0, wordnet))
    top_names = [model.get_top_features(cluster_index, 1)[0].name for cluster_index in (0, 1)]
    assert {name.partition(":")[0] for name in top_names} == {"obj", "subj"}


def test_pac_disambiguates_noun_by_cluster(wordnet):
    wordnet.senses["Holz"].append("cTee")
    pairs = make_planted_pairs(rate=1)
    model = train_with_restarts(lambda seed: PAC(pairs, CONCEPT_COUNT, seed, wordnet))
    (member,) = model.get_top_features(assert_planted_clusters(model)[1], 1)
    assert member.name == "Werkstoff"
    assert member.probability > 0.95


def test_get_top_features_merges_senses_of_one_noun(wordnet):
    wordnet.senses["Holz"].append("cTee")
    counts = np.kron(np.eye(2), np.full((3, 1), 900))[:, [0, 1, 1, 1]]
    pairs = make_pairs(counts, [Feature("", noun) for noun in ("Holz", "Tee", "Kaffee", "Brett")])
    model = train_with_restarts(lambda seed: PAC(pairs, 2, seed, wordnet))
    (member,) = model.get_top_features(int(model.verb_counts[0].argmax()), 9)
    assert member.name == "Holz"
    assert member.probability > 0.99


def test_find_cuts_generalises_sparse_counts_to_unseen_noun(wordnet):
    concepts, smoothed_counts = find_cut(wordnet, dict.fromkeys(NOUNS_BY_CONCEPT["Getränk"][:5], 3))
    assert concepts == {"Getränk"}
    assert smoothed_counts["Bier"] == pytest.approx(2.5, abs=0.01)


@pytest.mark.parametrize(
    ("noun_counts", "expected_concepts"),
    [({"Tee": 300, "Milch": 5}, {"Tee", "Milch"}), (dict.fromkeys(NOUNS, 9), {"(anything)"})],
    ids=["skewed", "uniform"],
)
def test_find_cuts_selects_depth_by_distribution(wordnet, noun_counts, expected_concepts):
    assert find_cut(wordnet, noun_counts)[0] == expected_concepts


def test_concept_tree_keeps_nouns_in_hypernym_cycle(tmp_path):
    hypernyms = {"Tee": "Getränk", "Getränk": "Nahrung", "Nahrung": "Getränk", "Brot": "Nahrung"}
    wordnet = load_wordnet(write_wordnet(tmp_path / "cycle.xml", hypernyms | {"Ding": "Ding"}))
    tree = ConceptTree(wordnet, dict.fromkeys(wordnet.senses, 1))
    assert sorted(tree.names[index] for index in tree.leaf_indices) == sorted(wordnet.senses)
