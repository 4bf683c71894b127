"""The commands that write and compare releases: export and diff."""

from pathlib import Path
from typing import Any

import click

import subcatdb
from subcatdb.cli.messages import print_result
from subcatdb.cli.options import PATH_TYPE, EnumChoice, db_option, format_option
from subcatdb.cli.progress import show_progress
from subcatdb.frames import MIN_VERB_COUNT
from subcatdb.output.writers import OutputFormat
from subcatdb.releases.forms import ExportForm


@click.command()
@click.argument("target", metavar="DIR", type=PATH_TYPE)
@click.option(
    "--as",
    "form",
    type=EnumChoice(ExportForm),
    help="A data package (the default), one DuckDB file, a dictionary for the browser, or CLDF.",
)
@click.option("--query", help="Export only the verbs in the result of this query.")
@click.option(
    "--min-count",
    type=click.IntRange(min=0),
    default=MIN_VERB_COUNT,
    show_default=True,
    help="Omit verbs with fewer instances.",
)
@click.option("--significant", is_flag=True, help="Keep only frames that pass the binomial filter.")
@click.option(
    "--max-fillers",
    type=click.IntRange(min=1),
    help="Keep at most this many rare fillers for each verb, and omit weak expressions.",
)
@click.option(
    "--sentences",
    is_flag=True,
    help="Include corpus text, rare words and addresses. Check copyright and privacy first.",
)
@click.option("--compact", is_flag=True, help="A small package: Parquet only, scores rounded.")
@click.option("--title", help="The title to cite.")
@click.option("--version", help="The version to cite. Default: a checksum of the content.")
@click.option("--description", help="Plain text for the data card.")
@click.option("--licence", "--license", help="An SPDX identifier, such as CC-BY-4.0.")
@click.option(
    "--author", "authors", multiple=True, help="'Family, Given' or '{Group}'. Repeatable."
)
@click.option("--source", "sources", multiple=True, help="A credit for the corpus. Repeatable.")
@click.option("--overwrite", is_flag=True, help="Replace an earlier export.")
@db_option
@format_option
def export(target: Path, output_format: OutputFormat, **options: Any) -> None:
    """Write a release that others can cite, open and build on.

    A DIR that ends in .duckdb is written as that one file.

    \b
    Examples:
      subcatdb export release-1.0 --version 1.0 --licence CC-BY-4.0
      subcatdb export verbs.duckdb --significant --min-count 50
      subcatdb export site --as html --query 'verbs where particle = an'
    """
    with show_progress() as progress:
        result = subcatdb.export(target, progress=progress, **options)
    print_result(result, output_format)


@click.command()
@click.argument("old", type=PATH_TYPE)
@click.argument("new", type=PATH_TYPE, required=False)
@click.option(
    "--min-count",
    type=click.IntRange(min=0),
    default=1,
    help="Omit verbs and frames with fewer instances in both lexicons.",
)
@click.option(
    "--alpha",
    type=float,
    default=0.05,
    show_default=True,
    help="The false discovery rate of shifts.",
)
@format_option
def diff(
    old: Path, new: Path | None, min_count: int, alpha: float, output_format: OutputFormat
) -> None:
    """List the verbs and frames gained, lost and significantly shifted.

    OLD and NEW are lexicons or releases. A row with no frame refers to the verb itself.
    NEW defaults to the lexicon in use, or the bundled one.

    If OLD is a table of verbs with their patterns or frames, list those that only one side has.

    \b
    Examples:
      subcatdb diff release-1.0 release-1.1
      subcatdb diff release-1.0 lexicon.duckdb --min-count 20 --format csv
      subcatdb diff my-dictionary.csv lexicon.duckdb
    """
    print_result(subcatdb.diff(old, new, min_count=min_count, alpha=alpha), output_format)
