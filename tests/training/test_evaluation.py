from pathlib import Path
from types import SimpleNamespace

import pytest

import subcatdb
from subcatdb.errors import InputError
from subcatdb.training.evaluation import match_instances, summarise_outcomes
from subcatdb.training.gold import GoldSentence, parse_instances

EXAMPLE_FRAMES_PATH = Path(__file__).parents[2] / "examples" / "frames.tsv"


def evaluate_sentence(gold, predicted):
    """Score one sentence. `gold` and `predicted` are in the notation of frame files."""
    pairs = (item.split() for item in predicted.split(";"))
    predictions = [SimpleNamespace(lemma=lemma, frame=frame) for lemma, frame in pairs]
    sentence = GoldSentence("Satz", 1, parse_instances(gold))
    return summarise_outcomes(list(match_instances(sentence, predictions)))


def get_counts(evaluation):
    (row,) = evaluation.overall
    return row["gold"], row["found"], row["right"]


@pytest.mark.parametrize(
    ("gold", "predicted", "expected_counts"),
    [
        ("gehen n; sehen na", "gehen n; sehen n", (2, 2, 1)),
        ("gehen|mitgehen n|np:in", "mitgehen np:in", (1, 1, 1)),
        ("?sein k; gehen n", "gehen n", (1, 1, 1)),
        ("?sein k; gehen n", "sein k", (2, 1, 1)),
        ("?sein k", "sein n", (0, 1, 0)),
        ("?sein k; sein k", "sein k", (1, 1, 1)),
        ("gehen n", "gehen n; gehen n", (1, 2, 1)),
    ],
)
def test_match_instances_handles_alternatives_and_optional_instances(
    gold, predicted, expected_counts
):
    assert get_counts(evaluate_sentence(gold, predicted)) == expected_counts


def test_wrong_preposition_affects_frame_and_prepositional_slot():
    evaluation = evaluate_sentence("legen nap:auf; gehen n", "legen nap:in")
    assert {row["frame"]: row["f1"] for row in evaluation.frames} == {"n": 0.0, "nap": 0.0}
    assert {row["slot"]: row["f1"] for row in evaluation.slots} == {"n": 66.7, "a": 100.0, "p": 0.0}
    assert evaluation.confusions.rows == [
        ("n", "none", 1, "gehen", "Satz"),
        ("nap", "nap", 1, "legen", "Satz"),
    ]


def test_evaluate_scores_default_model_on_example_frames():
    evaluation = subcatdb.evaluate(EXAMPLE_FRAMES_PATH)
    assert evaluation.confusions.rows == []
    assert evaluation.f1 == 100


def test_evaluate_reads_spreadsheet_export(tmp_path):
    content = "\ufeffMy frames;\r\n\r\nInstances;Sentence\r\n"
    content += '"sehen na; lachen n";Er sah sie und lachte.\r\n'
    (tmp_path / "gold.csv").write_text(content, encoding="utf-8", newline="")
    assert get_counts(subcatdb.evaluate(tmp_path / "gold.csv")) == (2, 2, 2)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("Er geht.\tgehen n\n", "needs the columns `sentence` and `instances`"),
        ("sentence\tinstances\nEr geht.\tgehen nq\n", "gold.tsv, line 2: `gehen nq`"),
        ("sentence\tinstances\n", "no gold sentences in .*gold.tsv"),
    ],
)
def test_evaluate_rejects_invalid_frame_file(tmp_path, content, expected_message):
    (tmp_path / "gold.tsv").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=expected_message):
        subcatdb.evaluate(tmp_path / "gold.tsv")


def test_evaluate_rejects_trees_without_functions(tmp_path):
    (tmp_path / "bare.mrg").write_text("(ROOT (S (PPER Er) (VVFIN geht)))\n", encoding="utf-8")
    with pytest.raises(InputError, match="no trees with functions"):
        subcatdb.evaluate(tmp_path / "bare.mrg")
