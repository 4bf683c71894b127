"""Reproduces Table 1 of Roberts et al. (2014) on a lexicon, next to the published scores."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.stats import ttest_1samp

from subcatdb.analysis.clustering.gold import (
    SCORE_DECIMAL_PLACES,
    Agreement,
    GoldStandard,
    average_agreements,
)
from subcatdb.analysis.clustering.hierarchy import Partition
from subcatdb.analysis.clustering.kmeans import (
    DISTANCE_FUNCTIONS,
    DistanceFunction,
    Trial,
    run_from_gold,
    run_from_ward,
    run_random_trials,
    select_best_trial,
)
from subcatdb.analysis.clustering.options import Divergence, KMeansOptions
from subcatdb.analysis.clustering.selection import Selection
from subcatdb.progress import Progress
from subcatdb.result import Result

PUBLISHED_VERB_COUNT = 168
PUBLISHED_CLASS_COUNT = 43


class Condition(StrEnum):
    """The partitions that Table 1 scores, in the order of its columns."""

    MANUAL = "manual"
    RANDOM_START = "random start"
    RANDOM_BEST = "random best"
    RANDOM_MEAN = "random mean"
    WARD_START = "ward start"
    WARD = "ward"


# The scores of each published lexicon, with one value per `Condition`.
_PUBLISHED_SCORES = {
    ("pair_f", Divergence.INFORMATION_RADIUS): {
        "sdewac": (42.66, 1.62, 20.36, 18.26, 26.94, 27.50),
        "negra_tiger": (30.77, 2.06, 14.67, 12.39, 16.13, 15.52),
        "siw": (40.23, 1.34, 16.15, 13.37, 17.86, 17.49),
    },
    ("pair_f", Divergence.SKEW): {
        "sdewac": (50.38, 2.99, 20.75, 17.80, 24.60, 24.94),
        "negra_tiger": (40.19, 3.47, 12.95, 11.48, 14.05, 14.31),
        "siw": (47.28, 2.41, 18.01, 14.07, 15.86, 15.23),
    },
    ("adjusted_rand", Divergence.INFORMATION_RADIUS): {
        "sdewac": (0.387, -0.006, 0.167, 0.146, 0.232, 0.238),
        "negra_tiger": (0.281, 0.000, 0.122, 0.094, 0.134, 0.129),
        "siw": (0.358, 0.001, 0.118, 0.093, 0.145, 0.142),
    },
    ("adjusted_rand", Divergence.SKEW): {
        "sdewac": (0.465, 0.008, 0.170, 0.143, 0.208, 0.211),
        "negra_tiger": (0.382, -0.015, 0.102, 0.089, 0.112, 0.114),
        "siw": (0.429, -0.002, 0.142, 0.102, 0.158, 0.158),
    },
}
_PUBLISHED_BASELINES = {
    "pair_f": {"random": 2.08, "optimal": 95.81},
    "adjusted_rand": {"random": -0.004, "optimal": 0.909},
}


class _TableRow(NamedTuple):
    measure: str
    distance: str | None
    condition: str
    yours: float
    sdewac: float
    negra_tiger: float
    siw: float
    t: float | None = None
    p: float | None = None


class _Experiment(NamedTuple):
    """The outcome of all conditions under one divergence."""

    agreements: dict[Condition, Agreement]
    trial_agreements: list[Agreement]
    ward_partition: Partition


def reproduce_table_1(
    points: np.ndarray, selection: Selection, options: KMeansOptions, seed: int, progress: Progress
) -> tuple[Result, Partition]:
    """Return Table 1 for `points`, the frame distributions of `selection`, and one partition.

    The partition is that of k-means from Ward's start under `options.distance`.
    """
    gold = selection.gold
    assert gold is not None
    experiments = {}
    for index, (divergence, distance) in enumerate(DISTANCE_FUNCTIONS.items()):
        progress("Comparing the distances", index, len(DISTANCE_FUNCTIONS))
        trials = run_random_trials(points, distance, selection.k, options.restarts, seed, progress)
        experiments[divergence] = _score_conditions(points, selection, gold, distance, trials)
    rng = np.random.default_rng(seed)
    baselines = {
        "random": gold.compute_random_baseline(selection.k, rng),
        "optimal": gold.compute_optimal_baseline(rng),
    }
    is_comparable = (
        len(gold.lemmas) == PUBLISHED_VERB_COUNT and len(gold.classes) == PUBLISHED_CLASS_COUNT
    )
    rows: list[_TableRow] = []
    for measure in _PUBLISHED_BASELINES:
        for divergence, experiment in experiments.items():
            rows += _build_condition_rows(measure, divergence, experiment, is_comparable)
        rows += _build_baseline_rows(measure, baselines)
    table = Result(
        list(_TableRow._fields), list(map(tuple, rows)), notes=_build_notes(is_comparable)
    )
    return table, experiments[Divergence(options.distance)].ward_partition


def run_t_test(sample: Sequence[float], mean: float) -> tuple[float | None, float | None]:
    """Return t and the two-sided p of `sample` against `mean`, or Nones if it is constant."""
    if np.ptp(sample) == 0:
        return None, None
    test = ttest_1samp(sample, mean)
    return float(test.statistic), float(test.pvalue)


def _score_conditions(
    points: np.ndarray,
    selection: Selection,
    gold: GoldStandard,
    distance: DistanceFunction,
    trials: Sequence[Trial],
) -> _Experiment:
    def score_labels(labels: np.ndarray) -> Agreement:
        return gold.compute_agreement(selection.lemmas, labels)

    best_trial = select_best_trial(trials)
    ward_partition, ward_solution = run_from_ward(points, distance, selection.k, selection.counts)
    gold_solution = run_from_gold(points, distance, gold, selection.lemmas)
    trial_agreements = [score_labels(trial.solution.labels) for trial in trials]
    agreements = {
        Condition.MANUAL: score_labels(gold_solution.labels),
        Condition.RANDOM_START: score_labels(best_trial.initial_labels),
        Condition.RANDOM_BEST: score_labels(best_trial.solution.labels),
        Condition.RANDOM_MEAN: average_agreements(trial_agreements),
        Condition.WARD_START: score_labels(ward_partition.labels),
        Condition.WARD: score_labels(ward_solution.labels),
    }
    return _Experiment(
        agreements, trial_agreements, ward_partition._replace(labels=ward_solution.labels)
    )


def _build_condition_rows(
    measure: str, divergence: Divergence, experiment: _Experiment, is_comparable: bool
) -> Iterator[_TableRow]:
    published_scores = _PUBLISHED_SCORES[measure, divergence]
    for condition_index, condition in enumerate(Condition):
        row = _TableRow(
            measure=measure,
            distance=divergence.value,
            condition=condition.value,
            yours=round(getattr(experiment.agreements[condition], measure), SCORE_DECIMAL_PLACES),
            **{name: scores[condition_index] for name, scores in published_scores.items()},
        )
        if condition is Condition.RANDOM_MEAN and is_comparable:
            sample = [getattr(agreement, measure) for agreement in experiment.trial_agreements]
            t_statistic, p_value = run_t_test(sample, row.siw)
            row = row._replace(t=t_statistic, p=p_value)
        yield row


def _build_baseline_rows(measure: str, baselines: dict[str, Agreement]) -> Iterator[_TableRow]:
    for name, published_score in _PUBLISHED_BASELINES[measure].items():
        yield _TableRow(
            measure=measure,
            distance=None,
            condition=f"{name} baseline",
            yours=round(getattr(baselines[name], measure), SCORE_DECIMAL_PLACES),
            sdewac=published_score,
            negra_tiger=published_score,
            siw=published_score,
        )


def _build_notes(is_comparable: bool) -> list[str]:
    return [
        "sdewac, negra_tiger and siw (Schulte im Walde 2006) are the lexica of Roberts et al. "
        "(2014), Table 1.",
        "t and p test your random starts against siw."
        if is_comparable
        else f"Their figures are for another gold standard ({PUBLISHED_VERB_COUNT} verbs, "
        f"{PUBLISHED_CLASS_COUNT} classes), so no t-test.",
    ]
