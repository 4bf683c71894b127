"""Evaluate `similar to` against gold verb classes, with and without fillers.

    python -m build.evaluation.similar_verbs LEXICON verb-classes.tsv [--half development]

The file has the columns lemma and class. Every second class is in the development half, on which
the settings were chosen. The score is the mean reciprocal rank of the first verb of the same class,
among all verbs of the lexicon.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import mean

import subcatdb
from build.evaluation.alternations import HALVES
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.result import Result

SCORE_COLUMNS = ("similarity", "similarity_frames")


def compute_reciprocal_rank(neighbours: Result, members: set[str], column: str) -> float:
    """Return 1 / the rank of the first of `members` among `neighbours`, sorted by `column`."""
    ranking = sorted(zip(neighbours[column], neighbours["lemma"], strict=True), reverse=True)
    return next((1 / rank for rank, (_, lemma) in enumerate(ranking, 1) if lemma in members), 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("classes", type=Path)
    parser.add_argument("--half", choices=HALVES, default="test")
    arguments = parser.parse_args()

    known_lemmas = set(subcatdb.query("verbs", arguments.lexicon)["lemma"])
    members_by_class = defaultdict(set)
    for line in arguments.classes.read_text(encoding="utf-8").splitlines()[1:]:
        lemma, class_name = line.split("\t")
        if lemma in known_lemmas:
            members_by_class[class_name].add(lemma)
    classes = list(members_by_class.values())[HALVES.index(arguments.half) :: 2]
    ranks_by_column = defaultdict(list)
    for members in classes:
        for lemma in members:
            text = f"similar to {lemma} having count >= {MIN_VERB_COUNT} limit all"
            neighbours = subcatdb.query(text, arguments.lexicon)
            for column in SCORE_COLUMNS:
                ranks_by_column[column].append(compute_reciprocal_rank(neighbours, members, column))
    for column, ranks in ranks_by_column.items():
        print(f"{column}: mean reciprocal rank {mean(ranks):.3f} for {len(ranks)} verbs")


if __name__ == "__main__":
    main()
