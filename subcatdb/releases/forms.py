"""The forms of a release. The CLI imports this module at start-up, so it must stay light."""

from enum import StrEnum


class ExportForm(StrEnum):
    """A Frictionless data package, a DuckDB file, a static website or a CLDF dataset."""

    PACKAGE = "package"
    DUCKDB = "duckdb"
    HTML = "html"
    CLDF = "cldf"
