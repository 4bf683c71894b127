import os
import sys
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli import progress
from subcatdb.cli.main import main
from subcatdb.errors import DatabaseError
from subcatdb.output.writers import OutputFormat
from subcatdb.pipeline.conflicts import ChangedDocumentError
from subcatdb.pipeline.verbless import NoVerbError
from subcatdb.tagging import TAGGER_VERSION
from tests.support.contents import assert_counts_are_exact, query_rows, read_contents
from tests.support.corpora import write_file

WARTEN_SENTENCE = "Anna wartet auf den Bus.\n"
GEBEN_SENTENCE = "Er gibt dem Kind ein Buch.\n"
TREEBANK_WITH_INVALID_HEAD = """\
# text = Er schläft.
1	Er	er	PRON	PPER	Case=Nom	2	nsubj	_	_
2	schläft	schlafen	VERB	VVFIN	VerbForm=Fin	0	root	_	SpaceAfter=No
3	.	.	PUNCT	$.	_	2	punct	_	_

1	Sie	sie	PRON	PPER	Case=Nom	7	nsubj	_	_
2	lacht	lachen	VERB	VVFIN	VerbForm=Fin	0	root	_	_

"""


def run_command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.stderr
    return result


def read_verb_counts(lexicon_path):
    return dict(query_rows(lexicon_path, "SELECT lemma, count FROM verbs"))


def test_ingest_stores_text_and_treebank_with_provenance(tmp_path, lexicon_path):
    text_path = write_file(tmp_path / "a.txt", WARTEN_SENTENCE + "\n" + GEBEN_SENTENCE)
    treebank_path = write_file(tmp_path / "b.conllu", TREEBANK_WITH_INVALID_HEAD)
    summary = subcatdb.ingest([text_path, treebank_path], lexicon_path, "mixed")
    assert (summary.documents, summary.tokens, summary.sentences) == (2, 16, 3)
    assert summary.skipped.counts == {"head out of range": 1}
    assert f"Skipped 1 sentence (head out of range): {treebank_path}:6" in summary.notes
    instances_sql = (
        "SELECT instances.corpus, line, lemma, frame "
        "FROM instances JOIN sentences USING (sentence_id) ORDER BY instance_id"
    )
    assert query_rows(lexicon_path, instances_sql) == [
        ("mixed", 1, "warten", "np:auf"),
        ("mixed", 3, "geben", "nad"),
        ("mixed", 1, "schlafen", "n"),
    ]
    documents_sql = "SELECT input_format, parser, tagger_version, complete FROM documents"
    assert query_rows(lexicon_path, documents_sql) == [
        ("text", "builtin", TAGGER_VERSION, True),
        ("conllu", None, TAGGER_VERSION, True),
    ]
    assert "mixes" in "".join(subcatdb.info(lexicon_path).notes)
    assert sorted(tmp_path.iterdir()) == [text_path, treebank_path, lexicon_path]


def test_ingest_replaces_changed_file_only_on_request(tmp_path, lexicon_path):
    path = write_file(tmp_path / "a.txt", WARTEN_SENTENCE)
    subcatdb.ingest(path, lexicon_path)
    write_file(path, GEBEN_SENTENCE)
    with pytest.raises(ChangedDocumentError):
        subcatdb.ingest(path, lexicon_path)
    assert read_verb_counts(lexicon_path) == {"warten": 1}
    summary = subcatdb.ingest(path, lexicon_path, if_changed="replace")
    assert summary.notes == [f"Replaced the old version of {path}."]
    assert read_verb_counts(lexicon_path) == {"geben": 1}
    assert b"Anna" not in lexicon_path.read_bytes()
    subcatdb.remove(path, lexicon_path)
    assert read_verb_counts(lexicon_path) == {}


def test_ingest_stores_other_files_before_reporting_verbless_file(tmp_path, lexicon_path):
    verbless_path = write_file(tmp_path / "texts" / "a.txt", "Der Bus und das Kind.\n")
    other_path = write_file(tmp_path / "texts" / "b.txt", WARTEN_SENTENCE)
    with pytest.raises(NoVerbError, match="read as text"):
        subcatdb.ingest(verbless_path, lexicon_path)
    assert not lexicon_path.exists()
    with pytest.raises(NoVerbError) as exception_info:
        subcatdb.ingest([verbless_path, other_path], lexicon_path)
    assert exception_info.value.name == str(verbless_path)
    assert query_rows(lexicon_path, "SELECT document FROM sentences") == [(str(other_path),)]
    summary = subcatdb.ingest(verbless_path.parent, lexicon_path)
    assert "read as text" in dict(summary.passed_over)[str(verbless_path)]
    assert query_rows(lexicon_path, "SELECT document FROM documents") == [(str(other_path),)]


def test_tag_rejects_verbless_file_only_if_no_file_has_verb(tmp_path):
    verbless_path = write_file(tmp_path / "a.txt", "Der Bus und das Kind.\n")
    with pytest.raises(NoVerbError, match="read as text"):
        subcatdb.tag(verbless_path)
    result = subcatdb.tag([verbless_path, write_file(tmp_path / "b.txt", WARTEN_SENTENCE)])
    assert result["lemma"] == ["warten"]
    assert str(verbless_path) in result.notes[0]


