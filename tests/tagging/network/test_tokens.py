import pytest
from hypothesis import given
from hypothesis import strategies as st

from subcatdb.tagging.network.tokens import extract_word_features, get_word_keys, tokenise_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Gibt's das? Wir geh'n.", "Gibt 's das ? Wir geh'n ."),
        ("Ein- und Ausgang der E-Mail", "Ein- und Ausgang der E-Mail"),
        ("Jede:r Helfer*in sagt: ja", "Jede:r Helfer*in sagt : ja"),
        ("@name_1 #streik :-) 😍😍", "@name_1 # streik :-) 😍😍"),
        ("»Um 8.30 Uhr«, 1,5 km...", "» Um 8.30 Uhr « , 1,5 km ..."),
        ("Siehe https://example.org/a?b=1.", "Siehe https://example.org/a?b=1 ."),
    ],
)
def test_tokenise_sentences_splits_words(text, expected):
    tokens = tokenise_sentences([text])
    assert [tokens.words[index] for index in tokens.word_indices[1:]] == expected.split()


@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_token_offsets_cover_every_non_space_character(texts):
    tokens = tokenise_sentences(texts)
    covered_texts = [""] * len(texts)
    for word, start, end, sentence in zip(
        tokens.word_indices, tokens.starts, tokens.ends, tokens.sentence_indices, strict=True
    ):
        if word:
            assert texts[sentence][start:end] == tokens.words[word]
            covered_texts[sentence] += tokens.words[word]
    assert covered_texts == ["".join(text.split()) for text in texts]
    assert len(extract_word_features(tokens.words, {}).affix_buckets) == len(tokens.words)


@pytest.mark.parametrize(
    ("word", "equivalent"),
    [
        ("SCHLIESST", "schließt"),
        ("geh'n", "gehen"),
        ("Helfer:innen", "Helferinnen"),
        ("1984", "2020"),
        ("``", "„"),
    ],
)
def test_word_keys_ignore_spelling_variants(word, equivalent):
    first_key, second_key = get_word_keys([word, equivalent])
    assert first_key == second_key


def test_affix_hashes_match_those_of_the_weights():
    # The rows of the embedding table are keyed by these hashes: retrain if they change.
    assert extract_word_features(["Gegeben"], {}).affix_buckets.tolist() == [
        [28055, 27715, 11787, 5772, 19469, 24176, 11345, 17121, 19218]
    ]
