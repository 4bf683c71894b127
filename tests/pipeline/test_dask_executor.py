import os
import signal
import socket

import pytest

import subcatdb
from subcatdb.pipeline import dask_executor
from subcatdb.pipeline.dask_executor import SchedulerError
from subcatdb.progress import TaskName
from tests.support.contents import read_contents

distributed = pytest.importorskip("distributed")


def test_ingest_survives_loss_of_dask_worker(corpus_directory, expected_contents, lexicon_path):
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        process_ids_to_kill = [next(iter(cluster.workers.values())).pid]

        def kill_worker_after_first_batch(task, completed, total):
            if isinstance(task, TaskName) and process_ids_to_kill:
                assert completed < total / 2
                os.kill(process_ids_to_kill.pop(), signal.SIGKILL)

        subcatdb.ingest(
            corpus_directory,
            lexicon_path,
            scheduler=cluster.scheduler_address,
            progress=kill_worker_after_first_batch,
        )
    assert not process_ids_to_kill
    assert read_contents(lexicon_path) == expected_contents


def test_ingest_reports_progress_while_dask_has_no_workers(
    corpus_directory, expected_contents, lexicon_path
):
    with distributed.LocalCluster(
        n_workers=0, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None
    ) as cluster:
        address = cluster.scheduler_address
        wait_reports = []

        def start_worker_on_second_report(task, completed, total):
            if task == f"Waiting for workers at {address}":
                wait_reports.append(task)
                if len(wait_reports) == 2:
                    cluster.scale(1)

        subcatdb.ingest(
            corpus_directory,
            lexicon_path,
            scheduler=address,
            progress=start_worker_on_second_report,
        )
    assert read_contents(lexicon_path) == expected_contents


def test_ingest_reports_unreachable_scheduler(corpus_directory, lexicon_path, monkeypatch):
    monkeypatch.setattr(dask_executor, "CONNECT_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as non_listening_socket:
        non_listening_socket.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{non_listening_socket.getsockname()[1]}"
        with pytest.raises(SchedulerError, match=f"Cannot connect .* {address}"):
            subcatdb.ingest(corpus_directory, lexicon_path, scheduler=address)
    assert not lexicon_path.exists()
