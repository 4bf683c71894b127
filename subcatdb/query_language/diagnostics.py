"""The error type for invalid queries, and the messages and suggestions for syntax errors."""

from collections.abc import Sequence
from itertools import takewhile

lazy from lark import Token

from subcatdb.errors import QueryError
from subcatdb.messages import find_similar_names, format_alternatives, format_suggestions
from subcatdb.query_language.ast import CLAUSE_KEYWORDS, KEYWORDS, STATEMENT_KEYWORDS, Value
lazy from subcatdb.morphology import readings

_EXCERPT_WIDTH = 76
_MAX_CARET_COLUMN = 61
_MAX_QUOTED_TOKEN_LENGTH = 40

_TERMINAL_DESCRIPTIONS = {
    "WORD": "a word",
    "OPERATOR": "a comparison such as =",
    "LPAR": '"("',
    "RPAR": '")"',
    "COMMA": "a comma",
    "$END": "the end",
}
# The grammar does not accept these synonyms. They only select a suggestion.
_KEYWORDS_BY_SYNONYM = {
    **dict.fromkeys(("prepositions", "pps"), "preps"),
    **dict.fromkeys(("sentences", "concordance"), "examples"),
    **dict.fromkeys(("if", "when"), "where"),
    **dict.fromkeys(("top", "first"), "limit"),
    **dict.fromkeys(("for", "from"), "of"),
    **dict.fromkeys(("per", "group"), "by"),
    **dict.fromkeys(("patterns", "valenz"), "valency"),
    "collocations": "fillers",
    "order": "sort",
}
_REASONS_BY_FIRST_WORD = {
    "select": "This is SQL. Run it with `subcatdb sql`.",
    "subcatdb": "Omit the command and give only the query, such as: frames of geben",
}


class InvalidQueryError(QueryError):
    """An error at the character offset `position` of the query `text`.

    The message is `reason` and, if `text` is given, an excerpt with a caret under `position`.
    """

    def __init__(self, reason: str, position: int, text: str = "") -> None:
        super().__init__(f"{reason}\n{_format_excerpt(text, position)}" if text else reason)
        self.reason = reason
        self.position = position
        self.text = text


def _format_excerpt(text: str, position: int) -> str:
    start = max(text.rfind("\n", 0, position) + 1, position - _MAX_CARET_COLUMN)
    line = text[start : start + _EXCERPT_WIDTH].partition("\n")[0].replace("\t", " ")
    return f"  {line}\n  {' ' * (position - start)}^"


def get_position(token: Token) -> int:
    """Return the character offset of `token` in the query text."""
    return token.start_pos or 0


def diagnose_unexpected_token(
    text: str, tokens: Sequence[Token], expected_terminals: set[str]
) -> InvalidQueryError:
    """Return the error for `text`, where the last of `tokens` is none of `expected_terminals`."""
    *preceding_tokens, token = tokens
    if not preceding_tokens:
        return InvalidQueryError(
            f"Expected a verb or one of: {', '.join(STATEMENT_KEYWORDS)}.", get_position(token)
        )
    first_token = next((other for other in preceding_tokens if other.type != "EXPLAIN"), None)
    if first_token is not None and first_token.type == "WORD":
        return _diagnose_missing_keyword(text, first_token, token)
    trailing_words = list(takewhile(lambda other: other.type == "WORD", reversed(preceding_tokens)))
    if "IN" in expected_terminals and "OPERATOR" not in expected_terminals:
        check_phrase_words(trailing_words[-2::-1])
    preceding_types = [other.type for other in preceding_tokens[-2:]]
    if preceding_types == ["WITH", "WORD"] and token.type == "OPERATOR":
        return InvalidQueryError(
            '"with" adds a column to the result. Did you mean where?',
            get_position(preceding_tokens[-2]),
        )
    if preceding_types == ["WORD", "WORD"] and "OPERATOR" in expected_terminals:
        field_token, value_token = preceding_tokens[-2:]
        if field_token.lower() != "filler":
            return InvalidQueryError(
                f"Expected a comparison such as = after {field_token}.", get_position(value_token)
            )
    expects_value = "QUOTED" in expected_terminals
    keywords = [keyword for keyword in KEYWORDS if keyword.upper() in expected_terminals]
    if expects_value:
        keywords = [keyword for keyword in keywords if keyword == "of"]
    description = "comma" if token == "," else token[:_MAX_QUOTED_TOKEN_LENGTH] or "end of query"
    expectation = _describe_terminals(expected_terminals, keywords)
    hint = _get_hint(preceding_tokens[-1], token, keywords, expects_value)
    return InvalidQueryError(
        f"Unexpected {description}; expected {expectation}.{hint}", get_position(token)
    )


