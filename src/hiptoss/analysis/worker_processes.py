"""A worker process does long work. It can be cancelled, gives its memory back, and ends with its parent.

`multiprocessing` would import the user's script again in each child, and cannot send it a function
written in a notebook.
"""

import gc
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import IO, Any, TypeVar

import cloudpickle

from hiptoss.core.errors import JobError

T = TypeVar("T")

_RESULT, _ERROR, _WARNING = range(3)
_STOPPED = "a worker process stopped, most likely for want of memory: try a smaller job"
_processes: "weakref.WeakSet[subprocess.Popen[bytes]]" = weakref.WeakSet()


class WorkerProcess:
    """A worker runs calls one at a time, in order. Each is given the worker's dict, to keep things in."""

    def __init__(self) -> None:
        # Its own process group keeps a terminal's Ctrl-C for the parent, which then decides.
        apart: dict[str, Any] = {"process_group": 0}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            **apart,
        )
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._calls = _PendingCalls()
        self.close = weakref.finalize(self, _end, process, self._requests)
        _processes.add(process)
        threading.Thread(target=_send, args=(self._requests, process.stdin), daemon=True).start()
        threading.Thread(target=self._calls.listen, args=(process.stdout,), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._calls.open

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Queues a call, and never waits for the worker."""
        try:
            request, future = cloudpickle.dumps((function, arguments)), Future[T]()
        except (pickle.PicklingError, TypeError) as error:
            raise JobError(f"the job cannot be sent to another process ({error}): use one worker") from None
        with self._calls.lock:
            if self._calls.open:
                self._calls.waiting.append(future)
                self._requests.put(request)
            else:
                future.set_exception(JobError(_STOPPED))
        return future


class _PendingCalls:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.waiting: deque[Future[Any]] = deque()
        self.open = True

    def listen(self, pipe: IO[bytes]) -> None:
        with suppress(Exception), pipe:
            while True:
                kind, value = pickle.load(pipe)
                if kind == _WARNING:
                    logging.getLogger("hiptoss").warning("%s", value)
                elif kind == _ERROR:
                    self.waiting.popleft().set_exception(value)
                else:
                    self.waiting.popleft().set_result(value)
        with self.lock:
            self.open = False
        for future in self.waiting:
            future.set_exception(JobError(_STOPPED))


def first_done(futures: Collection[Future[T]]) -> Future[T]:
    while True:  # on Windows, Ctrl-C cannot end a wait that has no limit
        for future in wait(futures, 0.2, FIRST_COMPLETED).done:
            return future


def close_all() -> None:
    """Ends every worker, for a process that is about to end without unwinding."""
    for process in list(_processes):
        process.kill()
        process.wait()


def _end(process: "subprocess.Popen[bytes]", requests: "queue.SimpleQueue[bytes | None]") -> None:
    process.kill()
    process.wait()
    requests.put(None)


def _send(requests: "queue.SimpleQueue[bytes | None]", pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while request := requests.get():
            pickle.dump(request, pipe)
            pipe.flush()


def _serve() -> None:
    gc.set_threshold(500_000)  # long work makes many objects and few cycles
    out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a tactic that prints must not garble the replies
    # On Windows, loading NumPy waits for any read of standard input to end, and ours never would.
    source = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive() -> None:
        with suppress(Exception):
            while True:
                requests.put(pickle.load(source))
        os._exit(0)  # the parent has gone, however it went

    def reply(kind: int, value: Any) -> None:
        try:
            out.write(cloudpickle.dumps((kind, value)))
            out.flush()
        except OSError:
            os._exit(0)

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            reply(_WARNING, record.getMessage())

    logging.getLogger("hiptoss").addHandler(Forwarder())
    threading.Thread(target=receive, daemon=True).start()
    kept: dict[str, Any] = {}
    while True:
        try:
            function, arguments = pickle.loads(requests.get())
            reply(_RESULT, function(kept, *arguments))
        except Exception as error:
            reply(_ERROR, _portable(error))


def _portable(error: Exception) -> Exception:
    """Returns an error that can be sent to the parent, as a user's own kind may not be."""
    try:
        pickle.loads(cloudpickle.dumps(error))
    except Exception:
        return JobError(f"a worker process failed: {type(error).__name__}: {error}")
    return error


if __name__ == "__main__":
    _serve()
