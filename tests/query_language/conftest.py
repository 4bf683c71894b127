from tests.query_language.lexicons import analysed, counts_only, db  # noqa: F401
