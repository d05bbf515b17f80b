"""Exact chances the slow way: every question at every set of hit points, swept until nothing changes.

It merges nothing, and shares no code with `hiptoss.analysis`.
"""

import gc
from collections import Counter
from functools import cache

import numba
import numpy as np

from hiptoss import Fight
from hiptoss.core.events import MoraleChecked, RoundBegan, Settled
from hiptoss.core.machine import BetweenMoves, FightOver, Harm, Outcome, Position, ReplyChoice
from hiptoss.core.rolls import Damage, Roll
from hiptoss.rules.opening import Opening
from hiptoss.table.state import State


def chances(fight, tactics="best", until=None, rounds=None, endless=False):
    """By side, with "reached" and "stalemate". A tactic is a name, or a function like `answers`.

    A loop that a fighter can keep up for ever would hold on to any early guess. With `endless`, the sweeps
    start from what impatient play really achieves.
    """
    start = fight._referee.state if isinstance(fight, Fight) else State.first(Opening.of(fight), [])
    sides = list(dict.fromkeys(start.rules.sides))
    tactics = tactics if isinstance(tactics, dict) else dict.fromkeys(sides, tactics)
    picked = None
    gc.disable()  # looking for cycles among so many states would take a third of the time
    try:
        if "best" in tactics.values() and (until or rounds):  # best play is that of the whole fight
            picked = _solve(start, sides, tactics, None, None, None, endless)[1]
        found = _solve(start, sides, tactics, until, rounds, picked, endless)[0]
    finally:
        gc.enable()
    return dict(zip([*sides, "reached"], found, strict=True)) | {"stalemate": 1 - sum(found)}


def answers(rules, tactic, position):
    """Each answer with its chance; for `best`, those that it picks from."""
    question = position.scene.ask()
    if isinstance(question, ReplyChoice):
        legal = {(option.reply, None): [option.reply] for option in question.options}
    else:
        legal = {(option.move, option.using): list(option.actions()) for option in question.options}
    if tactic == "best":
        if len(legal) > 1 and getattr(question, "attack", None) == 0:
            legal.pop(("end", None), None)
        return [(answer, 1.0) for each in legal.values() for answer in each]
    if tactic == "random":
        for each in legal.values():
            each += [answer._replace(allies=()) for answer in each if getattr(answer, "allies", ())]
        return [(answer, 1 / len(legal) / len(each)) for each in legal.values() for answer in each]
    moves, replies = rules.preference(tactic)
    if isinstance(question, ReplyChoice):
        return [(next(reply for reply in (*replies, "none") if (reply, None) in legal), 1.0)]
    return [
        (next(legal[key][0] for move in moves for key in legal if key[0] == move)._replace(arm=None), 1.0)
    ]


def _all_are(rules, board, name, condition):
    """The name is a fighter's, or else a side's."""
    names = rules.names if name in rules.names else rules.sides
    found = [rules.conditions(board, fighter) for fighter, each in enumerate(names) if each == name]
    return any(condition in each for each in found) and all({condition, "out"} & {*each} for each in found)


def _solve(start, sides, tactics, until, rounds, picked, endless):
    rules, positions, numbers = start.rules, [start.position], {start.position: 0}

    @cache
    def step(at, answer):
        position, log = positions[at], []
        if until and isinstance(outcome := position.scene.answer(answer, []), Outcome):
            (condition, name), applied = until.split(":"), rules.apply(position.board, outcome, log)
            moved = any(isinstance(event, Settled | MoraleChecked) for event in log)
            if (
                moved
                and isinstance(applied, BetweenMoves)
                and _all_are(rules, applied.board, name, condition)
            ):
                return "reached", 0
        after, log = position.scene.answer(answer, []), []
        after = (
            rules.apply(position.board, after, log)
            if isinstance(after, Outcome)
            else Position(position.board, after)
        )
        after = rules.resume(after.board, log) if isinstance(after, BetweenMoves) else after
        if numbers.setdefault(after, len(positions)) == len(positions):
            positions.append(after)
        return numbers[after], sum(isinstance(event, RoundBegan) for event in log) if rounds else 0

    @cache
    def asked(at):
        """The question, the number of the side that picks its best answer or -1, and the answers."""
        question = positions[at].scene.ask()
        if isinstance(question, FightOver | Damage):
            return question, -1, []
        if isinstance(question, Roll):
            ways = question.grades()
            return question, -1, [(answer, n / sum(n for _, n in ways)) for answer, n in ways]
        side = rules.sides[question.fighter]
        listed = (tactic if callable(tactic := tactics[side]) else answers)(rules, tactic, positions[at])
        return question, sides.index(side) if tactic == "best" else -1, listed

    @cache
    def harms(damage, health):
        """Each harm that the damage can do, with the health that it leaves, and the chance."""
        found, amounts = Counter(), damage.distribution()
        for amount, ways in amounts.items():
            left = rules.health.harmed(health, amount, damage)
            harm = Harm.OUT if rules.health.is_out(left) else Harm.HURT if amount else Harm.NONE
            found[harm, left._replace(hp=max(0, left.hp), nonlethal=0)] += ways / amounts.ways
        return list(found.items())

    states = [(0, start.healths, start.round)]
    known, ends, choosers, first, children, shares = {states[0]: 0}, [], [], [0], [], []
    for at, healths, round_ in states:
        stopped = at == "reached" or round_ > (rounds or round_)
        question, chooser, listed = (None, -1, []) if stopped else asked(at)
        if picked and chooser >= 0:
            chooser, listed = -1, [listed[picked[positions[at], healths]]]
        end = at if stopped else getattr(question, "winner", None)
        ends.append([float(end == each) for each in (*sides, "reached")])
        choosers.append(chooser)
        if is_damage := isinstance(question, Damage):
            victim = question.victim
            listed = harms(question, healths[victim])
        for answer, share in listed:
            left = healths
            if is_damage:
                answer, health = answer
                left = (*healths[:victim], health, *healths[victim + 1 :])
            to, more = step(at, answer)
            state = (to, left, round_ + more)
            children.append(known.setdefault(state, len(states)))
            shares.append(share)
            if children[-1] == len(states):
                states.append(state)
        first.append(len(children))
    worth, picks = np.array(ends), np.zeros(len(states), int)
    ways, shares = (np.array(choosers), np.array(first), np.array(children, int)), np.array(shares)
    if endless:
        _sweep(worth.copy(), picks, *ways, 0.999 * shares, True)
        _sweep(worth, picks, *ways, shares, False)
    _sweep(worth, picks, *ways, shares, True)
    chosen = {(positions[states[n][0]], states[n][1]): picks[n] for n, by in enumerate(choosers) if by >= 0}
    return worth[0].tolist(), chosen


@numba.njit(cache=True)
def _sweep(worth, picks, choosers, first, children, shares, choosing):
    change = 1.0
    while change > 1e-13:
        change = 0.0
        for state in range(len(worth) - 1, -1, -1):
            start, end, side, best = first[state], first[state + 1], choosers[state], -2.0
            for way in range(start, end if side >= 0 and choosing else start):
                lead = 2 * worth[children[way], side]
                for result in range(worth.shape[1]):
                    lead -= worth[children[way], result]
                if lead > best + 1e-14:
                    best, picks[state] = lead, way - start
            if side >= 0:
                start, end = start + picks[state], start + picks[state] + 1
            for result in range(worth.shape[1] if end > start else 0):
                chance = 0.0
                for way in range(start, end):
                    chance += shares[way] * worth[children[way], result]
                change = max(change, abs(chance - worth[state, result]))
                worth[state, result] = chance
