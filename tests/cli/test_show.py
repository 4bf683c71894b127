import json

import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner

from subcatdb.cli.main import main


def get_completions(arguments, prefix):
    completer = ShellComplete(main, {}, "subcatdb", "_SUBCATDB_COMPLETE")
    return [item.value for item in completer.get_completions(arguments, prefix)]


def run_show(lexicon_path, *arguments):
    return CliRunner().invoke(main, ["show", *arguments, "--db", str(lexicon_path)])


def test_shell_completion_lists_commands_and_verbs(lexicon_path):
    assert get_completions([], "sh") == ["show"]
    assert get_completions(["show", "--db", str(lexicon_path)], "an") == ["anlächeln", "ansprechen"]


def test_shell_completion_ignores_missing_lexicon(tmp_path):
    assert get_completions(["show", "--db", str(tmp_path / "missing.duckdb")], "an") == []


@pytest.mark.parametrize(
    ("word", "suggestion"), [("shwo", "`subcatdb show`"), ("sprechen", "`subcatdb show sprechen`")]
)
def test_unknown_command_suggests_show(word, suggestion):
    result = CliRunner().invoke(main, [word])
    assert result.exit_code == 2
    assert suggestion in result.output


def test_show_joins_unquoted_words(lexicon_path):
    result = run_show(lexicon_path, "sich", "freuen")
    assert (result.exit_code, result.output) == (0, run_show(lexicon_path, "freuen").output)


def test_show_writes_whole_entry_as_json(lexicon_path):
    entry = json.loads(run_show(lexicon_path, "geben", "--format", "json").stdout)
    assert (entry["count"], entry["frames"][0]["frame"]) == (99, "nad")


def test_show_writes_frames_as_tsv(lexicon_path):
    header, first_row, *_ = run_show(lexicon_path, "geben", "--format", "tsv").stdout.splitlines()
    assert dict(zip(header.split("\t"), first_row.split("\t"), strict=True))["count"] == "54"
