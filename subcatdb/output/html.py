"""Renders results as HTML for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from subcatdb.output.cells import get_cell_formatter, is_numeric
from subcatdb.output.table import get_preview_notes
from subcatdb.result import PREVIEW_ROW_COUNT, VERB_MARK, MarkedText, Result

NO_MATHJAX_CLASSES = "tex2jax_ignore mathjax_ignore"
"""Without these CSS classes, a notebook typesets the text between dollar signs as a formula."""


def render_result(result: Result) -> str:
    """Return the first rows of `result` as a table, followed by its notes."""
    preview = result[:PREVIEW_ROW_COUNT]
    alignments = ["right" if is_numeric(preview[name]) else "left" for name in result.columns]
    header = _render_row("th", map(escape, result.columns), alignments)
    body = "".join(
        _render_row("td", map(_render_cell, result.columns, row, strict=True), alignments)
        for row in preview.rows
    )
    return (
        f'<table class="{NO_MATHJAX_CLASSES}"><caption>{escape(result.title)}</caption>'
        f"<thead>{header}</thead><tbody>{body}</tbody></table>"
        + render_notes(get_preview_notes(result))
    )


def render_preformatted(text: str, notes: Sequence[str] = ()) -> str:
    """Return `text` as a `pre` element, followed by `notes`."""
    return f"<pre>{escape(text)}</pre>{render_notes(notes)}"


def render_notes(notes: Sequence[str]) -> str:
    """Return a paragraph for each of `notes`."""
    return "".join(f"<p>{escape(note)}</p>" for note in notes)


def _render_row(tag: str, cells: Iterable[str], alignments: Sequence[str]) -> str:
    elements = (
        f'<{tag} style="text-align: {alignment}">{cell}</{tag}>'
        for cell, alignment in zip(cells, alignments, strict=True)
    )
    return f"<tr>{''.join(elements)}</tr>"


def _render_cell(column: str, cell: Any) -> str:
    if isinstance(cell, MarkedText):
        return "".join(_render_segment(*segment) for segment in cell.split_segments())
    return escape(get_cell_formatter(column)(cell))


def _render_segment(text: str, label: str | None) -> str:
    if label == VERB_MARK:
        return f"<b>{escape(text)}</b>"
    return f'<u title="{escape(label)}">{escape(text)}</u>' if label else escape(text)
