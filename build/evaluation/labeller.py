"""Evaluate the default edge labeller on a treebank that it was not trained on.

    python -m build.evaluation.labeller TREEBANK [PARSED_CORPUS]

Prints the F1 of the labels on gold trees without functions, as in Roberts et al., and on the
parser's trees; then frame F1 from raw text with and without the labeller. PARSED_CORPUS, another
parser's analysis of the same sentences, adds the frame F1 of that analysis.
"""

from pathlib import Path

import click

from subcatdb.instances import Instance
from subcatdb.parsing import load_parser, locate_model
from subcatdb.readers import Sentence, read_trees
from subcatdb.tagging import tag_clauses, tag_trees
from subcatdb.tagging.clauses import NO_COMPLEMENT, find_clauses
from subcatdb.tagging.labeller import load_labeller
from subcatdb.training.evaluation import match_instances, summarise_outcomes
from subcatdb.training.gold import GoldSentence, read_gold_sentences, read_gold_trees
from subcatdb.training.samples import align_samples, remove_functions
from subcatdb.training.trainer import compute_label_f1
from subcatdb.tree import Tree, mark_as_parsed


def predict_instances(trees: list[Tree]) -> list[list[Instance]]:
    """Return the instances of each of `trees`."""
    return [sentence.instances for sentence in tag_trees(trees)]


def predict_without_labeller(tree: Tree) -> list[Instance]:
    """Return the instances of `tree` according to the parser's labels and attachments."""
    clauses = find_clauses(tree)
    for clause in clauses:
        for phrase in clause.phrases:
            if phrase.host is not None:
                phrase.label = NO_COMPLEMENT
    return tag_clauses(clauses)


def print_label_f1(condition: str, gold_trees: list[Tree], input_trees: list[Tree]) -> None:
    """Print the F1 of the labels on `input_trees` against `gold_trees`, under `condition`."""
    samples = [
        sample
        for gold_tree, input_tree in zip(gold_trees, input_trees, strict=True)
        for sample in align_samples(gold_tree, input_tree)
    ]
    print(f"labels, {condition}: {compute_label_f1(load_labeller(), samples):.1f}")


def print_frame_f1(
    condition: str, gold_sentences: list[GoldSentence], predictions: list[list[Instance]]
) -> None:
    """Print the F1 of the frames in `predictions` against `gold_sentences`, under `condition`."""
    outcomes = [
        outcome
        for sentence, instances in zip(gold_sentences, predictions, strict=True)
        for outcome in match_instances(sentence, instances)
    ]
    f1 = summarise_outcomes(outcomes).f1
    print(f"frames, {condition}: {f1} on {len(gold_sentences):,} sentences")


def evaluate_parsed_corpus(path: Path, gold_sentences: list[GoldSentence]) -> None:
    """Print the frame F1 of the trees at `path` on the `gold_sentences` that they cover."""
    trees_by_letters = {_extract_letters(tree.text): tree for tree in read_trees(path)}
    covered_sentences = [
        sentence
        for sentence in gold_sentences
        if _extract_letters(sentence.text) in trees_by_letters
    ]
    trees = [trees_by_letters[_extract_letters(sentence.text)] for sentence in covered_sentences]
    print_frame_f1(path.name, covered_sentences, predict_instances(trees))
    relabelled_instances = predict_instances(list(map(mark_as_parsed, trees)))
    print_frame_f1(f"{path.name} with --relabel", covered_sentences, relabelled_instances)


def _extract_letters(text: str) -> str:
    """Return a key for `text` that is independent of tokenisation and punctuation."""
    return "".join(filter(str.isalpha, text))


@click.command(help=__doc__)
@click.argument("treebank", type=click.Path(exists=True, path_type=Path))
@click.argument("parsed_corpus", type=click.Path(exists=True, path_type=Path), required=False)
def main(treebank: Path, parsed_corpus: Path | None) -> None:
    gold_trees, gold_sentences = read_gold_trees(treebank), read_gold_sentences(treebank)
    bare_trees = list(map(remove_functions, gold_trees))
    parser = load_parser(locate_model("spacy"))
    parsed_trees = parser.parse([Sentence(tree.text, tree.line) for tree in gold_trees])
    print_label_f1("bare trees", gold_trees, bare_trees)
    print_label_f1("parser's trees", gold_trees, parsed_trees)
    print_frame_f1("bare trees", gold_sentences, predict_instances(bare_trees))
    print_frame_f1("raw text", gold_sentences, predict_instances(parsed_trees))
    baseline_instances = list(map(predict_without_labeller, parsed_trees))
    print_frame_f1("raw text without the labeller", gold_sentences, baseline_instances)
    if parsed_corpus:
        evaluate_parsed_corpus(parsed_corpus, gold_sentences)


if __name__ == "__main__":
    main()
