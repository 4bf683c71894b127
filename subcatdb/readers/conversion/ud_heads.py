"""Promotion of prepositions, auxiliaries, copulas and conjunctions to heads, as in TIGER.

Variables named after words, such as `noun` and `predicate`, hold word indices.
"""

from subcatdb.readers.conversion.columns import find_indices
from subcatdb.readers.conversion.schemes import FINITE_VERB_TAGS, VERB_TAGS, get_inventory
from subcatdb.tagset import PREPOSITION_TAGS
from subcatdb.tree import ROOT, SecondaryEdge, Tree

AUXILIARY_RELATIONS = frozenset(["aux", "auxpass", "cop"])
_FUNCTION_WORD_RELATIONS = AUXILIARY_RELATIONS | {"case", "cc"}
# Dependents with these labels move from the predicate to the highest verb of the clause.
_CLAUSE_LEVEL_LABELS = frozenset(["sb", "ep", "ph", "cp", "cm", "ju", "punct", "par", "dm", "vo"])
# Dependents with these labels stay with a predicative noun.
_NOUN_LEVEL_LABELS = frozenset(["nk", "ag", "mnr", "app", "pnc", "uc", "rc", "cc", "ac", "re"])
_LOCATIVE_ADVERBS = get_inventory("places")
_POSSESSIVE_CLITICS = ("'s", "'", "’s")

type _DependentsByHead = dict[int, list[int]]


def convert_heads(tree: Tree, relations: list[str]) -> None:
    """Replace the UD heads of `tree`, whose words have the UD `relations`, with TIGER heads.

    The label of each phrase moves to its new head.
    """
    _HeadConverter(tree, relations).convert_tree()


