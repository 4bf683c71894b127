"""Ingests that are disturbed after some batches."""

import pytest

import subcatdb
from subcatdb.progress import TaskName


def ingest_with_hook(corpus_directory, lexicon_path, batch_count, hook, commit_every=0, **options):
    """Ingest in this process, and call `hook` after `batch_count` batches."""
    completed_batch_count = 0

    def count_batches(task, completed, total):
        nonlocal completed_batch_count
        if isinstance(task, TaskName):  # Only the reports after a batch have a detail.
            completed_batch_count += 1
            if completed_batch_count == batch_count:
                hook()

    subcatdb.ingest(
        corpus_directory,
        lexicon_path,
        jobs=1,
        commit_every=commit_every,
        progress=count_batches,
        **options,
    )


def interrupt_ingest(
    corpus_directory, lexicon_path, error_type=KeyboardInterrupt, commit_every=60, **options
):
    """Raise `error_type` in an ingest after its second batch."""

    def raise_error():
        raise error_type

    with pytest.raises(error_type):
        ingest_with_hook(corpus_directory, lexicon_path, 2, raise_error, commit_every, **options)
