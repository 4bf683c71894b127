"""Persistence in DuckDB. No other package opens a connection or accesses the schema `store`."""
