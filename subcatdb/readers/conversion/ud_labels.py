"""Assignment of TIGER functions to the phrases of a tree that still has UD heads.

Variables named after words, such as `noun` and `clause`, hold word indices.
"""

from collections.abc import Callable

from subcatdb.readers.conversion.columns import find_indices
from subcatdb.readers.conversion.schemes import (
    DEFAULT_FUNCTIONS_BY_RELATION,
    VERB_TAGS,
    get_inventory,
)
from subcatdb.tagset import NOUN_TAGS, PREPOSITION_TAGS
from subcatdb.tree import ROOT, Tree
from subcatdb.word_lists import COPULAS, ES_FORMS

_DOUBLE_ACCUSATIVE_VERBS = get_inventory("two accusatives")
_IMPERSONAL_CLAUSE_VERBS = get_inventory("impersonal with a clause")
_NON_CORRELATE_ADVERBS = get_inventory("seldom announce a clause")
_DATIVE_PRONOUNS = frozenset(["mir", "dir", "ihr", "ihnen", "denen", "uns", "euch"])
_ACCUSATIVE_PRONOUNS = frozenset(["mich", "dich", "ihn", "sie", "es", "wen"])
# The clitic is recognised only with a true apostrophe.
_ES_FORMS = ES_FORMS - {"‘s", "´s", "`s"}

_NOMINAL_SUBJECT_RELATIONS = frozenset(["nsubj", "nsubjpass"])
_CLAUSE_RELATIONS = ("csubj", "csubjpass", "ccomp", "xcomp")
_PREPOSITIONAL_TAGS = PREPOSITION_TAGS | {"PROAV"}
_VERB_COMPLEX_TAGS = VERB_TAGS | {"PTKVZ", "PTKZU"}
_MARKER_FUNCTIONS_BY_TAG = {"PTKVZ": "svp", "KOKOM": "cm", "PWAV": "mo", "PWS": "mo", "ADV": "mo"}


def assign_tiger_labels(tree: Tree, relations: list[str]) -> None:
    """Set the labels of `tree` from its UD `relations`.

    A clause with a correlate (*es*, *darauf*) is reattached to it, which also updates `relations`.
    """
    labels = tree.labels = [DEFAULT_FUNCTIONS_BY_RELATION[relation] for relation in relations]
    heads = tree.heads
    rules = _LabelRules(tree, relations)
    for index, relation in enumerate(relations):
        if relation in _RULES_BY_RELATION and heads[index] != ROOT:
            labels[index] = _RULES_BY_RELATION[relation](rules, index) or labels[index]
    for index in find_indices(tree.tags, "PTKNEG"):
        if labels[index] == "mo":
            labels[index] = "ng"
    _relabel_second_accusatives(tree, relations)
    _relabel_existentials(tree)
    for clause, correlate in rules.correlates_by_clause.items():
        heads[clause], labels[clause], relations[clause] = correlate, "re", "acl"


def _relabel_second_accusatives(tree: Tree, relations: list[str]) -> None:
    """Of two accusative objects, keep `oa` for the person, which UD annotates as iobj."""
    labels = tree.labels
    for person in find_indices(labels, "oa"):
        if relations[person] in ("iobj", "obl:arg"):
            for sibling in find_indices(tree.heads, tree.heads[person]):
                if labels[sibling] == "oa" and relations[sibling] in ("obj", "dobj"):
                    labels[sibling if relations[person] == "iobj" else person] = "oa2"


def _relabel_existentials(tree: Tree) -> None:
    """Make the noun of *es gibt* an object. Older UD releases annotate it as the subject."""
    labels = tree.labels
    for verb in find_indices(tree.lemmas, "geben"):
        children = find_indices(tree.heads, verb)
        expletives = [child for child in children if tree.words[child].lower() in _ES_FORMS]
        arguments = [
            child
            for child in children
            if child not in expletives and labels[child] in ("sb", "oa", "da", "svp")
        ]
        match expletives, arguments:
            case [expletive], [noun] if labels[noun] == "sb" and tree.tags[noun] != "PPER":
                labels[expletive], labels[noun] = "ep", "oa"


