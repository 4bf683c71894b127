"""Optional programs and models, which CI must have."""

import os
from importlib.util import find_spec

import pytest


def require_tool(location, name):
    """Return `location`. If it is falsy, fail in CI and skip elsewhere, naming the tool `name`."""
    if not location:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test requires {name}.")
    return location


def require_spacy_model():
    """Fail in CI and skip elsewhere unless spaCy and its default German model are installed."""
    require_tool(find_spec("spacy") and find_spec("de_core_news_md"), "spaCy and de_core_news_md")
