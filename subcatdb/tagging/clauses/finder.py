"""Construction of one clause for each full verb of a tree."""

from operator import attrgetter

from subcatdb.morphology import PERSONS, PREFIXES
from subcatdb.morphology.vocabulary import load_rejected_lemmas
from subcatdb.tagging.clauses.attachment_candidates import add_attachment_candidates, split_segments
from subcatdb.tagging.clauses.control import mark_reflexives, redistribute_objects
from subcatdb.tagging.clauses.model import (
    MAIN_CLAUSE_TYPES,
    Clause,
    ClauseType,
    PhraseKind,
    SyntaxTree,
    VerbForm,
)
from subcatdb.tagging.clauses.particles import find_coordinated_verbs, join_separated_particles
from subcatdb.tagging.clauses.phrases import collect_phrases
from subcatdb.tagging.clauses.repairs import repair_tags
from subcatdb.tagging.clauses.statistics import get_verb_rates
from subcatdb.tagging.clauses.verb_groups import VerbGroups
from subcatdb.tagging.clauses.verbs import is_passive
from subcatdb.tree import ROOT, Tree
from subcatdb.word_lists import AUXILIARIES

_TYPE_BY_COMPLEMENTISER = {"dass": ClauseType.DASS, "daß": ClauseType.DASS, "ob": ClauseType.OB}
# Before a complementiser, these form an adverbial conjunction: als ob, so dass.
_COMPLEMENTISER_MODIFIERS = {"als", "so", "ohne", "statt", "anstatt", "kaum"}
_INFINITIVE_FORMS = {VerbForm.INFINITIVE, VerbForm.ZU_INFINITIVE}

_get_root = attrgetter("root")


def find_clauses(tree: Tree) -> list[Clause]:
    """Return one clause for each full verb of `tree`, in word order, without modifying `tree`."""
    syntax = SyntaxTree(tree)
    segments = split_segments(syntax) if syntax.is_parsed else []
    repair_tags(syntax, segments)
    groups = VerbGroups(syntax)
    clauses = _build_clauses(groups)
    if not clauses:
        return clauses
    clause_by_verb: dict[int, Clause] = {}
    for clause in clauses:
        verbs = _register_verbs(clause, groups, clause_by_verb)
        clause.clause_type = _classify_clause(clause)
        _resolve_ambiguous_prefix(clause)
        collect_phrases(clause, verbs, groups.governors)
    if segments:
        add_attachment_candidates(clauses, clause_by_verb, segments)
    for clause in clauses:
        clause.phrases.sort(key=_get_root)
        _link_previous_conjunct(clause, groups, clause_by_verb)
        _link_embedded_clauses(clause, clause_by_verb)
    for clause in clauses:
        if clause.matrix:
            redistribute_objects(clause, clause.matrix)
    for clause in clauses:
        mark_reflexives(clause)
    return clauses


def _build_clauses(groups: VerbGroups) -> list[Clause]:
    """Return the clauses of the full verbs in `groups`, without types and phrases."""
    auxiliaries = groups.governors.values()
    clauses = [
        _build_clause(groups, verb)
        for verb in groups.readings
        if verb not in auxiliaries and _is_clause_head(groups, verb)
    ]
    particles = [clause.particle for clause in clauses]  # kennen in kennen lernen
    rejected_lemmas = load_rejected_lemmas()
    return [
        clause
        for clause in clauses
        if clause.verb not in particles and clause.reading.lemma not in rejected_lemmas
    ]


