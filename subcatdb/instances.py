"""The records that the tagger produces and storage persists."""

from enum import StrEnum
from typing import NamedTuple

from subcatdb.frames import Auxiliary, Case, Passive, Slot, Voice


class HeadType(StrEnum):
    """The word class of a complement's head."""

    NOUN = "noun"
    NAME = "name"
    PRONOUN = "pronoun"
    VERB = "verb"
    OTHER = "other"


class Complement(NamedTuple):
    """A complement as in the active voice. Implicit subjects have no span and are not listed."""

    slot: Slot
    preposition: str | None
    case: Case | None
    head: str
    head_type: HeadType
    wording: str | None
    """Preposition, article and noun as written, without attributes: *zur Verfügung*."""
    start: int
    end: int
    in_frame: bool
    label: str
    """The TIGER function from which the slot was derived."""
    head_start: int = 0
    """The offset of the head word. It is not stored."""


class DroppedPhrase(NamedTuple):
    """A phrase that is not a complement, and the reason."""

    start: int
    end: int
    reason: str


class Instance(NamedTuple):
    """One occurrence of a full verb. Spans are half-open character offsets in the sentence."""

    lemma: str
    particle: str | None
    base: str
    """The lemma without its particle."""
    base_frame: str
    frame: str
    case_frame: str
    voice: Voice
    start: int
    end: int
    particle_start: int | None
    particle_end: int | None
    complements: list[Complement]
    dropped: tuple[DroppedPhrase, ...] = ()
    """Empty unless an explanation was requested."""
    passive: Passive = Passive.NONE
    auxiliary: Auxiliary | None = None
    """None unless the verb is in the perfect of the active voice."""
    has_subject: bool = True
    """False if there is no subject, not even an implicit one: *mich friert*."""
    correlate: str | None = None
    """The word, in lower case, that announces a clause: *darauf* in *darauf warten, dass*."""
    clause_type: Slot | None = None
    """The type of the verb's object clause, or of the clause that `correlate` announces."""
    confidence: float | None = None
    """The network's probability of the verb and its frame. The rules do not give one."""


class TaggedSentence(NamedTuple):
    """A sentence, the line on which it starts in its file, and its instances."""

    line: int
    text: str
    instances: list[Instance]