class _LabelRules:
    """The rules for UD relations that correspond to several TIGER functions.

    Each `label_*` method returns the function of the word at `index`, or None for the default.
    """

    __slots__ = (
        "correlates_by_clause",
        "features",
        "heads",
        "lemmas",
        "relations",
        "tags",
        "words",
    )

    def __init__(self, tree: Tree, relations: list[str]) -> None:
        self.words, self.tags, self.heads = tree.words, tree.tags, tree.heads
        self.lemmas, self.features = tree.lemmas, tree.features
        self.relations = relations
        self.correlates_by_clause: dict[int, int] = {}

    def label_direct_object(self, index: int) -> str | None:
        if marker_tag := self._find_case_marker_tag(index):
            return "mo" if marker_tag == "KOKOM" else "op"
        if self._is_dative(index):
            return "da"
        if self._is_genitive(index):
            return "og"
        head_lemma = self.lemmas[self.heads[index]]
        is_name = head_lemma == "heißen" and "Case=Nom" in self.features[index]
        return "pd" if is_name or head_lemma in COPULAS else None

    def label_indirect_object(self, index: int) -> str | None:
        if self._find_case_marker_tag(index):
            return "op"
        features = self.features[index]
        if "Case=Gen" in features and self.tags[index] != "PRF":
            return "og"
        return "oa" if self._is_accusative(index) else None

    def label_oblique(self, index: int) -> str | None:
        if self._find_case_marker_tag(index):
            return None
        if self.tags[index] == "PRF":
            return self._label_reflexive(index)
        return "da" if self._is_dative(index) else None

    def label_nominal_modifier(self, index: int) -> str | None:
        head_tag = self.tags[self.heads[index]]
        # UD version 1 also uses nmod under verbs.
        if head_tag in VERB_TAGS or head_tag == "ADJD":
            return self.label_oblique(index) or "mo"
        if marker_tag := self._find_case_marker_tag(index):
            return "cc" if marker_tag == "KOKOM" else None
        return "ag" if "Case=Gen" in self.features[index] else "nk"

    def label_marker(self, index: int) -> str | None:
        tag = self.tags[index]
        if tag == "PTKZU" or (self.words[index] == "zu" and tag != "PTKVZ"):
            return "pm"
        return _MARKER_FUNCTIONS_BY_TAG.get(tag)

    def label_compound(self, index: int) -> str | None:
        if self.tags[self.heads[index]] in VERB_TAGS:
            return "svp" if self.tags[index] in ("PTKVZ", "APPR", "ADV", "ADJD") else "mo"
        return None

    def label_open_complement(self, index: int) -> str | None:
        if self.tags[index] in VERB_TAGS or "cop" in self._get_children_by_relation(index):
            return self.label_complement_clause(index)
        if self._find_case_marker_tag(index):
            return "mo"
        head_lemma = self.lemmas[self.heads[index]]
        if self.tags[index] in NOUN_TAGS and head_lemma == "haben":
            return "oa"
        if self.tags[index] in NOUN_TAGS and head_lemma in _DOUBLE_ACCUSATIVE_VERBS:
            return "oa2"
        return "pd" if head_lemma in COPULAS or self.tags[index] != "ADV" else "mo"

    def label_adnominal_clause(self, index: int) -> str | None:
        head_tag = self.tags[self.heads[index]]
        if head_tag == "PROAV":
            return "re"
        if self.tags[index] == "VVIZU" or "mark" in self._get_children_by_relation(index):
            return "re" if head_tag == "PPER" else "mo" if head_tag in VERB_TAGS else "oc"
        return None

    def label_complement_clause(self, index: int) -> str | None:
        head = self.heads[index]
        if self.tags[head] == "PROAV":
            return "re"
        # In UD, a correlate such as "darauf" is a sibling of its clause.
        if "PROAV" in self.tags and self._is_subordinate_clause(index):
            for word in find_indices(self.heads, head):
                if word < index and self.tags[word] == "PROAV" and self._is_correlate(word):
                    self.correlates_by_clause[index] = word
        return None

    def label_expletive(self, index: int) -> str | None:
        if self.tags[index] in ("PRF", "PPER") and self.words[index].lower() not in _ES_FORMS:
            return self._label_reflexive(index)
        head = self.heads[index]
        siblings = self._get_children_by_relation(head)
        clause = next(
            (siblings[relation] for relation in _CLAUSE_RELATIONS if relation in siblings), None
        )
        if self.tags[index] == "PROAV":
            label = "op"
        elif _NOMINAL_SUBJECT_RELATIONS.isdisjoint(siblings):
            if clause is None or not self._is_subject_clause(clause):
                return None
            label = "sb"
        elif index < head and (index == 0 or self.tags[index - 1].startswith(("$", "K"))):
            # A clause-initial "es" beside a subject is a placeholder.
            return "ph"
        else:
            label = "oa"
        if clause is not None:
            self.correlates_by_clause[clause] = index
        return label

    def _label_reflexive(self, index: int) -> str:
        return "da" if "Case=Dat" in self.features[index] else "oa"

    def _get_children_by_relation(self, head: int) -> dict[str, int]:
        return {self.relations[child]: child for child in find_indices(self.heads, head)}

    def _find_case_marker_tag(self, noun: int) -> str:
        """Return the tag of the preposition, *als* or *wie* of `noun`; empty if it has none."""
        for child in find_indices(self.heads, noun):
            if self.relations[child] == "case":
                return self.tags[child]
        return self.tags[noun] if self.tags[noun] in _PREPOSITIONAL_TAGS else ""

    def _is_dative(self, noun: int) -> bool:
        """Return whether both the features and the inflection of `noun` indicate a dative."""
        # Features are often predicted by a tagger, so they alone are not reliable.
        features = self.features[noun]
        if "Case=Dat" not in features:
            return False
        is_plural = "Number=Plur" in features and self.words[noun].endswith(("n", "s"))
        endings = ("m", "er", "en") if is_plural else ("m", "er")
        forms = self._get_inflected_forms(noun)
        return any(form.endswith(endings) or form in _DATIVE_PRONOUNS for form in forms)

    def _is_genitive(self, noun: int) -> bool:
        """Return whether `noun` is a genitive by its features and its inflection."""
        if "Case=Gen" not in self.features[noun]:
            return "des" in self._get_inflected_forms(noun) and "Case=" not in self.features[noun]
        if forms := self._get_inflected_forms(noun):
            return forms[0].endswith(("es", "er", "essen", "eren")) and forms[0] not in ("es", "er")
        return self.words[noun].endswith("s") or "amod" in self._get_children_by_relation(noun)

    def _is_accusative(self, noun: int) -> bool:
        """Return whether `noun` is an accusative by its features and its inflection."""
        forms = self._get_inflected_forms(noun)
        if "Case=Acc" not in self.features[noun]:
            return not _ACCUSATIVE_PRONOUNS.isdisjoint(forms)
        if self.lemmas[self.heads[noun]] in _DOUBLE_ACCUSATIVE_VERBS:
            return True
        # The features of "sich" are guessed, and the dative is what iobj usually means.
        return self.tags[noun] != "PRF" and not any(
            form.endswith(("m", "er")) or form in ("mir", "dir", "ihnen", "denen") for form in forms
        )

    def _get_inflected_forms(self, noun: int) -> list[str]:
        """Return the determiners of `noun`, and `noun` if it is a pronoun, in lower case."""
        words = [
            child for child in find_indices(self.heads, noun) if self.relations[child] == "det"
        ]
        if self.tags[noun].startswith("P"):
            words.append(noun)
        return [self.words[word].lower() for word in words]

    def _is_subordinate_clause(self, clause: int) -> bool:
        return self.tags[clause] == "VVIZU" or any(
            self.relations[child] == "mark" or self.tags[child].startswith("PW")
            for child in find_indices(self.heads, clause)
        )

    def _is_correlate(self, adverb: int) -> bool:
        """Return whether the pronominal `adverb` can be the correlate of a following clause."""
        form = self.words[adverb]
        if form.lower() in _NON_CORRELATE_ADVERBS or form[0] in "wW":
            return self.relations[adverb] in ("obj", "obl:arg")
        # An advmod qualifies only if nothing but the verb complex separates it from the comma.
        next_tags = (tag for tag in self.tags[adverb + 1 :] if tag not in _VERB_COMPLEX_TAGS)
        return self.relations[adverb] != "advmod" or next(next_tags, "") == "$,"

    def _is_subject_clause(self, clause: int) -> bool:
        """Return True for *es reicht, dass*, False for *es heißt, dass* and *es geht darum*."""
        head = self.heads[clause]
        if self.lemmas[head] in _IMPERSONAL_CLAUSE_VERBS:
            return False
        if self.relations[clause].startswith("csubj") or self.tags[head] not in VERB_TAGS:
            return True
        return self.relations[clause] == "ccomp" and not any(
            self.tags[child] == "PROAV" for child in find_indices(self.heads, head)
        )


_RULES_BY_RELATION: dict[str, Callable[[_LabelRules, int], str | None]] = {
    "obj": _LabelRules.label_direct_object,
    "dobj": _LabelRules.label_direct_object,
    "iobj": _LabelRules.label_indirect_object,
    "obl:arg": _LabelRules.label_indirect_object,
    "obl": _LabelRules.label_oblique,
    "nmod": _LabelRules.label_nominal_modifier,
    "mark": _LabelRules.label_marker,
    "compound": _LabelRules.label_compound,
    "xcomp": _LabelRules.label_open_complement,
    "acl": _LabelRules.label_adnominal_clause,
    "ccomp": _LabelRules.label_complement_clause,
    "expl": _LabelRules.label_expletive,
}
