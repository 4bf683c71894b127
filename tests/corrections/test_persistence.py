import pytest

import subcatdb
from subcatdb.storage.reconciliation import CorrectionConflictError
from tests.support.contents import assert_counts_are_exact, query_rows
from tests.support.corrections import NEWS, read_frames, read_state
from tests.support.lexicons import build_lexicon, make_tagged_sentence

CONLLU = """\
# text = {text}
1\tWir\twir\tPRON\tPPER\tCase=Nom\t2\tnsubj\t_\t_
2\thelfen\thelfen\tVERB\tVVFIN\t_\t0\troot\t_\t_
3\tKarl\tKarl\tPROPN\tNE\t_\t2\t{relation}\t_\t_

"""


@pytest.mark.parametrize("text", ["Wir helfen Karl", "Wir  helfen  Karl"])
def test_correction_holds_after_remove_and_ingest_with_another_analysis(tmp_path, text):
    lexicon = subcatdb.open_lexicon(tmp_path / "lexicon.duckdb", create=True)
    path = tmp_path / "text.conllu"
    path.write_text(CONLLU.format(text="Wir helfen Karl", relation="obj"))
    lexicon.ingest(path, jobs=1)
    lexicon.correct_instances("lemma = helfen", frame="nd")
    lexicon.remove(path)
    path.write_text(CONLLU.format(text=text, relation="vocative"))
    lexicon.ingest(path, jobs=1)
    assert read_frames(lexicon.path, "helfen") == ["nd"]
    assert_counts_are_exact(lexicon.path)
    lexicon.undo_corrections(1)
    assert read_frames(lexicon.path, "helfen") == ["n"]


def test_merge_carries_corrections_and_the_tagger_answers(lexicon, template_path, tmp_path):
    lexicon.correct_instances("instance_id = 2", frame="nd", note="a dative")
    lexicon.reject_instances("lemma in (gedenken, trinken)")
    merged = subcatdb.open_lexicon(tmp_path / "merged.duckdb", create=True)
    merged.merge([lexicon.path, lexicon.path])
    assert read_state(merged.path) == read_state(lexicon.path)
    assert merged.list_corrections().rows == lexicon.list_corrections().rows
    merged.undo_corrections([1, 2])
    assert read_state(merged.path) == read_state(template_path)


def test_merge_applies_stored_corrections_to_new_sentences(lexicon, tmp_path):
    lexicon.correct_instances("filler a in (Kind, Brief)", frame="nd")
    lexicon.remove(corpus="news")
    retokenised = make_tagged_sentence("helfen", "n", text="Dort , helfen Arzt Kind !")
    lexicon.merge(build_lexicon(tmp_path / "new.duckdb", new=[NEWS[3], retokenised]))
    assert read_frames(lexicon.path, "aufgeben") == ["nd"]
    assert read_frames(lexicon.path, "helfen") == ["nd", "n"]
    assert_counts_are_exact(lexicon.path)


def test_remove_keeps_the_correction_of_a_reassigned_sentence(lexicon, tmp_path):
    lexicon.reject_instances("instance_id = 2")
    lexicon.merge(build_lexicon(tmp_path / "copy.duckdb", reprint=NEWS[1:3]), dedupe=True)
    lexicon.remove(corpus="news")
    assert read_frames(lexicon.path, "helfen") == ["nd", "n"]
    lexicon.undo_corrections(1)
    assert query_rows(lexicon.path, "SELECT corpus FROM instances WHERE instance_id = 2") == [
        ("reprint",)
    ]
    assert_counts_are_exact(lexicon.path)


@pytest.mark.parametrize(
    ("arguments", "replaced_frames"),
    [({"set": {"frame": "nad"}}, ["nad", "nd", "n"]), ({"reject": True}, ["nd", "n"])],
)
def test_merge_reports_conflicts_under_every_policy(
    lexicon, other_lexicon, arguments, replaced_frames
):
    lexicon.correct_instances("instance_id = 2", frame="nd")
    subcatdb.correct(db=other_lexicon, where="instance_id in (2, 4)", **arguments)
    with pytest.raises(CorrectionConflictError, match="frame=nd.*Dort helfen Arzt Kind"):
        lexicon.merge(other_lexicon)
    assert read_frames(lexicon.path, "aufgeben") == ["na", "na"]
    assert "1 conflict" in lexicon.merge(other_lexicon, if_conflict="keep").notes[0]
    assert read_frames(lexicon.path, "helfen") == ["nd", "nd", "n"]
    assert read_frames(lexicon.path, "aufgeben") != ["na", "na"]
    assert "1 conflict" in lexicon.merge(other_lexicon, if_conflict="replace").notes[0]
    assert read_frames(lexicon.path, "helfen") == replaced_frames
    assert lexicon.merge(other_lexicon).notes == []


def test_merge_has_no_conflict_for_equal_values_other_fields_or_a_later_change(
    lexicon, other_lexicon
):
    lexicon.correct_instances("instance_id = 2", frame="nd")
    other_lexicon.correct_instances("instance_id = 2", frame="nd", sense="beistehen")
    other_lexicon.merge(lexicon)
    other_lexicon.correct_instances("instance_id = 2", frame="nad")
    lexicon.merge(other_lexicon)
    sql = "SELECT frame, sense FROM instances WHERE instance_id = 2"
    assert query_rows(lexicon.path, sql) == [("nad", "beistehen")]


def test_release_carries_corrections_and_sentences_only_on_request(lexicon, tmp_path):
    lexicon.correct_instances("text = *Arzt*", frame="nd")
    for has_sentences in (False, True):
        path = tmp_path / f"release-{has_sentences}"
        lexicon.export(path, min_count=1, sentences=has_sentences)
        release = subcatdb.open_lexicon(path)
        assert release.list_corrections().rows == [(1, "text = …", "frame=nd", None, 1)]
        assert release.query("frames of helfen")["frame"] == ["nd", "n"]
        assert ("corrected_instances" in release.sql("SHOW TABLES")["name"]) == has_sentences
