"""The features of a phrase for the edge labeller.

Each list starts with the features of Roberts et al. The others encode the parser's label, the
phrase's position and corpus statistics.

Feature names are the keys of weights.npz and of users' weight files, and an unknown name silently
scores zero. Changing the text of a name therefore requires retraining.
"""

from bisect import bisect
from dataclasses import dataclass

from subcatdb.frames import Case
from subcatdb.tagging.clauses import Attachment, Clause, ClauseType, Phrase, PhraseKind, VerbForm
from subcatdb.tagging.clauses.model import MAIN_CLAUSE_TYPES
from subcatdb.tagging.clauses.statistics import (
    CLAUSE_CUES,
    get_non_attributive_rate,
    get_noun_rates,
    get_preposition_rate,
)
from subcatdb.tagging.labeller.context import FeatureContext
from subcatdb.tagset import NOMINAL_TAGS
from subcatdb.word_lists import (
    ES_FORMS,
    GENITIVE_VERBS,
    IMPERSONAL,
    MEASURE_NOUNS,
    QUOTATION_TOKENS,
    SUBJUNCTIVES,
    TIME_NOUNS,
    TIME_OBJECTS,
)

_RATE_BINS = [str(bisect((5, 15, 40, 100, 250, 500, 750), rate)) for rate in range(1001)]
"""The bin, from "0" to "7", of each rate per thousand."""

_NON_ATTRIBUTIVE_RATE_BIN_WIDTH = 125
_MAX_LIFT_BIN = 6
_DATIVE_VERB_RATE = 100
_SO_WINDOW_WORD_COUNT = 6

_SEMANTIC_CLASS_BY_WORD = (
    dict.fromkeys(TIME_NOUNS, "time")
    | dict.fromkeys(MEASURE_NOUNS, "measure")
    | dict.fromkeys(ES_FORMS, "es")
)
_CASE_CODE_BY_LABEL = {"sb": "n", "oa": "a", "da": "d", "ag": "g"}
_ADVERBIAL_CLAUSE_TYPES = {ClauseType.ADVERBIAL, ClauseType.ADVERBIAL_INFINITIVE}


@dataclass(slots=True)
class _SiblingSummary:
    """The other phrases of a clause, relative to one noun phrase."""

    features: list[str]
    other_subject: str
    """Whether another noun phrase is nominative: "none", "possible" or "certain"."""
    preceding_noun_count: int
    reflexive_position: str
    """The position of a reflexive pronoun: "before", "after" or empty."""


def select_phrases_to_label(clause: Clause) -> list[Phrase]:
    """Return the phrases of `clause` except reflexives, whose slot does not depend on a label."""
    return [phrase for phrase in clause.phrases if not phrase.is_reflexive]


def extract_features(clause: Clause) -> list[list[str]]:
    """Return the feature names of each phrase in `select_phrases_to_label(clause)`."""
    context = FeatureContext(clause)
    return [
        _EXTRACTOR_BY_KIND[phrase.kind](context, phrase)
        for phrase in select_phrases_to_label(clause)
    ]


