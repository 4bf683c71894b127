import csv
import json
import shutil
import subprocess
import sys
from hashlib import sha256

import pyarrow.parquet
import pytest
import yaml
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.storage.database import Database
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.releases import FULL_OPTIONS, SPREADSHEET_FORMULA, read_files

WEBSITE_OPTIONS = {"form": "html", "sentences": True}


def read_parquet(package_path, view_name):
    return pyarrow.parquet.read_table(package_path / "parquet" / f"{view_name}.parquet").to_pylist()


def read_csv_column(package_path, view_name, column):
    with (package_path / "csv" / f"{view_name}.csv").open(encoding="utf-8", newline="") as file:
        return {row[column] for row in csv.DictReader(file)}


def read_descriptor(package_path):
    return json.loads((package_path / "datapackage.json").read_text(encoding="utf-8"))


def read_citation(release_path):
    return yaml.safe_load((release_path / "CITATION.cff").read_text(encoding="utf-8"))


def read_lemmas(release_path):
    return subcatdb.sql("SELECT lemma FROM verbs ORDER BY lemma", release_path).column("lemma")


def has_text(directory, text):
    return any(text.encode() in content for content in read_files(directory).values())


def run_frictionless(package_path):
    command = [sys.executable, "-m", "frictionless", "validate", "--json", "datapackage.json"]
    report = json.loads(subprocess.run(command, cwd=package_path, capture_output=True).stdout)
    return report["errors"] + [error for task in report["tasks"] for error in task["errors"]]


def test_package_passes_frictionless_validation(get_release):
    assert run_frictionless(get_release(**FULL_OPTIONS)) == []


def test_modified_package_fails_frictionless_validation(package_path, tmp_path):
    copy_path = shutil.copytree(package_path, tmp_path / "copy")
    (copy_path / "parquet" / "verbs.parquet").write_bytes(b"other")
    assert {error["type"] for error in run_frictionless(copy_path)} == {"hash-count", "byte-count"}


@pytest.mark.parametrize("options", [FULL_OPTIONS, WEBSITE_OPTIONS, {"form": "cldf"}])
def test_export_is_reproducible(get_release, lexicon_path, tmp_path, options):
    copy_path = shutil.copy(lexicon_path, tmp_path / "copy.duckdb")
    subcatdb.export(tmp_path / "release", copy_path, **options)
    assert read_files(tmp_path / "release") == read_files(get_release(**options))


def test_listing_orders_frames_by_count(package_path):
    lines = (package_path / "lexicon.txt").read_text(encoding="utf-8").splitlines()
    assert lines[-2:] == ["trinken\tna (45), n (9)", "warten\tnp:auf (30), na (1)"]


def test_min_count_applies_to_every_table(package_path):
    assert read_lemmas(package_path) == ["anlächeln", "gießen", "lächeln", "trinken", "warten"]
    assert not has_text(package_path, "rudern")
    clusters = read_parquet(package_path, "clusters")
    assert [row["lemma"] for row in clusters] == ["anlächeln", "lächeln"]
    assert read_parquet(package_path, "compositionality")[0]["score"] == 0.75


@pytest.mark.parametrize(
    ("default_options", "sentence_options"),
    [({}, FULL_OPTIONS), ({"form": "html"}, WEBSITE_OPTIONS)],
)
def test_export_omits_sentences_by_default(get_release, default_options, sentence_options):
    assert not has_text(get_release(**default_options), "auf den Bus")
    assert has_text(get_release(**sentence_options), "auf den Bus")


def test_duckdb_export_omits_sentences_by_default(get_release):
    view_names = subcatdb.sql("SHOW TABLES", get_release(form="duckdb")).column("name")
    assert "verbs" in view_names
    assert "sentences" not in view_names


def test_query_and_significant_filter_frames_and_sentences(get_release):
    release_path = get_release(query="verbs where pp = auf", significant=True, sentences=True)
    [row] = read_parquet(release_path, "lexicon")
    assert (row["lemma"], row["frame"], row["probability"]) == ("warten", "np:auf", 30 / 31)
    assert {row["frame"] for row in read_parquet(release_path, "patterns")} == {"np:auf"}
    assert len(read_parquet(release_path, "sentences")) == 30
    assert len(read_parquet(release_path, "instances")) == 30
    assert len(read_parquet(release_path, "complements")) == 60


