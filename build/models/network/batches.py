"""Training batches of sentences of equal length, optionally with noise."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from build.models.network.dataset import MAX_SENTENCE_LENGTH, NONE, UNKNOWN, Dataset
from subcatdb.tagging.network.tokens import EMOJI

# Shapes as bits of `SHAPE_TESTS`.
_LOWER_CASE, _TITLE_CASE, _UPPER_CASE, _ALPHABETIC = 1, 2, 4, 8
_END_MARKS = (".", "!", "?")


class Batch(NamedTuple):
    """Token arrays have the shape (sentence, position)."""

    token_indices: Tensor
    """Indices into the dataset."""
    word_indices: Tensor
    letter_cases: Tensor
    """The shape bits that replace those of the word's own letter case, or 0."""


class Epoch(NamedTuple):
    """The tokens that remain after noise, and the batches that they form."""

    batch: Batch
    """All remaining tokens, in one dimension."""
    new_indices: Tensor
    """The index in `batch` of each token of the dataset, or -1 if it was deleted."""
    groups: list[tuple[int, Tensor]]
    """The length and the start indices of the sentences of each batch."""

    def iter_batches(self, start: int = 0) -> Iterator[Batch]:
        """Yield the batches from the one at index `start`."""
        for length, starts in self.groups[start:]:
            indices = starts[:, None] + torch.arange(length, device=starts.device)
            yield Batch(*(array[indices] for array in self.batch))

    def locate_pointers(self, offsets: Tensor, source_tokens: Tensor, positions: Tensor) -> Tensor:
        """Convert pointer `offsets` from `source_tokens` at `positions` to sentence positions."""
        offsets = offsets.long()
        is_offset = (offsets != NONE) & (offsets != UNKNOWN)
        targets = self.new_indices[source_tokens[:, None] + offsets * is_offset]
        target_positions = targets - (self.new_indices[source_tokens] - positions)[:, None]
        target_positions = torch.where(is_offset & (targets >= 0), target_positions, 0)
        return torch.where(offsets == UNKNOWN, UNKNOWN, target_positions)


class DeviceDataset:
    """The arrays of `dataset` as tensors on `device`."""

    def __init__(self, dataset: Dataset, device: torch.device) -> None:
        self.dataset = dataset
        self.device = device
        self.words = dataset.words
        self.arrays = {
            name: torch.from_numpy(array).to(device) for name, array in dataset.get_arrays().items()
        }
        self.verb_rows = self._index_rows(self.arrays["verb_tokens"])
        self.phrase_rows = self._index_rows(self.arrays["phrase_tokens"])
        self._index_by_word = {word: index for index, word in enumerate(self.words)}

    def _index_rows(self, tokens: Tensor) -> Tensor:
        rows = torch.full_like(self.arrays["token_words"], -1)
        rows[tokens] = torch.arange(len(tokens), device=self.device, dtype=rows.dtype)
        return rows

    def make_epoch(self, batch_token_count: int, seed: int, add_noise: bool) -> Epoch:
        """Shuffle the sentences with `seed` into batches of about `batch_token_count` tokens."""
        generator = torch.Generator(self.device).manual_seed(seed)
        words = self.arrays["token_words"]
        letter_cases = torch.zeros_like(words, dtype=torch.int8)
        is_kept = torch.ones_like(words, dtype=torch.bool)
        if add_noise:
            words, letter_cases, is_kept = self._add_noise(generator)
        kept_tokens = is_kept.nonzero()[:, 0]
        new_indices = torch.where(is_kept, is_kept.cumsum(0) - 1, -1)
        words = words[kept_tokens].long()
        starts = (words == 0).nonzero()[:, 0]
        lengths = torch.diff(starts, append=starts.new_tensor([len(words)]))
        order = torch.randperm(len(starts), generator=generator, device=self.device)
        starts, lengths = starts[order], lengths[order]
        groups = []
        for length in range(2, MAX_SENTENCE_LENGTH + 1):
            group = starts[lengths == length]
            if len(group):
                batch_count = max(1, round(len(group) * length / batch_token_count))
                groups += [(length, part) for part in group.tensor_split(batch_count)]
        groups = [groups[i] for i in np.random.default_rng(seed).permutation(len(groups))]
        return Epoch(Batch(kept_tokens, words, letter_cases[kept_tokens]), new_indices, groups)

    def _add_noise(self, generator: torch.Generator) -> tuple[Tensor, Tensor, Tensor]:
        """Return the word, the letter case and whether to keep it, for each token."""
        words = self.arrays["token_words"]
        is_start = words == 0
        sentences = is_start.cumsum(0) - 1
        sentence_count = int(sentences[-1]) + 1

        def draw_uniform(count: int) -> Tensor:
            return torch.rand(count, generator=generator, device=self.device)

        def select_sentences(probability: float) -> Tensor:
            return (draw_uniform(sentence_count) < probability)[sentences]

        def match_words(*candidates: str) -> Tensor:
            indices = [self._index_by_word.get(word, -1) for word in candidates]
            return torch.isin(words, words.new_tensor(indices))

        is_chat = select_sentences(0.04)
        is_first = is_start.roll(1)
        letter_cases = torch.zeros_like(words, dtype=torch.int8)
        letter_cases[(is_chat & is_first) | (is_chat & select_sentences(0.5))] = _LOWER_CASE
        letter_cases[select_sentences(0.02) | (draw_uniform(len(words)) < 0.002)] = _UPPER_CASE
        is_end = match_words(*_END_MARKS) & is_start.roll(-1)
        is_emoji = is_end & select_sentences(0.01)
        is_deleted = match_words(",") & (is_chat | select_sentences(0.02))
        is_deleted |= is_end & (is_chat | select_sentences(0.04)) & ~is_emoji
        # Sentences run together where the end mark is missing or is an emoji.
        is_joined = ((is_deleted & is_end) | is_emoji).roll(1) & is_start & select_sentences(0.25)
        is_joined[0] = False
        is_dropped_subject = match_words("Ich") & is_first & select_sentences(0.04)
        letter_cases[is_dropped_subject.roll(1) & (letter_cases == 0)] = _TITLE_CASE
        words = torch.where(is_emoji, self._index_by_word.get(EMOJI, words.max()), words)
        return words, letter_cases, ~(is_deleted | is_joined | is_dropped_subject)


def apply_letter_cases(shapes: Tensor, letter_cases: Tensor) -> Tensor:
    """Return `shapes`, with the letter case of alphabetic words replaced by `letter_cases`."""
    is_replaced = (letter_cases > 0) & (shapes >= _ALPHABETIC)
    return torch.where(is_replaced, letter_cases + _ALPHABETIC, shapes)
