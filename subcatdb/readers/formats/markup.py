"""Collection of paragraphs from the events of an XML or HTML parser, in constant memory."""

import html.entities
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from xml.parsers import expat

from subcatdb.errors import UnreadableFileError
from subcatdb.readers.records import Passage

MAX_ELEMENT_DEPTH = 10_000

_MAX_PARAGRAPH_CHARACTER_COUNT = 1_000_000


class Role(Enum):
    """The effect of an element on the text."""

    INLINE = auto()
    WORD = auto()
    """An inline element that is separated from the preceding text."""
    BLOCK = auto()
    ASIDE = auto()
    """A paragraph of its own that does not end the paragraph around it."""
    LINE_BREAK = auto()
    WORD_BREAK = auto()
    """A line break inside a word."""
    HIDDEN = auto()


class _Paragraph:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.line_numbers: list[int] = []
        self.parts: list[str] = []
        self.length = 0

    def add_text(self, text: str, line: int) -> None:
        if not self.parts:
            if text.isspace() or not text:
                return
            self.line_numbers.append(line)
        self.parts.append(text)
        self.length += len(text)

    def end_line(self) -> None:
        if self.parts:
            self.lines.append("".join(self.parts).strip())
            self.parts.clear()


class ParagraphCollector:
    """Turns parser events into `passages`. `get_role(tag, attributes, parent_tag)` guides it."""

    def __init__(self, get_role: Callable[[str, Mapping[str, str], str], Role]) -> None:
        self.passages: list[Passage] = []
        self.tags = [""]
        """The open elements, outermost first."""
        self._get_role = get_role
        self._roles: list[Role] = []
        self._hidden_depth = 0
        self._paragraph = _Paragraph()
        self._outer_paragraphs: list[_Paragraph] = []
        self._pending_passages: list[Passage] = []

    @property
    def depth(self) -> int:
        """The number of open elements."""
        return len(self._roles) + self._hidden_depth

    @property
    def is_hidden(self) -> bool:
        """Whether an open element hides its text."""
        return self._hidden_depth > 0

    def start_element(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Open the element `tag`, which has `attributes`."""
        role = Role.HIDDEN if self._hidden_depth else self._get_role(tag, attributes, self.tags[-1])
        if role is Role.HIDDEN:
            self._hidden_depth += 1
            return
        self.tags.append(tag)
        self._roles.append(role)
        if role is Role.BLOCK:
            self.end_paragraph()
        elif role is Role.LINE_BREAK:
            self._paragraph.end_line()
        elif role is Role.WORD:
            self._paragraph.add_text(" ", 0)
        elif role is Role.WORD_BREAK:
            self._paragraph.end_line()
            if lines := self._paragraph.lines:
                lines[-1] = lines[-1].rstrip("-¬⸗\xad") + "¬"
        elif role is Role.ASIDE:
            self._outer_paragraphs.append(self._paragraph)
            self._paragraph = _Paragraph()

    def end_element(self, tag: str) -> None:
        """Close the innermost element, which is `tag`."""
        if self._hidden_depth:
            self._hidden_depth -= 1
            return
        self.tags.pop()
        role = self._roles.pop()
        if role is Role.BLOCK:
            self.end_paragraph()
        elif role is Role.ASIDE:
            self.end_paragraph()
            self._paragraph = self._outer_paragraphs.pop()
            self._paragraph.add_text(" ", 0)

    def add_text(self, text: str, line: int) -> None:
        """Append `text`, which starts on `line`, to the current paragraph."""
        if self._hidden_depth:
            return
        paragraph = self._paragraph
        if text == "\n":
            paragraph.end_line()
        elif "\n" in text:
            for number, part in enumerate(text.split("\n"), line):
                if number > line:
                    paragraph.end_line()
                paragraph.add_text(part, number)
        else:
            paragraph.add_text(text, line)
        if paragraph.length > _MAX_PARAGRAPH_CHARACTER_COUNT:
            self.end_paragraph()

    def end_paragraph(self) -> None:
        """Append the current paragraph and its asides to `passages`."""
        paragraph = self._paragraph
        if paragraph.line_numbers:
            paragraph.end_line()
            self._paragraph = _Paragraph()
            self._pending_passages.append(
                Passage("\n".join(paragraph.lines), paragraph.line_numbers)
            )
        if self._pending_passages and not self._outer_paragraphs:
            # A page number on its own must not join the paragraphs around it.
            passages = [item for item in self._pending_passages if any(map(str.isalpha, item.text))]
            self.passages += sorted(passages, key=lambda passage: passage.lines[0])
            self._pending_passages.clear()

    def take_passages(self, name: str) -> list[Passage]:
        """Return and forget the complete passages of the file `name`."""
        if self.depth > MAX_ELEMENT_DEPTH:
            raise UnreadableFileError(
                name, f"nests elements deeper than {MAX_ELEMENT_DEPTH:,} levels"
            )
        passages, self.passages = self.passages, []
        return passages


def create_xml_parser(
    collector: ParagraphCollector, namespace_separator: str | None = None
) -> expat.XMLParserType:
    """Return a parser that sends elements to `collector`, and expands no declared entities."""
    parser = expat.ParserCreate(namespace_separator=namespace_separator)
    parser.StartElementHandler = collector.start_element
    parser.EndElementHandler = collector.end_element

    def add_entity(entity_name: str, is_parameter_entity: bool) -> None:
        # U+FFFD makes the sentence a skip. Many files use the entities of HTML.
        if not is_parameter_entity:
            text = html.entities.html5.get(f"{entity_name};", "\ufffd")
            collector.add_text(text, parser.CurrentLineNumber)

    def skip_external_entity(*identifiers: str | None) -> int:
        add_entity("", is_parameter_entity=False)
        return 1

    parser.SkippedEntityHandler = add_entity
    parser.ExternalEntityRefHandler = skip_external_entity
    # A default handler turns off the expansion of the entities that the file declares.
    parser.DefaultHandler = lambda text: None
    parser.UseForeignDTD(True)
    return parser


def parse_xml(
    name: str,
    chunks: Iterable[str] | Iterable[bytes],
    parser: expat.XMLParserType,
    collector: ParagraphCollector,
) -> Iterator[Passage]:
    """Feed `chunks` of the file `name` to `parser`, and yield the passages of `collector`."""
    try:
        for chunk in chunks:
            parser.Parse(chunk)
            yield from collector.take_passages(name)
        parser.Parse(b"", True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise UnreadableFileError(name, f"the XML is truncated or malformed ({error})") from None
    collector.end_paragraph()
    yield from collector.take_passages(name)
