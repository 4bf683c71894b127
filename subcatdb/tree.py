"""The one tree type that every parser and treebank format is converted to."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

ROOT = -1


class Origin(StrEnum):
    """The source of a tree's edge labels, which determines what the labeller does with them."""

    TREEBANK = "treebank"
    """Gold labels, used unchanged."""
    PARSER = "parser"
    """Predicted labels, which the labeller may correct."""
    BARE = "bare"
    """No labels; the labeller assigns them."""


class SecondaryEdge(NamedTuple):
    """An additional edge, for a complement that coordinated verbs share."""

    dependent: int
    head: int
    label: str


@dataclass(slots=True)
class Tree:
    """A sentence as a TIGER dependency tree, in lists with one item per word.

    The conventions are those of the TIGER dependency conversion, which spaCy's German models
    follow. The finite verb heads its clause, and a verb under an auxiliary or modal is its `oc`.
    A preposition heads its noun (`nk`), a noun its article and adjectives (`nk`). Conjuncts
    form a chain: the first heads the conjunction (`cd`), which heads the next (`cj`).
    Complementisers (`cp`), *zu* (`pm`) and separated particles (`svp`) depend on their verb.
    """

    text: str
    words: list[str]
    offsets: list[int]
    """The start offset of each word in `text`."""
    tags: list[str]
    """STTS parts of speech."""
    heads: list[int]
    """The index of each word's head, or ROOT. There may be several roots but no cycle."""
    labels: list[str]
    """TIGER functions in lower case (`sb`, `oa`, `da`, `mo`, …); empty where none is known."""
    lemmas: list[str]
    """Empty where none is known."""
    features: list[str]
    """Morphology in UD notation (`Case=Dat|Number=Sing`); empty where none is known."""
    origin: Origin
    line: int = 1
    """The line on which the sentence starts in its file."""
    secondary_edges: tuple[SecondaryEdge, ...] = ()


def mark_as_parsed(tree: Tree) -> Tree:
    """Return `tree` with its gold labels marked as predicted, so that the labeller checks them."""
    return replace(tree, origin=Origin.PARSER) if tree.origin == Origin.TREEBANK else tree
