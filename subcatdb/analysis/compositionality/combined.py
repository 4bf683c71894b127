"""The default method: predicts each verb's rating from signals that the lexicon provides."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from subcatdb.analysis.compositionality.estimates import (
    Estimate,
    MethodResult,
    UnscoredReason,
    get_unscorable_reason,
)
from subcatdb.analysis.compositionality.evidence import read_evidence
from subcatdb.analysis.compositionality.regression import (
    EvidenceKind,
    compute_model_checksum,
    load_models,
)
from subcatdb.analysis.compositionality.request import ScoringRequest
from subcatdb.analysis.compositionality.settings import Method
from subcatdb.analysis.compositionality.signals import measure_signals
from subcatdb.storage.sql import Connection, fetch_rows, list_view_names

MIN_PARTICLE_VERB_COUNT = 5
"""The signals compare a verb with the other particle verbs, so a lexicon needs this many."""

_CURRENT_RUNS_SQL = """
SELECT run_id, parameters FROM runs
WHERE kind = 'compositionality' AND method = 'combined' AND seed = $1 AND NOT stale
"""
_RUN_SCORES_SQL = "SELECT lemma, score, low, high FROM compositionality WHERE run_id = $1"


class _StoredRun(NamedTuple):
    run_id: int
    estimates: dict[str, Estimate]


def load_or_compute_scores(request: ScoringRequest) -> MethodResult:
    """Score all particle verbs in the lexicon of `request`, reusing a matching stored run."""
    particle_verbs = _list_particle_verbs(request)
    has_sentences = request.lexicon.has_sentences
    with request.lexicon.read() as connection:
        if stored_run := _find_stored_run(connection, request.seed):
            method_result = _build_result(request, stored_run.estimates)
            method_result.notes.append(f"From stored run {stored_run.run_id}.")
            return method_result
        # Reporting that *verstehen* has no particle must not take a whole run.
        is_unnecessary = request.lemmas and set(request.lemmas).isdisjoint(particle_verbs)
        if is_unnecessary or len(particle_verbs) < MIN_PARTICLE_VERB_COUNT:
            return _build_result(request, {})
        evidence = read_evidence(connection, request.verbs, has_sentences, request.progress)
    lemmas, signals = measure_signals(evidence, request.seed, request.progress)
    models = load_models(EvidenceKind.SENTENCES if has_sentences else EvidenceKind.COUNTS)
    estimates = (Estimate(*values) for values in models.predict(signals).T.tolist())
    method_result = _build_result(request, dict(zip(lemmas, estimates, strict=True)))
    if not has_sentences:
        method_result.notes.append("Scored without context words: the release has no sentences.")
    method_result.notes += request.store_scores(method_result, whole_lexicon=True)
    return method_result


def get_run_parameters() -> dict[str, str]:
    """Return the parameters of a run. A stored run is reused only if it has exactly these."""
    return {"model": compute_model_checksum()}


def _find_stored_run(connection: Connection, seed: int) -> _StoredRun | None:
    if not {"runs", "compositionality"} <= list_view_names(connection):
        return None
    for run_id, parameters in fetch_rows(connection, _CURRENT_RUNS_SQL, [seed]):
        estimates = {
            lemma: Estimate(score=score, low=low, high=high)
            for lemma, score, low, high in fetch_rows(connection, _RUN_SCORES_SQL, [run_id])
        }
        if estimates and json.loads(parameters) == get_run_parameters():
            return _StoredRun(run_id, estimates)
    return None


def _build_result(request: ScoringRequest, scored: Mapping[str, Estimate]) -> MethodResult:
    """Extend `scored` with a reason for each other particle verb and each requested lemma."""
    reasons = {
        lemma: get_unscorable_reason(lemma, request.verbs)
        for lemma in [*_list_particle_verbs(request), *request.lemmas]
    }
    lemmas_without_base = [
        lemma
        for lemma in request.selected_lemmas
        if lemma in scored and reasons[lemma] is UnscoredReason.UNKNOWN_BASE
    ]
    method_result = MethodResult(
        method=Method.COMBINED,
        parameters=get_run_parameters(),
        estimates={
            lemma: scored.get(lemma) or Estimate(reason=reason or UnscoredReason.TOO_FEW_VERBS)
            for lemma, reason in reasons.items()
        },
        extra_columns=("low", "high"),
        extra_cells={lemma: (estimate.low, estimate.high) for lemma, estimate in scored.items()},
    )
    if lemmas_without_base:
        method_result.notes.append(
            "Scored without a comparison, because the base is not in the lexicon: "
            f"{', '.join(lemmas_without_base)}."
        )
    return method_result


def _list_particle_verbs(request: ScoringRequest) -> list[str]:
    return [verb.lemma for verb in request.verbs.values() if verb.particle]
