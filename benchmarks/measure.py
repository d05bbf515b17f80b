"""What the benchmarks share: timing, running a command, and printing a row."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

HIPTOSS = [sys.executable, "-m", "hiptoss"]
ROOT = Path(__file__).parent.parent

# An installed package has its bytecode, as the libraries that it is compared with do.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
_cache = tempfile.TemporaryDirectory()
os.environ["HIPTOSS_CACHE"] = _cache.name


def forget(cache=_cache.name):
    """Makes the next fight one that has not been seen before. The compiled kernels stay."""
    for folder in ("graphs", "solutions", "lab"):
        shutil.rmtree(Path(cache, folder), ignore_errors=True)


def timed(work):
    """The seconds that it took, and what it returned."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def in_turns(*works, repeats=5):
    """The median seconds of each, run turn and turn about so that all meet the same noise."""
    rounds = [[timed(work)[0] for work in works] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def run(command, typed=""):
    forget()
    return subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout


def peak_megabytes(command, stdin=None, *, with_workers=False):
    """Runs a command, and returns the most memory that its process had resident, or it and its workers."""
    forget()
    with subprocess.Popen(
        command, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        watched, peak = psutil.Process(process.pid), 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                workers = watched.children() if with_workers else ()
                peak = max(peak, sum(each.memory_info().rss for each in (watched, *workers)))
            time.sleep(0.05 if with_workers else 0.005)  # looking for children is slow
    assert process.returncode == 0, command
    return peak / 1e6


def row(work, measured, target, met):
    print(f"| {work} | {measured} | {target} | {'met' if met else 'MISSED'} |", flush=True)
    return met


def heading(title):
    print(f"\n## {title}\n\n| work | measured | target | |\n|---|---|---|---|", flush=True)


def machine():
    return f"Python {sys.version.split()[0]}, {os.cpu_count()} cores"
