"""The verb-noun pairs that LSC and PAC cluster (Kühner and Schulte im Walde 2010, section 4.1)."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from subcatdb.analysis.compositionality.settings import NounInput
from subcatdb.analysis.counts import Fillers, Verb
from subcatdb.frames import MIN_VERB_COUNT, Slot
from subcatdb.instances import HeadType

_FUNCTIONS_BY_SLOT: dict[str, str] = {
    Slot.SUBJECT: NounInput.SUBJECT,
    Slot.ACCUSATIVE: NounInput.OBJECT,
    Slot.PREPOSITIONAL: NounInput.PREPOSITIONAL,
}
_PAPER_MIN_VERB_COUNT = 1_000
_PAPER_MAX_VERB_COUNT = 10_000
_PAPER_INSTANCE_COUNT = 56_000_000  # 560 million words, of which about one in ten is a full verb.


class Feature(NamedTuple):
    """A noun and its grammatical function, which is empty unless the input is n+syntax."""

    function: str
    noun: str

    def __str__(self) -> str:
        return f"{self.function}:{self.noun}" if self.function else self.noun


@dataclass
class PairCounts:
    """A verbs × features matrix without empty rows or columns.

    The features are sorted by their number of verbs, which the E-step relies on for speed.
    """

    verbs: list[str]
    features: list[Feature]
    counts: sparse.csc_array

    @classmethod
    def from_matrix(
        cls, verbs: list[str], get_feature: Callable[[int], Feature], counts: sparse.sparray
    ) -> Self:
        """Compact and sort `counts`, whose rows are `verbs`. `get_feature` names a column."""
        counts = sparse.csc_array(counts)
        row_indices, verb_counts = np.unique(counts.indices), np.diff(counts.indptr)
        empty_column_count = (verb_counts == 0).sum()
        column_indices = np.argsort(verb_counts, kind="stable")[empty_column_count:]
        return cls(
            verbs=[verbs[index] for index in row_indices],
            features=[get_feature(index) for index in column_indices.tolist()],
            counts=counts[:, column_indices][row_indices],
        )

    @property
    def token_count(self) -> int:
        """The sum of all counts."""
        return int(self.counts.data.sum(dtype=np.float64))

    def map_nouns(self, map_noun: Callable[[str], str | None]) -> PairCounts:
        """Replace each noun with the result of `map_noun`, and drop those that map to None."""
        new_indices: dict[Feature, int] = {}
        index_pairs = [
            (old_index, new_indices.setdefault(Feature(function, new_noun), len(new_indices)))
            for old_index, (function, noun) in enumerate(self.features)
            if (new_noun := map_noun(noun))
        ]
        coordinates = tuple(np.array(index_pairs, np.int32).reshape(-1, 2).T)
        projection = sparse.csc_array(
            (np.ones(len(index_pairs), np.float32), coordinates),
            shape=(len(self.features), len(new_indices)),
        )
        return self.from_matrix(self.verbs, list(new_indices).__getitem__, self.counts @ projection)


def scale_frequency_band(verbs: Mapping[str, Verb]) -> tuple[int, int]:
    """Scale the paper's frequency band to a corpus with the counts of `verbs`.

    Both ends have a lower bound, so that the band of a small corpus is not empty.
    """
    scale = sum(verb.instance_count for verb in verbs.values()) / _PAPER_INSTANCE_COUNT
    return (
        max(round(_PAPER_MIN_VERB_COUNT * scale), MIN_VERB_COUNT),
        max(round(_PAPER_MAX_VERB_COUNT * scale), _PAPER_MIN_VERB_COUNT),
    )


def select_lemmas_in_band(verbs: Mapping[str, Verb], band: tuple[int, int]) -> set[str]:
    """Return the lemmas of `verbs` whose instance count is in the closed interval `band`."""
    min_count, max_count = band
    return {lemma for lemma, verb in verbs.items() if min_count <= verb.instance_count <= max_count}


def count_pairs(fillers: Fillers, lemmas: Iterable[str], noun_input: NounInput) -> PairCounts:
    """Count the pairs of one of `lemmas` and a noun of `noun_input` in `fillers`."""
    functions = fillers.slot.rename_categories(
        _FUNCTIONS_BY_SLOT.get(slot.partition(":")[0], "") for slot in fillers.slot.categories
    )
    all_functions = _FUNCTIONS_BY_SLOT.values()
    row_mask = (
        fillers.lemma.is_in(lemmas)
        & fillers.head_type.is_in([HeadType.NOUN])
        & functions.is_in([noun_input] if noun_input in all_functions else all_functions)
    )
    if noun_input is not NounInput.ALL_WITH_FUNCTION:
        functions = functions.rename_categories("" for _ in functions.categories)
    nouns = fillers.head.categories

    def get_feature(feature_code: int) -> Feature:
        function_index, noun_index = divmod(feature_code, len(nouns))
        return Feature(functions.categories[function_index], nouns[noun_index])

    feature_codes = functions.codes * len(nouns) + fillers.head.codes
    counts = fillers.sum_by_verb(row_mask, feature_codes, len(functions.categories) * len(nouns))
    return PairCounts.from_matrix(fillers.lemma.categories, get_feature, counts)
