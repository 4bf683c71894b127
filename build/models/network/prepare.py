"""Writes the datasets for `train` to WORK_DIRECTORY. Existing ones are kept, so a run can resume.

\b
rules        corpus sentences as spaCy's parser, the edge labeller and the rules tag them
treebanks    SQUOIA, as the rules tag it
labelled     the model-labelled sentences
development  the model-labelled development set
generated    sentences with rare constructions, from templates
unlabelled   corpus sentences for a teacher to tag
"""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import batched
from pathlib import Path

import click

from build.models.network import labels
from build.models.network.annotations import (
    SentenceAnnotation,
    annotate_tagged_sentence,
    encode_annotations,
)
from build.models.network.constructions import generate_sentences
from subcatdb.parsing import load_parser, locate_model
from subcatdb.pipeline.analyser import raise_gc_threshold
from subcatdb.readers import Sentence, read_text, read_trees
from subcatdb.tagging import tag_trees
from subcatdb.training.gold import read_gold_sentences

SAMPLING_RATES = {"fiction": 0.3, "drama": 0.5, "parliament": 0.45}
"""The share of each genre that is used, if it is not 1. Old fiction would otherwise dominate."""
RULE_TAGGED_SHARE = 0.25
GENERATED_SENTENCE_COUNT = 30_000

_PASSAGE_LINE_COUNT = 20
_PARSER_BATCH_SENTENCE_COUNT = 4000


class DatasetSources:
    """The annotated sentences of each dataset, from the data in `data_directory`."""

    def __init__(self, data_directory: Path) -> None:
        self.data_directory = data_directory
        self.corpus_directory = data_directory / "corpus"

    @cached_property
    def _held_out_texts(self) -> set[str]:
        gold_paths = self.data_directory.glob("frames/*.tsv")
        texts = {sentence.text for path in gold_paths for sentence in read_gold_sentences(path)}
        development = labels.read_labelled_texts(
            labels.DEVELOPMENT_LABELS_PATH, self.corpus_directory
        )
        return texts | {sentence.text for sentence in development}

    def _sample_corpus(self, share: float) -> Iterator[str]:
        rng = random.Random(0)
        for path in sorted(self.corpus_directory.glob("*.zst")):
            rate = share * SAMPLING_RATES.get(path.name.partition("-")[0], 1)
            passages = batched(labels.read_corpus_lines(path), _PASSAGE_LINE_COUNT, strict=False)
            text = "\n\n".join(line for lines in passages if rng.random() < rate for line in lines)
            for sentence in read_text(text).sentences if text.strip() else ():
                if sentence.text not in self._held_out_texts:
                    yield sentence.text

    def list_unlabelled(self) -> Iterable[SentenceAnnotation]:
        return (SentenceAnnotation(text, []) for text in self._sample_corpus(1))

    def list_rules(self) -> Iterable[SentenceAnnotation]:
        return annotate_with_rules(self._sample_corpus(RULE_TAGGED_SHARE))

    def list_treebanks(self) -> Iterable[SentenceAnnotation]:
        trees = list(read_trees(self.data_directory / "treebanks" / "squoia"))
        return map(annotate_tagged_sentence, tag_trees(trees))

    def list_generated(self) -> Iterable[SentenceAnnotation]:
        return generate_sentences(GENERATED_SENTENCE_COUNT, seed=0)

    def list_labelled(self) -> Iterable[SentenceAnnotation]:
        sentences = [
            *self._apply_labels(labels.FRAME_LABELS_PATH, labels.apply_frame_labels),
            *self._apply_labels(labels.COMPLEMENT_LABELS_PATH, labels.apply_complement_labels),
        ]
        return [sentence for sentence in sentences if sentence.text not in self._held_out_texts]

    def list_development(self) -> Iterable[SentenceAnnotation]:
        return [
            labels.apply_complement_labels(SentenceAnnotation(sentence.text, []), sentence.labels)
            for sentence in labels.read_labelled_texts(
                labels.DEVELOPMENT_LABELS_PATH, self.corpus_directory
            )
        ]

    def _apply_labels(
        self, path: Path, apply: Callable[[SentenceAnnotation, str], SentenceAnnotation | None]
    ) -> Iterator[SentenceAnnotation]:
        sentences = list(labels.read_labelled_texts(path, self.corpus_directory))
        annotations = annotate_with_rules(sentence.text for sentence in sentences)
        return filter(None, map(apply, annotations, (s.labels for s in sentences), strict=True))


def annotate_with_rules(texts: Iterable[str]) -> Iterator[SentenceAnnotation]:
    """Parse the sentences `texts` with spaCy, and yield the rules' annotation of each."""
    parser = load_parser(locate_model("spacy"))
    for batch in batched(texts, _PARSER_BATCH_SENTENCE_COUNT, strict=False):
        trees = parser.parse([Sentence(text, line=1) for text in batch])
        yield from map(annotate_tagged_sentence, tag_trees(trees))


DATASETS = {
    "development": DatasetSources.list_development,
    "generated": DatasetSources.list_generated,
    "treebanks": DatasetSources.list_treebanks,
    "labelled": DatasetSources.list_labelled,
    "rules": DatasetSources.list_rules,
    "unlabelled": DatasetSources.list_unlabelled,
}


@click.command(help=__doc__)
@click.argument("data_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work_directory", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(DATASETS)))
@raise_gc_threshold()
def main(data_directory: Path, work_directory: Path, names: tuple[str, ...]) -> None:
    work_directory.mkdir(parents=True, exist_ok=True)
    sources = DatasetSources(data_directory)
    for name in names or DATASETS:
        path = work_directory / f"{name}.npz"
        if not path.exists():
            dataset = encode_annotations(DATASETS[name](sources))
            dataset.save(path)
            click.echo(
                f"{name}: {len(dataset.token_words):,} tokens, {len(dataset.verb_tokens):,} verbs"
            )


if __name__ == "__main__":
    main()
