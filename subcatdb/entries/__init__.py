"""The dictionary entry of a verb."""

lazy from subcatdb.entries.loader import load_entries, show
lazy from subcatdb.entries.model import Entry

__all__ = ["Entry", "load_entries", "show"]
