import pytest

from subcatdb import show, sql
from tests.support.lexicons import build_lexicon, make_tagged_sentence


def make_sentence(prefix, verb, *phrases):
    """Return a verb-final sentence. Each of `phrases` has a slot, a text and a wording."""
    text = " ".join([prefix, *(phrase for _, phrase, _ in phrases), verb]) + "."
    fillers = [f"{slot}={phrase.split()[-1]}" for slot, phrase, _ in phrases]
    sentence = make_tagged_sentence(verb, "na", *fillers, text=text)
    complements = sentence.instances[0].complements
    for index, (_, phrase, wording) in enumerate(phrases):
        start = text.index(phrase)
        complements[index] = complements[index]._replace(
            start=start, end=start + len(phrase), wording=wording
        )
    return sentence


def vary_context(verb, *phrases, count=30):
    return [make_sentence("Er will" + " ja" * index, verb, *phrases) for index in range(count)]


BELL = ("p:an.acc", "an die große Glocke", "an die Glocke")
CAT, SACK = ("a", "die Katze", "die Katze"), ("p:aus.dat", "aus dem Sack", "aus dem Sack")
SENTENCES = [
    *vary_context("hängen", BELL),
    *vary_context("lassen", CAT, SACK),
    *vary_context("bringen", ("p:zu.dat", "zur Sprache", "zur Sprache")),
    *30 * [make_sentence("Er will", "bringen", ("p:zu.dat", "zur Station", "zur Station"))],
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build_lexicon(tmp_path_factory.mktemp("expressions") / "lexicon.duckdb", news=SENTENCES)


def list_expressions(lemma, path):
    return [item.expression for item in show(lemma, path).verb.expressions]


def test_expression_keeps_obligatory_attribute(path):
    assert list_expressions("hängen", path) == ["an die große Glocke hängen"]


def test_expression_with_two_phrases_is_listed_once(path):
    assert list_expressions("lassen", path) == ["die Katze aus dem Sack lassen"]


def test_pair_from_single_context_is_no_expression(path):
    assert list_expressions("bringen", path) == ["zur Sprache bringen"]


def test_expressions_do_not_depend_on_batches(path, tmp_path):
    other_path = build_lexicon(tmp_path / "lexicon.duckdb", news=SENTENCES[:70])
    build_lexicon(other_path, fiction=SENTENCES[70:])
    statement = "FROM expressions ORDER BY ALL"
    assert sql(statement, other_path).rows == sql(statement, path).rows
