"""A scene, walked through every branch into one plain form: chance, then a choice, then chance again."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Outcome, ReplyChoice, Scene
from hiptoss.core.rolls import Damage, Roll

Chance = TypeVar("Chance", float, Fraction)


class Exit(NamedTuple):
    """One way that a scene ends. With damage, `outcome` is for a victim who stays in the fight."""

    outcome: Outcome
    damage: Damage | None = None
    if_out: Outcome | None = None


class Branch(NamedTuple, Generic[Chance]):
    chance: Chance
    choice: Scene | None  # where the reply is picked
    options: dict[str, dict[int, Chance]]  # for each reply (or "" with no choice), the chance of each exit


class ChanceTree(NamedTuple, Generic[Chance]):
    branches: tuple[Branch[Chance], ...]
    exits: tuple[Exit, ...]


class Budget:
    """How many more steps of the machine a search may take."""

    def __init__(self, steps: float = float("inf")) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooLargeError("this fight can reach too many positions")


def chance_tree(
    scene: Scene, ratio: Callable[[int, int], Chance], budget: Budget | None = None, only: str | None = None
) -> ChanceTree[Chance]:
    """`ratio` makes the chances: fractions or floats. With `only`, no other reply is followed."""
    walk = _Walk(ratio, budget or Budget())
    branches, unchosen = [], {}
    for stop, chance in walk.spread(scene).items():
        if isinstance(stop, _Choice):
            replies = [option.reply for option in stop.question.options if only in (None, option.reply)]
            options = {reply: walk.exits_after(stop.scene.answer(reply, [])) for reply in replies}
            branches.append(Branch(chance, stop.scene, options))
        elif isinstance(stop, int):
            unchosen[stop] = chance
    if unchosen:
        branches.append(Branch(ratio(1, 1), None, {"": unchosen}))
    return ChanceTree(tuple(branches), tuple(walk.exits))


class _Choice:
    def __init__(self, scene: Scene, question: ReplyChoice) -> None:
        self.scene = scene
        self.question = question


class _Walk(Generic[Chance]):
    def __init__(self, ratio: Callable[[int, int], Chance], budget: Budget) -> None:
        self.ratio: Callable[[int, int], Chance] = ratio
        self.one: Chance = ratio(1, 1)
        self.budget = budget
        self.exits: dict[Exit, int] = {}
        self._known: dict[Scene | Outcome, dict[Hashable, Chance]] = {}

    def exits_after(self, scene: Scene | Outcome) -> dict[int, Chance]:
        spread = self.spread(scene)
        exits = {stop: chance for stop, chance in spread.items() if isinstance(stop, int)}
        assert len(exits) == len(spread), "a scene offers one choice at most"
        return exits

    def spread(self, scene: Scene | Outcome) -> dict[Hashable, Chance]:
        """The chance of each place where the dice stop: an exit's number, or a choice."""
        again = object()  # what a tie comes back to while this scene is still being walked
        found = self._known.setdefault(scene, {again: self.one})
        if again in found:
            spread = self._walk(scene)
            if tie := spread.pop(again, None):
                spread = {stop: chance / (1 - tie) for stop, chance in spread.items()}
            found.clear()
            found.update(spread)
        return found

    def _walk(self, scene: Scene | Outcome) -> dict[Hashable, Chance]:
        if isinstance(scene, Outcome):
            return self._exit(Exit(scene))
        question = scene.ask()
        if isinstance(question, Damage):
            hurt, out = scene.answer(False, []), scene.answer(True, [])
            assert isinstance(hurt, Outcome)
            assert isinstance(out, Outcome)
            return self._exit(Exit(hurt, question, out))
        if isinstance(question, ReplyChoice):
            return {_Choice(scene, question): self.one}
        assert isinstance(question, Roll)
        grades = question.grades()
        self.budget.spend(len(grades))
        ways, spread = sum([weight for _, weight in grades]), dict[Hashable, Chance]()
        for grade, weight in grades:
            share = self.ratio(weight, ways)
            for stop, chance in self.spread(scene.answer(grade, [])).items():
                spread[stop] = spread[stop] + share * chance if stop in spread else share * chance
        return spread

    def _exit(self, found: Exit) -> dict[Hashable, Chance]:
        return {self.exits.setdefault(found, len(self.exits)): self.one}
