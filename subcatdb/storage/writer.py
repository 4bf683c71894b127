"""Appending of row batches, whether newly tagged or copied from another lexicon."""

from collections.abc import Iterator, Mapping, Sequence

import pyarrow
from pyarrow import compute

from subcatdb.progress import Progress
from subcatdb.storage.compaction import update_counts
from subcatdb.storage.fingerprints import FILE_SENTENCES_SQL
from subcatdb.storage.rows import SKIP_SCHEMA, RowBatch
from subcatdb.storage.sql import Connection, fetch_value, register_tables

DUPLICATE_SENTENCE_REASON = "repeated sentence"
COPY_BATCH_SENTENCE_COUNT = 150_000

# The semi join builds its hash table from the batch, so memory is independent of the lexicon size.
_DUPLICATE_SENTENCES_SQL = f"""
WITH stored_fingerprints AS (
    SELECT DISTINCT fingerprint FROM store.sentences SEMI JOIN candidates USING (fingerprint)
)
SELECT document_id, line, '{DUPLICATE_SENTENCE_REASON}' AS reason, fingerprint, sentence_id
FROM candidates
QUALIFY row_number() OVER (PARTITION BY fingerprint ORDER BY sentence_id) > 1
    OR fingerprint IN (FROM stored_fingerprints)
ORDER BY sentence_id
"""

_SOURCE_SETTINGS_SQL = """
SET memory_limit = '400MB'; SET threads = 2; SET enable_progress_bar = false
"""
# `known_line` and `known_id` identify the last sentence that the target already has.
_COPIED_DOCUMENTS_SQL = f"""
CREATE OR REPLACE TEMP TABLE copied_documents AS
WITH last_known_sentences AS (
    SELECT checksum, line, coalesce(sentence_id, 1::BIGINT << 62) AS sentence_id
    FROM {FILE_SENTENCES_SQL} JOIN known_counts USING (checksum)
    QUALIFY row_number() OVER (PARTITION BY checksum ORDER BY line, sentence_id) = known_count
)
SELECT document_id, target_id,
    coalesce(line, -1) AS known_line, coalesce(sentence_id, 0) AS known_id
FROM document_id_map JOIN store.documents USING (document_id)
LEFT JOIN last_known_sentences USING (checksum)
"""
_SOURCE_SENTENCES_SQL = """
SELECT sentence_id, target_id::INTEGER AS document_id, line, text, fingerprint
FROM store.sentences JOIN copied_documents USING (document_id)
WHERE sentence_id BETWEEN ? AND ? AND (line, sentence_id) > (known_line, known_id)
ORDER BY sentence_id
"""
# The tagger's rows are copied, and the target applies the corrections to them.
_SOURCE_INSTANCES_SQL = """
FROM (
    FROM store.instances ANTI JOIN store.original_instances USING (instance_id)
    UNION ALL FROM store.original_instances
) SEMI JOIN parent_rows USING (sentence_id)
WHERE sentence_id BETWEEN ? AND ? ORDER BY instance_id
"""
_SOURCE_COMPLEMENTS_SQL = """
SELECT * EXCLUDE (row_id) FROM (
    SELECT c.rowid AS row_id, c.*
    FROM store.complements c ANTI JOIN store.original_instances USING (instance_id)
    UNION ALL SELECT rowid, * FROM store.original_complements
) SEMI JOIN parent_rows USING (instance_id)
WHERE instance_id BETWEEN ? AND ? ORDER BY row_id
"""
_SOURCE_SKIPS_SQL = """
SELECT target_id AS document_id, line, reason, fingerprint
FROM store.skips JOIN copied_documents USING (document_id)
WHERE line > known_line
"""


def append_batches(
    connection: Connection, batches: Sequence[RowBatch], dedupe: bool = False
) -> None:
    """Insert `batches` in order and update the counts.

    With `dedupe`, only the first copy of a sentence is stored; later copies are recorded as skips.
    """
    if not batches:
        return
    batch = _concatenate_with_new_ids(connection, batches)
    if dedupe:
        batch = _drop_duplicate_sentences(connection, batch)
    views = {f"batch_{table_name}": table for table_name, table in batch._asdict().items()}
    with register_tables(connection, **views):
        for table_name in RowBatch._fields:
            connection.execute(f"INSERT INTO store.{table_name} BY NAME FROM batch_{table_name}")
        update_counts(connection)


def copy_document_rows(
    source: Connection,
    target: Connection,
    document_id_map: Mapping[int, int],
    known_sentence_counts: Mapping[str, int],
    *,
    dedupe: bool,
    progress: Progress,
    task_name: str,
) -> None:
    """Copy the sentences, instances, complements and skips of documents to another lexicon.

    `document_id_map` maps ids in `source` to the ids of documents that exist in `target`.
    `known_sentence_counts` is as for `read_row_batches`, and `dedupe` as for `append_batches`. The
    number of sentences is reported to `progress` as `task_name`.
    """
    if not document_id_map:
        return
    total_count = fetch_value(source, "SELECT count(*) FROM store.sentences")
    copied_count = 0
    for batch in read_row_batches(source, document_id_map, known_sentence_counts):
        append_batches(target, [batch], dedupe)
        copied_count += len(batch.sentences)
        progress(task_name, copied_count, total_count)
    target.register("source_skips", source.sql(_SOURCE_SKIPS_SQL).to_arrow_reader())
    target.execute("INSERT INTO store.skips BY NAME FROM source_skips")


