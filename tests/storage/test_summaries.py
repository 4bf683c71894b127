import pytest

from subcatdb.frames import Auxiliary, Slot
from subcatdb.morphology import lemmatise
from subcatdb.storage import compaction
from subcatdb.storage.database import Database
from subcatdb.storage.deletion import delete_documents
from subcatdb.storage.documents import read_documents
from subcatdb.storage.revisions import Revision, revise_instances
from tests.support.contents import assert_counts_are_exact, query_rows, read_contents
from tests.support.lexicons import build_lexicon, make_tagged_sentence

NOUNS = ("Antwort", "Ergebnis", "Entscheidung", "Hilfe", "Gelegenheit", "Zusage")
SUMMARY_VIEWS = (
    *("valency", "pattern_fillers", "pattern_examples", "prepositions"),
    *("lexicon", "expressions", "examples", "filler_verbs", "heads"),
)


def make_sentences(verb, frame, *fillers):
    """Return a sentence for each of `NOUNS`, which replace {} in `fillers`."""
    return [
        make_tagged_sentence(verb, frame, *(filler.format(noun) for filler in fillers))
        for noun in NOUNS
    ]


FIRST = [
    *make_sentences("warten", "np:auf.acc", "n=ich", "p:auf.acc={}") * 3,
    *make_sentences("sorgen", "np:für.acc", "n=Gesetz", "p:für.acc={}") * 6,
    *make_sentences("merken", "nar", "n=ich", "r.dat=sich", "a={}"),
    *make_sentences("lesen", "na", "n=Kind", "a=Buch"),
    make_tagged_sentence("lesen", "nap:in.dat", "n=Kind", "a=Buch", "p:in.dat=Garten"),
    make_tagged_sentence("sorgen", "npr:für.acc", "n=ich", "r.acc=sich", "p:für.acc=Jahr"),
]
SECOND = [
    *make_sentences("sorgen", "npr:um.acc", "n=Mutter", "r=sich", "p:um.acc={}") * 3,
    *make_sentences("kaufen", "na", "n=ich", "a=Buch"),
    make_tagged_sentence("merken", "nar", "n=er", "r=sich", "a=Name", auxiliary=Auxiliary.HABEN),
    make_tagged_sentence(
        "warten",
        "np:auf",
        "n=ich",
        "p:auf=darauf",
        correlate="darauf",
        clause_type=Slot.DASS_CLAUSE,
        confidence=0.875,
    ),
]


def read_summaries(path):
    sql = "SELECT head, slot, preposition, lemma, sum(count) FROM filler_verbs GROUP BY ALL"
    queries = {name: f"FROM {name}" for name in SUMMARY_VIEWS} | {"filler_verbs": sql}
    with Database(path).read() as connection:
        return {
            name: connection.execute(f"FROM ({query}) ORDER BY ALL").fetchall()
            for name, query in queries.items()
        }


@pytest.fixture(scope="module")
def whole_path(tmp_path_factory):
    return build_lexicon(tmp_path_factory.mktemp("whole") / "a.duckdb", first=FIRST, second=SECOND)


@pytest.fixture
def incremental_path(tmp_path, monkeypatch):
    """The content of `whole_path`, added and sorted as in a large lexicon."""
    monkeypatch.setattr(compaction, "MIN_RUN_INSTANCE_COUNT", 10)
    monkeypatch.setattr(compaction, "MAX_RUN_INSTANCE_COUNT", 40)
    path = build_lexicon(tmp_path / "b.duckdb", first=FIRST)
    monkeypatch.setattr(compaction, "SMALL_LEXICON_INSTANCE_COUNT", 0)
    monkeypatch.setattr(compaction, "MIN_GROWTH_RATIO", 1)
    monkeypatch.setattr(compaction, "MAX_UNMERGED_RATIO", 1)
    return build_lexicon(path, second=SECOND)


def test_valency_has_arguments_but_no_adjuncts(whole_path):
    sql = "SELECT pattern, count, reading FROM valency WHERE lemma <> 'kaufen' ORDER BY lemma, 1"
    assert query_rows(whole_path, sql) == [
        ("n a", 7, "jemand liest etwas"),
        ("n r.dat a", 7, "jemand merkt sich etwas"),
        ("n p:für.acc", 36, "etwas sorgt für etwas (Akk.)"),
        ("n r.acc", 1, "jemand sorgt sich"),
        ("n r.acc p:um.acc", 18, "jemand sorgt sich um etwas (Akk.)"),
        ("n p:auf.acc", 19, "jemand wartet auf etwas (Akk.)"),
    ]


