"""Measures the time and peak memory of `subcatdb cluster` processes. Requires Linux or macOS.

    python -m build.benchmarks.clustering LEXICON DATA_DIRECTORY [--no-baseline]

The baseline is scikit-learn's Ward clustering of the square roots of the same verbs' frame
probabilities. No run is stored in the lexicon.
"""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

from build.support.timing import measure_python
from subcatdb.output.writers import OutputFormat, write_rows

COLUMNS = ["job", "target_s", "seconds", "cpu_s", "peak_mb"]
BASELINE_SCRIPT = """
import sys, duckdb
from sklearn.cluster import AgglomerativeClustering
shares = duckdb.connect(sys.argv[1], read_only=True).sql(
    "SELECT lemma, frame, probability FROM lexicon JOIN verbs USING (lemma) WHERE verbs.count > 5"
).df().pivot(index="lemma", columns="frame", values="probability").fillna(0)
AgglomerativeClustering(round(6 * len(shares) ** 0.5)).fit(shares ** 0.5)
"""


class Job(NamedTuple):
    """A Python process to measure, and the time that it should not exceed."""

    name: str
    python_arguments: list[str]
    target_seconds: int | None = None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon")
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-baseline", action="store_true")
    arguments = parser.parse_args()
    command = ["-m", "subcatdb", "cluster", "--no-store", "--db", arguments.lexicon]
    gold_command = [*command, "--gold", str(arguments.data / "gold/verb-classes-siw2006.tsv")]
    jobs = [
        Job("Table 1", [*gold_command, "--table"], target_seconds=10),
        Job("gold verbs, profiles", gold_command),
        Job("whole lexicon, profiles", command, target_seconds=10),
        Job("whole lexicon, kmeans", [*command, "--method", "kmeans"], target_seconds=60),
    ]
    if not arguments.no_baseline:
        baseline_command = ["-c", BASELINE_SCRIPT, arguments.lexicon]
        jobs.append(Job("whole lexicon, scikit-learn's Ward", baseline_command))
    rows = [(job.name, job.target_seconds, *measure_python(job.python_arguments)) for job in jobs]
    write_rows(COLUMNS, rows, OutputFormat.TABLE, sys.stdout)


if __name__ == "__main__":
    main()
