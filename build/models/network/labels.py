"""The model-labelled sentences, which are stored as positions in the corpus, without text.

A row of a label file has the columns file, line, start, end and labels. `labels` is a list of
`OFFSET LEMMA FRAME KEY=VALUE…` or `OFFSET -` (not a full verb), separated by "; ". Offsets count
characters in the sentence. A key is a slot, `c` for the verb of a clause, or `p` for prepositions,
of which that of the frame is first. Verbs without a label keep the analysis of the rules.
"""

import csv
import gzip
import re
from collections.abc import Iterator
from compression import zstd
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from build.models.network.annotations import WORD, SentenceAnnotation, VerbAnnotation
from subcatdb.frames import CLAUSE_SLOTS, INVENTORY, Slot, split_frame
from subcatdb.tagging.network.lemmas import list_candidates
from subcatdb.tagging.network.outputs import VerbPointer
from subcatdb.training.gold import GoldInstance, parse_instances

LABELS_DIRECTORY = Path(__file__).parents[1]
FRAME_LABELS_PATH = LABELS_DIRECTORY / "labelled-frames.tsv.gz"
"""Random sentences with lemmas and frames only, in the notation of `subcatdb evaluate`."""
COMPLEMENT_LABELS_PATH = LABELS_DIRECTORY / "labelled-complements.tsv.gz"
"""The verbs on which the rules and a first network disagreed."""
DEVELOPMENT_LABELS_PATH = LABELS_DIRECTORY / "labelled-development.tsv.gz"
"""Random sentences with all of their verbs, for choosing settings. Never trained on."""

POINTER_BY_KEY = {
    "n": VerbPointer.SUBJECT,
    "a": VerbPointer.ACCUSATIVE,
    "d": VerbPointer.DATIVE,
    "g": VerbPointer.GENITIVE,
    "r": VerbPointer.REFLEXIVE,
    "k": VerbPointer.PREDICATIVE,
    "als": VerbPointer.ALS,
    "c": VerbPointer.CLAUSE,
}
_PARTICLE_CONTEXT = re.compile(r"\s*(?:[^\w\s]|$|(?:und|oder|als|wie)\b)")


class LabelledText(NamedTuple):
    """A sentence, and the last column of its row."""

    text: str
    labels: str


def read_corpus_lines(path: Path) -> list[str]:
    """Return the lines of the corpus file `path`."""
    return zstd.decompress(path.read_bytes()).decode().split("\n")


