"""Induce the vocabulary of verbs from a corpus of raw text.

    python -m build.models.learn_verbs CORPUS_PATH

The vocabulary is a greedy set cover: few infinitives whose paradigms cover the tagged verb forms.
Overwrites grammar/verbs.tsv and grammar/verbs-lookalikes.tsv; run learn_statistics afterwards.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click

from build.models.parsed_corpus import parse_corpus
from subcatdb.morphology.conjugation import RARE_WEIGHT, build_paradigm, load_irregular_verbs
from subcatdb.morphology.lemmatiser import (
    INFLECTIONS_BY_TAG_SUFFIX,
    Analysis,
    analyse_form,
    guess_analyses,
    readings,
)
from subcatdb.morphology.spelling import fold_spelling, generate_spellings
from subcatdb.morphology.vocabulary import (
    PARTICLES_BY_FOLDED_SPELLING,
    PREFIXES,
    VerbKey,
    find_particle_splits,
    find_prefix,
    load_rejected_lemmas,
    load_vocabulary,
)
from subcatdb.resources import GRAMMAR_DIRECTORY, read_grammar_rows
from subcatdb.tree import Tree

MIN_VERB_TAG_SHARE = 0.2
"""A word with a lower share of verb tags is assigned to another word class."""
MIN_UNCOVERED_SHARE = 0.04
"""A verb is tagging noise if a lower share of its forms is not covered by more frequent verbs."""
MIN_FREE_BASE_SHARE = 0.16
"""A base is bound if a lower share of its occurrences is without a separated particle."""
MIN_FREQUENT_WORD_COUNT = 8
TAG_MISMATCH_FACTOR = 0.02
EM_ITERATION_COUNT = 4

_INFINITIVE = re.compile(r".*[aeiouäöüy].*(?<![ei])(?:en|eln|ern)|.*ei(?:en|ern)|.*tun")
_NON_INFINITIVE = re.compile(r"^un(?!ter|ken)|^gf|swern$|..[^ieu]elen$|[dgbt]len$")


class TaggedForm(NamedTuple):
    """A folded word and the suffix of its STTS tag: FIN, INF, IZU or PP."""

    word: str
    tag_suffix: str


type AnalysesByForm = dict[TaggedForm, list[Analysis]]
type Evidence = dict[TaggedForm, float]
"""The frequency of each form of a verb, weighted by the likelihood of that analysis."""


class VocabularyLearner:
    """Accumulates the frequencies of verb forms, and induces their infinitives."""

    def __init__(self) -> None:
        self._word_counts: Counter[str] = Counter()
        self._form_counts: Counter[TaggedForm] = Counter()
        self._separated_counts: Counter[tuple[str, str]] = Counter()  # By particle and finite verb.

    def add_trees(self, trees: Iterable[Tree]) -> None:
        """Count the lower-case words, verb forms and separated particles in `trees`."""
        for tree in trees:
            self._word_counts.update(filter(str.islower, tree.words))
            for word, tag, head in zip(tree.words, tree.tags, tree.heads, strict=True):
                if tag.startswith("V") and word.islower():
                    tag_suffix = "FIN" if tag.endswith("IMP") else tag[2:]
                    self._form_counts[TaggedForm(fold_spelling(word), tag_suffix)] += 1
                elif tag == "PTKVZ" and tree.tags[head] == "VVFIN":
                    finite_verb = fold_spelling(tree.words[head])
                    self._separated_counts[fold_spelling(word), finite_verb] += 1

    def induce_verbs(self) -> dict[str, int]:
        """Return the estimated frequency of each verb, written as `particle|base` or `base`."""
        analyses_by_form = {
            form: list(analyse_form(form.word, _is_well_formed_verb))
            for form in self._select_verb_forms()
        }
        counts = self._estimate_counts(analyses_by_form, self._select_verbs(analyses_by_form))
        self._add_separated_counts(counts)
        # In ascending order of frequency, so that the most frequent spelling is kept.
        words = [word for word, _ in reversed(self._word_counts.most_common())]
        words += [infinitive for infinitive, *_ in read_grammar_rows("verbs-irregular.tsv")]
        spellings = {fold_spelling(word): word for word in words}
        verb_counts = {}
        for (particle, folded_base), count in counts.items():
            base = _restore_spelling(folded_base, particle, spellings)
            verb_counts[f"{particle}|{base}" if particle else base] = max(1, round(count))
        return verb_counts

    def find_frequent_forms(self) -> set[str]:
        """Return the frequent words, folded, that were tagged as a verb at least once."""
        frequent_words = {
            fold_spelling(word)
            for word, count in self._word_counts.items()
            if count >= MIN_FREQUENT_WORD_COUNT
        }
        return frequent_words & {form.word for form in self._form_counts}

    def _select_verb_forms(self) -> list[TaggedForm]:
        """Return the forms in modern spelling that are tagged as verbs often enough."""
        total_counts: Counter[str] = Counter()
        verb_counts: Counter[str] = Counter()
        for word, count in self._word_counts.items():
            total_counts[fold_spelling(word)] += count
        for form, count in self._form_counts.items():
            verb_counts[form.word] += count

        def is_old_spelling(word: str) -> bool:
            spellings = generate_spellings(word)
            return any(total_counts[spelling] > total_counts[word] for spelling in spellings)

        return [
            form
            for form in self._form_counts
            if form.word.isalpha()
            and verb_counts[form.word] >= MIN_VERB_TAG_SHARE * total_counts[form.word]
            and not is_old_spelling(form.word)
        ]

    def _select_verbs(self, analyses_by_form: AnalysesByForm) -> set[VerbKey]:
        """Accept verbs in order of evidence, each only if it covers enough uncovered forms."""
        evidence_by_verb: dict[VerbKey, Evidence] = defaultdict(dict)
        words_by_verb: dict[VerbKey, set[str]] = defaultdict(set)
        for form, analyses in analyses_by_form.items():
            for analysis in analyses:
                words_by_verb[analysis.verb_key].add(form.word)
                if analysis.weight > 2 * RARE_WEIGHT:
                    weighted_count = self._form_counts[form] * _compute_likelihood(analysis, form)
                    evidence_by_verb[analysis.verb_key][form] = weighted_count
        accepted_verbs: set[VerbKey] = {("", base) for base in load_irregular_verbs()}
        covered_words = set().union(*(words_by_verb[verb] for verb in accepted_verbs))

        def compute_priority(verb: VerbKey) -> tuple[bool, int, float, VerbKey]:
            # Simple verbs come first, because an accepted base is evidence for a particle verb.
            particle, base = verb
            is_simple = not particle and self._is_inseparable(base)
            evidence = evidence_by_verb[verb]
            return is_simple, len({form.word for form in evidence}), sum(evidence.values()), verb

        for verb in sorted(evidence_by_verb, key=compute_priority, reverse=True):
            particle, base = verb
            evidence = evidence_by_verb[verb]
            new_evidence = {
                form: weight for form, weight in evidence.items() if form.word not in covered_words
            }
            if not particle and self._is_spurious_infinitive(base, new_evidence, covered_words):
                continue
            if self._is_attested(verb, new_evidence, sum(evidence.values()), accepted_verbs):
                accepted_verbs.add(verb)
                covered_words |= words_by_verb[verb]
        return accepted_verbs

    def _is_spurious_infinitive(
        self, base: str, new_evidence: Evidence, covered_words: set[str]
    ) -> bool:
        """Return whether `base` is from another verb: *schufen*, *tragenden*, *umgesiedeln*."""
        if base.endswith("nden") and base[:-3] in covered_words and len(base) > 7:
            return True
        new_words = {form.word for form in new_evidence}
        if base in covered_words and len(new_words) < 3 and sum(new_evidence.values()) < 15:
            return True
        remainders = [remainder.removeprefix("ge") for _, remainder in find_particle_splits(base)]
        return not covered_words.isdisjoint(remainders) and not self._is_inseparable(base)

    def _is_inseparable(self, base: str) -> bool:
        """Decide by the participles of `base`: *übersetzt* and *geantwortet*, but *umgebracht*."""
        splits = find_particle_splits(base)
        if not splits:
            return True
        if any(
            len(particle) > 4
            and particle not in PREFIXES
            and self._word_counts[remainder] > self._word_counts[base]
            for particle, remainder in splits
        ):
            return False
        inseparable_count = sum(
            self._form_counts[TaggedForm(participle, "PP")]
            for participle in _list_participles(base)
        )
        separable_count = sum(
            self._form_counts[TaggedForm(fold_spelling(particle) + participle, "PP")]
            for particle, remainder in splits
            for participle in _list_participles(remainder)
            if participle.startswith("ge") or find_prefix(base) != particle
        )
        separable_count += 3 * sum(
            self._form_counts[TaggedForm(f"{fold_spelling(particle)}zu{remainder}", "IZU")]
            for particle, remainder in splits
        )
        threshold = 0.2 * separable_count if find_prefix(base) else separable_count
        return inseparable_count >= 2 and inseparable_count > threshold

    def _is_attested(
        self,
        verb: VerbKey,
        new_evidence: Evidence,
        total_weight: float,
        accepted_verbs: set[VerbKey],
    ) -> bool:
        """Return whether `new_evidence`, the forms that no accepted verb covers, proves `verb`."""
        particle, base = verb
        words = {form.word for form in new_evidence}
        new_weight = sum(new_evidence.values())
        token_count = sum(self._form_counts[form] for form in new_evidence)
        if particle:
            has_infix = any(word.startswith((f"{particle}ge", f"{particle}zu")) for word in words)
            if ("", base) in accepted_verbs:
                return new_weight >= 2 or (has_infix and token_count >= 2)
            return has_infix and len(words) >= 2 and token_count >= 3 and not base.startswith("ge")
        if new_weight < max(2, MIN_UNCOVERED_SHARE * total_weight):
            return False
        prefix = find_prefix(base)
        if prefix not in ("", "ge") and ("", base.removeprefix(prefix)) in accepted_verbs:
            # A frequent word with a single form is an adjective: verhasst.
            return len(words) >= 2 or token_count < MIN_FREQUENT_WORD_COUNT
        return token_count >= 4 and len(words) >= 2

    def _estimate_counts(
        self, analyses_by_form: AnalysesByForm, verbs: set[VerbKey]
    ) -> dict[VerbKey, float]:
        """Distribute each form's count over its `verbs` by expectation maximisation."""
        counts = dict.fromkeys(verbs, 1.0)
        for _ in range(EM_ITERATION_COUNT):
            expected_counts = dict.fromkeys(verbs, 0.01)
            for form, analyses in analyses_by_form.items():
                scores = {
                    verb: counts[verb] * _compute_likelihood(analysis, form)
                    for analysis in analyses
                    if (verb := analysis.verb_key) in verbs
                }
                for verb, score in scores.items():
                    expected_counts[verb] += self._form_counts[form] * score / sum(scores.values())
            counts = expected_counts
        return counts

    def _add_separated_counts(self, counts: dict[VerbKey, float]) -> None:
        """Move the occurrences with a separated particle from the base to the particle verb."""
        simple_verb_counts = {
            base: count for (particle, base), count in counts.items() if not particle
        }
        for (particle, base), count in self._count_separated_verbs(counts).items():
            # A verb that occurs only separated must be more frequent than attachment errors.
            min_count = 4 + simple_verb_counts.get(base, 0) / 500
            if (particle, base) in counts:
                counts[particle, base] += count
            elif count >= min_count and base != "sein":
                counts[particle, base] = count
            if (particle, base) in counts and ("", base) in counts:
                counts["", base] -= count
        for base, original_count in simple_verb_counts.items():
            if counts["", base] < MIN_FREE_BASE_SHARE * original_count:  # Bound, like *statten*.
                del counts["", base]

    def _count_separated_verbs(self, counts: dict[VerbKey, float]) -> Counter[VerbKey]:
        bases = {base for _, base in counts}

        def is_known_base(particle: str, base: str) -> bool:
            return not particle and base in bases

        verb_counts: Counter[VerbKey] = Counter()
        for (folded_particle, finite_verb), count in self._separated_counts.items():
            analyses = list(analyse_form(finite_verb, is_known_base))
            if analyses and (particle := PARTICLES_BY_FOLDED_SPELLING.get(folded_particle)):
                verb_counts[particle, _select_base(particle, analyses, counts)] += count
        return verb_counts


