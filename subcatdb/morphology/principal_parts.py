"""The principal parts of a verb, in standard spelling, as a dictionary prints them."""

from functools import cache
from typing import NamedTuple

from subcatdb.morphology.conjugation import (
    IrregularVerb,
    append_ending,
    find_irregular_root,
    get_stem,
    has_participle_prefix,
    parse_irregular_verbs,
)
from subcatdb.morphology.spelling import fold_spelling
from subcatdb.morphology.vocabulary import find_prefix
from subcatdb.word_lists import STRONG_DERIVATIVES, WEAK_DERIVATIVES


class PrincipalParts(NamedTuple):
    """Three forms that determine a conjugation. A slash separates variants: *hing/hängte*."""

    present: str
    """The third person singular present indicative: *fängt an*."""
    past: str
    """The third person singular past indicative: *fing an*."""
    participle: str
    """The past participle: *angefangen*."""


def get_principal_parts(lemma: str, particle: str | None = None) -> PrincipalParts:
    """Return the principal parts of the infinitive `lemma`, which includes its `particle`."""
    base = lemma.removeprefix(particle or "")
    present, past, participle = (
        dict.fromkeys(forms) for forms in zip(*_list_conjugations(lemma, base), strict=True)
    )
    separated_particle = f" {particle}" if particle else ""
    return PrincipalParts(
        "/".join(present) + separated_particle,
        "/".join(past) + separated_particle,
        "/".join((particle or "") + form for form in participle),
    )


def _list_conjugations(lemma: str, base: str) -> list[PrincipalParts]:
    """Return the one or two standard conjugations of `base`, which is `lemma` less its particle."""
    weak = _conjugate_weak(base)
    folded_root = find_irregular_root(fold_spelling(base))
    if folded_root is None or lemma in WEAK_DERIVATIVES:
        return [weak]
    root, row = _load_irregular_verbs()[folded_root]
    prefix = base.casefold().removesuffix(folded_root)
    strong = _conjugate_irregular(prefix, root, row, weak)
    match row.regular_forms:
        case ["both" | "weak"] if lemma in STRONG_DERIVATIVES:
            return [strong]
        case ["both"]:
            return [strong, weak] if lemma == root else [weak]
        case ["weak"]:
            return [weak]
        case ["mixed"]:
            return [weak._replace(participle=strong.participle)]
        case ["present"]:
            return [strong._replace(present=weak.present)]
    return [strong]


@cache
def _load_irregular_verbs() -> dict[str, tuple[str, IrregularVerb]]:
    return {fold_spelling(root): (root, row) for root, row in parse_irregular_verbs(str).items()}


def _conjugate_weak(base: str) -> PrincipalParts:
    present = append_ending(get_stem(base), "t")
    participle = "ge" + present if has_participle_prefix(fold_spelling(base)) else present
    return PrincipalParts(present, present + "e", participle)


def _conjugate_irregular(
    prefix: str, root: str, row: IrregularVerb, weak: PrincipalParts
) -> PrincipalParts:
    present, past, participle = weak
    if row.present:
        forms = row.present[0].split()
        present = prefix + (forms[2] if len(forms) > 1 else forms[0].removesuffix("t") + "t")
    if row.past:
        past = prefix + row.past[0]
    if row.participle:
        drops_ge = prefix and not find_prefix(fold_spelling(root))
        participle = prefix + row.participle[0].removeprefix("ge" if drops_ge else "")
    return PrincipalParts(present, past, participle)
