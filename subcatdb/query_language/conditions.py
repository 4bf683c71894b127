"""Compiles `where` conditions to SQL. The alias `i` is a row of `patterns` or `instances`."""

from collections.abc import Callable
from functools import partial

from subcatdb.query_language.ast import (
    WHERE_FIELDS,
    Comparison,
    Condition,
    Measure,
    Value,
    ValueKind,
    list_comparisons,
)
from subcatdb.query_language.context import CompilerContext
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.predicates import (
    OperandType,
    check_operator,
    compile_condition,
    compile_number_comparison,
    compile_slot_filter,
    compile_text_match,
    join_and,
    join_literals,
    join_or,
)
from subcatdb.query_language.values import (
    PATTERN_ONLY_SLOTS,
    PATTERN_SLOTS,
    ROLE_SLOTS,
    escape_regex,
    parse_pp,
    parse_slot,
    resolve_name,
)
from subcatdb.storage.sql import quote_literal

LEMMA_FIELDS = frozenset({"lemma", "alternation", "cluster", "compositionality"})
"""The fields that can be tested on any row with a lemma."""
VERB_FIELDS = LEMMA_FIELDS | {"particle", "base"}
"""The fields that can be tested on a row of `verbs`."""
INSTANCE_FIELDS = frozenset({"filler", "text", "document", "instance_id", "confidence"})
"""The fields that the counts in `patterns` do not distinguish."""

_MAX_PREFILTERED_WORD_COUNT = 10
_RESULT_ONLY_COLUMNS = ("count", "share", "score", "log_dice", "log_likelihood", "pmi", "governed")
_REPLACEMENTS_BY_INVALID_FIELD = {
    "grammatical_case": "slot = d for an object, or pp = auf.acc for a PP",
    "active": "voice = active",
    "reflexive": "slot = r",
    "prefix": "particle = an, or lemma = ver*",
    "head": "filler a = Kaffee",
}
_OPERAND_TYPES_BY_FIELD = {
    "significant": OperandType.BOOLEAN,
    **dict.fromkeys(("compositionality", "instance_id", "confidence"), OperandType.NUMBER),
}


def compile_instance_condition(
    context: CompilerContext, condition: Condition | None, lemma_scope: str = "true"
) -> str:
    """Return the predicate on `i` for `condition`, which is that of `where` or of a measure.

    The predicate `lemma_scope`, on the unqualified column `lemma`, holds for every row that will
    be tested. It lets subqueries skip the other verbs.
    """
    if condition is None:
        return "true"
    return compile_condition(condition, partial(_compile_comparison, context, lemma_scope))


def compile_filler_comparison(context: CompilerContext, alias: str, comparison: Comparison) -> str:
    """Return the predicate for `comparison` on the complement or filler `alias`."""
    check_operator(comparison, OperandType.TEXT)
    if (slot := comparison.slot) and parse_slot(slot).slot in ROLE_SLOTS:
        raise InvalidQueryError(
            f"Name the preposition instead: slot = {slot} and filler p:in = …", slot.position
        )
    head_predicate = compile_text_match(context, f"{alias}.head", "head", comparison.values)
    return join_and([compile_slot_filter(context, alias, slot), head_predicate])


def list_tested_fields(condition: Condition | None) -> set[str]:
    """Return the fields that `condition` tests."""
    return set(map(resolve_field, list_comparisons(condition)))


def resolve_field(comparison: Comparison) -> str:
    """Return the one of `WHERE_FIELDS` that `comparison` tests."""
    subject = comparison.subject
    if isinstance(subject, Measure) or subject.name in _RESULT_ONLY_COLUMNS:
        raise InvalidQueryError(
            f'{subject.name} is a column of the result; filter it with "having".', subject.position
        )
    if replacement := _REPLACEMENTS_BY_INVALID_FIELD.get(subject.name):
        raise InvalidQueryError(
            f"{subject.name} is not a field; write {replacement}.", subject.position
        )
    name = "pp" if subject.name == "preposition" else subject.name
    return resolve_name(name, WHERE_FIELDS, "field", subject.position)


def _compile_comparison(context: CompilerContext, lemma_scope: str, comparison: Comparison) -> str:
    field_name = resolve_field(comparison)
    check_operator(comparison, _OPERAND_TYPES_BY_FIELD.get(field_name, OperandType.TEXT))
    if field_name in INSTANCE_FIELDS:
        context.require_instances(comparison.subject.position)
        return _compile_instance_comparison(context, lemma_scope, field_name, comparison)
    match field_name:
        case "cluster":
            return _compile_analysis_comparison(context, "clusters", "cluster", comparison)
        case "compositionality":
            return _compile_analysis_comparison(context, "compositionality", "score", comparison)
        case "alternation":
            predicate = compile_text_match(context, field_name, field_name, comparison.values)
            return f"i.lemma IN (SELECT lemma FROM alternations WHERE {predicate})"
        case "significant":
            return (
                "EXISTS (SELECT 1 FROM lexicon l "
                "WHERE l.significant AND l.lemma = i.lemma AND l.frame = i.frame)"
            )
    if compile_value := _VALUE_COMPILERS_BY_FIELD.get(field_name):
        return join_or([compile_value(context, value) for value in comparison.values])
    return compile_text_match(context, f"i.{field_name}", field_name, comparison.values)


