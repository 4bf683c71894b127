"""Normalisation, weighting and dimensionality reduction of matrices with one row per word."""

import numpy as np
from scipy import sparse

_CONTEXT_SMOOTHING_EXPONENT = 0.75
_MIN_NORM = 1e-6
_MIN_ROW_SUM = 1e-9
_POWER_ITERATION_COUNT = 4


def make_indicator_matrix(labels: np.ndarray) -> sparse.csr_array:
    """Return a clusters × points matrix that has a 1 where `labels` assigns a point."""
    point_count = len(labels)
    return sparse.csr_array((np.ones(point_count, np.float32), (labels, np.arange(point_count))))


def compute_centroids(points: np.ndarray, members: sparse.csr_array) -> np.ndarray:
    """Return the mean of `points` for each non-empty row of the indicator matrix `members`."""
    members = members[members.sum(axis=1) > 0].astype(points.dtype)
    return members @ points / members.sum(axis=1)[:, None]


def normalise_rows_l1(counts: sparse.csr_array) -> sparse.csr_array:
    """Divide each row of `counts` by its sum. Empty rows stay empty."""
    return (counts / np.maximum(counts.sum(axis=1), _MIN_ROW_SUM)[:, None]).tocsr()


def normalise_rows_l2(matrix: sparse.csr_array) -> sparse.csr_array:
    """Divide each row of `matrix` by its L2 norm, and convert the result to float32."""
    norms = np.sqrt((matrix * matrix).sum(axis=1))
    return (matrix / np.maximum(norms, _MIN_NORM)[:, None]).tocsr().astype(np.float32)


def normalise_vectors(vectors: np.ndarray, min_norm: float = _MIN_NORM) -> np.ndarray:
    """Divide each row of `vectors` by its L2 norm, or by `min_norm` if that is larger."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), min_norm)


def get_entry_rows(matrix: sparse.csr_array) -> np.ndarray:
    """Return the row index of each element of `matrix.data`."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def compute_ppmi(counts: sparse.csr_array, context_counts: np.ndarray) -> sparse.csr_array:
    """Return the positive pointwise mutual information of the rows and columns of `counts`.

    `context_counts` holds the frequency of each column, which is smoothed as in Levy et al.
    (2015). The indices of `counts` are sorted in place, and the result keeps explicit zeros, so
    the `data` arrays of the two matrices are aligned.
    """
    counts.sort_indices()
    context_weights = context_counts**_CONTEXT_SMOOTHING_EXPONENT
    context_probabilities = context_weights / context_weights.sum()
    expected_counts = (
        counts.sum(axis=1)[get_entry_rows(counts)] * context_probabilities[counts.indices]
    )
    ppmi = counts.copy()
    ppmi.data = np.maximum(np.log(counts.data / expected_counts), 0)
    return ppmi


def embed_rows_by_projection(
    weights: sparse.csr_array,
    training_row_count: int,
    dimension_count: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return U·Σ^1.5 for all rows of `weights`, from an SVD of the first `training_row_count`.

    The random basis is drawn in the space of the rows, so the result does not depend on the order
    of the columns. It has at most `dimension_count` columns.
    """
    # In CSC format, both products read the large dense matrix sequentially.
    training_rows = weights[:training_row_count].tocsc()
    basis_shape = (training_row_count, min(training_row_count, dimension_count))
    basis = rng.standard_normal(basis_shape, np.float32)
    for _ in range(_POWER_ITERATION_COUNT):
        basis = np.linalg.qr(training_rows @ (training_rows.T @ basis)).Q
    projections = weights.tocsc() @ (training_rows.T @ basis)
    gram_matrix = basis.T @ projections[:training_row_count]
    eigenvalues, axes = find_principal_axes(gram_matrix, dimension_count)
    return projections @ (axes * eigenvalues**-0.25)


def find_principal_axes(
    symmetric: np.ndarray, dimension_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the `dimension_count` largest eigenvalues of `symmetric` and their eigenvectors.

    Eigenvalues at the level of rounding errors are omitted.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(symmetric)
    noise_threshold = max(1e-5 * eigenvalues[-1], 1e-9)
    indices = np.flatnonzero(eigenvalues > noise_threshold)[-dimension_count:]
    return eigenvalues[indices], eigenvectors[:, indices]
