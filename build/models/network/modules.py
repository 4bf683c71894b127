"""The network in PyTorch. `subcatdb.tagging.network` computes the same function with NumPy."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
lazy from transformers import BertModel, BertTokenizer

from build.models.network.batches import Batch, apply_letter_cases
from subcatdb.tagging.network.outputs import (
    BASE_FRAMES,
    LEMMA_BUCKET_COUNT,
    MAX_CANDIDATE_COUNT,
    MAX_DISTANCE,
    PHRASE_CLASSES,
    PP_QUERY_INDEX,
    VERB_CLASSES,
    PhrasePointer,
    VerbPointer,
)
from subcatdb.tagging.network.tokens import AFFIX_BUCKET_BITS, SHAPE_TESTS, extract_word_features

type BatchEncoder = Callable[[Batch], Tensor]

MASKED_SCORE = -60.0
VERB_CLASS_SIZES = [len(BASE_FRAMES), *map(len, VERB_CLASSES.values())]
PHRASE_CLASS_SIZES = [*map(len, PHRASE_CLASSES.values())]

_EMBEDDING_SIZE = 64
_LEMMA_VECTOR_SIZE = 16
_FREQUENT_WORD_COUNT = 2000
_WORD_DROPOUT = 0.1
_MAX_PIECE_COUNT = 5


class Architecture(NamedTuple):
    """The layer sizes. The teacher uses only `key_size` and `hidden_size`."""

    state_size: int
    layer_count: int
    key_size: int
    hidden_size: int


class GruEncoder(nn.Module):
    """Embeddings of the `vocabulary` and of affixes, followed by a bidirectional GRU."""

    def __init__(self, architecture: Architecture, vocabulary: list[str]) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.output_size = 2 * architecture.state_size
        self.words = nn.Embedding(len(vocabulary) + 1, _EMBEDDING_SIZE)
        self.affixes = nn.EmbeddingBag(1 << AFFIX_BUCKET_BITS, _EMBEDDING_SIZE, mode="sum")
        self.shapes = nn.Embedding(1 << len(SHAPE_TESTS), _EMBEDDING_SIZE)
        for table in (self.words, self.affixes, self.shapes):
            nn.init.normal_(table.weight, std=0.05)
        self.mixer = nn.Linear(2 * _EMBEDDING_SIZE, self.output_size)
        self.gru = nn.GRU(
            self.output_size,
            architecture.state_size,
            architecture.layer_count,
            batch_first=True,
            bidirectional=True,
        )

    def bind_words(self, words: list[str]) -> BatchEncoder:
        """Return a function that encodes batches whose word indices refer to `words`."""
        indices = {key: index for index, key in enumerate(self.vocabulary, 1)}
        vocabulary_indices, affix_buckets, shapes = (
            torch.from_numpy(array).to(self.words.weight.device)
            for array in extract_word_features(words, indices)
        )

        def encode_batch(batch: Batch) -> Tensor:
            distinct_words, inverse = batch.word_indices.unique(return_inverse=True)
            affix_vectors = nn.functional.embedding(
                inverse, self.affixes(affix_buckets[distinct_words])
            )
            token_shapes = apply_letter_cases(shapes[batch.word_indices], batch.letter_cases)
            indices = vocabulary_indices[batch.word_indices]
            if self.training:  # Rare words are hidden at times, so that the affixes are learnt.
                is_hidden = torch.rand(indices.shape, device=indices.device) < _WORD_DROPOUT
                indices = indices.masked_fill(is_hidden & (indices > _FREQUENT_WORD_COUNT), 0)
            vectors = torch.cat([self.words(indices), affix_vectors + self.shapes(token_shapes)], 2)
            return self.gru(self.mixer(vectors).relu())[0]

        return encode_batch


class BertEncoder(nn.Module):
    """The pretrained `model_name`. A word's state is the mean of its first and last pieces'."""

    def __init__(self, model_name: str) -> None:
        super().__init__()
        self.tokeniser = BertTokenizer.from_pretrained(model_name, do_lower_case=False)
        self.bert = BertModel.from_pretrained(model_name, add_pooling_layer=False)
        self.output_size = self.bert.config.hidden_size

    def bind_words(self, words: list[str]) -> BatchEncoder:
        """Return a function that encodes batches whose word indices refer to `words`."""
        table = np.zeros((len(words), _MAX_PIECE_COUNT), np.int64)
        table[0, 0] = self.tokeniser.cls_token_id
        encodings = self.tokeniser(words[1:], add_special_tokens=False)["input_ids"]
        for row, pieces in zip(table[1:], encodings, strict=True):
            pieces = pieces or [self.tokeniser.unk_token_id]
            if len(pieces) > _MAX_PIECE_COUNT:
                pieces = pieces[:2] + pieces[2 - _MAX_PIECE_COUNT :]
            row[: len(pieces)] = pieces
        word_pieces = torch.from_numpy(table).to(self.bert.device)

        def encode_batch(batch: Batch) -> Tensor:
            pieces = word_pieces[batch.word_indices]
            piece_counts = (pieces > 0).sum(2)
            ends = piece_counts.cumsum(1)
            pieces = pieces.flatten(1)
            order = (pieces == 0).byte().argsort(dim=1, stable=True)
            pieces = pieces.gather(1, order[:, : int(ends[:, -1].max())])
            with torch.autocast("cuda", torch.bfloat16, enabled=pieces.is_cuda):
                states = self.bert(pieces, attention_mask=pieces > 0).last_hidden_state
            rows = torch.arange(len(states), device=states.device)[:, None]
            return (states[rows, ends - piece_counts] + states[rows, ends - 1]).float() / 2

        return encode_batch


class PointerHead(nn.Module):
    """Scores every token of a sentence for each of `query_count` queries from a source token."""

    def __init__(self, input_size: int, hidden_size: int, key_size: int, query_count: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(input_size, hidden_size)
        self.queries = nn.Linear(hidden_size, key_size * query_count)
        self.distance_biases = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 2, query_count))

    def forward(self, states: Tensor, keys: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        """Return the hidden vectors, and scores of the shape (source token, position, query)."""
        hidden = self.hidden(states).relu()
        queries = self.queries(hidden).unflatten(1, (keys.shape[2], -1))
        distances = torch.arange(keys.shape[1], device=keys.device) - positions[:, None]
        bias_rows = distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE + 1
        bias_rows[:, 0] = 0
        return hidden, keys @ queries + nn.functional.embedding(bias_rows, self.distance_biases)


class VerbOutputs(NamedTuple):
    """The logits for each verb."""

    pointers: Tensor
    """Log probabilities, of the shape (verb, position, pointer)."""
    attachments: Tensor
    classes: tuple[Tensor, ...]
    """The base frame, then each of `VERB_CLASSES`."""
    lemmas: Tensor


class Tagger(nn.Module):
    """The heads of the network on top of `encoder`."""

    def __init__(self, encoder: GruEncoder | BertEncoder, architecture: Architecture) -> None:
        super().__init__()
        state_size, key_size = encoder.output_size, architecture.key_size
        hidden_size = architecture.hidden_size
        self.encoder = encoder
        self.verb_detector = nn.Linear(state_size, 1)
        self.keys = nn.Linear(state_size, key_size)
        self.verb_head = PointerHead(state_size, hidden_size, key_size, PP_QUERY_INDEX + 1)
        self.verb_mixer = nn.Linear(hidden_size + len(VerbPointer) * key_size, hidden_size)
        self.verb_classifier = nn.Linear(hidden_size, sum(VERB_CLASS_SIZES))
        self.lemma_projection = nn.Linear(hidden_size, _LEMMA_VECTOR_SIZE)
        self.lemmas = nn.Embedding(LEMMA_BUCKET_COUNT, _LEMMA_VECTOR_SIZE)
        nn.init.normal_(self.lemmas.weight, std=0.02)
        self.rank_biases = nn.Parameter(-2.0 * torch.arange(MAX_CANDIDATE_COUNT))
        self.phrase_head = PointerHead(state_size, hidden_size // 2, key_size, len(PhrasePointer))
        self.phrase_classifier = nn.Linear(hidden_size // 2, sum(PHRASE_CLASS_SIZES))

    def score_verbs(
        self,
        states: Tensor,
        keys: Tensor,
        positions: Tensor,
        is_preposition: Tensor,
        lemma_buckets: Tensor,
    ) -> VerbOutputs:
        """Score the verbs at `positions`. Each argument has one row for each verb."""
        hidden, scores = self.verb_head(states, keys, positions)
        is_excluded = torch.zeros_like(scores, dtype=torch.bool)
        is_excluded[:, 1:, VerbPointer.FRAME_PP :] = ~is_preposition[:, 1:, None]
        scores = scores.masked_fill(is_excluded, MASKED_SCORE)
        pointers = scores[:, :, :PP_QUERY_INDEX].log_softmax(1)
        attended = pointers.exp().transpose(1, 2) @ keys
        features = self.verb_mixer(torch.cat([hidden, attended.flatten(1)], 1)).relu()
        lemmas = (self.lemmas(lemma_buckets) * self.lemma_projection(features)[:, None]).sum(2)
        return VerbOutputs(
            pointers=pointers,
            attachments=scores[:, :, PP_QUERY_INDEX],
            classes=self.verb_classifier(features).split(VERB_CLASS_SIZES, 1),
            lemmas=(lemmas + self.rank_biases).masked_fill(lemma_buckets == 0, MASKED_SCORE),
        )

    def score_phrases(
        self, states: Tensor, keys: Tensor, positions: Tensor
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        """Return the pointer scores and the class logits of the anchors at `positions`."""
        hidden, scores = self.phrase_head(states, keys, positions)
        return scores, self.phrase_classifier(hidden).split(PHRASE_CLASS_SIZES, 1)
