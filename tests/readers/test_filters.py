import pytest

from subcatdb.readers import MAX_WORDS, Sentence, Skip, SkipReason, read_text


def test_read_text_skips_foreign_sentences_and_mojibake():
    decoded = read_text(
        "Er kommt.\nThis is a short sentence.\nОн придёт завтра.\nEr lÃ¤chelt.\n"
        "Je ne sais pas où il est.\nSie geht."
    )
    assert decoded.sentences == [Sentence("Er kommt.", 1), Sentence("Sie geht.", 6)]
    assert decoded.skips == [
        Skip(SkipReason.NOT_GERMAN, 2),
        Skip(SkipReason.NOT_GERMAN, 3),
        Skip(SkipReason.MOJIBAKE, 4),
        Skip(SkipReason.NOT_GERMAN, 5),
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Lauf!",
        "Was will Tom?",
        "Man nehme Mehl.",
        "Peter mag The Lord of the Rings.",
        "Anna summt we are the champions.",
        "The Lord of the Rings gefällt Anna.",
        "„To be or not to be“, sagte er.",
        "He, komm her!",
        "Platon lehrte ἀρετή.",
        "Grüezi, mir gönd hei.",
    ],
)
def test_language_filter_accepts_atypical_german(sentence, read_content):
    assert read_content(sentence).sentences == [Sentence(sentence, 1)]


def test_read_text_skips_sentence_above_word_limit():
    decoded = read_text("Er kommt.\n" + "Wort " * (MAX_WORDS + 1) + "\nSie geht.")
    assert decoded.skips == [Skip(SkipReason.TOO_LONG, 2)]
    assert decoded.sentences == [Sentence("Er kommt.", 1), Sentence("Sie geht.", 3)]


@pytest.mark.parametrize("marks", ["\u0301\u0323", "\u05b1\u1dc0", "\u0f73", "\u0301\u200b\u0323"])
def test_read_text_skips_long_run_of_combining_marks(marks):
    decoded = read_text(f"Er lacht{marks * 40} gern.\n\nSie zieht einen {'─' * 40} Strich.")
    assert decoded.skips == [Skip(SkipReason.MOJIBAKE, 1)]
    assert [sentence.line for sentence in decoded.sentences] == [3]
