"""Discovery of the sources among files, directories and archives."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from subcatdb.arguments import Paths, StrPath, list_paths, parse_choice
from subcatdb.decoding import validate_encoding
from subcatdb.errors import InputError, UnreadableFileError
from subcatdb.messages import Parameter
from subcatdb.readers.archives import ArchiveFormat, detect_container, expand_archive
from subcatdb.readers.blocks import decode_block
from subcatdb.readers.records import InputFormat, ReadOptions, SkippedFile
from subcatdb.readers.sources import Source
from subcatdb.readers.spool import BlockCache, Spool
from subcatdb.readers.streams import STDIN, InputFile
from subcatdb.text import normalise_unicode
from subcatdb.tree import Tree

_METADATA_STEMS = {
    "readme",
    "license",
    "licence",
    "copying",
    "changelog",
    "citation",
    "liesmich",
    "mimetype",
    "metadata",
    "metadaten",
}
_CODE_SUFFIXES = {".py", ".r", ".pl", ".sh", ".bat", ".sql", ".js", ".css", ".ini", ".toml", ".yml"}
_HIDDEN_FILE_REASON = "is hidden or a backup"


class SourceScan(NamedTuple):
    """The readable `sources` under some paths, and the `skipped_files` of their directories."""

    sources: list[Source]
    skipped_files: list[SkippedFile]


def read_trees(
    path: StrPath, input_format: str | None = None, encoding: str | None = None
) -> Iterator[Tree]:
    """Yield the valid trees of the treebank file or directory `path`.

    `input_format` and `encoding` are detected if they are None.
    """
    sources = find_sources(path, input_format, encoding).sources
    treebanks = [source for source in sources if not source.needs_parser]
    if not treebanks:
        raise UnreadableFileError(str(path), "is unparsed text, not a treebank")
    for source in treebanks:
        for block in source.read_blocks():
            yield from decode_block(block).trees


def find_sources(
    paths: Paths,
    input_format: str | None = None,
    encoding: str | None = None,
    *,
    text_column: str | int | None = None,
    corpus_column: str | int | None = None,
    spool_directory: Path | None = None,
) -> SourceScan:
    """Validate the files, directories, archives and `STDIN` in `paths`.

    An unusable file raises `UnreadableFileError` if it is in `paths`, and is skipped if it is
    found in a directory or archive. `input_format`, `encoding` and the `text_column` of a table
    are detected per file if they are None. `corpus_column` holds the subcorpus of each row. Both
    columns are names or numbers from 1. Archive members are kept in a temporary file, in
    `spool_directory` if that is given. Then pipes and extracted text are kept there too, so that
    reading them again is possible and cheap.
    """
    if input_format is not None:
        input_format = parse_choice(InputFormat, input_format, "input_format")
    if encoding is not None:
        validate_encoding(encoding)
    options = ReadOptions(
        input_format,
        encoding,
        _normalise_column(text_column, "text_column"),
        _normalise_column(corpus_column, "corpus_column"),
    )
    spool = Spool(spool_directory)
    entries: list[Source | SkippedFile] = []
    for name in dict.fromkeys(list_paths(paths)):
        # Path("") would be the working directory.
        if name and name != STDIN and Path(name).is_dir():
            files = _walk_directory(Path(name), visited_directories=set())
            entries += _open_files(name, "directory", files, options, spool)
        else:
            entries += _open_file(InputFile.from_name(name), options, spool)
    scan = SourceScan(
        sources=[entry for entry in entries if isinstance(entry, Source)],
        skipped_files=[entry for entry in entries if isinstance(entry, SkippedFile)],
    )
    if options.corpus_column and not any(source.format.has_columns for source in scan.sources):
        raise InputError(
            t"{Parameter('corpus_column', options.corpus_column)} requires a table, but no input "
            t"file has columns; name the subcorpus with {Parameter('corpus')}"
        )
    return scan


def _normalise_column(column: str | int | None, parameter_name: str) -> str | None:
    if column is None:
        return None
    if not (name := normalise_unicode(str(column)).strip().lower()):
        raise InputError(t"{Parameter(parameter_name)} must be a name or number, got {column!r}")
    return name


def _open_file(
    file: InputFile, options: ReadOptions, spool: Spool, is_member: bool = False
) -> list[Source | SkippedFile]:
    """Return the source in `file`, or the entries of the archive `file`."""
    file, container = detect_container(file, spool)
    if not isinstance(container, ArchiveFormat):
        return [Source(file, options, container, BlockCache(spool) if spool.directory else None)]
    if is_member:
        raise UnreadableFileError(file.name, "is an archive in an archive; unpack the outer one")
    members = expand_archive(file, container, spool, _find_exclusion_reason)
    return _open_files(file.display_name, "archive", members, options, spool)


def _open_files(
    parent_name: str,
    parent_kind: Literal["directory", "archive"],
    files: Iterable[InputFile | SkippedFile],
    options: ReadOptions,
    spool: Spool,
) -> list[Source | SkippedFile]:
    """Return the entries for `files`, of which at least one must be readable."""
    entries: list[Source | SkippedFile] = []
    failures = []
    for file in files:
        if isinstance(file, SkippedFile):
            entries.append(file)
            continue
        try:
            entries += _open_file(file, options, spool, is_member=parent_kind == "archive")
        except UnreadableFileError as error:
            failures.append(SkippedFile(file.name, error.reason))
            entries.append(failures[-1])
    skipped_files = [entry for entry in entries if isinstance(entry, SkippedFile)]
    if len(skipped_files) == len(entries):
        reason = t"the {parent_kind} has no file that can be read"
        for example in (failures or skipped_files)[:1]:
            reason += t"; {example.name} {example.reason}"
        raise UnreadableFileError(parent_name, reason)
    return entries


def _walk_directory(
    directory: Path, visited_directories: set[Path]
) -> Iterator[InputFile | SkippedFile]:
    """Yield the files under `directory` in sorted order, with excluded ones as `SkippedFile`."""
    visited_directories.add(directory.resolve())
    try:
        paths = sorted(directory.iterdir())
    except OSError as error:
        yield SkippedFile(str(directory), f"cannot be listed ({error.strerror})")
        return
    for path in paths:
        if _is_hidden(path.name):
            yield SkippedFile(str(path), _HIDDEN_FILE_REASON)
        elif path.is_dir():
            if path.resolve() not in visited_directories:
                yield from _walk_directory(path, visited_directories)
        elif not path.is_file():
            yield SkippedFile(str(path), "is not a regular file")
        elif reason := _find_exclusion_reason(Path(path.name)):
            yield SkippedFile(str(path), reason)
        else:
            yield InputFile.from_name(str(path.absolute() if str(path) == STDIN else path))


def _is_hidden(file_name: str) -> bool:
    return file_name.startswith((".", "~$", "__MACOSX")) or file_name.endswith(("~", ".bak"))


def _find_exclusion_reason(relative_path: Path) -> str | None:
    if any(map(_is_hidden, relative_path.parts)):
        return _HIDDEN_FILE_REASON
    if relative_path.name.lower().partition(".")[0] in _METADATA_STEMS:
        return "describes the corpus; pass its path to read it"
    if relative_path.suffix.lower() in _CODE_SUFFIXES:
        return "is a script or settings file; pass its path to read it"
    return None
