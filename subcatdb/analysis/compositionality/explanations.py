"""Tables of the valency changes of single particle verbs, and of all verbs with one particle."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from subcatdb.analysis.compositionality.estimates import get_unscorable_reason
from subcatdb.analysis.compositionality.request import ScoringRequest
from subcatdb.analysis.compositionality.valency import (
    ValencyProfile,
    find_shared_nouns,
    find_slot_changes,
    find_slot_transfers,
    read_profiles,
)
from subcatdb.analysis.counts import read_verbs
from subcatdb.entries.suggestions import find_similar_words
from subcatdb.errors import InputError
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.messages import format_suggestions
from subcatdb.result import RenderOptions, Result
from subcatdb.storage.sql import Connection
lazy from subcatdb.output import verb_card

_MAX_FRAME_COUNT = 4
_MAX_SHARED_NOUN_COUNT = 12
_MAX_MOVED_NOUN_COUNT = 3
_MAX_CHANGE_COUNT = 20
_MAX_EXAMPLE_VERB_COUNT = 4


class VerbCard(Result):
    """The explained score of one verb, which is rendered with one column per line."""

    def render_lines(self, options: RenderOptions) -> Iterator[str]:
        return verb_card.render_card(self, options)

    def __repr__(self) -> str:
        return verb_card.render_preview(self)


class _Explanation(NamedTuple):
    """The cells that explain a score. The field names are the column names."""

    frames_of_base: str | None = None
    frames: str | None = None
    slot_changes: str | None = None
    moved_fillers: str | None = None
    shared_fillers: str | None = None


class _ChangeKind(StrEnum):
    SLOT = "slot"
    FILLERS = "fillers"
    MAIN_FRAME = "main frame"


def add_explanations(verb_table: Result, request: ScoringRequest) -> Result:
    """Append the columns that compare each verb of `verb_table` with its base.

    The verbs are those selected in `request`. A single row is returned as a `VerbCard`.
    """
    verbs = [
        request.verbs[lemma]
        for lemma in request.selected_lemmas
        if not get_unscorable_reason(lemma, request.verbs)
    ]
    with request.lexicon.read() as connection:
        profiles = read_profiles(connection, verbs)
    explanations = {
        verb.lemma: _explain_verb(profiles[verb.base], profiles[verb.lemma]) for verb in verbs
    }
    rows = [
        (*row, *explanations.get(lemma, _Explanation()))
        for lemma, row in zip(verb_table["lemma"], verb_table.rows, strict=True)
    ]
    wide_columns = [name for name in _Explanation._fields if name != "slot_changes"]
    result_class = VerbCard if len(rows) == 1 else Result
    return result_class(
        columns=[*verb_table.columns, *_Explanation._fields],
        rows=rows,
        notes=verb_table.notes,
        hidden_columns=[*verb_table.hidden_columns, *wide_columns],
    )


def count_particle_changes(connection: Connection, particle: str) -> Result:
    """Count how many verbs with `particle` show each valency change, most frequent change first."""
    frequent_verbs = {
        lemma: verb
        for lemma, verb in read_verbs(connection).items()
        if verb.instance_count >= MIN_VERB_COUNT
    }
    verbs = [
        verb
        for verb in frequent_verbs.values()
        if verb.particle == particle and verb.base in frequent_verbs
    ]
    if not verbs:
        raise _make_unknown_particle_error(connection, particle)
    profiles = read_profiles(connection, verbs)
    lemmas_by_change = defaultdict(list)
    for verb in sorted(verbs, key=lambda verb: -verb.instance_count):
        for change in _list_changes(profiles[verb.base], profiles[verb.lemma]):
            lemmas_by_change[change].append(verb.lemma)
    changes = sorted(lemmas_by_change, key=lambda change: (-len(lemmas_by_change[change]), change))
    rows = []
    for kind, description in changes[:_MAX_CHANGE_COUNT]:
        lemmas = lemmas_by_change[kind, description]
        examples = ", ".join(lemmas[:_MAX_EXAMPLE_VERB_COUNT])
        rows.append((kind.value, description, len(lemmas), len(lemmas) / len(verbs), examples))
    return Result(
        columns=("kind", "change", "count", "share", "examples"),
        rows=rows,
        title=f"What {particle} changes, in {len(verbs):,} verbs",
    )


def _explain_verb(base: ValencyProfile, verb: ValencyProfile) -> _Explanation:
    return _Explanation(
        frames_of_base=_format_frames(base),
        frames=_format_frames(verb),
        slot_changes=", ".join(
            f"{change} ({change.base_share:.0%} → {change.verb_share:.0%})"
            for change in find_slot_changes(base, verb)
        ),
        moved_fillers=", ".join(
            f"{transfer} ({', '.join(transfer.nouns[:_MAX_MOVED_NOUN_COUNT])})"
            for transfer in find_slot_transfers(base, verb)
        ),
        shared_fillers=", ".join(find_shared_nouns(base, verb)[:_MAX_SHARED_NOUN_COUNT]),
    )


def _format_frames(profile: ValencyProfile) -> str:
    return ", ".join(
        f"{frame} {count / profile.instance_count:.0%}"
        for frame, count in profile.frame_counts.most_common(_MAX_FRAME_COUNT)
    )


def _list_changes(base: ValencyProfile, verb: ValencyProfile) -> list[tuple[_ChangeKind, str]]:
    changes = [(_ChangeKind.SLOT, str(change)) for change in find_slot_changes(base, verb)]
    changes += [
        (_ChangeKind.FILLERS, str(transfer)) for transfer in find_slot_transfers(base, verb)
    ]
    if base.main_frame != verb.main_frame:
        changes.append((_ChangeKind.MAIN_FRAME, f"{base.main_frame} → {verb.main_frame}"))
    return changes or [(_ChangeKind.SLOT, "no change")]


def _make_unknown_particle_error(connection: Connection, particle: str) -> InputError:
    candidates = find_similar_words(connection, "SELECT particle, count FROM patterns", particle)
    suggestions = format_suggestions(word for word in candidates if word != particle)
    return InputError(
        f'No verb with the particle "{particle[:40]}" and its base both have '
        f"{MIN_VERB_COUNT} or more instances.{suggestions}"
    )
