"""The signals of the combined method: named arrays with one value per particle verb.

A value is NaN where the lexicon has no evidence for it. The names are keys in `model.json`, so a
changed or new signal requires `python -m build.models.compositionality`.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy import sparse

from subcatdb.analysis.compositionality.evidence import Evidence, FillerCounts
from subcatdb.analysis.compositionality.regression import Signals
from subcatdb.analysis.compositionality.vectors import (
    REFERENCE_VERB_COUNT,
    ContextSpace,
    NounSpace,
    embed_contexts,
    embed_fillers,
    embed_nouns,
)
from subcatdb.analysis.counts import FeatureCounts, Verb
from subcatdb.analysis.matrices import make_indicator_matrix, normalise_rows_l1, normalise_vectors
from subcatdb.progress import Progress, ignore_progress
from subcatdb.resources import read_grammar_rows

_PROGRESS_TASK = "Comparing verbs with their bases"
_RELIABILITY_PRIOR_COUNT = 10
"""A verb with this many instances has a reliability of 0.5."""
_MEAN_PRIOR_WEIGHT = 3
"""Shrinks a mean over few nouns, instances or verbs."""
_COUNT_DISCOUNT = 0.75
"""A small corpus overstates the frequency of the rare verbs that it happens to contain."""
_NEIGHBOUR_COUNT = 20
_CHUNK_ROW_COUNT = 2_000
_PROPOSITIONAL_PRONOUNS = ("das", "es", "was", "etwas", "nichts", "dies")
_SLOT_GROUPS = {
    "accusative": {"a"},
    "dative": {"d"},
    "reflexive": {"r", "r.acc", "r.dat"},
    "clause": {"i", "S-2", "S-dass", "S-ob", "S-w"},
    "location": {"loc", "dir"},
}


class Measurements(NamedTuple):
    """The signals of all particle verbs of a lexicon, in the order of `lemmas`."""

    lemmas: list[str]
    signals: Signals


class _Pairs(NamedTuple):
    """The particle verbs of a lexicon with their bases. Rows index `Evidence.verbs`."""

    verb_rows: np.ndarray
    base_rows: np.ndarray
    """-1 for a base that is not in the lexicon."""
    particle_codes: np.ndarray
    base_codes: np.ndarray
    reliabilities: np.ndarray

    def select_bases(self, values: np.ndarray) -> np.ndarray:
        """Return the row of `values` for each base, or NaN if it is not in the lexicon."""
        selected = values[self.base_rows]
        selected[self.base_rows < 0] = np.nan
        return selected

    def average_others(self, values: np.ndarray, group_codes: np.ndarray) -> np.ndarray:
        """Average the rows of `values` over the other verbs of each verb's group, towards zero."""
        columns = values.reshape(len(values), -1)
        weights = (self.reliabilities * ~np.isnan(columns).any(axis=1))[:, None]
        weighted = np.nan_to_num(columns) * weights
        members = make_indicator_matrix(group_codes)
        total_weights = (members @ weights)[group_codes] - weights + _MEAN_PRIOR_WEIGHT
        return (((members @ weighted)[group_codes] - weighted) / total_weights).reshape(
            values.shape
        )

    def compare_group(self, values: np.ndarray, group_codes: np.ndarray) -> np.ndarray:
        """Return how far the `values` of the other verbs of each group lie above those of all."""
        overall_means = self.average_others(values, np.zeros_like(group_codes))
        return self.average_others(values - overall_means, group_codes)