def test_compact_package_prunes_fillers_and_rounds_probabilities(get_release):
    release_path = get_release(compact=True, max_fillers=1)
    fillers = [row for row in read_parquet(release_path, "fillers") if row["lemma"] == "trinken"]
    assert [(row["head"], row["probability"]) for row in fillers] == [("Kaffee", 0.889), ("sie", 1)]
    assert not (release_path / "csv").exists()


def test_formulas_are_escaped_in_csv_but_not_in_parquet(get_release):
    release_path = get_release(**FULL_OPTIONS)
    assert f"'{SPREADSHEET_FORMULA}" in read_csv_column(release_path, "fillers", "head")
    assert '\'-- "Trinken",\nsagt sie; ' in read_csv_column(release_path, "sentences", "text")
    assert SPREADSHEET_FORMULA in {row["head"] for row in read_parquet(release_path, "fillers")}


def test_formula_after_other_delimiter_is_escaped_in_csv(tmp_path):
    sentences = [make_tagged_sentence("sehen", "na", "a=Hund;=2+2")] * 6
    subcatdb.export(tmp_path / "release", build_lexicon(tmp_path / "a.duckdb", news=sentences))
    assert read_csv_column(tmp_path / "release", "fillers", "head") == {"Hund;'=2+2"}


def test_card_contains_metadata_and_checksums(get_release):
    release_path = get_release(**FULL_OPTIONS)
    card = (release_path / "README.md").read_text(encoding="utf-8")
    checksum = sha256((release_path / "csv" / "verbs.csv").read_bytes()).hexdigest()
    for expected in ("Version 1.10", "CC-BY-SA-4.0", "A corpus", "news.txt", "ward", r"\<b\>"):
        assert expected in card
    assert checksum in card
    assert f"{checksum}  csv/verbs.csv\n" in (release_path / "SHA256SUMS").read_text()


def test_citation_contains_metadata(get_release):
    citation = read_citation(get_release(**FULL_OPTIONS))
    assert (citation["title"], citation["version"]) == (FULL_OPTIONS["title"], "1.10")
    assert citation["license"] == "CC-BY-SA-4.0"
    assert citation["authors"] == [
        {"family-names": "Muster", "given-names": "Erika"},
        {"name": "A group: #1"},
    ]


def test_export_has_no_default_licence(package_path):
    assert "licenses" not in read_descriptor(package_path)
    assert "license" not in read_citation(package_path)


def test_export_of_release_inherits_metadata_and_scope(get_release, tmp_path):
    target = tmp_path / "subset"
    result = subcatdb.export(target, get_release(**FULL_OPTIONS), query="warten", min_count=1)
    descriptor = read_descriptor(target)
    assert descriptor["licenses"][0]["name"] == "CC-BY-SA-4.0"
    assert descriptor["sources"] == [{"title": "A corpus"}]
    assert descriptor["subcatdb"]["min_count"] == 6
    assert {"skips", "sentences"} <= set(descriptor["subcatdb"]["omitted"])
    assert ("verbs", 1) in result.rows


def test_export_of_filtered_release_keeps_its_words(get_release, tmp_path):
    subcatdb.export(tmp_path / "subset", get_release(max_fillers=1), compact=True)
    expected = read_parquet(get_release(compact=True, max_fillers=1), "fillers")
    assert read_parquet(tmp_path / "subset", "fillers") == expected


def test_export_rejects_sentences_from_release_without_them(package_path, tmp_path):
    with pytest.raises(InputError) as raised:
        subcatdb.export(tmp_path / "release", package_path, sentences=True)
    assert Parameter("sentences", True) in raised.value.message.parts


