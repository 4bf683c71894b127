"""Selects sentences for a language model to label, and converts its labels to positions.

`select` writes the sentences, with their verbs in ⟦brackets⟧, to numbered .txt files in DIRECTORY.
A model labels them after labelling.md, in .labels files. `convert` then writes a label file.
"""

import csv
import gzip
import random
import re
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import click

from build.models.network import labels
from build.models.network.annotations import find_nearest
from subcatdb.instances import TaggedSentence
from subcatdb.parsing import load_parser, locate_model
from subcatdb.pipeline.analyser import raise_gc_threshold
from subcatdb.readers import Sentence, read_text
from subcatdb.tagging import tag_trees
from subcatdb.tagging.network.model import Network
from subcatdb.tagging.network.tagger import tag_sentences
from subcatdb.training.gold import parse_instances

GENRE_SHARES = {
    "encyclopedia": 0.27,
    "parliament": 0.22,
    "fiction": 0.2,
    "everyday": 0.12,
    "children": 0.08,
    "blog": 0.06,
    "drama": 0.02,
    "legal": 0.015,
    "essay": 0.015,
}
MAX_WORD_COUNT = 32

_FILE_SENTENCE_COUNT = 250
_BATCH_SENTENCE_COUNT = 4000
_BRACKETED_WORD = re.compile("⟦[^⟧]*⟧")
_DIRECTORY_TYPE = click.Path(file_okay=False, path_type=Path)


class CorpusSentence(NamedTuple):
    """A sentence and its position."""

    file_name: str
    line: int
    start: int
    text: str


def sample_sentences(corpus_directory: Path, count: int, seed: int) -> list[CorpusSentence]:
    """Return about `count` random sentences that have no labels yet, by `GENRE_SHARES`."""
    rng = random.Random(seed)
    seen_texts = {
        sentence.text
        for path in labels.LABELS_DIRECTORY.glob("labelled-*.tsv.gz")
        for sentence in labels.read_labelled_texts(path, corpus_directory)
    }
    sentences: list[CorpusSentence] = []
    for genre, share in GENRE_SHARES.items():
        paths = sorted(corpus_directory.glob(f"{genre}-*.zst"))
        for path in paths:
            lines = labels.read_corpus_lines(path)
            size_share = path.stat().st_size / sum(other.stat().st_size for other in paths)
            target_count = len(sentences) + round(count * share * size_share)
            for index in rng.sample(range(len(lines)), len(lines)):
                if len(sentences) >= target_count:
                    break
                candidates = read_text(lines[index]).sentences if lines[index].strip() else []
                for text, _ in rng.sample(candidates, min(3, len(candidates))):
                    is_usable = 3 <= len(text.split()) <= MAX_WORD_COUNT and text in lines[index]
                    if is_usable and text not in seen_texts:
                        seen_texts.add(text)
                        start = lines[index].index(text)
                        sentences.append(CorpusSentence(path.name, index + 1, start, text))
    rng.shuffle(sentences)
    return sentences


def list_verbs_to_label(
    texts: list[str], network: Network | None
) -> Iterator[list[tuple[int, int]]]:
    """Yield the spans of the verbs on which the rules and `network` disagree, or else of all."""

    def list_analyses(sentence: TaggedSentence) -> set[tuple[int, int, str, str]]:
        return {(i.start, i.end, i.lemma, i.frame) for i in sentence.instances}

    parser = load_parser(locate_model("spacy"))
    for batch in batched(texts, _BATCH_SENTENCE_COUNT, strict=False):
        sentences = [Sentence(text, line=1) for text in batch]
        analyses = list(map(list_analyses, tag_trees(parser.parse(sentences))))
        if network:
            for index, sentence in enumerate(tag_sentences(network, sentences).sentences):
                analyses[index] ^= list_analyses(sentence)
        for analysis in analyses:
            yield sorted({start: end for start, end, _, _ in analysis}.items())


