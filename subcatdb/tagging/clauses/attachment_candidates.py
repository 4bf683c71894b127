"""Candidate complements that the parser attached to a word other than the verb.

German clauses are delimited by punctuation and bracketed by their verbs, so linear position
predicts a word's verb independently of the parse. A segment is a run of words between clause
boundaries. A verb's field is the part of a segment that only this verb's group brackets.
"""

from subcatdb.tagging.clauses import cases
from subcatdb.tagging.clauses.model import (
    Attachment,
    Clause,
    ClauseType,
    Phrase,
    PhraseKind,
    SyntaxTree,
)
from subcatdb.tagging.clauses.phrases import build_phrase
from subcatdb.tagset import NOMINAL_TAGS, NOUN_TAGS, PREPOSITION_TAGS, PRONOMINAL_ADVERB_TAGS
from subcatdb.tree import ROOT
from subcatdb.word_lists import GENITIVE_VERBS

_DASHES_AND_BRACKETS = {"-", "–", "—", "--", "(", ")", "[", "]", "…", "..."}
_SUBORDINATOR_TAGS = {"KOUS", "KOUI"}
_CANDIDATE_TAGS = (
    NOUN_TAGS | PREPOSITION_TAGS | PRONOMINAL_ADVERB_TAGS | {"PPER", "PRF", "PDS", "PIS"}
)
_OBJECT_CLAUSE_TYPES = {
    ClauseType.DASS,
    ClauseType.OB,
    ClauseType.W_WORD,
    ClauseType.ZU_INFINITIVE,
    ClauseType.VERB_FIRST,
    ClauseType.VERB_SECOND,
}


def split_segments(syntax: SyntaxTree) -> list[range]:
    """Return the ranges of word indices between the clause boundaries of `syntax`."""
    segments = []
    words = syntax.lowercase_words
    start = 0
    for index, tag in enumerate(syntax.tags):
        if tag in ("$,", "$.") or words[index] in _DASHES_AND_BRACKETS:
            if index > start:
                segments.append(range(start, index))
            start = index + 1
        elif index > start + 1 and (
            tag in _SUBORDINATOR_TAGS or (tag == "KON" and _is_verb_coordination(syntax, index))
        ):
            segments.append(range(start, index))
            start = index
    if start < len(words):
        segments.append(range(start, len(words)))
    return segments


def _is_verb_coordination(syntax: SyntaxTree, conjunction: int) -> bool:
    tags = syntax.tags
    if tags[conjunction - 1][:1] == "V" or tags[conjunction - 1] == "PTKVZ":
        return True
    return any(tags[child][:1] == "V" for child in syntax.children[conjunction])


def add_attachment_candidates(
    clauses: list[Clause], clause_by_verb: dict[int, Clause], segments: list[range]
) -> None:
    """Add to each of `clauses` the phrases in its field that are attached elsewhere.

    Also set the `attachment` of the existing phrases. `clause_by_verb` maps full verbs and
    auxiliaries to their clause, and `segments` is the result of `split_segments`.
    """
    syntax = clauses[0].syntax
    tags, heads = syntax.tags, syntax.heads
    verb_by_bracket = {verb: clause.verb for verb, clause in clause_by_verb.items()}
    verb_by_bracket.update(
        (clause.particle, clause.verb) for clause in clauses if clause.particle is not None
    )
    field_verbs = _assign_fields(len(tags), segments, verb_by_bracket)
    for clause in clauses:
        for phrase in clause.phrases:
            if (verb := field_verbs[phrase.root]) is not None:
                phrase.attachment = (
                    Attachment.SAME_FIELD if verb == clause.verb else Attachment.OTHER_FIELD
                )
    for index, verb in enumerate(field_verbs):
        if verb is None or tags[index] not in _CANDIDATE_TAGS:
            continue
        head = heads[index]
        if verb_by_bracket.get(head) == verb:
            continue
        if head == ROOT or field_verbs[head] != verb:
            _add_candidate(clause_by_verb[verb], index, Attachment.EXTERNAL_HEAD)
        elif _is_detachable_attribute(syntax, index):
            _add_candidate(clause_by_verb[verb], index, Attachment.ATTRIBUTE)
    if len(clauses) > 1:
        for clause in clauses:
            _add_following_clause(clause, clause_by_verb)


def _assign_fields(
    word_count: int, segments: list[range], verb_by_bracket: dict[int, int]
) -> list[int | None]:
    """Return for each word the full verb in whose field it is, or None.

    `verb_by_bracket` maps each verb and separated particle to the full verb of its clause.
    """
    field_verbs: list[int | None] = [None] * word_count
    for segment in segments:
        start, previous_verb = segment.start, None
        for bracket in segment:
            if bracket in verb_by_bracket:
                verb = verb_by_bracket[bracket]
                if previous_verb is None or previous_verb == verb:
                    field_verbs[start:bracket] = [verb] * (bracket - start)
                start, previous_verb = bracket + 1, verb
        field_verbs[start : segment.stop] = [previous_verb] * (segment.stop - start)
    return field_verbs


def _is_detachable_attribute(syntax: SyntaxTree, index: int) -> bool:
    tags, head = syntax.tags, syntax.heads[index]
    if syntax.labels[index] in ("cj", "pnc", "cc", "ac") or tags[head] in PREPOSITION_TAGS:
        return False
    return (head < index and tags[head] in NOMINAL_TAGS) or tags[head] in ("ADJD", "ADV")


def _add_candidate(clause: Clause, root: int, attachment: Attachment) -> None:
    phrase = build_phrase(clause.syntax, root)
    if phrase is None:
        return
    phrase.host, phrase.attachment = clause.syntax.heads[root], attachment
    if phrase.kind is not PhraseKind.NOUN or _is_possible_noun_complement(clause, phrase):
        clause.phrases.append(phrase)


def _is_possible_noun_complement(clause: Clause, phrase: Phrase) -> bool:
    """Reject genitives of verbs that govern none, and bare names in apposition."""
    if not phrase.case_mask & ~cases.GENITIVE_MASK:
        return clause.reading.lemma in GENITIVE_VERBS
    is_bare_name = phrase.first >= phrase.head and clause.syntax.tags[phrase.head] == "NE"
    return phrase.attachment is Attachment.EXTERNAL_HEAD or not is_bare_name


def _add_following_clause(clause: Clause, clause_by_verb: dict[int, Clause]) -> None:
    """Add the clause that follows `clause` after a comma or colon as a candidate object."""
    syntax = clause.syntax
    right_bracket = max(*clause.verb_chain, clause.particle or 0)
    following_verbs = [verb for verb in clause_by_verb if verb > right_bracket]
    if not following_verbs:
        return
    next_clause = clause_by_verb[min(following_verbs)]
    if next_clause is clause or next_clause.clause_type not in _OBJECT_CLAUSE_TYPES:
        return
    root = next_clause.verb_chain[-1]
    if any(phrase.root == root for phrase in clause.phrases):
        return
    first = min(map(syntax.find_first_word, next_clause.verb_chain))
    separators = syntax.lowercase_words[max(right_bracket, first - 2) : first]
    if any(word in ",:" for word in separators) and (phrase := build_phrase(syntax, root)):
        phrase.host = syntax.heads[root]
        is_external = phrase.host in clause_by_verb or phrase.host == ROOT
        phrase.attachment = Attachment.EXTERNAL_HEAD if is_external else Attachment.ATTRIBUTE
        clause.phrases.append(phrase)
