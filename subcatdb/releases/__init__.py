"""Export of a lexicon as a citable release, and comparison of two lexicons."""
