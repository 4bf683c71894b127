"""The rules for slots that are filled from outside the clause, or are implicit.

Coordination, raising and *lassen* propagate complements between clauses. The implicit patient of
a passive and unattached quoted speech add a slot without a complement.
"""

from collections.abc import Collection

from subcatdb.frames import CLAUSE_SLOTS, Slot
from subcatdb.tagging.adjuncts import TRANSITIVE_RATE
from subcatdb.tagging.clauses import NO_COMPLEMENT, Clause, PhraseKind, VerbForm, cases
from subcatdb.tagging.clauses.model import MAIN_CLAUSE_TYPES
from subcatdb.tagging.slots import FilledSlot, get_subject_slot, is_expletive
from subcatdb.word_lists import ES_FORMS, QUOTATION_TOKENS, RAISING

type SlotsByVerb = dict[int, list[FilledSlot]]
"""The filled slots of each clause of a sentence, by the index of its full verb."""

# Thresholds on a verb's corpus rates, per thousand.
_MIN_SHARING_RATE_BY_SLOT = {Slot.ACCUSATIVE: 350, Slot.DATIVE: 250, Slot.REFLEXIVE: 400}
_OCCASIONAL_SPEECH_RATE = 30
_FREQUENT_SPEECH_RATE = 100

_CLAUSE_SLOT_SET = frozenset(CLAUSE_SLOTS)
_CONJUNCTIONS = {"und", "oder", ",", "sowie", "bzw."}
_SPEECH_FINAL_MARKS = {",", "!", "?"}
_TOKENS_AFTER_SPEECH = QUOTATION_TOKENS | _SPEECH_FINAL_MARKS | {"-", "–", "—"}


def propagate_complements(clauses: list[Clause], slots_by_verb: SlotsByVerb) -> None:
    """Add to `slots_by_verb` the complements that each of `clauses` shares with another."""
    for clause in clauses:
        if clause.previous_conjunct:
            _inherit_subject(clause, clause.previous_conjunct, slots_by_verb)
            _share_objects(clause.previous_conjunct, clause, slots_by_verb)
        elif clause.matrix and clause.matrix.reading.lemma in RAISING:
            _inherit_subject(clause, clause.matrix, slots_by_verb)
        elif clause.matrix and clause.matrix.reading.lemma == "lassen":
            _inherit_patient(clause, clause.matrix, slots_by_verb)
    # In "sie wäscht, putzt und schneidet das Gemüse", the object propagates from right to left.
    for clause in reversed(clauses):
        if clause.previous_conjunct:
            _share_objects(clause.previous_conjunct, clause, slots_by_verb)


def _inherit_subject(clause: Clause, source: Clause, slots_by_verb: SlotsByVerb) -> None:
    if clause.find_phrase("sb", "ep") or clause.form is VerbForm.IMPERATIVE:
        return
    if get_subject_slot(clause) is Slot.ACCUSATIVE and clause.find_phrase("oa"):
        return  # The accusative is a mislabelled subject.
    for _, phrase in slots_by_verb[source.verb]:
        if phrase.label in ("sb", "ep") and phrase.kind is PhraseKind.NOUN:
            is_es = clause.syntax.lowercase_words[phrase.head] in ES_FORMS
            if is_es and is_expletive(clause, phrase):
                slot = Slot.EXPLETIVE
            else:
                slot = get_subject_slot(clause)
            slots_by_verb[clause.verb].append(FilledSlot(slot, phrase))
            return


def _inherit_patient(clause: Clause, matrix: Clause, slots_by_verb: SlotsByVerb) -> None:
    """Make the subject of `matrix` the object of `clause` in *das lässt sich vermeiden*."""
    filled_slots, matrix_slots = slots_by_verb[clause.verb], slots_by_verb[matrix.verb]
    if (
        any(slot is Slot.REFLEXIVE for slot, _ in matrix_slots)
        and not any(slot is Slot.ACCUSATIVE for slot, _ in filled_slots)
        and _is_frequent_object_slot(clause, Slot.ACCUSATIVE)
    ):
        filled_slots += [
            FilledSlot(Slot.ACCUSATIVE, phrase)
            for slot, phrase in matrix_slots
            if slot is Slot.SUBJECT
        ]