def _select_base(particle: str, analyses: list[Analysis], counts: dict[VerbKey, float]) -> str:
    """Return the base among `analyses` that most probably combines with `particle`."""

    def score_analysis(analysis: Analysis) -> float:
        backoff_count = counts.get(analysis.verb_key, 1) / 10_000
        return counts.get((particle, analysis.base), backoff_count) * analysis.weight

    return max(analyses, key=score_analysis).base


def _is_well_formed_verb(particle: str, base: str) -> bool:
    if base in load_irregular_verbs():
        return not particle or base != "sein"
    return bool(_INFINITIVE.fullmatch(base)) and not _NON_INFINITIVE.search(base)


def _list_participles(base: str) -> list[str]:
    return [word for word, entry in build_paradigm(base).items() if "pp" in entry.inflections]


def _compute_likelihood(analysis: Analysis, form: TaggedForm) -> float:
    tag_inflections = INFLECTIONS_BY_TAG_SUFFIX.get(form.tag_suffix, ())
    matches_tag = not analysis.inflections.isdisjoint(tag_inflections)
    return min(1.0, 3 * analysis.weight) * (1 if matches_tag else TAG_MISMATCH_FACTOR)


def _restore_spelling(folded_base: str, particle: str, spellings: dict[str, str]) -> str:
    """Spell `folded_base` as `spellings` has it: alone, after `particle`, or without its prefix."""
    if folded_base in spellings and not folded_base.startswith("miss"):  # Not the obsolete miß-.
        return spellings[folded_base]
    lemma = spellings.get(fold_spelling(particle) + folded_base)
    if lemma and particle and lemma.startswith(particle):
        return lemma.removeprefix(particle)
    if prefix := find_prefix(folded_base):
        return prefix + _restore_spelling(folded_base.removeprefix(prefix), "", spellings)
    return folded_base


