"""Compare the time of `subcatdb ingest` with that of stock spaCy parsing the same text.

    python -m build.benchmarks.ingest CORPUS_DIRECTORY

Each program gets two processes and is timed from start to exit. The programs alternate, and the
fastest round of each is reported. Requires psutil and an idle machine.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy  # noqa: F401  (loads the BLAS library that threadpool_info reports)
import psutil
from threadpoolctl import threadpool_info

from subcatdb.parsing import locate_model
from subcatdb.readers import find_sources

JOB_COUNT = 2
MEMORY_POLL_INTERVAL_SECONDS = 0.25
SINGLE_THREAD_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

# The fastest configuration of spaCy: independent processes outperform `n_process`. Thinc imports
# torch if it is installed, which is not part of parsing, so the script prevents that.
SPACY_SCRIPT = """
import sys
sys.modules["torch"] = None
import spacy
nlp = spacy.load(sys.argv[1], exclude=["ner"])
with open(sys.argv[2], encoding="utf-8") as lines:
    for doc in nlp.pipe((line.strip() for line in lines), batch_size=128):
        pass
"""


class GroupUsage(NamedTuple):
    """The wall time of concurrent processes, and the peak of their summed resident memory."""

    wall_seconds: float
    peak_byte_count: int


def read_lines(corpus_directory: Path) -> Iterator[str]:
    """Yield the non-blank lines of all files in `corpus_directory`."""
    for source in find_sources(corpus_directory).sources:
        for block in source.read_blocks():
            yield from filter(str.strip, block.text.split("\n"))


def sample_lines(corpus_directory: Path, word_count: int, seed: int) -> list[str]:
    """Return a uniform sample of about `word_count` words from `corpus_directory`, in order."""
    line_word_counts = [line.count(" ") + 1 for line in read_lines(corpus_directory)]
    shuffled_indices = list(range(len(line_word_counts)))
    random.Random(seed).shuffle(shuffled_indices)
    sampled_indices = set()
    sampled_word_count = 0
    while sampled_word_count < word_count and shuffled_indices:
        line_index = shuffled_indices.pop()
        sampled_indices.add(line_index)
        sampled_word_count += line_word_counts[line_index]
    lines = enumerate(read_lines(corpus_directory))
    return [line for line_index, line in lines if line_index in sampled_indices]


def sum_resident_memory(processes: list[psutil.Popen]) -> int:
    """Return the resident memory of `processes` and their descendants, in bytes."""
    byte_count = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process_tree = [process, *process.children(recursive=True)]
            byte_count += sum(member.memory_info().rss for member in process_tree)
    return byte_count


def measure_process_group(
    argument_lists: list[list[str]], environment: Mapping[str, str]
) -> GroupUsage:
    """Run Python concurrently with each of `argument_lists` and the extra `environment`."""
    start_time = time.perf_counter()
    processes = [
        psutil.Popen(
            [sys.executable, *arguments], stdout=subprocess.DEVNULL, env=os.environ | environment
        )
        for arguments in argument_lists
    ]
    peak_byte_count = 0
    while running_processes := [process for process in processes if process.poll() is None]:
        peak_byte_count = max(peak_byte_count, sum_resident_memory(running_processes))
        with suppress(psutil.TimeoutExpired):
            running_processes[0].wait(MEMORY_POLL_INTERVAL_SECONDS)
    wall_seconds = time.perf_counter() - start_time
    exit_codes = [process.returncode for process in processes]
    if any(exit_codes):
        sys.exit(f"A measured process failed; the exit codes are {exit_codes}")
    return GroupUsage(wall_seconds, peak_byte_count)


def write_lines(path: Path, lines: list[str]) -> str:
    """Write `lines` to `path`, and return the path as a command-line argument."""
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def measure_round(lines: list[str], model_directory: str) -> tuple[GroupUsage, GroupUsage]:
    """Return the usage of subcatdb and of spaCy with `model_directory` for the text `lines`."""
    with TemporaryDirectory() as directory:
        text_path = write_lines(Path(directory, "sample.txt"), lines)
        shard_paths = [
            write_lines(Path(directory, f"shard-{index}.txt"), lines[index::JOB_COUNT])
            for index in range(JOB_COUNT)
        ]
        ingest_options = [f"--db={Path(directory, 'lexicon.duckdb')}", f"--jobs={JOB_COUNT}"]
        return (
            measure_process_group([["-m", "subcatdb", "ingest", text_path, *ingest_options]], {}),
            measure_process_group(
                [["-c", SPACY_SCRIPT, model_directory, path] for path in shard_paths],
                SINGLE_THREAD_ENVIRONMENT,
            ),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="a directory of raw text, one paragraph per line")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    model = locate_model("spacy")
    lines = sample_lines(options.corpus, options.words, options.seed)
    word_count = sum(len(line.split()) for line in lines)
    rounds = [measure_round(lines, model.path) for _ in range(options.rounds)]
    best_ingest, best_spacy = map(min, zip(*rounds, strict=True))

    blas_kernels = "/".join(
        {library.get("architecture") or library["internal_api"] for library in threadpool_info()}
    )
    print(f"{word_count:,} words, {model.name}, {JOB_COUNT} processes, BLAS kernel {blas_kernels}")
    for name, usage in {"subcatdb ingest": best_ingest, "spaCy, parsing only": best_spacy}.items():
        rate, megabytes = word_count / usage.wall_seconds, usage.peak_byte_count / 1e6
        print(f"{name:20} {usage.wall_seconds:6.1f} s {rate:9,.0f} words/s {megabytes:6.0f} MB")
    round_ratios = ", ".join(
        f"{spacy_usage.wall_seconds / ingest_usage.wall_seconds:.2f}"
        for ingest_usage, spacy_usage in rounds
    )
    best_ratio = best_spacy.wall_seconds / best_ingest.wall_seconds
    print(f"ratio {best_ratio:.2f}x (by round: {round_ratios})")


if __name__ == "__main__":
    main()
