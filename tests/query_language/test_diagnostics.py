import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subcatdb import query
from subcatdb.errors import QueryError
from subcatdb.query_language.ast import KEYWORDS, WHERE_FIELDS
from subcatdb.query_language.diagnostics import InvalidQueryError
from subcatdb.query_language.parser import MAX_NESTING_DEPTH, MAX_QUERY_CHARACTER_COUNT
from tests.support.query_fixtures import SAMPLE_QUERIES


# In each query, ^ precedes the expected error position.
@pytest.mark.parametrize(
    ("text_with_caret", "expected_reason"),
    [
        ("frames of^", "Unexpected end of query; expected a word"),
        ("frames ^geben", 'expected "of", "where"'),
        ("frames of geben ^wher slot = a", "Did you mean where?"),
        ("^frams of geben", "Did you mean frames?"),
        ("verbs where (slot = a^", '")"'),
        ("verbs where filler = ^Limit", 'quote it: "Limit"'),
        ('verbs where filler = ^"Tee', 'Unclosed "'),
        ("frames of ^sprach", "It is a form of sprechen"),
        ("frames of geben, ^schenkn", "Did you mean schenken?"),
        ("frames of ^laecheln", "lächeln"),
        ("verbs where ^frme = na", "Did you mean frame"),
        ("verbs where frame = ^nda", "Did you mean nad?"),
        ("verbs where frame = ^na:auf", "has no slot p"),
        ("verbs where pp = ^auf.ack", "Did you mean acc?"),
        ("verbs where slot = ^q", "Expected one of: n, x, a"),
        ("verbs where corpus = ^fictoin", "Did you mean fiction?"),
        ("verbs where ^count > 5", '"having"'),
        ("verbs having ^voice = passive", '"where"'),
        ("verbs having share > ^10", "10%"),
        ("verbs having count > ^many", "Expected a number"),
        ("verbs where ^frame > na", "does not support >"),
        ("verbs sort ^cuont", "Did you mean count?"),
        ("verbs limit ^-1", "non-negative integer"),
        ("verbs limit 1 ^limit 2", 'Duplicate "limit"'),
        ("verbs of ^/(/", "Invalid pattern"),
        ("^geben where voice = passive", "frames of geben"),
        ("^geben, schenken", "frames of geben"),
        ("^prepositions of warten", "Did you mean preps?"),
        ("^frame geben", "Did you mean frames?"),
        ("^select * from verbs", "`subcatdb sql`"),
        ("^liste von = 1", "A query starts with"),
        ("verbs ^with frame = nad", "Did you mean where?"),
        ("verbs ^order by count", "Did you mean sort?"),
        ("similar to sich ^freuen", "without sich"),
        ("frames of ^sich frauen", "Did you mean freuen?"),
        ("frames of geben ^limt 5", "Did you mean limit?"),
        ('verbs where pattern = ^"n p:auf"', "p:auf.acc or p:auf.dat"),
        ("verbs where pattern = ^nad", "nad is a frame"),
        ("verbs where passive = ^werdn", "Did you mean werden?"),
        ("verbs where alternation = ^causitive", "Did you mean causative"),
        ("verbs where document = ^news.tx", "Did you mean news.txt?"),
        ("verbs where confidence < ^50", "at most 1"),
        ("verbs where filler ^loc = Stadt", "Name the preposition"),
        ("fillers ^loc of wohnen where voice = active", "only by verb and pattern"),
        ("verbs with ^log_likelyhood", "Did you mean log_likelihood"),
        ("frames by ^group", "Unknown field group"),
        ("compare ^geben", "something to compare with"),
        ("compare geben in news, ^news", "the same"),
        ("^compare fillers n, a, d of geben", "Expected two sides"),
        ("verbs where frame ^nad", "such as = after frame"),
        ("verbs where pp = auf ^+ Akk.", "auf.acc"),
        ("verbs where pp = auf^, über", "pp in (auf, über)"),
        ("verbs where ^case = dat", "slot = d"),
        ("verbs where ^passive", "voice = passive"),
        ("fillers ^auf of warten", "p:auf"),
        ("verbs having share > 0^,5", "0.5"),
        ("verbs having count > ^10.000", "A count is an integer"),
        ("verbs having count(slot = a) > ^10%", "A count is an integer"),
        ("fillers sort ^share(slot = a)", "supported for verbs, valency and frames"),
        ("verbs where ^cluster = 1", "run `subcatdb cluster`"),
        ("examples by ^voice", 'does not support "by"'),
        ("similar to ^geb*", "not a pattern"),
    ],
)
def test_invalid_query_error_has_reason_and_position(
    lexicon_path, text_with_caret, expected_reason
):
    text = text_with_caret.replace("^", "")
    with pytest.raises(InvalidQueryError) as error_info:
        query(text, lexicon_path)
    error = error_info.value
    assert (error.text, error.position) == (text, text_with_caret.index("^"))
    assert expected_reason in error.reason


