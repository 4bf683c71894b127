"""Renders the compositionality score of one verb with one column per line."""

import textwrap
from collections.abc import Iterator

from subcatdb.output.cells import format_single_line, get_cell_formatter
from subcatdb.result import RenderOptions, Result

_DEFAULT_WIDTH = 100
_LABEL_WIDTH = 16


def render_card(result: Result, options: RenderOptions) -> Iterator[str]:
    """Yield a heading and the non-empty cells of the only row of `result`, wrapped to `options`."""
    (row,) = result
    lemma, particle, base = row.pop("lemma"), row.pop("particle"), row.pop("base")
    yield format_single_line(f"{lemma} = {particle} + {base}" if particle else lemma)
    texts = {column: get_cell_formatter(column)(cell) for column, cell in row.items()}
    low, high, reason = texts.pop("low"), texts.pop("high"), texts.pop("reason")
    if reason:
        texts["score"] = f"none: {reason}"
    elif low and high:
        texts["score"] += f" (90% interval {low}–{high})"
    for column, text in texts.items():
        label = f"  {column.replace('_', ' '):{_LABEL_WIDTH}}"
        yield from textwrap.wrap(
            format_single_line(text),
            options.width or _DEFAULT_WIDTH,
            initial_indent=label,
            subsequent_indent=" " * len(label),
        )


def render_preview(result: Result) -> str:
    """Return the card of `result` and its notes, for `repr`."""
    notes = map(format_single_line, result.notes)
    return "\n".join([*render_card(result, RenderOptions()), *notes])
