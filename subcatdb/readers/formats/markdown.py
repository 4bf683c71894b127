"""The prose of a Markdown document, without code, front matter and comments.

Only the block structure is parsed here. Emphasis and links are removed by the normalisation of
all raw text.
"""

import re
from collections.abc import Iterator

lazy from markdown_it import MarkdownIt

from subcatdb.decoding import fill_buffer
from subcatdb.readers.records import Passage, ReadOptions

FRONT_MATTER = re.compile(r"(---|\+\+\+)\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.)[ \t]*\n", re.DOTALL)

_WINDOW_CHARACTER_COUNT = 100_000
_MAX_WINDOW_CHARACTER_COUNT = 3_000_000
_HIDDEN_HTML = re.compile(r"\s*<(?:!--|script|style|pre)", re.IGNORECASE)
# Footnote definitions, and the check boxes of task lists.
_LINE_MARKER = re.compile(r"^\[(?:\^[^\]\n]{1,50}\]:|[ xX]\] )", re.MULTILINE)
_INLINE_MARKUP = re.compile(
    r"!\[[^\[\]\n]*\]\([^()\n]*\)|`+|\\(?=[!-/:-@\[-`{-~]|$)|<!--.{0,500}?-->", re.MULTILINE
)


def extract_markdown(name: str, chunks: Iterator[str], options: ReadOptions) -> Iterator[Passage]:
    """Yield the paragraphs of the document `name` in `chunks`. `options` have no effect."""
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
    buffer = fill_buffer("", chunks, _WINDOW_CHARACTER_COUNT)
    first_line = 1
    if front_matter := FRONT_MATTER.match(buffer):
        first_line += front_matter[0].count("\n")
        buffer = buffer[front_matter.end() :]
    is_complete = False
    while not is_complete:
        min_length = max(_WINDOW_CHARACTER_COUNT, 2 * len(buffer))
        buffer = fill_buffer(buffer, chunks, min_length)
        is_complete = len(buffer) < min_length
        tokens = parser.parse(buffer)
        # The last block or list item may continue in the next chunk, so it is parsed again.
        starts = [
            token.map[0]
            for token in tokens
            if token.map and (token.level == 0 or (token.level, token.tag) == (1, "li"))
        ]
        line_count = max(starts, default=0)
        if is_complete or (not line_count and len(buffer) > _MAX_WINDOW_CHARACTER_COUNT):
            line_count = buffer.count("\n") + is_complete or 1
        for token in tokens:
            is_text = token.type == "inline" or (
                token.type == "html_block" and not _HIDDEN_HTML.match(token.content)
            )
            if is_text and token.map and token.map[0] < line_count:
                yield from _make_passage(token.content, first_line + token.map[0])
        *complete_lines, remainder = buffer.split("\n", line_count)
        buffer = remainder if len(complete_lines) == line_count else ""
        first_line += len(complete_lines)


def _make_passage(text: str, line: int) -> Iterator[Passage]:
    text = _INLINE_MARKUP.sub("", _LINE_MARKER.sub("", text))
    if any(map(str.isalpha, text)):
        yield Passage(text, list(range(line, line + text.count("\n") + 1)))
