import pytest

import subcatdb
from build.docs.tutorial import (
    PAGE_PATH,
    QUERY_WITH_OUTPUT,
    SAMPLE_PATH,
    render_query_output,
    update_outputs,
)

PAGE = PAGE_PATH.read_text(encoding="utf-8")
OUTPUTS_BY_QUERY = dict(QUERY_WITH_OUTPUT.findall(PAGE))


@pytest.fixture(scope="module")
def sample_lexicon_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("tutorial") / "lexicon.duckdb"
    subcatdb.ingest(SAMPLE_PATH, db=path)
    return path


def test_every_output_block_follows_a_query():
    assert len(OUTPUTS_BY_QUERY) == PAGE.count("```text") > 0


@pytest.mark.parametrize("query_text", OUTPUTS_BY_QUERY)
def test_output_block_equals_query_output(sample_lexicon_path, query_text):
    assert render_query_output(query_text, sample_lexicon_path) == OUTPUTS_BY_QUERY[query_text], (
        "Run `python -m build.docs.tutorial`, and check that the prose still fits the outputs."
    )


def test_update_outputs_restores_outdated_block(sample_lexicon_path):
    outdated_page = PAGE.replace(next(iter(OUTPUTS_BY_QUERY.values())), "outdated")
    assert update_outputs(outdated_page, sample_lexicon_path) == PAGE != outdated_page
