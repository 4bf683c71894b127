import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from subcatdb import show
from subcatdb.entries import load_entries
from subcatdb.entries.examples import remove_overlaps
from subcatdb.query_language import list_verbs
from subcatdb.result import VERB_MARK, Mark
from tests.support.lexicons import build_lexicon, make_tagged_sentence
from tests.support.query_fixtures import copy_lexicon


def test_show_gives_frame_with_wilson_interval_and_reading(lexicon_path):
    frame = show("Warten", lexicon_path).verb.frames[0]
    assert (frame.frame, frame.count, frame.significant) == ("np:auf", 30, True)
    assert frame.reading.endswith(" wartet auf etwas (Akk.)")
    expected_interval = binomtest(30, 32).proportion_ci(method="wilson")
    assert (frame.low, frame.high) == pytest.approx(expected_interval, abs=1e-4)


def test_show_gives_passive_share_and_particle_verbs(lexicon_path):
    data = show("geben", lexicon_path).to_dict()
    assert data["passive_share"] == 4 / 99
    assert data["particle_verbs"] == [{"lemma": "abgeben", "count": 3}]


def test_to_dict_has_stable_keys_and_builtin_types(lexicon_path):
    data = show("warten", lexicon_path).to_dict()
    assert list(data) == [
        *("lemma", "particle", "base", "count", "passive_share", "frames", "prepositions"),
        *("fillers", "expressions", "particle_verbs", "examples", "cluster", "compositionality"),
        *("principal_parts", "auxiliaries", "patterns", "alternations", "senses"),
    ]
    assert repr(data["examples"][0]["marks"]) == "[(0, 4, 'n'), (20, 23, 'p')]"


def test_load_entries_equals_show_and_skips_unknown_verbs(lexicon_path):
    lemmas = list_verbs("verbs", lexicon_path)
    verbs = [entry.verb for entry in load_entries(["unbekannt", *lemmas], lexicon_path)]
    assert [verb.lemma for verb in verbs] == lemmas
    assert verbs[:3] == [show(lemma, lexicon_path, all_frames=True).verb for lemma in lemmas[:3]]


def test_show_omits_only_examples_without_sentences(lexicon_path, counts_only_path):
    expected = show("geben", lexicon_path).to_dict()
    assert expected["examples"]
    for pattern in expected["patterns"]:
        pattern["example"] = None
    assert show("geben", counts_only_path).to_dict() == expected | {"examples": []}


def test_show_searches_instances_if_no_example_is_stored(lexicon_path, tmp_path):
    copy_path = copy_lexicon(lexicon_path, tmp_path, "DELETE FROM store.best_examples")
    expected_examples = show("schenken", lexicon_path).verb.examples
    assert show("schenken", copy_path).verb.examples == expected_examples != []


def test_show_excludes_symbols_from_fillers(tmp_path):
    def make_sentence(head, wording):
        sentence = make_tagged_sentence("sprechen", "na", f"a={head}")
        complements = sentence.instances[0].complements
        complements[0] = complements[0]._replace(head_type="noun", wording=wording)
        return sentence

    wordings_by_head = {"Deutsch": "Deutsch", "Deutsche": "Deutsch", "%": "%"}
    sentences = 9 * [make_sentence(head, wording) for head, wording in wordings_by_head.items()]
    verb = show("sprechen", build_lexicon(tmp_path / "lexicon.duckdb", news=sentences)).verb
    assert [filler.head for filler in verb.fillers] == ["Deutsch", "Deutsche"]


@st.composite
def generate_mark(draw):
    start = draw(st.integers(0, 20))
    return Mark(start, start + draw(st.integers(1, 9)), draw(st.sampled_from([VERB_MARK, "a"])))


def list_offsets(marks):
    return [offset for mark in marks for offset in range(mark.start, mark.end)]


@given(st.lists(generate_mark()))
def test_remove_overlaps_covers_each_offset_once(marks):
    assert list_offsets(remove_overlaps(marks)) == sorted(set(list_offsets(marks)))


def test_remove_overlaps_splits_clause_around_verb():
    verb_mark = Mark(4, 6, VERB_MARK)
    expected_marks = [Mark(0, 4, "i"), verb_mark, Mark(6, 10, "i")]
    assert remove_overlaps([Mark(0, 10, "i"), verb_mark]) == expected_marks
