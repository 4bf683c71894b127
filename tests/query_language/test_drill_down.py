import pytest

from subcatdb import query
from subcatdb.query_language.drill_down import build_examples_query
from subcatdb.query_language.parser import parse_query
from tests.support.query_fixtures import SAMPLE_QUERIES

COUNT_QUERIES = [text for text in SAMPLE_QUERIES if not text.startswith(("examples", "compare"))]


@pytest.mark.parametrize("text", ["warten", *COUNT_QUERIES])
def test_build_examples_query_selects_counted_instances(lexicon_path, text):
    result = query(text, lexicon_path)
    for row in (result[0], result[-1]):
        examples_query = build_examples_query(parse_query(text), row)
        assert len(query(f"{examples_query} limit all", lexicon_path)) == row["count"]


def test_build_examples_query_keeps_both_corpora_of_comparison():
    parsed_query = parse_query("compare geben in news, fiction")
    assert build_examples_query(parsed_query, {"frame": "nad"}) == (
        "examples of geben where corpus in (news, fiction) and frame = nad"
    )
