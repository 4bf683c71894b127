"""Fits the models of the default compositionality method, and cross-validates the procedure.

    python -m build.models.compositionality LEXICON DATA_DIRECTORY

Overwrites subcatdb/analysis/compositionality/model.json. Reads only the model-labelled ratings.
An elastic net selects the signals. Its penalty, and the intervals, come from an inner
cross-validation, and the printed figures from an outer one. Both are grouped by base verb.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata, spearmanr
from sklearn.base import BaseEstimator
from sklearn.linear_model import ElasticNet, ElasticNetCV, QuantileRegressor
from sklearn.model_selection import GroupKFold, cross_val_predict

from subcatdb.analysis.compositionality.evidence import Evidence, read_evidence
from subcatdb.analysis.compositionality.ratings import read_ratings
from subcatdb.analysis.compositionality.regression import (
    MODEL_PATH,
    PREDICTION_NAME,
    EvidenceKind,
    LinearModel,
    RatingModel,
    Signals,
    Term,
)
from subcatdb.analysis.compositionality.signals import measure_signals
from subcatdb.analysis.counts import read_verbs
from subcatdb.output.table import render_table
from subcatdb.result import RenderOptions
from subcatdb.storage.location import resolve_lexicon

RATINGS_PATH = "gold/compositionality-model-labelled.tsv"
RATING_SCALE = (1, 6)
OUTER_FOLD_COUNT = 10
INNER_FOLD_COUNT = 5
L1_RATIO = 0.3
PENALTIES = np.geomspace(0.05, 0.002, 10)
BOUND_QUANTILES = {"low": 0.05, "high": 0.95}
BOUND_SIGNAL_NAMES = ("uncertainty", "base_uncertainty")
MAX_RARE_INSTANCE_COUNT = 10
DECIMAL_COUNT = 5


class Sample(NamedTuple):
    """The signals of rated verbs, with their ratings rescaled to [0, 1]."""

    signals: Signals
    ratings: np.ndarray
    bases: np.ndarray
    instance_counts: np.ndarray

    def select_verbs(self, indices: np.ndarray) -> Sample:
        """Return the verbs at `indices`."""
        signals = {name: values[indices] for name, values in self.signals.items()}
        return Sample(signals, *(column[indices] for column in self[1:]))


class ReportRow(NamedTuple):
    """A row of the printed table. The field names are its header."""

    model: str
    verbs: str
    verb_count: int
    spearman: float
    in_interval: float
    interval_width: float


def rescale_ratings(ratings: list[float]) -> np.ndarray:
    """Map `ratings` from `RATING_SCALE` to the scale of the scores."""
    return np.interp(ratings, RATING_SCALE, (0, 1))


def build_samples(evidence: Evidence, ratings: dict[str, float]) -> dict[str, Sample]:
    """Return the training data from `evidence` and `ratings` for each field of `ModelPair`."""
    lemmas, signals = measure_signals(evidence, seed=0)
    verbs = {verb.lemma: verb for verb in evidence.verbs}
    sample = Sample(
        signals,
        rescale_ratings([ratings.get(lemma, np.nan) for lemma in lemmas]),
        np.array([verbs[lemma].base for lemma in lemmas]),
        np.array([verbs[lemma].instance_count for lemma in lemmas]),
    )
    is_rated, has_base = ~np.isnan(sample.ratings), ~np.isnan(signals["base_frequency"])
    # Few rated verbs lack a base, so that model learns from all, by the signals that need none.
    base_free_signals = {
        name: values for name, values in signals.items() if not np.isnan(values).any()
    }
    return {
        "with_base": sample.select_verbs(is_rated & has_base),
        "without_base": sample._replace(signals=base_free_signals).select_verbs(is_rated),
    }


def standardise_signals(signals: Signals) -> tuple[dict[str, Term], np.ndarray]:
    """Return an unweighted term for each of `signals`, and the z-scores with a row per verb."""
    terms = {name: Term(values.mean(), values.std() or 1, 0) for name, values in signals.items()}
    return terms, np.column_stack([terms[name].standardise(signals[name]) for name in terms])


def fit_linear_model(
    estimator: BaseEstimator, signals: Signals, targets: np.ndarray
) -> LinearModel:
    """Fit `estimator` to predict `targets`, and keep the `signals` that get a weight."""
    terms, z_scores = standardise_signals(signals)
    estimator.fit(z_scores, targets)
    weighted_terms = {
        name: term._replace(weight=weight)
        for (name, term), weight in zip(terms.items(), estimator.coef_, strict=True)
        if weight
    }
    return LinearModel(estimator.intercept_, weighted_terms)


def split_by_base(sample: Sample, fold_count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the training and test indices of `fold_count` folds of `sample`."""
    splitter = GroupKFold(fold_count, shuffle=True, random_state=0)
    return list(splitter.split(sample.ratings, groups=sample.bases))


