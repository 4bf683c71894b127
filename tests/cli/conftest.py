from tests.support.query_fixtures import lexicon_path  # noqa: F401
