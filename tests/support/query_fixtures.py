"""The lexicons and queries shared by the tests of queries, entries and the REPL."""

import shutil

import pytest

from subcatdb.storage.database import Database
from tests.support.lexicons import build_lexicon, make_tagged_sentence

_WARTEN_TEXT = "Anna wartet auf den Bus."
_MARKUP_TEXT = "[bold]Er <b>öffnen</b> die Tür\x1b[2J."


def _repeat_sentence(count, *arguments, **options):
    return count * [make_tagged_sentence(*arguments, **options)]


NEWS_SENTENCES = [
    *_repeat_sentence(30, "geben", "nad", "n=ich", "a=Buch", "d=Kind"),
    *_repeat_sentence(40, "geben", "xa", "a=Problem"),
    *_repeat_sentence(4, "geben", "nad", "a=Rat", "d=Kind", voice="passive"),
    *_repeat_sentence(3, "geben", "nap:an.acc", "a=Brief", "p:an.acc=Amt"),
    *_repeat_sentence(25, "warten", "np:auf.acc", "n=Anna", "p:auf.acc=Bus", text=_WARTEN_TEXT),
    *_repeat_sentence(3, "warten", "np:auf.acc", "n=wir", "p:auf.acc=Zug", "p:in.dat=Regen"),
    *_repeat_sentence(2, "warten", "np:auf", "n=ich", "p:auf=darauf"),
    *_repeat_sentence(1, "warten", "np:in.dat", "p:in.dat=Hof"),
    *_repeat_sentence(1, "warten", "na", "a=Maschine"),
    *_repeat_sentence(20, "freuen", "npr:auf.acc", "r=sich", "p:auf.acc=Urlaub"),
    *_repeat_sentence(6, "freuen", "npr:über.acc", "r=sich", "p:über.acc=Erfolg"),
    *_repeat_sentence(9, "stellen", "nap:zu.dat", "a=Geld", "p:zu.dat=Verfügung"),
    *_repeat_sentence(3, "stellen", "nap:in.acc", "a=Vase", "p:in.acc=Zimmer"),
    *_repeat_sentence(3, "laufen", "np:in.acc", "p:in.acc=Zimmer"),
    *_repeat_sentence(20, "wohnen", "np:in.dat", "p:in.dat=Stadt"),
    *_repeat_sentence(2, "gedenken", "n", "g=Opfer"),
    *_repeat_sentence(3, "ab|geben", "nad", "a=Schlüssel", "d=Wirt"),
    *_repeat_sentence(2, "über|setzen", "n"),
    *_repeat_sentence(5, "übersetzen", "na", "a=Buch"),
]
FICTION_SENTENCES = [
    *_repeat_sentence(20, "geben", "nad", "a=Hand", "d=er"),
    *_repeat_sentence(2, "geben", "xa", "a=Kaffee"),
    *_repeat_sentence(8, "schenken", "nad", "a=Buch", "d=Kind"),
    *_repeat_sentence(6, "trinken", "na", "a=Kaffee"),
    *_repeat_sentence(2, "trinken", "na", "a=Tee", voice="passive"),
    *_repeat_sentence(2, "trinken", "nap:in.dat", "a=Buch", "p:in.dat=Traum"),
    *_repeat_sentence(9, "lächeln", "n", "n=Kind"),
    *_repeat_sentence(7, "an|lächeln", "na", "a=er"),
    *_repeat_sentence(5, "klettern", "np:auf.acc", "p:auf.acc=Baum"),
    *_repeat_sentence(2, "klettern", "np:über.acc", "p:über.acc=Zaun"),
    *_repeat_sentence(6, "steigen", "np:auf.acc", "p:auf.acc=Berg"),
    *_repeat_sentence(3, "steigen", "np:über.acc", "p:über.acc=Pass"),
    *_repeat_sentence(6, "sprechen", "np:über.acc", "p:über.acc=Not"),
    *_repeat_sentence(2, "an|sprechen", "na", "a=Thema"),
    *_repeat_sentence(4, "setzen", "nr", "r=sich"),
    *_repeat_sentence(3, "ein|setzen", "npr:für.acc", "r=sich", "p:für.acc=Frieden"),
    *_repeat_sentence(2, "öffnen", "na", "a=Tür", text=_MARKUP_TEXT),
    *_repeat_sentence(1, "sagen", "nS-dass", "S-dass=kommen"),
]

# Each has a non-empty result on `lexicon_path`.
SAMPLE_QUERIES = [
    "frames of geben, schenken",
    "frames of geben where voice = passive by corpus",
    "frames of warten by case_frame",
    "frames by base_frame, particle",
    "verbs where frame = np:auf",
    "verbs where pp = auf.acc and slot = r having count >= 20 sort share limit 10",
    "verbs where frame = nad* and not particle = ab",
    "verbs having share(frame = nad) > 10% and share(frame = nap:an) > 2%",
    "verbs where base = setzen",
    "verbs where filler a = Kaffee",
    "verbs where governs = auf and significant",
    "verbs where pp = /\\w+r/ or slot = S-*",
    "preps of /.*sprechen/",
    "preps of warten",
    "fillers a of trinken",
    "fillers p:auf of warten",
    "fillers a of trinken by voice",
    "expressions of stellen",
    "examples of freuen where pp in (auf, über) limit 5",
    "compare lächeln, anlächeln",
    "compare geben in news, fiction",
    "similar to klettern",
]

_CREATE_ANALYSES_SQL = """
CREATE OR REPLACE VIEW clusters AS
FROM (VALUES ('geben', 1, 'nad'), ('schenken', 1, 'nad'), ('warten', 2, 'np:auf'))
    v(lemma, cluster, name), (SELECT 1 AS run_id, true AS stale);
CREATE OR REPLACE VIEW entry_clusters AS FROM clusters;
CREATE OR REPLACE VIEW compositionality AS
SELECT 'anlächeln' AS lemma, 'an' AS particle, 'lächeln' AS base, 0.8::DOUBLE AS score,
    0.7::DOUBLE AS low, 0.9::DOUBLE AS high, 2 AS run_id, false AS stale;
"""
_DROP_SENTENCE_VIEWS_SQL = (
    "DROP VIEW sentences; DROP VIEW instances; DROP VIEW complements; DROP VIEW examples"
)


def copy_lexicon(path, output_directory, sql=None):
    """Copy the lexicon at `path` into `output_directory`, run `sql` on it and return its path."""
    copy_path = shutil.copy(path, output_directory / "copy.duckdb")
    if sql:
        with Database(copy_path).write() as connection:
            connection.execute(sql)
    return copy_path


@pytest.fixture(scope="session")
def lexicon_path(tmp_path_factory):
    """A lexicon with the corpora `news` and `fiction`. Tests must not modify it."""
    path = tmp_path_factory.mktemp("lexicon") / "lexicon.duckdb"
    return build_lexicon(path, news=NEWS_SENTENCES, fiction=FICTION_SENTENCES)


@pytest.fixture(scope="session")
def counts_only_path(lexicon_path, tmp_path_factory):
    """A copy without the views that a release without sentences omits."""
    directory = tmp_path_factory.mktemp("counts_only")
    return copy_lexicon(lexicon_path, directory, _DROP_SENTENCE_VIEWS_SQL)


@pytest.fixture(scope="session")
def analysed_path(lexicon_path, tmp_path_factory):
    """A copy with a stale clustering and a current compositionality score."""
    return copy_lexicon(lexicon_path, tmp_path_factory.mktemp("analysed"), _CREATE_ANALYSES_SQL)
