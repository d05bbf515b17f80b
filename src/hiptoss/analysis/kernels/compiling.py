"""Compiling a kernel once, and keeping it in the user's cache folder.

Numba's own cache notices a change only in the file of the kernel itself, and runs whatever bytes it
finds. So each kernel gets a folder named for all the sources, with a checksum that is checked first.
"""

import hashlib
import logging
import os
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import llvmlite.binding
import numba
import numpy as np
from numba.extending import register_jitable
from platformdirs import user_cache_path

P = ParamSpec("P")
R = TypeVar("R")

_CHECKSUM = "checksum"
_compiling = threading.Lock()


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """A function for kernels to call. It allocates nothing, and so need not count references."""
    return cast(Callable[P, R], register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function))


def allocating_helper(function: Callable[P, R]) -> Callable[P, R]:
    return cast(Callable[P, R], register_jitable(forceinline=True, error_model="numpy")(function))


@helper
def run(first: Any, item: Any) -> Any:
    """The indices of one item of a `first_...` array. Unsigned, they are not tested for a minus."""
    return range(np.uint64(first[np.uint64(item)]), np.uint64(first[np.uint64(item) + np.uint64(1)]))


class Kernel(Generic[P, R]):
    """A function that is loaded or compiled before its first call, and then runs without the GIL."""

    def __init__(self, function: Callable[P, R]) -> None:
        self._function = function
        self._compiled: Callable[P, R] | None = None

    def bound(self, *args: P.args, **kwargs: P.kwargs) -> Callable[P, R]:
        """The compiled function for arguments like these. Call it where Ctrl-C can reach."""
        with _compiling:
            if self._compiled is None:
                self._compiled = self._load(tuple(map(numba.typeof, args)))
        return self._compiled

    def _load(self, signature: tuple[Any, ...]) -> Any:
        home = os.environ.get("HIPTOSS_CACHE") or user_cache_path("hiptoss", appauthor=False)
        folder = Path(home, "kernels", f"{self._function.__name__}-{_fingerprint()}")
        with suppress(OSError):
            if (folder / _CHECKSUM).read_bytes() == _checksum(folder):
                with suppress(OSError):
                    os.utime(folder)
                return self._compile(signature, folder)
        logging.getLogger("hiptoss").warning(
            "Compiling %s for this computer. It takes some seconds, and happens only once.",
            (self._function.__doc__ or "").split(":")[0].lower(),
        )
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
        except OSError as error:
            logging.getLogger("hiptoss").warning(
                "It cannot be kept in %s (%s): set HIPTOSS_CACHE to a folder that can be written.",
                home,
                error.strerror,
            )
            return self._compile(signature, None)
        try:
            compiled = self._compile(signature, draft)
            with suppress(OSError):  # another process was quicker
                (draft / _CHECKSUM).write_bytes(_checksum(draft))
                _clear_out(folder)
                draft.rename(folder)
        except OSError:  # no room to keep it
            compiled = self._compile(signature, None)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return compiled

    def _compile(self, signature: tuple[Any, ...], folder: Path | None) -> Any:
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder or "")
        try:
            jit: Any = numba.njit(signature, cache=bool(folder), nogil=True, error_model="numpy")
            return jit(self._function)
        finally:
            config.CACHE_DIR = usual


def _fingerprint() -> str:
    """Of all that the compiled code depends on."""
    here = Path(__file__).parent
    digest = hashlib.sha256(f"{numba.__version__} {sys.version} {here}".encode(errors="replace"))
    digest.update(llvmlite.binding.get_host_cpu_name().encode())
    for source in sorted(
        [*here.glob("*.py"), here.parent / "graph" / "arrays.py", here.parent / "graph" / "state_graph.py"]
    ):
        digest.update(source.read_bytes() + str(source.stat().st_mtime).encode())
    return digest.hexdigest()[:16]


def _checksum(folder: Path) -> bytes:
    files = sorted(folder.rglob("*.nb?"))
    return (
        hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in files))
        .hexdigest()
        .encode()
    )


def _clear_out(folder: Path) -> None:
    """Removes this folder, and any beside it that has not been used for long."""
    for each in folder.parent.iterdir():
        days = 1 if each.name.startswith("tmp") else 30  # a draft is left by an interrupted compilation
        if each == folder or each.stat().st_mtime < time.time() - days * 24 * 3600:
            shutil.rmtree(each, ignore_errors=True)
