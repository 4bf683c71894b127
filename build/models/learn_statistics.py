"""Estimate the tagger's statistics on verbs, nouns and PPs from a corpus of raw text.

    python -m build.models.learn_statistics CORPUS_PATH

Overwrites subcatdb/tagging/clauses/statistics.json.gz; retrain the labeller afterwards. Parser
errors average out over a large corpus, especially where only unambiguous case endings are counted.
"""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from build.models.parsed_corpus import parse_corpus
from subcatdb.frames import Case
from subcatdb.tagging.clauses import Clause, Phrase, PhraseKind, find_clauses
from subcatdb.tagging.clauses.cases import NOUN_CLASSES, list_cases
from subcatdb.tagging.clauses.statistics import CLAUSE_CUES, STATISTICS_PATH, Rates
from subcatdb.tagset import NOMINAL_TAGS, NOUN_TAGS
from subcatdb.tree import ROOT, Tree
from subcatdb.word_lists import ES_FORMS, GOVERNED_CASES, PREPOSITION_FORMS, TIME_NOUNS

MIN_VERB_COUNT = 8
MIN_NOUN_COUNT = 25
MIN_PHRASE_COUNT = 25
MIN_STORED_RATE_PER_MILLE = 5
MIN_NOUN_CLASS_SHARE = 0.08
MIN_NOUN_PREPOSITION_SHARE = 0.015

# A verb's rates are smoothed towards the pooled rates of the rare verbs with the same particle.
RARE_VERB_COUNT_LIMIT = 5 * MIN_VERB_COUNT
MIN_POOLED_COUNT = 100
PRIOR_PSEUDO_COUNT = 5

_NO_PARTICLE_KEY = "-"
_NOUN_CLASSES_BY_FEATURE = {
    "Number=Plur": "p",
    "Gender=Masc": "m",
    "Gender=Fem": "f",
    "Gender=Neut": "n",
}

type CueCounts = Counter[str]
"""Frequencies by cue, with the total under "count". The cues become keys in the output file."""


class CueCounter:
    """Accumulates the frequencies of cues by verb, by noun form and by PP."""

    def __init__(self) -> None:
        self._verb_cues: dict[tuple[str, str | None], CueCounts] = defaultdict(Counter)
        self._noun_cues: dict[str, CueCounts] = defaultdict(Counter)
        self._phrase_counts: Counter[str] = Counter()
        self._free_phrase_counts: Counter[str] = Counter()  # PPs that do not follow a noun.

    def add_trees(self, trees: Iterable[Tree]) -> None:
        """Count the cues in `trees`."""
        for tree in trees:
            for index, tag in enumerate(tree.tags[:-1]):
                if tag == "NN":
                    self._add_noun(tree, index)
            for clause in find_clauses(tree):
                verb = clause.reading.lemma, clause.reading.particle
                self._verb_cues[verb].update({"count", *_extract_verb_cues(clause)})

    def build_tables(self) -> dict[str, Any]:
        """Return the contents of the statistics file. Rates are in parts per thousand."""
        total_counts: CueCounts = Counter()
        for counts in self._verb_cues.values():
            total_counts.update(counts)
        return {
            "verbs": self._build_verb_table(),
            "prepositions": {
                cue.removeprefix("p:"): max(1, _compute_per_mille(count, total_counts["count"]))
                for cue, count in total_counts.items()
                if cue.startswith("p:")
            },
            "nouns": {
                noun: _estimate_noun_rates(counts)
                for noun, counts in self._noun_cues.items()
                if counts["count"] >= MIN_NOUN_COUNT and noun.isalpha()
            },
            "phrases": {
                phrase: _compute_per_mille(self._free_phrase_counts[phrase], count)
                for phrase, count in self._phrase_counts.items()
                if count >= MIN_PHRASE_COUNT
            },
        }

    def _add_noun(self, tree: Tree, index: int) -> None:
        noun, head = tree.words[index].lower(), tree.heads[index]
        counts = self._noun_cues[noun]
        counts["count"] += 1
        for feature, noun_class in _NOUN_CLASSES_BY_FEATURE.items():
            if feature in tree.features[index]:
                counts[noun_class] += 1
                break
        if following_form := PREPOSITION_FORMS.get(tree.words[index + 1]):
            counts[f"p:{following_form.preposition}"] += 1
        if tree.labels[index] in ("da", "oa"):
            counts[tree.labels[index]] += 1
        if head != ROOT and (governing_form := PREPOSITION_FORMS.get(tree.words[head].lower())):
            phrase = f"{governing_form.preposition} {noun}"
            self._phrase_counts[phrase] += 1
            if head == 0 or tree.tags[head - 1] not in NOUN_TAGS:
                self._free_phrase_counts[phrase] += 1

    def _build_verb_table(self) -> dict[str, Rates]:
        """Return the rates of each frequent lemma, and the fallback rates of each particle."""
        counts_by_lemma: dict[str, CueCounts] = defaultdict(Counter)
        pooled_counts: dict[str, CueCounts] = defaultdict(Counter)
        for (lemma, particle), counts in self._verb_cues.items():
            counts_by_lemma[lemma].update(counts)
            if counts["count"] < RARE_VERB_COUNT_LIMIT:
                pooled_counts[_get_particle_key(particle)].update(counts)
        priors = {
            key: counts
            for key, counts in pooled_counts.items()
            if counts["count"] >= MIN_POOLED_COUNT or key == _NO_PARTICLE_KEY
        }
        table = {key: _estimate_verb_rates(counts, counts) for key, counts in priors.items()}
        for lemma, particle in self._verb_cues:
            if counts_by_lemma[lemma]["count"] >= MIN_VERB_COUNT:
                prior = priors.get(_get_particle_key(particle)) or priors[_NO_PARTICLE_KEY]
                table[lemma] = _estimate_verb_rates(counts_by_lemma[lemma], prior)
        return table


