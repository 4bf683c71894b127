"""Construction of the phrases that are candidate complements of a verb."""

import re
from collections.abc import Container

from subcatdb.frames import Case
from subcatdb.tagging.clauses import cases
from subcatdb.tagging.clauses.model import Clause, Phrase, PhraseKind, SyntaxTree
from subcatdb.tagset import (
    DETERMINER_TAGS,
    NOMINAL_TAGS,
    NOUN_TAGS,
    PREPOSITION_TAGS,
    PRONOMINAL_ADVERB_TAGS,
    PRONOUN_TAGS,
)
from subcatdb.word_lists import ES_FORMS, GOVERNED_CASES, PREPOSITION_FORMS, PRONOMINAL_ADVERBS

_NON_COMPLEMENT_LABELS = {"cd", "cp", "pm", "svp", "ng", "ju", "dm", "cc", "cm", "avc", "uc"}
_ADVERB_TAGS = PRONOMINAL_ADVERB_TAGS | {"PWAV", "ADV"}
# These head a noun phrase only if they are labelled as a subject or object.
_NOMINALISABLE_TAGS = {"PDAT", "ADJD", "PPOSAT", "PWAT", "PWAV", "ADV"}
_COMPARATIVE_WORDS = {"mehr", "weniger", "eher", "lieber", "nichts", "niemand", "sowohl", "so"}
_COMPARATIVE_ENDING = re.compile(r"(?<!besond)(?<!weit)(?<!uns)ere[mnrs]?$")


def collect_phrases(clause: Clause, verbs: list[int], governed_verbs: Container[int]) -> None:
    """Add the dependents of `verbs` to `clause.phrases`.

    `governed_verbs` are the verbs under an auxiliary, which are not complements of it.
    """
    syntax = clause.syntax
    labels = syntax.labels
    phrases = clause.phrases
    for verb in verbs:
        for child in syntax.children[verb]:
            if child in governed_verbs or child == clause.particle:
                continue
            if phrase := _build_als_phrase(syntax, child):
                phrases.append(phrase)
                continue
            if labels[child] in _NON_COMPLEMENT_LABELS and syntax.tags[child] != "PPER":
                continue
            if phrase := build_phrase(syntax, child):
                phrases.append(phrase)
                if (
                    syntax.lowercase_words[child] in ES_FORMS
                    and (correlated_root := syntax.find_child(child, "re"))
                    and (correlated_phrase := build_phrase(syntax, correlated_root))
                ):
                    phrases.append(correlated_phrase)
    for dependent, head, label in syntax.tree.secondary_edges:
        is_shared = head in verbs and label != "hd" and dependent not in clause.verb_chain
        if is_shared and (phrase := build_phrase(syntax, dependent)):
            phrase.label = label
            phrases.append(phrase)


def build_phrase(syntax: SyntaxTree, root: int) -> Phrase | None:
    """Return the phrase headed by the word `root`, or None if it cannot be a complement."""
    tag, label = syntax.tags[root], syntax.labels[root]
    if tag in NOMINAL_TAGS or (label in ("sb", "oa", "da") and tag in _NOMINALISABLE_TAGS):
        phrase = _build_projection(syntax, PhraseKind.NOUN, root, root)
        _set_case_mask(syntax, phrase)
        return phrase
    if tag in PREPOSITION_TAGS:
        return _build_prepositional_phrase(syntax, root)
    if tag in _ADVERB_TAGS and (
        preposition := PRONOMINAL_ADVERBS.get(syntax.lowercase_words[root])
    ):
        return Phrase(
            kind=PhraseKind.PREPOSITION,
            root=root,
            head=root,
            first=root,
            last=root,
            label=label,
            preposition=preposition,
            case=PREPOSITION_FORMS[preposition].case,
        )
    if tag[:1] == "V":
        phrase = _build_projection(syntax, PhraseKind.CLAUSE, root, root)
        verb = syntax.find_child(root, "oc")
        while verb is not None:  # Include the verbs that `root` governs.
            phrase.last = max(phrase.last, syntax.find_last_word(verb))
            verb = syntax.find_child(verb, "oc")
        return phrase
    if tag == "ADJD" or label == "pd":
        return _build_projection(syntax, PhraseKind.ADJECTIVE, root, root)
    return None


