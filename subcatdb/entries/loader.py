"""Loads entries from the public views, with the same statements for one verb or thousands.

Each statement selects its columns in the order of the fields of the record that it fills.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import batched

from subcatdb.entries.analyses import add_clusters, add_compositionality
from subcatdb.entries.examples import add_examples
from subcatdb.entries.fillers import add_fillers, fetch_filler_rows
from subcatdb.entries.lookup import look_up_verb
from subcatdb.entries.model import (
    Alternation,
    Entry,
    Expression,
    Frame,
    ParticleVerb,
    Pattern,
    Preposition,
    PrincipalParts,
    Sense,
    Verb,
)
from subcatdb.entries.phrases import build_frame_reading
from subcatdb.entries.staleness import format_stale_analysis_note
from subcatdb.frames import Slot
from subcatdb.morphology.principal_parts import get_principal_parts
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.sql import (
    Connection,
    clone_connection,
    fetch_rows_by_keys,
    list_view_names,
    normalise_nfc,
    run_cancellable,
)

MIN_EXPRESSION_SCORE = 1.2
MAX_EXPRESSION_COUNT = 12

_BATCH_VERB_COUNT = 4000
_Z_SCORE_95_PERCENT = 1.96
_FINAL_E = re.compile(r"e\b")

# The rates that tagging errors reach. They seldom produce a PP that the verb governs, but a second
# PP or an als phrase beside it is often an adjunct.
_PATTERN_ERROR_RATE = 0.01
_GOVERNED_PATTERN_ERROR_RATE = 0.004
_MIN_SIGNIFICANT_PATTERN_COUNT = 3
_MIN_SECOND_AUXILIARY_SHARE = 0.15

_VERBS_SQL = "SELECT lemma, particle, base, count FROM verbs WHERE lemma IN ({keys})"
_PATTERNS_SQL = """
SELECT lemma, pattern, count, reading FROM valency WHERE lemma IN ({keys})
ORDER BY count DESC, pattern
"""
_COUNTS_SQL = """
SELECT lemma, frame, case_frame, pattern, sense, auxiliary, sum(count),
    coalesce(sum(count) FILTER (voice = 'passive'), 0)
FROM patterns WHERE lemma IN ({keys}) GROUP BY ALL
"""
_FRAMES_SQL = """
SELECT lemma, frame, count, probability, significant FROM lexicon WHERE lemma IN ({keys})
ORDER BY count DESC, frame
"""
_PREPOSITIONS_SQL = """
SELECT lemma, preposition, grammatical_case, count, probability, governed, role FROM prepositions
WHERE lemma IN ({keys}) ORDER BY count DESC, preposition, grammatical_case
"""
_ALTERNATIONS_SQL = """
SELECT lemma, alternation, pattern_1, pattern_2, count_1, count_2, score,
    string_split(fillers, ', ')
FROM alternations WHERE lemma IN ({keys}) ORDER BY count_2 DESC, alternation
"""
_EXPRESSIONS_SQL = f"""
SELECT lemma, expression, count, score FROM expressions
WHERE lemma IN ({{keys}}) AND score >= {MIN_EXPRESSION_SCORE} ORDER BY score DESC, expression
"""
# The subquery restricts the rows that the view `verbs` aggregates.
_PARTICLE_VERBS_SQL = """
SELECT base, lemma, count FROM verbs
WHERE base IN ({keys})
    AND lemma IN (SELECT lemma FROM patterns WHERE base IN ({keys}) AND lemma <> base)
