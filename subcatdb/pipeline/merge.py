"""The `merge` command, which combines separately built lexicons."""

import json
from array import array
from functools import cache
from pathlib import Path
from typing import NamedTuple

from subcatdb.arguments import Paths, list_paths, parse_choice
from subcatdb.errors import InputError
from subcatdb.messages import Parameter, format_count
from subcatdb.pipeline.conflicts import IfChanged
from subcatdb.pipeline.overlaps import OPENING_SENTENCE_COUNT
from subcatdb.pipeline.planning import Addition, File, IngestPlan, group_by_file, plan_ingest
from subcatdb.progress import Progress, ignore_progress
from subcatdb.result import Result
from subcatdb.storage.compaction import compact_counts
from subcatdb.storage.corrections import apply_corrections, insert_corrections, read_corrections
from subcatdb.storage.database import Database
from subcatdb.storage.deletion import delete_documents
from subcatdb.storage.documents import (
    Document,
    delete_trailing_skips,
    list_document_ids,
    read_documents,
    read_totals,
    serialise_settings,
    update_documents,
)
from subcatdb.storage.edits import Anchor, Correction, IfConflict, collect_anchors
from subcatdb.storage.fingerprints import read_fingerprints, read_openings
from subcatdb.storage.info import get_mixed_analysis_notes
from subcatdb.storage.lexicon import LexiconError
from subcatdb.storage.location import LexiconLocation, resolve_database, resolve_lexicon
from subcatdb.storage.reconciliation import reconcile_corrections
from subcatdb.storage.sql import Connection
from subcatdb.storage.writer import copy_document_rows


class IncompleteSourceError(LexiconError):
    """The source lexicon at `path` contains the incomplete `document`."""

    def __init__(self, path: Path, document: Document) -> None:
        super().__init__(
            path,
            f"The ingest of {document.document} into {path} is unfinished. "
            "Resume it or remove the document, and then merge.",
        )
        self.document = document


class _MergeRow(NamedTuple):
    """The numbers of documents, sentences and instances that one source contributed."""

    source: str
    documents: int
    duplicates: int
    replaced: int
    sentences: int
    instances: int


def merge(
    sources: Paths,
    db: LexiconLocation = None,
    *,
    dedupe: bool = False,
    if_changed: str = IfChanged.REFUSE,
    if_conflict: str = IfConflict.REFUSE,
    progress: Progress = ignore_progress,
) -> Result:
    """Atomically copy the documents of the lexicons `sources` into `db`; return a row per source.

    Documents whose content `db` already contains are skipped, and a grown one adds its new part.
    Duplicate sentences are dropped if `dedupe` is true or the source was ingested with it.
    `if_changed` is "refuse", "replace" or "keep", and
    applies to documents of which `db` has a different version.

    Corrections are copied too. `if_conflict` has the same values, and applies to instances that the
    lexicons have corrected differently.
    """
    conflict_policy = parse_choice(IfConflict, if_conflict, "if_conflict")
    source_paths = [Path(path) for path in list_paths(sources)]
    database = resolve_database(db)
    if not source_paths:
        raise InputError(t"{Parameter('sources')} is empty; pass the lexicons to merge.")
    for source_path in source_paths:
        _check_source(source_path, database)
    can_delete_text = if_changed == IfChanged.REPLACE and database.path.exists()
    with (
        database.lock(),
        database.erasing_transaction()
        if can_delete_text
        else database.transaction(create=True) as target,
    ):
        rows = []
        corrections_by_path: dict[Path, list[Correction]] = {}
        for path in source_paths:
            row, corrections_by_path[path] = _merge_source(
                path, target, dedupe, if_changed, progress
            )
            rows.append(tuple(row))
        progress("Compacting", 0, None)
        notes = _merge_corrections(corrections_by_path, target, conflict_policy)
        compact_counts(target)
        notes += get_mixed_analysis_notes(target)
    return Result(_MergeRow._fields, rows, f"Merged into {database.path}", notes)


def _check_source(path: Path, target: Database) -> None:
    if path.exists() and target.path.exists() and path.samefile(target.path):
        raise InputError(f"{path} is the lexicon to merge into; pass only the other lexicons.")
    source = resolve_lexicon(path)
    if not isinstance(source, Database):
        raise LexiconError(path, f"{path} is a release, which cannot be merged.")
    with source.read() as connection:
        for document in read_documents(connection):
            if not document.is_complete:
                raise IncompleteSourceError(path, document)


