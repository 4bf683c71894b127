"""Tests of the lexicon that ships in the wheel."""

import subprocess
import sys

import pytest

import subcatdb
from build.models.bundle_lexicon import MAX_BUNDLE_BYTES
from subcatdb.releases.destination import CHECKSUM_FILE_NAME, compute_checksum
from subcatdb.storage.location import resolve_lexicon
from subcatdb.storage.release_reader import BundledLexicon
from subcatdb.storage.views import read_views
from tests.support.releases import read_files


@pytest.fixture(autouse=True)
def empty_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_column_names(db):
    with resolve_lexicon(db).read() as connection:
        views = read_views(connection)
    return {view.name: [column.name for column in view.columns] for view in views}


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [(["show", "sprechen", "--frames"], None), (["repl"], "frames of sprechen\n")],
)
def test_commands_default_to_bundled_lexicon(tmp_path, arguments, stdin):
    command = [sys.executable, "-m", "subcatdb", *arguments]
    process = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", check=True
    )
    assert "np:von" in process.stdout
    assert "np:über" in process.stdout
    assert "bundled lexicon" in process.stderr
    assert list(tmp_path.iterdir()) == []


def test_bundle_fits_size_limit():
    assert sum(map(len, read_files(BundledLexicon.DIRECTORY).values())) <= MAX_BUNDLE_BYTES


def test_bundle_matches_checksums():
    files = read_files(BundledLexicon.DIRECTORY)
    _, *checksum_lines = files.pop(CHECKSUM_FILE_NAME).decode().splitlines()
    expected = [f"{compute_checksum(BundledLexicon.DIRECTORY / name)}  {name}" for name in files]
    assert checksum_lines == expected


def test_bundle_card_states_licence_and_sources():
    card = (BundledLexicon.DIRECTORY / "README.md").read_text(encoding="utf-8")
    for expected in (
        "CC-BY-SA-4.0",
        "no news",
        "40% of it is older fiction",
        "Wikipedia",
        "DiBiLit",
    ):
        assert expected in card


def test_bundle_has_current_views_without_sentences(package_path):
    bundled_columns = read_column_names(None)
    assert bundled_columns == read_column_names(package_path), "Run build.models.bundle_lexicon."
    assert "sentences" not in bundled_columns


def test_bundle_has_current_clusters_and_compositionality_scores():
    verb = subcatdb.show("anlächeln").verb
    assert not verb.cluster.stale
    assert not verb.compositionality.stale
    # This fails if the default settings differ from the stored ones, because the score is then
    # recomputed from the pruned fillers.
    result = subcatdb.compositionality(["anlächeln", "anfangen"])
    scores = {row["lemma"]: row["score"] for row in result}
    assert scores["anlächeln"] == pytest.approx(verb.compositionality.score, abs=1e-3)
