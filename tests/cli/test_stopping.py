"""Work never outlives the wish for it."""

import signal
import sys

import psutil
import pytest

if sys.platform == "win32":
    pytest.skip("a test cannot send Ctrl-C to one process on Windows", allow_module_level=True)

STUCK = "def stuck(situation):\n    print('begun', flush=True)\n    while True: pass\n"


def busy_workers(hiptoss):
    (hiptoss.folder / "my.py").write_text(STUCK)
    process = hiptoss.start("simulate", "duel", "--tactics", "my.py:stuck", "--workers", "2")
    assert b"begun" in process.stderr.readline()
    workers = psutil.Process(process.pid).children()
    assert len(workers) == 2
    return process, workers


def interrupt(process):
    process.send_signal(signal.SIGINT)
    out, said = process.communicate(timeout=60)
    assert process.returncode == 130
    assert b"Traceback" not in said
    return out


def test_ctrl_c_stops_the_workers_too(hiptoss):
    process, workers = busy_workers(hiptoss)
    assert interrupt(process) == b""
    assert not any(worker.is_running() for worker in workers)


def test_a_killed_parent_leaves_no_worker(hiptoss):
    process, _ = busy_workers(hiptoss)
    process.kill()
    # The workers share its standard error, which ends only when the last of them has.
    assert b"Traceback" not in process.communicate(timeout=60)[1]


@pytest.mark.parametrize("command", [["solve"], ["play", "--auto", "Ana=best"]])
def test_the_first_compilation_is_announced_and_can_be_stopped(hiptoss, command):
    hiptoss.env["HIPTOSS_CACHE"] = str(hiptoss.folder / "empty")
    process = hiptoss.start(*command, hiptoss.scuffle())
    assert process.stderr.readline().startswith(b"Compiling ")
    interrupt(process)
