import json

import pytest
from click.testing import CliRunner

import subcatdb
from subcatdb.cli.main import main
from subcatdb.cli.shell.session import Session
from subcatdb.corrections import changes
from subcatdb.errors import DatabaseError, InputError, QueryError
from subcatdb.storage.database import Database
from subcatdb.storage.release_reader import BundledLexicon
from tests.support.contents import assert_counts_are_exact, query_rows
from tests.support.corrections import LETTER_TEXT, NEWS, read_frames, read_state
from tests.support.lexicons import build_lexicon

WRONG_HELFEN = "lemma = helfen and frame = na"


def test_frame_correction_updates_counts_pattern_fillers_and_revision(lexicon):
    old_state = read_state(lexicon.path)
    result = lexicon.correct_instances(WRONG_HELFEN, frame="ND", note="a dative")
    assert [row[:6] for row in result.rows] == [
        (1, "helfen", "frame", "na", "nd", 1),
        (1, "helfen", "pattern", "n a", "n d", 1),
    ]
    assert lexicon.query("frames of helfen")["count"] == [2, 1]
    assert sorted(lexicon.query("fillers d of helfen")["head"]) == ["Kind", "Mutter"]
    assert lexicon.query("fillers a of helfen").rows == []
    assert lexicon.list_corrections().rows == [(1, WRONG_HELFEN, "frame=nd", "a dative", 1)]
    assert read_state(lexicon.path)["revision"] != old_state["revision"]
    assert_counts_are_exact(lexicon.path)


def test_tagger_answer_is_kept_and_corrected_instance_is_certain(lexicon):
    lexicon.correct_instances(WRONG_HELFEN, frame="nd")
    lexicon.correct_instances("instance_id = 2", lemma="aushelfen")
    sql = (
        "SELECT value, original_lemma, original_frame, original_confidence FROM corrected_instances"
    )
    assert query_rows(lexicon.path, f"{sql} ORDER BY 1") == [
        ("aushelfen", "helfen", "na", 0.4),
        ("nd", "helfen", "na", 0.4),
    ]
    sql = "SELECT particle, base, frame, confidence FROM instances WHERE instance_id = 2"
    assert query_rows(lexicon.path, sql) == [("aus", "helfen", "nd", 1)]


def test_prepositional_frame_takes_the_tagged_case(lexicon):
    lexicon.correct_instances("lemma = warten", frame="np:auf")
    sql = "SELECT case_frame, in_frame FROM instances JOIN complements USING (instance_id) "
    assert query_rows(lexicon.path, f"{sql} WHERE lemma = 'warten'") == [("np:auf.acc", True)]


def test_undo_in_any_order_restores_the_lexicon(lexicon):
    old_state = read_state(lexicon.path)
    lexicon.correct_instances("lemma = gedenken", lemma="denken", pattern="a r.dat n")
    lexicon.correct_instances("lemma = denken", frame="na")
    lexicon.reject_instances("lemma = helfen")
    assert "helfen" not in lexicon.query("verbs")["lemma"]
    assert lexicon.query("valency of denken")["pattern"] == ["n r.dat a"]
    lexicon.undo_corrections(1)
    assert read_frames(lexicon.path, "gedenken") == ["na"]
    assert_counts_are_exact(lexicon.path)
    lexicon.undo_corrections([3, 2])
    assert read_state(lexicon.path) == old_state
    with pytest.raises(InputError, match="no correction 2"):
        lexicon.undo_corrections(2)


def test_senses_group_queries_and_can_be_deleted(lexicon):
    lexicon.correct_instances("lemma = aufgeben and filler a in (Brief, Paket)", sense="abschicken")
    assert set(lexicon.query("frames of aufgeben by sense")["sense"]) == {"abschicken", None}
    lexicon.correct_instances("sense = abschicken", sense="")
    assert lexicon.query("frames of aufgeben by sense")["sense"] == [None]
    assert lexicon.list_corrections()["instances"] == [1, 1]


def test_dry_run_reports_the_changes_and_leaves_the_file_unchanged(lexicon):
    old_bytes = lexicon.path.read_bytes()
    preview = lexicon.correct_instances(WRONG_HELFEN, frame="nd", dry_run=True)
    assert lexicon.path.read_bytes() == old_bytes
    result = lexicon.correct_instances(WRONG_HELFEN, frame="nd")
    assert [row[1:] for row in preview.rows] == [row[1:] for row in result.rows]
    assert result["correction_id"] == [1, 1]


