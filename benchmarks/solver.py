"""The solver and the simulator, against peers that are shown to give the same answers."""

import json
import tempfile
from math import sqrt
from pathlib import Path

import peers
from measure import HIPTOSS, ROOT, forget, heading, in_turns, peak_megabytes, row, run, timed

import hiptoss
from hiptoss.analysis.graph import graph_cache, move_graph
from hiptoss.analysis.solver.best_play import Oracle
from hiptoss.analysis.solver.exact import Exact
from hiptoss.core.machine import Action, FightOver
from hiptoss.rules.opening import Opening
from hiptoss.table import answers
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.referee import Referee
from hiptoss.table.state import State

LINES = (ROOT / "tests/cases/duels.jsonl").read_text(encoding="utf-8").splitlines()
CASES = {case["name"]: case for case in map(json.loads, LINES)}


def main():
    hiptoss.solve("duel").to_dict()  # compiles the kernels, or loads them
    hiptoss.simulate("duel", 10)
    heading("The solver and the simulator")
    mirror, large = (Exact(job("mirror-45-45", hp), workers=1) for hp in (45, 150))
    return [
        exact_blows("blows-100", 10),
        exact_blows("blows-400", 50),
        *simulated_blows(),
        solve_stage(mirror),
        whole_command(45, seconds=5, megabytes=500),
        scaling(mirror, large),
        whole_command(150, megabytes=1000),
        simulated_mirror(mirror),
        simulated_goblins(),
        *two_cores(large),
    ]


def scenario(name, hp=None):
    written = CASES[name]["scenario"]
    fighters = [fighter | ({"hp": hp} if hp else {}) for fighter in written["fighters"]]
    return hiptoss.Scenario.from_dict(written | {"fighters": fighters})


def job(name, hp):
    return job_of(State.first(Opening.of(scenario(name, hp)), []))


def agrees(name, share, fights=None):
    """With the first side's known chance: to 1e-8, or within four standard errors."""
    known = next(iter(CASES[name]["expect"]["win"].values()))
    assert abs(share - known) <= (4 * sqrt(known * (1 - known) / fights) if fights else 1e-8), (name, share)


def faster(work, ours, theirs, target, unit="{:.3g} s"):
    figures = f"{theirs / ours:,.1f} times ({unit.format(ours)} and {unit.format(theirs)})"
    return row(work, figures, f"{target:,} times", theirs / ours >= target)


def start_afresh():
    move_graph._scenes.clear()
    graph_cache._recordings.clear()


def a_fight(name, play, fights):
    """Seconds for each fight. `play` returns the share that the first side won."""
    forget()
    start_afresh()
    seconds, share = timed(lambda: play(fights))
    agrees(name, share, fights)
    return seconds / fights


def simulator(name, tactics, workers=1):
    def play(fights):
        found = hiptoss.simulate(scenario(name), fights, tactics=tactics, seed=1, workers=workers)
        return next(iter(found.wins.values())) / fights

    return play


def exact_blows(name, target):
    duel = scenario(name)
    hp = duel.fighters[0].hp

    def ours():
        start_afresh()
        agrees(name, hiptoss.solve(duel, tactics="basic", workers=1).win["Ana"])

    mine, icepool, dyce = in_turns(
        ours, lambda: agrees(name, peers.with_icepool(hp)), lambda: agrees(name, peers.with_dyce(hp))
    )
    peer = "icepool" if icepool < dyce else "dyce"
    return faster(f"`{name}` exactly, against {peer}, the faster peer", mine, min(icepool, dyce), target)


def simulated_blows():
    ours = a_fight("blows-40", simulator("blows-40", "basic"), 20_000_000)
    plain = a_fight("blows-40", lambda fights: peers.plain_python(40, fights), 300_000)
    package = a_fight("blows-40", lambda fights: peers.with_d20(40, fights), 4000)
    return [
        faster("`blows-40` simulated, against a loop on `random`", ours * 1e6, plain * 1e6, 50, "{:.3g} µs"),
        faster("the same, against a loop on `d20`", ours * 1e6, package * 1e6, 3000, "{:.3g} µs"),
    ]


