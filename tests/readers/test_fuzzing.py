"""Property tests: corrupt input raises no unexpected exception and spares the intact records."""

import gzip
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from build.fixtures.corpus_files import WRITERS
from subcatdb.readers import (
    Block,
    InputFormat,
    InvalidSentenceError,
    MultiwordToken,
    SkipReason,
    UdSentence,
    UnreadableFileError,
    convert_ud_sentence,
    decode_block,
    read_text,
)
from subcatdb.readers.conversion.schemes import (
    DEFAULT_FUNCTIONS_BY_RELATION,
    STTS_TAGS,
    TIGER_CATEGORIES,
)
from subcatdb.tagging import tag_trees
from subcatdb.tree import ROOT
from tests.readers import samples

TREEBANK_SIZE = len(samples.PARSED_SENTENCES)
# For each format, a valid text and its sentence count.
SEEDS = {
    InputFormat.TEXT: ("Er kam am 3. Mai. „Wer?“ fragte sie, die es nicht ver-\nstand.\n\nEnde", 3),
    InputFormat.LEIPZIG: ("1\tEr kam.\n2\tSie ging.\n", 2),
    InputFormat.JSONL: ('{"text": "Er kam.\\nSie ging."}\n{"text": "Gut."}\n', 3),
    InputFormat.VERTICAL: (
        "<text>\n<s>\nEr\tPPER\n&amp;\tKON\nkam\tVVFIN\n</s>\nJa\tITJ\n</text>\n",
        2,
    ),
    InputFormat.SDEWAC: ('<year="0"/>\t<source="1"/>\t<error="0"/>\tEr kam .\n<s> Ja . </s>\n', 2),
    InputFormat.WIKIEXTRACTOR: ('<doc id="1" url="u" title="T">\nT\n\nEr kam. Gut.\n</doc>\n', 2),
    InputFormat.CONLL_TEXT: ("1\tEr" + "\t_" * 8 + "\n2\tkam" + "\t_" * 8 + "\n\n", 1),
    InputFormat.CONLLU: (samples.make_conllu(), TREEBANK_SIZE),
    InputFormat.CONLLX: (
        "1\tEr\t_\t_\tPPER\t_\t2\tSB\t_\t_\n2\tkam\t_\t_\tVVFIN\t_\t0\t--\t_\t_\n\n",
        1,
    ),
    InputFormat.CONLL2009: (
        "1\tEr\t_\t_\t_\tPPER\t_\t_\t_\t2\t_\tSB\n2\tkam\t_\t_\t_\tVVFIN\t_\t_\t_\t0\t_\t--\n",
        1,
    ),
    InputFormat.TIGER_XML: (samples.make_tiger_xml(), TREEBANK_SIZE),
    InputFormat.NEGRA: (samples.make_negra(4), TREEBANK_SIZE),
    InputFormat.BRACKETS: (samples.make_brackets(), TREEBANK_SIZE),
}
# Enough valid text that the few corrupt characters cannot justify rejecting a file.
MIN_VALID_CHARACTER_COUNT = 2_000

SYNTAX_CHARACTERS = '\n\t ()<>/"#-_.$&;\\0125\xad\u0308²\0'
INSERTIONS = st.text(SYNTAX_CHARACTERS, max_size=3) | st.text(max_size=3)
# A deletion of the larger length truncates the text.
DELETION_LENGTHS = st.integers(0, 6) | st.just(100_000)
EDITS = st.lists(st.tuples(st.integers(0, 2000), DELETION_LENGTHS, INSERTIONS), max_size=5)
WORDS = st.sampled_from(["es", "zu", "darauf", "dass", "hat", "ist", "gibt", "sich", "in", "Hund"])
TAGS = st.sampled_from(sorted(set(STTS_TAGS.values())))
FUNCTIONS = st.sampled_from(["", "-HD", "-NK", "-AC", "-CJ", "-CD", "-SB", "-OC", "-PH", "-RE"])
PHRASES = st.recursive(
    st.builds("({}{} {})".format, TAGS, FUNCTIONS, WORDS),
    lambda nodes: st.builds(
        "({}{} {})".format,
        st.sampled_from(sorted(set(TIGER_CATEGORIES.values()) - {"ROOT"})),
        FUNCTIONS,
        st.lists(nodes, min_size=1, max_size=4).map(" ".join),
    ),
    max_leaves=10,
)


def apply_edits(text, edits):
    for offset, deletion_length, insertion in edits:
        offset %= len(text) + 1
        text = text[:offset] + insertion + text[offset + deletion_length :]
    return text


def list_texts(decoded):
    return [item.text for item in decoded.sentences + decoded.trees]


def decode_seed(input_format):
    """Return the seed of `input_format` and the texts of its sentences."""
    seed, sentence_count = SEEDS[input_format]
    texts = list_texts(decode_block(Block(input_format, 1, seed)))
    assert len(texts) == sentence_count
    return seed, texts


def read_bytes(content):
    # Hypothesis does not reset function-scoped fixtures such as tmp_path between examples.
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "input")
        path.write_bytes(content)
        return samples.read_file(path)


def has_path_to_root(heads, index):
    for _ in heads:
        index = heads[index]
        if index == ROOT:
            return True
    return False


def assert_well_formed(tree):
    columns = (tree.offsets, tree.tags, tree.heads, tree.labels, tree.lemmas, tree.features)
    assert {len(column) for column in columns} == {len(tree.words)}
    for index, (word, offset) in enumerate(zip(tree.words, tree.offsets, strict=True)):
        assert word
        assert tree.text.startswith(word, offset)
        assert has_path_to_root(tree.heads, index)
    for edge in tree.secondary_edges:
        assert {edge.dependent, edge.head} <= set(range(len(tree.words)))
    assert len(tag_trees([tree])) == 1


