"""Tokenisation of sentences, with a cache of whitespace-separated chunks."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

_CHUNK_CACHE_SIZE = 150_000
# A longer chunk remains a single token, because splitting it can take quadratic time.
_MAX_CHUNK_LENGTH = 100


class Token(NamedTuple):
    """A token of the text, and its representation in the model's input."""

    word: str
    """The substring of the text."""
    form: str
    """The string that the model receives."""
    norm: str = ""
    """spaCy's NORM attribute, if a tokeniser rule sets one (*in* for *im*)."""
    space: bool = False
    """spaCy's SPACY attribute: whether a space follows in the model's input."""


type ChunkSplitter = Callable[[str], list[Token]]
"""Splits a chunk into tokens whose words concatenate to that chunk."""


class Tokeniser:
    """A tokeniser that splits text at whitespace, and then each chunk with `splitter`."""

    def __init__(self, splitter: ChunkSplitter) -> None:
        self._splitter = splitter
        self._tokenise_chunk_cached = lru_cache(_CHUNK_CACHE_SIZE)(self._tokenise_chunk)

    def __call__(self, text: str) -> list[Token]:
        """Return the tokens of `text`."""
        tokens: list[Token] = []
        for chunk in text.split():
            if len(chunk) <= _MAX_CHUNK_LENGTH:
                tokens += self._tokenise_chunk_cached(chunk)
            else:
                tokens.append(Token(chunk, chunk[:_MAX_CHUNK_LENGTH], space=True))
        if tokens:
            tokens[-1] = tokens[-1]._replace(space=False)
        return tokens

    def split_chunk(self, chunk: str) -> list[Token]:
        """Return the tokens of `chunk`. Subclasses override this to add rules."""
        return self._splitter(chunk)

    def _tokenise_chunk(self, chunk: str) -> tuple[Token, ...]:
        *leading_tokens, last_token = self.split_chunk(chunk)
        return (*leading_tokens, last_token._replace(space=True))


def find_word_offsets(words: list[str], text: str) -> list[int]:
    """Return the start offset in `text` of each of `words`, which occur there in this order."""
    offsets = []
    position = 0
    for word in words:
        position = text.index(word, position)
        offsets.append(position)
        position += len(word)
    return offsets
