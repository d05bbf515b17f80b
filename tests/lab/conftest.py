from concurrent.futures import Future

import pytest

from hiptoss import Scenario
from hiptoss.lab import study, worker


@pytest.fixture
def scuffle():
    """A duel under the plain d20 rules, which is quick to solve."""

    def scenario(ana=(), bo=(), **keys):
        sheet = {"hp": 8, "ac": 11, "base_attack": 2, "str": 14, "dex": 14}
        fighters = [{"name": "Ana", **sheet, **dict(ana)}, {"name": "Bo", **sheet, **dict(bo)}]
        return Scenario(**{"rules": "d20", "fighters": fighters, **keys})

    return scenario


@pytest.fixture
def worked(monkeypatch, tmp_path):
    """Has studies run in this process, which spares each the start of a child. It lists their tasks."""
    tasks = []

    class Inline:
        capacity = 1

        def __init__(self, cores):
            pass

        def start(self, task, among):
            tasks.append(task)
            future = Future()
            future.set_result(worker.work_out(task.spec, task.lineups, 1))
            return future

        def finish(self, future):
            return future.result()

        def close(self):
            pass

    saved_in = study.SavedCells
    monkeypatch.setattr(study, "LocalExecutor", Inline)
    monkeypatch.setattr(study, "SavedCells", lambda folder: saved_in(folder or tmp_path / "cells"))
    return tasks
