"""Corpus parsing for the scripts that learn from raw text."""

import gc
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from subcatdb.parsing import locate_model
from subcatdb.parsing.spacy_backend import SpacyParser
from subcatdb.readers import decode_block, find_sources
from subcatdb.tree import Tree


def parse_corpus(corpus_path: Path, block_step: int) -> Iterator[list[Tree]]:
    """Yield the trees of every `block_step`-th block of each file in `corpus_path`."""
    # The callers keep millions of counters, which each garbage collection would traverse.
    gc.set_threshold(1_000_000)
    # `TunedParser` is faster, but predicts neither gender nor number.
    parser = SpacyParser(Path(locate_model("spacy").path))
    for source in find_sources([corpus_path]).sources:
        click.echo(source.name, err=True)
        for block in islice(source.read_blocks(), 0, None, block_step):
            yield parser.parse(decode_block(block).sentences)
