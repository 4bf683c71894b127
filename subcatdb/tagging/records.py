"""Construction of instance records. This module is independent of trees."""

from collections.abc import Collection

from subcatdb.frames import Auxiliary, Case, Passive, Slot, Voice
from subcatdb.instances import Complement, DroppedPhrase, HeadType, Instance
from subcatdb.morphology import Reading, noun_lemma
from subcatdb.tagging.frame_selection import FrameNames
from subcatdb.word_lists import DOUBLE_ACCUSATIVE_VERBS, NAMING_VERBS, PRONOUN_LEMMAS

type Span = tuple[int, int]
"""Half-open character offsets in a sentence."""

CASE_BY_SLOT = {
    Slot.SUBJECT: Case.NOMINATIVE,
    Slot.EXPLETIVE: Case.NOMINATIVE,
    Slot.ACCUSATIVE: Case.ACCUSATIVE,
    Slot.DATIVE: Case.DATIVE,
    Slot.GENITIVE: Case.GENITIVE,
}
"""The case of a non-clausal complement in the active voice, for the slots that determine it."""


def format_wording(preposition: str | None, determiner: str | None, noun: str) -> str:
    """Return `Complement.wording`: `preposition` and `determiner` in lower case, then `noun`."""
    wording = noun if determiner is None else f"{determiner.lower()} {noun}"
    return wording if preposition is None else f"{preposition.lower()} {wording}"


def lemmatise_head(word: str, head_type: HeadType) -> str:
    """Return `Complement.head` for the head `word` of `head_type`, which is not a verb."""
    if head_type is HeadType.NOUN:
        return noun_lemma(word)
    if head_type is HeadType.NAME:
        return word
    word = word.lower()
    return PRONOUN_LEMMAS.get(word, word) if head_type is HeadType.PRONOUN else word


def infer_reflexive_case(lemma: str, slots: Collection[Slot]) -> Case | None:
    """Return the case of *sich*, *uns* or *euch* beside the other `slots` of `lemma`, or None."""
    if Slot.ACCUSATIVE in slots:
        takes_two_accusatives = lemma in DOUBLE_ACCUSATIVE_VERBS or lemma in NAMING_VERBS
        return None if takes_two_accusatives else Case.DATIVE
    if Slot.DATIVE in slots or Slot.GENITIVE in slots or Slot.PREDICATIVE in slots:
        return Case.ACCUSATIVE
    return None


def replace_verb(instance: Instance, reading: Reading, particle_span: Span) -> Instance:
    """Return `instance` for the coordinated verb `reading`, whose particle has `particle_span`."""
    return instance._replace(
        lemma=reading.lemma,
        particle=reading.particle,
        base=reading.base,
        particle_start=particle_span[0],
        particle_end=particle_span[1],
    )


def build_instance(
    reading: Reading,
    frame_names: FrameNames,
    verb_span: Span,
    particle_span: Span | None,
    complements: list[Complement],
    passive: Passive,
    auxiliary: Auxiliary | None = None,
    has_subject: bool = True,
    correlate: str | None = None,
    clause_type: Slot | None = None,
    confidence: float | None = None,
    dropped: tuple[DroppedPhrase, ...] = (),
) -> Instance:
    """Return the instance of the verb at `verb_span`, with its `reading` and `frame_names`.

    `particle_span` is None unless the particle is separated from the verb. The remaining
    parameters are the fields of the same names.
    """
    start, end = verb_span
    particle_start, particle_end = particle_span or (None, None)
    is_active = passive is Passive.NONE
    return Instance(
        lemma=reading.lemma,
        particle=reading.particle,
        base=reading.base,
        base_frame=frame_names.base_frame,
        frame=frame_names.frame,
        case_frame=frame_names.case_frame,
        voice=Voice.ACTIVE if is_active else Voice.PASSIVE,
        start=start,
        end=end,
        particle_start=particle_start,
        particle_end=particle_end,
        complements=complements,
        dropped=dropped,
        passive=passive,
        auxiliary=auxiliary if is_active else None,
        has_subject=has_subject,
        correlate=correlate.lower() if correlate and clause_type else None,
        clause_type=clause_type,
        confidence=confidence,
    )
