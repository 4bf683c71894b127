import shutil

import pytest

import subcatdb
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.releases.destination import ForeignFileError
from tests.support.releases import read_files


@pytest.fixture
def existing_export(package_path, tmp_path):
    return shutil.copytree(package_path, tmp_path / "release")


def test_existing_export_requires_overwrite(lexicon_path, existing_export):
    original_files = read_files(existing_export)
    with pytest.raises(InputError) as raised:
        subcatdb.export(existing_export, lexicon_path)
    assert Parameter("overwrite", True) in raised.value.message.parts
    assert read_files(existing_export) == original_files


def test_overwrite_replaces_existing_export(lexicon_path, existing_export, tmp_path):
    subcatdb.export(existing_export, lexicon_path, form="duckdb", overwrite=True)
    expected_names = {"CITATION.cff", "README.md", "SHA256SUMS", "lexicon.duckdb"}
    assert set(read_files(existing_export)) == expected_names
    assert list(tmp_path.iterdir()) == [existing_export]


@pytest.mark.parametrize("name", ["thesis.tex", "csv/notes.txt", "README.md"])
def test_overwrite_preserves_added_and_modified_files(lexicon_path, existing_export, name):
    user_file = existing_export / name
    user_file.write_text("user data")
    with pytest.raises(ForeignFileError) as raised:
        subcatdb.export(existing_export, lexicon_path, overwrite=True)
    assert raised.value.path == user_file
    assert user_file.read_text() == "user data"


def test_overwrite_preserves_lexicon(lexicon_path, tmp_path):
    copy_path = shutil.copy(lexicon_path, tmp_path / "copy.duckdb")
    for target in (copy_path, tmp_path):
        with pytest.raises(ForeignFileError) as raised:
            subcatdb.export(target, copy_path, overwrite=True)
        assert raised.value.path == copy_path
    assert copy_path.read_bytes() == lexicon_path.read_bytes()


def test_export_rejects_working_directory(lexicon_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="contains the working directory"):
        subcatdb.export(".", lexicon_path)


@pytest.mark.parametrize("interrupted_task", ["Reading", "Writing"])
def test_interrupt_preserves_target(lexicon_path, existing_export, tmp_path, interrupted_task):
    def raise_interrupt(task, completed, total):
        if task == interrupted_task and completed == 2:
            raise KeyboardInterrupt

    original_files = read_files(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        subcatdb.export(existing_export, lexicon_path, overwrite=True, progress=raise_interrupt)
    assert read_files(tmp_path) == original_files
    assert list(tmp_path.iterdir()) == [existing_export]


def test_export_preserves_target_created_concurrently(lexicon_path, tmp_path):
    target = tmp_path / "verbs.duckdb"
    with pytest.raises(ForeignFileError):
        subcatdb.export(target, lexicon_path, progress=lambda *_: target.write_text("user data"))
    assert read_files(tmp_path) == {"verbs.duckdb": b"user data"}
