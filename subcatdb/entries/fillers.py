"""Loads the typical fillers of the slots of verbs and of their patterns."""

from collections.abc import Collection
from typing import Any

from subcatdb.entries.model import Filler, Verb
from subcatdb.entries.phrases import build_phrase
from subcatdb.frames import split_frame
from subcatdb.storage.sql import Connection, fetch_rows_by_keys

MAX_FILLER_COUNT_PER_SLOT = 8

_MIN_MAIN_SLOT_SHARE = 0.05

# `head >= 'A'` excludes symbols and numbers that were tagged as nouns. The rows without a pattern
# are those of the whole verb. The logDice in a pattern has the same denominator, which is recovered
# from the view, except that a place or direction comprises the slots of several prepositions.
_FILLERS_SQL = f"""
WITH verb_fillers AS MATERIALIZED (
    FROM fillers WHERE lemma IN ({{keys}}) AND (count > 1 OR probability > 0.01) AND head >= 'A'
        AND slot IN ('n', 'a', 'd', 'g', 'p', 'k', 'als')
        AND (head_type = 'noun' OR (slot IN ('k', 'als') AND head_type = 'other'))
)
SELECT lemma, NULL AS pattern, concat_ws(':', slot, preposition) AS slot_name,
    round(max(count / probability)) AS filler_count,
    min((-log_dice, head, count, NULL::VARCHAR), {MAX_FILLER_COUNT_PER_SLOT})
FROM verb_fillers WHERE slot IN ('n', 'a', 'd', 'g', 'p') GROUP BY ALL
UNION ALL
SELECT lemma, pattern, pattern_slot, 0,
    min((-14 - log2(2 * count / (slot_count + head_count)), head, count, wording),
        {MAX_FILLER_COUNT_PER_SLOT})
FROM (
    SELECT p.lemma, pattern, pattern_slot, p.head, p.count, wording,
        greatest(1, 2 * f.count / 2 ** (log_dice - 14) - f.count / probability) AS head_count,
        greatest(f.count / probability, sum(p.count) OVER pattern_slot_window) AS slot_count
    FROM pattern_fillers p JOIN verb_fillers f ON f.lemma = p.lemma AND f.slot = p.slot
        AND f.head = p.head AND f.preposition IS NOT DISTINCT FROM p.preposition
    WHERE p.lemma IN ({{keys}}) AND pattern_slot IS NOT NULL
    WINDOW pattern_slot_window AS (PARTITION BY p.lemma, pattern, pattern_slot)
)
WHERE count > 1 OR slot_count < 100 GROUP BY ALL
ORDER BY filler_count DESC, slot_name
"""


def fetch_filler_rows(connection: Connection, lemmas: Collection[str]) -> list[Any]:
    """Return the rows that `add_fillers` needs for the verbs `lemmas`."""
    return fetch_rows_by_keys(connection, _FILLERS_SQL, lemmas)


def add_fillers(verbs: dict[str, Verb], filler_rows: list[Any]) -> None:
    """Add `filler_rows` to `verbs` and their patterns, and build the phrase of each pattern."""
    pattern_fillers = {}
    for lemma, pattern, slot, filler_count, top_fillers in filler_rows:
        fillers = [
            Filler(slot.partition(".")[0], head, count, -negated_log_dice, wording)
            for negated_log_dice, head, count, wording in top_fillers
        ]
        if pattern:
            pattern_fillers[lemma, pattern, slot] = _remove_duplicates(fillers)
        elif _is_main_slot(verbs[lemma], slot, filler_count):
            verbs[lemma].fillers += fillers
    for lemma, verb in verbs.items():
        for row in verb.patterns:
            for slot in dict.fromkeys(row.pattern.split()):
                row.fillers += pattern_fillers.get((lemma, row.pattern, slot), [])
            fillers = [filler for filler in row.fillers if filler.count > 1]
            row.phrase = build_phrase(lemma, verb.particle, row.pattern, row.reading, fillers)


def _remove_duplicates(fillers: list[Filler]) -> list[Filler]:
    """Keep the first of equal `fillers`, which differ in whether their case was recognised."""
    fillers_by_label: dict[str, Filler] = {}
    for filler in fillers:
        fillers_by_label.setdefault(filler.label, filler)
    return list(fillers_by_label.values())


def _is_main_slot(verb: Verb, slot: str, filler_count: int) -> bool:
    if preposition := split_frame(slot).preposition:
        return any(pp.governed and pp.preposition == preposition for pp in verb.prepositions)
    return filler_count >= _MIN_MAIN_SLOT_SHARE * verb.count
