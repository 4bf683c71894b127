import pytest

import subcatdb
from subcatdb.analysis.compositionality import score_particle_verbs
from subcatdb.analysis.compositionality.combined import get_run_parameters
from subcatdb.analysis.compositionality.estimates import UnscoredReason
from subcatdb.storage.database import Database
from subcatdb.storage.documents import read_revision
from subcatdb.storage.runs import Run, RunKind, Score, store_run
from tests.analysis.compositionality.synthetic_data import (
    OPAQUE_RATINGS,
    TRANSPARENT_RATINGS,
)
from tests.support.lexicons import build_lexicon, make_tagged_sentence

PARTICLES = ("ab", "an", "auf", "aus", "um")


def test_combined_ranks_transparent_above_opaque_verbs(lexicon_path):
    result = score_particle_verbs(db=lexicon_path)
    scores = {row["lemma"]: row["score"] for row in result}
    assert min(map(scores.get, TRANSPARENT_RATINGS)) > max(map(scores.get, OPAQUE_RATINGS))
    assert all(0 <= row["low"] <= row["score"] <= row["high"] <= 1 for row in result)
    assert all(row["low"] < row["high"] for row in result)


def test_combined_is_deterministic(lexicon_path):
    first, second = (score_particle_verbs(db=lexicon_path, store=False) for _ in range(2))
    assert first.rows == second.rows != []


def test_combined_scores_single_instance_and_unattested_base(lexicon_path):
    result = score_particle_verbs(["umsägen", "abflauen"], lexicon_path)
    assert all(row["high"] - row["low"] > 0.3 for row in result)
    assert result.notes[0].endswith("not in the lexicon: abflauen.")


def test_combined_scores_verbs_without_fillers_or_bases(tmp_path):
    sentences = [make_tagged_sentence(f"{particle}|sägen", "n") for particle in PARTICLES]
    result = score_particle_verbs(db=build_lexicon(tmp_path / "bare.duckdb", texts=sentences))
    assert [0 <= row["low"] <= row["score"] <= row["high"] <= 1 for row in result] == [True] * 5


def test_combined_gives_reason_for_too_few_particle_verbs(tmp_path):
    sentences = [make_tagged_sentence(verb, "na", "a=Ast") for verb in ("ab|sägen", "sägen")]
    path = build_lexicon(tmp_path / "tiny.duckdb", texts=sentences)
    assert score_particle_verbs("absägen", path)["reason"] == [UnscoredReason.TOO_FEW_VERBS]


def test_combined_gives_reason_for_unscored_verbs(lexicon_path):
    result = score_particle_verbs(["sägen", "abfilmen"], lexicon_path)
    assert result["score"] == [None] * 2
    assert result["reason"] == [UnscoredReason.NO_PARTICLE, UnscoredReason.UNKNOWN_VERB]
    assert {type(reason) for reason in result["reason"]} == {str}


def test_combined_skips_run_for_verb_without_particle(lexicon_path):
    tasks = []
    (row,) = score_particle_verbs(
        "trinken", lexicon_path, progress=lambda task, *_: tasks.append(task)
    )
    assert row["reason"] == UnscoredReason.NO_PARTICLE
    assert tasks == []


def test_combined_reuses_stored_run_until_lexicon_changes(lexicon_path):
    computed = score_particle_verbs("absägen", lexicon_path)
    entry = subcatdb.show("absägen", lexicon_path).to_dict()
    assert entry["compositionality"]["score"] == pytest.approx(computed[0]["score"], abs=1e-3)
    reused = score_particle_verbs("absägen", lexicon_path)
    assert (reused.rows, reused.notes) == (computed.rows, ["From stored run 1."])
    build_lexicon(lexicon_path, extra=[make_tagged_sentence("ab|sägen", "na", "a=Ast")])
    assert set(subcatdb.sql("SELECT stale FROM compositionality", lexicon_path)["stale"]) == {True}
    assert score_particle_verbs("absägen", lexicon_path).notes[0] == "Stored as run 2."


@pytest.mark.parametrize(
    ("changed_parameters", "expected_note"),
    [({}, "From stored run 1."), ({"model": "other"}, "Stored as run 2.")],
)
def test_combined_matches_stored_run_by_parameters(lexicon_path, changed_parameters, expected_note):
    database = Database(lexicon_path)
    with database.read() as connection:
        revision = read_revision(connection)
    run = Run(
        kind=RunKind.COMPOSITIONALITY,
        method="combined",
        parameters=get_run_parameters() | changed_parameters,
        seed=0,
        whole_lexicon=True,
        revision=revision,
    )
    store_run(database, run, [Score("absägen", "ab", "sägen", score=0.5, low=0.25, high=0.75)])
    assert score_particle_verbs("absägen", lexicon_path).notes == [expected_note]


def test_combined_on_release_reuses_run_or_computes_without_storing(lexicon_path, tmp_path):
    stored = score_particle_verbs("absägen", lexicon_path)
    subcatdb.export(tmp_path / "release", db=lexicon_path)
    assert score_particle_verbs("absägen", tmp_path / "release").rows == stored.rows
    computed = score_particle_verbs(["absägen", "anfangen"], tmp_path / "release", seed=1)
    assert computed[0]["score"] > computed[1]["score"]
    assert computed.notes[-2:] == [
        "Scored without context words: the release has no sentences.",
        "Not stored: a release cannot be changed.",
    ]
