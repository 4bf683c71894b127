"""The read interface that databases and releases share."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path
from string.templatelib import Template

from subcatdb.errors import DatabaseError
from subcatdb.storage.sql import Connection


class ReadOnlyLexicon(ABC):
    """A source of the public views, stored at `path`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def notes(self) -> tuple[str, ...]:
        """The notes to attach to every result that is read from this lexicon."""
        return ()

    @property
    def has_sentences(self) -> bool:
        """Whether the lexicon includes the views `sentences`, `instances` and `complements`."""
        return True

    @abstractmethod
    def read(self) -> AbstractContextManager[Connection]:
        """Return a context manager that provides a read-only connection."""

    @abstractmethod
    def has_stale_summaries(self, connection: Connection) -> bool:
        """Return whether instances were added after the summary tables were last computed.

        `connection` is an open connection to this lexicon.
        """


class LexiconError(DatabaseError):
    """An operation on the lexicon at `path` failed."""

    def __init__(self, path: Path, message: str | Template) -> None:
        super().__init__(message)
        self.path = path


class ReadOnlyLexiconError(LexiconError):
    """A write to the release at `path` was requested."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, f"{path} is a release, which cannot be changed.")
