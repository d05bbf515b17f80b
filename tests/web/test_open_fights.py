import asyncio
import mimetypes
from contextlib import closing
from pathlib import Path

import pytest

from hiptoss.core.errors import JournalError
from hiptoss.sheets import load_scenario
from hiptoss.table.journal import saved_fights
from hiptoss.table.referee import Referee
from hiptoss.web import open_fights
from hiptoss.web.app import make_app
from hiptoss.web.fight.solver_task import MAX_SOLVERS, SolverNeed, SolverPool
from hiptoss.web.fight.viewers import ServerContext
from hiptoss.web.keys import Keys
from hiptoss.web.refusals import RefusedError


def test_a_fight_that_nobody_watches_is_freed_for_the_terminal(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path))

    async def leave_one(keys):
        rooms = open_fights.OpenFights(ServerContext(keys, "", lan=False))
        for title in ("left", "watched"):
            await rooms.begin(load_scenario("goblins"), title=title)
        left, watched = sorted(saved_fights.journals())
        updates = (await rooms.room(watched.stem)).watch(None)
        await anext(updates)
        await rooms.close_idle(0)
        Referee.resume(left).close()
        with pytest.raises(JournalError, match="open in another"):
            Referee.resume(watched)
        await updates.aclose()
        await rooms.close()

    with closing(Keys(tmp_path)) as keys:
        asyncio.run(leave_one(keys))


def test_one_open_fight_too_many_is_refused_until_another_is_put_away(tmp_path, monkeypatch):
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path))

    async def begin_many(keys):
        rooms, goblins = open_fights.OpenFights(ServerContext(keys, "")), load_scenario("goblins")
        urls = [await rooms.begin(goblins) for _ in range(open_fights.MAX_OPEN_FIGHTS)]
        with pytest.raises(RefusedError, match="32 fights are open: put one away"):
            await rooms.begin(goblins)
        await rooms.put_away(urls[0].removeprefix("/fight/"))
        await rooms.begin(goblins)
        await rooms.close()

    with closing(Keys(tmp_path)) as keys:
        asyncio.run(begin_many(keys))
    assert len(saved_fights.journals()) == open_fights.MAX_OPEN_FIGHTS + 1


def test_every_static_file_has_its_type_whatever_the_system_says(tmp_path):
    static = Path(open_fights.__file__).with_name("static")
    suffixes = {path.suffix for path in static.rglob("*.*")}
    for suffix in suffixes:
        mimetypes.add_type("text/plain", suffix)
    with closing(Keys(tmp_path)) as keys:
        make_app(open_fights.OpenFights(ServerContext(keys, "", lan=False)))
    found = {mimetypes.guess_type(f"any{suffix}")[0] for suffix in suffixes}
    assert found == {"text/css", "text/javascript", "image/svg+xml"}


class Fight:
    woken = dismissed = False

    def wake(self):
        self.woken = True

    def dismiss(self):
        self.dismissed = True


@pytest.fixture
def busy():
    solvers, holders = SolverPool(), [Fight() for _ in range(MAX_SOLVERS)]
    assert all(solvers.claim(holder, SolverNeed.CHANCES) for holder in holders)
    return solvers, holders


def test_one_fight_too_many_waits_for_a_solver(busy):
    (solvers, holders), late = busy, Fight()
    assert not solvers.claim(late, SolverNeed.CHANCES)
    solvers.release(holders[0])
    assert late.woken
    assert solvers.claim(late, SolverNeed.CHANCES)


def test_a_move_that_is_waited_for_takes_a_solver_from_a_chance_bar(busy):
    solvers, holders = busy
    assert solvers.claim(Fight(), SolverNeed.ANSWER)
    assert sum(holder.dismissed for holder in holders) == 1
