"""Loads the example sentences of entries, and the marks of their verbs and complements."""

from collections.abc import Collection, Iterable
from itertools import batched
from typing import Any, NamedTuple

from subcatdb.entries.model import Example, Pattern, Sense, Verb
from subcatdb.frames import split_frame
from subcatdb.result import VERB_MARK, Mark
from subcatdb.storage.sql import Connection, fetch_rows, fetch_rows_by_keys, quote_literal

MAX_FRAME_EXAMPLE_COUNT = 6
MAX_FRAME_EXAMPLE_CHARACTER_COUNT = 160

_MAX_POINT_LOOKUP_COUNT = 40

# Each of the next three statements selects a lemma and a key first, and the two ids last.
_PATTERN_EXAMPLES_SQL = """
SELECT lemma, pattern, instance_id, sentence_id FROM pattern_examples
WHERE lemma IN ({keys}) AND rank = 1
"""
_FRAME_EXAMPLES_SQL = """
SELECT lemma, frame, instance_id, sentence_id FROM examples WHERE lemma IN ({keys}) AND rank = 1
"""
_BEST_INSTANCES_SQL = """
SELECT lemma, {column}, unnest(min((-example_score::INTEGER, instance_id, sentence_id)))
FROM instances WHERE lemma IN ({{keys}}) AND {column} IS NOT NULL GROUP BY lemma, {column}
"""
_SENTENCES_SQL = """
SELECT sentence_id, text, corpus, document, line FROM sentences WHERE sentence_id IN ({keys})
"""
_INSTANCES_SQL = """
SELECT instance_id, frame, {pattern}, span_start, span_end, particle_start, particle_end
FROM instances WHERE {selection}
"""
_COMPLEMENTS_SQL = """
SELECT instance_id, span_start, span_end, slot, preposition, grammatical_case, in_frame
FROM instance_fillers WHERE {selection}
"""


class _ExampleIds(NamedTuple):
    instance_id: int
    sentence_id: int


class _Complement(NamedTuple):
    mark: Mark
    preposition: str | None
    case: str | None
    in_frame: bool


class _Instance(NamedTuple):
    frame: str
    pattern: str | None
    verb_marks: list[Mark]
    complements: list[_Complement]


def add_examples(connection: Connection, verbs: dict[str, Verb], illustrate_all: bool) -> None:
    """Add an example to the senses, main frames and main patterns of `verbs`.

    With `illustrate_all`, every frame and pattern gets one.
    """
    frame_ids = _select_frame_examples(connection, verbs)
    pattern_ids = _load_example_ids(connection, _PATTERN_EXAMPLES_SQL, verbs)
    sense_ids = _load_example_ids(
        connection,
        _BEST_INSTANCES_SQL.format(column="sense"),
        [lemma for lemma, verb in verbs.items() if verb.senses],
    )
    targets: list[tuple[Verb, Pattern | Sense | None, _ExampleIds | None]] = []
    for lemma, verb in verbs.items():
        patterns = verb.patterns if illustrate_all else verb.select_main_patterns()
        frames = verb.frames if illustrate_all else verb.select_main_frames(MAX_FRAME_EXAMPLE_COUNT)
        targets += [(verb, row, pattern_ids.get((lemma, row.pattern))) for row in patterns]
        targets += [(verb, row, sense_ids.get((lemma, row.sense))) for row in verb.senses]
        targets += [(verb, None, frame_ids.get((lemma, row.frame))) for row in frames]
    all_ids = [ids for _, _, ids in targets if ids]
    sentences = _load_sentences(connection, {ids.sentence_id for ids in all_ids})
    instances = _load_instances(connection, {ids.instance_id for ids in all_ids}, verbs)
    for verb, row, ids in targets:
        # A release may list an example whose sentence its filters have removed.
        if not ids or ids.instance_id not in instances or ids.sentence_id not in sentences:
            continue
        instance = instances[ids.instance_id]
        text, corpus, document, line = sentences[ids.sentence_id]
        arguments = (
            _select_pattern_arguments(instance, verb) if row else _select_frame_slots(instance)
        )
        marks = _merge_marks(instance, arguments)
        example = Example(instance.frame, text, corpus, marks, instance.pattern, document, line)
        if row:
            row.example = example
        elif illustrate_all or len(text) <= MAX_FRAME_EXAMPLE_CHARACTER_COUNT:
            verb.examples.append(example)


def load_marks(
    connection: Connection, instance_ids: Collection[int], lemmas: Iterable[str]
) -> dict[int, list[Mark]]:
    """Return the sorted, disjoint marks of the verb and complements of each of `instance_ids`.

    `lemmas` must include their verbs, by which the rows are sorted.
    """
    return {
        instance_id: _merge_marks(instance, instance.complements)
        for instance_id, instance in _load_instances(
            connection, instance_ids, lemmas, pattern_sql="NULL"
        ).items()
    }


