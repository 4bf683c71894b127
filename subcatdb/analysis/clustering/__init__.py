"""Semantic verb classes, induced from the frames and fillers of a lexicon."""

lazy from subcatdb.analysis.clustering.api import (
    cluster,
    cluster_verbs,
    compare_clustering_methods,
    evaluate_clustering,
)
lazy from subcatdb.analysis.clustering.options import (
    ClusteringMethod,
    Divergence,
    Initialisation,
    KMeansOptions,
)
lazy from subcatdb.analysis.clustering.plots import plot_dendrogram, plot_heatmap
lazy from subcatdb.analysis.clustering.results import Clusters, Evaluation

__all__ = [
    "ClusteringMethod",
    "Clusters",
    "Divergence",
    "Evaluation",
    "Initialisation",
    "KMeansOptions",
    "cluster",
    "cluster_verbs",
    "compare_clustering_methods",
    "evaluate_clustering",
    "plot_dendrogram",
    "plot_heatmap",
]
