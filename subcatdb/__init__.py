"""A lexicon of German verbs and their subcategorisation frames.

`open_lexicon` returns a handle with a method for each operation, and every command also has a
function of the same name. The imports are lazy, so that a query does not load a tagger.
"""

from subcatdb.errors import DatabaseError, InputError, ModelError, QueryError, SubcatdbError
from subcatdb.result import Result
lazy from subcatdb.analysis.clustering.api import cluster
lazy from subcatdb.analysis.clustering.options import KMeansOptions
lazy from subcatdb.analysis.clustering.plots import plot_dendrogram, plot_heatmap
lazy from subcatdb.analysis.compositionality.scoring import compositionality
lazy from subcatdb.cli.shell import repl
lazy from subcatdb.corrections import correct
lazy from subcatdb.entries import Entry, show
lazy from subcatdb.lexicon import Lexicon, open_lexicon
lazy from subcatdb.pipeline.ingest import ingest
lazy from subcatdb.pipeline.merge import merge
lazy from subcatdb.pipeline.remove import remove
lazy from subcatdb.pipeline.tag import tag
lazy from subcatdb.query_language import query, sql
lazy from subcatdb.releases.diff import diff
lazy from subcatdb.releases.export import export
lazy from subcatdb.storage.info import info
lazy from subcatdb.tagging.labeller import EdgeLabeller
lazy from subcatdb.training.evaluation import evaluate
lazy from subcatdb.training.trainer import train

__all__ = [
    "DatabaseError",
    "EdgeLabeller",
    "Entry",
    "InputError",
    "KMeansOptions",
    "Lexicon",
    "ModelError",
    "QueryError",
    "Result",
    "SubcatdbError",
    "cluster",
    "compositionality",
    "correct",
    "diff",
    "evaluate",
    "export",
    "info",
    "ingest",
    "merge",
    "open_lexicon",
    "plot_dendrogram",
    "plot_heatmap",
    "query",
    "remove",
    "repl",
    "show",
    "sql",
    "tag",
    "train",
]
