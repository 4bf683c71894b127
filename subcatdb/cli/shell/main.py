"""The entry point of the REPL, and its non-interactive mode."""

import io
import re
import sys
from collections.abc import Iterable, Iterator

from subcatdb.arguments import parse_choice
from subcatdb.cli.messages import format_message
from subcatdb.cli.shell.session import Session, is_incomplete_sql, is_sql
from subcatdb.errors import SubcatdbError
from subcatdb.output.writers import OutputFormat, write_result
from subcatdb.result import Result
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
lazy from subcatdb.cli.shell.terminal import run_prompt

_BYTE_ORDER_MARK = "\ufeff"
_SQL_CONTINUATION_LINE = re.compile(
    r"\s+\S|\)|(from|where|group|having|order|limit|join|left|inner|union|qualify|and|or)\b",
    re.IGNORECASE,
)


def repl(db: LexiconLocation = None, format: str = OutputFormat.TABLE) -> int:
    """Execute queries and SQL from standard input on the lexicon `db` until the input ends.

    Results are printed in `format`. Return the number of statements that failed, which is always
    0 if standard input is a terminal.
    """
    session = Session(resolve_lexicon(db), parse_choice(OutputFormat, format, "format"))
    if sys.stdin.isatty():
        run_prompt(session)
        return 0
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Invalid UTF-8 then fails one statement instead of the whole script.
        sys.stdin.reconfigure(errors="surrogateescape")
    return run_script(session, sys.stdin)


def run_script(session: Session, lines: Iterable[str]) -> int:
    """Execute the statements in `lines` in `session`, and return the number that failed."""
    failure_count = 0
    suppressed_notes: set[str] = set()
    for statement in split_statements(lines):
        try:
            response = session.execute(statement)
        except SubcatdbError as error:
            failure_count += 1
            print(f"Error: {format_message(error.message)}", file=sys.stderr)
            continue
        if isinstance(response, Result):
            write_result(response, session.output_format, sys.stdout)
            sys.stdout.flush()
            for note in response.notes:
                if note not in suppressed_notes:
                    print(format_message(note), file=sys.stderr)
            # Every result repeats the notes about the lexicon itself.
            suppressed_notes.update(session.lexicon.notes)
        elif response:
            print(format_message(response), flush=True)
        if session.has_quit:
            break
    return failure_count


def split_statements(lines: Iterable[str]) -> Iterator[str]:
    """Yield the statements in `lines`.

    A query or command is one line. SQL extends to a semicolon or to the next statement.
    """
    statement = ""
    for line in lines:
        line = line.removeprefix(_BYTE_ORDER_MARK)
        if statement and not _is_continuation(statement, line):
            yield statement
            statement = ""
        statement += line
        if not is_sql(statement) or statement.rstrip().endswith(";"):
            yield statement
            statement = ""
    if statement:
        yield statement


def _is_continuation(sql: str, next_line: str) -> bool:
    ends_with_cte = sql.lstrip().lower().startswith("with") and sql.rstrip().endswith(")")
    return ends_with_cte or is_incomplete_sql(sql) or bool(_SQL_CONTINUATION_LINE.match(next_line))