def _build_als_phrase(syntax: SyntaxTree, head: int) -> Phrase | None:
    """Return the phrase of `head` if its *als* is attached as a comparative particle but is none.

    The phrase has the shape of a PP, as when *als* is tagged as a preposition.
    """
    children, words = syntax.children[head], syntax.lowercase_words
    if not children or (als := syntax.find_child(head, "cm")) is None or words[als] != "als":
        return None
    tag = syntax.tags[head]
    if (tag not in NOMINAL_TAGS and tag != "ADJD") or _follows_comparative(syntax, als):
        return None
    phrase = _build_projection(syntax, PhraseKind.PREPOSITION, head, head)
    phrase.root, phrase.preposition, phrase.label = als, "als", "mo"
    _set_case_mask(syntax, phrase)
    return phrase


def _follows_comparative(syntax: SyntaxTree, als: int) -> bool:
    """Return whether a word that licenses a comparison precedes `als` in its sentence part."""
    words, tags = syntax.lowercase_words, syntax.tags
    for index in reversed(range(als)):
        word = words[index]
        if word == "als" or tags[index] == "$.":
            break
        is_comparative = tags[index] == "ADJD" and word.endswith("er")
        if word in _COMPARATIVE_WORDS or word.startswith("ander") or is_comparative:
            return True
        if tags[index] == "ADJA" and _COMPARATIVE_ENDING.search(word):
            return True
    return False


def _build_projection(syntax: SyntaxTree, kind: PhraseKind, root: int, head: int) -> Phrase:
    """Return a phrase that spans the subtree of `root`."""
    first, last = syntax.find_first_word(root), syntax.find_last_word(root)
    return Phrase(kind, root, head, first, last, syntax.labels[root])


def _set_case_mask(syntax: SyntaxTree, phrase: Phrase) -> None:
    """Intersect the words' case masks, skipping a word that would make the result empty."""
    tags, words, head = syntax.tags, syntax.lowercase_words, phrase.head
    tag = tags[head]
    if tag in PRONOUN_TAGS or tag in DETERMINER_TAGS:
        phrase.case_mask = cases.get_pronoun_mask(words[head])
        return
    mask = cases.FULL_MASK
    for child in syntax.children[head]:
        if child > head:
            break
        if tags[child] in DETERMINER_TAGS and phrase.determiner is None:
            phrase.determiner = child
            mask = cases.get_determiner_mask(words[child])
        elif tags[child] == "ADJA" and syntax.tree.words[child].islower():
            has_determiner = tags[phrase.root] == "APPRART" or phrase.determiner is not None
            mask = mask & cases.get_adjective_mask(words[child], has_determiner) or mask
    if tag == "NN":
        is_unmarked = mask == cases.FULL_MASK
        mask = mask & cases.get_noun_mask(words[head]) or mask
        if is_unmarked:  # A genitive requires an inflected determiner or adjective.
            mask &= ~cases.GENITIVE_MASK
    phrase.case_mask = mask


def _build_prepositional_phrase(syntax: SyntaxTree, root: int) -> Phrase | None:
    tags, words = syntax.tags, syntax.lowercase_words
    head = root
    for child in syntax.children[root]:
        if syntax.labels[child] in ("nk", "ac") or (head == root and tags[child] in NOUN_TAGS):
            head = child
            if tags[child] in NOUN_TAGS or tags[child] in PRONOUN_TAGS:
                break
    if head != root and tags[head] in PREPOSITION_TAGS:  # bis zum Ende
        inner_phrase = _build_prepositional_phrase(syntax, head)
        head = inner_phrase.head if inner_phrase else head
    form = PREPOSITION_FORMS.get("bis" if root and words[root - 1] == "bis" else words[root])
    if form is None or head == root:
        return None
    phrase = _build_projection(syntax, PhraseKind.PREPOSITION, root, head)
    phrase.preposition = form.preposition
    if form.preposition != "bis":  # After bis, a second preposition may govern the case.
        _set_case_mask(syntax, phrase)
        phrase.case = form.case or _infer_governed_case(syntax, phrase, form.preposition)
    return phrase


def _infer_governed_case(syntax: SyntaxTree, phrase: Phrase, preposition: str) -> Case | None:
    """Return the only case that both `preposition` and the endings of `phrase` allow, or None."""
    governed_cases = GOVERNED_CASES[preposition]
    candidates = [case for case in cases.list_cases(phrase.case_mask) if case in governed_cases]
    if len(candidates) > 1 and syntax.is_gold:
        features = syntax.tree.features[phrase.head]
        candidates = [case for case in candidates if f"Case={case.title()}" in features]
    return candidates[0] if len(candidates) == 1 else None
