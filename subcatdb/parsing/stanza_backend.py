"""Location, validation and execution of Stanza models."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from filelock import FileLock
lazy import stanza

from subcatdb.errors import ModelError
from subcatdb.messages import Parameter
from subcatdb.progress import Progress
from subcatdb.readers import (
    MAX_WORDS,
    InvalidSentenceError,
    MultiwordToken,
    Sentence,
    UdSentence,
    convert_ud_sentence,
)
from subcatdb.tree import Origin, Tree

FILE_SUFFIXES_BY_PROCESSOR = {
    "tokenize": "tokenizer",
    "mwt": "mwt_expander",
    "pos": "tagger",
    "lemma": "lemmatizer",
    "depparse": "parser",
}
"""Stanza's processors, and the suffix of the file name that each one's trainer chooses."""

_OPTIONAL_PROCESSORS = ("mwt",)
_EMBEDDING_TYPES = ("pretrain", "forward_charlm", "backward_charlm")
# Large enough to fill Stanza's internal batches, and small enough to bound the memory.
_BATCH_SENTENCE_COUNT = 1000

type ModelFiles = dict[str, Path]
"""Paths by the keyword of `stanza.Pipeline` that takes them, such as `pos_model_path`."""


def locate_stanza_model(requested_model: str | None, progress: Progress) -> tuple[str, Path]:
    """Return the versioned name and the directory of `requested_model`, or of the default."""
    if find_spec("stanza") is None:
        raise ModelError("Stanza is not installed. Run `pip install stanza 'torch<2.16'`.")
    if requested_model is None:
        model_directory = _fetch_default_model(progress)
    else:
        model_directory = Path(requested_model).expanduser().resolve()
    if not model_directory.is_dir():
        raise ModelError(
            t"{Parameter('model', requested_model)} is not a directory. "
            t"For Stanza, pass the directory that contains the model's files."
        )
    package_name = _find_model_files(model_directory)["depparse_model_path"].stem
    return f"de_{package_name.removeprefix('de_')}-stanza-{version('stanza')}", model_directory


def _find_model_files(directory: Path) -> ModelFiles:
    """Return the files of the German pipeline in `directory`, and check that none is missing."""
    if directory.name == "de" and (directory.parent / "resources.json").is_file():
        directory = directory.parent
    model_files = _read_catalogue(directory) or _scan_directory(directory)
    for processor in FILE_SUFFIXES_BY_PROCESSOR:
        if processor not in _OPTIONAL_PROCESSORS and f"{processor}_model_path" not in model_files:
            raise ModelError(f"{directory} contains no German Stanza model for `{processor}`.")
    for path in model_files.values():
        if not path.is_file():
            raise ModelError(
                f"The Stanza model in {directory} lacks {path.relative_to(directory)}."
            )
    return model_files


def _read_catalogue(directory: Path) -> ModelFiles:
    """Return the default package's files according to the resources.json of `stanza.download`."""
    try:
        catalogue = json.loads((directory / "resources.json").read_bytes())["de"]
        packages = catalogue["packages"]["default"]
    except OSError, ValueError, KeyError, TypeError:
        return {}
    model_files = {}
    for processor in FILE_SUFFIXES_BY_PROCESSOR.keys() & packages.keys():
        package = packages[processor]
        model_files[f"{processor}_model_path"] = directory / "de" / processor / f"{package}.pt"
        for dependency in catalogue.get(processor, {}).get(package, {}).get("dependencies", []):
            model_type, file_name = dependency["model"], f"{dependency['package']}.pt"
            model_files[f"{processor}_{model_type}_path"] = (
                directory / "de" / model_type / file_name
            )
    return model_files


def _scan_directory(directory: Path) -> ModelFiles:
    """Find each processor's file by its subdirectory, or by the name that its trainer chooses."""
    if (directory / "de").is_dir() or (directory / "resources.json").exists():
        directory = directory / "de"
    model_files = {}
    for processor, suffix in FILE_SUFFIXES_BY_PROCESSOR.items():
        patterns = f"{processor}/*.pt", f"{processor}.pt", f"*{suffix}.pt"
        if path := _find_unique_file(directory, *patterns):
            model_files[f"{processor}_model_path"] = path
    for embedding_type in _EMBEDDING_TYPES:
        if path := _find_unique_file(directory, f"{embedding_type}/*.pt", f"*{embedding_type}.pt"):
            for processor in ("pos", "depparse"):
                model_files[f"{processor}_{embedding_type}_path"] = path
    return model_files


def _find_unique_file(directory: Path, *patterns: str) -> Path | None:
    matches = {path for pattern in patterns for path in directory.glob(pattern)}
    paths = sorted(matches - set(directory.glob("*/*_checkpoint.pt")))
    if len(paths) > 1:
        file_names = ", ".join(path.name for path in paths)
        raise ModelError(
            f"{directory} contains several Stanza models ({file_names}). Remove all but one."
        )
    return paths[0] if paths else None


