"""Analysis of a single verb in context: its reading, form and voice."""

from math import prod

from subcatdb.morphology import PERSONS, Reading, lemmatise, readings
from subcatdb.morphology.spelling import fold_spelling
from subcatdb.tagging.clauses import cases
from subcatdb.tagging.clauses.model import Rates, SyntaxTree, VerbForm
from subcatdb.tagging.clauses.phrases import build_phrase
from subcatdb.tagging.clauses.statistics import get_verb_rates
from subcatdb.tagset import AUXILIARY_TAG_PREFIXES
from subcatdb.word_lists import (
    ADJECTIVAL_PARTICIPLES,
    AUXILIARIES,
    BARE_INFINITIVE,
    DEGREE_ADVERBS,
    ES_FORMS,
    GENITIVE_PRONOUNS,
    GENITIVE_VERBS,
    MEASURE_NOUNS,
    PREPOSITION_FORMS,
    RECIPIENT_AUXILIARIES,
    TIME_NOUNS,
)

_FORM_BY_TAG_SUFFIX = {
    "FIN": VerbForm.FINITE,
    "IMP": VerbForm.IMPERATIVE,
    "INF": VerbForm.INFINITIVE,
    "IZU": VerbForm.ZU_INFINITIVE,
    "PP": VerbForm.PARTICIPLE,
}
_FALLBACK_FORMS = (
    VerbForm.INFINITIVE,
    VerbForm.ZU_INFINITIVE,
    VerbForm.PARTICIPLE,
    VerbForm.IMPERATIVE,
)
_CUE_BY_LABEL = {"da": "d", "oa": "a", "oc": "S-dass"}
_PARTICLE_MARK_DELETION = str.maketrans("", "", "+#|_")
_UNPASSIVISABLE_VERBS = {"gefallen", "missfallen", "bekommen"}

# Thresholds on the rate of accusative objects, per thousand.
_INTRANSITIVE_RATE = 50
_TRANSITIVE_RATE = 500

# Minimum rates of the cue "perfect with sein", per thousand, for sein + participle to be a perfect.
_SEIN_PERFECT_RATE = 300
_PREDICATIVE_SEIN_PERFECT_RATE = 550


def analyse_verb(syntax: SyntaxTree, index: int) -> tuple[Reading, VerbForm] | None:
    """Return the reading and form of the word `index`, or None if it is not a verb form.

    If the tag and the inflectional ending disagree, the ending takes precedence.
    """
    tag, word = syntax.tags[index], syntax.tree.words[index]
    form = _FORM_BY_TAG_SUFFIX.get(tag[2:], VerbForm.FINITE)
    if index and syntax.tags[index - 1] == "PTKZU":
        reading = lemmatise(word, "VVINF")
        if reading and "inf" in reading.forms:
            return reading, VerbForm.ZU_INFINITIVE
    if not syntax.is_gold:
        if form is not VerbForm.FINITE and _has_finite_context(syntax, index):
            form, tag = VerbForm.FINITE, "VVFIN"
        elif form is not VerbForm.INFINITIVE and _has_infinitive_context(syntax, index):
            form, tag = VerbForm.INFINITIVE, "VVINF"
    reading = find_treebank_reading(syntax, index, form) or lemmatise(word, tag)
    if reading is None:
        return None
    if form is VerbForm.FINITE and len(readings(word)) > 1:
        reading = _disambiguate_finite_verb(syntax, index, reading)
    if form in reading.forms:
        return reading, form
    if not PERSONS.isdisjoint(reading.forms):
        return reading, VerbForm.FINITE
    return reading, next((other for other in _FALLBACK_FORMS if other in reading.forms), form)


