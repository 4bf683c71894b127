"""Times entries from the bundled lexicon and, given a lexicon, each form of export and a diff.

python -m build.benchmarks.releases [LEXICON]
"""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import subcatdb
from build.benchmarks.queries import ENTRY_LEMMAS, measure_median_milliseconds, run_subprocess
from build.support.timing import time_call
from subcatdb.cli.shell.session import Session
from subcatdb.releases.destination import list_files
from subcatdb.releases.forms import ExportForm
from subcatdb.result import RenderOptions
from subcatdb.storage.release_reader import BundledLexicon

REPEAT_COUNT = 5


def benchmark_entry(session: Session, lemma: str) -> None:
    """Print the time to display the entry of `lemma` in `session` and in a new process."""

    def render_entry() -> list[str]:
        entry = session.execute(lemma)
        assert isinstance(entry, subcatdb.Result)
        return list(entry.render_lines(RenderOptions(width=80, colour=True, numbered=True)))

    repl_milliseconds = measure_median_milliseconds(render_entry, REPEAT_COUNT)
    process_milliseconds = measure_median_milliseconds(
        partial(run_subprocess, BundledLexicon.DIRECTORY, lemma), REPEAT_COUNT
    )
    print(
        f"bundled {lemma}: {repl_milliseconds} ms at the prompt, "
        f"{process_milliseconds} ms as a process"
    )


def benchmark_exports(lexicon_path: Path, output_directory: Path) -> None:
    """Print the time and size of each export of `lexicon_path` into `output_directory`."""
    for form in ExportForm:
        target = output_directory / form
        seconds = time_call(partial(subcatdb.export, target, lexicon_path, form=form))
        byte_count = sum((target / name).stat().st_size for name in list_files(target))
        print(f"export --as {form}: {seconds:.1f} s, {byte_count / 1e6:.0f} MB")
    seconds = time_call(partial(subcatdb.diff, output_directory / ExportForm.PACKAGE, lexicon_path))
    print(f"diff: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path, nargs="?")
    lexicon_path = parser.parse_args().lexicon
    session = Session(BundledLexicon())
    for lemma in ENTRY_LEMMAS:
        benchmark_entry(session, lemma)
    if lexicon_path:
        with TemporaryDirectory() as output_directory:
            benchmark_exports(lexicon_path, Path(output_directory))


if __name__ == "__main__":
    main()
