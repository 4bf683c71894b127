"""Build the table of noun lemmas from the package german-nouns and a corpus of raw text.

    python -m build.models.learn_nouns NOUNS_CSV CORPUS_PATH

NOUNS_CSV is german_nouns/nouns.csv from the package's wheel. The corpus decides between the lemmas
of an ambiguous form, and supplies old spellings. Overwrites subcatdb/morphology/nouns.tsv.gz.
"""

import csv
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

import click

from subcatdb.morphology.nouns import (
    MIN_HEAD_LENGTH,
    TABLE_PATH,
    NounTable,
    find_head,
    find_lemma,
    is_infinitive,
)
from subcatdb.morphology.spelling import fold_spelling, generate_spellings
from subcatdb.readers import decode_block, find_sources

EM_ITERATION_COUNT = 8
MIN_WORD_COUNT = 2
MIN_NAME_COUNT = 10
MIN_SINGULAR_SHARE = 0.15
MIN_CONTRADICTION_SHARE = 0.3
MAX_NOISE_SHARE = 0.02
# The probability of a cell relative to that of the nominative singular.
PLURAL_WEIGHT = 0.4
GENITIVE_WEIGHT = 0.3
VARIANT_WEIGHT = 0.1
VARIANT_DISCOUNT = 0.03

_NOUN = re.compile(r"[A-ZÄÖÜ][a-zäöüßéèêàç]+")
_NAME_CLASSES = ("Vorname", "Nachname", "Toponym", "Eigenname", "Straßenname")
_DERIVATIONAL_SUFFIXES = {
    "innen": "in",
    "ungen": "ung",
    "heiten": "heit",
    "keiten": "keit",
    "schaften": "schaft",
    "ionen": "ion",
    "täten": "tät",
    "ismen": "ismus",
    "ierten": "ierte",
    "lichen": "liche",
    "igen": "ige",
}
# The cells, as case and gender or plural, that each determiner agrees with.
_CELLS_BY_DETERMINER = {
    determiner: set(cells.split())
    for determiners, cells in {
        "der": "nom:m dat:f gen:f gen:p",
        "die diese keine seine ihre": "nom:f akk:f nom:p akk:p",
        "das ins": "nom:n akk:n",
        "den diesen seinen ihren": "akk:m dat:p",
        "dem einem im am zum vom beim diesem seinem": "dat:m dat:n",
        "des eines": "gen:m gen:n",
        "ein kein": "nom:m nom:n akk:n",
        "eine": "nom:f akk:f",
        "einer zur": "dat:f gen:f",
        "einen": "akk:m",
        "viele alle zwei drei mehrere beide": "nom:p akk:p",
        "vielen allen beiden mehreren": "dat:p",
    }.items()
    for determiner in determiners.split()
}
_SINGULAR_DETERMINERS = {
    determiner
    for determiner, cells in _CELLS_BY_DETERMINER.items()
    if not any(cell.endswith(":p") for cell in cells) and determiner not in ("des", "eines")
}
_NOMINATIVE_DETERMINERS = {"das", "ein", "kein"}
_PHRASE = re.compile(
    rf"\b(?:(?i:({'|'.join(_CELLS_BY_DETERMINER)})) (?:[a-zäöüß]+e[nrs]? )?)?({_NOUN.pattern})\b"
)

type Candidates = dict[str, dict[str, float]]
"""For each lemma of one form, the weight of each cell in which the lemma has that form."""

type PhraseCounts = dict[str, Counter[str]]
"""For each capitalised word, the frequency of each preceding determiner, or of "" for none."""


class Dictionary(NamedTuple):
    """The content of nouns.csv."""

    candidates_by_form: dict[str, Candidates]
    names: set[str]


class Edit(NamedTuple):
    """The replacement of a word's `ending` that gives its lemma."""

    ending: str
    replacement: str


