"""Builders of small lexicons. They are defined in build/, whose scripts also use them."""

from build.fixtures.lexicons import build_lexicon, make_tagged_sentence

__all__ = ["build_lexicon", "make_tagged_sentence"]
