"""Commits analysed batches together with the positions that they reach in their documents."""

import time
from collections.abc import Callable, Iterable

from subcatdb.errors import DatabaseError
from subcatdb.messages import Parameter
from subcatdb.pipeline.batches import BatchResult
from subcatdb.pipeline.planning import IngestPlan
from subcatdb.progress import Progress
from subcatdb.storage.compaction import compact_counts, merge_counts_if_due
from subcatdb.storage.corrections import apply_corrections
from subcatdb.storage.database import Database
from subcatdb.storage.deletion import delete_documents
from subcatdb.storage.documents import (
    Document,
    delete_trailing_skips,
    list_document_ids,
    read_revision,
    update_documents,
)
from subcatdb.storage.sql import Connection
from subcatdb.storage.writer import append_batches

FIRST_COMMIT_INTERVAL_SECONDS = 4.0
"""A commit has a fixed cost, so the interval grows from this value to the caller's maximum."""

COMMIT_INTERVAL_GROWTH_FACTOR = 3
MAX_PENDING_BYTE_COUNT = 100_000_000

COMMIT_LOCK_TIMEOUT_SECONDS = 300.0
"""How long a running ingest waits for other processes to close the file."""

INTERRUPT_LOCK_TIMEOUT_SECONDS = 1.0


class LexiconReplacedError(DatabaseError):
    """The lexicon file does not hold the revision that the ingest last committed."""


class Committer:
    """Writes the batches of `plan` to `database`, which must be at `revision`.

    The lexicon is neither created nor changed before the first commit. If `dedupe` is set, repeated
    sentences are skipped. `progress` is called while a commit waits for the file lock.
    """

    def __init__(
        self, database: Database, revision: str, plan: IngestPlan, dedupe: bool, progress: Progress
    ) -> None:
        self._database = database
        self._revision = revision
        self._plan = plan
        self._is_plan_applied = False
        self._dedupe = dedupe
        self._progress = progress
        self._documents_by_id = {
            document.document_id: document for document in plan.accepted_documents
        }
        self._additions_by_checksum = {
            addition.documents[0].checksum: addition for addition in plan.additions.values()
        }
        self._advanced_checksums: set[str] = set()
        self.ids_with_verbs: set[int] = set()
        """The documents in which the batches so far have a verb."""
        self._pending_batches: list[BatchResult] = []

    def commit_batches(self, batches: Iterable[BatchResult], max_interval_seconds: float) -> None:
        """Commit `batches` as they arrive, at least every `max_interval_seconds`.

        The last batches remain pending until `commit_and_compact` or `commit_pending` is called.
        """
        interval_seconds = min(FIRST_COMMIT_INTERVAL_SECONDS, max_interval_seconds)
        deadline = time.monotonic() + interval_seconds
        pending_byte_count = 0
        for batch in batches:
            self._pending_batches.append(batch)
            self.ids_with_verbs |= batch.ids_with_verbs
            pending_byte_count += batch.rows.byte_count
            if time.monotonic() >= deadline or pending_byte_count > MAX_PENDING_BYTE_COUNT:
                self._run_transaction(merge_counts_if_due)
                interval_seconds = min(
                    COMMIT_INTERVAL_GROWTH_FACTOR * interval_seconds, max_interval_seconds
                )
                deadline = time.monotonic() + interval_seconds
                pending_byte_count = 0

    @property
    def has_committed(self) -> bool:
        """Whether the lexicon has been changed."""
        return self._is_plan_applied

    def commit_and_compact(self, rejected_documents: Iterable[Document] = ()) -> None:
        """Commit the pending batches, delete `rejected_documents` and compact, all atomically."""

        def finish(connection: Connection) -> None:
            ids = list_document_ids(rejected_documents)
            delete_documents(connection, [self._documents_by_id[key] for key in ids])
            apply_corrections(connection)
            compact_counts(connection)

        self._run_transaction(finish)

    def commit_pending(self) -> None:
        """Commit the pending batches after an interrupt, with a short lock timeout."""
        if self._pending_batches:
            self._run_transaction(timeout=INTERRUPT_LOCK_TIMEOUT_SECONDS)

    def _run_transaction(
        self,
        finish: Callable[[Connection], None] | None = None,
        timeout: float = COMMIT_LOCK_TIMEOUT_SECONDS,
    ) -> None:
        # Cleared first, because an interrupted commit may have succeeded and must not be repeated.
        batches, self._pending_batches = self._pending_batches, []
        deletes_text = self._plan.replaced_documents and not self._is_plan_applied
        if deletes_text and self._database.path.exists():
            transaction = self._database.erasing_transaction(timeout, self._progress)
        else:
            transaction = self._database.transaction(True, timeout, self._progress)
        with transaction as connection:
            if read_revision(connection) != self._revision:
                raise LexiconReplacedError(
                    t"{self._database.path} was moved, deleted or replaced during the ingest. To "
                    t"resume, run the command again with the lexicon's path as {Parameter('db')}."
                )
            if not self._is_plan_applied:
                self._plan.apply(connection)
                self._is_plan_applied = True
            self._advance_documents(connection, batches)
            append_batches(connection, [batch.rows for batch in batches], self._dedupe)
            self._revision = read_revision(connection)
            if finish:
                finish(connection)

    def _advance_documents(self, connection: Connection, batches: list[BatchResult]) -> None:
        """Store the positions that `batches` reach.

        A grown file gets its new checksum only with its first new sentences, because a position
        cannot point into a block.
        """
        end_offsets_by_checksum = {}
        for batch in batches:
            for position, token_count in batch.token_counts_by_position.items():
                document = self._documents_by_id[position.document_id]
                self._documents_by_id[document.document_id] = document._replace(
                    tokens=document.tokens + token_count
                )
                end_offsets_by_checksum[document.checksum] = position.end_offset
        advanced_documents = []
        for checksum, end_offset in end_offsets_by_checksum.items():
            addition = self._additions_by_checksum[checksum]
            if addition.known_sentence_count and checksum not in self._advanced_checksums:
                delete_trailing_skips(connection, addition.documents)
            for document_id in list_document_ids(addition.documents):
                document = self._documents_by_id[document_id]._replace(position=end_offset)
                self._documents_by_id[document_id] = document
                advanced_documents.append(document)
        self._advanced_checksums.update(end_offsets_by_checksum)
        update_documents(connection, advanced_documents)
