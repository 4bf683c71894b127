"""Renders a dictionary entry as a page that fits one screen, in text or HTML."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from subcatdb.messages import format_count
from subcatdb.output.cells import format_percentage, format_single_line
from subcatdb.patterns import Role
from subcatdb.result import VERB_MARK, MarkedText, RenderOptions
lazy from subcatdb.output.html import NO_MATHJAX_CLASSES, render_notes

if TYPE_CHECKING:
    from subcatdb.entries.model import Entry, Example, Frame, Pattern, Preposition

_DEFAULT_WIDTH, _MIN_WIDTH, _MAX_WIDTH = 80, 60, 100
_MIN_WRAP_WIDTH = 20
_BAR_WIDTH = 6
_LABEL_WIDTH = 13
_PARTIAL_BLOCKS = " ▏▎▍▌▋▊▉"  # Indexed by eighths of a character cell.
_SLOT_ORDER = "nadgp"
_SLOT_LABELS = {
    **{"n": "subject", "a": "accusative", "d": "dative", "g": "genitive", "k": "predicative"},
    **{"loc": "place", "dir": "direction"},
}
_MAX_PATTERN_FILLER_COUNT = 5
_STALE_ANNOTATION = "(out of date)"
# Mid tones are legible in both light and dark notebooks.
_GREY, _GREEN, _BLUE, _CYAN = (128, 128, 128), (56, 142, 60), (66, 133, 214), (0, 146, 160)
_HTML_THEME = TerminalTheme(_GREY, _GREY, [_GREY, _GREY, _GREEN, _GREY, _BLUE, _GREY, _CYAN, _GREY])


class _Layout(NamedTuple):
    """The maximum size of each section. A count of None is unlimited."""

    row_count: int | None
    """The number of patterns or frames."""
    example_count: int | None
    filler_line_count: int | None
    list_line_count: int


class _ListItem(NamedTuple):
    text: str
    annotation: str = ""


_UNLIMITED_LAYOUT = _Layout(None, None, None, list_line_count=2)
# In descending height. The last fits a terminal of 24 lines.
_LAYOUTS = (
    _Layout(row_count=12, example_count=12, filler_line_count=12, list_line_count=2),
    _Layout(row_count=8, example_count=8, filler_line_count=8, list_line_count=2),
    _Layout(row_count=8, example_count=5, filler_line_count=8, list_line_count=1),
    _Layout(row_count=8, example_count=3, filler_line_count=4, list_line_count=1),
    _Layout(row_count=7, example_count=2, filler_line_count=3, list_line_count=1),
    _Layout(row_count=6, example_count=1, filler_line_count=2, list_line_count=1),
    _Layout(row_count=5, example_count=1, filler_line_count=1, list_line_count=1),
)


def get_slot_label(slot: str) -> str:
    """Return the display name of a filler's `slot`, such as "subject" or "auf …"."""
    return _SLOT_LABELS.get(slot) or f"{slot.removeprefix('p:')} …"


def render_entry(entry: Entry, options: RenderOptions) -> Iterator[str]:
    """Yield the lines of `entry`. If `options` has a width, they also fit the terminal's height."""
    # Reserve one line for the prompt.
    max_line_count = shutil.get_terminal_size().lines - 1 if options.width else sys.maxsize
    console = _Page(entry, options).record(max_line_count)
    return iter(console.export_text(styles=options.colour).splitlines())


def render_preview(entry: Entry) -> str:
    """Return the page of `entry` and its notes, for `repr`."""
    return "\n".join([*render_entry(entry, RenderOptions()), *entry.notes])


def render_html(entry: Entry) -> str:
    """Return the page of `entry` as a `pre` element, followed by its notes."""
    template = (
        f'<pre class="{NO_MATHJAX_CLASSES}" '
        'style="line-height: 1.3; white-space: pre; overflow-x: auto">{code}</pre>'
    )
    console = _Page(entry, RenderOptions(colour=True)).record(sys.maxsize)
    page = console.export_html(theme=_HTML_THEME, code_format=template, inline_styles=True)
    return page + render_notes(entry.notes)