def measure_signals(
    evidence: Evidence, seed: int, progress: Progress = ignore_progress
) -> Measurements:
    """Compute the signals from `evidence`, which must have a particle verb. `seed` is the SVD's."""
    verb_count = len(evidence.verbs)
    counts = np.array([verb.instance_count for verb in evidence.verbs], np.float32)
    pairs = _find_pairs(evidence.verbs, counts)
    progress(_PROGRESS_TASK, 0, 2)
    # Sparse products run on one core and release the GIL, so the largest space gets a thread.
    with ThreadPoolExecutor(1) as executor:
        context_future = evidence.contexts and executor.submit(
            embed_contexts, evidence.contexts, verb_count, np.random.default_rng([seed, 1])
        )
        rng = np.random.default_rng(seed)
        nouns = embed_nouns(evidence.fillers, verb_count, rng)
        spaces = {
            "noun": normalise_vectors(nouns.verb_weights @ nouns.vectors),
            "filler": embed_fillers(evidence.fillers, verb_count, rng),
        }
    progress(_PROGRESS_TASK, 1, 2)
    signals = (
        _measure_frequencies(pairs, counts)
        | _measure_slots(pairs, evidence.patterns)
        | _measure_nouns(pairs, nouns)
        | _measure_pronouns(pairs, evidence.fillers, counts)
    )
    if context_future:
        contexts = context_future.result()
        spaces["context"] = contexts.verb_vectors
        signals |= _measure_patterns(pairs, contexts)
    for name, vectors in spaces.items():
        verb_vectors = vectors[pairs.verb_rows]
        signals[f"{name}_similarity"] = np.vecdot(verb_vectors, pairs.select_bases(vectors))
        signals[f"{name}_particle_similarity"] = _compute_cosines(
            verb_vectors, pairs.average_others(verb_vectors, pairs.particle_codes)
        )
    joint_vectors = normalise_vectors(np.hstack(list(spaces.values())))
    signals |= _measure_similarities(pairs, joint_vectors)
    signals |= _measure_neighbourhoods(pairs, joint_vectors)
    progress(_PROGRESS_TASK, 2, 2)
    return Measurements([evidence.verbs[row].lemma for row in pairs.verb_rows], signals)


def _find_pairs(verbs: list[Verb], counts: np.ndarray) -> _Pairs:
    row_indices = {verb.lemma: index for index, verb in enumerate(verbs)}
    particle_verbs = [verb for verb in verbs if verb.particle]
    verb_rows = np.array([row_indices[verb.lemma] for verb in particle_verbs])
    particles = [str(verb.particle) for verb in particle_verbs]
    return _Pairs(
        verb_rows=verb_rows,
        base_rows=np.array([row_indices.get(verb.base, -1) for verb in particle_verbs]),
        particle_codes=np.unique(particles, return_inverse=True)[1],
        base_codes=np.unique([verb.base for verb in particle_verbs], return_inverse=True)[1],
        reliabilities=_compute_reliabilities(counts[verb_rows]),
    )


def _measure_frequencies(pairs: _Pairs, counts: np.ndarray) -> Signals:
    """A frequent verb tends to be lexicalised, and a base with many particle verbs to be vague."""
    frequencies = np.log1p((counts - _COUNT_DISCOUNT) / counts.sum() * 1e6)
    verb_frequencies = frequencies[pairs.verb_rows]
    # Rare verbs are not counted, because a release omits them.
    is_frequent = counts[pairs.verb_rows] >= max(_RELIABILITY_PRIOR_COUNT, counts.sum() / 1e6)
    base_frequencies = pairs.select_bases(frequencies)
    verb_counts = counts[pairs.verb_rows]
    ratios = np.log(verb_counts / (verb_counts + pairs.select_bases(counts)))
    return {
        "frequency": verb_frequencies,
        "base_frequency": base_frequencies,
        "frequency_ratio": ratios,
        "particle_frequency_ratio": pairs.compare_group(ratios, pairs.particle_codes),
        "particle_base_frequency": pairs.compare_group(base_frequencies, pairs.particle_codes),
        "family_size": np.log1p(np.bincount(pairs.base_codes, is_frequent))[pairs.base_codes],
        "uncertainty": 1 - pairs.reliabilities,
        "base_uncertainty": 1 - pairs.select_bases(_compute_reliabilities(counts)),
    }


