"""Tab completion, as a function of the text before the cursor."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from subcatdb.cli.shell.help_topics import TOPICS
from subcatdb.cli.shell.session import COMMANDS, is_sql
from subcatdb.frames import INVENTORY
from subcatdb.output.writers import OutputFormat
from subcatdb.query_language.ast import (
    CLAUSE_KEYWORDS,
    FILLER_GROUP_FIELDS,
    GROUP_FIELDS,
    STATEMENT_KEYWORDS,
    WHERE_FIELDS,
    Value,
)
from subcatdb.query_language.context import CHOICES_BY_COLUMN
from subcatdb.query_language.values import PATTERN_SLOTS
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.sql import Connection, list_view_names

MAX_CANDIDATE_COUNT = 50

# These limits keep the regular expressions fast on a long pasted line.
_MAX_PREFIX_LENGTH = 200
_MAX_CONTEXT_TOKEN_COUNT = 60

_TOKEN = re.compile(r'"[^"]*"|/[^/]*/|[^\s,()=!<>]+|[!<>=]+|[,()]')
_OPEN_QUOTATION = re.compile(r'"[^"]*$')
_LAST_WORD = re.compile(r"[^\s,()=!<>]*$")
_COMPARISON_BEFORE_VALUE = re.compile(r"(?P<field>\w+) (?:!?=|(?:not )?in \((?: [^()]* ,)?)$")

_RESULT_COLUMNS = (
    *("count", "share", "lemma", "significant", "governed", "score", "log_dice", "log_likelihood"),
    *("pmi", "head_type", "alternation"),
)
_EXAMPLE_COLUMNS = (
    *("keyword", "left", "right", "confidence", "random", "pattern", "sense", "instance_id"),
    *("document", "line", "lemma", "frame", "corpus"),
)
_SQL_KEYWORDS = (
    "SELECT",
    "FROM",
    "WHERE",
    "GROUP BY",
    "ORDER BY",
    "LIMIT",
    "JOIN",
    "USING",
    "DESC",
)
_COMMAND_ARGUMENTS: dict[str, Iterable[str]] = {
    "help": TOPICS,
    ".help": TOPICS,
    ".format": OutputFormat,
}
_KEYWORDS_AFTER_OPERAND = {"where": ("and", "or"), "having": ("and", "or"), "sort": ("asc", "desc")}

_COUNTED_COLUMNS = (
    *("lemma", "base", "particle", "corpus", "frame", "case_frame", "pattern", "correlate"),
    "sense",
)
_QUOTED_FIELDS = ("corpus", "document", "pattern", "sense")
_DOCUMENT_COUNTS_SQL = "(SELECT document, instances AS count FROM documents)"
_PP_COUNTS_SQL = (
    "(SELECT unnest(string_split(pps, ' ')) AS pp, count FROM patterns WHERE pps <> '')"
)


class Vocabulary(NamedTuple):
    """The words that can be completed. The values of each field are sorted by frequency."""

    values_by_field: dict[str, list[str]]
    sql_words: list[str]


class Completions(NamedTuple):
    """The `prefix` of the word at the cursor, and the `candidates` that can replace it."""

    prefix: str
    candidates: list[str]


def load_vocabulary(lexicon: ReadOnlyLexicon) -> Vocabulary:
    """Read the field values and view names of `lexicon`."""
    with lexicon.read() as connection:
        values = {name: _read_values(connection, name, "patterns") for name in _COUNTED_COLUMNS}
        values["document"] = _read_values(connection, "document", _DOCUMENT_COUNTS_SQL)
        prepositions_with_case = _read_values(connection, "pp", _PP_COUNTS_SQL)
        view_names = sorted(list_view_names(connection))
    prepositions = list(dict.fromkeys(pp.partition(".")[0] for pp in prepositions_with_case))
    values["pp"] = values["governs"] = [*prepositions, *prepositions_with_case]
    values["frame"] = [*values["frame"], *INVENTORY, *values["case_frame"]]
    values["base_frame"] = list(INVENTORY)
    values |= {name: list(choices) for name, choices in CHOICES_BY_COLUMN.items()}
    values["slot"] = [*PATTERN_SLOTS, *(f"p:{preposition}" for preposition in prepositions)]
    for name in _QUOTED_FIELDS:
        values[name] = [str(Value.from_literal(text)) for text in values[name]]
    return Vocabulary(values, [*view_names, *GROUP_FIELDS, "count", *_SQL_KEYWORDS])


def _read_values(connection: Connection, column: str, relation: str) -> list[str]:
    rows = connection.execute(
        f"SELECT {column} FROM {relation} WHERE {column} IS NOT NULL "
        f"GROUP BY {column} ORDER BY sum(count) DESC, {column}"
    ).fetchall()
    return [value for (value,) in rows]


def find_completions(text: str, vocabulary: Vocabulary) -> Completions:
    """Return the completions from `vocabulary` for the last word of `text`, ignoring case."""
    text_end = text[-_MAX_PREFIX_LENGTH:]
    is_quoted = text.count('"') % 2 and '"' in text_end
    prefix = (_OPEN_QUOTATION if is_quoted else _LAST_WORD).findall(text_end)[0]
    tokens = [token.lower() for token in _TOKEN.findall(text.removesuffix(prefix))]
    if tokens and is_sql(text):
        words: Iterable[str] = vocabulary.sql_words
    else:
        words = _list_next_words(tokens, vocabulary.values_by_field)
    key = prefix.lower().removeprefix('"')
    candidates = dict.fromkeys(str(w) for w in words if w.lower().removeprefix('"').startswith(key))
    return Completions(prefix, list(candidates)[:MAX_CANDIDATE_COUNT])


def _list_next_words(tokens: list[str], values_by_field: dict[str, list[str]]) -> Iterable[str]:
    if tokens[:1] == ["explain"]:
        tokens = tokens[1:]
    lemmas = values_by_field["lemma"]
    if not tokens:
        return [*STATEMENT_KEYWORDS, "help", *(command.name for command in COMMANDS), *lemmas]
    if tokens[0] not in STATEMENT_KEYWORDS:
        return _COMMAND_ARGUMENTS.get(tokens[0], ())
    if clauses := [token for token in tokens if token in CLAUSE_KEYWORDS]:
        return _list_next_words_in_clause(clauses[-1], tokens, values_by_field)
    last_token = tokens[-1]
    if last_token in ("in", ",") and "in" in tokens:
        return values_by_field["corpus"]
    if last_token == "compare":
        return ["fillers", *lemmas]
    lists_slots = "fillers" in tokens and "of" not in tokens
    if last_token in ("of", "to", ",", "show") and not lists_slots:
        return lemmas
    if last_token in ("fillers", ","):
        return [*values_by_field["slot"], "of"]
    if last_token == "similar":
        return ["to"]
    has_lemmas = not {"of", "to", "compare"}.isdisjoint(tokens) and not lists_slots
    return CLAUSE_KEYWORDS if has_lemmas else ("of", *CLAUSE_KEYWORDS)


def _list_next_words_in_clause(
    clause: str, tokens: list[str], values_by_field: dict[str, list[str]]
) -> Iterable[str]:
    if comparison := _COMPARISON_BEFORE_VALUE.search(" ".join(tokens[-_MAX_CONTEXT_TOKEN_COUNT:])):
        return values_by_field.get(comparison["field"], [])
    last_token = tokens[-1]
    if last_token == "filler":
        return values_by_field["slot"]
    if last_token == "limit":
        return ["all"]
    if last_token not in (clause, "and", "or", "not", "(", ","):
        unused_clauses = (keyword for keyword in CLAUSE_KEYWORDS if keyword not in tokens)
        return [*_KEYWORDS_AFTER_OPERAND.get(clause, ()), *unused_clauses]
    if clause == "by":
        return (*FILLER_GROUP_FIELDS, *GROUP_FIELDS) if tokens[0] == "fillers" else GROUP_FIELDS
    has_aggregate = "share" in tokens or "count" in tokens
    is_inside_aggregate = has_aggregate and tokens.count("(") > tokens.count(")")
    if clause == "where" or is_inside_aggregate:
        return WHERE_FIELDS
    return _EXAMPLE_COLUMNS if tokens[0] == "examples" else _RESULT_COLUMNS
