"""Conversion of a Universal Dependencies sentence to a TIGER dependency tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from subcatdb.readers.conversion.columns import (
    align_words,
    clean_lemmas,
    find_indices,
    validate_head_range,
    validate_tree_depth,
    validate_word_count,
)
from subcatdb.readers.conversion.schemes import (
    INTERROGATIVE_TAGS_BY_WORD,
    STTS_TAGS,
    UNKNOWN_VERB_FORM,
    VERB_TAGS,
    derive_stts_tag,
    identify_unsupported_scheme,
    normalise_ud_relation,
)
from subcatdb.readers.conversion.ud_heads import AUXILIARY_RELATIONS, convert_heads
from subcatdb.readers.conversion.ud_labels import assign_tiger_labels
from subcatdb.readers.records import InvalidSentenceError, SkipReason
from subcatdb.tree import Origin, SecondaryEdge, Tree

_ARGUMENT_CLAUSE_RELATIONS = frozenset(["ccomp", "csubj", "csubjpass"])
_NOMINAL_RELATIONS = frozenset(["xcomp", "obj", "dobj", "iobj", "obl", "obl:arg"])


class MultiwordToken(NamedTuple):
    """A token such as *zum*, whose `form` covers the words from `first_id` to `last_id`."""

    first_id: int
    last_id: int
    form: str


class EnhancedEdge(NamedTuple):
    """An edge of the enhanced dependency graph."""

    dependent_id: int
    head_id: int
    relation: str


@dataclass(slots=True)
class UdSentence:
    """The columns of CoNLL-U, with one item per syntactic word. Ids and `heads` count from 1."""

    text: str
    words: list[str]
    lemmas: list[str]
    upos: list[str]
    xpos: list[str]
    features: list[str]
    heads: list[int]
    relations: list[str]
    multiword_tokens: Sequence[MultiwordToken] = ()
    enhanced_edges: Sequence[EnhancedEdge] = ()


def convert_ud_sentence(
    sentence: UdSentence, origin: Origin = Origin.PARSER, line: int = 1
) -> Tree:
    """Convert `sentence` to a tree with the given `origin` and `line`.

    Raise `InvalidSentenceError` if it is not a tree, exceeds a limit or has unknown relations.
    """
    if not sentence.words:
        raise InvalidSentenceError(SkipReason.NO_PARSE)
    validate_word_count(sentence.words)
    heads = [head_id - 1 for head_id in sentence.heads]
    validate_head_range(heads)
    relations = list(map(normalise_ud_relation, sentence.relations))
    if not all(relations):
        raise InvalidSentenceError(identify_unsupported_scheme(sentence.relations))
    tree = Tree(
        text="",
        words=sentence.words.copy(),
        offsets=[],
        tags=[],
        heads=heads,
        labels=[],
        lemmas=clean_lemmas(sentence.lemmas),
        features=["" if features == "_" else features for features in sentence.features],
        origin=origin,
        line=line,
    )
    tree.tags = _resolve_tags(tree, sentence, relations)
    _retag_markers(tree, relations)
    if sentence.enhanced_edges:
        tree.secondary_edges = _find_shared_dependents(sentence, relations)
    for token in reversed(sentence.multiword_tokens):
        _apply_multiword_token(tree, relations, token)
    tree.text, tree.offsets = align_words(tree.words, sentence.text)
    assign_tiger_labels(tree, relations)
    convert_heads(tree, relations)
    # The steps above follow no chain of heads, so they terminate on a cycle and preserve it.
    validate_tree_depth(tree.heads)
    return tree


def _resolve_tags(tree: Tree, sentence: UdSentence, relations: list[str]) -> list[str]:
    """Return the STTS tags of `sentence`, deriving those that are missing or contradicted."""
    tags = list(map(_get_consistent_tag, sentence.xpos, sentence.upos, strict=True))
    for index in find_indices(tags, ""):
        upos = sentence.upos[index]
        # The UPOS column may hold STTS tags. ADV is in both tagsets, and is wider in UD.
        tag = STTS_TAGS.get(sentence.xpos[index]) or (upos != "ADV" and STTS_TAGS.get(upos))
        if not tag or _is_upos_confirmed(tree, relations, index, upos):
            tag = derive_stts_tag(
                tree.words[index], tree.lemmas[index], upos, tree.features[index], relations[index]
            )
            if tag.endswith(UNKNOWN_VERB_FORM):
                tag = tag.removesuffix(UNKNOWN_VERB_FORM) + _infer_verb_form(tree, relations, index)
        tags[index] = tag
    return tags


def _retag_markers(tree: Tree, relations: list[str]) -> None:
    """Retag w-words, and *als* and *wie* before a noun, if they are annotated as conjunctions."""
    tags = tree.tags
    for index in {
        *find_indices(relations, "mark"),
        *find_indices(relations, "cc"),
        *find_indices(tags, "KOUS"),
    }:
        word, head = tree.words[index].lower(), tree.heads[index]
        if word in ("als", "wie") and relations[head] in _NOMINAL_RELATIONS:
            child_relations = {relations[child] for child in find_indices(tree.heads, head)}
            if tags[head] not in VERB_TAGS and "cop" not in child_relations:
                tags[index], relations[index] = "KOKOM", "case"
        elif word in INTERROGATIVE_TAGS_BY_WORD and (
            word != "wie" or relations[head] in _ARGUMENT_CLAUSE_RELATIONS
        ):
            tags[index] = INTERROGATIVE_TAGS_BY_WORD[word]
            if relations[index] == "cc":
                relations[index] = "mark"


@lru_cache(maxsize=4096)
def _get_consistent_tag(xpos: str, upos: str) -> str:
    """Return `xpos` as an STTS tag; empty if it is none or only one of the two tags is verbal."""
    tag = STTS_TAGS.get(xpos, "")
    return tag if (tag in VERB_TAGS) == (upos in ("VERB", "AUX")) else ""


def _is_upos_confirmed(tree: Tree, relations: list[str], index: int, upos: str) -> bool:
    """Return whether the lemma or the dependents of the word at `index` support `upos`."""
    if upos in ("VERB", "AUX"):
        lemma = tree.lemmas[index]
        return lemma.endswith(("en", "ln", "rn", "ein")) and lemma.islower()
    child_relations = {relations[child] for child in find_indices(tree.heads, index)}
    return upos in ("NOUN", "PROPN", "ADJ") and (
        relations[index] == "amod" or bool(child_relations & {"det", "case"})
    )


def _infer_verb_form(tree: Tree, relations: list[str], verb: int) -> str:
    """Return the STTS suffix of the featureless word at `verb`, from the verbs of its clause."""
    if verb and tree.words[verb - 1] == "zu" and relations[verb - 1] == "mark":
        return "INF"
    word = tree.words[verb].lower()
    is_auxiliary = relations[verb] in AUXILIARY_RELATIONS
    predicate = tree.heads[verb] if is_auxiliary else verb
    auxiliaries = [
        index
        for index in find_indices(tree.heads, predicate)
        if relations[index] in AUXILIARY_RELATIONS
    ]
    if is_auxiliary:
        if word in ("worden", "gewesen", "geworden"):
            return "PP"
        # The finite verb either precedes the predicate or comes last.
        finite_verb = auxiliaries[0] if auxiliaries[0] < predicate else auxiliaries[-1]
        return "FIN" if verb == finite_verb else "INF"
    if not auxiliaries and relations[verb] != "xcomp":
        return "FIN"
    if any(relations[auxiliary] == "auxpass" for auxiliary in auxiliaries):
        return "PP"
    lemma = tree.lemmas[verb]
    if lemma and word.count("zu") > lemma.count("zu"):
        return "IZU"
    is_infinitive = word == lemma if lemma else word.endswith("n") and "ge" not in word[:-3]
    return "INF" if is_infinitive else "PP"


def _find_shared_dependents(
    sentence: UdSentence, relations: list[str]
) -> tuple[SecondaryEdge, ...]:
    """Return the enhanced edges from a conjunct to a dependent of another one, unlabelled."""
    edges = []
    for dependent_id, head_id, relation in sentence.enhanced_edges:
        basic_head_id = sentence.heads[dependent_id - 1]
        if (
            0 < head_id <= len(relations)
            and head_id not in (dependent_id, basic_head_id)
            and "conj" in (relations[head_id - 1], relations[basic_head_id - 1])
            and relation.partition(":")[0] == relations[dependent_id - 1].partition(":")[0]
        ):
            edges.append(SecondaryEdge(dependent_id - 1, head_id - 1, label=""))
    return tuple(edges)


def _apply_multiword_token(tree: Tree, relations: list[str], token: MultiwordToken) -> None:
    """Merge *zu dem* into *zum*. The parts of *gibt's* remain two words, spelt as in `token`."""
    first_id, last_id, form = token
    first, last = first_id - 1, last_id - 1
    if not (0 <= first < last < len(tree.words) and form):
        raise InvalidSentenceError(SkipReason.MALFORMED_ROW)
    if last > first + 1:
        return
    if not tree.tags[first].startswith("APPR") and relations[first] != "case":
        if form.startswith(tree.words[first]) and form != tree.words[first]:
            tree.words[last] = form.removeprefix(tree.words[first])
        return
    heads = tree.heads
    if last in heads:
        # The article can be deleted only if the preposition is its sole dependent.
        if heads[first] != last or heads.count(last) > 1:
            return
        heads[first], relations[first] = heads[last], relations[last]
    tree.words[first], tree.tags[first] = form, "APPRART"
    tree.features[first] = "|".join(
        feature
        for feature in tree.features[last].split("|")
        if feature.startswith(("Case", "Gender", "Number"))
    )
    _delete_word(tree, relations, last)


def _delete_word(tree: Tree, relations: list[str], index: int) -> None:
    for column in (tree.words, tree.tags, tree.lemmas, tree.features, tree.heads, relations):
        del column[index]
    tree.heads = [head - 1 if head > index else head for head in tree.heads]
    tree.secondary_edges = tuple(
        SecondaryEdge(dependent - (dependent > index), head - (head > index), label)
        for dependent, head, label in tree.secondary_edges
        if index not in (dependent, head)
    )
