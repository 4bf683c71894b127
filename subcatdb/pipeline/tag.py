"""Tags input without a lexicon, producing one row per verb instance."""

import os
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from subcatdb.arguments import Paths, StrPath
from subcatdb.errors import InputError
from subcatdb.instances import Complement, Instance, TaggedSentence
from subcatdb.messages import Parameter
from subcatdb.pipeline.analyser import Analyser, create_analyser, raise_gc_threshold
from subcatdb.pipeline.batches import BatchItem, group_into_batches, map_batches, resolve_job_count
from subcatdb.pipeline.summary import (
    EMPTY_FILE_REASON,
    SkippedSentence,
    SkipStatistics,
    format_skipped_file_notes,
)
from subcatdb.pipeline.verbless import NoVerbError, describe_verbless_file, has_words
from subcatdb.progress import Progress, ignore_progress
from subcatdb.readers import STDIN, SkippedFile, Source, find_sources, split_text_into_blocks
from subcatdb.result import Result

COLUMNS = (
    "line",
    "lemma",
    "frame",
    "base_frame",
    "case_frame",
    "particle",
    "base",
    "voice",
    "document",
    "text",
)
EXPLANATION_COLUMNS = ("complements", "dropped")

_DOCUMENT_INDEX = COLUMNS.index("document")
_PATH_SYNTAX = re.compile(r"^\S*[/\\]|\.\w+\Z")

type Row = tuple[Any, ...]