def _get_particle_key(particle: str | None) -> str:
    return f"{particle}-" if particle else _NO_PARTICLE_KEY


def _extract_verb_cues(clause: Clause) -> set[str]:
    cues: set[str] = set()
    for phrase in clause.phrases:
        if phrase.host is None:
            cues.update(_extract_phrase_cues(clause, phrase))
    if "r" in cues and "a" in cues:
        cues.remove("a")
        cues.add("ra")
    if not cues.isdisjoint(("a", "r", "ra", "d")):
        cues.update(["object", *(f"a{cue}" for cue in cues if cue.startswith("p:"))])
    is_intransitive = cues.isdisjoint(("a", "r", "ra", *CLAUSE_CUES.values()))
    if auxiliary := clause.participle_auxiliary:
        cues.add(auxiliary)
        if auxiliary == "haben" and is_intransitive:
            cues.add("haben intransitive")
    elif len(clause.verb_chain) == 1 and clause.form == "fin":
        cues.update(("simple", "simple intransitive") if is_intransitive else ("simple",))
    return cues


def _extract_phrase_cues(clause: Clause, phrase: Phrase) -> Iterator[str]:
    if phrase.is_reflexive:
        yield "r"
    elif phrase.kind == PhraseKind.NOUN:
        yield from _extract_noun_phrase_cues(clause, phrase)
    elif phrase.kind == PhraseKind.CLAUSE:
        if phrase.label == "oc" and phrase.clause_type in CLAUSE_CUES:
            yield CLAUSE_CUES[phrase.clause_type]
    elif phrase.kind == PhraseKind.PREPOSITION:
        is_passive_agent = clause.passive_auxiliary and phrase.preposition == "von"
        if not is_passive_agent:
            yield from _extract_preposition_cues(clause, phrase)


def _extract_preposition_cues(clause: Clause, phrase: Phrase) -> Iterator[str]:
    is_object = _is_correlate(clause, phrase) or phrase.label in ("op", "cvc")
    if is_object or clause.syntax.tags[phrase.head] in NOMINAL_TAGS:
        yield f"p:{phrase.preposition}"
        if phrase.case == Case.ACCUSATIVE:
            yield f"acc:{phrase.preposition}"
    if is_object:
        yield f"op:{phrase.preposition}"
        if phrase.case:
            yield f"op {phrase.case}:{phrase.preposition}"


