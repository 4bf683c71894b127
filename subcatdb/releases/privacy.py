"""Keeps rare words and addresses, which can identify a person, out of a release."""

import re

import pyarrow

from subcatdb.storage.sql import Connection, list_view_names, quote_literal
from subcatdb.storage.views import View

MIN_WORD_COUNT = 3
"""A release without sentences has no word that the corpus has less often."""

# Coordinated verbs share a filler, so one occurrence of a word may be counted several times.
# Up to this count, the sentences of a word are counted instead.
_MAX_RECOUNTED_HEAD_COUNT = 40

# The syntax of these patterns is common to Python and DuckDB.
_EMAIL_OR_URL = r"@|[(\[]at[)\]]|://|www\."
_ADDRESS_PATTERN = "(?i)" + "|".join(
    (
        _EMAIL_OR_URL,
        r"[a-zäöüß0-9]\.[a-z]{2}",  # A domain name.
        r"\d([ /().-]*\d){4}",  # A telephone number, a postcode or an account number.
        r"(\d+\.){3}\d|([0-9a-f]*:){2}[0-9a-f]",  # An IP or hardware address.
        r"(stra(ß|ss)e|str\.|weg|platz|allee|gasse|ring|damm|ufer|postfach)[ -]?\d",
    )
)
# A file name resembles a domain name, and a date in it a telephone number.
_ADDRESS_IN_NAME = re.compile(_EMAIL_OR_URL, re.IGNORECASE)

_HEAD_COUNTS_SQL = "SELECT head AS word, count FROM heads"
_WORD_COUNTS_SQL = f"""
WITH head_counts AS MATERIALIZED (
    SELECT head AS word, coalesce(sentence_count, count) AS count FROM heads LEFT JOIN (
        SELECT head, count(DISTINCT sentence_id) AS sentence_count
        FROM complements JOIN instances USING (instance_id)
        WHERE head IN (
            SELECT head FROM heads
            WHERE count BETWEEN {MIN_WORD_COUNT} AND {_MAX_RECOUNTED_HEAD_COUNT})
        GROUP BY head
    ) USING (head)
)
FROM head_counts UNION ALL
SELECT word, sum(count) FROM (
    SELECT unnest(string_split(wording, ' ')) AS word, count
    FROM (SELECT wording, count(*) AS count FROM complements GROUP BY wording)
) ANTI JOIN head_counts USING (word)
GROUP BY word
"""
_PRIVATE_TEXTS_SQL = """
SELECT text FROM (
    SELECT text, unnest(string_split(text, ' ')) AS word
    FROM (SELECT DISTINCT {column} AS text FROM selected_rows)
) SEMI JOIN private_words USING (word)
"""
_PUBLIC_FILLERS_SQL = """coalesce((
    SELECT string_agg(word, ', ' ORDER BY position)
    FROM unnest(string_split(fillers, ', ')) WITH ORDINALITY AS words(word, position)
    WHERE word NOT IN (FROM private_words)
), '')"""
# The nouns of conditions that are no longer fillers, because their instances were rejected.
_UNATTESTED_WORDS_SQL = r""", unattested_words AS (
    SELECT unnest(regexp_extract_all(condition, '(?:^|[\s,="(])(\p{Lu}[^\s,;="()]*)', 1)) AS word
    FROM selected_rows
    EXCEPT SELECT head FROM heads
    EXCEPT SELECT corpus FROM documents
    EXCEPT SELECT unnest(['S-2', 'S-dass', 'S-ob', 'S-w'])
)"""
# The keywords of a condition are in lower case, and could be rare words of the corpus by chance.
_REDACTED_TEXT_SQL = rf"""coalesce((
    SELECT string_agg(if(
        regexp_matches(word, '(?i){_EMAIL_OR_URL}')
            OR (word IN (FROM private_words) AND NOT regexp_full_match(word, '[a-z_]+|\W+'))
            OR word IN (FROM unattested_words),
        '…', word), '' ORDER BY position)
    FROM unnest(regexp_extract_all({{column}}, '[^\s,;="()]*[\pL\pN]|(?s:.)'))
        WITH ORDINALITY AS words(word, position)
), {{column}}) AS {{column}}"""


def find_private_words(source: Connection) -> pyarrow.Table:
    """Return the rare words and the addresses in the fillers of `source`, as the column `word`."""
    has_complements = "complements" in list_view_names(source)
    return source.sql(
        f"SELECT word FROM ({_WORD_COUNTS_SQL if has_complements else _HEAD_COUNTS_SQL}) "
        f"WHERE count < {MIN_WORD_COUNT} OR regexp_matches(word, {quote_literal(_ADDRESS_PATTERN)})"
    ).to_arrow_table()


def build_head_condition(view: View) -> str:
    """Return an SQL condition for the rows of `view` whose head is not in `private_words`."""
    if not view.has_column("head"):
        return "true"
    return "NOT EXISTS (FROM private_words WHERE word = head)"


def remove_private_texts(view: View, query: str) -> str:
    """Return a query for the rows of `query`, on `view`, whose phrases have no `private_words`."""
    if view.has_column("expression"):
        private_texts = _PRIVATE_TEXTS_SQL.format(column="expression")
        sql = f"FROM selected_rows WHERE expression NOT IN ({private_texts})"
    elif view.has_column("wording"):
        private_texts = _PRIVATE_TEXTS_SQL.format(column="wording")
        wording = f"CASE WHEN wording NOT IN ({private_texts}) THEN wording END"
        sql = f"SELECT * REPLACE ({wording} AS wording) FROM selected_rows"
    elif view.has_column("fillers"):
        sql = f"SELECT * REPLACE ({_PUBLIC_FILLERS_SQL} AS fillers) FROM selected_rows"
    elif view.name == "corrections":
        texts = (_REDACTED_TEXT_SQL.format(column=column) for column in ("condition", "note"))
        sql = f"{_UNATTESTED_WORDS_SQL} SELECT * REPLACE ({', '.join(texts)}) FROM selected_rows"
    else:
        return query
    return f"WITH selected_rows AS MATERIALIZED ({query}) {sql}"


def has_address(name: str) -> bool:
    """Return whether `name`, of a document or a subcorpus, has an e-mail address or a URL."""
    return bool(_ADDRESS_IN_NAME.search(name))
