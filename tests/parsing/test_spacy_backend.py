"""The real spaCy model, and the respelling of its input."""

import pytest

import subcatdb
from subcatdb.parsing import load_parser, locate_model
from subcatdb.readers import Sentence
from subcatdb.tree import ROOT


@pytest.fixture(scope="module")
def parser(spacy_model):
    return load_parser(locate_model("spacy"))


@pytest.mark.parametrize(
    ("text", "words", "model_input"),
    [
        ("Gibt's das?", "Gibt 's das ?", "Gibt es das ?"),
        ("Ja, wenn’s geht.", "Ja , wenn ’s geht .", "Ja , wenn es geht ."),
        ("So gehts nicht", "So geht s nicht", "So geht es nicht"),
        ("Haben Sie's?", "Haben Sie 's ?", "Haben Sie es ?"),
        ("'s ist 'ne Freud'.", "'s ist 'ne Freud' .", "es ist eine Freude ."),
        ("Ich geb' auf", "Ich geb' auf", "Ich gebe auf"),
        ("Ab in's Bett", "Ab in's Bett", "Ab ins Bett"),
        ("Aus Goethe's Zeit", "Aus Goethe's Zeit", "Aus Goethes Zeit"),
        ("Aus Hans' Zeit", "Aus Hans' Zeit", "Aus Hans Zeit"),
        ("Ein 'gutes Spiel' war es", "Ein ' gutes Spiel ' war es", 'Ein " gutes Spiel " war es'),
        ("Er:›Nein‹–und ‚so‘", "Er : › Nein ‹ – und ‚ so ‘", 'Er : " Nein " - und " so "'),
        ("Er giebt bey uns", "Er giebt bey uns", "Er gibt bei uns"),
        ("Er koennte ueber Goethe", "Er koennte ueber Goethe", "Er könnte über Goethe"),
        ("liess grosse Strasse", "liess grosse Strasse", "ließ große Straße"),
        ("aussenden geflossen", "aussenden geflossen", "aussenden geflossen"),
        ("Ass Grossist Fussel", "Ass Grossist Fussel", "Ass Grossist Fussel"),
        ("Preissenkung", "Preissenkung", "Preissenkung"),
        ("Die Rathäuser in Athen", "Die Rathäuser in Athen", "Die Rathäuser in Athen"),
    ],
)
def test_tokeniser_respells_forms_and_keeps_words(parser, text, words, model_input):
    tokens = parser._tokeniser(text)
    assert [token.word for token in tokens] == words.split()
    assert [token.form for token in tokens] == model_input.split()


def test_parse_returns_tiger_tree_with_offsets(parser):
    (tree,) = parser.parse([Sentence("Der Hund  bellt.", 7)])
    assert (tree.words, tree.offsets, tree.line) == (
        ["Der", "Hund", "bellt", "."],
        [0, 4, 10, 15],
        7,
    )
    assert (tree.heads[:3], tree.labels[:2]) == ([1, 2, ROOT], ["nk", "sb"])


@pytest.mark.parametrize("options", [{"parser": "spacy"}, {"model": "de_core_news_md"}])
def test_ingest_with_spacy_stores_frames_and_model(spacy_model, tmp_path, options):
    path = tmp_path / "text.txt"
    path.write_text("Die Ärztin gab dem Kind ein Buch. Es regnet.", encoding="utf-8")
    lexicon = subcatdb.open_lexicon(tmp_path / "lexicon.duckdb", create=True)
    lexicon.ingest(path, **options)
    assert lexicon.sql("SELECT frame FROM instances ORDER BY instance_id")["frame"] == ["nad", "x"]
    assert lexicon.sql("SELECT parser FROM documents")["parser"] == ["spacy"]