class _Page:
    """A heading, a table of patterns or frames with examples, and labelled lists of words."""

    def __init__(self, entry: Entry, options: RenderOptions) -> None:
        self._entry = entry
        self._verb = entry.verb
        self._options = options
        self._width = max(_MIN_WIDTH, min(options.width or _DEFAULT_WIDTH, _MAX_WIDTH))
        self._indent = Text(" " * (5 if options.numbered else 2))
        self._console = Console(
            file=StringIO(), width=self._width, force_jupyter=False, record=True
        )

    def record(self, max_line_count: int) -> Console:
        """Return a console that has recorded the largest layout within `max_line_count`."""
        for layout in (_UNLIMITED_LAYOUT,) if self._entry.all_frames else _LAYOUTS:
            lines = list(self._render_lines(layout))
            if len(lines) <= max_line_count:
                break
        self._console.print(Text("\n").join(lines), soft_wrap=True)
        return self._console

    def _render_lines(self, layout: _Layout) -> Iterator[Text]:
        yield from self._render_heading()
        if not self._entry.has_frame_view:
            yield Text()
            yield from self._render_pattern_table(layout)
        if self._entry.has_frame_view or self._entry.all_frames:
            yield Text()
            yield from self._render_frame_table(layout)
        if list_lines := [*self._render_word_lists(layout), *self._render_analyses()]:
            yield Text()
            yield from list_lines

    def _render_heading(self) -> Iterator[Text]:
        verb = self._verb
        details = [f"{verb.particle} + {verb.base}"] if verb.particle else []
        passive_share = format_percentage(verb.passive_share) if verb.passive_share else "no"
        details += [format_count(verb.count, "instance"), f"{passive_share} passive"]
        prefix = Text.assemble((format_single_line(verb.lemma), "bold"), "   ")
        parts = [verb.conjugation, " · ".join(details)]
        is_one_line = len(prefix) + len(" · ".join(parts)) <= self._width
        text = (" · " if is_one_line else "\n").join(map(format_single_line, parts))
        yield from self._wrap_after_prefix(prefix, Text(text))

    def _render_pattern_table(self, layout: _Layout) -> Iterator[Text]:
        all_rows = self._verb.patterns
        rows = self._verb.select_main_patterns(layout.row_count) if layout.row_count else all_rows
        cells = [
            [self._format_row_name(row.pattern, row, all_rows), *_format_count_cells(row)]
            for row in rows
        ]
        header, *prefixes = _align_cells([["pattern", "count", "share"], *cells])
        yield header
        for index, (row, prefix) in enumerate(zip(rows, prefixes, strict=True)):
            yield from self._render_row(prefix, row, rows[0].count)
            if layout.filler_line_count is None or index < layout.filler_line_count:
                yield from self._render_pattern_fillers(row)
            if layout.example_count is None or index < layout.example_count:
                if row.example:
                    yield from self._render_example(row.example)
                elif row.phrase:
                    phrase = Text(format_single_line(row.phrase), "italic")
                    yield from self._wrap_after_prefix(self._indent, phrase)
        yield from _render_footer(rows, all_rows, "more pattern")

    def _render_pattern_fillers(self, pattern: Pattern) -> Iterator[Text]:
        """Yield one line with as many fillers of each slot of `pattern` as fit, if it has any."""
        labels_by_slot = {
            slot: [format_single_line(filler.label) for filler in fillers]
            for slot, fillers in groupby(pattern.fillers, lambda filler: filler.slot)
        }
        names = {
            slot: format_single_line(get_slot_label(slot).removesuffix(" …") + ":")
            for slot in labels_by_slot
        }
        counts = dict.fromkeys(labels_by_slot, 0)
        free_width = self._width - len(self._indent) + len(" · ")
        # The slots take turns, from the last, since objects are more informative than subjects.
        for index in range(_MAX_PATTERN_FILLER_COUNT):
            for slot, labels in reversed(labels_by_slot.items()):
                separator = ", " if index else f" · {names[slot]} "
                is_next = counts[slot] == index < len(labels)
                if is_next and (width := len(separator + labels[index])) <= free_width:
                    counts[slot] += 1
                    free_width -= width
        if parts := [
            Text.assemble((names[slot], "green"), " ", ", ".join(labels_by_slot[slot][:count]))
            for slot, count in counts.items()
            if count
        ]:
            yield self._indent + Text(" · ").join(parts)

    def _render_frame_table(self, layout: _Layout) -> Iterator[Text]:
        all_rows = self._verb.frames
        rows = self._verb.select_main_frames(layout.row_count) if layout.row_count else all_rows
        decimal_count = 1 if self._verb.count >= 1000 else 0
        cells = [
            [
                self._format_row_name(row.frame, row, all_rows),
                *_format_count_cells(row),
                f"{100 * row.low:.{decimal_count}f}–{100 * row.high:.{decimal_count}f}",
            ]
            for row in rows
        ]
        header, *prefixes = _align_cells([["frame", "count", "share", "95% CI"], *cells])
        yield header
        example_count = layout.example_count if self._entry.has_frame_view else 0
        examples = self._verb.examples[:example_count]
        examples_by_frame = {example.frame: example for example in examples}
        for row, prefix in zip(rows, prefixes, strict=True):
            yield from self._render_row(prefix, row, rows[0].count)
            if example := examples_by_frame.get(row.frame):
                yield from self._render_example(example)
        yield from _render_footer(rows, all_rows, "more frame")

    def _format_row_name[T: (Frame, Pattern)](self, name: str, row: T, all_rows: list[T]) -> str:
        row_number = f"{all_rows.index(row) + 1:>2} " if self._options.numbered else ""
        return row_number + format_single_line(name) + ("?" if row.significant is False else "")

    def _render_row(self, prefix: Text, row: Frame | Pattern, max_count: int) -> Iterator[Text]:
        eighth_count = max(1, round(8 * _BAR_WIDTH * row.count / max_count))
        block_count, remainder = divmod(eighth_count, 8)
        bar = ("█" * block_count + _PARTIAL_BLOCKS[remainder].strip()).ljust(_BAR_WIDTH)
        prefix = Text.assemble(prefix, " ", (bar, "blue"), " ")
        yield from self._wrap_after_prefix(prefix, Text(format_single_line(row.reading)))

    def _render_example(self, example: Example) -> Iterator[Text]:
        sentence = _highlight_marks(example, self._options.colour)
        yield from self._wrap_after_prefix(self._indent, sentence)

    def _wrap_after_prefix(self, prefix: Text, body: Text) -> Iterator[Text]:
        """Yield `prefix` and `body`, with continuation lines indented by the prefix's width."""
        width = max(_MIN_WRAP_WIDTH, self._width - len(prefix))
        # Wrapping is the slowest step of rendering, and most lines do not need it.
        fits = body.cell_len <= width and "\n" not in body.plain
        for line in [body] if fits else body.wrap(self._console, width):
            line.rstrip()
            yield prefix + line
            prefix = Text(" " * len(prefix))

    def _render_word_lists(self, layout: _Layout) -> Iterator[Text]:
        verb, max_line_count = self._verb, layout.list_line_count
        senses = (_ListItem(item.sense, f"{item.count:,}") for item in verb.senses)
        yield from self._render_list("senses", senses, sys.maxsize)
        pps = verb.select_main_prepositions()
        governed_pps = (_to_list_item(pp) for pp in pps if pp.role == Role.GOVERNED)
        yield from self._render_list("governs", governed_pps, sys.maxsize)
        other_pps = (_to_list_item(pp) for pp in pps if pp.role != Role.GOVERNED)
        if self._entry.has_frame_view or self._entry.all_frames:
            yield from self._render_list("other PPs", other_pps)
        if self._entry.has_frame_view or not any(row.fillers for row in verb.patterns):
            yield from self._render_verb_fillers(layout.filler_line_count)
        alternations = (
            _ListItem(item.name, f"({item.pattern_1} ~ {item.pattern_2})")
            for item in verb.alternations
        )
        yield from self._render_list("alternations", alternations, max_line_count)
        expressions = (_ListItem(item.expression) for item in verb.expressions)
        yield from self._render_list("expressions", expressions, max_line_count)
        particle_verbs = (_ListItem(item.lemma, f"{item.count:,}") for item in verb.particle_verbs)
        yield from self._render_list("+ particle", particle_verbs, max_line_count)

    def _render_verb_fillers(self, max_line_count: int | None) -> Iterator[Text]:
        items_by_slot = {
            slot: [_ListItem(filler.head) for filler in fillers]
            for slot, fillers in groupby(self._verb.fillers, lambda filler: filler.slot)
        }
        slots = list(items_by_slot)[:max_line_count]
        for slot in sorted(slots, key=lambda slot: _SLOT_ORDER.index(slot[0])):
            yield from self._render_list(get_slot_label(slot), items_by_slot[slot])

    def _render_analyses(self) -> Iterator[Text]:
        if cluster := self._verb.cluster:
            label = f"cluster {cluster.cluster}"
            members = [_ListItem(lemma) for lemma in cluster.members or ["no other verb"]]
            suffix = Text(f" {_STALE_ANNOTATION}" if cluster.stale else "", "dim")
            (line,) = self._render_list(label, members, reserved_width=len(suffix))
            yield line + suffix
        if estimate := self._verb.compositionality:
            interval = "" if estimate.low is None else f"({estimate.low:.2f}–{estimate.high:.2f})"
            annotation = f"{interval} {_STALE_ANNOTATION if estimate.stale else ''}".strip()
            item = _ListItem(f"compositionality {estimate.score:.2f}", annotation)
            yield from self._render_list("meaning", [item])

    def _render_list(
        self,
        label: str,
        items: Iterable[_ListItem],
        max_line_count: int = 1,
        reserved_width: int = 0,
    ) -> list[Text]:
        """Return `label` and as many of `items` as fit on `max_line_count` lines.

        The last `reserved_width` characters of each line stay empty.
        """
        width = self._width - reserved_width
        separator, ellipsis = ", ", ", …"
        lines: list[Text] = []
        for item in items:
            text = Text.assemble(
                format_single_line(item.text), (f" {item.annotation}".rstrip(), "dim")
            )
            if lines and len(lines[-1]) + len(text) + len(separator + ellipsis) <= width:
                lines[-1].append(separator).append(text)
            elif len(lines) < max_line_count:
                prefix = format_single_line("" if lines else label).ljust(_LABEL_WIDTH - 1)
                if lines:
                    lines[-1].append(",")
                lines.append(Text.assemble((prefix, "green"), " ", text))
                lines[-1].truncate(width, overflow="ellipsis")
            else:
                if len(lines[-1]) + len(ellipsis) <= width:
                    lines[-1].append(ellipsis, "dim")
                break
        return lines


