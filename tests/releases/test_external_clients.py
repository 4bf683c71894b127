"""Tests that other DuckDB clients read lexicons and releases, and the recipes in docs/sql.md."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import subcatdb
from build.docs.views import PAGE_PATH, render_page
from subcatdb.storage import connections
from subcatdb.storage.location import resolve_lexicon
from subcatdb.storage.views import read_views
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.tools import require_tool

DUMP_VIEWS_SCRIPT = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
def fetch_rows(sql):
    return connection.execute(sql).fetchall()
views = {name: fetch_rows(f"FROM {name} ORDER BY ALL") for (name,) in fetch_rows("SHOW TABLES")}
comments = fetch_rows("SELECT table_name, column_name, comment FROM duckdb_columns() "
    "WHERE schema_name = 'main' AND NOT internal ORDER BY ALL")
dump = {"version": duckdb.__version__, "views": views, "comments": comments}
print(json.dumps(dump, default=str))
"""
LOCK_FILE_SCRIPT = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1])
print(flush=True)
input()
"""


def dump_views(path, python_executable):
    command = [python_executable, "-c", DUMP_VIEWS_SCRIPT, path]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout, parse_float=lambda text: round(float(text), 9))


def run_recipe(language, interpreter, working_directory):
    """Run the code block in `language` from docs/sql.md on a small lexicon, and return stdout."""
    sentences = [make_tagged_sentence("geben", "xa")] * 7 + [
        make_tagged_sentence("geben", "nad")
    ] * 3
    build_lexicon(working_directory / "lexicon.duckdb", news=sentences)
    page = PAGE_PATH.read_text(encoding="utf-8")
    [recipe] = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    (working_directory / "recipe").write_text(recipe)
    process = subprocess.run(
        [*interpreter, "recipe"], cwd=working_directory, capture_output=True, encoding="utf-8"
    )
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("is_release", [False, True])
def test_duckdb_1_1_reads_every_view_and_comment(lexicon_path, get_release, is_release):
    python_executable = require_tool(os.environ.get("DUCKDB_1_1_PYTHON"), "$DUCKDB_1_1_PYTHON")
    release_path = get_release(form="duckdb", min_count=1, sentences=True) / "lexicon.duckdb"
    path = release_path if is_release else lexicon_path
    actual, expected = dump_views(path, python_executable), dump_views(path, sys.executable)
    assert actual["version"].startswith("1.1.")
    assert actual["views"] == expected["views"]
    assert actual["comments"] == expected["comments"]
    assert len(actual["views"]["verbs"]) == 6


def test_locked_release_reports_holder_pid(get_release, tmp_path, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_TIMEOUT_SECONDS", 0.1)
    path = shutil.copy(get_release(form="duckdb") / "lexicon.duckdb", tmp_path)
    command = [sys.executable, "-c", LOCK_FILE_SCRIPT, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(connections.LexiconLockedError, match=f"PID {holder.pid}"):
            subcatdb.sql("FROM verbs", path)
        holder.communicate(b"\n")
    assert len(subcatdb.sql("FROM verbs", path)) == 5


def test_every_view_and_column_has_comment(lexicon_path):
    with resolve_lexicon(lexicon_path).read() as connection:
        views = read_views(connection)
    assert {"verbs", "lexicon", "fillers", "sentences"} <= {view.name for view in views}
    for view in views:
        assert view.comment, view.name
        assert [column.name for column in view.columns if not column.comment] == [], view.name


def test_view_reference_is_current():
    assert PAGE_PATH.read_text(encoding="utf-8") == render_page(), "Run build.docs.views."


def test_duckdb_shell_recipe_prints_frame_counts(tmp_path):
    require_tool(shutil.which("duckdb"), "the DuckDB shell")
    output = run_recipe("sh", ["sh", "-e"], tmp_path)
    assert re.findall(r"\b(xa|nad)\W+(\d+)", output) == [("xa", "7"), ("nad", "3")]
    assert (tmp_path / "governed.csv").read_text().startswith("lemma,")


def test_r_recipe_prints_frame_counts(tmp_path):
    rscript = require_tool(shutil.which("Rscript"), "Rscript")
    has_package = subprocess.run([rscript, "-e", "library(duckdb)"]).returncode == 0
    require_tool(has_package, "the R package duckdb")
    assert run_recipe("r", [rscript], tmp_path).split() == ["xa", "nad", "7", "3"]
