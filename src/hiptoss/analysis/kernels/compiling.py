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
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from numba.core import caching, registry
from numba.extending import register_jitable
from platformdirs import user_cache_path

from hiptoss.analysis.graph import arrays, state_graph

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
        with ExitStack() as stack:
            with suppress(OSError):  # processes take turns, so that only the first compiles
                folder.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{folder}.lock"))
            return self._load_from(signature, folder)

    def _load_from(self, signature: tuple[Any, ...], folder: Path) -> Any:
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
                folder.parent.parent,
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
        dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(self._function)
        if folder:
            dispatcher._cache = _cache_in(folder, self._function)
        dispatcher.compile(signature)
        dispatcher.disable_compile()
        return dispatcher


def _cache_in(folder: Path, function: Callable[..., Any]) -> Any:
    """Returns a Numba cache that pays no heed to where the source is installed, or when."""

    class Locator(caching.InTreeCacheLocator):
        def get_cache_path(self) -> str:
            return str(folder)

        def get_source_stamp(self) -> str:
            return ""

    class Files(caching.CompileResultCacheImpl):
        _locator_classes = (Locator,)

    class Cache(caching.FunctionCache):
        _impl_class = Files

    return Cache(function)


def _fingerprint() -> str:
    """Returns a hash of all that the compiled code depends on."""
    target = registry.cpu_target.target_context.codegen().magic_tuple()
    constants = arrays.Graph._fields, arrays.HARM, arrays.OVER, state_graph.NEW_ROUND, state_graph.REACHED
    digest = hashlib.sha256(repr((numba.__version__, sys.version, target, constants)).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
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
