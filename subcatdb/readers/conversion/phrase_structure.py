"""Conversion of a TIGER or NEGRA phrase structure to a dependency tree."""

from operator import attrgetter

from subcatdb.readers.conversion.columns import (
    clean_lemmas,
    detokenise_words,
    find_indices,
    validate_tree_depth,
    validate_word_count,
)
from subcatdb.readers.conversion.constituents import (
    Node,
    PhraseStructure,
    add_structural_functions,
    find_nominal_head,
)
from subcatdb.readers.conversion.schemes import (
    FINITE_VERB_TAGS,
    PUNCTUATION_TAGS,
    TIGER_CATEGORIES,
    TIGER_FUNCTIONS,
    VERB_TAGS,
    convert_morphology,
    identify_unsupported_scheme,
    normalise_stts_tags,
)
from subcatdb.readers.records import MAX_TREE_DEPTH, InvalidSentenceError, SkipReason
from subcatdb.tagset import PREPOSITION_TAGS
from subcatdb.tree import ROOT, Origin, SecondaryEdge, Tree

# The functions that head a phrase without `hd`, such as a gapped clause, in order of priority.
_FALLBACK_HEAD_FUNCTIONS = ("dh", "ph", "oc", "pd", "nk", "sb", "oa")
_PREPOSITION_CATEGORIES = PREPOSITION_TAGS | {"CAC"}
_CASE_MARKER_CATEGORIES = _PREPOSITION_CATEGORIES | {"APZR", "KOKOM"}
# A longer sentence with a verb but no phrases or functions is a parser failure.
_MAX_FLAT_SENTENCE_WORDS = 4
_get_function = attrgetter("function")
_get_first_index = attrgetter("first_index")


def convert_phrase_structure(structure: PhraseStructure, line: int) -> Tree:
    """Convert `structure`, which starts on `line`, or raise `InvalidSentenceError`."""
    words = structure.words
    if not words:
        raise InvalidSentenceError(SkipReason.NO_PARSE)
    if not all(words):
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    validate_word_count(words)
    _normalise_labels(structure)
    tags = [leaf.category for leaf in structure.leaves]
    nodes = structure.leaves + structure.phrases
    is_bare = not any(map(_get_function, nodes))
    is_flat = is_bare and not structure.phrases
    if is_flat and len(words) > _MAX_FLAT_SENTENCE_WORDS and not VERB_TAGS.isdisjoint(tags):
        raise InvalidSentenceError(SkipReason.NO_PARSE)

    virtual_root = Node("ROOT", ROOT)
    virtual_root.children = [node for node in nodes if not node.has_parent]
    builder = _DependencyBuilder(tags)
    builder.convert_phrase(virtual_root, depth=0)
    # The phrases of a cycle are unreachable from the root.
    if builder.phrase_count < len(structure.phrases) + 1:
        raise InvalidSentenceError(SkipReason.CYCLE)
    builder.attach_punctuation(virtual_root.head_index)
    validate_tree_depth(builder.heads)

    # Some parsers assign functions to phrases, but not to single words such as pronouns.
    is_bare = is_bare or any(tags[index] != "ADV" for index in find_indices(builder.labels, ""))
    text, offsets = detokenise_words(words)
    return Tree(
        text=text,
        words=words,
        offsets=offsets,
        tags=tags,
        heads=builder.heads,
        labels=builder.labels,
        lemmas=clean_lemmas(structure.lemmas),
        features=list(map(convert_morphology, structure.morphology)),
        origin=Origin.BARE if is_bare else Origin.TREEBANK,
        line=line,
        secondary_edges=_convert_secondary_edges(structure),
    )


def _normalise_labels(structure: PhraseStructure) -> None:
    """Normalise the category and function of each node of `structure` in place."""
    nodes = structure.leaves + structure.phrases
    try:
        for phrase in structure.phrases:
            phrase.category = TIGER_CATEGORIES[phrase.category]
        for node in nodes:
            node.function = TIGER_FUNCTIONS[node.function]
    except KeyError:
        labels = (label for node in nodes for label in (node.category, node.function))
        raise InvalidSentenceError(identify_unsupported_scheme(labels)) from None
    tags = normalise_stts_tags([leaf.category for leaf in structure.leaves])
    for leaf, tag in zip(structure.leaves, tags, strict=True):
        leaf.category = tag


def _convert_secondary_edges(structure: PhraseStructure) -> tuple[SecondaryEdge, ...]:
    edges = []
    for child, parent, function in structure.secondary_edges:
        label = TIGER_FUNCTIONS.get(function)
        # The coordination already expresses a shared verb or complementiser.
        if not label or label in ("hd", "oc", "cp"):
            continue
        dependent, head = child.head_index, parent.head_index
        if dependent != head and ROOT not in (dependent, head):
            edges.append(SecondaryEdge(dependent, head, label))
    return tuple(edges)