def write_vocabulary(learner: VocabularyLearner) -> None:
    """Write the verbs of `learner`, and the frequent non-verbs that would be guessed as verbs."""
    _write_grammar_file(
        "verbs.tsv",
        "Known verbs as particle|base, with their corpus frequency.",
        [
            f"{verb}\t{count}"
            for verb, count in sorted(learner.induce_verbs().items())
            if verb.replace("|", "") not in load_rejected_lemmas()
        ],
    )
    load_vocabulary.cache_clear()
    readings.cache_clear()
    _write_grammar_file(
        "verbs-lookalikes.tsv",
        "Non-verbs that the lemmatiser would guess to be verb forms.",
        sorted(
            word
            for word in learner.find_frequent_forms()
            if not readings(word) and guess_analyses(word, allow_new_stems=True)
        ),
    )


def _write_grammar_file(file_name: str, description: str, lines: list[str]) -> None:
    header = f"# {description} Generated by build/models/learn_verbs.py."
    (GRAMMAR_DIRECTORY / file_name).write_text("\n".join([header, *lines, ""]), encoding="utf-8")


@click.command(help=__doc__)
@click.argument("corpus_path", type=click.Path(exists=True, path_type=Path))
@click.option("--every", "block_step", default=1, help="Read every nth block of each file.")
def main(corpus_path: Path, block_step: int) -> None:
    learner = VocabularyLearner()
    for trees in parse_corpus(corpus_path, block_step):
        learner.add_trees(trees)
    write_vocabulary(learner)


if __name__ == "__main__":
    main()
