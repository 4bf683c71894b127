import pytest

from subcatdb.morphology.vocabulary import find_particle_splits, find_prefix, is_known


@pytest.mark.parametrize("word", ["anfangen", "heißen", "antworten", "grauen", "tun"])
def test_is_known_accepts_infinitive(word):
    assert is_known(word)


@pytest.mark.parametrize("word", ["fing", "abbrachen", "sagten", "großen"])
def test_is_known_rejects_inflected_form(word):
    assert not is_known(word)


@pytest.mark.parametrize(
    ("infinitive", "expected_prefix"),
    [("bestellen", "be"), ("vertun", "ver"), ("bellen", ""), ("beichten", "")],
)
def test_find_prefix_requires_following_syllable(infinitive, expected_prefix):
    assert find_prefix(infinitive) == expected_prefix


def test_find_particle_splits_returns_longest_particle_first():
    assert find_particle_splits("herausfinden") == [("heraus", "finden"), ("her", "ausfinden")]