def solve_again(exact, workers):
    vars(exact).pop("scores", None)
    exact.workers = workers
    return exact.scores


def solve_stage(mirror):
    flat, payoff = mirror.flat, mirror.scores.payoff
    agrees("mirror-45-45", mirror.chances()[0]["Ana"])
    peers.value_iteration(flat.graph, mirror.damage, payoff, flat.root, 1, 1, 1e-9)  # compiles it
    (ours,) = in_turns(lambda: solve_again(mirror, 1))
    plain, score = timed(
        lambda: peers.value_iteration(flat.graph, mirror.damage, payoff, flat.root, 45, 45, 1e-9)
    )
    agrees("mirror-45-45", (1 + score) / 2)
    return faster("`mirror-45-45`, solve stage, against plain value iteration", ours, plain, 25)


def whole_command(hp, megabytes, seconds=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mirror.toml")
        path.write_text(scenario("mirror-45-45", hp).to_toml(), encoding="utf-8")
        (took,) = in_turns(lambda: run([*HIPTOSS, "solve", path]), repeats=3)
        peak = peak_megabytes([*HIPTOSS, "solve", path])
    target = f"about {seconds} s, " * bool(seconds) + f"{megabytes:,} MB"
    met = peak < megabytes and (not seconds or took < seconds * 1.1)
    return row(f"the mirror at {hp} hp, the whole command", f"{took:.1f} s, {peak:.0f} MB", target, met)


def scaling(mirror, large):
    small, big = in_turns(*(lambda e=e: solve_again(e, 1) for e in (mirror, large)), repeats=3)
    figures = f"{big / small:.1f} times as long ({big:.2f} s and {small:.2f} s)"
    return row("the solve stage at 150 hp, against 45 hp", figures, "13 at most", big <= 13 * small)


def simulated_mirror(mirror):
    oracle, picked = Oracle(mirror), {}

    def referee(fights):
        wins, duel = 0, scenario("mirror-45-45")
        for seed in range(fights):
            fight = Referee.begin(duel, seed=seed)
            while not isinstance(fight.state.question, FightOver):
                asked = fight.state.position, fight.state.healths
                pick = picked.get(asked) or picked.setdefault(asked, oracle.ranked(*asked)[0].pick)
                fight.answer(
                    answers.MoveAnswer.of(pick) if isinstance(pick, Action) else answers.ReplyAnswer(pick)
                )
            wins += fight.state.question.winner == "Ana"
        return wins / fights

    referee(150)  # its best answers are then known, so that only its stepping is timed
    theirs = a_fight("mirror-45-45", referee, 150)
    ours = a_fight("mirror-45-45", simulator("mirror-45-45", "best"), 1_000_000)
    work = "`mirror-45-45` simulated with `best`, solving included, against the referee"
    return faster(work, ours * 1e6, theirs * 1e6, 200, "{:,.1f} µs")


def simulated_goblins():
    tactics, pile = {"Brand": "basic", "Goblin": "grappler"}, scenario("goblins-pile-on")

    def referee(fights):
        return (
            sum(hiptoss.Fight(pile, seed=seed, auto=tactics).winner == "Brand" for seed in range(fights))
            / fights
        )

    theirs = a_fight("goblins-pile-on", referee, 200)
    ours = a_fight("goblins-pile-on", simulator("goblins-pile-on", tactics), 1_000_000)
    return faster(
        "`goblins-pile-on` simulated, against the referee", ours * 1e6, theirs * 1e6, 10, "{:,.1f} µs"
    )


def two_cores(large):
    simulations = [lambda n=n: simulator("blows-400", "basic", n)(3_000_000) for n in (2, 1)]
    solves = [lambda n=n: solve_again(large, n) for n in (2, 1)]
    return [
        faster("a long simulation, two cores against one", *in_turns(*simulations, repeats=3), 1.6),
        faster("the solve stage at 150 hp, two cores against one", *in_turns(*solves, repeats=3), 1.6),
    ]