def _merge_source(
    source_path: Path, target: Connection, dedupe: bool, if_changed: str, progress: Progress
) -> tuple[_MergeRow, list[Correction]]:
    """Copy the documents of `source_path`. Return their totals, and the source's corrections."""
    with Database(source_path).read_tables() as source:
        corrections = read_corrections(source)
        documents = read_documents(source)
        dedupe = dedupe or all(map(_has_dedupe_setting, documents))
        if dedupe:
            documents = list(map(_add_dedupe_setting, documents))
        _delete_incomplete_copies(target, documents)
        candidates = list(group_by_file(documents).values())
        plan = _plan_merge(source, target, candidates, if_changed)
        plan.apply(target)
        previous_totals = read_totals(target, plan.accepted_documents)
        document_id_map: dict[int, int] = {}
        known_sentence_counts = {}
        for index, addition in plan.additions.items():
            candidate = candidates[index]
            target_ids = list_document_ids(addition.target_documents)
            document_id_map.update(zip(list_document_ids(candidate), target_ids, strict=True))
            if addition.known_sentence_count:
                known_sentence_counts[candidate[0].checksum] = addition.known_sentence_count
                delete_trailing_skips(target, addition.documents)
                update_documents(target, _add_new_tokens(addition, candidate))
        copy_document_rows(
            source,
            target,
            document_id_map,
            known_sentence_counts,
            dedupe=dedupe,
            progress=progress,
            task_name=f"Merging {source_path}",
        )
    totals = read_totals(target, plan.accepted_documents)
    row = _MergeRow(
        source=str(source_path),
        documents=len(plan.additions),
        duplicates=len(plan.duplicates),
        replaced=len(group_by_file(plan.replaced_documents)),
        sentences=totals.sentences - previous_totals.sentences,
        instances=totals.instances - previous_totals.instances,
    )
    return row, corrections


def _merge_corrections(
    corrections_by_path: dict[Path, list[Correction]],
    target: Connection,
    conflict_policy: IfConflict,
) -> list[str]:
    """Add `corrections_by_path` to those of `target`, apply them all, and return notes."""
    notes = []
    changed_anchors: set[Anchor] = set()
    for path, incoming in corrections_by_path.items():
        additions, conflict_notes = reconcile_corrections(
            target, incoming, str(path), conflict_policy
        )
        changed_anchors |= collect_anchors(insert_corrections(target, additions))
        notes += conflict_notes
        if additions:
            notes.append(f"Added {format_count(len(additions), 'correction')} from {path}.")
    apply_corrections(target, changed_anchors)
    return notes


def _plan_merge(
    source: Connection, target: Connection, candidates: list[File], if_changed: str
) -> IngestPlan:
    checksums = [candidate[0].checksum for candidate in candidates]
    openings = dict.fromkeys(checksums, array("Q")) | read_openings(source, OPENING_SENTENCE_COUNT)
    # One query for all files, because each query scans all sentences.
    read_all_fingerprints = cache(lambda: read_fingerprints(source, checksums))
    return plan_ingest(
        target, candidates, if_changed, openings, lambda checksum: read_all_fingerprints()[checksum]
    )


def _add_new_tokens(addition: Addition, candidate: File) -> File:
    """Return the documents of a grown file, with as many tokens in total as `candidate`."""
    documents_by_id = {document.document_id: document for document in addition.documents}
    remaining_count = sum(document.tokens for document in candidate)
    remaining_count -= sum(document.tokens for document in addition.documents)
    for document, target in zip(candidate, addition.target_documents, strict=True):
        added_count = max(0, min(document.tokens - target.tokens, remaining_count))
        documents_by_id[target.document_id] = target._replace(tokens=target.tokens + added_count)
        remaining_count -= added_count
    return list(documents_by_id.values())


def _has_dedupe_setting(document: Document) -> bool:
    return bool(json.loads(document.settings).get("dedupe"))


def _add_dedupe_setting(document: Document) -> Document:
    settings = json.loads(document.settings) | {"dedupe": True}
    return document._replace(settings=serialise_settings(**settings))


def _delete_incomplete_copies(target: Connection, candidates: list[Document]) -> None:
    """Delete the incomplete documents in `target` of which `candidates` have a complete copy."""
    candidate_checksums = {candidate.checksum for candidate in candidates}
    incomplete_copies = [
        document
        for document in read_documents(target)
        if not document.is_complete and document.checksum in candidate_checksums
    ]
    delete_documents(target, incomplete_copies)
