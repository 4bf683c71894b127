"""Exceptions caused by user input. Any other exception indicates a bug."""

from string.templatelib import Template

from subcatdb.messages import Message


class SubcatdbError(Exception):
    """Base class of errors caused by user input.

    `message` states the cause and, if there is one, the remedy. Pass a t-string if it contains a
    `Parameter`, so that the CLI can print the corresponding flag.
    """

    def __init__(self, message: str | Template) -> None:
        self.message = Message(message)
        super().__init__(self.message)

    def __reduce__(self) -> tuple[object, ...]:
        # Errors cross process boundaries, and subclasses have constructors of their own.
        return type(self).__new__, (type(self), *self.args), vars(self)


class InputError(SubcatdbError):
    """A corpus, gold file or argument is invalid."""


class UnreadableFileError(InputError):
    """The file `name` cannot be read as a corpus or table, for `reason`."""

    def __init__(self, name: str, reason: str | Template) -> None:
        self.name = name
        self.reason = Message(reason)
        super().__init__(t"{name}: {self.reason}")


class ModelError(SubcatdbError):
    """A parser or labeller model is missing or incompatible."""


class DatabaseError(SubcatdbError):
    """A lexicon cannot be opened, read or written."""


class QueryError(SubcatdbError):
    """A query or SQL statement cannot be executed."""
