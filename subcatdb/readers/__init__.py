"""Corpus readers, which turn raw text into sentences and treebanks into trees.

Reading has two stages. `find_sources` and `Source.read_blocks` do almost no work per sentence,
so one process can feed many workers. `decode_block` does the rest, on any block in any process.
"""

lazy from subcatdb.errors import UnreadableFileError
lazy from subcatdb.readers.blocks import decode_block, read_text, split_text_into_blocks
lazy from subcatdb.readers.conversion.ud import MultiwordToken, UdSentence, convert_ud_sentence
lazy from subcatdb.readers.discovery import SourceScan, find_sources, read_trees
lazy from subcatdb.readers.records import (
    MAX_WORDS,
    Block,
    DecodedText,
    InputFormat,
    InvalidSentenceError,
    Sentence,
    Skip,
    SkippedFile,
    SkipReason,
)
lazy from subcatdb.readers.sources import Source
lazy from subcatdb.readers.streams import STDIN

__all__ = [
    "MAX_WORDS",
    "STDIN",
    "Block",
    "DecodedText",
    "InputFormat",
    "InvalidSentenceError",
    "MultiwordToken",
    "Sentence",
    "Skip",
    "SkipReason",
    "SkippedFile",
    "Source",
    "SourceScan",
    "UdSentence",
    "UnreadableFileError",
    "convert_ud_sentence",
    "decode_block",
    "find_sources",
    "read_text",
    "read_trees",
    "split_text_into_blocks",
]
