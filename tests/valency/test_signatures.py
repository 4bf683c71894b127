import pytest

from subcatdb.frames import Slot
from subcatdb.valency.signatures import reframe_slots, summarise_slots
from tests.support.lexicons import make_tagged_sentence


@pytest.mark.parametrize(
    ("frame", "fillers", "fields", "expected"),
    [
        ("n", "g=Hilfe", {}, "n g||"),
        ("xr", "x=es r=sich p:um.acc=Fehler", {}, "x r|um.acc|"),
        ("nar", "a=Name r.dat=sich", {}, "n r.dat a||"),
        ("na", "a=Kind a=Kunst", {}, "n a a||"),
        ("na", "als=Held a=Kind", {}, "n a als||"),
        ("na", "a=ich", {"has_subject": False}, "a||"),
        ("k", "k=Arzt", {}, "n k||"),
        ("np:an.dat", "p:an.dat=Roman p:an.dat=Montag p:in=1990", {}, "n|an.dat|"),
        ("np:auf.acc", "p:auf.acc=Montag", {}, "n|auf.acc|"),
        ("ndS-dass", "d=ich S-dass=gehen", {}, "n d||S-dass"),
        (
            "np:auf",
            "p:auf=darauf S-dass=gehen",
            {"correlate": "darauf", "clause_type": Slot.DASS_CLAUSE},
            "n|auf|",
        ),
    ],
)
def test_summarise_slots_builds_signature(frame, fillers, fields, expected):
    (instance,) = make_tagged_sentence("testen", frame, *fillers.split(), **fields).instances
    assert summarise_slots(instance).signature == expected


@pytest.mark.parametrize(
    ("signature", "pps", "frame", "expected"),
    [
        ("n a g|mit.dat|", "in.dat mit.dat", "nd", "n d g|mit.dat|"),
        ("n a|auf.dat|", "auf.dat", "np:auf.acc", "n|auf.acc|"),
        ("n r.dat a||", "", "nrS-dass", "n r.dat||S-dass"),
    ],
)
def test_reframe_slots_keeps_what_frames_cannot_express(signature, pps, frame, expected):
    assert reframe_slots(signature, pps, "na", frame).signature == expected
