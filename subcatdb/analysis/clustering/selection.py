"""Selects the verbs to cluster and the number of clusters."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from subcatdb.analysis.clustering.gold import GoldStandard
from subcatdb.analysis.clustering.hierarchy import MAX_LINKAGE_POINT_COUNT
from subcatdb.analysis.counts import Vocabulary
from subcatdb.analysis.verb_lists import read_memberships, read_verb_list
from subcatdb.arguments import Paths, StrPath, validate_integer
from subcatdb.errors import InputError
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.messages import Message, Parameter
from subcatdb.text import normalise_lemma

_MAX_MIN_COUNT = 10**12


class SelectionCriteria(NamedTuple):
    """The parameters that select verbs. The caller resolves `query` into `verbs`."""

    verbs: Paths | None = None
    query: str | None = None
    gold: StrPath | None = None
    k: int | None = None
    min_count: int | None = None

    @property
    def is_whole_lexicon(self) -> bool:
        return self.verbs is None and self.gold is None


class Selection(NamedTuple):
    """The `lemmas` to group into `k` clusters, with their `row_indices` in the vocabulary."""

    lemmas: list[str]
    row_indices: np.ndarray
    counts: np.ndarray
    k: int
    min_count: int
    missing_lemmas: list[str]
    """The requested verbs that are not in the lexicon."""
    gold: GoldStandard | None
    notes: list[str]


def select_verbs(vocabulary: Vocabulary, criteria: SelectionCriteria) -> Selection:
    """Return the verbs of `vocabulary` that meet `criteria`, with defaults for what it omits."""
    gold = None
    if criteria.gold is not None:
        memberships, notes = read_memberships(Path(criteria.gold), vocabulary.row_indices)
        gold = GoldStandard(memberships)
        requested_lemmas = gold.lemmas
    elif criteria.verbs is not None:
        requested_lemmas, notes = _expand_verb_arguments(criteria.verbs, vocabulary)
    else:
        requested_lemmas, notes = vocabulary.lemmas, []
    min_count = criteria.min_count
    if min_count is None:
        min_count = MIN_VERB_COUNT if criteria.is_whole_lexicon else 1
    validate_integer("min_count", min_count, 1, _MAX_MIN_COUNT)

    rows_by_lemma = vocabulary.row_indices
    missing_lemmas = [lemma for lemma in requested_lemmas if lemma not in rows_by_lemma]
    known_rows = np.array(
        [rows_by_lemma[lemma] for lemma in requested_lemmas if lemma in rows_by_lemma], int
    )
    is_rare = vocabulary.counts[known_rows] < min_count
    row_indices = known_rows[~is_rare]
    rare_lemmas = [vocabulary.lemmas[row] for row in known_rows[is_rare]]
    notes += _build_exclusion_notes("Not in the lexicon", missing_lemmas)
    rare_reason = f"Left out, seen fewer than {min_count} times"
    if not criteria.is_whole_lexicon:
        notes += _build_exclusion_notes(rare_reason, rare_lemmas)
    elif rare_lemmas:
        notes.append(Message(t"{rare_reason} ({Parameter('min_count')}): {len(rare_lemmas):,}."))
    if len(row_indices) < 2:
        raise InputError(
            sum((t" {note}" for note in notes), t"Clustering needs at least two verbs.")
        )

    k, max_k = criteria.k, min(len(row_indices), MAX_LINKAGE_POINT_COUNT)
    if k is None:
        k = min(len(gold.classes) if gold else _compute_default_k(len(row_indices)), max_k)
    validate_integer("k", k, 1, max_k)
    return Selection(
        lemmas=[vocabulary.lemmas[row] for row in row_indices],
        row_indices=row_indices,
        counts=vocabulary.counts[row_indices],
        k=int(k),
        min_count=int(min_count),
        missing_lemmas=missing_lemmas,
        gold=gold,
        notes=notes,
    )


def _compute_default_k(verb_count: int) -> int:
    """Aim at four verbs per cluster, as in Schulte im Walde (2006), or more for long lists."""
    return max(2, round(min(verb_count / 4, 6 * verb_count**0.5)))


def _expand_verb_arguments(verbs: Paths, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """Return the sorted lemmas and notes for `verbs`: paths or comma-separated infinitives."""
    lemmas: set[str] = set()
    notes: list[str] = []
    for item in [verbs] if isinstance(verbs, str | os.PathLike) else verbs:
        if isinstance(item, str) and not _is_path(item, vocabulary):
            lemmas.update(map(normalise_lemma, item.split(",")))
        else:
            verb_list = read_verb_list(Path(item), vocabulary.row_indices)
            lemmas.update(verb_list.lemmas)
            notes += verb_list.notes
    return sorted(lemmas - {""}), notes


def _is_path(item: str, vocabulary: Vocabulary) -> bool:
    if item in vocabulary.row_indices:
        return False
    return any(character in item for character in "./\\") or Path(item).is_file()


def _build_exclusion_notes(reason: str, lemmas: Sequence[str]) -> list[str]:
    return [f"{reason} ({len(lemmas):,}): {', '.join(lemmas)}."] if lemmas else []
