"""Updates of the summary tables, which hold what is too slow to compute for each query.

Patterns, readings, alternations and examples depend only on a verb's own rows, so they are
recomputed for the verbs in the temporary table `changed_lemmas`. Significance and expression scores
compare a verb with all others, and are recomputed for the verbs in `rescored_lemmas`.
"""

import glob
from enum import Enum, auto

lazy import pyarrow

from subcatdb.storage.sql import Connection, quote_literal, register_tables
from subcatdb.storage.views import SCHEMA_DIRECTORY
from subcatdb.valency.model import TABLE_PATHS
lazy from subcatdb.storage.alternations import update_alternations
lazy from subcatdb.storage.expressions import update_expressions
lazy from subcatdb.valency.government import DEFAULT_PPS, SPATIAL_PPS, predict_roles
lazy from subcatdb.valency.readings import build_reading_from_text

_SQL_DIRECTORY = SCHEMA_DIRECTORY / "summaries"


class SummaryScope(Enum):
    """How much of the summary tables is recomputed."""

    LOCAL = auto()
    """The rows of the pending verbs, after a change too small to affect the scores of others."""
    INCREMENTAL = auto()
    """The rows that the pending changes affect."""
    ALL = auto()
    """All rows, which is faster after a large change, and leaves the tables sorted."""


def update_summaries(connection: Connection, scope: SummaryScope) -> None:
    """Update the summary tables in `connection` for `scope`, and clear `store.pending_lemmas`."""
    connection.execute(
        f"SET VARIABLE rebuilds_all = {scope is SummaryScope.ALL};"
        f"SET VARIABLE is_local = {scope is SummaryScope.LOCAL};{_read_sql('scope')}"
    )
    load_model_tables(connection)
    connection.execute(
        "DELETE FROM store.slot_statistics WHERE lemma IN (FROM rebuilt_lemmas);"
        f"INSERT INTO store.slot_statistics {_read_sql('slots')}"
    )
    _update_patterns(connection)
    _update_readings(connection)
    update_alternations(connection)
    for name in ("examples", "frames"):
        connection.execute(_read_sql(name))
    update_expressions(connection)
    connection.execute(
        "DELETE FROM store.pending_lemmas;UPDATE store.meta SET summarised_until = next_instance_id"
    )


def load_model_tables(connection: Connection) -> None:
    """Copy the shipped statistics to temporary tables of `connection`."""
    for name in TABLE_PATHS:
        connection.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {build_model_table_sql(name)}")


def collect_candidates(connection: Connection) -> None:
    """Create the temporary tables of summaries/candidates.sql for `changed_lemmas`."""
    default_cases = pyarrow.table(
        {"preposition": list(DEFAULT_PPS), "default_pp": list(DEFAULT_PPS.values())}
    )
    with register_tables(connection, default_cases=default_cases):
        connection.execute(_read_sql("candidates"))


def compute_government_features(connection: Connection, recount: bool = False) -> pyarrow.Table:
    """Return a row for each PP that `collect_candidates` has collected in `connection`.

    With `recount`, the sums over fillers are computed anew instead of read from their summary.
    """
    sums_sql = "FROM store.slot_statistics"
    if recount:
        load_model_tables(connection)
        sums_sql = (
            "WITH counted_fillers AS (FROM store.filler_counts WHERE slot = 'p') "
            f"FROM ({_read_sql('slots')})"
        )
    connection.execute(f"CREATE OR REPLACE TEMP VIEW slot_sums AS {sums_sql}")
    spatial_pps = pyarrow.table({"pp": list(SPATIAL_PPS), "role": list(SPATIAL_PPS.values())})
    with register_tables(connection, spatial_pps=spatial_pps):
        return connection.sql(_read_sql("government")).to_arrow_table()


def build_model_table_sql(name: str) -> str:
    """Return a query for the shipped statistics `name`, a key of `TABLE_PATHS`."""
    pattern = quote_literal(glob.escape(str(TABLE_PATHS[name])))
    return f"FROM read_parquet({pattern}, hive_partitioning = false)"


def _update_patterns(connection: Connection) -> None:
    collect_candidates(connection)
    with register_tables(connection, roles=predict_roles(compute_government_features(connection))):
        connection.execute(_read_sql("patterns"))


def _update_readings(connection: Connection) -> None:
    table = connection.sql(_read_sql("referents")).to_arrow_table()
    names = ("base", "particle", "pattern", "person_percentages")
    columns = [table[name].to_pylist() for name in names]
    readings = map(build_reading_from_text, *columns, strict=True)
    table = table.append_column("reading", pyarrow.array(readings, "string"))
    with register_tables(connection, new_readings=table):
        connection.execute(
            "DELETE FROM store.readings WHERE lemma IN (FROM changed_lemmas);"
            "INSERT INTO store.readings SELECT lemma, pattern, reading FROM new_readings"
        )


def _read_sql(name: str) -> str:
    return (_SQL_DIRECTORY / f"{name}.sql").read_text(encoding="utf-8")
