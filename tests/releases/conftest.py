from functools import cache

import pytest

import subcatdb
from subcatdb.storage.database import Database
from subcatdb.storage.documents import read_revision
from subcatdb.storage.runs import Membership, Run, RunKind, Score, store_run
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.releases import HTML_INJECTION, SENTENCE_WITH_MARKUP, SPREADSHEET_FORMULA


def repeat_sentence(count, *arguments, **options):
    return [make_tagged_sentence(*arguments, **options)] * count


@pytest.fixture(scope="package")
def lexicon_path(tmp_path_factory):
    """Five verbs that reach the default `min_count`, one that does not, and two stored runs."""
    path = build_lexicon(
        tmp_path_factory.mktemp("lexicon") / "full.duckdb",
        news=[
            *repeat_sentence(
                30, "warten", "np:auf.acc", "n=er", "p:auf.acc=Bus", text=SENTENCE_WITH_MARKUP
            ),
            *repeat_sentence(1, "warten", "na", "n=er", "a=Maschine"),
            *repeat_sentence(40, "trinken", "na", "n=sie", "a=Kaffee"),
            *repeat_sentence(3, "trinken", "na", f"a={SPREADSHEET_FORMULA}"),
            *repeat_sentence(2, "trinken", "na", f"a={HTML_INJECTION}"),
            *repeat_sentence(9, "trinken", "n", "n=sie", text='-- "Trinken",\nsagt sie; '),
        ],
        fiction=[
            *repeat_sentence(12, "lächeln", "n", "n=sie"),
            *repeat_sentence(6, "an|lächeln", "na", "n=sie", "a=Kind"),
            *repeat_sentence(7, "gießen", "na", "a=Blume", voice="passive"),
            *repeat_sentence(5, "rudern", "n", "n=er"),
        ],
    )
    database = Database(path)
    with database.read() as connection:
        run_fields = {"seed": 0, "whole_lexicon": True, "revision": read_revision(connection)}
    memberships = [Membership(lemma, 1, "n, na") for lemma in ("lächeln", "anlächeln", "rudern")]
    store_run(database, Run(RunKind.CLUSTER, "ward", {"k": 1}, **run_fields), memberships)
    scores = [Score("anlächeln", "an", "lächeln", score=0.75, low=0.5, high=0.9)]
    store_run(database, Run(RunKind.COMPOSITIONALITY, "lsc", {}, **run_fields), scores)
    return path


@pytest.fixture(scope="package")
def get_release(lexicon_path, tmp_path_factory):
    """A function that exports the lexicon with its options. The cached output is read-only."""

    @cache
    def export_release(**options):
        target = tmp_path_factory.mktemp("export") / "release"
        subcatdb.export(target, lexicon_path, **options)
        return target

    return export_release


@pytest.fixture
def package_path(get_release):
    return get_release()
