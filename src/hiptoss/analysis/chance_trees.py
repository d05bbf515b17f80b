"""A chance tree is a scene with every branch walked: chance, then a choice, then chance again."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar, cast

from hiptoss.core.dice import Distribution
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Harm, Healing, Outcome, Recovery, ReplyChoice, Scene
from hiptoss.core.rolls import Damage, Roll

Chance = TypeVar("Chance", float, Fraction)


class Leaf(NamedTuple):
    """A leaf is one way that a scene ends. With damage, `outcome` is for a victim who stays in the fight."""

    outcome: Outcome
    damage: Damage | None = None
    if_out: Outcome | None = None
    amounts: Distribution = Distribution(0)  # that the damage may come to, at this leaf
    healing: Healing | None = None  # `outcome` is then for one who is above 0 after it


class Branch(NamedTuple, Generic[Chance]):
    chance: Chance
    choice: Scene | None  # where the reply is picked
    options: dict[str, dict[int, Chance]]  # for each reply (or "" with no choice), the chance of each leaf


class ChanceTree(NamedTuple, Generic[Chance]):
    branches: tuple[Branch[Chance], ...]
    leaves: tuple[Leaf, ...]


class TooManyPositionsError(TooLargeError):
    """A search has spent its budget."""


class Budget:
    """A budget says how many steps of the machine a search may take."""

    def __init__(self, steps: float = float("inf")) -> None:
        self.steps = steps
        self.spent = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self.steps:
            raise TooManyPositionsError("this fight can reach too many positions")


def chance_tree(
    scene: Scene, ratio: Callable[[int, int], Chance], budget: Budget | None = None, only: str | None = None
) -> ChanceTree[Chance]:
    """Walks a scene. `ratio` makes fractions or floats. With `only`, no other reply is followed."""
    walk = _TreeBuilder(ratio, budget or Budget())
    branches, unchosen = [], {}
    for stop, chance in walk.spread(scene).items():
        if isinstance(stop, _Choice):
            replies = [option.reply for option in stop.question.options if only in (None, option.reply)]
            options = {reply: walk.leaves_after(stop.scene.answer(reply, [])) for reply in replies}
            branches.append(Branch(chance, stop.scene, options))
        elif isinstance(stop, int):
            unchosen[stop] = chance
    if unchosen:
        branches.append(Branch(ratio(1, 1), None, {"": unchosen}))
    return ChanceTree(tuple(branches), tuple(walk.leaves))


class _Choice:
    def __init__(self, scene: Scene, question: ReplyChoice) -> None:
        self.scene = scene
        self.question = question


class _TreeBuilder(Generic[Chance]):
    def __init__(self, ratio: Callable[[int, int], Chance], budget: Budget) -> None:
        self.ratio: Callable[[int, int], Chance] = ratio
        self.one: Chance = ratio(1, 1)
        self.budget = budget
        self.leaves: dict[Leaf, int] = {}
        self._known: dict[Scene | Outcome, dict[Hashable, Chance]] = {}

    def leaves_after(self, scene: Scene | Outcome) -> dict[int, Chance]:
        spread = self.spread(scene)
        leaves = {stop: chance for stop, chance in spread.items() if isinstance(stop, int)}
        assert len(leaves) == len(spread), "a scene offers one choice at most"
        return leaves

    def spread(self, scene: Scene | Outcome) -> dict[Hashable, Chance]:
        """Returns the chance of each place where the dice stop: a leaf's number, or a choice."""
        if (found := self._known.get(scene)) is None:
            again = object()  # what a tie comes back to while this scene is still being walked
            self._known[scene] = {again: self.one}
            found = self._walk(scene)
            if tie := found.pop(again, None):
                found = {stop: chance / (1 - tie) for stop, chance in found.items()}
            self._known[scene] = found
        return found

    def _walk(self, scene: Scene | Outcome) -> dict[Hashable, Chance]:
        if isinstance(scene, Outcome):
            return self._leaf(Leaf(scene))
        question = scene.ask()
        if isinstance(question, Damage):
            return self._damage(scene, question)
        if isinstance(question, Healing):
            healed = cast(Outcome, scene.answer(Recovery.ABOVE_ZERO, []))
            return self._leaf(Leaf(healed, healing=question))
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

    def _damage(self, scene: Scene, damage: Damage) -> dict[Hashable, Chance]:
        """No damage at all is a leaf of its own only where something else then follows."""
        unhurt, hurt, out = (
            cast(Outcome, scene.answer(harm, [])) for harm in (Harm.NONE, Harm.HURT, Harm.OUT)
        )
        amounts = damage.distribution()
        if unhurt == hurt or amounts.lowest:
            return self._leaf(Leaf(hurt, damage, out, amounts))
        nothing, some = self.ratio(amounts.weights[0], amounts.ways), Distribution(1, amounts.weights[1:])
        found = dict.fromkeys(self._leaf(Leaf(unhurt)), nothing)
        if some.weights:
            found |= dict.fromkeys(self._leaf(Leaf(hurt, damage, out, some)), 1 - nothing)
        return found

    def _leaf(self, found: Leaf) -> dict[Hashable, Chance]:
        return {self.leaves.setdefault(found, len(self.leaves)): self.one}
