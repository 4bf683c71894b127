import gc
from types import SimpleNamespace

import pytest

import subcatdb
from subcatdb.errors import ModelError
from subcatdb.pipeline import analyser
from subcatdb.pipeline.analyser import UNPARSED_SKIP_REASON, Analyser
from subcatdb.readers import Sentence
from subcatdb.tagging import tag_trees
from subcatdb.tree import Origin, Tree


def make_empty_tree(sentence):
    return Tree(sentence.text, [], [], [], [], [], [], [], Origin.PARSER, sentence.line)


def test_analyser_rejects_other_tagger_version():
    assert Analyser(model=None).tag_blocks([]) == []
    with pytest.raises(ModelError, match="run started with 0"):
        Analyser(model=None, tagger_version="0").tag_blocks([])


def test_analyser_skips_sentence_rejected_by_parser(monkeypatch, spacy_model):
    parser = SimpleNamespace(parse=lambda sentences: list(map(make_empty_tree, sentences)))
    monkeypatch.setattr(analyser, "load_parser", lambda model: parser)
    notes = subcatdb.tag(text="Er lacht.\n\nSie weint.\n", parser="spacy").notes
    assert notes == [f"Skipped 2 sentences ({UNPARSED_SKIP_REASON}): text:1, text:3"]


def test_tag_trees_accepts_empty_tree():
    assert tag_trees([make_empty_tree(Sentence("Er lacht.", 1))])[0].instances == []


def test_tag_restores_gc_threshold():
    expected_thresholds = gc.get_threshold()
    subcatdb.tag(text="Er lacht.")
    assert gc.get_threshold() == expected_thresholds
