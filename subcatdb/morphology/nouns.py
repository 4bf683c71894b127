"""Noun lemmatisation by a table of word forms and compound heads.

nouns.tsv.gz is written by build/models/learn_nouns.py from german-nouns (CC BY-SA 4.0), which is
extracted from the German Wiktionary.
"""

import gzip
import re
from functools import cache, lru_cache
from pathlib import Path

lazy from subcatdb.morphology.lemmatiser import readings

TABLE_PATH = Path(__file__).with_name("nouns.tsv.gz")

MIN_HEAD_LENGTH = 4
MIN_MODIFIER_LENGTH = 3
_MAX_HEAD_LENGTH = 30

# Helfer:innen, Helfer*in, Helfer/-innen, Helfer(innen), HelferInnen
_GENDER_SUFFIX = re.compile(
    r"(?:[:*_·/]-?(?i:in|innen)|\(-?in(?:nen)?\)|(?<=[a-zäöüß])In(?:nen)?)$"
)
# Beschäftigte:r, Angestellte*n, des Virus'
_MARKED_ENDING = re.compile(r"(?<=e)[:*_/]-?[mnr]$|(?<=[sßxz])['’]$")
_ACRONYM_PLURAL = re.compile(r"[A-ZÄÖÜ]{2,}'?s")

type NounTable = dict[str, str]
"""The lemma of each key. A capitalised key is a whole word, and a lower-case key is a head."""


@cache
def _load_table() -> NounTable:
    cells = gzip.decompress(TABLE_PATH.read_bytes()).decode().split()
    return dict(zip(cells[::2], cells[1::2], strict=True))


@lru_cache(maxsize=1 << 17)
def noun_lemma(word: str) -> str:
    """Return the lemma of the noun `word`, or `word` itself if neither it nor its head is known.

    `word` may have any letter case. A gender-inclusive form gives the feminine: *Helferin*.
    """
    if not word.isalpha() or "In" in word:
        if match := _GENDER_SUFFIX.search(word, 1):
            stem = word[: match.start()]
            return (stem.title() if stem.isupper() else stem[0].upper() + stem[1:]) + "in"
        word = _MARKED_ENDING.sub("", word)
        modifier, hyphen, head = word.rpartition("-")
        if hyphen and head:
            return modifier + hyphen + (head if head.islower() else noun_lemma(head))
    if word.isupper():
        lemma = find_lemma(word.capitalize(), _load_table()) if len(word) > 3 else None
        return lemma or word
    if _ACRONYM_PLURAL.fullmatch(word):
        return word[:-1].rstrip("'")
    word = word[:1].upper() + word[1:]
    return find_lemma(word, _load_table()) or (word[:-1] if _is_weak_participle(word) else word)


def find_lemma(word: str, table: NounTable) -> str | None:
    """Return the lemma of the capitalised `word` by its entry in `table` or that of its head."""
    if lemma := table.get(word):
        return lemma
    if lemma := table.get(word.lower()):
        return lemma[0].upper() + lemma[1:]
    start = find_head(word, table)
    if start is None:
        return None
    lemma = word[:start] + table[word[start:]]
    if lemma != word and word.endswith("n") and is_infinitive(word):
        return word  # Das Einschalten is no compound of die Alten.
    return lemma


def find_head(word: str, table: NounTable) -> int | None:
    """Return the offset of the longest head of the compound `word` that is in `table`, or None."""
    first_start = max(MIN_MODIFIER_LENGTH, len(word) - _MAX_HEAD_LENGTH)
    for start in range(first_start, len(word) - MIN_HEAD_LENGTH + 1):
        if word[start:] in table:
            return start
    return None


def is_infinitive(word: str) -> bool:
    """Return whether `word`, in any letter case, is the infinitive of a known verb."""
    return any("inf" in reading.forms for reading in readings(word))


def _is_weak_participle(word: str) -> bool:
    """Match a nominalised participle with the ending -en: *Zugewanderten*, *Handelnden*."""
    if word.endswith("nden"):
        return is_infinitive(word[:-3])
    return (
        word.endswith(("ten", "enen"))
        and not is_infinitive(word)
        and any("pp" in reading.forms for reading in readings(word[:-2]))
    )
