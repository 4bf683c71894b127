"""The records of corrections, and the rule by which their edits combine."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

_MAX_LISTED_CHANGE_COUNT = 20


class Field(StrEnum):
    """What an edit changes."""

    LEMMA = "lemma"
    FRAME = "frame"
    PATTERN = "pattern"
    SENSE = "sense"
    REJECT = "reject"


class IfConflict(StrEnum):
    """The policy for an instance that two lexicons have corrected differently."""

    REFUSE = "refuse"
    KEEP = "keep"
    REPLACE = "replace"


class Anchor(NamedTuple):
    """A verb occurrence, as the hash of its sentence and its offset in that sentence."""

    fingerprint: int
    verb_start: int


class Edit(NamedTuple):
    """The `value` of `field` for the instances at `anchor`.

    A lemma has "|" after its particle. The value is empty for a rejection and to delete a sense.
    """

    anchor: Anchor
    loose_anchor: Anchor
    """The anchor in the sentence's letters and digits alone, which normalisation preserves."""
    field: Field
    value: str

    def __str__(self) -> str:
        if self.field == Field.REJECT:
            return self.field
        value = self.value.replace("|", "") if self.field == Field.LEMMA else self.value
        return f"{self.field}={value}"


class Correction(NamedTuple):
    """The `edits` of one command. `uid` identifies it in every lexicon that it is copied to."""

    uid: str
    condition: str
    note: str | None
    edits: Sequence[Edit]
    correction_id: int = 0
    """Its id in the lexicon that it was read from."""

    def format_changes(self) -> str:
        """Return the distinct values that the correction sets: "lemma=denken, frame=na"."""
        changes = list(dict.fromkeys(map(str, self.edits)))
        if len(changes) > _MAX_LISTED_CHANGE_COUNT:
            changes[_MAX_LISTED_CHANGE_COUNT:] = ["…"]
        return ", ".join(changes)


class EffectiveEdit(NamedTuple):
    """An `edit` that no later one overrides, and its `correction`."""

    edit: Edit
    correction: Correction


def find_effective_edits(
    corrections: Iterable[Correction],
) -> dict[Anchor, dict[Field, EffectiveEdit]]:
    """Return the last edit of each anchor and field in `corrections`.

    A rejection overrides all earlier edits of its anchor, and any later edit overrides it.
    """
    edits_by_anchor: dict[Anchor, dict[Field, EffectiveEdit]] = defaultdict(dict)
    for correction in corrections:
        for edit in correction.edits:
            edits_by_field = edits_by_anchor[edit.anchor]
            if edit.field == Field.REJECT or Field.REJECT in edits_by_field:
                edits_by_field.clear()
            edits_by_field[edit.field] = EffectiveEdit(edit, correction)
    return dict(edits_by_anchor)


def collect_anchors(corrections: Iterable[Correction]) -> set[Anchor]:
    """Return the anchors of all edits of `corrections`."""
    return {edit.anchor for correction in corrections for edit in correction.edits}