def remove_overlaps(marks: Iterable[Mark]) -> list[Mark]:
    """Split `marks` into sorted, disjoint spans. The verb takes priority, then the shorter mark.

    Overlaps occur because a clausal complement can enclose the verb or another complement.
    """
    disjoint_marks: list[Mark] = []
    for start, end, label in sorted(
        marks, key=lambda mark: (mark.label != VERB_MARK, mark.end - mark.start, mark)
    ):
        for other in sorted(disjoint_marks):
            if other.start < end and other.end > start:
                if start < other.start:
                    disjoint_marks.append(Mark(start, other.start, label))
                start = other.end
        if start < end:
            disjoint_marks.append(Mark(start, end, label))
    return sorted(disjoint_marks)


def _merge_marks(instance: _Instance, complements: list[_Complement]) -> list[Mark]:
    marks = [*instance.verb_marks, *(complement.mark for complement in complements)]
    return remove_overlaps(marks)


def _select_frame_slots(instance: _Instance) -> list[_Complement]:
    return [item for item in instance.complements if item.in_frame or not item.preposition]


def _select_pattern_arguments(instance: _Instance, verb: Verb) -> list[_Complement]:
    """Return the complements of `instance`, of `verb`, without the PPs that its pattern lacks."""
    slots = (instance.pattern or "").split()
    prepositions = {None, *(split_frame(slot).preposition for slot in slots)}
    spatial_pps = {(pp.preposition, pp.case) for pp in verb.prepositions if pp.role in slots}
    return [
        item
        for item in instance.complements
        if item.preposition in prepositions or (item.preposition, item.case) in spatial_pps
    ]


def _select_frame_examples(
    connection: Connection, verbs: dict[str, Verb]
) -> dict[tuple[str, str], _ExampleIds]:
    stored_ids = _load_example_ids(connection, _FRAME_EXAMPLES_SQL, verbs)
    # The view `examples` lacks the frames that are newer than the summary tables.
    incomplete_lemmas = {
        lemma
        for lemma, verb in verbs.items()
        for frame in verb.select_main_frames(MAX_FRAME_EXAMPLE_COUNT)
        if (lemma, frame.frame) not in stored_ids
    }
    sql = _BEST_INSTANCES_SQL.format(column="frame")
    return _load_example_ids(connection, sql, incomplete_lemmas) | stored_ids


def _load_example_ids(
    connection: Connection, sql: str, lemmas: Iterable[str]
) -> dict[tuple[str, str], _ExampleIds]:
    return {
        (lemma, key): _ExampleIds(instance_id, sentence_id)
        for lemma, key, *_, instance_id, sentence_id in fetch_rows_by_keys(connection, sql, lemmas)
    }


def _load_instances(
    connection: Connection,
    instance_ids: Collection[int],
    lemmas: Iterable[str],
    pattern_sql: str = "pattern",
) -> dict[int, _Instance]:
    """Load `instance_ids`, of the verbs `lemmas`. A `pattern_sql` of NULL saves a join."""
    if not instance_ids:
        return {}
    selection = (
        f"lemma IN ({', '.join(map(quote_literal, sorted(set(lemmas))))}) "
        f"AND instance_id IN ({', '.join(map(quote_literal, instance_ids))})"
    )
    instances = {}
    sql = _INSTANCES_SQL.format(pattern=pattern_sql, selection=selection)
    for instance_id, frame, pattern, *offsets in fetch_rows(connection, sql):
        marks = [
            Mark(start, end, VERB_MARK)
            for start, end in batched(offsets, 2, strict=True)
            if start is not None
        ]
        instances[instance_id] = _Instance(frame, pattern, marks, [])
    sql = _COMPLEMENTS_SQL.format(selection=selection)
    for instance_id, start, end, slot, *values in fetch_rows(connection, sql):
        instances[instance_id].complements.append(_Complement(Mark(start, end, slot), *values))
    return instances


def _load_sentences(connection: Connection, sentence_ids: set[int]) -> dict[int, list[Any]]:
    if 1 < len(sentence_ids) <= _MAX_POINT_LOOKUP_COUNT:
        # DuckDB decompresses far more text for an IN list than for separate point lookups.
        lookups = (_SENTENCES_SQL.format(keys=sentence_id) for sentence_id in sentence_ids)
        rows = fetch_rows(connection, " UNION ALL ".join(lookups))
    else:
        rows = fetch_rows_by_keys(connection, _SENTENCES_SQL, sentence_ids)
    return {sentence_id: values for sentence_id, *values in rows}
