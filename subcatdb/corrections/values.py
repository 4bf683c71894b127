"""Parsing and validation of the values that a correction sets."""

import re
from collections.abc import Iterable, Mapping

from subcatdb.entries.suggestions import find_similar_words
from subcatdb.errors import InputError
from subcatdb.frames import INVENTORY, Slot, split_frame
from subcatdb.messages import find_similar_names, format_alternatives, format_suggestions
from subcatdb.morphology import PARTICLES, is_known, lemmatise
from subcatdb.query_language.ast import Value
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.values import parse_frame, parse_valency_pattern
from subcatdb.storage.edits import Field
from subcatdb.storage.sql import Connection, fetch_rows, validate_text
from subcatdb.text import normalise_text
from subcatdb.word_lists import GOVERNED_CASES

SETTABLE_FIELDS = (Field.LEMMA, Field.FRAME, Field.PATTERN, Field.SENSE)
MAX_VALUE_LENGTH = 200

_ASSIGNMENT = re.compile(
    r"""\s*(\w+)\s*=\s*("[^"]*"(?=[\s,]|$)|.*?(?=,?\s+\w+\s*=|,\w+\s*=|$)),?"""
)
_INFINITIVE = re.compile(r"[^\W\d_]*(?:[^\W\d_]{2}(?:en|eln|ern)|tun|sein)")
_STORED_VERB_SQL = "SELECT particle, base FROM verbs WHERE lemma = $1"


class InvalidValueError(InputError):
    """`value` is not valid for `field`, for `reason`."""

    def __init__(self, field: str, value: object, reason: str) -> None:
        super().__init__(f"Invalid {field} {str(value)[:MAX_VALUE_LENGTH]!r}. {reason}")
        self.field = field
        self.value = value


def parse_assignments(texts: Iterable[str]) -> dict[str, str]:
    """Return the fields and values in `texts`, each such as "lemma=denken, frame=na".

    A value may be enclosed in double quotes.
    """
    values: dict[str, str] = {}
    for text in texts:
        remainder = " ".join(text.split())
        while True:
            if not (match := _ASSIGNMENT.match(remainder)):
                raise InputError(f"Expected FIELD=VALUE, such as frame=nd, got {text!r}")
            name, value = match[1].lower(), match[2].strip()
            if len(value) > 1 and value[0] == value[-1] in "\"'":
                value = value[1:-1]
            if values.setdefault(name, value) != value:
                raise InputError(f"{name} is set to both {values[name]!r} and {value!r}")
            if not (remainder := remainder[match.end() :]):
                break
    return values


class ValueParser:
    """Converts values to their stored form, with the verbs of `connection`, and collects notes."""

    def __init__(self, connection: Connection) -> None:
        self.notes: list[str] = []
        self._connection = connection
        self._values_by_text: dict[tuple[Field, str], str] = {}

    def parse_values(self, texts_by_name: Mapping[str, str]) -> dict[Field, str]:
        """Validate the field names and the values in `texts_by_name`."""
        for name in texts_by_name:
            if name not in SETTABLE_FIELDS:
                raise InputError(
                    f"The field must be {format_alternatives(SETTABLE_FIELDS)}, got {name!r}"
                )
        return {
            field: self.parse_value(field, texts_by_name[field])
            for field in SETTABLE_FIELDS
            if field in texts_by_name
        }

    def parse_value(self, field: Field, text: str) -> str:
        """Return the stored form of `text` for `field`, or raise `InvalidValueError`."""
        if not isinstance(text, str) or len(text) > MAX_VALUE_LENGTH:
            reason = f"Expected a string of at most {MAX_VALUE_LENGTH} characters."
            raise InvalidValueError(field, text, reason)
        if (field, text) not in self._values_by_text:
            clean_text = " ".join(normalise_text(validate_text(text)).split())
            try:
                self._values_by_text[field, text] = self._convert_value(field, clean_text)
            except InvalidQueryError as error:
                raise InvalidValueError(field, text, error.reason) from None
        return self._values_by_text[field, text]

    def _convert_value(self, field: Field, text: str) -> str:
        if not text and field not in (Field.SENSE, Field.REJECT):
            raise InvalidValueError(field, text, "Only a sense can be empty.")
        match field:
            case Field.LEMMA:
                return self._parse_lemma(text.lower())
            case Field.FRAME:
                return _parse_complete_frame(text)
            case Field.PATTERN:
                return parse_valency_pattern(Value(text))
            case Field.SENSE:
                # In a query, `sense = none` selects the instances that have no sense.
                return "" if text.lower() == "none" else text
            case Field.REJECT:
                return ""

    def _parse_lemma(self, text: str) -> str:
        particle, separator, base = text.rpartition("|")
        if separator:
            if particle and particle not in PARTICLES:
                raise InvalidValueError(Field.LEMMA, text, f"{particle} is not a particle.")
            if not _INFINITIVE.fullmatch(base):
                raise InvalidValueError(Field.LEMMA, text, f"{base!r} is not an infinitive.")
            return text
        if rows := fetch_rows(self._connection, _STORED_VERB_SQL, [text]):
            return f"{rows[0][0] or ''}|{rows[0][1]}"
        reading = lemmatise(text, "VVINF")
        if reading and reading.lemma == text:
            if not is_known(text):
                self.notes.append(f"{text} is a new verb.{self._suggest_lemmas(text)}")
            return f"{reading.particle or ''}|{reading.base}"
        reason = "Expected the infinitive of a verb, as one word."
        if reading and is_known(reading.lemma):
            reason += format_suggestions([reading.lemma])
        else:
            reason += self._suggest_lemmas(text)
            if _INFINITIVE.fullmatch(text):
                reason += " For a new verb, mark where its base starts: aus|loggen, |outsourcen."
        raise InvalidValueError(Field.LEMMA, text, reason)

    def _suggest_lemmas(self, text: str) -> str:
        sql = "SELECT lemma, count FROM patterns"
        return format_suggestions(find_similar_words(self._connection, sql, text))


def _parse_complete_frame(text: str) -> str:
    frame = parse_frame(Value(text)).removesuffix(".none")
    base_frame, preposition, case = split_frame(frame)
    if Slot.PREPOSITIONAL not in INVENTORY[base_frame]:
        return frame
    if not preposition:
        raise InvalidValueError(Field.FRAME, text, f"Add the preposition: {base_frame}:auf.")
    if not (cases := GOVERNED_CASES.get(preposition)):
        suggestions = format_suggestions(find_similar_names(preposition, GOVERNED_CASES))
        reason = f"{preposition} is not a preposition.{suggestions}"
        raise InvalidValueError(Field.FRAME, text, reason)
    if case and case not in cases:
        reason = f"{preposition} takes the case {format_alternatives(cases)}."
        raise InvalidValueError(Field.FRAME, text, reason)
    return frame
