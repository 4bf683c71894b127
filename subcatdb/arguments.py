"""Conversion and validation of the arguments of public functions."""

import os
from collections.abc import Iterable
from enum import StrEnum

from subcatdb.errors import InputError
from subcatdb.messages import Parameter

type StrPath = str | os.PathLike[str]
type Paths = StrPath | Iterable[StrPath]

_MAX_SEED = 2**32 - 1


def list_paths(paths: Paths) -> list[str]:
    """Return `paths`, which is one path or an iterable of paths, as a list of strings."""
    return [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]


def parse_choice[E: StrEnum](choices: type[E], value: str, parameter_name: str) -> E:
    """Return the member of `choices` that equals `value`, or raise `InputError`."""
    try:
        return choices(value)
    except ValueError:
        raise InputError(
            t"{Parameter(parameter_name)} must be one of {', '.join(choices)}, got {value!r}"
        ) from None


def validate_integer(parameter_name: str, value: int, minimum: int, maximum: int) -> None:
    """Raise `InputError` for `parameter_name` unless `value` is an integer within the bounds."""
    if not hasattr(value, "__index__") or not minimum <= value <= maximum:
        raise InputError(
            t"{Parameter(parameter_name)} must be an integer in [{minimum}, {maximum}], "
            t"got {value!r}"
        )


def validate_seed(seed: int) -> None:
    """Raise `InputError` unless NumPy and scikit-learn accept `seed`."""
    validate_integer("seed", seed, 0, _MAX_SEED)
