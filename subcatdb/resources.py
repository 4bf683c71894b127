"""Access to the grammar, word lists and weights that ship with the package."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
# The wheel has grammar/ inside the package; a checkout has it beside the package.
GRAMMAR_DIRECTORY = (
    _PACKAGE_DIRECTORY if (_PACKAGE_DIRECTORY / "grammar").is_dir() else _PACKAGE_DIRECTORY.parent
) / "grammar"
DEFAULT_NETWORK_PATH = _PACKAGE_DIRECTORY / "tagging" / "network" / "default.npz"


def read_grammar_rows(file_name: str) -> list[list[str]]:
    """Return the tab-separated rows of grammar/`file_name`, without comments and empty lines."""
    lines = (GRAMMAR_DIRECTORY / file_name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
