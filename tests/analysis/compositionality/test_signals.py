import numpy as np
import pytest

from subcatdb.analysis.compositionality.evidence import read_evidence
from subcatdb.analysis.compositionality.signals import measure_signals
from subcatdb.analysis.counts import read_verbs
from subcatdb.storage.database import Database
from tests.analysis.compositionality.synthetic_data import OPAQUE_RATINGS, TRANSPARENT_RATINGS


@pytest.fixture(scope="module")
def evidence(template_lexicon_path):
    with Database(template_lexicon_path).read() as connection:
        return read_evidence(connection, read_verbs(connection), has_sentences=True)


@pytest.mark.parametrize("name", ["similarity", "noun_affinity", "context_similarity"])
def test_measure_signals_separates_transparent_from_opaque_verbs(evidence, name):
    lemmas, signals = measure_signals(evidence, seed=0)
    values = dict(zip(lemmas, signals[name], strict=True))
    assert min(map(values.get, TRANSPARENT_RATINGS)) > max(map(values.get, OPAQUE_RATINGS))


def test_measure_signals_has_missing_values_only_for_unattested_base(evidence):
    lemmas, signals = measure_signals(evidence, seed=0)
    is_incomplete = np.isnan(list(signals.values())).any(axis=0)
    assert np.array(lemmas)[is_incomplete].tolist() == ["abflauen"]


def test_measure_signals_omits_context_signals_without_sentences(evidence):
    all_names = measure_signals(evidence, seed=0).signals.keys()
    names = measure_signals(evidence._replace(contexts=None), seed=0).signals.keys()
    assert all_names - names == {
        "context_similarity",
        "context_particle_similarity",
        "pattern_similarity",
    }
