"""Shows the library's progress reports on stderr."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

import click
lazy from rich import progress as rich_progress
lazy from rich.console import Console

from subcatdb.output.cells import replace_control_characters
from subcatdb.progress import Progress, TaskName

FIRST_LOG_DELAY_SECONDS = 5
LOG_INTERVAL_SECONDS = 30


class _TaskStart(NamedTuple):
    time: float
    completed_amount: float


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Yield a callback that shows a bar for each task, or logs lines if stderr is no terminal."""
    console = Console(stderr=True)
    task_ids: dict[str, rich_progress.TaskID] = {}
    task_starts: dict[str, _TaskStart] = {}
    next_log_time = time.monotonic() + FIRST_LOG_DELAY_SECONDS
    with rich_progress.Progress(
        rich_progress.TextColumn("{task.description}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.TaskProgressColumn(),
        rich_progress.TextColumn("{task.fields[detail]}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=2,
        disable=not console.is_terminal,
    ) as display:

        def report_progress(task: str, done: float, total: float | None) -> None:
            nonlocal next_log_time
            name = replace_control_characters(str(task))
            now = time.monotonic()
            if name not in task_ids:
                task_ids[name] = display.add_task(name, total=total, detail="")
            start = task_starts.setdefault(name, _TaskStart(now, done))
            remaining_time = _format_remaining_time(
                now - start.time, done - start.completed_amount, (total or 0) - done
            )
            detail = task.detail if isinstance(task, TaskName) else ""
            details = list(filter(None, (detail, remaining_time)))
            display.update(task_ids[name], completed=done, total=total, detail=", ".join(details))
            if not console.is_terminal and now >= next_log_time:
                next_log_time = now + LOG_INTERVAL_SECONDS
                percentage = f" {done / total:.0%}" if total else ""
                click.echo(", ".join([name + percentage, *details]), err=True)

        yield report_progress


def _format_remaining_time(
    elapsed_seconds: float, completed_amount: float, remaining_amount: float
) -> str:
    # Use the mean rate of the whole task, because a recent rate varies with every commit.
    if min(completed_amount, remaining_amount) <= 0:
        return ""
    remaining_seconds = round(elapsed_seconds * remaining_amount / completed_amount)
    return f"{timedelta(seconds=remaining_seconds)} left"