def _extract_noun_features(context: FeatureContext, phrase: Phrase) -> list[str]:
    clause, syntax, construction = context.clause, context.syntax, context.construction
    words, lemma, rates = syntax.lowercase_words, clause.reading.lemma, clause.rates
    word, tag = words[phrase.head], syntax.tags[phrase.head]
    article = "" if phrase.determiner is None else words[phrase.determiner]
    parser_label, field = context.format_parser_label(phrase), context.get_field(phrase)
    case_code, noun_count = context.case_codes[phrase.root], len(context.attached_nouns)
    siblings = _summarise_siblings(context, phrase, parser_label)
    features, other_subject = siblings.features, siblings.other_subject
    # Formatted once, because several features contain it.
    is_nominative = str("n" in case_code)
    accusative_bin = _RATE_BINS[rates.get("ra" if siblings.reflexive_position else "a", 0)]
    dative_bin = _RATE_BINS[rates.get("d", 0)]
    word_class = _SEMANTIC_CLASS_BY_WORD.get(word, tag)
    features += (
        # The features of Roberts et al.
        "tag " + tag,
        "first " + words[phrase.first],
        "head " + word,
        "end2 " + word[-2:],
        "end3 " + word[-3:],
        "article " + article,
        f"reflexive {siblings.reflexive_position} {is_nominative}",
        "verb " + lemma,
        f"clause {clause.clause_type} {field} {siblings.preceding_noun_count}",
        f"voice {construction} {other_subject}",
        # The parser's label, the inflection, and the corpus statistics of the verb.
        f"noun {parser_label}",
        f"noun {parser_label} cases {case_code}",
        f"noun {parser_label} {construction} {phrase.attachment}",
        f"noun {parser_label} {word_class}",
        "cases " + case_code,
        f"cases {case_code} {construction}",
        f"subject {is_nominative} {other_subject} {_format_subject_requirement(clause)}",
        f"subject {is_nominative} {other_subject} {construction} {parser_label}",
        f"accusative {accusative_bin} {other_subject} {'a' in case_code} {construction}",
        f"accusative {accusative_bin} {parser_label}",
        f"dative {dative_bin} {case_code}",
        f"dative {dative_bin} {parser_label}",
        f"dative {dative_bin} {accusative_bin} {'d' in case_code} {noun_count}",
        f"sort {word_class} {bool(article)} {lemma in TIME_OBJECTS}",
        f"set off {context.format_delimiters(phrase)} {field}",
    )
    if syntax.is_parsed and _CASE_CODE_BY_LABEL.get(phrase.label, "") not in case_code:
        features += (
            f"misfit {case_code}",
            f"misfit {phrase.attachment} {other_subject} {is_nominative}",
        )
    if "a" in case_code and other_subject == "possible":
        features.append(f"agent {_format_animacy(word, tag)} {is_nominative} {construction}")
    if "d" in case_code:
        animacy, is_dative_verb = _format_animacy(word, tag), rates.get("d", 0) >= _DATIVE_VERB_RATE
        features.append(f"animate {animacy} {is_dative_verb} {phrase.host is None}")
    if "g" in case_code:
        genitive_bin = _RATE_BINS[rates.get("g", 0)]
        features.append(f"genitive {lemma in GENITIVE_VERBS} {genitive_bin} {case_code}")
    if word_class == "es":
        features += (
            f"es {_RATE_BINS[rates.get('es', 0)]} {lemma in IMPERSONAL}",
            f"es {field} {other_subject}",
        )
    if phrase.host is not None:
        features += (
            f"host {syntax.tags[phrase.host]} {field} {dative_bin}",
            f"host alone {noun_count} {accusative_bin} {other_subject} {is_nominative}",
        )
    return features


def _format_animacy(word: str, tag: str) -> str:
    """Return the bin of the dative rate of a common noun `word`, else its `tag`."""
    return _RATE_BINS[get_noun_rates(word).get("dative", 0)] if tag == "NN" else tag


def _format_subject_requirement(clause: Clause) -> str:
    """Return a non-finite `clause`'s form, "shared" for a conjunct, or whether it is verb-first."""
    if clause.form is not VerbForm.FINITE:
        return clause.form
    if clause.previous_conjunct:
        return "shared"
    return str(clause.clause_type is ClauseType.VERB_FIRST)