@pytest.mark.parametrize("input_format", SEEDS)
@given(edits=EDITS)
def test_decode_block_returns_well_formed_items_for_corrupt_text(input_format, edits):
    seed, _ = decode_seed(input_format)
    text = apply_edits(seed, edits)
    sentences, trees, skips = decode_block(Block(input_format, 1, text))
    assert not (trees if input_format.needs_parser else sentences)
    for tree in trees:
        assert_well_formed(tree)
    assert all(1 <= item.line <= text.count("\n") + 1 for item in sentences + trees + skips)
    assert all(sentence.text == sentence.text.strip() != "" for sentence in sentences)


@pytest.mark.parametrize("input_format", SEEDS)
@given(edits=EDITS)
def test_file_with_corrupt_records_yields_all_intact_sentences(input_format, edits):
    seed, seed_texts = decode_seed(input_format)
    copy_count = MIN_VALID_CHARACTER_COUNT // len(seed) + 1
    content = "\n\n".join([*[seed] * copy_count, apply_edits(seed, edits), seed])
    texts = list_texts(read_bytes(content.encode()))
    assert texts[: copy_count * len(seed_texts)] == seed_texts * copy_count
    assert texts[copy_count * len(seed_texts) :][-len(seed_texts) :] == seed_texts


CORRUPT_SEEDS = st.builds(apply_edits, st.sampled_from([seed for seed, _ in SEEDS.values()]), EDITS)


@given(st.binary(max_size=30) | CORRUPT_SEEDS.map(str.encode))
@example(b"\xff\xfe\x00")
def test_arbitrary_file_is_decoded_or_rejected_with_one_line_reason(content):
    try:
        decoded = read_bytes(content)
    except UnreadableFileError as error:
        assert content.decode(errors="replace") not in [seed for seed, _ in SEEDS.values()]
        assert Path(error.name).name == "input"
        assert len(error.reason.splitlines()) == 1
    else:
        assert not (decoded.sentences and decoded.trees)


@given(st.text("abEr .!?\n„“(-…1", max_size=60))
def test_read_text_preserves_alphanumeric_characters(text):
    output = "".join(list_texts(read_text(text)))
    assert list(filter(str.isalnum, output)) == list(filter(str.isalnum, text))


@given(st.data(), st.integers(1, 9), st.booleans())
def test_ud_conversion_accepts_every_tree_and_rejects_every_cycle(data, word_count, force_tree):
    def draw_column(items):
        return data.draw(st.lists(items, min_size=word_count, max_size=word_count))

    head_ids = draw_column(st.integers(0, word_count))
    if force_tree:
        # Each word depends on one that precedes it in a random topological order.
        order = [0, *data.draw(st.permutations(range(1, word_count + 1)))]
        head_ids = [
            order[head_id % order.index(word_id)] for word_id, head_id in enumerate(head_ids, 1)
        ]
    head_changing_relations = st.sampled_from(["aux", "cop", "case", "conj", "cc", "expl", "ccomp"])
    all_relations = st.sampled_from(sorted(DEFAULT_FUNCTIONS_BY_RELATION))
    has_contraction = force_tree and word_count > 1 and data.draw(st.booleans())
    sentence = UdSentence(
        text="",
        words=draw_column(WORDS),
        lemmas=draw_column(st.sampled_from(["_", "sein", "haben", "geben"])),
        upos=draw_column(st.sampled_from(["VERB", "AUX", "NOUN", "ADP", "PRON", "ADV", "X"])),
        xpos=draw_column(st.just("_") | TAGS),
        features=draw_column(st.sampled_from(["_", "Case=Dat", "VerbForm=Inf"])),
        heads=head_ids,
        relations=draw_column(head_changing_relations | all_relations),
        multiword_tokens=[MultiwordToken(1, 2, "zum")] if has_contraction else [],
    )
    heads = [head_id - 1 for head_id in head_ids]
    if all(has_path_to_root(heads, index) for index in range(word_count)):
        assert_well_formed(convert_ud_sentence(sentence))
    else:
        with pytest.raises(InvalidSentenceError) as error:
            convert_ud_sentence(sentence)
        assert error.value.reason == SkipReason.CYCLE


@given(PHRASES, st.booleans())
def test_phrase_structure_conversion_accepts_every_tree(phrase, is_bare):
    text = re.sub(r"-[A-Z]+ ", " ", phrase) if is_bare else phrase
    [tree] = decode_block(Block(InputFormat.BRACKETS, 1, f"(ROOT {text})")).trees
    assert_well_formed(tree)


FILE_SEEDS = {name: write(samples.RAW_SENTENCES[:3]) for name, write in WRITERS.items()}
FILE_SEEDS["tar"] = gzip.decompress(FILE_SEEDS["tar.gz"])[:2048]
BYTE_EDITS = st.lists(
    st.tuples(
        st.integers(0, 6000),
        DELETION_LENGTHS,
        st.text('\n\t",;[]{}<>&:-`|', max_size=3).map(str.encode) | st.binary(max_size=2),
    ),
    max_size=4,
)


@given(st.sampled_from(sorted(FILE_SEEDS)), BYTE_EDITS)
def test_corrupt_file_of_each_format_is_decoded_or_rejected(name, edits):
    try:
        decoded = read_bytes(apply_edits(FILE_SEEDS[name], edits))
    except UnreadableFileError as error:
        assert edits
        assert len(error.reason.splitlines()) == 1
    else:
        assert all(sentence.text.strip() and sentence.line > 0 for sentence in decoded.sentences)
