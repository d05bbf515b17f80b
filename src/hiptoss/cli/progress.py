"""Shows the warnings of long work and, at a terminal, a spinner or a bar, all on standard error."""

import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, redirect_stdout
from typing import TypeVar

from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn

from hiptoss.cli import streams
from hiptoss.cli.show.screen import ORANGE, Screen

T = TypeVar("T")

_POLL_SECONDS = 0.1
_SPINNER_DELAY_SECONDS = 0.3  # anything quicker needs no spinner


class _HeldWarnings(logging.Handler):
    """A warning comes from any thread at any time, so it is held until no prompt is on the screen."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.held: deque[str] = deque()
        self.seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self.seen:
            self.seen.add(note)
            self.held.append(note)


_warnings = _HeldWarnings()


def hold_warnings() -> None:
    logger = logging.getLogger("hiptoss")
    logger.addHandler(_warnings)
    logger.propagate = False


def show_warnings(screen: Screen | None = None) -> None:
    while _warnings.held:
        (screen or Screen(stderr=True)).say(_warnings.held.popleft(), ORANGE)


class ProgressDisplay:
    def __init__(self, doing: str) -> None:
        self.doing = doing
        self.share = 0.0

    def progress(self, share: float) -> None:
        self.share = share

    def result(self, future: Future[T]) -> T:
        screen = Screen(stderr=True)
        spinner = SpinnerColumn("line" if screen.console.options.ascii_only else "dots")
        columns = spinner, TextColumn(self.doing, markup=False), BarColumn(20), TaskProgressColumn()
        display = Progress(*columns, console=screen.console, transient=True, redirect_stdout=False)
        task, due = display.add_task("", total=None), time.monotonic() + _SPINNER_DELAY_SECONDS
        with ExitStack() as stack:
            while not wait([future], _POLL_SECONDS).done:
                show_warnings(screen)
                if streams.is_terminal(sys.stderr) and time.monotonic() > due and not display.live.is_started:
                    stack.enter_context(display)
                if 0 < self.share < 1:
                    display.update(task, completed=self.share, total=1)
        show_warnings()
        return future.result()

    def run(self, work: Callable[[], T]) -> T:
        """Runs a command's one job, during which Ctrl-C ends the process.

        The compiler is deaf to Ctrl-C for seconds on end, and may swallow it. So the work gets a thread,
        which is not waited for.
        """
        from hiptoss.analysis import worker_processes

        future = Future[T]()

        def finish() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        hold_warnings()
        with redirect_stdout(sys.stderr):  # what a tactic prints is no part of the result
            try:
                threading.Thread(target=finish, daemon=True).start()
                return self.result(future)
            except KeyboardInterrupt:
                try:
                    worker_processes.close_all()
                    streams.warn("Stopped.")
                finally:
                    os._exit(streams.INTERRUPTED)
