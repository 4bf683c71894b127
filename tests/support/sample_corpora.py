"""Two corpora of two tagged sentences each, for tests of writing, merging and removing."""

from tests.support.lexicons import make_tagged_sentence

NEWS = [
    make_tagged_sentence("warten", "np:auf.acc", "p:auf.acc=Bus"),
    make_tagged_sentence("an|rufen", "na", "a=Arzt"),
]
TALES = [
    make_tagged_sentence("warten", "n", "n=König"),
    make_tagged_sentence("trinken", "na", "a=Wein"),
]
