"""Annotated sentences, in character offsets, and their conversion to a `Dataset`."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched
from typing import Any, NamedTuple

import numpy as np

from build.models.network.dataset import (
    MAX_FRAME_COUNT,
    MAX_PP_COUNT,
    MAX_SENTENCE_LENGTH,
    NONE,
    UNKNOWN,
    VERB_POINTER_COLUMN_COUNT,
    Dataset,
    concatenate_datasets,
)
from subcatdb.frames import INVENTORY, Slot, split_frame
from subcatdb.instances import Complement, Instance, TaggedSentence
from subcatdb.morphology import readings
from subcatdb.tagging.network.lemmas import list_candidates
from subcatdb.tagging.network.outputs import (
    BASE_FRAMES,
    MAX_CANDIDATE_COUNT,
    PHRASE_CLASSES,
    POINTER_BY_SLOT,
    VERB_CLASSES,
    PhrasePointer,
    VerbPointer,
)
from subcatdb.tagging.network.tagger import PREPOSITION_BY_WORD
from subcatdb.tagging.network.tokens import tokenise_sentences

WORD = re.compile(r"\w+")

_PREPOSITION_NUMBERS = {
    preposition: number
    for number, preposition in enumerate(sorted(set(PREPOSITION_BY_WORD.values())), 1)
}
_CHUNK_SENTENCE_COUNT = 200_000


class PhraseAnnotation(NamedTuple):
    """The targets of the phrase with the `anchor` offset. A missing key is an unknown target."""

    anchor: int
    pointers: dict[PhrasePointer, int | None]
    classes: dict[str, Any]


@dataclass
class VerbAnnotation:
    """The targets of the verb at the offset `start`. A missing key is an unknown target."""

    start: int
    lemmas: tuple[str, ...]
    frames: tuple[str, ...]
    is_optional: bool = False
    base: str | None = None
    """Set if it is known whether the verb's prefix is separable."""
    pointers: dict[VerbPointer, int | None] = field(default_factory=dict)
    pp_anchors: list[int] | None = None
    classes: dict[str, Any] = field(default_factory=dict)
    phrases: list[PhraseAnnotation] = field(default_factory=list)


class SentenceAnnotation(NamedTuple):
    """A sentence and its `verbs`. Every other word is not a full verb."""

    text: str
    verbs: list[VerbAnnotation]


def annotate_tagged_sentence(sentence: TaggedSentence) -> SentenceAnnotation:
    """Convert the instances of `sentence`, as the rules found them, to targets."""
    instances_by_start: dict[int, list[Instance]] = {}
    for instance in sentence.instances:
        instances_by_start.setdefault(instance.start, []).append(instance)
    verbs = []
    for instances in instances_by_start.values():
        # Coordinated particles give two instances. That of the earlier particle is the second.
        *others, main = sorted(
            instances,
            key=lambda i: len(sentence.text) if i.particle_start is None else i.particle_start,
        )
        verb = _annotate_instance(sentence.text, main)
        verb.pointers[VerbPointer.SECOND_PARTICLE] = others[0].particle_start if others else None
        verbs.append(verb)
    return SentenceAnnotation(sentence.text, verbs)


def _annotate_instance(text: str, instance: Instance) -> VerbAnnotation:
    pointers: dict[VerbPointer, int | None] = dict.fromkeys(VerbPointer)
    pointers[VerbPointer.PARTICLE] = instance.particle_start
    if instance.correlate:
        matches = re.finditer(rf"(?i)\b{re.escape(instance.correlate)}\b", text)
        starts = [match.start() for match in matches]
        pointers[VerbPointer.CORRELATE] = find_nearest(starts, instance.start)
    pp_anchors, phrases = [], []
    for complement in instance.complements:
        phrase = _annotate_complement(text, complement)
        if phrase is None:
            continue
        phrases.append(phrase)
        pointer = POINTER_BY_SLOT[complement.slot]
        if pointer is VerbPointer.FRAME_PP:
            pp_anchors.append(phrase.anchor)
            if not complement.in_frame:
                continue
        if pointer is VerbPointer.ACCUSATIVE and pointers[pointer] is not None:
            pointer = VerbPointer.SECOND_ACCUSATIVE
        if pointers[pointer] is None:
            pointers[pointer] = phrase.anchor
    return VerbAnnotation(
        start=instance.start,
        lemmas=(instance.lemma,),
        frames=(instance.frame,),
        base=instance.base,
        pointers=pointers,
        pp_anchors=pp_anchors,
        classes={name: getattr(instance, name) for name in VERB_CLASSES},
        phrases=phrases,
    )