def test_instances_have_pattern_and_tagger_fields(whole_path):
    sql = """
        SELECT pattern, passive, auxiliary, correlate, clause_type, confidence FROM instances
        WHERE correlate IS NOT NULL OR auxiliary IS NOT NULL ORDER BY lemma
    """
    assert query_rows(whole_path, sql) == [
        ("n r.dat a", "none", "haben", None, None, None),
        ("n p:auf.acc", "none", None, "darauf", "S-dass", 0.875),
    ]


def test_pattern_fillers_name_slot_of_each_pp(whole_path):
    sql = """
        SELECT head, pattern, pattern_slot FROM pattern_fillers
        WHERE head IN ('darauf', 'Garten') ORDER BY head
    """
    assert query_rows(whole_path, sql) == [
        ("Garten", "n a", None),
        ("darauf", "n p:auf.acc", "p:auf.acc"),
    ]


def test_pattern_examples_have_no_repeated_nouns(whole_path):
    sql = """
        SELECT lemma, list(text ORDER BY rank)
        FROM pattern_examples JOIN sentences USING (sentence_id)
        WHERE lemma IN ('lesen', 'warten') GROUP BY lemma ORDER BY lemma
    """
    (_, lesen_texts), (_, warten_texts) = query_rows(whole_path, sql)
    assert lesen_texts == ["Dort lesen Kind Buch.", "Dort lesen Kind Buch Garten."]
    assert len(set(warten_texts)) == 3


def test_incremental_update_equals_rebuild(whole_path, incremental_path):
    assert read_summaries(incremental_path) == read_summaries(whole_path)
    assert_counts_are_exact(incremental_path)
    lemmas = query_rows(incremental_path, "SELECT lemma FROM store.instances LIMIT 40")
    assert lemmas == sorted(lemmas)


def test_deletion_from_large_lexicon_equals_rebuild(incremental_path, tmp_path):
    expected_path = build_lexicon(tmp_path / "expected.duckdb", first=FIRST)
    with Database(incremental_path).transaction() as connection:
        delete_documents(connection, read_documents(connection)[1:])
        compaction.compact_counts(connection)
    assert read_summaries(incremental_path) == read_summaries(expected_path)


def test_revisions_change_counts_and_can_be_undone(whole_path, incremental_path):
    revisions = {
        1: Revision(verb=lemmatise("abwarten", "VVINF"), sense="Geduld"),
        2: Revision(pattern="n d p:auf.dat"),
        3: Revision(case_frame="nd"),
        4: Revision(is_rejected=True),
    }
    with Database(incremental_path).transaction() as connection:
        revise_instances(connection, {1: Revision(is_rejected=True)})
        revise_instances(connection, revisions)
    sql = "SELECT lemma, frame, pattern, sense FROM instances ORDER BY instance_id LIMIT 3"
    (first, *others) = query_rows(incremental_path, sql)
    assert (first[0], first[3]) == ("abwarten", "Geduld")
    assert others == [
        ("warten", "np:auf", "n d p:auf.dat", None),
        ("warten", "nd", "n d p:auf.acc", None),
    ]
    assert_counts_are_exact(incremental_path)
    with Database(incremental_path).transaction() as connection:
        revise_instances(connection, dict.fromkeys(revisions, Revision()))
    assert read_summaries(incremental_path) == read_summaries(whole_path)
    assert read_contents(incremental_path)["instances"] == read_contents(whole_path)["instances"]
    assert query_rows(incremental_path, "FROM store.original_instances") == []


def test_rare_dative_reflexive_does_not_decide_the_case(tmp_path):
    sentences = [
        *make_sentences("ereignen", "nr", "n={}", "r=sich") * 10,
        make_tagged_sentence("ereignen", "nr", "n=Unfall", "r.dat=sich"),
    ]
    path = build_lexicon(tmp_path / "lexicon.duckdb", first=sentences)
    assert query_rows(path, "SELECT pattern FROM valency ORDER BY count DESC LIMIT 1") == [("n r",)]
