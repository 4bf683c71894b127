"""Renders sentences as keyword in context, with one line for each and the keywords aligned."""

from collections.abc import Iterator
from typing import override

from subcatdb.output.cells import format_cell, format_single_line
from subcatdb.output.table import render_result
from subcatdb.result import VERB_MARK, Mark, MarkedText, RenderOptions, Result

_DEFAULT_CONTEXT_WIDTH = 60
_MIN_CONTEXT_WIDTH = 12
_COLUMN_MARGIN = 2
_CONTEXT_COLUMNS = ("left", "keyword", "right")
# Unlike a space, this is not removed from the start of a table cell.
_PADDING = "\N{BRAILLE PATTERN BLANK}"


class Concordance(Result):
    """Rows with the columns `left`, `keyword` and `right`, which a terminal shows as one."""

    @override
    def render_lines(self, options: RenderOptions) -> Iterator[str]:
        omitted_columns = {*self.hidden_columns, *_CONTEXT_COLUMNS}
        columns = [name for name in self.columns if name not in omitted_columns]
        keyword_width = max(map(len, self["keyword"]), default=0)
        context_width = _DEFAULT_CONTEXT_WIDTH
        if options.width:
            cell_lists = [[name, *self[name]] for name in columns] + [[len(self)]]
            used_width = keyword_width + sum(
                max(len(format_cell(cell)) for cell in cells) + _COLUMN_MARGIN
                for cells in cell_lists
            )
            context_width = max(_MIN_CONTEXT_WIDTH, (options.width - used_width) // 2 - 1)
        rows = [
            [*(row[name] for name in columns), _align_keyword(row, keyword_width, context_width)]
            for row in self
        ]
        table = Result([*columns, "keyword in context"], rows, self.title)
        return (line.replace(_PADDING, " ") for line in render_result(table, options))


def _align_keyword(row: dict[str, str], keyword_width: int, context_width: int) -> MarkedText:
    left, keyword, right = (format_single_line(row[name]) for name in _CONTEXT_COLUMNS)
    if len(left) > context_width:
        left = f"…{left[1 - context_width :]}"
    if len(right) > context_width:
        right = f"{right[: context_width - 1]}…"
    text = f"{left:{_PADDING}>{context_width}} {keyword:<{keyword_width}} {right}".rstrip()
    return MarkedText(text, [Mark(context_width + 1, context_width + 1 + len(keyword), VERB_MARK)])
