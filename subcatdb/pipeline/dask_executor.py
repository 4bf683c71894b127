"""An ordered map over the workers of a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial

lazy import distributed

from subcatdb.errors import SubcatdbError
from subcatdb.messages import Parameter
from subcatdb.pipeline.process_pool import WorkerDiedError, map_in_order
from subcatdb.progress import Progress

CONNECT_TIMEOUT_SECONDS = 10
_POLL_INTERVAL_SECONDS = 1


class SchedulerError(SubcatdbError):
    """The Dask scheduler is unreachable, or Dask is not installed."""


def map_on_cluster[T, R](
    function: Callable[[T], R], items: Iterable[T], address: str, progress: Progress
) -> Iterator[R]:
    """Yield `function(item)` for each of `items`, in order, using the scheduler at `address`.

    Dask reschedules the tasks of a lost worker. `progress` is called while there are no workers.
    """
    client = _connect_to_scheduler(address)

    def count_workers() -> int:
        # Not cached, because a batch queue starts workers one at a time.
        return len(client.nthreads())

    def submit_item(item: T) -> Callable[[], R]:
        return partial(wait_for_result, client.submit(function, item, pure=False))

    def wait_for_result(future: distributed.Future) -> R:
        while not future.done():
            try:
                future.exception(timeout=_POLL_INTERVAL_SECONDS)  # Does not transfer the result.
            except TimeoutError:
                if not count_workers():
                    progress(f"Waiting for workers at {address}", 0, None)
        return future.result()

    with client:
        try:
            yield from map_in_order(submit_item, items, count_workers)
        except distributed.KilledWorker as error:
            raise WorkerDiedError(
                "Several Dask workers died on the same batch, possibly out of memory. "
                "Run the command again to resume."
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise SchedulerError(
                f"Lost the connection to the Dask scheduler at {address}. "
                "Run the command again to resume."
            ) from error


def _connect_to_scheduler(address: str) -> distributed.Client:
    try:
        return distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except ImportError as error:
        raise SchedulerError(
            t"{Parameter('scheduler')} requires Dask. Install subcatdb[dask]."
        ) from error
    except (OSError, ValueError) as error:
        raise SchedulerError(
            f"Cannot connect to the Dask scheduler at {address}: {error}"
        ) from error
