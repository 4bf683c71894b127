"""Gold standards, and the agreement of a clustering with one (Roberts et al. 2014, section 6.1)."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.matrices import make_indicator_matrix

SCORE_DECIMAL_PLACES = 4
_BASELINE_TRIAL_COUNT = 50


class Agreement(NamedTuple):
    """PairF with its precision and recall, in percent, and the adjusted Rand index."""

    pair_f: float
    adjusted_rand: float
    precision: float
    recall: float


def average_agreements(agreements: Iterable[Agreement]) -> Agreement:
    """Return the mean of each measure over `agreements`."""
    return Agreement._make(np.mean(list(agreements), axis=0).tolist())


class GoldStandard:
    """Verb classes, given as (lemma, class) `memberships`. An ambiguous verb has several."""

    def __init__(self, memberships: Iterable[tuple[str, str]]) -> None:
        pairs = sorted(set(memberships))
        self.lemmas = sorted({lemma for lemma, _ in pairs})
        self.classes = sorted({class_name for _, class_name in pairs})
        self._row_indices = {lemma: index for index, lemma in enumerate(self.lemmas)}
        column_indices = {class_name: index for index, class_name in enumerate(self.classes)}
        rows = self._get_row_indices([lemma for lemma, _ in pairs])
        columns = [column_indices[class_name] for _, class_name in pairs]
        self._memberships = sparse.csr_array((np.ones(len(pairs)), (rows, columns)))
        self._same_class_pairs = sparse.triu(self._memberships @ self._memberships.T, k=1).nonzero()

    def get_memberships(self, lemmas: Sequence[str]) -> sparse.csr_array:
        """Return an indicator matrix with a row for each of `lemmas` and a column per class."""
        return self._memberships[self._get_row_indices(lemmas)]

    def get_classes(self, lemma: str) -> list[str]:
        """Return the names of the classes of `lemma`."""
        return [self.classes[column] for column in self.get_memberships([lemma]).indices]

    def compute_agreement(self, lemmas: Sequence[str], labels: np.ndarray) -> Agreement:
        """Score the cluster `labels` of `lemmas`. Unclustered gold verbs count as singletons."""
        all_labels = -np.arange(1, len(self.lemmas) + 1)
        all_labels[self._get_row_indices(lemmas)] = labels
        first_rows, second_rows = self._same_class_pairs
        gold_pair_count = len(first_rows)
        correct_pair_count = int((all_labels[first_rows] == all_labels[second_rows]).sum())
        predicted_pair_count = _count_pairs(np.bincount(labels))
        return Agreement(
            pair_f=200 * correct_pair_count / max(predicted_pair_count + gold_pair_count, 1),
            adjusted_rand=self._compute_adjusted_rand(lemmas, labels, predicted_pair_count),
            precision=100 * correct_pair_count / max(predicted_pair_count, 1),
            recall=100 * correct_pair_count / max(gold_pair_count, 1),
        )

    def compute_random_baseline(self, k: int, rng: np.random.Generator) -> Agreement:
        """Return the mean agreement of partitions into `k` clusters drawn with `rng`."""
        return average_agreements(
            self.compute_agreement(self.lemmas, rng.integers(k, size=len(self.lemmas)))
            for _ in range(_BASELINE_TRIAL_COUNT)
        )

    def compute_optimal_baseline(self, rng: np.random.Generator) -> Agreement:
        """Return the mean agreement when `rng` assigns each verb to one of its own classes."""
        row_offsets = self._memberships.indptr[:-1]
        class_counts = np.diff(self._memberships.indptr)
        return average_agreements(
            self.compute_agreement(
                self.lemmas, self._memberships.indices[row_offsets + rng.integers(class_counts)]
            )
            for _ in range(_BASELINE_TRIAL_COUNT)
        )

    def _get_row_indices(self, lemmas: Sequence[str]) -> list[int]:
        return [self._row_indices[lemma] for lemma in lemmas]

    def _compute_adjusted_rand(
        self, lemmas: Sequence[str], labels: np.ndarray, predicted_pair_count: float
    ) -> float:
        # Equation 12. An ambiguous verb has fractional weights in the contingency table, but full
        # weight in the class sizes. This reproduces the paper's optimum of 0.91; full weight in
        # both would give 0.96.
        memberships = self.get_memberships(lemmas)
        weights = memberships / memberships.sum(axis=1)[:, None]
        contingency_table = make_indicator_matrix(labels) @ weights
        gold_pair_count = _count_pairs(self._memberships.sum(axis=0))
        total_pair_count = _count_pairs(np.array([len(self.lemmas)]))
        expected_index = predicted_pair_count * gold_pair_count / max(total_pair_count, 1)
        denominator = (predicted_pair_count + gold_pair_count) / 2 - expected_index
        if not denominator:
            return 1.0
        return (_count_pairs(contingency_table.data) - expected_index) / denominator


def _count_pairs(group_sizes: np.ndarray) -> float:
    return float((group_sizes * (group_sizes - 1) / 2).sum())
