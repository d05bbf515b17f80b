"""Fights that never end, hardly end, have ended, or are too large."""

import pytest

import hiptoss
from hiptoss.analysis.tactics import FIXED

ARTIST = {"feats": ["Martial Artist"]}
ORDER = ["Ana", "Bo"]
IDLE = {"tactics.basic.moves": ["end"]}
HARMLESS = {"moves.punch.deals": "nothing", "moves.grab.deals": "nothing", "moves.squeeze.deals": "nothing"}


def goblins(count, rules="group-grapple", hp=4):
    brand = {"name": "Brand", "level": 3, "hp": 14, "descending_ac": 4, "thac0": 19, "str": 16}
    goblin = {"name": "Goblin", "count": count, "size": "small", "hp": hp, "descending_ac": 6, "thac0": 19}
    return hiptoss.Scenario(
        rules=rules, fighters=[brand | {"weapon": "sword 1d8"}, goblin | {"weapon": "club 1d4"}]
    )


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_fighters_who_will_not_fight_give_a_stalemate(duel, rules):
    fight = duel(rules=rules, rows=IDLE)
    solution = hiptoss.solve(fight, tactics="basic")
    assert (solution.win, solution.stalemate) == ({"Ana": 0, "Bo": 0}, pytest.approx(1))
    assert solution.rounds is None
    sample = hiptoss.simulate(fight, 20, seed=1)
    assert (sample.stalemates, sample.rounds, sample.moves["Ana"]) == (20, 1000, {"end": 1000})


@pytest.mark.parametrize("tactic", ["best", *FIXED])
def test_fighters_who_cannot_hurt_each_other_give_a_stalemate(duel, tactic):
    fight = duel(rules="d20", rows=HARMLESS)
    assert hiptoss.solve(fight, tactics=tactic).stalemate == pytest.approx(1)
    assert hiptoss.simulate(fight, 20, tactics=tactic, seed=1).stalemates == 20


@pytest.mark.parametrize("side", ORDER)
def test_best_play_finishes_an_opponent_who_does_nothing(duel, side):
    fight = duel({"hp": 20, "base_attack": 6}, {"hp": 20, "base_attack": 6}, rules="d20", rows=IDLE)
    assert hiptoss.solve(fight, tactics={"all": "basic", side: "best"}).win[side] == pytest.approx(
        1, abs=1e-9
    )


@pytest.mark.parametrize("strong", ORDER)
@pytest.mark.parametrize("tactic", ["best", "basic", "random"])
def test_a_grapple_that_cannot_be_escaped_is_won_by_the_stronger(duel, both_solvers, strong, tactic):
    sheets = [{"grapple_bonus": 40 * (name == strong), "hp": 6} for name in ORDER]
    fight = duel(*sheets, rules="d20", grappling=[ORDER])
    fast, plain = both_solvers(fight, dict.fromkeys(ORDER, tactic) | {strong: "best"}, endless=True)
    assert fast == plain
    assert fast["stalemate"] == 0


@pytest.mark.parametrize("strong", ORDER)
def test_whoever_could_only_lose_keeps_up_a_pin_for_ever(duel, strong):
    wrestler, swordsman = {"grapple_bonus": 40}, {"weapon": "dagger 1d4 light"}
    sheets = (wrestler, swordsman) if strong == "Ana" else (swordsman, wrestler)
    order = sorted(ORDER, key=lambda name: name != strong)
    solution = hiptoss.solve(duel(*sheets, rules="d20", rows=HARMLESS, grappling=[ORDER], order=order))
    assert solution.stalemate == pytest.approx(1)


@pytest.mark.parametrize("tactic", ["best", "basic"])
@pytest.mark.parametrize("strong", ORDER)
def test_a_wrestler_settles_for_a_stalemate_only_when_he_is_behind(duel, both_solvers, strong, tactic):
    wrestler, swordsman = (
        {"grapple_bonus": 40, "hp": 5},
        {"weapon": "dagger 1d4 light", "hp": 7, "base_attack": 5},
    )
    sheets = (wrestler, swordsman) if strong == "Ana" else (swordsman, wrestler)
    fight = duel(*sheets, rules="d20", grappling=[ORDER])
    fast, plain = both_solvers(fight, dict.fromkeys(ORDER, tactic) | {strong: "best"}, endless=True)
    assert fast == plain
    assert 0 < fast["stalemate"] < 0.9


@pytest.mark.parametrize("strong", ORDER)
def test_among_equal_chances_best_play_prefers_the_fight_that_ends(duel, strong):
    sheets = [{"grapple_bonus": 40 * (name == strong), "hp": 9, "base_attack": 6} for name in ORDER]
    order = sorted(ORDER, key=lambda name: name != strong)
    solution = hiptoss.solve(duel(*sheets, rules="d20", grappling=[ORDER], order=order))
    assert solution.win[strong] == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("tactics", ["basic", "best", {"Ana": "best", "Bo": "basic"}], ids=str)
def test_a_fight_in_which_hardly_a_blow_tells_is_as_exact_as_any(duel, both_solvers, tactics):
    sheet = ARTIST | {"ac": 40, "touch_ac": 40, "reflex": 40, "hp": 3}
    rows = {"blocks.punch.roll": 30, "blocks.kick.roll": 30}
    fight = duel(sheet, sheet | {"hp": 5}, grants=["kick"], rows=rows, order=ORDER)
    fast, plain = both_solvers(fight, tactics)
    assert fast == plain


