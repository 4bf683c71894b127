"""Reads human ratings of particle verbs from a table."""

import re
from collections import defaultdict
from statistics import mean
from typing import NamedTuple

from subcatdb.analysis.verb_lists import VERB_HEADER, has_infinitive_form
from subcatdb.arguments import StrPath
from subcatdb.errors import InputError
from subcatdb.input_tables import Table, read_table, split_header
from subcatdb.morphology import PARTICLES
from subcatdb.text import normalise_lemma

_NUMBER = re.compile(r"[-+]?(\d{1,20}([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
_MISSING_VALUES = ("", "-", "–", "?", "na", "n/a", "nan", "null", "none", "#n/a", "#nv")
_SUMMARY_ROW_LABEL = re.compile(r"(total|sum|mean|average|summe|gesamt|mittelwert|durchschnitt)?:*")
_RATING_HEADER = re.compile(r"rating|score|[ck]ompos|mean|average|avg|gold|wert|mittel|urteil")
_STATISTIC_HEADER = re.compile(
    r"\b(sd|std|stdev|dev|deviation|n|count|num|number|freq\w*|anzahl)\b"
)
_PARTICLE_SEPARATOR = re.compile(r"[\s|_#+/·-]")


class Ratings(NamedTuple):
    """The rating of each lemma, and notes on how the file was interpreted."""

    values: dict[str, float]
    notes: list[str]


def normalise_particle_verb(word: str) -> str:
    """Return the lemma of `word`, which may separate its particle, as in "an_lächeln"."""
    return _PARTICLE_SEPARATOR.sub("", normalise_lemma(word))


def read_ratings(path: StrPath) -> Ratings:
    """Read the ratings in `path`. A header is required only if several columns are numeric."""
    table = split_header(
        read_table(path),
        VERB_HEADER.fullmatch,
        lambda cell: has_infinitive_form(cell) or _NUMBER.fullmatch(cell),
    )
    verb_columns = table.find_columns(VERB_HEADER.fullmatch, has_infinitive_form)
    # A table may also list the bases, which are shorter than their particle verbs.
    verb_column = max(
        verb_columns or [0], key=lambda column: sum(len(row.get_cell(column)) for row in table.rows)
    )
    rows = [
        row
        for row in table.rows
        if not _SUMMARY_ROW_LABEL.fullmatch(row.get_cell(verb_column).lower())
    ]
    if not verb_columns or not any(_NUMBER.fullmatch(cell) for row in rows for cell in row.cells):
        raise InputError(f"{path}: expected a table whose rows have a particle verb and its rating")
    table = table._replace(rows=rows)
    rating_column = _find_rating_column(path, table)

    ratings_by_lemma, unrated_verbs = defaultdict(list), []
    for row, lemma in zip(rows, _extract_lemmas(table, verb_column), strict=True):
        cell = row.get_cell(rating_column)
        if cell.lower() in _MISSING_VALUES:
            unrated_verbs.append(row.get_cell(verb_column))
        elif _NUMBER.fullmatch(cell):
            ratings_by_lemma[lemma].append(float(cell.replace(",", ".")))
        else:
            raise InputError(f'{path}, line {row.line}: the rating "{cell[:40]}" is not a number')
    if not ratings_by_lemma:
        raise InputError(f"{path}: column {table.format_columns([rating_column])} has no rating")
    averaged_verbs = [lemma for lemma, values in ratings_by_lemma.items() if len(set(values)) > 1]
    verbs_by_note = {
        "Left out for lack of a rating": unrated_verbs,
        "Rated twice, so averaged": averaged_verbs,
    }
    return Ratings(
        values={lemma: mean(values) for lemma, values in ratings_by_lemma.items()},
        notes=[f"{note}: {', '.join(verbs)}." for note, verbs in verbs_by_note.items() if verbs],
    )


def _extract_lemmas(table: Table, verb_column: int) -> list[str]:
    """Return the lemmas in `verb_column`, prefixed with their particles if those have a column."""
    lemmas = [normalise_particle_verb(row.get_cell(verb_column)) for row in table.rows]
    for column in range(table.column_count):
        particles = [normalise_particle_verb(row.get_cell(column)) for row in table.rows]
        pairs = list(zip(particles, lemmas, strict=True))
        particle_count = sum(
            particle in PARTICLES and not lemma.startswith(particle) for particle, lemma in pairs
        )
        if particle_count > len(pairs) / 2:
            return [particle + lemma for particle, lemma in pairs]
    return lemmas


def _is_rating_header(name: str) -> bool:
    return bool(_RATING_HEADER.search(name)) and not _STATISTIC_HEADER.search(
        name.replace("_", " ")
    )


def _find_rating_column(path: StrPath, table: Table) -> int:
    filled_rows = [
        row._replace(cells=["" if cell.lower() in _MISSING_VALUES else cell for cell in row.cells])
        for row in table.rows
    ]
    # An unquoted decimal comma splits a cell in two, so the header does not describe that row.
    has_surplus_cells = table.column_count > len(table.header.cells)
    columns = table._replace(rows=filled_rows).find_columns(
        lambda name: not has_surplus_cells and _is_rating_header(name), _NUMBER.fullmatch
    )
    row_ids = {row.get_cell(0) for row in table.rows if row.get_cell(0).isdecimal()}
    if len(columns) == 2 and columns[0] == 0 and len(row_ids) == len(table.rows):
        del columns[0]
    if not columns:
        raise InputError(f"{path}: no column holds mostly numbers, so none can be the rating")
    if len(columns) > 1:
        raise InputError(
            f'{path}: columns {table.format_columns(columns)} all hold numbers. Name one "rating" '
            "in a header row; with decimal commas, separate the columns by semicolons."
        )
    return columns[0]
