"""The tabular result that commands return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, overload

# Python and notebooks look up `__repr__` and `_repr_html_` on the class, so it has to delegate.
lazy import pandas

lazy from subcatdb.output import html, table

VERB_MARK = "verb"
PREVIEW_ROW_COUNT = 200


class Mark(NamedTuple):
    """The span of a verb or complement in a sentence. `label` is `VERB_MARK` or a slot."""

    start: int
    end: int
    label: str


class MarkedText(str):
    """A sentence with sorted, non-overlapping `marks`. File formats write it as plain text."""

    marks: Sequence[Mark]

    def __new__(cls, text: str, marks: Sequence[Mark] = ()) -> Self:
        marked_text = super().__new__(cls, text)
        marked_text.marks = marks
        return marked_text

    def split_segments(
        self, start: int = 0, end: int | None = None
    ) -> Iterator[tuple[str, str | None]]:
        """Yield the text from `start` to `end` in segments, each with its mark's label or None."""
        end = len(self) if end is None else end
        for mark in self.marks:
            mark_start, mark_end = max(mark.start, start), min(mark.end, end)
            if mark_start < mark_end:
                yield self[start:mark_start], None
                yield self[mark_start:mark_end], mark.label
                start = mark_end
        yield self[start:end], None


class RenderOptions(NamedTuple):
    """How to render a result as text. A `width` of None disables wrapping."""

    width: int | None = None
    colour: bool = False
    numbered: bool = False


@dataclass(repr=False)
class Result:
    """Named columns and their rows. Iteration and indexing give each row as a dict."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    title: str = ""
    notes: list[str] = field(default_factory=list)
    hidden_columns: Sequence[str] = ()
    """Columns that files and data frames include but terminal tables omit."""

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, key: slice) -> Result: ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    def __getitem__(self, key: int | slice | str) -> Any:
        """Return a row, several rows or a column, if `key` is an index, a slice or a name."""
        if isinstance(key, str):
            return self.column(key)
        if isinstance(key, slice):
            return Result(self.columns, self.rows[key], self.title, self.notes, self.hidden_columns)
        return dict(zip(self.columns, self.rows[key], strict=True))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return (self[index] for index in range(len(self)))

    def column(self, name: str) -> list[Any]:
        """Return the values of the column `name`."""
        if name not in self.columns:
            raise KeyError(f"Unknown column {name}. Expected one of: {', '.join(self.columns)}.")
        column_index = list(self.columns).index(name)
        return [row[column_index] for row in self.rows]

    def to_pandas(self) -> pandas.DataFrame:
        """Return the rows as a data frame. Requires pandas."""
        return pandas.DataFrame(list(self.rows), columns=list(self.columns))

    def render_lines(self, options: RenderOptions) -> Iterator[str]:
        """Yield the lines for a terminal. Subclasses delegate to their own renderer in `output`."""
        return table.render_result(self, options)

    def __repr__(self) -> str:
        return table.render_preview(self)

    def _repr_html_(self) -> str:
        return html.render_result(self)


class TextResult(Result):
    """A single cell of preformatted text, such as the SQL of `explain`."""

    def render_lines(self, options: RenderOptions) -> Iterator[str]:
        return table.render_preformatted(self.rows[0][0])

    def __repr__(self) -> str:
        return "\n".join(self.render_lines(RenderOptions()))

    def _repr_html_(self) -> str:
        return html.render_preformatted(repr(self), self.notes)
