"""Tests that distinguish adjuncts from complements, for noun phrases and PPs."""

from subcatdb.frames import Case
from subcatdb.tagging.clauses import Clause, ClauseType, Phrase, PhraseKind
from subcatdb.tagging.clauses.statistics import get_preposition_rate
from subcatdb.word_lists import (
    FIXED_ADVERBIALS,
    IMPERSONAL,
    LINKING_ADVERBS,
    TIME_NOUNS,
    TIME_OBJECTS,
)

# Thresholds on a verb's corpus rates, per thousand.
TRANSITIVE_RATE = 400
_RARELY_TRANSITIVE_RATE = 150
_PREPOSITIONAL_OBJECT_RATE = 200

# A governed preposition is at least this many times as frequent as it is over all verbs.
_MIN_GOVERNMENT_LIFT = 1.5
_DURATION_ADJECTIVES = {"ganze", "ganzen", "halbe", "halben"}


def is_adverbial_noun(clause: Clause, phrase: Phrase) -> bool:
    """Return whether the accusative `phrase` is an adverbial in `clause`.

    *Die halbe Nacht* is an object of *verbringen*, but an adverbial with *bellen*.
    """
    words, lemma = clause.syntax.lowercase_words, clause.reading.lemma
    accusative_rate = clause.rates.get("a", 0)
    if words[phrase.head] in TIME_NOUNS:
        is_intransitive = accusative_rate < TRANSITIVE_RATE or lemma in IMPERSONAL
        return is_intransitive and lemma not in TIME_OBJECTS
    # Er schlief die ganze Fahrt.
    is_duration = words[phrase.head - 1] in _DURATION_ADJECTIVES
    return is_duration and accusative_rate < _RARELY_TRANSITIVE_RATE


def get_government_rate(clause: Clause, phrase: Phrase) -> int:
    """Return the rate of `phrase`'s preposition with `clause`'s verb if it is governed, else 0."""
    rates, preposition = clause.rates, phrase.preposition or ""
    if phrase.case is Case.DATIVE and f"op acc:{preposition}" in rates:
        return 0  # warten auf den Bus, but not auf dem Bahnsteig
    rate, object_rate = rates.get(f"p:{preposition}", 0), rates.get(f"op:{preposition}", 0)
    is_object = max(object_rate, min(2 * object_rate, rate)) >= _PREPOSITIONAL_OBJECT_RATE
    if is_object and rate >= _MIN_GOVERNMENT_LIFT * get_preposition_rate(preposition):
        return rate
    return 0


def is_prepositional_object(clause: Clause, phrase: Phrase) -> bool:
    """Return whether the PP `phrase` is an object in `clause`, by its label or by statistics."""
    if clause.syntax.lowercase_words[phrase.head] in TIME_NOUNS:
        return False
    return phrase.label in ("op", "cvc") or get_government_rate(clause, phrase) > 0


def is_prepositional_correlate(clause: Clause, phrase: Phrase) -> bool:
    """Return whether `phrase` stands for an object clause of `clause`: *darauf bestehen, dass*."""
    if phrase.root != phrase.head:
        return False
    if clause.syntax.find_child(phrase.root, "re") is not None:
        return True
    return is_prepositional_object(clause, phrase) and any(
        other.kind is PhraseKind.CLAUSE
        and other.root > phrase.root
        and other.label == "oc"
        and other.clause_type is not ClauseType.BARE_INFINITIVE
        for other in clause.phrases
    )


def is_linking_adverb(clause: Clause, phrase: Phrase) -> bool:
    """Return whether `phrase` is a pronominal adverb that only links `clause` to its context."""
    return (
        phrase.root == phrase.head
        and clause.syntax.lowercase_words[phrase.head] in LINKING_ADVERBS
        and not is_prepositional_correlate(clause, phrase)
        and not is_prepositional_object(clause, phrase)
    )


def is_fixed_adverbial(clause: Clause, phrase: Phrase) -> bool:
    """Return whether the PP `phrase` of `clause` is a lexicalised adverbial: *vor allem*."""
    words = clause.syntax.lowercase_words[phrase.root : phrase.head + 1]
    return phrase.root != phrase.head and " ".join(words) in FIXED_ADVERBIALS
