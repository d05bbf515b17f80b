"""The fast solver against the plain one."""

from itertools import pairwise
from random import Random

import icepool
import pytest
from random_fights import RULE_SETS, random_fighter

import hiptoss
from hiptoss.analysis.tactics import FIXED, picks

ARTIST = {"feats": ["Martial Artist"]}
CLUB = {"weapon": "club 1d6+3", "base_attack": 5, "ac": 15}
ORDER = ["Ana", "Bo"]


def drawn_fight(duel, rules, seed, fighters=2):
    random = Random(f"{rules} {seed}")
    names = ["Ana", "Bo", "Cy"][:fighters]
    sides = ["Ana", "Bo", random.choice(("Bo", "Cy"))]
    sheets = [random_fighter(random, rules, *each, 5) for each in zip(names, sides, strict=False)]
    for sheet in sheets:
        sheet["base_attack"] = min(sheet["base_attack"], 6 if rules == "d20" else 3)
    asked = {"order": random.sample(names, fighters)} if fighters > 2 or random.random() < 0.5 else {}
    if random.random() < 0.4:
        asked |= {"held": {"Ana": ["Bo"]}} if rules == "group-grapple" else {"grappling": [ORDER]}
    if rules == "group-grapple":
        asked.pop("order", None)
    if rules == "martial-arts":
        asked["grants"] = random.sample(["kick", "medium-throw", "high-tackle", "sleeper-hold"], 2)
        asked["counters"] = random.sample(["over-shoulder", "leg-trip", "hip-toss", "knee-to-face"], 2)
    return duel(*sheets, rules=rules, **asked), random


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rules", RULE_SETS)
def test_best_play_is_the_plain_solvers(duel, both_solvers, rules, seed):
    fast, plain = both_solvers(drawn_fight(duel, rules, seed)[0])
    assert fast == plain


@pytest.mark.parametrize(("seed", "tactic"), list(enumerate(("basic", "grappler", "random"), 10)))
@pytest.mark.parametrize("rules", RULE_SETS)
def test_best_play_against_a_fixed_tactic_is_the_plain_solvers(duel, both_solvers, rules, seed, tactic):
    fight, random = drawn_fight(duel, rules, seed)
    fast, plain = both_solvers(fight, dict(zip(ORDER, random.sample(["best", tactic], 2), strict=True)))
    assert fast == plain


@pytest.mark.parametrize(
    "asked", [{}, {"rounds": 2}, {"until": "prone:Ana"}, {"until": "held:Ana", "rounds": 3}]
)
@pytest.mark.parametrize("rules", RULE_SETS[1:])
def test_three_fighters_under_fixed_tactics_fare_as_in_the_plain_solver(duel, both_solvers, rules, asked):
    fight, random = drawn_fight(duel, rules, asked, fighters=3)
    tactics = {sheet.side: random.choice(("basic", "grappler")) for sheet in fight.fighters}
    fast, plain = both_solvers(fight, tactics | {"Bo": "grappler"}, **asked)
    assert fast == plain


@pytest.mark.parametrize(("rules", "until"), [("d20", "pinned:Ana"), ("group-grapple", "prone:Ana")])
def test_three_fighters_who_play_at_random_fare_as_in_the_plain_solver(duel, both_solvers, rules, until):
    frail = {"hp": 2, "side": "Bo"}
    start = {"order": [*ORDER, "Cy"]} if rules == "d20" else {}
    fast, plain = both_solvers(
        duel({}, frail, frail | {"name": "Cy"}, rules=rules, **start), "random", until=until
    )
    assert fast == plain
    assert fast["reached"] > 0


@pytest.mark.parametrize(
    "asked", [{"rounds": 1}, {"until": "grappling:Bo"}, {"until": "grappling:Ana", "rounds": 3}]
)
def test_a_fight_that_is_stopped_early_is_played_as_the_whole_one_would_be(duel, both_solvers, asked):
    fight = duel(
        {"feats": ["Improved Grapple"], "hp": 6},
        {"weapon": "sword 1d4", "ac": 19, "touch_ac": 9},
        rules="d20",
    )
    fast, plain = both_solvers(fight, **asked)
    assert fast == plain


@pytest.mark.parametrize("hurt", ["hurt_left_arm", "hurt_right_arm"])
@pytest.mark.parametrize("bo", [{}, {"weapon": "dagger 1d4 light"}, ARTIST | {"weapon": "dagger 1d4 light"}])
def test_arms_are_merged_only_where_nothing_tells_them_apart(duel, both_solvers, bo, hurt):
    ana = ARTIST | {"unarmed_damage": "1", "str": 10, "hp": 2, "ac": 21}
    hold = {"holder": "Ana", "move": "hammerlock", "count": 2}
    start = {"order": ORDER, "grappling": [ORDER], "hold": hold, hurt: ["Bo"]}
    fast, plain = both_solvers(duel(ana, bo | {"hp": 7, "ac": 19}, grants=["hammerlock"], **start))
    assert fast == plain


@pytest.mark.parametrize(
    ("tactic", "until"),
    [
        ("greedy", None),
        ("greedy", "hurt-right-arm:Bo"),
        ("random", None),
        ("random", "hurt-right-arm:Bo"),
        ("grappler", None),
    ],
)
def test_a_fixed_tactic_locks_the_same_arm_in_the_solver_as_at_the_table(duel, both_solvers, tactic, until):
    ana = ARTIST | {"unarmed_damage": "1", "str": 10, "base_attack": 5}
    rows = {"tactics.grappler.moves": ["grab", "hammerlock", "punch", "end"]}
    start = {"order": ORDER, "grappling": [ORDER], "hurt_left_arm": ["Bo"]}
    fight = duel(ana, {"hp": 14, "ac": 8, "base_attack": 5}, grants=["hammerlock"], rows=rows, **start)
    tactics = {"Ana": tactic, "Bo": "basic"}
    plain = (
        tactics | {"Ana": lambda rules, _, at: picks(rules, tactic, at)} if tactic == "greedy" else tactics
    )
    fast, plain = both_solvers(fight, tactics, plain, until=until)
    assert fast == plain