def convert_labels(bracketed_text: str, line: str) -> str:
    """Return the positional form of the labels in `line`, or raise `ValueError`."""
    text = re.sub("[⟦⟧]", "", bracketed_text)
    matches = _BRACKETED_WORD.finditer(bracketed_text)
    starts = [match.start() - 2 * index for index, match in enumerate(matches)]
    items = [item.split() for item in line.split(";") if item.strip()]
    if items == [["skip"]] and not starts:  # A sentence without a verb.
        return ""
    extra_items = [item for item in items if item[0].startswith("+")]
    labelled_verbs = list(zip(starts, (i for i in items if i not in extra_items), strict=True))
    labelled_verbs += [(_locate_word(text, item[0][1:], 0), item[1:]) for item in extra_items]
    converted_items = []
    for start, fields in labelled_verbs:
        if fields != ["-"]:
            parse_instances(" ".join(fields[:2]))
        complements = []
        for key, _, words in (field.partition("=") for field in fields[2:]):
            if key != "p" and key not in labels.POINTER_BY_KEY:
                raise ValueError(f"unknown key {key}")
            words_to_locate = words.split(",") if key == "p" else words.split(",")[:1]
            offsets = (str(_locate_word(text, word, start)) for word in words_to_locate)
            complements.append(f"{key}={','.join(offsets)}")
        converted_items.append(" ".join([str(start), *fields[:2], *complements]))
    return "; ".join(converted_items)


def _locate_word(text: str, reference: str, verb_start: int) -> int:
    word, _, number = reference.partition("#")
    pattern = rf"(?<!\w){re.escape(word)}(?!\w)" if word[:1].isalnum() else re.escape(word)
    starts = [match.start() for match in re.finditer(pattern, text)]
    starts_ignoring_case = [match.start() for match in re.finditer(pattern, text, re.IGNORECASE)]
    if number:
        starts = (starts if len(starts) >= int(number) else starts_ignoring_case)[
            int(number) - 1 :
        ][:1]
    start = find_nearest(starts or starts_ignoring_case, verb_start)
    if start is None or not word:
        raise ValueError(f"{reference!r} is not in the sentence")
    return start


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("corpus_directory", type=_DIRECTORY_TYPE)
@click.argument("directory", type=_DIRECTORY_TYPE)
@click.option("--count", required=True, type=int, help="The number of sentences to sample.")
@click.option("--network", type=Path, help="Keep only the disagreements with these weights.")
@click.option("--seed", default=0)
@raise_gc_threshold()
def select(
    corpus_directory: Path, directory: Path, count: int, network: Path | None, seed: int
) -> None:
    sentences = sample_sentences(corpus_directory, count, seed)
    verb_spans = list_verbs_to_label(
        [s.text for s in sentences], Network(network) if network else None
    )
    selected = [pair for pair in zip(sentences, verb_spans, strict=True) if pair[1] or not network]
    directory.mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(batched(selected, _FILE_SENTENCE_COUNT, strict=False), 1):
        lines, positions = [], []
        for sentence_id, (sentence, spans) in enumerate(batch, 1):
            text = sentence.text
            for start, end in reversed(spans):
                text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
            lines.append(f"{sentence_id} {text}\n")
            end = sentence.start + len(sentence.text)
            positions.append(f"{sentence.file_name}\t{sentence.line}\t{sentence.start}\t{end}\n")
        (directory / f"{number:03}.txt").write_text("".join(lines), encoding="utf-8")
        (directory / f"{number:03}.positions").write_text("".join(positions), encoding="utf-8")
    click.echo(f"Selected {len(selected):,} of {len(sentences):,} sentences.")


@main.command()
@click.argument("directory", type=_DIRECTORY_TYPE)
@click.argument("output_path", type=Path)
def convert(directory: Path, output_path: Path) -> None:
    labels_by_position = {}
    for path in sorted(directory.rglob("*.labels")):
        texts, positions, lines = (
            path.with_suffix(suffix).read_text(encoding="utf-8").split("\n")
            for suffix in (".txt", ".positions", ".labels")
        )
        for sentence_id, _, line in (line.partition(" ") for line in lines if line.strip()):
            try:
                index = int(sentence_id) - 1
                text = texts[index].partition(" ")[2]
                labels_by_position[positions[index]] = convert_labels(text, line)
            except (ValueError, IndexError) as error:
                click.echo(f"{path.name}, sentence {sentence_id} is skipped: {error}", err=True)
    rows = [[*position.split("\t"), line] for position, line in labels_by_position.items()]
    with gzip.open(output_path, "wt", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerows([["file", "line", "start", "end", "labels"], *sorted(rows)])
    click.echo(f"Wrote {len(rows):,} sentences.")


if __name__ == "__main__":
    main()
