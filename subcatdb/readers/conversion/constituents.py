"""The nodes of a phrase structure, and the functions that follow from their categories."""

from dataclasses import dataclass, field

from subcatdb.readers.conversion.columns import find_indices
from subcatdb.readers.conversion.schemes import FINITE_VERB_TAGS, VERB_TAGS
from subcatdb.readers.records import InvalidSentenceError, SkipReason
from subcatdb.tagset import AUXILIARY_TAG_PREFIXES, PREPOSITION_TAGS, PRONOUN_TAGS
from subcatdb.tree import ROOT

# The categories that can head a noun phrase, in order of priority.
_NOMINAL_HEAD_CATEGORIES = ({"NN", "NNE", "CNP"}, {"NE", "PN", "NP"}, PRONOUN_TAGS | {"PROAV"})
_CLAUSE_CATEGORIES = frozenset(["S", "CS", "VP", "CVP", "VZ"])
_VERB_CATEGORIES = VERB_TAGS | {"VZ", "CVZ"}
_ADPOSITION_CATEGORIES = PREPOSITION_TAGS | {"APZR", "CAC"}
_ADJECTIVE_CATEGORIES = frozenset(["ADJA", "ADJD", "VVPP", "CAP", "AP", "PIAT", "PIS", "CARD"])
_ADVERB_CATEGORIES = frozenset(["ADV", "PROAV", "PWAV", "AVP", "CAVP"])

# The function of a child, by the child's category.
_FUNCTIONS_IN_CLAUSE = {
    "KOUS": "cp",
    "KOUI": "cp",
    "CCP": "cp",
    "PTKZU": "pm",
    "PTKVZ": "svp",
    "PTKNEG": "ng",
    "KON": "ju",
    "KOKOM": "cm",
}
_FUNCTIONS_BEFORE_HEAD = {"KOKOM": "cm", "PTKNEG": "ng", "ADV": "mo", "AVP": "mo", "PP": "mo"}
_FUNCTIONS_AFTER_NOUN = {
    **dict.fromkeys(["NP", "CNP"], "ag"),
    **dict.fromkeys(["PP", "CPP", "ADV", "AVP"], "mnr"),
}
_NOUN_DEPENDENT_FUNCTIONS = frozenset(["nk", "ag", "pg", "mnr", "op", "app", "rc", "oc"])
# The function of all children of a multiword unit, by the parent's category.
_COMPONENT_FUNCTIONS = {"PN": "pnc", "NM": "nmc", "MTA": "adc", "CH": "uc", "ISU": "uc"}


class Node:
    """A word with the tag `category` at `word_index`, or a phrase if `word_index` is `ROOT`."""

    __slots__ = ("category", "children", "first_index", "function", "has_parent", "head_index")

    def __init__(self, category: str, word_index: int) -> None:
        self.category = category
        self.function = ""
        self.children: list[Node] = []
        self.has_parent = False
        # The indices of the head word and the first word. The conversion sets those of a phrase.
        self.head_index = self.first_index = word_index

    def add_child(self, child: Node, function: str) -> None:
        """Attach `child` with `function`. Raise `InvalidSentenceError` if it has a parent."""
        if child.has_parent:
            raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
        child.has_parent = True
        child.function = function
        self.children.append(child)


@dataclass(slots=True)
class PhraseStructure:
    """The words and nodes of a sentence, with the labels of its file."""

    words: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    morphology: list[str] = field(default_factory=list)
    leaves: list[Node] = field(default_factory=list)
    phrases: list[Node] = field(default_factory=list)
    secondary_edges: list[tuple[Node, Node, str]] = field(default_factory=list)

    def add_word(self, word: str, tag: str, lemma: str = "", morphology: str = "") -> Node:
        """Append `word` with its `tag`, `lemma` and `morphology`, and return its leaf."""
        leaf = Node(tag, len(self.words))
        self.words.append(word)
        self.lemmas.append(lemma)
        self.morphology.append(morphology)
        self.leaves.append(leaf)
        return leaf

    def reorder_leaves(self, order: list[int]) -> None:
        """Arrange the leaves and their annotations by their current indices in `order`."""
        self.lemmas = [self.lemmas[index] for index in order]
        self.morphology = [self.morphology[index] for index in order]
        self.leaves = [self.leaves[index] for index in order]
        for index, leaf in enumerate(self.leaves):
            leaf.head_index = leaf.first_index = index

    def add_phrase(self, category: str) -> Node:
        """Add and return a childless phrase of `category`."""
        phrase = Node(category, ROOT)
        self.phrases.append(phrase)
        return phrase

    def add_secondary_edge(self, child: Node, parent: Node, function: str) -> None:
        """Record that `child` also has `function` under `parent`."""
        self.secondary_edges.append((child, parent, function))


def find_nominal_head(nodes: list[Node]) -> Node:
    """Return the head among `nodes`, the determiners, adjectives and nouns of a noun phrase."""
    for categories in _NOMINAL_HEAD_CATEGORIES:
        for node in nodes:
            if node.category in categories:
                return node
    return nodes[-1]