def _summarise_siblings(
    context: FeatureContext, phrase: Phrase, parser_label: str
) -> _SiblingSummary:
    words = context.syntax.lowercase_words
    case_code = context.case_codes[phrase.root]
    features: list[str] = []
    other_subject, preceding_noun_count, reflexive_position = "none", 0, ""
    for sibling in context.clause.phrases:
        if sibling is phrase or sibling.host is not None or sibling.kind is PhraseKind.PREPOSITION:
            continue
        label = sibling.label if context.syntax.is_parsed else ""
        if sibling.is_reflexive:
            reflexive_position = "before" if sibling.root < phrase.root else "after"
        elif sibling.kind is PhraseKind.NOUN:
            preceding_noun_count += sibling.root < phrase.root
            sibling_code = context.case_codes[sibling.root]
            if "n" in sibling_code and other_subject != "certain":
                other_subject = "certain" if sibling_code == "n" else "possible"
            features += (f"other {sibling_code} {case_code}", f"other label {label} {parser_label}")
            if sibling.determiner is not None:
                features.append("other article " + words[sibling.determiner])
        elif sibling.clause_type not in _ADVERBIAL_CLAUSE_TYPES:
            is_es = words[phrase.head] in ES_FORMS
            features.append(f"other {sibling.kind} {label} {context.construction} {is_es}")
    return _SiblingSummary(features, other_subject, preceding_noun_count, reflexive_position)


