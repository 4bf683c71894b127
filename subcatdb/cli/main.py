"""The `subcatdb` command group, which translates the library's errors into messages."""

import io
import os
import sys
from typing import Any

import click

from subcatdb.cli import analysis, corpus, corrections, queries, releases, training
from subcatdb.cli.messages import format_message
from subcatdb.errors import SubcatdbError
from subcatdb.messages import find_similar_names

_MIN_SUGGESTION_SIMILARITY = 0.7


class _CommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of the workflow, not alphabetically.

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name.isalpha() and name not in self.commands and not ctx.resilient_parsing:
            matches = find_similar_names(name, self.commands, 1, _MIN_SUGGESTION_SIMILARITY)
            suggestion = matches[0] if matches else f"show {name}"
            ctx.fail(f"No such command '{name}'. Did you mean `subcatdb {suggestion}`?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Windows redirects in a legacy code page.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The consumer, such as `head`, closed the pipe. Suppress Python's final flush too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return ctx.exit(0)
        except (SubcatdbError, OSError) as error:
            text = error.message if isinstance(error, SubcatdbError) else str(error)
            command = self.commands[ctx.invoked_subcommand or ""]
            raise click.ClickException(format_message(text, command)) from error


@click.group(
    cls=_CommandGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        corpus.ingest,
        corpus.tag,
        queries.show,
        queries.query,
        queries.sql,
        queries.repl,
        corrections.correct,
        analysis.cluster,
        analysis.compositionality,
        releases.export,
        releases.diff,
        corpus.info,
        corpus.remove,
        corpus.merge,
        training.evaluate,
        training.train,
    ],
)
@click.version_option(package_name="subcatdb")
def main() -> None:
    """A lexicon of German verbs and their subcategorisation frames.

    \b
    Examples:
      subcatdb show sprechen
      subcatdb ingest my-corpus/
      subcatdb query 'verbs where frame = np:auf'
    """
