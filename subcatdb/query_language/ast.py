"""The vocabulary and syntax tree of a query. `str()` of an expression node is its query text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from subcatdb.frames import FrameLevel

STATEMENT_KEYWORDS = (
    *("show", "valency", "frames", "verbs", "preps", "fillers", "examples", "expressions"),
    *("alternations", "compare", "similar", "clusters", "compositionality", "explain"),
)
CLAUSE_KEYWORDS = ("where", "by", "with", "having", "sort", "limit")
KEYWORDS = (
    *(*STATEMENT_KEYWORDS, "of", "to"),
    *(*CLAUSE_KEYWORDS, "asc", "desc", "and", "or", "not", "in"),
)
FRAME_COLUMNS = tuple(map(str, FrameLevel))
GROUP_FIELDS = (
    *("lemma", "particle", "base", "pattern", "frame", "base_frame", "case_frame", "voice"),
    *("passive", "auxiliary", "correlate", "clause_type", "sense", "corpus", "document"),
)
WHERE_FIELDS = (
    *(*GROUP_FIELDS, "slot", "pp", "governs", "filler", "text", "instance_id", "confidence"),
    *("significant", "alternation", "cluster", "compositionality"),
)
FILLER_GROUP_FIELDS = ("group", "head")
"""The further fields of `by` in a `fillers` query."""

_UNQUOTED_TEXT = re.compile(r"[\w.:-]+")


class QueryKind(StrEnum):
    """What a query lists. Each value but `entry` is the text that starts such a query."""

    ENTRY = "entry"
    VERBS = "verbs"
    VALENCY = "valency"
    FRAMES = "frames"
    PREPOSITIONS = "preps"
    FILLERS = "fillers"
    EXPRESSIONS = "expressions"
    EXAMPLES = "examples"
    ALTERNATIONS = "alternations"
    COMPARE = "compare"
    COMPARE_FILLERS = "compare fillers"
    SIMILAR = "similar"
    CLUSTERS = "clusters"
    COMPOSITIONALITY = "compositionality"


class ValueKind(StrEnum):
    """The lexical form of a value. Only a word can be a glob."""

    WORD = "word"
    QUOTED = "quoted"
    REGEX = "regex"
    PHRASE = "phrase"
    """Several unquoted words in place of a lemma, such as *sich freuen*."""


class Connective(StrEnum):
    """A binary Boolean operator."""

    AND = "and"
    OR = "or"


@dataclass(frozen=True)
class Value:
    """A literal or pattern. `position`, in all nodes, is a character offset in the query text."""

    text: str
    kind: ValueKind = ValueKind.WORD
    position: int = field(default=0, compare=False)

    @classmethod
    def from_literal(cls, text: str) -> Self:
        """Return the value that matches exactly `text`, quoted if necessary."""
        is_word = _UNQUOTED_TEXT.fullmatch(text) and text.lower() not in (*KEYWORDS, "none")
        return cls(str(text), ValueKind.WORD if is_word else ValueKind.QUOTED)

    @property
    def is_pattern(self) -> bool:
        """Whether the value is a regular expression or a glob."""
        if self.kind == ValueKind.WORD:
            return any(wildcard in self.text for wildcard in "*?[")
        return self.kind == ValueKind.REGEX

    @property
    def has_case(self) -> bool:
        """Whether a frame or slot includes a grammatical case: `np:auf.acc` or `np:auf+Akk`."""
        return "." in self.text or "+" in self.text

    def is_word(self, word: str) -> bool:
        """Return whether the value is the unquoted `word`, ignoring letter case."""
        return self.kind == ValueKind.WORD and self.text.lower() == word

    def __str__(self) -> str:
        if self.kind == ValueKind.QUOTED:
            return '"' + self.text.replace('"', '""') + '"'
        return f"/{self.text}/" if self.kind == ValueKind.REGEX else self.text


@dataclass(frozen=True)
class Identifier:
    """A field or result column. `slot` is the second word of `filler a`."""

    name: str
    position: int = field(default=0, compare=False)
    slot: Value | None = None

    def __str__(self) -> str:
        return f"{self.name} {self.slot}" if self.slot else self.name


@dataclass(frozen=True)
class Measure:
    """`share(…)` or `count(…)`: the instances of a result row that satisfy `condition`."""

    name: str
    condition: Condition
    position: int = field(default=0, compare=False)

    def __str__(self) -> str:
        return f"{self.name}({self.condition})"


@dataclass(frozen=True)
class Comparison:
    """A test of `subject`. `=` accepts any of `values`; a Boolean field has no `operator`."""

    subject: Identifier | Measure
    operator: str = ""
    values: tuple[Value, ...] = ()

    @property
    def slot(self) -> Value | None:
        """The slot to which a `filler` comparison is restricted."""
        return self.subject.slot if isinstance(self.subject, Identifier) else None

    def __str__(self) -> str:
        if len(self.values) > 1:
            return f"{self.subject} in ({', '.join(map(str, self.values))})"
        return " ".join(map(str, (self.subject, self.operator, *self.values))).strip()


@dataclass(frozen=True)
class Negation:
    """The logical complement of `operand`."""

    operand: Condition

    def __str__(self) -> str:
        return f"not {_format_operand(self.operand)}"


@dataclass(frozen=True)
class Junction:
    """A conjunction or disjunction of `operands`."""

    connective: Connective
    operands: tuple[Condition, ...]

    def __str__(self) -> str:
        return f" {self.connective} ".join(map(_format_operand, self.operands))


type Condition = Comparison | Negation | Junction


@dataclass(frozen=True)
class SortKey:
    """A key of `sort`. If `descending` is None, the column's default direction applies."""

    subject: Identifier | Measure
    descending: bool | None


