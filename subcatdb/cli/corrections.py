"""The command `correct`."""

from typing import Any

import click

import subcatdb
from subcatdb.cli.messages import print_result
from subcatdb.cli.options import FILE_TYPE, db_option, format_option, if_conflict_option
from subcatdb.output.writers import OutputFormat
lazy from subcatdb.corrections import parse_assignments


@click.command()
@click.argument("file", required=False, type=FILE_TYPE)
@click.option("--where", metavar="CONDITION", help="The instances to correct, as in a query.")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="FIELD=VALUE",
    help="Set the lemma, frame, pattern or sense. Repeatable.",
)
@click.option("--reject", is_flag=True, help="Remove the instances from all counts.")
@click.option("--note", metavar="TEXT", help="Store this reason. Releases publish it.")
@click.option(
    "--undo", type=int, multiple=True, metavar="ID", help="Undo a correction. Repeatable."
)
@click.option("--dry-run", is_flag=True, help="Print the changes, but do not make them.")
@click.option("--save", type=FILE_TYPE, help="Write the corrections, for use on another lexicon.")
@click.option("--gold", type=FILE_TYPE, help="Write the corrected sentences, for `evaluate`.")
@click.option("--overwrite", is_flag=True, help="Replace the file of --save or --gold.")
@if_conflict_option
@db_option
@format_option
def correct(
    assignments: tuple[str, ...], undo: tuple[int, ...], output_format: OutputFormat, **options: Any
) -> None:
    """Correct lemmas, frames and patterns, or assign senses.

    FILE is the saved result of an `examples` query with edited cells, or a file from --save.
    Without arguments, the corrections are listed.

    \b
    Examples:
      subcatdb correct --where 'lemma = gedenken and frame = nar' --set lemma=denken --dry-run
      subcatdb correct --where 'instance_id = 51741' --reject
      subcatdb correct edited.csv --note 'Checked the dative frames'
      subcatdb correct --undo 3
    """
    values = parse_assignments(assignments) or None
    print_result(subcatdb.correct(set=values, undo=undo or None, **options), output_format)
