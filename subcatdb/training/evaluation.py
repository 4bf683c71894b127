"""Evaluation of the frames predicted from raw text against gold frames."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from subcatdb.arguments import Paths, StrPath, list_paths
from subcatdb.errors import InputError
from subcatdb.frames import INVENTORY, Slot, split_frame
from subcatdb.instances import Instance, TaggedSentence
from subcatdb.parsing import (
    Model,
    ParserName,
    locate_model,
    parse_sentences,
    resolve_model_path,
    select_parser,
)
from subcatdb.progress import Progress, ignore_progress
from subcatdb.readers import Sentence
from subcatdb.readers.normalisation import normalise_sentence
from subcatdb.result import Result
from subcatdb.tagging import load_network, tag_sentences, tag_trees
from subcatdb.tagging.labeller import load_labeller
from subcatdb.training.gold import GoldSentence, read_gold_sentences

_BATCH_SENTENCE_COUNT = 2000
_SCORE_COLUMNS = ("gold", "found", "right", "precision", "recall", "f1")

type _ScoringUnit = tuple[str, str | None]
"""The key of a row in a score table, and the preposition that must also match, if any."""


@dataclass
class Evaluation:
    """Precision, recall and F1 in percent over (sentence, lemma, frame), and the confusions."""

    overall: Result
    frames: Result
    slots: Result
    confusions: Result

    @property
    def f1(self) -> float:
        """The overall F1 score in percent."""
        return self.overall[0]["f1"]


class Outcome(NamedTuple):
    """The gold frame and the predicted frame of one verb. One of the two may be None."""

    lemma: str
    gold_frame: str | None
    predicted_frame: str | None
    sentence: str


def evaluate(
    gold: Paths,
    *,
    parser: str | None = None,
    model: StrPath | None = None,
    labeller: str | Path | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    progress: Progress = ignore_progress,
) -> Evaluation:
    """Tag the raw text of `gold`, frame files (.tsv, .csv) or treebanks, and score the frames.

    `parser` and `model` select the tagger, as for `ingest`. `labeller` is a file from `train`.
    The `input_format` and `encoding` of a treebank are detected if they are None.
    """
    gold_paths = list_paths(gold)
    gold_sentences = [
        sentence
        for path in gold_paths
        for sentence in read_gold_sentences(path, input_format, encoding)
    ]
    if not gold_sentences:
        raise InputError(f"There are no gold sentences in {', '.join(gold_paths) or 'any file'}")
    load_labeller(labeller)  # Report an invalid weights file before parsing.
    sentences = [
        Sentence(normalise_sentence(sentence.text), sentence.line) for sentence in gold_sentences
    ]
    located_model = locate_model(select_parser(parser, model, labeller), model, progress)
    tagged_sentences = _tag_raw_sentences(sentences, located_model, labeller, progress)
    outcomes = [
        outcome
        for gold_sentence, tagged in zip(gold_sentences, tagged_sentences, strict=True)
        for outcome in match_instances(gold_sentence, tagged.instances)
    ]
    return summarise_outcomes(outcomes)


def _tag_raw_sentences(
    sentences: list[Sentence], model: Model, labeller: StrPath | None, progress: Progress
) -> list[TaggedSentence]:
    if model.parser is not ParserName.BUILTIN:
        return tag_trees(parse_sentences(model, sentences, progress), labeller)
    network = load_network(resolve_model_path(model))
    tagged_sentences: list[TaggedSentence] = []
    for batch in batched(sentences, _BATCH_SENTENCE_COUNT, strict=False):
        tagged_sentences += tag_sentences(network, batch).sentences
        progress("Tagging", len(tagged_sentences), len(sentences))
    return tagged_sentences


def match_instances(sentence: GoldSentence, predictions: Sequence[Instance]) -> Iterator[Outcome]:
    """Pair `predictions` with the gold instances of `sentence`, by frame and then by lemma.

    An optional gold instance counts only if it is predicted with a correct frame.
    """
    unmatched_gold = sorted(sentence.instances, key=lambda gold: gold.is_optional)
    incorrect_predictions = []
    for prediction in predictions:
        lemma, frame = prediction.lemma, prediction.frame
        matches = (gold for gold in unmatched_gold if lemma in gold.lemmas and frame in gold.frames)
        if match := next(matches, None):
            unmatched_gold.remove(match)
            yield Outcome(lemma, frame, frame, sentence.text)
        else:
            incorrect_predictions.append(prediction)
    unmatched_gold = [gold for gold in unmatched_gold if not gold.is_optional]
    for prediction in incorrect_predictions:
        gold_frame = None
        if match := next(
            (gold for gold in unmatched_gold if prediction.lemma in gold.lemmas), None
        ):
            unmatched_gold.remove(match)
            gold_frame = match.frames[0]
        yield Outcome(prediction.lemma, gold_frame, prediction.frame, sentence.text)
    for gold in unmatched_gold:
        yield Outcome(gold.lemmas[0], gold.frames[0], None, sentence.text)


def summarise_outcomes(outcomes: Sequence[Outcome]) -> Evaluation:
    """Score `outcomes` overall, by base frame and by slot, and list the confusions."""
    overall_scores = _compute_scores(
        gold_count=sum(outcome.gold_frame is not None for outcome in outcomes),
        predicted_count=sum(outcome.predicted_frame is not None for outcome in outcomes),
        correct_count=sum(outcome.gold_frame == outcome.predicted_frame for outcome in outcomes),
    )
    return Evaluation(
        overall=Result(_SCORE_COLUMNS, [overall_scores], "Overall"),
        frames=_score_by_unit("frame", outcomes, _get_frame_units),
        slots=_score_by_unit("slot", outcomes, _get_slot_units),
        confusions=_list_confusions(outcomes),
    )


def _compute_scores(gold_count: int, predicted_count: int, correct_count: int) -> tuple[float, ...]:
    """Return the values of `_SCORE_COLUMNS`."""
    precision = _compute_percentage(correct_count, predicted_count)
    recall = _compute_percentage(correct_count, gold_count)
    f1 = _compute_percentage(2 * correct_count, gold_count + predicted_count)
    return gold_count, predicted_count, correct_count, precision, recall, f1


def _compute_percentage(count: int, total: int) -> float:
    return round(100 * count / total, 1) if total else 0.0


def _get_frame_units(frame: str) -> set[_ScoringUnit]:
    parts = split_frame(frame)
    return {(parts.base_frame, parts.preposition)}


def _get_slot_units(frame: str) -> set[_ScoringUnit]:
    parts = split_frame(frame)
    return {
        (slot.value, parts.preposition if slot is Slot.PREPOSITIONAL else None)
        for slot in INVENTORY[parts.base_frame]
    }


def _score_by_unit(
    key_column: str, outcomes: Iterable[Outcome], get_units: Callable[[str], set[_ScoringUnit]]
) -> Result:
    """Return a row of scores for each key that `get_units` extracts from the frames."""
    gold_counts: Counter[str] = Counter()
    predicted_counts: Counter[str] = Counter()
    correct_counts: Counter[str] = Counter()
    for outcome in outcomes:
        gold_units = get_units(outcome.gold_frame) if outcome.gold_frame else set()
        predicted_units = get_units(outcome.predicted_frame) if outcome.predicted_frame else set()
        gold_counts.update(key for key, _ in gold_units)
        predicted_counts.update(key for key, _ in predicted_units)
        correct_counts.update(key for key, _ in gold_units & predicted_units)
    rows = [
        (key, *_compute_scores(gold_counts[key], predicted_counts[key], correct_counts[key]))
        for key in sorted(gold_counts | predicted_counts, key=lambda key: (-gold_counts[key], key))
    ]
    return Result((key_column, *_SCORE_COLUMNS), rows, f"By {key_column}")


def _list_confusions(outcomes: Iterable[Outcome]) -> Result:
    """Group the errors by gold and predicted base frame, each group with its shortest example."""

    def get_base_frame(frame: str | None) -> str:
        return split_frame(frame).base_frame if frame else "none"

    errors_by_pair: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.gold_frame != outcome.predicted_frame:
            pair = get_base_frame(outcome.gold_frame), get_base_frame(outcome.predicted_frame)
            errors_by_pair[pair].append(outcome)
    rows = []
    for pair in sorted(errors_by_pair, key=lambda pair: (-len(errors_by_pair[pair]), pair)):
        errors = errors_by_pair[pair]
        example = min(errors, key=lambda outcome: len(outcome.sentence))
        rows.append((*pair, len(errors), example.lemma, example.sentence))
    return Result(("gold", "found", "count", "lemma", "example"), rows, "Confusions")
