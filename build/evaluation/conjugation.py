"""Evaluate the conjugation against a table of principal parts.

    python -m build.evaluation.conjugation conjugation-wiktionary.csv

The table is that of viorelsfetea/german-verbs-database, from the German Wiktionary. Scores are
given for all of its verbs and for those in subcatdb's vocabulary.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from subcatdb.morphology import get_principal_parts, is_known, join_particle, lemmatise, readings

_PRESENT_COLUMN, _PAST_COLUMN, _PARTICIPLE_COLUMN = (
    "Präsens_er, sie, es",
    "Präteritum_ich",
    "Partizip II",
)
_TAG_BY_COLUMN = {
    "Präsens_ich": "VVFIN",
    "Präsens_du": "VVFIN",
    _PRESENT_COLUMN: "VVFIN",
    _PAST_COLUMN: "VVFIN",
    "Konjunktiv II_ich": "VVFIN",
    "Imperativ Singular": "VVIMP",
    _PARTICIPLE_COLUMN: "VVPP",
}


def is_recognised(form: str, tag: str, infinitive: str) -> bool:
    """Return whether `form`, a word and perhaps its particle, has a reading as `infinitive`."""
    word, _, particle = form.partition(" ")
    candidates = readings(word) or filter(None, [lemmatise(word, tag)])
    verbs = (join_particle(particle, verb) if particle else verb for verb in candidates)
    return any(verb and verb.lemma == infinitive for verb in verbs)


def check_verb(row: dict[str, str]) -> Iterator[tuple[str, str, bool]]:
    """Yield the name of each check of `row`, the form that was checked, and the outcome."""
    infinitive = row["Infinitive"]
    for column, tag in _TAG_BY_COLUMN.items():
        if (form := row[column].rstrip("!")).replace(" ", "").isalpha():
            yield "recognised", form, is_recognised(form, tag, infinitive)
    particle = "".join(row[_PRESENT_COLUMN].split()[1:])
    generated_forms = get_principal_parts(infinitive, particle or None)
    columns = (_PRESENT_COLUMN, _PAST_COLUMN, _PARTICIPLE_COLUMN)
    for column, generated in zip(columns, generated_forms, strict=True):
        if row[column].replace(" ", "").isalpha():
            variants = generated.split()[0].split("/")
            yield "generated", generated, row[column].split()[0] in variants


@click.command(help=__doc__)
@click.argument("table_path", type=click.Path(exists=True, path_type=Path))
@click.option("--errors", "prints_errors", is_flag=True, help="List the errors on known verbs.")
def main(table_path: Path, prints_errors: bool) -> None:
    with table_path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["Infinitive"].isalpha()]
    totals: Counter[tuple[str, str]] = Counter()
    correct_counts: Counter[tuple[str, str]] = Counter()
    for row in rows:
        groups = ("all", "known") if is_known(row["Infinitive"]) else ("all",)
        for check, form, is_correct in check_verb(row):
            totals.update((check, group) for group in groups)
            correct_counts.update((check, group) for group in groups if is_correct)
            if prints_errors and not is_correct and "known" in groups:
                click.echo(f"not {check}\t{row['Infinitive']}\t{form}")
    for (check, group), total in sorted(totals.items()):
        count = correct_counts[check, group]
        click.echo(f"{check}, {group} verbs: {count} of {total} forms ({count / total:.2%})")


if __name__ == "__main__":
    main()
