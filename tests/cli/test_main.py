import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from subcatdb.cli import progress
from subcatdb.cli.main import main
from subcatdb.cli.messages import format_message
from subcatdb.messages import Message, Parameter
from subcatdb.progress import TaskName


def test_stdout_is_utf_8_in_a_legacy_locale():
    process = subprocess.run(
        [sys.executable, "-m", "subcatdb", "sql", "SELECT 'grüßen → ő' AS word", "--format", "tsv"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert process.stdout.decode().splitlines() == ["word", "grüßen → ő"]


def test_cli_import_loads_no_heavy_library():
    code = "import sys, subcatdb.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "click" in modules
    assert {"numpy", "duckdb", "pyarrow", "scipy", "rich", "spacy"} & set(modules) == set()


@pytest.mark.parametrize(
    ("command", "parameter", "expected"),
    [
        ("ingest", Parameter("input_format"), "--input-format"),
        ("ingest", Parameter("if_changed", "replace"), "--if-changed replace"),
        ("export", Parameter("form", "html"), "--as html"),
        ("compositionality", Parameter("every", True), "--all"),
        ("cluster", Parameter("store", False), "--no-store"),
        ("ingest", Parameter("paths"), "PATHS"),
    ],
)
def test_format_message_spells_parameter_as_flag(command, parameter, expected):
    message = Message(t"Pass {parameter}.")
    assert format_message(message, main.commands[command]) == f"Pass {expected}."


def test_format_message_replaces_control_characters():
    assert format_message("a\x1b[2Jb") == "a\ufffd[2Jb"


def test_remaining_time_uses_mean_rate_since_resume(monkeypatch, capsys):
    timestamps = iter([0, 0, 60, 120])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(timestamps)))
    with progress.show_progress() as report_progress:
        for completed_amount in (40, 59, 60):
            report_progress(TaskName("Ingesting", "5 tokens/s"), completed_amount, 100)
    assert capsys.readouterr().err.splitlines()[-1] == "Ingesting 60%, 5 tokens/s, 0:04:00 left"
