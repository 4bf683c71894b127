"""Trains the built-in tagger on the datasets that `prepare` wrote to WORK_DIRECTORY.

Each of STUDENTS learns from the rule-tagged and then the model-labelled sentences, and is exported
to WORK_DIRECTORY/NAME.weights.npz. An interrupted run resumes from its last checkpoint.

With --teacher, which needs a GPU, a pretrained transformer learns from those sentences instead and
tags the unlabelled corpus, from which the students then learn.
"""

import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch

from build.models.network.batches import DeviceDataset
from build.models.network.dataset import Dataset, concatenate_datasets
from build.models.network.modules import Architecture, BertEncoder, GruEncoder, Tagger
from build.models.network.objective import compute_frame_f1, compute_loss, predict_dataset
from subcatdb.tagging.network.tokens import get_word_keys

TEACHER_MODEL = "deepset/gbert-base"
TEACHER_ARCHITECTURE = Architecture(state_size=0, layer_count=0, key_size=64, hidden_size=512)
STUDENT_ARCHITECTURES = {
    "small": Architecture(state_size=64, layer_count=2, key_size=32, hidden_size=128),
    "medium": Architecture(state_size=96, layer_count=2, key_size=32, hidden_size=160),
    "large": Architecture(state_size=192, layer_count=3, key_size=48, hidden_size=256),
}
VOCABULARY_SIZE = 80_000

_CHECKPOINT_INTERVAL_SECONDS = 120
_WARM_UP_FRACTION = 0.04
_PRETRAINED_RATE_FACTOR = 0.08
_QUANTISED_TABLES = ("encoder.words.weight", "encoder.affixes.weight")


class Stage(NamedTuple):
    """One run of the optimiser. `datasets` maps each dataset to its repetitions in an epoch."""

    datasets: dict[str, int]
    epoch_count: int
    batch_token_count: int
    learning_rate: float


TEACHER_STAGES = (
    Stage({"rules": 1, "treebanks": 2, "generated": 1}, 1, 8000, 1.2e-3),
    Stage({"labelled": 1, "generated": 1}, 4, 3000, 6e-4),
)


def list_student_stages(epoch_count: int, use_teacher: bool) -> list[Stage]:
    """Return a student's stages, with `epoch_count` epochs on the large dataset."""
    if use_teacher:
        return [Stage({"teacher": 1, "labelled": 2, "generated": 2}, epoch_count, 32_000, 5e-3)]
    return [
        Stage({"rules": 1, "treebanks": 1, "generated": 1, "labelled": 1}, epoch_count, 4000, 5e-3),
        Stage({"labelled": 1, "generated": 1}, 3, 3000, 1e-3),
    ]


class Trainer:
    """Runs stages on the datasets in `work_directory`, where it also keeps its checkpoints."""

    def __init__(self, work_directory: Path) -> None:
        self.work_directory = work_directory
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.development = self.load_datasets({"development": 1})

    def load_datasets(self, repetitions: dict[str, int]) -> DeviceDataset:
        """Concatenate the datasets named in `repetitions`."""
        datasets = []
        for name, count in repetitions.items():
            datasets += [Dataset.load(self.work_directory / f"{name}.npz")] * count
        return DeviceDataset(concatenate_datasets(datasets), self.device)

    def run_stage(self, tagger: Tagger, stage: Stage, name: str) -> None:
        """Train `tagger` for `stage`, or resume the stage from the checkpoint `name`."""
        checkpoint_path = self.work_directory / f"{name}.pt"
        optimiser = _create_optimiser(tagger.to(self.device))
        first_epoch = first_batch = 0
        if checkpoint_path.exists():
            checkpoint = torch.load(checkpoint_path, self.device)
            tagger.load_state_dict(checkpoint["tagger"])
            optimiser.load_state_dict(checkpoint["optimiser"])
            first_epoch, first_batch = checkpoint["position"]
        if first_epoch == stage.epoch_count:
            return

        def save_checkpoint(*position: int) -> None:
            state = {"tagger": tagger.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "position": position}, checkpoint_path.with_suffix(".tmp"))
            checkpoint_path.with_suffix(".tmp").replace(checkpoint_path)

        data = self.load_datasets(stage.datasets)
        encode_batch = tagger.encoder.bind_words(data.words)
        is_student = isinstance(tagger.encoder, GruEncoder)
        start_time = checkpoint_time = time.monotonic()
        for epoch_index in range(first_epoch, stage.epoch_count):
            tagger.train()
            epoch = data.make_epoch(stage.batch_token_count, epoch_index, add_noise=is_student)
            for batch_index, batch in enumerate(epoch.iter_batches(first_batch), first_batch):
                fraction = (epoch_index + (batch_index + 1) / len(epoch.groups)) / stage.epoch_count
                rate = stage.learning_rate * min(fraction / _WARM_UP_FRACTION, 1 - fraction)
                for group in optimiser.param_groups:
                    group["lr"] = rate * group["rate_factor"]
                loss = compute_loss(tagger, encode_batch, data, epoch, batch)
                optimiser.zero_grad()
                (loss / stage.batch_token_count).backward()
                torch.nn.utils.clip_grad_norm_(tagger.parameters(), 1.0)
                optimiser.step()
                if time.monotonic() - checkpoint_time > _CHECKPOINT_INTERVAL_SECONDS:
                    save_checkpoint(epoch_index, batch_index + 1)
                    checkpoint_time = time.monotonic()
            first_batch = 0
            f1 = compute_frame_f1(
                predict_dataset(tagger, self.development), self.development.dataset
            )
            seconds = time.monotonic() - start_time
            click.echo(f"{name}, epoch {epoch_index + 1}: development F1 {f1:.2f}, {seconds:.0f} s")
        save_checkpoint(stage.epoch_count, 0)

    def tag_with_teacher(self, model_name: str) -> None:
        """Train a teacher from `model_name`, and write its predictions as the dataset `teacher`."""
        output_path = self.work_directory / "teacher.npz"
        if output_path.exists():
            return
        tagger = Tagger(BertEncoder(model_name), TEACHER_ARCHITECTURE)
        for index, stage in enumerate(TEACHER_STAGES):
            self.run_stage(tagger, stage, f"teacher-{index}")
        predict_dataset(tagger, self.load_datasets({"unlabelled": 1})).save(output_path)

    def train_student(self, name: str, stages: list[Stage]) -> None:
        """Train and export the student with the architecture `name`."""
        vocabulary = _select_vocabulary(self.load_datasets(stages[0].datasets).dataset)
        architecture = STUDENT_ARCHITECTURES[name]
        tagger = Tagger(GruEncoder(architecture, vocabulary), architecture)
        for index, stage in enumerate(stages):
            self.run_stage(tagger, stage, f"{name}-{index}")
        export_weights(tagger, vocabulary, self.work_directory / f"{name}.weights.npz")


