"""A fixed tactic looks at the position alone, never at hit points, so that it can be tabulated."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from operator import truediv
from random import Random
from typing import cast
from weakref import WeakKeyDictionary

from hiptoss.analysis.chance_trees import ChanceTree, Leaf, chance_tree
from hiptoss.core.machine import (
    NO_REPLY,
    Action,
    Machine,
    MoveChoice,
    Outcome,
    Position,
    ReplyChoice,
    Scene,
    Skirmishes,
)

BEST, SMART = "best", "smart"
FIXED = ("basic", "grappler", "greedy", "random")
BY_LISTED_ORDER = ("basic", "grappler", "greedy")  # these break ties between targets that way
TACTICS = (*FIXED, SMART, BEST)

Pick = Action | str
Picks = Sequence[tuple[Pick, float]]  # each with its chance

_EQUAL = 1e-9  # mean damage this close is a tie, which the first listed takes
_MAX_KNOWN_GAINS = 50_000
_known_gains = WeakKeyDictionary[Machine, tuple[Skirmishes, dict[Hashable, dict[Action, float]]]]()


def picks(machine: Machine, tactic: str, position: Position) -> Picks:
    """Returns what a fixed tactic answers to the pending move or reply."""
    question = position.scene.ask()
    assert isinstance(question, MoveChoice | ReplyChoice)
    if tactic == "random":
        return _any(question)
    if tactic == "greedy":
        return [(_greediest(machine, position, question), 1.0)]
    return [(_preferred(machine, tactic, question), 1.0)]


def drawn(picked: Picks, random: Random) -> Pick:
    left = random.random() if len(picked) > 1 else 0.0
    return next((pick for pick, chance in picked if (left := left - chance) < 0), picked[-1][0])


def tries(question: MoveChoice | ReplyChoice) -> list[Pick]:
    """Returns what best play chooses among. It ends a turn only after its first move, or if it must."""
    if isinstance(question, ReplyChoice):
        return [option.reply for option in question.options]
    options = [option for option in question.options if question.attack or not option.idle]
    return [action for option in options or question.options for action in option.actions()]


def _preferred(machine: Machine, tactic: str, question: MoveChoice | ReplyChoice) -> Pick:
    """Returns the first legal answer on the tactic's list, at the first target, with all who may join."""
    moves, replies = machine.preference(tactic)
    if isinstance(question, ReplyChoice):
        offered = [option.reply for option in question.options]
        return next((reply for reply in replies if reply in offered), NO_REPLY)
    options = {option.move: option for option in reversed(question.options)}
    option = next((options[move] for move in moves if move in options), question.options[-1])
    return next(option.actions())._replace(arm=None)


def _any(question: MoveChoice | ReplyChoice) -> Picks:
    """Each legal move is as likely, then each target and arm. Allies join all together, or not at all."""
    if isinstance(question, ReplyChoice):
        return [(option.reply, 1 / len(question.options)) for option in question.options]
    found: list[tuple[Pick, float]] = []
    for option in question.options:
        actions = [*option.actions(), *(option._replace(allies=()).actions() if option.allies else ())]
        found += [(action, 1 / len(actions) / len(question.options)) for action in actions]
    return found


def _greediest(machine: Machine, position: Position, question: MoveChoice | ReplyChoice) -> Pick:
    side, (board, scene) = machine.sides[question.fighter], position
    if isinstance(question, ReplyChoice):
        options = tries(question)
        gains = [_gain(machine, side, board, scene.answer(reply, [])) for reply in options]
    else:
        # It leaves the arm to the rules: ties broken by left and right would tell mirrored boards apart.
        options = tries(
            question._replace(
                options=tuple([each._replace(arms=()) if each.arms else each for each in question.options])
            )
        )
        gains = _move_gains(machine, position, question.fighter, cast(list[Action], options))
    most = max(gains) - _EQUAL
    return next(pick for pick, gain in zip(options, gains, strict=True) if gain > most)


def _move_gains(machine: Machine, position: Position, actor: int, actions: list[Action]) -> list[float]:
    """Only those who take part in a move bear on its gain, so it is cached by how they stand."""
    if machine not in _known_gains or len(_known_gains[machine][1]) > _MAX_KNOWN_GAINS:
        _known_gains[machine] = machine.skirmishes(), {}
    (skirmishes, known), (board, scene) = _known_gains[machine], position
    everyone, by_target, gains = range(len(machine.sides)), dict[Hashable, dict[Action, float]](), []
    for action in actions:
        gain = 0.0
        for target in action.targets or (actor,):
            if (on_target := by_target.get((target, action.allies))) is None:
                parties = (
                    *skirmishes.tied_to(board, actor),
                    *skirmishes.tied_to(board, target),
                    *action.allies,
                )
                key = skirmishes.key(everyone, board, tuple(dict.fromkeys(parties)))
                on_target = by_target[target, action.allies] = known.setdefault(key, {})
            single = action._replace(target=target, also=()) if action.also else action
            if single not in on_target:
                on_target[single] = _gain(machine, machine.sides[actor], board, scene.answer(single, []))
            gain += on_target[single]
        gains.append(gain)
    return gains


def _gain(machine: Machine, side: str, board: object, scene: Scene | Outcome) -> float:
    """Returns the mean damage dealt less taken in the rest of this move, the target replying as greedily."""
    if isinstance(scene, Outcome):
        applied = machine.apply(board, scene, [])
        return _gain(machine, side, *applied) if isinstance(applied, Position) else 0.0

    def at_leaf(end: Leaf) -> float:
        later = _gain(machine, side, board, end.outcome)
        if not end.damage:
            return later
        mean = float(end.amounts.mean())
        return later + (-mean if machine.sides[end.damage.victim] == side else mean)

    tree = float_tree(scene)
    gains = [at_leaf(end) for end in tree.leaves]
    return sum(
        branch.chance
        * min(sum(gains[at] * p for at, p in leaves.items()) for leaves in branch.options.values())
        for branch in tree.branches
    )


@lru_cache(maxsize=4096)
def float_tree(scene: Scene) -> ChanceTree[float]:
    return chance_tree(scene, truediv)
