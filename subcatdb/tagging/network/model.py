"""The network's forward pass, from tokens to the scores of verbs and phrases."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from subcatdb.tagging.network.encoder import Encoder, apply_hidden, apply_linear, read_weights
from subcatdb.tagging.network.outputs import MAX_DISTANCE, PP_QUERY_INDEX, VerbPointer
from subcatdb.tagging.network.tokens import Tokens

MIN_PHRASE_PROBABILITY = 0.05
"""Anchors that no pointer selects with at least this probability are not analysed as phrases."""

_CHUNK_TOKEN_COUNT = 3000
_MASKED_SCORE = np.float32(-60)


class VerbScores(NamedTuple):
    """The predictions for each full verb. Pointer arrays have a column for each `VerbPointer`."""

    tokens: np.ndarray
    probabilities: np.ndarray
    class_scores: np.ndarray
    """The logits of the base frames, followed by those of each of `VERB_CLASSES`."""
    lemma_vectors: np.ndarray
    pointer_tokens: np.ndarray
    """The most probable token other than "none"."""
    pointer_probabilities: np.ndarray
    none_probabilities: np.ndarray


class AttachmentScores(NamedTuple):
    """Pairs of a verb and a preposition, and the probability that the PP depends on the verb."""

    verb_tokens: np.ndarray
    anchor_tokens: np.ndarray
    probabilities: np.ndarray


class PhraseScores(NamedTuple):
    """The predictions for each anchor."""

    tokens: np.ndarray
    class_scores: np.ndarray
    """The logits of each of `PHRASE_CLASSES`."""
    pointer_tokens: np.ndarray
    """A column for each `PhrasePointer`; the sentence's start token means "none"."""


class Scores(NamedTuple):
    """The network's output. The rows of each part are sorted by token."""

    verbs: VerbScores
    attachments: AttachmentScores
    phrases: PhraseScores


class _Chunk(NamedTuple):
    """Encoded sentences of similar length. Arrays are indexed by position, then by sentence."""

    token_indices: np.ndarray
    is_token: np.ndarray
    is_preposition: np.ndarray
    states: np.ndarray
    keys: np.ndarray
    """Indexed by sentence, then by position."""


