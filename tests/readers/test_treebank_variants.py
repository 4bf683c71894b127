from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subcatdb.readers import InvalidSentenceError
from subcatdb.readers.formats.conll import (
    has_heads,
    parse_conll,
    parse_conll2009,
    parse_conll_text,
    read_header,
)
from subcatdb.readers.formats.constituency import parse_brackets
from subcatdb.tree import ROOT, Origin
from tests.readers.samples import make_conllu_sentence

PLUS_HEADER = "# global.columns = ID FORM HEAD DEPREL UPOS PARSEME:MWE\n"
PLUS_RECORD = "1\tAnna\t2\tnsubj\tPROPN\t*\n2\tlacht\t0\troot\tVERB\t*"
INDEXED_TREE = "(ROOT (S (VP-OC (NN-OA 0=Tee) (VVPP-HD 3=gekocht)) (VAFIN-HD 1=hat) (NE-SB 2=Jo)))"
CONLL2009_RECORD = "1\tAnna\t_\t_\t_\tNE\t_\t_\t{}\t_\t_\n2\tlacht\t_\t_\t_\tVVFIN\t_\t_\t{}\t_\t_"


def convert_ud_words(ud_words):
    return parse_conll(make_conllu_sentence(ud_words).strip(), 1)


@pytest.mark.parametrize(
    ("ud_words", "expected_labels"),
    [
        ("heißt/heißen/VERB/_/0/root Jo/Jo/PROPN/_/1/xcomp", "root pd"),
        ("wirkt/wirken/VERB/_/0/root müde/müde/ADJ/_/1/xcomp", "root pd"),
        ("gilt/gelten/VERB/_/0/root als/als/SCONJ/_/3/mark Held/Held/NOUN/_/1/xcomp", "root cm mo"),
        ("gilt/gelten/VERB/_/0/root als/als/CCONJ/_/3/cc Held/Held/NOUN/_/1/xcomp", "root cm mo"),
        (
            "bedarf/bedürfen/VERB/_/0/root der/der/DET/_/3/det Ruhe/Ruhe/NOUN/_/1/obj/Case=Gen",
            "root nk og",
        ),
        (
            "sucht/suchen/VERB/_/0/root die/der/DET/_/3/det Ruhe/Ruhe/NOUN/_/1/obj/Case=Gen",
            "root nk oa",
        ),
        ("fragt/fragen/VERB/_/0/root ihn/er/PRON/_/1/iobj das/der/PRON/_/1/obj", "root oa oa2"),
        ("stört/stören/VERB/_/0/root uns/wir/PRON/_/1/iobj/Case=Acc", "root oa"),
        ("hilft/helfen/VERB/_/0/root ihm/er/PRON/_/1/iobj/Case=Acc", "root da"),
    ],
)
def test_parse_conll_labels_ud_complements(ud_words, expected_labels):
    assert convert_ud_words(ud_words).labels == expected_labels.split()


@pytest.mark.parametrize(
    ("marker", "clause_relation", "expected"),
    [
        ("woran/woran/ADV/_/3/advmod", "ccomp", ("PWAV", "mo")),
        ("daran/daran/ADV/_/3/advmod", "ccomp", ("PROAV", "mo")),
        ("wieso/wieso/SCONJ/_/3/mark", "ccomp", ("PWAV", "mo")),
        ("wie/wie/SCONJ/KOUS/3/mark", "ccomp", ("PWAV", "mo")),
        ("wie/wie/SCONJ/KOUS/3/mark", "advcl", ("KOUS", "cp")),
    ],
)
def test_parse_conll_tags_ud_adverbs(marker, clause_relation, expected):
    tree = convert_ud_words(f"sag/sagen/VERB/_/0/root {marker} liegt/_/VERB/_/1/{clause_relation}")
    assert (tree.tags[1], tree.labels[1]) == expected


@pytest.mark.parametrize(("lemma", "expected"), [("fällen", "fällen"), ("fallen|fällen", "")])
def test_parse_conll_keeps_only_unambiguous_verb_lemma(lemma, expected):
    assert convert_ud_words(f"fällt/{lemma}/VERB/VVFIN/0/root").lemmas == [expected]


