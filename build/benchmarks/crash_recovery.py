"""Kill an ingest repeatedly, and check that resuming it gives the same lexicon.

    python -m build.benchmarks.crash_recovery DATA

Each round restarts the same command and kills it in one of four ways: the first round just after a
commit, the others at a random time. After each kill, the counts must match the stored rows and no
worker may survive. Whenever the ingest completes, its lexicon is compared with that of an
uninterrupted run, including ids, and then deleted.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from build.fixtures.contents import assert_counts_are_exact, query_rows, read_contents
from build.support.timing import time_call
from subcatdb.readers import find_sources


class KillMode(StrEnum):
    """The signal to send, and the processes that receive it."""

    MAIN_PROCESS = "SIGKILL to the main process"
    PROCESS_GROUP = "SIGKILL to all processes"
    WORKER = "SIGKILL to a worker, then to the main process"
    INTERRUPT = "SIGINT to all processes"


KILL_SEQUENCE = tuple(KillMode)
MAX_MISSED_COMMIT_COUNT = 5
"""How many runs may complete while the first round waits to kill one just after a commit."""
KILL_DELAY_RANGE = (0.1, 0.7)
"""When to kill, as a fraction of the duration of an uninterrupted run."""
WORKER_RESTART_SECONDS = 0.5
EXIT_TIMEOUT_SECONDS = 20
POLL_INTERVAL_SECONDS = 0.05
LONG_FILE_BLOCK_COUNT = 4
SHORT_FILE_CHARACTER_COUNT = 8000


@dataclass
class CrashTestReport:
    """The outcome of `run_crash_test`."""

    kill_counts: Counter[KillMode] = field(default_factory=Counter)
    partial_lexicon_count: int = 0
    """How many kills left a lexicon with an incomplete document."""
    completed_run_count: int = 0
    differing_views: set[str] = field(default_factory=set)
    """The views in which any completed run differed from the uninterrupted run."""


def start_ingest(arguments: Sequence[str | Path], lexicon_path: Path) -> psutil.Popen:
    """Start `subcatdb ingest` with `arguments` on `lexicon_path`, in a new process group."""
    command = [sys.executable, "-m", "subcatdb", "ingest", *arguments, "--db", lexicon_path]
    return psutil.Popen(
        [*command, "--jobs", "2", "--commit-every", "0.3"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell sets SIGINT to be ignored in background jobs, and child processes inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )


def send_signal(process: psutil.Popen, kill_mode: KillMode) -> None:
    """Stop `process` according to `kill_mode`, and wait until all its workers have exited."""
    with suppress(psutil.NoSuchProcess, ProcessLookupError):
        if kill_mode == KillMode.WORKER and (workers := process.children()):
            workers[0].kill()
            time.sleep(WORKER_RESTART_SECONDS)
        match kill_mode:
            case KillMode.INTERRUPT:
                os.killpg(process.pid, signal.SIGINT)
            case KillMode.PROCESS_GROUP:
                os.killpg(process.pid, signal.SIGKILL)
            case _:
                process.kill()
    # Workers inherit the stderr pipe, so this times out if any of them survives.
    process.communicate(timeout=EXIT_TIMEOUT_SECONDS)


def wait_for_success(process: psutil.Popen) -> None:
    """Wait until `process` exits, and raise `RuntimeError` if it failed."""
    _, error_output = process.communicate()
    if process.returncode:
        raise RuntimeError(f"ingest exited with {process.returncode}:\n{error_output.decode()}")


def has_incomplete_document(lexicon_path: Path) -> bool:
    """Return whether `lexicon_path` exists and holds a partly ingested document."""
    query = "FROM documents WHERE NOT complete"
    return lexicon_path.exists() and bool(query_rows(lexicon_path, query))


def wait_for_first_commit(process: psutil.Popen, lexicon_path: Path) -> None:
    """Wait until `process` has committed part of a document to `lexicon_path`, or has exited."""
    while process.poll() is None and not has_incomplete_document(lexicon_path):
        time.sleep(POLL_INTERVAL_SECONDS)


def run_crash_test(
    arguments: Sequence[str | Path], output_directory: Path, kill_count: int, seed: int
) -> CrashTestReport:
    """Kill `subcatdb ingest` with `arguments` `kill_count` times, at times drawn from `seed`.

    The lexicons are written to `output_directory`. Raise `AssertionError` if a kill leaves counts
    that do not match the stored rows.
    """
    reference_path = output_directory / "reference.duckdb"
    lexicon_path = output_directory / "interrupted.duckdb"
    run_seconds = time_call(lambda: wait_for_success(start_ingest(arguments, reference_path)))
    expected_contents = read_contents(reference_path)
    random_generator = random.Random(seed)
    report = CrashTestReport()

    def check_completed_run(process: psutil.Popen) -> None:
        wait_for_success(process)
        report.completed_run_count += 1
        report.differing_views |= {
            view
            for view, rows in read_contents(lexicon_path).items()
            if rows != expected_contents[view]
        }
        lexicon_path.unlink()

    while (kill_index := report.kill_counts.total()) < kill_count:
        process = start_ingest(arguments, lexicon_path)
        if (
            not report.partial_lexicon_count
            and report.completed_run_count < MAX_MISSED_COMMIT_COUNT
        ):
            # Random times alone could all precede the first commit, and so never test a resume.
            wait_for_first_commit(process, lexicon_path)
        else:
            with suppress(psutil.TimeoutExpired):
                process.wait(random_generator.uniform(*KILL_DELAY_RANGE) * run_seconds)
        if process.poll() is not None:
            check_completed_run(process)
            continue
        kill_mode = KILL_SEQUENCE[kill_index % len(KILL_SEQUENCE)]
        send_signal(process, kill_mode)
        report.kill_counts[kill_mode] += 1
        if lexicon_path.exists():
            assert_counts_are_exact(lexicon_path)
            report.partial_lexicon_count += has_incomplete_document(lexicon_path)
    check_completed_run(start_ingest(arguments, lexicon_path))
    return report


def write_sample(corpus_directory: Path, output_directory: Path) -> None:
    """Write two long and many short excerpts of `corpus_directory` to `output_directory`."""
    output_directory.mkdir()
    sources = find_sources(corpus_directory).sources
    for index, source in enumerate([sources[5], sources[-1]]):
        text = "".join(block.text for block in islice(source.read_blocks(), LONG_FILE_BLOCK_COUNT))
        (output_directory / f"long-{index}.txt").write_text(text, encoding="utf-8")
    for index, source in enumerate(sources):
        excerpt = next(source.read_blocks()).text[:SHORT_FILE_CHARACTER_COUNT]
        text = "".join(excerpt.splitlines(keepends=True)[:-1])  # The last line is truncated.
        (output_directory / f"short-{index:02}.txt").write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the directory that contains corpus/")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with TemporaryDirectory() as directory:
        sample_directory = Path(directory, "sample")
        write_sample(options.data / "corpus", sample_directory)
        arguments: list[str | Path] = [sample_directory, "--dedupe"]
        report = run_crash_test(arguments, Path(directory), options.kills, options.seed)
    for kill_mode, count in report.kill_counts.items():
        print(f"{count:4}  {kill_mode}")
    print(f"{report.partial_lexicon_count:4}  kills left an incomplete document")
    print(f"{report.completed_run_count:4}  runs completed")
    if report.differing_views:
        sys.exit(f"Views that differ from the uninterrupted run: {sorted(report.differing_views)}")
    print("Every completed lexicon equals that of the uninterrupted run.")


if __name__ == "__main__":
    main()
