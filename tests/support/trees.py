"""Builders of trees from the notation word/tag/label/head, with heads counted from 1."""

from pathlib import Path
from typing import NamedTuple

from subcatdb.tree import ROOT, Origin, Tree

_PUNCTUATION_TAGS = {",": "$,", ".": "$.", "!": "$.", "?": "$.", ":": "$."}
_CONSTRUCTIONS_PATH = Path(__file__).with_name("constructions.txt")


class Construction(NamedTuple):
    """A parse in the notation of `make_tree`, and its expected frames: "geben nad; sehen na"."""

    notation: str
    frames: str


def make_tree(notation, origin=Origin.TREEBANK):
    """Build a tree from `notation`. A token without annotation is punctuation; `-` is no label."""
    words, offsets, tags, heads, labels = [], [], [], [], []
    for token in notation.split():
        word, *annotation = token.split("/")
        tag, label, head = annotation or (_PUNCTUATION_TAGS.get(word, "$("), "punct", None)
        offsets.append(sum(map(len, words)) + len(words))
        words.append(word)
        tags.append(tag)
        labels.append("" if label == "-" else label)
        heads.append(None if head is None else int(head) - 1)
    return Tree(
        text=" ".join(words),
        words=words,
        offsets=offsets,
        tags=tags,
        heads=[heads.index(ROOT) if head is None else head for head in heads],
        labels=labels,
        lemmas=[""] * len(words),
        features=[""] * len(words),
        origin=Origin(origin),
    )


def read_constructions():
    """Return the parses of constructions.txt with their expected frames."""
    lines = _CONSTRUCTIONS_PATH.read_text(encoding="utf-8").splitlines()[1:]
    return [Construction(*pair) for pair in zip(lines[::2], lines[1::2], strict=True)]
