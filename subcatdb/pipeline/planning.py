"""Selection of the files that an ingest or merge adds, continues, replaces or skips.

If one file begins with all sentences of another, they count once. A file is stored as one document
for each of its corpora and analyses. These documents share their checksum, size and position.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from subcatdb.arguments import parse_choice
from subcatdb.pipeline.conflicts import (
    ChangedCopyError,
    ChangedDocumentError,
    DivergentCopiesError,
    IfChanged,
    ResumeError,
)
from subcatdb.pipeline.overlaps import Overlap, OverlapKind, find_overlaps
from subcatdb.storage.deletion import delete_documents
from subcatdb.storage.documents import DEFAULT_CORPUS, Document, insert_documents, read_documents
from subcatdb.storage.fingerprints import Fingerprints
from subcatdb.storage.sql import Connection

type File = list[Document]
"""The documents of one file."""

type _TextComparison = Callable[[str, Document], Overlap | None]


class Duplicate(NamedTuple):
    """A `candidate` whose sentences are all in the stored or newly accepted `original`."""

    candidate: Document
    original: Document


class Addition(NamedTuple):
    """A file from which sentences are added."""

    documents: File
    """The documents of the file, including those that hold only its stored part."""
    target_documents: File
    """For each document of the candidate, the one of `documents` that receives its sentences."""
    known_sentence_count: int = 0
    """How many sentences at the start of a grown file are already stored."""


@dataclass
class IngestPlan:
    """The changes to the documents of a lexicon."""

    additions: dict[int, Addition] = field(default_factory=dict)
    """Maps the index of each accepted candidate to its addition, in ascending order."""
    new_documents: list[Document] = field(default_factory=list)
    """The documents of the accepted files of which nothing is stored."""
    obsolete_documents: list[Document] = field(default_factory=list)
    """The stored documents to delete: old versions, and documents without committed content."""
    duplicates: list[Duplicate] = field(default_factory=list)

    @property
    def accepted_documents(self) -> list[Document]:
        """The documents of all additions."""
        return [document for addition in self.additions.values() for document in addition.documents]

    @property
    def replaced_documents(self) -> list[Document]:
        """The obsolete documents that have committed content."""
        return [document for document in self.obsolete_documents if document.position]

    def apply(self, connection: Connection) -> None:
        """Delete the obsolete documents from `connection` and insert the new ones."""
        delete_documents(connection, self.obsolete_documents)
        insert_documents(connection, self.new_documents)


def group_by_file(documents: Iterable[Document]) -> dict[str, File]:
    """Map each checksum to those of `documents` that have it."""
    files = defaultdict(list)
    for document in documents:
        files[document.checksum].append(document)
    return dict(files)


def plan_ingest(
    connection: Connection | None,
    candidates: Sequence[File],
    if_changed: str,
    openings: Mapping[str, Fingerprints],
    get_fingerprints: Callable[[str], Fingerprints],
    find_text_overlap: _TextComparison = lambda checksum, document: None,
) -> IngestPlan:
    """Plan the addition of `candidates` to the lexicon at `connection`, or to a new one.

    `if_changed` is a value of `IfChanged`. `openings` and `get_fingerprints` give the sentences of
    the candidates by checksum, as for `find_overlaps`. `find_text_overlap` compares the text of a
    candidate with a document of which it seems to be an edited version. Empty candidates are
    ignored.
    """
    policy = parse_choice(IfChanged, if_changed, "if_changed")
    documents = read_documents(connection) if connection else []
    obsolete_checksums = _find_obsolete_checksums(documents, candidates, policy)
    resumed_checksums = {candidate[0].checksum for candidate in candidates}.intersection(
        document.checksum for document in documents if not document.is_complete
    )
    # A resumed file is compared by all its sentences, not by the stored ones.
    ignored_checksums = obsolete_checksums | resumed_checksums
    stored_checksums = {document.checksum for document in documents} - ignored_checksums
    overlaps = {}
    if policy != IfChanged.KEEP:
        openings = {
            key: opening for key, opening in openings.items() if key not in stored_checksums
        }
        overlaps = find_overlaps(connection, openings, get_fingerprints, ignored_checksums)
    obsolete_checksums.update(
        checksum
        for checksum in resumed_checksums
        for overlap in overlaps.get(checksum, ())
        if overlap.kind == OverlapKind.CONTAINED and overlap.checksum not in stored_checksums
    )
    plan = IngestPlan(
        obsolete_documents=[row for row in documents if row.checksum in obsolete_checksums]
    )
    documents = [document for document in documents if document.checksum not in obsolete_checksums]
    planner = _Planner(plan, documents, candidates, find_text_overlap)
    for index, candidate in enumerate(candidates):
        if candidate[0].size:
            planner.plan_file(index, candidate, overlaps.get(candidate[0].checksum))
    return plan


def _find_obsolete_checksums(
    stored_documents: Sequence[Document], candidates: Sequence[File], policy: IfChanged
) -> set[str]:
    files_by_path = _group_by_path(stored_documents)
    unstarted_checksums = {
        document.checksum for document in stored_documents if not document.position
    }
    return {
        version[0].checksum
        for candidate in candidates
        for version in _find_old_versions(candidate, files_by_path)
        if policy == IfChanged.REPLACE or not version[0].position
    } | unstarted_checksums.intersection(candidate[0].checksum for candidate in candidates)


class _Planner:
    def __init__(
        self,
        plan: IngestPlan,
        stored_documents: list[Document],
        candidates: Sequence[File],
        find_text_overlap: _TextComparison,
    ) -> None:
        self._plan = plan
        self._find_text_overlap = find_text_overlap
        self._stored_files = group_by_file(stored_documents)
        self._files_by_path = _group_by_path(stored_documents)
        self._candidates = {file[0].checksum: file for file in reversed(candidates)}
        self._planned_checksums: set[str] = set()
        self._extensions_by_checksum: dict[str, Document] = {}
        self._last_id = max((document.document_id for document in stored_documents), default=0)

    def plan_file(self, index: int, candidate: File, overlaps: Sequence[Overlap] | None) -> None:
        """Plan the `candidate` at `index`. If `overlaps` is None, it may be stored whole."""
        checksum = candidate[0].checksum
        stored_file = self._stored_files.get(checksum)
        if checksum in self._planned_checksums or (stored_file and stored_file[0].is_complete):
            self._add_duplicate(candidate, checksum)
        elif stored_file:
            self._plan.additions[index] = _resume_file(candidate, stored_file)
        elif overlaps is None:
            self._add_file(index, candidate)
        else:
            self._plan_new_content(index, candidate, overlaps)
        self._planned_checksums.add(checksum)

    def _plan_new_content(self, index: int, candidate: File, overlaps: Sequence[Overlap]) -> None:
        overlaps = [self._refine_overlap(candidate, overlap) for overlap in overlaps]
        unchanged_checksums = {
            overlap.checksum
            for overlap in overlaps
            if overlap.kind == OverlapKind.GROWN or overlap.is_equal
        }
        for version, *_ in _find_old_versions(candidate, self._files_by_path):
            if version.checksum not in unchanged_checksums:
                if not (text_overlap := self._find_text_overlap(candidate[0].checksum, version)):
                    raise ChangedDocumentError(candidate[0], version)
                overlaps.append(text_overlap)
        for overlap in overlaps:
            stored_file = self._stored_files.get(overlap.checksum, [])
            match overlap.kind:
                case OverlapKind.CONTAINED:
                    return self._add_duplicate(candidate, overlap.checksum)
                case OverlapKind.GROWN:
                    if extension := self._extensions_by_checksum.get(overlap.checksum):
                        raise DivergentCopiesError(candidate[0], extension, stored_file[0])
                    return self._extend_file(index, candidate, stored_file, overlap.sentence_count)
                # Files that are passed together all count, also if the run is resumed.
                case OverlapKind.EDITED if overlap.checksum not in self._candidates:
                    raise ChangedCopyError(candidate[0], stored_file[0], overlap.sentence_count)
        return self._add_file(index, candidate)

    def _refine_overlap(self, candidate: File, overlap: Overlap) -> Overlap:
        if overlap.kind != OverlapKind.EDITED:
            return overlap
        document = self._stored_files[overlap.checksum][0]
        return self._find_text_overlap(candidate[0].checksum, document) or overlap

    def _add_duplicate(self, candidate: File, checksum: str) -> None:
        original = self._stored_files.get(checksum) or self._candidates[checksum]
        self._plan.duplicates.append(Duplicate(candidate[0], original[0]))

    def _add_file(self, index: int, candidate: File) -> None:
        documents = list(map(self._assign_id, candidate))
        self._plan.additions[index] = Addition(documents, documents)
        self._plan.new_documents += documents

    def _extend_file(
        self, index: int, candidate: File, stored_file: File, known_sentence_count: int
    ) -> None:
        self._extensions_by_checksum[stored_file[0].checksum] = candidate[0]
        documents = [document.with_file_of(candidate[0]) for document in stored_file]
        documents_by_key = {
            (document.corpus, document.analysis): document for document in documents
        }
        target_documents = []
        for document in candidate:
            key = (_resolve_corpus(document, candidate, stored_file), document.analysis)
            if key not in documents_by_key:
                documents_by_key[key] = self._assign_id(document._replace(corpus=key[0], tokens=0))
                documents.append(documents_by_key[key])
            target_documents.append(documents_by_key[key])
        self._plan.additions[index] = Addition(documents, target_documents, known_sentence_count)

    def _assign_id(self, document: Document) -> Document:
        self._last_id += 1
        return document._replace(document_id=self._last_id)


def _group_by_path(documents: Iterable[Document]) -> dict[str, list[File]]:
    files_by_path = defaultdict(list)
    for file in group_by_file(documents).values():
        if file[0].path:
            files_by_path[file[0].path].append(file)
    return files_by_path


def _find_old_versions(candidate: File, files_by_path: Mapping[str, list[File]]) -> list[File]:
    """Return the stored files that have the path of `candidate`, but other content."""
    return [
        file
        for file in files_by_path.get(candidate[0].path or "", ())
        if file[0].checksum != candidate[0].checksum and not _has_other_corpus(candidate, file)
    ]


def _has_other_corpus(candidate: File, stored_file: File) -> bool:
    """Return whether the user declared the texts distinct, by naming a corpus for each."""
    corpora = [document.corpus for document in (*candidate, *stored_file)]
    return len(corpora) == len({*corpora} - {DEFAULT_CORPUS}) == 2


def _resolve_corpus(document: Document, candidate: File, stored_file: File) -> str:
    """Return the corpus of `document`, which continues `stored_file`: by default, the same."""
    is_unspecified = len(candidate) == 1 and document.corpus == DEFAULT_CORPUS
    has_one_corpus = len({stored_document.corpus for stored_document in stored_file}) == 1
    return stored_file[0].corpus if is_unspecified and has_one_corpus else document.corpus


def _resume_file(candidate: File, stored_file: File) -> Addition:
    documents_by_corpus = {document.corpus: document for document in stored_file}
    target_documents = []
    for document in candidate:
        target = documents_by_corpus.get(_resolve_corpus(document, candidate, stored_file))
        if target is None:
            difference = f"in the corpus {stored_file[-1].corpus}, not {document.corpus}"
            raise ResumeError(document, stored_file[-1], "corpus", difference)
        if target.analysis != document.analysis:
            difference = (
                f"as {target.input_format} with {target.analysis.describe()}, "
                f"not {document.analysis.describe()}"
            )
            raise ResumeError(document, target, "analysis", difference)
        target_documents.append(target)
    return Addition(stored_file, target_documents)
