import csv

import pytest

from subcatdb.errors import InputError
from subcatdb.output.writers import OutputFormat, write_rows
from subcatdb.training.gold import GoldInstance, read_gold_sentences
from tests.support.corrections import NEWS, read_frames, read_state
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def save_examples(lexicon, path, cells_by_id, columns=None, **dialect):
    """Save all examples, and set `cells_by_id` as a spreadsheet would."""
    examples = lexicon.query("examples")
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows(examples.columns, examples.rows, OutputFormat.CSV, file)
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row | cells_by_id.get(int(row["instance_id"]), {}) for row in csv.DictReader(file)]
    columns = columns or [*examples.columns, "reject", "note"]
    with path.open("w", encoding=dialect.pop("encoding", "utf-8"), newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore", **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"encoding": "cp1252", "delimiter": ";"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"columns": ["instance_id", "lemma", "frame", "sense", "reject", "note"]},
    ],
)
def test_edited_sheet_is_one_correction(lexicon, tmp_path, options):
    cells_by_id = {
        1: {"lemma": "denken"},
        2: {"frame": "nd", "note": "a dative"},
        4: {"sense": "aushändigen"},
        6: {"reject": "x"},
    }
    path = save_examples(lexicon, tmp_path / "edited.csv", cells_by_id, **options)
    lexicon.apply_corrections(path)
    (correction,) = lexicon.list_corrections()
    assert sorted(correction["changes"].split(", ")) == [
        *("frame=nd", "lemma=denken", "reject", "sense=aushändigen")
    ]
    assert (correction["note"], correction["instances"]) == ("a dative", 4)
    assert lexicon.apply_corrections(path).rows == []


def test_unedited_cells_do_not_revert_a_later_correction(lexicon, tmp_path):
    path = save_examples(lexicon, tmp_path / "edited.csv", {2: {"sense": "beistehen"}})
    lexicon.correct_instances("instance_id = 2", frame="nd")
    assert lexicon.apply_corrections(path)["field"] == ["sense"]
    assert read_frames(lexicon.path, "helfen") == ["nd", "nd", "n"]


def test_sheet_applies_after_the_ids_have_changed(lexicon, tmp_path):
    path = save_examples(lexicon, tmp_path / "edited.csv", {2: {"frame": "nd"}})
    other_path = build_lexicon(tmp_path / "reversed.duckdb", news=NEWS[::-1])
    other_path.replace(lexicon.path)
    lexicon.apply_corrections(path)
    assert read_frames(lexicon.path, "helfen") == ["nd", "nd"]


@pytest.mark.parametrize(
    ("cells", "columns", "message"),
    [
        ({"frame": "nonsense"}, None, r"line \d: Invalid frame"),
        ({"lemma": ""}, None, "Only a sense can be empty"),
        ({"reject": "maybe"}, None, "reject must be"),
        ({"instance_id": "4"}, None, "does not belong"),
        ({"frame": "n", "text": "Anders."}, None, "text is not that"),
        ({"instance_id": "99"}, ["instance_id", "frame"], "no instance 99"),
        ({"instance_id": "2", "frame": "n"}, ["instance_id", "frame"], "differently"),
        ({}, ["lemma", "frame"], "no column instance_id"),
        ({}, ["instance_id", "text"], "no column lemma"),
    ],
)
def test_invalid_row_refuses_the_whole_sheet(lexicon, tmp_path, cells, columns, message):
    path = save_examples(lexicon, tmp_path / "edited.csv", {2: {"frame": "nd"}, 3: cells}, columns)
    with pytest.raises(InputError, match=message):
        lexicon.apply_corrections(path)
    assert lexicon.list_corrections().rows == []


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_saved_corrections_reproduce_the_lexicon(lexicon, other_lexicon, tmp_path, suffix):
    lexicon.correct_instances("lemma = helfen", pattern="-", sense="=1", note='"so", =sic')
    lexicon.correct_instances("lemma = gedenken", lemma="ausdenken")
    lexicon.reject_instances("lemma = trinken")
    path = tmp_path / f"corrections{suffix}"
    lexicon.save_corrections(path)
    assert "Dort" not in path.read_text(encoding="utf-8")
    other_lexicon.apply_corrections(path)
    assert read_state(other_lexicon.path) == read_state(lexicon.path)
    assert other_lexicon.apply_corrections(path).rows == []
    assert other_lexicon.list_corrections().rows == lexicon.list_corrections().rows
    with pytest.raises(InputError, match="exists"):
        lexicon.save_corrections(path)


def test_saved_corrections_apply_despite_other_spacing_and_punctuation(lexicon, tmp_path):
    lexicon.correct_instances("filler a in (Brief, Wein)", frame="nd")
    lexicon.save_corrections(tmp_path / "corrections.tsv")
    texts = ["„ Ich will den Brief heute aufgeben . “", "Ich will den Brief morgen aufgeben."]
    sentences = [make_tagged_sentence("auf|geben", "n", text=text) for text in texts]
    build_lexicon(tmp_path / "tokenised.duckdb", news=sentences).replace(lexicon.path)
    result = lexicon.apply_corrections(tmp_path / "corrections.tsv")
    assert read_frames(lexicon.path, "aufgeben") == ["n", "nd"]
    assert "lacks 1 corrected instance" in result.notes[0]


@pytest.mark.parametrize("suffix", [".tsv", ".csv"])
def test_gold_file_has_the_corrected_sentences(lexicon, tmp_path, suffix):
    text = '"Wer wagt, gewinnt", sagt man.'
    wagen, gewinnen = (
        make_tagged_sentence(lemma, "n", text=text, start=start, end=start + 4)
        for lemma, start in (("wagen", 5), ("gewinnen", 11))
    )
    sentence = wagen._replace(instances=[*wagen.instances, *gewinnen.instances])
    build_lexicon(lexicon.path, proverbs=[sentence, sentence])
    lexicon.correct_instances("lemma in (warten, wagen)", frame="np:auf.acc")
    lexicon.reject_instances("lemma = trinken")
    lexicon.correct_instances("lemma = helfen", sense="beistehen")
    lexicon.save_gold(tmp_path / f"gold{suffix}")
    gold = read_gold_sentences(tmp_path / f"gold{suffix}")
    assert {sentence.text: sentence.instances for sentence in gold} == {
        NEWS[5].text: [GoldInstance(("warten",), ("np:auf",))],
        "Dort trinken Wein.": [],
        text: [GoldInstance(("wagen",), ("np:auf",)), GoldInstance(("gewinnen",), ("n",), True)],
    }
    assert len(gold) == 3