def fit_rating_model(sample: Sample) -> RatingModel:
    """Select signals, fit their weights and calibrate the intervals, all on `sample`."""
    percentiles = (rankdata(sample.ratings) - 0.5) / len(sample.ratings)
    folds = split_by_base(sample, INNER_FOLD_COUNT)
    search = ElasticNetCV(l1_ratio=L1_RATIO, alphas=PENALTIES, cv=folds, max_iter=10_000)
    centre = fit_linear_model(search, sample.signals, percentiles)
    _, z_scores = standardise_signals(sample.signals)
    estimator = ElasticNet(search.alpha_, l1_ratio=L1_RATIO)
    bound_signals = {
        PREDICTION_NAME: cross_val_predict(estimator, z_scores, percentiles, cv=folds),
        **{name: sample.signals[name] for name in BOUND_SIGNAL_NAMES if name in sample.signals},
    }
    bounds = {
        name: fit_linear_model(
            QuantileRegressor(quantile=quantile, alpha=0, solver="highs-ipm"),
            bound_signals,
            percentiles,
        )
        for name, quantile in BOUND_QUANTILES.items()
    }
    return RatingModel(
        centre,
        **bounds,
        percentiles=np.unique(percentiles).tolist(),
        scores=np.unique(sample.ratings).tolist(),
    )


def cross_validate(label: str, sample: Sample) -> Iterator[ReportRow]:
    """Yield the figures of `fit_rating_model` on held-out folds of `sample`, named `label`."""
    predictions = np.empty((3, len(sample.ratings)))
    for training_indices, test_indices in split_by_base(sample, OUTER_FOLD_COUNT):
        model = fit_rating_model(sample.select_verbs(training_indices))
        predictions[:, test_indices] = model.predict(sample.select_verbs(test_indices).signals)
    is_rare = sample.instance_counts <= MAX_RARE_INSTANCE_COUNT
    for name, mask in {"all": is_rare | True, "rare": is_rare, "frequent": ~is_rare}.items():
        yield ReportRow(
            label, name, *evaluate_predictions(predictions[:, mask], sample.ratings[mask])
        )


def evaluate_predictions(
    predictions: np.ndarray, ratings: np.ndarray
) -> tuple[int, float, float, float]:
    """Return the last four fields of a `ReportRow` for the rows score, low and high."""
    scores, lows, highs = predictions
    return (
        len(ratings),
        float(spearmanr(scores, ratings).statistic),
        float(np.mean((lows <= ratings) & (ratings <= highs))),
        float(np.mean(highs - lows)),
    )


def convert_to_json(value: Any) -> Any:
    """Return `value`, a model or a part of one, as dictionaries, lists and rounded numbers."""
    match value:
        case RatingModel() | LinearModel():
            return convert_to_json(value._asdict())
        case dict():
            return {name: convert_to_json(item) for name, item in value.items()}
        case list() | Term():
            return list(map(convert_to_json, value))
    return round(float(value), DECIMAL_COUNT)


def fit_models(evidence: Evidence, ratings: dict[str, float]) -> None:
    """Write the models for `evidence` and `ratings`, and print their cross-validated figures."""
    evidence_by_kind = {
        EvidenceKind.SENTENCES: evidence,
        EvidenceKind.COUNTS: evidence._replace(contexts=None),
    }
    models: dict[str, dict[str, RatingModel]] = {}
    rows: list[ReportRow] = []
    for kind, kind_evidence in evidence_by_kind.items():
        samples = build_samples(kind_evidence, ratings)
        models[kind] = {name: fit_rating_model(sample) for name, sample in samples.items()}
        for name, sample in samples.items():
            rows += cross_validate(f"{kind}, {name}", sample)
    MODEL_PATH.write_text(json.dumps(convert_to_json(models), indent=1) + "\n", encoding="utf-8")
    print(*render_table(ReportRow._fields, rows, RenderOptions()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("data_directory", type=Path)
    arguments = parser.parse_args()
    ratings = read_ratings(arguments.data_directory / RATINGS_PATH).values
    with resolve_lexicon(arguments.lexicon).read() as connection:
        evidence = read_evidence(connection, read_verbs(connection), has_sentences=True)
    fit_models(evidence, dict(ratings))


if __name__ == "__main__":
    main()
