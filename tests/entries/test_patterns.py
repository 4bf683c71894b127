import pytest

from subcatdb import show
from subcatdb.frames import Auxiliary
from subcatdb.storage.database import Database
from subcatdb.storage.revisions import Revision, revise_instances
from subcatdb.storage.runs import Membership, Run, RunKind, store_run
from tests.support.lexicons import build_lexicon, make_tagged_sentence


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    def repeat(count, *arguments, **options):
        return count * [make_tagged_sentence(*arguments, **options)]

    sentences = [
        *repeat(4, "auf|geben", "na", "n=ich", "a=Brief", auxiliary=Auxiliary.HABEN),
        *repeat(20, "auf|geben", "na", "n=ich", "a=Hoffnung", auxiliary=Auxiliary.HABEN),
        *repeat(9, "auf|geben", "nad", "n=ich", "a=Rätsel", "d=Kind"),
        *repeat(1, "auf|geben", "nd", "n=ich", "d=Kind", auxiliary=Auxiliary.SEIN),
        *repeat(6, "fahren", "n", "n=ich", auxiliary=Auxiliary.SEIN),
        *repeat(4, "fahren", "na", "n=ich", "a=Auto", auxiliary=Auxiliary.HABEN),
        *repeat(5, "setzen", "na", "n=ich", "a=Zeichen"),
        *repeat(5, "um|setzen", "na", "n=ich", "a=Plan"),
        *repeat(2, "umsetzen", "na", "n=ich", "a=Plan"),
        *repeat(2, "über|setzen", "n", "n=ich"),
        *repeat(5, "übersetzen", "na", "n=ich", "a=Buch"),
    ]
    path = build_lexicon(tmp_path_factory.mktemp("patterns") / "lexicon.duckdb", news=sentences)
    with Database(path).transaction() as connection:
        revise_instances(connection, dict.fromkeys(range(1, 5), Revision(sense="abschicken")))
    members = [Membership(lemma, 1, "na") for lemma in ("aufgeben", "fahren", "setzen", "umsetzen")]
    store_run(Database(path), Run(RunKind.CLUSTER, "default", {}, 0, True, ""), members)
    return path


@pytest.fixture(scope="module")
def entry(path):
    return show("aufgeben", path)


def test_each_pattern_has_own_fillers_example_and_phrase(entry):
    transitive, ditransitive = entry.verb.select_main_patterns()
    assert (transitive.pattern, transitive.count, transitive.share) == ("n a", 24, 24 / 34)
    assert [filler.head for filler in transitive.fillers] == ["Hoffnung", "Brief"]
    assert [(item.slot, item.head) for item in ditransitive.fillers] == [
        ("a", "Rätsel"),
        ("d", "Kind"),
    ]
    assert (transitive.example.pattern, transitive.phrase) == ("n a", "Hoffnung aufgeben")
    assert "Hoffnung" in transitive.example.text
    assert "Rätsel" in ditransitive.example.text


def test_rare_pattern_is_displayed_only_with_all_frames(path, entry):
    assert "1 more pattern (2.9%), none above noise" in str(entry).splitlines()
    page = str(show("aufgeben", path, all_frames=True))
    assert "\nn d?" in page
    assert "\nnd?" in page


def test_conjugation_omits_auxiliary_that_is_rare_or_unattested(path, entry):
    assert entry.verb.conjugation == "gibt auf, gab auf, hat aufgegeben"
    assert show("fahren", path).verb.conjugation == "fährt, fuhr, ist/hat gefahren"
    assert show("setzen", path).verb.conjugation == "setzt, setzte, gesetzt"


def test_particle_counts_equal_those_of_own_entries(path):
    (particle_verb,) = show("setzen", path).verb.particle_verbs
    assert (particle_verb.lemma, particle_verb.count) == ("umsetzen", 7)
    assert show("umsetzen", path).verb.count == 7


def test_assigned_sense_has_count_patterns_and_example(entry):
    (sense,) = entry.verb.senses
    assert (sense.sense, sense.count, sense.patterns) == ("abschicken", 4, ["n a"])
    assert "Brief" in sense.example.text
    assert "senses       abschicken 4" in str(entry)


def test_cluster_lists_nearest_members_first(path):
    assert show("setzen", path).verb.cluster.members == ["umsetzen", "aufgeben", "fahren"]


def test_row_numbers_refer_to_displayed_table(path, entry):
    assert entry.numbered_rows["pattern"] == ["n a", "n a d", "n d"]
    assert show("aufgeben", path, frames=True).numbered_rows["frame"] == ["na", "nad", "nd"]
    assert entry["frame"] == ["na", "nad", "nd"]
