"""The scores that a method assigns, and their agreement with human ratings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
lazy from scipy.stats import spearmanr

from subcatdb.analysis.compositionality.settings import Method
from subcatdb.analysis.counts import Verb

MIN_CORRELATION_PAIR_COUNT = 3


class UnscoredReason(StrEnum):
    """Why a verb has no score. The values appear in the column `reason`."""

    UNKNOWN_VERB = "not in the lexicon"
    NO_PARTICLE = "not a separable particle verb in this lexicon"
    UNKNOWN_BASE = "its base verb is not in the lexicon"
    TOO_FEW_VERBS = "too little data, the lexicon has too few particle verbs"
    NO_NOUN_IN_INPUT = "it or its base has no usable noun in this input"
    BELOW_THRESHOLD = "it reaches the threshold in no cluster"


class Estimate(NamedTuple):
    """A score with an optional 90% interval, or the reason why there is no score."""

    score: float | None = None
    low: float | None = None
    high: float | None = None
    reason: UnscoredReason | None = None


@dataclass
class MethodResult:
    """The estimates of one run of a method, by lemma, and the parameters that produced them."""

    method: Method
    parameters: Mapping[str, Any]
    estimates: Mapping[str, Estimate]
    extra_columns: Sequence[str]
    """The columns that this method adds after the score."""
    extra_cells: Mapping[str, Sequence[Any]]
    notes: list[str] = field(default_factory=list)


class RatedScore(NamedTuple):
    """The human rating and the score of one verb."""

    rating: float
    score: float


class Agreement(NamedTuple):
    """Spearman's correlation with the ratings, the share of scored verbs, and their F-score."""

    spearman: float | None
    coverage: float
    f_score: float | None


def get_unscorable_reason(lemma: str, verbs: Mapping[str, Verb]) -> UnscoredReason | None:
    """Return why `lemma` cannot be compared with a base in a lexicon of `verbs`, or None."""
    if lemma not in verbs:
        return UnscoredReason.UNKNOWN_VERB
    if not verbs[lemma].particle:
        return UnscoredReason.NO_PARTICLE
    return None if verbs[lemma].base in verbs else UnscoredReason.UNKNOWN_BASE


def join_ratings(
    estimates: Mapping[str, Estimate], ratings: Mapping[str, float]
) -> dict[str, RatedScore]:
    """Return the rating and score of each verb in `ratings` that has a score in `estimates`."""
    return {
        lemma: RatedScore(rating, score)
        for lemma, rating in ratings.items()
        if (score := estimates[lemma].score) is not None
    }


def compute_agreement(estimates: Mapping[str, Estimate], ratings: Mapping[str, float]) -> Agreement:
    """Compare `estimates`, which must have an entry for each rated verb, with `ratings`.

    The correlation is None for fewer than three scored verbs, or if either side is constant.
    """
    rated_scores = np.array(list(join_ratings(estimates, ratings).values()))
    coverage = len(rated_scores) / len(ratings)
    if len(rated_scores) < MIN_CORRELATION_PAIR_COUNT or not np.ptp(rated_scores, axis=0).all():
        return Agreement(spearman=None, coverage=coverage, f_score=None)
    rating_values, score_values = rated_scores.T
    correlation = float(spearmanr(score_values, rating_values).statistic)
    # Equation 5. Without abs(), a negative correlation at low coverage would give a high F-score.
    f_score = 2 * correlation * coverage / (abs(correlation) + coverage)
    return Agreement(spearman=correlation, coverage=coverage, f_score=f_score)