def _extract_preposition_features(context: FeatureContext, phrase: Phrase) -> list[str]:
    clause, syntax, construction = context.clause, context.syntax, context.construction
    words, rates, preposition = syntax.lowercase_words, clause.rates, phrase.preposition or ""
    word = words[phrase.head]
    word_class = "time" if word in TIME_NOUNS else syntax.tags[phrase.head]
    parser_label, field = context.format_parser_label(phrase), context.get_field(phrase)
    previous_tag = syntax.tags[phrase.first - 1] if phrase.first else ""
    if phrase.attachment is Attachment.ATTRIBUTE:
        position = "hosted"
    else:  # Only a PP directly after a noun can be its attribute.
        position = "after noun" if previous_tag in NOMINAL_TAGS else "free"
    has_object = construction == "passive" or len(context.attached_nouns) > 1
    rate = rates.get(f"{'ap' if has_object else 'p'}:{preposition}", 0)
    # The binary logarithm of the verb's rate relative to the rate over all verbs.
    lift_bin = min(_MAX_LIFT_BIN, (2 * rate // get_preposition_rate(preposition)).bit_length())
    object_bin = _RATE_BINS[rates.get("op:" + preposition, 0)]
    is_last = phrase.last + 1 in (clause.verb, clause.particle, len(words) - 1)
    features = [
        f"pp tag {word_class} {position}",
        f"pp first {words[phrase.root]} {position}",
        f"pp head {preposition} {word}",
        f"pp verb {clause.reading.lemma} {preposition}",
        f"pp voice {construction} {preposition}",
        f"pp {parser_label} {position}",
        f"pp {parser_label} {preposition}",
        f"pp place {field} {position} {phrase.attachment}",
        f"pp case {preposition} {phrase.case} {position}",
        f"pp rate {_RATE_BINS[rate]} {position}",
        f"pp lift {lift_bin} {position}",
        f"pp object {object_bin} {word_class == 'time'} {lift_bin > 2}",
        f"pp kind {construction} {position} {field}",
        f"pp before {previous_tag} {position}",
        f"pp last {is_last} {position}",
    ]
    if phrase.head == phrase.root:
        features.append(f"pp adverb {object_bin} {lift_bin > 2}")
    if phrase.case is Case.ACCUSATIVE:
        features.append(f"pp goal {_RATE_BINS[rates.get('acc:' + preposition, 0)]} {position}")
    if position != "free":
        host = phrase.host if position == "hosted" and phrase.host else phrase.first - 1
        features += _extract_attachment_features(context, phrase, host, position, lift_bin)
    return features


def _extract_attachment_features(
    context: FeatureContext, phrase: Phrase, host: int, position: str, lift_bin: int
) -> list[str]:
    """Return the features of the PP `phrase` as an attribute of the word `host`."""
    syntax, preposition = context.syntax, phrase.preposition or ""
    words, tags = syntax.lowercase_words, syntax.tags
    host_rate_bin = _RATE_BINS[get_noun_rates(words[host]).get("p:" + preposition, 0)]
    rate = get_non_attributive_rate(preposition, words[phrase.head])
    non_attributive_bin = None if rate is None else rate // _NON_ATTRIBUTIVE_RATE_BIN_WIDTH
    host_first = syntax.find_first_word(host)
    host_start = words[host_first][:3] if tags[host_first] == "ART" else tags[host_first]
    return [
        f"pp noun {host_rate_bin} {position}",
        f"pp noun {host_rate_bin} {lift_bin // 2}",
        f"pp freedom {non_attributive_bin} {position}",
        f"pp host {tags[host]} {syntax.labels[host] if syntax.is_parsed else ''}",
        f"pp host opens {host_start}",
        f"pp host ends {words[host][-3:]}",
        f"pp host is {words[host]} {preposition}",
    ]


def _extract_clause_features(context: FeatureContext, phrase: Phrase) -> list[str]:
    clause, syntax, nouns = context.clause, context.syntax, context.attached_nouns
    words, rates = syntax.lowercase_words, clause.rates
    clause_type = str(phrase.clause_type)
    rate_bin = _RATE_BINS[rates.get(CLAUSE_CUES.get(phrase.clause_type, clause_type), 0)]
    parser_label, field = context.format_parser_label(phrase), context.get_field(phrase)
    has_other_clause = syntax.is_parsed and any(
        other.label == "oc" and other is not phrase for other in clause.phrases
    )
    has_subject = any("n" in context.case_codes[noun.root] for noun in nouns)
    has_es = any(words[noun.head] in ES_FORMS for noun in nouns)
    has_object = not has_es and any(noun.label == "oa" and not noun.is_reflexive for noun in nouns)
    is_after_so = "so" in words[max(0, phrase.first - _SO_WINDOW_WORD_COUNT) : phrase.first]
    first = syntax.tags[phrase.first] if clause_type in MAIN_CLAUSE_TYPES else words[phrase.first]
    previous_word = words[phrase.first - 1] if phrase.first else ""
    if previous_word in QUOTATION_TOKENS:
        delimiter = "quote"
    else:
        delimiter = previous_word if previous_word in ",:;" else ""
    return [
        "s type " + clause_type,
        "s first " + first,
        "s verb " + clause.reading.lemma,
        f"s voice {context.construction} {clause_type}",
        f"s {parser_label}",
        f"s {parser_label} {clause_type}",
        f"s rate {rate_bin} {clause_type}",
        f"s rate {rate_bin} {parser_label}",
        f"s rate {rate_bin} {has_object}",
        f"s rate {rate_bin} {phrase.attachment}",
        f"s place {field} {clause_type} {clause.clause_type}",
        f"s subject {has_subject} {has_es} {clause.form} {clause_type in CLAUSE_CUES}",
        f"s object {has_object} {has_other_clause} {_RATE_BINS[rates.get('a', 0)]}",
        f"s after so {is_after_so} {clause_type}",
        f"s before {delimiter} {clause_type}",
        f"s mood {words[phrase.root] in SUBJUNCTIVES} {clause_type} {rate_bin > '1'}",
    ]


def _extract_adjective_features(context: FeatureContext, phrase: Phrase) -> list[str]:
    syntax, construction = context.syntax, context.construction
    following_kinds = [other.kind for other in context.clause.phrases if other.root > phrase.root]
    is_last = PhraseKind.NOUN not in following_kinds and PhraseKind.ADJECTIVE not in following_kinds
    return [
        f"a {context.format_parser_label(phrase)} {construction}",
        "a head " + syntax.lowercase_words[phrase.head],
        f"a last {is_last} {construction} {syntax.tags[phrase.head]}",
    ]


_EXTRACTOR_BY_KIND = {
    PhraseKind.NOUN: _extract_noun_features,
    PhraseKind.PREPOSITION: _extract_preposition_features,
    PhraseKind.CLAUSE: _extract_clause_features,
    PhraseKind.ADJECTIVE: _extract_adjective_features,
}
