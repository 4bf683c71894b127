import lzma

import pytest
import wn

from subcatdb.analysis.compositionality.wordnets import MissingWordnetError, Wordnet, load_wordnet
from subcatdb.errors import InputError
from tests.analysis.compositionality.synthetic_data import write_wordnet


@pytest.mark.parametrize(
    ("noun", "expected_noun"),
    [
        ("Kaffee", "Kaffee"),
        ("Eiskaffee", "Kaffee"),
        ("Gartenbauverein", "Bauverein"),
        ("US-Ort", "Ort"),
        ("Geburtsort", "Ort"),
        ("Transport", None),
        ("Wirtschaft", None),
        ("Xyz", None),
    ],
)
def test_find_noun_falls_back_to_compound_head(noun, expected_noun):
    nouns = ("Kaffee", "Verein", "Bauverein", "Ort", "Geburt", "Schaft", "Haft", "Wirt")
    assert Wordnet(senses=dict.fromkeys(nouns, [])).find_noun(noun) == expected_noun


def test_load_wordnet_reads_compressed_file_without_installing(wordnet_path, wn_data_directory):
    compressed_path = wordnet_path.with_suffix(".xml.xz")
    compressed_path.write_bytes(lzma.compress(wordnet_path.read_bytes()))
    assert load_wordnet(compressed_path).hypernyms["cTee"] == "cGetränk"
    assert not wn_data_directory.exists()


def test_load_wordnet_finds_installed_wordnet_by_name_or_language(wordnet_path, wn_data_directory):
    wn_data_directory.mkdir()
    wn.add(wordnet_path, progress_handler=None)
    assert load_wordnet("tiny") == load_wordnet(None) == load_wordnet(wordnet_path)


@pytest.mark.parametrize(
    ("source", "expected_type"),
    [(None, MissingWordnetError), ("odenet", InputError), ("missing.xml", InputError)],
)
def test_load_wordnet_gives_installation_hint(source, expected_type, wn_data_directory):
    with pytest.raises(InputError, match="python -m wn download odenet") as error_info:
        load_wordnet(source)
    assert error_info.type is expected_type
    assert not wn_data_directory.exists()


@pytest.mark.parametrize(
    "corrupt_bytes",
    [
        lambda data: b"",
        lambda data: b"\xff\x00binary",
        lambda data: data[:500],
        lambda data: lzma.compress(data)[:200],
        lambda data: data.replace(b" writtenForm=", b" form="),
    ],
)
def test_load_wordnet_rejects_corrupt_file(wordnet_path, corrupt_bytes):
    wordnet_path.write_bytes(corrupt_bytes(wordnet_path.read_bytes()))
    with pytest.raises(InputError, match=r"Cannot read .*tiny\.xml as WN-LMF"):
        load_wordnet(wordnet_path)


def test_load_wordnet_rejects_wordnet_without_hypernyms(tmp_path):
    with pytest.raises(InputError, match="no nouns with hypernyms"):
        load_wordnet(write_wordnet(tmp_path / "flat.xml", {}))
