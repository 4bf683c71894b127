import json

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import DatabaseError
from subcatdb.storage.database import Database


def test_info_command_lists_corpora(template_path):
    result = CliRunner().invoke(main, ["info", "--db", template_path, "--format", "json"])
    instance_counts = [(row["corpus"], row["instances"]) for row in json.loads(result.stdout)]
    assert instance_counts == [("news", 2), ("tales", 2)]
    assert result.stderr == "3 verbs in 4 instances.\n"


def test_info_lists_documents(template_path):
    result = subcatdb.info(template_path, documents=True)
    assert result.column("document") == ["news.txt", "tales.txt"]


@pytest.mark.parametrize(("output_format", "has_checksum"), [("table", False), ("tsv", True)])
def test_info_command_hides_checksums_in_tables(template_path, output_format, has_checksum):
    arguments = ["info", "--documents", "--db", template_path, "--format", output_format]
    result = CliRunner().invoke(main, arguments)
    assert "news.txt" in result.stdout
    assert ("checksum" in result.stdout) == has_checksum


def test_info_warns_about_mixed_analyses(lexicon_path):
    with Database(lexicon_path).write() as connection:
        connection.execute(
            "UPDATE store.documents "
            "SET parser = 'spacy', model = 'md', tagger_version = document_id"
        )
    result = subcatdb.info(lexicon_path)
    assert result.column("analysis") == ["spacy md, tagger 1", "spacy md, tagger 2"]
    assert result.notes[-2:] == [
        "  spacy md, tagger 2: 1 document",
        "  spacy md, tagger 1: 1 document",
    ]


def test_info_warns_about_incomplete_documents(lexicon_path):
    with Database(lexicon_path).write() as connection:
        connection.execute("UPDATE store.documents SET size = 2 WHERE corpus = 'tales'")
    note = subcatdb.info(lexicon_path).notes[-1]
    assert note.startswith("Unfinished: 1 document, such as tales.txt")


def test_info_does_not_need_sentence_views(lexicon_path):
    with Database(lexicon_path).write() as connection:
        for view_name in ("sentences", "instances", "complements", "skips"):
            connection.execute(f"DROP VIEW {view_name}; DROP TABLE store.{view_name}")
    result = subcatdb.info(lexicon_path)
    assert result.column("instances") == [2, 2]
    assert "no sentences" in result.notes[1]
    with pytest.raises(DatabaseError, match="does not list its skips"):
        subcatdb.info(lexicon_path, skips=True)
