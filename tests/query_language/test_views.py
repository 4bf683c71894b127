"""Tests of the views and statistics that queries are compiled against."""

import duckdb
import pytest
from scipy.stats import binom

from subcatdb import query, sql
from subcatdb.storage.views import SCHEMA_DIRECTORY
from tests.support.lexicons import build_lexicon, make_tagged_sentence


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT view_name AS name, comment FROM duckdb_views() WHERE NOT internal",
        "SELECT table_name || '.' || column_name AS name, comment FROM duckdb_columns() "
        "WHERE NOT internal AND schema_name = 'main'",
    ],
    ids=["views", "columns"],
)
def test_public_schema_has_comments(lexicon_path, statement):
    result = sql(statement, lexicon_path)
    assert len(result) > 0
    assert [row["name"] for row in result if not row["comment"]] == []


def test_significance_filter_rejects_rare_frames(lexicon_path):
    result = sql("SELECT frame, significant FROM lexicon WHERE lemma = 'warten'", lexicon_path)
    assert dict(result.rows) == {"np:auf": True, "np:in": False, "na": False}


def test_binomial_tail_equals_scipy():
    cases = [(1, 1, 0.3), (3, 10, 0.1), (1, 5000, 0.2), (230, 100_000, 0.002), (40, 40, 0.25)]
    script = (SCHEMA_DIRECTORY / "summaries" / "frames.sql").read_text(encoding="utf-8")
    with duckdb.connect() as connection:
        connection.execute(connection.extract_statements(script)[0])
        for success_count, trial_count, rate in cases:
            ((probability,),) = connection.execute(
                "SELECT binomial_tail(?::DOUBLE, ?::DOUBLE, ?)", [success_count, trial_count, rate]
            ).fetchall()
            expected = binom.sf(success_count - 1, trial_count, rate)
            assert probability == pytest.approx(expected, rel=1e-6)


def test_mostly_reflexive_expression_includes_sich(tmp_path):
    sentences = [
        *3 * [make_tagged_sentence("machen", "nar", "r=sich", "a=Sorgen")],
        make_tagged_sentence("machen", "nad", "d=er", "a=Sorgen"),
        *3 * [make_tagged_sentence("machen", "na", "a=Spaß")],
        *2 * [make_tagged_sentence("machen", "nar", "r=sich", "a=Spaß")],
        *3 * [make_tagged_sentence("machen", "npr:auf.acc", "r=sich", "p:auf.acc=Weg")],
    ]
    path = build_lexicon(tmp_path / "lexicon.duckdb", news=sentences)
    expressions = query("expressions", path)["expression"]
    assert sorted(expressions) == ["Spaß machen", "sich Sorgen machen", "sich auf Weg machen"]
