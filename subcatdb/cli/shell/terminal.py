"""The interactive mode of the REPL: line editing, highlighting, history and paging."""

import io
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

import click
from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import DynamicLexer, Lexer, PygmentsLexer
from prompt_toolkit.styles import Style
from pygments.lexer import RegexLexer, words
from pygments.lexers.sql import SqlLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text
from rich.console import Console

from subcatdb.cli.messages import format_message
from subcatdb.cli.shell.completion import Vocabulary, find_completions, load_vocabulary
from subcatdb.cli.shell.session import Session, is_incomplete_sql, is_sql
from subcatdb.errors import SubcatdbError
from subcatdb.messages import format_count
from subcatdb.output.cells import replace_control_characters
from subcatdb.output.writers import OutputFormat, detect_render_options, write_result
from subcatdb.query_language.ast import KEYWORDS, WHERE_FIELDS
from subcatdb.result import Result

_PROMPT = "subcatdb> "
_USAGE_HINT = "Type a verb, a query or SQL. `help` shows examples; Ctrl-D exits."
_ROW_NUMBER_HINT = "After a query with counts, type a row number to see its sentences."
_PAGER_PROMPT = "-- space: next page · enter: next line · a: all · q: stop --"
_PAGER_QUIT_KEYS = ("q", "Q", "\x1b")
_LINE_COUNTS_BY_PAGER_KEY = {"\r": 1, "\n": 1, "a": sys.maxsize}
_WORD_BOUNDARY = r"(?![^\s,()=!<>;])"
# ANSI colours follow the terminal's theme, so they suit light and dark backgrounds.
_STYLE = {
    "pygments.keyword": "ansiblue bold",
    "pygments.name.builtin": "ansicyan",
    "pygments.literal.string": "ansigreen",
    "pygments.literal.number": "ansimagenta",
    "pygments.comment": "ansibrightblack",
}


class _QueryLexer(RegexLexer):
    flags = re.IGNORECASE
    tokens = {
        "root": [
            (r"#.*", Comment),
            (r'"[^"]*"?|\'[^\']*\'?|„[^“]*“?|/(?:[^/\\]|\\.)*/?', String),
            (words(KEYWORDS, suffix=_WORD_BOUNDARY), Keyword),
            (words((*WHERE_FIELDS, "count", "share"), suffix=_WORD_BOUNDARY), Name.Builtin),
            (rf"[0-9.]+%?{_WORD_BOUNDARY}", Number),
            (r"[=!<>]+", Operator),
            (r"[^\s,()=!<>;]+|[\s,();]", Text),
        ]
    }


class _VocabularyCompleter(Completer):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        prefix, candidates = find_completions(document.text_before_cursor, self._vocabulary)
        for candidate in candidates:
            yield Completion(replace_control_characters(candidate), start_position=-len(prefix))


def run_prompt(session: Session) -> None:
    """Read statements from the terminal and execute them in `session` until the user exits."""
    vocabulary = load_vocabulary(session.lexicon)
    prompt_session = _create_prompt_session(vocabulary)
    has_colour = detect_render_options(sys.stdout).colour
    console = Console(
        color_system="standard" if has_colour else None, markup=False, highlight=False
    )
    verb_count = len(vocabulary.values_by_field["lemma"])
    console.print(f"{format_count(verb_count, 'verb')}. {_USAGE_HINT}")
    if session.lexicon.has_sentences:
        console.print(_ROW_NUMBER_HINT)
    _print_notes(console, session.lexicon.notes)
    while not session.has_quit:
        try:
            statement = prompt_session.prompt(_PROMPT)
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        try:
            _print_response(console, session, session.execute(statement))
        except SubcatdbError as error:
            _print_error(console, error)
        except KeyboardInterrupt:
            console.print("\nCancelled.")


def _create_prompt_session(vocabulary: Vocabulary) -> PromptSession[str]:
    key_bindings = KeyBindings()
    query_lexer, sql_lexer = PygmentsLexer(_QueryLexer), PygmentsLexer(SqlLexer)

    def select_lexer() -> Lexer:
        return sql_lexer if is_sql(prompt_session.default_buffer.text) else query_lexer

    def is_input_incomplete() -> bool:
        text = prompt_session.default_buffer.text
        return is_sql(text) and is_incomplete_sql(text)

    @key_bindings.add("escape", "enter")
    @key_bindings.add("enter", filter=Condition(is_input_incomplete))
    def insert_newline(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    prompt_session: PromptSession[str] = PromptSession(
        history=_open_history(),
        completer=_VocabularyCompleter(vocabulary),
        lexer=DynamicLexer(select_lexer),
        style=Style.from_dict(_STYLE),
        include_default_pygments_style=False,
        key_bindings=key_bindings,
        complete_while_typing=False,
    )
    return prompt_session


def _open_history() -> History:
    with suppress(OSError):
        path = user_state_path("subcatdb", ensure_exists=True) / "history"
        path.touch(mode=0o600)
        return FileHistory(path)
    return InMemoryHistory()


def _print_response(console: Console, session: Session, response: Result | str) -> None:
    if isinstance(response, str):
        _print_paged(format_message(response).splitlines())
        return
    if session.output_format == OutputFormat.TABLE:
        is_numbered = session.is_numbered(response)
        options = detect_render_options(sys.stdout)._replace(numbered=is_numbered)
        _print_paged(response.render_lines(options))
    else:
        buffer = io.StringIO()
        write_result(response, session.output_format, buffer)
        _print_paged(replace_control_characters(buffer.getvalue()).splitlines())
    # The notes about the lexicon itself were printed at start-up.
    _print_notes(console, (note for note in response.notes if note not in session.lexicon.notes))


def _print_error(console: Console, error: SubcatdbError) -> None:
    summary, *source_lines = format_message(error.message).split("\n")
    console.print(summary, style="red")
    for line in source_lines:
        console.print(line, style="red", soft_wrap=True)  # Word wrapping would misalign the caret.


def _print_notes(console: Console, notes: Iterable[str]) -> None:
    for note in notes:
        console.print(format_message(note), style="dim")


def _print_paged(lines: Iterable[str]) -> None:
    # Unlike an external pager, this leaves the row numbers on the screen for the next statement.
    page_height = sys.maxsize
    if sys.stdout.isatty():
        page_height = max(2, shutil.get_terminal_size().lines - 1)
    remaining_line_count = page_height
    for line in lines:
        if not remaining_line_count:
            key = _read_pager_key()
            if key in _PAGER_QUIT_KEYS:
                return
            remaining_line_count = _LINE_COUNTS_BY_PAGER_KEY.get(key, page_height)
        print(line)
        remaining_line_count -= 1


def _read_pager_key() -> str:
    print(_PAGER_PROMPT, end="", flush=True)
    try:
        key = click.getchar()
    except KeyboardInterrupt, EOFError:
        key = "q"
    print("\r" + " " * len(_PAGER_PROMPT), end="\r", flush=True)
    return key
