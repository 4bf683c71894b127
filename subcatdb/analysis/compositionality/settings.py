"""The options of LSC and PAC, with the defaults of Kühner and Schulte im Walde (2010)."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple, TypedDict, cast

from subcatdb.arguments import StrPath, parse_choice, validate_integer
from subcatdb.errors import InputError
from subcatdb.messages import Parameter

MAX_CLUSTER_COUNT = 1_000
MAX_ITERATION_COUNT = 100_000


class Method(StrEnum):
    """A scoring method. LSC and PAC are the paper's latent cluster models."""

    COMBINED = "combined"
    LSC = "lsc"
    PAC = "pac"


class NounInput(StrEnum):
    """The nouns that LSC and PAC cluster: those of one grammatical function, or of all three."""

    OBJECT = "obj"
    SUBJECT = "subj"
    PREPOSITIONAL = "pp"
    ALL_WITH_FUNCTION = "n+syntax"
    ALL_WITHOUT_FUNCTION = "n-syntax"


class Probability(StrEnum):
    """The probability that is compared with the threshold for cluster membership."""

    VERB_GIVEN_CLUSTER = "verb-given-cluster"
    CLUSTER_GIVEN_VERB = "cluster-given-verb"
    JOINT = "joint"


class ModelOptions(TypedDict, total=False):
    """The keyword arguments for LSC and PAC. A sweep accepts several values for the first four."""

    input: str | Sequence[str] | None
    clusters: int | Sequence[int] | None
    iterations: int | Sequence[int] | None
    threshold: float | Sequence[float] | None
    probability: str
    band: tuple[int, int] | None
    """The minimum and maximum frequency of the verbs that are clustered besides the scored ones."""
    wordnet: StrPath | None
    """A WN-LMF file or the name of an installed wordnet, for PAC."""


class GridPoint(NamedTuple):
    """One combination of hyperparameters. The field names are keys in stored runs."""

    input: NounInput
    clusters: int
    iterations: int
    threshold: float


class Grid(NamedTuple):
    """The values to try for each field of a `GridPoint`."""

    inputs: tuple[NounInput, ...]
    cluster_counts: tuple[int, ...]
    iteration_counts: tuple[int, ...]
    thresholds: tuple[float, ...]


class ModelSettings(NamedTuple):
    """Validated `ModelOptions`, with a grid for each method to run."""

    grids: dict[Method, Grid]
    probability: Probability
    band: tuple[int, int] | None
    wordnet: StrPath | None


_LSC_SWEEP_GRID = Grid(
    inputs=tuple(NounInput),
    cluster_counts=(20, 50, 100, 200),
    iteration_counts=(50, 100, 200),
    thresholds=(0.01, 0.001, 0.0005, 0.0001),
)
_SWEEP_GRIDS = {
    Method.LSC: _LSC_SWEEP_GRID,
    Method.PAC: _LSC_SWEEP_GRID._replace(iteration_counts=(50, 100)),
}
# The settings that performed best in the paper.
_DEFAULT_GRIDS = {
    Method.LSC: Grid((NounInput.OBJECT,), (100,), (200,), (0.0005,)),
    Method.PAC: Grid((NounInput.ALL_WITHOUT_FUNCTION,), (200,), (100,), (0.001,)),
}
_GRID_OPTION_NAMES = GridPoint._fields


def parse_model_settings(method: str, options: ModelOptions) -> ModelSettings | None:
    """Validate `options` for one run of `method`. Return None for the combined method."""
    if parse_choice(Method, method, "method") is Method.COMBINED:
        _check_option_names(options)
        for name, value in options.items():
            if value is not None and (name, value) != (
                "probability",
                Probability.VERB_GIVEN_CLUSTER,
            ):
                raise make_method_required_error(name)
        return None
    settings = _parse_options(options, {Method(method): _DEFAULT_GRIDS[Method(method)]})
    (grid,) = settings.grids.values()
    for name, values in zip(_GRID_OPTION_NAMES, grid, strict=True):
        if len(values) > 1:
            raise InputError(
                t"{Parameter(name)} has {len(values)} values, "
                t"which requires {Parameter('sweep', True)}."
            )
    return settings


def parse_sweep_settings(method: str | None, options: ModelOptions) -> ModelSettings:
    """Validate `options` for a sweep of `method`, or of both LSC and PAC if it is None."""
    if method is None:
        return _parse_options(options, _SWEEP_GRIDS)
    if parse_choice(Method, method, "method") is Method.COMBINED:
        raise make_method_required_error("sweep")
    return _parse_options(options, {Method(method): _SWEEP_GRIDS[Method(method)]})


def make_method_required_error(parameter_name: str) -> InputError:
    """Return the error for passing `parameter_name` with the combined method."""
    lsc, pac = Parameter("method", Method.LSC), Parameter("method", Method.PAC)
    return InputError(t"{Parameter(parameter_name)} requires {lsc} or {pac}.")


def _parse_options(options: ModelOptions, default_grids: dict[Method, Grid]) -> ModelSettings:
    _check_option_names(options)
    band, wordnet = options.get("band"), options.get("wordnet")
    if band and not 0 <= band[0] <= band[1]:
        raise InputError(t"{Parameter('band')} must satisfy 0 <= low <= high, got {band}")
    if wordnet and Method.PAC not in default_grids:
        raise InputError(t"{Parameter('wordnet')} requires {Parameter('method', Method.PAC)}.")
    probability = options.get("probability", Probability.VERB_GIVEN_CLUSTER)
    return ModelSettings(
        grids={method: _parse_grid(options, grid) for method, grid in default_grids.items()},
        probability=parse_choice(Probability, probability, "probability"),
        band=band,
        wordnet=wordnet,
    )


def _check_option_names(options: ModelOptions) -> None:
    if unknown_names := options.keys() - ModelOptions.__optional_keys__:
        raise TypeError(f"Unexpected keyword argument {min(unknown_names)!r}")


def _parse_grid(options: ModelOptions, defaults: Grid) -> Grid:
    input_names: tuple[str, ...] = _list_values(options.get("input")) or defaults.inputs
    grid = Grid(
        inputs=tuple(parse_choice(NounInput, name, "input") for name in input_names),
        cluster_counts=_list_values(options.get("clusters")) or defaults.cluster_counts,
        iteration_counts=_list_values(options.get("iterations")) or defaults.iteration_counts,
        thresholds=_list_values(options.get("threshold")) or defaults.thresholds,
    )
    for cluster_count in grid.cluster_counts:
        validate_integer("clusters", cluster_count, 1, MAX_CLUSTER_COUNT)
    for iteration_count in grid.iteration_counts:
        validate_integer("iterations", iteration_count, 1, MAX_ITERATION_COUNT)
    for threshold in grid.thresholds:
        if not 0 < threshold <= 1:
            raise InputError(t"{Parameter('threshold')} must be in (0, 1], got {threshold}")
    return grid


def _list_values[T](option: T | Iterable[T] | None) -> tuple[T, ...]:
    """Return the distinct values of `option`, which is None, one value or several."""
    if isinstance(option, Iterable) and not isinstance(option, str):
        return tuple(dict.fromkeys(option))
    return () if option is None else (cast(T, option),)
