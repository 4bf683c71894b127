"""Tagging of each full verb with its subcategorisation frame."""

lazy from subcatdb.tagging.network.model import load_network
lazy from subcatdb.tagging.network.tagger import tag_sentences
lazy from subcatdb.tagging.tagger import TAGGER_VERSION, tag_clauses, tag_trees

__all__ = ["TAGGER_VERSION", "load_network", "tag_clauses", "tag_sentences", "tag_trees"]
