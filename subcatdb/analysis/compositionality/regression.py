"""The linear models that predict a rating and its interval from a verb's signals.

`python -m build.models.compositionality` fits them and writes `model.json`.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

MODEL_PATH = Path(__file__).with_name("model.json")
PREDICTION_NAME = "prediction"
"""The name under which the models of the interval bounds receive the predicted percentile."""

_MAX_Z_SCORE = 3

type Signals = dict[str, np.ndarray]


class EvidenceKind(StrEnum):
    """What a lexicon provides. Each kind has its own models."""

    SENTENCES = "sentences"
    COUNTS = "counts"


class Term(NamedTuple):
    """The mean and standard deviation of a signal in training, and the weight of its z-score."""

    mean: float
    deviation: float
    weight: float

    def standardise(self, values: np.ndarray) -> np.ndarray:
        """Return the z-scores of `values`, clipped so that no single signal decides a score."""
        return np.clip((values - self.mean) / self.deviation, -_MAX_Z_SCORE, _MAX_Z_SCORE)


class LinearModel(NamedTuple):
    """A weighted sum of standardised signals."""

    intercept: float
    terms: Mapping[str, Term]

    def predict(self, signals: Signals) -> np.ndarray:
        """Return a value for each verb of `signals`, or NaN if one of its terms is NaN."""
        sums = np.full(len(next(iter(signals.values()))), self.intercept, float)
        for name, term in self.terms.items():
            sums += term.weight * term.standardise(signals[name])
        return sums


class RatingModel(NamedTuple):
    """Predicts the percentile of a verb's rating, and its 5% and 95% quantiles."""

    centre: LinearModel
    low: LinearModel
    high: LinearModel
    percentiles: Sequence[float]
    scores: Sequence[float]
    """The rating at each of `percentiles`, rescaled to [0, 1]."""

    def predict(self, signals: Signals) -> np.ndarray:
        """Return the rows score, low and high, with a column for each verb of `signals`."""
        centres = self.centre.predict(signals)
        # Without clipping, the interval of a prediction beyond the scale would shrink to a point.
        bound_signals = signals | {PREDICTION_NAME: np.clip(centres, 0, 1)}
        lows = np.minimum(self.low.predict(bound_signals), centres)
        highs = np.maximum(self.high.predict(bound_signals), centres)
        return np.interp(np.array([centres, lows, highs]), self.percentiles, self.scores)


class ModelPair(NamedTuple):
    """The models for verbs whose base is in the lexicon, and for the others."""

    with_base: RatingModel
    without_base: RatingModel

    def predict(self, signals: Signals) -> np.ndarray:
        """Return the rows score, low and high, with a column for each verb of `signals`."""
        has_base = ~np.isnan(signals["base_frequency"])
        return np.where(has_base, *(model.predict(signals) for model in self))


def load_models(kind: EvidenceKind) -> ModelPair:
    """Return the shipped models for a lexicon with the evidence `kind`."""
    models = json.loads(MODEL_PATH.read_bytes())[kind]
    return ModelPair(**{name: _parse_rating_model(**fields) for name, fields in models.items()})


def compute_model_checksum() -> str:
    """Return a short identifier of the shipped models, whatever the file's line endings."""
    return hashlib.sha256(MODEL_PATH.read_text(encoding="utf-8").encode()).hexdigest()[:12]


def _parse_rating_model(
    percentiles: list[float], scores: list[float], **linear_models: dict[str, Any]
) -> RatingModel:
    parsed_models = {
        role: LinearModel(
            model["intercept"], {name: Term(*values) for name, values in model["terms"].items()}
        )
        for role, model in linear_models.items()
    }
    return RatingModel(**parsed_models, percentiles=percentiles, scores=scores)
