"""Progress reporting. The library calls a callback and never prints."""

from collections.abc import Callable

type Progress = Callable[[str, float, float | None], None]
"""Called with the task's name, the completed amount and the total (None if unknown)."""


class TaskName(str):
    """The `name` of a task, with a `detail` that varies between calls, such as the throughput."""

    detail: str

    def __new__(cls, name: str, detail: str = "") -> TaskName:
        task = super().__new__(cls, name)
        task.detail = detail
        return task


def ignore_progress(task: str, done: float, total: float | None) -> None:
    """The default callback, which does nothing."""
