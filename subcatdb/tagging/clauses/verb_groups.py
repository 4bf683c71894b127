"""Grouping of verbs under the auxiliaries and modals that govern them."""

from subcatdb.morphology import Reading, lemmatise
from subcatdb.tagging.clauses.model import SyntaxTree, VerbForm
from subcatdb.tagging.clauses.verbs import (
    analyse_verb,
    disambiguate_participle,
    is_adjectival_participle,
    is_future,
)
from subcatdb.tagset import AUXILIARY_TAG_PREFIXES
from subcatdb.tree import ROOT
from subcatdb.word_lists import (
    AUXILIARIES,
    BARE_INFINITIVE,
    INFINITIVE_PREDICATIVES,
    MODALS,
    RECIPIENT_AUXILIARIES,
)

_GOVERNED_FORMS: dict[str, tuple[VerbForm, ...]] = {
    "haben": (VerbForm.PARTICIPLE,),
    "sein": (VerbForm.PARTICIPLE, VerbForm.ZU_INFINITIVE),
    "werden": (VerbForm.PARTICIPLE, VerbForm.INFINITIVE),
    **dict.fromkeys(MODALS, (VerbForm.INFINITIVE,)),
    **dict.fromkeys(RECIPIENT_AUXILIARIES, (VerbForm.PARTICIPLE,)),
}
_TAG_BY_FORM = {VerbForm.PARTICIPLE: "VVPP", VerbForm.INFINITIVE: "VVINF"}
# In the perfect, these have an infinitive in place of the participle: hat ihn kommen lassen.
_SUBSTITUTE_INFINITIVE_VERBS = MODALS | {"lassen", "sehen", "hören", "brauchen", "helfen", "heißen"}


