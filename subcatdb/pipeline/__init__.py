"""Runs corpora through the readers, parser and tagger, into a lexicon or back to the caller."""
