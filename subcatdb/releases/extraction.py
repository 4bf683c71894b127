"""Copies the rows of a release into a DuckDB file, the extract, from which every form is written.

Views are filtered according to their columns, so a new view is exported without a change here.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import pyarrow

from subcatdb.entries.loader import MIN_EXPRESSION_SCORE
from subcatdb.progress import Progress, TaskName
from subcatdb.releases.privacy import build_head_condition, find_private_words, remove_private_texts
from subcatdb.releases.redaction import list_redactions
from subcatdb.storage.documents import read_revision
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.release_format import (
    Manifest,
    Scope,
    create_release_file,
    create_release_view,
    write_release_descriptor,
)
from subcatdb.storage.release_reader import Release
from subcatdb.storage.sql import Connection, fetch_value, quote_identifier, register_tables
from subcatdb.storage.views import DERIVED_VIEWS, View, build_derived_views_sql, read_views

_EXCLUDED_VIEWS = ("skips",)
_BATCH_ROW_COUNT = 122_880  # One DuckDB row group.
_EXAMPLE_VIEWS = ("examples", "pattern_examples")

_THREE_SIGNIFICANT_DIGITS = "printf('%.3g', {})::DOUBLE"
_ROUNDING_SQL_BY_VIEW = {
    "expressions": {"score": _THREE_SIGNIFICANT_DIGITS},
    "fillers": {"probability": _THREE_SIGNIFICANT_DIGITS, "log_dice": "round({}, 1)"},
    "lexicon": {"p_value": _THREE_SIGNIFICANT_DIGITS},
    "valency": {"share": _THREE_SIGNIFICANT_DIGITS},
    "prepositions": {"probability": _THREE_SIGNIFICANT_DIGITS, "score": "round({}, 3)"},
}
# Unique sort keys for the views whose column order is slow, or bad for reading or compression.
_SORT_KEYS_BY_VIEW = {
    "fillers": "lemma, slot, preposition, count DESC, log_dice DESC, head",
    "instances": "instance_id",
    "lexicon": "lemma, count DESC, frame",
    "patterns": "lemma, case_frame, slots, pps, voice, COLUMNS(*)",
    "pattern_fillers": """lemma, pattern, slot, preposition, pattern_slot, grammatical_case,
        count DESC, head""",
    "prepositions": "lemma, count DESC, preposition, grammatical_case",
    "sentences": "sentence_id",
    "valency": "lemma, count DESC, pattern",
}
# Appended to the WHERE clause if `max_fillers` is set. A count of 4 keeps a filler at any rank.
_PRUNING_SQL_BY_VIEW = {
    "fillers": """QUALIFY count >= 4 OR row_number() OVER (
        PARTITION BY lemma ORDER BY count DESC, log_dice DESC, slot, preposition, head
    ) <= {max_fillers}""",
    # A word seen once is kept only to illustrate a common pattern that has no better noun.
    "pattern_fillers": """AND pattern_slot IS NOT NULL AND (count >= 2 OR (head_type = 'noun'
        AND (lemma, pattern) IN (
            SELECT (lemma, pattern) FROM valency WHERE count BETWEEN 3 AND 100 AND share >= 0.1)))
    QUALIFY count * {max_fillers} >= 400 OR row_number() OVER (
        PARTITION BY lemma, pattern, pattern_slot, head_type = 'noun'
        ORDER BY count DESC, head, preposition, grammatical_case
    ) <= if(head_type = 'noun' AND count >= 2, 2 + {max_fillers} // 5, 1)""",
    "expressions": f"AND score >= {MIN_EXPRESSION_SCORE / 2}",
}
# The rows that an entry can display.
_ENTRY_CONDITIONS_BY_VIEW = {
    "expressions": f"score >= {MIN_EXPRESSION_SCORE}",
    "fillers": "(count > 1 OR probability > 0.01)",
    "pattern_fillers": "pattern_slot IS NOT NULL",
}


@dataclass(frozen=True)
class ExportFilter:
    """The rows to export: those of `lemmas` that are within `scope`."""

    lemmas: Sequence[str]
    scope: Scope
    removes_private_words: bool
    only_entries: bool = False
    """Whether to export only the sentences and fillers that entries display."""
    round_scores: bool = False
    view_names: Collection[str] | None = None
    """The views to export. None means all."""


@dataclass
class Extract:
    """An open DuckDB file that contains the exported `views`."""

    connection: Connection
    manifest: Manifest
    views: list[View] = field(default_factory=list)
    omitted_views: list[str] = field(default_factory=list)

    def build_descriptor(self) -> dict[str, Any]:
        """Return the Frictionless descriptor of the release, without its resources."""
        descriptor = self.manifest.to_descriptor()
        descriptor["subcatdb"]["omitted"] = sorted(self.omitted_views)
        return descriptor

    def has_view(self, name: str) -> bool:
        """Return whether the view `name` was exported."""
        return any(view.name == name for view in self.views)

    def fetch_rows(self, sql: str) -> list[Any]:
        """Execute `sql` and return its rows."""
        return self.connection.execute(sql).fetchall()

    def count_rows(self) -> dict[str, int]:
        """Return the row count of each view, by name."""
        return {
            view.name: fetch_value(self.connection, f"SELECT count(*) FROM {qualify_name(view)}")
            for view in self.views
        }


def qualify_name(view: View) -> str:
    """Return the quoted, schema-qualified SQL name of `view`."""
    return f"main.{quote_identifier(view.name)}"


