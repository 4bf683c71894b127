"""Evaluates entries against textbook patterns, and their expressions against a labelled sample.

    python -m build.evaluation.entries LEXICON [--errors] [--sample N]

Both files beside this script are model-labelled. textbook-patterns.tsv was written before any entry
was inspected; a checksum splits its verbs in two, and faults were fixed on the split `tuning` only.
sampled-expressions.tsv labels the output of --sample; no choice was based on it.
"""

import argparse
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import subcatdb
from build.evaluation.associations import is_in_split, print_table, read_gold_rows
from subcatdb.entries import load_entries
from subcatdb.entries.loader import MIN_EXPRESSION_SCORE
from subcatdb.entries.model import Verb

PATTERN_COUNT = 8

_DIRECTORY = Path(__file__).parent


class Verdict(NamedTuple):
    """How the entry of a verb compares with its textbook pattern and reading."""

    has_pattern: bool
    has_compatible_reading: bool
    """Each slot offers a referent that the textbook allows: *jemand/etwas* for *jemand* passes."""
    has_exact_reading: bool
    """Each slot offers only referents that the textbook allows."""
    reading: str = ""


def split_referents(reading: str) -> tuple[list[str], list[set[str]]]:
    """Return the fixed words of `reading`, and the kinds of referent of each placeholder."""
    words, referents = [], []
    for word in re.sub(r" \(\w+\.\)", "", reading).replace("einer Sache", "etwas").split():
        kinds = {part[:5] for part in word.rstrip(",").split("/")}
        if kinds <= {"jeman", "etwas"}:
            referents.append(kinds)
        else:
            words.append(word.rstrip(","))
    return words, referents


def judge_entry(verb: Verb | None, pattern: str, expected_reading: str) -> Verdict:
    """Compare the first patterns of `verb` with `pattern` and its `expected_reading`."""
    rows = verb.select_main_patterns(PATTERN_COUNT) if verb else []
    # A plain r is right where the instances do not tell the case.
    row = next(
        (row for row in rows if row.pattern in (pattern, pattern.replace("r.acc", "r"))), None
    )
    if row is None:
        return Verdict(False, False, False, "; ".join(row.pattern for row in rows))
    words, referents = split_referents(row.reading)
    expected_words, expected_referents = split_referents(expected_reading)
    pairs = list(zip(referents, expected_referents, strict=False))
    is_compatible = words == expected_words and all(kinds & allowed for kinds, allowed in pairs)
    is_exact = is_compatible and all(kinds <= allowed for kinds, allowed in pairs)
    return Verdict(True, is_compatible, is_exact, row.reading)


def evaluate_patterns(lexicon_path: Path, print_errors: bool) -> Iterator[dict[str, Any]]:
    """Yield a row for each split. With `print_errors`, print the errors of the split `tuning`."""
    gold_rows = read_gold_rows(_DIRECTORY / "textbook-patterns.tsv")
    lemmas = [row["lemma"] for row in gold_rows]
    entries = load_entries(lemmas, lexicon_path, include_examples=False)
    verbs = {entry.verb.lemma: entry.verb for entry in entries}
    for split in ("tuning", "held out"):
        verdicts = []
        for row in (row for row in gold_rows if is_in_split(row["lemma"], split)):
            verdict = judge_entry(verbs.get(row["lemma"]), row["pattern"], row["reading"])
            verdicts.append(verdict)
            if print_errors and split == "tuning" and not verdict.has_exact_reading:
                print(*row.values(), verdict.reading, sep=" | ")
        yield {
            "half": split,
            "verbs": len(verdicts),
            "pattern": mean(float(verdict.has_pattern) for verdict in verdicts),
            "compatible_reading": mean(float(item.has_compatible_reading) for item in verdicts),
            "exact_reading": mean(float(verdict.has_exact_reading) for verdict in verdicts),
        }


def list_displayed_expressions(lexicon_path: Path) -> list[str]:
    """Return the expressions of all entries in `lexicon_path`, in a pseudo-random order."""
    sql = f"SELECT DISTINCT lemma FROM expressions WHERE score >= {MIN_EXPRESSION_SCORE}"
    lemmas = subcatdb.sql(sql, lexicon_path)["lemma"]
    entries = load_entries(lemmas, lexicon_path, include_examples=False)
    expressions = [item.expression for entry in entries for item in entry.verb.expressions]
    return sorted(expressions, key=lambda expression: zlib.crc32(expression.encode()))


def evaluate_expressions(lexicon_path: Path) -> Iterator[dict[str, Any]]:
    """Yield the precision of the labelled sample that the entries of `lexicon_path` display.

    The second row excludes the pairs on which the models were fitted.
    """
    displayed = set(list_displayed_expressions(lexicon_path))
    training_keys = {
        (row["lemma"], row["preposition"], row["head"])
        for row in read_gold_rows(_DIRECTORY.parent / "models" / "labelled-expressions.tsv")
    }
    sql = "SELECT expression, lemma, coalesce(preposition, ''), head FROM expressions"
    rows = subcatdb.sql(sql, lexicon_path).rows
    fitted = {expression for expression, *key in rows if tuple(key) in training_keys}
    sample = read_gold_rows(_DIRECTORY / "sampled-expressions.tsv")
    for name, expressions in (("all", displayed), ("not in training", displayed - fitted)):
        labels = [float(row["is_expression"]) for row in sample if row["expression"] in expressions]
        yield {
            "expressions": name,
            "displayed": len(expressions),
            "labelled": len(labels),
            "precision": mean(labels),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--errors", action="store_true", help="List the errors of `tuning`.")
    parser.add_argument("--sample", type=int, help="Only print this many expressions to label.")
    arguments = parser.parse_args()
    if arguments.sample:
        print(*list_displayed_expressions(arguments.lexicon)[: arguments.sample], sep="\n")
        return
    print_table("Textbook patterns", list(evaluate_patterns(arguments.lexicon, arguments.errors)))
    print_table("Expressions", list(evaluate_expressions(arguments.lexicon)))


if __name__ == "__main__":
    main()