def find_treebank_reading(syntax: SyntaxTree, verb: int, form: VerbForm) -> Reading | None:
    """Return the reading of the homograph `verb` that has `form` and the treebank's lemma, if any.

    Treebanks differ in whether the lemma has the particle, and in how they mark it: *an+fangen*.
    """
    lemma = syntax.tree.lemmas[verb]
    if not lemma or not syntax.is_gold or len(candidates := readings(syntax.tree.words[verb])) < 2:
        return None
    forms = PERSONS if form is VerbForm.FINITE else {form}
    lemma = fold_spelling(lemma).translate(_PARTICLE_MARK_DELETION)
    particle = syntax.find_child(verb, "svp")
    prefix = "" if particle is None else fold_spelling(syntax.tree.words[particle])
    for reading in candidates:
        folded_lemma = fold_spelling(reading.lemma)
        if lemma in (folded_lemma, prefix + folded_lemma) and not reading.forms.isdisjoint(forms):
            return reading
    return None


def _disambiguate_finite_verb(syntax: SyntaxTree, verb: int, default: Reading) -> Reading:
    """Prefer a transitive homograph of an intransitive `default` in *er fällt ein Urteil*."""
    accusative = syntax.find_child(verb, "oa")
    if (
        accusative is None
        or syntax.find_child(verb, "sb") is None
        or any(syntax.labels[child] in ("svp", "da") for child in syntax.children[verb])
        or syntax.tags[accusative] in ("PRF", "PIS", "PPER")
        or syntax.lowercase_words[accusative] in TIME_NOUNS | MEASURE_NOUNS
        or get_accusative_rate(default) >= _INTRANSITIVE_RATE
        or find_treebank_reading(syntax, verb, VerbForm.FINITE)
    ):
        return default
    for reading in readings(syntax.tree.words[verb]):
        is_transitive = get_accusative_rate(reading) >= _TRANSITIVE_RATE
        if is_transitive and reading.forms & default.forms & PERSONS:
            return reading
    return default


def get_accusative_rate(reading: Reading) -> int:
    """Return the rate of clauses of the verb `reading` that have an accusative object."""
    return get_verb_rates(reading.lemma, reading.particle).get("a", 0)


def is_future(syntax: SyntaxTree, verb: int, werden: int) -> bool | None:
    """Return whether `verb` is an infinitive under `werden` although it can be a participle.

    *Wird dir gefallen* is a future, and *wurde vergessen* a passive. None means that only the tag
    can tell.
    """
    words = syntax.lowercase_words
    infinitive = lemmatise(words[verb], "VVINF")
    if infinitive is None or not infinitive.forms >= {"inf", "pp"}:
        return None
    if words[werden].startswith(("wurde", "ward", "worden")) or words[werden - 1] == "zu":
        return False
    rates = get_verb_rates(infinitive.lemma, infinitive.particle)
    has_subject = syntax.find_child(werden, "sb") is not None
    if infinitive.lemma in _UNPASSIVISABLE_VERBS or _is_sein_perfect("pd", rates):
        return has_subject or None
    accusative = syntax.find_child(verb, "oa")
    has_object = accusative is not None and words[accusative] not in ES_FORMS | TIME_NOUNS
    return (has_subject and has_object and syntax.find_child(verb, "sbp") is None) or None


def _has_finite_context(syntax: SyntaxTree, verb: int) -> bool:
    """Return whether `verb` has a subject of its own and no auxiliary."""
    if syntax.find_child(verb, "sb") is None:
        return False
    if syntax.tags[verb + 1 : verb + 2] in (["VAFIN"], ["VMFIN"]):
        return False
    has_auxiliary = (
        syntax.labels[verb] in ("oc", "pd")
        and syntax.tags[syntax.heads[verb]][:2] in AUXILIARY_TAG_PREFIXES
    )
    return not has_auxiliary or syntax.find_child(verb, "cp") is not None


def _has_infinitive_context(syntax: SyntaxTree, verb: int) -> bool:
    """Match *ließ die Kinder spielen*, where a finite clause would require a comma."""
    if syntax.labels[verb] != "oc" or not syntax.lowercase_words[verb].endswith("n"):
        return False
    head = syntax.heads[verb]
    head_reading = lemmatise(syntax.lowercase_words[head], "VVFIN")
    return (
        head_reading is not None
        and head_reading.lemma in BARE_INFINITIVE
        and syntax.tags[verb] != "VVPP"
        and not syntax.has_punctuation_between(head, verb)
    )


