"""Runs the examples of the manual, and compares their output with the output that it shows."""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from tests.support.tools import require_spacy_model

REPOSITORY_ROOT = Path(__file__).parents[1]
README_PATH = REPOSITORY_ROOT / "README.md"
PAGE_PATHS = [README_PATH, *sorted((REPOSITORY_ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"^```(python|console|query|sql)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND_WITH_OUTPUT = re.compile(r"^\$ (.*subcatdb .*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)

for_each_page = pytest.mark.parametrize("page_path", PAGE_PATHS, ids=lambda path: path.name)


@pytest.fixture(scope="module")
def sample_lexicon_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("docs") / "lexicon.duckdb"
    subcatdb.ingest(REPOSITORY_ROOT / "examples" / "sample.txt", db=path)
    return path


def run_command(command):
    """Run `command`, assert that it succeeds, and return its standard output."""
    uses_shell = re.search(r"\s[|<>]\s|&&", re.sub(r"'[^']*'|\"[^\"]*\"", "", command))
    if uses_shell:
        script = f'subcatdb() {{ {shlex.quote(sys.executable)} -m subcatdb "$@"; }}; {command}'
        process = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True
        )
        assert process.returncode == 0, f"{command}\n{process.stderr}"
        return process.stdout
    result = CliRunner().invoke(main, shlex.split(command, comments=True)[1:])
    assert result.exit_code == 0, f"{command}\n{result.output}\n{result.exception!r}"
    return result.stdout


def check_console_block(code):
    for command, expected_output in COMMAND_WITH_OUTPUT.findall(code.replace("\\\n", "")):
        output = run_command(command)
        if expected_output.strip():
            assert output.rstrip() == expected_output.rstrip(), command


@for_each_page
def test_examples_run_and_print_the_documented_output(
    page_path, sample_lexicon_path, tmp_path, monkeypatch
):
    if re.search(r'--parser spacy --text|locate_model\("spacy"\)', page_path.read_text("utf-8")):
        require_spacy_model()
    if page_path != README_PATH:  # The README uses the bundled lexicon.
        shutil.copy(sample_lexicon_path, tmp_path)
    shutil.copytree(REPOSITORY_ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, code in CODE_BLOCK.findall(page_path.read_text(encoding="utf-8")):
        if language == "python":
            exec(code, namespace)
        elif language == "sql":
            assert subcatdb.sql(code).columns, code
        elif language == "query":
            for line in filter(str.strip, code.splitlines()):
                assert subcatdb.query(line).columns, line
        else:
            check_console_block(code)


def test_console_check_fails_on_different_output():
    with pytest.raises(AssertionError):
        check_console_block("$ subcatdb sql 'SELECT 1 AS n' --format tsv\nn\n2\n")


@pytest.mark.parametrize("command", main.commands)
def test_command_has_manual_entry_help_example_and_function(command):
    assert any(f"subcatdb {command}" in path.read_text(encoding="utf-8") for path in PAGE_PATHS)
    assert f"subcatdb {command}" in CliRunner().invoke(main, [command, "--help"]).output
    assert callable(getattr(subcatdb, command))


def test_api_reference_lists_every_lexicon_method():
    reference = (REPOSITORY_ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    methods = [name for name, _ in inspect.getmembers(subcatdb.Lexicon, inspect.isfunction)]
    assert [name for name in methods if name[0] != "_" and f"`{name}(" not in reference] == []


@for_each_page
def test_relative_links_resolve(page_path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page_path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page_path.parent / target).exists()] == []