def test_a_slow_fight_is_exact_at_many_hit_points(duel, both_solvers):
    sheet = {"ac": 40, "touch_ac": 40, "weapon": "sword 2d6"}
    fast, plain = both_solvers(duel(sheet | {"hp": 18}, sheet | {"hp": 5}, rules="d20", order=ORDER), "basic")
    assert fast == plain


def test_putting_the_last_enemy_to_sleep_wins(duel, both_solvers):
    hold = {"holder": "Ana", "move": "sleeper-hold", "count": 2}
    fight = duel(ARTIST, {"hp": 14}, grants=["sleeper-hold"], grappling=[ORDER], hold=hold, order=ORDER)
    fast, plain = both_solvers(fight)
    assert fast == plain
    assert hiptoss.solve(fight).endings["Ana"]["sleep"] > 0.1


def test_a_sleeper_with_a_friend_awake_comes_back_into_the_fight(duel, both_solvers):
    friend = {"name": "Cy", "side": "Bo", "hp": 2}
    fight = hiptoss.Fight(duel({}, {}, friend, order=["Ana", "Cy", "Bo"]))
    fight.answer("set Bo asleep 2")
    fast, plain = both_solvers(fight, "basic")
    assert fast == plain


@pytest.mark.parametrize(
    ("typed", "winner", "tactic"),
    [
        ("damage Bo 9", "Ana", "basic"),
        ("remove Bo", "Ana", "basic"),
        ("set Ana asleep 2", "Bo", "basic"),
        ("set Ana asleep 2", "Bo", "best"),
        ("damage Bo 9", "Ana", "best"),
        ("remove Bo", "Ana", "best"),
        ("finish", None, "basic"),
        ("finish", None, "best"),
    ],
)
def test_a_fight_that_is_over_stays_as_it_ended(duel, typed, winner, tactic):
    fight = hiptoss.Fight(duel(order=ORDER))
    fight.answer(typed)
    solution, sample = hiptoss.solve(fight, tactics=tactic), hiptoss.simulate(fight, 10, tactics=tactic)
    assert solution.win == {side: float(side == winner) for side in solution.win}
    assert sample.wins == {side: 10 * (side == winner) for side in solution.win}
    assert (solution.stalemate, solution.rounds, sample.rounds) == (winner is None, 1, 1)


@pytest.mark.parametrize("out", range(3))
def test_a_fighter_who_starts_out_changes_nothing(duel, out):
    sheets = [{"name": "Ana", "hp": 5}, {"name": "Bo", "weapon": "club 1d4"}]
    alone = hiptoss.solve(duel(*sheets, rules="d20"))
    sheets.insert(out, {"name": "Cy", "hp": 0, "max_hp": 5})
    fight = duel(*sheets, rules="d20")
    assert hiptoss.solve(fight).win == pytest.approx(alone.win | {"Cy": 0})
    sample = hiptoss.simulate(fight, 20_000, tactics="best", seed=1)
    assert sample.wins["Ana"] / 20_000 == pytest.approx(alone.win["Ana"], abs=0.015)


@pytest.mark.parametrize("tactic", ["basic", "grappler", "greedy"])
def test_one_fighter_against_six_goblins_is_solved_exactly(tactic):
    solution = hiptoss.solve(goblins(6), tactics={"Brand": "basic", "Goblin": tactic})
    assert sum(solution.win.values()) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("fight", [(40,), (8, "d20"), (6, "group-grapple", 500)], ids=str)
def test_a_group_fight_past_the_limit_is_refused_with_the_way_out(fight):
    with pytest.raises(hiptoss.TooLargeError, match="use simulate"):
        hiptoss.solve(goblins(*fight), tactics="basic")


def test_the_initiative_of_five_is_refused_before_any_of_it_is_walked(monkeypatch):
    monkeypatch.setattr("hiptoss.analysis.graph.graph_cache.StateGraph", None)
    for count, is_small in ((4, True), (40, False)):
        with pytest.raises(hiptoss.TooLargeError, match="too many orders") as refusal:
            hiptoss.solve(goblins(count, "d20"), tactics="basic")
        assert ("fixed order" in str(refusal.value)) == is_small


def test_a_solve_that_runs_out_of_memory_is_refused_with_the_way_out(duel, monkeypatch):
    monkeypatch.setattr("hiptoss.analysis.solver.exact._new_frontier", lambda _: bytearray(2**60))
    with pytest.raises(hiptoss.TooLargeError, match=r"more memory than is free.*use simulate"):
        hiptoss.solve(duel(), tactics="basic", rounds=2)


def test_a_duel_of_too_many_positions_is_refused_but_can_be_simulated(duel, monkeypatch):
    monkeypatch.setattr("hiptoss.analysis.solver.exact.MAX_STEPS_FOR_DUEL", 50)
    with pytest.raises(hiptoss.TooLargeError, match=r"too many positions.*use simulate"):
        hiptoss.solve(duel(order=ORDER), tactics="basic")
    assert sum(hiptoss.simulate(duel(), 20).wins.values()) == 20


def test_a_duel_too_large_for_memory_is_refused_with_the_estimate(duel):
    with pytest.raises(hiptoss.TooLargeError, match=r"GB of memory.*use simulate with fixed tactics"):
        hiptoss.solve(duel({"hp": 9000}, {"hp": 9000}))
