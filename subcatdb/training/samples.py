"""Training samples for the edge labeller: aligned with a treebank, or inferred from gold frames."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from subcatdb.tagging import tag_clauses
from subcatdb.tagging.clauses import NO_COMPLEMENT, Clause, Phrase, PhraseKind, find_clauses
from subcatdb.tagging.labeller import EdgeLabeller
from subcatdb.tagging.labeller.features import select_phrases_to_label
from subcatdb.tagging.labeller.model import LABELS, has_duplicate_role
from subcatdb.training.gold import GoldSentence
from subcatdb.tree import ROOT, Origin, Tree

# TIGER functions that the labeller does not predict, and the nearest ones that it does.
_LABEL_REPLACEMENTS = {"cvc": "op", "oa2": "oa", "ph": "ep", "rs": "oc", "mnr": "mo"}
# Functions that can be recovered from the categories of a constituency tree.
_STRUCTURAL_LABELS = {"cj", "cd", "cp", "pm", "svp", "rc", "punct"}

# Bounds of the search for a labelling that yields a gold frame.
_MAX_CHANGED_LABEL_COUNT = 2
_ALTERNATIVE_LABEL_COUNT = 3
_MAX_SCORE_LOSS_NATS = 9.0  # A less probable labelling is assumed to match by chance.

type _Labelling = list[int]
"""An index into `LABELS` for each phrase of a clause."""


class Sample(NamedTuple):
    """A clause as input to the labeller, and the correct label of each phrase to be labelled."""

    clause: Clause
    labels: list[str]


def remove_functions(gold_tree: Tree) -> Tree:
    """Return `gold_tree` as a constituency parser without functions would produce it."""
    labels = [
        label
        if head == ROOT or not gold_tree.tags[head].startswith("V") or label in _STRUCTURAL_LABELS
        else ""
        for head, label in zip(gold_tree.heads, gold_tree.labels, strict=True)
    ]
    return replace(gold_tree, labels=labels, origin=Origin.BARE, secondary_edges=())


def align_samples(gold_tree: Tree, input_tree: Tree) -> list[Sample]:
    """Label the clauses of `input_tree` from `gold_tree`, another analysis of the same text."""
    gold_clauses = {gold_tree.offsets[clause.verb]: clause for clause in find_clauses(gold_tree)}
    samples = []
    for clause in find_clauses(input_tree):
        if gold_clause := gold_clauses.get(input_tree.offsets[clause.verb]):
            labels_by_offset = _index_gold_labels(gold_clause)
            labels = [
                _look_up_label(input_tree, phrase, labels_by_offset)
                for phrase in select_phrases_to_label(clause)
            ]
            samples.append(Sample(clause, labels))
    return samples


def _index_gold_labels(clause: Clause) -> dict[int, str]:
    """Return the label of each phrase of `clause`, by the offsets of the phrase's anchors."""
    syntax = clause.syntax
    labels_by_offset = {}
    for phrase in clause.phrases:
        label = _LABEL_REPLACEMENTS.get(phrase.label, phrase.label)
        if label == "re":  # An extraposed clause takes the function of its correlate *es*.
            label = "oc" if syntax.labels[syntax.heads[phrase.root]] == "oa" else "sb"
        elif syntax.labels[phrase.root] == "sb" and _is_correlate(clause, phrase):
            label = "ep"
        for index in _list_anchors(phrase):
            labels_by_offset[syntax.tree.offsets[index]] = (
                label if label in LABELS else NO_COMPLEMENT
            )
    return labels_by_offset


def _look_up_label(tree: Tree, phrase: Phrase, labels_by_offset: dict[int, str]) -> str:
    for index in _list_anchors(phrase):
        if tree.offsets[index] in labels_by_offset:
            return labels_by_offset[tree.offsets[index]]
    return NO_COMPLEMENT


def _list_anchors(phrase: Phrase) -> list[int]:
    """Return the indices of the words that identify `phrase` across annotation schemes."""
    if phrase.kind == PhraseKind.NOUN:  # Schemes disagree on the head of *Kanzler Kohl*.
        return [phrase.head, phrase.first]
    return [phrase.head if phrase.kind == PhraseKind.CLAUSE else phrase.root]


def _is_correlate(clause: Clause, phrase: Phrase) -> bool:
    return any(clause.syntax.heads[other.root] == phrase.root for other in clause.phrases)


def infer_samples(labeller: EdgeLabeller, gold_sentence: GoldSentence, tree: Tree) -> list[Sample]:
    """Label the clauses of `tree` so that they have the frames of `gold_sentence`.

    Each clause gets the labelling that `labeller` scores highest among those that yield a gold
    frame. A clause without such a labelling is omitted.
    """
    # The features include the parser's labels, which labelling overwrites, so search on a copy.
    clauses = find_clauses(tree)
    working_clauses = find_clauses(tree)
    labeller.label_clauses(working_clauses)
    unmatched_instances = list(gold_sentence.instances)
    samples = []
    for clause_index, clause in enumerate(clauses):
        lemma = clause.reading.lemma
        gold_instance = next((gold for gold in unmatched_instances if lemma in gold.lemmas), None)
        if gold_instance is None:
            continue
        unmatched_instances.remove(gold_instance)
        scores = labeller.score_clauses([clause]).tolist()
        if labels := _search_labels(working_clauses, clause_index, scores, gold_instance.frames):
            samples.append(Sample(clause, labels))
    return samples


def _search_labels(
    clauses: list[Clause], clause_index: int, scores: list[list[float]], gold_frames: Sequence[str]
) -> list[str] | None:
    """Relabel the clause at `clause_index` to have one of `gold_frames`, and return its labels.

    If no labelling does, restore the predicted labels and return None.
    """
    phrases = select_phrases_to_label(clauses[clause_index])
    prediction = [LABELS.index(phrase.label) for phrase in phrases]

    def compute_loss(labelling: _Labelling) -> float:
        return sum(
            phrase_scores[predicted] - phrase_scores[alternative]
            for phrase_scores, predicted, alternative in zip(
                scores, prediction, labelling, strict=True
            )
        )

    def assign_labels(labelling: _Labelling) -> None:
        for phrase, label_index in zip(phrases, labelling, strict=True):
            phrase.label = LABELS[label_index]

    for labelling in sorted(_generate_neighbours(prediction, scores), key=compute_loss):
        if compute_loss(labelling) > _MAX_SCORE_LOSS_NATS:
            break
        assign_labels(labelling)
        if tag_clauses(clauses)[clause_index].frame in gold_frames:
            return [phrase.label for phrase in phrases]
    assign_labels(prediction)
    return None


def _generate_neighbours(prediction: _Labelling, scores: list[list[float]]) -> Iterator[_Labelling]:
    """Yield the valid labellings within the search bounds around `prediction`, itself included."""
    alternatives = [
        sorted(
            set(range(len(LABELS))) - {predicted},
            key=lambda label_index: -phrase_scores[label_index],
        )[:_ALTERNATIVE_LABEL_COUNT]
        for predicted, phrase_scores in zip(prediction, scores, strict=True)
    ]
    for change_count in range(_MAX_CHANGED_LABEL_COUNT + 1):
        for phrase_indices in combinations(range(len(prediction)), change_count):
            for label_indices in product(*(alternatives[index] for index in phrase_indices)):
                labelling = prediction.copy()
                for phrase_index, label_index in zip(phrase_indices, label_indices, strict=True):
                    labelling[phrase_index] = label_index
                if not has_duplicate_role(labelling):
                    yield labelling
