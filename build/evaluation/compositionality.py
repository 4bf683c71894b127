"""Compares the default compositionality scores of a lexicon with human ratings.

    python -m build.evaluation.compositionality LEXICON DATA_DIRECTORY

The shipped model was not fitted on these ratings. For the model-labelled ones, on which it was,
`build.models.compositionality` prints cross-validated figures. The scale of the human ratings is
not documented. They are read as the model's 1 to 6, and higher ones are clipped for the intervals.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap, spearmanr

from build.models.compositionality import evaluate_predictions, rescale_ratings
from subcatdb.analysis.compositionality import score_particle_verbs

RATINGS_PATH = "gold/compositionality-200.tsv"
BOOTSTRAP_SAMPLE_COUNT = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("data_directory", type=Path)
    arguments = parser.parse_args()
    gold_path = arguments.data_directory / RATINGS_PATH
    result = score_particle_verbs(db=arguments.lexicon, gold=gold_path, store=False)
    rows = [row for row in result if row["score"] is not None]
    predictions = np.array([[row[name] for row in rows] for name in ("score", "low", "high")])
    ratings = [row["rating"] for row in rows]
    verb_count, _, covered_share, width = evaluate_predictions(
        predictions, rescale_ratings(ratings)
    )
    correlation = spearmanr(predictions[0], ratings).statistic
    low, high = bootstrap(
        (predictions[0], ratings),
        lambda *columns: spearmanr(*columns).statistic,
        n_resamples=BOOTSTRAP_SAMPLE_COUNT,
        paired=True,
        rng=0,
    ).confidence_interval
    print(f"Scored: {verb_count} of {len(result)} verbs")
    print(f"Spearman: {correlation:.3f} (95% bootstrap interval {low:.2f} to {high:.2f})")
    print(f"Ratings inside their 90% interval: {covered_share:.1%}, at a mean width of {width:.2f}")


if __name__ == "__main__":
    main()
