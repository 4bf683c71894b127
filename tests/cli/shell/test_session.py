import json
import shutil

import pytest

import subcatdb
from subcatdb.cli.shell.help_topics import OVERVIEW_EXAMPLES, TOPICS
from subcatdb.cli.shell.session import COMMANDS, Session
from subcatdb.entries.suggestions import UnknownLemmaError
from subcatdb.errors import InputError, QueryError
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.executor import ReadOnlyError
from subcatdb.storage.connections import LexiconNotFoundError
from subcatdb.storage.database import Database
from subcatdb.storage.location import resolve_lexicon
from tests.support.lexicons import build_lexicon, make_tagged_sentence

EXAMPLES_BY_TOPIC = {"": OVERVIEW_EXAMPLES} | {name: TOPICS[name].examples for name in TOPICS}


@pytest.fixture
def session(lexicon_path):
    return Session(Database(lexicon_path))


@pytest.mark.parametrize("topic", EXAMPLES_BY_TOPIC)
def test_help_examples_are_executable(session, topic):
    help_text = session.execute(f"help {topic}")
    assert max(map(len, help_text.splitlines())) <= 80
    for example in EXAMPLES_BY_TOPIC[topic]:
        assert example in help_text
        assert session.execute(example).columns


def test_help_lists_every_command(session):
    help_lines = [line.split() for line in session.execute("help").splitlines()]
    for command in COMMANDS:
        assert f"{command.usage} {command.description}".split() in help_lines


def test_row_number_refers_to_last_count_query(session):
    session.execute("geben")
    assert session.execute("3").column("frame") == 3 * ["nap:an"]
    assert session.execute("2 limit 1").column("frame") == ["xa"]
    with pytest.raises(QueryError, match="returned 3 rows"):
        session.execute("4")


def test_row_examples_keep_case_of_filler_slot(session):
    session.execute("fillers p:in+Akk of stellen")
    assert session.execute("1").title.endswith("filler p:in+Akk = Zimmer")


def test_row_examples_require_stored_sentences(session, lexicon_path, tmp_path):
    assert session.has_row_examples(session.execute("verbs"))
    subcatdb.export(tmp_path / "release.duckdb", lexicon_path)
    release_session = Session(resolve_lexicon(tmp_path / "release.duckdb"))
    assert not release_session.has_row_examples(release_session.execute("verbs"))


def test_save_overwrites_only_with_exclamation_mark(session, tmp_path):
    path = tmp_path / "my verbs.csv"
    session.execute("verbs of lächeln")
    session.execute(f".save {path}")
    session.execute("SELECT 1 AS one")
    with pytest.raises(InputError, match="exists"):
        session.execute(f".save {path}")
    assert path.read_text(encoding="utf-8") == "lemma,count,share\nlächeln,9,1.0\n"
    session.execute(f".save! {path}")
    assert path.read_text() == "one\n1\n"


def test_save_chooses_format_by_suffix(session, tmp_path):
    entry = session.execute("warten")
    session.execute(f".save {tmp_path / 'entry.json'}")
    session.execute(f".save {tmp_path / 'entry.txt'}")
    assert json.loads((tmp_path / "entry.json").read_bytes()) == json.loads(entry.to_json())
    assert "wartet auf etwas" in (tmp_path / "entry.txt").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="must end in"):
        session.execute(f".save {tmp_path / 'entry.xml'}")


@pytest.mark.parametrize(
    ("statement", "error_type", "message_pattern"),
    [
        ("1", QueryError, "needs a preceding query"),
        (".save x.csv", QueryError, "no result to save"),
        (".sav", QueryError, r"Did you mean \.save or \.save!"),
        (".format xml", InputError, "got 'xml'"),
        ("help me", InvalidQueryError, "Unknown topic me"),
        ("DROP VIEW verbs", ReadOnlyError, None),
    ],
)
def test_execute_rejects_invalid_statement(session, statement, error_type, message_pattern):
    with pytest.raises(error_type, match=message_pattern):
        session.execute(statement)


def test_commands_have_aliases_without_dot(session, tmp_path):
    session.execute("verbs")
    session.execute(f"save {tmp_path / 'verbs.csv'}")
    assert (tmp_path / "verbs.csv").read_text(encoding="utf-8").startswith("lemma,count")
    session.execute(":q")
    assert session.has_quit


def test_session_reopens_lexicon_for_each_statement(lexicon_path, tmp_path):
    copy_path = shutil.copy(lexicon_path, tmp_path / "it's.duckdb")
    session = Session(Database(copy_path))
    with pytest.raises(UnknownLemmaError):
        session.execute("schlafen")
    build_lexicon(copy_path, extra=[make_tagged_sentence("schlafen", "n")])
    assert session.execute("FROM verbs WHERE lemma = 'schlafen'")["count"] == [1]
    assert session.execute("schlafen")["count"] == [1]
    copy_path.unlink()
    with pytest.raises(LexiconNotFoundError):
        session.execute("schlafen")