def read_dictionary(path: Path) -> Dictionary:
    """Read the common nouns and the names of the CSV file at `path`."""
    dictionary = Dictionary(defaultdict(dict), set())
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if not _NOUN.fullmatch(row["lemma"]):
                continue
            if any(name_class in row["pos"] for name_class in _NAME_CLASSES):
                dictionary.names.add(row["lemma"])
                continue
            # An adjectival noun has one lemma for all genders: der, die Abgeordnete.
            lemma = row["nominativ singular schwach"] or row["lemma"]
            for form, cell, weight in _list_forms(row):
                if _NOUN.fullmatch(form) and _NOUN.fullmatch(lemma):
                    cells = dictionary.candidates_by_form[form].setdefault(lemma, {})
                    cells[cell] = max(weight, cells.get(cell, 0))
    return dictionary


def _list_forms(row: dict[str, str]) -> Iterator[tuple[str, str, float]]:
    """Yield each form in `row` with its cell and that cell's weight."""
    genders = {value for column, value in row.items() if column.startswith("genus") and value}
    for column, form in row.items():
        case, _, number = column.partition(" ")
        if not form or not number.startswith(("singular", "plural")):
            continue
        weight = GENITIVE_WEIGHT if case == "genitiv" else 1.0
        weight *= VARIANT_WEIGHT if number.endswith("*") else 1.0
        if number.startswith("plural"):
            yield form, f"{case[:3]}:p", weight * PLURAL_WEIGHT
            continue
        for gender in genders:
            yield form, f"{case[:3]}:{gender}", weight
            is_strong = f"{form}es" in row.values() or row["nominativ plural"] == f"{form}e"
            if case == "dativ" and gender != "f" and is_strong:  # dem Manne
                yield f"{form}e", f"dat:{gender}", VARIANT_WEIGHT


def count_phrases(corpus_path: Path, block_step: int) -> PhraseCounts:
    """Count the capitalised words in every `block_step`-th block of each file in `corpus_path`."""
    pair_counts: Counter[tuple[str, str]] = Counter()
    for source in find_sources([corpus_path]).sources:
        for block in islice(source.read_blocks(), 0, None, block_step):
            for sentence in decode_block(block).sentences:
                pair_counts.update(_PHRASE.findall(sentence.text))
    counts: PhraseCounts = defaultdict(Counter)
    for (determiner, word), count in pair_counts.items():
        counts[word][determiner.lower()] += count
    return counts


def select_lemmas(candidates_by_form: dict[str, Candidates], counts: PhraseCounts) -> NounTable:
    """Return the most frequent lemma of each form, estimated by expectation maximisation."""
    total_weights: Counter[str] = Counter()
    for candidates in candidates_by_form.values():
        total_weights.update({lemma: sum(cells.values()) for lemma, cells in candidates.items()})
    observations = [
        (form, count, likelihoods)
        for form, candidates in candidates_by_form.items()
        for determiner, count in counts.get(form, {}).items()
        if determiner in _CELLS_BY_DETERMINER
        and (likelihoods := _compute_likelihoods(candidates, determiner))
    ]
    lemma_counts: dict[str, float] = defaultdict(lambda: 1.0)
    form_counts: dict[tuple[str, str], float] = {}
    for _ in range(EM_ITERATION_COUNT):
        form_counts = defaultdict(float)
        for form, count, likelihoods in observations:
            scores = {
                lemma: lemma_counts[lemma] * likelihood / total_weights[lemma]
                for lemma, likelihood in likelihoods.items()
            }
            for lemma, score in scores.items():
                form_counts[form, lemma] += count * score / sum(scores.values())
        lemma_counts = defaultdict(lambda: 0.01)
        for (_, lemma), expected_count in form_counts.items():
            lemma_counts[lemma] += expected_count

    def rank_lemma(form: str, lemma: str) -> tuple[float, float, bool]:
        candidates = candidates_by_form[form]
        count = form_counts.get((form, lemma), 0)
        if max(candidates[lemma].values()) <= VARIANT_WEIGHT:
            count *= VARIANT_DISCOUNT  # Im Falle is frequent, but eine Falle must not become Fall.
        elif lemma == form and all(cell.endswith(":p") for cell in candidates[lemma]):
            # Leute is a lemma because Leut is rare, unlike Franzose beside Franzosen.
            singular_count = sum(_get_count(counts, other) for other in candidates.keys() - {form})
            count = -1 if singular_count > MIN_SINGULAR_SHARE * _get_count(counts, form) else count
        return count, lemma_counts[lemma], lemma == form

    return {
        form: max(candidates, key=partial(rank_lemma, form))
        for form, candidates in candidates_by_form.items()
    }