def _annotate_complement(text: str, complement: Complement) -> PhraseAnnotation | None:
    anchor: int | None = complement.head_start
    matches = []
    wording = (complement.wording or "").split()[bool(complement.preposition) :]
    if complement.preposition or len(wording) > 1:
        matches = list(WORD.finditer(text, complement.start, complement.end))
    if complement.preposition:
        anchors = (
            m for m in matches if PREPOSITION_BY_WORD.get(m[0].lower()) == complement.preposition
        )
        anchor = next((match.start() for match in anchors), None)
    if anchor is None:
        return None
    determiners = (m.start() for m in matches if len(wording) > 1 and m[0].lower() == wording[0])
    classes: dict[str, Any] = {"head_type": complement.head_type}
    if complement.slot in (Slot.PREPOSITIONAL, Slot.REFLEXIVE):
        classes["case"] = complement.case
    if complement.slot is Slot.PREPOSITIONAL:
        classes["is_object"] = complement.label in ("op", "cvc")
    pointers = {
        PhrasePointer.FIRST: complement.start,
        PhrasePointer.LAST: complement.end - 1,
        PhrasePointer.HEAD: complement.head_start,
        PhrasePointer.DETERMINER: next(determiners, None),
    }
    return PhraseAnnotation(anchor, pointers, classes)


def find_nearest(offsets: Iterable[int], target: int) -> int | None:
    """Return the one of `offsets` that is nearest to `target`, or None if there are none."""
    return min(offsets, key=lambda offset: abs(offset - target), default=None)


def encode_annotations(sentences: Iterable[SentenceAnnotation]) -> Dataset:
    """Tokenise `sentences` and convert their targets. Over-long sentences get none."""
    chunks = batched(sentences, _CHUNK_SENTENCE_COUNT, strict=False)
    dataset = concatenate_datasets([_encode_chunk(chunk) for chunk in chunks])
    counts = np.bincount(dataset.token_words, minlength=len(dataset.words))
    is_verb = np.zeros(len(counts), bool)
    is_verb[dataset.token_words[dataset.verb_tokens]] = True
    for index in np.flatnonzero(is_verb | (counts >= 3)).tolist():
        word = dataset.words[index]
        # A word without buckets has one reading, which the network need not choose.
        if len(readings(word.lower())) > 1:
            dataset.word_lemma_buckets[index] = list_candidates(word, None).buckets
    return dataset


def _encode_chunk(sentences: tuple[SentenceAnnotation, ...]) -> Dataset:
    tokens = tokenise_sentences([sentence.text for sentence in sentences])
    prepositions = [
        _PREPOSITION_NUMBERS.get(PREPOSITION_BY_WORD.get(word.lower(), ""), 0)
        for word in tokens.words
    ]
    flags = np.zeros(len(tokens.word_indices), np.int8)
    verb_rows: list[list[int]] = []
    phrase_rows: dict[int, list[int]] = {}
    boundaries = tokens.sentence_starts.tolist()
    for index, sentence in enumerate(sentences):
        first, stop = boundaries[index] + 1, boundaries[index + 1]
        if not sentence.verbs or stop - first >= MAX_SENTENCE_LENGTH:
            continue
        encoder = _SentenceEncoder(
            tokens.starts[first:stop].tolist(),
            [tokens.words[i] for i in tokens.word_indices[first:stop].tolist()],
        )
        for verb in sentence.verbs:
            token = first + encoder.find_token(verb.start)
            if not flags[token]:
                flags[token] = UNKNOWN if verb.is_optional else 1
                verb_rows.append([token, *encoder.encode_verb(verb)])
            for phrase in verb.phrases:
                token = first + encoder.find_token(phrase.anchor)
                phrase_rows[token] = [token, *encoder.encode_phrase(phrase)]
    verb_widths = [VERB_POINTER_COLUMN_COUNT, len(VERB_CLASSES), MAX_FRAME_COUNT, MAX_FRAME_COUNT]
    verb_tokens, pointers, classes, frames, frame_prepositions, masks = _split_columns(
        verb_rows, [*verb_widths, MAX_CANDIDATE_COUNT]
    )
    phrase_tokens, phrase_pointers, phrase_classes = _split_columns(
        list(phrase_rows.values()), [len(PhrasePointer), len(PHRASE_CLASSES)]
    )
    return Dataset(
        words=tokens.words,
        word_prepositions=np.array(prepositions, np.int8),
        word_lemma_buckets=np.zeros((len(prepositions), MAX_CANDIDATE_COUNT), np.int16),
        token_words=tokens.word_indices.astype(np.int32),
        token_verb_flags=flags,
        verb_tokens=verb_tokens,
        verb_pointers=pointers,
        verb_classes=classes,
        verb_frames=frames,
        verb_frame_prepositions=frame_prepositions,
        verb_lemma_masks=masks.astype(bool),
        phrase_tokens=phrase_tokens,
        phrase_pointers=phrase_pointers,
        phrase_classes=phrase_classes,
    )