def test_failure_after_the_first_write_changes_nothing(lexicon, monkeypatch):
    old_state = read_state(lexicon.path)

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(changes, "fetch_value", interrupt)
    with pytest.raises(KeyboardInterrupt):
        lexicon.reject_instances("lemma = helfen")
    assert read_state(lexicon.path) == old_state
    assert lexicon.list_corrections().rows == []


def test_correction_applies_to_every_copy_of_the_sentence(lexicon):
    build_lexicon(lexicon.path, reprint=NEWS[1:2])
    result = lexicon.correct_instances("instance_id = 2", frame="nd")
    assert result[0]["instances"] == 2
    assert "1 instance in repeated sentences" in result.notes[0]


def test_stored_analysis_is_stale_until_the_correction_is_undone(lexicon):
    with Database(lexicon.path).write() as connection:
        connection.execute(
            "INSERT INTO store.runs (run_id, kind, method, parameters, seed, whole_lexicon, "
            "revision) SELECT 1, 'cluster', 'kmeans', '{}', 0, true, revision FROM revision"
        )
    assert "stale" in lexicon.correct_instances("lemma = trinken", sense="zechen").notes[-1]
    assert query_rows(lexicon.path, "SELECT stale FROM runs") == [(True,)]
    lexicon.undo_corrections(1)
    assert query_rows(lexicon.path, "SELECT stale FROM runs") == [(False,)]


def test_corpus_text_is_in_neither_the_view_nor_the_file_after_remove(lexicon):
    where = f'text = "{LETTER_TEXT}" and not document = tales.txt # den Brief heute'
    lexicon.correct_instances(where, frame="nd", note=f"Postal: {LETTER_TEXT} Sure.")
    lexicon.reject_instances("filler a = Kind")
    assert lexicon.list_corrections().rows[0][1:4] == (
        "text = … and not document = …",
        "frame=nd",
        "Postal: …. Sure.",
    )
    lexicon.remove(corpus="news")
    assert lexicon.list_corrections()["instances"] == [0, 0]
    assert [word for word in (b"Brief", b"Arzt") if word in lexicon.path.read_bytes()] == []
    assert_counts_are_exact(lexicon.path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"where": "lemma = helfen"}, "either values"),
        ({"where": "lemma = helfen", "set": {"frame": "nd"}, "reject": True}, "either values"),
        ({"where": "lemma = helfen and frame = nad", "reject": True}, "No instance"),
        ({"where": "lemma = helfen", "set": {"frame": "nd", "voice": "passive"}}, "field must"),
        ({"set": {"frame": "nd"}}, "set needs where"),
        ({"undo": 1, "note": "x"}, "note cannot be combined with undo"),
        ({"where": "lemma = helfen", "file": "a.csv"}, "file cannot be combined"),
    ],
)
def test_correct_rejects_invalid_arguments(template_path, arguments, message):
    with pytest.raises(InputError, match=message):
        subcatdb.correct(db=template_path, **arguments)


def test_release_can_be_listed_but_not_corrected():
    assert subcatdb.correct(db=BundledLexicon.DIRECTORY).rows == []
    with pytest.raises(DatabaseError, match="release"):
        subcatdb.correct(db=BundledLexicon.DIRECTORY, where="lemma = geben", reject=True)


def test_cli_corrects_lists_and_undoes(lexicon):
    def run_correct(*arguments):
        result = CliRunner().invoke(main, ["correct", *arguments, "--db", str(lexicon.path)])
        assert result.exit_code == 0, result.output
        return result

    result = run_correct("--where", WRONG_HELFEN, "--set", "frame=nd", "--set", "sense=zur Hand")
    assert "--undo 1" in result.stderr
    (correction,) = json.loads(run_correct("--format", "json").stdout)
    assert correction["changes"] == "frame=nd, sense=zur Hand"
    run_correct("--undo", "1")
    assert read_frames(lexicon.path, "helfen") == ["na", "nd", "n"]


def test_repl_fixes_numbered_examples(lexicon):
    session = Session(Database(lexicon.path))
    examples = session.execute("examples of helfen sort confidence asc")
    assert session.is_numbered(examples)
    assert "`undo 1`" in session.execute("fix 1 frame = nd, note = a dative").notes[-1]
    session.execute("fix 2, 3 reject")
    assert read_frames(lexicon.path, "helfen") == ["nd"]
    session.execute("undo 2")
    assert session.execute("frames of helfen")["count"] == [2, 1]
    with pytest.raises(QueryError, match="preceding examples"):
        session.execute("fix 1 reject")
    session.execute("1")
    for statement in ("fix 3 reject", "fix 1", "fix reject", "fix 1 reject frame = n", "undo"):
        with pytest.raises(QueryError):
            session.execute(statement)
