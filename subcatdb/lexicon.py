"""The handle through which Python programs use a lexicon."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from subcatdb.arguments import Paths, StrPath
from subcatdb.progress import Progress
from subcatdb.result import Result
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.location import resolve_database, resolve_lexicon
lazy from subcatdb import corrections, entries, query_language
lazy from subcatdb.analysis import clustering, compositionality
lazy from subcatdb.analysis.clustering import Clusters, Evaluation, KMeansOptions
lazy from subcatdb.analysis.compositionality.settings import ModelOptions
lazy from subcatdb.pipeline.ingest import ingest
lazy from subcatdb.pipeline.merge import merge
lazy from subcatdb.pipeline.remove import remove
lazy from subcatdb.pipeline.summary import IngestSummary
lazy from subcatdb.releases.diff import diff
lazy from subcatdb.releases.export import export
lazy from subcatdb.storage.info import info


class AdditionOptions(TypedDict, total=False):
    """The keyword arguments that `subcatdb.ingest` and `subcatdb.merge` share."""

    dedupe: bool
    if_changed: str
    progress: Progress


class MergeOptions(AdditionOptions, total=False):
    """The keyword arguments of `subcatdb.merge`."""

    if_conflict: str


class IngestOptions(AdditionOptions, total=False):
    """The keyword arguments of `subcatdb.ingest`."""

    input_format: str | None
    encoding: str | None
    text_column: str | None
    corpus_column: str | None
    parser: str | None
    model: StrPath | None
    labeller: StrPath | None
    relabel: bool
    jobs: int | None
    scheduler: str | None
    commit_every: float


class ExportOptions(TypedDict, total=False):
    """The keyword arguments of `subcatdb.export`."""

    form: str | None
    query: str | None
    min_count: int
    significant: bool
    max_fillers: int | None
    sentences: bool
    compact: bool
    title: str | None
    version: str | None
    description: str | None
    licence: str | None
    authors: Sequence[str]
    sources: Sequence[str]
    overwrite: bool
    progress: Progress


class RunOptions(TypedDict, total=False):
    """The random `seed` of an analysis, whether to `store` its result, and a progress callback."""

    seed: int
    store: bool
    progress: Progress


class ClusteringOptions(RunOptions, total=False):
    """The cluster count `k`, the `min_count` of a verb, and `kmeans` for the paper's method."""

    k: int | None
    min_count: int | None
    kmeans: KMeansOptions | None


