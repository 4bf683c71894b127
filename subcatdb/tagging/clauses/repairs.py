"""Correction of the part-of-speech tags that statistical parsers often get wrong around verbs."""

from subcatdb.morphology import PERSONS, readings
from subcatdb.tagging.clauses.model import SyntaxTree
from subcatdb.tagging.clauses.particles import repair_particles
from subcatdb.tagset import AUXILIARY_TAG_PREFIXES, NOUN_TAGS
from subcatdb.tree import ROOT
from subcatdb.word_lists import QUOTATION_TOKENS

_MISTAGGED_VERB_TAGS = NOUN_TAGS | {"ADJA", "ADJD", "ADV", "FM", "XY", "PTKVZ"}
_TAG_BY_PRONOUN = {"wem": "PWS", "wen": "PWS", "ihr": "PPER"}
_OBJECT_PRONOUNS = {"mir", "mich", "dir", "dich", "ihm", "ihn", "uns", "euch"}
_TAGS_AFTER_INITIAL_VERB = {"ADV", "ART", "PDAT", "PPOSAT", "PIS", "PDS"}
_SUBORDINATE_CLAUSE_START_TAGS = {"KOUS", "PRELS", "PRELAT"}
_AUXILIARIES_AFTER_FRONTED_PARTICIPLE = {"wurde", "wurden", "wird", "hat"}


def repair_tags(syntax: SyntaxTree, segments: list[range]) -> None:
    """Correct the verbs, pronouns, particles and *zu* in each of the `segments` of `syntax`."""
    tags, words = syntax.tags, syntax.lowercase_words
    for segment in segments:
        verbs = [index for index in segment if tags[index][:1] == "V"]
        for index in segment:
            if words[index] in _OBJECT_PRONOUNS and tags[index] not in ("PPER", "PRF"):
                tags[index] = "PPER"
            elif tags[index] in _MISTAGGED_VERB_TAGS:
                verb_tag = _infer_non_finite_tag(syntax, index, verbs)
                if verb_tag or (not verbs and _is_finite_verb(syntax, index, segment)):
                    tags[index] = verb_tag or "VVFIN"
                    verbs.append(index)
            elif (
                words[index] in _TAG_BY_PRONOUN
                and syntax.labels[index] != "nk"
                and tags[index] != "PRELS"
            ):
                tags[index] = _TAG_BY_PRONOUN[words[index]]
        for verb in verbs:
            if verb and words[verb - 1] == "zu" and tags[verb - 1] != "PTKZU":
                _repair_infinitive_marker(syntax, verb)
        repair_particles(syntax, segment)


def _collect_verb_forms(word: str) -> frozenset[str]:
    return frozenset().union(*(reading.forms for reading in readings(word)))


def _infer_non_finite_tag(syntax: SyntaxTree, index: int, verbs: list[int]) -> str | None:
    """Return the verb tag of a word with the form and position of a participle or infinitive."""
    tags, word = syntax.tags, syntax.tree.words[index]
    if index == 0:  # Geboren wurde er in Bonn.
        is_fronted_participle = (
            verbs == [1]
            and syntax.lowercase_words[1] in _AUXILIARIES_AFTER_FRONTED_PARTICIPLE
            and word.startswith(("Ge", "Be", "Er"))
            and "pp" in _collect_verb_forms(word)
        )
        return "VVPP" if is_fronted_participle else None
    if not word.islower():
        return None
    if "zu" in word[2:-4] and _collect_verb_forms(word) == {"zu"}:
        return "VVIZU"
    has_auxiliary = (
        syntax.labels[index] == "oc" and tags[syntax.heads[index]][:2] in AUXILIARY_TAG_PREFIXES
    )
    if has_auxiliary and "pp" in _collect_verb_forms(word):
        return "VVPP"
    if (has_auxiliary or tags[index - 1] == "PTKZU") and "inf" in _collect_verb_forms(word):
        return "VVINF"
    return None


def _is_finite_verb(syntax: SyntaxTree, index: int, segment: range) -> bool:
    """Return whether the word `index` is the finite verb of `segment`, which has no verb tag."""
    word = syntax.tree.words[index]
    has_verb_context = _is_clause_head if word.islower() else _is_clause_initial
    return has_verb_context(syntax, index, segment) and not PERSONS.isdisjoint(
        _collect_verb_forms(word)
    )


def _is_clause_initial(syntax: SyntaxTree, index: int, segment: range) -> bool:
    """Match *Wohnen hier Leute?*, where the capitalised verb is mistagged as a noun."""
    is_first = index == segment.start or (
        index == segment.start + 1 and syntax.tags[index - 1] == "$("
    )
    if not is_first or index + 1 == segment.stop:
        return False
    next_tag = syntax.tags[index + 1]
    is_question = syntax.lowercase_words[segment.stop : segment.stop + 1] == ["?"]
    return next_tag in ("PPER", "PRF") or (is_question and next_tag in _TAGS_AFTER_INITIAL_VERB)


def _is_clause_head(syntax: SyntaxTree, index: int, segment: range) -> bool:
    """Return whether the lower-case word `index` has the position or dependents of a verb."""
    tags, words, head = syntax.tags, syntax.lowercase_words, syntax.heads[index]
    if index == segment.stop - 1 and tags[segment.start] in _SUBORDINATE_CLAUSE_START_TAGS:
        return tags[index] != "ADJD" or words[index].endswith("t")
    if tags[index] in NOUN_TAGS:  # A noun would be capitalised.
        return True
    if syntax.labels[index] == "cj" and tags[head] == "KON" and tags[index] != "ADJD":
        return "ADJA" not in (tags[head - 1], tags[syntax.heads[head]])
    child_labels = {syntax.labels[child] for child in syntax.children[index]}
    has_subject = "sb" in child_labels
    if tags[index] == "ADJA":
        is_after_quotation = 1 < index <= segment.start + 1 and not QUOTATION_TOKENS.isdisjoint(
            words[index - 2 : index]
        )
        return head == ROOT or has_subject or is_after_quotation
    has_complement = has_subject or (head == ROOT and not child_labels.isdisjoint(("da", "oa")))
    return has_complement and words[index].endswith(("t", "te", "en"))


def _repair_infinitive_marker(syntax: SyntaxTree, verb: int) -> None:
    """Attach the *zu* before `verb`, mistagged as a preposition or adverb, as its marker."""
    marker = verb - 1
    if syntax.tags[verb].endswith("INF"):
        verb_label = "oc" if syntax.heads[verb] == marker else syntax.labels[verb]
        syntax.attach_word(marker, verb, "pm")
        syntax.tags[marker], syntax.labels[verb] = "PTKZU", verb_label
