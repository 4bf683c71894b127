"""The commands that read corpora and maintain a lexicon: ingest, tag, info, remove and merge."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any
lazy import logging

import click

import subcatdb
from subcatdb.cli.messages import print_notes, print_result
from subcatdb.cli.options import (
    PATH_TYPE,
    EnumChoice,
    combine_options,
    db_option,
    format_option,
    if_conflict_option,
    ignored_db_option,
    labeller_option,
    parser_options,
    reader_options,
)
from subcatdb.cli.progress import show_progress
from subcatdb.output.writers import OutputFormat, write_rows
from subcatdb.pipeline.conflicts import IfChanged
lazy from subcatdb.pipeline.tag import TagStream

_SIGINT_EXIT_CODE = 130
_INPUT_PATH_TYPE = click.Path(allow_dash=True, readable=False)
_TAG_TABLE_COLUMNS = ("line", "lemma", "frame", "voice", "text", "complements", "dropped")

_tagging_options = combine_options(
    reader_options,
    click.option(
        "--text-column",
        metavar="NAME",
        help="The column of a table that holds the text: a name, or a number from 1. "
        "Default: detected for each file.",
    ),
    parser_options,
    labeller_option,
    click.option(
        "--relabel",
        is_flag=True,
        help="Treat the input's trees as parser output, and correct their edge labels.",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="The number of worker processes. Default: one for each core, up to 4.",
    ),
)
_duplicate_options = combine_options(
    click.option("--dedupe", is_flag=True, help="Skip sentences that the lexicon already has."),
    click.option(
        "--if-changed",
        type=EnumChoice(IfChanged),
        default=IfChanged.REFUSE,
        help="For a file that was edited since it was ingested: fail (the default), "
        "replace the stored version, or keep both.",
    ),
)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=_INPUT_PATH_TYPE)
@click.option("--corpus", metavar="NAME", help="The subcorpus to add to. Default: default.")
@click.option(
    "--corpus-column", metavar="NAME", help="Take the subcorpus from this column of a table."
)
@_tagging_options
@_duplicate_options
@click.option("--scheduler", metavar="ADDRESS", help="Run the workers on this Dask cluster.")
@click.option(
    "--commit-every",
    type=click.FloatRange(min=0),
    default=30,
    metavar="SECONDS",
    help="The commit interval, which bounds the work lost in a crash. Default: 30.",
)
@db_option
@format_option
def ingest(paths: tuple[str, ...], output_format: OutputFormat, **options: Any) -> None:
    """Add German text or treebanks to a lexicon.

    PATHS are files, directories, archives, or - for standard input; they may be compressed.
    Content that the lexicon already has is skipped, and a grown file adds its new part. After an
    interruption, the same command resumes.

    \b
    Examples:
      subcatdb ingest novels/ --corpus fiction
      subcatdb ingest web.txt.zst --dedupe --jobs 8
      subcatdb ingest posts.csv --text-column body --corpus-column year
      subcatdb ingest tiger.xml --db tiger.duckdb
    """
    # Dask logs a traceback for a lost scheduler, which the library reports as an error.
    logging.getLogger("distributed.client").disabled = True
    try:
        with show_progress() as progress:
            summary = subcatdb.ingest(paths, progress=progress, **options)
    except KeyboardInterrupt:
        print_notes(["Interrupted. Run the same command to resume."])
        sys.exit(_SIGINT_EXIT_CODE)
    print_result(summary.to_result(), output_format)


@click.command()
@click.argument("paths", nargs=-1, type=_INPUT_PATH_TYPE)
@click.option("--text", help="Tag this text instead of a file.")
@click.option("--explain", is_flag=True, help="Add the complements, and the dropped phrases.")
@_tagging_options
@click.option(
    "--format",
    "output_format",
    type=EnumChoice(OutputFormat),
    help="The output format. Default: table on a terminal, otherwise tsv.",
)
@ignored_db_option
def tag(paths: tuple[str, ...], output_format: OutputFormat | None, **options: Any) -> None:
    """Print the verbs and frames of a text, without a lexicon.

    PATHS are files or directories, as for ingest. The default is standard input.

    \b
    Examples:
      subcatdb tag --text 'Sie wartet auf den Bus.' --explain
      subcatdb tag story.txt --format csv > frames.csv
    """
    with show_progress() as progress:
        stream = TagStream(
            paths[0] if len(paths) == 1 else paths or "-", progress=progress, **options
        )
    if output_format is None:
        output_format = OutputFormat.TABLE if sys.stdout.isatty() else OutputFormat.TSV
    with closing(stream.iter_batches()) as batches:
        if output_format == OutputFormat.TABLE:
            _print_tag_tables(stream.columns, batches, include_document=stream.source_count > 1)
        else:
            write_rows(stream.columns, chain.from_iterable(batches), output_format, sys.stdout)
    print_notes(stream.notes)


def _print_tag_tables(
    columns: Sequence[str], batches: Iterable[list[tuple[Any, ...]]], include_document: bool
) -> None:
    visible_columns = ["document"] if include_document else []
    visible_columns += [name for name in _TAG_TABLE_COLUMNS if name in columns]
    indices = [columns.index(name) for name in visible_columns]
    for rows in batches:
        visible_rows = ([row[index] for index in indices] for row in rows)
        write_rows(visible_columns, visible_rows, OutputFormat.TABLE, sys.stdout)


@click.command()
@click.option("--documents", is_flag=True, help="List every document.")
@click.option("--skips", is_flag=True, help="List every skipped sentence, with file and line.")
@db_option
@format_option
def info(output_format: OutputFormat, **options: Any) -> None:
    """Print the contents of a lexicon and the settings it was built with.

    \b
    Examples:
      subcatdb info
      subcatdb info --documents --format tsv
    """
    print_result(subcatdb.info(**options), output_format)


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--corpus", help="Remove this corpus, or look up the names only in it.")
@db_option
@format_option
def remove(names: tuple[str, ...], output_format: OutputFormat, **options: Any) -> None:
    """Remove a corpus or document from a lexicon.

    A NAME is a corpus, a document, or a directory or archive of documents. Their text is erased
    from the lexicon's file. Your files are not deleted.

    \b
    Examples:
      subcatdb remove --corpus news
      subcatdb remove texts/draft.txt
    """
    print_result(subcatdb.remove(names, **options), output_format)


@click.command()
@click.argument("sources", nargs=-1, required=True, type=PATH_TYPE)
@_duplicate_options
@if_conflict_option
@db_option
@format_option
def merge(sources: tuple[Path, ...], output_format: OutputFormat, **options: Any) -> None:
    """Merge lexicons that were built separately.

    The SOURCES are added to --db, which is created if necessary. Shared content counts once.
    Corrections are added too.

    \b
    Example:
      subcatdb merge part-*.duckdb --db all.duckdb
    """
    with show_progress() as progress:
        result = subcatdb.merge(sources, progress=progress, **options)
    print_result(result, output_format)
