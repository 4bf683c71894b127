import itertools
import signal
import subprocess
import sys

import psutil
import pytest

from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.pipeline import process_pool
from subcatdb.pipeline.process_pool import WorkerDiedError, map_in_processes
from tests.pipeline import worker_tasks


def test_map_preserves_order_and_consumes_input_lazily():
    numbers = itertools.count()
    results = map_in_processes(str, numbers, job_count=2)
    assert [next(results) for _ in range(50)] == list(map(str, range(50)))
    results.close()
    assert next(numbers) < 60


def test_map_replaces_worker_after_call_limit(monkeypatch):
    monkeypatch.setattr(process_pool, "MAX_CALLS_PER_PROCESS", 2)
    assert len(set(map_in_processes(worker_tasks.get_process_id, range(4), job_count=1))) == 2


def test_map_retries_task_of_dead_worker(tmp_path):
    marker_paths = [tmp_path / name for name in "abc"]
    results = map_in_processes(worker_tasks.crash_on_first_call, marker_paths, job_count=2)
    assert list(results) == marker_paths


def test_map_fails_if_task_kills_every_worker():
    with pytest.raises(WorkerDiedError, match="died 3 times") as exception_info:
        list(map_in_processes(signal.raise_signal, [signal.SIGKILL], job_count=1))
    assert Parameter("jobs") in exception_info.value.message.parts


def test_map_propagates_exception_from_worker_that_prints():
    with pytest.raises(InputError) as exception_info:
        list(map_in_processes(worker_tasks.print_and_raise, ["invalid input"], job_count=1))
    assert exception_info.value.message == "invalid input"


def test_workers_need_no_main_guard_and_exit_with_parent(tmp_path):
    script_path = tmp_path / "script.py"
    script_path.write_text(
        "import time\n"
        "from subcatdb.pipeline.process_pool import map_in_processes\n"
        "for _ in map_in_processes(time.sleep, [0.5, 600, 600], 2): print(flush=True)\n"
    )
    process = psutil.Popen(
        [sys.executable, script_path], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.readline()
    assert len(process.children(recursive=True)) == 2
    process.kill()
    # The workers inherit the stderr pipe, so it closes only after they have exited.
    _, error_output = process.communicate(timeout=30)
    assert error_output == b""
