"""Predicate-Argument Clustering (equation 3), on pairs of a verb and one argument as in the paper.

p(v, f, n) = Σ_c p(c) p(v|c) p(f|c) Σ_r p(r|c, f) p(n|r)

Here f is the argument's function, and r ranges over a cut through the noun hierarchy. Each M-step
selects a cut for each cluster and function by minimum description length (Li and Abe 1998).
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.compositionality.lsc import (
    LSC,
    PARAMETER_FLOOR,
    ClusterMember,
    find_top_indices,
)
from subcatdb.analysis.compositionality.pairs import Feature, PairCounts
from subcatdb.analysis.compositionality.wordnets import ROOT_CONCEPT, Wordnet

WARM_UP_ITERATION_COUNT = 10
"""The iterations without cuts that initialise a model.

Random clusters have similar distributions, so MDL would cut all of them at the root, and EM would
never separate them.
"""

_EXAMPLE_NOUN_COUNT = 3
# Senses of one word are merged for display, so more candidates than rows are needed.
_CANDIDATES_PER_CONCEPT = 10
_CANDIDATE_SENSE_COUNT = 9


class _Sense(NamedTuple):
    noun: str
    concept: str


type _Node = str | _Sense
"""A concept id, or a leaf."""


class _LevelLink(NamedTuple):
    """The nodes of two adjacent levels, and their parents × children adjacency matrix."""

    parents: slice
    children: slice
    adjacency: sparse.csr_array


class TreeCuts(NamedTuple):
    """A cut for each of several distributions. Rows are nodes, and columns are distributions."""

    counts: np.ndarray
    """The count at or below each node."""
    is_in_cut: np.ndarray
    smoothed_leaf_counts: np.ndarray
    """For each leaf, the count of its ancestor in the cut, multiplied by p(n|r)."""


class ConceptTree:
    """The concepts of `wordnet` above the senses of the nouns in `frequencies`.

    The leaves are the senses. Nodes are numbered in breadth-first order.
    """

    def __init__(self, wordnet: Wordnet, frequencies: Mapping[str, float]) -> None:
        children = _collect_children(wordnet, frequencies)
        nodes: list[_Node] = [ROOT_CONCEPT]
        parent_indices, level_offsets = [0], [0, 1]
        while level_offsets[-2] < level_offsets[-1]:
            for parent_index in range(level_offsets[-2], level_offsets[-1]):
                for child in children.get(nodes[parent_index], ()):
                    # A concept with a single child has the same distribution as that child.
                    while len(children.get(child, ())) == 1:
                        (child,) = children[child]
                    nodes.append(child)
                    parent_indices.append(parent_index)
            level_offsets.append(len(nodes))
        self.parent_indices = np.array(parent_indices)
        self.leaf_indices = np.flatnonzero([isinstance(node, _Sense) for node in nodes])
        self.names = [
            node.noun if isinstance(node, _Sense) else wordnet.get_concept_name(node, frequencies)
            for node in nodes
        ]
        self._levels = [slice(start, end) for start, end in pairwise(level_offsets[:-1])]
        adjacency = sparse.csr_array(
            (np.ones(len(nodes), np.float32), (parent_indices, np.arange(len(nodes)))),
            shape=(len(nodes), len(nodes)),
        )
        self._bottom_up_links = [
            _LevelLink(upper_level, lower_level, adjacency[upper_level, lower_level])
            for upper_level, lower_level in pairwise(self._levels)
        ][::-1]

    def find_cuts(self, leaf_counts: np.ndarray) -> TreeCuts:
        """Return the cut of minimum description length for each column of `leaf_counts`.

        Below the cut, all columns share one p(n|r), estimated from their sum. A concept in the
        cut costs ½ log N for its parameter, or proportionally less if its count is below 1.
        """
        counts = np.zeros((len(self.parent_indices), leaf_counts.shape[1]), np.float32)
        counts[self.leaf_indices] = leaf_counts + PARAMETER_FLOOR
        for parents, children, adjacency in self._bottom_up_links:
            counts[parents] += adjacency @ counts[children]
        node_totals = counts.sum(axis=1, keepdims=True)
        shares = counts / node_totals
        parameter_cost = np.log(np.maximum(counts[0], 2)) / 2
        costs = np.minimum(counts, 1) * parameter_cost - counts * np.log(shares)

        # Bottom-up: collapse a subtree if its root costs no more than the best cuts below it.
        is_collapsed = np.ones(counts.shape, bool)
        for parents, children, adjacency in self._bottom_up_links:
            split_costs = adjacency @ costs[children]
            split_costs[np.diff(adjacency.indptr) == 0] = np.inf
            is_collapsed[parents] = costs[parents] <= split_costs
            np.minimum(costs[parents], split_costs, out=costs[parents])

        # Top-down: the cut consists of the highest collapsed nodes, whose shares are inherited.
        is_in_cut = is_collapsed.copy()
        for level in self._levels[1:]:
            is_below_cut = is_collapsed[self.parent_indices[level]]
            np.copyto(shares[level], shares[self.parent_indices[level]], where=is_below_cut)
            is_in_cut[level] &= ~is_below_cut
            is_collapsed[level] |= is_below_cut
        smoothed_leaf_counts = shares[self.leaf_indices] * node_totals[self.leaf_indices]
        return TreeCuts(counts, is_in_cut, smoothed_leaf_counts)

    def find_leaves(self, node_index: int) -> np.ndarray:
        """Return the indices of the leaves in the subtree at `node_index`."""
        is_in_subtree = np.arange(len(self.parent_indices)) == node_index
        for level in self._levels[1:]:
            is_in_subtree[level] |= is_in_subtree[self.parent_indices[level]]
        return self.leaf_indices[is_in_subtree[self.leaf_indices]]


class PAC(LSC):
    """An LSC model whose nouns are generalised over `wordnet`, which must contain all of them."""

    def __init__(self, pairs: PairCounts, cluster_count: int, seed: int, wordnet: Wordnet) -> None:
        super().__init__(pairs, cluster_count, seed)
        feature_functions, feature_nouns = zip(*pairs.features, strict=True)
        self._functions, function_codes = np.unique(feature_functions, return_inverse=True)
        nouns, noun_codes = np.unique(feature_nouns, return_inverse=True)
        frequencies = np.bincount(noun_codes, pairs.counts.sum(axis=0))
        self._tree = ConceptTree(wordnet, dict(zip(nouns.tolist(), frequencies, strict=True)))

        function_count, feature_count = len(self._functions), len(pairs.features)
        noun_features = sparse.csr_array(
            (
                np.ones(feature_count, np.float32),
                (noun_codes * function_count + function_codes, range(feature_count)),
            ),
            shape=(len(nouns) * function_count, feature_count),
        )
        leaf_names = [self._tree.names[index] for index in self._tree.leaf_indices]
        leaf_offsets = np.searchsorted(nouns, leaf_names)[:, None] * function_count
        self._sense_features = noun_features[(leaf_offsets + np.arange(function_count)).ravel()]
        """Maps each pair of a leaf and a function to its feature, as an indicator matrix."""

        for _ in range(WARM_UP_ITERATION_COUNT):
            super().run_iteration()
        uniform_weights = np.ones((self._sense_features.shape[0], 1), np.float32)
        self._generalise_nouns(uniform_weights, self._sense_features.T @ uniform_weights)

    def run_iteration(self) -> None:
        """Run one iteration of EM, and select new cuts."""
        super().run_iteration()
        sense_weights = self._cuts.smoothed_leaf_counts.reshape(self._sense_features.shape[0], -1)
        self._generalise_nouns(sense_weights, self._previous_feature_counts)

    def get_top_features(self, cluster_index: int, limit: int) -> list[ClusterMember]:
        """Return the `limit` most probable concepts in the cuts of the cluster at `cluster_index`.

        Concepts with the same name and the same example nouns are merged.
        """
        columns = slice(cluster_index, None, self.verb_counts.shape[1])
        probabilities = self._cuts.counts[:, columns] / self.cluster_sizes[cluster_index]
        cut_probabilities = (probabilities * self._cuts.is_in_cut[:, columns]).ravel()
        totals: defaultdict[tuple[str, str], float] = defaultdict(float)
        for flat_index in find_top_indices(cut_probabilities, _CANDIDATES_PER_CONCEPT * limit):
            node_index, function_index = divmod(flat_index, len(self._functions))
            feature = Feature(str(self._functions[function_index]), self._tree.names[node_index])
            examples = self._format_examples(node_index, probabilities[:, function_index])
            totals[str(feature), examples] += float(probabilities[node_index, function_index])
        members = [
            ClusterMember(name, probability, examples)
            for (name, examples), probability in totals.items()
        ]
        return sorted(members, key=lambda member: -member.probability)[:limit]

    def _generalise_nouns(self, sense_weights: np.ndarray, feature_weights: np.ndarray) -> None:
        """Split each feature's count among its senses, and smooth the counts with new cuts.

        A sense's share is its value in `sense_weights` over their sum in `feature_weights`.
        """
        sense_counts = self._sense_features @ (self.feature_counts / feature_weights)
        sense_counts *= sense_weights
        self._cuts = self._tree.find_cuts(sense_counts.reshape(len(self._tree.leaf_indices), -1))
        smoothed_counts = self._cuts.smoothed_leaf_counts.reshape(len(sense_counts), -1)
        self.feature_counts = self._sense_features.T @ smoothed_counts + PARAMETER_FLOOR

    def _format_examples(self, node_index: int, node_probabilities: np.ndarray) -> str:
        leaf_indices = self._tree.find_leaves(node_index)
        top_indices = find_top_indices(node_probabilities[leaf_indices], _CANDIDATE_SENSE_COUNT)
        nouns = dict.fromkeys(self._tree.names[leaf_indices[index]] for index in top_indices)
        return ", ".join(list(nouns)[:_EXAMPLE_NOUN_COUNT])


def _collect_children(wordnet: Wordnet, nouns: Iterable[str]) -> dict[_Node, list[_Node]]:
    """Return the children of each concept on a path from a sense of `nouns` to the root."""
    children: dict[_Node, list[_Node]] = defaultdict(list)
    for noun in nouns:
        for concept in wordnet.senses[noun]:
            path: list[_Node] = [_Sense(noun, concept)]
            while concept != ROOT_CONCEPT and concept not in children and concept not in path:
                path.append(concept)
                concept = wordnet.hypernyms.get(concept, ROOT_CONCEPT)
            # Real wordnets have cycles. The concept that would close one is attached to the root.
            path.append(ROOT_CONCEPT if concept in path else concept)
            for child, parent in pairwise(path):
                children[parent].append(child)
    return dict(children)
