"""Spelling suggestions and completions for words, taken from the lexicon."""

from collections.abc import Sequence

from subcatdb.errors import QueryError
from subcatdb.messages import format_alternatives, format_suggestions
from subcatdb.storage.location import LexiconLocation, resolve_lexicon
from subcatdb.storage.sql import Connection, fetch_rows, fetch_rows_by_keys, normalise_nfc
lazy from subcatdb.morphology import readings

_MAX_WORD_LENGTH = 60
_MAX_SUGGESTION_COUNT = 3

_KNOWN_LEMMAS_SQL = "SELECT DISTINCT lemma FROM patterns WHERE lemma IN ({keys})"
_COMPLETIONS_SQL = """
SELECT lemma FROM patterns WHERE starts_with(lemma, $1)
GROUP BY lemma ORDER BY sum(count) DESC, lemma LIMIT 100
"""
# DuckDB measures edit distance in bytes, so transliterate first. That also matches "laecheln".
_TRANSLITERATION_SQL = (
    "replace(replace(replace(replace(lower({}), 'ä', 'ae'), 'ö', 'oe'), 'ü', 'ue'), 'ß', 'ss')"
)
_SIMILAR_WORDS_SQL = f"""
SELECT word, damerau_levenshtein(
    {_TRANSLITERATION_SQL.format("word")}, {_TRANSLITERATION_SQL.format("$1")}) AS distance
FROM (SELECT word, sum(count) AS total FROM ({{vocabulary}}) vocabulary(word, count) GROUP BY word)
WHERE word <> '' AND distance <= 1 + length($1) // 6
ORDER BY distance, total DESC, word LIMIT {_MAX_SUGGESTION_COUNT}
"""


class UnknownLemmaError(QueryError):
    """The lexicon has no verb `lemma`. `suggestions` are verbs that it does have."""

    def __init__(self, message: str, lemma: str, suggestions: Sequence[str]) -> None:
        super().__init__(message)
        self.lemma = lemma
        self.suggestions = list(suggestions)


def complete_lemma(prefix: str, db: LexiconLocation = None) -> list[str]:
    """Return the most frequent verbs of the lexicon `db` that start with `prefix`."""
    with resolve_lexicon(db).read() as connection:
        rows = fetch_rows(connection, _COMPLETIONS_SQL, [normalise_nfc(prefix).lower()])
    return [lemma for (lemma,) in rows]


def find_similar_words(connection: Connection, vocabulary_sql: str, word: str) -> list[str]:
    """Return the words closest to `word` among the (word, count) rows of `vocabulary_sql`."""
    sql = _SIMILAR_WORDS_SQL.format(vocabulary=vocabulary_sql)
    distances = dict(fetch_rows(connection, sql, [word[:_MAX_WORD_LENGTH]]))
    min_distance = min(distances.values(), default=0)
    return [candidate for candidate, distance in distances.items() if distance == min_distance]


def check_lemmas(
    connection: Connection, lemmas: Sequence[str], lexicon_notes: Sequence[str] = ()
) -> None:
    """Raise `UnknownLemmaError` for the first of `lemmas` that the lexicon lacks.

    `lexicon_notes`, which identify the lexicon, are appended to the message.
    """
    known_lemmas = _find_known_lemmas(connection, lemmas)
    for lemma in lemmas:
        if lemma not in known_lemmas:
            raise diagnose_unknown_lemma(connection, lemma, lexicon_notes)


def diagnose_unknown_lemma(
    connection: Connection, lemma: str, lexicon_notes: Sequence[str] = ()
) -> UnknownLemmaError:
    """Return the error for the unknown `lemma`, with suggestions and `lexicon_notes`."""
    text = lemma[:_MAX_WORD_LENGTH]
    words = text.split()
    candidates = _lemmatise_words(connection, words)
    reason = f'The lexicon has no verb "{text}".'
    if candidates and len(words) == 1:
        suggestions = candidates[:_MAX_SUGGESTION_COUNT]
        message = f"{reason} It is a form of {format_alternatives(suggestions)}."
        return UnknownLemmaError(message, lemma, suggestions)
    # A word that is itself a lemma ranks first: "warten auf" suggests warten before aufwarten.
    exact_matches = [word for word in words if word in candidates]
    suggestions = list(dict.fromkeys([*exact_matches, *candidates[:1]]))
    if not suggestions:
        word = max(words, key=len, default="")
        suggestions = find_similar_words(connection, "SELECT lemma, count FROM patterns", word)
    message = "\n".join([reason + format_suggestions(suggestions), *lexicon_notes])
    return UnknownLemmaError(message, lemma, suggestions)


def _lemmatise_words(connection: Connection, words: list[str]) -> list[str]:
    """Return the known lemmas of `words`, read first as one particle verb and then separately."""
    forms = ["".join(reversed(words)), "".join(words), *words]
    lemmas = list(dict.fromkeys(reading.lemma for form in forms for reading in readings(form)))
    known_lemmas = _find_known_lemmas(connection, lemmas)
    return [lemma for lemma in lemmas if lemma in known_lemmas]


def _find_known_lemmas(connection: Connection, lemmas: Sequence[str]) -> set[str]:
    return {lemma for (lemma,) in fetch_rows_by_keys(connection, _KNOWN_LEMMAS_SQL, lemmas)}
