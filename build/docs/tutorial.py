"""Regenerates the query outputs in docs/tutorial.md from a lexicon of the sample text.

    python -m build.docs.tutorial

Run it after a change to the tagger or the renderers. The tests compare the outputs exactly.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import subcatdb
from subcatdb.result import RenderOptions

_REPOSITORY_ROOT = Path(__file__).parents[2]
PAGE_PATH = _REPOSITORY_ROOT / "docs" / "tutorial.md"
SAMPLE_PATH = _REPOSITORY_ROOT / "examples" / "sample.txt"

QUERY_WITH_OUTPUT = re.compile(
    r"^```query\n(?P<query>.+)\n```\n\n```text\n(?P<output>[^`]*)\n```$", re.MULTILINE
)


def render_query_output(query_text: str, lexicon_path: Path) -> str:
    """Return the plain-text result of `query_text` on the lexicon at `lexicon_path`."""
    return "\n".join(subcatdb.query(query_text, lexicon_path).render_lines(RenderOptions()))


def update_outputs(page: str, lexicon_path: Path) -> str:
    """Return the Markdown text `page` with the current outputs for `lexicon_path`."""
    return QUERY_WITH_OUTPUT.sub(
        lambda match: (
            f"```query\n{match['query']}\n```\n\n"
            f"```text\n{render_query_output(match['query'], lexicon_path)}\n```"
        ),
        page,
    )


def main() -> None:
    with TemporaryDirectory() as temporary_directory:
        lexicon_path = Path(temporary_directory, "sample.duckdb")
        subcatdb.ingest(SAMPLE_PATH, db=lexicon_path)
        page = update_outputs(PAGE_PATH.read_text(encoding="utf-8"), lexicon_path)
    PAGE_PATH.write_text(page, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
