import numpy as np
import pytest

from subcatdb.analysis.compositionality.regression import (
    PREDICTION_NAME,
    LinearModel,
    RatingModel,
    Term,
)


def test_linear_model_clips_z_scores_and_propagates_missing_signal():
    model = LinearModel(0.5, {"similarity": Term(mean=1, deviation=2, weight=0.1)})
    predictions = model.predict({"similarity": np.array([3, 1000, np.nan])})
    assert predictions == pytest.approx([0.6, 0.8, np.nan], nan_ok=True)


def test_rating_model_maps_percentiles_to_scores_inside_interval():
    model = RatingModel(
        centre=LinearModel(0, {"similarity": Term(0, 1, 1)}),
        low=LinearModel(0.25, {}),
        high=LinearModel(0.25, {PREDICTION_NAME: Term(0, 1, 1)}),
        percentiles=[0, 0.5, 1],
        scores=[0, 0.8, 1],
    )
    predictions = model.predict({"similarity": np.array([-1, 0.5, 2])})
    assert pytest.approx(np.array([[0, 0, 0.4], [0.8, 0.4, 0.9], [1, 0.4, 1]])) == predictions.T