@dataclass(frozen=True)
class Query:
    """A parsed query. It has a field for each of `CLAUSE_KEYWORDS`; `with` is `with_`."""

    kind: QueryKind
    position: int = 0
    lemmas: tuple[Value, ...] = ()
    slots: tuple[Value, ...] = ()
    corpora: tuple[Value, ...] = ()
    where: Condition | None = None
    by: tuple[Identifier, ...] = ()
    with_: tuple[Identifier | Measure, ...] = ()
    having: Condition | None = None
    sort: tuple[SortKey, ...] = ()
    limit: Value | None = None
    explain: bool = False

    @property
    def requested_columns(self) -> list[Identifier | Measure]:
        """The distinct result columns that `with`, `having` and `sort` refer to."""
        tested_columns = [comparison.subject for comparison in list_comparisons(self.having)]
        sort_columns = [key.subject for key in self.sort]
        return list(dict.fromkeys([*self.with_, *tested_columns, *sort_columns]))


def build_equality(field_name: str, *texts: str | None, slot: Value | None = None) -> Comparison:
    """Return the condition that the field `field_name`, in `slot`, equals one of `texts`."""
    values = (Value("none") if text is None else Value.from_literal(text) for text in texts)
    return Comparison(Identifier(field_name, slot=slot), "=", tuple(values))


def join_conditions(connective: Connective, conditions: Iterable[Condition]) -> Condition | None:
    """Join the distinct `conditions` with `connective`. Return None if there are none."""
    operands = tuple(dict.fromkeys(conditions))
    return Junction(connective, operands) if len(operands) > 1 else next(iter(operands), None)


def list_comparisons(condition: Condition | None) -> list[Comparison]:
    """Return the leaves of `condition`, without descending into measures."""
    if isinstance(condition, Junction):
        return [leaf for operand in condition.operands for leaf in list_comparisons(operand)]
    if isinstance(condition, Negation):
        return list_comparisons(condition.operand)
    return [condition] if condition else []


def list_conjuncts(condition: Condition | None) -> list[Condition]:
    """Return the conditions whose conjunction is `condition`."""
    if isinstance(condition, Junction) and condition.connective == Connective.AND:
        return [conjunct for operand in condition.operands for conjunct in list_conjuncts(operand)]
    return [condition] if condition else []


def _format_operand(condition: Condition) -> str:
    return f"({condition})" if isinstance(condition, Junction) else str(condition)
