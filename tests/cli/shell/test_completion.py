import pytest

from subcatdb.cli.shell.completion import find_completions, load_vocabulary
from subcatdb.storage.database import Database


@pytest.fixture(scope="module")
def vocabulary(lexicon_path):
    return load_vocabulary(Database(lexicon_path))


@pytest.mark.parametrize(
    ("text", "expected_prefix", "expected_candidate"),
    [
        ("fra", "fra", "frames"),
        ("lä", "lä", "lächeln"),
        ("frames ", "", "of"),
        ("frames of geben, sch", "sch", "schenken"),
        ("frames of geben wh", "wh", "where"),
        ("explain verbs where fr", "fr", "frame"),
        ("verbs where frame = np:a", "np:a", "np:auf"),
        ("verbs where pp in (auf, ü", "ü", "über"),
        ("verbs where corpus=f", "f", "fiction"),
        ("verbs where slot = r a", "a", "and"),
        ("verbs having share(vo", "vo", "voice"),
        ("verbs sort sh", "sh", "share"),
        ("fillers p:z", "p:z", "p:zu"),
        ("similar to kl", "kl", "klettern"),
        ("compare geben in n", "n", "news"),
        ("val", "val", "valency"),
        ('verbs where pattern = "n a ', '"n a ', '"n a d"'),
        ("verbs where pattern = x", "x", '"x a"'),
        ("verbs where passive = b", "b", "bekommen"),
        ("verbs where alternation = d", "d", "dative"),
        ("verbs where document = n", "n", "news.txt"),
        ("verbs with log_l", "log_l", "log_likelihood"),
        ("examples sort co", "co", "confidence"),
        ("fillers a of geben by g", "g", "group"),
        ("compare fillers a, p:z", "p:z", "p:zu"),
        ("compare fillers a of geben, sch", "sch", "schenken"),
        ("help wh", "wh", "where"),
        (".fo", ".fo", ".format"),
        (".format j", "j", "json"),
        ("select * from lex", "lex", "lexicon"),
    ],
)
def test_find_completions_ranks_expected_candidate_first(
    vocabulary, text, expected_prefix, expected_candidate
):
    prefix, candidates = find_completions(text, vocabulary)
    assert (prefix, candidates[0]) == (expected_prefix, expected_candidate)
