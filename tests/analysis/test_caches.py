"""Slow work is kept, and what is kept is never trusted unchecked."""

import os
import shutil
from pathlib import Path

import pytest

from hiptoss.analysis import disk_cache
from hiptoss.analysis.disk_cache import CacheEntry
from hiptoss.analysis.kernels import loader


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPTOSS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def load(cache, monkeypatch, caplog):
    """Loads the kernels as a new process would, with a compiler that is quick, and returns what was said."""
    monkeypatch.setattr(loader, "_compile", lambda _: b"machine code")

    def run():
        caplog.clear()
        assert loader.machine_code() == b"machine code"
        return caplog.text

    return run


def test_the_kernels_are_compiled_once_and_say_so(load):
    assert "Compiling the solver" in load()
    assert not load()


def test_the_kernels_outlast_a_reinstall_but_not_a_change(load, tmp_path, monkeypatch):
    load()
    moved = shutil.copytree(Path(loader.__file__).parent, tmp_path / "moved", copy_function=shutil.copy)
    monkeypatch.setattr(loader, "__file__", str(moved / "loader.py"))
    assert not load()
    with (moved / "scores.py").open("a") as source:
        source.write("TIE = 0\n")
    assert "Compiling" in load()


def test_another_processor_gets_kernels_of_its_own(load, monkeypatch):
    load()
    triple, cpu, features = loader._host()
    monkeypatch.setattr(loader, "_host", lambda: (triple, cpu, f"{features},-avx"))
    assert "Compiling" in load()


@pytest.mark.parametrize("damage", ["truncated", "altered", "missing"])
def test_a_damaged_cache_is_rebuilt(load, cache, damage):
    load()
    (file,) = (path for path in (cache / "kernels").iterdir() if not path.suffix)
    kept = file.read_bytes()
    file.unlink()
    if damage != "missing":
        file.write_bytes(kept[:-1] + bytes([kept[-1] ^ 1]) * (damage == "altered"))
    assert "Compiling" in load()
    assert not load()


def test_the_kernels_run_where_no_cache_can_be_written(load, cache):
    cache.write_text("not a folder")
    assert "set HIPTOSS_CACHE" in load()


def test_a_full_cache_drops_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 2500)
    first, second, third = (CacheEntry("things", key) for key in (b"1", b"2", b"3"))
    for second_of_use, entry in enumerate((first, second)):
        entry.write(bytes(1000))
        os.utime(entry.path, (second_of_use, second_of_use))
    first.read()
    third.write(bytes(1000))
    assert [entry.read() is not None for entry in (first, second, third)] == [True, False, True]
