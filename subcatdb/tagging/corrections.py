"""Rules that relabel the complements that are too rare for a parser or the labeller to learn.

These are genitive objects, second accusatives, predicatives of full verbs and the objects of
subjectless verbs. Treebanks label the predicatives as modifiers or objects, so those rules apply
to gold trees too.
"""

from subcatdb.frames import Case
from subcatdb.tagging.clauses import (
    NO_COMPLEMENT,
    Attachment,
    Clause,
    ClauseType,
    Phrase,
    PhraseKind,
    VerbForm,
    cases,
)
from subcatdb.tagset import NOMINAL_TAGS, NOUN_TAGS
from subcatdb.word_lists import (
    ADVERBIAL_ADJECTIVES,
    ADVERBIAL_GENITIVES,
    COPULAS,
    DOUBLE_ACCUSATIVE_VERBS,
    ES_FORMS,
    GENITIVE_PRONOUNS,
    GENITIVE_VERBS,
    NAMING_VERBS,
    OBJECT_PREDICATIVE_VERBS,
    PREPOSITION_FORMS,
    SUBJECT_PREDICATIVE_VERBS,
    SUBJECTLESS_PREDICATIVES,
    SUBJECTLESS_VERBS,
    TIME_NOUNS,
)

# Thresholds on a verb's corpus rates, per thousand.
_FREQUENT_GENITIVE_RATE = 40
_FREQUENT_DATIVE_RATE = 100
_REGULAR_GENITIVE_RATE = 100
_FREQUENT_ACCUSATIVE_RATE = 300

_UNASSIGNED_LABELS = {NO_COMPLEMENT, "mo"}
_OBJECT_LABEL_BY_CASES: dict[tuple[Case, ...], str] = {
    (Case.ACCUSATIVE,): "oa",
    (Case.DATIVE,): "da",
    (Case.ACCUSATIVE, Case.DATIVE): "da",
}
_CORRECTED_VERBS = (
    NAMING_VERBS | {"heißen"} | {verb.partition(":")[0] for verb in SUBJECT_PREDICATIVE_VERBS}
) | OBJECT_PREDICATIVE_VERBS


def correct_labels(clause: Clause) -> None:
    """Relabel the phrases of the labelled `clause` in place."""
    lemma = clause.reading.lemma
    if not clause.syntax.is_gold:
        _label_genitive_object(clause)
        if lemma in DOUBLE_ACCUSATIVE_VERBS:
            _label_second_accusative(clause)
        elif clause.passive_auxiliary in ("werden", "sein") and lemma not in NAMING_VERBS:
            _relabel_passive_accusative(clause)
        if _has_subjectless_predicate(clause):
            _label_experiencer(clause)
    if lemma in _CORRECTED_VERBS and clause.find_phrase("pd") is None:
        predicative = _find_name(clause) or _find_predicative_adjective(clause)
        if predicative:
            predicative.label = "pd"


def is_subjectless(clause: Clause) -> bool:
    """Return whether `clause` has no subject, not even an implicit one: *mir ist kalt*."""
    return (
        _has_subjectless_predicate(clause)
        and clause.find_phrase("sb", "ep", "ph") is None
        and (experiencer := clause.find_phrase("oa", "da")) is not None
        and (clause.syntax.is_gold or not experiencer.case_mask & cases.NOMINATIVE_MASK)
    )


def _has_subjectless_predicate(clause: Clause) -> bool:
    if "3sg" not in clause.persons or clause.passive_auxiliary:
        return False
    lemma, words = clause.reading.lemma, clause.syntax.lowercase_words
    if lemma not in ("sein", "werden"):
        return lemma in SUBJECTLESS_VERBS or any(
            f"{lemma}:{phrase.preposition}" in SUBJECTLESS_VERBS
            for phrase in clause.phrases
            if phrase.preposition
        )
    children = clause.syntax.children[clause.verb]
    if any(words[child] in SUBJECTLESS_PREDICATIVES for child in children):
        return True
    following_words = words[max(clause.verb, clause.verb_chain[-1]) + 1 :]
    return following_words[:2] == [",", "als"]  # Mir ist, als träumte ich.


def _label_experiencer(clause: Clause) -> None:
    """Make the noun phrase in *mich friert* an object, unless a nominative could be the subject."""
    nouns = _list_nouns(clause)
    if len(nouns) != 1 or nouns[0].is_reflexive:
        return
    (noun,) = nouns
    label = _OBJECT_LABEL_BY_CASES.get(cases.list_cases(noun.case_mask))
    if label is None or (label == "oa" and clause.reading.lemma in ("sein", "werden")):
        return
    if noun.label not in ("oa", "da") or label == "oa":
        noun.label = label
    for phrase in clause.phrases:
        if phrase.label == "sb" and phrase.clause_type is ClauseType.ADVERBIAL:
            phrase.label = "mo"


