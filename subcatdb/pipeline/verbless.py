"""The reports about a file that has words but yields no verb, and so was probably misread."""

import re
from collections.abc import Sequence

from subcatdb.messages import Message, Parameter, format_count
from subcatdb.readers import STDIN, SkippedFile, Source, UnreadableFileError

_WORD = re.compile(r"[^\W\d_]{2}")


class NoVerbError(UnreadableFileError):
    """The `sources` have words but yield no verb. `has_stored_others` says that others did."""

    def __init__(self, sources: Sequence[Source], has_stored_others: bool = False) -> None:
        name, reason = describe_verbless_file(sources[0])
        message = t"{reason}."
        if len(sources) > 1:
            message += t" The same applies to {format_count(len(sources) - 1, 'further file')}."
        if has_stored_others:
            message += t" The other files are stored."
        super().__init__(name, message)
        self.sources = sources


def has_words(text: str) -> bool:
    """Return whether `text` has two consecutive letters."""
    return _WORD.search(text) is not None


def describe_verbless_file(source: Source) -> SkippedFile:
    """Return the name of `source`, and a reason that names the format that it was read as."""
    reason = Message(
        t"has words but yields no German verb when read as {source.format}; "
        t"if that format is wrong, pass {Parameter('input_format')}"
    )
    return SkippedFile("standard input" if source.name == STDIN else source.name, reason)
