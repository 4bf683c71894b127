"""The locations of the shipped statistics and weights, which `build.models.valency` writes."""

from pathlib import Path

MODEL_DIRECTORY = Path(__file__).with_name("data")
WEIGHTS_PATH = MODEL_DIRECTORY / "government.npz"
TABLE_PATHS = {
    name: MODEL_DIRECTORY / f"{name}.parquet"
    for name in ("context_rates", "phrase_scores", "referents")
}
"""The Parquet file of each table of statistics, by its name in SQL."""
