"""The parser-independent representation of clauses that the labeller and the frame rules use.

Words are identified by their index in the sentence. The values of the enums occur in the
labeller's feature names, so changing one requires retraining.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from subcatdb.frames import Case
from subcatdb.morphology import Reading
from subcatdb.tree import ROOT, Origin, Tree

NO_COMPLEMENT = "--"
"""The label of a phrase that depends on a word other than the verb."""

# Labels of clauses and other extraposed dependents, which are outside their head's span.
_EXTRAPOSED_LABELS = {"rc", "re", "par", "oc", "cc", "dep"}

type Rates = dict[str, int]
"""The corpus frequency of each cue, per thousand occurrences. Rare cues are omitted."""


class VerbForm(StrEnum):
    """The morphological form of a verb."""

    FINITE = "fin"
    IMPERATIVE = "imp"
    INFINITIVE = "inf"
    ZU_INFINITIVE = "zu"
    PARTICIPLE = "pp"


class PhraseKind(StrEnum):
    """The syntactic category of a phrase."""

    NOUN = "noun"
    PREPOSITION = "preposition"
    CLAUSE = "clause"
    ADJECTIVE = "adjective"


class ClauseType(StrEnum):
    """The type of a clause, by its introducing word, else by the form or position of its verb."""

    NONE = ""
    DASS = "dass"
    OB = "ob"
    W_WORD = "w"
    RELATIVE = "relative"
    ADVERBIAL = "adverbial"
    ADVERBIAL_INFINITIVE = "um"
    ZU_INFINITIVE = "zu"
    BARE_INFINITIVE = "inf"
    PARTICIPLE = "pp"
    VERB_FIRST = "V1"
    VERB_SECOND = "V2"
    VERB_FINAL = "final"


MAIN_CLAUSE_TYPES = frozenset({ClauseType.VERB_FIRST, ClauseType.VERB_SECOND})


class Attachment(StrEnum):
    """How the parser's attachment of a phrase compares with the phrase's linear position."""

    UNKNOWN = ""
    SAME_FIELD = "own"
    """Attached to the verb, and in that verb's field."""
    OTHER_FIELD = "other"
    """Attached to the verb, but in another verb's field."""
    EXTERNAL_HEAD = "stray"
    """In the verb's field, but attached to a word outside it or to the root."""
    ATTRIBUTE = "attribute"
    """In the verb's field, but attached to a noun, adjective or adverb."""


class SyntaxTree:
    """A mutable copy of the tags, heads and labels of `tree`, with an index of children."""

    __slots__ = (
        "children",
        "heads",
        "is_gold",
        "is_parsed",
        "labels",
        "lowercase_words",
        "origin",
        "tags",
        "tree",
    )

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.origin = tree.origin
        self.is_gold = tree.origin == Origin.TREEBANK
        self.is_parsed = tree.origin == Origin.PARSER
        self.lowercase_words = list(map(str.lower, tree.words))
        self.tags = tags = tree.tags.copy()
        self.heads = tree.heads.copy()
        self.labels = tree.labels.copy()
        # The extra list at the end is children[ROOT]. Punctuation is not listed as a child.
        self.children: list[list[int]] = [[] for _ in range(len(tags) + 1)]
        children = self.children
        for index, head in enumerate(tree.heads):
            if children[index] or not tags[index].startswith("$"):
                children[head].append(index)

    def is_ancestor(self, ancestor: int, index: int) -> bool:
        """Return whether `ancestor` is the word `index` or dominates it."""
        while index not in (ancestor, ROOT):
            index = self.heads[index]
        return index == ancestor

    def attach_word(self, index: int, head: int, label: str) -> None:
        """Attach the word `index` to `head` with `label`.

        If `head` is a descendant of the word, it first takes over the word's edge to avoid a cycle.
        """
        if head != ROOT and self.is_ancestor(index, head):
            self._set_edge(head, self.heads[index], self.labels[index])
        self._set_edge(index, head, label)

    def _set_edge(self, index: int, head: int, label: str) -> None:
        siblings = self.children[self.heads[index]]
        if index in siblings:
            siblings.remove(index)
        self.children[head].append(index)
        self.children[head].sort()
        self.heads[index], self.labels[index] = head, label

    def find_child(self, index: int, label: str) -> int | None:
        """Return the first child of the word `index` that has `label`, or None."""
        labels = self.labels
        for child in self.children[index]:
            if labels[child] == label:
                return child
        return None

    def has_punctuation_between(self, index: int, other_index: int) -> bool:
        """Return whether a comma or sentence-final mark separates `index` and `other_index`."""
        tags = self.tags[min(index, other_index) : max(index, other_index)]
        return "$," in tags or "$." in tags

    def find_first_word(self, index: int) -> int:
        """Return the first word of the phrase that the word `index` heads."""
        children = self.children
        while (dependents := children[index]) and dependents[0] < index:
            index = dependents[0]
        return index

    def find_last_word(self, index: int) -> int:
        """Return the last word of the phrase that `index` heads, without extraposed clauses."""
        while True:
            for child in reversed(self.children[index]):
                if child > index and self.labels[child] not in _EXTRAPOSED_LABELS:
                    index = child
                    break
            else:
                return index

    def get_span(self, first: int, last: int) -> tuple[int, int]:
        """Return the half-open character span of the words from `first` to `last`."""
        offsets = self.tree.offsets
        return offsets[first], offsets[last] + len(self.tree.words[last])


