"""A compiled kernel is kept, and what is kept is never trusted unchecked."""

import pytest

from hiptoss.analysis.kernels.compiling import Kernel


def double(number):
    """The doubler: a kernel that is quick to compile."""
    return 2 * number


@pytest.fixture
def run(tmp_path, monkeypatch, caplog):
    """Loads the kernel as a new process would, and returns what was said."""
    monkeypatch.setenv("HIPTOSS_CACHE", str(tmp_path / "cache"))

    def load():
        caplog.clear()
        assert Kernel(double).bound(1)(21) == 42
        return caplog.text

    return load


def test_a_kernel_is_compiled_once_and_says_so(run):
    assert "Compiling the doubler" in run()
    assert not run()


@pytest.mark.parametrize("pattern", ["*.nbc", "*.nbi", "checksum"])
@pytest.mark.parametrize("damage", ["truncated", "altered", "missing"])
def test_a_damaged_cache_is_rebuilt(run, tmp_path, pattern, damage):
    run()
    (file,) = tmp_path.rglob(pattern)
    kept = file.read_bytes()
    half = len(kept) // 2
    file.unlink()
    if damage != "missing":
        file.write_bytes(kept[:half] + (bytes([kept[half] ^ 1]) + kept[half + 1 :]) * (damage == "altered"))
    assert "Compiling" in run()
    assert not run()


def test_a_kernel_runs_where_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert "set HIPTOSS_CACHE" in run()
