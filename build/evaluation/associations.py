"""Evaluates the frame filter, governed prepositions and fixed expressions against gold data.

    python -m build.evaluation.associations LEXICON DATA_DIRECTORY

A checksum splits the verbs in two. The classifier of PPs was trained and chosen on the split
`tuning`. The frame filter and the expression score were chosen on the other.
"""

import argparse
import csv
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from sklearn.metrics import average_precision_score

import subcatdb
from subcatdb.frames import MIN_VERB_COUNT, split_frame
from subcatdb.morphology import noun_lemma
from subcatdb.output.writers import OutputFormat, write_rows

type Pair = tuple[str, str]
"""A lemma, and a frame or preposition."""

PARITIES_BY_SPLIT = {"tuning": (1,), "held out": (0,), "all": (0, 1)}

TEXTBOOK_PAIRS_PATH = Path(__file__).with_name("textbook-pairs.tsv")

_FRAMES_SQL = """
SELECT lemma, frame AS item, count AS frequency, probability AS share, probability AS score,
    significant AS is_accepted
FROM lexicon
"""
_PREPOSITIONS_SQL = """
SELECT lemma, preposition AS item, sum(count) AS frequency, sum(probability) AS share,
    max(score) AS score, bool_or(governed) AS is_accepted
FROM prepositions GROUP BY ALL
"""
_GOVERNED_SQL = "SELECT lemma, pp FROM governed_pps"
_PHRASES_SQL = """
SELECT lemma, preposition, head, f.count, coalesce(score, -1)
FROM fillers f LEFT JOIN expressions e USING (lemma, slot, preposition, head) WHERE slot = 'p'
"""


class Candidate(NamedTuple):
    """A frame or preposition (`item`) that the lexicon records for `lemma`."""

    lemma: str
    item: str
    frequency: int
    share: float
    score: float
    is_accepted: bool

    @property
    def pair(self) -> Pair:
        """The key under which the gold data lists the candidate."""
        return self.lemma, self.item


class PhraseStatistics(NamedTuple):
    """The frequency and expression score of a verb with a PP. The score is -1 if it has none."""

    frequency: int = 0
    score: float = -1


_SORT_KEYS_BY_METHOD: dict[str, Callable[[Candidate], Any]] = {
    "raw frequency": lambda candidate: candidate.frequency,
    "relative frequency": lambda candidate: candidate.share,
    "subcatdb": lambda candidate: (candidate.is_accepted, candidate.score),
}


def is_in_split(lemma: str, split: str) -> bool:
    """Return whether `lemma` belongs to `split`, a key of `PARITIES_BY_SPLIT`."""
    return zlib.crc32(lemma.encode()) % 2 in PARITIES_BY_SPLIT[split]


def read_gold_rows(path: Path) -> list[dict[str, str]]:
    """Return the rows of the TSV file `path`, keyed by its header."""
    with path.open(encoding="utf-8", newline="") as file:
        lines = (line for line in file if not line.startswith("#"))
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def compute_average_precision(ranking: list[Candidate], gold_pairs: set[Pair]) -> float:
    """Return the mean precision of `ranking` at the ranks of `gold_pairs`."""
    ranks = [rank for rank, candidate in enumerate(ranking, 1) if candidate.pair in gold_pairs]
    return mean(hit_count / rank for hit_count, rank in enumerate(ranks, 1))


def compute_mean_average_precision(ranking: list[Candidate], gold_pairs: set[Pair]) -> float:
    """Return the average precision of `ranking` per verb, over the verbs with a hit."""
    rankings_by_lemma = defaultdict(list)
    for candidate in ranking:
        rankings_by_lemma[candidate.lemma].append(candidate)
    return mean(
        compute_average_precision(verb_ranking, gold_pairs)
        for verb_ranking in rankings_by_lemma.values()
        if any(candidate.pair in gold_pairs for candidate in verb_ranking)
    )


def evaluate_valency(
    candidates: list[Candidate], gold_pairs: set[Pair], split: str
) -> Iterator[dict[str, Any]]:
    """Yield a row for each method of ranking the `candidates` in `split` against `gold_pairs`.

    The gold data is incomplete, so each method keeps as many candidates as the lexicon accepts.
    """
    gold_lemmas = {lemma for lemma, _ in gold_pairs if is_in_split(lemma, split)}
    candidates = [candidate for candidate in candidates if candidate.lemma in gold_lemmas]
    # Break the ties of the stable sorts below pseudo-randomly.
    candidates.sort(key=lambda candidate: zlib.crc32(str(candidate.pair).encode()))
    attested_lemmas = {candidate.lemma for candidate in candidates}
    gold_pair_count = sum(lemma in attested_lemmas for lemma, _ in gold_pairs)
    attested_pair_count = sum(candidate.pair in gold_pairs for candidate in candidates)
    accepted_count = sum(candidate.is_accepted for candidate in candidates)
    for method, sort_key in _SORT_KEYS_BY_METHOD.items():
        ranking = sorted(candidates, key=sort_key, reverse=True)
        hit_count = sum(candidate.pair in gold_pairs for candidate in ranking[:accepted_count])
        yield {
            "half": split,
            "method": method,
            "candidates": len(candidates),
            "kept": accepted_count,
            "attested": attested_pair_count / gold_pair_count,
            "recall": hit_count / gold_pair_count,
            "verb_map": compute_mean_average_precision(ranking, gold_pairs),
            "ap": compute_average_precision(ranking, gold_pairs),
        }