def _share_objects(first: Clause, second: Clause, slots_by_verb: SlotsByVerb) -> None:
    """Share objects between conjuncts whose verbs only a conjunction, *zu* or adverb separates."""
    syntax = first.syntax
    if any(
        syntax.lowercase_words[index] not in _CONJUNCTIONS
        and syntax.tags[index] not in ("PTKZU", "ADV")
        for index in range(first.verb + 1, second.verb)
    ):
        return
    is_verb_before_objects = (
        first.form in (VerbForm.FINITE, VerbForm.IMPERATIVE)
        and first.clause_type in MAIN_CLAUSE_TYPES
        and len(first.verb_chain) == 1
    )
    source, target = (second, first) if is_verb_before_objects else (first, second)
    target_slots = {slot for slot, _ in slots_by_verb[target.verb]}
    for filled_slot in slots_by_verb[source.verb]:
        if (
            filled_slot.slot not in target_slots
            and filled_slot.phrase.label != "sb"
            and _is_frequent_object_slot(target, filled_slot.slot)
        ):
            slots_by_verb[target.verb].append(filled_slot)


def _is_frequent_object_slot(clause: Clause, slot: Slot) -> bool:
    min_rate = _MIN_SHARING_RATE_BY_SLOT.get(slot)
    return min_rate is not None and clause.rates.get(slot, 0) >= min_rate


def infer_implicit_slots(clause: Clause, slots: Collection[Slot]) -> list[Slot]:
    """Return the slots of `clause` that no phrase fills, given the filled `slots`."""
    implicit_slots = []
    if _CLAUSE_SLOT_SET.isdisjoint(slots):
        if clause.passive_auxiliary and _has_implicit_patient(clause):
            implicit_slots.append(get_subject_slot(clause))
        # Parsers rarely attach quoted speech to its verb, but the punctuation identifies it.
        if _has_preceding_speech(clause) or _has_following_speech(clause):
            implicit_slots.append(Slot.VERB_SECOND_CLAUSE)
    return implicit_slots


def _has_implicit_patient(clause: Clause) -> bool:
    """Match *er hofft, gewählt zu werden*, but not the impersonal passive *hier wird getanzt*."""
    if clause.find_phrase("sb"):
        return False
    if "3sg" not in clause.persons or clause.previous_conjunct:
        return True
    # The parser may have mislabelled the subject.
    has_possible_subject = any(
        phrase.kind is PhraseKind.NOUN
        and phrase.label != "da"
        and phrase.case_mask & cases.NOMINATIVE_MASK
        for phrase in clause.phrases
    )
    return has_possible_subject and clause.rates.get("a", 0) >= TRANSITIVE_RATE


def _has_preceding_speech(clause: Clause) -> bool:
    """Match *»Komm«, sagte er*, where the speech occupies the field before the finite verb."""
    words, finite_verb = clause.syntax.lowercase_words, clause.verb_chain[-1]
    if clause.form is not VerbForm.FINITE or finite_verb < 2:
        return False
    if words[finite_verb - 1] not in _TOKENS_AFTER_SPEECH:
        return False
    subject = clause.find_phrase("sb")
    if subject is None or subject.root < finite_verb:
        return False
    if not clause.syntax.tree.words[finite_verb].islower():
        return False
    marks = set(words[finite_verb - 2 : finite_verb])
    has_closing_quotation = marks & QUOTATION_TOKENS and marks & _SPEECH_FINAL_MARKS
    if has_closing_quotation or words[finite_verb - 1] in ("!", "?"):
        return True
    return clause.rates.get("S-2", 0) >= _FREQUENT_SPEECH_RATE and all(
        phrase.kind is PhraseKind.CLAUSE and phrase.clause_type in MAIN_CLAUSE_TYPES
        for phrase in clause.phrases
        if phrase.root < finite_verb and phrase.label != NO_COMPLEMENT
    )


def _has_following_speech(clause: Clause) -> bool:
    """Match *er rief: »Es brennt!«*"""
    words, tags = clause.syntax.lowercase_words, clause.syntax.tags
    if clause.rates.get("S-2", 0) < _OCCASIONAL_SPEECH_RATE or ":" not in words:
        return False
    for index in range(max(clause.verb_chain) + 1, len(tags) - 1):
        if words[index] == ":":
            has_finite_verb = any(tag.endswith(("FIN", "IMP")) for tag in tags[index:])
            is_quoted = words[index + 1] in QUOTATION_TOKENS
            return has_finite_verb and (is_quoted or not clause.find_phrase("oa"))
        if tags[index][:1] == "V" or tags[index] == "$.":
            break
    return False
