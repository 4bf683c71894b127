import pytest

from subcatdb.analysis.compositionality.pairs import (
    count_pairs,
    scale_frequency_band,
    select_lemmas_in_band,
)
from subcatdb.analysis.compositionality.settings import NounInput
from subcatdb.analysis.counts import Verb, read_fillers
from subcatdb.storage.database import Database
from tests.support.lexicons import build_lexicon, make_tagged_sentence


@pytest.fixture(scope="module")
def fillers(tmp_path_factory):
    sentence = make_tagged_sentence(
        "geben", "nad", "n=Frau", "a=Buch", "d=Kind", "p:in.dat=Buch", "p:zu=er"
    )
    path = build_lexicon(tmp_path_factory.mktemp("pairs") / "lexicon.duckdb", texts=[sentence])
    with Database(path).read() as connection:
        return read_fillers(connection)


def make_verbs(*instance_counts):
    return {str(count): Verb(str(count), None, str(count), count) for count in instance_counts}


@pytest.mark.parametrize(
    ("noun_input", "expected_counts"),
    [
        ("subj", {"Frau": 1}),
        ("obj", {"Buch": 1}),
        ("pp", {"Buch": 1}),
        ("n+syntax", {"subj:Frau": 1, "obj:Buch": 1, "pp:Buch": 1}),
        ("n-syntax", {"Frau": 1, "Buch": 2}),
    ],
)
def test_count_pairs_selects_nouns_of_input(fillers, noun_input, expected_counts):
    pairs = count_pairs(fillers, ["geben"], NounInput(noun_input))
    assert dict(zip(map(str, pairs.features), pairs.counts.data, strict=True)) == expected_counts


@pytest.mark.parametrize(
    ("instance_count", "expected_band"), [(28_000_000, (500, 5000)), (100, (6, 1000))]
)
def test_scale_frequency_band_follows_corpus_size(instance_count, expected_band):
    assert scale_frequency_band(make_verbs(instance_count)) == expected_band


def test_select_lemmas_in_band_includes_both_ends():
    assert select_lemmas_in_band(make_verbs(499, 500, 5000, 5001), (500, 5000)) == {"500", "5000"}
