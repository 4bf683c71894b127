"""The training loss, and the predictions that serve as a student's targets and for evaluation."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, nll_loss

from build.models.network.batches import Batch, DeviceDataset, Epoch
from build.models.network.dataset import MAX_FRAME_COUNT, MAX_PP_COUNT, NONE, UNKNOWN, Dataset
from build.models.network.modules import MASKED_SCORE, BatchEncoder, Tagger, VerbOutputs
from subcatdb.frames import INVENTORY, Slot
from subcatdb.tagging.network.outputs import BASE_FRAMES, PP_QUERY_INDEX, VerbPointer

_HAS_PP = [Slot.PREPOSITIONAL in INVENTORY[frame] for frame in BASE_FRAMES]
_FRAME_LOSS_WEIGHT = 2.0
_PHRASE_LOSS_WEIGHT = 0.15
_PREDICTION_BATCH_TOKEN_COUNT = 30_000


class _BatchScorer:
    """Encodes `batch`, and applies the heads of `tagger` to selected tokens."""

    def __init__(
        self, tagger: Tagger, encode_batch: BatchEncoder, data: DeviceDataset, batch: Batch
    ) -> None:
        self.tagger = tagger
        self.states = encode_batch(batch)
        self.keys = tagger.keys(self.states)
        self.verb_logits = tagger.verb_detector(self.states)[:, :, 0]
        self.prepositions = data.arrays["word_prepositions"][batch.word_indices]
        self.lemma_buckets = data.arrays["word_lemma_buckets"][batch.word_indices].long()

    def _select_states(self, sentences: Tensor, positions: Tensor) -> Tensor:
        return self.states.flatten(0, 1).index_select(
            0, sentences * self.states.shape[1] + positions
        )

    def score_verbs(self, sentences: Tensor, positions: Tensor) -> VerbOutputs:
        return self.tagger.score_verbs(
            self._select_states(sentences, positions),
            self.keys.index_select(0, sentences),
            positions,
            self.prepositions[sentences] > 0,
            self.lemma_buckets[sentences, positions],
        )

    def score_phrases(
        self, sentences: Tensor, positions: Tensor
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        states = self._select_states(sentences, positions)
        return self.tagger.score_phrases(states, self.keys.index_select(0, sentences), positions)


def compute_loss(
    tagger: Tagger, encode_batch: BatchEncoder, data: DeviceDataset, epoch: Epoch, batch: Batch
) -> Tensor:
    """Return the summed loss of `tagger` on all known targets of `batch`."""
    verb_rows, phrase_rows = (
        data.verb_rows[batch.token_indices],
        data.phrase_rows[batch.token_indices],
    )
    verbs = (verb_rows >= 0).nonzero(as_tuple=True)
    phrases = (phrase_rows >= 0).nonzero(as_tuple=True)
    verb_rows, phrase_rows = verb_rows[verbs], phrase_rows[phrases]
    scorer = _BatchScorer(tagger, encode_batch, data, batch)
    arrays = data.arrays

    flags = arrays["token_verb_flags"][batch.token_indices]
    loss = _FRAME_LOSS_WEIGHT * _sum_binary_losses(scorer.verb_logits, flags > 0, flags != UNKNOWN)

    outputs = scorer.score_verbs(*verbs)
    prepositions = scorer.prepositions[verbs[0]]
    targets = epoch.locate_pointers(
        arrays["verb_pointers"][verb_rows], batch.token_indices[verbs], verbs[1]
    )
    pointer_targets, pp_targets = targets[:, :PP_QUERY_INDEX], targets[:, PP_QUERY_INDEX:]
    loss += nll_loss(outputs.pointers, pointer_targets, ignore_index=UNKNOWN, reduction="sum")
    is_attached = torch.zeros_like(prepositions, dtype=torch.bool)
    is_attached.scatter_(1, pp_targets.clamp(min=0), True)
    is_known = (prepositions > 0) & (pp_targets[:, :1] != UNKNOWN)
    loss += _sum_binary_losses(outputs.attachments, is_attached, is_known)
    loss += _sum_class_losses(outputs.classes[1:], arrays["verb_classes"][verb_rows])
    loss += _sum_set_losses(outputs.lemmas.log_softmax(1), arrays["verb_lemma_masks"][verb_rows])
    loss += _FRAME_LOSS_WEIGHT * _sum_frame_losses(
        outputs,
        prepositions,
        arrays["verb_frames"][verb_rows].long(),
        arrays["verb_frame_prepositions"][verb_rows],
    )

    scores, class_logits = scorer.score_phrases(*phrases)
    targets = epoch.locate_pointers(
        arrays["phrase_pointers"][phrase_rows], batch.token_indices[phrases], phrases[1]
    )
    phrase_loss = cross_entropy(scores, targets, ignore_index=UNKNOWN, reduction="sum")
    phrase_loss += _sum_class_losses(class_logits, arrays["phrase_classes"][phrase_rows])
    return loss + _PHRASE_LOSS_WEIGHT * phrase_loss


def _sum_binary_losses(logits: Tensor, targets: Tensor, is_known: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(
        logits, targets.float(), is_known.float(), reduction="sum"
    )


def _sum_class_losses(logits: tuple[Tensor, ...], targets: Tensor) -> Tensor:
    losses = [
        cross_entropy(class_logits, column, ignore_index=UNKNOWN, reduction="sum")
        for class_logits, column in zip(logits, targets.long().T, strict=True)
    ]
    return torch.stack(losses).sum()


def _sum_set_losses(log_probabilities: Tensor, is_acceptable: Tensor) -> Tensor:
    """Sum the negative log probability of the acceptable columns, over rows that have any."""
    totals = log_probabilities.masked_fill(~is_acceptable, MASKED_SCORE).logsumexp(1)
    return -(totals * is_acceptable.any(1)).sum()


def _sum_frame_losses(
    outputs: VerbOutputs, prepositions: Tensor, frames: Tensor, frame_prepositions: Tensor
) -> Tensor:
    """The probability of a frame is that of its base frame times that of its preposition."""
    log_probabilities = outputs.classes[0].log_softmax(1).gather(1, frames.clamp(min=0))
    pp_scores = outputs.pointers[:, 1:, VerbPointer.FRAME_PP].log_softmax(1)[:, :, None]
    is_match = prepositions[:, 1:, None] == frame_prepositions[:, None]
    pp_totals = torch.where(is_match, pp_scores, MASKED_SCORE).logsumexp(1)
    log_probabilities = log_probabilities + pp_totals * (frame_prepositions > 0)
    return _sum_set_losses(log_probabilities, frames != UNKNOWN)


@torch.no_grad()
def predict_dataset(tagger: Tagger, data: DeviceDataset) -> Dataset:
    """Return the sentences of `data` with the predictions of `tagger` as their targets."""
    tagger.eval()
    encode_batch = tagger.encoder.bind_words(data.words)
    columns = defaultdict(list)
    for batch in data.make_epoch(_PREDICTION_BATCH_TOKEN_COUNT, 0, add_noise=False).iter_batches():
        for name, column in _predict_batch(
            _BatchScorer(tagger, encode_batch, data, batch), batch
        ).items():
            columns[name].append(column)
    arrays: dict[str, Any] = {
        name: torch.cat(parts).to(data.arrays[name].dtype).cpu().numpy()
        for name, parts in columns.items()
    }
    flags = np.zeros_like(data.dataset.token_verb_flags)
    flags[arrays["verb_tokens"]] = 1
    return replace(data.dataset, token_verb_flags=flags, **arrays)


def _predict_batch(scorer: _BatchScorer, batch: Batch) -> dict[str, Tensor]:
    sentences, positions = (scorer.verb_logits > 0).nonzero(as_tuple=True)
    outputs = scorer.score_verbs(sentences, positions)
    pp_scores, pp_positions = outputs.pointers[:, 1:, VerbPointer.FRAME_PP].log_softmax(1).max(1)
    prepositions = scorer.prepositions[sentences, pp_positions + 1]
    pp_scores = pp_scores.masked_fill(prepositions == 0, MASKED_SCORE)
    has_pp = positions.new_tensor(_HAS_PP)
    frames = (outputs.classes[0] + pp_scores[:, None] * has_pp).argmax(1)
    pointers = outputs.pointers.argmax(1)
    pointers[:, VerbPointer.FRAME_PP] = (pp_positions + 1) * has_pp[frames]
    attachments = outputs.attachments.scatter(1, pointers[:, VerbPointer.FRAME_PP :], -MASKED_SCORE)
    attachments = torch.nn.functional.pad(attachments, (0, MAX_PP_COUNT), value=MASKED_SCORE)
    best_attachments = attachments[:, 1:].topk(MAX_PP_COUNT)
    pointers = torch.cat(
        [pointers, (best_attachments.indices + 1) * (best_attachments.values > 0)], 1
    )

    is_anchor = torch.zeros_like(scorer.verb_logits, dtype=torch.bool)
    is_anchor[sentences[:, None], pointers[:, VerbPointer.SUBJECT :]] = True
    is_anchor[:, 0] = False
    anchors = is_anchor.nonzero(as_tuple=True)
    phrase_scores, phrase_logits = scorer.score_phrases(*anchors)
    padding = (0, MAX_FRAME_COUNT - 1)
    return {
        "verb_tokens": batch.token_indices[sentences, positions],
        "verb_pointers": _convert_to_offsets(pointers, positions),
        "verb_classes": torch.stack([logits.argmax(1) for logits in outputs.classes[1:]], 1),
        "verb_frames": torch.nn.functional.pad(frames[:, None], padding, value=UNKNOWN),
        "verb_frame_prepositions": torch.nn.functional.pad(
            (prepositions * has_pp[frames])[:, None], padding
        ),
        "verb_lemma_masks": outputs.lemmas == outputs.lemmas.amax(1, keepdim=True),
        "phrase_tokens": batch.token_indices[anchors],
        "phrase_pointers": _convert_to_offsets(phrase_scores.argmax(1), anchors[1]),
        "phrase_classes": torch.stack([logits.argmax(1) for logits in phrase_logits], 1),
    }


def _convert_to_offsets(target_positions: Tensor, source_positions: Tensor) -> Tensor:
    return torch.where(target_positions == 0, NONE, target_positions - source_positions[:, None])


def compute_frame_f1(predicted: Dataset, gold: Dataset) -> float:
    """Return the F1 over verb tokens whose reading, particle and frame are all acceptable."""
    _, rows, gold_rows = np.intersect1d(
        predicted.verb_tokens, gold.verb_tokens, return_indices=True
    )
    is_correct = (
        (predicted.verb_frames[rows, :1] == gold.verb_frames[gold_rows])
        & (predicted.verb_frame_prepositions[rows, :1] == gold.verb_frame_prepositions[gold_rows])
    ).any(1)
    lemma_masks = gold.verb_lemma_masks[gold_rows]
    is_correct &= (predicted.verb_lemma_masks[rows] & lemma_masks).any(1) | ~lemma_masks.any(1)
    particles = gold.verb_pointers[gold_rows, VerbPointer.PARTICLE]
    is_correct &= (particles == UNKNOWN) | (
        particles == predicted.verb_pointers[rows, VerbPointer.PARTICLE]
    )
    is_scored = gold.token_verb_flags != UNKNOWN
    correct_count = (is_correct & is_scored[predicted.verb_tokens[rows]]).sum()
    total = is_scored[predicted.verb_tokens].sum() + is_scored[gold.verb_tokens].sum()
    return float(200 * correct_count / total)
