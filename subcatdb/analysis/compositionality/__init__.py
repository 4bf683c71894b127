"""Scores how much of its base's meaning a particle verb keeps."""

lazy from subcatdb.analysis.compositionality.scoring import (
    compositionality,
    describe_particle,
    evaluate_compositionality,
    get_latent_cluster,
    score_particle_verbs,
    sweep_settings,
)
lazy from subcatdb.analysis.compositionality.settings import (
    Method,
    ModelOptions,
    NounInput,
    Probability,
)

__all__ = [
    "Method",
    "ModelOptions",
    "NounInput",
    "Probability",
    "compositionality",
    "describe_particle",
    "evaluate_compositionality",
    "get_latent_cluster",
    "score_particle_verbs",
    "sweep_settings",
]
