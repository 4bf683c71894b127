import pytest
from click.testing import CliRunner
from scipy.stats import chi2_contingency

import subcatdb
from subcatdb.cli.main import main
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def build_lexicon_from_counts(path, counts):
    sentences = [
        make_tagged_sentence(lemma, frame)
        for (lemma, frame), count in counts.items()
        for _ in range(count)
    ]
    return build_lexicon(path, main=sentences)


def list_changes(result):
    return [(row["change"], row["lemma"], row["frame"]) for row in result]


@pytest.fixture(scope="module")
def old_and_new_paths(tmp_path_factory):
    directory = tmp_path_factory.mktemp("diff")
    shared = {("sehen", "n"): 40, ("geben", "nad"): 50}
    old = {("sehen", "na"): 60, ("geben", "xa"): 10, ("geben", "n"): 2, ("harren", "n"): 7}
    new = {("sehen", "na"): 64, ("geben", "xa"): 90, ("geben", "na"): 3, ("googeln", "na"): 2}
    return (
        build_lexicon_from_counts(directory / "old.duckdb", shared | old),
        build_lexicon_from_counts(directory / "new.duckdb", shared | new),
    )


def test_diff_lists_gains_losses_and_significant_shifts(old_and_new_paths):
    result = subcatdb.diff(*old_and_new_paths)
    assert list_changes(result) == [
        ("gained", "googeln", None),
        ("lost", "harren", None),
        ("shifted", "geben", None),
        ("shifted", "sehen", None),
        ("gained", "geben", "na"),
        ("lost", "geben", "n"),
        ("shifted", "geben", "xa"),
        ("shifted", "geben", "nad"),
    ]
    expected = chi2_contingency([[10, 52], [90, 53]], correction=False, lambda_="log-likelihood")
    assert result.rows[-2][3:] == pytest.approx((10, 10 / 62, 90, 90 / 143, expected.statistic))
    assert result.notes[0] == "Verbs: 1 gained, 1 lost, 2 shifted."


def test_min_count_and_alpha_filter_changes(old_and_new_paths):
    result = subcatdb.diff(*old_and_new_paths, min_count=5, alpha=1e-30)
    assert list_changes(result) == [("lost", "harren", None)]


def test_diff_without_candidates_is_empty(old_and_new_paths):
    assert subcatdb.diff(*old_and_new_paths, min_count=1000).rows == []


@pytest.mark.parametrize("alpha", [0, 1])
def test_diff_rejects_alpha_out_of_range(old_and_new_paths, alpha):
    with pytest.raises(InputError) as raised:
        subcatdb.diff(*old_and_new_paths, alpha=alpha)
    assert Parameter("alpha") in raised.value.message.parts


@pytest.mark.parametrize(
    "options", [{}, {"query": "verbs where pp = auf", "significant": True, "sentences": True}]
)
def test_diff_ignores_rows_outside_release_scope(lexicon_path, get_release, options):
    assert subcatdb.diff(lexicon_path, get_release(**options)).rows == []
    result = subcatdb.diff(get_release(**options), lexicon_path)
    assert result.rows == []
    assert any("different limits" in note for note in result.notes)


def test_diff_from_empty_lexicon_gains_every_verb(old_and_new_paths, tmp_path):
    result = subcatdb.diff(build_lexicon(tmp_path / "empty.duckdb"), old_and_new_paths[0])
    expected = [("gained", lemma, None) for lemma in ("sehen", "geben", "harren")]
    assert list_changes(result) == expected


def test_diff_command_prints_rows(old_and_new_paths):
    result = CliRunner().invoke(main, ["diff", *map(str, old_and_new_paths), "--format=csv"])
    assert result.stdout.splitlines()[1].startswith("gained,googeln,,0,0.0,2,")


def test_diff_command_rejects_missing_lexicon(old_and_new_paths):
    result = CliRunner().invoke(main, ["diff", str(old_and_new_paths[0]), "missing"])
    assert result.exit_code == 1
    assert "missing does not exist" in result.stderr
