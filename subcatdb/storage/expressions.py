"""The summary table of fixed expressions, which two logistic models score.

The first model sees only counts. The second rescores the candidates that the first finds plausible,
from their instances. `build.models.expressions` fits both.
"""

import json
from collections.abc import Mapping
from functools import cache
from string import Template

from subcatdb.storage.sql import Connection, quote_literal
from subcatdb.storage.views import SCHEMA_DIRECTORY
from subcatdb.valency.model import MODEL_DIRECTORY
lazy from subcatdb.word_lists import LIGHT_VERBS

WEIGHTS_PATH = MODEL_DIRECTORY / "expressions.json"
INTERCEPT = "intercept"

COUNT_FEATURES = (
    *("log_count", "log_phrase_share", "fixedness", "log_head_length"),
    *("wording_share", "expletive_share", "adverbial_share", "transitive_share"),
    *("is_object", "is_bare_pp", "is_contracted", "is_inflected", "is_abstract"),
    *("is_light_verb", "is_light_verb_object", "light_verb_phrase_share", "is_auxiliary"),
)
"""The columns of the temporary table `expression_candidates` that the first model reads."""

INSTANCE_FEATURES = (
    *COUNT_FEATURES,
    *("log_context_share", "plain_share", "adjacent_share"),
    *("obligatory_part_share", "long_word_share"),
)
"""The columns of the temporary view `expression_features` that the second model reads."""

MIN_COUNT_LOGIT = -1.5
"""The instances of a candidate are read if the first model gives it at least this logit."""

MIN_FIXEDNESS_SCORE = 1.0
"""They are also read from this product of `log_count` and `fixedness`, which rare idioms reach."""


def update_expressions(connection: Connection) -> None:
    """Update `store.expression_scores` in `connection`, for the scope of summaries/scope.sql."""
    count_weights, instance_weights = _read_weights()
    collect_candidates(connection)
    count_logit = _build_logit_sql(count_weights)
    is_fixed = f"log_count * fixedness >= {MIN_FIXEDNESS_SCORE}"
    collect_evidence(connection, f"{count_logit} >= {MIN_COUNT_LOGIT} OR {is_fixed}")
    instance_logit = _build_logit_sql(instance_weights)
    _execute(connection, "scores", logit=f"coalesce({instance_logit}, {count_logit})")


def collect_candidates(connection: Connection) -> None:
    """Create the temporary table `expression_candidates` in `connection`."""
    _execute(connection, "candidates", light_verbs=", ".join(map(quote_literal, LIGHT_VERBS)))


def collect_evidence(connection: Connection, condition: str) -> None:
    """Read the instances of the `expression_candidates` that satisfy the SQL `condition`."""
    _execute(connection, "evidence", condition=condition)


def _execute(connection: Connection, name: str, **parameters: str) -> None:
    path = SCHEMA_DIRECTORY / "summaries" / "expressions" / f"{name}.sql"
    connection.execute(Template(path.read_text(encoding="utf-8")).safe_substitute(parameters))


@cache
def _read_weights() -> list[dict[str, float]]:
    weights: list[dict[str, float]] = json.loads(WEIGHTS_PATH.read_text(encoding="utf-8"))
    return weights


def _build_logit_sql(weights: Mapping[str, float]) -> str:
    terms = (f"{weight} * {1 if name == INTERCEPT else name}" for name, weight in weights.items())
    return f"({' + '.join(terms)})"
