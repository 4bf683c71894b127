"""The rule-based tagger, which converts trees to instances."""

from collections.abc import Sequence

from subcatdb.arguments import StrPath
from subcatdb.frames import Auxiliary, Case, Passive, Slot
from subcatdb.instances import Complement, DroppedPhrase, HeadType, Instance, TaggedSentence
from subcatdb.morphology import noun_lemma
from subcatdb.tagging.adjuncts import (
    get_government_rate,
    is_prepositional_correlate,
    is_prepositional_object,
)
from subcatdb.tagging.clauses import (
    NO_COMPLEMENT,
    Clause,
    Phrase,
    PhraseKind,
    SyntaxTree,
    cases,
    find_clauses,
)
from subcatdb.tagging.corrections import correct_labels, is_subjectless
from subcatdb.tagging.correlates import resolve_correlate
from subcatdb.tagging.frame_selection import (
    FrameSelection,
    PrepositionalCandidate,
    is_copular,
    select_copular_frame,
    select_frame,
)
from subcatdb.tagging.labeller.model import load_labeller
from subcatdb.tagging.propagation import infer_implicit_slots, propagate_complements
from subcatdb.tagging.records import (
    CASE_BY_SLOT,
    Span,
    build_instance,
    format_wording,
    infer_reflexive_case,
    lemmatise_head,
    replace_verb,
)
from subcatdb.tagging.slots import FilledSlot, SlotAssignment, assign_slots
from subcatdb.tagset import PRONOUN_TAGS
from subcatdb.tree import Tree
from subcatdb.word_lists import RECIPIENT_AUXILIARIES

TAGGER_VERSION = "3"
"""Incremented with every release that changes the instances of some sentence."""

_CASE_BY_LABEL = {"oa": Case.ACCUSATIVE, "da": Case.DATIVE}
# A pronominal adverb that the tree labels as an object outranks other PPs: darauf bestehen.
_PRONOMINAL_OBJECT_RATE = 1000
_AUXILIARY_BY_LEMMA = {auxiliary.value: auxiliary for auxiliary in Auxiliary}


def tag_trees(
    trees: Sequence[Tree], labeller: StrPath | None = None, explain: bool = False
) -> list[TaggedSentence]:
    """Return the instances of each of `trees`.

    `labeller` is the path of a weights file, or None for the bundled weights. If `explain`, each
    instance also lists the phrases that were dropped.
    """
    clauses_per_tree = [find_clauses(tree) for tree in trees]
    clauses_to_label = [
        clause for clauses in clauses_per_tree for clause in clauses if not clause.syntax.is_gold
    ]
    if clauses_to_label:
        load_labeller(labeller).label_clauses(clauses_to_label)
    for clauses in clauses_per_tree:
        for clause in clauses:
            correct_labels(clause)
    return [
        TaggedSentence(tree.line, tree.text, tag_clauses(clauses, explain))
        for tree, clauses in zip(trees, clauses_per_tree, strict=True)
    ]


def tag_clauses(clauses: list[Clause], explain: bool = False) -> list[Instance]:
    """Return the instances of the labelled `clauses` of one sentence.

    If `explain`, each instance also lists the phrases that were dropped.
    """
    assignments = [assign_slots(clause) for clause in clauses]
    if len(clauses) > 1:
        slots_by_verb = {
            clause.verb: assignment.filled_slots
            for clause, assignment in zip(clauses, assignments, strict=True)
        }
        propagate_complements(clauses, slots_by_verb)
    instances = []
    for clause, assignment in zip(clauses, assignments, strict=True):
        instance = _tag_clause(clause, assignment, clauses, explain)
        for reading, particle in clause.coordinated_verbs:
            particle_span = clause.syntax.get_span(particle, particle)
            instances.append(replace_verb(instance, reading, particle_span))
        instances.append(instance)
    return instances


def _tag_clause(
    clause: Clause, assignment: SlotAssignment, clauses: list[Clause], explain: bool
) -> Instance:
    syntax, verb, particle = clause.syntax, clause.verb, clause.particle
    correlate, clause_type = resolve_correlate(clause, assignment, clauses)
    filled_slots = assignment.filled_slots
    selection = _select_clause_frame(clause, filled_slots)
    complements = [
        _build_complement(clause, filled_slot, filled_slots, in_frame)
        for filled_slot, in_frame in zip(filled_slots, selection.in_frame, strict=True)
    ]
    has_subject = not is_subjectless(clause) or any(
        slot in (Slot.SUBJECT, Slot.EXPLETIVE) for slot, _ in filled_slots
    )
    return build_instance(
        clause.reading,
        selection.names,
        verb_span=syntax.get_span(verb, verb),
        particle_span=None if particle is None else syntax.get_span(particle, particle),
        complements=complements,
        passive=_get_passive(clause),
        auxiliary=_AUXILIARY_BY_LEMMA.get(clause.participle_auxiliary),
        has_subject=has_subject,
        correlate=correlate,
        clause_type=clause_type,
        dropped=_build_dropped_phrases(clause, assignment) if explain else (),
    )


def _build_dropped_phrases(clause: Clause, assignment: SlotAssignment) -> tuple[DroppedPhrase, ...]:
    return tuple(
        DroppedPhrase(*_get_phrase_span(clause, phrase), reason=str(reason))
        for phrase, reason in assignment.dropped_phrases
    )


