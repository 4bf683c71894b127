from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.frames import INVENTORY, Voice, split_frame
from subcatdb.instances import DroppedPhrase
from subcatdb.tagging import tag_trees
from subcatdb.tree import ROOT, Origin
from tests.support.trees import make_tree, read_constructions

CONSTRUCTIONS = read_constructions()


def tag_single_verb(tree, explain=False):
    (sentence,) = tag_trees([tree], explain=explain)
    (instance,) = sentence.instances
    return instance


@pytest.mark.parametrize(("notation", "expected"), CONSTRUCTIONS, ids=lambda line: line[:30])
def test_tag_trees_assigns_frames_of_construction(notation, expected):
    (sentence,) = tag_trees([make_tree(notation)])
    frames = [f"{instance.lemma} {instance.frame}" for instance in sentence.instances]
    assert "; ".join(frames) == expected


def test_tag_trees_records_complements_outside_frame():
    tree = make_tree(
        "Am/APPRART/mo/3 Montag/NN/nk/1 beschuldigte/VVFIN/-/0 sie/PPER/sb/3 ihn/PPER/oa/3 "
        "vor/APPR/mo/3 den/ART/nk/8 Gästen/NN/nk/6 des/ART/nk/10 Diebstahls/NN/og/3"
    )
    assert [
        (
            complement.slot,
            complement.preposition,
            complement.case,
            complement.head,
            complement.wording,
            tree.text[complement.start : complement.end],
            complement.in_frame,
        )
        for complement in tag_single_verb(tree).complements
    ] == [
        ("p", "an", "dat", "Montag", "am Montag", "Am Montag", False),
        ("n", None, "nom", "sie", None, "sie", True),
        ("a", None, "acc", "er", None, "ihn", True),
        ("p", "vor", "dat", "Gast", "vor den Gästen", "vor den Gästen", True),
        ("g", None, "gen", "Diebstahl", "des Diebstahls", "des Diebstahls", False),
    ]


def test_tag_trees_converts_passive_to_active_slots():
    tree = make_tree(
        "Der/ART/nk/2 Brief/NN/sb/3 wurde/VAFIN/-/0 von/APPR/sbp/6 Anna/NE/nk/4 gelesen/VVPP/oc/3"
    )
    instance = tag_single_verb(tree)
    assert instance.voice is Voice.PASSIVE
    assert [(complement.slot, complement.head) for complement in instance.complements] == [
        ("a", "Brief"),
        ("n", "Anna"),
    ]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("in/APPR/mo/2 die/ART/nk/5 Stadt/NN/nk/3", "np:in.acc"),
        ("in/APPR/mo/2 der/ART/nk/5 Stadt/NN/nk/3", "np:in.dat"),
        ("ins/APPRART/mo/2 Dorf/NN/nk/3", "np:in.acc"),
        ("in/APPR/mo/2 Bonn/NE/nk/3", "np:in"),
    ],
)
def test_case_frame_includes_only_unambiguous_case(phrase, expected):
    tree = make_tree(f"Er/PPER/sb/2 fährt/VVFIN/-/0 {phrase}")
    assert tag_single_verb(tree).case_frame == expected


def test_tag_trees_joins_separated_particle():
    instance = tag_single_verb(make_tree("Er/PPER/sb/2 fing/VVFIN/-/0 an/PTKVZ/svp/2"))
    assert (instance.lemma, instance.particle, instance.base) == ("anfangen", "an", "fangen")
    assert (instance.start, instance.end) == (3, 7)
    assert (instance.particle_start, instance.particle_end) == (8, 10)


def test_tag_trees_treats_unseparated_particle_in_main_clause_as_prefix():
    tree = make_tree("Er/PPER/sb/2 umfährt/VVFIN/-/0 das/ART/nk/4 Dorf/NN/oa/2")
    instance = tag_single_verb(tree)
    assert (instance.lemma, instance.particle, instance.base) == ("umfahren", None, "umfahren")


def test_tag_trees_lists_dropped_phrases_only_with_explain():
    tree = make_tree("Danach/PROAV/mo/2 schlief/VVFIN/-/0 er/PPER/sb/2 drei/CARD/nk/5 Tage/NN/mo/2")
    assert tag_single_verb(tree).dropped == ()
    assert tag_single_verb(tree, explain=True).dropped == (
        DroppedPhrase(0, 6, "linking adverb"),
        DroppedPhrase(18, 27, "adverbial noun phrase"),
    )


@pytest.mark.parametrize(
    ("origin", "word", "lemma", "expected"),
    [
        (Origin.PARSER, "Alter", "alte", "Alter"),
        (Origin.PARSER, "Soldatinnen", "Soldatinn", "Soldatin"),
        (Origin.TREEBANK, "Daten", "Datum", "Datum"),
        (Origin.TREEBANK, "Kinder", "kind", "Kind"),
    ],
)
def test_tag_trees_uses_noun_lemma_only_of_treebank(origin, word, lemma, expected):
    tree = make_tree(f"Er/PPER/sb/2 ehrt/VVFIN/-/0 {word}/NN/oa/2", origin)
    tree.lemmas[2] = lemma
    assert tag_single_verb(tree).complements[-1].head == expected


TOKENS = sorted({token for notation, _ in CONSTRUCTIONS for token in notation.split()})


@st.composite
def generate_tree(draw):
    """Draw words with their tags and labels from the constructions, and attach them at random."""
    tokens = draw(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=14))
    tree = make_tree(" ".join(["und/KON/-/0", *tokens]), draw(st.sampled_from(Origin)))
    indices = draw(st.permutations(range(len(tree.words))))
    for rank, index in enumerate(indices):
        tree.heads[index] = draw(st.sampled_from([ROOT, *indices[:rank]]))
    return tree


@given(st.lists(generate_tree(), min_size=10, max_size=10))
def test_tag_trees_returns_valid_instances_without_modifying_random_trees(trees):
    original_trees = deepcopy(trees)
    for sentence in tag_trees(trees, explain=True):
        for instance in sentence.instances:
            assert instance.base_frame in INVENTORY
            assert split_frame(instance.case_frame).base_frame == instance.base_frame
            for complement in instance.complements:
                assert 0 <= complement.start < complement.end <= len(sentence.text)
    assert trees == original_trees
