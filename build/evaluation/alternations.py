"""Evaluate the alternations of a lexicon against ValPaL and the verb lists of Cysouw.

    python -m build.evaluation.alternations LEXICON GOLD_DIRECTORY [--half development]

GOLD_DIRECTORY has valpal/ and diatheses-cysouw.tsv. A checksum of the lemma splits the verbs into
two halves. The thresholds in grammar/alternations.tsv were chosen on the development half.

The baseline lists an alternation if both of its patterns occur. In ValPaL, "regularly" is positive,
"never" is negative and "marginally" is left out; its passives and its alternations between two
verbs (be-, er-, ver-) are not pairs of patterns of one verb. Cysouw's lists give only recall, so
`listed` shows the share of all verbs of the half for which a method lists the alternation.
"""

import argparse
import csv
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import subcatdb
from subcatdb.alternations import ALTERNATIONS, Function, list_positions
from subcatdb.output.writers import OutputFormat, write_rows

type Pair = tuple[str, str]
"""A lemma and the name of an alternation."""

MIN_INSTANCE_COUNT = 20
HALVES = ("development", "test")

_ALTERNATIONS_BY_VALPAL_NAME = {
    "Object Omission Alternation": "object-omission",
    "Ambitransitive Alternation (A>S)": "causative",
    "Prepositional Alternation": "dative",
    "Benefactive Alternation": "benefactive",
    "Anticausative Alternation": "anticausative",
    "Instrument Subject Alternation": "instrument",
}
# Matched against the title of a section, a tab and the list.
_CYSOUW_PATTERNS_BY_ALTERNATION = {
    "dative": r"Dative antipassive\+accusative\tGiving",
    "benefactive": r"Beneficiary dative\t",
    "causative": r"\*(haben\* [Aa]nticausative|sein\* [Cc]ausative)(\+location)?\t",
    "anticausative": r"Reflexive anticausative(\+location|\+governed preposition)?\t",
    "object-omission": r"Accusative drop\t",
    "instrument": r"Transitive conciliative\t",
    "prepositional": r"Accusative (governed )?antipassive\t",
    "reflexive-prepositional": r"Reflexive governed antipassive\t",
    "conversive": r".*\tReflexive conversive verbs",
    "locative": r"Applicative\W*\*mit\* antipassive\t",
    "genitive": r"Accusative reflexive\+genitive antipassive\t",
}
_ATTESTED_PATTERNS_SQL = "SELECT DISTINCT lemma, pattern, pps FROM patterns"


def read_valpal(directory: Path) -> dict[Pair, bool]:
    """Return whether each pair in the ValPaL `directory` alternates, in any sense of its verb."""

    def read_rows(name: str) -> list[dict[str, str]]:
        with (directory / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    lemmas = {row["ID"]: row["Form"] for row in read_rows("forms")}
    names = {row["ID"]: row["Name"] for row in read_rows("alternations")}
    judgements: dict[Pair, set[str]] = defaultdict(set)
    for row in read_rows("alternation-values"):
        if alternation := _ALTERNATIONS_BY_VALPAL_NAME.get(names[row["Alternation_ID"]]):
            judgements[lemmas[row["Form_ID"]], alternation].add(row["Alternation_Occurs"])
    return {
        pair: "Regularly" in values
        for pair, values in judgements.items()
        if "Regularly" in values or values == {"Never"}
    }


def read_cysouw(path: Path) -> Iterator[Pair]:
    """Yield the pairs in the lists of the file `path`."""
    for line in path.read_text(encoding="utf-8").splitlines():
        _, section, verb_list = line.split("\t")
        text = f"{section.rpartition('] ')[2]}\t{verb_list}"
        for alternation, pattern in _CYSOUW_PATTERNS_BY_ALTERNATION.items():
            if re.match(pattern, text):
                without_glosses = re.sub(r"\(.*?\)", "", verb_list).rpartition(":")[2]
                yield from ((verb, alternation) for verb in re.findall(r"\w+", without_glosses))


def find_baseline_pairs(lexicon_path: Path) -> set[Pair]:
    """Return the pairs for which both patterns occur in `lexicon_path`."""
    rows = subcatdb.sql(_ATTESTED_PATTERNS_SQL, lexicon_path).rows
    positions_by_pattern = defaultdict(list)
    for position in list_positions({pattern for _, pattern, _ in rows}):
        positions_by_pattern[position.stored_pattern].append(position)
    functions = defaultdict(set)
    for lemma, pattern, pps in rows:
        for position in positions_by_pattern[pattern]:
            if position.pp.partition(".")[0] in pps:
                functions[lemma, position.alternation, position.other_pps].add(position.function)
    both_functions = {Function.SOURCE, Function.TARGET}
    return {key[:2] for key, attested in functions.items() if attested >= both_functions}


def list_half(lexicon_path: Path, half: str) -> set[str]:
    """Return the verbs of `lexicon_path` that are frequent enough and belong to `half`."""
    sql = f"SELECT lemma FROM verbs WHERE count >= {MIN_INSTANCE_COUNT}"
    lemmas = subcatdb.sql(sql, lexicon_path)["lemma"]
    return {lemma for lemma in lemmas if HALVES[crc32(lemma.encode()) % 2] == half}


def score_pairs(
    found: set[Pair], valpal: dict[Pair, bool], cysouw: set[Pair], lemmas: set[str], names: set[str]
) -> list[str]:
    """Compare `found` with `valpal` and `cysouw`, for `lemmas` and the alternations `names`."""

    def restrict(pairs: set[Pair]) -> set[Pair]:
        return {(lemma, name) for lemma, name in pairs if lemma in lemmas and name in names}

    def format_ratio(part: set[Pair], whole: set[Pair]) -> str:
        hit_count = len(part & whole)
        return f"{hit_count / len(whole):.2f} ({hit_count}/{len(whole)})" if whole else ""

    found, judged = restrict(found), restrict(set(valpal))
    positives = {pair for pair in judged if valpal[pair]}
    return [
        format_ratio(positives, found & judged),
        format_ratio(found, positives),
        format_ratio(found, restrict(cysouw)),
        f"{len(found) / len(lemmas) / len(names):.1%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("gold_directory", type=Path)
    parser.add_argument("--half", choices=HALVES, default="test")
    arguments = parser.parse_args()

    valpal = read_valpal(arguments.gold_directory / "valpal")
    cysouw = set(read_cysouw(arguments.gold_directory / "diatheses-cysouw.tsv"))
    lemmas = list_half(arguments.lexicon, arguments.half)
    stored_rows = subcatdb.sql("SELECT lemma, alternation FROM alternations", arguments.lexicon)
    pairs_by_method = {
        "fillers": {(lemma, name) for lemma, name in stored_rows.rows},
        "baseline": find_baseline_pairs(arguments.lexicon),
    }
    name_sets = {name: {name} for name in ALTERNATIONS} | {"all": set(ALTERNATIONS)}
    rows = [
        (label, method, *score_pairs(pairs, valpal, cysouw, lemmas, names))
        for label, names in name_sets.items()
        for method, pairs in pairs_by_method.items()
    ]
    print(f"{len(lemmas):,} verbs of the {arguments.half} half")
    columns = [
        "alternation",
        "method",
        "valpal_precision",
        "valpal_recall",
        "cysouw_recall",
        "listed",
    ]
    write_rows(columns, rows, OutputFormat.TABLE, sys.stdout)


if __name__ == "__main__":
    main()