def disambiguate_participle(
    syntax: SyntaxTree, participle: int, auxiliary: int, auxiliary_lemma: str, default: Reading
) -> Reading:
    """Return the most probable reading of `participle` under `auxiliary`, else `default`.

    *Ist gefallen* is a form of *fallen*, and *hat ihm gefallen* one of *gefallen*.
    """
    words = syntax.lowercase_words
    candidates = [reading for reading in readings(words[participle]) if "pp" in reading.forms]
    if len(candidates) < 2 or default.lemma in AUXILIARIES:
        return default
    if treebank_reading := find_treebank_reading(syntax, participle, VerbForm.PARTICIPLE):
        return treebank_reading
    children = syntax.children[participle]
    if not any(_is_possible_genitive(syntax, child) for child in children):
        # The corpus rates of gedenken include many forms of denken.
        others = [other for other in candidates if other.lemma not in GENITIVE_VERBS]
        candidates = others or candidates
    labels = {syntax.labels[child] for child in (*children, *syntax.children[auxiliary])}
    if syntax.find_child(participle, "oc") is None:
        labels.discard("oc")  # The label of the participle itself, not of an object clause.
    if auxiliary_lemma == "werden":
        labels.add("oa")
    prepositions = [
        form.preposition for child in children if (form := PREPOSITION_FORMS.get(words[child]))
    ]
    return max(
        candidates,
        key=lambda reading: _score_reading(reading, auxiliary_lemma, labels, prepositions),
    )


def _is_possible_genitive(syntax: SyntaxTree, index: int) -> bool:
    if syntax.labels[index] == "og" or syntax.lowercase_words[index] in GENITIVE_PRONOUNS:
        return True
    phrase = build_phrase(syntax, index) if syntax.tags[index] == "NN" else None
    return phrase is not None and bool(phrase.case_mask & cases.GENITIVE_MASK)


def _score_reading(
    reading: Reading, auxiliary_lemma: str, labels: set[str], prepositions: list[str]
) -> float:
    """Return a naive Bayes score of `reading` in its clause. The addends smooth the rates."""
    rates = get_verb_rates(reading.lemma, reading.particle)
    score = rates.get("count", 1) ** 0.5
    if auxiliary_lemma in ("sein", "haben"):
        sein_rate = rates.get("perfect with sein", 0)
        score *= sein_rate + 100 if auxiliary_lemma == "sein" else 1020 - sein_rate
    for label, cue in _CUE_BY_LABEL.items():
        score *= rates.get(cue, 0) + 3 if label in labels else 1000 - rates.get(cue, 0)
    return score * prod(rates.get(f"p:{preposition}", 0) + 10 for preposition in prepositions)


def is_passive(auxiliary_lemma: str, form: VerbForm, label: str, rates: Rates) -> bool:
    """Return whether a verb with `form`, `label` and `rates` is passive under `auxiliary_lemma`."""
    if auxiliary_lemma == "sein":
        return form is VerbForm.ZU_INFINITIVE or not _is_sein_perfect(label, rates)
    is_passive_auxiliary = auxiliary_lemma == "werden" or auxiliary_lemma in RECIPIENT_AUXILIARIES
    return is_passive_auxiliary and form is VerbForm.PARTICIPLE


def _is_sein_perfect(label: str, rates: Rates) -> bool:
    """Distinguish the perfect *ist gefahren* from the stative passive *ist geschlossen*."""
    min_rate = _PREDICATIVE_SEIN_PERFECT_RATE if label == "pd" else _SEIN_PERFECT_RATE
    return rates.get("perfect with sein", 0) >= min_rate


def is_adjectival_participle(syntax: SyntaxTree, participle: int, reading: Reading) -> bool:
    """Return whether `participle` with `reading` is an adjective: *ist sehr enttäuscht*."""
    words = syntax.lowercase_words
    if words[participle] in ADJECTIVAL_PARTICIPLES:
        return True
    rates = get_verb_rates(reading.lemma, reading.particle)
    return words[participle - 1] in DEGREE_ADVERBS and not _is_sein_perfect("oc", rates)
