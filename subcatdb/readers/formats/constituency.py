"""The phrase structure formats: TIGER-XML, NEGRA export and bracketed trees.

Each parser takes one `record` and the `line` on which it starts, and returns None if the record
is a header or comment.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from subcatdb.readers.conversion.constituents import Node, PhraseStructure
from subcatdb.readers.conversion.phrase_structure import convert_phrase_structure
from subcatdb.readers.conversion.schemes import STTS_TAGS, TIGER_FUNCTIONS
from subcatdb.readers.records import MAX_TREE_DEPTH, InvalidSentenceError, SkipReason
from subcatdb.text import normalise_text
from subcatdb.tree import ROOT, Tree

TIGER_XML_BOUNDARY = re.compile(r"<s[\s>]")
_SENTENCE_END_TAG = re.compile(r"</s\s*>")
_UNDEFINED_ENTITY_CODE = expat.errors.codes[expat.errors.XML_ERROR_UNDEFINED_ENTITY]

NEGRA_BOUNDARY = re.compile(r"\n#BOS\b")
_NEGRA_PHRASE_ID = re.compile(r"#[0-9]{3,}")
_NEGRA_MIN_COLUMN_COUNT = 6

# A tree starts in the first column of a line, after a blank line, or with a root label.
BRACKETS_BOUNDARY = re.compile(r"\n(?=\(|[ \t]*\n)|(?<=\))[ \t\n]{0,20}\((?:ROOT|VROOT|TOP)\s")
_BRACKET_TOKEN = re.compile(
    r"""\(\ ?((?:\\?\$\\?\()?[^\s()]*)          # a label, which may be the tag $(
    (?:\s+((?:\\[()]|[^\s()])+|[()])\s*\))?     # the word and closing bracket of a leaf
    |(\))|\S""",
    re.VERBOSE,
)
_BRACKET_LABEL = re.compile(
    r"(\$(?:-LRB-|\*LRB\*|#LRB#)|.[^-:#/=^]*)(?:[-:]([^-#/=^]*))?(?:(?:-|##)([^/]*))?"
)
_BACKSLASH_ESCAPE = re.compile(r"\\(.)")
_LEMMA_ANNOTATION = re.compile(r"lem=([^|#]+)")
_ESCAPED_BRACKETS = {
    **dict.fromkeys(["-LRB-", "*LRB*", "LBR", "-OP-", "#LRB#"], "("),
    **dict.fromkeys(["-RRB-", "*RRB*", "RBR", "-CP-", "#RRB#"], ")"),
}
_COMMENT_LINE = re.compile(r"^(?:%%|#).*", re.MULTILINE)
_INDEXED_WORD = re.compile(r"([0-9]{1,4})(?:=(.+))?")
# In disco-dop's notation, a tab after the tree is followed by its words or by a comment.
_INDEXED_TREE = re.compile(r"(\([^\t\n]* [0-9]{1,4}(?:=[^\s)]+)?\)[ )]*+)\t(.*)")
_TRACE = re.compile(r"\*T\d*\*|-NONE-")


def parse_tiger_xml(record: str, line: int) -> Tree | None:
    """Parse the <s> element in `record`, which starts on `line`.

    The element is parsed without the document type, so no entity is fetched or expanded, and a
    malformed sentence does not affect the others.
    """
    if not TIGER_XML_BOUNDARY.match(record):
        return None
    sentence = _parse_sentence_element(record)
    structure = PhraseStructure()
    nodes_by_id: dict[str | None, Node] = {}
    elements = [*sentence.iter("t"), *sentence.iter("nt")]
    for element in elements:
        get = element.get
        if element.tag == "t":
            morphology = get("morph") or f"{get('case')}.{get('number')}.{get('gender')}"
            node = structure.add_word(
                get("word", ""), get("pos", "--"), get("lemma", ""), morphology
            )
        else:
            node = structure.add_phrase(get("cat", ""))
        nodes_by_id[get("id")] = node
    if len(nodes_by_id) < len(elements):
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    _add_xml_edges(structure, elements, nodes_by_id)
    # Character references can only be normalised after parsing.
    if normalise_text(text := " ".join(structure.words)) != text:
        structure.words = list(map(normalise_text, structure.words))
        structure.lemmas = list(map(normalise_text, structure.lemmas))
    return convert_phrase_structure(structure, line)


def _parse_sentence_element(record: str) -> Element:
    end_tag = _SENTENCE_END_TAG.search(record)
    if not end_tag:
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    try:
        return fromstring(record[: end_tag.end()])
    except (ParseError, ValueError) as error:
        has_entity = isinstance(error, ParseError) and error.code == _UNDEFINED_ENTITY_CODE
        reason = SkipReason.XML_ENTITY if has_entity else SkipReason.MALFORMED_RECORD
        raise InvalidSentenceError(reason) from None


def _add_xml_edges(
    structure: PhraseStructure, elements: list[Element], nodes_by_id: dict[str | None, Node]
) -> None:
    for element, node in zip(elements, nodes_by_id.values(), strict=True):
        for edge in element:
            target = nodes_by_id.get(edge.get("idref"))
            if edge.tag == "edge":
                if target is None or element.tag == "t":
                    raise InvalidSentenceError(SkipReason.INVALID_HEAD)
                node.add_child(target, edge.get("label", ""))
            elif edge.tag == "secedge" and target:
                # Unlike <edge>, <secedge> points from the child to the parent.
                structure.add_secondary_edge(node, target, edge.get("label", ""))


def parse_negra(record: str, line: int) -> Tree | None:
    """Parse the NEGRA export `record`, in version 3 or 4, which starts on `line`."""
    if not record.startswith("#BOS"):
        return None
    body, end_marker, _ = record.partition("\n#EOS")
    if not end_marker:
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    structure = PhraseStructure()
    phrases_by_id: dict[str, Node] = {}
    edge_cells_by_node = {}
    for row in body.split("\n")[1:]:
        if cells := _split_negra_row(row):
            word, lemma, category, morphology, *edge_cells = cells
            if _NEGRA_PHRASE_ID.fullmatch(word):
                node = phrases_by_id[word[1:]] = structure.add_phrase(category)
            else:
                node = structure.add_word(word, category, lemma, morphology)
            edge_cells_by_node[node] = edge_cells
    for node, (function, parent_id, *secondary_cells) in edge_cells_by_node.items():
        if parent_id in phrases_by_id:
            phrases_by_id[parent_id].add_child(node, function)
        elif parent_id != "0":
            raise InvalidSentenceError(SkipReason.INVALID_HEAD)
        for function, parent_id in zip(secondary_cells[::2], secondary_cells[1::2], strict=True):
            if parent_id in phrases_by_id:
                structure.add_secondary_edge(node, phrases_by_id[parent_id], function)
    return convert_phrase_structure(structure, line)


def _split_negra_row(row: str) -> list[str]:
    """Return the cells of `row` in the layout of version 4, or none for a comment."""
    cells = row.partition("%%")[0].split()
    # Each edge has two cells, so an odd count identifies version 3, which has no lemma.
    if len(cells) % 2:
        cells.insert(1, "")
    if 0 < len(cells) < _NEGRA_MIN_COLUMN_COUNT:
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    return cells


class _BracketLabel(NamedTuple):
    category: str
    function: str = ""
    lemma: str = ""
    morphology: str = ""


def parse_brackets(record: str, line: int) -> Tree | None:
    """Parse the tree in `record` (Berkeley, CoreNLP, BitPar or disco-dop), starting on `line`."""
    record = _COMMENT_LINE.sub("", record).strip()
    if not record:
        return None
    trailing_text = ""
    if "\t" in record and (indexed_tree := _INDEXED_TREE.fullmatch(record)):
        record, trailing_text = indexed_tree.groups()
    structure = PhraseStructure()
    virtual_root = Node("", ROOT)
    phrase_stack = [virtual_root]
    for label_text, word, closing_bracket in _BRACKET_TOKEN.findall(record):
        if closing_bracket:
            phrase_stack.pop()
            if not phrase_stack:
                raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
        elif not word:
            label = _parse_bracket_label(label_text or "ROOT")
            phrase = structure.add_phrase(label.category)
            phrase_stack[-1].add_child(phrase, label.function)
            phrase_stack.append(phrase)
            if len(phrase_stack) > MAX_TREE_DEPTH:
                raise InvalidSentenceError(SkipReason.TOO_DEEP)
        elif not (_TRACE.match(label_text) or _TRACE.match(word)):
            label = _parse_bracket_label(label_text or "--")
            word = _ESCAPED_BRACKETS.get(word) or (
                _BACKSLASH_ESCAPE.sub(r"\1", word) if "\\" in word else word
            )
            leaf = structure.add_word(word, label.category, label.lemma, label.morphology)
            phrase_stack[-1].add_child(leaf, label.function)
    if len(phrase_stack) > 1:
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    for root in virtual_root.children:
        root.has_parent = False
    _order_indexed_words(structure, trailing_text.split())
    return convert_phrase_structure(structure, line)


def _order_indexed_words(structure: PhraseStructure, trailing_words: list[str]) -> None:
    """Sort the leaves of `structure` if they are `3=word`, or indices of `trailing_words`."""
    entries = []
    for leaf_index, word in enumerate(structure.words):
        match = _INDEXED_WORD.fullmatch(word)
        if not match or not (match[2] or trailing_words):
            return
        entries.append((int(match[1]), leaf_index, match[2]))
    entries.sort()
    indices = [index for index, _, _ in entries]
    if not entries:
        return
    if indices[0] > 1 or indices != list(range(indices[0], indices[0] + len(indices))):
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    words = [word for _, _, word in entries]
    if not all(words):
        words = trailing_words
    if len(words) != len(entries):
        raise InvalidSentenceError(SkipReason.MALFORMED_RECORD)
    structure.words = [_ESCAPED_BRACKETS.get(word, word) for word in words]
    structure.reorder_leaves([leaf_index for _, leaf_index, _ in entries])


@lru_cache(maxsize=4096)
def _parse_bracket_label(label: str) -> _BracketLabel:
    """Split a `label` such as `NP-SB` or `NN-HD-Nom.Sg` into its fields."""
    label = label.replace("\\", "")
    label_match = _BRACKET_LABEL.match(label)
    if label in STTS_TAGS or not label_match:
        return _BracketLabel(label)
    category, function, morphology = label_match.groups("")
    if function == "TOP" or function.isdigit() or function.startswith("*"):
        function = ""
    elif function not in TIGER_FUNCTIONS and "." in function:
        function, morphology = "", function
    lemma_match = _LEMMA_ANNOTATION.search(label)
    lemma = lemma_match[1] if lemma_match else ""
    return _BracketLabel(
        category, function, lemma, morphology.strip("#") or label.partition("/")[2]
    )
