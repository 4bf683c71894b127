"""Time each command, including start-up, on a lexicon and on one ten times as large.

    python -m build.benchmarks.inflate_lexicon lexicon.duckdb large.duckdb
    python -m build.benchmarks.scale lexicon.duckdb large.duckdb [--all] [--data DATA]

The commands run on a temporary copy in the lexicon's directory. `--all` adds those that process
the whole lexicon and take minutes. `--data` adds those that read text or treebanks.
"""

import argparse
import os
import shlex
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from build.benchmarks.ingest import sample_lines
from build.support.timing import ProcessUsage, measure_subcatdb
from subcatdb.output.writers import OutputFormat, write_rows

SAMPLE_PATH = Path(__file__).parents[2] / "examples" / "sample.txt"

READ_COMMANDS = (
    "info",
    "show sprechen",
    "sql 'SELECT count(*) FROM lexicon'",
    "query 'frames of geben'",
    "query 'verbs where frame = np:auf'",
    "query 'fillers a of trinken'",
    "query 'examples of freuen where pp = auf limit 5'",
    "query 'similar to gehen'",
)
WRITE_COMMANDS = (
    "ingest {sample} --corpus benchmark",
    "remove --corpus benchmark",
    "ingest {sample} --corpus benchmark --dedupe",
)
WHOLE_LEXICON_COMMANDS = (
    "cluster",
    "compositionality anlächeln",
    "export {directory}/package",
    "export {directory}/site --as html",
    "diff {original} {copy}",
    "merge {original} --db {directory}/merged.duckdb",
)
INPUT_COMMANDS = (
    "ingest {directory}/text.txt",
    "ingest {directory}/files",
    "tag {directory}/text.txt",
    "evaluate {directory}/trees.conllu",
    "train {directory}/trees.conllu --output {directory}/weights.npz",
)
READ_REPEAT_COUNT = 3
BASE_WORD_COUNT = 500_000
BASE_FILE_COUNT = 1000
SCALE_FACTOR = 10


def measure_command(
    command: str, lexicon_path: Path, original_path: Path | None = None
) -> ProcessUsage:
    """Run the template `command` on `lexicon_path`, which may be a copy of `original_path`."""
    placeholders = {
        "sample": SAMPLE_PATH,
        "directory": lexicon_path.parent,
        "copy": lexicon_path,
        "original": original_path,
    }
    arguments = [word.format(**placeholders) for word in shlex.split(command)]
    return measure_subcatdb(arguments, {"SUBCATDB": str(lexicon_path)})


def measure_lexicon_commands(original_path: Path, commands: tuple[str, ...]) -> list[ProcessUsage]:
    """Run `commands` on a copy of `original_path`. For a read, keep the fastest of several runs."""
    with TemporaryDirectory(dir=original_path.parent) as directory:
        copy_path = Path(shutil.copy(original_path, directory))
        os.sync()  # Otherwise the first commit would wait for the copy to reach the disk.
        return [
            min(
                measure_command(command, copy_path, original_path)
                for _ in range(READ_REPEAT_COUNT if command in READ_COMMANDS else 1)
            )
            for command in commands
        ]


def measure_input_commands(data_directory: Path, scale_factor: int) -> list[ProcessUsage]:
    """Run `INPUT_COMMANDS` on input from `data_directory`, `scale_factor` times the base size."""
    with TemporaryDirectory() as directory:
        lines = sample_lines(data_directory / "corpus", BASE_WORD_COUNT * scale_factor, seed=1)
        Path(directory, "text.txt").write_text("\n".join(lines), encoding="utf-8")
        Path(directory, "files").mkdir()
        file_count = BASE_FILE_COUNT * scale_factor
        for index, line in enumerate(lines[:: len(lines) // file_count][:file_count]):
            Path(directory, "files", f"{index}.txt").write_text(line, encoding="utf-8")
        treebank = (data_directory / "treebanks" / "de_gsd-ud-dev.conllu").read_bytes()
        Path(directory, "trees.conllu").write_bytes(treebank * scale_factor)
        return [
            measure_command(command, Path(directory, f"{index}.duckdb"))
            for index, command in enumerate(INPUT_COMMANDS)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("base", type=Path, help="a lexicon")
    parser.add_argument("large", type=Path, help="the same lexicon, inflated")
    parser.add_argument("--all", action="store_true", help="add the slow commands")
    parser.add_argument("--data", type=Path, help="the directory with corpus/ and treebanks/")
    options = parser.parse_args()

    commands: tuple[str, ...] = READ_COMMANDS + WRITE_COMMANDS
    if options.all:
        commands += WHOLE_LEXICON_COMMANDS
    base_usages = measure_lexicon_commands(options.base, commands)
    large_usages = measure_lexicon_commands(options.large, commands)
    if options.data:
        commands += INPUT_COMMANDS
        base_usages += measure_input_commands(options.data, 1)
        large_usages += measure_input_commands(options.data, SCALE_FACTOR)
    columns = ("command", "s", "s large", "ratio", "MB", "MB large")
    rows = [
        (
            command,
            base.wall_seconds,
            large.wall_seconds,
            large.wall_seconds / base.wall_seconds,
            base.peak_megabytes,
            large.peak_megabytes,
        )
        for command, base, large in zip(commands, base_usages, large_usages, strict=True)
    ]
    write_rows(columns, rows, OutputFormat.TABLE, sys.stdout)


if __name__ == "__main__":
    main()
