"""An ordered map over local worker processes that survives the death of a worker."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from subcatdb.errors import SubcatdbError
from subcatdb.messages import Parameter

MAX_ATTEMPT_COUNT = 3
"""How many workers may die on one task before the run fails."""

MAX_CALLS_PER_PROCESS = 1000
"""A worker is replaced after this many calls, which bounds the growth of a parser's caches."""

_PENDING_TASKS_PER_WORKER = 3
_EXTRA_PENDING_TASK_COUNT = 2
_WORKER_SCRIPT = Path(__file__).with_name("worker.py")
_SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerDiedError(SubcatdbError):
    """Several worker processes died on the same task."""


def map_in_processes[T, R](
    function: Callable[[T], R], items: Iterable[T], job_count: int
) -> Generator[R]:
    """Yield `function(item)` for each of `items`, in order, from `job_count` worker processes.

    Closing the generator kills the workers.
    """
    with closing(_ProcessPool(job_count)) as pool:
        yield from map_in_order(
            lambda item: pool.submit(function, item).result, items, lambda: job_count
        )


def map_in_order[T, R](
    submit: Callable[[T], Callable[[], R]], items: Iterable[T], count_workers: Callable[[], int]
) -> Iterator[R]:
    """Submit `items` and yield their results in order.

    `submit` starts a task and returns a function that waits for its result. The number of pending
    tasks is proportional to `count_workers()`, which bounds memory and keeps the workers busy
    while the caller commits.
    """
    pending_tasks: deque[Callable[[], R]] = deque()
    for item in items:
        pending_tasks.append(submit(item))
        while len(pending_tasks) >= _get_pending_task_limit(count_workers()):
            yield pending_tasks.popleft()()
    while pending_tasks:
        yield pending_tasks.popleft()()


def _get_pending_task_limit(worker_count: int) -> int:
    return worker_count * _PENDING_TASKS_PER_WORKER + _EXTRA_PENDING_TASK_COUNT


class _ProcessPool:
    """A thread pool in which each thread controls one worker process through private pipes.

    The standard process pools share one result pipe, and deadlock if a worker is killed while it
    writes to it. Most of them also re-import the caller's main module.
    """

    def __init__(self, job_count: int) -> None:
        self._executor = ThreadPoolExecutor(job_count, initializer=_block_sigint)
        self._workers_by_thread_id: dict[int, _WorkerProcess] = {}
        self._lock = threading.Lock()
        self._is_closed = False

    def submit[T, R](self, function: Callable[[T], R], item: T) -> Future[R]:
        return self._executor.submit(self._send_with_retries, pickle.dumps((function, item)))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._workers_by_thread_id.values():
                worker.kill()
        self._executor.shutdown(cancel_futures=True)
        for worker in self._workers_by_thread_id.values():
            worker.close()

    def _send_with_retries(self, request: bytes) -> Any:
        for _ in range(MAX_ATTEMPT_COUNT):
            worker = self._get_or_start_worker()
            try:
                result, error = worker.send_request(request)
            except EOFError, OSError, pickle.UnpicklingError:
                worker.close()
                continue
            if error:
                raise error
            return result
        raise WorkerDiedError(
            t"A worker process died {MAX_ATTEMPT_COUNT} times on the same batch, possibly out of "
            t"memory. Run the command again with a lower {Parameter('jobs')} to resume."
        )

    def _get_or_start_worker(self) -> _WorkerProcess:
        thread_id = threading.get_ident()
        with self._lock:
            if self._is_closed:
                raise RuntimeError("The process pool is closed")
            worker = self._workers_by_thread_id.get(thread_id)
            if worker and worker.call_count >= MAX_CALLS_PER_PROCESS:
                worker.close()
            if worker is None or worker.returncode is not None:
                worker = self._workers_by_thread_id[thread_id] = _WorkerProcess()
            return worker


class _WorkerProcess(subprocess.Popen[bytes]):
    def __init__(self) -> None:
        python_path = os.pathsep.join(map(str, sys.path))
        super().__init__(
            [sys.executable, "-P", str(_WORKER_SCRIPT)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _SINGLE_THREAD_ENVIRONMENT | {"PYTHONPATH": python_path},
        )
        self.call_count = 0

    def send_request(self, request: bytes) -> tuple[Any, Exception | None]:
        assert self.stdin and self.stdout
        self.call_count += 1
        pickle.dump(request, self.stdin)
        self.stdin.flush()
        return pickle.load(self.stdout)

    def close(self) -> None:
        self.kill()
        for pipe in filter(None, (self.stdin, self.stdout)):
            with suppress(OSError):
                pipe.close()
        self.wait()


def _block_sigint() -> None:
    # Workers inherit the mask, so Ctrl-C cannot interrupt them before they install a handler.
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
