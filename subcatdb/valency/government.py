"""The classifier that tells a verb's governed PPs, places and directions from its adjuncts.

It is a network with one hidden layer. It sees statistics of a verb and a PP, never the verb itself.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy
import pyarrow
from numpy.typing import NDArray

from subcatdb.patterns import Role
from subcatdb.valency.model import WEIGHTS_PATH
from subcatdb.word_lists import GOVERNED_CASES

type Weights = Mapping[str, NDArray[Any]]

ROLES = tuple(Role)
"""The role of each output of the network."""

MIN_GOVERNED_PROBABILITY = 0.25
"""From this probability, a PP is governed and enters the verb's patterns."""

MIN_SPATIAL_PROBABILITY = 0.5

SPARSE_COUNTS = (3, 200)
"""With a count in this range, a low probability often means only that evidence is lacking."""

MIN_SPARSE_SCORE = 0.003
"""Such a PP is listed as governed from this product of its probability and its share of the
verb's PPs, but does not enter patterns."""

_TWO_WAY_PREPOSITIONS = ("an", "auf", "hinter", "in", "neben", "über", "unter", "vor", "zwischen")
SPATIAL_PPS = {
    **{f"{word}.dat": Role.LOCATION for word in (*_TWO_WAY_PREPOSITIONS, "bei")},
    **{f"{word}.acc": Role.DIRECTION for word in (*_TWO_WAY_PREPOSITIONS, "durch")},
    **dict.fromkeys(("nach.dat", "zu.dat"), Role.DIRECTION),
}
"""The PPs that can express a place or a direction."""

GOVERNABLE_PPS = (
    *(f"{word}.{case}" for word in ("an", "auf", "in", "unter") for case in ("acc", "dat")),
    *(f"{word}.acc" for word in ("durch", "für", "gegen", "über", "um", "wider")),
    *(f"{word}.dat" for word in ("aus", "bei", "mit", "nach", "von", "vor", "zu", "zwischen")),
)
"""The PPs that a verb can govern. No verb governs *seit*, *ohne* or *während*."""

DEFAULT_PPS = {
    word: f"{word}.{'acc' if word in ('auf', 'über') else 'dat' if 'dat' in cases else cases[0]}"
    for word, cases in GOVERNED_CASES.items()
    if cases
}
"""The case of each preposition for a verb whose instances do not show one."""

_CONTEXTS = ("x", "r", "a", "k", "n")
_DIRECTIONAL_PARTICLE_PREFIXES = ("hin", "her", "zurück", "empor", "fort", "weg", "heim")
_PREPOSITIONS_BY_PARTICLE = {"ein": "in", "ab": "von", "zusammen": "mit", "los": "von"}


def encode_features(features: pyarrow.Table) -> NDArray[numpy.float32]:
    """Return the network's input for `features`, the result of summaries/government.sql."""
    pps, contexts, particles, prepositions = (
        numpy.array(features[name].to_pylist(), dtype=str)
        for name in ("pp", "context", "particle", "preposition")
    )
    repeats_particle = particles == prepositions
    for particle, preposition in _PREPOSITIONS_BY_PARTICLE.items():
        repeats_particle |= (particles == particle) & (prepositions == preposition)
    columns = [
        *(column.to_numpy() for column in features.columns if column.type != pyarrow.string()),
        *(pps == pp for pp in GOVERNABLE_PPS),
        *(contexts == context for context in _CONTEXTS),
        particles != "",
        repeats_particle,
        numpy.any(
            [numpy.strings.startswith(particles, text) for text in _DIRECTIONAL_PARTICLE_PREFIXES],
            axis=0,
        ),
    ]
    return numpy.array(columns, dtype=numpy.float32).T


def predict_roles(features: pyarrow.Table, weights: Weights | None = None) -> pyarrow.Table:
    """Return `lemma`, `pp`, `score`, `governed` and `role` for each row of `features`.

    `score` is the probability that the PP is governed. `weights` defaults to the shipped ones.
    """
    weights = weights or _load_weights()
    hidden = encode_features(features) @ weights["hidden_weights"] + weights["hidden_biases"]
    logits = numpy.maximum(hidden, 0) @ weights["output_weights"] + weights["output_biases"]
    probabilities = numpy.exp(logits - logits.max(axis=1, keepdims=True, initial=-numpy.inf))
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    _, governed, location, direction = probabilities.T
    # Rounding makes the result independent of the other rows, which affect the order of sums.
    governed = (governed * numpy.isin(features["pp"].to_pylist(), GOVERNABLE_PPS)).round(3)
    location = location * features["is_local"].to_numpy()
    direction = direction * features["is_directional"].to_numpy()
    spatial = numpy.maximum(location, direction)
    is_spatial = (spatial > governed) & (spatial + governed >= MIN_SPATIAL_PROBABILITY)
    roles = numpy.select(
        [is_spatial & (location > 0), is_spatial, governed >= MIN_GOVERNED_PROBABILITY],
        [Role.LOCATION.value, Role.DIRECTION.value, Role.GOVERNED.value],
        Role.ADJUNCT.value,
    )
    counts = numpy.exp(features["log_count"].to_numpy()).round()
    is_sparse = (counts >= SPARSE_COUNTS[0]) & (counts < SPARSE_COUNTS[1])
    is_plausible = is_sparse & (governed * features["pp_share"].to_numpy() >= MIN_SPARSE_SCORE)
    columns = {
        "score": governed,
        "governed": (governed >= MIN_GOVERNED_PROBABILITY) | is_plausible,
        "role": pyarrow.array(roles.tolist(), "string"),
    }
    return pyarrow.table({"lemma": features["lemma"], "pp": features["pp"], **columns})


@cache
def _load_weights() -> Weights:
    with numpy.load(WEIGHTS_PATH) as archive:
        return dict(archive)