@pytest.mark.parametrize(
    ("text", "position", "expected_excerpt"),
    [
        ("frames geben", 7, "  frames geben\n         ^"),
        ("verbs\nwhere\tx\nlimit 1", 12, "  where x\n        ^"),
        (100 * "a" + "b" + 100 * "c", 100, f"  {61 * 'a'}b{14 * 'c'}\n  {61 * ' '}^"),
    ],
    ids=["single line", "several lines", "long line"],
)
def test_invalid_query_error_message_has_caret(text, position, expected_excerpt):
    error = InvalidQueryError("Reason.", position, text)
    assert str(error) == error.message == f"Reason.\n{expected_excerpt}"


def test_invalid_query_error_survives_pickling():
    error = InvalidQueryError("Reason.", 7, "frames geben")
    restored_error = pickle.loads(pickle.dumps(error))
    assert (vars(restored_error), str(restored_error)) == (vars(error), str(error))


def test_unknown_preposition_gives_note_and_remaining_rows(lexicon_path):
    result = query("verbs where pp in (auff, über)", lexicon_path)
    assert len(result) == 4
    assert result.notes == ["The lexicon has no preposition auff. Did you mean auf?"]


def test_empty_compositionality_result_suggests_base_condition(analysed_path):
    assert "where base = lächeln" in query("compositionality of lächeln", analysed_path).notes[0]


@pytest.mark.parametrize("word", ["kaffee", "Bücher"])
def test_empty_filler_result_suggests_lemma_form(lexicon_path, word):
    assert "Fillers are lemmas" in query(f"verbs where filler a = {word}", lexicon_path).notes[0]


@pytest.mark.parametrize("opening", ["(", "not ", "share("])
def test_query_rejects_first_token_beyond_nesting_limit(lexicon_path, opening):
    prefix = "verbs having " + MAX_NESTING_DEPTH * opening
    with pytest.raises(InvalidQueryError, match="nested at most") as error_info:
        query(prefix + 5000 * opening, lexicon_path)
    assert len(prefix) <= error_info.value.position < len(prefix + opening)


def test_query_accepts_nesting_at_limit(lexicon_path):
    text = f"verbs where {MAX_NESTING_DEPTH * '('}slot = g{MAX_NESTING_DEPTH * ')'}"
    assert query(text, lexicon_path)["lemma"] == ["gedenken"]


def test_query_rejects_text_beyond_length_limit(lexicon_path):
    with pytest.raises(QueryError, match="at most 200,000 characters, got 200,001"):
        query((MAX_QUERY_CHARACTER_COUNT + 1) * "a", lexicon_path)


@pytest.mark.parametrize("character", ["\x00", "\udce4"], ids=["NUL", "surrogate"])
def test_query_rejects_invalid_unicode(lexicon_path, character):
    with pytest.raises(QueryError, match="UTF-8"):
        query(f"frames of a{character}", lexicon_path)


_FURTHER_QUERIES = [
    'valency of sich freuen , geben where pattern = "n a d" by correlate with share( slot = a )',
    "verbs of geben where filler a = Buch by corpus sort pmi",
    "fillers a of geben where corpus = news by group , head",
    "compare fillers a , d of geben in news , fiction",
    "compare geben , schenken , trinken by pattern",
    "examples of warten auf where text = *Bus* sort left",
    "alternations of geben where voice = active",
]
TOKENS = st.sampled_from(
    [
        *(*KEYWORDS, *WHERE_FIELDS, *"=(),<%*/'\"["),
        *("group", "head", "left", "pmi", "loc", "sich", "p:auf.acc", "none"),
        *("!=", "count", "share(", "geben", "np:auf", "1", "p:", "."),
    ]
)


@st.composite
def generate_mutated_query(draw):
    words = draw(st.sampled_from([*SAMPLE_QUERIES, *_FURTHER_QUERIES])).split()
    start = draw(st.integers(0, len(words)))
    end = start + draw(st.integers(0, 1))
    words[start:end] = draw(st.lists(TOKENS | st.text(max_size=3), max_size=2))
    return " ".join(words)


def test_query_never_compiles_invalid_sql(lexicon_path):
    results, errors = [], []

    @settings(max_examples=200)
    @given(generate_mutated_query() | st.text(max_size=20))
    def run_query(text):
        try:
            results.append(query(text, lexicon_path))
        except QueryError as error:
            errors.append(error)

    run_query()
    # Only an error that was translated from DuckDB has a cause.
    assert [error for error in errors if error.__cause__] == []
    assert min(len(results), len(errors)) >= 5
