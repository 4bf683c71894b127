"""Builds the result tables and the scatter plot. Table numbers refer to the paper."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.transforms import Bbox

from subcatdb.analysis.compositionality.estimates import (
    MIN_CORRELATION_PAIR_COUNT,
    Agreement,
    Estimate,
    MethodResult,
    RatedScore,
    UnscoredReason,
    compute_agreement,
    join_ratings,
)
from subcatdb.analysis.compositionality.experiments import Sweep
from subcatdb.analysis.compositionality.lsc import LSC
from subcatdb.analysis.compositionality.request import ScoringRequest
from subcatdb.analysis.compositionality.settings import Method, NounInput
from subcatdb.analysis.plots import create_figure, save_figure
from subcatdb.arguments import StrPath
from subcatdb.errors import InputError
from subcatdb.messages import Message, Parameter
from subcatdb.result import Result

# Tables 5 and 6 of Kühner and Schulte im Walde (2010).
_PUBLISHED_AGREEMENTS = {
    (Method.LSC, NounInput.OBJECT): Agreement(0.433, 0.59, 0.499),
    (Method.LSC, NounInput.SUBJECT): Agreement(0.205, 0.76, 0.323),
    (Method.LSC, NounInput.PREPOSITIONAL): Agreement(0.498, 0.40, 0.444),
    (Method.LSC, NounInput.ALL_WITH_FUNCTION): Agreement(0.303, 0.54, 0.388),
    (Method.LSC, NounInput.ALL_WITHOUT_FUNCTION): Agreement(0.336, 0.56, 0.420),
    (Method.PAC, NounInput.OBJECT): Agreement(0.100, 0.53, 0.168),
    (Method.PAC, NounInput.SUBJECT): Agreement(0.783, 0.05, 0.094),
    (Method.PAC, NounInput.PREPOSITIONAL): Agreement(0.275, 0.21, 0.238),
    (Method.PAC, NounInput.ALL_WITH_FUNCTION): Agreement(0.213, 0.61, 0.316),
    (Method.PAC, NounInput.ALL_WITHOUT_FUNCTION): Agreement(0.236, 0.53, 0.327),
}
_SWEEP_COLUMNS = (
    "method",
    "input",
    *Agreement._fields,
    "clusters",
    "iterations",
    "threshold",
    *(f"paper_{name}" for name in Agreement._fields),
)
_CLUSTER_COLUMNS = ("cluster", "verb", "probability_verb", "noun", "probability_noun", "examples")
_CLUSTER_ROW_COUNT = 12
_MAX_PLOT_LABEL_COUNT = 30
_PLOT_COLOUR = "#2a6f97"


def build_verb_table(
    request: ScoringRequest, method_result: MethodResult, include_unscored: bool
) -> Result:
    """Return a row for each verb of `request`, with its score from `method_result`.

    If the request is for the whole lexicon, verbs without a score need `include_unscored`.
    """
    ratings = request.ratings
    lemmas = request.selected_lemmas or sorted(ratings, key=lambda lemma: -ratings[lemma])
    notes: list[str] = []
    if not lemmas:
        lemmas, notes = _rank_lemmas(method_result.estimates, include_unscored)
    has_reasons = any(method_result.estimates[lemma].reason for lemma in lemmas)
    verb_columns = ["lemma", "particle", "base", "count", *(["rating"] if ratings else [])]
    return Result(
        columns=[*verb_columns, "score", *method_result.extra_columns, "reason"],
        rows=[_build_verb_row(lemma, request, method_result) for lemma in lemmas],
        notes=notes + method_result.notes,
        hidden_columns=[] if has_reasons else ["reason"],
    )


def build_agreement_table(ratings: Mapping[str, float], method_result: MethodResult) -> Result:
    """Return one row with the agreement of `method_result` with `ratings`."""
    agreement = compute_agreement(method_result.estimates, ratings)
    scored_count = len(join_ratings(method_result.estimates, ratings))
    notes = _describe_unscored_verbs(method_result.estimates, ratings)
    if agreement.spearman is None:
        notes.append(
            f"A correlation requires {MIN_CORRELATION_PAIR_COUNT} scored verbs, "
            "and neither their ratings nor their scores may be constant."
        )
    return Result(
        columns=("method", *Agreement._fields, "scored", "rated"),
        rows=[(method_result.method.value, *agreement, scored_count, len(ratings))],
        notes=notes + method_result.notes,
    )


def build_sweep_table(sweep: Sweep, include_all: bool) -> Result:
    """Return Tables 5 and 6: the best trial of `sweep` per input, or all with `include_all`."""
    rows = [
        (
            trial.method.value,
            trial.grid_point.input.value,
            *agreement,
            trial.grid_point.clusters,
            trial.grid_point.iterations,
            trial.grid_point.threshold,
            *_PUBLISHED_AGREEMENTS[trial.method, trial.grid_point.input],
        )
        for trial, agreement in (sweep.evaluations if include_all else sweep.best_per_input)
    ]
    estimates = sweep.best_result.estimates
    unknown_lemmas = [
        lemma for lemma in estimates if estimates[lemma].reason is UnscoredReason.UNKNOWN_VERB
    ]
    notes = _describe_unscored_verbs(estimates, unknown_lemmas) + sweep.notes
    return Result(_SWEEP_COLUMNS, rows, notes=notes)


def build_cluster_table(model: LSC, cluster: str | int) -> Result:
    """Return Table 1 or 2 for a cluster of `model`.

    `cluster` is the cluster's number, from 1, or a lemma whose most probable cluster is used.
    """
    if isinstance(cluster, int):
        cluster_index = cluster - 1
    elif cluster in model.pairs.verbs:
        cluster_index = int(model.verb_counts[model.pairs.verbs.index(cluster)].argmax())
    else:
        raise InputError(
            t"{cluster} is in no cluster: it has no usable noun for this {Parameter('input')}."
        )
    verbs = model.get_top_verbs(cluster_index, _CLUSTER_ROW_COUNT)
    nouns = model.get_top_features(cluster_index, _CLUSTER_ROW_COUNT)
    rows = [
        (
            cluster_index + 1,
            *((verb.name, verb.probability) if verb else (None, None)),
            *((noun.name, noun.probability, noun.examples) if noun else (None, None, None)),
        )
        for verb, noun in zip_longest(verbs, nouns)
    ]
    probability = model.cluster_sizes[cluster_index] / model.pairs.token_count
    has_examples = any(noun.examples for noun in nouns)
    return Result(
        _CLUSTER_COLUMNS,
        rows,
        title=f"Cluster {cluster_index + 1}, p(c) = {probability:.3f}",
        hidden_columns=["cluster"] if has_examples else ["cluster", "examples"],
    )


def plot_scores(path: StrPath, method_result: MethodResult, ratings: Mapping[str, float]) -> None:
    """Write a scatter plot of the scores in `method_result` against `ratings` to `path`."""
    estimates = method_result.estimates
    rated_scores = join_ratings(estimates, ratings)
    figure = create_figure(8, 6.5, dpi=150, layout="constrained")
    axes = figure.subplots()
    for lemma, (rating, _) in rated_scores.items():
        low, high = estimates[lemma].low, estimates[lemma].high
        if low is not None and high is not None:
            axes.plot([rating, rating], [low, high], color=_PLOT_COLOUR, alpha=0.13, linewidth=1)
    rating_values, score_values = np.array(list(rated_scores.values())).reshape(-1, 2).T
    axes.scatter(
        rating_values, score_values, s=18, color=_PLOT_COLOUR, alpha=0.8, linewidths=0, zorder=3
    )
    correlation = compute_agreement(estimates, ratings).spearman
    correlation_text = "undefined" if correlation is None else f"{correlation:.2f}"
    axes.set(
        title=f"Spearman {correlation_text}, {len(rated_scores)} of {len(ratings)} verbs scored",
        xlabel="Human rating",
        ylabel=f"Score ({method_result.method})",
        ylim=(-0.04, 1.06),
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(x=0.1)
    figure.draw_without_rendering()  # The labels' extents depend on the final layout.
    _label_outliers(axes, rated_scores)
    save_figure(figure, path)


def _rank_lemmas(
    estimates: Mapping[str, Estimate], include_unscored: bool
) -> tuple[list[str], list[str]]:
    """Return the lemmas by descending score, and notes on the number of unscored ones."""
    scores = {
        lemma: estimate.score for lemma, estimate in estimates.items() if estimate.score is not None
    }
    lemmas = sorted(
        estimates if include_unscored else scores, key=lambda lemma: (-scores.get(lemma, -1), lemma)
    )
    notes = [f"{len(scores):,} of {len(estimates):,} particle verbs have a score."]
    if len(lemmas) < len(estimates):
        notes.append(
            Message(t"{Parameter('every', True)} lists the others too, each with the reason.")
        )
    return lemmas, notes


def _build_verb_row(
    lemma: str, request: ScoringRequest, method_result: MethodResult
) -> tuple[Any, ...]:
    estimate = method_result.estimates[lemma]
    return (
        *request.verbs.get(lemma, (lemma, None, None, 0)),
        *([request.ratings.get(lemma)] if request.ratings else []),
        estimate.score,
        *method_result.extra_cells.get(lemma, [None] * len(method_result.extra_columns)),
        estimate.reason.value if estimate.reason else None,
    )


def _describe_unscored_verbs(estimates: Mapping[str, Estimate], lemmas: Iterable[str]) -> list[str]:
    lemmas_by_reason = defaultdict(list)
    for lemma in lemmas:
        if reason := estimates[lemma].reason:
            lemmas_by_reason[reason].append(lemma)
    return [
        f"No score, {reason} ({len(unscored_lemmas)}): {', '.join(unscored_lemmas)}."
        for reason, unscored_lemmas in lemmas_by_reason.items()
    ]


def _label_outliers(axes: Axes, rated_scores: Mapping[str, RatedScore]) -> None:
    """Label the outermost points, skipping labels that would overlap an earlier one."""
    label_boxes: list[Bbox] = []
    for lemma in _sort_by_mahalanobis_distance(rated_scores)[:_MAX_PLOT_LABEL_COUNT]:
        label = axes.annotate(
            lemma, rated_scores[lemma], (3, 3), textcoords="offset points", size=7, parse_math=False
        )
        box = label.get_window_extent()
        if any(box.overlaps(other_box) for other_box in label_boxes):
            label.remove()
        else:
            label_boxes.append(box)


def _sort_by_mahalanobis_distance(rated_scores: Mapping[str, RatedScore]) -> list[str]:
    """Return the lemmas by descending distance from the mean point."""
    lemmas = list(rated_scores)
    if len(lemmas) < MIN_CORRELATION_PAIR_COUNT:
        return lemmas
    points = np.array(list(rated_scores.values()))
    centred = points - points.mean(axis=0)
    distances = ((centred @ np.linalg.pinv(np.cov(centred.T))) * centred).sum(axis=1)
    return [lemmas[index] for index in np.argsort(-distances)]
