"""The network's weights, and its encoder: word embeddings and a bidirectional GRU."""

import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from subcatdb.errors import ModelError
from subcatdb.tagging.network.tokens import extract_word_features

type Weights = dict[str, np.ndarray]
"""Arrays by their PyTorch parameter names. Matrices are transposed to (input, output)."""

_DIRECTION_SUFFIXES = ("", "_reverse")


class _GruLayer(NamedTuple):
    """The arrays of both directions, indexed by direction and then by gate: reset, update, new.

    The reset and update gates are scaled by one half, since sigmoid(x) = (1 + tanh(x / 2)) / 2.
    """

    input_weights: np.ndarray
    input_bias: np.ndarray
    state_weights: np.ndarray
    state_bias: np.ndarray


def read_weights(path: Path) -> tuple[Weights, dict[str, int]]:
    """Return the float32 weights and the vocabulary in the file `path`."""
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        keys = arrays.pop("vocabulary").tobytes().decode().split("\n")
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise ModelError(f"{path} is not a model of the built-in tagger: {error}") from error
    weights = {name: array.astype(np.float32) for name, array in arrays.items()}
    for name in arrays:
        if name.endswith(".scale"):  # Embedding tables are stored in 8 bits, with a scale per row.
            weights[name.removesuffix(".scale")] *= weights.pop(name)
    return weights, dict(zip(keys, range(1, len(keys) + 1), strict=True))


def apply_linear(weights: Weights, name: str, inputs: np.ndarray) -> np.ndarray:
    """Apply the linear layer `name` to the rows of `inputs`."""
    outputs = inputs @ weights[f"{name}.weight"]
    outputs += weights[f"{name}.bias"]
    return outputs


def apply_hidden(weights: Weights, name: str, inputs: np.ndarray) -> np.ndarray:
    """Apply the linear layer `name` and a ReLU to the rows of `inputs`."""
    outputs = apply_linear(weights, name, inputs)
    return np.maximum(outputs, 0, out=outputs)


class Encoder:
    """Computes a contextual vector for each token from `weights` and their `vocabulary`."""

    def __init__(self, weights: Weights, vocabulary: dict[str, int]) -> None:
        self._weights = weights
        self._vocabulary = vocabulary
        layer_count = sum(name.startswith("encoder.gru.bias_ih") for name in weights) // 2
        self._layers = [_build_layer(weights, index) for index in range(layer_count)]

    def project_words(self, words: list[str]) -> np.ndarray:
        """Return the first layer's gate inputs for `words`, which do not depend on context."""
        weights = self._weights
        features = extract_word_features(words, self._vocabulary)
        form_vectors = weights["encoder.shapes.weight"][features.shapes]
        for buckets in features.affix_buckets.T:
            form_vectors += weights["encoder.affixes.weight"][buckets]
        word_vectors = weights["encoder.words.weight"][features.vocabulary_indices]
        vectors = apply_hidden(weights, "encoder.mixer", np.hstack([word_vectors, form_vectors]))
        return _project_inputs(self._layers[0], vectors)

    def encode(
        self, word_projections: np.ndarray, word_indices: np.ndarray, lengths: np.ndarray
    ) -> np.ndarray:
        """Return the states, shaped (position, sentence, vector), of sentences of `lengths`.

        `word_indices`, shaped (position, sentence), index the result of `project_words`.
        """
        max_length, sentence_count = word_indices.shape
        positions = np.arange(max_length)[:, None]
        columns = np.arange(sentence_count)
        # Each sentence is reversed within its own length, so padding comes last in both directions.
        reversed_positions = np.where(positions < lengths, lengths - 1 - positions, positions)
        forward_rows = positions * sentence_count + columns
        backward_rows = reversed_positions * sentence_count + columns
        projections, input_rows = word_projections, word_indices.ravel()
        for layer_index, layer in enumerate(self._layers):
            step_rows = np.stack([input_rows[forward_rows], input_rows[backward_rows]], axis=1)
            forward, backward = _run_layer(layer, projections, step_rows)
            states = np.hstack([forward, backward[backward_rows.ravel()]])
            if layer_index + 1 < len(self._layers):
                projections = _project_inputs(self._layers[layer_index + 1], states)
                input_rows = forward_rows.ravel()
        return states.reshape(max_length, sentence_count, -1)


def _build_layer(weights: Weights, layer_index: int) -> _GruLayer:
    def stack_gates(name: str) -> np.ndarray:
        """Return an array of the shape (gate, direction, input, state)."""
        arrays = [weights[f"encoder.gru.{name}_l{layer_index}{s}"] for s in _DIRECTION_SUFFIXES]
        return np.stack(np.split(np.stack([np.atleast_2d(a) for a in arrays]), 3, axis=-1))

    gate_scales = np.array([0.5, 0.5, 1], np.float32).reshape(3, 1, 1, 1)
    state_bias = stack_gates("bias_hh")
    input_bias = stack_gates("bias_ih")
    input_bias[:2] += state_bias[:2]
    # The new gate's state term is halved too, because it is multiplied by twice the reset gate.
    return _GruLayer(
        input_weights=stack_gates("weight_ih") * gate_scales,
        input_bias=input_bias * gate_scales,
        state_weights=stack_gates("weight_hh") / 2,
        state_bias=state_bias[2] / 2,
    )


def _project_inputs(layer: _GruLayer, inputs: np.ndarray) -> np.ndarray:
    """Return the gate inputs of the rows of `inputs`, shaped (gate, direction, row, state)."""
    projections = inputs @ layer.input_weights
    projections += layer.input_bias
    return projections


def _run_layer(layer: _GruLayer, projections: np.ndarray, step_rows: np.ndarray) -> np.ndarray:
    """Run both directions over `step_rows`, shaped (step, direction, sentence).

    Return the states, shaped (direction, step × sentence, state).
    """
    step_count, _, sentence_count = step_rows.shape
    _, _, row_count, state_size = projections.shape
    flat_projections = projections.reshape(3, 2 * row_count, state_size)
    step_rows = step_rows + np.array([[0], [row_count]])
    states = np.empty((2, step_count, sentence_count, state_size), np.float32)
    state = np.zeros((2, sentence_count, state_size), np.float32)
    for step in range(step_count):
        inputs = flat_projections.take(step_rows[step], axis=1)
        recurrent = state @ layer.state_weights
        gates, new = inputs[:2], recurrent[2]
        gates += recurrent[:2]
        _apply_tanh(gates)
        gates += 1
        new += layer.state_bias
        new *= gates[0]
        new += inputs[2]
        _apply_tanh(new)
        change = state - new
        change *= gates[1]
        change *= 0.5
        state = np.add(new, change, out=states[:, step])
    return states.reshape(2, -1, state_size)


def _apply_tanh(values: np.ndarray) -> None:
    """Replace `values` with a minimax rational fit of tanh, whose error is below 0.003.

    `np.tanh` would take a sixth of the tagger's time.
    """
    values.clip(-2.9971, 2.9971, out=values)
    factors = np.square(values)
    factors += 2.71919
    np.divide(2.34224, factors, out=factors)
    factors += 0.132682
    values *= factors
