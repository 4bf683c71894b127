"""Reads the nouns and hypernyms of a WN-LMF wordnet, using the package `wn`."""

import lzma
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy import wn
lazy from wn import lmf, project

from subcatdb.arguments import StrPath
from subcatdb.errors import InputError
from subcatdb.messages import Message, Parameter
from subcatdb.text import normalise_unicode

ROOT_CONCEPT = ""
"""The id of the artificial concept above all concepts without a hypernym."""

_INSTALLATION_HINT = Message(
    t"PAC needs a German wordnet. Install OdeNet with `python -m wn download odenet`, "
    t"or pass a WN-LMF file as {Parameter('wordnet')}."
)
_MAX_CONCEPT_NAME_LENGTH = 40
_LINKING_ELEMENTS = ("", "s", "es", "n", "en", "er", "e")
_DERIVATIONAL_SUFFIXES = ("schaft", "haft", "ling", "lein", "chen", "ion", "ismus", "tum")
_MIN_UNAMBIGUOUS_HEAD_LENGTH = 5
"""A shorter head must follow a known noun. Otherwise *Transport* would have the head *Ort*."""


class MissingWordnetError(InputError):
    """No wordnet was specified, and no German one is installed."""


@dataclass
class Wordnet:
    """The concepts of each noun, and the first hypernym of each concept, since cuts need a tree."""

    label: str = ""
    senses: dict[str, list[str]] = field(default_factory=dict)
    hypernyms: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)

    def find_noun(self, noun: str) -> str | None:
        """Return `noun` if it is known, else its longest known compound head, else None."""
        if noun in self.senses:
            return noun
        word = noun.lower()
        for split_index in range(len(word) - 1):
            modifier, head = word[:split_index], word[split_index:]
            if head in self._nouns_by_lowercase and self._is_compound(modifier, head):
                return self._nouns_by_lowercase[head]
        return None

    def get_concept_name(self, concept: str, frequencies: Mapping[str, float]) -> str:
        """Return the noun of `concept` that is highest in `frequencies`, or else its definition."""
        if nouns := self._nouns_by_concept.get(concept):
            return max(nouns, key=lambda noun: frequencies.get(noun, 0))
        default_name = "(anything)" if concept == ROOT_CONCEPT else concept
        return self.definitions.get(concept, default_name)[:_MAX_CONCEPT_NAME_LENGTH]

    def _is_compound(self, modifier: str, head: str) -> bool:
        if head in _DERIVATIONAL_SUFFIXES:
            return False
        if not modifier or modifier.endswith("-"):
            return True
        if len(head) >= _MIN_UNAMBIGUOUS_HEAD_LENGTH:
            return len(modifier) >= 2
        return len(modifier) >= 3 and any(
            modifier.removesuffix(element) in self._nouns_by_lowercase
            for element in _LINKING_ELEMENTS
        )

    @cached_property
    def _nouns_by_lowercase(self) -> dict[str, str]:
        return {noun.lower(): noun for noun in sorted(self.senses)}

    @cached_property
    def _nouns_by_concept(self) -> dict[str, list[str]]:
        nouns_by_concept: dict[str, list[str]] = {}
        for noun, concepts in self.senses.items():
            for concept in concepts:
                nouns_by_concept.setdefault(concept, []).append(noun)
        return nouns_by_concept


def load_wordnet(source: StrPath | None) -> Wordnet:
    """Load `source`: a file, a package directory or the name of an installed wordnet.

    If `source` is None, load an installed German wordnet. The data directory of `wn` is not
    modified.
    """
    try:
        if source is not None and (path := Path(source).expanduser()).exists():
            return _read_wordnet(path)
        return _load_installed_wordnet(source)
    # `wn` checks the required attributes of a file with assertions.
    except (wn.Error, AssertionError, EOFError, lzma.LZMAError, tarfile.TarError) as error:
        reason = str(error) or "a required attribute is missing"
        raise InputError(f"Cannot read {source or 'the wordnet'} as WN-LMF: {reason}") from error


def _load_installed_wordnet(name: StrPath | None) -> Wordnet:
    lexicons = []
    if wn.config.database_path.is_file():  # Querying would create the database.
        lexicons = wn.lexicons(lexicon=str(name)) if name else wn.lexicons(lang="de")
    if not lexicons and name:
        raise InputError(t"{name} is neither a file nor an installed wordnet. {_INSTALLATION_HINT}")
    if not lexicons:
        raise MissingWordnetError(_INSTALLATION_HINT)
    with TemporaryDirectory() as export_directory:
        export_path = Path(export_directory, "wordnet.xml")
        wn.export(lexicons[-1:], export_path)
        return _read_wordnet(export_path)


def _read_wordnet(path: Path) -> Wordnet:
    wordnet = Wordnet()
    for package in project.iterpackages(path):
        for lexicon in lmf.load(package.resource_file(), progress_handler=None)["lexicons"]:
            wordnet.label = f"{wordnet.label} {lexicon['id']}:{lexicon['version']}".strip()
            _add_nouns(wordnet, lexicon)
            _add_concepts(wordnet, lexicon)
    if all(wordnet.hypernyms.keys().isdisjoint(concepts) for concepts in wordnet.senses.values()):
        raise InputError(
            t"{wordnet.label or path} has no nouns with hypernyms. {_INSTALLATION_HINT}"
        )
    return wordnet


def _add_nouns(wordnet: Wordnet, lexicon: Any) -> None:
    for entry in lexicon.get("entries", ()):
        lemma = entry.get("lemma") or {}
        if lemma.get("partOfSpeech") == "n" and entry.get("senses"):
            noun = normalise_unicode(lemma["writtenForm"])
            concepts = [sense["synset"] for sense in entry["senses"]]
            wordnet.senses[noun] = list(dict.fromkeys([*wordnet.senses.get(noun, ()), *concepts]))


def _add_concepts(wordnet: Wordnet, lexicon: Any) -> None:
    for synset in lexicon.get("synsets", ()):
        if definitions := synset.get("definitions"):
            wordnet.definitions[synset["id"]] = definitions[0]["text"]
        for relation in synset.get("relations", ()):
            if relation["relType"] in ("hypernym", "instance_hypernym"):
                wordnet.hypernyms.setdefault(synset["id"], relation["target"])
            elif relation["relType"] in ("hyponym", "instance_hyponym"):
                wordnet.hypernyms.setdefault(relation["target"], synset["id"])
