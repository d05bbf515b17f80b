"""A worker process keeps its requests apart from standard input."""

import os
from contextlib import closing

from hiptoss.analysis.worker_processes import WorkerProcess


def test_nothing_waits_on_a_workers_standard_input_which_would_hang_it_on_windows():
    with closing(WorkerProcess()) as worker:
        assert worker.submit(lambda _: os.read(0, 1)).result(timeout=60) == b""
