import csv
import io

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.pipeline.tag import TagStream
from tests.support.corpora import write_file

TEXT = "Anna wartet auf den Bus.\n\nEr gibt dem Kind ein Buch.\n"
EXPECTED_FRAMES = [(1, "warten", "np:auf"), (3, "geben", "nad")]
CONLLX_WITH_WRONG_LABEL = """\
1	Er	_	PPER	PPER	_	2	SB	_	_
2	hilft	_	VVFIN	VVFIN	_	0	--	_	_
3	dem	_	ART	ART	_	4	NK	_	_
4	Kind	_	NN	NN	_	2	OA	_	_
"""


def extract_frames(rows):
    return [(int(row["line"]), row["lemma"], row["frame"]) for row in rows]


def test_tag_gives_same_rows_for_text_file_and_stdin(tmp_path):
    path = write_file(tmp_path / "my text.txt", TEXT)
    for result in (subcatdb.tag(TEXT), subcatdb.tag(text=TEXT), subcatdb.tag(str(path))):
        assert extract_frames(result) == EXPECTED_FRAMES
    output = CliRunner().invoke(main, ["tag"], input=TEXT).stdout
    assert extract_frames(csv.DictReader(io.StringIO(output), delimiter="\t")) == EXPECTED_FRAMES
    assert CliRunner().invoke(main, ["tag", TEXT]).stdout == output.replace("stdin", "text")
    assert list(tmp_path.iterdir()) == [path]


def test_tag_returns_plain_values():
    [row] = subcatdb.tag(text="Sie ruft ihn an.", explain=True).rows
    assert set(map(type, row)) == {int, str}


@pytest.mark.parametrize("path", ["missing", "my missing.txt", "/missing/my texts"])
def test_tag_does_not_treat_missing_path_as_text(path):
    with pytest.raises(InputError, match=path):
        subcatdb.tag(path)


def test_tag_rejects_paths_together_with_text(tmp_path):
    with pytest.raises(InputError) as exception_info:
        subcatdb.tag(write_file(tmp_path / "a.txt", TEXT), text=TEXT)
    assert Parameter("text") in exception_info.value.message.parts


def test_explain_adds_complements_and_dropped_phrases(spacy_model):
    text = "Sie schläft den ganzen Tag.\nEr gibt dem Kind ein Buch."
    schlafen_row, geben_row = subcatdb.tag(text, explain=True, parser="spacy")
    assert schlafen_row["dropped"].startswith("den ganzen Tag (")
    assert geben_row["complements"] == "n = Er (sb); d = dem Kind (da); a = ein Buch (oa)"


def test_explain_lists_complements_from_network():
    (row,) = subcatdb.tag(text="Er gibt dem Kind ein Buch.", explain=True)
    assert row["complements"] == "n = Er (sb); d = dem Kind (da); a = ein Buch (oa)"


def test_tag_command_prints_main_columns_in_table():
    output = CliRunner().invoke(main, ["tag", "--text", TEXT, "--format", "table"]).stdout
    assert output.splitlines()[0].split() == ["line", "lemma", "frame", "voice", "text"]


def test_tag_reports_line_of_skipped_sentence():
    result = subcatdb.tag(text=TEXT + "\nDas ist " + "sehr " * 1500 + "lang.\n")
    assert extract_frames(result) == EXPECTED_FRAMES
    assert result.notes[0].startswith("Skipped 1 sentence (longer than")
    assert result.notes[0].endswith("text:5")


def test_tag_accepts_one_word_sentence():
    result = subcatdb.tag(text="Vorwort\n\nKomm\n")
    assert (result.column("lemma"), result.notes) == (["kommen"], [])


def test_tag_stream_yields_ingested_instances_in_batches(corpus_directory, expected_contents):
    stream = TagStream(corpus_directory, jobs=2)
    batches = list(stream.iter_batches())
    assert stream.source_count == 5
    assert len(batches) > 1
    lemma_index = stream.columns.index("lemma")
    expected_lemmas = [lemma for _, _, _, lemma, *_ in expected_contents["instances"]]
    assert [row[lemma_index] for batch in batches for row in batch] == expected_lemmas


def test_tag_reports_empty_file(tmp_path):
    path = write_file(tmp_path / "a.txt", "")
    assert subcatdb.tag(path).notes == [f"Skipped {path}: is empty"]


@pytest.mark.parametrize(
    ("text", "expected_frames"),
    [
        ("Sie laechelt ueber den Witz.", ["np:über"]),
        ("Er koennte darueber reden.", ["np:über"]),
        ("Es wird getanzt.", ["n"]),
        ("Es wird verkauft.", ["na"]),
        ("Da blitzt's und donnert.", ["x", "x"]),
    ],
)
def test_tag_finds_frames_in_raw_text(text, expected_frames):
    assert subcatdb.tag(text=text).column("frame") == expected_frames


def test_relabel_corrects_labels_of_parsed_input(tmp_path, lexicon_path):
    path = write_file(tmp_path / "parsed.conll", CONLLX_WITH_WRONG_LABEL)
    assert subcatdb.tag(path).column("frame") == ["na"]
    assert subcatdb.tag(path, relabel=True).column("frame") == ["nd"]
    subcatdb.ingest(path, lexicon_path, relabel=True)
    [row] = subcatdb.sql("SELECT frame, settings FROM lexicon, documents", db=lexicon_path)
    assert row == {"frame": "nd", "settings": '{"relabel": true}'}