class Lexicon(os.PathLike[str]):
    """A lexicon file or release, as returned by `open_lexicon`.

    It holds no connection between calls, so it does not need to be closed.
    """

    def __init__(self, storage: ReadOnlyLexicon) -> None:
        self._storage = storage

    @property
    def path(self) -> Path:
        """The lexicon's file or directory."""
        return self._storage.path

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Lexicon({str(self.path)!r})"

    def query(self, text: str) -> Result:
        """Run `text`, a query in the query language."""
        return query_language.query(text, self._storage)

    def sql(self, statement: str, *, write: bool = False) -> Result:
        """Run the SQL `statement`. `write` allows changes to the lexicon and access to files."""
        return query_language.sql(statement, self._storage, write)

    def get_entry(
        self, lemma: str, *, all_frames: bool = False, frames: bool = False
    ) -> entries.Entry:
        """Return the dictionary entry of `lemma`. `all_frames` and `frames` are as for `show`."""
        return entries.show(lemma, self._storage, all_frames, frames)

    def list_corpora(self) -> Result:
        """Return the size of each subcorpus."""
        return info(self._storage)

    def list_documents(self) -> Result:
        """Return the size and the ingest settings of each document."""
        return info(self._storage, documents=True)

    def list_skips(self) -> Result:
        """Return the document, line and reason of each skipped sentence."""
        return info(self._storage, skips=True)

    def ingest(
        self, paths: Paths, corpus: str | None = None, **options: Unpack[IngestOptions]
    ) -> IngestSummary:
        """Add the text or treebanks in `paths` to the subcorpus `corpus`."""
        return ingest(paths, self._storage, corpus, **options)

    def merge(self, sources: Paths, **options: Unpack[MergeOptions]) -> Result:
        """Add the documents of the lexicons `sources`."""
        return merge(sources, self._storage, **options)

    def remove(self, names: Paths = (), *, corpus: str | None = None) -> Result:
        """Remove the corpora or documents `names`, or all of `corpus`."""
        return remove(names, self._storage, corpus=corpus)

    def correct_instances(
        self,
        where: str,
        *,
        lemma: str | None = None,
        frame: str | None = None,
        pattern: str | None = None,
        sense: str | None = None,
        note: str | None = None,
        dry_run: bool = False,
    ) -> Result:
        """Set the `lemma`, `frame`, `pattern` or `sense` of the instances that satisfy `where`."""
        arguments = {"lemma": lemma, "frame": frame, "pattern": pattern, "sense": sense}
        values = {name: value for name, value in arguments.items() if value is not None}
        return corrections.correct_instances(
            where, self._storage, values=values, note=note, dry_run=dry_run
        )

    def reject_instances(
        self, where: str, *, note: str | None = None, dry_run: bool = False
    ) -> Result:
        """Remove the instances that satisfy `where` from all counts."""
        return corrections.correct_instances(
            where, self._storage, reject=True, note=note, dry_run=dry_run
        )

    def apply_corrections(
        self,
        file: StrPath,
        *,
        note: str | None = None,
        if_conflict: str = "refuse",
        dry_run: bool = False,
    ) -> Result:
        """Apply `file`, which has edited examples or saved corrections."""
        return corrections.apply_file(
            file, self._storage, note=note, if_conflict=if_conflict, dry_run=dry_run
        )

    def undo_corrections(
        self, correction_ids: int | Iterable[int], *, dry_run: bool = False
    ) -> Result:
        """Undo the corrections `correction_ids`."""
        return corrections.undo_corrections(correction_ids, self._storage, dry_run=dry_run)

    def list_corrections(self) -> Result:
        """Return the condition, changes, note and number of instances of each correction."""
        return corrections.list_corrections(self._storage)

    def save_corrections(self, target: StrPath, *, overwrite: bool = False) -> Result:
        """Write the corrections to `target`, for `apply_corrections`."""
        return corrections.save_corrections(target, self._storage, overwrite=overwrite)

    def save_gold(self, target: StrPath, *, overwrite: bool = False) -> Result:
        """Write the corrected sentences to `target`, for `subcatdb.evaluate`."""
        return corrections.save_gold(target, self._storage, overwrite=overwrite)

    def export(self, target: StrPath, **options: Unpack[ExportOptions]) -> Result:
        """Write a release to `target`."""
        return export(target, self._storage, **options)

    def diff(self, new: StrPath, *, min_count: int = 1, alpha: float = 0.05) -> Result:
        """Return what `new` gained, lost and shifted, at the false discovery rate `alpha`."""
        return diff(self._storage, new, min_count=min_count, alpha=alpha)

    def cluster_verbs(
        self,
        verbs: Paths | None = None,
        *,
        query: str | None = None,
        **options: Unpack[ClusteringOptions],
    ) -> Clusters:
        """Cluster `verbs`, the verbs that `query` returns, or by default the whole lexicon."""
        return clustering.cluster_verbs(verbs, self._storage, query=query, **options)

    def evaluate_clustering(
        self, gold: StrPath, **options: Unpack[ClusteringOptions]
    ) -> Evaluation:
        """Cluster the verbs of the file `gold`, and score the clusters against its classes."""
        return clustering.evaluate_clustering(gold, self._storage, **options)

    def compare_clustering_methods(
        self, gold: StrPath, **options: Unpack[ClusteringOptions]
    ) -> Evaluation:
        """Reproduce Table 1 of Roberts et al. on the classes in the file `gold`."""
        return clustering.compare_clustering_methods(gold, self._storage, **options)

    def score_particle_verbs(
        self,
        verbs: str | Iterable[str] = (),
        *,
        query: str | None = None,
        method: str = "combined",
        seed: int = 0,
        store: bool = True,
        **options: Unpack[ModelOptions],
    ) -> Result:
        """Score the compositionality of `verbs`, those that `query` returns, or all of them."""
        return compositionality.score_particle_verbs(
            verbs, self._storage, query=query, method=method, seed=seed, store=store, **options
        )

    def evaluate_compositionality(
        self,
        gold: StrPath,
        *,
        method: str = "combined",
        seed: int = 0,
        store: bool = True,
        **options: Unpack[ModelOptions],
    ) -> Result:
        """Correlate the scores of `method` with the ratings in the file `gold`."""
        return compositionality.evaluate_compositionality(
            gold, self._storage, method=method, seed=seed, store=store, **options
        )

    def sweep_settings(
        self,
        gold: StrPath,
        *,
        method: str | None = None,
        seed: int = 0,
        store: bool = True,
        **options: Unpack[ModelOptions],
    ) -> Result:
        """Evaluate each setting of LSC and PAC, or only of `method`, on the ratings in `gold`."""
        return compositionality.sweep_settings(
            gold, self._storage, method=method, seed=seed, store=store, **options
        )

    def get_latent_cluster(
        self,
        verb_or_number: str | int,
        *,
        method: str = "lsc",
        seed: int = 0,
        **options: Unpack[ModelOptions],
    ) -> Result:
        """Return the LSC or PAC cluster of `verb_or_number`."""
        return compositionality.get_latent_cluster(
            verb_or_number, self._storage, method=method, seed=seed, **options
        )

    def describe_particle(self, particle: str) -> Result:
        """Return the frame changes that are typical of `particle`."""
        return compositionality.describe_particle(particle, self._storage)


def open_lexicon(path: StrPath | None = None, *, create: bool = False) -> Lexicon:
    """Open the lexicon file or release at `path`.

    The default is `$SUBCATDB`, then `lexicon.duckdb`, then the bundled lexicon. With `create`, the
    file need not exist; the first `ingest` or `merge` writes it.
    """
    storage = resolve_database(path) if create else resolve_lexicon(path)
    if not create or storage.path.exists():
        with storage.read():  # Report a missing or invalid file here, not at the first query.
            pass
    return Lexicon(storage)
