"""The `remove` command, which deletes corpora and documents from a lexicon."""

import os
from collections.abc import Iterable
from pathlib import Path
from string.templatelib import Template

from subcatdb.arguments import Paths, list_paths
from subcatdb.errors import InputError
from subcatdb.messages import Parameter, format_suggestions
from subcatdb.output.cells import escape_surrogates
from subcatdb.result import Result
from subcatdb.storage.compaction import compact_counts
from subcatdb.storage.deletion import delete_documents
from subcatdb.storage.documents import Document, read_documents, read_totals_by_document
from subcatdb.storage.location import LexiconLocation, resolve_database

_COLUMNS = ("corpus", "document", "sentences", "instances")
_MAX_LISTED_DOCUMENT_COUNT = 5


class UnknownNameError(InputError):
    """`name` matches no corpus or document. `suggestion` is a similar one of `known_names`.

    The suggestion is never applied automatically, because a removal cannot be undone.
    """

    def __init__(self, name: str, known_names: Iterable[str], message: str | Template) -> None:
        file_name = Path(name.lower()).name
        matches = [other for other in known_names if Path(other.lower()).name == file_name]
        super().__init__(t"{message}{format_suggestions(matches[:1])}")
        self.name = name
        self.suggestion = matches[0] if matches else None


class AmbiguousNameError(InputError):
    """`name` has several interpretations, which select different subsets of `documents`."""

    def __init__(self, name: str, documents: list[Document], message: Template) -> None:
        super().__init__(message)
        self.name = name
        self.documents = documents


def remove(names: Paths = (), db: LexiconLocation = None, *, corpus: str | None = None) -> Result:
    """Erase documents from the file `db`, and return one row for each.

    Each of `names` is a corpus, a document or a directory of documents. `corpus` restricts the
    search to one corpus; without `names`, it selects all documents of that corpus.
    """
    name_list = list_paths(names)
    if not all(name_list) or (not name_list and corpus is None):
        raise InputError("Pass the corpus or document to remove; `subcatdb info` lists them.")
    database = resolve_database(db)
    with database.lock():
        with database.read() as connection:
            deleted_documents = _select_documents(read_documents(connection), name_list, corpus)
            totals_by_id = read_totals_by_document(connection, deleted_documents)
        with database.erasing_transaction() as connection:
            delete_documents(connection, deleted_documents)
            compact_counts(connection)
    rows = []
    for document in deleted_documents:
        totals = totals_by_id[document.document_id]
        rows.append((document.corpus, document.document, totals.sentences, totals.instances))
    return Result(_COLUMNS, rows, "Removed")


def _select_documents(
    documents: list[Document], names: list[str], corpus: str | None
) -> list[Document]:
    if corpus is not None:
        corpora = [document.corpus for document in documents]
        if corpus not in corpora:
            message = f"There is no corpus {corpus!r}; `subcatdb info` lists them."
            raise UnknownNameError(corpus, corpora, message)
        documents = [document for document in documents if document.corpus == corpus]
    if not names:
        return documents
    selected_documents = set()
    for name in names:
        selected_documents.update(_match_name(documents, name, match_corpus=corpus is None))
    return [document for document in documents if document in selected_documents]


def _match_name(documents: list[Document], name: str, match_corpus: bool) -> list[Document]:
    corpus_matches = [
        document for document in documents if match_corpus and document.corpus == name
    ]
    file_matches = _match_file_name(documents, name)
    if corpus_matches and file_matches and corpus_matches != file_matches:
        raise AmbiguousNameError(
            name,
            sorted({*corpus_matches, *file_matches}),
            t"{name!r} is both a corpus and a path. Pass {Parameter('corpus', name)}, "
            t"or the absolute path.",
        )
    if not (corpus_matches or file_matches):
        known_names = (
            known_name
            for document in documents
            for known_name in (document.corpus, document.document)
        )
        raise UnknownNameError(
            name,
            known_names,
            t"There is no corpus or document {name!r}; `subcatdb info` with "
            t"{Parameter('documents', True)} lists them.",
        )
    return corpus_matches or file_matches


def _match_file_name(documents: list[Document], name: str) -> list[Document]:
    """Return the documents that were ingested as `name`, or are at or below the path `name`.

    Raise `AmbiguousNameError` if these are different files.
    """
    name_matches = [
        document for document in documents if document.document == escape_surrogates(name)
    ]
    path_prefix = escape_surrogates(str(Path(name).resolve())).rstrip(os.sep) + os.sep
    path_matches = [
        document for document in documents if f"{document.path}{os.sep}".startswith(path_prefix)
    ]
    matches = sorted({*name_matches, *path_matches})
    if len(matches) == len(path_matches):
        return matches
    files = {document.path or document.checksum for document in matches}
    # If both exist, `name` is one file here and was another in the directory of the ingest.
    is_other_file = Path(name).exists() and any(
        Path(match.path).exists() for match in matches if match.path
    )
    if len(files) > 1 or is_other_file:
        locations = ", ".join(
            f"{document.path or document.document} in {document.corpus}"
            for document in matches[:_MAX_LISTED_DOCUMENT_COUNT]
        )
        raise AmbiguousNameError(
            name,
            matches,
            t"{name} may refer to several files; the lexicon has {locations}. "
            t"Pass the absolute path or {Parameter('corpus')}.",
        )
    return matches
