import pytest

import subcatdb
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.training.trainer import MIN_SAMPLE_COUNT
from tests.support.trees import make_tree, read_constructions

pytestmark = pytest.mark.usefixtures("spacy_model")


def write_treebank(path, constructions):
    """Write the trees of `constructions` to `path` in CoNLL-X format, and return `path`."""
    lines = []
    for construction in constructions:
        tree = make_tree(construction.notation)
        rows = zip(tree.words, tree.tags, tree.heads, tree.labels, strict=True)
        for word_id, (word, tag, head, label) in enumerate(rows, 1):
            function = "--" if label in ("", "punct") else label.upper()
            lines.append(f"{word_id}\t{word}\t_\t{tag}\t{tag}\t_\t{head + 1}\t{function}\t_\t_\n")
        lines.append("\n")
    path.write_text("".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def single_tree_path(tmp_path):
    return write_treebank(tmp_path / "treebank.conll", read_constructions()[:1])


def test_train_writes_weights_that_tag_can_use(tmp_path):
    treebank_path = write_treebank(tmp_path / "treebank.conll", read_constructions())
    weights_path = tmp_path / "weights.npz"
    scores = subcatdb.train(treebank_path, weights_path)
    assert scores.column("trees") == ["parser", "bare"]
    assert min(scores.column("f1")) > 70
    (row,) = subcatdb.tag(text="Er gibt dem Kind den Ball.", labeller=weights_path)
    assert row["frame"] == "nad"


def test_train_does_not_overwrite_output(single_tree_path):
    original_content = single_tree_path.read_bytes()
    with pytest.raises(InputError, match="already exists") as raised:
        subcatdb.train(single_tree_path, single_tree_path)
    assert Parameter("output", str(single_tree_path)) in raised.value.message.parts
    assert single_tree_path.read_bytes() == original_content


def test_train_requires_existing_output_directory(single_tree_path, tmp_path):
    with pytest.raises(InputError, match="directory .*missing does not exist"):
        subcatdb.train(single_tree_path, tmp_path / "missing" / "weights.npz")


def test_train_requires_minimum_sample_count(single_tree_path, tmp_path):
    with pytest.raises(InputError, match=f"at least {MIN_SAMPLE_COUNT} labelled phrases"):
        subcatdb.train(single_tree_path, tmp_path / "weights.npz")
    assert not (tmp_path / "weights.npz").exists()
