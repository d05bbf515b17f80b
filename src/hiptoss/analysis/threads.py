"""This module runs kernels on threads. A kernel cannot be interrupted, so it is told to stop, or is short."""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

_POLL_SECONDS = 0.1


def cores() -> int:
    """Returns the number of cores that this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def usable(workers: int | None) -> int:
    """Returns how many workers to run. Many more than there are cores would only take memory."""
    return min(workers or cores(), 2 * cores())


def run_together(
    work: Callable[[int], None], count: int, stop: Callable[[], None], watch: Callable[[], None] | None = None
) -> None:
    """Runs `work(0)` to `work(count - 1)` at once. On Ctrl-C or a failure, calls `stop` and waits for all."""
    with ThreadPoolExecutor(count) as pool:
        try:
            running = {pool.submit(work, number) for number in range(count)}
            while running:
                done, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                if watch:
                    watch()
        finally:
            stop()
