"""Tags raw sentences with the network, and converts its decisions to instances."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from subcatdb.frames import CLAUSE_SLOTS, Case, Slot
from subcatdb.instances import Complement, DroppedPhrase, HeadType, Instance, TaggedSentence
from subcatdb.morphology import Reading, join_coordinated_prefix
from subcatdb.readers import Sentence
from subcatdb.tagging.frame_selection import format_frame
from subcatdb.tagging.network.decoding import (
    SLOTS,
    Complements,
    Decision,
    decode_classes,
    decode_frames,
    select_rows,
)
from subcatdb.tagging.network.lemmas import list_candidates, list_word_readings
from subcatdb.tagging.network.model import Network, PhraseScores, VerbScores
from subcatdb.tagging.network.outputs import (
    BASE_FRAMES,
    MAX_CANDIDATE_COUNT,
    PHRASE_CLASSES,
    VERB_CLASSES,
    PhrasePointer,
    VerbPointer,
)
from subcatdb.tagging.network.tokens import Tokens, tokenise_sentences
from subcatdb.tagging.records import (
    CASE_BY_SLOT,
    Span,
    build_instance,
    format_wording,
    lemmatise_head,
    replace_verb,
)
from subcatdb.word_lists import COPULAS, GOVERNED_CASES, PREPOSITION_FORMS, PRONOMINAL_ADVERBS

PREPOSITION_BY_WORD = {
    **{word: form.preposition for word, form in PREPOSITION_FORMS.items() if word != "als"},
    **PRONOMINAL_ADVERBS,
}
"""The preposition of each lower-case word that can anchor a PP."""

_CASE_BY_REFLEXIVE = {
    **dict.fromkeys(("mich", "dich"), Case.ACCUSATIVE),
    **dict.fromkeys(("mir", "dir"), Case.DATIVE),
}
_LABEL_BY_SLOT = {
    Slot.SUBJECT: "sb",
    Slot.EXPLETIVE: "ep",
    Slot.ACCUSATIVE: "oa",
    Slot.DATIVE: "da",
    Slot.GENITIVE: "og",
    Slot.PREDICATIVE: "pd",
    **dict.fromkeys(CLAUSE_SLOTS, "oc"),
}


class TaggedText(NamedTuple):
    """The tagged `sentences`, and the number of tokens in each."""

    sentences: list[TaggedSentence]
    token_counts: list[int]


class _Phrases(NamedTuple):
    """The phrase of each candidate complement. Every field is a list."""

    anchor_words: list[str]
    head_words: list[str]
    determiners: list[str | None]
    head_verbs: list[str | None]
    head_types: list[HeadType]
    cases: list[Case | None]
    is_object: list[bool]
    starts: list[int]
    ends: list[int]
    head_starts: list[int]


def tag_sentences(
    network: Network, sentences: Sequence[Sentence], explain: bool = False
) -> TaggedText:
    """Tag `sentences` with `network`. If `explain`, also list the phrases that were rejected."""
    if not sentences:
        return TaggedText([], [])
    tokens = tokenise_sentences([sentence.text for sentence in sentences])
    is_preposition = np.array([word.lower() in PREPOSITION_BY_WORD for word in tokens.words])
    scores = network.score_tokens(tokens, is_preposition[tokens.word_indices])
    builder = _InstanceBuilder(network, tokens, scores.verbs)
    is_copula = np.array([reading.lemma in COPULAS for reading in builder.readings], bool)
    decision = decode_frames(builder.verbs, scores.attachments, is_copula)
    instances = builder.build_instances(decision, scores.phrases, explain)
    sentence_indices = tokens.sentence_indices[builder.verbs.tokens]
    sentence_instances = _group_items(instances, sentence_indices, len(sentences))
    for verb_index, instance in builder.list_coordinated_instances(instances):
        siblings = sentence_instances[sentence_indices[verb_index]]
        siblings.insert(siblings.index(instances[verb_index]), instance)
    return TaggedText(
        sentences=[
            TaggedSentence(sentence.line, sentence.text, own_instances)
            for sentence, own_instances in zip(sentences, sentence_instances, strict=True)
        ],
        token_counts=(np.diff(tokens.sentence_starts) - 1).tolist(),
    )


class _InstanceBuilder:
    """Lemmatises the `verbs` that `network` found in `tokens`, and builds their instances."""

    def __init__(self, network: Network, tokens: Tokens, verbs: VerbScores) -> None:
        self._tokens = tokens
        self._words = _make_object_array(tokens.words)[tokens.word_indices]
        has_reading = map(bool, map(list_word_readings, self._words[verbs.tokens]))
        self.verbs = verbs = select_rows(verbs, np.fromiter(has_reading, bool))
        candidates = list(
            map(
                list_candidates,
                self._words[verbs.tokens],
                self._get_pointer_words(VerbPointer.PARTICLE),
                strict=True,
            )
        )
        ambiguous = [index for index, c in enumerate(candidates) if len(c.readings) > 1]
        buckets = np.array([candidates[i].buckets for i in ambiguous], np.int64)
        bonuses = np.array([candidates[i].bonuses for i in ambiguous])
        lemma_vectors = network.weights["lemmas.weight"][buckets.reshape(-1, MAX_CANDIDATE_COUNT)]
        logits = (lemma_vectors * verbs.lemma_vectors[ambiguous, None]).sum(axis=2)
        choices = np.zeros(len(candidates), np.int64)
        logits += network.weights["rank_biases"] + bonuses.reshape(logits.shape)
        choices[ambiguous] = logits.argmax(axis=1)
        pairs = list(zip(candidates, choices.tolist(), strict=True))
        self.readings: list[Reading] = [c.readings[choice] for c, choice in pairs]
        self._has_particle = np.array([c.has_particle[choice] for c, choice in pairs], bool)

    def _get_pointer_words(self, pointer: VerbPointer) -> list[str | None]:
        verbs = self.verbs
        is_selected = verbs.pointer_probabilities[:, pointer] > verbs.none_probabilities[:, pointer]
        words = _make_object_array([None] * len(is_selected))
        words[is_selected] = self._words[verbs.pointer_tokens[is_selected, pointer]]
        return words.tolist()

    def _get_spans(self, token_indices: np.ndarray) -> list[Span]:
        starts, ends = self._tokens.starts[token_indices], self._tokens.ends[token_indices]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def build_instances(
        self, decision: Decision, scores: PhraseScores, explain: bool
    ) -> list[Instance]:
        """Return an instance for each verb. `scores` describe the complements in `decision`."""
        verb_count = len(self.readings)
        accepted = select_rows(decision.complements, decision.complements.is_accepted)
        complements = list(
            map(
                _build_complement,
                _look_up_values(SLOTS, accepted.slot_indices),
                accepted.in_frame.tolist(),
                *self._describe_phrases(accepted, scores),
                strict=True,
            )
        )
        prepositions, cases = np.full((2, verb_count), None, object)
        is_frame_pp = accepted.in_frame & (accepted.slot_indices == SLOTS.index(Slot.PREPOSITIONAL))
        frame_pps = [complements[index] for index in np.flatnonzero(is_frame_pp).tolist()]
        prepositions[accepted.verb_indices[is_frame_pp]] = [pp.preposition for pp in frame_pps]
        cases[accepted.verb_indices[is_frame_pp]] = [pp.case for pp in frame_pps]
        base_frames = _look_up_values(BASE_FRAMES, decision.frame_indices)
        particle_spans = _make_object_array(
            self._get_spans(self.verbs.pointer_tokens[:, VerbPointer.PARTICLE])
        )
        particle_spans[~self._has_particle] = None
        classes = {
            name: _look_up_values(values, decision.class_indices[name])
            for name, values in VERB_CLASSES.items()
        }
        return list(
            map(
                build_instance,
                self.readings,
                map(format_frame, base_frames, prepositions, cases, strict=True),
                self._get_spans(self.verbs.tokens),
                particle_spans,
                _group_items(complements, accepted.verb_indices, verb_count),
                classes["passive"],
                classes["auxiliary"],
                classes["has_subject"],
                self._get_pointer_words(VerbPointer.CORRELATE),
                classes["clause_type"],
                decision.confidences.astype(float).round(2).tolist(),
                self._list_dropped_phrases(decision, scores) if explain else repeat((), verb_count),
                strict=True,
            )
        )

    def _describe_phrases(self, complements: Complements, scores: PhraseScores) -> _Phrases:
        tokens, anchors = self._tokens, complements.anchor_tokens
        rows = np.searchsorted(scores.tokens, anchors)
        pointers = scores.pointer_tokens[rows]
        is_none = tokens.word_indices[pointers] == 0
        pointers = np.where(is_none, anchors[:, None], pointers)
        is_pp = complements.slot_indices == SLOTS.index(Slot.PREPOSITIONAL)
        heads = np.where(is_pp, pointers[:, PhrasePointer.HEAD], anchors)
        determiners = self._words[pointers[:, PhrasePointer.DETERMINER]]
        determiners[is_none[:, PhrasePointer.DETERMINER]] = None
        verb_lemmas = np.full(len(self._words), None, object)
        verb_lemmas[self.verbs.tokens] = [reading.lemma for reading in self.readings]
        class_indices = decode_classes(scores.class_scores[rows], PHRASE_CLASSES)
        classes = {
            name: _look_up_values(values, class_indices[name])
            for name, values in PHRASE_CLASSES.items()
        }
        firsts = np.minimum.reduce([pointers[:, PhrasePointer.FIRST], anchors, heads])
        lasts = np.maximum.reduce([pointers[:, PhrasePointer.LAST], anchors, heads])
        return _Phrases(
            anchor_words=self._words[anchors].tolist(),
            head_words=self._words[heads].tolist(),
            determiners=determiners.tolist(),
            head_verbs=verb_lemmas[heads].tolist(),
            head_types=classes["head_type"],
            cases=classes["case"],
            is_object=classes["is_object"],
            starts=tokens.starts[firsts].tolist(),
            ends=tokens.ends[lasts].tolist(),
            head_starts=tokens.starts[heads].tolist(),
        )

    def _list_dropped_phrases(
        self, decision: Decision, scores: PhraseScores
    ) -> list[tuple[DroppedPhrase, ...]]:
        rejected = select_rows(decision.complements, ~decision.complements.is_accepted)
        phrases = self._describe_phrases(rejected, scores)
        slots = _look_up_values(SLOTS, rejected.slot_indices)
        reasons = map(
            "{} with probability {:.2f}".format, slots, rejected.probabilities, strict=True
        )
        dropped = list(map(DroppedPhrase, phrases.starts, phrases.ends, reasons, strict=True))
        return list(map(tuple, _group_items(dropped, rejected.verb_indices, len(self.readings))))

    def list_coordinated_instances(self, instances: list[Instance]) -> list[tuple[int, Instance]]:
        """Return the extra instance of each verb with coordinated particles, with its index."""
        pointer = VerbPointer.SECOND_PARTICLE
        coordinated = []
        for index in np.flatnonzero(self.verbs.pointer_probabilities[:, pointer] > 0.5).tolist():
            token = self.verbs.pointer_tokens[index, pointer]
            reading = join_coordinated_prefix(self._words[token], self.readings[index])
            if reading and reading.lemma != instances[index].lemma:
                (span,) = self._get_spans(token[None])
                coordinated.append((index, replace_verb(instances[index], reading, span)))
        return coordinated


def _build_complement(
    slot: Slot,
    in_frame: bool,
    anchor_word: str,
    head_word: str,
    determiner: str | None,
    head_verb: str | None,
    head_type: HeadType,
    case: Case | None,
    is_object: bool,
    start: int,
    end: int,
    head_start: int,
) -> Complement:
    preposition = wording = None
    label = _LABEL_BY_SLOT.get(slot, "mo")
    if slot is Slot.PREPOSITIONAL:
        preposition, case = _resolve_preposition(anchor_word.lower(), case)
        label = "op" if is_object else "mo"
    elif slot is Slot.REFLEXIVE:
        case = case if case in (Case.ACCUSATIVE, Case.DATIVE) else None
        case = _CASE_BY_REFLEXIVE.get(head_word.lower(), case)
        head_word, head_type = "sich", HeadType.PRONOUN
        label = "da" if case is Case.DATIVE else "oa"
    else:
        case = None if head_verb else CASE_BY_SLOT.get(slot)
    if head_verb:
        head, head_type = head_verb, HeadType.VERB
    else:
        head_type = HeadType.OTHER if head_type is HeadType.VERB else head_type
        head = lemmatise_head(head_word, head_type)
    if head_type is HeadType.NOUN:
        wording = format_wording(anchor_word if preposition else None, determiner, head_word)
    return Complement(
        slot, preposition, case, head, head_type, wording, start, end, in_frame, label, head_start
    )


def _resolve_preposition(word: str, predicted_case: Case | None) -> tuple[str, Case | None]:
    """Return the preposition in `word`, and the case that `word` determines or else permits."""
    preposition = PREPOSITION_BY_WORD[word]
    if preposition == "bis":  # The case is that of the preposition after it, if there is one.
        return preposition, None
    form = PREPOSITION_FORMS.get(word) or PREPOSITION_FORMS[preposition]
    is_permitted = predicted_case in GOVERNED_CASES[preposition]
    return preposition, form.case or (predicted_case if is_permitted else None)


def _make_object_array(items: Iterable[Any]) -> np.ndarray:
    return np.fromiter(items, object)


def _look_up_values(values: Sequence[Any], indices: np.ndarray) -> list[Any]:
    return _make_object_array(values)[indices].tolist()


def _group_items[T](items: list[T], group_indices: np.ndarray, group_count: int) -> list[list[T]]:
    """Split `items`, whose `group_indices` are ascending, into `group_count` lists."""
    boundaries = np.searchsorted(group_indices, np.arange(group_count + 1)).tolist()
    return [items[start:end] for start, end in pairwise(boundaries)]
