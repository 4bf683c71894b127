"""Deletion of documents together with their rows and counts."""

from collections.abc import Sequence

from subcatdb.storage.compaction import compact_counts, update_counts
from subcatdb.storage.documents import Document, list_document_ids
from subcatdb.storage.sql import Connection

_BATCH_VIEWS_SQL = """
CREATE OR REPLACE TEMP VIEW batch_sentences AS FROM store.sentences SEMI JOIN {selection};
CREATE OR REPLACE TEMP VIEW batch_instances AS
FROM store.instances SEMI JOIN batch_sentences USING (sentence_id);
CREATE OR REPLACE TEMP VIEW batch_complements AS
FROM store.complements SEMI JOIN batch_instances USING (instance_id);
"""
_DELETED_BATCH_SQL = _BATCH_VIEWS_SQL.format(selection="deleted_documents USING (document_id)")
_REASSIGNED_BATCH_SQL = _BATCH_VIEWS_SQL.format(
    selection="reassigned_sentences USING (sentence_id)"
)

# If a remaining document skipped a sentence as a duplicate and every stored copy is about to be
# deleted, one copy is reassigned to the first such document and replaces the skip.
_REASSIGN_SENTENCES_SQL = """
CREATE OR REPLACE TEMP TABLE reassigned_sentences AS
WITH duplicate_skips AS (
    SELECT rowid AS skip_id, * FROM store.skips
    WHERE fingerprint IS NOT NULL AND document_id NOT IN (FROM deleted_documents)
), last_copies AS (
    SELECT fingerprint, min(sentence_id) AS sentence_id
    FROM store.sentences SEMI JOIN duplicate_skips USING (fingerprint)
    GROUP BY fingerprint HAVING bool_and(document_id IN (FROM deleted_documents))
)
SELECT skip_id, sentence_id, document_id, corpus, line
FROM last_copies JOIN duplicate_skips USING (fingerprint) JOIN store.documents USING (document_id)
QUALIFY row_number() OVER (PARTITION BY fingerprint ORDER BY document_id, line) = 1;

UPDATE store.sentences s SET document_id = r.document_id, line = r.line
FROM reassigned_sentences r WHERE s.sentence_id = r.sentence_id;
UPDATE store.instances i SET corpus = r.corpus
FROM reassigned_sentences r WHERE i.sentence_id = r.sentence_id;
UPDATE store.original_instances i SET corpus = r.corpus
FROM reassigned_sentences r WHERE i.sentence_id = r.sentence_id;
DELETE FROM store.skips WHERE rowid IN (SELECT skip_id FROM reassigned_sentences);
"""

_DELETE_ROWS_SQL = """
DELETE FROM store.complements WHERE instance_id IN (SELECT instance_id FROM batch_instances);
DELETE FROM store.instances WHERE sentence_id IN (SELECT sentence_id FROM batch_sentences);
DELETE FROM store.original_instances WHERE sentence_id IN (SELECT sentence_id FROM batch_sentences);
DELETE FROM store.original_complements
WHERE instance_id NOT IN (SELECT instance_id FROM store.original_instances);
DELETE FROM store.sentences WHERE document_id IN (FROM deleted_documents);
DELETE FROM store.skips WHERE document_id IN (FROM deleted_documents);
DROP VIEW batch_complements;
DROP VIEW batch_instances;
DROP VIEW batch_sentences;
"""


def delete_documents(connection: Connection, documents: Sequence[Document]) -> None:
    """Delete `documents` and their rows. `connection` must be in a transaction."""
    if not documents:
        return
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE deleted_documents AS SELECT unnest(?) AS document_id",
        [list_document_ids(documents)],
    )
    has_rows = any(document.position for document in documents)
    if has_rows:
        connection.execute(_DELETED_BATCH_SQL)
        update_counts(connection, sign=-1)
        connection.execute(_REASSIGN_SENTENCES_SQL + _REASSIGNED_BATCH_SQL)
        update_counts(connection)
        connection.execute(_DELETED_BATCH_SQL + _DELETE_ROWS_SQL)
    connection.execute("DELETE FROM store.documents WHERE document_id IN (FROM deleted_documents)")
    if has_rows:
        compact_counts(connection)  # Rows with negative counts must not be committed.
