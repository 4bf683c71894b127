import pytest
from click.testing import CliRunner

from subcatdb.cli.main import main
from subcatdb.cli.shell.main import split_statements


def run_repl_command(lexicon_path, script):
    return CliRunner().invoke(main, ["repl", "--db", str(lexicon_path)], input=script)


def test_script_continues_after_error(lexicon_path):
    script = (
        "\ufeff# a comment\r\n.format csv\n\nverbs of lächeln\nframes of nichts\n"
        "SELECT count\nFROM verbs\n  WHERE lemma = 'geben'\nSELECT 1 AS one;\nquit\nverbs\n"
    )
    result = run_repl_command(lexicon_path, script)
    assert result.stdout == "lemma,count,share\nlächeln,9,1.0\ncount\n99\none\n1\n"
    assert result.stderr.count("Error:") == 1
    assert result.exit_code == 1


def test_script_rejects_only_line_with_invalid_utf8(lexicon_path):
    result = run_repl_command(lexicon_path, "lächeln\nverbs of geben\n".encode("latin-1"))
    assert "UTF-8" in result.stderr
    assert "geben" in result.stdout


@pytest.mark.parametrize(
    "statements",
    [
        ["verbs\n", "FROM verbs\n"],
        ["SELECT 1;\n", "FROM verbs\n"],
        ["SELECT 1,\n2\n", "geben\n"],
        ["SELECT '('\n", "geben\n"],
        ["WITH one AS (\nSELECT 1\n)\nSELECT * FROM one\n", "SELECT 2\n"],
    ],
)
def test_split_statements_joins_only_continued_sql(statements):
    assert list(split_statements("".join(statements).splitlines(keepends=True))) == statements
