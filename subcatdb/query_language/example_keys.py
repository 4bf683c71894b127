"""The column `key` of `examples`, from which `correct` tells the cells that a user has edited.

A key has the anchor of its instance, and a digest of each of `DIGESTED_COLUMNS` as it was saved.
"""

import re
from hashlib import md5
from typing import NamedTuple

from subcatdb.storage.edits import Anchor

DIGESTED_COLUMNS = ("instance_id", "lemma", "frame", "pattern", "sense")

_DIGEST_LENGTH = 6
_KEY = re.compile(
    rf"([0-9a-f]{{16}})-([0-9]{{1,9}})-([0-9a-f]{{{_DIGEST_LENGTH * len(DIGESTED_COLUMNS)}}})"
)

KEY_SQL = "md5(text)[:16] || '-' || span_start || '-' || " + " || ".join(
    f"md5(coalesce({name}::VARCHAR, ''))[:{_DIGEST_LENGTH}]" for name in DIGESTED_COLUMNS
)


class ExampleKey(NamedTuple):
    """The `anchor` of a saved example, and the concatenated `digests` of its cells."""

    anchor: Anchor
    digests: str

    def is_saved_value(self, column: str, cell: str) -> bool:
        """Return whether `cell` is what `column` held when the example was saved."""
        digest = md5(cell.encode(), usedforsecurity=False).hexdigest()[:_DIGEST_LENGTH]
        return self.digests.startswith(digest, _DIGEST_LENGTH * DIGESTED_COLUMNS.index(column))


def parse_example_key(text: str) -> ExampleKey | None:
    """Return the components of the key `text`, or None if it is invalid."""
    match = _KEY.fullmatch(text)
    return ExampleKey(Anchor(int(match[1], 16), int(match[2])), match[3]) if match else None
