"""Times corrections of a thousand instances, and their undoing, on a copy of a lexicon.

python -m build.benchmarks.corrections LEXICON
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import subcatdb
from build.support.timing import time_call

INSTANCE_COUNT = 1000
QUERIES = ("examples of helfen", "examples of geben", "examples of sein", "examples")
"""The last one selects instances of hundreds of verbs, all of whose summaries change."""


def print_time(label: str, function: Callable[[], object]) -> None:
    """Call `function`, and print its wall time and CPU time after `label`."""
    cpu_start = time.process_time()
    seconds = time_call(function)
    print(f"{label}: {seconds:.2f} s, {time.process_time() - cpu_start:.2f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    lexicon_path = parser.parse_args().lexicon
    with TemporaryDirectory() as directory:
        lexicon = subcatdb.open_lexicon(lexicon_path.copy_into(directory))
        for query in QUERIES:
            ids = lexicon.query(f"{query} sort random limit {INSTANCE_COUNT}")["instance_id"]
            where = f"instance_id in ({', '.join(map(str, ids))})"
            print_time(f"correct {query}", partial(lexicon.correct_instances, where, frame="nad"))
            correction_id = lexicon.list_corrections()[-1]["correction_id"]
            print_time("  undo", partial(lexicon.undo_corrections, correction_id))


if __name__ == "__main__":
    main()