def nest_flat_prepositional_phrases(tags: list[str], heads: list[int], labels: list[str]) -> None:
    """Update `heads` so that the noun of a PP, not its preposition, heads the noun's dependents.

    CoNLL-2006 keeps TIGER's flat PPs. The words have the STTS `tags` and the TIGER `labels`.
    """
    for preposition, tag in enumerate(tags):
        if tag not in PREPOSITION_TAGS or heads.count(preposition) < 2:
            continue
        children = find_indices(heads, preposition)
        kernel = [Node(tags[child], child) for child in children if labels[child] == "nk"]
        if not kernel:
            continue
        noun = find_nominal_head(kernel).head_index
        for child in children:
            is_inside = tag == "APPO" or child > preposition
            if child != noun and is_inside and labels[child] in _NOUN_DEPENDENT_FUNCTIONS:
                heads[child] = noun


def add_structural_functions(category: str, children: list[Node], tags: list[str]) -> None:
    """Label the unlabelled `children` of a phrase of `category`, in a sentence with `tags`.

    The children must already have their head indices. The complements and modifiers of verbs
    stay unlabelled, because the edge labeller distinguishes them.
    """
    original_functions = [child.function for child in children]
    _label_children(category, children, tags)
    for child, function in zip(children, original_functions, strict=True):
        if function or (child.function == "hd" and "hd" in original_functions):
            child.function = function or "mo"


def _label_children(category: str, children: list[Node], tags: list[str]) -> None:
    if category in ("S", "VP", "VZ", "DL"):
        _label_clause(children, tags)
    elif category in ("NP", "PP"):
        _label_nominal_phrase(category, children, tags)
    elif category in _COMPONENT_FUNCTIONS:
        for child in children:
            child.function = _COMPONENT_FUNCTIONS[category]
    elif category.startswith("C"):
        _label_coordination(category, children)
    else:
        _label_modifier_phrase(category, children, tags)


def _label_clause(children: list[Node], tags: list[str]) -> None:
    verbs = [child for child in children if child.category in _VERB_CATEGORIES]
    verbs = verbs or [child for child in children if child.category in _CLAUSE_CATEGORIES][:1]
    # In a sequence of non-finite verbs, the last governs the others.
    default_head = (verbs or children)[-1]
    head = next((verb for verb in verbs if verb.category in FINITE_VERB_TAGS), default_head)
    is_auxiliary = tags[head.head_index][:2] in AUXILIARY_TAG_PREFIXES
    for child in children:
        child.function = _FUNCTIONS_IN_CLAUSE.get(child.category, "")
        if child.category in ("S", "CS") and _is_relative_clause(child, tags):
            child.function = "rc"
        elif is_auxiliary and _is_auxiliary_complement(child, tags):
            child.function = "oc"
    head.function = "hd"


def _is_auxiliary_complement(node: Node, tags: list[str]) -> bool:
    """Return whether `node` is a participle or bare infinitive; with *zu* it may be a subject."""
    index = node.head_index
    if node.category in ("S", "CS") or not tags[index].endswith(("PP", "INF")):
        return False
    return tags[index] in VERB_TAGS and (index == 0 or tags[index - 1] != "PTKZU")


def _is_relative_clause(clause: Node, tags: list[str]) -> bool:
    index = clause.first_index
    if tags[index] == "APPR" and index + 1 < len(tags):
        index += 1
    return tags[index] in ("PRELS", "PRELAT")


def _label_nominal_phrase(category: str, children: list[Node], tags: list[str]) -> None:
    nominal_children = []
    for child in children:
        if category == "PP" and child.category in _ADPOSITION_CATEGORIES:
            child.function = "ac"
        else:
            nominal_children.append(child)
    if not nominal_children:
        return
    non_clauses = [child for child in nominal_children if child.category not in _CLAUSE_CATEGORIES]
    noun = find_nominal_head(non_clauses or nominal_children)
    for child in nominal_children:
        if child.first_index < noun.first_index:
            child.function = _FUNCTIONS_BEFORE_HEAD.get(child.category, "nk")
        elif child.category in _CLAUSE_CATEGORIES:
            child.function = _infer_clause_function(child, noun, tags)
        elif tags[child.first_index] == "KOKOM":
            child.function = "cc"
        else:
            child.function = _FUNCTIONS_AFTER_NOUN.get(child.category, "nk")
    noun.function = "hd"


def _label_coordination(category: str, children: list[Node]) -> None:
    for child in children:
        if child.category == "KON":
            child.function = "cd"
        elif category in ("CS", "CVP", "CPP", "CNP") and child.category in _ADVERB_CATEGORIES:
            child.function = "mo"
        else:
            child.function = "cj"


def _label_modifier_phrase(category: str, children: list[Node], tags: list[str]) -> None:
    head_categories = _ADVERB_CATEGORIES if category == "AVP" else _ADJECTIVE_CATEGORIES
    head = ([child for child in children if child.category in head_categories] or children)[-1]
    for child in children:
        if child.category in _CLAUSE_CATEGORIES:
            child.function = _infer_clause_function(child, head, tags)
        elif child.first_index > head.first_index and tags[child.first_index] == "KOKOM":
            child.function = "cc"
        else:
            child.function = _FUNCTIONS_BEFORE_HEAD.get(child.category, "mo")
    head.function = "hd"


def _infer_clause_function(clause: Node, head: Node, tags: list[str]) -> str:
    if _is_relative_clause(clause, tags):
        return "rc"
    if tags[clause.first_index] == "KOKOM":
        return "cc"
    return "re" if head.category in ("PPER", "PROAV", "ADV") else "oc"
