"""Atomic creation of the export target. Only an unmodified earlier export is ever replaced."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.storage.release_reader import open_release_file

CHECKSUM_FILE_NAME = "SHA256SUMS"
_CHECKSUM_FILE_HEADER = "# Exported by subcatdb\n"
_FILE_MANAGER_METADATA = (".DS_Store", "Thumbs.db", "desktop.ini")


class ForeignFileError(InputError):
    """The export target is or contains `path`, a file that no export wrote."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


class StagingArea(NamedTuple):
    """A temporary `directory`, and the `output_path` in it that replaces the export target."""

    directory: Path
    output_path: Path


def compute_checksum(path: Path) -> str:
    """Return the hexadecimal SHA-256 of the file at `path`."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def list_files(directory: Path) -> list[str]:
    """Return the sorted relative paths of the files and symbolic links under `directory`."""
    paths = (path for path in directory.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(directory).as_posix() for path in paths)


def write_text(path: Path, text: str) -> None:
    """Write `text` to `path` in UTF-8 with LF line endings, creating its parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def write_checksums(output_directory: Path) -> None:
    """List the checksums of `output_directory`, for `sha256sum -c` and for later overwriting."""
    lines = (
        f"{_format_checksum_line(output_directory, name)}\n"
        for name in list_files(output_directory)
    )
    write_text(output_directory / CHECKSUM_FILE_NAME, _CHECKSUM_FILE_HEADER + "".join(lines))


@contextmanager
def create_staging_directory(target: Path, overwrite: bool) -> Iterator[StagingArea]:
    """Yield a staging area next to `target`, and move its output to `target` on success.

    Raise `InputError` unless `target` is absent, empty or, with `overwrite`, an earlier export.
    """
    _validate_target(target, overwrite)
    resolved_target = target.resolve()
    resolved_target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".subcatdb-export-", dir=resolved_target.parent) as directory:
        output_path, backup_path = Path(directory, "new"), Path(directory, "old")
        yield StagingArea(Path(directory), output_path)
        # The target may have been created or modified during the export.
        _validate_target(target, overwrite)
        try:
            if resolved_target.exists():
                resolved_target.rename(backup_path)
            output_path.rename(resolved_target)
        except BaseException:
            if backup_path.exists() and not resolved_target.exists():
                backup_path.rename(resolved_target)
            raise


def _validate_target(target: Path, overwrite: bool) -> None:
    if not os.path.lexists(target):
        return
    if target.is_dir():
        if Path.cwd().is_relative_to(target.resolve()):
            raise InputError(
                f"{target} contains the working directory. Export to a new directory instead."
            )
        if not any(target.iterdir()):
            return
        if name := _find_foreign_file(target):
            raise ForeignFileError(
                target / name,
                f"{target} already exists and contains {name}, which no export wrote or which has "
                "been modified. Move that file, or export to another directory.",
            )
    elif not open_release_file(target):
        raise ForeignFileError(
            target, f"{target} already exists and is not an export. Choose another name."
        )
    if not overwrite:
        raise InputError(
            t"{target} already contains an export. Pass {Parameter('overwrite', True)} "
            t"to replace it."
        )


def _find_foreign_file(directory: Path) -> str | None:
    """Return the first file in `directory` that its checksum file does not list or match."""
    checksum_lines = _read_checksum_lines(directory / CHECKSUM_FILE_NAME)
    for name in list_files(directory):
        path = directory / name
        if (checksum_lines and name == CHECKSUM_FILE_NAME) or path.name in _FILE_MANAGER_METADATA:
            continue
        if not checksum_lines or not path.is_file():
            return name
        if _format_checksum_line(directory, name) not in checksum_lines:
            return name
    return None


def _read_checksum_lines(path: Path) -> set[str]:
    """Return the lines of `path`, or none if it is not a checksum file that an export wrote."""
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return set(text.splitlines()) if text.startswith(_CHECKSUM_FILE_HEADER) else set()


def _format_checksum_line(directory: Path, name: str) -> str:
    return f"{compute_checksum(directory / name)}  {name}"
