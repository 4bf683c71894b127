"""Rendering of results: terminal tables, TSV, CSV, JSON and HTML."""
