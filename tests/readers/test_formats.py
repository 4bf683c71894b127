import re

import pytest

from subcatdb.readers import Sentence, Skip, SkipReason, find_sources, read_trees
from subcatdb.readers.records import MAX_TREE_DEPTH, MAX_WORDS
from subcatdb.tagging import tag_trees
from tests.readers import samples
from tests.readers.samples import make_conllu_sentence

EXPECTED_FRAMES = [sentence.frames for sentence in samples.PARSED_SENTENCES]
TIGER_XML = samples.make_tiger_xml()
NEGRA_3 = samples.make_negra(3)
BRACKETS = samples.make_brackets()
TREEBANKS = {
    "conllu": ("conllu", samples.make_conllu()),
    "conllu version 1": (
        "conllu",
        samples.make_conllu(renamed_relations=samples.UD_VERSION_1_RELATIONS),
    ),
    "conllu without STTS": ("conllu", samples.make_conllu(with_xpos=False)),
    "tiger-xml": ("tiger-xml", TIGER_XML),
    "tiger-xml on one line": ("tiger-xml", TIGER_XML.replace("\n", "")),
    "negra 3": ("negra", NEGRA_3),
    "negra 4": ("negra", samples.make_negra(4)),
    "brackets": ("brackets", BRACKETS),
    "indented brackets": ("brackets", BRACKETS.replace(" (", "\n  (")),
    "brackets with an empty root": ("brackets", BRACKETS.replace("(ROOT", "(")),
    "brackets without word functions": ("brackets", re.sub(r"-[A-Z]+( [^(])", r"\1", BRACKETS)),
    "bare brackets": ("brackets", samples.make_brackets(with_functions=False)),
}
VALID_RECORD = make_conllu_sentence("Er/er/PRON/PPER/2/nsubj lacht/lachen/VERB/VVFIN/0/root")


def tag_frames(path):
    return [
        " ".join(f"{instance.lemma}={instance.frame}" for instance in sentence.instances)
        for sentence in tag_trees(list(read_trees(path)))
    ]


def make_chain_record(word_count):
    """Return a CoNLL-U record in which each word depends on the previous one."""
    words = (f"Haus/Haus/NOUN/NN/{head_id}/nmod" for head_id in range(word_count))
    return make_conllu_sentence(" ".join(words))


@pytest.mark.parametrize(("input_format", "content"), TREEBANKS.values(), ids=TREEBANKS)
def test_treebank_is_detected_and_yields_expected_frames(input_format, content, write_file):
    [source] = find_sources(write_file(content)).sources
    assert (source.format, source.needs_parser) == (input_format, False)
    assert tag_frames(source.path) == EXPECTED_FRAMES


@pytest.mark.parametrize(
    ("input_format", "row_template"),
    [
        ("conllx", "{id} {word} unknown X {tag} _ {head} {label} _ SpaceAfter=No"),
        ("conllx", "{id} {word} _ {tag} {tag} _ {head} {label} _ _"),
        ("conll2009", "{id} {word} _ _ {tag} _ _ _ {head} _ {label} _ _ _"),
        ("conll2009", "7_{id} {word} _ _ _ {tag} _ _ -1 {head} _ {label} _ _"),
    ],
)
def test_conll_with_tiger_labels_is_detected_and_yields_expected_frames(
    input_format, row_template, read_content, write_file
):
    content = samples.make_tiger_conll(read_content(TIGER_XML).trees, row_template)
    [source] = find_sources(write_file(content)).sources
    assert source.format == input_format
    assert tag_frames(source.path) == EXPECTED_FRAMES


@pytest.mark.parametrize("name", TREEBANKS)
def test_treebank_line_ends_and_unicode_are_normalised(name, read_content):
    _, content = TREEBANKS[name]
    variant = content.replace("\n", "\r\n").replace("ä", "a\u0308").replace("Kaf", "Kaf\xad")
    assert read_content("\ufeff" + variant) == read_content(content)


@pytest.mark.parametrize(
    ("input_format", "content", "expected_lines"),
    [
        ("leipzig", "1\tEr kam am 3. Mai.\n2\tSie ging.\n", [1, 2]),
        ("jsonl", '{"text": "Er kam am 3. Mai."}\n\n{"id": 2, "Text": "Sie ging."}\n', [1, 3]),
        ("jsonl", '{"text": "Er kam am 3. Mai.\\n\\nSie ging."}', [1, 1]),
        (
            "vertical",
            '<text id="a">\n<s>\nEr\tPPER\ter\nkam\tVVFIN\tkommen\nam\tAPPRART\tan\n3.\tADJA\t3.\n'
            "Mai\tNN\tMai\n<g/>\n.\t$.\t.\n</s>\n<s>\nSie\tPPER\tsie\nging\tVVFIN\tgehen\n"
            ".\t$.\t.\n</s>\n</text>\n",
            [2, 11],
        ),
        ("vertical", "Er\nkam\nam\n3.\nMai\n.\nSie\nging\n.\n", [1, 7]),
        ("text", "Er kam am 3. Mai.\nSie ging.", [1, 2]),
    ],
)
def test_unparsed_format_is_detected_and_yields_sentences(
    input_format, content, expected_lines, read_content, write_file
):
    [source] = find_sources(write_file(content)).sources
    assert (source.format, source.needs_parser) == (input_format, True)
    expected = map(Sentence, ["Er kam am 3. Mai.", "Sie ging."], expected_lines, strict=True)
    assert read_content(content).sentences == list(expected)


