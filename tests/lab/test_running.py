"""Saving, resuming and stopping a study, and running it elsewhere."""

import json
import re
import signal
import socket
import subprocess
import sys
from threading import Event

import psutil
import pytest

from hiptoss import JobError, lab
from hiptoss.analysis import disk_cache
from hiptoss.lab import executors, saved_cells

ARMOR = {"Ana.ac": "10..15"}
COMMAND = [sys.executable, "-m", "hiptoss", "lab"]


def test_an_interrupted_study_does_not_redo_its_finished_cells(scuffle, worked, tmp_path):
    study, stop = lab.sweep(scuffle(), ARMOR), Event()
    with pytest.raises(lab.StoppedError):
        study.run(stop=stop, progress=lambda share: share >= 0.5 and stop.set())
    assert len(worked) == 3
    resumed = study.run()
    assert len(worked) == len(set(worked)) == study.size == 6
    assert resumed == study.run(save_in=tmp_path / "afresh")


def test_a_torn_line_costs_only_its_own_cell(scuffle, worked, tmp_path):
    study = lab.sweep(scuffle(), {"Ana.hp": "1..3"})
    first = study.run(save_in=tmp_path)
    [file] = tmp_path.glob("*.jsonl")
    file.write_bytes(file.read_bytes()[:-20])
    assert study.run(save_in=tmp_path) == study.run(save_in=tmp_path) == first
    assert [len(task.lineups) for task in worked] == [3, 1]


def test_a_line_with_any_digit_changed_is_worked_out_again(scuffle, worked, tmp_path):
    study, saved = lab.sweep(scuffle(), {"Ana.hp": [3]}), saved_cells.SavedCells(tmp_path)
    study.run(save_in=tmp_path)
    [file], [task] = tmp_path.glob("*.jsonl"), worked
    line = file.read_text()
    assert saved.read(task.spec)
    for digit in re.finditer(r"\d", line):
        file.write_text(f"{line[: digit.start()]}{(int(digit[0]) + 1) % 10}{line[digit.end() :]}")
        assert saved.read(task.spec) == {}


@pytest.mark.parametrize(("tactic", "times"), [("smart", 2), ("basic", 1)])
def test_only_the_cells_of_smart_end_with_their_version(scuffle, worked, monkeypatch, tactic, times):
    study = lab.sweep(scuffle(), {"Ana.hp": [3]}, tactics=tactic, simulate=True, fights=5)
    study.run()
    monkeypatch.setattr(disk_cache, "_program", lambda: b"a later version")
    assert study.run() == study.run()
    assert len(worked) == times


def test_a_cell_saved_in_format_1_is_read(scuffle, worked, tmp_path):
    study = lab.sweep(scuffle(), {"Ana.hp": [3]})
    study.run(save_in=tmp_path)
    [file] = tmp_path.glob("*.jsonl")
    file.write_text(
        '{"format":1,"points":[[3,null],[8,null]],"outcome":{"win":{"Ana":0.25,"Bo":0.75},'
        '"stalemate":0.0,"reached":0.0,"fights":0,"rounds":null,"rounds_margin":0.0,"usage":[]}}\n'
        '{"format":2,"points":[[3,null],[8,null]]}\n'
    )
    assert study.run(save_in=tmp_path).rows[0]["win:Ana"] == lab.Figure(0.25)


def test_a_changed_fight_or_edition_is_never_answered_from_saved_cells(scuffle, worked, monkeypatch):
    over = {"Ana.hp": [3]}
    lab.sweep(scuffle(), over).run()
    lab.sweep(scuffle(title="Only renamed"), over).run()
    assert len(worked) == 1
    lab.sweep(scuffle(bo={"hp": 9}), over).run()
    lab.sweep(scuffle(house_rules={"moves": {"punch": {"attack": 1}}}), over).run()
    lab.sweep(scuffle(), over, tactics="basic").run()
    monkeypatch.setattr(saved_cells, "EDITION", 99)
    lab.sweep(scuffle(), over).run()
    assert len(worked) == 5


def test_an_exact_cell_is_shared_whatever_would_have_been_simulated(scuffle, worked):
    for how in ({"fights": 50, "seed": 7}, {}, {"fights": 2000}):
        lab.sweep(scuffle(), {"Ana.hp": [3]}, **how).run()
    assert len(worked) == 1
    for how in ({}, {"fights": 50}):
        assert not lab.sweep(scuffle(), {"Ana.hp": [3]}, simulate=True, **how).run().exact
    assert len(worked) == 3


