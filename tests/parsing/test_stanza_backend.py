import json
import shutil

import pytest

from subcatdb.errors import ModelError
from subcatdb.messages import Parameter
from subcatdb.parsing import load_parser, locate_model, stanza_backend
from subcatdb.readers import Sentence
from subcatdb.tagging import tag_trees
from tests.parsing.tiny_stanza import TEXTS, train_pipeline

stanza = pytest.importorskip("stanza")


@pytest.fixture(scope="module")
def trained_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stanza")
    train_pipeline(directory, tmp_path_factory.mktemp("training"))
    return directory


def copy_to_download_layout(trained_directory, directory):
    for processor, suffix in stanza_backend.FILE_SUFFIXES_BY_PROCESSOR.items():
        (directory / "de" / processor).mkdir(parents=True)
        shutil.copy(
            next(trained_directory.glob(f"*{suffix}.pt")), directory / "de" / processor / "tiny.pt"
        )
    packages = {"default": dict.fromkeys(stanza_backend.FILE_SUFFIXES_BY_PROCESSOR, "tiny")}
    (directory / "resources.json").write_text(json.dumps({"de": {"packages": packages}}))


def parse_with_stanza(directory, texts):
    sentences = [Sentence(text, line) for line, text in enumerate(texts, 1)]
    return load_parser(locate_model("stanza", directory)).parse(sentences)


def test_parse_converts_to_tiger_trees(trained_directory):
    ditransitive, contraction, perfect = parse_with_stanza(trained_directory, TEXTS)
    assert ditransitive.labels[:6] == ["sb", "root", "nk", "da", "nk", "oa"]
    assert (contraction.text, contraction.line, contraction.origin) == (
        "Er geht zum Bahnhof.",
        2,
        "parser",
    )
    assert contraction.words == ["Er", "geht", "zum", "Bahnhof", "."]
    assert contraction.offsets == [0, 3, 8, 12, 19]
    assert (perfect.heads[4], perfect.labels[4]) == (1, "oc")


def test_parsed_trees_yield_frames(trained_directory):
    sentences = tag_trees(parse_with_stanza(trained_directory, TEXTS))
    instances = [instance for sentence in sentences for instance in sentence.instances]
    assert [(instance.lemma, instance.frame) for instance in instances] == [
        ("geben", "nad"),
        ("gehen", "np:zu"),
        ("lesen", "na"),
    ]


def test_parse_returns_one_tree_per_input(trained_directory):
    texts = ["", "Er geht. Sie gibt.", "x" * 2000, "?"]
    assert [tree.line for tree in parse_with_stanza(trained_directory, texts)] == [1, 2, 3, 4]


def test_locate_model_downloads_default_once(trained_directory, tmp_path, monkeypatch):
    downloaded_languages = []

    def download(language, directory, **options):
        downloaded_languages.append(language)
        copy_to_download_layout(trained_directory, tmp_path)

    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(stanza, "download", download)
    assert locate_model("stanza") == locate_model("stanza")
    assert downloaded_languages == ["de"]
    assert (
        parse_with_stanza(None, TEXTS)
        == parse_with_stanza(tmp_path / "de", TEXTS)
        == parse_with_stanza(trained_directory, TEXTS)
    )


def test_failed_download_suggests_model_parameter(tmp_path, monkeypatch):
    def download(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(stanza, "download", download)
    with pytest.raises(ModelError, match="could not be downloaded") as raised:
        locate_model("stanza")
    assert Parameter("model") in raised.value.message.parts


def test_corrupt_or_missing_file_raises_model_error(trained_directory, tmp_path):
    copy_to_download_layout(trained_directory, tmp_path)
    tagger_path = tmp_path / "de" / "pos" / "tiny.pt"
    tagger_path.write_text("no model")
    with pytest.raises(ModelError, match="cannot load"):
        parse_with_stanza(tmp_path, TEXTS)
    tagger_path.unlink()
    with pytest.raises(ModelError, match="lacks de.pos.tiny.pt"):
        locate_model("stanza", tmp_path)


def test_locate_model_rejects_other_language(tmp_path):
    (tmp_path / "resources.json").write_text('{"en": {}}')
    with pytest.raises(ModelError, match="no German Stanza model"):
        locate_model("stanza", tmp_path)


def test_locate_model_reports_missing_stanza(monkeypatch):
    monkeypatch.setattr(stanza_backend, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match="pip install stanza"):
        locate_model("stanza")