class _HeadConverter:
    def __init__(self, tree: Tree, relations: list[str]) -> None:
        self.tree = tree
        self.tags, self.heads, self.labels = tree.tags, tree.heads, tree.labels
        self.relations = relations
        self.ud_heads = tree.heads.copy()
        self.head_chains: dict[int, list[int]] = {}
        """For a content word: that word, then the function words promoted above it, bottom-up."""

    def convert_tree(self) -> None:
        case_markers: _DependentsByHead = {}
        auxiliaries: _DependentsByHead = {}
        conjuncts: _DependentsByHead = {}
        conjunctions: _DependentsByHead = {}
        groups_by_relation = {
            "case": case_markers,
            "aux": auxiliaries,
            "auxpass": auxiliaries,
            "cop": auxiliaries,
            "conj": conjuncts,
            "cc": conjunctions,
        }
        relations, ud_heads = self.relations, self.ud_heads
        for index, relation in enumerate(relations):
            # A function word that depends on another function word is an annotation error.
            if (
                relation in groups_by_relation
                and (head := ud_heads[index]) != ROOT
                and relations[head] not in _FUNCTION_WORD_RELATIONS
            ):
                groups_by_relation[relation].setdefault(head, []).append(index)
        for noun, dependents in case_markers.items():
            self._promote_preposition(noun, dependents)
        for predicate, dependents in auxiliaries.items():
            self._promote_auxiliaries(predicate, dependents)
        for first_conjunct, dependents in conjuncts.items():
            self._chain_conjuncts(first_conjunct, dependents, conjunctions)
        for root in find_indices(self.heads, ROOT):
            self.labels[root] = "root"
        if self.tree.secondary_edges:
            self.tree.secondary_edges = tuple(map(self._convert_edge, self.tree.secondary_edges))

    def _convert_edge(self, edge: SecondaryEdge) -> SecondaryEdge:
        dependent = self._get_phrase_head(edge.dependent)
        return SecondaryEdge(dependent, edge.head, self.labels[dependent])

    def _get_phrase_head(self, word: int) -> int:
        """Return the highest function word promoted above `word`, or `word` if there is none."""
        return self.head_chains[word][-1] if word in self.head_chains else word

    def _promote_word(self, function_word: int, content_word: int, label: str) -> None:
        """Make `function_word` the head of the phrase of `content_word`, which gets `label`."""
        chain = self.head_chains.setdefault(content_word, [content_word])
        old_head = chain[-1]
        self.heads[function_word] = self.heads[old_head]
        self.labels[function_word] = self.labels[old_head]
        self.heads[old_head], self.labels[old_head] = function_word, label
        chain.append(function_word)

    def _promote_preposition(self, noun: int, markers: list[int]) -> None:
        tags = self.tags
        if len(markers) == 1 and tags[markers[0]] in PREPOSITION_TAGS:
            self._promote_word(markers[0], noun, "nk")
            return
        preposition = next((word for word in markers if tags[word] in PREPOSITION_TAGS), None)
        if preposition is not None:
            # Of two adjacent prepositions, as in "bis zum Ende", the second is the head.
            if preposition + 1 in markers and tags[preposition + 1] in PREPOSITION_TAGS:
                preposition += 1
        elif tags[markers[0]] != "KOKOM":
            if self.tree.words[markers[0]] in _POSSESSIVE_CLITICS:
                return
            preposition = markers[0]
            tags[preposition] = "APPR" if preposition < noun else "APPO"
        if preposition is not None:
            self._promote_word(preposition, noun, "nk")
        for marker in markers:
            if tags[marker] == "KOKOM":
                self.labels[marker] = "cm"
            if marker != preposition:
                self.heads[marker] = self._get_phrase_head(noun)

    def _promote_auxiliaries(self, predicate: int, auxiliaries: list[int]) -> None:
        tags, relations = self.tags, self.relations
        verbs = [word for word in auxiliaries if tags[word] in VERB_TAGS]
        for word in auxiliaries:
            if tags[word] not in VERB_TAGS:
                self.labels[word] = "pm" if tags[word] == "PTKZU" else "mo"
        if not verbs:
            return
        # Bottom-up order: the copula, the other non-finite verbs, then the finite verb.
        verbs.sort(
            key=lambda verb: (
                tags[verb] in FINITE_VERB_TAGS,
                verb < predicate,
                relations[verb] != "cop",
            )
        )
        is_copular = relations[verbs[0]] == "cop" or tags[predicate] not in VERB_TAGS
        label = self._infer_predicate_label(predicate, verbs[0]) if is_copular else "oc"
        for verb in verbs:
            self._promote_word(verb, predicate, label)
            label = "oc"
        self._reattach_dependents(predicate, verbs)

    def _infer_predicate_label(self, predicate: int, verb: int) -> str:
        tag = self.tags[predicate]
        if tag in ("VVINF", "VVIZU"):
            return "oc"
        # TIGER annotates "er ist im Garten" and "er ist da" without a predicative.
        if predicate in self.head_chains or self.tree.words[predicate].lower() in _LOCATIVE_ADVERBS:
            return "mo"
        if self.tree.lemmas[verb] != "haben" and not self.tags[verb].startswith("VM"):
            return "pd"
        # Parsers label "haben" and modals as auxiliaries even if they have an object.
        return "oc" if tag in VERB_TAGS else "oa" if tag.startswith(("N", "P")) else "mo"

    def _reattach_dependents(self, predicate: int, verbs: list[int]) -> None:
        """Move the clause-level dependents of `predicate` to `verbs`, which are bottom-up."""
        is_nominal = self.tags[predicate] not in VERB_TAGS
        for word in find_indices(self.ud_heads, predicate):
            phrase_head = self._get_phrase_head(word)
            if self.heads[phrase_head] != predicate or self.relations[word] == "conj":
                continue
            label = self.labels[phrase_head]
            if label in _CLAUSE_LEVEL_LABELS:
                self.heads[phrase_head] = verbs[-1]
            elif label == "pm" and word + 1 in verbs:
                self.heads[phrase_head] = word + 1
            elif (
                is_nominal
                and label not in _NOUN_LEVEL_LABELS
                and not self._is_predicate_modifier(word, predicate)
            ):
                self.heads[phrase_head] = verbs[0]

    def _is_predicate_modifier(self, word: int, predicate: int) -> bool:
        """Return whether `word` is like *sehr* in *sehr gut*, or the clause in *die Frage, ob*."""
        relation = self.relations[word]
        if relation == "advmod":
            return word + 1 == predicate and self.labels[word] != "ng"
        return relation in ("acl", "ccomp", "xcomp")

    def _chain_conjuncts(
        self, first_conjunct: int, conjuncts: list[int], conjunctions_by_head: _DependentsByHead
    ) -> None:
        previous_conjuncts = [first_conjunct]
        for conjunct in conjuncts:
            phrase_head = self._get_phrase_head(conjunct)
            governor = self._find_conjunct_governor(previous_conjuncts, phrase_head)
            conjunctions = [
                word for word in conjunctions_by_head.get(conjunct, ()) if word < conjunct
            ]
            if not conjunctions:
                # UD version 1 attaches conjunctions to the first conjunct.
                conjunctions = [
                    word
                    for word in conjunctions_by_head.get(first_conjunct, ())
                    if previous_conjuncts[-1] < word < conjunct
                ]
            if conjunctions:
                self.heads[conjunctions[0]], self.labels[conjunctions[0]] = governor, "cd"
                governor = conjunctions[0]
            self.heads[phrase_head], self.labels[phrase_head] = governor, "cj"
            previous_conjuncts.append(conjunct)

    def _find_conjunct_governor(self, previous_conjuncts: list[int], phrase_head: int) -> int:
        """Return the nearest word of the class of `phrase_head` in the preceding head chains.

        A conjunct may be coordinated with a verb or with the verb's auxiliary.
        """
        tags = self.tags
        word_class = _classify_tag(tags[phrase_head])
        for conjunct in reversed(previous_conjuncts):
            # In "geprüft und genehmigt worden", the two participles share the auxiliary.
            if tags[phrase_head] == tags[conjunct] == "VVPP":
                return conjunct
            for word in reversed(self.head_chains.get(conjunct, (conjunct,))):
                if _classify_tag(tags[word]) == word_class:
                    return word
        if tags[phrase_head] in FINITE_VERB_TAGS:
            return self._get_phrase_head(previous_conjuncts[-1])
        return previous_conjuncts[-1]


def _classify_tag(tag: str) -> str:
    """Return a key that is equal for tags that are typically coordinated."""
    if tag in FINITE_VERB_TAGS:
        return "finite"
    if tag in VERB_TAGS:
        return "participle" if tag.endswith("PP") else "infinitive"
    return "preposition" if tag in PREPOSITION_TAGS else "other"
