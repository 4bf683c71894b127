"""Measures the time and memory of calls and subprocesses."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

_BYTES_PER_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class ProcessUsage(NamedTuple):
    """The resources that a subprocess used. The memory is that of its largest process."""

    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: int


def time_call(function: Callable[[], object]) -> float:
    """Call `function` and return the wall time in seconds."""
    start_time = time.perf_counter()
    function()
    return time.perf_counter() - start_time


def measure_python(
    arguments: Iterable[object], environment: Mapping[str, str] | None = None
) -> ProcessUsage:
    """Run Python with `arguments` and the extra variables `environment`; exit if it fails."""
    command = [sys.executable, *map(str, arguments)]
    start_time = time.perf_counter()
    with subprocess.Popen(
        command,
        env={**os.environ, **(environment or {})},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stderr
        error_output = process.stderr.read()
        _, exit_status, usage = os.wait4(process.pid, 0)
    if exit_status:
        sys.exit(f"{' '.join(command)} failed:\n{error_output}")
    return ProcessUsage(
        wall_seconds=time.perf_counter() - start_time,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_megabytes=usage.ru_maxrss * _BYTES_PER_MAXRSS_UNIT // 10**6,
    )


def measure_subcatdb(
    arguments: Iterable[object], environment: Mapping[str, str] | None = None
) -> ProcessUsage:
    """Run the `subcatdb` command with `arguments` and the extra variables `environment`."""
    return measure_python(["-m", "subcatdb", *arguments], environment)