@pytest.mark.parametrize(
    ("plan", "name"),
    [
        (
            lambda: lab.compare("goblins", "size=off", until="prone:Edda", rounds=3, tactics="grappler"),
            "1a2a072c83af535c81bc0df59dc5cfc3",
        ),
        (lambda: lab.balance("duel"), "43d0552627efcb93afa923676887ca0a"),
        (lambda: lab.feats("duel"), "9d70a957d2f33379337be8bf5a48527e"),
        (
            lambda: lab.sweep("tavern-brawl", {"hold-rounds": [2]}, fights=2000),
            "3210bfdc8a223a25e8b9ba350d044c4b",
        ),
    ],
)
def test_cells_are_looked_for_under_the_names_that_release_1_gave_them(plan, name, tmp_path):
    assert saved_cells.SavedCells(tmp_path)._path(plan()._cells[-1].spec).stem == name


def test_a_study_runs_where_no_cell_can_be_saved(scuffle, worked, tmp_path, caplog):
    (tmp_path / "file").touch()
    assert len(lab.sweep(scuffle(), ARMOR).run(save_in=tmp_path / "file").rows) == 6
    assert caplog.text.count("cannot be resumed") == 1


def test_one_seed_gives_one_result(scuffle, worked, tmp_path):
    def rows(seed, folder):
        return (
            lab.sweep(scuffle(), {"Ana.hp": [8]}, simulate=True, seed=seed)
            .run(save_in=tmp_path / folder)
            .rows
        )

    assert rows(1, "a") == rows(1, "b") != rows(2, "a")


def test_a_cluster_that_loses_a_worker_gives_the_results_of_a_local_run(scuffle, worked, tmp_path):
    distributed = pytest.importorskip("distributed")
    study = lab.sweep(scuffle(), {"Ana.ac": "5..14"}, tactics="basic", simulate=True)
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        doomed, lost_at = psutil.Process(cluster.workers[0].pid), []

        def lose_a_worker(share):
            if share and not lost_at:
                doomed.kill()
                lost_at.append(share)

        there = study.run(cluster=cluster.scheduler_address, save_in=tmp_path / "a", progress=lose_a_worker)
    assert 0 < lost_at[0] < 1
    assert there == study.run(save_in=tmp_path / "b")


def test_a_cluster_that_does_not_answer_is_named(scuffle, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(JobError, match=f'no Dask scheduler answers at "{address}"'):
            lab.sweep(scuffle(), ARMOR).run(cluster=address, save_in=tmp_path)


def test_a_cluster_without_dask_names_the_extra(scuffle, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(JobError, match=r"hiptoss\[cluster\]"):
        lab.sweep(scuffle(), ARMOR).run(cluster="anywhere", save_in=tmp_path)


def test_the_command_states_its_size_and_overwrites_no_file(scuffle, tmp_path):
    (tmp_path / "fight.toml").write_text(scuffle().to_toml())
    sweep = ["sweep", "fight.toml", "Ana.hp=1..3", "Bo.hp=4,8", "--save-in", "cells", "--csv", "out.csv"]

    def run(*flags):
        return subprocess.run([*COMMAND, *sweep, *flags], cwd=tmp_path, capture_output=True, text=True)

    first = run("--json")
    assert "6 cells, from 1 solve" in first.stderr
    assert len(json.loads(first.stdout)["rows"]) == 6
    written, again = (tmp_path / "out.csv").read_bytes(), run()
    assert (again.returncode, again.stdout) == (2, "")
    assert "add --replace" in again.stderr
    assert (tmp_path / "out.csv").read_bytes() == written
    assert written.count(b"exact\r\n") == 6


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C to one process on Windows")
def test_ctrl_c_stops_a_study_and_its_workers(tmp_path):
    endless = ["sweep", "goblins", "Edda.hp=90..99", "--simulate", "--fights", "9000000000", "--workers", "1"]
    with subprocess.Popen([*COMMAND, *endless, "--save-in", tmp_path], stderr=subprocess.PIPE) as process:
        assert b"10 cells" in process.stderr.readline()
        while not (workers := psutil.Process(process.pid).children()):
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert not psutil.wait_procs(workers, timeout=60)[1]