def test_export_strips_directories_from_paths(lexicon_path, tmp_path):
    copy_path = shutil.copy(lexicon_path, tmp_path / "copy.duckdb")
    with Database(copy_path).write() as connection:
        connection.execute(
            r"""UPDATE store.documents SET path = '/home/secret/a.txt', document = CASE corpus
                WHEN 'news' THEN '/home/secret/a.txt' ELSE 'C:\Users\secret\a.txt' END"""
        )
        parameters = {"gold": ["../my secret/gold.tsv"], "query": "verbs of /an.*/"}
        connection.execute("UPDATE store.runs SET parameters = ?", [json.dumps(parameters)])
    target = tmp_path / "release"
    subcatdb.export(target, copy_path, sentences=True)
    assert not has_text(target, "secret")
    assert not has_text(target, str(tmp_path))
    for view_name in ("documents", "sentences"):
        assert {row["document"] for row in read_parquet(target, view_name)} == {
            "a.txt",
            "a.txt (2)",
        }
    exported_parameters = json.loads(read_parquet(target, "runs")[0]["parameters"])
    assert exported_parameters == {"gold": ["gold.tsv"], "query": "verbs of /an.*/"}


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"form": "pdf"}, Parameter("form")),
        ({"licence": "proprietary"}, Parameter("licence")),
        ({"licence": "Apache-2.0+"}, Parameter("licence")),
        ({"min_count": -1}, Parameter("min_count")),
        ({"min_count": 1000}, Parameter("min_count")),
        ({"max_fillers": 0}, Parameter("max_fillers")),
        ({"query": "verbs where voice = passive and pp = auf"}, Parameter("query")),
        ({"form": "html", "compact": True}, Parameter("compact", True)),
    ],
)
def test_invalid_option_is_named_and_writes_nothing(lexicon_path, tmp_path, options, parameter):
    with pytest.raises(InputError) as raised:
        subcatdb.export(tmp_path / "release", lexicon_path, **options)
    assert parameter in raised.value.message.parts
    assert list(tmp_path.iterdir()) == []


def test_invalid_query_writes_nothing(lexicon_path, tmp_path):
    with pytest.raises(InvalidQueryError):
        subcatdb.export(tmp_path / "release", lexicon_path, query="verbs where")
    assert list(tmp_path.iterdir()) == []


def test_export_rejects_empty_lexicon(tmp_path):
    empty_path = build_lexicon(tmp_path / "empty.duckdb")
    with pytest.raises(InputError, match="empty.duckdb has no verbs"):
        subcatdb.export(tmp_path / "release", empty_path)


@pytest.mark.parametrize(("name", "hint"), [("site.html", "form='html'"), ("verbs.CSV", "as CSV")])
def test_export_rejects_unsupported_target_suffix(lexicon_path, tmp_path, name, hint):
    with pytest.raises(InputError, match=f"got {name}.*{hint}"):
        subcatdb.export(tmp_path / name, lexicon_path)
    assert list(tmp_path.iterdir()) == []


def test_export_command_writes_single_file_and_reports_excluded_verbs(tmp_path):
    sentences = [make_tagged_sentence("gehen", "n")] * 6 + [make_tagged_sentence("eilen", "n")]
    source_path = build_lexicon(tmp_path / "source.duckdb", news=sentences)
    target = tmp_path / "output" / "verbs.duckdb"
    result = CliRunner().invoke(
        main, ["export", str(target), f"--db={source_path}", "--format=tsv"]
    )
    assert "verbs\t1\n" in result.stdout
    assert "Left out: 1 verb seen fewer than 6 times (--min-count)." in result.stderr
    assert list(target.parent.iterdir()) == [target]
    assert read_lemmas(target) == ["gehen"]


@pytest.mark.parametrize(("corpus", "expected"), [("default", ""), ("news", "news")])
def test_website_cites_only_named_corpora(tmp_path, corpus, expected):
    sentences = [make_tagged_sentence("warten", "n")] * 6
    source_path = build_lexicon(tmp_path / "source.duckdb", **{corpus: sentences})
    result = subcatdb.export(tmp_path / "site", source_path, **WEBSITE_OPTIONS)
    script = (tmp_path / "site" / "data" / "entries-0.js").read_text(encoding="utf-8")
    [entry] = json.loads(script.partition(",")[2].removesuffix(");\n"))
    example = entry["patterns"][0]["example"]
    assert (example["text"], example["corpus"]) == ("Dort warten.", expected)
    assert "index.html" in result.notes[-1]