@dataclass(slots=True)
class Phrase:
    """A candidate complement of a verb."""

    kind: PhraseKind
    root: int
    """The syntactic head: the preposition of a PP, the finite verb of a clause."""
    head: int
    """The lexical head: the noun, pronominal adverb or full verb."""
    first: int
    last: int
    label: str
    """The TIGER function from the tree, until the labeller overwrites it."""
    host: int | None = None
    """The word to which the parser attached the phrase, if that is not the verb."""
    attachment: Attachment = Attachment.UNKNOWN
    determiner: int | None = None
    case_mask: int = 0
    """The possible combinations of case, gender and number; see `cases`."""
    preposition: str | None = None
    case: Case | None = None
    """The case that the preposition governs, if it is unambiguous."""
    clause_type: ClauseType = ClauseType.NONE
    lemma: str = ""
    """The lemma of the full verb, if the phrase is a clause."""
    is_reflexive: bool = False


class CoordinatedVerb(NamedTuple):
    """A verb of which only the particle or prefix is written: *ein-* in *ein- und ausschalten*."""

    reading: Reading
    particle: int


@dataclass(slots=True)
class Clause:
    """A full verb with its auxiliaries and candidate complements."""

    syntax: SyntaxTree
    verb: int
    reading: Reading
    rates: Rates
    verb_chain: list[int]
    """The full verb, followed by the auxiliaries that govern it, from the lowest to the highest."""
    form: VerbForm
    """The form of the highest verb in `verb_chain`."""
    persons: frozenset[str]
    """The persons that the finite verb agrees with, such as "3sg"; empty in a non-finite clause."""
    particle: int | None
    """The separated particle."""
    coordinated_verbs: tuple[CoordinatedVerb, ...] = ()
    passive_auxiliary: str = ""
    """The lemma of the passive auxiliary; empty in the active voice."""
    participle_auxiliary: str = ""
    """The lemma of the governing auxiliary, if the full verb is a participle."""
    clause_type: ClauseType = ClauseType.NONE
    phrases: list[Phrase] = field(default_factory=list)
    previous_conjunct: Clause | None = None
    matrix: Clause | None = None
    """The governing clause, if this clause is an infinitive."""

    @property
    def needs_subject(self) -> bool:
        """Whether the clause is finite, and is not a passive, a conjunct or verb-first."""
        return self.form is VerbForm.FINITE and not (
            self.passive_auxiliary
            or self.previous_conjunct
            or self.clause_type is ClauseType.VERB_FIRST
        )

    def find_phrase(self, *labels: str) -> Phrase | None:
        """Return the first phrase that has one of `labels`, or None."""
        for phrase in self.phrases:
            if phrase.label in labels:
                return phrase
        return None
