"""Tokenisation of sentences, and the network's input features, which depend only on the word."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

SENTENCE_START = "\n"
"""The token that precedes each sentence. Its word index is 0."""
AFFIX_BUCKET_BITS = 15
SHAPE_TESTS = (str.islower, str.istitle, str.isupper, str.isalpha)
"""Bit i of a word's shape is the result of test i."""
EMOJI = "☺"

_APOSTROPHES = "'’‘`´"
_EMOJI_RANGES = "\u2600-\u27bf\U0001f000-\U0001faff"
_TOKEN = re.compile(
    rf"""(
        [^\W\d_]++(?=[ ,\n])                                 # The common case, matched first.
      | https?://\S+[\w/] | www\.\S+[\w/] | @\w+
      | \d+(?:[.,:]\d+)+
      | [^\W_]+(?:
            -[^\W_]+                                         # E-Mail
          | [{_APOSTROPHES}](?![sS]\b)[^\W\d_]+              # geh'n, but not gibt's
          | [:*_/]-?(?i:in|innen|r|n|e)\b                    # Helfer:innen
        )*(?:-(?=[ ,/]))?                                    # ein- und ausschalten
      | (?<=\w)[{_APOSTROPHES}][sS]\b
      | [:;]-?[()DP](?!\w) | [{_EMOJI_RANGES}][{_EMOJI_RANGES}\ufe0f]*
      | \.{{2,}} | [!?]+ | -{{2,}} | ``|'' | \n | \S
    )""",
    re.VERBOSE,
)
_KEY_SUBSTITUTIONS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\d", "0"),
        ("``", "„"),
        ("''", "“"),
        ("--+", "–"),
        (rf"^(?:[:;]-?[()dp]|[{_EMOJI_RANGES}].*)$", EMOJI),
        (r"^(?:https?://|www\.|@\w).*", "@"),
        (rf"[{_APOSTROPHES}](?<=\w.)(?=\w)", "e"),
        (rf"[{_APOSTROPHES}](?=s$)", "'"),
        (r"[:*_/](?<=\w.)-?", ""),
    ]
]
_SUFFIX_LENGTHS = (1, 2, 3, 4, 5, 7)
_PREFIX_LENGTHS = (2, 3, 5)
_HASH_MULTIPLIER = np.uint32(0x9E3779B1)
_POSITION_WEIGHTS = np.cumprod(np.full(8, 0x01000193, np.uint32), dtype=np.uint32)


class Tokens(NamedTuple):
    """The tokens of consecutive sentences, each of which begins with `SENTENCE_START`."""

    words: list[str]
    """The distinct words."""
    word_indices: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    """Half-open character offsets in the token's sentence."""
    sentence_indices: np.ndarray
    sentence_starts: np.ndarray
    """The index of each sentence's start token, followed by the token count."""


class WordFeatures(NamedTuple):
    """Indices into the network's embedding tables, with one row for each word."""

    vocabulary_indices: np.ndarray
    """0 for a word that is not in the vocabulary."""
    affix_buckets: np.ndarray
    shapes: np.ndarray


def tokenise_sentences(texts: Sequence[str]) -> Tokens:
    """Split the sentences `texts` into tokens."""
    text = "".join([SENTENCE_START + text.replace(SENTENCE_START, " ") for text in texts])
    parts = _TOKEN.split(text)  # Gaps and tokens alternate.
    offsets = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
    token_words = parts[1::2]
    words = list(dict.fromkeys(token_words))
    index_by_word = dict(zip(words, range(len(words)), strict=True))
    word_indices = np.fromiter(map(index_by_word.get, token_words), np.int64, len(token_words))
    is_start = word_indices == 0
    sentence_indices = np.cumsum(is_start) - 1
    starts, ends = offsets[:-1:2], offsets[1::2]
    sentence_offsets = ends[is_start][sentence_indices]
    return Tokens(
        words=words,
        word_indices=word_indices,
        starts=starts - sentence_offsets,
        ends=ends - sentence_offsets,
        sentence_indices=sentence_indices,
        sentence_starts=np.append(np.flatnonzero(is_start), len(word_indices)),
    )


def get_word_keys(words: Sequence[str]) -> list[str]:
    """Return the vocabulary key of each of `words`; that of `SENTENCE_START` is empty.

    A key ignores letter case, ß, the values of digits, elisions, gender marks and TeX punctuation.
    """
    text = "\n".join(map(str.strip, words)).casefold()
    for pattern, replacement in _KEY_SUBSTITUTIONS:
        text = pattern.sub(replacement, text)
    return text.split("\n")


def extract_word_features(words: Sequence[str], vocabulary: Mapping[str, int]) -> WordFeatures:
    """Return the features of `words`. `vocabulary` maps keys to their indices."""
    keys = _restore_umlauts(get_word_keys(words), vocabulary)
    reversed_keys = "\n".join(keys)[::-1].split("\n")[::-1]
    suffix_buckets = _hash_prefixes(reversed_keys, _SUFFIX_LENGTHS, seed=0)
    prefix_buckets = _hash_prefixes(keys, _PREFIX_LENGTHS, seed=len(_POSITION_WEIGHTS))
    shapes = np.zeros(len(words), np.int64)
    for bit, test in enumerate(SHAPE_TESTS):
        shapes |= np.fromiter(map(test, words), np.int64, len(words)) << bit
    return WordFeatures(
        vocabulary_indices=np.array([vocabulary.get(key, 0) for key in keys]),
        affix_buckets=np.hstack([suffix_buckets, prefix_buckets]).astype(np.int64),
        shapes=shapes,
    )


def _restore_umlauts(keys: list[str], vocabulary: Mapping[str, int]) -> list[str]:
    """Replace ae, oe and ue in each of `keys` if that gives a more frequent key of `vocabulary`."""
    text = "\n".join(keys).replace("ae", "ä").replace("oe", "ö").replace("ue", "ü")
    unknown_index = len(vocabulary) + 1
    return [
        key
        if key == variant
        else min(key, variant, key=lambda candidate: vocabulary.get(candidate, unknown_index))
        for key, variant in zip(keys, text.split("\n"), strict=True)
    ]


def _hash_prefixes(keys: list[str], lengths: tuple[int, ...], seed: int) -> np.ndarray:
    width = max(lengths)
    code_points = np.array(keys, f"U{width}").view(np.uint32).reshape(-1, width)
    sums = np.cumsum(code_points * _POSITION_WEIGHTS[:width], axis=1, dtype=np.uint32)
    salts = np.array(lengths, np.uint32) + np.uint32(seed)
    hashes = (sums[:, np.array(lengths) - 1] + salts) * _HASH_MULTIPLIER
    hashes = (hashes ^ (hashes >> 15)) * _HASH_MULTIPLIER
    return hashes >> (32 - AFFIX_BUCKET_BITS)
