"""Scores `cluster` on the tuning classes, or on the published classes of Schulte im Walde (2006).

    python -m build.evaluation.clustering LEXICON [--published DATA_DIRECTORY] [--seeds 5]

Choose settings without `--published`, which is for reporting only. The tuning classes in
verb-classes-model-labelled.tsv share no verb with the published ones. They are clustered in
samples of the published set's size, because PairF falls with the number of classes.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from subcatdb.analysis.clustering import evaluate_clustering
from subcatdb.analysis.clustering.gold import Agreement, GoldStandard, average_agreements
from subcatdb.analysis.clustering.hierarchy import partition_by_neighbours
from subcatdb.analysis.verb_lists import read_memberships
from subcatdb.output.writers import OutputFormat, write_rows

TUNING_CLASSES_PATH = Path(__file__).with_name("verb-classes-model-labelled.tsv")
SHUFFLE_COUNT = 12
SAMPLES_PER_SHUFFLE = 5
BLOCK_CLASS_COUNT = 4


def sample_gold_standards(memberships: Sequence[tuple[str, str]]) -> Iterator[GoldStandard]:
    """Yield subsets of the classes in `memberships`, the same ones on every call.

    Classes are drawn in alphabetical blocks. Their names start with their domain, so each sample
    has closely related classes, which are the hard ones to separate.
    """
    rng = np.random.default_rng(0)
    class_names = sorted({class_name for _, class_name in memberships})
    block_starts = range(BLOCK_CLASS_COUNT, len(class_names), BLOCK_CLASS_COUNT)
    for shift in range(SHUFFLE_COUNT):
        blocks = np.split(np.roll(class_names, shift), block_starts)
        shuffled_names = np.concatenate([blocks[index] for index in rng.permutation(len(blocks))])
        for sample in np.array_split(shuffled_names, SAMPLES_PER_SHUFFLE):
            yield GoldStandard(pair for pair in memberships if pair[1] in sample)


def score_tuning_classes(lexicon_path: Path, seed: int) -> Agreement:
    """Return the mean agreement on samples of the tuning classes, for `lexicon_path` and `seed`."""
    # A verb's profile does not depend on the selection, so one run serves all samples.
    evaluation = evaluate_clustering(TUNING_CLASSES_PATH, lexicon_path, seed=seed, store=False)
    clustering = evaluation.clusters.clustering
    profiles = dict(zip(clustering.selection.lemmas, clustering.partition.points, strict=True))
    memberships, _ = read_memberships(TUNING_CLASSES_PATH, profiles)
    agreements = []
    for gold in sample_gold_standards(memberships):
        lemmas = [lemma for lemma in gold.lemmas if lemma in profiles]
        points = np.array([profiles[lemma] for lemma in lemmas])
        labels = partition_by_neighbours(points, len(gold.classes)).labels
        agreements.append(gold.compute_agreement(lemmas, labels))
    return average_agreements(agreements)


def score_published_classes(lexicon_path: Path, data_directory: Path, seed: int) -> Agreement:
    """Return the agreement on the classes in `data_directory`, for `lexicon_path` and `seed`."""
    gold_path = data_directory / "gold/verb-classes-siw2006.tsv"
    [scores] = evaluate_clustering(gold_path, lexicon_path, seed=seed, store=False)
    return Agreement._make(scores[name] for name in Agreement._fields)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--published", type=Path, metavar="DATA_DIRECTORY")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    agreements = [
        score_published_classes(arguments.lexicon, arguments.published, seed)
        if arguments.published
        else score_tuning_classes(arguments.lexicon, seed)
        for seed in range(arguments.seeds)
    ]
    rows = [(str(seed), *agreement) for seed, agreement in enumerate(agreements)]
    rows.append(("mean", *average_agreements(agreements)))
    write_rows(["seed", *Agreement._fields], rows, OutputFormat.TSV, sys.stdout)


if __name__ == "__main__":
    main()
