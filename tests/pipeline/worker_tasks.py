"""Functions that tests run in worker processes. This module is fast to import."""

import os
import signal

from subcatdb.errors import InputError


def get_process_id(_):
    return os.getpid()


def crash_on_first_call(marker_path):
    if not marker_path.exists():
        marker_path.touch()
        signal.raise_signal(signal.SIGKILL)
    return marker_path


def print_and_raise(message):
    print(message, flush=True)
    raise InputError(message)
