"""Plots a clustering as a dendrogram or a heat map."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
lazy from matplotlib.axes import Axes
lazy from matplotlib.collections import QuadMesh
lazy from matplotlib.colors import PowerNorm
lazy from matplotlib.figure import Figure
lazy from matplotlib.ticker import PercentFormatter

from subcatdb.analysis.clustering.hierarchy import build_euclidean_linkage
from subcatdb.analysis.clustering.results import (
    Clusters,
    LabelledClustering,
    compute_cluster_distributions,
)
from subcatdb.analysis.matrices import compute_centroids, make_indicator_matrix, normalise_rows_l1
from subcatdb.analysis.plots import check_plot_path, create_figure, save_figure
from subcatdb.arguments import StrPath

MAX_ROW_COUNT = 300
"""With more verbs than this, a plot has a row for each cluster instead."""

_MAX_FRAME_COUNT = 45
_MIN_PEAK_SHARE = 0.05
_VERBS_PER_CLUSTER_ROW = 3
_DENDROGRAM_WIDTH_INCHES = 9
_COLUMN_WIDTH_INCHES = 0.2
_ROW_HEIGHT_INCHES = 0.16
_FONT_SIZE_POINTS = 8
_DOTS_PER_INCH = 120
_CLUSTER_COLOURS = ("#0072b2", "#d55e00", "#007f5c", "#a84f86")


class _PlotRows(NamedTuple):
    """The rows of a plot, each with a caption and the label of its cluster."""

    captions: list[str]
    labels: np.ndarray
    is_per_verb: bool


def plot_dendrogram(clusters: Clusters, path: StrPath) -> str:
    """Write the dendrogram of `clusters` to `path` (PNG, SVG or PDF), and return a note on it."""
    path = check_plot_path(path, "path")
    clustering = clusters.clustering
    rows = _build_rows(clustering)
    points, linkage = clustering.partition.points, clustering.partition.linkage
    if not rows.is_per_verb:
        members = make_indicator_matrix(clustering.partition.labels)
        points, linkage = compute_centroids(points, members)[: len(rows.captions)], None
    if len(points) < 2:
        return f"{path} was not drawn: there is only one cluster."
    if linkage is None:
        linkage = build_euclidean_linkage(points)
    leaves = hierarchy.dendrogram(linkage, no_plot=True)["leaves"]
    colours = _assign_colours(rows.labels[leaves])
    # An inner node belongs to a cluster only if both of its children do.
    node_labels = rows.labels.tolist()
    for left, right in linkage[:, :2].astype(int):
        node_labels.append(node_labels[left] if node_labels[left] == node_labels[right] else None)

    figure, axes = _create_axes(_DENDROGRAM_WIDTH_INCHES, len(leaves))
    hierarchy.dendrogram(
        linkage,
        ax=axes,
        orientation="left",
        no_labels=True,
        link_color_func=lambda node: colours.get(node_labels[node], "grey"),
    )
    axes.invert_yaxis()
    axes.yaxis.tick_right()
    # SciPy places the leaves at 5, 15, 25 and so on.
    _set_row_ticks(axes, clustering, rows, leaves, 5 + 10 * np.arange(len(leaves)))
    axes.tick_params(axis="y", length=0, labelcolor="black")
    for tick_label, leaf in zip(axes.get_yticklabels(), leaves, strict=True):
        tick_label.set_color(colours[rows.labels[leaf]])
    axes.set_xlabel("distance at which clusters join", fontsize=_FONT_SIZE_POINTS)
    axes.spines[["left", "right", "top"]].set_visible(False)
    return _save_plot(figure, path, clustering, rows)


def plot_heatmap(clusters: Clusters, path: StrPath) -> str:
    """Write the frame shares of `clusters` to `path` (PNG, SVG or PDF), and return a note on it."""
    path = check_plot_path(path, "path")
    clustering = clusters.clustering
    rows = _build_rows(clustering)
    counts = clustering.frame_counts.matrix[clustering.selection.row_indices]
    if rows.is_per_verb:
        row_order = clustering.sort_verb_indices()
        shares = normalise_rows_l1(counts)[row_order]
    else:
        row_order = list(range(len(rows.captions)))
        shares = compute_cluster_distributions(counts, clustering.partition.labels)[row_order]
    columns = _select_frame_columns(clustering, rows, shares)
    frames = [clustering.frame_counts.features[column] for column in columns]

    figure, axes = _create_axes(_COLUMN_WIDTH_INCHES * len(frames) + 1, len(row_order))
    mesh = axes.pcolormesh(shares[:, columns].toarray(), cmap="Blues", norm=PowerNorm(0.6, 0, 1))
    axes.invert_yaxis()
    _set_row_ticks(axes, clustering, rows, row_order, 0.5 + np.arange(len(row_order)))
    axes.set_xticks(0.5 + np.arange(len(frames)), frames, rotation=90, parse_math=False)
    axes.tick_params(length=0, labeltop=True)
    if rows.is_per_verb:
        cluster_boundaries = 1 + np.flatnonzero(np.diff(rows.labels[row_order]))
        axes.hlines(cluster_boundaries, 0, len(frames), color="grey", linewidth=0.5)
    _add_colour_bar(figure, axes, mesh)
    return _save_plot(figure, path, clustering, rows)


def _build_rows(clustering: LabelledClustering) -> _PlotRows:
    lemmas, labels = clustering.selection.lemmas, clustering.partition.labels
    if len(lemmas) <= MAX_ROW_COUNT:
        return _PlotRows(lemmas, labels, is_per_verb=True)
    lemmas_by_cluster: list[list[str]] = [[] for _ in range(clustering.cluster_count)]
    for index in clustering.sort_verb_indices():
        lemmas_by_cluster[labels[index]].append(lemmas[index])
    captions = [
        ", ".join(members[:_VERBS_PER_CLUSTER_ROW]) for members in lemmas_by_cluster[:MAX_ROW_COUNT]
    ]
    return _PlotRows(captions, np.arange(len(captions)), is_per_verb=False)


def _select_frame_columns(
    clustering: LabelledClustering, rows: _PlotRows, shares: sparse.csr_array
) -> list[int]:
    """Return the columns of the frames in cluster names, then of those with the highest shares.

    The result is in column order, which is alphabetical.
    """
    name_frames = {
        frame for label in set(rows.labels) for frame in clustering.distinctive_frames[label]
    }
    is_in_name = np.array([frame in name_frames for frame in clustering.frame_counts.features])
    peak_shares = shares.max(axis=0).toarray()
    top_columns = np.lexsort((-peak_shares, ~is_in_name))[:_MAX_FRAME_COUNT]
    is_displayed = is_in_name | (peak_shares >= _MIN_PEAK_SHARE)
    return sorted(top_columns[is_displayed[top_columns]].tolist())


def _assign_colours(labels: np.ndarray) -> dict[int, str]:
    """Map each of `labels` to a colour, such that consecutive clusters differ."""
    return {
        label: _CLUSTER_COLOURS[index % len(_CLUSTER_COLOURS)]
        for index, label in enumerate(dict.fromkeys(labels.tolist()))
    }


def _create_axes(width_inches: float, row_count: int) -> tuple[Figure, Axes]:
    figure = create_figure(width_inches, _ROW_HEIGHT_INCHES * row_count + 0.5)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.tick_params(labelsize=_FONT_SIZE_POINTS)
    return figure, axes


def _set_row_ticks(
    axes: Axes,
    clustering: LabelledClustering,
    rows: _PlotRows,
    row_order: list[int],
    tick_positions: np.ndarray,
) -> None:
    """Label the rows, and add the number and name of each cluster to its first row."""
    labels = rows.labels[row_order]
    captions = [rows.captions[row] for row in row_order]
    is_on_left = axes.yaxis.get_ticks_position() == "left"
    for index in np.flatnonzero(np.diff(labels, prepend=-1)):
        parts = [captions[index], f"({labels[index] + 1}: {clustering.get_name(labels[index])})"]
        captions[index] = "  ".join(reversed(parts) if is_on_left else parts)
    axes.set_yticks(tick_positions, captions, fontsize=_FONT_SIZE_POINTS, parse_math=False)


def _add_colour_bar(figure: Figure, axes: Axes, mesh: QuadMesh) -> None:
    width_inches, height_inches = figure.get_size_inches()
    bar_height = min(1, 2 / height_inches)
    bounds = (1 + 0.2 / width_inches, 1 - bar_height, 0.15 / width_inches, bar_height)
    bar_axes = axes.inset_axes(bounds)
    figure.colorbar(mesh, cax=bar_axes, format=PercentFormatter(1), label="share of instances")
    bar_axes.tick_params(labelsize=_FONT_SIZE_POINTS)


def _save_plot(figure: Figure, path: Path, clustering: LabelledClustering, rows: _PlotRows) -> str:
    save_figure(figure, path, dpi=_DOTS_PER_INCH, crop=True)
    if rows.is_per_verb:
        return f"Drew {path}."
    if clustering.cluster_count > MAX_ROW_COUNT:
        return f"Drew {path}, with the {MAX_ROW_COUNT} commonest clusters as rows."
    return f"Drew {path}, with the clusters as rows."
