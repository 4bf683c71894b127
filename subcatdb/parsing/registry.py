"""Selection and location of the model that analyses raw text, and loading of a parser.

The main process calls `locate_model`, which validates a model without loading it. Each worker
passes the result to `load_parser`, or for the built-in tagger to `tagging.load_network`.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import Protocol
lazy from zlib import crc32

from subcatdb.arguments import StrPath, parse_choice
from subcatdb.errors import InputError, ModelError
from subcatdb.messages import Parameter
from subcatdb.progress import Progress, ignore_progress
from subcatdb.resources import DEFAULT_NETWORK_PATH
lazy from subcatdb.parsing.spacy_backend import SpacyParser, locate_spacy_model
lazy from subcatdb.parsing.stanza_backend import StanzaParser, locate_stanza_model
lazy from subcatdb.readers import Sentence
lazy from subcatdb.tree import Tree

_BATCH_SENTENCE_COUNT = 2000


class ParserName(StrEnum):
    """The analysers of raw text: the built-in network, which needs no tree, and two libraries."""

    BUILTIN = "builtin"
    SPACY = "spacy"
    STANZA = "stanza"


@dataclass(frozen=True)
class Model:
    """A description of a model with which another process or machine can locate it."""

    parser: ParserName
    name: str
    """The name and version, as stored with an ingest."""
    path: str
    """A directory, or the weights file of the built-in tagger."""
    requested_model: str | None
    """The `model` argument of `locate_model`."""


class Parser(Protocol):
    """The interface of all parser backends."""

    def parse(self, sentences: Sequence[Sentence]) -> list[Tree]:
        """Return one tree for each of `sentences`. Batches of a few thousand are fastest.

        The tree has no words if the sentence exceeds the parser's limits.
        """


def select_parser(
    parser: str | None, model: StrPath | None, labeller: StrPath | None
) -> ParserName:
    """Return `parser`, or if it is None the one that `model` and `labeller` are meant for.

    That is the built-in tagger, unless `model` is not a weights file or `labeller` is given.
    """
    if parser is None:
        is_builtin = model is None or str(model).endswith(".npz")
        parser = ParserName.BUILTIN if is_builtin and (model or not labeller) else ParserName.SPACY
    parser_name = parse_choice(ParserName, parser, "parser")
    if parser_name is ParserName.BUILTIN and labeller:
        raise InputError(
            t"{Parameter('labeller')} labels parse trees, which the built-in tagger does not use. "
            t"Pass {Parameter('parser', 'spacy')} or {Parameter('parser', 'stanza')}."
        )
    return parser_name


def locate_model(
    parser: str, model: StrPath | None = None, progress: Progress = ignore_progress
) -> Model:
    """Locate and validate `model`, a name or path, for `parser`. None selects its default model.

    `progress` follows the download of Stanza's default model.
    """
    parser_name = parse_choice(ParserName, parser, "parser")
    requested_model = None if model is None else os.fspath(model)
    match parser_name:
        case ParserName.BUILTIN:
            name, path = _locate_builtin_model(requested_model)
        case ParserName.SPACY:
            name, path = locate_spacy_model(requested_model)
        case ParserName.STANZA:
            name, path = locate_stanza_model(requested_model, progress)
    return Model(parser_name, name, str(path), requested_model)


def _locate_builtin_model(model: str | None) -> tuple[str, Path]:
    path = DEFAULT_NETWORK_PATH if model is None else Path(model)
    if not path.is_file():
        raise ModelError(
            t"{Parameter('model')} must be a weights file of the built-in tagger, got {model!r}."
        )
    return f"{path.stem}-{crc32(path.read_bytes()):08x}", path.resolve()


def resolve_model_path(model: Model) -> Path:
    """Return the path of `model` on this machine, even if another machine located it."""
    if Path(model.path).exists():
        return Path(model.path)
    local_model = locate_model(model.parser, model.requested_model)
    if local_model.name != model.name:
        raise ModelError(
            f"This machine has the model {local_model.name}, but the run uses {model.name}."
        )
    return Path(local_model.path)


@lru_cache(maxsize=2)
def load_parser(model: Model) -> Parser:
    """Return the parser for `model`, which is loaded once per process."""
    if model.parser is ParserName.BUILTIN:
        raise ModelError(
            t"The built-in tagger produces no parse trees. "
            t"Pass {Parameter('parser', 'spacy')} or {Parameter('parser', 'stanza')}."
        )
    backend = StanzaParser if model.parser is ParserName.STANZA else SpacyParser
    return backend(resolve_model_path(model))


def parse_sentences(model: Model, sentences: Sequence[Sentence], progress: Progress) -> list[Tree]:
    """Parse `sentences` with `model` in this process, and call `progress` after each batch."""
    trees: list[Tree] = []
    for start in range(0, len(sentences), _BATCH_SENTENCE_COUNT):
        trees += load_parser(model).parse(sentences[start : start + _BATCH_SENTENCE_COUNT])
        progress("Parsing", len(trees), len(sentences))
    return trees
