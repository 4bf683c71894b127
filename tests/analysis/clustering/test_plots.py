import pytest

import subcatdb
from subcatdb.analysis.clustering import cluster_verbs, plot_dendrogram, plots


@pytest.mark.parametrize("plot_parameter", ["dendrogram", "heatmap"])
@pytest.mark.parametrize(("max_row_count", "has_every_verb"), [(4, False), (300, True)])
def test_plot_labels_verbs_and_clusters(
    lexicon_path, tmp_path, monkeypatch, plot_parameter, max_row_count, has_every_verb
):
    monkeypatch.setattr(plots, "MAX_ROW_COUNT", max_row_count)
    path = tmp_path / "plot.svg"
    clusters = subcatdb.cluster(db=lexicon_path, k=5, store=False, **{plot_parameter: path})
    svg = path.read_text(encoding="utf-8")
    assert clusters[0]["lemma"] in svg
    assert f"(1: {clusters[0]['name']})" in svg
    assert (clusters[-1]["lemma"] in svg) == has_every_verb
    assert str(path) in clusters.notes[-1]


def test_dendrogram_of_single_row_is_skipped(lexicon_path, tmp_path, monkeypatch):
    monkeypatch.setattr(plots, "MAX_ROW_COUNT", 4)
    path = tmp_path / "plot.svg"
    note = plot_dendrogram(cluster_verbs(db=lexicon_path, k=1, store=False), path)
    assert "only one cluster" in note
    assert not path.exists()
