"""Finds the verb of a phrase such as *sich freuen*, *warten auf* or *fängt an*."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from subcatdb.entries.suggestions import diagnose_unknown_lemma
from subcatdb.messages import format_alternatives
from subcatdb.storage.sql import Connection, fetch_rows_by_keys
lazy from subcatdb.morphology import readings
lazy from subcatdb.word_lists import GOVERNED_CASES

_MAX_WORD_COUNT = 8
_UNGOVERNED_WEIGHT = 0.1

_REFLEXIVE_PRONOUNS = frozenset({"sich", "mich", "dich", "uns", "euch"})
# Subjects, and the words with which dictionaries show slots and cases.
_PLACEHOLDER = re.compile(
    r"ich|du|er|sie|es|wir|ihr|man|etwas|etw|jemand(e[mns])?|jm?d[mns]?|akk|acc|dat|gen"
)
_VERB_COUNTS_SQL = "SELECT lemma, count FROM verbs WHERE lemma IN ({keys})"
_PREPOSITIONS_SQL = """
SELECT lemma, preposition, sum(count), bool_or(governed) FROM prepositions WHERE lemma IN ({keys})
GROUP BY ALL
"""


class VerbMatch(NamedTuple):
    """The verb that a phrase names. `notes` mention its other readings."""

    lemma: str
    is_reflexive: bool
    preposition: str | None
    notes: list[str]


class _Candidate(NamedTuple):
    lemma: str
    preposition: str | None
    is_infinitive: bool
    """Whether the phrase has the lemma itself, and not an inflected or split form."""

    def __str__(self) -> str:
        return f"{self.lemma} {self.preposition}" if self.preposition else self.lemma


def look_up_verb(connection: Connection, text: str, lexicon_notes: Sequence[str] = ()) -> VerbMatch:
    """Return the verb in `connection` that the phrase `text` names, or raise `UnknownLemmaError`.

    A single word is not a phrase. `lexicon_notes` go into the error.
    """
    text = text.lower()
    all_words = re.findall(r"[^\W\d_]+", text)
    words = [
        word
        for word in all_words
        if word not in _REFLEXIVE_PRONOUNS and not _PLACEHOLDER.fullmatch(word)
    ]
    is_phrase = len(text.split()) > 1 and len(words) <= _MAX_WORD_COUNT
    candidates = _rank_candidates(connection, set(_generate_candidates(words))) if is_phrase else []
    if not candidates:
        raise diagnose_unknown_lemma(connection, text, lexicon_notes)
    best = candidates[0]
    others = list(dict.fromkeys(str(other) for other in candidates if other.lemma != best.lemma))
    notes = [f'"{text}" is read as {best}; it could also be {format_alternatives(others)}.']
    is_reflexive = not _REFLEXIVE_PRONOUNS.isdisjoint(all_words)
    return VerbMatch(best.lemma, is_reflexive, best.preposition, notes if others else [])


def _generate_candidates(words: list[str]) -> Iterator[_Candidate]:
    """Yield the readings of `words` as a verb form, its particles and at most one preposition."""
    splits: list[tuple[list[str], str | None]] = [(words, None)]
    splits += [
        (words[:index] + words[index + 1 :], word)
        for index, word in enumerate(words)
        if word in GOVERNED_CASES
    ]
    for verb_words, preposition in splits:
        citation_form = "".join(verb_words)
        split_form = "".join([*verb_words[1:], *verb_words[:1]])
        for form in filter(None, (citation_form, split_form)):
            for lemma in (form, *(reading.lemma for reading in readings(form))):
                yield _Candidate(lemma, preposition, is_infinitive=lemma == citation_form)


def _rank_candidates(connection: Connection, candidates: set[_Candidate]) -> list[_Candidate]:
    """Return those of `candidates` that the lexicon attests, the most probable first."""
    lemmas = {candidate.lemma for candidate in candidates}
    usage: dict[tuple[str, str | None], tuple[int, bool]] = {
        (lemma, None): (count, True)
        for lemma, count in fetch_rows_by_keys(connection, _VERB_COUNTS_SQL, lemmas)
    }
    lemmas_with_pp = {candidate.lemma for candidate in candidates if candidate.preposition}
    for lemma, preposition, count, is_governed in fetch_rows_by_keys(
        connection, _PREPOSITIONS_SQL, lemmas_with_pp
    ):
        usage[lemma, preposition] = (count, is_governed)

    def compute_rank(candidate: _Candidate) -> tuple[bool, float, str]:
        count, is_governed = usage[candidate.lemma, candidate.preposition]
        # *Hören auf* is how a dictionary cites hören, although aufhören is more frequent.
        is_citation = candidate.is_infinitive and is_governed
        return not is_citation, -count * (1 if is_governed else _UNGOVERNED_WEIGHT), str(candidate)

    return sorted((other for other in candidates if other[:2] in usage), key=compute_rank)
