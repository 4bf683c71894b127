"""The `info` command. It reads only public views, so it also works on releases."""

from collections import Counter
from typing import Any

from subcatdb.messages import format_count
from subcatdb.result import Result
from subcatdb.storage.database import Database
from subcatdb.storage.documents import Analysis
from subcatdb.storage.lexicon import LexiconError, ReadOnlyLexicon
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.migrations import FORMAT_VERSION
from subcatdb.storage.sql import Connection, list_view_names

_CORPUS_COLUMNS = ("corpus", "documents", "tokens", "sentences", "instances", "analysis")
_HIDDEN_DOCUMENT_COLUMNS = ("checksum", "parser", "tagger_version", "settings")

# The fields of `Analysis`. The input format affects the analysis only if it provides the trees.
_ANALYSIS_COLUMNS_SQL = (
    "CASE WHEN parser IS NULL THEN input_format END, parser, model, tagger_version, settings"
)
_CORPORA_SQL = f"""
SELECT corpus, count(*), sum(tokens), sum(sentences), sum(instances), {_ANALYSIS_COLUMNS_SQL}
FROM documents GROUP BY ALL ORDER BY ALL
"""


def info(db: LexiconLocation = None, *, documents: bool = False, skips: bool = False) -> Result:
    """Describe the lexicon `db`, with one row for each corpus and analysis configuration.

    With `documents`, return one row for each document instead, and with `skips`, one row for each
    skipped sentence.
    """
    lexicon = resolve_lexicon(db)
    with lexicon.read() as connection:
        view_names = list_view_names(connection)
        notes = [*lexicon.notes, *_get_content_notes(lexicon, connection, view_names)]
        if documents or skips:
            view_name = "skips" if skips else "documents"
            if view_name not in view_names:
                message = f"{lexicon.path} is a release that does not list its {view_name}."
                raise LexiconError(lexicon.path, message)
            cursor = connection.execute(f"FROM {view_name} ORDER BY ALL")
            columns = tuple(name for name, *_ in cursor.description)
            rows = cursor.fetchall()
        else:
            columns = _CORPUS_COLUMNS
            rows = _read_corpus_rows(connection) if "documents" in view_names else []
    title = str(lexicon.path)
    if isinstance(lexicon, Database):
        title += f" (format {FORMAT_VERSION}, {lexicon.path.stat().st_size / 1e6:,.1f} MB)"
    hidden_columns = _HIDDEN_DOCUMENT_COLUMNS if documents else ()
    return Result(columns, rows, title, notes, hidden_columns)


def get_mixed_analysis_notes(connection: Connection) -> list[str]:
    """Return a warning if the documents in `connection` were analysed with different settings."""
    sql = f"SELECT count(*), {_ANALYSIS_COLUMNS_SQL} FROM documents GROUP BY ALL ORDER BY ALL DESC"
    rows = connection.execute(sql).fetchall()
    if len(rows) < 2:
        return []
    return [
        "This lexicon mixes parsers, tagger versions or settings, so its counts may not be "
        "comparable:",
        *(
            f"  {Analysis._make(fields).describe()}: {format_count(document_count, 'document')}"
            for document_count, *fields in rows
        ),
    ]


def get_incomplete_document_notes(connection: Connection, is_resumable: bool) -> list[str]:
    """Return a warning if `connection` has incomplete documents, with advice if `is_resumable`."""
    sql = "SELECT count(*), min(document) FROM documents WHERE NOT complete"
    ((document_count, first_name),) = connection.execute(sql).fetchall()
    if not document_count:
        return []
    advice = " Run the same ingest again to resume." if is_resumable else ""
    return [
        f"Unfinished: {format_count(document_count, 'document')}, such as {first_name}.{advice}"
    ]


def _read_corpus_rows(connection: Connection) -> list[tuple[Any, ...]]:
    rows = connection.execute(_CORPORA_SQL).fetchall()
    return [
        (corpus, documents, tokens, sentences, instances, Analysis._make(fields).describe())
        for corpus, documents, tokens, sentences, instances, *fields in rows
    ]


def _get_content_notes(
    lexicon: ReadOnlyLexicon, connection: Connection, view_names: set[str]
) -> list[str]:
    sql = "SELECT count(*), coalesce(sum(count), 0) FROM verbs"
    ((verb_count, instance_count),) = connection.execute(sql).fetchall()
    notes = [f"{format_count(verb_count, 'verb')} in {format_count(instance_count, 'instance')}."]
    is_database = isinstance(lexicon, Database)
    if "sentences" not in view_names:
        notes.append("This is a release: it contains counts, but no sentences.")
    elif not is_database:
        notes.append("This is a release.")
    if "skips" in view_names:
        sql = "SELECT reason, count(*) FROM skips GROUP BY reason ORDER BY reason"
        skip_counts = Counter(dict(connection.execute(sql).fetchall()))
        notes += [f"Skipped {count:,}: {reason}" for reason, count in skip_counts.most_common()]
    if "documents" in view_names:
        notes += get_incomplete_document_notes(connection, is_resumable=is_database)
        notes += get_mixed_analysis_notes(connection)
    return notes