def _list_nouns(clause: Clause) -> list[Phrase]:
    """Return the noun phrases that are attached to `clause` or labelled as its complements."""
    syntax = clause.syntax
    return [
        phrase
        for phrase in clause.phrases
        if phrase.kind is PhraseKind.NOUN
        and (
            phrase.label != NO_COMPLEMENT
            or (phrase.host is None and phrase.attachment is not Attachment.OTHER_FIELD)
        )
        and (syntax.lowercase_words[phrase.head] not in TIME_NOUNS or phrase.label != "mo")
        and syntax.find_child(phrase.root, "cm") is None
    ]


def _label_genitive_object(clause: Clause) -> None:
    for phrase in clause.phrases:
        if phrase.label == "og" and clause.reading.lemma not in GENITIVE_VERBS:
            phrase.label = _get_label_of_ungoverned_genitive(clause, phrase)
        is_candidate = phrase.case_mask & cases.GENITIVE_MASK and phrase.kind is PhraseKind.NOUN
        if is_candidate and phrase.label != "sb" and _is_genitive_object(clause, phrase):
            phrase.label = "og"


def _get_label_of_ungoverned_genitive(clause: Clause, phrase: Phrase) -> str:
    if clause.reading.lemma in COPULAS:  # Er ist der Meinung.
        return "pd"
    if clause.syntax.tags[phrase.head] == "NE":
        return "mo"
    return "da" if Case.DATIVE in cases.list_cases(phrase.case_mask) else "og"


def _is_genitive_object(clause: Clause, phrase: Phrase) -> bool:
    words, tags = clause.syntax.lowercase_words, clause.syntax.tags
    word, is_genitive_verb = words[phrase.head], clause.reading.lemma in GENITIVE_VERBS
    if phrase.determiner is None:
        return is_genitive_verb and word in GENITIVE_PRONOUNS and not clause.find_phrase("og")
    if phrase.host is None and not phrase.case_mask & ~cases.GENITIVE_MASK:
        is_adverbial = word in TIME_NOUNS or word in ADVERBIAL_GENITIVES
        return not is_adverbial and (is_genitive_verb or _is_independent(clause, phrase))
    if not is_genitive_verb or phrase.case_mask & cases.ACCUSATIVE_MASK:
        return False
    if clause.find_phrase("og") or clause.rates.get("g", 0) < _FREQUENT_GENITIVE_RATE:
        return False
    is_attribute = phrase.host is not None and tags[phrase.first - 1] == "NN"
    return not is_attribute or (
        clause.rates.get("a", 0) > _FREQUENT_ACCUSATIVE_RATE
        and clause.rates.get("g", 0) >= _REGULAR_GENITIVE_RATE
    )


def _is_independent(clause: Clause, genitive: Phrase) -> bool:
    """Return whether no adjacent noun, adposition or adjective can govern `genitive`."""
    syntax, first, last = clause.syntax, genitive.first, genitive.last
    if (
        first == 0
        or first != genitive.determiner
        or clause.reading.lemma in ("sein", "werden", "haben")
    ):
        return False
    previous_tag, next_tags = syntax.tags[first - 1], syntax.tags[last + 1 : last + 2]
    return (
        genitive.attachment is not Attachment.OTHER_FIELD
        and (previous_tag[:1] == "V" or previous_tag in ("PPER", "PRF", "PTKNEG"))
        and (NOMINAL_TAGS | {"ADJD", "APPO"}).isdisjoint(next_tags)
        and PREPOSITION_FORMS.keys().isdisjoint(syntax.lowercase_words[last + 1 : last + 2])
    )


def _label_second_accusative(clause: Clause) -> None:
    """Label both objects of *das kostet mich viel Geld* as accusatives."""
    accusatives = [
        phrase
        for phrase in _list_nouns(clause)
        if phrase.case_mask & cases.ACCUSATIVE_MASK
        and phrase.label not in ("sb", "ep")
        and not phrase.is_reflexive
    ]
    if len(accusatives) != (1 if clause.passive_auxiliary else 2):
        return
    if clause.syntax.has_punctuation_between(accusatives[0].head, accusatives[-1].head):
        return
    if clause.passive_auxiliary or any(phrase.label == "oa" for phrase in accusatives):
        accusatives[0].label = "oa"
        accusatives[-1].label = "oa2"


