"""Fits the two logistic models of storage/expressions.py, and prints their cross-validation.

    python -m build.models.expressions LEXICON

The labels, in labelled-expressions.tsv, are model-labelled. An idiom, a light-verb construction and
a collocation that a learner's dictionary would list are expressions; a free combination is not.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy
import pyarrow
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from build.models.valency import read_labels
from subcatdb.storage import expressions
from subcatdb.storage.database import Database
from subcatdb.storage.sql import register_tables

# The scope of summaries/scope.sql for the labelled verbs, without any write to the lexicon.
_SCOPE_SQL = """
SET VARIABLE rescores_all_heads = true;
SET VARIABLE is_local = false;
CREATE TEMP TABLE rescored_lemmas AS SELECT DISTINCT lemma FROM labels;
CREATE TEMP VIEW rebuilt_lemmas AS FROM rescored_lemmas;
CREATE TEMP TABLE appended_fillers (slot VARCHAR, head VARCHAR)
"""
_IS_LABELLED_SQL = "(lemma, word, head) IN (SELECT (lemma, preposition, head) FROM labels)"
_FEATURES_SQL = """
SELECT f.*, is_expression = '1' AS label FROM expression_features f
JOIN labels l ON l.lemma = f.lemma AND l.preposition = f.word AND l.head = f.head
WHERE plain_share IS NOT NULL ORDER BY hash(f.lemma, f.word, f.head)
"""


def read_features(lexicon_path: Path) -> pyarrow.Table:
    """Return the features and the label of each labelled pair in the lexicon `lexicon_path`."""
    labels = pyarrow.Table.from_pylist(read_labels("labelled-expressions.tsv"))
    with Database(lexicon_path).read() as connection, register_tables(connection, labels=labels):
        connection.execute(_SCOPE_SQL)
        expressions.collect_candidates(connection)
        expressions.collect_evidence(connection, _IS_LABELLED_SQL)
        return connection.sql(_FEATURES_SQL).to_arrow_table()


def fit_weights(table: pyarrow.Table, feature_names: Sequence[str]) -> dict[str, float]:
    """Return the intercept and the weights of the unscaled columns `feature_names` of `table`."""
    features = numpy.column_stack([table[name].to_numpy() for name in feature_names])
    labels = table["label"].to_numpy()
    scaler, model = StandardScaler(), LogisticRegression(alpha=2.0, max_iter=1000)
    pipeline = make_pipeline(scaler, model)
    predictions = cross_val_predict(pipeline, features, labels, method="predict_proba")[:, 1]
    precision = average_precision_score(labels, predictions)
    print(f"{len(feature_names)} features, {len(labels)} pairs: average precision {precision:.3f}")
    pipeline.fit(features, labels)
    weights = model.coef_[0] / scaler.scale_
    values = [model.intercept_[0] - weights @ scaler.mean_, *weights]
    names = [expressions.INTERCEPT, *feature_names]
    return {name: round(float(value), 3) for name, value in zip(names, values, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    table = read_features(parser.parse_args().lexicon)
    models = [
        fit_weights(table, names)
        for names in (expressions.COUNT_FEATURES, expressions.INSTANCE_FEATURES)
    ]
    expressions.WEIGHTS_PATH.write_text(json.dumps(models, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
