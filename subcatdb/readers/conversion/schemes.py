"""Normalisation of tags, labels and morphology, based on grammar/annotation-schemes.tsv."""

import re
from collections.abc import Iterable
from functools import lru_cache

from subcatdb.readers.records import InvalidSentenceError, SkipReason
from subcatdb.resources import read_grammar_rows
from subcatdb.word_lists import MODALS, TENSE_AUXILIARIES

_INVENTORY_ROWS = read_grammar_rows("annotation-schemes.tsv")


def get_inventory(name: str) -> frozenset[str]:
    """Return the items of the inventory `name`."""
    return frozenset(_list_items(name))


def _list_items(name: str) -> list[str]:
    return [
        item for row_name, items in _INVENTORY_ROWS if row_name == name for item in items.split()
    ]


def _get_mapping(name: str) -> dict[str, str]:
    """Return the inventory `name` as a dict. `a>b` maps a to b, and `a` maps a to itself."""
    return {item.partition(">")[0]: item.rpartition(">")[2] for item in _list_items(name)}


# Each of these maps the spellings in treebanks to the spelling in a Tree.
STTS_TAGS = _get_mapping("STTS")
TIGER_CATEGORIES = _get_mapping("TIGER categories")
TIGER_FUNCTIONS = _get_mapping("TIGER") | dict.fromkeys(["--", "-", "_", ""], "")
TIGER_FUNCTIONS |= {label.upper(): function for label, function in TIGER_FUNCTIONS.items()}
DEFAULT_FUNCTIONS_BY_RELATION = _get_mapping("UD")
_UD_FEATURES = _get_mapping("morphology")

PUNCTUATION_TAGS = frozenset(["$.", "$,", "$("])
VERB_TAGS = frozenset(tag for tag in STTS_TAGS.values() if tag.startswith("V"))
FINITE_VERB_TAGS = frozenset(tag for tag in VERB_TAGS if tag.endswith(("FIN", "IMP")))
UNKNOWN_VERB_FORM = "?"

_UNSUPPORTED_LABELS_BY_REASON = {
    SkipReason.TUEBA_SCHEME: get_inventory("refused TüBa-D/Z"),
    SkipReason.HAMBURG_SCHEME: get_inventory("refused Hamburg Dependency Treebank or ParZu"),
    SkipReason.PENN_SCHEME: get_inventory("refused Penn Treebank"),
    SkipReason.STANFORD_SCHEME: get_inventory("refused Stanford Dependencies"),
    SkipReason.UPOS_SCHEME: get_inventory("refused Universal POS in a bracketed tree"),
}
UNSUPPORTED_SCHEME_REASONS = frozenset([*_UNSUPPORTED_LABELS_BY_REASON, SkipReason.UNKNOWN_SCHEME])

_PRONOMINAL_ADVERB = re.compile(
    "(dar?|hier)(an|auf|aus|bei|durch|für|gegen|hinter|in|mit|nach|neben|über|um|unter|von|vor|zu"
    "|zwischen)"
)
# Some treebanks lemmatise "möchte" as "möchten".
_MODAL_LEMMAS = MODALS | {"möchten"}
INTERROGATIVE_TAGS_BY_WORD = _get_mapping("interrogatives")
_PERSONAL_PRONOUNS = get_inventory("personal pronouns")
_TAGS_BY_UPOS = _get_mapping("UPOS")
_TAGS_BY_UPOS_AND_WORD = _get_mapping("words")
_PRONOUN_TAGS_BY_TYPE = {"Prs": "PPER", "Dem": "PDS", "Rel": "PRELS", "Int": "PWS", "Art": "PDS"}
_DETERMINER_TAGS_BY_TYPE = {
    "Art": "ART",
    "Dem": "PDAT",
    "Rel": "PRELAT",
    "Int": "PWAT",
    "Prs": "PPOSAT",
}


def identify_unsupported_scheme(labels: Iterable[str]) -> SkipReason:
    """Return the skip reason for the scheme that has most of `labels` (or categories or tags)."""
    lowercase_labels = {label.lower() for label in labels}
    match_counts = {
        reason: len(lowercase_labels & scheme_labels)
        for reason, scheme_labels in _UNSUPPORTED_LABELS_BY_REASON.items()
    }
    best_reason = max(match_counts, key=match_counts.__getitem__)
    return best_reason if match_counts[best_reason] else SkipReason.UNKNOWN_SCHEME


def normalise_tiger_functions(labels: list[str]) -> list[str]:
    """Return the TIGER functions for `labels`. Raise `InvalidSentenceError` if one is unknown."""
    try:
        return [TIGER_FUNCTIONS[label] for label in labels]
    except KeyError:
        raise InvalidSentenceError(identify_unsupported_scheme(labels)) from None


