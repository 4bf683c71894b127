"""TEI, as the Deutsches Textarchiv and DraCor write it."""

from collections.abc import Iterator, Mapping

from subcatdb.readers.formats.markup import ParagraphCollector, Role, create_xml_parser, parse_xml
from subcatdb.readers.records import Passage, ReadOptions

_TAGS_BY_ROLE = {
    Role.HIDDEN: "teiHeader standOff facsimile sourceDoc note speaker fw castList titlePage figure "
    "formula del rdg listBibl index desc",
    Role.BLOCK: "TEI text front body back div div1 div2 div3 div4 p ab head sp lg list item table "
    "row cell argument epigraph opener closer salute signed dateline byline trailer set u",
    Role.ASIDE: "stage",
    Role.LINE_BREAK: "l lb cb pb",
    Role.WORD: "w s space",
}
_ROLES_BY_TAG = {tag: role for role, tags in _TAGS_BY_ROLE.items() for tag in tags.split()}
# In a <choice>, the other child is the corrected, regularised or expanded reading.
_REPLACED_READINGS = {"sic", "orig", "abbr"}
_HIDDEN_DIVISION_TYPES = {"contents", "index", "imprint", "corrigenda", "Dramatis_Personae"}


def extract_tei(name: str, chunks: Iterator[str], options: ReadOptions) -> Iterator[Passage]:
    """Yield the paragraphs of the TEI file `name` in `chunks`. `options` have no effect."""
    collector = ParagraphCollector(_get_role)
    parser = create_xml_parser(collector)
    parser.CharacterDataHandler = lambda text: collector.add_text(text, parser.CurrentLineNumber)
    return parse_xml(name, chunks, parser, collector)


def _get_role(tag: str, attributes: Mapping[str, str], parent_tag: str) -> Role:
    if ":" in tag:
        tag = tag.rpartition(":")[2]
    if tag in _REPLACED_READINGS and parent_tag.endswith("choice"):
        return Role.HIDDEN
    if attributes:
        if attributes.get("break") == "no":
            return Role.WORD_BREAK
        if tag == "div" and attributes.get("type") in _HIDDEN_DIVISION_TYPES:
            return Role.HIDDEN
        if attributes.get("join") in ("left", "both"):
            return Role.INLINE
    return _ROLES_BY_TAG.get(tag, Role.INLINE)
