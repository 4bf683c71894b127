"""The maximum-entropy edge labeller of Roberts et al. (2014), with joint decoding per clause."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple, Self
from zipfile import BadZipFile

import numpy as np

from subcatdb.arguments import StrPath
from subcatdb.errors import ModelError
from subcatdb.tagging.clauses import NO_COMPLEMENT, Clause, find_clauses
from subcatdb.tagging.labeller.features import extract_features, select_phrases_to_label
from subcatdb.tree import Origin, Tree, mark_as_parsed

DEFAULT_WEIGHTS_PATH = Path(__file__).with_name("weights.npz")

LABELS = ("sb", "oa", "da", "og", "pd", "ep", "oc", "op", "mo", "sbp", NO_COMPLEMENT)
"""The TIGER functions that the labeller assigns, in the order of the weight columns."""

LABELLED_ORIGINS = (Origin.PARSER, Origin.BARE)
"""The origins of the trees that are labelled. Each has its own weights."""

SUBJECT_BONUS_NATS = 1.5
"""Added to the score of a labelling that gives a subject to a clause that needs one."""

# A clause has each of these roles at most once. A set of roles is a bit mask.
_ROLE_BIT_BY_LABEL = {"sb": 1, "ep": 2, "oa": 4, "da": 8}
_SUBJECT_ROLE_MASK = _ROLE_BIT_BY_LABEL["sb"] | _ROLE_BIT_BY_LABEL["ep"]
_ROLE_BITS = [_ROLE_BIT_BY_LABEL.get(label, 0) for label in LABELS]
_REPEATABLE_LABEL_INDICES = [index for index, bit in enumerate(_ROLE_BITS) if not bit]
_UNIQUE_LABEL_INDICES = [index for index, bit in enumerate(_ROLE_BITS) if bit]

_UNKNOWN_FEATURE_ROW = 0


class Weights(NamedTuple):
    """The parameters of one model."""

    feature_names: list[str]
    matrix: np.ndarray
    """One row per feature name and one column per item of `LABELS`."""


class EdgeLabeller:
    """Assigns TIGER functions to the phrases of each verb, using the `weights` of each origin."""

    def __init__(self, weights: dict[Origin, Weights]) -> None:
        self.weights = weights
        # One matrix for all origins lets a batch of mixed origins be scored in one step.
        self._row_indices: dict[Origin, dict[str, int]] = {}
        matrices = [np.zeros((1, len(LABELS)))]  # _UNKNOWN_FEATURE_ROW
        for origin, (feature_names, matrix) in weights.items():
            offset = sum(map(len, matrices))
            self._row_indices[origin] = {
                name: row for row, name in enumerate(feature_names, offset)
            }
            matrices.append(matrix)
        self._matrix = np.concatenate(matrices).astype(np.float32)

    @classmethod
    def load(cls, path: StrPath | None = None) -> Self:
        """Load the weights that `train` wrote to `path`, or the bundled weights if it is None."""
        path = path or DEFAULT_WEIGHTS_PATH
        try:
            with np.load(path) as arrays:
                return cls(
                    {
                        origin: Weights(
                            feature_names=bytes(arrays[f"{origin}_names"]).decode().split("\n"),
                            matrix=arrays[origin],
                        )
                        for origin in LABELLED_ORIGINS
                    }
                )
        except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile) as error:
            raise ModelError(
                f"Cannot load labeller weights from {path}; create the file with `subcatdb train`"
            ) from error

    def save(self, path: StrPath) -> None:
        """Write the weights to `path` in the .npz format, at half precision."""
        arrays = {}
        for origin, (feature_names, matrix) in self.weights.items():
            arrays[str(origin)] = matrix.astype(np.float16)
            arrays[f"{origin}_names"] = np.frombuffer("\n".join(feature_names).encode(), np.uint8)
        with Path(path).open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    def label(self, tree: Tree) -> Tree:
        """Return a copy of `tree` in which each verb's complements are labelled and attached."""
        tree = mark_as_parsed(tree)
        clauses = find_clauses(tree)
        if not clauses:
            return tree
        self.label_clauses(clauses)
        syntax = clauses[0].syntax
        for clause in clauses:
            for phrase in clause.phrases:
                if phrase.label == NO_COMPLEMENT or not phrase.label:
                    continue
                if syntax.heads[phrase.root] in clause.verb_chain:
                    syntax.labels[phrase.root] = phrase.label
                else:
                    syntax.attach_word(phrase.root, clause.verb, phrase.label)
        return replace(tree, tags=syntax.tags, heads=syntax.heads, labels=syntax.labels)

    def score_clauses(self, clauses: Sequence[Clause]) -> np.ndarray:
        """Return unnormalised log probabilities, one row per phrase to label in `clauses`."""
        feature_rows: list[int] = []
        phrase_offsets = []
        for clause in clauses:
            get_row = self._row_indices[clause.syntax.origin].get
            for feature_names in extract_features(clause):
                phrase_offsets.append(len(feature_rows))
                feature_rows += map(get_row, feature_names, repeat(_UNKNOWN_FEATURE_ROW))
        if not feature_rows:
            return self._matrix[:0]
        # fromiter and take are faster than indexing with the list.
        row_indices = np.fromiter(feature_rows, np.intp, len(feature_rows))
        return np.add.reduceat(self._matrix.take(row_indices, axis=0), phrase_offsets)

    def label_clauses(self, clauses: Sequence[Clause]) -> None:
        """Overwrite the labels of the phrases in `clauses`, which are scored as one batch."""
        scores = self.score_clauses(clauses)
        greedy_label_indices = scores.argmax(axis=1).tolist()
        start = 0
        for clause in clauses:
            phrases = select_phrases_to_label(clause)
            end = start + len(phrases)
            label_indices = greedy_label_indices[start:end]
            if not _is_greedy_optimal(label_indices, clause.needs_subject):
                label_indices = decode_labels(scores[start:end].tolist(), clause.needs_subject)
            for phrase, label_index in zip(phrases, label_indices, strict=True):
                phrase.label = LABELS[label_index]
            start = end


