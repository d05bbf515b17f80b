"""Long work in a child process, which can be cancelled, gives its memory back, and never outlives its parent.

`multiprocessing` would import the user's script again in each child, and cannot send it a function
written in a notebook.
"""

import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import cloudpickle

from hiptoss.core.errors import JobError

_RESULT, _ERROR, _NOTE = range(3)


class Child:
    """Runs calls one at a time, in order. Each gets the child's own dict, to keep things in between calls."""

    def __init__(self, replies: "queue.SimpleQueue[Any] | None" = None) -> None:
        """Children that are given one queue can be waited on together."""
        self._replies: queue.SimpleQueue[Any] = replies or queue.SimpleQueue()
        # Its own process group keeps a terminal's Ctrl-C for the parent, which then decides.
        apart: dict[str, Any] = (
            {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
            if sys.platform == "win32"
            else {"process_group": 0}
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            **apart,
        )
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.close = weakref.finalize(self, _end, self._process, self._requests)
        for target, arguments in (
            (_send, (self._requests, self._process.stdin)),
            (_listen, (self._process.stdout, self._replies, self.pid)),
        ):
            threading.Thread(target=target, args=arguments, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Never waits for the child."""
        self._requests.put(cloudpickle.dumps((function, arguments)))

    def result(self) -> Any:
        return next_result(self._replies)[1]


def next_result(replies: "queue.SimpleQueue[Any]") -> tuple[int, Any]:
    """The process id of whichever child finishes a call next, and what the call returned."""
    while True:
        with suppress(queue.Empty):  # on Windows, Ctrl-C cannot end a wait that has no limit
            pid, kind, value = replies.get(timeout=0.2)
            if kind == _RESULT:
                return pid, value
            if kind == _ERROR:
                raise value
            logging.getLogger("hiptoss").warning("%s", value)


def _end(process: "subprocess.Popen[bytes]", requests: "queue.SimpleQueue[bytes | None]") -> None:
    process.kill()
    process.wait()
    requests.put(None)


def _send(requests: "queue.SimpleQueue[bytes | None]", pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while request := requests.get():
            pickle.dump(request, pipe)
            pipe.flush()


def _listen(pipe: IO[bytes], replies: "queue.SimpleQueue[Any]", pid: int) -> None:
    with suppress(Exception), pipe:
        while True:
            replies.put((pid, *pickle.load(pipe)))
    replies.put(
        (pid, _ERROR, JobError("a worker process stopped, most likely for want of memory: try a smaller job"))
    )


def _serve() -> None:
    out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a tactic that prints must not garble the replies
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive() -> None:
        with suppress(Exception):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # the parent has gone, however it went

    def reply(kind: int, value: Any) -> None:
        try:
            out.write(cloudpickle.dumps((kind, value)))
            out.flush()
        except OSError:
            os._exit(0)

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            reply(_NOTE, record.getMessage())

    logging.getLogger("hiptoss").addHandler(Notes())
    threading.Thread(target=receive, daemon=True).start()
    kept: dict[str, Any] = {}
    while True:
        try:
            function, arguments = pickle.loads(requests.get())
            reply(_RESULT, function(kept, *arguments))
        except Exception as error:
            reply(_ERROR, error)


if __name__ == "__main__":
    _serve()
