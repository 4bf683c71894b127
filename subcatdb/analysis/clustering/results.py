"""Numbers and names the clusters of a partition, and converts them to results."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np
from scipy import sparse

from subcatdb.analysis.clustering.gold import SCORE_DECIMAL_PLACES
from subcatdb.analysis.clustering.hierarchy import Partition
from subcatdb.analysis.clustering.options import ClusteringMethod
from subcatdb.analysis.clustering.selection import Selection
from subcatdb.analysis.counts import FeatureCounts
from subcatdb.analysis.matrices import make_indicator_matrix, normalise_rows_l1
from subcatdb.result import RenderOptions, Result

_MAX_UNTRUNCATED_ROW_COUNT = 1000
_TRUNCATED_VERBS_PER_CLUSTER = 15
_MAX_FRAMES_PER_NAME = 3
_MIN_RELATIVE_FRAME_SCORE = 0.15
_SHRINKAGE_PRIOR_COUNT = 20  # A verb with this many instances has weight 1/2 in a cluster's mean.


@dataclass(repr=False, kw_only=True)
class Clusters(Result):
    """A row for each verb. Without a gold standard, a terminal displays `overview()` instead."""

    missing: list[str]
    """The requested verbs that are not in the lexicon."""
    clustering: LabelledClustering = field(compare=False)
    """The data behind the rows, which the plot functions read."""

    def overview(self) -> Result:
        """Return a row for each cluster. In a long result, list only its most frequent verbs."""
        is_long = len(self) > _MAX_UNTRUNCATED_ROW_COUNT
        limit = _TRUNCATED_VERBS_PER_CLUSTER if is_long else len(self)
        rows = []
        for (number, name), members in groupby(self, itemgetter("cluster", "name")):
            lemmas = [member["lemma"] for member in members]
            listed_lemmas = [*lemmas[:limit], "…"] if len(lemmas) > limit else lemmas
            rows.append((number, name, len(lemmas), " ".join(listed_lemmas)))
        return Result(["cluster", "name", "size", "verbs"], rows, self.title, self.notes)

    def render_lines(self, options: RenderOptions) -> Iterator[str]:
        if "gold" in self.columns:
            return super().render_lines(options)
        return self.overview().render_lines(options._replace(numbered=False))


@dataclass(repr=False, kw_only=True)
class Evaluation(Result):
    """The scores of `clusters` against a gold standard."""

    clusters: Clusters


@dataclass(frozen=True)
class LabelledClustering:
    """A `partition` whose labels are in descending order of instance count, with cluster names."""

    selection: Selection
    partition: Partition
    frame_counts: FeatureCounts
    distinctive_frames: list[list[str]]
    """The frames that form the name of each cluster."""

    @property
    def cluster_count(self) -> int:
        return len(self.distinctive_frames)

    def get_name(self, label: int) -> str:
        """Return the name of the cluster `label`."""
        return " ".join(self.distinctive_frames[label])

    def sort_verb_indices(self) -> list[int]:
        """Return the indices of the verbs, ordered by cluster and then by descending count."""
        return np.lexsort((-self.selection.counts, self.partition.labels)).tolist()

    def to_result(self, notes: list[str]) -> Clusters:
        """Return a result with `notes` and a row for each verb. Clusters are numbered from 1."""
        selection, gold = self.selection, self.selection.gold
        labels, counts = self.partition.labels.tolist(), selection.counts.tolist()
        rows = []
        for index in self.sort_verb_indices():
            lemma, label = selection.lemmas[index], labels[index]
            gold_cells = ["; ".join(gold.get_classes(lemma))] if gold else []
            rows.append((lemma, label + 1, self.get_name(label), counts[index], *gold_cells))
        columns = ["lemma", "cluster", "name", "count", *(["gold"] if gold else [])]
        return Clusters(
            columns, rows, notes=notes, missing=selection.missing_lemmas, clustering=self
        )

    def score(self, method: ClusteringMethod) -> Result:
        """Return one row, labelled `method`, with the agreement with the selection's gold file."""
        lemmas, gold = self.selection.lemmas, self.selection.gold
        assert gold is not None
        agreement = gold.compute_agreement(lemmas, self.partition.labels)._asdict()
        record = {
            "method": method.value,
            "k": self.cluster_count,
            "verbs": len(lemmas),
            "missing": len(gold.lemmas) - len(lemmas),
            **{name: round(score, SCORE_DECIMAL_PLACES) for name, score in agreement.items()},
        }
        return Result(list(record), [tuple(record.values())])


def label_clusters(
    selection: Selection, partition: Partition, frame_counts: FeatureCounts
) -> LabelledClustering:
    """Renumber the clusters of `partition` by count, and name them from `frame_counts`."""
    cluster_counts = np.bincount(partition.labels, selection.counts)
    labels = np.argsort(np.argsort(-cluster_counts, kind="stable"))[partition.labels]
    frames = find_distinctive_frames(frame_counts, selection.row_indices, labels)
    return LabelledClustering(selection, partition._replace(labels=labels), frame_counts, frames)


def compute_cluster_distributions(counts: sparse.csr_array, labels: np.ndarray) -> sparse.csr_array:
    """Average the distributions in `counts` by `labels`, with less weight on rare verbs."""
    shrunk_shares = counts / (counts.sum(axis=1) + _SHRINKAGE_PRIOR_COUNT)[:, None]
    return normalise_rows_l1(make_indicator_matrix(labels) @ shrunk_shares)


def find_distinctive_frames(
    frame_counts: FeatureCounts, row_indices: np.ndarray, labels: np.ndarray
) -> list[list[str]]:
    """Return the frames that add most to each cluster's KL divergence from the lexicon's mean.

    `labels` assigns the verbs at `row_indices` of `frame_counts` to clusters.
    """
    matrix = frame_counts.matrix
    lexicon_shares = compute_cluster_distributions(matrix, np.zeros(matrix.shape[0], int))
    mean_shares = lexicon_shares.toarray()[0]
    distributions = compute_cluster_distributions(matrix[row_indices], labels)
    distributions.sort_indices()
    frames_by_cluster = []
    for start, end in pairwise(distributions.indptr):
        columns, shares = distributions.indices[start:end], distributions.data[start:end]
        scores = shares * np.log(shares / mean_shares[columns])
        best_index, *other_indices = np.lexsort((-shares, -scores.round(6)))[:_MAX_FRAMES_PER_NAME]
        min_score = _MIN_RELATIVE_FRAME_SCORE * abs(scores[best_index])
        indices = [best_index, *(index for index in other_indices if scores[index] > min_score)]
        frames_by_cluster.append([frame_counts.features[columns[index]] for index in indices])
    return frames_by_cluster