class _DependencyBuilder:
    """Bottom-up head finding that fills `heads` and `labels` for a sentence with `tags`.

    Each `_attach_*` method links the children of one phrase and returns the head child.
    """

    def __init__(self, tags: list[str]) -> None:
        self.tags = tags
        self.heads = [ROOT] * len(tags)
        self.labels = ["root"] * len(tags)
        self.phrase_count = 0

    def convert_phrase(self, phrase: Node, depth: int) -> None:
        """Link the words under `phrase`, which is at `depth`, and set its word indices."""
        if depth > MAX_TREE_DEPTH:
            raise InvalidSentenceError(SkipReason.TOO_DEEP)
        self.phrase_count += 1
        children = []
        for child in phrase.children:
            if child.children or child.head_index == ROOT:
                self.convert_phrase(child, depth + 1)
            if child.head_index != ROOT and child.category not in PUNCTUATION_TAGS:
                children.append(child)
        if len(children) == 1:
            phrase.head_index, phrase.first_index = children[0].head_index, children[0].first_index
        elif children:
            children.sort(key=_get_first_index)
            phrase.first_index = children[0].first_index
            phrase.head_index = self._attach_children(phrase.category, children).head_index

    def attach_punctuation(self, root_index: int) -> None:
        """Attach all punctuation, which belongs to no phrase, to the word at `root_index`."""
        for index, tag in enumerate(self.tags):
            if tag in PUNCTUATION_TAGS and root_index != ROOT:
                self.heads[index], self.labels[index] = root_index, "punct"

    def _attach_children(self, category: str, children: list[Node]) -> Node:
        if category == "ROOT":
            if any(child.category in FINITE_VERB_TAGS for child in children):
                category = "S"
            elif not any(map(_get_function, children)):
                clauses = (child for child in children if child.category in ("S", "CS"))
                return next(clauses, children[0])
        if not all(map(_get_function, children)):
            add_structural_functions(category, children, self.tags)
        if category[0] == "C" and category != "CH":
            return self._attach_conjuncts(children)
        if category == "PP":
            return self._attach_prepositional_phrase(children)
        if category == "NP":
            return self._attach_noun_phrase(children)
        return self._attach_to_head(children, _find_head(children))

    def _attach_to_head(
        self, children: list[Node], head: Node, extra_head_label: str = "mo"
    ) -> Node:
        """Attach `children` to `head`. Any other non-verbal `hd` gets `extra_head_label`."""
        for child in children:
            if child is not head:
                label = child.function
                if label == "hd":
                    label = "oc" if child.category in VERB_TAGS else extra_head_label
                self.heads[child.head_index] = head.head_index
                self.labels[child.head_index] = label
        return head

    def _attach_noun_phrase(self, children: list[Node]) -> Node:
        explicit_heads = [child for child in children if child.function in ("hd", "ph")]
        if len(explicit_heads) == 1:
            return self._attach_to_head(children, explicit_heads[0])
        noun_kernel = [child for child in children if child.function in ("nk", "hd")]
        head = find_nominal_head(noun_kernel) if noun_kernel else _find_head(children)
        return self._attach_to_head(children, head, extra_head_label="nk")

    def _attach_prepositional_phrase(self, children: list[Node]) -> Node:
        """Build the noun phrase first, because a TIGER PP is flat."""
        markers = [
            child
            for child in children
            if child.function == "ac"
            or (child.function == "hd" and child.category in _CASE_MARKER_CATEGORIES)
        ]
        if not markers:
            return self._attach_noun_phrase(children)
        preposition = _select_preposition(markers)
        noun_phrase_start = 0 if preposition.category == "APPO" else preposition.first_index + 1
        nominal_children = [
            child
            for child in children
            if child not in markers and child.first_index >= noun_phrase_start
        ]
        direct_children = [child for child in children if child not in nominal_children]
        if nominal_children:
            noun = self._attach_noun_phrase(nominal_children)
            if noun.function in ("hd", "ph"):
                noun.function = "nk"
            direct_children.append(noun)
        for marker in markers:
            marker.function = "ac"
        return self._attach_to_head(direct_children, preposition, extra_head_label="nk")

    def _attach_conjuncts(self, children: list[Node]) -> Node:
        conjuncts = (
            [child for child in children if child.function == "cj"]
            # BitPar gives each conjunct the function of the whole coordination.
            or [child for child in children if child.function not in ("cd", "mo", "ng")]
            or children[:1]
        )
        chain_end = first_conjunct = conjuncts[0]
        for child in children:
            if child is first_conjunct:
                continue
            is_conjunct = child in conjuncts
            self.heads[child.head_index] = chain_end.head_index
            self.labels[child.head_index] = "cj" if is_conjunct else child.function or "mo"
            if is_conjunct or (
                child.function == "cd" and child.first_index > first_conjunct.first_index
            ):
                chain_end = child
        return first_conjunct


def _select_preposition(markers: list[Node]) -> Node:
    candidates = [node for node in markers if node.category in _PREPOSITION_CATEGORIES] or markers
    # Of two adjacent prepositions, as in "bis zum Ende", the second is the head.
    if len(candidates) > 1 and candidates[0].first_index + 1 == candidates[1].first_index:
        return candidates[1]
    return candidates[0]


def _find_head(children: list[Node]) -> Node:
    if explicit_heads := [child for child in children if child.function == "hd"]:
        finite_verbs = (child for child in explicit_heads if child.category in FINITE_VERB_TAGS)
        return next(finite_verbs, explicit_heads[-1])
    for function in _FALLBACK_HEAD_FUNCTIONS:
        for child in children:
            if child.function == function:
                return child
    return children[-1]