def check_misspelt_keyword(first_word: Value) -> None:
    """Raise if `first_word` of a multi-word entry query resembles a statement keyword."""
    word = first_word.text.lower()
    if word in _REASONS_BY_FIRST_WORD:
        raise InvalidQueryError(_REASONS_BY_FIRST_WORD[word], first_word.position)
    if suggestions := _suggest_keywords(word, STATEMENT_KEYWORDS, min_similarity=0.75):
        raise InvalidQueryError(
            f"Unknown keyword {first_word}.{format_suggestions(suggestions)}", first_word.position
        )


def check_phrase_words(words: Sequence[Token]) -> None:
    """Raise if one of `words`, which continue a phrase, resembles a clause keyword."""
    for word in words:
        suggestions = _suggest_keywords(word.lower(), CLAUSE_KEYWORDS, min_similarity=0.75)
        # The form `hing` resembles a keyword too.
        if suggestions and not readings(word.lower()):
            raise InvalidQueryError(
                f"Unknown keyword {word}.{format_suggestions(suggestions)}", get_position(word)
            )


def _diagnose_missing_keyword(text: str, first_token: Token, token: Token) -> InvalidQueryError:
    position = get_position(first_token)
    check_misspelt_keyword(Value(str(first_token), position=position))
    is_second_token = not text[first_token.end_pos : token.start_pos].strip()
    if is_second_token and token.lower() in (",", *CLAUSE_KEYWORDS):
        lemma = first_token[:_MAX_QUOTED_TOKEN_LENGTH]
        return InvalidQueryError(f"Specify what to list, such as: frames of {lemma} …", position)
    return InvalidQueryError(
        f"A query starts with one of: {', '.join(STATEMENT_KEYWORDS)}.", position
    )


def _describe_terminals(terminals: set[str], keywords: list[str]) -> str:
    if "OPERATOR" in terminals:
        terminals = terminals - {"WORD"}  # Valid here only as the slot of `filler`.
    descriptions = [
        description for name, description in _TERMINAL_DESCRIPTIONS.items() if name in terminals
    ]
    # Where "compositionality" is valid, it is a field and is covered by "a word".
    descriptions[-1:-1] = [f'"{keyword}"' for keyword in keywords if keyword != "compositionality"]
    return format_alternatives(descriptions)


def _get_hint(previous_token: Token, token: Token, keywords: list[str], expects_value: bool) -> str:
    if expects_value and token.lower() in KEYWORDS:
        return f' To use a keyword as a word, quote it: "{token}".'
    if token.startswith("+"):
        return " A preposition with its case is written auf.acc."
    if token == "," and previous_token.isdecimal():
        return " Numbers are written 1000 and 0.5."
    if token == "," and "or" in keywords:
        return " Several values are written pp in (auf, über)."
    if previous_token.lower() == "sich":
        return " Here, verbs are written without sich."
    return format_suggestions(_suggest_keywords(token.lower(), keywords))


def _suggest_keywords(word: str, keywords: Sequence[str], min_similarity: float = 0.6) -> list[str]:
    if _KEYWORDS_BY_SYNONYM.get(word) in keywords:
        return [_KEYWORDS_BY_SYNONYM[word]]
    return find_similar_names(word, keywords, limit=1, min_similarity=min_similarity)
