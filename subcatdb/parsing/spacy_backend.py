"""Location, validation and execution of spaCy models."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

lazy import spacy
lazy from spacy.tokens import Doc

from subcatdb.errors import ModelError
from subcatdb.messages import Parameter
from subcatdb.tree import ROOT, Origin, Tree
lazy from subcatdb.parsing.spelling import RespellingTokeniser
lazy from subcatdb.parsing.tokens import Token, find_word_offsets
lazy from subcatdb.readers import Sentence

DEFAULT_MODEL = "de_core_news_md"

# The annotation scheme that the frame rules require of each component, and labels that identify it.
_REQUIRED_SCHEMES = {
    "tagger": ("STTS tags", {"VVFIN", "NN"}),
    "parser": ("TIGER functions", {"sb", "oa"}),
}
# spaCy's string store only grows, so the pipeline is reloaded after this many new strings.
_MAX_NEW_STRING_COUNT = 500_000


def locate_spacy_model(requested_model: str | None) -> tuple[str, Path]:
    """Return the versioned name and the directory of `requested_model`, or of the default."""
    if find_spec("spacy") is None:
        raise ModelError("spaCy is not installed. In the checkout, run `pip install '.[spacy]'`.")
    model_directory = _find_model_directory(requested_model)
    return _validate_model(model_directory), model_directory


def _read_metadata(model_directory: Path) -> dict[str, Any]:
    """Return the contents of meta.json in `model_directory`."""
    return json.loads((model_directory / "meta.json").read_text(encoding="utf-8"))


def _find_model_directory(requested_model: str | None) -> Path:
    if requested_model is not None and Path(requested_model).expanduser().is_dir():
        return _find_pipeline_directory(Path(requested_model).expanduser().resolve())
    package_name = DEFAULT_MODEL if requested_model is None else requested_model
    package = find_spec(package_name) if package_name.isidentifier() else None
    if package and package.origin:
        return _find_pipeline_directory(Path(package.origin).parent)
    raise ModelError(
        t"{Parameter('model', package_name)} is neither a directory nor an installed package. "
        t"Install it with `python -m spacy download {package_name}`."
    )


def _find_pipeline_directory(directory: Path) -> Path:
    # The pipeline is one level down in a package, and two levels down in an unpacked archive.
    for pattern in ("config.cfg", "*-*/config.cfg", "*/*-*/config.cfg"):
        config_paths = list(directory.glob(pattern))
        if len(config_paths) == 1:
            return config_paths[0].parent
    raise ModelError(f"{directory} is not a spaCy model: it has no config.cfg.")


def _validate_model(model_directory: Path) -> str:
    """Check the language and the annotation schemes, and return the versioned name."""
    try:
        metadata = _read_metadata(model_directory)
        name = f"{metadata['lang']}_{metadata['name']}-{metadata['version']}"
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"{model_directory} is not a spaCy model: its meta.json is missing or invalid."
        ) from error
    if metadata["lang"] != "de":
        raise ModelError(f"The model {name} is for the language {metadata['lang']!r}, not German.")
    for component, (scheme, required_labels) in _REQUIRED_SCHEMES.items():
        if not required_labels <= set(metadata.get("labels", {}).get(component, ())):
            raise ModelError(
                f"The model {name} has no {component} that predicts {scheme}. "
                f"Use one that does, such as {DEFAULT_MODEL}."
            )
    return name


class SpacyParser:
    """A parser that runs the model in `model_directory` through spaCy's own pipeline."""

    def __init__(self, model_directory: Path) -> None:
        self._model_directory = model_directory
        self._tokeniser = RespellingTokeniser(self._split_chunk)
        self._lock = Lock()
        self._load_pipeline()

    def parse(self, sentences: Sequence[Sentence]) -> list[Tree]:
        """Return one tree for each of `sentences`."""
        with self._lock:
            if len(self._nlp.vocab.strings) > self._max_string_count:
                del self._nlp  # Free the old pipeline first, to halve the peak memory.
                self._load_pipeline()
            token_lists = [self._tokeniser(sentence.text) for sentence in sentences]
            docs = self._nlp.pipe(map(self._create_doc, token_lists), batch_size=128)
            return list(map(_convert_doc, sentences, token_lists, docs, strict=True))

    def _load_pipeline(self) -> None:
        try:
            self._nlp = spacy.load(self._model_directory, exclude=["ner", "senter", "lemmatizer"])
        except (OSError, ValueError, KeyError, ImportError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise ModelError(
                f"Cannot load the model in {self._model_directory}: {reason}. "
                "If its files are corrupt, reinstall it."
            ) from error
        self._max_string_count = len(self._nlp.vocab.strings) + _MAX_NEW_STRING_COUNT

    def _split_chunk(self, chunk: str) -> list[Token]:
        return [Token(token.text, token.text, token.norm_) for token in self._nlp.tokenizer(chunk)]

    def _create_doc(self, tokens: list[Token]) -> Doc:
        doc = Doc(
            self._nlp.vocab,
            words=[token.form for token in tokens],
            spaces=[token.space for token in tokens],
        )
        for spacy_token, token in zip(doc, tokens, strict=True):
            if token.norm:
                spacy_token.norm_ = token.norm
        return doc


def _convert_doc(sentence: Sentence, tokens: list[Token], doc: Doc) -> Tree:
    if len(doc) != len(tokens):
        raise ModelError(
            f"The model turned {len(tokens)} tokens into {len(doc)}. "
            "Use a model whose components do not merge or split tokens."
        )
    words = [token.word for token in tokens]
    return Tree(
        text=sentence.text,
        words=words,
        offsets=find_word_offsets(words, sentence.text),
        tags=[token.tag_ for token in doc],
        heads=[ROOT if token.head.i == token.i else token.head.i for token in doc],
        labels=["" if token.dep_ in ("ROOT", "dep") else token.dep_ for token in doc],
        lemmas=[""] * len(words),
        features=[str(token.morph) for token in doc],
        origin=Origin.PARSER,
        line=sentence.line,
    )
