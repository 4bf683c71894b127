"""Analyses of a lexicon: verb clustering and the compositionality of particle verbs."""
