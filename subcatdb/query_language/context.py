"""The state of one compilation, and the resolution of a query's values against it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from subcatdb.alternations import ALTERNATIONS
from subcatdb.frames import CLAUSE_SLOTS, Auxiliary, Passive, Slot, Voice, split_frame
from subcatdb.query_language.ast import FRAME_COLUMNS, Value
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.validation import (
    Reference,
    References,
    check_regex,
    validate_references,
)
from subcatdb.query_language.values import (
    convert_to_regex,
    parse_frame,
    parse_pp,
    parse_valency_pattern,
    resolve_name,
)
from subcatdb.storage.sql import Connection, list_view_names

PATTERN_COLUMNS = ("pattern", "pattern_1", "pattern_2")
CASE_SENSITIVE_COLUMNS = (
    *("head", "corpus", "document", "text", "expression", "name", "frames", "favours", "sense"),
    *("reading", "fillers", "group", "left", "keyword", "right"),
)
CHOICES_BY_COLUMN: dict[str, Iterable[str]] = {
    "voice": Voice,
    "slot": Slot,
    # Lexicons of format 1 do not record the kind of a passive.
    "passive": (*Passive, "unknown"),
    "auxiliary": Auxiliary,
    "clause_type": CLAUSE_SLOTS,
    "alternation": ALTERNATIONS,
}
"""The values of the columns that have a closed set of them."""


@dataclass
class CompilerContext:
    """The connection that a query is compiled for, and the state that compiling accumulates."""

    connection: Connection
    lexicon_notes: Sequence[str] = ()
    """The notes that identify the lexicon in the error for an unknown verb."""
    has_complete_counts: bool = True
    """False for a release, whose counts of fillers may omit some of its instances."""
    references: References = field(default_factory=References)
    notes: list[str] = field(default_factory=list)
    _checked_regexes: set[str] = field(default_factory=set)

    @cached_property
    def view_names(self) -> set[str]:
        """The public views of the lexicon. A release may lack some."""
        return list_view_names(self.connection)

    @property
    def has_instances(self) -> bool:
        """Whether the lexicon has individual instances, and not only counts."""
        return "instances" in self.view_names

    def require_instances(self, position: int) -> None:
        """Raise unless the lexicon has the instances that the query needs at `position`."""
        if not self.has_instances:
            raise InvalidQueryError(
                "This query needs individual instances and their sentences, but the lexicon is a "
                "release that holds only counts. Use a lexicon built by `subcatdb ingest`.",
                position,
            )

    def require_analysis(self, view_name: str, position: int) -> None:
        """Declare that the query reads the stored analysis `view_name` at `position`."""
        self.references.analysis_views.append(Reference(view_name, position))

    def record_word(self, column: str, text: str | None, position: int) -> None:
        """Record that the query compares `column` with `text` at `position`."""
        self.references.words.append(Reference(text or "", position, column))

    def collect_notes(self) -> list[str]:
        """Validate the recorded references, and return all notes on the compiled query."""
        return [
            *self.notes,
            *validate_references(self.connection, self.references, self.lexicon_notes),
        ]

    def resolve_literal(self, column: str, value: Value) -> str:
        """Return `value` in the spelling of `column`, and record it for validation."""
        if column in FRAME_COLUMNS:
            frame = parse_frame(value)
            self.record_word("preposition", split_frame(frame).preposition, value.position)
            return frame
        if column in PATTERN_COLUMNS:
            return parse_valency_pattern(value)
        if choices := CHOICES_BY_COLUMN.get(column):
            return resolve_name(value.text, choices, column, value.position)
        if column == "grammatical_case":
            return parse_pp(f"p.{value.text}", value.position).partition(".")[2]
        text = value.text if column in CASE_SENSITIVE_COLUMNS else value.text.lower()
        self.record_word(column, text, value.position)
        return text

    def resolve_regex(self, column: str, value: Value) -> str:
        """Return the glob or regular expression `value` as a valid regex for `column`."""
        regex = convert_to_regex(value, ignore_case=column not in CASE_SENSITIVE_COLUMNS)
        if regex not in self._checked_regexes:
            check_regex(self.connection, regex, value.position)
            self._checked_regexes.add(regex)
        return regex