def _split_columns(rows: list[list[int]], widths: list[int]) -> list[np.ndarray]:
    """Split `rows` into their first column, the token, and groups of columns of `widths`."""
    table = np.array(rows, np.int64).reshape(-1, 1 + sum(widths))
    return [table[:, 0], *np.split(table[:, 1:].astype(np.int8), np.cumsum(widths)[:-1], axis=1)]


class _SentenceEncoder:
    """Encodes the targets of a sentence whose tokens are `words` at the offsets `starts`."""

    def __init__(self, starts: list[int], words: list[str]) -> None:
        self._starts = starts
        self._words = words

    def find_token(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def _encode_pointer(self, source: int, offset: int | None) -> int:
        return NONE if offset is None else self.find_token(offset) - source

    def _get_preposition(self, offset: int) -> str | None:
        return PREPOSITION_BY_WORD.get(self._words[self.find_token(offset)].lower())

    def encode_verb(self, verb: VerbAnnotation) -> Iterator[int]:
        token = self.find_token(verb.start)
        pointers = dict(verb.pointers)
        frame_pp = pointers.get(VerbPointer.FRAME_PP)
        has_pp = Slot.PREPOSITIONAL in INVENTORY[split_frame(verb.frames[0]).base_frame]
        is_valid = not has_pp if frame_pp is None else self._get_preposition(frame_pp)
        if len(verb.frames) > 1 or not is_valid:
            pointers.pop(VerbPointer.FRAME_PP, None)
        for pointer in VerbPointer:
            yield self._encode_pointer(token, pointers[pointer]) if pointer in pointers else UNKNOWN
        if verb.pp_anchors is None:
            yield from [UNKNOWN] * MAX_PP_COUNT
        else:
            for anchor in [*verb.pp_anchors, *[None] * MAX_PP_COUNT][:MAX_PP_COUNT]:
                yield self._encode_pointer(token, anchor)
        yield from _encode_classes(verb.classes, VERB_CLASSES)
        frames = self._encode_frames(verb.frames)
        yield from (base_frame for base_frame, _ in frames)
        yield from (preposition for _, preposition in frames)
        particle = pointers.get(VerbPointer.PARTICLE)
        particle_word = None if particle is None else self._words[self.find_token(particle)]
        candidates = list_candidates(self._words[token], particle_word).readings
        mask = [c.lemma in verb.lemmas and verb.base in (None, c.base) for c in candidates]
        is_ambiguous = len(mask) > 1
        yield from (mask * is_ambiguous + [False] * MAX_CANDIDATE_COUNT)[:MAX_CANDIDATE_COUNT]

    def _encode_frames(self, frames: tuple[str, ...]) -> list[tuple[int, int]]:
        """A frame whose preposition is not in the sentence cannot be predicted, and is omitted."""
        encoded_frames = []
        for base_frame, preposition, _ in map(split_frame, frames):
            if not preposition or any(
                PREPOSITION_BY_WORD.get(word.lower()) == preposition for word in self._words
            ):
                number = _PREPOSITION_NUMBERS.get(preposition or "", 0)
                encoded_frames.append((BASE_FRAMES.index(base_frame), number))
        return (encoded_frames + [(UNKNOWN, 0)] * MAX_FRAME_COUNT)[:MAX_FRAME_COUNT]

    def encode_phrase(self, phrase: PhraseAnnotation) -> Iterator[int]:
        token = self.find_token(phrase.anchor)
        for pointer in PhrasePointer:
            is_known = pointer in phrase.pointers
            yield self._encode_pointer(token, phrase.pointers[pointer]) if is_known else UNKNOWN
        yield from _encode_classes(phrase.classes, PHRASE_CLASSES)


def _encode_classes(targets: dict[str, Any], classes: dict[str, tuple[Any, ...]]) -> list[int]:
    return [
        values.index(targets[name]) if name in targets else UNKNOWN
        for name, values in classes.items()
    ]
