"""Stores the result of an analysis where the lexicon allows it."""

from collections.abc import Sequence

from subcatdb.errors import DatabaseError
from subcatdb.storage.lexicon import ReadOnlyLexicon, ReadOnlyLexiconError
from subcatdb.storage.runs import Membership, Run, Score, store_run


def try_store_run(
    lexicon: ReadOnlyLexicon, run: Run, rows: Sequence[Membership] | Sequence[Score]
) -> str:
    """Store `run` and its `rows` in `lexicon`, and return a note on the outcome.

    A read-only or locked lexicon is not an error, because the caller still returns the result.
    """
    if not rows:
        return "Not stored: there is no result."
    try:
        return f"Stored as run {store_run(lexicon, run, rows)}."
    except ReadOnlyLexiconError:
        return "Not stored: a release cannot be changed."
    except DatabaseError as error:
        return f"Not stored: {error}"
