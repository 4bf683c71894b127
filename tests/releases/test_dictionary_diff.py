import openpyxl
import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import UnreadableFileError
from tests.support.lexicons import build_lexicon, make_tagged_sentence

PATTERN_TABLE = "lemma,pattern\ntrinken,n a\ntrinken,n a d\nanlächeln,n a\ngoogeln,n\n"
PATTERN_DIFFERENCES = [
    ("dictionary", "trinken", "n a d", 0),
    ("dictionary", "googeln", "n", 0),
    ("lexicon", "trinken", "n", 9),
]


def compare_text(text, db, directory, encoding="utf-8", **options):
    path = directory / "dictionary.csv"
    path.write_bytes(text.encode(encoding))
    return subcatdb.diff(path, db, **options)


def list_differences(result):
    return [row[:4] for row in result.rows]


def test_diff_lists_one_sided_patterns_with_examples(lexicon_path, tmp_path):
    result = compare_text(PATTERN_TABLE, lexicon_path, tmp_path)
    assert list_differences(result) == PATTERN_DIFFERENCES
    assert result.column("line") == [3, 5, None]
    assert result.column("verb_count") == [54, 0, 54]
    assert "Trinken" in result[2]["example"]
    assert result.notes[-1] == "The lexicon lacks 1 verb: googeln."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PATTERN_TABLE.replace("\n", "\r\n").replace(",", ";"), "utf-8-sig"),
        (PATTERN_TABLE.upper().replace(",", "\t"), "utf-16"),
        (f"Mein Wörterbuch\n\n{PATTERN_TABLE},\n", "cp1252"),
        (PATTERN_TABLE.partition("\n")[2], "utf-8"),
        ('Muster,Notiz,Verb\n"a n; n d a",oft,trinken\nn a,,an|lächeln\nn,neu,googeln\n', "utf-8"),
        (PATTERN_TABLE.replace("trinken,n a d", ",n a d"), "utf-8"),
    ],
)
def test_diff_reads_variants_of_table(lexicon_path, tmp_path, text, encoding):
    result = compare_text(text, lexicon_path, tmp_path, encoding)
    assert list_differences(result) == PATTERN_DIFFERENCES


def test_diff_reads_workbook_as_second_argument(lexicon_path, tmp_path):
    workbook = openpyxl.Workbook()
    for line in PATTERN_TABLE.splitlines():
        workbook.active.append(line.split(","))
    workbook.save(tmp_path / "dictionary.xlsx")
    result = subcatdb.diff(lexicon_path, tmp_path / "dictionary.xlsx")
    assert list_differences(result) == PATTERN_DIFFERENCES


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ("np", []),
        ("np:auf", []),
        ("np:auf.akk", []),
        (
            "np:auf.dat",
            [("dictionary", "warten", "np:auf.dat", 0), ("lexicon", "warten", "np:auf.acc", 30)],
        ),
    ],
)
def test_diff_compares_frames_at_level_of_dictionary(lexicon_path, tmp_path, frame, expected):
    result = compare_text(f"verb,frame\nwarten,{frame}\n", lexicon_path, tmp_path, min_count=2)
    assert list_differences(result) == expected


def test_min_count_treats_rare_frame_as_absent(lexicon_path, tmp_path):
    result = compare_text("warten,na\nwarten,np:auf\n", lexicon_path, tmp_path, min_count=2)
    assert list_differences(result) == [("dictionary", "warten", "na", 1)]


def test_reflexive_without_case_matches_either_case(tmp_path):
    sentences = [make_tagged_sentence("schämen", "nr", "n=er", "r.acc=sich")] * 6
    db = build_lexicon(tmp_path / "lexicon.duckdb", news=sentences)
    assert compare_text("lemma,pattern\nsich schämen,n r\n", db, tmp_path).rows == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{PATTERN_TABLE}warten,n q\n", "line 6: 'n q' is not a pattern"),
        ("lemma,frame\nwarten,na\nwarten,na:auf\n", "line 3: 'na:auf' is not a frame"),
        ("lemma\nwarten\n", "expected rows with a verb and a pattern"),
        ("pattern\nn a\n", "has the verbs"),
        ("", "expected rows"),
    ],
)
def test_diff_rejects_invalid_table(lexicon_path, tmp_path, text, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        compare_text(text, lexicon_path, tmp_path)


def test_diff_command_defaults_to_bundled_lexicon(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text("lemma,pattern\nhelfen,n a\n")
    result = CliRunner().invoke(main, ["diff", "mine.csv", "--format=csv"])
    assert result.stdout.splitlines()[1].startswith("lexicon,helfen,n d,")
    assert "bundled lexicon" in result.stderr
