"""The state of a REPL, the execution of one statement, and the registry of commands."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from subcatdb.cli.shell.fixes import fix_examples, undo_fixes
from subcatdb.cli.shell.help_topics import format_overview, format_topic
from subcatdb.entries.model import Entry
from subcatdb.errors import InputError, QueryError
from subcatdb.messages import format_alternatives, format_count, format_suggestions
from subcatdb.output.writers import OutputFormat, write_rows
from subcatdb.query_language.ast import Query, QueryKind
from subcatdb.query_language.drill_down import build_examples_query
from subcatdb.query_language.executor import query, sql
from subcatdb.query_language.parser import parse_query
from subcatdb.result import RenderOptions, Result
from subcatdb.storage.database import AttachedDatabase, Database
from subcatdb.storage.lexicon import ReadOnlyLexicon
from subcatdb.storage.sql import normalise_nfc

_SQL_PREFIX = re.compile(
    r"\s*(?:--.*\n\s*)*(?:explain\s+(?:analy[sz]e\s+)?)?\(?(?:select|with|from|describe|summarize"
    r"|pivot|unpivot|values|pragma|call|show\s+(?:all\s+)?tables|create|insert|update|delete|drop"
    r"|alter|copy|attach|set)\b",
    re.IGNORECASE,
)
_SQL_STRING_OR_COMMENT = re.compile(r"'[^']*'|--.*")
_DOT_COMMAND = re.compile(r"\.[a-z]+!?")
_MAX_ROW_NUMBER_DIGITS = 9  # int() raises ValueError for very long strings.
_FORMATS_BY_SUFFIX = {
    ".csv": OutputFormat.CSV,
    ".tsv": OutputFormat.TSV,
    ".json": OutputFormat.JSON,
    ".txt": OutputFormat.TABLE,
}


def is_sql(text: str) -> bool:
    """Return whether `text` starts like an SQL statement."""
    return _SQL_PREFIX.match(text) is not None


def is_incomplete_sql(text: str) -> bool:
    """Return whether the SQL `text` ends with a comma or has an unclosed parenthesis."""
    code = _SQL_STRING_OR_COMMENT.sub("", text).rstrip()
    return code.endswith(",") or code.count("(") > code.count(")")


class _CountQuery(NamedTuple):
    """A query whose rows are counts, so that each row corresponds to example sentences."""

    query: Query
    result: Result


class Session:
    """Executes statements on `lexicon` and remembers the results that commands refer to."""

    def __init__(
        self, lexicon: ReadOnlyLexicon, output_format: OutputFormat = OutputFormat.TABLE
    ) -> None:
        self.lexicon = lexicon
        self.output_format = output_format
        self.has_quit = False
        # Queries reuse one DuckDB instance. SQL cannot, because it locks the configuration.
        self._query_lexicon = (
            AttachedDatabase(lexicon.path) if isinstance(lexicon, Database) else lexicon
        )
        self._last_result: Result | None = None
        self._last_count_query: _CountQuery | None = None

    def execute(self, statement: str) -> Result | str:
        """Execute `statement`, which is a query, SQL, a row number, a command or a comment.

        Return its rows, or a message that may be empty.
        """
        statement = normalise_nfc(statement).strip()
        if all(line.lstrip().startswith(("#", "--")) for line in statement.splitlines()):
            return ""
        command_line = statement.removesuffix(";")
        first_word, _, argument = command_line.partition(" ")
        if first_word.isdecimal():
            return self.query_row_examples(command_line)
        if command := _find_command(first_word.lower()):
            return command.handler(self, argument.strip())
        if is_sql(statement):
            self._last_result, self._last_count_query = sql(statement, self.lexicon), None
            return self._last_result
        self._last_result = query(statement, self._query_lexicon)
        parsed_query = parse_query(statement)
        if parsed_query.kind != QueryKind.EXAMPLES and not parsed_query.explain:
            self._last_count_query = _CountQuery(parsed_query, self._last_result)
        return self._last_result

    def is_numbered(self, result: Result) -> bool:
        """Return whether commands can refer to the rows of `result` by number."""
        return "instance_id" in result.columns or self.has_row_examples(result)

    def has_row_examples(self, result: Result) -> bool:
        """Return whether entering the number of a row of `result` shows example sentences."""
        count_query = self._last_count_query
        return (
            self.lexicon.has_sentences and count_query is not None and count_query.result is result
        )

    def query_row_examples(self, argument: str) -> Result:
        """Return the sentences of a counted row. `argument` is its number and optional clauses."""
        if self._last_count_query is None:
            raise QueryError(
                "A row number needs a preceding query with counts, such as `frames of geben`."
            )
        count_query, result = self._last_count_query
        counts = result.numbered_rows if isinstance(result, Entry) else result
        row_number, _, clauses = argument.partition(" ")
        is_number = row_number.isdecimal() and len(row_number) <= _MAX_ROW_NUMBER_DIGITS
        if not (is_number and 1 <= int(row_number) <= len(counts)):
            raise QueryError(
                f"Invalid row number {row_number!r}: the last query with counts returned "
                f"{format_count(len(counts), 'row')}."
            )
        row = counts[int(row_number) - 1]
        examples_query = f"{build_examples_query(count_query, row)} {clauses}".strip()
        self._last_result = query(examples_query, self._query_lexicon)
        self._last_result.title = examples_query
        return self._last_result

    def fix_rows(self, argument: str) -> Result:
        """Correct rows of the last result, which must be examples, as `argument` describes."""
        return fix_examples(self.lexicon, self._last_result, argument)

    def save_result(self, argument: str, overwrite: bool = False) -> str:
        """Write the last result to the path `argument`, which must be new unless `overwrite`."""
        if self._last_result is None:
            raise QueryError("There is no result to save yet.")
        path = Path(argument.strip("\"'")).expanduser()
        file_format = _FORMATS_BY_SUFFIX.get(path.suffix.lower())
        if file_format is None:
            suffixes = format_alternatives(_FORMATS_BY_SUFFIX)
            raise InputError(f"The file name must end in {suffixes}, got {argument!r}")
        try:
            with path.open("w" if overwrite else "x", encoding="utf-8", newline="") as file:
                _write_result_file(self._last_result, file_format, file)
        except FileExistsError:
            raise InputError(f"{path} exists. `.save! {argument}` overwrites it.") from None
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
        return f"Saved {format_count(len(self._last_result), 'row')} to {path}."

    def set_output_format(self, argument: str) -> str:
        """Print subsequent results in the format named `argument`."""
        if argument.lower() not in OutputFormat:
            raise InputError(
                f"The format must be one of {', '.join(OutputFormat)}, got {argument!r}"
            )
        self.output_format = OutputFormat(argument.lower())
        return ""

    def format_help(self, argument: str) -> str:
        """Return the help for the topic `argument`, or the overview if it is empty."""
        if argument:
            return format_topic(argument)
        return format_overview({command.usage: command.description for command in COMMANDS})

    def end_session(self, argument: str) -> str:
        """Tell the loop to exit. `argument` is ignored."""
        self.has_quit = True
        return ""


def _write_result_file(result: Result, file_format: OutputFormat, file: TextIO) -> None:
    if file_format == OutputFormat.TABLE:
        file.writelines(f"{line}\n" for line in result.render_lines(RenderOptions()))
    elif file_format == OutputFormat.JSON and isinstance(result, Entry):
        print(result.to_json(), file=file)
    else:
        write_rows(result.columns, result.rows, file_format, file)


class Command(NamedTuple):
    """A REPL command and its help. `handler` is called with the session and the argument."""

    name: str
    argument_name: str
    description: str
    handler: Callable[[Session, str], Result | str]
    aliases: tuple[str, ...] = ()
    """Names without the dot. None may be a German infinitive or start a query."""

    @property
    def usage(self) -> str:
        """The name and the argument, as shown in the help."""
        return f"{self.name} {self.argument_name}".rstrip()


COMMANDS = (
    Command(
        name=".examples",
        argument_name="N",
        description="show the sentences of row N; same as typing N",
        handler=Session.query_row_examples,
    ),
    Command(
        name=".fix",
        argument_name="N CHANGE",
        description="correct example N: fix 3 frame = nd, or fix 3 reject",
        handler=Session.fix_rows,
        aliases=("fix",),
    ),
    Command(
        name=".undo",
        argument_name="ID",
        description="undo a correction",
        handler=lambda session, argument: undo_fixes(session.lexicon, argument),
        aliases=("undo",),
    ),
    Command(
        name=".save",
        argument_name="FILE",
        description=f"save the last result as {format_alternatives(_FORMATS_BY_SUFFIX)}",
        handler=Session.save_result,
        aliases=("save",),
    ),
    Command(
        name=".save!",
        argument_name="FILE",
        description="like .save, but overwrite an existing file",
        handler=partial(Session.save_result, overwrite=True),
        aliases=("save!",),
    ),
    Command(
        name=".format",
        argument_name="NAME",
        description=f"print results as {format_alternatives(OutputFormat)}",
        handler=Session.set_output_format,
        aliases=("format",),
    ),
    Command(
        name=".help",
        argument_name="TOPIC",
        description="explain a topic, with examples",
        handler=Session.format_help,
        aliases=("help", "hilfe", "?"),
    ),
    Command(
        name=".quit",
        argument_name="",
        description="exit; same as Ctrl-D",
        handler=Session.end_session,
        aliases=("quit", "exit", "q", ":q", "\\q"),
    ),
)
_COMMANDS_BY_NAME = {
    name: command for command in COMMANDS for name in (command.name, *command.aliases)
}


def _find_command(word: str) -> Command | None:
    if word not in _COMMANDS_BY_NAME and _DOT_COMMAND.fullmatch(word):
        similar_names = [command.name for command in COMMANDS if command.name[:3] == word[:3]]
        raise QueryError(
            f"Unknown command {word}.{format_suggestions(similar_names)} `help` lists the commands."
        )
    return _COMMANDS_BY_NAME.get(word)
