"""The citation of a release: as CITATION.cff, as plain text and as BibTeX."""

import json
import re
from pathlib import Path

from subcatdb.storage.release_authors import Author
from subcatdb.storage.release_format import Manifest

# The SPDX identifiers that the schema of CFF 1.2.0 accepts. SPDX has added others since.
_CFF_LICENCES_PATH = Path(__file__).with_name("cff_licences.txt")
_ANONYMOUS = (Author("anonymous"),)
_TEX_COMMANDS = {
    **{character: f"\\{character}" for character in "#$%&_"},
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


def format_cff(manifest: Manifest) -> str:
    """Return the citation of `manifest` in the Citation File Format 1.2.0."""
    lines = [
        "cff-version: 1.2.0",
        "message: If you use this lexicon, please cite it as below.",
        "type: dataset",
        f"title: {_quote_yaml(manifest.title)}",
        f"version: {_quote_yaml(manifest.version)}",
        "authors:",
    ]
    for author in manifest.authors or _ANONYMOUS:
        if author.given_names:
            lines.append(f"  - family-names: {_quote_yaml(author.name)}")
            lines.append(f"    given-names: {_quote_yaml(author.given_names)}")
        else:
            lines.append(f"  - name: {_quote_yaml(author.name)}")
    if manifest.licence in _CFF_LICENCES_PATH.read_text(encoding="utf-8").split():
        lines.append(f"license: {manifest.licence}")
    elif manifest.licence:
        lines.append(f"license-url: {_quote_yaml(manifest.licence_url)}")
    if manifest.description:
        lines.append(f"abstract: {_quote_yaml(manifest.description)}")
    return "\n".join(lines) + "\n"


def format_reference(manifest: Manifest) -> str:
    """Return the citation of `manifest` as one line for a list of references."""
    authors = "; ".join(map(str, manifest.authors))
    parts = (authors, manifest.title, f"Version {manifest.version} [Data set]", manifest.licence)
    return " ".join(f"{part.removesuffix('.')}." for part in parts if part)


def format_bibtex(manifest: Manifest) -> str:
    """Return the citation of `manifest` as a BibTeX entry."""
    authors = (
        _escape_tex(str(author)) if author.given_names else f"{{{_escape_tex(author.name)}}}"
        for author in manifest.authors or _ANONYMOUS
    )
    return (
        f"@misc{{{make_slug(manifest.title)},\n"
        f"  author = {{{' and '.join(authors)}}},\n"
        f"  title = {{{{{_escape_tex(manifest.title)}}}}},\n"
        f"  note = {{Version {_escape_tex(manifest.version)}}}\n}}"
    )


def make_slug(title: str) -> str:
    """Return an identifier of lower-case ASCII letters, digits and hyphens for `title`."""
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-") or "lexicon"


def _escape_tex(text: str) -> str:
    return text.translate(str.maketrans(_TEX_COMMANDS))


def _quote_yaml(text: str) -> str:
    # Every JSON string is a valid YAML string.
    return json.dumps(text, ensure_ascii=False)
