import os

import pytest

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.pipeline.batches import map_batches, resolve_job_count
from tests.pipeline.worker_tasks import get_process_id


@pytest.mark.parametrize(
    ("batch_count", "job_count", "runs_in_caller"), [(1, 8, True), (2, 1, True), (2, 2, False)]
)
def test_map_batches_starts_workers_only_for_parallel_work(batch_count, job_count, runs_in_caller):
    process_ids = map_batches(get_process_id, iter(range(batch_count)), job_count)
    in_caller = [process_id == os.getpid() for process_id in process_ids]
    assert in_caller == [runs_in_caller] * batch_count


@pytest.mark.parametrize(("cpu_count", "expected_count"), [(None, 1), (2, 2), (64, 4)])
def test_resolve_job_count_caps_default(monkeypatch, cpu_count, expected_count):
    monkeypatch.setattr(os, "process_cpu_count", lambda: cpu_count)
    assert resolve_job_count(None, None) == expected_count


def test_resolve_job_count_rejects_zero():
    with pytest.raises(InputError) as exception_info:
        resolve_job_count(0, None)
    assert Parameter("jobs") in exception_info.value.message.parts
