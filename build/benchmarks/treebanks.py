"""Compare the time to ingest treebanks with the time that the `conllu` package needs to read them.

    python -m build.benchmarks.treebanks DATA [--tokens 3000000] [--jobs 2]

DATA contains treebanks/*.conllu and treebanks/squoia/*.xml. Their sentences are repeated until the
input has the requested size. Each measurement is a separate process and includes start-up.
"""

import argparse
import math
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from build.support.timing import measure_python, measure_subcatdb
from subcatdb.readers import read_trees

CONLLU_SCRIPT = """
import conllu, sys
with open(sys.argv[1], encoding="utf-8") as file:
    for sentence in conllu.parse_incr(file):
        pass
"""
TIGER_XML_SENTENCE = re.compile(r"<s .*?</s>", re.DOTALL)
TIGER_XML_SIZE_DIVISOR = 3
"""TIGER-XML is slower to read, so its input has this many times fewer tokens."""


def concatenate_files(paths: list[Path]) -> str:
    """Return the joined text of the files at `paths`."""
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def count_tokens(paths: list[Path]) -> int:
    """Return the number of tokens in the treebanks at `paths`."""
    return sum(len(tree.words) for path in paths for tree in read_trees(path))


def write_copies(output_path: Path, text: str, text_token_count: int, min_token_count: int) -> int:
    """Repeat `text` in `output_path` up to `min_token_count`, and return the token count."""
    copy_count = math.ceil(min_token_count / text_token_count)
    with output_path.open("w", encoding="utf-8") as file:
        file.writelines(text for _ in range(copy_count))
    return text_token_count * copy_count


def time_ingest(path: Path, job_count: int) -> float:
    """Ingest `path` into a new lexicon with `job_count` workers, and return the seconds taken."""
    arguments = ["ingest", path, "--db", f"{path}.duckdb", "--jobs", job_count]
    return measure_subcatdb(arguments).wall_seconds


def print_throughput(task: str, token_count: int, seconds: float) -> None:
    """Print one line for `task`, which processed `token_count` tokens in `seconds`."""
    rate = token_count / seconds
    print(f"{task:<28}{token_count:>12,} tokens{seconds:>8.1f} s{rate:>12,.0f} tokens/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the directory that contains treebanks/")
    parser.add_argument("--tokens", type=int, default=3_000_000)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    conllu_paths = sorted(options.data.glob("treebanks/*.conllu"))
    xml_paths = sorted(options.data.glob("treebanks/squoia/*.xml"))

    with TemporaryDirectory() as directory:
        input_path = Path(directory, "input.conllu")
        text = concatenate_files(conllu_paths)
        token_count = write_copies(input_path, text, count_tokens(conllu_paths), options.tokens)
        read_seconds = measure_python(["-c", CONLLU_SCRIPT, input_path]).wall_seconds
        print_throughput("conllu package, reading", token_count, read_seconds)
        ingest_seconds = time_ingest(input_path, options.jobs)
        print_throughput("ingest, CoNLL-U", token_count, ingest_seconds)

        input_path = Path(directory, "input.xml")
        text = "\n".join(TIGER_XML_SENTENCE.findall(concatenate_files(xml_paths)))
        min_token_count = options.tokens // TIGER_XML_SIZE_DIVISOR
        token_count = write_copies(input_path, text, count_tokens(xml_paths), min_token_count)
        print_throughput("ingest, TIGER-XML", token_count, time_ingest(input_path, options.jobs))
    speed_ratio = read_seconds / ingest_seconds
    print(f"ingest of CoNLL-U is {speed_ratio:.2f} times as fast as reading it with conllu")


if __name__ == "__main__":
    main()
