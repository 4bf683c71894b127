import numpy as np
import pytest
from scipy import sparse

from subcatdb.analysis import matrices


def test_compute_centroids_skips_empty_clusters():
    members = matrices.make_indicator_matrix(np.array([0, 2, 0]))
    points = np.array([[0.0, 2.0], [5.0, 5.0], [2.0, 4.0]])
    assert matrices.compute_centroids(points, members).tolist() == [[1, 3], [5, 5]]


def test_normalisation_preserves_zero_rows():
    counts = np.array([[3.0, 4.0], [0.0, 0.0]])
    matrix = sparse.csr_array(counts)
    assert np.allclose(matrices.normalise_rows_l1(matrix).toarray(), [[3 / 7, 4 / 7], [0, 0]])
    assert np.allclose(matrices.normalise_rows_l2(matrix).toarray(), [[0.6, 0.8], [0, 0]])
    assert np.allclose(matrices.normalise_vectors(counts), [[0.6, 0.8], [0, 0]])


def test_compute_ppmi_smooths_contexts_and_keeps_zeros():
    counts = sparse.csr_array(np.array([[15.0, 1.0], [1.0, 0.0]]))
    ppmi = matrices.compute_ppmi(counts, context_counts=np.array([1.0, 16.0]))
    # The smoothed context probabilities are 1/9 and 8/9.
    assert ppmi.data == pytest.approx([np.log(15 / 16 * 9), 0, np.log(9)])
    assert ppmi.indices.tolist() == counts.indices.tolist()


def test_embed_rows_by_projection_matches_exact_svd():
    weights = np.random.default_rng(0).random((6, 20), np.float32)
    left_vectors, singular_values, _ = np.linalg.svd(weights, full_matrices=False)
    expected_gram_matrix = (left_vectors * singular_values**3) @ left_vectors.T
    embeddings = matrices.embed_rows_by_projection(
        sparse.csr_array(weights), 6, 6, np.random.default_rng(0)
    )
    assert np.allclose(embeddings @ embeddings.T, expected_gram_matrix, atol=1e-3)
