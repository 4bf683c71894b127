"""Stored results of `cluster` and `compositionality`, with the settings that produced them."""

import json
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

lazy import pyarrow

from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.location import resolve_database
from subcatdb.storage.sql import Connection, fetch_value, register_tables


class RunKind(StrEnum):
    """The command that produced a run."""

    CLUSTER = "cluster"
    COMPOSITIONALITY = "compositionality"


class Run(NamedTuple):
    """The settings of one analysis."""

    kind: RunKind
    method: str
    parameters: Mapping[str, Any]
    seed: int
    whole_lexicon: bool
    """False if the run was restricted to selected verbs or a gold file."""
    revision: str
    """The revision of the lexicon from which the results were computed."""


class Membership(NamedTuple):
    """The number and name of the cluster to which a verb belongs."""

    lemma: str
    cluster: int
    name: str


class Score(NamedTuple):
    """The compositionality of a particle verb, with the bounds of its uncertainty interval."""

    lemma: str
    particle: str
    base: str
    score: float
    low: float | None = None
    high: float | None = None


_RESULT_TABLES = {RunKind.CLUSTER: "store.memberships", RunKind.COMPOSITIONALITY: "store.scores"}

_INSERT_RUN_SQL = """
INSERT INTO store.runs (run_id, kind, method, parameters, seed, whole_lexicon, revision)
VALUES ($run_id, $kind, $method, $parameters, $seed, $whole_lexicon, $revision)
"""


def store_run(
    lexicon: ReadOnlyLexicon, run: Run, rows: Sequence[Membership] | Sequence[Score]
) -> int:
    """Store `run` with its result `rows` in `lexicon`, and return the run id.

    Raise `ReadOnlyLexiconError` if `lexicon` is a release, and another `DatabaseError` if it is
    locked or cannot be written.
    """
    if not rows:
        raise ValueError("rows must not be empty")
    parameters = json.dumps(run.parameters, ensure_ascii=False, sort_keys=True, default=str)
    with resolve_database(lexicon).transaction() as connection:
        run_id = fetch_value(connection, "SELECT coalesce(max(run_id), 0) + 1 FROM store.runs")
        connection.execute(
            _INSERT_RUN_SQL, run._asdict() | {"run_id": run_id, "parameters": parameters}
        )
        results = pyarrow.Table.from_pylist([row._asdict() for row in rows])
        with register_tables(connection, results=results):
            connection.execute(
                f"INSERT INTO {_RESULT_TABLES[run.kind]} BY NAME "
                "SELECT ? AS run_id, * FROM results ORDER BY lemma",
                [run_id],
            )
    return run_id


def delete_runs(connection: Connection) -> None:
    """Delete all runs in `connection`, with their results."""
    for table_name in ("store.runs", *_RESULT_TABLES.values()):
        connection.execute(f"DELETE FROM {table_name}")
