import json
import pickle
import sys
from dataclasses import replace

import pytest

from subcatdb.errors import InputError, ModelError
from subcatdb.messages import Parameter
from subcatdb.parsing import load_parser, locate_model, select_parser
from subcatdb.parsing.registry import resolve_model_path

pytestmark = pytest.mark.usefixtures("spacy_model")

METADATA = {
    "lang": "de",
    "name": "mine",
    "version": "1.0",
    "pipeline": ["tagger", "parser"],
    "labels": {"tagger": ["NN", "VVFIN"], "parser": ["sb", "oa"]},
}


def create_fake_model(model_directory, **overrides):
    model_directory.mkdir(parents=True, exist_ok=True)
    (model_directory / "config.cfg").touch()
    (model_directory / "meta.json").write_text(json.dumps(METADATA | overrides))
    return model_directory


def test_locate_model_returns_picklable_model_with_versioned_name(tmp_path):
    model = locate_model("spacy", create_fake_model(tmp_path))
    assert model.name == "de_mine-1.0"
    assert {pickle.loads(pickle.dumps(model))} == {model}


def test_locate_model_prefers_installed_package(tmp_path, monkeypatch):
    model_directory = create_fake_model(tmp_path / "de_core_news_md" / "de_core_news_md-3.8.0")
    (model_directory.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "de_core_news_md", raising=False)
    assert (
        locate_model("spacy").path
        == locate_model("spacy", model_directory.parent).path
        == str(model_directory)
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"lang": "en"}, "en_mine-1.0 is for the language 'en'"),
        ({"labels": {"tagger": ["NN", "VVFIN"]}}, "de_mine-1.0 has no parser"),
        ({"labels": {"tagger": ["NN", "VVFIN"], "parser": ["nsubj"]}}, "TIGER functions"),
        ({"labels": {"parser": ["sb", "oa"]}}, "STTS tags"),
    ],
)
def test_locate_model_rejects_incompatible_model(tmp_path, overrides, message):
    with pytest.raises(ModelError, match=message):
        locate_model("spacy", create_fake_model(tmp_path, **overrides))


@pytest.mark.parametrize("model", ["no_such_model", "no/such.directory"])
def test_locate_model_rejects_missing_model(model):
    with pytest.raises(ModelError, match="neither a directory nor an installed package") as raised:
        locate_model("spacy", model)
    assert Parameter("model", model) in raised.value.message.parts


def test_locate_model_rejects_package_without_pipeline():
    with pytest.raises(ModelError, match="no config.cfg"):
        locate_model("spacy", "json")


def test_locate_model_rejects_unknown_parser():
    with pytest.raises(
        InputError, match="parser must be one of builtin, spacy, stanza, got 'berkeley'"
    ):
        locate_model("berkeley")


def test_load_parser_raises_model_error_for_corrupt_model(tmp_path):
    with pytest.raises(ModelError, match="Cannot load the model in"):
        load_parser(locate_model("spacy", create_fake_model(tmp_path)))


def test_resolve_model_path_requires_same_version(tmp_path):
    local_model = locate_model("builtin")
    remote_model = replace(local_model, path=str(tmp_path / "missing"))
    assert str(resolve_model_path(remote_model)) == local_model.path
    with pytest.raises(ModelError, match="the run uses default-0"):
        resolve_model_path(replace(remote_model, name="default-0"))


@pytest.mark.parametrize(
    ("parser", "model", "labeller", "expected"),
    [
        (None, None, None, "builtin"),
        (None, "mine.npz", None, "builtin"),
        (None, "de_core_news_lg", None, "spacy"),
        (None, None, "labeller.npz", "spacy"),
        ("stanza", None, "labeller.npz", "stanza"),
    ],
)
def test_select_parser_follows_model_and_labeller(parser, model, labeller, expected):
    assert select_parser(parser, model, labeller) == expected


def test_select_parser_rejects_labeller_for_builtin_tagger():
    with pytest.raises(InputError) as raised:
        select_parser("builtin", None, "labeller.npz")
    assert Parameter("labeller") in raised.value.message.parts


def test_load_parser_rejects_builtin_model():
    with pytest.raises(ModelError, match="no parse trees"):
        load_parser(locate_model("builtin"))
