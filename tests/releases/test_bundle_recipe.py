import shutil

import subcatdb
from build.models.bundle_lexicon import ASSIGN_GENRES_SQL
from subcatdb.storage.database import Database


def test_genre_assignment_keeps_patterns(lexicon_path, tmp_path):
    copy_path = tmp_path / "copy.duckdb"
    shutil.copy(lexicon_path, copy_path)
    with Database(copy_path).transaction() as connection:
        connection.execute("UPDATE store.documents SET document = 'texts/law-' || document")
        connection.execute(ASSIGN_GENRES_SQL)
    assert subcatdb.sql("SELECT DISTINCT corpus FROM patterns", copy_path).rows == [("law",)]
    sql = "FROM valency ORDER BY ALL"
    assert subcatdb.sql(sql, copy_path).rows == subcatdb.sql(sql, lexicon_path).rows
