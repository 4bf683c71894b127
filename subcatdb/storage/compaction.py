"""Maintenance of the count tables, the row order and the summary tables.

Each batch appends its rows and its own counts, so a key can have several rows and the rows of a
verb are scattered. Compaction merges and sorts them when that is worth its cost, and always
updates the summaries.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from subcatdb.storage.sql import Connection, fetch_value, quote_literal
from subcatdb.storage.summaries import SummaryScope, update_summaries

SMALL_LEXICON_INSTANCE_COUNT = 100_000
"""Every compaction of a lexicon of up to this size merges its counts and rebuilds its summaries."""

MIN_GROWTH_RATIO = 0.03
"""So does one of a larger lexicon that a single command has enlarged by this ratio."""

MAX_UNMERGED_RATIO = 0.5
"""So does one after small additions, once they have enlarged the lexicon by this ratio."""

MAX_LOCAL_REVISION_SHARE = 0.001
"""A revision of at most this share of the instances hardly affects the scores of other verbs."""

MIN_UNMERGED_INSTANCE_COUNT = 2_000_000
"""A running ingest merges the counts when the lexicon has doubled and grown by this number."""

MERGE_PARTITION_ROW_COUNT = 3_000_000
"""Counts are merged in partitions of about this size, so that they need not spill to disk."""

MIN_RUN_INSTANCE_COUNT = 400_000
"""A compaction sorts the unsorted instances if there are this many. Fewer are quick to scan."""

MAX_RUN_INSTANCE_COUNT = 2_000_000
"""Instances are sorted in runs of at most this size, which bounds memory and temporary space."""

_SAMPLE_COUNT_PER_PARTITION = 1000

_MIN_MEMORY_LIMIT_MEGABYTES = 1000
_INSTANCES_PER_MEGABYTE = 10_000
"""The summaries aggregate the whole lexicon at once, so their memory limit scales with its size."""


class _CountTable(NamedTuple):
    name: str
    key_sql: str
    """The key columns, in sort order and separated by commas."""
    source_sql: str
    """The FROM clause that gives the rows to count."""
    derived_columns: tuple[str, ...] = ()
    """The columns that the summaries fill, and that depend on the key."""

    @property
    def key_columns(self) -> list[str]:
        return self.key_sql.split(", ")

    @property
    def sum_sql(self) -> str:
        """The select list that merges the rows of each key."""
        derived_sql = "".join(f", min({name}) AS {name}" for name in self.derived_columns)
        return f"{self.key_sql}{derived_sql}, sum(count) AS count"


class _Growth(NamedTuple):
    """The numbers of instances added before and after a watermark in `store.meta`."""

    previous_count: int
    added_count: int


_COUNT_TABLES = (
    _CountTable(
        "pattern_counts",
        "lemma, corpus, particle, base, base_frame, frame, case_frame, voice, slots, pps, "
        "signature, sense, passive, auxiliary, correlate, clause_type",
        "batch_instances",
        derived_columns=("pattern",),
    ),
    _CountTable(
        "filler_counts",
        "lemma, slot, preposition, head, head_type, wording, grammatical_case, is_adverbial, "
        "signature",
        "batch_complements JOIN (SELECT instance_id, signature FROM batch_instances) "
        "USING (instance_id)",
    ),
    _CountTable("head_verb_counts", "head, slot, preposition, lemma", "batch_complements"),
    _CountTable("head_counts", "head", "batch_complements"),
)

_UPDATE_DOCUMENT_TOTALS_SQL = """
UPDATE store.documents d
SET sentences = d.sentences + {sign} * t.sentences, instances = d.instances + {sign} * t.instances
FROM (
    SELECT document_id, count(DISTINCT sentence_id) AS sentences, count(instance_id) AS instances
    FROM batch_sentences LEFT JOIN batch_instances USING (sentence_id) GROUP BY document_id
) t
WHERE d.document_id = t.document_id
"""


def update_counts(connection: Connection, sign: Literal[1, -1] = 1) -> None:
    """Add a batch to the count tables and document totals, or subtract it if `sign` is -1.

    The batch is in the views `batch_sentences`, `batch_instances` and `batch_complements`. After a
    subtraction, the transaction must end with `compact_counts`.
    """
    append_counts(connection, sign)
    connection.execute(_UPDATE_DOCUMENT_TOTALS_SQL.format(sign=sign))


def append_counts(
    connection: Connection, sign: Literal[1, -1] = 1, is_revision: bool = False
) -> None:
    """Add the counts of `batch_instances` and `batch_complements`, multiplied by `sign`.

    `is_revision` says that the instances keep ids that were allocated earlier.
    """
    for table in _COUNT_TABLES:
        connection.execute(
            f"INSERT INTO store.{table.name} BY NAME "
            f"SELECT {table.key_sql}, {sign} * count(*) AS count FROM {table.source_sql} "
            f"GROUP BY {table.key_sql} ORDER BY {table.key_columns[0]}"
        )
    connection.execute(
        "INSERT INTO store.pending_lemmas "
        f"SELECT DISTINCT lemma, {sign < 0 or is_revision} FROM batch_instances"
    )


def compact_counts(connection: Connection, revised_count: int | None = None) -> None:
    """Update the summary tables in `connection`, and merge and sort its rows if that is due.

    Nothing is written if no counts have changed. `revised_count` is the number of revised
    instances, if their revision is the only change.
    """
    sql = "SELECT bool_or(has_deletions) FROM store.pending_lemmas"
    if (has_deletions := fetch_value(connection, sql)) is None:
        return
    instance_count = fetch_value(connection, "SELECT count(*) FROM store.instances")
    megabytes = max(_MIN_MEMORY_LIMIT_MEGABYTES, instance_count // _INSTANCES_PER_MEGABYTE)
    connection.execute(f"SET memory_limit = '{megabytes}MB'")
    scope = _choose_scope(connection, revised_count)
    if scope is SummaryScope.ALL:
        _merge_counts(connection)
    elif has_deletions:
        _cancel_negative_counts(connection)
    _sort_instances(connection, MIN_RUN_INSTANCE_COUNT)
    update_summaries(connection, scope)


def merge_counts_if_due(connection: Connection) -> None:
    """Merge and sort the rows in `connection` at intervals, to limit the file size in an ingest."""
    previous_count, added_count = _read_growth(connection, "merged_until")
    if added_count > max(previous_count, MIN_UNMERGED_INSTANCE_COUNT):
        _merge_counts(connection)
    _sort_instances(connection, MAX_RUN_INSTANCE_COUNT * 3 // 4)


def _choose_scope(connection: Connection, revised_count: int | None) -> SummaryScope:
    summarised_count, added_count = _read_growth(connection, "summarised_until")
    merged_count, unmerged_count = _read_growth(connection, "merged_until")
    if (
        summarised_count <= SMALL_LEXICON_INSTANCE_COUNT
        or added_count > summarised_count * MIN_GROWTH_RATIO
        or unmerged_count > merged_count * MAX_UNMERGED_RATIO
    ):
        return SummaryScope.ALL
    is_local = revised_count and revised_count <= summarised_count * MAX_LOCAL_REVISION_SHARE
    return SummaryScope.LOCAL if is_local and not added_count else SummaryScope.INCREMENTAL


def _read_growth(connection: Connection, watermark_column: str) -> _Growth:
    ((added_count, total_count),) = connection.execute(
        f"SELECT next_instance_id - {watermark_column}, (SELECT count(*) FROM store.instances) "
        "FROM store.meta"
    ).fetchall()
    return _Growth(previous_count=total_count - added_count, added_count=added_count)


def _sort_instances(connection: Connection, min_count: int) -> None:
    """Sort the unsorted instances and their complements by lemma, while there are `min_count`."""
    sql = "SELECT sorted_until, next_instance_id FROM store.meta"
    ((start, end),) = connection.execute(sql).fetchall()
    while end - start >= min_count:
        stop = min(end, start + MAX_RUN_INSTANCE_COUNT)
        for name in ("instances", "complements"):
            source_sql = f"FROM store.{name} WHERE instance_id >= {start} AND instance_id < {stop}"
            connection.execute(
                f"CREATE TEMP TABLE sorted_rows AS {source_sql} ORDER BY lemma, rowid;"
                f"DELETE {source_sql};"
                f"INSERT INTO store.{name} FROM sorted_rows; DROP TABLE sorted_rows"
            )
        connection.execute(f"UPDATE store.meta SET sorted_until = {stop}")
        start = stop


def _merge_counts(connection: Connection) -> None:
    """Rewrite each count table with one row per key, sorted so that a lookup by lemma is fast."""
    for table in _COUNT_TABLES:
        connection.execute(f"CREATE TABLE store.merged AS FROM store.{table.name} LIMIT 0")
        for condition in _build_partition_conditions(connection, table):
            connection.execute(
                f"INSERT INTO store.merged BY NAME SELECT {table.sum_sql} "
                f"FROM store.{table.name} WHERE {condition} "
                f"GROUP BY {table.key_sql} HAVING sum(count) <> 0 ORDER BY {table.key_sql}"
            )
        connection.execute(
            f"DROP TABLE store.{table.name}; ALTER TABLE store.merged RENAME TO {table.name}"
        )
    connection.execute("UPDATE store.meta SET merged_until = next_instance_id")


def _cancel_negative_counts(connection: Connection) -> None:
    """Merge only the rows of the keys that have a negative count."""
    for table in _COUNT_TABLES:
        first_column, *other_columns = table.key_columns
        is_same_key = f"t.{first_column} = n.{first_column}" + "".join(
            f" AND t.{name} IS NOT DISTINCT FROM n.{name}" for name in other_columns
        )
        connection.execute(
            "CREATE TEMP TABLE cancelled_rows AS "
            f"SELECT t.rowid AS row_id, t.* FROM store.{table.name} t "
            f"SEMI JOIN (FROM store.{table.name} WHERE count < 0) n ON {is_same_key};"
            f"DELETE FROM store.{table.name} WHERE rowid IN (SELECT row_id FROM cancelled_rows);"
            f"INSERT INTO store.{table.name} BY NAME SELECT {table.sum_sql} FROM cancelled_rows "
            f"GROUP BY {table.key_sql} HAVING sum(count) <> 0 ORDER BY {table.key_sql};"
            "DROP TABLE cancelled_rows"
        )


def _build_partition_conditions(connection: Connection, table: _CountTable) -> Iterator[str]:
    """Yield ascending ranges of the first key column, with boundaries estimated from a sample."""
    column = table.key_columns[0]
    row_stride = max(1, MERGE_PARTITION_ROW_COUNT // _SAMPLE_COUNT_PER_PARTITION)
    sample = connection.execute(
        f"SELECT {column} FROM store.{table.name} WHERE rowid % {row_stride} = 0 ORDER BY {column}"
    ).fetchall()
    sample_stride = MERGE_PARTITION_ROW_COUNT // row_stride
    boundaries = dict.fromkeys(["", *(value for (value,) in sample[sample_stride::sample_stride])])
    for lower_bound, upper_bound in pairwise([*map(quote_literal, boundaries), None]):
        condition = f"{column} >= {lower_bound}"
        yield f"{condition} AND {column} < {upper_bound}" if upper_bound else condition
