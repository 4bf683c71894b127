"""Options that several commands share."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any

import click

from subcatdb.output.writers import OutputFormat
from subcatdb.parsing.registry import ParserName
from subcatdb.readers.records import InputFormat
from subcatdb.storage.edits import IfConflict

type Decorator = Callable[[Any], Any]

PATH_TYPE = click.Path(path_type=Path)
FILE_TYPE = click.Path(path_type=Path, dir_okay=False)


class EnumChoice[E: StrEnum](click.Choice[E]):
    """A choice among the values of a `StrEnum`; `click.Choice` would use the members' names."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice)


def combine_options(*options: Decorator) -> Decorator:
    """Return a decorator that adds `options` to a command, in this order."""

    def add_options(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


db_option = click.option(
    "--db", type=PATH_TYPE, help="The lexicon. Default: $SUBCATDB, or lexicon.duckdb."
)
# Scripts may pass --db to every command, including those that use no lexicon.
ignored_db_option = click.option("--db", hidden=True, expose_value=False)
format_option = click.option(
    "--format",
    "output_format",
    type=EnumChoice(OutputFormat),
    default=OutputFormat.TABLE,
    help="The output format. Default: table.",
)
reader_options = combine_options(
    click.option(
        "--input-format",
        type=EnumChoice(InputFormat),
        metavar="FORMAT",
        help=f"One of {', '.join(InputFormat)}. Default: detected for each file.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="The input's encoding, such as mac-roman. Default: UTF-8, UTF-16 or Windows-1252.",
    ),
)
parser_options = combine_options(
    click.option(
        "--parser",
        type=EnumChoice(ParserName),
        help="The analyser of raw text. Default: builtin; for train, or with a spaCy --model "
        "or a --labeller, spacy.",
    ),
    click.option(
        "--model",
        metavar="NAME_OR_DIR",
        help="builtin: a weights file. spaCy: a package or directory. Stanza: a directory.",
    ),
)
if_conflict_option = click.option(
    "--if-conflict",
    type=EnumChoice(IfConflict),
    default=IfConflict.REFUSE,
    help="For an instance that both sides have corrected differently: fail (the default), "
    "keep the stored values, or replace them.",
)
labeller_option = click.option(
    "--labeller",
    type=click.Path(dir_okay=False),
    help="A weights file from `subcatdb train`. Default: the bundled weights.",
)
