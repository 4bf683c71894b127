"""Adds corpora to a lexicon in four steps: scan, plan, analyse and commit."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from functools import partial
from itertools import chain

from subcatdb.arguments import Paths, StrPath, list_paths
from subcatdb.errors import DatabaseError, InputError
from subcatdb.messages import Parameter
from subcatdb.pipeline.analyser import Analyser, create_analyser
from subcatdb.pipeline.batches import (
    BatchItem,
    BatchResult,
    BlockPosition,
    analyse_batch,
    group_into_batches,
    map_batches,
    resolve_job_count,
)
from subcatdb.pipeline.committer import Committer
from subcatdb.pipeline.conflicts import IfChanged
from subcatdb.pipeline.planning import Addition, File, IngestPlan, plan_ingest
from subcatdb.pipeline.scan import ReadPosition, ScannedSource, scan_input
from subcatdb.pipeline.summary import IngestBaseline, IngestSummary, read_baseline, summarise_ingest
from subcatdb.pipeline.verbless import NoVerbError, describe_verbless_file
from subcatdb.progress import Progress, TaskName, ignore_progress
from subcatdb.readers import Source, find_sources
from subcatdb.storage.database import Database
from subcatdb.storage.documents import (
    DEFAULT_CORPUS,
    EMPTY_REVISION,
    Document,
    list_document_ids,
    read_revision,
    serialise_settings,
)
from subcatdb.storage.location import LexiconLocation, resolve_database

DEFAULT_COMMIT_INTERVAL_SECONDS = 30.0

_TASK_NAME = "Ingesting"
_MIN_ELAPSED_SECONDS = 0.001


def ingest(
    paths: Paths,
    db: LexiconLocation = None,
    corpus: str | None = None,
    *,
    input_format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    corpus_column: str | None = None,
    parser: str | None = None,
    model: StrPath | None = None,
    labeller: StrPath | None = None,
    relabel: bool = False,
    dedupe: bool = False,
    if_changed: str = IfChanged.REFUSE,
    jobs: int | None = None,
    scheduler: str | None = None,
    commit_every: float = DEFAULT_COMMIT_INTERVAL_SECONDS,
    progress: Progress = ignore_progress,
) -> IngestSummary:
    """Add `paths` to the subcorpus `corpus` of the lexicon `db`, creating it if necessary.

    `paths` are files, directories, archives or "-" for standard input. Their `input_format`, their
    `encoding` and the `text_column` of a table are detected by default. `corpus_column` takes the
    subcorpus of each row from a column.

    Content that is already stored is skipped, a grown file adds its new part, and an interrupted
    ingest is resumed. `if_changed` is "refuse", "replace" or "keep", and applies to an edited file.
    `dedupe` skips sentences that are already stored. A file of `paths` that has words but no verb
    raises `NoVerbError`, after the other files are stored.

    Raw text is analysed by `parser` with `model`; by default, by the built-in network.
    `labeller` is a weights file from `train`.
    `relabel` treats the trees of the input as parser output and corrects their labels.

    The analysis runs in `jobs` processes, or on the Dask cluster at the address `scheduler`. It is
    committed at least every `commit_every` seconds and reported to `progress`.
    """
    start_time = time.monotonic()
    path_names = list_paths(paths)
    _validate_arguments(path_names, corpus)
    corpus = corpus or DEFAULT_CORPUS
    database = resolve_database(db)
    with database.lock():
        source_scan = find_sources(
            path_names,
            input_format,
            encoding,
            text_column=text_column,
            corpus_column=corpus_column,
            # The system's temporary directory may be small or in memory.
            spool_directory=database.path.parent,
        )
        database.check_writable(progress)
        analyser = create_analyser(
            needs_parser=any(source.needs_parser for source in source_scan.sources),
            parser=parser,
            model=model,
            labeller=labeller,
            relabel=relabel,
            progress=progress,
        )
        job_count = resolve_job_count(jobs, analyser.model)
        scanned_input = scan_input(source_scan, set(path_names), progress)
        sources = scanned_input.sources
        candidates = _create_candidates(sources, corpus, analyser, dedupe)
        plan, revision, baseline = _create_plan(database, sources, candidates, if_changed)
        committer = Committer(database, revision, plan, dedupe, progress)
        batches = group_into_batches(
            item
            for index, addition in plan.additions.items()
            for item in _read_new_blocks(sources[index], candidates[index], addition, corpus)
        )
        results = map_batches(
            partial(analyse_batch, analyser), batches, job_count, scheduler, progress
        )
        try:
            with closing(results):
                committer.commit_batches(
                    _report_progress(results, sources, plan, progress), commit_every
                )
        except KeyboardInterrupt:
            with suppress(DatabaseError):
                committer.commit_pending()
            raise
        verbless_files = _reject_verbless_files(sources, plan, committer.ids_with_verbs)
        has_only_verbless = bool(verbless_files) and not (plan.additions or plan.duplicates)
        if committer.has_committed or not has_only_verbless:
            progress("Compacting", 0, None)
            committer.commit_and_compact(chain.from_iterable(verbless_files.values()))
        failed_sources = [
            source for source in verbless_files if has_only_verbless or source.name in path_names
        ]
        if failed_sources:
            raise NoVerbError(failed_sources, has_stored_others=not has_only_verbless)
        skipped_files = [*scanned_input.skipped_files, *map(describe_verbless_file, verbless_files)]
        with database.read() as connection:
            elapsed_seconds = time.monotonic() - start_time
            return summarise_ingest(connection, plan, baseline, skipped_files, elapsed_seconds)


def _validate_arguments(paths: list[str], corpus: str | None) -> None:
    if not paths:
        raise InputError(t"{Parameter('paths')} must name at least one file or directory.")
    if corpus is not None and not (corpus.strip() and corpus.isprintable()):
        raise InputError(t"{Parameter('corpus')} must be printable and not blank, got {corpus!r}")


def _create_candidates(
    sources: list[ScannedSource], corpus: str, analyser: Analyser, dedupe: bool
) -> list[File]:
    """Return the documents of each of `sources`. The plan assigns the ids."""
    settings = serialise_settings(
        dedupe=dedupe, relabel=analyser.relabel, labeller=analyser.compute_labeller_checksum()
    )
    candidates = []
    for scanned_source in sources:
        model = analyser.model if scanned_source.source.needs_parser else None
        document = Document(
            document_id=0,
            corpus=corpus,
            document=scanned_source.name,
            path=scanned_source.path,
            checksum=scanned_source.checksum,
            input_format=str(scanned_source.source.format),
            parser=str(model.parser) if model else None,
            model=model.name if model else None,
            tagger_version=analyser.tagger_version,
            settings=settings,
            size=scanned_source.character_count,
        )
        corpora = dict.fromkeys(name or corpus for name in scanned_source.corpora)
        candidates.append([document._replace(corpus=name) for name in corpora])
    return candidates


def _create_plan(
    database: Database, sources: list[ScannedSource], candidates: list[File], if_changed: str
) -> tuple[IngestPlan, str, IngestBaseline]:
    """Return the plan for `candidates`, and the revision and counts of `database` before it."""
    sources_by_checksum: dict[str, ScannedSource] = {}
    for source in sources:
        sources_by_checksum.setdefault(source.checksum, source)
    with database.read() if database.path.exists() else nullcontext() as connection:
        plan = plan_ingest(
            connection,
            candidates,
            if_changed,
            {checksum: source.opening for checksum, source in sources_by_checksum.items()},
            lambda checksum: sources_by_checksum[checksum].compute_fingerprints(),
            lambda checksum, document: sources_by_checksum[checksum].find_text_overlap(document),
        )
        if connection is None:
            return plan, EMPTY_REVISION, IngestBaseline()
        return plan, read_revision(connection), read_baseline(connection, plan)


def _locate_new_text(source: ScannedSource, addition: Addition) -> ReadPosition:
    if addition.known_sentence_count:
        return source.locate_sentences(addition.known_sentence_count)
    return ReadPosition(addition.documents[0].position)


def _read_new_blocks(
    source: ScannedSource, candidate: File, addition: Addition, corpus: str
) -> Iterator[BatchItem[BlockPosition]]:
    corpora = (document.corpus for document in candidate)
    documents_by_corpus = dict(zip(corpora, addition.target_documents, strict=True))
    offset, known_sentence_count = _locate_new_text(source, addition)
    for block, end_offset in source.read_blocks(offset):
        document = documents_by_corpus[block.corpus or corpus]
        yield BatchItem(
            BlockPosition(document.document_id, document.corpus, end_offset, known_sentence_count),
            block,
        )
        known_sentence_count = 0


def _reject_verbless_files(
    sources: list[ScannedSource], plan: IngestPlan, ids_with_verbs: set[int]
) -> dict[Source, File]:
    """Remove the new files that have words but no verb from `plan`, and return them."""
    new_ids = set(list_document_ids(plan.new_documents))
    rejected_files = {}
    for index, addition in list(plan.additions.items()):
        ids = set(list_document_ids(addition.documents))
        if sources[index].has_words and ids <= new_ids and ids.isdisjoint(ids_with_verbs):
            rejected_files[sources[index].source] = plan.additions.pop(index).documents
    return rejected_files


def _report_progress(
    results: Iterable[BatchResult],
    sources: list[ScannedSource],
    plan: IngestPlan,
    progress: Progress,
) -> Iterator[BatchResult]:
    """Yield `results`, and call `progress` after the consumer has processed each."""
    additions = [(sources[index], addition) for index, addition in plan.additions.items()]
    total_character_count = sum(source.character_count for source, _ in additions)
    character_count = sum(_locate_new_text(*addition).offset for addition in additions)
    token_count = 0
    start_time = time.monotonic()
    if total_character_count:
        # At least 1, so that the estimate of the remaining time includes the first batch.
        progress(_TASK_NAME, max(character_count, 1), total_character_count)
    for result in results:
        yield result
        character_count += result.character_count
        token_count += sum(result.token_counts_by_position.values())
        tokens_per_second = token_count / max(time.monotonic() - start_time, _MIN_ELAPSED_SECONDS)
        task = TaskName(_TASK_NAME, f"{tokens_per_second:,.0f} tokens/s")
        progress(task, character_count, total_character_count)
