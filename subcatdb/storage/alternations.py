"""The summary table of alternations, which depends only on the rows of each verb."""

import pyarrow

from subcatdb.alternations import ALTERNATIONS, Position, list_positions
from subcatdb.storage.sql import Connection, fetch_rows, register_tables
from subcatdb.storage.views import SCHEMA_DIRECTORY

_SQL_PATH = SCHEMA_DIRECTORY / "summaries" / "alternations.sql"
_PATTERNS_SQL = """
SELECT DISTINCT pattern FROM store.signature_patterns WHERE lemma IN (FROM changed_lemmas)
"""


def update_alternations(connection: Connection) -> None:
    """Recompute the alternations of the verbs in the table `changed_lemmas` of `connection`."""
    patterns = [pattern for (pattern,) in fetch_rows(connection, _PATTERNS_SQL)]
    positions = pyarrow.Table.from_pylist(
        [position._asdict() for position in list_positions(patterns)],
        pyarrow.schema(dict.fromkeys(Position._fields, pyarrow.string())),
    )
    definitions = pyarrow.Table.from_pylist([row._asdict() for row in ALTERNATIONS.values()])
    with register_tables(connection, positions=positions, definitions=definitions):
        connection.execute(_SQL_PATH.read_text(encoding="utf-8"))
