"""The public functions of the compositionality analysis, and the command that selects one."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict, Unpack

from subcatdb.analysis.compositionality import combined, experiments, explanations, reports
from subcatdb.analysis.compositionality.estimates import MethodResult
from subcatdb.analysis.compositionality.request import (
    ScoringRequest,
    load_request,
    parse_lemma,
    parse_lemmas,
)
from subcatdb.analysis.compositionality.settings import (
    Method,
    ModelOptions,
    ModelSettings,
    make_method_required_error,
    parse_model_settings,
    parse_sweep_settings,
)
from subcatdb.analysis.plots import check_plot_path
from subcatdb.arguments import StrPath, validate_integer
from subcatdb.entries.suggestions import check_lemmas
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.morphology import PARTICLES, is_known
from subcatdb.progress import Progress, ignore_progress
from subcatdb.result import Result
from subcatdb.storage.location import LexiconLocation, resolve_lexicon


class _VerbSelection(TypedDict):
    verbs: list[str]
    verb_file: StrPath | None
    query: str | None


class _RunArguments(TypedDict):
    plot: StrPath | None
    seed: int
    store: bool
    progress: Progress


def compositionality(
    verbs: str | Iterable[str] = (),
    db: LexiconLocation = None,
    *,
    verb_file: StrPath | None = None,
    query: str | None = None,
    particle: str | None = None,
    gold: StrPath | None = None,
    plot: StrPath | None = None,
    every: bool = False,
    method: str | None = None,
    sweep: bool = False,
    show_cluster: str | int | None = None,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
    **options: Unpack[ModelOptions],
) -> Result:
    """Run the command `subcatdb compositionality`, by calling the first function that applies.

    - With `particle`: `describe_particle`.
    - With `sweep`: `sweep_settings`.
    - With `show_cluster`: `get_latent_cluster`.
    - With `gold` and no `verbs`, `verb_file`, `query` or `every`: `evaluate_compositionality`.
    - Otherwise: `score_particle_verbs`.

    A single string in `verbs` may also be a file name, for `verb_file`, or a `particle`.
    """
    selection, particle = _interpret_verbs(verbs, verb_file, query, particle)
    run = _RunArguments(plot=plot, seed=seed, store=store, progress=progress)
    if particle is not None:
        _reject_arguments("particle", **selection, gold=gold, plot=plot, method=method)
        _reject_arguments("particle", sweep=sweep, show_cluster=show_cluster, **options)
        return describe_particle(particle, db)
    if sweep:
        _reject_arguments("sweep", **selection, show_cluster=show_cluster)
        gold = _require_gold(gold, "sweep")
        return sweep_settings(gold, db, every=every, method=method, **run, **options)
    method = method or Method.COMBINED
    if show_cluster is not None:
        _reject_arguments("show_cluster", plot=plot)
        return get_latent_cluster(
            show_cluster,
            db,
            **selection,
            gold=gold,
            method=method,
            seed=seed,
            progress=progress,
            **options,
        )
    if gold and not every and not any(map(_is_given, selection.values())):
        return evaluate_compositionality(gold, db, method=method, **run, **options)
    return score_particle_verbs(
        **selection, db=db, gold=gold, every=every, method=method, **run, **options
    )


def score_particle_verbs(
    verbs: str | Iterable[str] = (),
    db: LexiconLocation = None,
    *,
    verb_file: StrPath | None = None,
    query: str | None = None,
    gold: StrPath | None = None,
    plot: StrPath | None = None,
    every: bool = False,
    method: str = Method.COMBINED,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
    **options: Unpack[ModelOptions],
) -> Result:
    """Score how much of its base's meaning each particle verb in `db` keeps, from 0 to 1.

    The rows are `verbs`, the verbs in `verb_file` and those that `query` finds. Without any of
    these, they are the verbs rated in `gold`, or else all scored particle verbs; `every` adds the
    unscored ones. `gold` adds a column of ratings, and `plot` names a file for a scatter plot of
    the scores against them. `options` configure the `method` "lsc" or "pac". The run uses `seed`
    and, with `store`, is stored in the lexicon.
    """
    settings = parse_model_settings(method, options)
    if plot:
        _require_gold(gold, "plot")
        check_plot_path(plot, "plot")
    request = load_request(
        db,
        verbs=verbs,
        verb_file=verb_file,
        query=query,
        gold=gold,
        seed=seed,
        store=store,
        progress=progress,
    )
    method_result = _run_method(request, settings, plot)
    result = reports.build_verb_table(request, method_result, include_unscored=every)
    has_only_named_verbs = request.named_lemmas and request.named_lemmas == request.selected_lemmas
    if method_result.method is Method.COMBINED and has_only_named_verbs:
        result = explanations.add_explanations(result, request)
    return _prepend_notes(result, request.notes)


def evaluate_compositionality(
    gold: StrPath,
    db: LexiconLocation = None,
    *,
    plot: StrPath | None = None,
    method: str = Method.COMBINED,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
    **options: Unpack[ModelOptions],
) -> Result:
    """Return one row with the agreement between the scores in `db` and the ratings in `gold`.

    `plot`, `method`, `seed`, `store` and `options` are as for `score_particle_verbs`.
    """
    settings = parse_model_settings(method, options)
    if plot:
        check_plot_path(plot, "plot")
    request = load_request(db, gold=gold, seed=seed, store=store, progress=progress)
    result = reports.build_agreement_table(request.ratings, _run_method(request, settings, plot))
    return _prepend_notes(result, request.notes)


def describe_particle(particle: str, db: LexiconLocation = None) -> Result:
    """Count the valency changes between the verbs with `particle` in `db` and their bases."""
    lexicon = resolve_lexicon(db)
    with lexicon.read() as connection:
        result = explanations.count_particle_changes(connection, parse_lemma(particle))
    return _prepend_notes(result, lexicon.notes)


def sweep_settings(
    gold: StrPath,
    db: LexiconLocation = None,
    *,
    plot: StrPath | None = None,
    every: bool = False,
    method: str | None = None,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
    **options: Unpack[ModelOptions],
) -> Result:
    """Evaluate a grid of settings on the ratings in `gold`, and return the best for each input.

    `method` is "lsc", "pac" or None for both. The grid is the paper's, except where `options`
    gives other values. `every` returns all settings. `plot` names a file for a scatter plot of
    the best one. With `store`, each method's best run is stored in `db`.
    """
    settings = parse_sweep_settings(method, options)
    if plot:
        check_plot_path(plot, "plot")
    request = load_request(db, gold=gold, seed=seed, store=store, progress=progress)
    sweep = experiments.run_sweep(request, settings)
    if plot:
        reports.plot_scores(plot, sweep.best_result, request.ratings)
    return _prepend_notes(reports.build_sweep_table(sweep, include_all=every), request.notes)


def get_latent_cluster(
    show_cluster: str | int,
    db: LexiconLocation = None,
    *,
    verbs: str | Iterable[str] = (),
    verb_file: StrPath | None = None,
    query: str | None = None,
    gold: StrPath | None = None,
    method: str = Method.LSC,
    seed: int = 0,
    progress: Progress = ignore_progress,
    **options: Unpack[ModelOptions],
) -> Result:
    """Train `method`, "lsc" or "pac", on `db` and return the top verbs and nouns of one cluster.

    `show_cluster` is a cluster number, from 1, or a verb whose most probable cluster is returned.
    `verbs`, `verb_file`, `query`, `gold`, `seed` and `options` determine the model as they do for
    `score_particle_verbs`. The run is not stored.
    """
    settings = parse_model_settings(method, options)
    if settings is None:
        raise make_method_required_error("show_cluster")
    cluster = _parse_cluster(show_cluster, settings)
    request = load_request(
        db,
        verbs=verbs,
        verb_file=verb_file,
        query=query,
        gold=gold,
        seed=seed,
        store=False,
        progress=progress,
    )
    extra_lemmas = [cluster] if isinstance(cluster, str) else []
    with request.lexicon.read() as connection:
        check_lemmas(connection, extra_lemmas)
    model, method_result = experiments.train_model(request, settings, extra_lemmas)
    result = reports.build_cluster_table(model, cluster)
    return _prepend_notes(result, [*request.notes, *method_result.notes])


def _run_method(
    request: ScoringRequest, settings: ModelSettings | None, plot: StrPath | None
) -> MethodResult:
    if settings is None:
        method_result = combined.load_or_compute_scores(request)
    else:
        _, method_result = experiments.train_model(request, settings)
        method_result.notes += request.store_scores(method_result, whole_lexicon=not request.lemmas)
    if plot:
        reports.plot_scores(plot, method_result, request.ratings)
    return method_result


def _interpret_verbs(
    verbs: str | Iterable[str], verb_file: StrPath | None, query: str | None, particle: str | None
) -> tuple[_VerbSelection, str | None]:
    """Return the selection and the particle, moving a file name or particle out of `verbs`."""
    words = [verbs] if isinstance(verbs, str) else list(verbs or ())
    if verb_file is None and len(words) == 1 and Path(words[0]).suffix:
        verb_file = words.pop()
    match parse_lemmas(words):
        case []:
            words = []
        case [lemma] if particle is None and lemma in PARTICLES and not is_known(lemma):
            words, particle = [], lemma
    return _VerbSelection(verbs=words, verb_file=verb_file, query=query), particle


def _parse_cluster(show_cluster: str | int, settings: ModelSettings) -> str | int:
    """Return `show_cluster` as a lemma or as a valid cluster number."""
    if isinstance(show_cluster, str) and not show_cluster.isdecimal():
        return parse_lemma(show_cluster)
    (grid,) = settings.grids.values()
    validate_integer("show_cluster", int(show_cluster), 1, grid.cluster_counts[0])
    return int(show_cluster)


def _is_given(argument: object) -> bool:
    return argument is not None and argument is not False and argument != []


def _reject_arguments(parameter_name: str, **arguments: object) -> None:
    for name, argument in arguments.items():
        if _is_given(argument):
            raise InputError(
                t"{Parameter(parameter_name)} cannot be combined with {Parameter(name)}."
            )


def _require_gold(gold: StrPath | None, parameter_name: str) -> StrPath:
    if not gold:
        raise InputError(
            t"{Parameter(parameter_name)} requires a file of ratings: pass {Parameter('gold')}."
        )
    return gold


def _prepend_notes(result: Result, notes: Iterable[str]) -> Result:
    result.notes[:0] = notes
    return result