def _create_optimiser(tagger: Tagger) -> torch.optim.Optimizer:
    parameters_by_factor: dict[float, list[torch.nn.Parameter]] = {}
    for name, parameter in tagger.named_parameters():
        factor = _PRETRAINED_RATE_FACTOR if name.startswith("encoder.bert") else 1.0
        parameters_by_factor.setdefault(factor, []).append(parameter)
    groups = [
        {"params": parameters, "rate_factor": factor}
        for factor, parameters in parameters_by_factor.items()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def _select_vocabulary(dataset: Dataset) -> list[str]:
    word_counts = np.bincount(dataset.token_words, minlength=len(dataset.words)).tolist()
    key_counts: Counter[str] = Counter()
    for key, count in zip(get_word_keys(dataset.words), word_counts, strict=True):
        key_counts[key] += count
    return [key for key, _ in key_counts.most_common(VOCABULARY_SIZE)]


def export_weights(tagger: Tagger, vocabulary: list[str], path: Path) -> None:
    """Write the weights of the student `tagger` and its `vocabulary` to `path`, for inference."""
    arrays: dict[str, np.ndarray] = {
        "vocabulary": np.frombuffer("\n".join(vocabulary).encode(), np.uint8)
    }
    for name, parameter in tagger.named_parameters():
        array = parameter.detach().cpu().numpy()
        if name in _QUANTISED_TABLES:
            scales = (np.abs(array).max(axis=1, keepdims=True) / 127 + 1e-6).astype(np.float16)
            arrays[name] = (array / scales).round().clip(-127, 127).astype(np.int8)
            arrays[f"{name}.scale"] = scales
        else:
            module = tagger.get_submodule(name.rpartition(".")[0])
            is_transposed = isinstance(module, torch.nn.Linear | torch.nn.GRU)
            arrays[name] = np.ascontiguousarray(array.T if is_transposed else array, np.float16)
    np.savez(path, allow_pickle=False, **arrays)


@click.command(help=__doc__)
@click.argument("work_directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("students", nargs=-1, type=click.Choice(list(STUDENT_ARCHITECTURES)))
@click.option("--epochs", default=1, show_default=True, help="A student's epochs on the corpus.")
@click.option("--teacher", "use_teacher", is_flag=True)
@click.option("--teacher-model", default=TEACHER_MODEL, show_default=True)
def main(
    work_directory: Path,
    students: tuple[str, ...],
    epochs: int,
    use_teacher: bool,
    teacher_model: str,
) -> None:
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    trainer = Trainer(work_directory)
    if use_teacher:
        trainer.tag_with_teacher(teacher_model)
    for name in students:
        trainer.train_student(name, list_student_stages(epochs, use_teacher))


if __name__ == "__main__":
    main()
