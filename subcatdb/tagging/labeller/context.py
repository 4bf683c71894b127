"""The clause-level values from which the features of the phrases are composed.

The strings returned here are parts of feature names, so changing one requires retraining.
"""

from functools import cache

from subcatdb.tagging.clauses import Clause, ClauseType, Phrase, PhraseKind, cases
from subcatdb.tagging.clauses.model import MAIN_CLAUSE_TYPES
from subcatdb.word_lists import COPULAS, PERSON_OF_SUBJECT

_DELIMITER_TAGS = {"$,", "$(", "$.", "KON", "KOKOM"}


class FeatureContext:
    """The properties of `clause` that the features of several phrases share."""

    __slots__ = ("attached_nouns", "case_codes", "clause", "construction", "syntax")

    def __init__(self, clause: Clause) -> None:
        self.clause = clause
        self.syntax = clause.syntax
        if clause.reading.lemma in COPULAS:
            self.construction = "copula"
        elif clause.passive_auxiliary in ("werden", "sein"):
            self.construction = "passive"
        else:
            self.construction = "active"
        self.case_codes: dict[int, str] = {}
        """The initials of the possible cases of each noun phrase, by its root: "na", "dg"."""
        self.attached_nouns: list[Phrase] = []
        """The noun phrases that the tree attaches to the verb."""
        for phrase in clause.phrases:
            if phrase.kind is PhraseKind.NOUN:
                self.case_codes[phrase.root] = self._get_case_code(phrase)
                if phrase.host is None:
                    self.attached_nouns.append(phrase)

    def _get_case_code(self, phrase: Phrase) -> str:
        mask = phrase.case_mask
        if mask & cases.NOMINATIVE_MASK and self.clause.persons and not self._has_agreement(phrase):
            mask &= ~cases.NOMINATIVE_MASK
        return _format_case_code(mask)

    def _has_agreement(self, phrase: Phrase) -> bool:
        """Return whether `phrase` can agree with the finite verb in person and number."""
        persons = self.clause.persons
        if person := PERSON_OF_SUBJECT.get(self.syntax.lowercase_words[phrase.head]):
            return person in persons
        nominative_mask = phrase.case_mask & cases.NOMINATIVE_MASK
        if "3sg" in persons and nominative_mask & ~cases.PLURAL_MASK:
            return True
        # A phrase that continues after its head may be a coordination, and therefore plural.
        if "3pl" in persons and (nominative_mask & cases.PLURAL_MASK or phrase.last > phrase.head):
            return True
        return self.construction == "copula" or self.syntax.tags[phrase.head] == "PRELS"

    def format_parser_label(self, phrase: Phrase) -> str:
        """Return the parser's label of `phrase`, with a suffix if it is attached elsewhere."""
        label = phrase.label if self.syntax.is_parsed else ""
        return label if phrase.host is None else f"{label}^{phrase.attachment}"

    def get_field(self, phrase: Phrase) -> str:
        """Return the topological field of `phrase`: "front", "middle" or "after"."""
        clause = self.clause
        if clause.clause_type is ClauseType.VERB_SECOND and phrase.root < clause.verb_chain[-1]:
            return "front"
        is_verb_final = len(clause.verb_chain) > 1 or clause.clause_type not in MAIN_CLAUSE_TYPES
        right_bracket = clause.verb if is_verb_final else clause.particle
        return "after" if right_bracket and phrase.root > right_bracket else "middle"

    def format_delimiters(self, phrase: Phrase) -> str:
        """Return the tag of the delimiter before `phrase`, and whether a comma follows."""
        tags = self.syntax.tags
        previous_tag = tags[phrase.first - 1] if phrase.first else ""
        has_trailing_comma = tags[phrase.last + 1 : phrase.last + 2] == ["$,"]
        return f"{previous_tag if previous_tag in _DELIMITER_TAGS else ''} {has_trailing_comma}"


@cache
def _format_case_code(mask: int) -> str:
    return "".join(case[0] for case in cases.list_cases(mask))
