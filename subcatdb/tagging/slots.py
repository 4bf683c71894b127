"""The rules that map the labelled phrases of a clause to slots of the active voice."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from subcatdb.frames import Slot
from subcatdb.tagging.adjuncts import (
    TRANSITIVE_RATE,
    is_adverbial_noun,
    is_fixed_adverbial,
    is_linking_adverb,
)
from subcatdb.tagging.clauses import NO_COMPLEMENT, Clause, ClauseType, Phrase, PhraseKind
from subcatdb.tagging.clauses.statistics import get_verb_rates
from subcatdb.word_lists import (
    COPULAS,
    ES_FORMS,
    IMPERSONAL,
    MODALS,
    RAISING,
    RECIPIENT_AUXILIARIES,
    REFERRING_ES,
)

# Thresholds on a verb's corpus rates, per thousand.
_PASSIVISABLE_ACCUSATIVE_RATE = 100
_IMPERSONAL_VERB_ACCUSATIVE_RATE = 200
_FREQUENT_ACCUSATIVE_RATE = 300
_FREQUENT_ES_RATE = 300
_DOMINANT_ES_RATE = 850
_MIDDLE_ACCUSATIVE_RATE = 200
_MIDDLE_REFLEXIVE_RATE = 100
_GOVERNED_VON_RATE = 100
_STRONGLY_GOVERNED_VON_RATE = 200

SLOT_BY_CLAUSE_TYPE = {
    ClauseType.ZU_INFINITIVE: Slot.INFINITIVE,
    ClauseType.BARE_INFINITIVE: Slot.INFINITIVE,
    ClauseType.VERB_FIRST: Slot.VERB_SECOND_CLAUSE,
    ClauseType.VERB_SECOND: Slot.VERB_SECOND_CLAUSE,
    ClauseType.DASS: Slot.DASS_CLAUSE,
    ClauseType.OB: Slot.OB_CLAUSE,
    ClauseType.W_WORD: Slot.W_CLAUSE,
    ClauseType.RELATIVE: Slot.W_CLAUSE,
}
_SLOT_BY_LABEL = {
    "oa": Slot.ACCUSATIVE,
    "oa2": Slot.ACCUSATIVE,
    "da": Slot.DATIVE,
    "og": Slot.GENITIVE,
    "pd": Slot.PREDICATIVE,
}
_PREPOSITIONAL_LABELS = {"mo", "op", "cvc", "pd", "sbp", "mnr"}
_PLACE_ADVERBS = {"hier", "da", "dort", "draußen", "drinnen", "oben", "unten", "daheim"}
_NON_EXPLETIVE_VERBS = COPULAS | RAISING | REFERRING_ES


class DropReason(StrEnum):
    """Why a phrase fills no slot. The values are printed by `tag` with `explain`."""

    OTHER_HEAD = "belongs to another word"
    NON_COMPLEMENT_LABEL = "no complement"
    ADVERBIAL = "adverbial"
    ADVERBIAL_NOUN = "adverbial noun phrase"
    FIXED_ADVERBIAL = "fixed adverbial"
    LINKING_ADVERB = "linking adverb"
    ADJUNCT_CLAUSE = "adjunct clause"
    ANNOUNCED = "clause announced by a pronominal adverb"
    CORRELATE_ES = "es announces a clause"
    PLACEHOLDER_ES = "placeholder es"


class FilledSlot(NamedTuple):
    """A slot and the phrase that fills it."""

    slot: Slot
    phrase: Phrase


@dataclass(slots=True)
class SlotAssignment:
    """The phrases of one clause, divided into complements and dropped phrases."""

    filled_slots: list[FilledSlot]
    dropped_phrases: list[tuple[Phrase, DropReason]]


def assign_slots(clause: Clause) -> SlotAssignment:
    """Give each phrase of `clause` a slot or a drop reason."""
    filled_slots, dropped_phrases = [], []
    for phrase in clause.phrases:
        if phrase.label == NO_COMPLEMENT:
            if phrase.host is None:
                dropped_phrases.append((phrase, DropReason.OTHER_HEAD))
            continue
        if phrase.preposition == "als":
            outcome: Slot | DropReason = Slot.ALS
        else:
            outcome = _CLASSIFIER_BY_KIND[phrase.kind](clause, phrase)
        if isinstance(outcome, Slot):
            filled_slots.append(FilledSlot(outcome, phrase))
        else:
            dropped_phrases.append((phrase, outcome))
    return SlotAssignment(filled_slots, dropped_phrases)


def get_subject_slot(clause: Clause) -> Slot:
    """Return the slot that the grammatical subject of `clause` fills in the active voice."""
    if not clause.passive_auxiliary:
        return Slot.SUBJECT
    return Slot.DATIVE if clause.passive_auxiliary in RECIPIENT_AUXILIARIES else Slot.ACCUSATIVE


def _classify_noun_phrase(clause: Clause, phrase: Phrase) -> Slot | DropReason:
    label = phrase.label
    if phrase.is_reflexive:
        return Slot.REFLEXIVE
    is_es = clause.syntax.lowercase_words[phrase.head] in ES_FORMS
    if is_es and (outcome := _classify_es(clause, phrase)):
        return outcome
    if label in ("sb", "ep"):
        return get_subject_slot(clause)
    if label == "mo" or (label == "oa" and is_adverbial_noun(clause, phrase)):
        return DropReason.ADVERBIAL_NOUN
    if label == "pd" and clause.reading.lemma in MODALS:  # Sie kann Französisch.
        return Slot.ACCUSATIVE
    return _SLOT_BY_LABEL.get(label, DropReason.NON_COMPLEMENT_LABEL)


def _classify_es(clause: Clause, es: Phrase) -> Slot | DropReason | None:
    """Classify the pronoun `es`, or return None if the rules for other noun phrases apply."""
    if es.label not in ("sb", "ep", "ph", "oa"):
        return None
    if es.label == "oa" or clause.passive_auxiliary:
        if clause.syntax.find_child(es.root, "re") is not None or any(
            phrase.kind is PhraseKind.CLAUSE and phrase.label == "oc" for phrase in clause.phrases
        ):
            return DropReason.CORRELATE_ES
        if es.label == "oa":
            return None
    if any(phrase.label == "sb" and phrase is not es for phrase in clause.phrases):
        return DropReason.PLACEHOLDER_ES
    if clause.passive_auxiliary:
        return None if _is_passive_patient(clause, es) else DropReason.PLACEHOLDER_ES
    return Slot.EXPLETIVE if is_expletive(clause, es) else Slot.SUBJECT


def _is_passive_patient(clause: Clause, es: Phrase) -> bool:
    """Reject the placeholder of *es wird getanzt*, which parsers usually label as a subject."""
    is_fronted = clause.clause_type is ClauseType.VERB_SECOND and es.root < clause.verb_chain[-1]
    is_ambiguous = is_fronted and not clause.syntax.is_gold
    min_rate = TRANSITIVE_RATE if is_ambiguous else _PASSIVISABLE_ACCUSATIVE_RATE
    return es.label == "sb" and clause.rates.get("a", 0) >= min_rate


def is_expletive(clause: Clause, es: Phrase) -> bool:
    """Return whether `es`, the subject of `clause`, is an expletive."""
    lemma = clause.reading.lemma
    codes = _collect_complement_codes(clause)
    if lemma == "geben":
        return "d" not in codes and "r" not in codes
    if any(f"{lemma}:{code}" in IMPERSONAL for code in codes):
        return True
    if "r" in codes and _is_middle(clause, es, codes):
        return True
    is_correlate = (
        "S" in codes or "i" in codes or clause.syntax.find_child(es.root, "re") is not None
    )
    if is_correlate or lemma in _NON_EXPLETIVE_VERBS:
        return False
    accusative_rate = clause.rates.get("a", 0)
    if lemma in IMPERSONAL:
        return "a" not in codes or accusative_rate < _IMPERSONAL_VERB_ACCUSATIVE_RATE
    if "a" in codes and accusative_rate > _FREQUENT_ACCUSATIVE_RATE:
        return False
    if clause.syntax.is_gold:
        return es.label == "ep"
    min_rate = _FREQUENT_ES_RATE if es.label == "ep" else _DOMINANT_ES_RATE
    return clause.rates.get("es", 0) >= min_rate


def _is_middle(clause: Clause, es: Phrase, codes: set[str]) -> bool:
    """Match *hier wohnt es sich gut* and *hier lässt es sich leben*."""
    syntax = clause.syntax
    if (
        not codes.isdisjoint(("a", "d", "S"))
        or clause.find_phrase("pd")
        or syntax.find_child(es.root, "re") is not None
    ):
        return False
    if clause.reading.lemma == "lassen":
        infinitive = clause.find_phrase("oc")
        return (
            infinitive is not None
            and get_verb_rates(infinitive.lemma, None).get("a", 0) < _MIDDLE_ACCUSATIVE_RATE
        )
    words = syntax.lowercase_words
    has_manner = any(phrase.kind is PhraseKind.ADJECTIVE for phrase in clause.phrases) or (
        clause.clause_type is ClauseType.W_WORD and "wie" in words[: es.root]
    )
    if not has_manner or "i" in codes or clause.rates.get("r", 0) >= _MIDDLE_REFLEXIVE_RATE:
        return False
    if clause.rates.get("a", 0) < _MIDDLE_ACCUSATIVE_RATE:
        return True
    # With a transitive verb, es may be the patient: es liest sich leicht.
    has_circumstance = len(codes) > 1 or not _PLACE_ADVERBS.isdisjoint(words)
    return has_circumstance and es.root > clause.verb


def _collect_complement_codes(clause: Clause) -> set[str]:
    """Return the complements of `clause` in the notation of the word list `impersonal`."""
    codes = set()
    for phrase in clause.phrases:
        if phrase.is_reflexive:
            codes.add("r")
        elif phrase.kind is PhraseKind.NOUN and phrase.label in ("oa", "da"):
            if not is_adverbial_noun(clause, phrase):
                codes.add("a" if phrase.label == "oa" else "d")
        elif phrase.kind is PhraseKind.CLAUSE and phrase.label in ("oc", "sb"):
            is_infinitive = SLOT_BY_CLAUSE_TYPE.get(phrase.clause_type) is Slot.INFINITIVE
            codes.add("i" if is_infinitive else "S")
        elif phrase.preposition and phrase.label != NO_COMPLEMENT:
            codes.add(phrase.preposition)
    return codes


def _classify_prepositional_phrase(clause: Clause, phrase: Phrase) -> Slot | DropReason:
    if clause.passive_auxiliary and _is_passive_agent(clause, phrase):
        return Slot.SUBJECT
    if phrase.label not in _PREPOSITIONAL_LABELS:
        return DropReason.NON_COMPLEMENT_LABEL
    if is_linking_adverb(clause, phrase):
        return DropReason.LINKING_ADVERB
    if is_fixed_adverbial(clause, phrase):
        return DropReason.FIXED_ADVERBIAL
    is_predicative = phrase.label == "pd" and clause.reading.lemma in COPULAS
    return Slot.PREDICATIVE if is_predicative else Slot.PREPOSITIONAL


def _is_passive_agent(clause: Clause, phrase: Phrase) -> bool:
    """Accept any *von* phrase unless the verb governs *von*: not all treebanks label the agent."""
    has_agent_label = phrase.label == "sbp"
    if phrase.preposition != "von":
        return has_agent_label
    if has_agent_label and clause.syntax.is_gold:
        return True
    max_rate = _STRONGLY_GOVERNED_VON_RATE if has_agent_label else _GOVERNED_VON_RATE
    return clause.rates.get("p:von", 0) < max_rate


def _classify_clausal_phrase(clause: Clause, phrase: Phrase) -> Slot | DropReason:
    label, slot = phrase.label, SLOT_BY_CLAUSE_TYPE.get(phrase.clause_type)
    if label in ("pd", "oa", "da"):  # A predicative, or a free relative: nimm, was du willst.
        return _SLOT_BY_LABEL[label]
    is_subject = label == "sb" or (label == "oc" and _is_subject_missing(clause))
    if is_subject and not (clause.passive_auxiliary and slot):
        return get_subject_slot(clause)
    if slot and (
        label in ("oc", "sb", "rs") or (label == "re" and _has_object_correlate(clause, phrase))
    ):
        return slot
    return DropReason.ADJUNCT_CLAUSE


def _is_subject_missing(clause: Clause) -> bool:
    """Match *mich ärgert, dass er lügt*, where the clause must be the subject."""
    return (
        clause.clause_type is ClauseType.VERB_SECOND
        and clause.persons - {"2pl"} in ({"3sg"}, {"1sg", "3sg"})
        and clause.previous_conjunct is None
        and clause.find_phrase("sb", "ep", "ph") is None
        and clause.find_phrase("oa", "da") is not None
    )


def _has_object_correlate(clause: Clause, phrase: Phrase) -> bool:
    """Return whether `phrase` depends on an *es* that is the object in the active voice."""
    correlate = clause.syntax.heads[phrase.root]
    object_labels = ("sb", "ep", "ph") if clause.passive_auxiliary else ("oa",)
    return any(other.root == correlate and other.label in object_labels for other in clause.phrases)


def _classify_adjective_phrase(clause: Clause, phrase: Phrase) -> Slot | DropReason:
    return Slot.PREDICATIVE if phrase.label == "pd" else DropReason.ADVERBIAL


_CLASSIFIER_BY_KIND = {
    PhraseKind.NOUN: _classify_noun_phrase,
    PhraseKind.PREPOSITION: _classify_prepositional_phrase,
    PhraseKind.CLAUSE: _classify_clausal_phrase,
    PhraseKind.ADJECTIVE: _classify_adjective_phrase,
}
