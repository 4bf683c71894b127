"""The table reader for corpora, gold files and verb lists: CSV, TSV, JSON, Parquet and xlsx."""

from subcatdb.input_tables.columns import Row, Table, split_header
from subcatdb.input_tables.files import read_table

__all__ = ["Row", "Table", "read_table", "split_header"]
