"""The summary of an ingest, and the notes about skipped files and sentences."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import sub
from typing import NamedTuple

from subcatdb.messages import Message, format_count
from subcatdb.readers import SkippedFile
from subcatdb.result import Result
lazy from subcatdb.pipeline.planning import Addition, Duplicate, IngestPlan
lazy from subcatdb.storage.documents import Document, read_skips, read_totals
lazy from subcatdb.storage.info import get_mixed_analysis_notes
lazy from subcatdb.storage.sql import Connection

EMPTY_FILE_REASON = "is empty"

MAX_EXAMPLE_COUNT = 5
"""How many skipped sentences or files the notes list for each reason."""

_REASON_KEY_WORD_COUNT = 3


class SkippedSentence(NamedTuple):
    """The location of a sentence that was not tagged, and the reason."""

    document: str
    line: int
    reason: str


@dataclass
class SkipStatistics:
    """The `counts` of skipped sentences by reason, and the first `examples` of each reason."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: list[SkippedSentence] = field(default_factory=list)

    def add_sentence(self, sentence: SkippedSentence) -> None:
        """Count `sentence`, and keep it as an example if its reason has too few."""
        self.counts[sentence.reason] += 1
        if self.counts[sentence.reason] <= MAX_EXAMPLE_COUNT:
            self.examples.append(sentence)

    def format_notes(self) -> list[str]:
        """Return one note for each reason, the most frequent first."""
        notes = []
        for reason, count in self.counts.most_common():
            locations = [
                f"{example.document}:{example.line}"
                for example in self.examples
                if example.reason == reason
            ]
            if count > len(locations):
                locations.append("…")
            notes.append(
                f"Skipped {format_count(count, 'sentence')} ({reason}): {', '.join(locations)}"
            )
        return notes


@dataclass(kw_only=True)
class IngestSummary:
    """The result of `ingest`. It counts all of a resumed file, and the new part of a grown one."""

    documents: int
    tokens: int
    sentences: int
    instances: int
    seconds: float
    skipped: SkipStatistics
    passed_over: list[SkippedFile]
    """The files that were not ingested, each with the reason."""
    notes: list[str]

    def to_result(self) -> Result:
        """Return the counts as a table with one row."""
        row = {
            "documents": self.documents,
            "tokens": self.tokens,
            "sentences": self.sentences,
            "instances": self.instances,
            "skipped": self.skipped.counts.total(),
            "seconds": round(self.seconds, 2),
        }
        return Result(tuple(row), [tuple(row.values())], notes=self.notes)

    def _repr_html_(self) -> str:
        return self.to_result()._repr_html_()


@dataclass
class IngestBaseline:
    """The counts that the grown files of an ingest had before it."""

    totals: tuple[int, int, int] = (0, 0, 0)
    skip_counts: Counter[str] = field(default_factory=Counter)


def read_baseline(connection: Connection, plan: IngestPlan) -> IngestBaseline:
    """Return the counts of the grown files of `plan` in the unchanged lexicon at `connection`."""
    documents = [
        document
        for addition in plan.additions.values()
        if addition.known_sentence_count
        for document in addition.documents
    ]
    return IngestBaseline(
        read_totals(connection, documents), _read_skip_statistics(connection, documents).counts
    )


def summarise_ingest(
    connection: Connection,
    plan: IngestPlan,
    baseline: IngestBaseline,
    skipped_files: list[SkippedFile],
    seconds: float,
) -> IngestSummary:
    """Summarise the completed `plan`, which took `seconds`, from the lexicon at `connection`.

    The counts exclude `baseline`. The duplicates of `plan` are reported after `skipped_files`.
    """
    documents = plan.accepted_documents
    tokens, sentences, instances = map(
        sub, read_totals(connection, documents), baseline.totals, strict=True
    )
    skip_statistics = _read_skip_statistics(connection, documents)
    skip_statistics.counts -= baseline.skip_counts
    skipped_files = [*skipped_files, *map(_describe_duplicate, plan.duplicates)]
    continuation_notes = list(filter(None, map(_describe_continuation, plan.additions.values())))
    replacement_notes = [
        f"Replaced the old version of {name}."
        for name in dict.fromkeys(document.document for document in plan.replaced_documents)
    ]
    return IngestSummary(
        documents=len(plan.additions),
        tokens=tokens,
        sentences=sentences,
        instances=instances,
        seconds=seconds,
        skipped=skip_statistics,
        passed_over=skipped_files,
        notes=[
            *_truncate_notes(continuation_notes),
            *_truncate_notes(replacement_notes),
            *format_skipped_file_notes(skipped_files),
            *skip_statistics.format_notes(),
            *get_mixed_analysis_notes(connection),
        ],
    )


def format_skipped_file_notes(skipped_files: list[SkippedFile]) -> list[str]:
    """Return notes about `skipped_files`, at most `MAX_EXAMPLE_COUNT` for each kind of reason."""
    # Truncating each group separately prevents a frequent reason from hiding a rare one.
    notes_by_reason_key: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, reason in skipped_files:
        reason_key = tuple(reason.split()[:_REASON_KEY_WORD_COUNT])
        notes_by_reason_key[reason_key].append(Message(t"Skipped {name}: {reason}"))
    return [note for notes in notes_by_reason_key.values() for note in _truncate_notes(notes)]


def _truncate_notes(notes: list[str]) -> list[str]:
    omitted_count = len(notes) - MAX_EXAMPLE_COUNT
    if omitted_count <= 0:
        return notes
    return [*notes[:MAX_EXAMPLE_COUNT], f"  … and {omitted_count:,} more like these"]


def _read_skip_statistics(connection: Connection, documents: list[Document]) -> SkipStatistics:
    statistics = SkipStatistics()
    for group in read_skips(connection, documents, MAX_EXAMPLE_COUNT):
        statistics.counts[group.reason] = group.skip_count
        statistics.examples += [
            SkippedSentence(document, line, group.reason) for document, line in group.examples
        ]
    return statistics


def _describe_continuation(addition: Addition) -> str | None:
    document = addition.documents[0]
    if addition.known_sentence_count:
        known_part = format_count(addition.known_sentence_count, "sentence")
        return f"Added the new part of {document.document}, after the {known_part} already stored."
    if document.position:
        return f"Resumed {document.document} at {document.position / document.size:.0%}."
    return None


def _describe_duplicate(duplicate: Duplicate) -> SkippedFile:
    candidate, original = duplicate
    reason = f"is already ingested, as {original.document} in corpus {original.corpus}"
    if candidate.analysis != original.analysis:
        reason += f" ({original.analysis.describe()}); remove that document to analyse it again"
    elif candidate.checksum != original.checksum and not candidate.parser:
        reason += "; if its annotation differs, remove that document to analyse it again"
    return SkippedFile(candidate.document, reason)