def _fetch_default_model(progress: Progress) -> Path:
    """Return Stanza's cache directory, after downloading the German model if it is missing."""
    cache_directory = Path(stanza.resources.common.DEFAULT_MODEL_DIR)
    if _is_download_complete(cache_directory):
        return cache_directory
    try:
        cache_directory.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_directory / "subcatdb.lock"):
            if not _is_download_complete(cache_directory):
                progress("Fetching Stanza's German model", 0, None)
                processors = ",".join(FILE_SUFFIXES_BY_PROCESSOR)
                stanza.download("de", str(cache_directory), processors=processors, verbose=False)
    except Exception as error:  # Stanza and its HTTP libraries have no common exception class.
        raise ModelError(
            t"Stanza's German model is not installed and could not be downloaded. Try again "
            t"when online, or run `stanza.download('de', model_dir=DIRECTORY)` on another machine "
            t"and pass that directory as {Parameter('model')}."
        ) from error
    return cache_directory


def _is_download_complete(directory: Path) -> bool:
    model_files = _read_catalogue(directory)
    return bool(model_files) and all(path.is_file() for path in model_files.values())


class StanzaParser:
    """A parser that runs the Stanza model in `model_directory`, on the GPU if there is one."""

    def __init__(self, model_directory: Path) -> None:
        self._pipeline = _load_pipeline(model_directory)
        self._lock = Lock()

    def parse(self, sentences: Sequence[Sentence]) -> list[Tree]:
        """Return one tree for each of `sentences`, which is empty above `MAX_WORDS` words."""
        trees: list[Tree] = []
        for start in range(0, len(sentences), _BATCH_SENTENCE_COUNT):
            batch = sentences[start : start + _BATCH_SENTENCE_COUNT]
            with self._lock:
                documents = self._annotate_texts([sentence.text for sentence in batch])
            trees += map(_convert_document, batch, documents, strict=True)
        return trees

    def _annotate_texts(self, texts: list[str]) -> list[stanza.Document]:
        documents = self._pipeline.bulk_process(texts, processors="tokenize")
        for document in documents:
            if document.num_words > MAX_WORDS:  # Parsing takes cubic time.
                document.sentences = []
        if parsable_documents := [document for document in documents if document.sentences]:
            self._pipeline.bulk_process(parsable_documents, processors="pos,lemma,depparse")
        return documents


def _load_pipeline(model_directory: Path) -> stanza.Pipeline:
    file_options = {key: str(path) for key, path in _find_model_files(model_directory).items()}
    processors = [
        processor
        for processor in FILE_SUFFIXES_BY_PROCESSOR
        if f"{processor}_model_path" in file_options
    ]
    # Stanza requires a resources.json even if every path is passed explicitly.
    with TemporaryDirectory() as resources_directory:
        Path(resources_directory, "resources.json").write_text("{}")
        try:
            pipeline = stanza.Pipeline(
                "de",
                dir=resources_directory,
                processors=processors,
                allow_unknown_language=True,
                download_method=None,
                tokenize_no_ssplit=True,
                verbose=False,
                **file_options,
            )
        except Exception as error:  # torch raises arbitrary exceptions for a corrupt file.
            reason = str(error).strip().partition("\n")[0]
            raise ModelError(
                f"Stanza cannot load the model in {model_directory}: {reason}"
            ) from error
    treebank_name = pipeline.processors["depparse"].trainer.args.get("shorthand") or "de"
    if treebank_name.partition("_")[0] != "de":
        raise ModelError(
            f"The Stanza model in {model_directory} is for {treebank_name!r}, not for German."
        )
    return pipeline


def _convert_document(sentence: Sentence, document: stanza.Document) -> Tree:
    # Sentence splitting is disabled, so a document has at most one sentence.
    stanza_sentences = document.sentences[:1]
    words = [word for stanza_sentence in stanza_sentences for word in stanza_sentence.words]
    tokens = [token for stanza_sentence in stanza_sentences for token in stanza_sentence.tokens]
    ud_sentence = UdSentence(
        text=sentence.text,
        words=[word.text for word in words],
        lemmas=[word.lemma or "" for word in words],
        upos=[word.upos or "" for word in words],
        xpos=[word.xpos or "" for word in words],
        features=[word.feats or "" for word in words],
        heads=[word.head for word in words],
        relations=[word.deprel or "" for word in words],
        multiword_tokens=[
            MultiwordToken(first_id=token.id[0], last_id=token.id[-1], form=token.text)
            for token in tokens
            if len(token.id) > 1
        ],
    )
    try:
        return convert_ud_sentence(ud_sentence, origin=Origin.PARSER, line=sentence.line)
    except InvalidSentenceError:
        return Tree(
            text=sentence.text,
            words=[],
            offsets=[],
            tags=[],
            heads=[],
            labels=[],
            lemmas=[],
            features=[],
            origin=Origin.PARSER,
            line=sentence.line,
        )