def test_ingest_skips_saved_command_output(tmp_path, lexicon_path):
    text_path = write_file(tmp_path / "texts" / "a.txt", GEBEN_SENTENCE)
    subcatdb.ingest(text_path, lexicon_path)
    commands = [("query", "examples of geben", "--db", lexicon_path), ("tag", text_path)]
    for output_format in OutputFormat:
        for arguments in commands:
            output = run_command(*arguments, "--format", output_format).stdout
            write_file(text_path.with_name(f"{arguments[0]}.{output_format}"), output)
    summary = subcatdb.ingest(text_path.parent, lexicon_path)
    assert summary.documents == 0
    assert len(summary.passed_over) == len(list(text_path.parent.iterdir()))


def test_ingest_result_is_independent_of_jobs(corpus_directory, expected_contents, lexicon_path):
    subcatdb.ingest(corpus_directory, lexicon_path, jobs=2)
    assert read_contents(lexicon_path) == expected_contents


def test_dedupe_keeps_first_copy_of_each_sentence(
    corpus_directory, expected_contents, lexicon_path
):
    summary = subcatdb.ingest(corpus_directory, lexicon_path, dedupe=True, jobs=1)
    all_rows = expected_contents["sentences"]
    first_rows_by_text = {row[-1]: row for row in reversed(all_rows)}
    assert read_contents(lexicon_path)["sentences"] == sorted(first_rows_by_text.values())
    assert (
        summary.skipped.counts["repeated sentence"] == len(all_rows) - len(first_rows_by_text) > 0
    )
    assert_counts_are_exact(lexicon_path)


def test_merge_of_deduplicated_parts_equals_single_ingest(corpus_directory, tmp_path, lexicon_path):
    paths = sorted(corpus_directory.iterdir())
    subcatdb.ingest(paths, lexicon_path, dedupe=True, jobs=1)
    input_paths_by_part = {tmp_path / "a.duckdb": paths[:3], tmp_path / "b.duckdb": paths[2:]}
    for part_path, input_paths in input_paths_by_part.items():
        subcatdb.ingest(input_paths, part_path, dedupe=True, jobs=1)
    subcatdb.merge(list(input_paths_by_part), tmp_path / "merged.duckdb")
    merged_contents = read_contents(tmp_path / "merged.duckdb", include_ids=False)
    assert merged_contents == read_contents(lexicon_path, include_ids=False)


def test_ingest_command_logs_progress_without_terminal(corpus_directory, lexicon_path, monkeypatch):
    monkeypatch.setattr(progress, "FIRST_LOG_DELAY_SECONDS", 0)
    monkeypatch.setattr(progress, "LOG_INTERVAL_SECONDS", 0)
    log = run_command("ingest", corpus_directory, "--jobs", 1, "--db", lexicon_path).stderr
    assert "tokens/s, 0:00:0" in log
    assert "Ingesting 100%" in log


def test_corpus_column_gives_one_document_per_value_also_when_table_grows(tmp_path, lexicon_path):
    rows = "Jahr;Text\n2020;Er lacht.\n2021;Sie weint.\n2020;Er singt.\n;Es regnet.\n"
    path = write_file(tmp_path / "a.csv", rows)
    options = ("--corpus-column", "jahr", "--text-column", "2", "--corpus", "undated")
    run_command("ingest", path, *options, "--db", lexicon_path)
    write_file(path, rows + "2022;Wir essen.\n2021;Wir trinken.\n")
    run_command("ingest", path, *options, "--db", lexicon_path)
    sql = "SELECT corpus, list(line ORDER BY line) FROM sentences GROUP BY ALL ORDER BY ALL"
    expected_rows = [("2020", [2, 4]), ("2021", [3, 7]), ("2022", [6]), ("undated", [5])]
    assert query_rows(lexicon_path, sql) == expected_rows
    subcatdb.remove("2020", lexicon_path)
    assert read_verb_counts(lexicon_path) == {"weinen": 1, "regnen": 1, "essen": 1, "trinken": 1}


def test_archive_is_ingested_and_removed_like_directory(tmp_path, lexicon_path):
    with ZipFile(tmp_path / "texts.zip", "w") as archive:
        archive.writestr("a.txt", WARTEN_SENTENCE)
        archive.writestr("more/b.txt", GEBEN_SENTENCE)
    assert subcatdb.ingest(tmp_path / "texts.zip", lexicon_path).documents == 2
    assert len(subcatdb.remove(tmp_path / "texts.zip", lexicon_path)) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems reject such names")
def test_commands_work_in_directory_whose_name_is_not_utf8(tmp_path, monkeypatch):
    path = write_file(tmp_path / os.fsdecode(b"B\xfccher") / "a.txt", WARTEN_SENTENCE)
    with pytest.raises(DatabaseError, match="not UTF-8"):
        subcatdb.ingest(path, path.with_name("lexicon.duckdb"))
    monkeypatch.chdir(path.parent)
    run_command("ingest", path)
    assert "warten" in run_command("tag", path, "--format", "csv").stdout
    assert "np:auf" in run_command("query", "frames of warten").stdout
    assert len(subcatdb.remove(path)) == 1
