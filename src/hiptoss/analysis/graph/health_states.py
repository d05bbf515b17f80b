"""This module numbers each fighter's states of health. Damage only lowers the index, and at 0 he is out."""

from collections.abc import Sequence
from itertools import accumulate

from hiptoss.analysis.graph.flat_graph import floats, ints, offsets
from hiptoss.analysis.kernels.graph import DamageTables
from hiptoss.core.dice import Dice, Distribution
from hiptoss.core.errors import TooLargeError
from hiptoss.core.machine import Health, HealthModel
from hiptoss.core.rolls import Damage

MAX_HEALTH_STATES = 5000  # where there is more than one pool

# Besides its amount, a health model can tell only whether damage is critical.
_HITS = (Damage(0, 0, Dice()), Damage(0, 0, Dice(), critical=True))


class HealthStates:
    """With one pool the index is the hit points. With more, the health model says where each hit leads."""

    def __init__(self, model: HealthModel, top: Health | None) -> None:
        """`top` is None for whoever is not in the fight."""
        self._model = model
        self.healths: list[Health] = []  # from index 1 up; empty with one pool
        if top and model.pools > 1:
            self.healths = sorted(
                self._reachable(top._replace(nonlethal=0)), key=lambda each: (model.endurance(each), each)
            )
        self._indices = {health: index for index, health in enumerate(self.healths, 1)}
        self.top = len(self.healths) or (model.endurance(top) if top else 0)

    def index(self, health: Health) -> int | None:
        """Returns None for a health that damage cannot have led to."""
        if self._model.is_out(health) or not self.top:
            return 0
        if self.healths:
            return self._indices.get(health._replace(nonlethal=0))
        return index if (index := self._model.endurance(health)) <= self.top else None

    def endurances(self) -> Sequence[int]:
        """Returns the endurance at each index from 0."""
        return [0, *map(self._model.endurance, self.healths)] if self.healths else range(self.top + 1)

    def next_indices(self, most: int) -> list[int]:
        """Lists where each amount up to `most` leads from each index, for each of the `_HITS`."""
        hits = [(amount, hit) for hit in _HITS for amount in range(most + 1)]
        found = [
            self._indices.get(self._model.harmed(health, *hit), 0) for health in self.healths for hit in hits
        ]
        return [0] * len(hits) + found

    def _reachable(self, top: Health) -> set[Health]:
        found, waiting = {top}, [top]
        while waiting:
            health = waiting.pop()
            for after in (self._model.harmed(health, 1, hit) for hit in _HITS):
                if after not in found and not self._model.is_out(after):
                    found.add(after)
                    waiting.append(after)
            if len(found) > MAX_HEALTH_STATES:
                raise TooLargeError(f"a fighter can lose his points in more than {MAX_HEALTH_STATES:,} ways")
        return found


def damage_tables(
    distributions: Sequence[tuple[Distribution, bool]], fighters: Sequence[HealthStates]
) -> DamageTables:
    endurances = [states.endurances() for states in fighters]
    enough = max(1, *(each[-1] for each in endurances))  # that or more is one amount: it puts anyone out
    chances = [_chances(amounts, enough) for amounts, _ in distributions]
    amounts = max(map(len, chances), default=1) if any(states.healths for states in fighters) else 0
    return DamageTables(
        fighters=len(fighters),
        first_amount=offsets(chances),
        chance=floats(chance for each in chances for chance in each),
        at_least=floats(tail for each in chances for tail in reversed(list(accumulate(reversed(each))))),
        columns=len(_HITS) * amounts,
        first_column=ints(critical * amounts for _, critical in distributions),
        first_row=offsets(endurances),
        next_index=ints(
            index for states in fighters if amounts for index in states.next_indices(amounts - 1)
        ),
        endurance=ints(endurance for each in endurances for endurance in each),
    )


def _chances(amounts: Distribution, most: int) -> list[float]:
    weights = [0] * amounts.lowest + list(amounts.weights)
    weights[most:] = [sum(weights[most:])] if len(weights) > most else []
    whole = amounts.ways
    return [weight / whole for weight in weights]
