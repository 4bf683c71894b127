"""The interactive REPL, driven through a pseudo-terminal."""

import os
import re
import shutil
import signal
import sys
import time
from contextlib import contextmanager

import pytest

from subcatdb.storage.database import Database

pexpect = pytest.importorskip("pexpect")

PROMPT = "subcatdb>"
ANSI_COLOUR = re.compile(r"\x1b\[(\d+;)*[39][0-8](;\d+)*m")
ANSI_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]")
UP_ARROW, CTRL_C = "\x1b[A", "\x03"
TERMINAL_HEIGHT, TERMINAL_WIDTH = 24, 80


@contextmanager
def spawn_repl(lexicon_path, state_directory, **extra_environment):
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment |= {
        "TERM": "xterm",
        "XDG_STATE_HOME": str(state_directory),
        "PROMPT_TOOLKIT_NO_CPR": "1",
    }
    with pexpect.spawn(
        sys.executable,
        ["-m", "subcatdb", "repl", "--db", str(lexicon_path)],
        env=environment | extra_environment,
        dimensions=(TERMINAL_HEIGHT, TERMINAL_WIDTH),
        encoding="utf-8",
        timeout=30,
        # A test run in a background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.expect(PROMPT)
        yield process


def send_and_expect(process, keys, expected_pattern):
    """Send `keys`, wait for `expected_pattern`, and return the output up to the next prompt."""
    process.send(keys)
    process.expect(expected_pattern)
    output = process.before + process.after
    process.expect(PROMPT)
    return output + process.before


@pytest.fixture
def repl_process(lexicon_path, tmp_path):
    with spawn_repl(lexicon_path, tmp_path) as process:
        yield process


def test_repl_shows_examples_for_row_number(repl_process):
    send_and_expect(repl_process, "warten\r", "wartet auf etwas")
    send_and_expect(repl_process, "3\r", "Maschine")


@pytest.mark.parametrize(("no_color", "expects_colour"), [("", True), ("1", False)])
def test_repl_respects_no_color(lexicon_path, tmp_path, no_color, expects_colour):
    with spawn_repl(lexicon_path, tmp_path, NO_COLOR=no_color) as process:
        entry_output = send_and_expect(process, "warten\r", "wartet auf etwas")
        error_output = send_and_expect(process, "frames of wartn\r", "Did you mean")
    assert bool(ANSI_COLOUR.search(entry_output)) == expects_colour
    assert bool(ANSI_COLOUR.search(error_output)) == expects_colour


def test_repl_wraps_long_error_message(repl_process):
    output = send_and_expect(repl_process, "liste von = 1\r", "compositionality")
    lines = [line.strip() for line in ANSI_ESCAPE_SEQUENCE.sub("", output).splitlines()]
    assert max(map(len, lines)) in range(TERMINAL_WIDTH - 20, TERMINAL_WIDTH + 1)


def test_repl_completes_lemma_on_tab(repl_process):
    repl_process.send("frames of schenk\t")
    repl_process.expect("k.*en")
    send_and_expect(repl_process, "\r", r"100\.0%")


def test_repl_pages_long_result_until_quit_key(repl_process):
    repl_process.send("SELECT 'row' || range AS name FROM range(100)\r")
    repl_process.expect("next page")
    assert re.findall(r"row\d+", repl_process.before)[-1] == "row20"
    repl_process.send("\r")
    repl_process.expect("next page")
    assert re.findall(r"row\d+", repl_process.before) == ["row21"]
    assert not re.findall(r"row\d+", send_and_expect(repl_process, "q", "\r"))


def test_repl_cancels_query_on_sigint(repl_process):
    repl_process.send("SELECT sum(hash(range)) FROM range(1000000000000)\r")
    repl_process.expect("\n")
    time.sleep(0.5)
    send_and_expect(repl_process, CTRL_C, "Cancelled")
    send_and_expect(repl_process, "SELECT 4700 + 11\r", "4711")


def test_idle_repl_does_not_lock_lexicon(lexicon_path, tmp_path):
    copy_path = shutil.copy(lexicon_path, tmp_path / "lexicon.duckdb")
    with spawn_repl(copy_path, tmp_path) as process:
        send_and_expect(process, "warten\r", "wartet auf etwas")
        with Database(copy_path).write(timeout=0) as connection:
            connection.execute("CREATE TABLE new_table AS SELECT 4711 AS number")
        send_and_expect(process, "FROM new_table\r", "4711")


def test_repl_exits_on_eof_and_restores_history(lexicon_path, tmp_path):
    with spawn_repl(lexicon_path, tmp_path) as process:
        send_and_expect(process, "SELECT 4700 + 11\r", "4711")
        process.sendeof()
        process.expect(pexpect.EOF)
    assert process.exitstatus == 0
    with spawn_repl(lexicon_path, tmp_path) as process:
        process.send(UP_ARROW)
        process.expect("4700")
        send_and_expect(process, "\r", "4711")
