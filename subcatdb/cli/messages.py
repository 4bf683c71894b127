"""Prints results, notes and errors, with the library's parameters spelled as flags."""

import sys
from collections.abc import Iterable

import click

from subcatdb.messages import Message, Parameter
from subcatdb.output.cells import replace_control_characters
from subcatdb.output.writers import OutputFormat, write_result
from subcatdb.result import Result


def format_message(text: str, command: click.Command | None = None) -> str:
    """Return `text` without control characters, and with flags for a `Message`'s parameters.

    The flags are those of `command`, by default the running one.
    """
    if command is None and (context := click.get_current_context(silent=True)):
        command = context.command
    options = {option.name: option for option in command.params} if command else {}
    return replace_control_characters(
        Message(text).render(lambda parameter: _format_flag(parameter, options.get(parameter.name)))
    )


def _format_flag(parameter: Parameter, option: click.Parameter | None) -> str:
    if isinstance(option, click.Argument):
        return option.human_readable_name.strip("[].")
    long_flags = [flag for flag in option.opts if flag.startswith("--")] if option else []
    flag = long_flags[0] if long_flags else "--" + parameter.name.replace("_", "-")
    if parameter.value is False:
        return "--no-" + flag.removeprefix("--")
    is_switch = parameter.value is None or parameter.value is True
    return flag if is_switch else f"{flag} {parameter.value}"


def print_notes(notes: Iterable[str]) -> None:
    """Print `notes` to stderr."""
    for note in notes:
        click.echo(format_message(note), err=True)


def print_result(result: Result, output_format: OutputFormat) -> None:
    """Print the rows of `result` to stdout in `output_format`, and its notes to stderr."""
    write_result(result, output_format, sys.stdout)
    print_notes(result.notes)
