import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.analysis.compositionality.ratings import read_ratings
from subcatdb.errors import InputError

EXPECTED_RATINGS = {"absägen": 6.5, "anfangen": 1.25, "abtun": 3}


@pytest.fixture
def parse_ratings(tmp_path):
    def write_and_read(text, encoding="utf-8"):
        (tmp_path / "gold.csv").write_bytes(text.encode(encoding))
        return read_ratings(tmp_path / "gold.csv")

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "absägen\t6.5\nanfangen\t1.25\nabtun\t3\n",
        "\ufeffVerb;Bewertung\r\nabsägen;6,5\r\n;\r\nanfangen;1,25\r\nabtun;3\r\n",
        "absägen;6,5\nanfangen;1,25\nabtun;3",
        "Verb;Bewertungen\nabsägen;6,5\nanfangen;1,25\nabtun;3",
        'verb,rating\nabsägen,"6,5"\nanfangen,"1,25"\nabtun,3',
        "Bewertungen\n\nVerb;Wert\nAbsägen;6,5\nANFANGEN;1,25\n abtun ;3",
        "Partikelverben;2024\nVerb;Wert\nabsägen;6,5\nanfangen;1,25\nabtun;3",
        "6.5,sägen,absägen\n1.25,fangen,anfangen\n3,tun,abtun",
        "1,ab_sägen,6.5\n2,an|fangen,1.25\n3,ab-tun,3",
        "particle,base,score\nab,sägen,6.5\nan,fangen,1.25\nab,tun,3",
        "id,verb,freq,mean_rating,rating_sd\n7,absägen,9,6.5,1\n8,anfangen,9,1.25,1\n9,abtun,4,3,2",
        "absägen;6,5\nanfangen;1,25\nabtun;3\nMittelwert:;3,58",
        "verb;rating\nabsägen;6,5\nverb;rating\nanfangen;1,25\nabtun;3",
    ],
)
def test_read_ratings_detects_layout(parse_ratings, text):
    assert parse_ratings(text).values == EXPECTED_RATINGS


def test_read_ratings_keeps_misspelled_first_verb(parse_ratings):
    assert parse_ratings("verb;rating\nabsäge;6\nabtun;3").values == {"absäge": 6, "abtun": 3}


def test_read_ratings_decodes_windows_encodings(parse_ratings):
    for encoding in ("cp1252", "utf-16"):
        assert (
            parse_ratings("absägen;6,5\nanfangen;1,25\nabtun;3", encoding).values
            == EXPECTED_RATINGS
        )


def test_read_ratings_notes_unrated_and_repeated_verbs(parse_ratings):
    ratings = parse_ratings("verb;rating\naufgeben;\nabtun;2\nabtun;4\nansehen;NA\nabsägen;6")
    assert ratings.values == {"abtun": 3, "absägen": 6}
    assert "aufgeben, ansehen" in ratings.notes[0]
    assert "averaged: abtun" in ratings.notes[1]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "a particle verb and its rating"),
        ("absägen\nanfangen", "a particle verb and its rating"),
        ("absägen;6\nanfangen;hoch\nabtun;3", 'line 2: the rating "hoch"'),
        ("verb;rating\nanfangen;hoch\nabsägen;6\nabtun;3", 'line 2: the rating "hoch"'),
        ("absägen;6;120\nanfangen;1;4000", "columns 2, 3 all hold numbers"),
        ("verb,rating\nabsägen,6,5\nanfangen,1,25\nabtun,3", "semicolons"),
        ("verb,rating\nabsägen,6\nanfangen,1,25\nabtun,3", "semicolons"),
    ],
)
def test_read_ratings_rejects_ambiguous_table(parse_ratings, text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        parse_ratings(text)


@given(
    st.lists(
        st.sampled_from([*EXPECTED_RATINGS, "ab", "1", "2,5", "NA", "x", ";", "\t", ",", "\n", " "])
    )
)
def test_read_ratings_returns_ratings_or_names_file_in_error(tmp_path_factory, fragments):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_text("".join(fragments), encoding="utf-8")
    try:
        assert read_ratings(path).values
    except InputError as error:
        assert str(error).startswith(str(path))


@given(
    st.dictionaries(st.sampled_from(list(EXPECTED_RATINGS)), st.integers(1, 6), min_size=1),
    st.sampled_from("\t;,"),
)
def test_read_ratings_accepts_every_two_column_table(tmp_path_factory, ratings, delimiter):
    path = tmp_path_factory.getbasetemp() / "valid.csv"
    lines = [f"{lemma}{delimiter}{rating}\n" for lemma, rating in ratings.items()]
    path.write_text("".join(lines), encoding="utf-8")
    assert read_ratings(path).values == ratings
