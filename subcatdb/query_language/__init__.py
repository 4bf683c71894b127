"""The query language, which compiles to SQL over the public views."""

lazy from subcatdb.query_language.executor import list_verbs, query, select_instance_ids, sql

__all__ = ["list_verbs", "query", "select_instance_ids", "sql"]
