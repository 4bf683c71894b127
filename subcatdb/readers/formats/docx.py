"""The body of a Word document. Notes, comments, headers and footers are in other parts."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import BinaryIO

from subcatdb.errors import UnreadableFileError
from subcatdb.input_tables.typed import open_zip
from subcatdb.readers.archives import DOCX_MAIN_PART, open_zip_member
from subcatdb.readers.formats.markup import ParagraphCollector, Role, create_xml_parser, parse_xml
from subcatdb.readers.records import Passage, ReadOptions

_CHUNK_BYTE_COUNT = 1 << 16
_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
_LOCAL_ROLES = {
    "p": Role.BLOCK,
    "txbxContent": Role.ASIDE,
    "br": Role.LINE_BREAK,
    "cr": Role.LINE_BREAK,
    "tab": Role.WORD,
    **dict.fromkeys(["pPr", "rPr", "del", "moveFrom", "rt"], Role.HIDDEN),
}
_ROLES_BY_TAG = {
    # A fallback repeats a text box for older programs.
    "http://schemas.openxmlformats.org/markup-compatibility/2006 Fallback": Role.HIDDEN,
    **{
        f"{namespace} {tag}": role
        for namespace in _NAMESPACES
        for tag, role in _LOCAL_ROLES.items()
    },
}
_TEXT_TAGS = {f"{namespace} t" for namespace in _NAMESPACES}


def extract_docx(name: str, stream: BinaryIO, options: ReadOptions) -> Iterator[Passage]:
    """Yield the paragraphs of the document `name` in `stream`. `options` have no effect.

    The line of a passage is the number of its paragraph.
    """
    paragraph_number = 0

    def get_role(tag: str, attributes: Mapping[str, str], parent_tag: str) -> Role:
        nonlocal paragraph_number
        role = _ROLES_BY_TAG.get(tag, Role.INLINE)
        if role is Role.BLOCK:
            paragraph_number += 1
        elif tag.endswith(" noBreakHyphen"):
            collector.add_text("-", paragraph_number)
        return role

    def add_text(text: str) -> None:
        if collector.tags[-1] in _TEXT_TAGS:
            collector.add_text(text.replace("\n", " "), paragraph_number)

    collector = ParagraphCollector(get_role)
    parser = create_xml_parser(collector, namespace_separator=" ")
    parser.CharacterDataHandler = add_text
    with open_zip(name, stream) as archive:
        parts = [info for info in archive.infolist() if DOCX_MAIN_PART.fullmatch(info.filename)]
        if not parts:
            raise UnreadableFileError(name, "is not a docx file")
        with open_zip_member(name, archive, parts[0]) as part:
            chunks = iter(partial(part.read, _CHUNK_BYTE_COUNT), b"")
            yield from parse_xml(name, chunks, parser, collector)
