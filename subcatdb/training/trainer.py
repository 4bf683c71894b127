"""Training of the edge labeller by multinomial logistic regression."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from subcatdb.arguments import Paths, StrPath, list_paths
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.parsing import ParserName, locate_model, parse_sentences
from subcatdb.progress import Progress, ignore_progress
from subcatdb.readers import Sentence
from subcatdb.result import Result
from subcatdb.tagging.clauses import NO_COMPLEMENT
from subcatdb.tagging.labeller import EdgeLabeller
from subcatdb.tagging.labeller.features import extract_features, select_phrases_to_label
from subcatdb.tagging.labeller.model import LABELS, Weights
from subcatdb.training.gold import GoldSentence, read_gold_trees
from subcatdb.training.samples import Sample, align_samples, infer_samples, remove_functions
from subcatdb.tree import Origin, Tree

MIN_SAMPLE_COUNT = 50
_MIN_DISTINCT_LABEL_COUNT = 3
_HELD_OUT_INTERVAL = 10  # Every tenth tree is held out, as in Roberts et al.
_INFERENCE_ROUND_COUNT = 2
_L2_PENALTY = 4.0
_CASE_MISMATCH_PENALTY = 2.5
_UNSEEN_LABEL_WEIGHT = -30.0

# The feature that lists the initials of the cases which a phrase's endings allow.
_CASE_FEATURE = re.compile("cases ([nadg]+)")
_CASE_INITIALS_BY_LABEL = {"sb": "n", "oa": "a", "da": "d"}


class _DataSplit(NamedTuple):
    training: list[Sample]
    held_out: list[Sample]


def train(
    treebanks: Paths,
    output: StrPath,
    *,
    parser: str | None = None,
    model: StrPath | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    sentences: Sequence[GoldSentence] = (),
    progress: Progress = ignore_progress,
) -> Result:
    """Train on `treebanks`, write the weights to the new file `output`, and return held-out F1.

    One set of weights is fitted to the trees that `parser` and `model` produce for the same text,
    and one to trees without functions. `sentences`, which have gold frames but no trees, are
    additional training data for the former. The `input_format` and `encoding` of a treebank are
    detected if they are None.
    """
    _validate_output_path(output)
    gold_trees = [
        tree
        for path in list_paths(treebanks)
        for tree in read_gold_trees(path, input_format, encoding)
    ]
    raw_sentences = [Sentence(tree.text, tree.line) for tree in gold_trees]
    raw_sentences += [Sentence(sentence.text, sentence.line) for sentence in sentences]
    parsed_trees = parse_sentences(
        locate_model(parser or ParserName.SPACY, model, progress), raw_sentences, progress
    )
    splits = {
        Origin.PARSER: _split_samples(gold_trees, parsed_trees[: len(gold_trees)]),
        Origin.BARE: _split_samples(gold_trees, list(map(remove_functions, gold_trees))),
    }

    progress("Training", 0, None)
    weights = {origin: fit_weights(split.training) for origin, split in splits.items()}
    for _ in range(_INFERENCE_ROUND_COUNT if sentences else 0):
        labeller = EdgeLabeller(weights)
        inferred_samples = [
            sample
            for sentence, tree in zip(sentences, parsed_trees[len(gold_trees) :], strict=True)
            for sample in infer_samples(labeller, sentence, tree)
        ]
        weights[Origin.PARSER] = fit_weights(splits[Origin.PARSER].training + inferred_samples)
    labeller = EdgeLabeller(weights)
    labeller.save(output)

    rows = [
        (
            origin.value,
            _count_labels(split.training),
            _count_labels(split.held_out),
            round(compute_label_f1(labeller, split.held_out), 1),
        )
        for origin, split in splits.items()
    ]
    return Result(("trees", "training", "held_out", "f1"), rows, "Edge labels")


def fit_weights(samples: Sequence[Sample]) -> Weights:
    """Fit one weight per feature and label to `samples`."""
    targets = [LABELS.index(label) for sample in samples for label in sample.labels]
    if len(targets) < MIN_SAMPLE_COUNT or len(set(targets)) < _MIN_DISTINCT_LABEL_COUNT:
        raise InputError(
            f"Training needs at least {MIN_SAMPLE_COUNT} labelled phrases with "
            f"{_MIN_DISTINCT_LABEL_COUNT} distinct labels, got {len(targets)} with "
            f"{len(set(targets))}. Pass a larger treebank."
        )
    vectoriser = CountVectorizer(analyzer=list, min_df=2, dtype=np.float32)
    design_matrix = vectoriser.fit_transform(
        phrase_features for sample in samples for phrase_features in extract_features(sample.clause)
    )
    # Each phrase has a feature for its kind, so no intercept is needed.
    classifier = LogisticRegression(alpha=_L2_PENALTY, fit_intercept=False, max_iter=500)
    classifier.fit(design_matrix, targets)
    weights = Weights(
        feature_names=list(vectoriser.get_feature_names_out()),
        matrix=np.full((design_matrix.shape[1], len(LABELS)), _UNSEEN_LABEL_WEIGHT),
    )
    weights.matrix[:, classifier.classes_] = classifier.coef_.T
    _penalise_case_mismatches(weights)
    return weights


def compute_label_f1(labeller: EdgeLabeller, samples: Sequence[Sample]) -> float:
    """Return the micro-averaged F1 of `labeller` on the complements of `samples`, in percent.

    This overwrites the labels in the samples' clauses.
    """
    labeller.label_clauses([sample.clause for sample in samples])
    gold_count = predicted_count = correct_count = 0
    for clause, gold_labels in samples:
        for phrase, gold_label in zip(select_phrases_to_label(clause), gold_labels, strict=True):
            gold_count += gold_label != NO_COMPLEMENT
            predicted_count += phrase.label != NO_COMPLEMENT
            correct_count += phrase.label == gold_label != NO_COMPLEMENT
    return 200 * correct_count / max(1, gold_count + predicted_count)


def _validate_output_path(output: StrPath) -> None:
    parameter = Parameter("output", os.fspath(output))
    if Path(output).exists():
        raise InputError(t"{parameter} already exists. Pass the path of a new file.")
    if not Path(output).parent.is_dir():
        raise InputError(t"{parameter}: the directory {Path(output).parent} does not exist.")


def _split_samples(gold_trees: Sequence[Tree], input_trees: Sequence[Tree]) -> _DataSplit:
    split = _DataSplit(training=[], held_out=[])
    tree_pairs = zip(gold_trees, input_trees, strict=True)
    for tree_number, (gold_tree, input_tree) in enumerate(tree_pairs, 1):
        samples = split.training if tree_number % _HELD_OUT_INTERVAL else split.held_out
        samples.extend(align_samples(gold_tree, input_tree))
    return split


def _count_labels(samples: Sequence[Sample]) -> int:
    return sum(len(sample.labels) for sample in samples)


def _penalise_case_mismatches(weights: Weights) -> None:
    """Lower the weight of each label for phrases whose endings exclude its case.

    A frame does not identify the subject, so inferred samples underestimate these weights.
    """
    for feature_index, feature_name in enumerate(weights.feature_names):
        if match := _CASE_FEATURE.fullmatch(feature_name):
            for label, case_initial in _CASE_INITIALS_BY_LABEL.items():
                if case_initial not in match[1]:
                    weights.matrix[feature_index, LABELS.index(label)] -= _CASE_MISMATCH_PENALTY
