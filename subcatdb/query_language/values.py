"""Parses the values in a query: names, frames, slots, PPs, numbers and patterns."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from subcatdb.frames import INVENTORY, Case, Slot, split_frame
from subcatdb.messages import find_similar_names, format_suggestions
from subcatdb.patterns import EMPTY_PATTERN, InvalidPatternError, Role, normalise_pattern
from subcatdb.query_language.ast import Value, ValueKind
from subcatdb.query_language.diagnostics import InvalidQueryError

ROLE_SLOTS = (Role.LOCATION, Role.DIRECTION)
PATTERN_ONLY_SLOTS = ("r.acc", "r.dat", *ROLE_SLOTS)
"""The slots that only a pattern has. A complement has the slot `r` or `p` instead."""
PATTERN_SLOTS = (*Slot, *PATTERN_ONLY_SLOTS)

_NUMBER = re.compile(r"-?(?:[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE]-[0-9]{1,3}|%)?")
_GLOB_TOKEN = re.compile(r"\[[^\]]+\]|.", re.DOTALL)
_REGEX_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]?", re.DOTALL)
_TEXT_WITHOUT_METACHARACTERS = re.compile(r"(?:[^\W_]|[ :-])*")
_UNICODE_WORD_CHARACTERS = r"\pL\pN_"
_MAX_LISTED_CHOICE_COUNT = 20
# The terms that the entry page and school grammars use.
_ALIASES_BY_CATEGORY = {
    "voice": {"aktiv": "active", "passiv": "passive"},
    "alternation": {"dativ": "dative", "kausativ": "causative", "omission": "object-omission"},
    "case": {
        **dict.fromkeys(("akk", "akkusativ", "accusative"), "acc"),
        **dict.fromkeys(("dativ", "dative"), "dat"),
        **dict.fromkeys(("genitiv", "genitive"), "gen"),
    },
    "slot": {
        **dict.fromkeys(("subject", "subjekt", "nom"), "n"),
        **dict.fromkeys(("acc", "akk", "akkusativ", "accusative"), "a"),
        **dict.fromkeys(("dat", "dativ", "dative"), "d"),
        **dict.fromkeys(("gen", "genitiv", "genitive"), "g"),
        **dict.fromkeys(("reflexive", "reflexiv", "sich"), "r"),
    },
}
_HINTS_BY_CATEGORY = {"slot": " A PP is written p:auf."}


class SlotFilter(NamedTuple):
    """The components of `a`, `p:auf` or `p:auf.acc`, named as the columns that they restrict."""

    slot: str
    preposition: str | None
    grammatical_case: str | None


def resolve_name(word: str, choices: Iterable[str], category: str, position: int = 0) -> str:
    """Return the one of `choices` that `word` names, ignoring letter case.

    `category`, such as "slot", selects the accepted aliases. It and `position` go into the error.
    """
    choices_by_key = {choice.lower(): str(choice) for choice in choices}
    key = _ALIASES_BY_CATEGORY.get(category, {}).get(word.lower(), word.lower())
    if key in choices_by_key:
        return choices_by_key[key]
    anagrams = [choice for other, choice in choices_by_key.items() if sorted(other) == sorted(key)]
    hint = format_suggestions(anagrams or find_similar_names(key, choices_by_key.values()))
    if not hint and len(choices_by_key) <= _MAX_LISTED_CHOICE_COUNT:
        hint = f" Expected one of: {', '.join(choices_by_key.values())}."
        hint += _HINTS_BY_CATEGORY.get(category, "")
    raise InvalidQueryError(f"Unknown {category} {word}.{hint}", position)


def parse_number(value: Value) -> int | float:
    """Return `value`, which is an integer, a decimal number or a percentage, as a number."""
    if value.kind != ValueKind.WORD or not _NUMBER.fullmatch(value.text):
        raise InvalidQueryError("Expected a number, such as 20, 0.5 or 10%.", value.position)
    if value.text.isdecimal():
        return int(value.text)
    # With an exponent, 7% gives the same float as 0.07, which a division does not guarantee.
    return float(value.text.replace("%", "e-2"))


def check_number_range(column: str, value: Value) -> None:
    """Raise if `value` is invalid for `column`: a share of 10, or a count written 10.000."""
    if column.startswith("share") and parse_number(value) > 1:
        raise InvalidQueryError("A share is at most 1 or 100%; write 10% or 0.1.", value.position)
    if column == "confidence" and parse_number(value) > 1:
        raise InvalidQueryError("A confidence is at most 1 or 100%.", value.position)
    if column.startswith(("count", "instance_id")) and ("." in value.text or "%" in value.text):
        noun = "A count" if column.startswith("count") else "An id"
        raise InvalidQueryError(f"{noun} is an integer, written like 10000.", value.position)


def parse_pp(text: str, position: int) -> str:
    """Return `text`, such as `auf` or `auf+Akk.`, in the notation `auf` or `auf.acc`.

    The case `none` denotes a PP of unknown case. `position` goes into the error.
    """
    preposition, separator, case = text.lower().replace("+", ".").partition(".")
    if not preposition:
        raise InvalidQueryError("Expected a preposition, such as auf or auf.acc.", position)
    if not separator:
        return preposition
    case = resolve_name(case.removesuffix("."), (*Case, "none"), "case", position)
    return f"{preposition}.{case}"


def parse_frame(value: Value) -> str:
    """Return the canonical spelling of `value`, a frame of any level."""
    frame_name, separator, pp = value.text.partition(":")
    base_frame = resolve_name(frame_name, INVENTORY, "frame", value.position)
    if not separator:
        return base_frame
    if Slot.PREPOSITIONAL not in INVENTORY[base_frame]:
        raise InvalidQueryError(
            f"The frame {base_frame} has no slot p, so it takes no preposition.", value.position
        )
    return f"{base_frame}:{parse_pp(pp, value.position)}"


def parse_slot(value: Value) -> SlotFilter:
    """Split `value`, such as `a`, `p:auf` or `p:auf.acc`, into its canonical components."""
    slot_name, separator, pp = value.text.partition(":")
    slot = resolve_name(slot_name, (*Slot, *ROLE_SLOTS), "slot", value.position)
    if separator and slot != Slot.PREPOSITIONAL:
        raise InvalidQueryError("Only the slot p takes a preposition: p:auf.", value.position)
    return SlotFilter(*split_frame(f"p:{parse_pp(pp, value.position)}" if separator else slot))


def parse_valency_pattern(value: Value) -> str:
    """Return the canonical spelling of `value`, a valency pattern such as "n a p:auf+Akk"."""
    slots = []
    for word in value.text.split():
        if word == EMPTY_PATTERN:
            slots.append(word)
        elif word[:2].lower() == "p:":
            slots.append(f"p:{parse_pp(word[2:], value.position)}")
        elif word in INVENTORY and word not in PATTERN_SLOTS:
            raise InvalidQueryError(
                f'{word} is a frame. Write frame = {word}, or a pattern such as "n a d".',
                value.position,
            )
        else:
            slots.append(resolve_name(word, PATTERN_SLOTS, "slot", value.position))
    try:
        return normalise_pattern(" ".join(slots))
    except InvalidPatternError as error:
        raise InvalidQueryError(error.message, value.position) from None


def escape_regex(text: str) -> str:
    """Escape the RE2 metacharacters in `text`."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def convert_to_like(value: Value) -> str | None:
    """Return the pattern `value` in the syntax of SQL's LIKE, or None if it is too complex."""
    wildcard = ".*" if value.kind == ValueKind.REGEX else "*"
    literals = value.text.split(wildcard)
    is_convertible = all(map(_TEXT_WITHOUT_METACHARACTERS.fullmatch, literals))
    return "%".join(literals) if is_convertible else None


