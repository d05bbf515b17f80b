"""Each fighter's health as one number, his *rung*: damage only lowers it, and at 0 he is out."""

from hiptoss.core.dice import Dice
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Health, HealthModel
from hiptoss.core.rolls import Damage

MAX_RUNGS = 5000  # where there is more than one pool

# All that a health model can tell apart in a blow, but for its amount.
BLOWS = (Damage(0, 0, Dice()), Damage(0, 0, Dice(), critical=True))


class HealthStates:
    """With one pool a rung is a hit point. With more, the health model is asked where each blow leads."""

    def __init__(self, model: HealthModel, top: Health | None) -> None:
        """`top` is None for whoever is not in the fight."""
        self._model = model
        self.healths: list[Health] = []  # from rung 1 up; empty with one pool
        if top and model.pools > 1:
            self.healths = sorted(
                self._below(top._replace(nonlethal=0)), key=lambda each: (model.endurance(each), each)
            )
        self._rungs = {health: rung for rung, health in enumerate(self.healths, 1)}
        self.top = len(self.healths) or (model.endurance(top) if top else 0)

    def rung(self, health: Health) -> int | None:
        """None for a health that damage cannot have led to."""
        if self._model.is_out(health) or not self.top:
            return 0
        if self.healths:
            return self._rungs.get(health._replace(nonlethal=0))
        return rung if (rung := self._model.endurance(health)) <= self.top else None

    def heights(self) -> list[int]:
        """The endurance at each rung from 0."""
        return [0, *map(self._model.endurance, self.healths)]

    def falls(self, most: int) -> list[list[int]]:
        """For each rung from 0: where each amount up to `most` leads, for each of the `BLOWS` in turn."""
        blows = [(amount, blow) for blow in BLOWS for amount in range(most + 1)]
        found = [
            [self._rungs.get(self._model.harmed(health, *blow), 0) for blow in blows]
            for health in self.healths
        ]
        return [[0] * len(blows), *found]

    def _below(self, top: Health) -> set[Health]:
        found, waiting = {top}, [top]
        while waiting:
            health = waiting.pop()
            for after in (self._model.harmed(health, 1, blow) for blow in BLOWS):
                if after not in found and not self._model.is_out(after):
                    found.add(after)
                    waiting.append(after)
            if len(found) > MAX_RUNGS:
                raise TooLargeError(f"a fighter's points can be spent in more than {MAX_RUNGS:,} ways")
        return found
