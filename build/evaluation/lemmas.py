"""Evaluate verb lemmas against a word list, and verb and noun lemmas against a treebank.

    python -m build.evaluation.lemmas words lexicon.duckdb /usr/share/dict/ngerman
    python -m build.evaluation.lemmas treebank de_gsd-ud-test.conllu
    python -m build.evaluation.lemmas nouns de_gsd-ud-test.conllu

The word list has one word per line, as in Debian's wngerman. It lacks many real verbs, so inspect
the sample of unlisted lemmas. It also contains inflected forms, so a lemma counts as listed only
if its present participle is listed too, or if its base is an irregular verb.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import conllu

import subcatdb
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.morphology import lemmatise, noun_lemma
from subcatdb.morphology.conjugation import find_irregular_root
from subcatdb.morphology.spelling import fold_spelling


class Verb(NamedTuple):
    """A row of the view `verbs`."""

    lemma: str
    base: str
    frequency: int


class Mismatch(NamedTuple):
    """A word whose predicted lemma differs from the treebank's."""

    tag: str
    form: str
    predicted_lemma: str
    gold_lemma: str


def is_listed_infinitive(lemma: str, base: str, words: set[str]) -> bool:
    """Return whether `words` has `lemma`, and its or `base`'s conjugation shows it to be a verb."""
    has_present_participle = not words.isdisjoint({lemma + "d", base + "d"})
    is_irregular = find_irregular_root(fold_spelling(base)) is not None
    return lemma in words and (has_present_participle or is_irregular)


def compare_with_word_list(database: Path, word_list: Path, sample_size: int) -> None:
    """Print the share of lemmas in `database` that `word_list` lacks, and `sample_size` of them."""
    words = set(word_list.read_text(encoding="utf-8").split())
    result = subcatdb.sql(
        f"SELECT lemma, base, count FROM verbs WHERE count >= {MIN_VERB_COUNT} ORDER BY lemma",
        db=database,
    )
    verbs = [Verb(*row) for row in result.rows]
    unlisted_verbs = [
        verb for verb in verbs if not is_listed_infinitive(verb.lemma, verb.base, words)
    ]
    unlisted_base_count = sum(
        not is_listed_infinitive(verb.base, verb.base, words) for verb in unlisted_verbs
    )
    print(f"lemmas with at least {MIN_VERB_COUNT} instances: {len(verbs)}")
    for label, count in [
        ("lemma not listed", len(unlisted_verbs)),
        ("neither lemma nor base listed", unlisted_base_count),
    ]:
        print(f"{label}: {count} ({count / max(len(verbs), 1):.2%})")
    sample = random.Random(0).sample(unlisted_verbs, min(sample_size, len(unlisted_verbs)))
    print(", ".join(f"{verb.lemma} {verb.frequency}" for verb in sorted(sample)))


def compare_with_treebank(treebank: Path, sample_size: int) -> None:
    """Print the accuracy on `treebank`, given gold tags, and the top `sample_size` mismatches.

    Each word is lemmatised on its own, because UD lemmas omit a separated particle.
    """
    with treebank.open(encoding="utf-8") as file:
        verb_tokens = [
            token
            for sentence in conllu.parse_incr(file)
            for token in sentence
            if (token["xpos"] or "").startswith("V") and token["upos"] in ("VERB", "AUX")
        ]
    mismatch_counts: Counter[Mismatch] = Counter()
    for token in verb_tokens:
        reading = lemmatise(token["form"], token["xpos"])
        lemma = reading.lemma if reading else "-"
        if fold_spelling(lemma) not in fold_spelling(token["lemma"]).split("|"):
            mismatch_counts[Mismatch(token["xpos"], token["form"], lemma, token["lemma"])] += 1
    for label, tag_prefix in [("all verbs", "V"), ("full verbs", "VV")]:
        token_count = sum(token["xpos"].startswith(tag_prefix) for token in verb_tokens)
        error_count = sum(
            mismatch.tag.startswith(tag_prefix) for mismatch in mismatch_counts.elements()
        )
        accuracy = 1 - error_count / max(token_count, 1)
        print(f"{label}: {token_count - error_count} of {token_count} agree ({accuracy:.2%})")
    print_mismatches(mismatch_counts, sample_size)


def compare_nouns(treebank: Path, sample_size: int) -> None:
    """Print the accuracy on the common nouns of `treebank`, and the top `sample_size` mismatches.

    Spellings with ss and ß count as equal, because the treebank keeps the old spelling.
    """
    with treebank.open(encoding="utf-8") as file:
        nouns = [
            token
            for sentence in conllu.parse_incr(file)
            for token in sentence
            if token["xpos"] == "NN" and token["upos"] == "NOUN"
        ]
    mismatch_counts = Counter(
        Mismatch("NN", token["form"], lemma, token["lemma"])
        for token in nouns
        if fold_spelling(lemma := noun_lemma(token["form"]))
        not in fold_spelling(token["lemma"]).split("|")
    )
    correct_count = len(nouns) - mismatch_counts.total()
    print(f"nouns: {correct_count} of {len(nouns)} agree ({correct_count / len(nouns):.2%})")
    print_mismatches(mismatch_counts, sample_size)


def print_mismatches(mismatch_counts: Counter[Mismatch], sample_size: int) -> None:
    """Print the `sample_size` most frequent of `mismatch_counts`."""
    for (tag, form, predicted_lemma, gold_lemma), count in mismatch_counts.most_common(sample_size):
        print(f"{count} {tag} {form}: {predicted_lemma}, treebank {gold_lemma}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sample", type=int, default=100, help="number of mismatches to print")
    subparsers = parser.add_subparsers(dest="reference", required=True)
    words_parser = subparsers.add_parser("words")
    words_parser.add_argument("database", type=Path)
    words_parser.add_argument("word_list", type=Path)
    for reference in ("treebank", "nouns"):
        subparsers.add_parser(reference).add_argument("treebank", type=Path)
    arguments = parser.parse_args()
    if arguments.reference == "words":
        compare_with_word_list(arguments.database, arguments.word_list, arguments.sample)
    elif arguments.reference == "nouns":
        compare_nouns(arguments.treebank, arguments.sample)
    else:
        compare_with_treebank(arguments.treebank, arguments.sample)


if __name__ == "__main__":
    main()