def _relabel_passive_accusative(clause: Clause) -> None:
    """Remove an accusative beside the subject of a passive, which would be a second object."""
    accusative, subject = clause.find_phrase("oa"), clause.find_phrase("sb")
    if accusative and subject and clause.syntax.lowercase_words[subject.head] not in ES_FORMS:
        is_dative = Case.DATIVE in cases.list_cases(accusative.case_mask)
        takes_dative = clause.rates.get("d", 0) >= _FREQUENT_DATIVE_RATE
        accusative.label = "da" if is_dative and takes_dative else "mo"


def _find_name(clause: Clause) -> Phrase | None:
    """Return the nominal predicative of *er heißt Peter* or *sie nennt ihn einen Lügner*."""
    lemma, syntax = clause.reading.lemma, clause.syntax
    if lemma != "heißen" and lemma not in NAMING_VERBS:
        return None
    nouns = [
        phrase
        for phrase in _list_nouns(clause)
        if phrase.label not in ("sb", "ep", "og")
        and (phrase.label != "da" or (lemma == "heißen" and phrase.case_mask == cases.FULL_MASK))
        and phrase.case_mask & (cases.NOMINATIVE_MASK | cases.ACCUSATIVE_MASK)
    ]
    names = [phrase for phrase in nouns if syntax.tags[phrase.head] in NOUN_TAGS | {"FM"}]
    if not names:
        return None
    name = names[-1]
    if lemma == "heißen":
        has_other_predicate = "willkommen" in syntax.lowercase_words or any(
            phrase.clause_type is ClauseType.BARE_INFINITIVE for phrase in clause.phrases
        )
        return None if has_other_predicate else name
    if clause.passive_auxiliary:
        return name if clause.find_phrase("sb") or clause.previous_conjunct else None
    if len(nouns) < 2 or (syntax.is_gold and name.label not in ("oa", "oa2", "mo")):
        return None
    patient = next(phrase for phrase in reversed(nouns) if phrase is not name)
    if syntax.tags[patient.head] in NOUN_TAGS and syntax.has_punctuation_between(
        patient.last, name.first
    ):
        return None  # An enumeration or apposition.
    patient.label = "oa"
    return name


def _find_predicative_adjective(clause: Clause) -> Phrase | None:
    """Return the adjective of *er wirkt müde* or *sie findet den Film langweilig*."""
    syntax, lemma = clause.syntax, clause.reading.lemma
    adjectives = [
        phrase
        for phrase in clause.phrases
        if phrase.kind is PhraseKind.ADJECTIVE
        and phrase.label in _UNASSIGNED_LABELS | {"oc"}
        and phrase.attachment is not Attachment.OTHER_FIELD
        and syntax.lowercase_words[phrase.head] not in ADVERBIAL_ADJECTIVES
        and syntax.find_child(phrase.root, "cm") is None
        and not syntax.has_punctuation_between(clause.verb, phrase.head)
    ]
    if not adjectives or not _is_clause_final(clause, adjectives[-1]):
        return None
    has_reflexive = any(phrase.is_reflexive for phrase in clause.phrases)
    if lemma in OBJECT_PREDICATIVE_VERBS or lemma in NAMING_VERBS:
        is_predicative = clause.find_phrase("oa", "oc") or clause.passive_auxiliary == "werden"
        is_locative = lemma == "finden" and (has_reflexive or clause.passive_auxiliary)
        return adjectives[-1] if is_predicative and not is_locative else None
    if has_reflexive:
        return adjectives[-1] if f"{lemma}:r" in SUBJECT_PREDICATIVE_VERBS else None
    if clause.find_phrase("da") and f"{lemma}:d" in SUBJECT_PREDICATIVE_VERBS:
        return adjectives[-1]
    is_raising = any(
        phrase.clause_type is ClauseType.ZU_INFINITIVE for phrase in clause.phrases
    ) and ES_FORMS.isdisjoint(syntax.lowercase_words)
    return adjectives[-1] if lemma in SUBJECT_PREDICATIVE_VERBS and not is_raising else None


def _is_clause_final(clause: Clause, adjective: Phrase) -> bool:
    """Return whether `adjective` follows the nominals and precedes no PP, as a predicative does."""
    syntax = clause.syntax
    is_fronted = clause.form is VerbForm.FINITE and adjective.last + 1 == clause.verb_chain[-1]
    if is_fronted and clause.clause_type is ClauseType.VERB_SECOND:
        return clause.reading.lemma not in OBJECT_PREDICATIVE_VERBS
    return not any(
        phrase.kind in (PhraseKind.NOUN, PhraseKind.PREPOSITION)
        and phrase.root > adjective.last
        and phrase.label != NO_COMPLEMENT
        and phrase.preposition not in ("für", "auf")
        and not syntax.has_punctuation_between(adjective.last, phrase.root)
        for phrase in clause.phrases
    )