ORDER BY count DESC, lemma
"""


def show(
    lemma: str, db: LexiconLocation = None, all_frames: bool = False, frames: bool = False
) -> Entry:
    """Return the entry of `lemma` in the lexicon `db`, or raise `UnknownLemmaError`.

    `lemma` may be a phrase, such as *sich freuen*, *warten auf* or *fängt an*. With `frames`, the
    entry displays frames in place of patterns. With `all_frames`, it also displays the rare ones.
    """
    lemma = normalise_nfc(lemma).strip().lower()
    lexicon = resolve_lexicon(db)
    notes = list(lexicon.notes)
    load_verbs = partial(
        _load_verbs, include_examples=lexicon.has_sentences, illustrate_all=all_frames
    )
    with lexicon.read() as connection:
        verbs = {} if " " in lemma else run_cancellable(connection, load_verbs, [lemma])
        if not verbs:
            match = look_up_verb(connection, lemma, lexicon.notes)
            verbs = run_cancellable(connection, load_verbs, [match.lemma])
            notes += match.notes
    (verb,) = verbs.values()
    analyses_by_view = {"clusters": verb.cluster, "compositionality": verb.compositionality}
    notes += [
        format_stale_analysis_note(view_name)
        for view_name, analysis in analyses_by_view.items()
        if analysis and analysis.stale
    ]
    return Entry(verb, notes, all_frames, frames)


def load_entries(
    lemmas: Iterable[str], db: LexiconLocation = None, include_examples: bool = True
) -> Iterator[Entry]:
    """Yield the entries of `lemmas` in order, skipping the verbs that the lexicon `db` lacks.

    With `include_examples`, every pattern and frame has an example; otherwise none has.
    """
    lexicon = resolve_lexicon(db)
    load_verbs = partial(_load_verbs, include_examples=include_examples, illustrate_all=True)
    for batch in batched(map(normalise_nfc, lemmas), _BATCH_VERB_COUNT, strict=False):
        with lexicon.read() as connection:
            verbs = run_cancellable(connection, load_verbs, batch)
        yield from (Entry(verbs[lemma]) for lemma in batch if lemma in verbs)


def _load_verbs(
    connection: Connection,
    lemmas: Collection[str],
    include_examples: bool,
    illustrate_all: bool,
) -> dict[str, Verb]:
    verbs = {row[0]: Verb(*row) for row in fetch_rows_by_keys(connection, _VERBS_SQL, lemmas)}
    if not verbs:
        return verbs
    view_names = list_view_names(connection)
    # Most of a short statement's time is planning, on one thread. So they run concurrently.
    with ExitStack() as stack:
        filler_connection, list_connection = (
            stack.enter_context(clone_connection(connection)) for _ in range(2)
        )
        executor = stack.enter_context(ThreadPoolExecutor(2))
        filler_rows = executor.submit(fetch_filler_rows, filler_connection, verbs)
        word_lists = executor.submit(_add_word_lists, list_connection, verbs, view_names)
        _add_patterns(connection, verbs)
        _add_frames_and_senses(connection, verbs)
        for lemma, *values in fetch_rows_by_keys(connection, _PREPOSITIONS_SQL, verbs):
            verbs[lemma].prepositions.append(Preposition(*values))
        if include_examples and "sentences" in view_names:
            add_examples(connection, verbs, illustrate_all)
        word_lists.result()
        add_fillers(verbs, filler_rows.result())
    return verbs


def _add_patterns(connection: Connection, verbs: dict[str, Verb]) -> None:
    for lemma, pattern, count, reading in fetch_rows_by_keys(connection, _PATTERNS_SQL, verbs):
        verb = verbs[lemma]
        share = count / verb.count
        low, high = _compute_wilson_interval(share, verb.count)
        has_one_pp = pattern.count("p:") == 1 and Slot.ALS not in pattern.split()
        error_rate = _GOVERNED_PATTERN_ERROR_RATE if has_one_pp else _PATTERN_ERROR_RATE
        is_significant = count >= _MIN_SIGNIFICANT_PATTERN_COUNT and low > error_rate
        verb.patterns.append(Pattern(pattern, count, share, low, high, is_significant, reading))


@dataclass
class _Counts:
    """The instances of one verb, counted by their properties."""

    passive_count: int = 0
    auxiliaries: Counter[str] = field(default_factory=Counter)
    case_frames: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    frame_patterns: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    sense_patterns: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def _add_frames_and_senses(connection: Connection, verbs: dict[str, Verb]) -> None:
    counts_by_lemma = _load_counts(connection, verbs)
    readings = {
        (lemma, row.pattern): row.reading for lemma, verb in verbs.items() for row in verb.patterns
    }
    for lemma, frame, count, share, significant in fetch_rows_by_keys(
        connection, _FRAMES_SQL, verbs
    ):
        verb, counts = verbs[lemma], counts_by_lemma[lemma]
        case_frame = next(iter(_sort_by_count(counts.case_frames[frame])), frame)
        pattern = next(iter(_sort_by_count(counts.frame_patterns[frame])), "")
        if reading := readings.get((lemma, pattern), ""):
            reading = build_frame_reading(case_frame, pattern, reading, verb.particle)
        low, high = _compute_wilson_interval(share, verb.count)
        verb.frames.append(Frame(frame, case_frame, count, share, low, high, significant, reading))
    for lemma, verb in verbs.items():
        counts = counts_by_lemma[lemma]
        verb.passive_share = counts.passive_count / verb.count
        verb.auxiliaries = _select_auxiliaries(counts.auxiliaries)
        for sense, patterns in sorted(
            counts.sense_patterns.items(), key=lambda item: (-item[1].total(), item[0])
        ):
            count = patterns.total()
            verb.senses.append(Sense(sense, count, count / verb.count, _sort_by_count(patterns)))


def _load_counts(connection: Connection, lemmas: Iterable[str]) -> dict[str, _Counts]:
    counts_by_lemma: dict[str, _Counts] = defaultdict(_Counts)
    for row in fetch_rows_by_keys(connection, _COUNTS_SQL, lemmas):
        lemma, frame, case_frame, pattern, sense, auxiliary, count, passive_count = row
        counts = counts_by_lemma[lemma]
        counts.passive_count += passive_count
        if case_frame != frame:
            counts.case_frames[frame][case_frame] += count
        if auxiliary:
            counts.auxiliaries[auxiliary] += count
        if pattern:
            counts.frame_patterns[frame][pattern] += count
        if pattern and sense:
            counts.sense_patterns[sense][pattern] += count
    return counts_by_lemma


def _sort_by_count(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda key: (-counts[key], key))


def _select_auxiliaries(counts: Counter[str]) -> list[str]:
    """Return the most frequent auxiliary in `counts`, and the other unless it may be an error."""
    min_count = max(_MIN_SIGNIFICANT_PATTERN_COUNT, _MIN_SECOND_AUXILIARY_SHARE * counts.total())
    names = _sort_by_count(counts)
    return names[:1] + [name for name in names[1:] if counts[name] >= min_count]


def _compute_wilson_interval(share: float, sample_size: int) -> tuple[float, float]:
    weight = _Z_SCORE_95_PERCENT**2 / sample_size
    centre = share + weight / 2
    radius = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    return max(0.0, (centre - radius) / (1 + weight)), min(1.0, (centre + radius) / (1 + weight))


def _add_word_lists(connection: Connection, verbs: dict[str, Verb], view_names: set[str]) -> None:
    """Add the parts of `verbs` that do not depend on their patterns or frames."""
    for lemma, verb in verbs.items():
        verb.principal_parts = PrincipalParts(*get_principal_parts(lemma, verb.particle))
    for base, lemma, count in fetch_rows_by_keys(connection, _PARTICLE_VERBS_SQL, verbs):
        verbs[base].particle_verbs.append(ParticleVerb(lemma, count))
    for lemma, *values in fetch_rows_by_keys(connection, _ALTERNATIONS_SQL, verbs):
        verbs[lemma].alternations.append(Alternation(*values))
    _add_expressions(connection, verbs)
    if "entry_clusters" in view_names:
        add_clusters(connection, verbs)
    if "compositionality" in view_names:
        add_compositionality(connection, verbs)


def _add_expressions(connection: Connection, verbs: dict[str, Verb]) -> None:
    for lemma, wording, count, score in fetch_rows_by_keys(connection, _EXPRESSIONS_SQL, verbs):
        expressions = verbs[lemma].expressions
        # Omit an expression that only repeats or extends a better one: [für Fragen] zur Verfügung
        # stehen. A dative ending makes no difference: zu Feld[e] ziehen.
        keys = [_FINAL_E.sub("", f" {other.expression}") for other in expressions]
        is_new = not _FINAL_E.sub("", f" {wording}").endswith(tuple(keys))
        if is_new and len(expressions) < MAX_EXPRESSION_COUNT:
            expressions.append(Expression(wording, count, score))
