"""A small corpus with wrong analyses, and readers of what corrections change."""

from tests.support.contents import query_rows
from tests.support.lexicons import make_tagged_sentence

LETTER_TEXT = "Ich will den Brief heute aufgeben."
NEWS = [
    make_tagged_sentence("gedenken", "nar", "a=Lösung", "r=sich", text="Ich gedenken mir Lösung."),
    make_tagged_sentence("helfen", "na", "n=Arzt", "a=Kind", confidence=0.4),
    make_tagged_sentence("helfen", "nd", "d=Mutter", confidence=0.9),
    make_tagged_sentence("auf|geben", "na", "a=Brief", text=LETTER_TEXT),
    make_tagged_sentence("auf|geben", "na", "a=Hoffnung"),
    make_tagged_sentence("warten", "n", "p:auf.acc=Bus", text='- "Dort warten", =Bus; ja.'),
]
TALES = [make_tagged_sentence("trinken", "na", "a=Wein"), make_tagged_sentence("helfen", "n")]


def read_frames(path, lemma):
    """Return the frame of each instance of `lemma`, in the order of the sentences' texts."""
    sql = "SELECT frame FROM instances JOIN sentences USING (sentence_id) "
    return [frame for (frame,) in query_rows(path, f"{sql} WHERE lemma = '{lemma}' ORDER BY text")]


def read_state(path):
    """Return the counts, summaries and revision of `path`, none of which has an id."""
    views = ("lexicon", "valency", "fillers", "verbs", "documents", "revision")
    return {view: query_rows(path, f"FROM {view} ORDER BY ALL") for view in views}
