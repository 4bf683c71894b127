"""The commands that read from a lexicon: show, query, sql and repl."""

import sys
from pathlib import Path

import click

import subcatdb
from subcatdb.cli.messages import print_notes, print_result
from subcatdb.cli.options import db_option, format_option
from subcatdb.errors import SubcatdbError
from subcatdb.output.writers import OutputFormat
lazy from subcatdb.entries.suggestions import complete_lemma


def _complete_lemma_argument(context: click.Context, _: click.Parameter, prefix: str) -> list[str]:
    try:
        return complete_lemma(prefix, context.params.get("db"))
    except SubcatdbError:
        return []  # Shell completion cannot display an error.


@click.command()
@click.argument(
    "words", metavar="LEMMA", nargs=-1, required=True, shell_complete=_complete_lemma_argument
)
@db_option
@format_option
@click.option(
    "--all", "all_frames", is_flag=True, help="List every pattern and frame, even rare ones."
)
@click.option(
    "--frames", is_flag=True, help="List the 38 frames of the paper in place of patterns."
)
def show(
    words: tuple[str, ...],
    db: Path | None,
    output_format: OutputFormat,
    all_frames: bool,
    frames: bool,
) -> None:
    """Show the dictionary entry of a verb.

    TSV and CSV have a row for each frame; JSON has the whole entry.

    \b
    Examples:
      subcatdb show sprechen
      subcatdb show sprechen --frames
      subcatdb show anlächeln --all
      subcatdb show warten --format json
    """
    entry = subcatdb.show(" ".join(words), db, all_frames, frames)
    if output_format == OutputFormat.JSON:
        click.echo(entry.to_json())
        print_notes(entry.notes)
    else:
        print_result(entry, output_format)


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@db_option
@format_option
def query(words: tuple[str, ...], db: Path | None, output_format: OutputFormat) -> None:
    """Run a query in the query language.

    \b
    Examples:
      subcatdb query 'valency of warten'
      subcatdb query 'frames of geben, schenken'
      subcatdb query 'verbs where pp = auf.acc and slot = r sort share limit 10'
      subcatdb query 'fillers a of trinken' --format csv
      subcatdb query 'examples of freuen where pp in (auf, über) limit 5'
      subcatdb query 'compare lächeln, anlächeln'

    `help` in `subcatdb repl` describes the whole language.
    """
    print_result(subcatdb.query(" ".join(words), db), output_format)


@click.command()
@click.argument("statement")
@db_option
@format_option
@click.option("--write", is_flag=True, help="Allow changes to the lexicon and access to files.")
def sql(statement: str, db: Path | None, output_format: OutputFormat, write: bool) -> None:
    """Run SQL on the lexicon's views. It is read-only without --write.

    \b
    Examples:
      subcatdb sql 'SHOW TABLES'
      subcatdb sql "SELECT frame, count FROM lexicon WHERE lemma = 'geben'"
      subcatdb sql --write "COPY verbs TO 'verbs.parquet'"
    """
    print_result(subcatdb.sql(statement, db, write), output_format)


@click.command()
@db_option
@format_option
def repl(db: Path | None, output_format: OutputFormat) -> None:
    """Run queries and SQL at a prompt, with completion, history and help.

    \b
    Examples:
      subcatdb repl
      subcatdb repl --format tsv < queries.txt
    """
    failure_count = subcatdb.repl(db, output_format)
    if failure_count:
        sys.exit(1)
