"""Times LSC and PAC at the size of the paper, and compares LSC with scikit-learn's KL NMF.

    python -m build.benchmarks.compositionality LEXICON DATA_DIRECTORY [--default-run]

The matrix holds the lexicon's 2,152 most frequent verbs and their nouns (n+syntax). If it has
fewer than the paper's 1,346,093 pairs, more are sampled from its marginal distributions; if it has
more, a random subset is used. --default-run times the combined method on the whole lexicon instead.
"""

import argparse
import resource
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF

from build.support.timing import time_call
from subcatdb.analysis.compositionality.lsc import LSC
from subcatdb.analysis.compositionality.pac import PAC
from subcatdb.analysis.compositionality.pairs import PairCounts, count_pairs
from subcatdb.analysis.compositionality.scoring import score_particle_verbs
from subcatdb.analysis.compositionality.settings import NounInput
from subcatdb.analysis.compositionality.wordnets import load_wordnet
from subcatdb.analysis.counts import read_fillers, read_verbs
from subcatdb.output.table import render_table
from subcatdb.result import RenderOptions
from subcatdb.storage.location import resolve_lexicon

PAPER_VERB_COUNT = 2_152
PAPER_PAIR_COUNT = 1_346_093
CLUSTER_COUNT = 100
ITERATION_COUNT = 200
UNUSED_SEED = 2**31  # A stored run with the same seed would be read instead of computed.


def read_frequent_pairs(lexicon_path: Path) -> PairCounts:
    """Return the pairs of the most frequent verbs in the lexicon at `lexicon_path`."""
    with resolve_lexicon(lexicon_path).read() as connection:
        verbs, fillers = read_verbs(connection), read_fillers(connection)
    lemmas = sorted(verbs, key=lambda lemma: -verbs[lemma].instance_count)[:PAPER_VERB_COUNT]
    return count_pairs(fillers, lemmas, NounInput.ALL_WITH_FUNCTION)


def resample_pairs(pairs: PairCounts, pair_count: int) -> PairCounts:
    """Drop or add random entries until `pairs` has `pair_count` of them, to within 0.1%."""
    rng, counts = np.random.default_rng(0), pairs.counts
    if counts.nnz > pair_count:
        counts = counts.copy()
        counts.data[rng.permutation(counts.nnz)[pair_count:]] = 0
        counts.eliminate_zeros()
    marginals = [counts.sum(axis=axis).astype(float) for axis in (1, 0)]
    while (missing_count := pair_count - counts.nnz) > pair_count // 1000:
        coordinates = tuple(
            rng.choice(len(marginal), missing_count, p=marginal / marginal.sum())
            for marginal in marginals
        )
        new_entries = (np.ones(missing_count, np.float32), coordinates)
        counts = counts + sparse.csc_array(new_entries, shape=counts.shape)
    return PairCounts.from_matrix(pairs.verbs, pairs.features.__getitem__, counts)


def measure_seconds(function: Callable[[], object]) -> np.ndarray:
    """Call `function` and return its wall time and CPU time in seconds."""
    start_cpu_seconds = time.process_time()
    wall_seconds = time_call(function)
    return np.array([wall_seconds, time.process_time() - start_cpu_seconds])


def run_iterations(model: LSC, iteration_count: int) -> None:
    """Train `model` for `iteration_count` iterations."""
    for _ in range(iteration_count):
        model.run_iteration()


def measure_nmf_iteration(pairs: PairCounts) -> np.ndarray:
    """Return the wall and CPU seconds of one NMF iteration on `pairs`."""
    counts = sparse.csr_array(pairs.counts)
    options = {"solver": "mu", "beta_loss": "kullback-leibler", "init": "random", "tol": 0}

    def measure_fit(iteration_count: int) -> np.ndarray:
        nmf = NMF(CLUSTER_COUNT, max_iter=iteration_count, random_state=0, **options)
        return measure_seconds(lambda: nmf.fit(counts))

    # The difference between two runs excludes scikit-learn's set-up.
    with warnings.catch_warnings(action="ignore"):
        return (measure_fit(7) - measure_fit(1)) / 6


def get_peak_gigabytes() -> float:
    """Return the peak resident memory of this process."""
    max_rss = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return max_rss / (1e9 if sys.platform == "darwin" else 1e6)


def benchmark_combined_method(lexicon_path: Path) -> None:
    """Print the time and memory of scoring all verbs in the lexicon at `lexicon_path`."""
    wall_seconds, cpu_seconds = measure_seconds(
        lambda: score_particle_verbs(db=lexicon_path, seed=UNUSED_SEED, store=False)
    )
    print(
        f"{wall_seconds:.1f} s, {cpu_seconds:.1f} s of CPU, {get_peak_gigabytes():.2f} GB "
        "(target: 20 s, 2 GB)"
    )


def benchmark_models(
    lexicon_path: Path, data_directory: Path, pair_count: int, iteration_count: int
) -> None:
    """Print the times of `iteration_count` iterations on a matrix of `pair_count` pairs."""
    lexicon_pairs = read_frequent_pairs(lexicon_path)
    wordnet = load_wordnet(data_directory / "taxonomy/wikt-de-nouns.xml.xz")
    lsc_pairs = resample_pairs(lexicon_pairs, pair_count)
    pac_pairs = resample_pairs(lexicon_pairs.map_nouns(wordnet.find_noun), pair_count)
    lsc_seconds = measure_seconds(
        lambda: run_iterations(LSC(lsc_pairs, CLUSTER_COUNT, seed=0), iteration_count)
    )
    pac_seconds = measure_seconds(
        lambda: run_iterations(PAC(pac_pairs, CLUSTER_COUNT, 0, wordnet), iteration_count)
    )
    peak_gigabytes = get_peak_gigabytes()
    lsc_iteration_seconds = lsc_seconds / iteration_count
    nmf_iteration_seconds = measure_nmf_iteration(lsc_pairs)
    speedup = nmf_iteration_seconds / lsc_iteration_seconds

    rows = [
        (f"LSC, {iteration_count} iterations, s", *lsc_seconds, "under 30 for 200"),
        (f"PAC, {iteration_count} iterations, s", *pac_seconds, "under 300 for 200"),
        ("LSC, one iteration with its share of the set-up, s", *lsc_iteration_seconds, ""),
        ("scikit-learn KL NMF, one iteration, s", *nmf_iteration_seconds, ""),
        ("times as fast as scikit-learn", *speedup, "at least 10"),
    ]
    print(*render_table(("measure", "wall", "cpu", "target"), rows, RenderOptions()), sep="\n")
    print(f"\nPeak memory before scikit-learn ran: {peak_gigabytes:.2f} GB (target: under 4)")
    pairs_by_label = {"From the lexicon": lexicon_pairs, "LSC and NMF": lsc_pairs, "PAC": pac_pairs}
    for label, pairs in pairs_by_label.items():
        verb_count, feature_count = pairs.counts.shape
        print(
            f"{label}: {verb_count:,} verbs, {feature_count:,} features, {pairs.counts.nnz:,} pairs"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--pairs", type=int, default=PAPER_PAIR_COUNT)
    parser.add_argument("--iterations", type=int, default=ITERATION_COUNT)
    parser.add_argument("--default-run", action="store_true")
    arguments = parser.parse_args()
    if arguments.default_run:
        benchmark_combined_method(arguments.lexicon)
    else:
        benchmark_models(
            arguments.lexicon, arguments.data_directory, arguments.pairs, arguments.iterations
        )


if __name__ == "__main__":
    main()