def test_parse_conll_nests_flat_prepositional_phrase():
    words = ["nur ADV 2 MO", "an APPR 0 ROOT", "das ART 2 NK", "Tor NN 2 NK", "Roms NE 2 AG"]
    record = "\n".join(
        f"{word_id}\t{form}\t_\t{tag}\t{tag}\t_\t{head}\t{label}"
        for word_id, (form, tag, head, label) in enumerate(map(str.split, words), 1)
    )
    assert parse_conll(record, 1).heads == [1, ROOT, 3, 1, 3]


def test_parse_conll_reads_columns_declared_in_header():
    header = read_header(f"{PLUS_HEADER}# sent_id = 1\n{PLUS_RECORD}")
    tree = parse_conll(PLUS_RECORD, 1, header)
    assert (tree.text, tree.tags, tree.labels) == ("Anna lacht", ["NE", "VVFIN"], ["sb", "root"])
    assert tree.origin == Origin.TREEBANK


def test_parse_conll_marks_trees_of_generator_as_parsed():
    header = read_header(f"{PLUS_HEADER}# generator = UDPipe 2\n{PLUS_RECORD}")
    assert parse_conll(PLUS_RECORD, 1, header).origin == Origin.PARSER


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("_\t2\t_\tSB", "_\t0\t_\t--"), Origin.PARSER),
        (("2\t_\tSB\t_", "0\t_\t--\t_"), Origin.TREEBANK),
    ],
)
def test_parse_conll2009_marks_predicted_columns_as_parsed(cells, expected):
    record = CONLL2009_RECORD.format(*cells)
    assert has_heads(record)
    assert parse_conll2009(record, 1).origin == expected


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (make_conllu_sentence("zum=zu/_/_/_/_/_ dem/_/_/_/_/_ Tor/_/_/_/_/_").strip(), "zum Tor"),
        ("# text = Anna lacht[1].\n1\tAnna" + "\t_" * 8, "Anna lacht."),
        ("# global.columns = FORM UPOS\nAnna\tPROPN\nlacht\tVERB", "Anna lacht"),
        (CONLL2009_RECORD.format(*["_\t_\t_\t_"] * 2), "Anna lacht"),
    ],
)
def test_parse_conll_text_reads_record_without_heads(record, expected):
    assert not has_heads(record)
    assert parse_conll_text(record, 3, read_header(record)) == (expected, 3)


@pytest.mark.parametrize(
    "record",
    [
        INDEXED_TREE,
        INDEXED_TREE + "\ta comment",
        "(S (VP-OC (NN-OA 0) (VVPP-HD 3)) (VAFIN-HD 1) (NE-SB 2))\tTee hat Jo gekocht",
    ],
)
def test_parse_brackets_orders_indexed_words(record):
    tree = parse_brackets(record, 1)
    assert (tree.text, tree.heads) == ("Tee hat Jo gekocht", [3, ROOT, 1, 1])
    assert tree.labels == ["oa", "root", "sb", "oc"]


def test_parse_brackets_rejects_repeated_word_index():
    with pytest.raises(InvalidSentenceError):
        parse_brackets(INDEXED_TREE.replace("3=", "2="), 1)


EDIT = st.tuples(st.integers(0, 120), st.integers(0, 6), st.text("\t\n _-=()019#ID", max_size=3))


@settings(max_examples=300, derandomize=True)
@given(st.sampled_from([PLUS_HEADER + PLUS_RECORD, INDEXED_TREE]), st.lists(EDIT, max_size=3))
def test_parsers_return_consistent_tree_or_skip_for_corrupt_record(record, edits):
    for start, length, replacement in edits:
        record = record[:start] + replacement + record[start + length :]
    header = read_header(record)
    assert has_heads(record) in (True, False)
    with suppress(InvalidSentenceError):
        sentence = parse_conll_text(record, 1, header)
        assert sentence is None or sentence.text
    with suppress(InvalidSentenceError):
        tree = parse_brackets(record, 1) if record[0] == "(" else parse_conll(record, 1, header)
        assert tree is None or len(tree.words) == len(tree.heads) == len(tree.tags)
