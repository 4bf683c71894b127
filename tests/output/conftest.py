from tests.support.query_fixtures import analysed_path, counts_only_path, lexicon_path  # noqa: F401
