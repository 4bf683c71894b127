"""The table `store.documents`: the origin, analysis settings and ingest position of each file."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

lazy import pyarrow

from subcatdb.storage.sql import Connection, fetch_value, register_tables

DEFAULT_CORPUS = "default"

EMPTY_REVISION = "d41d8cd98f00b204e9800998ecf8427e"  # The MD5 digest of the empty string.
"""The revision of a lexicon without documents."""

_HAS_SELECTED_ID_SQL = "document_id IN (SELECT unnest($1::INTEGER[]))"
_TOTALS_SQL = f"""
SELECT coalesce(sum(tokens), 0), coalesce(sum(sentences), 0), coalesce(sum(instances), 0)
FROM store.documents WHERE {_HAS_SELECTED_ID_SQL}
"""
_TOTALS_BY_DOCUMENT_SQL = f"""
SELECT document_id, tokens, sentences, instances FROM store.documents WHERE {_HAS_SELECTED_ID_SQL}
"""
_UPDATE_DOCUMENTS_SQL = """
UPDATE store.documents d
SET document = b.document, path = b.path, checksum = b.checksum, size = b.size,
    position = b.position, tokens = b.tokens
FROM batch_documents b WHERE d.document_id = b.document_id;
INSERT INTO store.documents BY NAME
FROM batch_documents ANTI JOIN store.documents USING (document_id);
"""
_DELETE_TRAILING_SKIPS_SQL = f"""
DELETE FROM store.skips WHERE {_HAS_SELECTED_ID_SQL} AND fingerprint IS NULL AND line > (
    SELECT max(line) FROM (
        SELECT document_id, line FROM store.sentences
        UNION ALL SELECT document_id, line FROM store.skips WHERE fingerprint IS NOT NULL
    ) WHERE {_HAS_SELECTED_ID_SQL}
)
"""


class Analysis(NamedTuple):
    """The settings that determine which rows an ingest derives from a document's content."""

    input_format: str | None
    parser: str | None
    model: str | None
    tagger_version: str | None
    settings: str
    """Further options, as returned by `serialise_settings`."""

    def describe(self) -> str:
        """Return a description such as "spacy de_core_news_md-3.8.0, tagger 1, dedupe"."""
        if self.parser:
            tree_source = f"{self.parser} {self.model}"
        else:
            tree_source = f"{self.input_format or 'given'} trees"
        options = [
            name if value is True else f"{name} {value}"
            for name, value in json.loads(self.settings).items()
        ]
        return ", ".join([tree_source, f"tagger {self.tagger_version or 'unknown'}", *options])


class Document(NamedTuple):
    """A row of `store.documents`, without the sentence and instance counts."""

    document_id: int
    corpus: str
    document: str
    """The file name as the user passed it."""
    path: str | None
    """The absolute path, or None for standard input."""
    checksum: str
    input_format: str | None = None
    parser: str | None = None
    model: str | None = None
    tagger_version: str | None = None
    settings: str = "{}"
    size: int = 0
    """The length of the decoded content, in characters."""
    position: int = 0
    """The character offset up to which the content has been committed."""
    tokens: int = 0

    @property
    def is_complete(self) -> bool:
        """Whether all of the content has been committed."""
        return self.position == self.size

    @property
    def analysis(self) -> Analysis:
        """The settings with which the document is analysed."""
        return Analysis(
            input_format=self.input_format,
            parser=self.parser,
            model=self.model,
            tagger_version=self.tagger_version,
            settings=self.settings,
        )

    def with_file_of(self, other: Document) -> Document:
        """Return this document with the name, path, checksum, size and position of `other`."""
        return self._replace(
            document=other.document,
            path=other.path,
            checksum=other.checksum,
            size=other.size,
            position=other.position,
        )


class DocumentTotals(NamedTuple):
    """The numbers of tokens, sentences and instances in one or more documents."""

    tokens: int
    sentences: int
    instances: int


class SkipGroup(NamedTuple):
    """The skipped sentences with one reason. `examples` are pairs of document name and line."""

    reason: str
    skip_count: int
    examples: list[tuple[str, int]]


def serialise_settings(**settings: str | bool | None) -> str:
    """Return the truthy `settings` as canonical JSON, which can be compared as text."""
    return json.dumps({name: value for name, value in sorted(settings.items()) if value})


def read_revision(connection: Connection) -> str:
    """Return the checksum that identifies the content of the lexicon.

    To associate it with other data, read both through the same `connection`.
    """
    return fetch_value(connection, "SELECT revision FROM revision")


def read_documents(connection: Connection) -> list[Document]:
    """Return all documents in `connection`, ordered by id."""
    sql = f"SELECT {', '.join(Document._fields)} FROM store.documents ORDER BY document_id"
    return [Document._make(row) for row in connection.execute(sql).fetchall()]


def read_totals(connection: Connection, documents: Iterable[Document]) -> DocumentTotals:
    """Return the stored counts of `documents`, summed."""
    (row,) = connection.execute(_TOTALS_SQL, [list_document_ids(documents)]).fetchall()
    return DocumentTotals._make(row)


def read_totals_by_document(
    connection: Connection, documents: Iterable[Document]
) -> dict[int, DocumentTotals]:
    """Return the stored counts of each of `documents`, keyed by document id."""
    rows = connection.execute(_TOTALS_BY_DOCUMENT_SQL, [list_document_ids(documents)]).fetchall()
    return {document_id: DocumentTotals._make(counts) for document_id, *counts in rows}


def read_skips(
    connection: Connection, documents: Iterable[Document], example_count: int
) -> list[SkipGroup]:
    """Return the skips of `documents` by reason, each with its first `example_count` examples."""
    sql = f"""
        SELECT reason, count(*), min((document, line), {example_count:d})
        FROM store.skips JOIN store.documents USING (document_id)
        WHERE {_HAS_SELECTED_ID_SQL} GROUP BY reason ORDER BY reason
    """
    rows = connection.execute(sql, [list_document_ids(documents)]).fetchall()
    return [SkipGroup._make(row) for row in rows]


def list_document_ids(documents: Iterable[Document]) -> list[int]:
    """Return the ids of `documents`."""
    return [document.document_id for document in documents]


def insert_documents(connection: Connection, documents: Sequence[Document]) -> None:
    """Insert a row for each of `documents`."""
    sql = "INSERT INTO store.documents BY NAME FROM batch_documents"
    _execute_for_documents(connection, sql, documents)


def update_documents(connection: Connection, documents: Sequence[Document]) -> None:
    """Store the file, `position` and `tokens` of each of `documents`, inserting missing rows."""
    _execute_for_documents(connection, _UPDATE_DOCUMENTS_SQL, documents)


def delete_trailing_skips(connection: Connection, documents: Iterable[Document]) -> None:
    """Delete the skips after the last sentence of `documents`, which are those of one file."""
    connection.execute(_DELETE_TRAILING_SKIPS_SQL, [list_document_ids(documents)])


def _execute_for_documents(connection: Connection, sql: str, documents: Sequence[Document]) -> None:
    if not documents:
        return
    table = pyarrow.Table.from_pylist([document._asdict() for document in documents])
    with register_tables(connection, batch_documents=table):
        connection.execute(sql)