def _format_count_cells(row: Frame | Pattern) -> list[str]:
    return [f"{row.count:,}", format_percentage(row.share)]


def _align_cells(rows: list[list[str]]) -> Iterator[Text]:
    """Yield `rows`, of which the first is the header. Each has a name and then numbers."""
    name_width, *number_widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for index, (name, *numbers) in enumerate(rows):
        number_text = " ".join(map(str.rjust, numbers, number_widths, strict=True))
        name_style = "dim" if index == 0 or name.endswith("?") else "bold"
        yield Text.assemble(
            (name.ljust(name_width), name_style), (f" {number_text}", "" if index else "dim")
        )


def _render_footer(
    rows: Sequence[Frame | Pattern], all_rows: Sequence[Frame | Pattern], noun: str
) -> Iterator[Text]:
    """Yield a summary of those of `all_rows` that are not among the displayed `rows`."""
    parts = []
    if omitted_rows := [row for row in all_rows if row not in rows]:
        share = format_percentage(sum(row.share for row in omitted_rows))
        significant_count = sum(bool(row.significant) for row in omitted_rows)
        parts.append(
            f"{format_count(len(omitted_rows), noun)} ({share}), "
            f"{significant_count or 'none'} above noise"
        )
    if any(row.significant is False for row in rows):
        parts.append("? = may be noise")
    if parts:
        yield Text(" · ".join(parts), "dim")


def _to_list_item(pp: Preposition) -> _ListItem:
    return _ListItem(pp.label, f"{pp.share:.0%}")


def _highlight_marks(example: Example, colour: bool) -> Text:
    """Highlight the marks of `example`. Without `colour`, use asterisks and brackets."""
    sentence = Text(style="italic")
    for text, label in MarkedText(format_single_line(example.text), example.marks).split_segments():
        if label is None:
            sentence.append(text)
        elif colour:
            sentence.append(text, "bold" if label == VERB_MARK else "cyan")
        else:
            sentence.append(f"*{text}*" if label == VERB_MARK else f"[{text}]")
    return sentence
