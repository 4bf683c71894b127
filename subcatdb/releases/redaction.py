"""Removes directories and addresses from the names and settings that a release records."""

import json
import re
from collections import Counter
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from subcatdb.releases.privacy import has_address
from subcatdb.storage.sql import Connection, quote_identifier
from subcatdb.storage.views import View

_JSON_COLUMNS = ("settings", "parameters")
# A path has a slash, but none after a space: that would start a /pattern/ in a query.
_PATH_PATTERN = re.compile(r"^(?!.*\s/).*[/\\]", re.DOTALL)


def list_redactions(source: Connection, view: View) -> dict[str, dict[str, str]]:
    """Return, for each column of `view` that needs it, a map from its values to public ones."""
    redactions = {
        column: _redact_json_column(source, view, column)
        for column in filter(view.has_column, _JSON_COLUMNS)
    }
    for column, shorten in (("document", _get_file_name), ("corpus", str)):
        if view.has_column(column):
            redactions[column] = _redact_names(source, column, shorten)
    return {
        column: values
        for column, values in redactions.items()
        if any(original != redacted for original, redacted in values.items())
    }


def _redact_names(source: Connection, column: str, shorten: Callable[[str], str]) -> dict[str, str]:
    """Map each name in `column` of `documents` to its short form, numbered if that is repeated."""
    sql = f"SELECT {column} FROM documents GROUP BY {column} ORDER BY min(checksum), {column}"
    name_counts: Counter[str] = Counter()
    redactions = {}
    for (original,) in source.execute(sql).fetchall():
        name = column if has_address(shorten(original)) else shorten(original)
        name_counts[name] += 1
        redactions[original] = name if name_counts[name] == 1 else f"{name} ({name_counts[name]})"
    return redactions


def _redact_json_column(source: Connection, view: View, column: str) -> dict[str, str]:
    """Map each JSON text in `column` of `view` to a copy whose paths have no directories."""
    sql = f"SELECT DISTINCT {column} FROM {quote_identifier(view.name)} WHERE {column} IS NOT NULL"
    return {text: _redact_json(text) for (text,) in source.execute(sql).fetchall()}


def _redact_json(text: str) -> str:
    value = json.loads(text)
    redacted_value = _strip_directories(value)
    return text if redacted_value == value else json.dumps(redacted_value, ensure_ascii=False)


def _strip_directories(value: Any) -> Any:
    match value:
        case dict():
            return {key: _strip_directories(item) for key, item in value.items()}
        case list():
            return list(map(_strip_directories, value))
        case str() if _PATH_PATTERN.match(value):
            return _get_file_name(value)
    return value


def _get_file_name(path: str) -> str:
    # PureWindowsPath accepts both kinds of separator.
    return PureWindowsPath(path).name
