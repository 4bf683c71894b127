"""Tests of conditions, by example and against a reference implementation in Python."""

import re
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subcatdb import query
from subcatdb.frames import INVENTORY
from subcatdb.instances import Instance
from tests.support.query_fixtures import FICTION_SENTENCES, NEWS_SENTENCES


class Occurrence(NamedTuple):
    corpus: str
    instance: Instance


class GeneratedCondition(NamedTuple):
    text: str
    predicate: Callable[[Occurrence], bool]


OCCURRENCES = [
    Occurrence(corpus, sentence.instances[0])
    for corpus, sentences in {"news": NEWS_SENTENCES, "fiction": FICTION_SENTENCES}.items()
    for sentence in sentences
]
OPERANDS_BY_FIELD = {
    "lemma": ["geben", "warten", "*lächeln", r"/\w+ln/", "s?e*"],
    "particle": ["an", "ab", "über", "none", "a*"],
    "base": ["setzen", "geben"],
    "frame": ["nad", "np", "np:auf", "np:auf.acc", "na*", "*:in.dat", "nS-dass", "/n.?p.*/"],
    "case_frame": ["np:auf", "np:auf.acc"],
    "slot": ["a", "d", "g", "r", "p", "x", "S-*"],
    "pp": ["auf", "auf.acc", "in", "in.dat", "über", "*.acc", "/a./"],
    "voice": ["active", "passive"],
    "corpus": ["news", "fiction", "f*"],
    "filler": ["Kind", "Zimmer"],
    "filler a": ["Buch", "K*"],
}


def get_field_values(occurrence, field):
    instance = occurrence.instance
    complements = instance.complements
    match field:
        case "corpus":
            return [occurrence.corpus]
        case "frame":
            return [instance.base_frame, instance.frame, instance.case_frame]
        case "slot":
            return [*INVENTORY[instance.base_frame], *(item.slot for item in complements)]
        case "pp":
            pps = [item for item in complements if item.preposition]
            pps_with_case = [f"{pp.preposition}.{pp.case}" for pp in pps if pp.case]
            return [*(pp.preposition for pp in pps), *pps_with_case]
        case "filler":
            return [item.head for item in complements]
        case "filler a":
            return [item.head for item in complements if item.slot == "a"]
    return [getattr(instance, field) or "none"]


def is_match(value, operand):
    if operand.startswith("/"):
        return re.fullmatch(operand[1:-1], value) is not None
    return fnmatchcase(value, operand)


@st.composite
def generate_comparison(draw):
    field = draw(st.sampled_from(list(OPERANDS_BY_FIELD)))
    operands = draw(st.lists(st.sampled_from(OPERANDS_BY_FIELD[field]), min_size=1, max_size=2))
    is_negated = draw(st.booleans())
    if len(operands) == 1:
        text = f"{field} {'!=' if is_negated else '='} {operands[0]}"
    else:
        text = f"{field} {'not in' if is_negated else 'in'} ({', '.join(operands)})"

    def predicate(occurrence):
        values = get_field_values(occurrence, field)
        return is_negated != any(is_match(value, item) for value in values for item in operands)

    return GeneratedCondition(text, predicate)


@st.composite
def generate_compound_condition(draw, conditions):
    first, second, third = draw(conditions), draw(conditions), draw(conditions)
    negation = GeneratedCondition(f"not {first.text}", lambda item: not first.predicate(item))
    conjunction = GeneratedCondition(
        f"({first.text} and {second.text})",
        lambda item: first.predicate(item) and second.predicate(item),
    )
    disjunction = GeneratedCondition(
        f"({first.text} or {second.text} and {third.text})",
        lambda item: first.predicate(item) or (second.predicate(item) and third.predicate(item)),
    )
    return draw(st.sampled_from([negation, conjunction, disjunction]))


CONDITIONS = st.recursive(generate_comparison(), generate_compound_condition, max_leaves=6)


def count_lemmas(occurrences):
    return Counter(occurrence.instance.lemma for occurrence in occurrences)


@settings(max_examples=80)
@given(CONDITIONS, CONDITIONS)
def test_verbs_query_equals_reference(lexicon_path, where, measure):
    matches = list(filter(where.predicate, OCCURRENCES))
    totals = count_lemmas(OCCURRENCES)
    measure_counts = count_lemmas(filter(measure.predicate, matches))
    result = query(f"verbs where {where.text} having share({measure.text}) < 75%", lexicon_path)
    assert set(result.rows) == {
        (lemma, count, count / totals[lemma], measure_counts[lemma] / count)
        for lemma, count in count_lemmas(matches).items()
        if measure_counts[lemma] / count < 0.75
    }


@settings(max_examples=40)
@given(CONDITIONS)
def test_frames_query_equals_reference(lexicon_path, where):
    matches = list(filter(where.predicate, OCCURRENCES))
    counts = Counter((instance.lemma, corpus, instance.frame) for corpus, instance in matches)
    totals = Counter((instance.lemma, corpus) for corpus, instance in matches)
    result = query(f"frames of * where {where.text} by corpus having count >= 3", lexicon_path)
    assert {row[:5] for row in result.rows} == {
        (lemma, corpus, frame, count, count / totals[lemma, corpus])
        for (lemma, corpus, frame), count in counts.items()
        if count >= 3
    }


@pytest.mark.parametrize(
    ("condition", "expected_count"),
    [
        ("frame = np", 31),
        ("frame = np:auf", 30),
        ("frame = NP:AUF.AKK", 28),
        ("case_frame = np:auf", 2),
        ("frame = np:in", 1),
        ("pp = in", 4),
        ("pp = auf.none", 2),
        ("pp = none", 1),
        ("pp = *.dat", 4),
        ("slot = p:in.dat", 4),
        ("filler p:in = Regen", 3),
        ("filler = /\\w+e/", 1),
        ("governs = *", 30),
        ("not significant", 2),
    ],
)
def test_where_selects_instances(lexicon_path, condition, expected_count):
    assert query(f"verbs of warten where {condition}", lexicon_path)["count"] == [expected_count]


@pytest.mark.parametrize(
    ("text", "canonical_text"),
    [
        ("verbs where pp = auf+Akk.", "verbs where pp = auf.acc"),
        ("verbs where frame = np:in+Dativ", "verbs where frame = np:in.dat"),
        ("verbs where slot = dative", "verbs where slot = d"),
        ("fillers accusative of trinken", "fillers a of trinken"),
    ],
)
def test_aliases_equal_canonical_names(lexicon_path, text, canonical_text):
    assert query(text, lexicon_path).rows == query(canonical_text, lexicon_path).rows != []


def test_long_disjunction_is_not_limited_as_nesting(lexicon_path):
    text = "verbs where " + " or ".join(1200 * ["slot = g"])
    assert query(text, lexicon_path)["lemma"] == ["gedenken"]
