"""The `diff` command: the verbs and frames that differ between two lexicons."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy
from scipy.stats import chi2, false_discovery_control

from subcatdb.errors import InputError
from subcatdb.messages import Message, Parameter
from subcatdb.releases.dictionary_diff import compare_with_dictionary
from subcatdb.releases.dictionary_file import DICTIONARY_SUFFIXES
from subcatdb.result import Result
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.release_format import Scope
from subcatdb.storage.release_reader import Release
from subcatdb.storage.sql import fetch_value

type Key = tuple[str, str | None]
"""A lemma with one of its frames, or with None for the verb itself."""


class Change(StrEnum):
    """The kinds of difference, in the order in which they are listed."""

    GAINED = "gained"
    LOST = "lost"
    SHIFTED = "shifted"


_CHANGE_RANKS: dict[str, int] = {change: rank for rank, change in enumerate(Change)}


class _DiffRow(NamedTuple):
    change: str
    lemma: str
    frame: str | None
    count_old: int
    share_old: float
    count_new: int
    share_new: float
    log_likelihood: float


class _Snapshot(NamedTuple):
    """The counts of one of the two lexicons."""

    counts: dict[Key, int]
    significant_keys: set[Key]
    instance_count: int
    scope: Scope
    notes: tuple[str, ...]

    def get_total(self, key: Key) -> int:
        """Return the denominator of the share of `key`: the count of its verb or of the corpus."""
        lemma, frame = key
        return self.counts[lemma, None] if frame else self.instance_count

    def is_in_scope(self, key: Key, source: _Snapshot) -> bool:
        """Return whether `key`, which only `source` has, passes the filters of this lexicon."""
        if self.scope.significant and key not in source.significant_keys:
            return False
        _, frame = key
        if frame:
            return True
        passes_queries = set(self.scope.queries) <= set(source.scope.queries)
        return passes_queries and source.counts[key] >= self.scope.min_count


def diff(
    old: LexiconLocation, new: LexiconLocation = None, *, min_count: int = 1, alpha: float = 0.05
) -> Result:
    """Return the verbs, and the frames of shared verbs, that differ between `old` and `new`.

    A change in share is listed if its log-likelihood ratio is significant at the false discovery
    rate `alpha`. Verbs and frames with fewer than `min_count` instances on both sides are omitted.

    If either side is a table file of verbs with their patterns or frames, return those that only
    the table or only the lexicon has.
    """
    if not 0 < alpha < 1:
        raise InputError(t"{Parameter('alpha')} must be in (0, 1), got {alpha}")
    for table, db in ((old, new), (new, old)):
        if isinstance(table, str | PathLike) and _is_dictionary(Path(table)):
            return compare_with_dictionary(Path(table), db, min_count)
    snapshots = _read_snapshot(old), _read_snapshot(new)
    candidates = dict(_find_candidates(*snapshots, min_count))
    # One row per candidate, and one column per lexicon.
    counts = np.array([[side.counts.get(key, 0) for key in candidates] for side in snapshots]).T
    totals = np.array([[side.get_total(key) for key in candidates] for side in snapshots]).T
    totals = np.maximum(totals, 1)
    scores = _compute_log_likelihood_ratios(counts, totals)
    is_significant = false_discovery_control(chi2.sf(scores, df=1)) <= alpha

    rows = []
    for index, ((lemma, frame), change) in enumerate(candidates.items()):
        if change is Change.SHIFTED and not is_significant[index]:
            continue
        count_old, count_new = counts[index].tolist()
        total_old, total_new = totals[index].tolist()
        rows.append(
            _DiffRow(
                change=change.value,
                lemma=lemma,
                frame=frame,
                count_old=count_old,
                share_old=count_old / total_old,
                count_new=count_new,
                share_new=count_new / total_new,
                log_likelihood=float(scores[index]),
            )
        )
    rows.sort(key=_get_sort_key)
    return Result(_DiffRow._fields, list(map(tuple, rows)), notes=_build_notes(rows, *snapshots))


def _is_dictionary(path: Path) -> bool:
    return path.suffix.lower() in DICTIONARY_SUFFIXES and not path.is_dir()


def _read_snapshot(db: LexiconLocation) -> _Snapshot:
    lexicon = resolve_lexicon(db)
    with lexicon.read() as connection:
        verb_rows = connection.execute("SELECT lemma, count FROM verbs").fetchall()
        frame_rows = connection.execute(
            "SELECT lemma, frame, count, significant FROM lexicon"
        ).fetchall()
        instance_count = fetch_value(connection, "SELECT sum(instances) FROM documents")
        notes = lexicon.notes
    counts: dict[Key, int] = {(lemma, None): count for lemma, count in verb_rows}
    significant_keys: set[Key] = set()
    for lemma, frame, count, is_significant in frame_rows:
        counts[lemma, frame] = count
        if is_significant:
            significant_keys.update([(lemma, frame), (lemma, None)])
    scope = lexicon.manifest.scope if isinstance(lexicon, Release) else Scope()
    return _Snapshot(counts, significant_keys, instance_count or 0, scope, notes)


def _find_candidates(
    old: _Snapshot, new: _Snapshot, min_count: int
) -> Iterator[tuple[Key, Change]]:
    """Yield the gained and lost keys, and every shared key as a candidate for a shift."""
    for key in old.counts | new.counts:
        lemma, frame = key
        if max(old.counts.get(key, 0), new.counts.get(key, 0)) < min_count:
            continue
        if frame and not ((lemma, None) in old.counts and (lemma, None) in new.counts):
            continue
        if key in old.counts and key in new.counts:
            yield key, Change.SHIFTED
        elif key in new.counts and old.is_in_scope(key, new):
            yield key, Change.GAINED
        elif key in old.counts and new.is_in_scope(key, old):
            yield key, Change.LOST


def _compute_log_likelihood_ratios(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return G² for the two proportions `counts` / `totals` in each row."""
    separate = _compute_binomial_log_likelihood(counts, totals).sum(axis=1)
    pooled = _compute_binomial_log_likelihood(counts.sum(axis=1), totals.sum(axis=1))
    return np.maximum(0, 2 * (separate - pooled))


def _compute_binomial_log_likelihood(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return xlogy(counts, counts / totals) + xlogy(totals - counts, 1 - counts / totals)


def _get_sort_key(row: _DiffRow) -> tuple[bool, int, float, str, str]:
    is_frame = row.frame is not None
    return is_frame, _CHANGE_RANKS[row.change], -row.log_likelihood, row.lemma, row.frame or ""


def _build_notes(rows: list[_DiffRow], old: _Snapshot, new: _Snapshot) -> list[str]:
    notes: list[str] = [Message(t"Old: {note}") for note in old.notes]
    notes += [Message(t"New: {note}") for note in new.notes]
    # Whether a release has sentences does not affect its counts.
    without_sentences = Scope(sentences=False)
    if old.scope.intersect(without_sentences) != new.scope.intersect(without_sentences):
        notes.append("The lexicons have different limits; changes caused by them are not listed.")
    for label, is_frame in (("Verbs", False), ("Frames of shared verbs", True)):
        row_counts = Counter(row.change for row in rows if (row.frame is not None) == is_frame)
        summary = ", ".join(f"{row_counts[change]:,} {change}" for change in Change)
        notes.append(f"{label}: {summary}.")
    return notes
