"""The closed word classes of words.tsv, prepositions.tsv and pronouns.tsv in grammar/."""

from collections import defaultdict
from typing import NamedTuple

from subcatdb.frames import Case
from subcatdb.resources import read_grammar_rows
from subcatdb.text import QUOTATION_MARKS


class PrepositionForm(NamedTuple):
    """The analysis of a preposition or contraction: *im* is *in* with the dative."""

    preposition: str
    case: Case | None
    """None unless the word form alone determines the case."""


def _read_word_lists() -> dict[str, frozenset[str]]:
    word_lists: dict[str, frozenset[str]] = defaultdict(frozenset)
    for name, words in read_grammar_rows("words.tsv"):
        word_lists[name] |= {word.replace("_", " ") for word in words.split()}
    return dict(word_lists)


def _read_prepositions() -> tuple[dict[str, tuple[Case, ...]], dict[str, PrepositionForm]]:
    governed_cases = {}
    forms = {}
    for preposition, case_names, *variants in read_grammar_rows("prepositions.tsv"):
        cases = governed_cases[preposition] = tuple(map(Case, case_names.split()))
        default_case = cases[0] if len(cases) == 1 else None
        for variant in [preposition, *" ".join(variants).split()]:
            word, _, case = variant.partition(".")
            forms[word] = PrepositionForm(preposition, Case(case) if case else default_case)
    return governed_cases, forms


def _build_pronominal_adverbs(prepositions: list[str]) -> dict[str, str]:
    adverbs = {}
    for word in prepositions:
        prefixes = ("dar", "dr", "wor", "hier") if word[0] in "aiuü" else ("da", "wo", "hier")
        for prefix in prefixes:
            adverbs[prefix + word] = PREPOSITION_FORMS[word].preposition
    return adverbs


_WORD_LISTS = _read_word_lists()

MODALS = _WORD_LISTS["modals"]
COPULAS = _WORD_LISTS["copulas"]
RECIPIENT_AUXILIARIES = _WORD_LISTS["recipient_auxiliaries"]
TENSE_AUXILIARIES = frozenset({"haben", "sein", "werden"})
AUXILIARIES = MODALS | TENSE_AUXILIARIES
ACCUSATIVE_AND_INFINITIVE = _WORD_LISTS["accusative_and_infinitive"]
BARE_INFINITIVE = _WORD_LISTS["bare_infinitive"] | ACCUSATIVE_AND_INFINITIVE
RAISING = _WORD_LISTS["raising"]
LINKING_ADVERBS = _WORD_LISTS["linking_adverbs"]
FIXED_ADVERBIALS = _WORD_LISTS["fixed_adverbials"]
TIME_NOUNS = _WORD_LISTS["time_nouns"]
MEASURE_NOUNS = _WORD_LISTS["measure_nouns"]
TIME_OBJECTS = _WORD_LISTS["time_objects"]
ADJECTIVAL_PARTICIPLES = _WORD_LISTS["adjectival_participles"]
IMPERSONAL = _WORD_LISTS["impersonal"]
REFERRING_ES = _WORD_LISTS["referring_es"]
GENITIVE_VERBS = _WORD_LISTS["genitive_verbs"]
GENITIVE_PRONOUNS = _WORD_LISTS["genitive_pronouns"]
ADVERBIAL_GENITIVES = _WORD_LISTS["adverbial_genitives"]
DOUBLE_ACCUSATIVE_VERBS = _WORD_LISTS["double_accusative_verbs"]
NAMING_VERBS = _WORD_LISTS["naming_verbs"]
OBJECT_PREDICATIVE_VERBS = _WORD_LISTS["object_predicative_verbs"]
SUBJECT_PREDICATIVE_VERBS = _WORD_LISTS["subject_predicative_verbs"]
ADVERBIAL_ADJECTIVES = _WORD_LISTS["adverbial_adjectives"]
SUBJECTLESS_VERBS = _WORD_LISTS["subjectless_verbs"]
SUBJECTLESS_PREDICATIVES = _WORD_LISTS["subjectless_predicatives"]
INFINITIVE_PREDICATIVES = _WORD_LISTS["infinitive_predicatives"]
ADVERBIAL_PARTICLE_PAIRS = _WORD_LISTS["adverbial_particle_pairs"]
MOTION_PARTICLE_PAIRS = _WORD_LISTS["motion_particle_pairs"]
ADVERBIAL_PARTICLES = _WORD_LISTS["adverbial_particles"]
PLAIN_PARTICLES = _WORD_LISTS["plain_particles"] | ADVERBIAL_PARTICLES
STRONG_DERIVATIVES = _WORD_LISTS["strong_derivatives"]
WEAK_DERIVATIVES = _WORD_LISTS["weak_derivatives"]
FUSED_LOOKALIKES = _WORD_LISTS["fused_lookalikes"]
SUBJUNCTIVES = _WORD_LISTS["subjunctives"]
LIGHT_VERBS = _WORD_LISTS["light_verbs"]
DEGREE_ADVERBS = _WORD_LISTS["degree_adverbs"]

PERSON_OF_SUBJECT = {"ich": "1sg", "du": "2sg", "wir": "1pl", "ihr": "2pl"}
ES_FORMS = {"es", "s", *(mark + "s" for mark in "'’‘´`")}
PRONOUN_LEMMAS = {
    form: lemma for lemma, forms in read_grammar_rows("pronouns.tsv") for form in forms.split()
} | dict.fromkeys(ES_FORMS, "es")
"""The lemma of each inflected pronoun."""

GOVERNED_CASES, PREPOSITION_FORMS = _read_prepositions()
PRONOMINAL_ADVERBS = _build_pronominal_adverbs(
    [
        "an",
        "auf",
        "aus",
        "bei",
        "durch",
        "für",
        "fuer",
        "gegen",
        "hinter",
        "in",
        "mit",
        "nach",
        "neben",
        "über",
        "ueber",
        "um",
        "unter",
        "von",
        "vor",
        "zu",
        "zwischen",
    ]
) | {"darein": "in", "darnach": "nach"}
"""The preposition in each pronominal adverb: *darauf* has *auf*."""

QUOTATION_TOKENS = frozenset(QUOTATION_MARKS) - set("‟〝〞＂") | {"``", "''"}
"""The quotation marks that the labeller was trained with, including the treebank spellings."""