def _compute_likelihoods(candidates: Candidates, determiner: str) -> dict[str, float]:
    agreeing_cells = _CELLS_BY_DETERMINER[determiner]
    return {
        lemma: likelihood
        for lemma, cells in candidates.items()
        if (likelihood := sum(weight for cell, weight in cells.items() if cell in agreeing_cells))
    }


def add_missing_lemmas(
    lemmas: NounTable, candidates_by_form: dict[str, Candidates], counts: PhraseCounts
) -> None:
    """Make a form its own lemma if its determiners contradict the dictionary: *das Warten*."""
    for form, candidates in candidates_by_form.items():
        determiner_counts = counts.get(form, Counter())
        contradiction_count = sum(
            determiner_counts[determiner]
            for determiner in _SINGULAR_DETERMINERS & determiner_counts.keys()
            if not _compute_likelihoods(candidates, determiner)
        )
        if contradiction_count > max(
            MIN_WORD_COUNT, MIN_CONTRADICTION_SHARE * determiner_counts.total()
        ):
            lemmas[form] = form


def add_spellings(lemmas: NounTable, names: set[str], counts: PhraseCounts) -> None:
    """Add to `lemmas` the old and Swiss spellings of its forms: *Schluß*, *Strasse*, *Thür*."""
    for form, lemma in list(lemmas.items()):
        lemmas.setdefault(re.sub(r"ss(?![aeiouäöü])", "ß", form), lemma)
        swiss_form = form.replace("ß", "ss")
        other_count = _get_count(counts, lemmas[swiss_form]) if swiss_form in lemmas else -1
        if other_count < MAX_NOISE_SHARE * _get_count(counts, lemma):  # Strassen, but not Masse.
            lemmas[swiss_form] = lemma
    form_by_folded_form = {fold_spelling(form): form for form in reversed(lemmas)}
    for word, determiner_counts in counts.items():
        if word in lemmas or word in names or determiner_counts.total() < MIN_WORD_COUNT:
            continue
        forms = filter(None, map(form_by_folded_form.get, generate_spellings(word)))
        modern_form = next(forms, None)
        if modern_form and _get_count(counts, modern_form) > determiner_counts.total():
            lemmas[word] = lemmas[modern_form]


def _get_count(counts: PhraseCounts, word: str) -> int:
    return counts[word].total() if word in counts else 0


def infer_unlisted_lemmas(table: NounTable, lemmas: NounTable, counts: PhraseCounts) -> NounTable:
    """Return lemmas for the corpus words for which `table` gives none or an unattested one."""
    inferred_lemmas = {}
    for word, determiner_counts in counts.items():
        if word in lemmas or determiner_counts.total() < MIN_WORD_COUNT:
            continue
        predicted_lemma = find_lemma(word, table)
        if predicted_lemma not in counts and (lemma := _infer_lemma(word, predicted_lemma, counts)):
            inferred_lemmas[word] = lemma
    return inferred_lemmas