def convert_to_regex(value: Value, ignore_case: bool) -> str:
    """Return the pattern `value` in RE2 syntax. `ignore_case` applies only to a glob."""
    if value.kind == ValueKind.REGEX:
        return _REGEX_ESCAPE_OR_CLASS.sub(
            lambda match: _expand_word_class(match[0], value.position), value.text
        )
    regex = _GLOB_TOKEN.sub(lambda match: _convert_glob_token(match[0]), value.text)
    return f"(?i){regex}" if ignore_case else regex


def _convert_glob_token(token: str) -> str:
    if len(token) > 1:  # A character class.
        return token.replace("\\", "\\\\")
    return {"*": ".*", "?": "."}.get(token) or escape_regex(token)


def _expand_word_class(token: str, position: int) -> str:
    r"""Rewrite `\w` and `\W` in `token` to include umlauts. In RE2 they are ASCII-only."""
    if token in (r"\b", r"\B"):
        raise InvalidQueryError(
            f"A pattern matches the whole word, so {token} is not needed.", position
        )
    if token.startswith("["):
        return re.sub(
            r"\\.", lambda match: _UNICODE_WORD_CHARACTERS if match[0] == r"\w" else match[0], token
        )
    expansions = {r"\w": f"[{_UNICODE_WORD_CHARACTERS}]", r"\W": f"[^{_UNICODE_WORD_CHARACTERS}]"}
    return expansions.get(token, token)
