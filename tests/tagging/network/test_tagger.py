"""The built-in tagger with its shipped weights."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import subcatdb
from subcatdb.errors import ModelError
from subcatdb.frames import INVENTORY, Slot, split_frame
from subcatdb.parsing import locate_model
from subcatdb.readers import Sentence, read_text
from subcatdb.tagging import load_network, tag_sentences
from subcatdb.tagging.frame_selection import select_base_frame

SAMPLE_PATH = Path(__file__).parents[3] / "examples" / "sample.txt"
SAMPLE_WORDS = SAMPLE_PATH.read_text(encoding="utf-8").split()[:300]


def tag_texts(*texts, explain=False):
    network = load_network(Path(locate_model("builtin").path))
    sentences = tag_sentences(network, [Sentence(text, 1) for text in texts], explain).sentences
    return [sentence.instances for sentence in sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dem Gärtner hat die Nachbarin einen Eimer geliehen.", "leihen nad"),
        ("Sie hört auf, über den Lärm zu klagen.", "aufhören ni; klagen np:über"),
        ("Seit Stunden hagelt es.", "hageln xp:seit"),
        ("Es warteten drei Kunden.", "warten n"),
        ("Hier schläft es sich herrlich.", "schlafen xr"),
        ("Der Junge bekam ein Fahrrad geschenkt.", "schenken nad"),
        ("Wir müssen die Kisten ein- und ausladen.", "einladen na; ausladen na"),
        ("Schalten Sie das Radio aus!", "ausschalten na"),
        ("Der Film wird euch gefallen.", "gefallen nd"),
        ("Du gräbst ein Loch.", "graben na"),
        ("DER VEREIN SUCHT EINEN TRAINER.", "suchen na"),
        ("Haste den Zettel gefunden?", "finden na"),
        ("Hab meinen Schal verloren", "verlieren na"),
        ("ich hoffe du kommst", "hoffen nS-2; kommen n"),
        ("Wir gratulieren den Gewinner:innen 🎉", "gratulieren nd"),
        ("Guten Morgen!", ""),
    ],
)
def test_network_finds_lemmas_and_frames(text, expected):
    (instances,) = tag_texts(text)
    assert "; ".join(f"{i.lemma} {i.frame}" for i in instances) == expected


def test_network_describes_complements():
    text = "Die alten Männer stellten den Gästen ihre Zimmer zur Verfügung."
    ((instance,),) = tag_texts(text)
    assert [
        (c.slot, text[c.start : c.end], c.head, c.case, c.wording, c.in_frame)
        for c in instance.complements
    ] == [
        ("n", "Die alten Männer", "Mann", "nom", "die Männer", True),
        ("d", "den Gästen", "Gast", "dat", "den Gästen", True),
        ("a", "ihre Zimmer", "Zimmer", "acc", "ihre Zimmer", True),
        ("p", "zur Verfügung", "Verfügung", "dat", "zur Verfügung", False),
    ]
    assert 0.5 < instance.confidence <= 1


@pytest.mark.parametrize(
    ("text", "expected_slots"),
    [
        ("Der Plan bedarf einer Prüfung.", "n g"),
        ("Das kostet mich viel Geld.", "n a a"),
        ("Unser Hund heißt Bello.", "n k"),
        ("Die Stadt gilt als Vorbild.", "n als"),
        ("Mir war übel.", "d k"),
    ],
)
def test_network_finds_slots_outside_the_inventory(text, expected_slots):
    ((instance,),) = tag_texts(text)
    assert [complement.slot for complement in instance.complements] == expected_slots.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Das Haus wurde verkauft.", {"passive": "werden", "voice": "passive"}),
        ("Sie bekam den Preis überreicht.", {"passive": "bekommen"}),
        ("Die Gebühr ist sofort zu zahlen.", {"passive": "sein-zu"}),
        ("Der Zug ist abgefahren.", {"auxiliary": "sein", "passive": "none"}),
        ("Mich fröstelt.", {"has_subject": False}),
        ("Er wartet darauf, dass sie kommt.", {"correlate": "darauf", "clause_type": "S-dass"}),
        ("Sie rief ihn an.", {"particle_start": 13, "particle_end": 15, "base": "rufen"}),
    ],
)
def test_network_predicts_clause_properties(text, expected):
    instance = tag_texts(text)[0][0]
    assert {name: getattr(instance, name) for name in expected} == expected


@given(st.lists(st.sampled_from(SAMPLE_WORDS) | st.text(max_size=5), max_size=25))
def test_complements_agree_with_frame(words):
    text = " ".join(words)
    for instance in tag_texts(text, explain=True)[0]:
        frame_slots = INVENTORY[instance.base_frame]
        in_frame = [c for c in instance.complements if c.in_frame]
        assert {c.slot for c in in_frame} <= set(frame_slots)
        prepositions = [c.preposition for c in in_frame if c.slot is Slot.PREPOSITIONAL]
        assert prepositions == list(filter(None, [split_frame(instance.frame).preposition]))
        assert (Slot.PREPOSITIONAL in frame_slots) == bool(prepositions)
        assert all(0 <= c.start < c.end <= len(text) for c in instance.complements)
        if instance.base_frame != "k":
            for slot in {c.slot for c in instance.complements if not c.in_frame}:
                is_under_correlate = slot == instance.clause_type and instance.correlate
                frame = select_base_frame(frozenset({*frame_slots, slot}))
                assert is_under_correlate or frame == instance.base_frame


def test_frames_do_not_depend_on_other_sentences_of_batch():
    texts = [s.text for s in read_text(SAMPLE_PATH.read_text(encoding="utf-8")).sentences]
    batched_frames = [[i.frame for i in instances] for instances in tag_texts(*texts)]
    assert batched_frames == [[i.frame for i in tag_texts(text)[0]] for text in texts]
    assert sum(map(len, batched_frames)) > len(texts)


def test_tag_imports_no_parser_library():
    code = "import subcatdb, sys; subcatdb.tag(text='Es regnet.'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "spacy", "torch", "scipy"} & set(modules) == {"numpy"}


def test_tag_rejects_file_that_is_no_network(tmp_path):
    np.savez(tmp_path / "other.npz", matrix=np.zeros(3))
    with pytest.raises(ModelError, match="is not a model of the built-in tagger"):
        subcatdb.tag(text="Es regnet.", model=tmp_path / "other.npz")
