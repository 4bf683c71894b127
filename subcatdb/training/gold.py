"""Reading of gold data: frame files, and treebanks with grammatical functions."""

from pathlib import Path
from typing import NamedTuple

from subcatdb.arguments import StrPath
from subcatdb.errors import InputError
from subcatdb.frames import INVENTORY, split_frame
from subcatdb.input_tables import read_table, split_header
from subcatdb.output.writers import unescape_cell
from subcatdb.readers import read_trees
from subcatdb.tagging import tag_trees
from subcatdb.tree import Origin, Tree

_FRAME_FILE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".parquet", ".json")
_FRAME_FILE_COLUMNS = ("sentence", "instances")


class GoldInstance(NamedTuple):
    """An expected instance. Any combination of one of `lemmas` and one of `frames` is correct."""

    lemmas: tuple[str, ...]
    frames: tuple[str, ...]
    is_optional: bool = False


class GoldSentence(NamedTuple):
    """A sentence, the line on which it starts in its file, and its expected instances."""

    text: str
    line: int
    instances: list[GoldInstance]


def read_gold_sentences(
    path: StrPath, input_format: str | None = None, encoding: str | None = None
) -> list[GoldSentence]:
    """Read the frame file at `path`, or derive gold frames from the treebank there by rule.

    `input_format` and `encoding` apply to treebanks, and are detected if they are None.
    """
    if Path(path).suffix.lower() in _FRAME_FILE_SUFFIXES and not input_format:
        return _read_frame_file(path)
    return [
        GoldSentence(
            text=sentence.text,
            line=sentence.line,
            instances=[
                GoldInstance(lemmas=(instance.lemma,), frames=(instance.frame,))
                for instance in sentence.instances
            ],
        )
        for sentence in tag_trees(read_gold_trees(path, input_format, encoding))
    ]


def read_gold_trees(
    path: StrPath, input_format: str | None = None, encoding: str | None = None
) -> list[Tree]:
    """Return the trees at `path` that have functions, which excludes those of a single word."""
    trees = [
        tree for tree in read_trees(path, input_format, encoding) if tree.origin != Origin.BARE
    ]
    if not trees:
        raise InputError(f"{path} has no trees with functions, such as those of TIGER or NEGRA")
    return trees


def parse_instances(cell: str) -> list[GoldInstance]:
    """Parse a `cell` such as "kommen|mitkommen np:in; ?sein k", or raise `ValueError`."""
    instances = []
    for item in filter(None, map(str.strip, cell.split(";"))):
        lemma_text, _, frame_text = item.lstrip("?").partition(" ")
        frames = tuple(frame_text.strip().split("|"))
        if any(split_frame(frame).base_frame not in INVENTORY for frame in frames):
            raise ValueError(f"`{item}` is not a lemma and a frame, such as `warten np:auf`")
        lemmas = tuple(lemma_text.lower().split("|"))
        instances.append(GoldInstance(lemmas, frames, is_optional=item.startswith("?")))
    return instances


def _read_frame_file(path: StrPath) -> list[GoldSentence]:
    table = split_header(read_table(path), _FRAME_FILE_COLUMNS.__contains__, lambda cell: False)
    column_names = [cell.lower() for cell in table.header.cells]
    if not set(column_names).issuperset(_FRAME_FILE_COLUMNS):
        raise InputError(f"{path}: a frame file needs the columns `sentence` and `instances`")
    sentences = []
    for row in table.rows:
        record = dict(zip(column_names, row.cells, strict=False))
        try:
            instances = parse_instances(record.get("instances", ""))
        except ValueError as error:
            raise InputError(f"{path}, line {row.line}: {error}") from error
        if text := " ".join(unescape_cell(record.get("sentence", "")).split()):
            sentences.append(GoldSentence(text, row.line, instances))
    return sentences
