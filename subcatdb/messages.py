"""Messages that name function parameters, which each interface formats in its own syntax."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from string.templatelib import Template, convert
from typing import Self


@dataclass(frozen=True)
class Parameter:
    """A reference to the parameter `name` of a public function, optionally with a `value`."""

    name: str
    value: str | float | bool | None = None

    def __str__(self) -> str:
        if self.value is None:
            return self.name
        value = str(self.value) if isinstance(self.value, str) else self.value  # Unwrap a StrEnum.
        return f"{self.name}={value!r}"


class Message(str):
    """The text of an error or note, in Python syntax, together with its `Parameter` references.

    `template` is a string, or a t-string that interpolates parameters or other messages.
    """

    parts: tuple[str | Parameter, ...]

    def __new__(cls, template: str | Template) -> Self:
        parts = tuple(_flatten_parts(template))
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = parts
        return message

    def render(self, format_parameter: Callable[[Parameter], str]) -> str:
        """Return the text with each parameter formatted by `format_parameter`."""
        return "".join(
            format_parameter(part) if isinstance(part, Parameter) else part for part in self.parts
        )


def _flatten_parts(template: str | Template) -> Iterator[str | Parameter]:
    if isinstance(template, str):
        yield from template.parts if isinstance(template, Message) else [template]
        return
    for item in template:
        if isinstance(item, str):
            yield item
        elif isinstance(item.value, Parameter):
            yield item.value
        elif isinstance(item.value, Message | Template):
            yield from _flatten_parts(item.value)
        else:
            yield format(convert(item.value, item.conversion), item.format_spec)


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun` in the matching number: "1,200 verbs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_alternatives(words: Iterable[str]) -> str:
    """Join `words` as "a, b or c"."""
    words = list(words)
    return " or ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def format_suggestions(words: Iterable[str]) -> str:
    """Return " Did you mean a or b?" for `words`, or an empty string if there are none."""
    alternatives = format_alternatives(words)
    return f" Did you mean {alternatives}?" if alternatives else ""


def find_similar_names(
    word: str, names: Iterable[str], limit: int = 3, min_similarity: float = 0.6
) -> list[str]:
    """Return up to `limit` of `names` that resemble `word`, ignoring case, best match first."""
    names_by_key = {name.lower(): name for name in names}
    matches = get_close_matches(word.lower(), names_by_key, limit, min_similarity)
    return [names_by_key[key] for key in matches]
