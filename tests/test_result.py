import pytest

from subcatdb.result import Result

RESULT = Result(
    ["lemma", "count", "line"], [("geben", 12345, 1), ("sehen", 7, None)], hidden_columns=["line"]
)


def test_result_is_indexed_by_row_slice_and_column():
    assert RESULT[1] == {"lemma": "sehen", "count": 7, "line": None}
    assert list(RESULT[1:]) == [RESULT[1]]
    assert RESULT["count"] == [12345, 7]


def test_slice_keeps_hidden_columns():
    assert repr(RESULT[:1]).splitlines()[0].split() == ["lemma", "count"]


def test_unknown_column_error_lists_columns():
    with pytest.raises(KeyError, match="lemma, count"):
        RESULT["cuont"]


def test_to_pandas_includes_hidden_columns():
    frame = RESULT.to_pandas()
    assert list(frame.columns) == ["lemma", "count", "line"]
    assert frame["count"].sum() == 12352
