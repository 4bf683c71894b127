"""Trains LSC and PAC models, and scores verbs as Kühner and Schulte im Walde (2010) do.

A particle verb's score is the share of its clusters that also contain its base (equation 4).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from subcatdb.analysis.compositionality.estimates import (
    Agreement,
    Estimate,
    MethodResult,
    UnscoredReason,
    compute_agreement,
    get_unscorable_reason,
)
from subcatdb.analysis.compositionality.lsc import LSC
from subcatdb.analysis.compositionality.pac import PAC
from subcatdb.analysis.compositionality.pairs import (
    PairCounts,
    count_pairs,
    scale_frequency_band,
    select_lemmas_in_band,
)
from subcatdb.analysis.compositionality.request import ScoringRequest
from subcatdb.analysis.compositionality.settings import (
    Grid,
    GridPoint,
    Method,
    ModelSettings,
    NounInput,
    Probability,
)
from subcatdb.analysis.compositionality.wordnets import MissingWordnetError, Wordnet, load_wordnet
from subcatdb.analysis.counts import Fillers, read_fillers
from subcatdb.errors import InputError
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.messages import Message, Parameter
from subcatdb.progress import TaskName

_PROBABILITY_FORMULAS = {
    Probability.VERB_GIVEN_CLUSTER: "p(v|c)",
    Probability.CLUSTER_GIVEN_VERB: "p(c|v)",
    Probability.JOINT: "p(v,c)",
}
_SELECTION_BIAS_NOTE = (
    "As in the paper, the best setting is selected on the ratings, so its figures are optimistic. "
    "The paper's figures are for another corpus and 99 other verbs."
)


class ClusterOverlap(NamedTuple):
    """The numbers of clusters that contain the particle verb, its base, and both."""

    clusters_verb: int
    clusters_base: int
    clusters_both: int


class Trial(NamedTuple):
    """The scores of one method at one point of its grid, by lemma."""

    method: Method
    grid_point: GridPoint
    overlaps: dict[str, ClusterOverlap]
    estimates: dict[str, Estimate]


class TrialEvaluation(NamedTuple):
    """A trial and its agreement with the ratings."""

    trial: Trial
    agreement: Agreement


class Sweep(NamedTuple):
    """The evaluations of all trials, the best for each method and input, and the best overall."""

    evaluations: list[TrialEvaluation]
    best_per_input: list[TrialEvaluation]
    best_result: MethodResult
    notes: list[str]


def train_model(
    request: ScoringRequest, settings: ModelSettings, extra_lemmas: Sequence[str] = ()
) -> tuple[LSC, MethodResult]:
    """Train the single model in `settings`, and score the verbs of `request` and `extra_lemmas`."""
    ((method, grid),) = settings.grids.items()
    wordnet = load_wordnet(settings.wordnet) if method is Method.PAC else None
    experiment = _load_experiment(request, settings, wordnet, extra_lemmas)
    ((trial, model),) = experiment.run_trials(method, grid)
    grid_point = trial.grid_point
    if model is None:
        raise InputError(
            t"These verbs have no usable noun for {Parameter('input', grid_point.input)}."
        )
    method_result = experiment.build_result(trial)
    method_result.notes += [
        f"{method.upper()} on {grid_point.input}: {len(model.pairs.verbs):,} verbs, "
        f"{model.pairs.token_count:,} tokens, {model.pairs.counts.nnz:,} types; "
        f"{grid_point.clusters} clusters, {grid_point.iterations} iterations.",
        experiment.describe_membership(f"{grid_point.threshold:g}"),
    ]
    return model, method_result


def run_sweep(request: ScoringRequest, settings: ModelSettings) -> Sweep:
    """Evaluate the grids in `settings` on the ratings of `request`, storing each method's best.

    If no wordnet is installed, a sweep of both methods omits PAC.
    """
    grids = dict(settings.grids)
    notes: list[str] = []
    try:
        wordnet = load_wordnet(settings.wordnet) if Method.PAC in grids else None
    except MissingWordnetError as error:
        if Method.LSC not in grids:
            raise
        wordnet = None
        del grids[Method.PAC]
        notes.append(Message(t"Table 6 is omitted. {error.message}"))
    experiment = _load_experiment(request, settings, wordnet)
    evaluations, best_per_input = [], []
    for method, grid in grids.items():
        method_evaluations = [
            TrialEvaluation(trial, compute_agreement(trial.estimates, request.ratings))
            for trial, _ in experiment.run_trials(method, grid)
        ]
        evaluations += method_evaluations
        best_per_input += [
            _select_best(input_evaluations)
            for _, input_evaluations in groupby(
                method_evaluations, key=lambda evaluation: evaluation.trial.grid_point.input
            )
        ]
        method_result = experiment.build_result(_select_best(method_evaluations).trial)
        notes += request.store_scores(method_result, whole_lexicon=False)
    return Sweep(
        evaluations=evaluations,
        best_per_input=best_per_input,
        best_result=experiment.build_result(_select_best(evaluations).trial),
        notes=[experiment.describe_membership("the threshold"), _SELECTION_BIAS_NOTE, *notes],
    )


@dataclass(frozen=True)
class _Experiment:
    """Clusters the verbs in the frequency `band` together with `lemmas` and their bases."""

    request: ScoringRequest
    fillers: Fillers
    lemmas: Sequence[str]
    band: tuple[int, int]
    probability: Probability
    wordnet: Wordnet | None

    def run_trials(self, method: Method, grid: Grid) -> Iterator[tuple[Trial, LSC | None]]:
        """Yield a trial of `method` for each point of `grid`, with its model if there is data.

        One model per input and cluster count serves all iteration counts and thresholds, so a
        yielded model changes when the iterator advances.
        """
        last_iteration = max(grid.iteration_counts)
        completed_work = 0
        total_work = len(grid.inputs) * sum(grid.cluster_counts) * last_iteration
        for noun_input in grid.inputs:
            pairs = self._count_pairs(method, noun_input)
            for cluster_count in grid.cluster_counts:
                task = TaskName(method.upper(), f"{noun_input}, {cluster_count} clusters")
                self.request.progress(task, completed_work, total_work)
                model = self._create_model(method, pairs, cluster_count)
                for iteration in range(1, last_iteration + 1):
                    if model:
                        model.run_iteration()
                    completed_work += cluster_count
                    self.request.progress(task, completed_work, total_work)
                    if iteration not in grid.iteration_counts:
                        continue
                    for threshold in grid.thresholds:
                        grid_point = GridPoint(noun_input, cluster_count, iteration, threshold)
                        yield self._score_verbs(method, grid_point, model), model

    def build_result(self, trial: Trial) -> MethodResult:
        """Return the scores of `trial` with the parameters under which they are stored."""
        parameters: dict[str, Any] = trial.grid_point._asdict()
        parameters |= {"probability": self.probability, "band": self.band}
        if trial.method is Method.PAC and self.wordnet:
            parameters["wordnet"] = self.wordnet.label
        return MethodResult(
            method=trial.method,
            parameters=parameters,
            estimates=trial.estimates,
            extra_columns=ClusterOverlap._fields,
            extra_cells=trial.overlaps,
        )

    def describe_membership(self, threshold_text: str) -> str:
        """Return a note on the verbs that are clustered, and on the criterion `threshold_text`."""
        min_count, max_count = self.band
        return (
            f"A verb is in a cluster if {_PROBABILITY_FORMULAS[self.probability]} ≥ "
            f"{threshold_text}. Verbs seen {min_count:,} to {max_count:,} times are clustered "
            "with those to be scored and their bases."
        )

    def _count_pairs(self, method: Method, noun_input: NounInput) -> PairCounts:
        verbs = self.request.verbs
        bases = {verbs[lemma].base for lemma in self.lemmas if lemma in verbs}
        lemmas = select_lemmas_in_band(verbs, self.band) | bases | set(self.lemmas)
        pairs = count_pairs(self.fillers, lemmas, noun_input)
        if method is Method.PAC and self.wordnet:
            return pairs.map_nouns(self.wordnet.find_noun)
        return pairs

    def _create_model(self, method: Method, pairs: PairCounts, cluster_count: int) -> LSC | None:
        if not pairs.verbs:
            return None
        if method is Method.PAC and self.wordnet:
            return PAC(pairs, cluster_count, self.request.seed, self.wordnet)
        return LSC(pairs, cluster_count, self.request.seed)

    def _score_verbs(self, method: Method, grid_point: GridPoint, model: LSC | None) -> Trial:
        memberships: dict[str, np.ndarray] = {}
        if model:
            is_member = model.compute_probabilities(self.probability) >= grid_point.threshold
            memberships = dict(zip(model.pairs.verbs, is_member, strict=True))
        verbs = self.request.verbs
        overlaps, estimates = {}, {}
        for lemma in self.lemmas:
            if reason := get_unscorable_reason(lemma, verbs):
                estimates[lemma] = Estimate(reason=reason)
            elif lemma not in memberships or verbs[lemma].base not in memberships:
                estimates[lemma] = Estimate(reason=UnscoredReason.NO_NOUN_IN_INPUT)
            else:
                overlaps[lemma] = _count_overlap(memberships[lemma], memberships[verbs[lemma].base])
                estimates[lemma] = _score_overlap(overlaps[lemma])
        return Trial(method, grid_point, overlaps, estimates)


def _load_experiment(
    request: ScoringRequest,
    settings: ModelSettings,
    wordnet: Wordnet | None,
    extra_lemmas: Sequence[str] = (),
) -> _Experiment:
    request.progress("Reading fillers", 0, 1)
    with request.lexicon.read() as connection:
        fillers = read_fillers(connection)
    request.progress("Reading fillers", 1, 1)
    lemmas = request.lemmas or [
        verb.lemma
        for verb in request.verbs.values()
        if verb.particle and verb.instance_count >= MIN_VERB_COUNT
    ]
    return _Experiment(
        request=request,
        fillers=fillers,
        lemmas=[*lemmas, *extra_lemmas],
        band=settings.band or scale_frequency_band(request.verbs),
        probability=settings.probability,
        wordnet=wordnet,
    )


def _count_overlap(verb_memberships: np.ndarray, base_memberships: np.ndarray) -> ClusterOverlap:
    return ClusterOverlap(
        clusters_verb=int(verb_memberships.sum()),
        clusters_base=int(base_memberships.sum()),
        clusters_both=int((verb_memberships & base_memberships).sum()),
    )


def _score_overlap(overlap: ClusterOverlap) -> Estimate:
    if not overlap.clusters_verb:
        return Estimate(reason=UnscoredReason.BELOW_THRESHOLD)
    return Estimate(score=overlap.clusters_both / overlap.clusters_verb)


def _select_best(evaluations: Iterable[TrialEvaluation]) -> TrialEvaluation:
    """Return the first of `evaluations` with the highest F-score. An undefined one ranks last."""

    def get_f_score(evaluation: TrialEvaluation) -> float:
        f_score = evaluation.agreement.f_score
        return -np.inf if f_score is None else f_score

    return max(evaluations, key=get_f_score)