def _extract_noun_phrase_cues(clause: Clause, phrase: Phrase) -> Iterator[str]:
    word = clause.syntax.lowercase_words[phrase.head]
    if word in TIME_NOUNS or phrase.label not in ("sb", "ep", "oa", "da", "og", "ag"):
        return
    cases = list_cases(phrase.case_mask)
    is_passive_subject = phrase.label == "sb" and clause.participle_auxiliary == "werden"
    if cases == (Case.GENITIVE,):
        yield "g"
    elif cases == (Case.DATIVE,) or (phrase.label == "da" and Case.DATIVE in cases):
        yield "d"
    elif (phrase.label == "oa" and Case.ACCUSATIVE in cases) or is_passive_subject:
        yield "a"
    elif phrase.label in ("sb", "ep") and (word in ES_FORMS or word in ("er", "sie", "ich", "wir")):
        yield "pronoun subject"
        if word in ES_FORMS and phrase.root > 0 and not _is_correlate(clause, phrase):
            yield "es"


def _is_correlate(clause: Clause, phrase: Phrase) -> bool:
    return clause.syntax.find_child(phrase.root, "re") is not None


def _compute_per_mille(count: float, total: float) -> int:
    return round(1000 * count / total) if total else 0


def _estimate_verb_rates(counts: CueCounts, prior: CueCounts) -> Rates:
    def estimate_rate(cue: str, condition: str = "count") -> int:
        pseudo_count = PRIOR_PSEUDO_COUNT * prior[cue] / max(1, prior[condition])
        return _compute_per_mille(
            counts[cue] + pseudo_count, counts[condition] + PRIOR_PSEUDO_COUNT
        )

    rates = {cue: estimate_rate(cue) for cue in ("a", "d", "g", "r", *CLAUSE_CUES.values())}
    rates["ra"] = estimate_rate("ra", "r")
    rates["es"] = estimate_rate("es", "pronoun subject")
    # P(perfect with sein) = P(intransitive) * P(sein rather than haben | intransitive).
    sein_share = (counts["sein"] + 0.5) / (counts["sein"] + counts["haben intransitive"] + 1)
    rates["perfect with sein"] = round(estimate_rate("simple intransitive", "simple") * sein_share)
    for cue, count in counts.items():
        if cue.startswith("p:") and count >= 2:
            preposition = cue.removeprefix("p:")
            rates[cue] = estimate_rate(cue)
            rates[f"op:{preposition}"] = _compute_per_mille(counts[f"op:{preposition}"], count + 2)
            rates[f"ap:{preposition}"] = estimate_rate(f"ap:{preposition}", "object")
            if len(GOVERNED_CASES[preposition]) > 1:
                rates[f"acc:{preposition}"] = estimate_rate(f"acc:{preposition}")
                if counts[f"op acc:{preposition}"] > 4 * counts[f"op dat:{preposition}"] + 2:
                    rates[f"op acc:{preposition}"] = 1000
    stored_rates = {cue: rate for cue, rate in rates.items() if rate >= MIN_STORED_RATE_PER_MILLE}
    return stored_rates | {"count": counts["count"]}


def _estimate_noun_rates(counts: CueCounts) -> Rates:
    noun_count = counts["count"]
    rates = {
        noun_class: 1
        for noun_class in NOUN_CLASSES
        if counts[noun_class] >= MIN_NOUN_CLASS_SHARE * noun_count
    }
    rates["dative"] = _compute_per_mille(counts["da"] + 0.3, counts["da"] + counts["oa"] + 3)
    for cue, count in counts.items():
        if cue.startswith("p:") and count >= max(3, MIN_NOUN_PREPOSITION_SHARE * noun_count):
            rates[cue] = _compute_per_mille(count, noun_count + 10)
    return rates


@click.command(help=__doc__)
@click.argument("corpus_path", type=click.Path(exists=True, path_type=Path))
@click.option("--every", "block_step", default=1, help="Read every nth block of each file.")
def main(corpus_path: Path, block_step: int) -> None:
    counter = CueCounter()
    for trees in parse_corpus(corpus_path, block_step):
        counter.add_trees(trees)
    tables = counter.build_tables()
    text = json.dumps(tables, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    STATISTICS_PATH.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