def _infer_lemma(word: str, predicted_lemma: str | None, counts: PhraseCounts) -> str | None:
    """Return the lemma that the determiners of `word` imply, or None to keep `predicted_lemma`."""
    determiners = counts[word].keys() - {""}
    stem = word[:-1]
    has_attested_stem = stem in counts and bool(counts[stem].keys() - {""})
    if word.endswith("s") and has_attested_stem and _get_main_determiner(counts[word]) == "des":
        return stem
    is_singular = not _SINGULAR_DETERMINERS.isdisjoint(determiners)
    nominative_count = sum(counts[word][determiner] for determiner in _NOMINATIVE_DETERMINERS)
    is_inflected = determiners and nominative_count < MAX_NOISE_SHARE * counts[word].total()
    if word.endswith("en") and has_attested_stem and is_inflected and not is_infinitive(word):
        # A weak or adjectival noun: Atlantischen is not from Tisch.
        return stem if is_singular or predicted_lemma is None else None
    is_name = not determiners and counts[word].total() >= MIN_NAME_COUNT
    return word if predicted_lemma and (is_singular or is_name) else None


def _get_main_determiner(determiner_counts: Counter[str]) -> str | None:
    return max(filter(None, determiner_counts), key=determiner_counts.__getitem__, default=None)


def build_table(lemmas: NounTable) -> NounTable:
    """Return a table with which `find_lemma` reproduces `lemmas`, without predictable entries."""
    heads = {form.lower(): lemma.lower() for form, lemma in lemmas.items()}
    heads |= _DERIVATIONAL_SUFFIXES
    table: NounTable = {}
    for head, lemma in sorted(_vote_on_heads(lemmas, heads).items(), key=lambda item: len(item[0])):
        start = find_head(head, table)
        if start is None or head[:start] + table[head[start:]] != lemma:
            table[head] = lemma
    exceptions = {form: lemma for form, lemma in lemmas.items() if find_lemma(form, table) != lemma}
    return table | exceptions


def _vote_on_heads(lemmas: NounTable, heads: NounTable) -> NounTable:
    """Give each of `heads` the edit of most words that end in it: *-lungen* is not from *Lunge*."""
    votes = {
        head: Counter({_find_edit(head, lemma): 1})
        for head, lemma in heads.items()
        if len(head) >= MIN_HEAD_LENGTH
    }
    for form, lemma in lemmas.items():
        if (start := find_head(form, heads)) is not None:
            edit = _find_edit(form, lemma)
            if len(edit.ending) <= len(form) - start:
                votes[form[start:]][edit] += 1
    edits = {head: edit_counts.most_common(1)[0][0] for head, edit_counts in votes.items()}
    return {head: head.removesuffix(edit.ending) + edit.replacement for head, edit in edits.items()}


def _find_edit(form: str, lemma: str) -> Edit:
    stem_length = len(commonprefix([form, lemma]))
    return Edit(form[stem_length:], lemma[stem_length:])


@click.command(help=__doc__)
@click.argument("nouns_path", type=click.Path(exists=True, path_type=Path))
@click.argument("corpus_path", type=click.Path(exists=True, path_type=Path))
@click.option("--every", "block_step", default=4, help="Read every nth block of each file.")
def main(nouns_path: Path, corpus_path: Path, block_step: int) -> None:
    dictionary = read_dictionary(nouns_path)
    counts = count_phrases(corpus_path, block_step)
    lemmas = select_lemmas(dictionary.candidates_by_form, counts)
    add_missing_lemmas(lemmas, dictionary.candidates_by_form, counts)
    add_spellings(lemmas, dictionary.names, counts)
    table = build_table(lemmas)
    table |= infer_unlisted_lemmas(table, lemmas, counts)
    # A name such as Thüringen must not be read as a compound.
    table |= {
        name: name
        for name in dictionary.names - lemmas.keys()
        if find_lemma(name, table) not in (None, name)
    }
    text = "".join(f"{key}\t{lemma}\n" for key, lemma in sorted(table.items()))
    TABLE_PATH.write_bytes(gzip.compress(text.encode(), mtime=0))
    click.echo(f"{len(table)} entries for {len(lemmas)} forms", err=True)


if __name__ == "__main__":
    main()