def normalise_stts_tags(tags: list[str]) -> list[str]:
    """Return `tags` in standard STTS. Raise `InvalidSentenceError` if over a third are unknown."""
    try:
        return [STTS_TAGS[tag] for tag in tags]
    except KeyError:
        if sum(tag not in STTS_TAGS and tag != "--" for tag in tags) > len(tags) / 3:
            raise InvalidSentenceError(identify_unsupported_scheme(tags)) from None
        return [STTS_TAGS.get(tag, "$(" if tag.startswith("$") else "XY") for tag in tags]


@lru_cache(maxsize=1024)
def normalise_ud_relation(label: str) -> str:
    """Return the UD relation `label` without an irrelevant subtype; empty if it is unknown."""
    label = label.lower().replace("aux:pass", "auxpass")
    if label in DEFAULT_FUNCTIONS_BY_RELATION:
        return label
    base_relation = label.partition(":")[0]
    return base_relation if base_relation in DEFAULT_FUNCTIONS_BY_RELATION else ""


@lru_cache(maxsize=4096)
def convert_morphology(morphology: str) -> str:
    """Convert `morphology` (`Nom.Sg.Masc`, `nom|sg|masc`, `case=nom|number=sg`) to UD features."""
    values = (item.rpartition("=")[2] for item in re.split(r"[.|]", morphology.lower()))
    return "|".join(sorted({_UD_FEATURES[value] for value in values if value in _UD_FEATURES}))


def derive_stts_tag(word: str, lemma: str, upos: str, features: str, relation: str) -> str:
    """Derive the STTS tag of `word` from its `lemma`, `upos`, UD `features` and `relation`.

    The tag of a verb ends in `UNKNOWN_VERB_FORM` if `features` does not determine its form.
    """
    word = word.lower()
    if relation == "compound:prt":
        return "PTKVZ"
    if upos in ("VERB", "AUX"):
        return _derive_verb_tag(word, lemma, upos, features)
    if tag := _TAGS_BY_UPOS_AND_WORD.get(f"{upos}:{word}"):
        return tag
    if relation != "mark" and _PRONOMINAL_ADVERB.fullmatch(word):
        return "PROAV"
    if upos in ("PRON", "DET"):
        return _derive_pronoun_tag(word, features, is_attributive=relation.startswith("det"))
    if upos == "ADJ":
        return "ADJA" if relation == "amod" else "VVPP" if "VerbForm=Part" in features else "ADJD"
    if upos == "ADV" and word in INTERROGATIVE_TAGS_BY_WORD:
        return INTERROGATIVE_TAGS_BY_WORD[word]
    if upos == "ADP" and relation == "mark":
        return _TAGS_BY_UPOS_AND_WORD.get(f"SCONJ:{word}", "PTKZU" if word == "zu" else "KOUS")
    return _TAGS_BY_UPOS.get(upos, "XY")


def _derive_verb_tag(word: str, lemma: str, upos: str, features: str) -> str:
    if lemma in _MODAL_LEMMAS:
        prefix = "VM"
    elif lemma in TENSE_AUXILIARIES or (upos == "AUX" and not lemma):
        prefix = "VA"
    else:
        prefix = "VV"
    if "Mood=Imp" in features and prefix != "VM":
        return prefix + "IMP"
    if "VerbForm=Part" in features:
        return prefix + "PP"
    if "VerbForm=Inf" in features:
        has_zu_infix = word.count("zu") > lemma.count("zu") if lemma else "zu" in word[2:-4]
        return "VVIZU" if has_zu_infix else prefix + "INF"
    is_finite = "VerbForm=Fin" in features or "Mood=" in features
    return prefix + ("FIN" if is_finite else UNKNOWN_VERB_FORM)


def _derive_pronoun_tag(word: str, features: str, is_attributive: bool) -> str:
    if "Reflex=Yes" in features:
        return "PRF"
    if "Poss=Yes" in features:
        return "PPOSAT" if is_attributive else "PPOSS"
    pronoun_types = features.partition("PronType=")[2].partition("|")[0]
    pronoun_type = "Rel" if "Rel" in pronoun_types else pronoun_types[:3]
    if not pronoun_type and word.startswith(("was", "welch", "wessen", "wieviel")):
        pronoun_type = "Int"
    if is_attributive:
        return _DETERMINER_TAGS_BY_TYPE.get(pronoun_type, "PIAT" if pronoun_type else "ART")
    return "PPER" if word in _PERSONAL_PRONOUNS else _PRONOUN_TAGS_BY_TYPE.get(pronoun_type, "PIS")
