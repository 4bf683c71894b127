import json
import textwrap

import pytest

from subcatdb.readers import SkipReason, blocks, find_sources
from tests.readers import samples
from tests.readers.samples import RAW_SENTENCES, RAW_TEXT

CONTENTS = {
    "sentence per line": RAW_TEXT * 5,
    "single line": " ".join(RAW_SENTENCES * 5),
    "hard-wrapped": textwrap.fill(" ".join(RAW_SENTENCES * 5), 45),
    "unpunctuated": "Der Zug fährt ab\nPeter wartet\n" * 30,
    "leipzig": "".join(f"{index}\t{text}\n" for index, text in enumerate(RAW_SENTENCES * 3)),
    "jsonl": "".join(json.dumps({"text": text}) + "\n" for text in RAW_SENTENCES * 3),
    "vertical": "<s>\nEr\tPPER\nlacht\tVVFIN\n</s>\n" * 30,
    "vertical without markup": "Er\tPPER\nlacht\tVVFIN\n.\t$.\n" * 30,
    "conllu": samples.make_conllu(),
    "tiger-xml": samples.make_tiger_xml(),
    "negra": samples.make_negra(4),
    "brackets": samples.make_brackets(),
    "brackets on one line": samples.make_brackets().replace("\n", " "),
}


@pytest.mark.parametrize("content", CONTENTS.values(), ids=CONTENTS)
def test_decoding_is_independent_of_block_size(content, read_content, write_file, monkeypatch):
    expected = read_content(content)
    assert len(expected.sentences + expected.trees) >= 10
    assert not expected.skips
    monkeypatch.setattr(blocks, "WINDOW_CHARACTER_COUNT", 300)
    for block_size in (7, 61, 300):
        monkeypatch.setattr(blocks, "BLOCK_CHARACTER_COUNT", block_size)
        [source] = find_sources(write_file(content)).sources
        assert len(list(source.read_blocks())) > 1
        assert read_content(content) == expected


def test_line_without_boundary_is_skipped_in_bounded_blocks(write_file, read_content):
    content = RAW_TEXT + "x" * 2_000_000 + "\n" + RAW_TEXT
    [source] = find_sources(write_file(content)).sources
    max_block_size = max(len(block.text) for block in source.read_blocks())
    assert max_block_size <= blocks.BLOCK_CHARACTER_COUNT + blocks.WINDOW_CHARACTER_COUNT
    decoded = read_content(content)
    assert [sentence.text for sentence in decoded.sentences] == RAW_SENTENCES * 2
    assert decoded.skips == [(SkipReason.TOO_LONG, len(RAW_SENTENCES) + 1)]