class VerbGroups:
    """The verbs of `syntax` with their readings, forms and governing auxiliaries, by word index.

    In a parser's tree, a verb that lacks its auxiliary is also reattached in `syntax`.
    """

    def __init__(self, syntax: SyntaxTree) -> None:
        self.syntax = syntax
        self.readings: dict[int, Reading] = {}
        self.forms: dict[int, VerbForm] = {}
        self.governors: dict[int, int] = {}
        self.elliptical_conjuncts: set[int] = set()
        """The conjuncts that share the auxiliary of an earlier verb."""
        for index, tag in enumerate(syntax.tags):
            if tag[:1] == "V" and (analysis := analyse_verb(syntax, index)):
                self.readings[index], self.forms[index] = analysis
        if len(self.readings) > 1:
            self._link_verbs()

    def build_chain(self, verb: int) -> list[int]:
        """Return `verb` and the auxiliaries that govern it, from the lowest to the highest."""
        chain = [verb]
        while chain[-1] in self.governors:
            chain.append(self.governors[chain[-1]])
        return chain

    def get_previous_conjunct(self, verb: int) -> int:
        """Return the head of the conjunct `verb`, skipping a conjunction."""
        syntax = self.syntax
        head = syntax.heads[verb]
        return syntax.heads[head] if head != ROOT and syntax.labels[head] == "cd" else head

    def _link_verbs(self) -> None:
        for verb in self.readings:
            self._link_to_head(verb)
        for verb in self.readings:
            if self.syntax.labels[verb] == "cj" and verb not in self.governors:
                self._link_conjunct(verb)
        if self.syntax.is_parsed:
            for verb in reversed(self.readings):
                if verb not in self.governors and self._needs_auxiliary(verb):
                    self._attach_to_auxiliary(verb)

    def _link_to_head(self, verb: int) -> None:
        syntax = self.syntax
        head = syntax.heads[verb]
        if head not in self.readings or syntax.labels[verb] not in ("oc", "pd", ""):
            return
        if self.forms[verb] is not VerbForm.FINITE or not self._is_separate_clause(verb, head):
            self._try_link(verb, head)

    def _is_separate_clause(self, verb: int, head: int) -> bool:
        syntax = self.syntax
        if syntax.find_child(verb, "cp") is not None:
            return True
        has_subject = syntax.find_child(verb, "sb") is not None
        return has_subject and syntax.has_punctuation_between(head, verb)

    def _try_link(self, verb: int, auxiliary: int) -> bool:
        """Make `auxiliary` the governor of `verb` if the forms match; return whether they do."""
        auxiliary_lemma = self.readings[auxiliary].lemma
        if auxiliary_lemma not in _GOVERNED_FORMS or verb in self.build_chain(auxiliary):
            return False
        analysis = self._reanalyse_verb(verb, auxiliary)
        if analysis is None:
            return False
        reading, form = analysis
        if auxiliary_lemma == "sein" and self._is_predicative(verb, auxiliary, reading, form):
            if self.syntax.heads[verb] == auxiliary:
                self.forms[verb] = form
            return False
        self.readings[verb], self.forms[verb] = reading, form
        self.governors[verb] = auxiliary
        return True

    def _reanalyse_verb(self, verb: int, auxiliary: int) -> tuple[Reading, VerbForm] | None:
        """Return a reading and form of `verb` that `auxiliary` can govern, or None."""
        auxiliary_lemma = self.readings[auxiliary].lemma
        governed_forms = _GOVERNED_FORMS[auxiliary_lemma]
        reading, form = self.readings[verb], self.forms[verb]
        if form is VerbForm.ZU_INFINITIVE:
            return (reading, form) if form in governed_forms else None
        is_substitute = auxiliary_lemma == "haben" and reading.lemma in _SUBSTITUTE_INFINITIVE_VERBS
        if is_substitute and reading.lemma != "hören":  # gehört may be a form of gehören.
            return reading, VerbForm.PARTICIPLE
        word = self.syntax.lowercase_words[verb]
        is_uncertain = auxiliary_lemma == "werden" and not self.syntax.is_gold
        if is_uncertain and (is_infinitive := is_future(self.syntax, verb, auxiliary)) is not None:
            form = VerbForm.INFINITIVE if is_infinitive else VerbForm.PARTICIPLE
        for new_form in (form,) if form in governed_forms else governed_forms:
            new_reading = new_form in _TAG_BY_FORM and lemmatise(word, _TAG_BY_FORM[new_form])
            if new_reading and new_form in new_reading.forms:
                if new_form is VerbForm.PARTICIPLE:
                    new_reading = disambiguate_participle(
                        self.syntax, verb, auxiliary, auxiliary_lemma, new_reading
                    )
                return new_reading, new_form
        if is_substitute or (auxiliary_lemma in MODALS and form is VerbForm.PARTICIPLE):
            return reading, VerbForm.PARTICIPLE
        return None

    def _is_predicative(self, verb: int, sein: int, reading: Reading, form: VerbForm) -> bool:
        """Match copular *sein*: *ist sehr enttäuscht*, *das Ziel ist, ihn zu finden*."""
        syntax = self.syntax
        predicatives = [
            child
            for child in syntax.children[sein]
            if syntax.labels[child] == "pd" and child != verb
        ]
        if form is VerbForm.PARTICIPLE:
            # Genau genommen ist es ein Baum.
            is_adverbial = any(verb < sein < predicative for predicative in predicatives)
            return is_adverbial or is_adjectival_participle(syntax, verb, reading)
        if self._attach_governing_predicative(verb, sein):
            return True
        if sein < verb and syntax.tags[syntax.find_first_word(verb) - 1] == "$,":
            return True
        has_object = syntax.find_child(verb, "oa") is not None
        return bool(predicatives) or (has_object and syntax.find_child(sein, "sb") is not None)

    def _attach_governing_predicative(self, infinitive: int, sein: int) -> bool:
        """Move *bereit* in *ist bereit zu helfen* from `infinitive` to `sein`, if it is there."""
        syntax = self.syntax
        for child in syntax.children[infinitive]:
            is_prepositional = syntax.lowercase_words[child] in ("in", "im")
            head = syntax.find_child(child, "nk") if is_prepositional else child
            if head is None or syntax.lowercase_words[head] not in INFINITIVE_PREDICATIVES:
                continue
            if is_prepositional or syntax.tags[head] != "NN":
                syntax.attach_word(child, sein, "pd")
                return True
        return False

    def _link_conjunct(self, verb: int) -> None:
        """Give `verb` the auxiliary of its previous conjunct: *wurde verkauft und abgerissen*."""
        syntax = self.syntax
        conjunct = self.get_previous_conjunct(verb)
        if conjunct not in self.readings or syntax.find_child(verb, "cp") is not None:
            return
        if self.forms[verb] is VerbForm.FINITE:
            # A non-finite conjunct that is mistagged as finite is clause-final and has no subject.
            is_final = (
                syntax.find_last_word(verb) == verb
                or syntax.labels[syntax.children[verb][-1]] == "cd"
            )
            has_subject = syntax.find_child(verb, "sb") is not None
            if not is_final or has_subject or conjunct not in self.governors:
                return
        governed_verbs = [
            other for other, governor in self.governors.items() if governor == conjunct
        ]
        for member in (conjunct, *governed_verbs, *self.build_chain(conjunct)[1:]):
            if member in self.governors and self._try_link(verb, self.governors[member]):
                self.elliptical_conjuncts.add(verb)
                return

    def _needs_auxiliary(self, verb: int) -> bool:
        """Return whether the form or position of the ungoverned `verb` implies an auxiliary."""
        syntax, form = self.syntax, self.forms[verb]
        if form is VerbForm.FINITE:
            return verb + 1 in self.readings and syntax.tags[verb + 1][:2] in AUXILIARY_TAG_PREFIXES
        if form is VerbForm.ZU_INFINITIVE:
            return (
                syntax.labels[verb] == "sb"
                and syntax.heads[verb] < verb
                and syntax.find_child(verb, "oa") is None
            )
        if form is VerbForm.INFINITIVE:
            head_reading = self.readings.get(syntax.heads[verb])
            return not (head_reading and head_reading.lemma in BARE_INFINITIVE)
        return form is VerbForm.PARTICIPLE

    def _attach_to_auxiliary(self, verb: int) -> None:
        """Attach `verb` to the next word or the closest preceding verb that can govern it."""
        preceding_verbs = [other for other in reversed(self.readings) if other < verb]
        for auxiliary in (verb + 1, *preceding_verbs):
            if self._is_unattached_auxiliary(auxiliary, verb) and self._try_link(verb, auxiliary):
                self.syntax.attach_word(verb, auxiliary, "oc")
                return

    def _is_unattached_auxiliary(self, index: int, verb: int) -> bool:
        """Return whether `index` is an auxiliary that governs nothing, in the clause of `verb`."""
        syntax = self.syntax
        if index not in self.readings or self.readings[index].lemma not in AUXILIARIES:
            return False
        if index in self.governors.values():
            return False
        if index > verb:
            return True
        intervening_tags = syntax.tags[index:verb]
        child_labels = {syntax.labels[child] for child in syntax.children[index]}
        is_full_verb = not child_labels.isdisjoint(("pd", "oa")) and (
            "$," in intervening_tags or "KON" in intervening_tags
        )
        return (
            self.forms[index] is VerbForm.FINITE
            and self.forms[verb] is not VerbForm.FINITE
            and "$." not in intervening_tags
            and not is_full_verb
            and "cp" not in child_labels
            and syntax.labels[index] != "rc"
        )
