"""The commands that use gold data: evaluate and train."""

from pathlib import Path
from typing import Any

import click

import subcatdb
from subcatdb.cli.messages import print_result
from subcatdb.cli.options import (
    PATH_TYPE,
    format_option,
    ignored_db_option,
    labeller_option,
    parser_options,
    reader_options,
)
from subcatdb.cli.progress import show_progress
from subcatdb.output.writers import OutputFormat

_TABLE_NAMES = ("overall", "frames", "slots", "confusions")
_CONFUSION_PREVIEW_COUNT = 10


@click.command()
@click.argument("gold", nargs=-1, required=True, type=PATH_TYPE)
@click.option(
    "--table",
    type=click.Choice(_TABLE_NAMES),
    help="Print only this table, in full. Default: all four, or overall if --format is given.",
)
@parser_options
@labeller_option
@reader_options
@format_option
@ignored_db_option
def evaluate(
    gold: tuple[Path, ...], table: str | None, output_format: OutputFormat, **options: Any
) -> None:
    """Score the frames found in raw text against gold frames.

    GOLD are treebanks, or frame files (.tsv, .csv) with the columns sentence and instances.

    \b
    Examples:
      subcatdb evaluate examples/frames.tsv
      subcatdb evaluate tiger.xml --table confusions
    """
    with show_progress() as progress:
        evaluation = subcatdb.evaluate(gold, progress=progress, **options)
    if table or output_format != OutputFormat.TABLE:
        print_result(getattr(evaluation, table or "overall"), output_format)
        return
    confusions = evaluation.confusions[:_CONFUSION_PREVIEW_COUNT]
    for result in (evaluation.overall, evaluation.frames, evaluation.slots, confusions):
        print_result(result, output_format)
        click.echo()


@click.command()
@click.argument("treebanks", nargs=-1, required=True, type=PATH_TYPE)
@click.option("--output", required=True, type=PATH_TYPE, help="The .npz file to create.")
@parser_options
@reader_options
@format_option
def train(treebanks: tuple[Path, ...], output_format: OutputFormat, **options: Any) -> None:
    """Train the edge labeller on treebanks, for use with --labeller.

    It prints the F-score on every tenth tree, which is held out.

    \b
    Example:
      subcatdb train tiger.xml negra.export --output tiger.npz
    """
    with show_progress() as progress:
        scores = subcatdb.train(treebanks, progress=progress, **options)
    print_result(scores, output_format)