def load_labeller(path: StrPath | None = None) -> EdgeLabeller:
    """Return `EdgeLabeller.load(path)`, cached for the lifetime of the process."""
    return _load_cached_labeller(Path(path) if path else None)


_load_cached_labeller = cache(EdgeLabeller.load)


def has_duplicate_role(label_indices: Sequence[int]) -> bool:
    """Return whether `label_indices`, which index `LABELS`, repeat a label that must be unique."""
    return _get_role_mask(label_indices) is None


def _get_role_mask(label_indices: Sequence[int]) -> int | None:
    """Return the roles of `label_indices`, or None if a role occurs twice."""
    role_mask = 0
    for label_index in label_indices:
        if role_mask & _ROLE_BITS[label_index]:
            return None
        role_mask |= _ROLE_BITS[label_index]
    return role_mask


def _is_greedy_optimal(label_indices: Sequence[int], needs_subject: bool) -> bool:
    """Return whether the per-phrase best labels satisfy all constraints, making search needless."""
    role_mask = _get_role_mask(label_indices)
    return role_mask is not None and (not needs_subject or bool(role_mask & _SUBJECT_ROLE_MASK))


def decode_labels(scores: Sequence[Sequence[float]], needs_subject: bool) -> list[int]:
    """Return a label index for each row of `scores`, maximising the sum without a duplicate role.

    If `needs_subject`, a labelling with a subject gains `SUBJECT_BONUS_NATS`.
    """
    bonus = SUBJECT_BONUS_NATS if needs_subject else 0.0
    # Viterbi search. The state is a role mask, and its value the best score and label indices.
    paths: dict[int, tuple[float, list[int]]] = {0: (0.0, [])}
    for row in scores:
        best_repeatable = max(_REPEATABLE_LABEL_INDICES, key=row.__getitem__)
        candidates = [best_repeatable]
        candidates += [
            index for index in _UNIQUE_LABEL_INDICES if row[index] + bonus > row[best_repeatable]
        ]
        next_paths: dict[int, tuple[float, list[int]]] = {}
        for role_mask, (score, label_indices) in paths.items():
            for index in candidates:
                if role_mask & _ROLE_BITS[index]:
                    continue
                next_mask, next_score = role_mask | _ROLE_BITS[index], score + row[index]
                if next_mask not in next_paths or next_score > next_paths[next_mask][0]:
                    next_paths[next_mask] = (next_score, [*label_indices, index])
        paths = next_paths
    best_mask = max(
        paths, key=lambda mask: paths[mask][0] + bonus * bool(mask & _SUBJECT_ROLE_MASK)
    )
    _, label_indices = paths[best_mask]
    return label_indices
