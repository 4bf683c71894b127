import pytest

from subcatdb import show
from subcatdb.entries.suggestions import UnknownLemmaError, complete_lemma


@pytest.mark.parametrize(
    ("word", "suggestions", "hint"),
    [
        ("sprach", ["sprechen"], " It is a form of sprechen."),
        ("sich frauen", ["freuen"], " Did you mean freuen?"),
        ("warten gegen", ["warten"], " Did you mean warten?"),
        ("wartn", ["warten"], " Did you mean warten?"),
        ("", [], ""),
    ],
)
def test_show_suggests_lemmas_for_unknown_word(lexicon_path, word, suggestions, hint):
    with pytest.raises(UnknownLemmaError) as error_info:
        show(word, lexicon_path)
    error = error_info.value
    assert (error.lemma, error.suggestions) == (word, suggestions)
    assert str(error) == f'The lexicon has no verb "{word}".{hint}'


def test_complete_lemma_orders_by_frequency(lexicon_path):
    assert complete_lemma("Ge", lexicon_path) == ["geben", "gedenken"]