INVALID_RECORDS = {
    "no root": (VALID_RECORD.replace("\t0\t", "\t1\t"), SkipReason.CYCLE),
    "self-loop": (VALID_RECORD.replace("\t2\tnsubj", "\t1\tnsubj"), SkipReason.CYCLE),
    "head too large": (VALID_RECORD.replace("\t2\tnsubj", "\t9\tnsubj"), SkipReason.INVALID_HEAD),
    "head not numeric": (VALID_RECORD.replace("\t2\tnsubj", "\tx\tnsubj"), SkipReason.INVALID_HEAD),
    "truncated row": (VALID_RECORD[:-18] + "\n\n", SkipReason.MALFORMED_ROW),
    "gap in ids": (VALID_RECORD.replace("2\tlacht", "3\tlacht"), SkipReason.MALFORMED_ROW),
    "missing rows": ("# text = Er lacht über dich.\n" + VALID_RECORD, SkipReason.MALFORMED_ROW),
    "no heads": (re.sub(r"\t\d\t\w+", "\t_\t_", VALID_RECORD), SkipReason.NO_PARSE),
    "too deep": (make_chain_record(MAX_TREE_DEPTH + 1), SkipReason.TOO_DEEP),
    "too long": (make_chain_record(MAX_WORDS + 1), SkipReason.TOO_LONG),
}


@pytest.mark.parametrize(("record", "reason"), INVALID_RECORDS.values(), ids=INVALID_RECORDS)
def test_invalid_conll_record_is_skipped_with_its_line(record, reason, read_content):
    decoded = read_content(VALID_RECORD + record + VALID_RECORD)
    assert decoded.skips == [Skip(reason, 4)]
    assert [tree.line for tree in decoded.trees] == [1, 4 + record.count("\n")]


@pytest.mark.parametrize(
    ("content", "replacement", "expected_skip"),
    [
        (TIGER_XML, ('idref="3"', 'idref="99"'), Skip(SkipReason.INVALID_HEAD, 3)),
        (TIGER_XML, ("</graph></s>", "</gra"), Skip(SkipReason.MALFORMED_RECORD, 3)),
        (NEGRA_3, ("S\t--\t--\t0", "S\t--\tOC\t501"), Skip(SkipReason.CYCLE, 2)),
        (NEGRA_3, ("#EOS 1", ""), Skip(SkipReason.MALFORMED_RECORD, 2)),
        (NEGRA_3, ("\tNN\t--\tNK\t501", ""), Skip(SkipReason.MALFORMED_ROW, 2)),
        (BRACKETS, (" ($. .))", ""), Skip(SkipReason.MALFORMED_RECORD, 1)),
        (BRACKETS, ("(ROOT", "(S " * 100_000), Skip(SkipReason.TOO_DEEP, 1)),
    ],
    ids=range(7),
)
def test_invalid_phrase_structure_is_the_only_skip(
    content, replacement, expected_skip, read_content
):
    decoded = read_content(content.replace(*replacement, 1))
    assert decoded.skips == [expected_skip]
    assert len(decoded.trees) == len(samples.PARSED_SENTENCES) - 1


def test_empty_brackets_are_skipped_as_unparsed(read_content):
    assert read_content("(())\n" + BRACKETS).skips == [Skip(SkipReason.NO_PARSE, 1)]


def test_tiger_xml_sentences_with_entities_are_skipped(read_content, write_file):
    entity_uri = write_file("Inhalt", "entity.txt").as_uri()
    doctype = f'<!DOCTYPE corpus [<!ENTITY a "Frau"><!ENTITY b SYSTEM "{entity_uri}">]>'
    xml = TIGER_XML.replace("<corpus>", doctype + "<corpus>")
    xml = xml.replace('"Frau" pos', '"&a;" pos')
    xml = xml.replace('<t id="4" word="den"', '&b;<t id="4" word="den"')
    decoded = read_content(xml)
    assert [skip.reason for skip in decoded.skips] == [SkipReason.XML_ENTITY] * 2
    assert decoded.trees == read_content(TIGER_XML).trees[2:]


def test_tiger_xml_is_read_in_declared_encoding(read_content):
    xml = TIGER_XML.replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert read_content(xml.encode("latin-1")) == read_content(TIGER_XML)


def test_tiger_xml_character_references_are_normalised(read_content):
    assert read_content(TIGER_XML.replace("ä", "a&#776;")) == read_content(TIGER_XML)