class Network:
    """The network with the weights in the file `path`."""

    def __init__(self, path: Path) -> None:
        self.weights, vocabulary = read_weights(path)
        self._encoder = Encoder(self.weights, vocabulary)
        self._thread_pools = ThreadpoolController()

    def score_tokens(self, tokens: Tokens, is_preposition: np.ndarray) -> Scores:
        """Return the scores of `tokens`, of which those with `is_preposition` can anchor a PP."""
        # The products are too small for threads, and must round alike for any job count.
        with self._thread_pools.limit(limits=1):
            return self._score_tokens(tokens, is_preposition)

    def _score_tokens(self, tokens: Tokens, is_preposition: np.ndarray) -> Scores:
        word_projections = self._encoder.project_words(tokens.words)
        lengths = np.diff(tokens.sentence_starts)
        chunk_scores = []
        for sentences in _group_by_length(lengths):
            positions = np.arange(lengths[sentences[0]])[:, None]
            is_token = positions < lengths[sentences]
            token_indices = tokens.sentence_starts[sentences] + positions * is_token
            states = self._encoder.encode(
                word_projections, tokens.word_indices[token_indices], lengths[sentences]
            )
            keys = apply_linear(self.weights, "keys", states.reshape(is_token.size, -1))
            keys = keys.reshape(*is_token.shape, -1).swapaxes(0, 1)
            chunk = _Chunk(token_indices, is_token, is_preposition[token_indices], states, keys)
            chunk_scores.append(self._score_chunk(chunk))
        verbs, attachments, phrases = zip(*chunk_scores, strict=True)
        return Scores(
            VerbScores(*_concatenate_sorted(verbs)),
            AttachmentScores(*_concatenate_sorted(attachments)),
            PhraseScores(*_concatenate_sorted(phrases)),
        )

    def _score_chunk(self, chunk: _Chunk) -> Scores:
        weights = self.weights
        flat_states = chunk.states.reshape(chunk.is_token.size, -1)
        verb_logits = apply_linear(weights, "verb_detector", flat_states).reshape(
            chunk.is_token.shape
        )
        positions, sentences = np.nonzero((verb_logits > 0) & chunk.is_token)
        hidden, scores, keys = self._score_pointers("verb_head", chunk, positions, sentences)
        is_excluded = ~chunk.is_preposition[1:, sentences]
        scores[1:, :, VerbPointer.FRAME_PP :][is_excluded] = _MASKED_SCORE
        attachment_probabilities = _compute_sigmoid(scores[:, :, PP_QUERY_INDEX])
        attachment_probabilities[0] = 0
        probabilities = compute_softmax(scores[:, :, :PP_QUERY_INDEX], axis=0)
        attended = probabilities.transpose(1, 2, 0) @ keys
        features = np.hstack(
            [hidden, attended.reshape(len(hidden), PP_QUERY_INDEX * keys.shape[2])]
        )
        features = apply_hidden(weights, "verb_mixer", features)
        none_probabilities = probabilities[0].copy()
        probabilities[0] = 0
        best_positions = probabilities.argmax(axis=0)
        verbs = VerbScores(
            tokens=chunk.token_indices[positions, sentences],
            probabilities=_compute_sigmoid(verb_logits[positions, sentences]),
            class_scores=apply_linear(weights, "verb_classifier", features),
            lemma_vectors=apply_linear(weights, "lemma_projection", features),
            pointer_tokens=chunk.token_indices[best_positions, sentences[:, None]],
            pointer_probabilities=probabilities.max(axis=0),
            none_probabilities=none_probabilities,
        )
        pp_positions, pp_verbs = np.nonzero(attachment_probabilities >= MIN_PHRASE_PROBABILITY)
        attachments = AttachmentScores(
            verb_tokens=verbs.tokens[pp_verbs],
            anchor_tokens=chunk.token_indices[pp_positions, sentences[pp_verbs]],
            probabilities=attachment_probabilities[pp_positions, pp_verbs],
        )
        is_anchor = np.zeros_like(chunk.is_token)
        is_anchor[pp_positions, sentences[pp_verbs]] = True
        is_plausible = verbs.pointer_probabilities >= MIN_PHRASE_PROBABILITY
        is_plausible[:, : VerbPointer.SUBJECT] = False
        is_anchor[best_positions[is_plausible], sentences[np.nonzero(is_plausible)[0]]] = True
        return Scores(verbs, attachments, self._score_phrases(chunk, is_anchor))

    def _score_phrases(self, chunk: _Chunk, is_anchor: np.ndarray) -> PhraseScores:
        positions, sentences = np.nonzero(is_anchor)
        hidden, scores, _ = self._score_pointers("phrase_head", chunk, positions, sentences)
        return PhraseScores(
            tokens=chunk.token_indices[positions, sentences],
            class_scores=apply_linear(self.weights, "phrase_classifier", hidden),
            pointer_tokens=chunk.token_indices[scores.argmax(axis=0), sentences[:, None]],
        )

    def _score_pointers(
        self, head_name: str, chunk: _Chunk, positions: np.ndarray, sentences: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the hidden vectors, scores and keys for the tokens at `positions` in `sentences`.

        The scores have the shape (target position, source token, query).
        """
        hidden = apply_hidden(
            self.weights, f"{head_name}.hidden", chunk.states[positions, sentences]
        )
        biases = self.weights[f"{head_name}.distance_biases"]
        keys = chunk.keys[sentences]
        queries = apply_linear(self.weights, f"{head_name}.queries", hidden)
        queries = queries.reshape(len(hidden), keys.shape[2], biases.shape[1])
        distances = np.arange(len(chunk.states))[:, None] - positions
        bias_rows = distances.clip(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE + 1
        bias_rows[0] = 0
        scores = biases.take(bias_rows, axis=0)
        scores += (keys @ queries).swapaxes(0, 1)
        scores[~chunk.is_token[:, sentences]] = _MASKED_SCORE
        return hidden, scores, keys


@lru_cache(maxsize=2)
def load_network(path: Path) -> Network:
    """Return the network with the weights in the file `path`, which is loaded once per process."""
    return Network(path)


def compute_softmax(scores: np.ndarray, axis: int) -> np.ndarray:
    """Return the softmax of `scores` along `axis`."""
    # The lower bound avoids subnormal numbers, which are slow to multiply.
    exponentials = np.maximum(scores - scores.max(axis=axis, keepdims=True), -30)
    np.exp(exponentials, out=exponentials)
    exponentials /= exponentials.sum(axis=axis, keepdims=True)
    return exponentials


def _compute_sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2


def _group_by_length(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Yield sentence indices in chunks that fit the processor's cache, longest sentence first."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        sentence_count = max(1, _CHUNK_TOKEN_COUNT // lengths[order[0]])
        yield order[:sentence_count]
        order = order[sentence_count:]


def _concatenate_sorted(parts: tuple[tuple[np.ndarray, ...], ...]) -> list[np.ndarray]:
    """Concatenate each column of `parts`, and sort the rows by the first column."""
    columns = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return [column[order] for column in columns]
