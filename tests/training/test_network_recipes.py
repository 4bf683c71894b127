"""The recipes that train the built-in tagger, on generated sentences."""

from importlib.util import find_spec

import numpy as np
import pytest

from build.models.network.annotations import SentenceAnnotation, encode_annotations
from build.models.network.constructions import generate_sentences
from build.models.network.dataset import NONE
from build.models.network.labels import apply_complement_labels
from build.models.network.selection import convert_labels
from subcatdb.tagging import load_network
from subcatdb.tagging.network.decoding import decode_classes
from subcatdb.tagging.network.outputs import BASE_FRAMES, VERB_CLASSES, VerbPointer
from subcatdb.tagging.network.tokens import tokenise_sentences
from tests.support.tools import require_tool
lazy from build.models.network import objective, train


def test_labels_are_converted_to_positions_and_pointers():
    labels = convert_labels(
        "Sie ⟦hat⟧ Zeit und ⟦ruft⟧ ihn im Büro an.", "-; anrufen nap:in n=Sie a=ihn p=im"
    )
    assert labels == "4 -; 17 anrufen nap:in n=0 a=22 p=26"
    sentence = SentenceAnnotation("Sie hat Zeit und ruft ihn im Büro an.", [])
    (verb,) = apply_complement_labels(sentence, labels).verbs
    assert {
        pointer.name: offset for pointer, offset in verb.pointers.items() if offset is not None
    } == {"PARTICLE": 34, "SUBJECT": 0, "ACCUSATIVE": 22, "FRAME_PP": 26}


def test_convert_labels_rejects_word_outside_sentence():
    with pytest.raises(ValueError, match="'Haus' is not in the sentence"):
        convert_labels("Sie ⟦baut⟧.", "bauen na a=Haus")


def test_exported_network_predicts_like_trained_one(tmp_path):
    require_tool(find_spec("torch"), "PyTorch")
    sentences = list(generate_sentences(400, seed=0))
    encode_annotations(sentences).save(tmp_path / "development.npz")
    trainer = train.Trainer(tmp_path)
    trainer.train_student("small", [train.Stage({"development": 1}, 4, 400, 4e-3)])

    # A finished run resumes from its checkpoint without training, which restores the weights.
    architecture = train.STUDENT_ARCHITECTURES["small"]
    network = load_network(tmp_path / "small.weights.npz")
    vocabulary = np.load(tmp_path / "small.weights.npz")["vocabulary"].tobytes().decode()
    tagger = train.Tagger(train.GruEncoder(architecture, vocabulary.split("\n")), architecture)
    trainer.run_stage(tagger, train.Stage({}, 4, 0, 0), "small-0")
    predictions = objective.predict_dataset(tagger, trainer.development)
    assert objective.compute_frame_f1(predictions, trainer.development.dataset) > 20

    tokens = tokenise_sentences([sentence.text for sentence in sentences])
    is_preposition = predictions.word_prepositions[predictions.token_words] > 0
    verbs = network.score_tokens(tokens, is_preposition).verbs
    _, rows, torch_rows = np.intersect1d(verbs.tokens, predictions.verb_tokens, return_indices=True)
    assert len(rows) > 0.98 * max(len(verbs.tokens), len(predictions.verb_tokens))
    class_indices = decode_classes(verbs.class_scores[rows, len(BASE_FRAMES) :], VERB_CLASSES)
    is_equal = np.column_stack([*class_indices.values()]) == predictions.verb_classes[torch_rows]
    assert is_equal.mean() > 0.99
    offsets = verbs.pointer_tokens - verbs.tokens[:, None]
    offsets[verbs.none_probabilities > verbs.pointer_probabilities] = NONE
    is_equal = (
        offsets[rows, : VerbPointer.FRAME_PP]
        == predictions.verb_pointers[torch_rows, : VerbPointer.FRAME_PP]
    )
    assert is_equal.mean() > 0.99