@contextmanager
def create_extract(
    path: Path,
    lexicon: ReadOnlyLexicon,
    manifest: Manifest,
    export_filter: ExportFilter,
    progress: Progress,
    is_temporary: bool,
) -> Iterator[Extract]:
    """Copy the rows of `lexicon` that pass `export_filter` to a new release file at `path`.

    If `manifest` has no version, it gets a checksum. The file is closed when the block exits.
    If it `is_temporary`, it is not compressed.
    """
    with create_release_file(path) as connection:
        if is_temporary:
            connection.execute("SET force_compression = 'uncompressed'")
        extract = Extract(connection, manifest)
        if isinstance(lexicon, Release):
            extract.omitted_views += lexicon.omitted_views
        with lexicon.read() as source:
            if not manifest.version:
                extract.manifest = replace(manifest, version=_compute_version(source, manifest))
            _copy_views(source, extract, export_filter, progress)
        write_release_descriptor(connection, extract.build_descriptor())
        yield extract


def _compute_version(source: Connection, manifest: Manifest) -> str:
    """Return a checksum that changes whenever the counts in the release change."""
    content_key = json.dumps([read_revision(source), asdict(manifest.scope)])
    return sha256(content_key.encode()).hexdigest()[:8]


def _copy_views(
    source: Connection, extract: Extract, export_filter: ExportFilter, progress: Progress
) -> None:
    views = [view for view in read_views(source) if view.name not in DERIVED_VIEWS]
    progress("Reading", 0, len(views))
    tables = {"exported_verbs": pyarrow.table({"lemma": export_filter.lemmas})}
    if export_filter.removes_private_words:
        tables["private_words"] = find_private_words(source)
    with register_tables(source, **tables):
        for view_index, view in enumerate(views):
            progress(TaskName("Reading", view.name), view_index, len(views))
            if _is_exported(view, export_filter):
                _copy_view(source, extract.connection, view, export_filter)
                extract.views.append(view)
            else:
                extract.omitted_views.append(view.name)
    extract.connection.execute(build_derived_views_sql([view.name for view in extract.views]))
    progress("Reading", len(views), len(views))


def _is_exported(view: View, export_filter: ExportFilter) -> bool:
    return (
        view.name not in _EXCLUDED_VIEWS
        and (export_filter.scope.sentences or not view.needs_sentences)
        and (export_filter.view_names is None or view.name in export_filter.view_names)
    )


def _copy_view(
    source: Connection, destination: Connection, view: View, export_filter: ExportFilter
) -> None:
    expressions = {column.name: quote_identifier(column.name) for column in view.columns}
    if export_filter.round_scores:
        for name, rounding_sql in _ROUNDING_SQL_BY_VIEW.get(view.name, {}).items():
            expressions[name] = rounding_sql.format(name)
    for name, redactions in list_redactions(source, view).items():
        table = pyarrow.table({"original": list(redactions), "redacted": list(redactions.values())})
        destination.register(f"{name}_redactions", table)
        expressions[name] = (
            f"(SELECT redacted::VARCHAR FROM {name}_redactions WHERE original = source_rows.{name})"
        )
    select_list = ", ".join(
        f"{expression} AS {quote_identifier(name)}" for name, expression in expressions.items()
    )
    # A total order makes the output reproducible, compresses well, and lets a query for one verb
    # skip most row groups.
    sort_keys = _SORT_KEYS_BY_VIEW.get(view.name, "ALL")
    sql = f"FROM (SELECT {select_list} FROM source_rows) ORDER BY {sort_keys}"
    source_rows = source.sql(_build_filter_sql(view, export_filter))
    destination.register("source_rows", source_rows.to_arrow_reader(_BATCH_ROW_COUNT))
    create_release_view(destination, view, sql)
    destination.unregister("source_rows")


def _build_filter_sql(view: View, export_filter: ExportFilter) -> str:
    """Return a query for the rows of `view` that pass `export_filter`."""
    scope = export_filter.scope
    if view.needs_sentences:
        key = "instance_id" if view.has_column("instance_id") else "sentence_id"
        verb_condition = _build_verb_condition(scope, has_frame_column=True)
        condition = f"{key} IN (SELECT {key} FROM instances WHERE {verb_condition})"
        if export_filter.only_entries:
            examples = (f"SELECT {key} FROM {name}" for name in _EXAMPLE_VIEWS)
            condition += f" AND {key} IN ({' UNION ALL '.join(examples)})"
    elif view.has_column("lemma"):
        condition = _build_verb_condition(scope, view.has_column("frame"))
    else:
        condition = "true"
    if export_filter.only_entries:
        condition += f" AND {_ENTRY_CONDITIONS_BY_VIEW.get(view.name, 'true')}"
    if export_filter.removes_private_words:
        condition += f" AND {build_head_condition(view)}"
    sql = f"SELECT * FROM {qualify_name(view)} WHERE {condition}"
    if scope.max_fillers and view.name in _PRUNING_SQL_BY_VIEW:
        sql += " " + _PRUNING_SQL_BY_VIEW[view.name].format(max_fillers=scope.max_fillers)
    return remove_private_texts(view, sql) if export_filter.removes_private_words else sql


def _build_verb_condition(scope: Scope, has_frame_column: bool) -> str:
    condition = "lemma IN (FROM exported_verbs)"
    if has_frame_column and scope.significant:
        condition += " AND (lemma, frame) IN (SELECT (lemma, frame) FROM lexicon WHERE significant)"
    return condition