def _is_clause_head(groups: VerbGroups, verb: int) -> bool:
    syntax, form = groups.syntax, groups.forms[verb]
    is_auxiliary = groups.readings[verb].lemma in AUXILIARIES
    if is_auxiliary and _has_unlinked_full_verb(groups, verb):
        return False
    if verb in groups.governors or form is VerbForm.ZU_INFINITIVE:
        return True
    head = syntax.heads[verb]
    if syntax.labels[verb] == "nk" and head > verb and syntax.tags[head] == "NN":
        # Without a subject, it is an attribute of the noun.
        return form is VerbForm.FINITE and syntax.find_child(verb, "sb") is not None
    if form is VerbForm.FINITE or form is VerbForm.IMPERATIVE:
        return True
    if form is VerbForm.INFINITIVE:
        return verb == 0 or not syntax.tree.words[verb].istitle()
    # Older prose omits the auxiliary of a subordinate clause: das er gesehen.
    return not is_auxiliary and (
        syntax.labels[verb] == "rc" or (syntax.find_child(verb, "sb") is not None and head != ROOT)
    )


def _has_unlinked_full_verb(groups: VerbGroups, auxiliary: int) -> bool:
    """Match an `auxiliary` whose verb has no reading or is shared: *er kann und wird helfen*."""
    syntax = groups.syntax
    if groups.readings[auxiliary].lemma != "sein":
        for child in syntax.children[auxiliary]:
            is_unanalysed = syntax.tags[child][:2] == "VV" and child not in groups.readings
            if is_unanalysed and syntax.labels[child] == "oc":
                return True
    return (
        syntax.tags[auxiliary + 1 : auxiliary + 2] == ["KON"]
        and syntax.tags[auxiliary].endswith("FIN")
        and auxiliary + 2 in groups.governors.values()
    )


def _build_clause(groups: VerbGroups, verb: int) -> Clause:
    syntax, form = groups.syntax, groups.forms[verb]
    reading, particle = join_separated_particles(syntax, verb, groups.readings[verb], form)
    rates = get_verb_rates(reading.lemma, reading.particle)
    verb_chain = groups.build_chain(verb)
    highest_verb = verb_chain[-1]
    is_finite = groups.forms[highest_verb] is VerbForm.FINITE
    clause = Clause(
        syntax=syntax,
        verb=verb,
        reading=reading,
        rates=rates,
        verb_chain=verb_chain,
        form=groups.forms[highest_verb],
        persons=groups.readings[highest_verb].forms & PERSONS if is_finite else frozenset(),
        particle=particle,
        coordinated_verbs=find_coordinated_verbs(syntax, verb, particle, reading),
    )
    if len(verb_chain) > 1:
        auxiliary_lemma = groups.readings[verb_chain[1]].lemma
        if is_passive(auxiliary_lemma, form, syntax.labels[verb], rates):
            clause.passive_auxiliary = auxiliary_lemma
        if form is VerbForm.PARTICIPLE:
            clause.participle_auxiliary = auxiliary_lemma
    return clause


def _register_verbs(
    clause: Clause, groups: VerbGroups, clause_by_verb: dict[int, Clause]
) -> list[int]:
    """Add to `clause_by_verb`, and return, the verbs of `clause` that no earlier clause has."""
    verbs = []
    for verb in clause.verb_chain:
        if verb not in clause_by_verb:
            verbs.append(verb)
            clause_by_verb[verb] = clause
        if verb in groups.elliptical_conjuncts:
            break
    return verbs


def _classify_clause(clause: Clause) -> ClauseType:
    syntax, form = clause.syntax, clause.form
    tags = syntax.tags
    is_zu_infinitive = form is VerbForm.ZU_INFINITIVE
    for verb in clause.verb_chain:
        complementiser = syntax.find_child(verb, "cp")
        if complementiser is not None and tags[complementiser] != "PWAV":
            if is_zu_infinitive or tags[complementiser] == "KOUI":
                return ClauseType.ADVERBIAL_INFINITIVE
            return _classify_by_complementiser(syntax, complementiser)
    first = min(map(syntax.find_first_word, clause.verb_chain))
    while first < clause.verb_chain[-1] and (tags[first] == "KON" or tags[first][:1] == "$"):
        first += 1
    if is_zu_infinitive:
        is_adverbial = syntax.lowercase_words[first] in ("um", "ohne", "statt")
        return ClauseType.ADVERBIAL_INFINITIVE if is_adverbial else ClauseType.ZU_INFINITIVE
    if form is VerbForm.INFINITIVE:
        return ClauseType.BARE_INFINITIVE
    return _classify_by_word_order(clause, first)