def _get_passive(clause: Clause) -> Passive:
    if clause.passive_auxiliary in RECIPIENT_AUXILIARIES:
        return Passive.BEKOMMEN
    if clause.passive_auxiliary == "sein" and not clause.participle_auxiliary:
        return Passive.SEIN_ZU
    return Passive(clause.passive_auxiliary or Passive.NONE)


def _select_clause_frame(clause: Clause, filled_slots: list[FilledSlot]) -> FrameSelection:
    slots = [slot for slot, _ in filled_slots]
    if is_copular(clause.reading.lemma, slots, [phrase.preposition for _, phrase in filled_slots]):
        return select_copular_frame(slots)
    candidates = [
        _build_prepositional_candidate(clause, phrase, index)
        for index, (slot, phrase) in enumerate(filled_slots)
        if slot is Slot.PREPOSITIONAL
    ]
    return select_frame(slots, candidates, infer_implicit_slots(clause, slots))


def _build_prepositional_candidate(
    clause: Clause, phrase: Phrase, complement_index: int
) -> PrepositionalCandidate:
    is_object = is_prepositional_object(clause, phrase)
    government_rate = get_government_rate(clause, phrase) if is_object else 0
    if phrase.root == phrase.head and clause.syntax.labels[phrase.root] == "op":
        is_object, government_rate = True, government_rate or _PRONOMINAL_OBJECT_RATE
    return PrepositionalCandidate(
        complement_index=complement_index,
        preposition=phrase.preposition,
        case=phrase.case,
        position=phrase.root,
        is_correlate=is_prepositional_correlate(clause, phrase),
        is_object=is_object,
        government_rate=government_rate,
    )


def _build_complement(
    clause: Clause, filled_slot: FilledSlot, filled_slots: list[FilledSlot], in_frame: bool
) -> Complement:
    slot, phrase = filled_slot
    head, head_type = _lemmatise_head(clause.syntax, phrase)
    is_prepositional = slot is Slot.PREPOSITIONAL
    preposition = phrase.preposition if is_prepositional else None
    if is_prepositional:
        case = phrase.case
    elif slot is Slot.REFLEXIVE:
        case = _infer_reflexive_case(clause, phrase, filled_slots)
    else:
        case = None if phrase.kind is PhraseKind.CLAUSE else CASE_BY_SLOT.get(slot)
    wording = None
    if head_type is HeadType.NOUN:
        words = clause.syntax.tree.words
        wording = format_wording(
            words[phrase.root] if is_prepositional else None,
            None if phrase.determiner is None else words[phrase.determiner],
            words[phrase.head],
        )
    start, end = _get_phrase_span(clause, phrase)
    label, head_start = phrase.label, clause.syntax.tree.offsets[phrase.head]
    return Complement(
        slot, preposition, case, head, head_type, wording, start, end, in_frame, label, head_start
    )


def _infer_reflexive_case(
    clause: Clause, reflexive: Phrase, filled_slots: list[FilledSlot]
) -> Case | None:
    """Return the case of `reflexive` by its form, the other objects or a gold label, else None."""
    possible_cases = cases.list_cases(reflexive.case_mask)
    if len(possible_cases) == 1:
        return possible_cases[0]
    slots = [slot for slot, _ in filled_slots]
    if case := infer_reflexive_case(clause.reading.lemma, slots):
        return case
    return _CASE_BY_LABEL.get(reflexive.label) if clause.syntax.is_gold else None


def _get_phrase_span(clause: Clause, phrase: Phrase) -> Span:
    """Return the span of `phrase`, without trailing attributes that were reassigned to the verb."""
    last = phrase.last
    if last > phrase.head:
        for other in clause.phrases:
            is_reassigned = other.host is not None and other.label != NO_COMPLEMENT
            if is_reassigned and phrase.head < other.first <= last:
                last = other.first - 1
    return clause.syntax.get_span(phrase.first, last)


def _lemmatise_head(syntax: SyntaxTree, phrase: Phrase) -> tuple[str, HeadType]:
    head = phrase.head
    tag, word = syntax.tags[head], syntax.lowercase_words[head]
    if tag == "NN":
        return _lemmatise_noun(syntax, head), HeadType.NOUN
    if tag == "NE":
        return syntax.tree.words[head], HeadType.NAME
    if phrase.is_reflexive:
        return "sich", HeadType.PRONOUN
    if tag in PRONOUN_TAGS or (phrase.preposition and phrase.root == head):
        return lemmatise_head(word, HeadType.PRONOUN), HeadType.PRONOUN
    return (phrase.lemma, HeadType.VERB) if phrase.lemma else (word, HeadType.OTHER)


def _lemmatise_noun(syntax: SyntaxTree, noun: int) -> str:
    word, lemma = syntax.tree.words[noun], syntax.tree.lemmas[noun]
    if not lemma or syntax.is_parsed:  # A parser's lemma may be no word: Soldatinn.
        return noun_lemma(word)
    # Some treebanks have only lower-case lemmas.
    return lemma.capitalize() if lemma.islower() and not word.islower() else lemma