def _compile_instance_comparison(
    context: CompilerContext, lemma_scope: str, field_name: str, comparison: Comparison
) -> str:
    """Compile `comparison` on `field_name`, which is one of `INSTANCE_FIELDS`."""
    if field_name == "filler":
        predicate = _compile_complement_filter(context, lemma_scope, comparison)
        return f"i.instance_id IN (SELECT c.instance_id FROM instance_fillers c WHERE {predicate})"
    if field_name in ("text", "document"):
        # DuckDB would apply LIKE to every sentence, but a regex only to those of the verbs.
        is_selective = field_name == "text" and lemma_scope != "true"
        predicate = compile_text_match(
            context, f"s.{field_name}", field_name, comparison.values, allow_like=not is_selective
        )
        return f"i.sentence_id IN (SELECT s.sentence_id FROM sentences s WHERE {predicate})"
    return compile_number_comparison(f"i.{field_name}", comparison)


def _compile_complement_filter(
    context: CompilerContext, lemma_scope: str, comparison: Comparison
) -> str:
    """Return the predicate for the `filler` test `comparison` on `instance_fillers c`."""
    predicate = compile_filler_comparison(context, "c", comparison)
    has_few_words = len(comparison.values) <= _MAX_PREFILTERED_WORD_COUNT and not any(
        value.is_pattern for value in comparison.values
    )
    if lemma_scope != "true" or not (has_few_words and context.has_complete_counts):
        return join_and([lemma_scope, predicate])
    # Skip the verbs that never have the word. DuckDB would apply = before that, but not a regex.
    words = [value.text for value in comparison.values]
    return join_and(
        [
            f"lemma IN (SELECT lemma FROM filler_verbs WHERE head IN ({join_literals(words)}))",
            compile_slot_filter(context, "c", comparison.slot),
            f"regexp_full_match(c.head, {quote_literal('|'.join(map(escape_regex, words)))})",
        ]
    )


def _compile_analysis_comparison(
    context: CompilerContext, view_name: str, column: str, comparison: Comparison
) -> str:
    context.require_analysis(view_name, comparison.subject.position)
    predicate = compile_number_comparison(column, comparison)
    return f"i.lemma IN (SELECT lemma FROM {view_name} WHERE {predicate})"


def _compile_frame_match(context: CompilerContext, value: Value) -> str:
    return join_or(
        [
            compile_text_match(context, f"i.{column}", column, [value])
            for column in _infer_frame_columns(value)
        ]
    )


def _infer_frame_columns(value: Value) -> list[str]:
    """Return the frame levels that the notation of `value` refers to."""
    if value.kind == ValueKind.REGEX:
        return ["case_frame" if r"\." in value.text else "frame"]
    if value.has_case:
        return ["case_frame"]
    if ":" in value.text:
        return ["frame"]
    return ["base_frame", "frame"] if value.is_pattern else ["base_frame"]


def _compile_slot_match(context: CompilerContext, value: Value) -> str:
    if value.text[:2].lower() == "p:":
        return _compile_pp_match(context, Value(value.text[2:], value.kind, value.position))
    if value.is_pattern:
        return _compile_any_item_match("i.slots", context.resolve_regex("slot", value))
    slot = resolve_name(value.text, PATTERN_SLOTS, "slot", value.position)
    if slot in PATTERN_ONLY_SLOTS:
        prefilter = f"i.pattern IS NOT NULL AND contains(i.pattern, {quote_literal(slot)})"
        return f"({prefilter} AND contains(' ' || i.pattern || ' ', {quote_literal(f' {slot} ')}))"
    return f"contains(' ' || i.slots || ' ', {quote_literal(f' {slot} ')})"


def _compile_pp_match(context: CompilerContext, value: Value, expression: str = "i.pps") -> str:
    if value.is_word("none"):
        return f"{expression} = ''"
    if value.is_pattern:
        regex = rf"(?:{context.resolve_regex('pp', value)})(?:\.\w+)?"
        return _compile_any_item_match(expression, regex)
    preposition, _, case = parse_pp(value.text, value.position).partition(".")
    context.record_word("preposition", preposition, value.position)
    case_regex = {"": r"(\.| |$)", "none": "( |$)"}.get(case, rf"\.{case}")
    regex_literal = quote_literal(f"(^| ){escape_regex(preposition)}{case_regex}")
    # The substring test is much cheaper than the regex, and rejects most rows.
    prefilter = f"contains({expression}, {quote_literal(preposition)})"
    return f"({prefilter} AND regexp_matches({expression}, {regex_literal}))"


def _compile_governs_match(context: CompilerContext, value: Value) -> str:
    pp_predicate = _compile_pp_match(context, value, "g.pp")
    governed_pps = f"SELECT list(pp) FROM governed_pps g WHERE g.lemma = i.lemma AND {pp_predicate}"
    # The prefilter is logically redundant, but keeps most rows out of the join.
    prefilter = _compile_pp_match(context, value)
    return (
        f"({prefilter} AND "
        f"coalesce(list_has_any(string_split(i.pps, ' '), ({governed_pps})), false))"
    )


def _compile_any_item_match(expression: str, regex: str) -> str:
    """Return the predicate that an item of the space-separated `expression` matches `regex`."""
    predicate = f"item <> '' AND regexp_full_match(item, {quote_literal(regex)})"
    return f"len([item FOR item IN string_split({expression}, ' ') IF {predicate}]) > 0"


_VALUE_COMPILERS_BY_FIELD: dict[str, Callable[[CompilerContext, Value], str]] = {
    "frame": _compile_frame_match,
    "slot": _compile_slot_match,
    "pp": _compile_pp_match,
    "governs": _compile_governs_match,
}