def tag(
    paths: Paths = STDIN,
    *,
    text: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    parser: str | None = None,
    model: StrPath | None = None,
    labeller: StrPath | None = None,
    relabel: bool = False,
    explain: bool = False,
    jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> Result:
    """Return one row for each verb instance in `paths` or in the German `text`.

    `paths` are files, directories or "-" for standard input. A string of several words that is not
    a path is treated as `text`. `explain` adds the complements and the dropped phrases. The other
    parameters are those of `ingest`. `TagStream` yields the same rows in batches.
    """
    stream = TagStream(
        paths,
        text=text,
        input_format=input_format,
        encoding=encoding,
        text_column=text_column,
        parser=parser,
        model=model,
        labeller=labeller,
        relabel=relabel,
        explain=explain,
        jobs=jobs,
        progress=progress,
    )
    rows = [row for batch in stream.iter_batches() for row in batch]
    return Result(stream.columns, rows, notes=stream.notes)


class TagStream:
    """Computes the rows of `tag` on demand, from the same parameters.

    The constructor validates the input and locates the model. It does not parse.
    """

    def __init__(
        self,
        paths: Paths = STDIN,
        *,
        text: str | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        text_column: str | None = None,
        parser: str | None = None,
        model: StrPath | None = None,
        labeller: StrPath | None = None,
        relabel: bool = False,
        explain: bool = False,
        jobs: int | None = None,
        progress: Progress = ignore_progress,
    ) -> None:
        if text is None and isinstance(paths, str) and _is_literal_text(paths):
            paths, text = STDIN, paths
        if text is not None and paths != STDIN:
            raise InputError(t"Pass either {Parameter('paths')} or {Parameter('text')}, not both.")
        source_scan = find_sources(
            paths if text is None else [], input_format, encoding, text_column=text_column
        )
        self._text = text
        self._sources = source_scan.sources
        self._skipped_files = list(source_scan.skipped_files)
        self._skip_statistics = SkipStatistics()
        self._sources_with_words: dict[str, Source] = {}
        self._analyser = create_analyser(
            needs_parser=text is not None or any(source.needs_parser for source in self._sources),
            parser=parser,
            model=model,
            labeller=labeller,
            relabel=relabel,
            explain=explain,
            progress=progress,
        )
        self._job_count = resolve_job_count(jobs, self._analyser.model)
        self.columns = COLUMNS + EXPLANATION_COLUMNS if explain else COLUMNS
        self.source_count = len(self._sources)

    @property
    def notes(self) -> list[str]:
        """The notes about skipped files and sentences. They are complete after the last batch."""
        return format_skipped_file_notes(self._skipped_files) + self._skip_statistics.format_notes()

    def iter_batches(self) -> Generator[list[Row]]:
        """Yield the rows of each batch, in input order. Closing the generator stops the workers.

        Raise `NoVerbError` at the end if files have words, but none has a verb.
        """
        documents_with_verbs: set[str] = set()
        batches = group_into_batches(self._read_blocks())
        results = map_batches(partial(_tag_batch, self._analyser), batches, self._job_count)
        with closing(results):
            for rows, skipped_sentences in results:
                for sentence in skipped_sentences:
                    self._skip_statistics.add_sentence(sentence)
                documents_with_verbs.update(row[_DOCUMENT_INDEX] for row in rows)
                yield rows
        verbless_sources = [
            source
            for document, source in self._sources_with_words.items()
            if document not in documents_with_verbs
        ]
        # A pipe or `text` often holds a single phrase, for which no row is the right answer.
        if not documents_with_verbs and any(source.path for source in verbless_sources):
            raise NoVerbError(verbless_sources)
        self._skipped_files += map(describe_verbless_file, verbless_sources)

    def _read_blocks(self) -> Iterator[BatchItem[str]]:
        """Yield each block with the name of its document."""
        if self._text is not None:
            for block in split_text_into_blocks(self._text):
                yield BatchItem("text", block)
        for source in self._sources:
            document = "stdin" if source.name == STDIN else source.name
            if source.is_empty:
                self._skipped_files.append(SkippedFile(document, EMPTY_FILE_REASON))
            for block in source.read_blocks():
                if has_words(block.text):
                    self._sources_with_words[document] = source
                yield BatchItem(document, block)


def _is_literal_text(argument: str) -> bool:
    has_several_words = len(argument.split()) > 1
    return has_several_words and not _PATH_SYNTAX.search(argument) and not os.path.lexists(argument)


@raise_gc_threshold()
def _tag_batch(
    analyser: Analyser, batch: list[BatchItem[str]]
) -> tuple[list[Row], list[SkippedSentence]]:
    rows = []
    skipped_sentences = []
    tagged_blocks = analyser.tag_blocks(item.block for item in batch)
    for (document, _), tagged_block in zip(batch, tagged_blocks, strict=True):
        rows += [
            _build_row(document, sentence, instance, analyser.explain)
            for sentence in tagged_block.sentences
            for instance in sentence.instances
        ]
        skipped_sentences += [
            SkippedSentence(document, skip.line, str(skip.reason)) for skip in tagged_block.skips
        ]
    return rows, skipped_sentences


def _build_row(document: str, sentence: TaggedSentence, instance: Instance, explain: bool) -> Row:
    text = sentence.text
    row = (
        sentence.line,
        instance.lemma,
        instance.frame,
        instance.base_frame,
        instance.case_frame,
        instance.particle,
        instance.base,
        str(instance.voice),
        document,
        text,
    )
    if not explain:
        return row
    complements = (_format_complement(complement, text) for complement in instance.complements)
    dropped_phrases = (
        f"{text[phrase.start : phrase.end]} ({phrase.reason})" for phrase in instance.dropped
    )
    return (*row, "; ".join(complements), "; ".join(dropped_phrases))


def _format_complement(complement: Complement, sentence_text: str) -> str:
    """Return a description such as "p:auf.acc = auf den Bus (op)"."""
    slot = str(complement.slot)
    if complement.preposition:
        slot += f":{complement.preposition}"
        if complement.case:
            slot += f".{complement.case}"
    annotations = [complement.label] if complement.label else []
    if not complement.in_frame:
        annotations.append("not in the frame")
    description = f"{slot} = {sentence_text[complement.start : complement.end]}"
    return f"{description} ({', '.join(annotations)})" if annotations else description
