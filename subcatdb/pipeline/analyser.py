"""Decodes, parses and tags blocks of input. This code runs in the workers."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from subcatdb.arguments import StrPath
from subcatdb.errors import ModelError
from subcatdb.instances import TaggedSentence
from subcatdb.parsing import (
    Model,
    ParserName,
    load_parser,
    locate_model,
    resolve_model_path,
    select_parser,
)
from subcatdb.progress import Progress, ignore_progress
from subcatdb.readers import Block, Sentence, Skip, decode_block
from subcatdb.tagging import TAGGER_VERSION
from subcatdb.tree import Tree, mark_as_parsed
lazy from subcatdb.tagging import load_network, tag_sentences, tag_trees
lazy from subcatdb.tagging.labeller import load_labeller

UNPARSED_SKIP_REASON = "too long or too deep for the parser"

_GC_ALLOCATION_THRESHOLD = 1_000_000
_LABELLER_CHECKSUM_LENGTH = 12

type _SentenceWithTokenCount = tuple[TaggedSentence, int]


class TaggedBlock(NamedTuple):
    """The tagged and the skipped sentences of one block."""

    sentences: list[TaggedSentence]
    skips: list[Skip]
    token_counts: list[int]
    """The number of tokens in each of `sentences`."""


@dataclass(frozen=True, kw_only=True)
class Analyser:
    """The picklable settings with which any process or machine produces the same analysis."""

    model: Model | None
    """None if all input is already parsed."""
    labeller_path: str | None = None
    explain: bool = False
    relabel: bool = False
    tagger_version: str = TAGGER_VERSION

    def tag_blocks(self, blocks: Iterable[Block]) -> list[TaggedBlock]:
        """Return the analysis of each of `blocks`, using one parser call and one tagger call."""
        if self.tagger_version != TAGGER_VERSION:
            raise ModelError(
                f"A worker has tagger version {TAGGER_VERSION}, but the run started with "
                f"{self.tagger_version}. Install the same version of subcatdb on every machine."
            )
        decoded_blocks = [decode_block(block) for block in blocks]
        trees = [tree for block in decoded_blocks for tree in block.trees]
        sentences = [sentence for block in decoded_blocks for sentence in block.sentences]
        tree_results = self._tag_trees(list(map(mark_as_parsed, trees)) if self.relabel else trees)
        sentence_results = self._tag_sentences(sentences)
        tagged_blocks = []
        for block in decoded_blocks:
            results = [
                *islice(tree_results, len(block.trees)),
                *islice(sentence_results, len(block.sentences)),
            ]
            # A parser returns an empty tree for a sentence that it rejects.
            parser_skips = [
                Skip(UNPARSED_SKIP_REASON, sentence.line)
                for sentence, token_count in results
                if not token_count
            ]
            tagged_blocks.append(
                TaggedBlock(
                    sentences=[sentence for sentence, token_count in results if token_count],
                    skips=block.skips + parser_skips,
                    token_counts=[token_count for _, token_count in results if token_count],
                )
            )
        return tagged_blocks

    def compute_labeller_checksum(self) -> str | None:
        """Return a short checksum of the labeller's weights, or None for the default weights."""
        if self.labeller_path is None:
            return None
        return sha256(Path(self.labeller_path).read_bytes()).hexdigest()[:_LABELLER_CHECKSUM_LENGTH]

    def _tag_trees(self, trees: list[Tree]) -> Iterator[_SentenceWithTokenCount]:
        sentences = tag_trees(trees, self.labeller_path, self.explain) if trees else []
        return zip(sentences, (len(tree.words) for tree in trees), strict=True)

    def _tag_sentences(self, sentences: list[Sentence]) -> Iterator[_SentenceWithTokenCount]:
        if not (sentences and self.model):
            return iter(())
        if self.model.parser is ParserName.BUILTIN:
            network = load_network(resolve_model_path(self.model))
            return zip(*tag_sentences(network, sentences, self.explain), strict=True)
        return self._tag_trees(load_parser(self.model).parse(sentences))


def create_analyser(
    *,
    needs_parser: bool,
    parser: str | None,
    model: StrPath | None,
    labeller: StrPath | None,
    relabel: bool,
    explain: bool = False,
    progress: Progress = ignore_progress,
) -> Analyser:
    """Validate `labeller` and, if `needs_parser`, locate the `model` of `parser`.

    This reports an invalid model before any input is processed. `progress` follows a download.
    """
    labeller_path = None
    if labeller is not None:
        labeller_path = str(Path(labeller).absolute())
        load_labeller(labeller_path)
    return Analyser(
        model=locate_model(select_parser(parser, model, labeller), model, progress)
        if needs_parser
        else None,
        labeller_path=labeller_path,
        explain=explain,
        relabel=relabel,
    )


@contextmanager
def raise_gc_threshold() -> Iterator[None]:
    """Run the cyclic garbage collector less often while the context is active.

    Analysis allocates many small objects and no cycles. The default threshold makes it 20% slower.
    """
    previous_thresholds = gc.get_threshold()
    gc.set_threshold(_GC_ALLOCATION_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*previous_thresholds)
