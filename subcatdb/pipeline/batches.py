"""Groups blocks of input into batches, and distributes the batches to workers."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.parsing import Model, ParserName
from subcatdb.pipeline.analyser import Analyser, TaggedBlock, raise_gc_threshold
from subcatdb.progress import Progress, ignore_progress
from subcatdb.readers import Block
lazy from subcatdb.pipeline.dask_executor import map_on_cluster
lazy from subcatdb.pipeline.process_pool import map_in_processes
lazy from subcatdb.storage.rows import Passage, RowBatch, build_row_batch

BATCH_CHARACTER_COUNT = 150_000
"""The minimum size of a batch of raw text. It amortises the fixed cost of a parser call."""

TREEBANK_CHARACTER_WEIGHT = 0.2
"""The cost of a character of a treebank, relative to one of raw text."""

MAX_DEFAULT_JOB_COUNT = 4
"""This many workers and the main process use less than 3 GB together."""


class BatchItem[Context](NamedTuple):
    """A `block`, and the `context` that identifies its source to the caller."""

    context: Context
    block: Block


class BlockPosition(NamedTuple):
    """The document of a block, and the character offset at which the block ends."""

    document_id: int
    corpus: str
    end_offset: int
    known_sentence_count: int = 0
    """How many sentences at the start of the block are already stored."""


class BatchResult(NamedTuple):
    """The `rows` to store for a batch, and the progress that they represent."""

    rows: RowBatch
    token_counts_by_position: dict[BlockPosition, int]
    """One entry for each block, in input order."""
    character_count: int
    ids_with_verbs: set[int]
    """The documents in which the batch found a verb."""


def group_into_batches[Context](
    items: Iterable[BatchItem[Context]],
) -> Iterator[list[BatchItem[Context]]]:
    """Yield consecutive `items` in batches.

    A run that resumes at a batch boundary produces the same later boundaries, and therefore the
    same parses.
    """
    batch = []
    weighted_size = 0.0
    for item in items:
        batch.append(item)
        weight = 1 if item.block.format.needs_parser else TREEBANK_CHARACTER_WEIGHT
        weighted_size += weight * len(item.block.text)
        if weighted_size >= BATCH_CHARACTER_COUNT:
            yield batch
            batch, weighted_size = [], 0
    if batch:
        yield batch


@raise_gc_threshold()
def analyse_batch(analyser: Analyser, batch: list[BatchItem[BlockPosition]]) -> BatchResult:
    """Tag `batch` with `analyser` and convert it to rows for storage. This runs in a worker."""
    passages = []
    token_counts_by_position = {}
    tagged_blocks = analyser.tag_blocks(item.block for item in batch)
    for (position, _), tagged_block in zip(batch, tagged_blocks, strict=True):
        if position.known_sentence_count:
            tagged_block = _drop_sentences(tagged_block, position.known_sentence_count)
        passages.append(
            Passage(
                document_id=position.document_id,
                corpus=position.corpus,
                sentences=tagged_block.sentences,
                skips=[(skip.line, str(skip.reason)) for skip in tagged_block.skips],
            )
        )
        token_counts_by_position[position] = sum(tagged_block.token_counts)
    return BatchResult(
        rows=build_row_batch(passages),
        token_counts_by_position=token_counts_by_position,
        character_count=sum(len(item.block.text) for item in batch),
        ids_with_verbs={
            passage.document_id
            for passage in passages
            if any(sentence.instances for sentence in passage.sentences)
        },
    )


def _drop_sentences(block: TaggedBlock, sentence_count: int) -> TaggedBlock:
    last_line = max((sentence.line for sentence in block.sentences[:sentence_count]), default=0)
    return TaggedBlock(
        sentences=block.sentences[sentence_count:],
        skips=[skip for skip in block.skips if skip.line > last_line],
        token_counts=block.token_counts[sentence_count:],
    )


def resolve_job_count(jobs: int | None, model: Model | None) -> int:
    """Validate and return `jobs`, or return the default for `model` if it is None."""
    if jobs is not None:
        if jobs < 1:
            raise InputError(t"{Parameter('jobs')} must be at least 1, got {jobs}")
        return jobs
    if model and model.parser == ParserName.STANZA:
        return 1  # Each process would load gigabytes of weights and compete for the GPU.
    return min(os.process_cpu_count() or 1, MAX_DEFAULT_JOB_COUNT)


def map_batches[T, R](
    function: Callable[[T], R],
    batches: Iterator[T],
    job_count: int,
    scheduler: str | None = None,
    progress: Progress = ignore_progress,
) -> Generator[R]:
    """Yield `function(batch)` for each of `batches`, in order. Closing the generator cancels it.

    The calls run on the Dask cluster at `scheduler` if it is given, and otherwise in `job_count`
    worker processes. One job or a single batch runs in this process.
    """
    first_batches = list(islice(batches, 2))
    batches = chain(first_batches, batches)
    if scheduler and first_batches:
        yield from map_on_cluster(function, batches, scheduler, progress)
    elif job_count == 1 or len(first_batches) < 2:
        yield from map(function, batches)
    else:
        yield from map_in_processes(function, batches, job_count)
