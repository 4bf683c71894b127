"""Resolves the arguments of a scoring function to the verbs and ratings of one lexicon."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from subcatdb.analysis.compositionality.estimates import MethodResult
from subcatdb.analysis.compositionality.ratings import (
    Ratings,
    normalise_particle_verb,
    read_ratings,
)
from subcatdb.analysis.counts import Verb, read_verbs
from subcatdb.analysis.runs import try_store_run
from subcatdb.analysis.verb_lists import VerbList, read_verb_list
from subcatdb.arguments import StrPath, validate_seed
from subcatdb.entries.suggestions import check_lemmas
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.progress import Progress
from subcatdb.storage.documents import read_revision
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.runs import Run, RunKind, Score
from subcatdb.storage.sql import validate_text
lazy from subcatdb.query_language import list_verbs


@dataclass(frozen=True)
class ScoringRequest:
    """The lexicon, the verbs to score, and the arguments that all methods share."""

    lexicon: ReadOnlyLexicon
    revision: str
    verbs: Mapping[str, Verb]
    """All verbs of the lexicon."""
    named_lemmas: list[str]
    """The lemmas that were passed directly."""
    selected_lemmas: list[str]
    """`named_lemmas`, followed by those from a file or a query."""
    ratings: Mapping[str, float]
    seed: int
    store: bool
    progress: Progress
    notes: list[str]
    """Notes on the lexicon and the input files."""

    @property
    def lemmas(self) -> list[str]:
        """The selected and the rated lemmas. An empty list stands for the whole lexicon."""
        return list(dict.fromkeys([*self.selected_lemmas, *self.ratings]))

    def store_scores(self, method_result: MethodResult, whole_lexicon: bool) -> list[str]:
        """Store `method_result` unless storing is disabled, and return notes on the outcome.

        `whole_lexicon` records whether the run covers all particle verbs.
        """
        if not self.store:
            return []
        scores = [
            Score(
                lemma=lemma,
                particle=self.verbs[lemma].particle or "",
                base=self.verbs[lemma].base,
                score=estimate.score,
                low=estimate.low,
                high=estimate.high,
            )
            for lemma, estimate in method_result.estimates.items()
            if estimate.score is not None
        ]
        run = Run(
            kind=RunKind.COMPOSITIONALITY,
            method=method_result.method.value,
            parameters=method_result.parameters,
            seed=self.seed,
            whole_lexicon=whole_lexicon,
            revision=self.revision,
        )
        return [try_store_run(self.lexicon, run, scores)]


def load_request(
    db: LexiconLocation,
    *,
    verbs: str | Iterable[str] = (),
    verb_file: StrPath | None = None,
    query: str | None = None,
    gold: StrPath | None = None,
    seed: int,
    store: bool,
    progress: Progress,
) -> ScoringRequest:
    """Read the verbs of `db`, the ratings in `gold`, and the selection of verbs to score.

    The selection is the union of `verbs`, the verbs in `verb_file` and those that `query` finds.
    """
    validate_seed(seed)
    lexicon = resolve_lexicon(db)
    named_lemmas = parse_lemmas(verbs)
    ratings = read_ratings(gold) if gold else Ratings(values={}, notes=[])
    with lexicon.read() as connection:
        lexicon_verbs, revision = read_verbs(connection), read_revision(connection)
        # An unknown lemma among known ones gets a row with a reason instead of an error.
        if lexicon_verbs.keys().isdisjoint(named_lemmas):
            check_lemmas(connection, named_lemmas)
    verb_list = VerbList(lemmas=[], notes=[])
    if verb_file:
        particle_verbs = {verb.lemma for verb in lexicon_verbs.values() if verb.particle}
        verb_list = read_verb_list(Path(verb_file), particle_verbs)
    query_lemmas = [] if query is None else _run_verb_query(query, lexicon)
    return ScoringRequest(
        lexicon=lexicon,
        revision=revision,
        verbs=lexicon_verbs,
        named_lemmas=named_lemmas,
        selected_lemmas=_normalise_lemmas([*named_lemmas, *verb_list.lemmas, *query_lemmas]),
        ratings=ratings.values,
        seed=seed,
        store=store,
        progress=progress,
        notes=[*lexicon.notes, *ratings.notes, *verb_list.notes],
    )


def parse_lemmas(verbs: str | Iterable[str]) -> list[str]:
    """Return the distinct lemmas in `verbs`, whose strings may list several with commas."""
    texts = [verbs] if isinstance(verbs, str) else verbs
    return _normalise_lemmas(word for text in texts for word in text.split(",") if word.strip())


def parse_lemma(word: str) -> str:
    """Validate `word`, a verb or particle from the user, and return the lexicon's spelling."""
    return normalise_particle_verb(validate_text(word))


def _normalise_lemmas(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(parse_lemma, words)))


def _run_verb_query(query: str, lexicon: ReadOnlyLexicon) -> list[str]:
    lemmas = list_verbs(query, lexicon)
    if not lemmas:
        raise InputError(t"{Parameter('query')} finds no verbs: {query}")
    return lemmas
