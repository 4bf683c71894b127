import random
import shutil

import pytest

from tests.support.lexicons import build_lexicon, make_tagged_sentence

# Each template is a frame and the candidate heads of its slots. Eating and Reading differ only in
# their fillers.
TEMPLATES_BY_CLASS = {
    "Weather": ("x", {"x": "es"}),
    "Giving": ("nad", {"a": "Geld Ring Blume", "d": "Kind Frau"}),
    "Hoping": ("np:auf.acc", {"p:auf.acc": "Hilfe Antwort Glück"}),
    "Eating": ("na", {"a": "Brot Suppe Apfel Brei"}),
    "Reading": ("na", {"a": "Buch Brief Akte Zeitung"}),
}
NOISE_TEMPLATE = ("np:in.dat", {"p:in.dat": "Stadt"})


@pytest.fixture(scope="session")
def lemmas_by_class():
    return {
        "Weather": ["regnen", "schneien", "hageln"],
        "Giving": ["geben", "schenken", "leihen"],
        "Hoping": ["warten", "hoffen", "zählen"],
        "Eating": ["essen", "kauen", "löffeln"],
        "Reading": ["lesen", "studieren", "überfliegen"],
    }


@pytest.fixture(scope="session")
def lexicon_path(tmp_path_factory, lemmas_by_class):
    """A synthetic lexicon with five known classes and one rare verb. Do not store runs in it."""
    rng = random.Random(0)
    sentences = [make_tagged_sentence("äsen", "n", "n=Reh")]
    for class_name, lemmas in lemmas_by_class.items():
        templates = [TEMPLATES_BY_CLASS[class_name]] * 4 + [NOISE_TEMPLATE]
        for lemma in lemmas:
            for _ in range(rng.randint(20, 40)):
                frame, slots = rng.choice(templates)
                fillers = [f"{slot}={rng.choice(heads.split())}" for slot, heads in slots.items()]
                sentences.append(make_tagged_sentence(lemma, frame, *fillers))
    path = tmp_path_factory.mktemp("clustering") / "synthetic.duckdb"
    return build_lexicon(path, default=sentences)


@pytest.fixture
def lexicon_copy(lexicon_path, tmp_path):
    return shutil.copy(lexicon_path, tmp_path / "lexicon.duckdb")


@pytest.fixture
def gold_path(tmp_path, lemmas_by_class):
    path = tmp_path / "gold.tsv"
    lines = [f"{lemma}\t{name}\n" for name, lemmas in lemmas_by_class.items() for lemma in lemmas]
    path.write_text("lemma\tclass\n" + "".join(lines), encoding="utf-8")
    return path
