"""Tokenised sentences and their training targets, as flat arrays."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from subcatdb.tagging.network.outputs import VerbPointer

UNKNOWN = -128
"""A target that contributes no loss."""
NONE = 127
"""A pointer to no token. Every other pointer is an offset from its source token."""
MAX_SENTENCE_LENGTH = 100
MAX_FRAME_COUNT = 3
MAX_PP_COUNT = 4
VERB_POINTER_COLUMN_COUNT = len(VerbPointer) + MAX_PP_COUNT


@dataclass
class Dataset:
    """Each array has one row per word, token, verb or phrase, as its name's prefix says."""

    words: list[str]
    """The distinct words; the first is the sentence start."""
    word_prepositions: np.ndarray
    """The number of the preposition that the word expresses, or 0."""
    word_lemma_buckets: np.ndarray
    """The hash buckets of the word's readings, padded with 0."""
    token_words: np.ndarray
    token_verb_flags: np.ndarray
    verb_tokens: np.ndarray
    verb_pointers: np.ndarray
    """A column for each `VerbPointer`, followed by the anchors of all PPs."""
    verb_classes: np.ndarray
    verb_frames: np.ndarray
    """The acceptable base frames, padded with `UNKNOWN`."""
    verb_frame_prepositions: np.ndarray
    verb_lemma_masks: np.ndarray
    """Which of the word's readings are acceptable. If none is, the target is unknown."""
    phrase_tokens: np.ndarray
    phrase_pointers: np.ndarray
    phrase_classes: np.ndarray

    def get_arrays(self) -> dict[str, np.ndarray]:
        """Return every field but `words`, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def save(self, path: Path) -> None:
        """Write the dataset to `path`, atomically."""
        words = np.frombuffer("\n".join(self.words[1:]).encode(), np.uint8)
        temporary_path = path.with_suffix(".tmp.npz")
        np.savez(temporary_path, allow_pickle=False, words=words, **self.get_arrays())
        temporary_path.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read the dataset that `save` wrote to `path`."""
        with np.load(path) as archive:
            arrays = dict(archive)
        return cls(["\n", *arrays.pop("words").tobytes().decode().split("\n")], **arrays)


def concatenate_datasets(datasets: list[Dataset]) -> Dataset:
    """Return the sentences of all `datasets`, with one table of words."""
    index_by_word: dict[str, int] = {}
    word_maps = [
        np.array([index_by_word.setdefault(word, len(index_by_word)) for word in dataset.words])
        for dataset in datasets
    ]
    token_offsets = np.cumsum([0, *(len(dataset.token_words) for dataset in datasets)])[:-1]
    arrays = {}
    for name in datasets[0].get_arrays():
        parts = [getattr(dataset, name) for dataset in datasets]
        if name.startswith("word_"):
            arrays[name] = np.zeros((len(index_by_word), *parts[0].shape[1:]), parts[0].dtype)
            for part, word_map in zip(parts, word_maps, strict=True):
                arrays[name][word_map] = np.maximum(arrays[name][word_map], part)
            continue
        if name == "token_words":
            parts = [word_map[part] for part, word_map in zip(parts, word_maps, strict=True)]
        elif name.endswith("_tokens"):
            parts = [part + offset for part, offset in zip(parts, token_offsets, strict=True)]
        arrays[name] = np.concatenate(parts).astype(getattr(datasets[0], name).dtype)
    return Dataset(list(index_by_word), **arrays)
