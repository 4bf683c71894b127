import pytest

from subcatdb.analysis.compositionality import describe_particle, score_particle_verbs
from subcatdb.analysis.compositionality.estimates import UnscoredReason
from subcatdb.analysis.compositionality.explanations import VerbCard
from subcatdb.errors import InputError
from subcatdb.result import RenderOptions


def test_named_verb_is_compared_with_its_base(lexicon_path):
    (row,) = score_particle_verbs("An|lächeln", lexicon_path)
    assert (row["frames_of_base"], row["frames"]) == ("n 67%, np:zu 33%", "na 100%")
    assert row["slot_changes"] == "gains a (0% → 100%), loses p:zu (33% → 0%)"
    assert row["moved_fillers"] == "p:zu → a (Gast, Kind, Nachbar)"
    assert set(row["shared_fillers"].split(", ")) == {"Frau", "Kind", "Gast", "Nachbar"}


def test_verb_card_shows_heading_and_interval(lexicon_path):
    card = score_particle_verbs("anlächeln", lexicon_path)
    (row,) = card
    assert isinstance(card, VerbCard)
    assert repr(card).splitlines()[:3] == [
        "anlächeln = an + lächeln",
        "  count           12",
        f"  score           {row['score']:.2f} (90% interval {row['low']:.2f}–{row['high']:.2f})",
    ]
    assert max(map(len, card.render_lines(RenderOptions(width=40)))) <= 40


def test_verb_card_shows_reason_for_unscored_verb(lexicon_path):
    assert repr(score_particle_verbs("trinken", lexicon_path)).splitlines() == [
        "trinken",
        "  count           30",
        f"  score           none: {UnscoredReason.NO_PARTICLE}",
    ]


def test_describe_particle_counts_valency_changes(lexicon_path):
    result = describe_particle("an", lexicon_path)
    changes = {(row["kind"], row["change"]): (row["count"], row["share"]) for row in result}
    for change in (("slot", "gains a"), ("main frame", "n → na"), ("fillers", "p:zu → a")):
        assert changes[change] == (2, 0.5)


def test_describe_particle_suggests_similar_particle(lexicon_path):
    with pytest.raises(InputError, match="Did you mean an"):
        describe_particle("ann", lexicon_path)
