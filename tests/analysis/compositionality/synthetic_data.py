"""A small wordnet, a corpus with known transparent particle verbs, and planted pair counts."""

import random

import numpy as np
from scipy import sparse

from subcatdb.analysis.compositionality.lsc import LSC
from subcatdb.analysis.compositionality.pairs import Feature, PairCounts
from subcatdb.analysis.compositionality.settings import Probability
from tests.support.lexicons import make_tagged_sentence

NOUNS_BY_CONCEPT = {
    "Getränk": ["Milch", "Kaffee", "Tee", "Saft", "Wein", "Bier"],
    "Werkstoff": ["Holz", "Brett", "Ast", "Balken", "Stamm", "Rohr"],
    "Vorhaben": ["Planung", "Sitzung", "Tagung", "Prüfung", "Forschung", "Verhandlung"],
    "Ansicht": ["Wahrheit", "Meinung", "Hoffnung", "Vermutung", "Gewissheit", "Erwartung"],
}
NOUNS = [noun for nouns in NOUNS_BY_CONCEPT.values() for noun in nouns]
CONCEPT_COUNT = len(NOUNS_BY_CONCEPT)
VERBS_BY_OBJECT_CONCEPT = {
    "Getränk": ["trinken", "gießen", "aus|trinken", "ein|gießen", "nach|gießen"],
    "Werkstoff": ["sägen", "fangen", "geben", "ab|sägen", "an|sägen", "durch|sägen"],
    "Vorhaben": ["beginnen", "beenden", "an|fangen", "auf|hören", "ab|sagen"],
    "Ansicht": ["sagen", "hören", "äußern", "auf|geben"],
}
TRANSPARENT_RATINGS = {
    "austrinken": 6.1,
    "eingießen": 5.9,
    "nachgießen": 5.8,
    "absägen": 6.5,
    "ansägen": 6.2,
    "durchsägen": 6.4,
}
OPAQUE_RATINGS = {"anfangen": 1.2, "aufhören": 1.1, "absagen": 2.5, "aufgeben": 1.9}
RATINGS = TRANSPARENT_RATINGS | OPAQUE_RATINGS
SMALL_MODEL_OPTIONS = {"clusters": 6, "iterations": 30, "threshold": 0.02, "input": "obj"}
_PLANTED_CLUSTER_VERB_COUNT = 10


def make_corpus():
    """Return sentences in which each transparent particle verb has the objects of its base."""
    rng = random.Random(0)
    sentences = [
        make_tagged_sentence(verb, "na", f"a={noun}")
        for concept, verbs in VERBS_BY_OBJECT_CONCEPT.items()
        for verb in verbs
        for noun in rng.choices(NOUNS_BY_CONCEPT[concept], k=30)
    ]
    for noun in ("Kind", "Gast", "Nachbar") * 4:
        for base in ("lächeln", "grinsen"):
            sentences += [make_tagged_sentence(base, "n", "n=Frau")] * 2
            sentences += [make_tagged_sentence(base, "np:zu.dat", "n=Frau", f"p:zu.dat={noun}")]
            sentences += [make_tagged_sentence(f"an|{base}", "na", "n=Frau", f"a={noun}")]
    hapax = make_tagged_sentence("um|sägen", "na", "a=Ast")
    verb_without_base = make_tagged_sentence("ab|flauen", "n", "n=Wind")
    return [*sentences, hapax, *[verb_without_base] * 9]


def write_wordnet(path, hypernyms=None):
    """Write a WN-LMF file with one concept per word in `hypernyms`, and return `path`."""
    if hypernyms is None:
        hypernyms = {noun: concept for concept, nouns in NOUNS_BY_CONCEPT.items() for noun in nouns}
    words = sorted({*hypernyms, *hypernyms.values()})
    entries = "".join(
        f'<LexicalEntry id="w{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="s{word}" synset="c{word}"/></LexicalEntry>\n'
        for word in words
    )
    synsets = "".join(
        f'<Synset id="c{word}" ili="" partOfSpeech="n">'
        + (f'<SynsetRelation relType="hypernym" target="c{hypernym}"/>' if hypernym else "")
        + "</Synset>\n"
        for word, hypernym in zip(words, map(hypernyms.get, words), strict=True)
    )
    path.write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n<LexicalResource>\n'
        '<Lexicon id="tiny" label="Tiny" language="de" email="" license="" version="1">\n'
        f"{entries}{synsets}</Lexicon></LexicalResource>\n",
        encoding="utf-8",
    )
    return path


def make_pairs(counts, features=None):
    """Return the dense matrix `counts` as pairs of numbered verbs and `features`."""
    features = features or [Feature("", f"N{index}") for index in range(counts.shape[1])]
    verbs = [f"v{index}" for index in range(len(counts))]
    matrix = sparse.csr_array(counts.astype(np.float32))
    return PairCounts.from_matrix(verbs, features.__getitem__, matrix)


def make_planted_pairs(function="", rate=8):
    """Return noisy Poisson counts of mean `rate`, with one cluster of verbs per concept."""
    block = np.ones((_PLANTED_CLUSTER_VERB_COUNT, len(NOUNS) // CONCEPT_COUNT))
    rates = np.kron(np.eye(CONCEPT_COUNT), block) * rate + rate / 160
    counts = np.random.default_rng(0).poisson(rates)
    return make_pairs(counts, [Feature(function, noun) for noun in NOUNS])


def train_model(model, iteration_count=40):
    """Run `iteration_count` iterations on `model` and return it."""
    for _ in range(iteration_count):
        model.run_iteration()
    return model


def train_with_restarts(create_model):
    """Return the most likely of five models from `create_model(seed)`, to avoid local optima."""
    models = (train_model(create_model(seed)) for seed in range(5))
    return max(models, key=LSC.compute_log_likelihood)


def assert_planted_clusters(model):
    """Assert that `model` recovered the planted clusters, and return their indices by concept."""
    labels = model.compute_probabilities(Probability.CLUSTER_GIVEN_VERB).argmax(axis=1)
    labels_by_concept = labels.reshape(CONCEPT_COUNT, _PLANTED_CLUSTER_VERB_COUNT)
    assert (labels_by_concept == labels_by_concept[:, :1]).all()
    assert len(set(labels)) == CONCEPT_COUNT
    return labels_by_concept[:, 0]
