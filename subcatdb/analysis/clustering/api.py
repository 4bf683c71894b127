"""The public clustering functions, and the `cluster` command that dispatches to them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from subcatdb.analysis.clustering.features import ProfileCounts, read_profile_counts
from subcatdb.analysis.clustering.hierarchy import (
    Partition,
    cluster_hierarchically,
    partition_by_neighbours,
)
from subcatdb.analysis.clustering.kmeans import (
    MAX_EXACT_POINT_COUNT,
    cluster_with_kmeans,
    estimate_katz_distributions,
)
from subcatdb.analysis.clustering.options import (
    ClusteringMethod,
    Initialisation,
    KMeansOptions,
)
from subcatdb.analysis.clustering.profiles import build_profiles
from subcatdb.analysis.clustering.results import Clusters, Evaluation, label_clusters
from subcatdb.analysis.clustering.selection import Selection, SelectionCriteria, select_verbs
from subcatdb.analysis.counts import FeatureCounts, read_frame_counts, read_vocabulary
from subcatdb.analysis.plots import check_plot_path
from subcatdb.analysis.runs import try_store_run
from subcatdb.arguments import Paths, StrPath, parse_choice, validate_seed
from subcatdb.errors import InputError
from subcatdb.frames import FrameLevel
from subcatdb.messages import Parameter
from subcatdb.progress import Progress, ignore_progress
from subcatdb.result import Result
from subcatdb.storage.documents import read_revision
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.runs import Membership, Run, RunKind
lazy from subcatdb.analysis.clustering.comparison import reproduce_table_1
lazy from subcatdb.analysis.clustering.plots import plot_dendrogram, plot_heatmap
lazy from subcatdb.query_language import list_verbs


class _Job(NamedTuple):
    """The options of a run, and the data that it reads from one revision of the lexicon."""

    lexicon: ReadOnlyLexicon
    revision: str
    criteria: SelectionCriteria
    kmeans: KMeansOptions | None
    seed: int
    selection: Selection
    frame_counts: FeatureCounts
    profile_counts: ProfileCounts | None

    @property
    def method(self) -> ClusteringMethod:
        return ClusteringMethod.KMEANS if self.kmeans else ClusteringMethod.PROFILES


def cluster(
    verbs: Paths | None = None,
    db: LexiconLocation = None,
    *,
    query: str | None = None,
    gold: StrPath | None = None,
    k: int | None = None,
    min_count: int | None = None,
    method: str | None = None,
    level: str | None = None,
    distance: str | None = None,
    start: str | None = None,
    restarts: int | None = None,
    table: bool = False,
    seed: int = 0,
    store: bool = True,
    dendrogram: StrPath | None = None,
    heatmap: StrPath | None = None,
    progress: Progress = ignore_progress,
) -> Clusters | Evaluation:
    """Cluster verbs of the lexicon `db`, with all the options of the `cluster` command.

    Call `cluster_verbs`, or with `gold` call `evaluate_clustering`, or with `gold` and `table`
    call `compare_clustering_methods`. `level`, `distance`, `start` and `restarts` are the fields
    of `KMeansOptions`, and each implies `method="kmeans"`. `dendrogram` and `heatmap` are the
    output paths for `plot_dendrogram` and `plot_heatmap`.
    """
    kmeans = _resolve_kmeans_options(
        method, table, level=level, distance=distance, start=start, restarts=restarts
    )
    _validate_single_source(verbs=verbs, query=query, gold=gold)
    plots = [
        (plot, check_plot_path(path, name))
        for plot, path, name in (
            (plot_dendrogram, dendrogram, "dendrogram"),
            (plot_heatmap, heatmap, "heatmap"),
        )
        if path is not None
    ]
    options: dict[str, Any] = {"k": k, "min_count": min_count, "kmeans": kmeans, "seed": seed}
    if gold is None:
        if table:
            raise InputError(t"{Parameter('table', True)} requires {Parameter('gold')}.")
        clusters = cluster_verbs(verbs, db, query=query, store=store, progress=progress, **options)
        clusters.notes += [plot(clusters, path) for plot, path in plots]
        return clusters
    evaluate = compare_clustering_methods if table else evaluate_clustering
    evaluation = evaluate(gold, db, store=store, progress=progress, **options)
    plot_notes = [plot(evaluation.clusters, path) for plot, path in plots]
    evaluation.notes += plot_notes
    evaluation.clusters.notes += plot_notes
    return evaluation


def cluster_verbs(
    verbs: Paths | None = None,
    db: LexiconLocation = None,
    *,
    query: str | None = None,
    k: int | None = None,
    min_count: int | None = None,
    kmeans: KMeansOptions | None = None,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
) -> Clusters:
    """Group verbs of the lexicon `db` into `k` clusters, and return a row for each verb.

    The verbs are `verbs` (infinitives, or files that list them), those that `query` returns, or
    else the whole lexicon. Verbs with fewer than `min_count` instances are excluded; the default
    is 6 for the whole lexicon and 1 otherwise. `kmeans` selects k-means instead of the default
    method, and `seed` seeds both. With `store`, the run is saved in `db` if that is writable.
    """
    _validate_single_source(verbs=verbs, query=query)
    if kmeans and kmeans.start == Initialisation.GOLD:
        raise InputError(t"{Parameter('start', 'gold')} requires {Parameter('gold')}.")
    criteria = SelectionCriteria(verbs=verbs, query=query, k=k, min_count=min_count)
    job = _prepare_job(db, criteria, kmeans, seed, progress)
    return _finish_job(job, _partition_verbs(job, progress), store)


def evaluate_clustering(
    gold: StrPath,
    db: LexiconLocation = None,
    *,
    k: int | None = None,
    min_count: int | None = None,
    kmeans: KMeansOptions | None = None,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
) -> Evaluation:
    """Cluster the verbs of the file `gold`, and score the clusters against its classes.

    `k` defaults to the number of classes. The other parameters are those of `cluster_verbs`.
    """
    criteria = SelectionCriteria(gold=gold, k=k, min_count=min_count)
    job = _prepare_job(db, criteria, kmeans, seed, progress)
    clusters = _finish_job(job, _partition_verbs(job, progress), store)
    return _build_evaluation(clusters.clustering.score(job.method), clusters)


def compare_clustering_methods(
    gold: StrPath,
    db: LexiconLocation = None,
    *,
    k: int | None = None,
    min_count: int | None = None,
    kmeans: KMeansOptions | None = None,
    seed: int = 0,
    store: bool = True,
    progress: Progress = ignore_progress,
) -> Evaluation:
    """Score k-means on `gold` for each distance and start, as in Table 1 of Roberts et al. (2014).

    The `clusters` of the result, which `store` saves, come from Ward's start and the distance in
    `kmeans`. The other parameters are those of `evaluate_clustering`.
    """
    kmeans = kmeans or KMeansOptions()
    if kmeans.start != Initialisation.WARD:
        raise InputError(
            t"The comparison runs every start; omit {Parameter('start', kmeans.start)}."
        )
    criteria = SelectionCriteria(gold=gold, k=k, min_count=min_count)
    job = _prepare_job(db, criteria, kmeans, seed, progress)
    points = estimate_katz_distributions(job.frame_counts.matrix, job.selection.row_indices)
    table, partition = reproduce_table_1(points, job.selection, kmeans, seed, progress)
    return _build_evaluation(table, _finish_job(job, partition, store))


def _resolve_kmeans_options(method: str | None, table: bool, **fields: Any) -> KMeansOptions | None:
    """Return the `KMeansOptions` for the `fields` that are set, or None for the default method."""
    fields = {name: value for name, value in fields.items() if value is not None}
    kmeans_parameters = [Parameter(name) for name in fields]
    if table:
        kmeans_parameters.append(Parameter("table", True))
        if "start" in fields:
            raise InputError(
                t"{Parameter('table', True)} runs every start; omit {Parameter('start')}."
            )
    if method is None:
        return KMeansOptions(**fields) if kmeans_parameters else None
    if parse_choice(ClusteringMethod, method, "method") is ClusteringMethod.KMEANS:
        return KMeansOptions(**fields)
    if kmeans_parameters:
        raise InputError(
            t"{kmeans_parameters[0]} requires {Parameter('method', 'kmeans')}, got {method}"
        )
    return None


def _validate_single_source(**sources: object) -> None:
    parameters = [Parameter(name) for name, source in sources.items() if source is not None]
    if len(parameters) > 1:
        raise InputError(t"{parameters[0]} and {parameters[1]} are mutually exclusive; pass one.")


def _prepare_job(
    db: LexiconLocation,
    criteria: SelectionCriteria,
    kmeans: KMeansOptions | None,
    seed: int,
    progress: Progress,
) -> _Job:
    validate_seed(seed)
    lexicon = resolve_lexicon(db)
    if criteria.query is not None:
        criteria = criteria._replace(verbs=list_verbs(criteria.query, lexicon))
    level = FrameLevel(kmeans.level) if kmeans else FrameLevel.FRAME
    progress("Reading the counts", 0, None)
    with lexicon.read() as connection:
        vocabulary = read_vocabulary(connection)
        job = _Job(
            lexicon=lexicon,
            revision=read_revision(connection),
            criteria=criteria,
            kmeans=kmeans,
            seed=int(seed),
            selection=select_verbs(vocabulary, criteria),
            frame_counts=read_frame_counts(connection, vocabulary, level),
            profile_counts=None if kmeans else read_profile_counts(connection, vocabulary),
        )
    progress("Reading the counts", 1, 1)
    return job


def _partition_verbs(job: _Job, progress: Progress) -> Partition:
    selection = job.selection
    if job.kmeans:
        points = estimate_katz_distributions(job.frame_counts.matrix, selection.row_indices)
        progress("Clustering", 0, None)
        return cluster_with_kmeans(points, selection, job.kmeans, job.seed, progress)
    assert job.profile_counts is not None
    points = build_profiles(job.profile_counts, selection.row_indices, job.seed, progress)
    progress("Clustering", 0, None)
    return cluster_hierarchically(points, selection.counts, selection.k, partition_by_neighbours)


def _finish_job(job: _Job, partition: Partition, store: bool) -> Clusters:
    """Name the clusters of `partition`, add the notes of `job`, and optionally `store` the run."""
    selection = job.selection
    clustering = label_clusters(selection, partition, job.frame_counts)
    notes = [*job.lexicon.notes, *selection.notes]
    if clustering.cluster_count != selection.k:
        notes.append(f"K-means ended with {clustering.cluster_count} clusters, not {selection.k}.")
    if job.kmeans and len(selection.lemmas) > MAX_EXACT_POINT_COUNT:
        notes.append(
            f"With more than {MAX_EXACT_POINT_COUNT} verbs, Ward's start and the candidate "
            "centroids are computed with the Hellinger distance."
        )
    clusters = clustering.to_result(notes)
    if store:
        clusters.notes.append(_store_clusters(job, clusters))
    return clusters


def _store_clusters(job: _Job, clusters: Clusters) -> str:
    """Store `clusters` with the parameters of `job`, and return a note on the outcome."""
    criteria = job.criteria
    parameters = {
        **(asdict(job.kmeans) if job.kmeans else {}),
        "k": job.selection.k,
        "min_count": job.selection.min_count,
        "query": criteria.query,
        "gold": criteria.gold and Path(criteria.gold).name,
    }
    run = Run(
        kind=RunKind.CLUSTER,
        method=job.method.value,
        parameters={name: value for name, value in parameters.items() if value is not None},
        seed=job.seed,
        whole_lexicon=criteria.is_whole_lexicon,
        revision=job.revision,
    )
    memberships = [Membership(row["lemma"], row["cluster"], row["name"]) for row in clusters]
    return try_store_run(job.lexicon, run, memberships)


def _build_evaluation(scores: Result, clusters: Clusters) -> Evaluation:
    notes = scores.notes + clusters.notes
    return Evaluation(scores.columns, scores.rows, notes=notes, clusters=clusters)