def evaluate_textbook_pairs(lexicon_path: Path) -> Iterator[dict[str, Any]]:
    """Yield a row for each split of the model-labelled governed pairs and plain adjuncts.

    A pair counts if `lexicon_path` has the verb with the preposition, in any case. It is right
    only if its case is right too.
    """
    attested = {
        (row["lemma"], row["item"]) for row in subcatdb.sql(_PREPOSITIONS_SQL, lexicon_path)
    }
    governed = set(map(tuple, subcatdb.sql(_GOVERNED_SQL, lexicon_path).rows))
    for split in PARITIES_BY_SPLIT:
        outcomes: dict[str, list[bool]] = {"governed": [], "adjunct": []}
        for row in read_gold_rows(TEXTBOOK_PAIRS_PATH):
            lemma, pp, role = row["lemma"], row["pp"], row["role"]
            if is_in_split(lemma, split) and (lemma, pp.partition(".")[0]) in attested:
                outcomes[role].append(((lemma, pp) in governed) == (role == "governed"))
        yield {
            "half": split,
            "pairs": len(outcomes["governed"]),
            "found": mean(map(float, outcomes["governed"])),
            "adjuncts": len(outcomes["adjunct"]),
            "rejected": mean(map(float, outcomes["adjunct"])),
            "right": mean(map(float, outcomes["governed"] + outcomes["adjunct"])),
        }


def evaluate_collocations(
    lexicon_path: Path, gold_rows: list[dict[str, str]]
) -> Iterator[dict[str, Any]]:
    """Yield a row for each split of `gold_rows`, ranked by the counts and scores in `lexicon_path`.

    Under both methods, the pairs that the lexicon lacks are tied for the last rank.
    """
    phrase_rows = subcatdb.sql(_PHRASES_SQL, lexicon_path).rows
    phrases = {
        (lemma, preposition, head): PhraseStatistics(frequency, score)
        for lemma, preposition, head, frequency, score in phrase_rows
    }
    for split in PARITIES_BY_SPLIT:
        rows = [row for row in gold_rows if is_in_split(row["verb"], split)]
        labels = [row["is_collocation"] == "1" for row in rows]
        statistics = [_look_up_phrase(phrases, row["verb"], row["pp"]) for row in rows]
        frequencies = [phrase.frequency for phrase in statistics]
        # Pairs that are too rare to have a score rank below all others, by frequency.
        scores = [score if score >= 0 else -1 / (1 + frequency) for frequency, score in statistics]
        yield {
            "half": split,
            "pairs": len(rows),
            "attested": sum(map(bool, frequencies)),
            "chance": mean(map(float, labels)),
            "raw_frequency": float(average_precision_score(labels, frequencies)),
            "subcatdb": float(average_precision_score(labels, scores)),
        }


def _look_up_phrase(
    phrases: dict[tuple[str, str, str], PhraseStatistics], lemma: str, pp: str
) -> PhraseStatistics:
    preposition, _, noun = pp.replace("+", "").partition(":")
    return max(
        phrases.get((lemma, preposition, head), PhraseStatistics())
        for head in (noun, noun_lemma(noun))
    )


def print_table(title: str, rows: list[dict[str, Any]]) -> None:
    """Print `title` and `rows`, whose keys are the columns."""
    print(f"\n{title}")
    write_rows(list(rows[0]), [list(row.values()) for row in rows], OutputFormat.TABLE, sys.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("data_directory", type=Path)
    arguments = parser.parse_args()
    lexicon_path, gold_directory = arguments.lexicon, arguments.data_directory / "gold"

    frequent_verbs = subcatdb.query(f"verbs having count >= {MIN_VERB_COUNT}", lexicon_path)
    frequent_lemmas = set(frequent_verbs.column("lemma"))
    gold_frames = {
        (row["lemma"], row["frame"]) for row in read_gold_rows(gold_directory / "valency-ding.tsv")
    }
    gold_prepositions = {
        (lemma, preposition)
        for lemma, frame in gold_frames
        if (preposition := split_frame(frame).preposition)
    }
    for title, sql, gold_pairs in (
        ("Frames", _FRAMES_SQL, gold_frames),
        ("Governed prepositions", _PREPOSITIONS_SQL, gold_prepositions),
    ):
        candidates = [
            Candidate(**row)
            for row in subcatdb.sql(sql, lexicon_path)
            if row["lemma"] in frequent_lemmas
        ]
        rows = [
            row
            for split in PARITIES_BY_SPLIT
            for row in evaluate_valency(candidates, gold_pairs, split)
        ]
        print_table(f"{title}, against the Ding dictionary", rows)

    print_table(
        "Governed prepositions, against textbook pairs and plain adjuncts (model-labelled)",
        list(evaluate_textbook_pairs(lexicon_path)),
    )
    gold_collocations = read_gold_rows(gold_directory / "pp-verb-collocations-krenn.tsv")
    print_table(
        "Fixed expressions, against Krenn (2000): average precision",
        list(evaluate_collocations(lexicon_path, gold_collocations)),
    )


if __name__ == "__main__":
    main()
