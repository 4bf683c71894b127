"""The worker process of `process_pool`, run as a script.

It reads pickled `(function, argument)` requests from standard input until that is closed, and
writes a pickled `(result, error)` response for each to standard output.
"""

import os
import pickle
import signal
import sys
import traceback
from queue import SimpleQueue
from threading import Thread
from typing import Any


def serve_requests() -> None:
    """Execute requests in order until the parent process closes the pipe or exits."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent process handles Ctrl-C.
    response_stream = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Output from libraries would corrupt the responses.
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_read_requests, args=(requests,), daemon=True).start()
    while True:
        response = _execute_request(requests.get())
        try:
            response_stream.write(response)
            response_stream.flush()
        except OSError:
            os._exit(0)


def _read_requests(requests: SimpleQueue[bytes]) -> None:
    # A separate thread sees the end of the pipe during a long call, so no worker is orphaned.
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _execute_request(request: bytes) -> bytes:
    response: tuple[Any, Exception | None]
    try:
        function, argument = pickle.loads(request)
        response = (function(argument), None)
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        response = (None, error)
    return pickle.dumps(response, pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    serve_requests()