def test_an_opening_move_names_the_arm_as_the_scenario_does(duel):
    ana = ARTIST | {"unarmed_damage": "1", "str": 10, "base_attack": 5, "hp": 20}
    start = {"grants": ["hammerlock"], "grappling": [ORDER], "hurt_left_arm": ["Bo"]}
    openings = hiptoss.solve(
        duel(ana, {"hp": 30, "ac": 8, "base_attack": 5}, **start), tactics={"Bo": "basic"}
    ).openings["Ana"]
    chance = {hint.answer.split()[-1]: hint.chance for hint in openings if "hammerlock" in hint.answer}
    assert chance["right"] > chance["left"]


def test_calm_is_waited_for_where_it_pays(duel, both_solvers):
    fight = duel({"feats": ["Calm"], "hp": 6}, {"ac": 22, "hp": 1, "size": "huge", "str": 1}, order=ORDER)
    tactics = {"Ana": "best", "Bo": "basic"}
    fast, plain = both_solvers(fight, tactics)
    assert fast == plain
    assert hiptoss.solve(fight, tactics=tactics).moves["Ana"]["wait"] == pytest.approx(1)


def test_a_martial_artist_with_every_move_plays_as_in_the_plain_solver(duel, both_solvers):
    fast, plain = both_solvers(
        duel(ARTIST | {"hp": 2, "ac": 20}, {"hp": 9, "weapon": "sword 1d4"}, order=ORDER)
    )
    assert fast == plain


@pytest.mark.parametrize(
    "typed",
    [
        ["kick"],
        ["kick", 19],
        ["kick", 19, "block"],
        ["kick", 20, "block", 20, 18],
        ["kick", 19, "leg-trip", 20],
        ["next Ana +5"],
        ["next Bo -4", "kick", 19],
        ["grab", 18, 12],
        ["end", "end", "end", "punch", 18],
    ],
    ids=str,
)
def test_a_fight_is_solved_from_the_middle_of_a_move(duel, both_solvers, typed):
    sheet = ARTIST | {"ac": 19}
    fight = hiptoss.Fight(
        duel(sheet, sheet, grants=["kick"], counters=["leg-trip"], order=ORDER), dice="typed"
    )
    for answer in typed:
        fight.answer(answer)
    fast, plain = both_solvers(fight)
    assert fast == plain
    fast, plain = both_solvers(fight, "basic", rounds=3)
    assert fast == plain


def test_damage_dice_that_have_fallen_stand_while_reflex_is_rolled(duel):
    def after(*typed):
        fight = hiptoss.Fight(duel(ARTIST, ARTIST, grants=["kick"], order=ORDER), dice="typed")
        for answer in ("kick", 19, "block", 20, *typed):
            fight.answer(answer)
        return hiptoss.solve(fight, tactics="basic").win["Ana"]

    assert after(6) == pytest.approx(sum(after(6, face) for face in range(1, 21)) / 20, abs=1e-10)


@pytest.mark.parametrize(
    "hp", [(15, 17), (16, 16), (17, 15), (33, 16), (1, 70), (70, 1), (2, 33), (49, 3)], ids=str
)
def test_any_number_of_hit_points_is_solved_alike(duel, both_solvers, hp):
    strong, weak = {"weapon": "axe 2d12 x3", "size": "huge"}, {"weapon": "pin 1d2", "size": "small"}
    ana, bo = (strong, weak) if hp[0] < hp[1] else (weak, strong)
    fight = duel(ana | {"hp": hp[0]}, bo | {"hp": hp[1]}, rules="group-grapple")
    fast, plain = both_solvers(fight)
    assert fast == plain


@pytest.mark.parametrize("rules", RULE_SETS)
def test_no_fixed_tactic_beats_best_play(duel, rules):
    fight, _ = drawn_fight(duel, rules, 20)

    def worth(side, tactic):
        solution = hiptoss.solve(fight, tactics={side: tactic})
        return solution.win[side] + solution.stalemate / 2

    for side in ORDER:
        assert max(worth(side, tactic) for tactic in FIXED) <= worth(side, "best") + 1e-9


def test_the_solver_gives_the_same_on_one_worker_and_two(duel):
    fight = duel(ARTIST | {"hp": 70}, {"hp": 90, "weapon": "sword 1d8"})
    assert hiptoss.solve(fight, workers=1).to_dict() == hiptoss.solve(fight, workers=2).to_dict()


@pytest.mark.parametrize("hp", [40, 100])
def test_icepool_agrees_on_a_trade_of_blows(duel, hp):
    hit, critical = icepool.d6 + 3, 2 @ icepool.d6 + 6
    confirmed = icepool.d20.map(lambda face: critical if face + 8 >= 15 else hit)
    blow = icepool.d20.map(lambda face: confirmed if face == 20 else hit if face + 8 >= 15 else 0).simplify()
    dealt, standing = icepool.Die([0]), [1.0]
    while standing[-1] > 1e-13:
        dealt = (dealt + blow).clip(max_outcome=hp)
        standing.append(float(dealt.probability("<", hp)))
    first_wins = sum((before - after) * before for before, after in pairwise(standing))
    sheet = CLUB | {"hp": hp, "str": 16}
    solution = hiptoss.solve(duel(sheet, sheet, rules="d20", order=ORDER), tactics="basic")
    assert solution.win["Ana"] == pytest.approx(first_wins, abs=1e-10)