def _measure_slots(pairs: _Pairs, patterns: FeatureCounts) -> Signals:
    """Compare the slots of each verb with its base's, and with its particle's usual change."""
    has_slot = [
        [not slots.isdisjoint(pattern.split()) for slots in _SLOT_GROUPS.values()]
        for pattern in patterns.features
    ]
    slot_counts = patterns.matrix @ np.array(has_slot, float).reshape(-1, len(_SLOT_GROUPS))
    totals = patterns.matrix.sum(axis=1)[:, None]
    prior_counts = _MEAN_PRIOR_WEIGHT * (slot_counts / np.maximum(totals, 1)).mean(axis=0)
    shares = (slot_counts + prior_counts) / (totals + _MEAN_PRIOR_WEIGHT)
    verb_shares, base_shares = shares[pairs.verb_rows], pairs.select_bases(shares)
    changes = verb_shares - base_shares
    residuals = changes - pairs.average_others(changes, pairs.particle_codes)
    signals = {"irregularity": np.linalg.norm(residuals, axis=1)}
    for index, name in enumerate(_SLOT_GROUPS):
        signals[f"{name}_share"] = verb_shares[:, index]
        signals[f"base_{name}_share"] = base_shares[:, index]
        signals[f"{name}_change"] = np.abs(changes[:, index])
    return signals


def _measure_nouns(pairs: _Pairs, space: NounSpace) -> Signals:
    """Measure how concrete and how uniform the nouns of each verb and of its base are."""
    totals = space.verb_weights.sum(axis=1)[:, None] + _MEAN_PRIOR_WEIGHT
    means = space.verb_weights @ space.vectors / totals
    centroids = {
        name: normalise_vectors(np.isin(space.nouns, nouns.split())[None] @ space.vectors)[0]
        for name, nouns in read_grammar_rows("noun-concreteness.tsv")
    }
    concreteness = means @ (centroids["concrete"] - centroids["abstract"])
    verb_concreteness = concreteness[pairs.verb_rows]
    base_concreteness = pairs.select_bases(concreteness)
    base_means = pairs.select_bases(means)
    return {
        # Unlike a cosine, the mean similarity of two nouns does not grow with the sample.
        "noun_affinity": np.vecdot(means[pairs.verb_rows], base_means),
        "base_coherence": np.linalg.norm(base_means, axis=1),
        "concreteness": verb_concreteness,
        "base_concreteness": base_concreteness,
        "concreteness_change": np.abs(verb_concreteness - base_concreteness),
    }


def _measure_pronouns(pairs: _Pairs, fillers: FillerCounts, counts: np.ndarray) -> Signals:
    """Measure the share of fillers such as *das*, which usually stand for something abstract."""
    weights = fillers.counts * fillers.head.is_in(_PROPOSITIONAL_PRONOUNS)
    shares = np.bincount(fillers.verb_rows, weights, len(counts)) / (counts + _MEAN_PRIOR_WEIGHT)
    verb_shares, base_shares = shares[pairs.verb_rows], pairs.select_bases(shares)
    return {"pronoun_share": verb_shares, "pronoun_change": np.abs(verb_shares - base_shares)}


def _measure_patterns(pairs: _Pairs, space: ContextSpace) -> Signals:
    """Compare each verb with the nearest frequent pattern of its base, or with the whole base."""
    vectors = space.verb_vectors
    similarities = np.vecdot(vectors[pairs.verb_rows], pairs.select_bases(vectors))
    starts = np.searchsorted(space.pattern_verb_rows, pairs.base_rows)
    ends = np.searchsorted(space.pattern_verb_rows, pairs.base_rows, "right")
    for index in np.flatnonzero(starts < ends):
        pattern_vectors = space.pattern_vectors[starts[index] : ends[index]]
        cosines = pattern_vectors @ vectors[pairs.verb_rows[index]]
        similarities[index] = cosines.max(initial=similarities[index])
    return {"pattern_similarity": similarities}


