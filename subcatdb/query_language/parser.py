"""Parses query text into a `Query`, using grammar/query.lark."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from subcatdb.errors import QueryError
from subcatdb.query_language.ast import (
    Comparison,
    Condition,
    Connective,
    Identifier,
    Junction,
    Measure,
    Negation,
    Query,
    QueryKind,
    SortKey,
    Value,
    ValueKind,
)
from subcatdb.query_language.diagnostics import (
    InvalidQueryError,
    check_misspelt_keyword,
    check_phrase_words,
    diagnose_unexpected_token,
    get_position,
)
from subcatdb.resources import GRAMMAR_DIRECTORY

type _Values = tuple[Value, ...]

MAX_QUERY_CHARACTER_COUNT = 200_000
MAX_NESTING_DEPTH = 50

_IDENTIFIER_ALIASES = {
    "verb": "lemma",
    "prep": "preposition",
    "case": "grammatical_case",
    "probability": "share",
    "logdice": "log_dice",
    "clause": "clause_type",
}
_QUERY_RULE, _CONDITION_RULE = "start", "lone_condition"
_OPENING_DELIMITERS = "\"'„“/"  # Of the terminals QUOTED and REGEX.


def parse_query(text: str) -> Query:
    """Return the syntax tree of `text`, or raise `InvalidQueryError`."""
    return _parse_text(text, _QUERY_RULE)


def parse_condition(text: str) -> Condition:
    """Return the syntax tree of the `where` condition `text`, or raise `InvalidQueryError`."""
    return _parse_text(text, _CONDITION_RULE)


def _parse_text(text: str, start_rule: str) -> Any:
    if len(text) > MAX_QUERY_CHARACTER_COUNT:
        raise QueryError(
            f"A query must have at most {MAX_QUERY_CHARACTER_COUNT:,} characters, "
            f"got {len(text):,}."
        )
    parser = _load_parser().parse_interactive(text, start_rule)
    tokens: list[Token] = []
    nesting_checker = _NestingChecker()
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            nesting_checker.check_token(token)
            tokens.append(token)
            parser.feed_token(token)
        tokens.append(Token("$END", "", len(text.rstrip())))
        return parser.feed_token(tokens[-1])
    except UnexpectedCharacters as error:
        is_unclosed = error.char in _OPENING_DELIMITERS
        reason = f"Unclosed {error.char}." if is_unclosed else f"Unexpected {error.char}."
        raise InvalidQueryError(reason, error.pos_in_stream or 0) from None
    except UnexpectedToken:
        expected_terminals = _find_expected_terminals(tokens[:-1], start_rule)
        if start_rule == _CONDITION_RULE:
            tokens.insert(0, Token("WHERE", "where", 0))
        raise diagnose_unexpected_token(text, tokens, expected_terminals) from None


@cache
def _load_parser(build_tree: bool = True) -> Lark:
    grammar = (GRAMMAR_DIRECTORY / "query.lark").read_text(encoding="utf-8")
    transformer = _TreeBuilder() if build_tree else None
    start_rules = [_QUERY_RULE, _CONDITION_RULE]
    return Lark(grammar, parser="lalr", lexer="basic", transformer=transformer, start=start_rules)


def _find_expected_terminals(preceding_tokens: list[Token], start_rule: str) -> set[str]:
    # `accepts` feeds trial tokens to the parser, which the tree builder would reject.
    parser = _load_parser(build_tree=False).parse_interactive("", start_rule)
    for token in preceding_tokens:
        parser.feed_token(token)
    return set(parser.accepts())


class _NestingChecker:
    """Limits the depth of parentheses and negations before any code recurses over them."""

    def __init__(self) -> None:
        # Each open parenthesis adds one level, and one for each `not` directly before it.
        self._parenthesis_depths: list[int] = []
        self._negation_count = 0

    def check_token(self, token: Token) -> None:
        if token.type == "LPAR":
            self._parenthesis_depths.append(self._negation_count + 1)
        elif token.type == "RPAR" and self._parenthesis_depths:
            self._parenthesis_depths.pop()
        if token.type in ("NOT", "LPAR", "AND", "OR"):
            self._negation_count = self._negation_count + 1 if token.type == "NOT" else 0
        if sum(self._parenthesis_depths) + self._negation_count > MAX_NESTING_DEPTH:
            raise InvalidQueryError(
                f"Conditions must be nested at most {MAX_NESTING_DEPTH} levels deep.",
                get_position(token),
            )


class _Clause(NamedTuple):
    keyword: Token
    argument: Any


@v_args(inline=True)
class _TreeBuilder(Transformer[Token, Query]):
    """Builds the syntax tree. Lark calls the method that is named after the matched rule."""

    def start(self, explain_keyword: Token | None, query: Query) -> Query:
        return replace(query, explain=explain_keyword is not None)

    def entry_query(self, verb: Value) -> Query:
        if verb.kind == ValueKind.PHRASE:
            check_misspelt_keyword(Value(verb.text.partition(" ")[0], position=verb.position))
        return Query(QueryKind.ENTRY, verb.position, (verb,))

    def verb(self, first_word: Value, *other_words: Token) -> Value:
        if not other_words:
            return first_word
        check_phrase_words(other_words)
        text = " ".join([first_word.text, *other_words])
        return Value(text, ValueKind.PHRASE, first_word.position)

    def table_query(self, query: Query, *clauses: _Clause) -> Query:
        for keyword, argument in clauses:
            clause_name = keyword.type.lower()
            field_name = "with_" if clause_name == "with" else clause_name
            if getattr(query, field_name):
                raise InvalidQueryError(f'Duplicate "{clause_name}" clause.', get_position(keyword))
            query = replace(query, **{field_name: argument})
        return query

    def list_target(self, keyword: Token, lemmas: _Values | None) -> Query:
        return Query(QueryKind(keyword.type.lower()), get_position(keyword), lemmas or ())

    def fillers_target(self, keyword: Token, slot: Value | None, lemmas: _Values | None) -> Query:
        return replace(self.list_target(keyword, lemmas), slots=(slot,) if slot else ())

    def similar_target(self, keyword: Token, lemma: Value) -> Query:
        return self.list_target(keyword, (lemma,))

    def compare_target(self, keyword: Token, lemmas: _Values, corpora: _Values | None) -> Query:
        return replace(self.list_target(keyword, lemmas), corpora=corpora or ())

    def compare_fillers_target(
        self,
        keyword: Token,
        _: Token,
        slots: _Values | None,
        lemmas: _Values,
        corpora: _Values | None,
    ) -> Query:
        query = self.compare_target(keyword, lemmas, corpora)
        return replace(query, kind=QueryKind.COMPARE_FILLERS, slots=slots or ())

    def value_list(self, *values: Value) -> _Values:
        return values

    def single_argument_clause(self, keyword: Token, argument: Condition | Value) -> _Clause:
        return _Clause(keyword, argument)

    def list_clause(self, keyword: Token, *arguments: Identifier | Measure | SortKey) -> _Clause:
        return _Clause(keyword, arguments)

    def sort_key(self, subject: Identifier | Measure, direction: Token | None) -> SortKey:
        return SortKey(subject, None if direction is None else direction.type == "DESC")

    def condition(self, *operands: Condition) -> Condition:
        return Junction(Connective.OR, operands) if len(operands) > 1 else operands[0]

    def conjunction(self, *operands: Condition) -> Condition:
        return Junction(Connective.AND, operands) if len(operands) > 1 else operands[0]

    def negation(self, operand: Condition) -> Condition:
        return Negation(operand)

    def comparison(self, subject: Identifier | Measure, operator: Token, value: Value) -> Condition:
        if operator in ("!=", "<>"):
            return self.exclusion(subject, value)
        return Comparison(subject, operator.replace("==", "="), (value,))

    def membership(self, subject: Identifier | Measure, *values: Value) -> Condition:
        return Comparison(subject, "=", values)

    def exclusion(self, subject: Identifier | Measure, *values: Value) -> Condition:
        return Negation(self.membership(subject, *values))

    def boolean_field(self, identifier: Identifier) -> Condition:
        return Comparison(identifier)

    def identifier_with_slot(self, identifier: Identifier, slot: Token) -> Identifier:
        if identifier.name != "filler":
            raise InvalidQueryError(
                f"Expected a comparison such as = after {identifier}.", get_position(slot)
            )
        return replace(identifier, slot=self.value(slot))

    def measure(self, name: Token, condition: Condition) -> Measure:
        if name.lower() not in ("share", "count"):
            raise InvalidQueryError("Expected share(…) or count(…).", get_position(name))
        return Measure(name.lower(), condition, get_position(name))

    def identifier(self, token: Token) -> Identifier:
        name = token.lower()
        return Identifier(_IDENTIFIER_ALIASES.get(name, name), get_position(token))

    def value(self, token: Token) -> Value:
        position = get_position(token)
        if token.type == "REGEX":
            return Value(token[1:-1], ValueKind.REGEX, position)
        if token.type == "QUOTED":
            quote = token[0]
            return Value(token[1:-1].replace(2 * quote, quote), ValueKind.QUOTED, position)
        return Value(str(token), ValueKind.WORD, position)

    def operand(self, token: Token, percent_sign: Token | None) -> Value:
        value = self.value(token)
        return replace(value, text=f"{value.text}%") if percent_sign else value
