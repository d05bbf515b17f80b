"""This module loads the kernels' machine code from the cache, and has it compiled if it is not there.

Only compiling needs Numba, which takes longer to import than most fights take to solve. Run as a program,
the module fills the cache.
"""

import ctypes
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_type_hints

import llvmlite
import llvmlite.binding as llvm

from hiptoss.analysis.disk_cache import CacheEntry, cache_folder
from hiptoss.analysis.kernels.arrays import item_type

_loading = threading.Lock()


def bind(kernel: Callable[..., bool], *leading: Any) -> Callable[..., bool]:
    """Returns the compiled kernel, like `functools.partial`. It runs without the GIL.

    The first call may have to compile, so make it where Ctrl-C can reach.
    """
    with _loading:
        address = _engine().get_function_address(kernel.__name__)
    assert address, f"the compiler does not list {kernel.__name__}"
    types = list(_annotations(kernel).values())[:-1]
    first_words = list(_words(types[: len(leading)], leading))

    function = ctypes.CFUNCTYPE(ctypes.c_int)(address)

    def call(*rest: Any) -> bool:
        # In Numba's calling convention, pointers to the result and to an exception come first.
        result, words = ctypes.c_bool(), [*first_words, *_words(types[len(leading) :], rest)]
        function(ctypes.byref(result), None, *words)
        return result.value

    return call


def _words(types: list[Any], values: tuple[Any, ...]) -> Iterator[ctypes.c_int64]:
    for kind, value in zip(types, values, strict=True):
        if kind is int:
            yield ctypes.c_int64(value)
        elif isinstance(value, tuple):
            yield from _words(list(_annotations(kind).values()), value)
        elif value.dtype == _item_type(kind) and value.flags.c_contiguous:
            yield ctypes.c_int64(value.ctypes.data)
        else:
            raise TypeError(f"a kernel needs a contiguous array of {item_type(kind)}, not {value!r}")


_annotations = cache(get_type_hints)
_item_type = cache(item_type)


@cache
def _engine() -> Any:
    code = machine_code()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = _host()
    target = llvm.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"  # as Numba has it
    return target.create_target_machine(cpu, features, opt=3, reloc=relocation, jit=True)


def _host() -> tuple[str, str, str]:
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def machine_code() -> bytes:
    """Returns an object file of all the kernels."""
    entry = CacheEntry("kernels", _cache_key())
    if code := entry.read():
        return code
    from filelock import FileLock

    from hiptoss.analysis.worker_processes import WorkerProcess, first_done

    log = logging.getLogger("hiptoss")
    log.warning("Compiling the solver for this computer. It takes about ten seconds, and happens only once.")
    with ExitStack() as stack:
        with suppress(OSError):  # processes take turns, so that only the first compiles
            stack.enter_context(FileLock(entry.path.with_suffix(".lock")))
        if code := entry.read():
            return code
        code = first_done([stack.enter_context(closing(WorkerProcess())).submit(_compile)]).result()
        try:
            entry.write(code)
        except OSError as error:
            message = "It cannot be kept in %s (%s): set HIPTOSS_CACHE to a folder that can be written."
            log.warning(message, cache_folder(), error.strerror)
        return code


def _compile(_: dict[str, Any]) -> bytes:
    from hiptoss.analysis.kernels import compiler

    return compiler.compile_kernels(_target_machine())


def _cache_key() -> bytes:
    numba = find_spec("numba")
    assert numba
    version = Path(numba.origin or "").with_name("_version.py")
    sources = [path.read_bytes() for path in (version, *sorted(Path(__file__).parent.glob("*.py")))]
    return b"\0".join([repr((llvmlite.__version__, _host())).encode(), *sources])


if __name__ == "__main__":
    machine_code()
