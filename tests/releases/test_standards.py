"""Tests of releases against Data Package 2, the Citation File Format and CLDF."""

import json
from importlib.metadata import distribution

import jsonschema
import pycldf
import pytest
import yaml
from markdown_it import MarkdownIt

from subcatdb.releases.citation import format_bibtex, format_cff
from subcatdb.storage.release_authors import Author
from subcatdb.storage.release_format import Manifest
from tests.support.releases import FULL_OPTIONS, HTML_INJECTION


def test_descriptor_matches_data_package_2_profile(get_release):
    profile_path = distribution("check-datapackage").locate_file(
        "check_datapackage/schemas/data-package-2-0.json"
    )
    descriptor = json.loads((get_release(**FULL_OPTIONS) / "datapackage.json").read_bytes())
    jsonschema.Draft7Validator(json.loads(profile_path.read_bytes())).validate(descriptor)
    assert descriptor["$schema"] == "https://datapackage.org/profiles/2.0/datapackage.json"
    assert descriptor["resources"][0]["dialect"]["delimiter"] == ","


def test_citation_links_to_licence_that_cff_lacks():
    citation = yaml.safe_load(format_cff(Manifest(licence="DL-DE-BY-2.0")))
    assert "license" not in citation
    assert citation["license-url"] == "https://spdx.org/licenses/DL-DE-BY-2.0.html"


@pytest.mark.parametrize(
    "text", ["Muster, Erika", "Schulte im Berge, E. M.", "van der Muster-O'Beispiel, Jean-Luc"]
)
def test_author_with_inverted_name_is_person(text):
    assert Author.parse(text) == tuple(text.split(", "))


@pytest.mark.parametrize(
    "text",
    [
        *("Institut für Verben, Musterstadt", "Universität Musterstadt, Germanistik", "IFV, Bern"),
        *("Verbs, Inc.", "Verben, Valenz und Korpora", "Rot, Grün, Blau", "{Wortschatz, Bern}"),
    ],
)
def test_group_with_comma_survives_descriptor(text):
    author = Author.parse(text)
    assert author == Author(text.strip("{}"))
    assert Author.from_contributor(author.to_contributor()) == author


def test_bibtex_escapes_text_and_protects_groups():
    manifest = Manifest("50% {a}", "1", authors=(Author("Muster", "Erika"), Author("A & B, C")))
    assert r"author = {Muster, Erika and {A \& B, C}}" in format_bibtex(manifest)
    assert r"50\% \textbraceleft{}a\textbraceright{}" in format_bibtex(manifest)


def test_card_renders_description_as_text(get_release):
    release_path = get_release(description=f"{HTML_INJECTION}\n\n# [a](b)", compact=True)
    html = MarkdownIt().render((release_path / "README.md").read_text(encoding="utf-8"))
    assert "<img" not in html
    assert "&lt;img src=x" in html
    assert "<p># [a](b)</p>" in html


@pytest.mark.parametrize("options", [{}, FULL_OPTIONS])
def test_cldf_dataset_is_valid(get_release, options):
    dataset = pycldf.Dataset.from_metadata(
        get_release(form="cldf", **options) / "cldf-metadata.json"
    )
    assert dataset.validate()
    assert dataset.module == "Dictionary"
    entries = {row["Headword"]: row for row in dataset["EntryTable"]}
    frames = {row["ID"]: row["Coding_Frame_Schema"] for row in dataset["coding-frames.csv"]}
    assert frames[entries["trinken"]["Coding_Frame_ID"]] == "n a"
    senses = [row for row in dataset["SenseTable"] if row["Entry_ID"] == entries["lächeln"]["ID"]]
    assert [(row["Description"], row["Count"]) for row in senses] == [("jemand lächelt", 12)]
    assert ("ExampleTable" in dataset) == bool(options)
