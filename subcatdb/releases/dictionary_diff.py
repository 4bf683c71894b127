"""The patterns or frames that only a user's dictionary, or only a lexicon, has."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from subcatdb.entries import load_entries
from subcatdb.entries.model import Pattern, Verb
from subcatdb.frames import FrameLevel
from subcatdb.messages import format_count
from subcatdb.releases.dictionary_file import DictionaryRow, read_dictionary
from subcatdb.result import Result
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.sql import fetch_rows_by_keys

_MAX_LISTED_LEMMA_COUNT = 10
_FRAME_COUNTS_SQL = """
SELECT lemma, {level}, frame, sum(count) AS total FROM patterns WHERE lemma IN ({{keys}})
GROUP BY ALL ORDER BY total DESC, frame
"""


class Side(StrEnum):
    """The side that has a pattern or frame."""

    DICTIONARY = "dictionary"
    LEXICON = "lexicon"


class _Usage(NamedTuple):
    """A pattern or frame of a verb in the lexicon."""

    notation: str
    instance_count: int
    is_significant: bool
    example: str | None


class _Difference(NamedTuple):
    only_in: str
    lemma: str
    notation: str
    instance_count: int
    verb_count: int
    significant: bool | None
    example: str | None
    line: int | None


def compare_with_dictionary(dictionary_path: Path, db: LexiconLocation, min_count: int) -> Result:
    """Return the patterns or frames that only the table `dictionary_path`, or only `db`, has.

    Only the verbs of the table are compared. What has fewer than `min_count` instances counts as
    absent from the lexicon.
    """
    kind, rows = read_dictionary(dictionary_path)
    lexicon = resolve_lexicon(db)
    rows_by_lemma = defaultdict(list)
    for row in rows:
        rows_by_lemma[row.lemma].append(row)
    frame_rows = _read_frame_counts(lexicon, rows) if kind == "frame" else {}
    differences: list[_Difference] = []
    for entry in load_entries(list(rows_by_lemma), lexicon):
        verb = entry.verb
        usages = _list_frames(verb, frame_rows[verb.lemma]) if frame_rows else _list_patterns(verb)
        differences += _compare_verb(verb, rows_by_lemma.pop(verb.lemma), usages, min_count)
    differences += [
        _Difference(Side.DICTIONARY.value, lemma, notation, 0, 0, None, None, line)
        for missing_rows in rows_by_lemma.values()
        for lemma, notation, line in missing_rows
    ]
    differences.sort(
        key=lambda row: (row.only_in, row.line, not row.significant, -row.instance_count, row)
    )
    columns = ("only_in", "lemma", kind, "count", "verb_count", "significant", "example", "line")
    notes = [*lexicon.notes, *_build_notes(kind, len(rows), differences, list(rows_by_lemma))]
    return Result(columns, list(map(tuple, differences)), notes=notes)


def _compare_verb(
    verb: Verb, rows: list[DictionaryRow], usages: list[_Usage], min_count: int
) -> Iterator[_Difference]:
    unmatched_usages = set(usages)
    for _, notation, line in rows:
        matches = [usage for usage in usages if _is_compatible(notation, usage.notation)]
        unmatched_usages.difference_update(matches)
        count = sum(usage.instance_count for usage in matches)
        if count < max(min_count, 1):
            example = matches[0].example if matches else None
            yield _Difference(
                Side.DICTIONARY.value, verb.lemma, notation, count, verb.count, None, example, line
            )
    for notation, count, is_significant, example in unmatched_usages:
        if count >= min_count:
            yield _Difference(
                Side.LEXICON.value,
                verb.lemma,
                notation,
                count,
                verb.count,
                is_significant,
                example,
                line=None,
            )


def _is_compatible(first: str, second: str) -> bool:
    """Return whether two notations are equal, except for a case or preposition that one omits."""
    first_slots, second_slots = first.split(), second.split()
    return len(first_slots) == len(second_slots) and all(
        long == short or long.startswith((f"{short}.", f"{short}:"))
        for short, long in map(sorted, zip(first_slots, second_slots, strict=True))
    )


def _list_patterns(verb: Verb) -> list[_Usage]:
    return [
        _Usage(item.pattern, item.count, item.significant is not False, _illustrate(item))
        for item in verb.patterns
    ]


def _illustrate(pattern: Pattern) -> str:
    return pattern.example.text if pattern.example else pattern.phrase or pattern.reading


def _read_frame_counts(
    lexicon: ReadOnlyLexicon, rows: list[DictionaryRow]
) -> dict[str, list[tuple[str, str, int]]]:
    """Return each verb's frames at the level that `rows` use, with their `frame` and count."""
    notations = "".join(row.notation for row in rows)
    level = FrameLevel.FRAME if ":" in notations else FrameLevel.BASE_FRAME
    sql = _FRAME_COUNTS_SQL.format(level=FrameLevel.CASE_FRAME if "." in notations else level)
    with lexicon.read() as connection:
        count_rows = fetch_rows_by_keys(connection, sql, {row.lemma for row in rows})
    rows_by_lemma = defaultdict(list)
    for lemma, notation, frame, count in count_rows:
        rows_by_lemma[lemma].append((notation, frame, count))
    return rows_by_lemma


def _list_frames(verb: Verb, count_rows: list[tuple[str, str, int]]) -> list[_Usage]:
    examples = {frame.frame: frame.reading for frame in verb.frames}
    examples |= {example.frame: example.text for example in verb.examples}
    significant_frames = {frame.frame for frame in verb.frames if frame.significant is not False}
    usages: dict[str, _Usage] = {}
    for notation, frame, count in count_rows:
        usage = usages.get(notation, _Usage(notation, 0, False, examples[frame]))
        usages[notation] = usage._replace(
            instance_count=usage.instance_count + count,
            is_significant=usage.is_significant or frame in significant_frames,
        )
    return list(usages.values())


def _build_notes(
    kind: str, row_count: int, differences: list[_Difference], missing_lemmas: list[str]
) -> Iterator[str]:
    counts = Counter(row.only_in for row in differences)
    significant_count = sum(bool(row.significant) for row in differences)
    yield (
        f"The lexicon has {row_count - counts[Side.DICTIONARY]:,} of the dictionary's "
        f"{format_count(row_count, kind)}. For the same verbs it has {counts[Side.LEXICON]:,} "
        f"more, {significant_count:,} of them significant."
    )
    if missing_lemmas:
        ellipsis = ", …" if len(missing_lemmas) > _MAX_LISTED_LEMMA_COUNT else "."
        yield (
            f"The lexicon lacks {format_count(len(missing_lemmas), 'verb')}: "
            f"{', '.join(missing_lemmas[:_MAX_LISTED_LEMMA_COUNT])}{ellipsis}"
        )
