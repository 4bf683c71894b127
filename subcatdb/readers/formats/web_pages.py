"""The main text of an HTML page, without navigation, scripts and other boilerplate."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from itertools import chain

from subcatdb.decoding import fill_buffer
from subcatdb.errors import UnreadableFileError
from subcatdb.readers.formats.markup import ParagraphCollector, Role
from subcatdb.readers.records import Passage, ReadOptions

_SAMPLE_CHARACTER_COUNT = 500_000
_TAGS_BY_ROLE = {
    Role.HIDDEN: "title script style noscript template nav aside footer menu dialog button "
    "select textarea label svg math iframe object video audio sup rt del",
    Role.BLOCK: "html body main article section header div p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd "
    "table caption tr td th blockquote pre hr figure figcaption details summary address center "
    "form fieldset",
    Role.LINE_BREAK: "br",
}
_ROLES_BY_TAG = {tag: role for role, tags in _TAGS_BY_ROLE.items() for tag in tags.split()}
_CONTENT_TAGS = {"html", "body", "main", "article"}
_BOILERPLATE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog"}
_BOILERPLATE_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|page|main|top|mw)[-_])?(?:nav(?:i|bar|box|igation)?|menu|breadcrumbs?|"
    r"footer|cookies?|consent|ads?|advertisement|werbung|share|social|related|toc|references?|"
    r"footnotes?|editsection|infobox|pagenum|sr-only|sidebar(?![-_]))(?![a-z])",
    re.IGNORECASE,
)
_HIDING_STYLE = re.compile(r"display:\s*none")
_MAIN_ELEMENT = re.compile(r"""<main[\s>]|\srole=["']?main\b""", re.IGNORECASE)
_VOID_TAGS = {
    "br",
    "hr",
    "img",
    "meta",
    "link",
    "input",
    "area",
    "base",
    "col",
    "embed",
    "source",
    "track",
    "wbr",
    "param",
}
_PARAGRAPH_CLOSERS = {*_TAGS_BY_ROLE[Role.BLOCK].split(), "nav", "aside", "footer", "menu"}
# A start tag implies the end of these elements, if they are the innermost ones.
_IMPLIED_END_TAGS = {
    "a": {"a"},
    "li": {"li"},
    "tr": {"td", "th", "tr"},
    **dict.fromkeys(["dt", "dd"], {"dt", "dd"}),
    **dict.fromkeys(["td", "th"], {"td", "th"}),
}


class _PageParser(HTMLParser):
    """Sends balanced elements to `collector`. If `has_main`, only <main> contributes text.

    The push parser of lxml would balance them itself, but keeps all of its input in memory.
    """

    def __init__(self, has_main: bool) -> None:
        super().__init__()
        self.collector = ParagraphCollector(self._get_role)
        self._open_tags = [""]
        self._open_tag_counts: Counter[str] = Counter()
        self._has_main = has_main
        self._main_depth: int | None = None
        self._link_depth: int | None = None
        self._is_after_break = False
        self._has_unlinked_text = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _PARAGRAPH_CLOSERS and self._open_tag_counts["p"]:
            self.handle_endtag("p")
        while self._open_tags[-1] in _IMPLIED_END_TAGS.get(tag, ()):
            self._close_element()
        attributes = {key: value or "" for key, value in attrs}
        passage_count = len(self.collector.passages)
        if tag == "br" and self._is_after_break:
            self.collector.end_paragraph()
        self._is_after_break = tag == "br"
        self.collector.start_element(tag, attributes)
        self._drop_link_paragraph(passage_count)
        self._open_tags.append(tag)
        self._open_tag_counts[tag] += 1
        if self._main_depth is None and (tag == "main" or attributes.get("role") == "main"):
            self._main_depth = len(self._open_tags)
        if self._link_depth is None and tag == "a" and "href" in attributes:
            self._link_depth = len(self._open_tags)
        if tag in _VOID_TAGS:
            self._close_element()

    def handle_endtag(self, tag: str) -> None:
        open_count = self._open_tag_counts[tag]
        while open_count and self._open_tag_counts[tag] == open_count:
            self._close_element()

    def handle_data(self, data: str) -> None:
        if self.collector.is_hidden or (self._has_main and self._main_depth is None):
            return
        self.collector.add_text(data, self.getpos()[0])
        if not data.isspace():
            self._is_after_break = False
            if not self._has_unlinked_text and self._link_depth is None:
                self._has_unlinked_text = any(map(str.isalpha, data))

    def _close_element(self) -> None:
        if len(self._open_tags) == self._main_depth:
            self._main_depth = None
        if len(self._open_tags) == self._link_depth:
            self._link_depth = None
        tag = self._open_tags.pop()
        self._open_tag_counts[tag] -= 1
        passage_count = len(self.collector.passages)
        self.collector.end_element(tag)
        self._drop_link_paragraph(passage_count)

    def _drop_link_paragraph(self, passage_count: int) -> None:
        """Drop the passages after `passage_count` if they consist of links, as a menu does."""
        if len(self.collector.passages) > passage_count:
            if not self._has_unlinked_text:
                del self.collector.passages[passage_count:]
            self._has_unlinked_text = False

    def _get_role(self, tag: str, attributes: Mapping[str, str], parent_tag: str) -> Role:
        # An ancestor of <main> may have any class.
        is_before_main = self._has_main and self._main_depth is None
        if not is_before_main and tag not in _CONTENT_TAGS:
            is_page_header = tag == "header" and not self._has_main and parent_tag != "article"
            is_code_block = tag == "code" and parent_tag == "pre"
            if is_page_header or is_code_block or (attributes and _is_boilerplate(attributes)):
                return Role.HIDDEN
        return _ROLES_BY_TAG.get(tag, Role.INLINE)


def extract_html(name: str, chunks: Iterator[str], options: ReadOptions) -> Iterator[Passage]:
    """Yield the paragraphs of the page `name` in `chunks`. `options` have no effect."""
    sample = fill_buffer("", chunks, _SAMPLE_CHARACTER_COUNT)
    parser = _PageParser(has_main=_MAIN_ELEMENT.search(sample) is not None)
    try:
        for chunk in chain([sample], chunks):
            parser.feed(chunk)
            yield from parser.collector.take_passages(name)
        parser.close()
    except ValueError:
        raise UnreadableFileError(name, "has an invalid character reference") from None
    parser.collector.end_paragraph()
    yield from parser.collector.take_passages(name)


def _is_boilerplate(attributes: Mapping[str, str]) -> bool:
    return bool(
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or attributes.get("role") in _BOILERPLATE_ROLES
        or _HIDING_STYLE.search(attributes.get("style", ""))
        or _BOILERPLATE_NAME.search(f"{attributes.get('class', '')} {attributes.get('id', '')}")
    )
