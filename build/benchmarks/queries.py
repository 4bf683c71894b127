"""Times entries and queries on a lexicon, in the REPL and as subprocesses.

    python -m build.benchmarks.queries LEXICON [--repeats 5] [--seed 0] [--subprocess]

Each repetition of a query has new arguments, drawn from the lexicon in proportion to their
frequency, so that frequent verbs, which are the slowest, come up most. For a lexicon of ten times
the size, run `build.benchmarks.inflate_lexicon` first.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import subcatdb
from build.support.timing import measure_subcatdb, time_call
from subcatdb.cli.shell.session import Session
from subcatdb.output.writers import OutputFormat, write_rows
from subcatdb.query_language.ast import Value
from subcatdb.result import RenderOptions, Result
from subcatdb.storage.location import resolve_lexicon

ENTRY_LEMMAS = ["sprechen", "geben", "anlächeln"]
QUERY_TEMPLATES = [
    "{verb}",
    "{verb} {preposition}",
    "valency of {verb}",
    "valency of {verb}, {other_verb} having count >= 20",
    "valency of {verb} by correlate",
    "frames of {verb}, {other_verb}",
    "frames of {verb} where voice = passive by corpus",
    "frames of {verb} by sense",
    "frames of {verb} by document limit 5",
    "frames of {verb} where filler a = {noun}",
    "verbs where frame = {frame} limit 50",
    "verbs where frame = {frame} sort log_likelihood limit 10",
    "verbs where pattern = {pattern} sort count limit 10",
    "verbs where slot = r.dat having count >= 20 sort share",
    "verbs where passive = bekommen sort count limit 10",
    "verbs where auxiliary = sein having count >= 100 sort share limit 10",
    "verbs where pp = {preposition} and slot = r having count >= 20 sort share limit 10",
    "verbs where frame = nad* and not particle = ab limit 50",
    "verbs having share(frame = nad) > 10% and share(frame = nap:an) > 2%",
    "verbs where slot = g with share(voice = passive) limit 10",
    "verbs where base = {verb}",
    "verbs where governs = {preposition}",
    "verbs where alternation = dative",
    "verbs where filler a = {noun}",
    "verbs where filler a = {noun} and voice = passive",
    "preps of {verb}",
    "preps of /.*sprechen/",
    "fillers a of {verb} limit 50",
    "fillers p:{preposition} of {verb} limit 50",
    "fillers a of {verb} where voice = passive limit 50",
    "fillers a of {verb} where pattern = {pattern} limit 50",
    "fillers a of {verb} by group",
    "expressions of {verb} limit 50",
    "alternations of {verb}",
    "examples of {verb}",
    "examples of {verb} where pp = {preposition} limit 5",
    "examples of {verb} where filler a = {noun}",
    "examples where filler a = {noun}",
    "examples of {verb} where text = /.*{noun}.*/",
    "examples of {verb} sort confidence asc",
    "examples of {verb} with keyword",
    "examples where instance_id = {instance_id}",
    "compare {verb}, {other_verb}",
    "compare {verb} by corpus limit 50",
    "compare fillers a of {verb}, {other_verb} limit 50",
    "compare fillers a of {verb} by corpus limit 50",
    "similar to {verb}",
]

# Each row is a verb with one of its objects, and a frame, pattern and preposition that it has.
_ARGUMENTS_SQL = """
WITH sample AS (
    SELECT lemma, instance_id, head FROM instance_fillers
    WHERE slot = 'a' AND head_type = 'noun' AND regexp_full_match(head, '\\pL+')
    ORDER BY hash(instance_id, {seed}) LIMIT {count} * 100
)
SELECT lemma AS verb, head AS noun, frame, pattern, instance_id,
    split_part(split_part(pps, ' ', 1), '.', 1) AS preposition
FROM sample JOIN instances USING (lemma, instance_id) WHERE pps <> ''
QUALIFY row_number() OVER (PARTITION BY lemma ORDER BY instance_id) = 1
ORDER BY hash(instance_id, {seed}) LIMIT {count}
"""


def measure_median_milliseconds(function: Callable[[], object], repeat_count: int) -> int:
    """Return the median time of `repeat_count` calls of `function`, after one warm-up call."""
    function()
    return round(1000 * median(time_call(function) for _ in range(repeat_count)))


def draw_arguments(lexicon_path: Path, count: int, seed: int) -> list[dict[str, object]]:
    """Return `count` sets of values from `lexicon_path` for `QUERY_TEMPLATES`, chosen by `seed`."""
    rows = list(subcatdb.sql(_ARGUMENTS_SQL.format(count=count, seed=seed), lexicon_path))
    return [
        row | {"pattern": Value.from_literal(row["pattern"]), "other_verb": rows[index - 1]["verb"]}
        for index, row in enumerate(rows)
    ]


def run_in_repl(session: Session, query_text: str) -> None:
    """Execute and render `query_text` as the REPL does in `session`."""
    result = session.execute(query_text)
    assert isinstance(result, Result)
    list(result.render_lines(RenderOptions(width=80, colour=True, numbered=True)))


def run_subprocess(lexicon_path: Path, query_text: str) -> None:
    """Run `query_text` on `lexicon_path` with the command `query`."""
    measure_subcatdb(["query", query_text, "--db", lexicon_path])


def time_queries(run: Callable[[str], None], query_texts: Sequence[str]) -> tuple[int, int, int]:
    """Return the median, maximum and mean CPU milliseconds of `run` for `query_texts`.

    The first query only warms up.
    """
    run(query_texts[0])
    cpu_start = time.process_time()
    seconds = [time_call(partial(run, text)) for text in query_texts[1:]]
    cpu_seconds = (time.process_time() - cpu_start) / len(seconds)
    return round(1000 * median(seconds)), round(1000 * max(seconds)), round(1000 * cpu_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--subprocess", action="store_true", help="also time the command")
    parser.add_argument("--match", default="", help="time only the queries that contain this")
    arguments = parser.parse_args()

    ((instance_count,),) = subcatdb.sql("SELECT sum(count) FROM verbs", arguments.lexicon).rows
    argument_sets = draw_arguments(arguments.lexicon, arguments.repeats + 1, arguments.seed)
    verbs = ", ".join(str(values["verb"]) for values in argument_sets[1:])
    print(f"{instance_count:,} instances; milliseconds for {verbs}")
    session = Session(resolve_lexicon(arguments.lexicon))
    rows = []
    for template in (template for template in QUERY_TEMPLATES if arguments.match in template):
        query_texts = [template.format_map(values) for values in argument_sets]
        timings = time_queries(partial(run_in_repl, session), query_texts)
        process_median = None
        if arguments.subprocess:
            process_median, *_ = time_queries(
                partial(run_subprocess, arguments.lexicon), query_texts
            )
        rows.append((*timings, process_median, template))
    write_rows(
        ["median", "maximum", "cpu", "process", "query"], rows, OutputFormat.TABLE, sys.stdout
    )


if __name__ == "__main__":
    main()
