"""Control and binding: the objects of infinitives, and the antecedents of object pronouns."""

from subcatdb.tagging.clauses import cases
from subcatdb.tagging.clauses.model import (
    Attachment,
    Clause,
    ClauseType,
    Phrase,
    PhraseKind,
    VerbForm,
)
from subcatdb.tagging.clauses.statistics import get_noun_rates
from subcatdb.word_lists import ACCUSATIVE_AND_INFINITIVE, PERSON_OF_SUBJECT, RAISING

# Thresholds on corpus rates, per thousand.
_TRANSITIVE_RATE = 350
_STRONGLY_TRANSITIVE_RATE = 600
_ANIMATE_NOUN_DATIVE_RATE = 200
_FREQUENTLY_REFLEXIVE_RATE = 250
_MOSTLY_REFLEXIVE_RATE = 700
_INHERENTLY_REFLEXIVE_RATE = 800

_MAX_CONTROL_DEPTH = 8
_ACCUSATIVE_REFLEXIVES = {"sich", "mich", "dich", "uns", "euch"}
_PERSON_OF_OBJECT = {
    "mich": "1sg",
    "mir": "1sg",
    "dich": "2sg",
    "dir": "2sg",
    "uns": "1pl",
    "euch": "2pl",
}


def redistribute_objects(infinitive: Clause, matrix: Clause) -> None:
    """Move objects between `infinitive` and its `matrix` clause according to the verbs' valency.

    Parsers and treebanks attach them inconsistently, because both verbs share one middle field.
    """
    syntax, lemma = matrix.syntax, matrix.reading.lemma
    if infinitive.form is VerbForm.INFINITIVE and lemma in ACCUSATIVE_AND_INFINITIVE:
        _assign_accusative(infinitive, matrix)
    elif lemma == "geben" and not _find_accusatives(matrix):  # Es gibt viel zu tun.
        if accusatives := _find_accusatives(infinitive):
            _move_phrase(accusatives[0], infinitive, matrix)
    elif lemma in RAISING and not syntax.has_punctuation_between(matrix.verb, infinitive.verb):
        for phrase in matrix.phrases.copy():
            if phrase.label == "oa" or syntax.lowercase_words[phrase.head] == "sich":
                _move_phrase(phrase, matrix, infinitive)


def _assign_accusative(infinitive: Clause, matrix: Clause) -> None:
    """Give the accusative to `matrix` in *ließ ihn gehen*, to `infinitive` in *ließ ihn holen*."""
    words, rates = matrix.syntax.lowercase_words, infinitive.rates
    matrix_objects, infinitive_objects = _find_accusatives(matrix), _find_accusatives(infinitive)
    if (
        matrix.reading.lemma == "lassen"
        and rates.get("a", 0) >= _TRANSITIVE_RATE
        and len(matrix_objects) + len(infinitive_objects) == 1
    ):
        (phrase,) = matrix_objects or infinitive_objects
        is_causee = _is_causee(infinitive, matrix, words[phrase.head])
        if is_causee and infinitive_objects:
            _move_phrase(phrase, infinitive, matrix)
        elif not is_causee and matrix_objects:
            _move_phrase(phrase, matrix, infinitive)
    elif infinitive_objects and not matrix_objects:
        phrase = infinitive_objects[0]
        is_reflexive_verb = rates.get("r", 0) >= _MOSTLY_REFLEXIVE_RATE
        if not (is_reflexive_verb and words[phrase.head] in _ACCUSATIVE_REFLEXIVES):
            _move_phrase(phrase, infinitive, matrix)


def _is_causee(infinitive: Clause, matrix: Clause, word: str) -> bool:
    """Return whether `word` is the object of *lassen*: *sie lässt die Kinder spielen*."""
    if word == "sich":  # Das lässt sich vermeiden.
        return True
    if word in ("uns", "mich") and matrix.clause_type is ClauseType.VERB_FIRST:  # Lasst uns reden.
        return True
    is_animate = (
        word in ("ihn", "mich", "dich")
        or get_noun_rates(word).get("dative", 0) >= _ANIMATE_NOUN_DATIVE_RATE
    )
    return is_animate and infinitive.rates.get("a", 0) < _STRONGLY_TRANSITIVE_RATE


def _find_accusatives(clause: Clause) -> list[Phrase]:
    is_bare_infinitive = clause.form is VerbForm.INFINITIVE and clause.matrix
    labels = ("oa", "sb", "da") if is_bare_infinitive else ("oa",)
    return [
        phrase
        for phrase in clause.phrases
        if phrase.kind is PhraseKind.NOUN
        and phrase.host is None
        and (phrase.label in labels or clause.syntax.lowercase_words[phrase.head] == "sich")
        and phrase.case_mask & cases.ACCUSATIVE_MASK
    ]


def _move_phrase(phrase: Phrase, source: Clause, target: Clause) -> None:
    source.phrases.remove(phrase)
    target.phrases = [other for other in target.phrases if other.root != phrase.root] + [phrase]
    target.phrases.sort(key=lambda other: other.root)
    phrase.attachment = Attachment.UNKNOWN
    if phrase.label in ("sb", "da") and source.matrix:
        phrase.label = "oa"


def mark_reflexives(clause: Clause) -> None:
    """Set `is_reflexive` on the pronouns of `clause`: *ich wasche mich*, not *er wäscht mich*."""
    words = clause.syntax.lowercase_words
    for phrase in clause.phrases:
        if phrase.kind is PhraseKind.NOUN:
            word = words[phrase.head]
            if word in ("sich", "einander"):
                phrase.is_reflexive = True
            elif word in _PERSON_OF_OBJECT and not clause.passive_auxiliary:
                phrase.is_reflexive = _is_bound_by_subject(clause, phrase.head)


def _is_bound_by_subject(clause: Clause, pronoun: int) -> bool:
    syntax, reflexive_rate = clause.syntax, clause.rates.get("r", 0)
    person = _PERSON_OF_OBJECT[syntax.lowercase_words[pronoun]]
    controller = clause
    for _ in range(_MAX_CONTROL_DEPTH):
        if (subject_persons := _infer_subject_persons(controller)) is not None:
            if person in subject_persons:
                return True
            if controller is clause and reflexive_rate < _INHERENTLY_REFLEXIVE_RATE:
                return False
            break
        next_controller = controller.previous_conjunct or controller.matrix
        if next_controller is None:
            break
        controller = next_controller
    # The implicit subject may be an object of the matrix clause: er bat mich, mich zu setzen.
    return syntax.tags[pronoun] == "PRF" and (
        syntax.is_gold or reflexive_rate > _FREQUENTLY_REFLEXIVE_RATE
    )


def _infer_subject_persons(clause: Clause) -> frozenset[str] | None:
    """Return the subject's possible persons: empty for the third person, None if unknown."""
    if clause.form is VerbForm.IMPERATIVE:
        return frozenset({"2sg", "2pl"})
    has_subject = False
    for phrase in clause.phrases:
        if phrase.kind is not PhraseKind.NOUN or phrase.host is not None:
            continue
        person = PERSON_OF_SUBJECT.get(clause.syntax.lowercase_words[phrase.head])
        if person and (person != "2pl" or person in clause.persons):  # ihr is also a dative.
            return frozenset({person})
        has_subject = has_subject or phrase.label in ("sb", "ep")
    if clause.persons in ({"2sg"}, {"2pl"}):
        return clause.persons
    if has_subject:
        return frozenset()
    if clause.clause_type is ClauseType.VERB_FIRST and clause.previous_conjunct is None:
        return clause.persons | {"2sg"}  # An imperative, or an elided ich.
    return None
