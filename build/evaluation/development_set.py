"""Writes the network's development set to OUTPUT_PATH, as a gold file for `subcatdb evaluate`."""

import csv
from pathlib import Path

import click

from build.models.network.labels import DEVELOPMENT_LABELS_PATH, read_labelled_texts


def format_instances(labels: str) -> str:
    """Return the lemmas and frames of the positional `labels`, in the notation of a gold file."""
    lemma_frame_pairs = (item.split()[1:3] for item in labels.split("; "))
    return "; ".join(" ".join(pair) for pair in lemma_frame_pairs if len(pair) == 2)


@click.command(help=__doc__)
@click.argument("corpus_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("output_path", type=click.Path(dir_okay=False, path_type=Path))
def main(corpus_directory: Path, output_path: Path) -> None:
    with output_path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sentence", "instances"])
        for text, labels in read_labelled_texts(DEVELOPMENT_LABELS_PATH, corpus_directory):
            writer.writerow([text, format_instances(labels)])


if __name__ == "__main__":
    main()
