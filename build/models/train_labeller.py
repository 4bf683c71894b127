"""Train the default edge labeller, and overwrite its weights in the package.

    python -m build.models.train_labeller DATA_DIRECTORY

The training data are the SQUOIA treebank, the corpus sentences that labelled-frames.tsv.gz refers
to, and synthetic sentences with scrambled word order.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from build.models.network.labels import FRAME_LABELS_PATH, read_labelled_texts
from build.models.scrambled_trees import generate_scrambled_trees
from subcatdb.tagging.labeller.model import DEFAULT_WEIGHTS_PATH
from subcatdb.training import train
from subcatdb.training.gold import GoldSentence, parse_instances


def read_labelled_sentences(corpus_directory: Path) -> list[GoldSentence]:
    """Return the sentences in `corpus_directory` that have model-labelled frames."""
    return [
        GoldSentence(text, line=1, instances=parse_instances(labels))
        for text, labels in read_labelled_texts(FRAME_LABELS_PATH, corpus_directory)
    ]


@click.command(help=__doc__)
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data_directory: Path) -> None:
    with TemporaryDirectory() as temporary_directory:
        weights_path = Path(temporary_directory, "weights.npz")
        scrambled_path = Path(temporary_directory, "scrambled.mrg")
        scrambled_path.write_text("\n".join(generate_scrambled_trees()), encoding="utf-8")
        train(
            [data_directory / "treebanks" / "squoia", scrambled_path],
            weights_path,
            sentences=read_labelled_sentences(data_directory / "corpus"),
        )
        weights_path.copy(DEFAULT_WEIGHTS_PATH)


if __name__ == "__main__":
    main()