def _classify_by_complementiser(syntax: SyntaxTree, complementiser: int) -> ClauseType:
    words = syntax.lowercase_words
    if complementiser and words[complementiser - 1] in _COMPLEMENTISER_MODIFIERS:
        return ClauseType.ADVERBIAL
    return _TYPE_BY_COMPLEMENTISER.get(words[complementiser], ClauseType.ADVERBIAL)


def _classify_by_word_order(clause: Clause, first: int) -> ClauseType:
    """Classify a clause that starts at the word `first` and has no attached complementiser."""
    syntax, verb_chain = clause.syntax, clause.verb_chain
    tags, words, highest_verb = syntax.tags, syntax.lowercase_words, verb_chain[-1]
    pronoun = first + 1 if tags[first] == "APPR" and first < highest_verb else first
    if tags[pronoun][:2] == "PW" or (words[pronoun] in ("wie", "was") and pronoun < highest_verb):
        # "Wer wagt, gewinnt" and "Wer hat gewonnen?" are verb-second.
        is_direct_question = (
            pronoun + 1 == highest_verb < max(clause.verb, syntax.find_last_word(highest_verb))
            and "?" in words[highest_verb:]
        )
        is_verb_second = is_direct_question or tags[highest_verb - 1] == "$,"
        return ClauseType.VERB_SECOND if is_verb_second else ClauseType.W_WORD
    if tags[pronoun].startswith("PREL"):
        return ClauseType.RELATIVE
    if tags[first] == "KOUS":
        return _classify_by_complementiser(syntax, first)
    if clause.form is VerbForm.PARTICIPLE:
        return ClauseType.PARTICIPLE
    if first >= highest_verb:
        return ClauseType.VERB_FIRST
    is_verb_final = highest_verb > clause.verb > first and highest_verb == verb_chain[-2] + 1
    return ClauseType.VERB_FINAL if is_verb_final else ClauseType.VERB_SECOND


def _resolve_ambiguous_prefix(clause: Clause) -> None:
    """Treat an unseparated particle in a main clause as a prefix: *er übersetzt das Buch*."""
    reading = clause.reading
    if (
        reading.particle in PREFIXES
        and clause.particle is None
        and len(clause.verb_chain) == 1
        and clause.clause_type in MAIN_CLAUSE_TYPES
        and clause.syntax.find_last_word(clause.verb) > clause.verb
    ):
        clause.reading = reading._replace(particle=None, base=reading.lemma)


def _link_previous_conjunct(
    clause: Clause, groups: VerbGroups, clause_by_verb: dict[int, Clause]
) -> None:
    for verb in clause.verb_chain:
        conjunct = clause_by_verb.get(verb)
        if conjunct is clause and clause.syntax.labels[verb] == "cj":
            conjunct = clause_by_verb.get(groups.get_previous_conjunct(verb))
        if conjunct and conjunct.verb < clause.verb:
            clause.previous_conjunct = conjunct
            return


def _link_embedded_clauses(clause: Clause, clause_by_verb: dict[int, Clause]) -> None:
    """Complete the clausal phrases of `clause`, and make it the matrix of its infinitives."""
    for phrase in clause.phrases:
        if phrase.kind is not PhraseKind.CLAUSE:
            continue
        embedded = clause_by_verb.get(phrase.root)
        if embedded is None:  # A participle that heads no clause.
            phrase.kind = PhraseKind.ADJECTIVE
            continue
        phrase.head, phrase.clause_type = embedded.verb, embedded.clause_type
        phrase.lemma = embedded.reading.lemma
        if embedded.form in _INFINITIVE_FORMS and embedded is not clause and phrase.host is None:
            embedded.matrix = clause