def read_labelled_texts(labels_path: Path, corpus_directory: Path) -> Iterator[LabelledText]:
    """Join the rows of `labels_path` with the text of their sentences in `corpus_directory`."""
    with gzip.open(labels_path, "rt", encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    for file_name, file_rows in groupby(sorted(rows), itemgetter(0)):
        lines = read_corpus_lines(corpus_directory / file_name)
        for _, line, start, end, labels in file_rows:
            yield LabelledText(lines[int(line) - 1][int(start) : int(end)], labels)


def apply_complement_labels(rules: SentenceAnnotation, labels: str) -> SentenceAnnotation:
    """Return the annotation by the `rules`, with each verb in the positional `labels` replaced."""
    verbs = {verb.start: verb for verb in rules.verbs}
    for item in filter(None, labels.split("; ")):
        offset, *fields = item.split()
        rule_verb = verbs.pop(int(offset), None)
        if fields == ["-"]:
            continue
        (gold,) = parse_instances(" ".join(fields[:2]))
        verb = _merge_gold_instance(rules.text, int(offset), gold, rule_verb)
        verbs[verb.start] = _add_complements(verb, fields[2:])
    return SentenceAnnotation(rules.text, list(verbs.values()))


def _add_complements(verb: VerbAnnotation, fields: list[str]) -> VerbAnnotation:
    pointers: dict[VerbPointer, int | None] = dict.fromkeys(POINTER_BY_KEY.values())
    pointers[VerbPointer.SECOND_ACCUSATIVE] = None
    pp_anchors: list[int] = []
    for key, _, value in (field.partition("=") for field in fields):
        if key == "p":
            pp_anchors += map(int, value.split(","))
        elif key == "a" and pointers[VerbPointer.ACCUSATIVE] is not None:
            pointers[VerbPointer.SECOND_ACCUSATIVE] = int(value)
        else:
            pointers[POINTER_BY_KEY[key]] = int(value)
    slots = INVENTORY[split_frame(verb.frames[0]).base_frame]
    has_pp = Slot.PREPOSITIONAL in slots and pp_anchors
    pointers[VerbPointer.FRAME_PP] = pp_anchors[0] if has_pp else None
    has_clause = not set(slots).isdisjoint(CLAUSE_SLOTS)
    # The labels omit the verb of quoted speech and of a clause under a correlate.
    if pointers[VerbPointer.CLAUSE] is None and (has_clause or Slot.PREPOSITIONAL in slots):
        del pointers[VerbPointer.CLAUSE]
    return replace(verb, pointers=verb.pointers | pointers, pp_anchors=pp_anchors)


def apply_frame_labels(rules: SentenceAnnotation, labels: str) -> SentenceAnnotation | None:
    """Align the lemmas and frames in `labels` with words; return None if that is ambiguous."""
    text = rules.text
    unaligned_verbs = list(rules.verbs)
    verbs = []
    unaligned_gold = []
    for gold in parse_instances(labels):
        matches = [verb for verb in unaligned_verbs if verb.lemmas[0] in gold.lemmas]
        if matches:
            rule_verb = max(matches, key=lambda verb: verb.frames[0] in gold.frames)
            unaligned_verbs.remove(rule_verb)
            verbs.append(_merge_gold_instance(text, rule_verb.start, gold, rule_verb))
        else:
            unaligned_gold.append(gold)
    for gold in unaligned_gold:
        taken_starts = {verb.start for verb in verbs}
        starts = [
            match.start()
            for match in WORD.finditer(text)
            if match.start() not in taken_starts
            and (match[0].islower() or not WORD.search(text, 0, match.start()))
            and VerbPointer.PARTICLE in _find_particle(text, match.start(), gold.lemmas)
        ]
        if len(starts) == 1:
            verbs.append(_merge_gold_instance(text, starts[0], gold, None))
        elif not gold.is_optional:
            return None
    return SentenceAnnotation(text, verbs)


def _merge_gold_instance(
    text: str, start: int, gold: GoldInstance, rule_verb: VerbAnnotation | None
) -> VerbAnnotation:
    """Return the targets of `gold`, with the details of `rule_verb` as far as it is correct."""
    verb = VerbAnnotation(start, gold.lemmas, gold.frames, gold.is_optional)
    if rule_verb is None or rule_verb.lemmas[0] not in gold.lemmas:
        return replace(verb, pointers=_find_particle(text, start, gold.lemmas))
    if rule_verb.frames[0] in gold.frames:
        return replace(rule_verb, frames=gold.frames, is_optional=gold.is_optional)
    particle = rule_verb.pointers[VerbPointer.PARTICLE]
    return replace(verb, base=rule_verb.base, pointers={VerbPointer.PARTICLE: particle})


def _find_particle(text: str, start: int, lemmas: tuple[str, ...]) -> dict[VerbPointer, int | None]:
    """Return the particle pointer that gives the word at `start` one of `lemmas`, if any does."""
    verb_match = re.compile(r"\w+(?:['’](?!s\b)\w+)?").match(text, start)
    word = verb_match[0] if verb_match else ""
    matches = list(WORD.finditer(text))
    # A particle usually ends the clause, or is written just before the verb.
    matches.sort(
        key=lambda m: (
            not _PARTICLE_CONTEXT.match(text, m.end()),
            m.start() < start,
            abs(m.start() - start),
        )
    )
    for lemma in lemmas:
        for match in [None, *(m for m in matches if lemma.startswith(m[0].lower()))]:
            candidates = list_candidates(word, match and match[0])
            if any(reading.lemma == lemma for reading in candidates.readings):
                return {VerbPointer.PARTICLE: match and match.start()}
    return {}
