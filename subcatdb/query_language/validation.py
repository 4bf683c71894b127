"""Checks a query's values against the lexicon, so that a typo does not pass for a zero count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import duckdb

from subcatdb.entries.staleness import COMMANDS_BY_ANALYSIS_VIEW, format_stale_analysis_note
from subcatdb.entries.suggestions import UnknownLemmaError, check_lemmas, find_similar_words
from subcatdb.messages import format_suggestions
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.storage.sql import Connection, fetch_rows, fetch_value, list_view_names, quote_literal

_MAX_CHECKED_WORD_COUNT = 20
_MAX_LISTED_CORPUS_COUNT = 30
_MAX_REGEX_ERROR_LENGTH = 200


class Reference(NamedTuple):
    """A word or view that a query uses at the offset `position`."""

    text: str
    position: int
    column: str | None = None
    """The column that a word is compared with."""


@dataclass
class References:
    """The references that were collected while a query was compiled."""

    words: list[Reference] = field(default_factory=list)
    analysis_views: list[Reference] = field(default_factory=list)


class _Vocabulary(NamedTuple):
    match_condition: str
    """Selects the rows of `relation` that contain the word $1."""
    word_expression: str
    """Gives the words in a row of `relation`."""
    relation: str = "patterns"


_VOCABULARIES_BY_COLUMN = {
    **{
        column: _Vocabulary(f"{column} = $1", column)
        for column in ("corpus", "particle", "base", "correlate", "sense")
    },
    "document": _Vocabulary("document = $1", "document", "(SELECT *, 1 AS count FROM documents)"),
    "preposition": _Vocabulary(
        "contains(' ' || replace(pps, '.', ' ') || ' ', ' ' || $1 || ' ')",
        "split_part(unnest(string_split(pps, ' ')), '.', 1)",
    ),
}


def validate_references(
    connection: Connection, references: References, lexicon_notes: Sequence[str]
) -> list[str]:
    """Raise `InvalidQueryError` for invalid `references`, and return notes on doubtful ones.

    `lexicon_notes` go into the error for an unknown verb.
    """
    lemmas = [word for word in references.words if word.column == "lemma"]
    _check_lemma_references(connection, lemmas, lexicon_notes)
    notes = []
    for view in _deduplicate(references.analysis_views):
        notes += _check_analysis_view(connection, view)
    vocabulary_words = [
        (word, vocabulary)
        for word in _deduplicate(references.words)
        if word.text and (vocabulary := _VOCABULARIES_BY_COLUMN.get(word.column or ""))
    ]
    for word, vocabulary in vocabulary_words[-_MAX_CHECKED_WORD_COUNT:]:
        notes += _check_word(connection, word, vocabulary)
    return notes


def _deduplicate(references: list[Reference]) -> list[Reference]:
    """Return the first occurrence of each of `references`, in reverse order."""
    return list({(item.column, item.text): item for item in reversed(references)}.values())


def _check_lemma_references(
    connection: Connection, lemmas: list[Reference], lexicon_notes: Sequence[str]
) -> None:
    try:
        check_lemmas(connection, [lemma.text for lemma in lemmas], lexicon_notes)
    except UnknownLemmaError as error:
        position = next(lemma.position for lemma in lemmas if lemma.text == error.lemma)
        raise InvalidQueryError(error.message, position) from None


def check_regex(connection: Connection, regex: str, position: int) -> None:
    """Raise `InvalidQueryError` at `position` if DuckDB in `connection` rejects `regex`."""
    try:
        fetch_rows(connection, f"SELECT regexp_full_match('', {quote_literal(regex)})")
    except duckdb.InvalidInputException as error:
        reason = str(error).removeprefix("Invalid Input Error: ").partition("\n")[0]
        raise InvalidQueryError(
            f"Invalid pattern: {reason[:_MAX_REGEX_ERROR_LENGTH]}", position
        ) from None


def _check_analysis_view(connection: Connection, view: Reference) -> list[str]:
    is_stale = None  # Also the aggregate of an empty view.
    if view.text in list_view_names(connection):
        is_stale = fetch_value(connection, f"SELECT bool_or(stale) FROM {view.text}")
    if is_stale is None:
        raise InvalidQueryError(
            f"This lexicon has no {view.text} yet; run `{COMMANDS_BY_ANALYSIS_VIEW[view.text]}`.",
            view.position,
        )
    return [format_stale_analysis_note(view.text)] if is_stale else []


def _check_word(connection: Connection, word: Reference, vocabulary: _Vocabulary) -> list[str]:
    match_sql = f"SELECT 1 FROM {vocabulary.relation} WHERE {vocabulary.match_condition} LIMIT 1"
    if fetch_rows(connection, match_sql, [word.text]):
        return []
    vocabulary_sql = f"SELECT {vocabulary.word_expression}, count FROM {vocabulary.relation}"
    hint = format_suggestions(find_similar_words(connection, vocabulary_sql, word.text))
    if word.column == "corpus":
        hint = hint or f" Expected one of: {', '.join(_list_corpora(connection))}."
    elif word.column == "document":
        hint = hint or " Documents are named by the path that was ingested; a glob is shorter."
    if word.column in ("corpus", "document"):
        raise InvalidQueryError(f"Unknown {word.column} {word.text}.{hint}", word.position)
    return [f"The lexicon has no {word.column} {word.text}.{hint}"]


def _list_corpora(connection: Connection) -> list[str]:
    sql = f"SELECT DISTINCT corpus FROM patterns ORDER BY corpus LIMIT {_MAX_LISTED_CORPUS_COUNT}"
    return [corpus for (corpus,) in fetch_rows(connection, sql)]