def read_row_batches(
    source: Connection,
    document_id_map: Mapping[int, int],
    known_sentence_counts: Mapping[str, int] = frozendict(),
) -> Iterator[RowBatch]:
    """Yield the rows of documents in `source`, except skips, in batches of bounded size.

    `document_id_map` maps the id of each document to read to the id that the batches use.
    `known_sentence_counts` maps the checksum of a file to the number of first sentences to omit.
    The selection remains in `source` as the temporary table `copied_documents`.
    """
    source.execute(_SOURCE_SETTINGS_SQL)
    id_columns = {"document_id": list(document_id_map), "target_id": list(document_id_map.values())}
    known_counts = pyarrow.table(
        [list(known_sentence_counts), list(known_sentence_counts.values())],
        schema=pyarrow.schema({"checksum": "string", "known_count": "int64"}),
    )
    with register_tables(
        source, document_id_map=pyarrow.table(id_columns), known_counts=known_counts
    ):
        source.execute(_COPIED_DOCUMENTS_SQL)
    next_sentence_id = fetch_value(source, "SELECT next_sentence_id FROM store.meta")
    for first_id in range(1, next_sentence_id, COPY_BATCH_SENTENCE_COUNT):
        sentence_bounds = [first_id, first_id + COPY_BATCH_SENTENCE_COUNT - 1]
        sentences = source.sql(_SOURCE_SENTENCES_SQL, params=sentence_bounds).to_arrow_table()
        source.register("parent_rows", sentences)
        instances = source.sql(_SOURCE_INSTANCES_SQL, params=sentence_bounds).to_arrow_table()
        source.register("parent_rows", instances)
        instance_ids = _get_id_range(instances["instance_id"])
        instance_bounds = [instance_ids.start, instance_ids.stop - 1]
        complements = source.sql(_SOURCE_COMPLEMENTS_SQL, params=instance_bounds).to_arrow_table()
        yield RowBatch(sentences, instances, complements, skips=SKIP_SCHEMA.empty_table())


def _concatenate_with_new_ids(connection: Connection, batches: Sequence[RowBatch]) -> RowBatch:
    """Allocate ids from `store.meta`. They do not depend on how batches are grouped in commits."""
    sql = "SELECT next_sentence_id, next_instance_id FROM store.meta"
    ((next_sentence_id, next_instance_id),) = connection.execute(sql).fetchall()
    renumbered_batches = []
    for batch in batches:
        sentence_ids = _get_id_range(batch.sentences["sentence_id"])
        instance_ids = _get_id_range(batch.instances["instance_id"])
        offsets = {
            "sentence_id": next_sentence_id - sentence_ids.start,
            "instance_id": next_instance_id - instance_ids.start,
        }
        renumbered_batches.append([_add_offsets(table, offsets) for table in batch])
        next_sentence_id += len(sentence_ids)
        next_instance_id += len(instance_ids)
    connection.execute(
        "UPDATE store.meta SET next_sentence_id = ?, next_instance_id = ?",
        [next_sentence_id, next_instance_id],
    )
    return RowBatch._make(map(pyarrow.concat_tables, zip(*renumbered_batches, strict=True)))


def _get_id_range(sorted_ids: pyarrow.ChunkedArray) -> range:
    return range(sorted_ids[0].as_py(), sorted_ids[-1].as_py() + 1) if len(sorted_ids) else range(0)


def _add_offsets(table: pyarrow.Table, offsets_by_column: Mapping[str, int]) -> pyarrow.Table:
    for index, name in enumerate(table.column_names):
        if name in offsets_by_column:
            table = table.set_column(index, name, compute.add(table[name], offsets_by_column[name]))
    return table


def _drop_duplicate_sentences(connection: Connection, batch: RowBatch) -> RowBatch:
    with register_tables(connection, candidates=batch.sentences):
        duplicates = connection.sql(_DUPLICATE_SENTENCES_SQL).to_arrow_table()
    instances = _exclude_sentences(batch.instances, duplicates["sentence_id"])
    has_instance = compute.is_in(batch.complements["instance_id"], instances["instance_id"])
    duplicate_skips = duplicates.drop_columns("sentence_id").cast(batch.skips.schema)
    return RowBatch(
        sentences=_exclude_sentences(batch.sentences, duplicates["sentence_id"]),
        instances=instances,
        complements=batch.complements.filter(has_instance),
        skips=pyarrow.concat_tables([batch.skips, duplicate_skips]),
    )


def _exclude_sentences(table: pyarrow.Table, sentence_ids: pyarrow.ChunkedArray) -> pyarrow.Table:
    return table.filter(compute.invert(compute.is_in(table["sentence_id"], sentence_ids)))