def _measure_similarities(pairs: _Pairs, vectors: np.ndarray) -> Signals:
    """Compare each verb with its base, alone and together with its particle or its family."""
    verb_vectors, base_vectors = vectors[pairs.verb_rows], pairs.select_bases(vectors)
    similarities = np.vecdot(verb_vectors, base_vectors)
    particle_offsets = pairs.average_others(verb_vectors - base_vectors, pairs.particle_codes)
    family_means = pairs.average_others(verb_vectors, pairs.base_codes)
    return {
        "similarity": similarities,
        "composed_similarity": _compute_cosines(verb_vectors, base_vectors + particle_offsets),
        "family_similarity": _compute_cosines(verb_vectors, base_vectors + 2 * family_means),
        "sibling_similarity": _compute_cosines(verb_vectors, family_means),
        "base_transparency": pairs.compare_group(similarities, pairs.base_codes),
        "particle_transparency": pairs.compare_group(similarities, pairs.particle_codes),
    }


def _measure_neighbourhoods(pairs: _Pairs, vectors: np.ndarray) -> Signals:
    """Rank each base among the neighbours of its verb, and the verb among those of its base."""
    base_rows_by_row = np.arange(len(vectors))
    base_rows_by_row[pairs.verb_rows] = np.where(
        pairs.base_rows < 0, pairs.verb_rows, pairs.base_rows
    )
    reference_bases = vectors[base_rows_by_row[:REFERENCE_VERB_COUNT]]
    chunks = []
    for start in range(0, len(pairs.verb_rows), _CHUNK_ROW_COUNT):
        verb_rows = pairs.verb_rows[start : start + _CHUNK_ROW_COUNT]
        base_rows = pairs.base_rows[start : start + _CHUNK_ROW_COUNT]
        base_ranks, densities, neighbours = _find_neighbours(vectors, verb_rows, base_rows)
        verb_ranks, base_densities, _ = _find_neighbours(vectors, base_rows, verb_rows)
        # *Absägen* is near *abschneiden*, whose base is near *sägen*.
        analogies = np.vecdot(neighbours @ reference_bases, vectors[base_rows])
        chunks.append([base_ranks, verb_ranks, base_densities, analogies, densities])
    values = np.hstack(chunks)
    values[:-1, pairs.base_rows < 0] = np.nan
    names = ("base_rank", "verb_rank", "base_density", "analogy", "density")
    return dict(zip(names, values, strict=True))


def _find_neighbours(
    vectors: np.ndarray, rows: np.ndarray, target_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """Compare `rows` of `vectors` with the reference verbs.

    Return the log rank of each of `target_rows`, the mean cosine of the nearest neighbours, and a
    matrix that averages over those neighbours.
    """
    similarities = vectors[rows] @ vectors[:REFERENCE_VERB_COUNT].T
    reference_count = similarities.shape[1]
    reference_indices = np.flatnonzero(rows < reference_count)
    similarities[reference_indices, rows[reference_indices]] = -1
    # The margin keeps rounding errors from ranking a target above itself.
    thresholds = np.vecdot(vectors[rows], vectors[target_rows]) + 1e-5
    closer_shares = np.count_nonzero(similarities > thresholds[:, None], axis=1) / reference_count
    neighbour_count = min(_NEIGHBOUR_COUNT, reference_count - 1)
    indices = np.argpartition(similarities, -neighbour_count, axis=1)[:, -neighbour_count:]
    neighbours = sparse.csr_array(
        (np.ones(indices.size), indices.ravel(), np.arange(0, indices.size + 1, neighbour_count)),
        shape=similarities.shape,
    )
    return (
        np.log1p(closer_shares * REFERENCE_VERB_COUNT),
        np.take_along_axis(similarities, indices, axis=1).mean(axis=1),
        normalise_rows_l1(neighbours),
    )


def _compute_cosines(unit_vectors: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.vecdot(unit_vectors, normalise_vectors(vectors))


def _compute_reliabilities(counts: np.ndarray) -> np.ndarray:
    return counts / (counts + _RELIABILITY_PRIOR_COUNT)
