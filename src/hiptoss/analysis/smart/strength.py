"""This evaluation says what each fighter, and each of his hit points, is worth to his side.

A side's strength is the damage that it deals before it falls, as in Lanchester's square law, if the enemy
takes its members in the best order. That order is by damage dealt for each point of toughness (Smith's rule).
A move is good by what it adds to one side's strength and takes from the other's.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from hiptoss.analysis.smart.previews import Previews, Skirmish

# At 0 a side plays for the difference of the strengths. At 1 it plays for their ratio, and the weaker stalls.
_OWN_SCALE = 0.3
CAN_ACT = 2  # the `readiness` of a fighter whom nothing keeps from his turn

_LEAST = 0.05  # nobody is quite harmless, or quite out of reach
_WHILE_UNABLE = 0.4  # the share of his damage that counts while a fighter cannot act
_ROUNDS_OF_A_FIGHT = 3  # over which an action that runs out is spread
_OVERKILL = 0.5  # the last blow wastes about this much of a round's damage


class Threat(NamedTuple):
    """These figures of a fighter hold for the whole fight."""

    damage: float  # in a round, against the average enemy
    toughness: float  # what one of his hit points is worth, for how hard he is to hurt
    overkill: float  # hit points that are wasted on him


def threats(previews: Previews, sides: Sequence[str]) -> list[Threat]:
    """Returns each fighter's threat, and tells the previews what their lookaheads need of it."""
    kinds = previews.skirmishes.kinds
    enemies = {kind: [kinds[f] for f, side in enumerate(sides) if side != sides[kind]] for kind in set(kinds)}
    per_round = {
        (kind, other): _damage_per_round(previews.meeting(kind, other), len(others))
        for kind, others in enemies.items()
        for other in set(others)
    }
    damage = {
        kind: max(_LEAST, fmean(per_round[kind, e] for e in others)) for kind, others in enemies.items()
    }
    found = {}
    for kind, others in enemies.items():
        taken = max(_LEAST, fmean(per_round[other, kind] for other in others))
        blow = fmean(previews.meeting(other, kind).best_damage for other in others)
        found[kind] = Threat(damage[kind], fmean(damage[other] for other in others) / taken, _OVERKILL * blow)
        previews.champion_against[kind] = max(
            others, key=lambda other: (per_round[other, kind], damage[other])
        )
    for kind, threat in found.items():
        allies = sum(found[kinds[f]].damage for f, side in enumerate(sides) if side == sides[kind])
        previews.worth_of_point[kind] = allies * threat.toughness
    return [found[kind] for kind in kinds]


def _damage_per_round(meeting: Skirmish, enemies: int) -> float:
    """Returns the damage of his usual attacks, and what his best special action adds to that."""
    usual = meeting.best_damage + meeting.later_damage
    extras = [0.0]
    for move, option in meeting.options.items():
        if option.targets and (option.max_targets > 1 or option.uses_left or option.free):
            damage = meeting.mean_damage(move) * min(option.max_targets, enemies)
            share = min(1.0, (option.uses_left or _ROUNDS_OF_A_FIGHT) / _ROUNDS_OF_A_FIGHT)
            extras.append((damage - usual * (not option.free)) * share)
    return usual + max(extras)


class Worth:
    """These are shares of a side's strength, as the fight stands. All enemies of `side` count as one side."""

    def __init__(
        self,
        threats: Sequence[Threat],
        teams: dict[str, list[int]],
        side: str,
        points: Sequence[int],
        readiness: Sequence[int],
    ) -> None:
        self.of_point = [0.0] * len(threats)
        self.of_fighter = [0.0] * len(threats)
        self.damage = {}  # that each side deals in a round
        self.strength = {}
        for name, team in teams.items():
            members: list[tuple[float, int, int, float, float]] = []  # these sort by Smith's rule
            for fighter in team:
                if ready := readiness[fighter]:
                    damage, toughness, overkill = threats[fighter]
                    damage *= 1.0 if ready == CAN_ACT else _WHILE_UNABLE
                    lasts = (points[fighter] + overkill) * toughness
                    members.append((lasts / damage, len(members), fighter, damage, lasts))
            members.sort()
            # `still` is the damage of those who still stand, and `elapsed` how long the others have lasted.
            still = self.damage[name] = sum([member[3] for member in members])
            elapsed = strength = 0.0
            for _, _, fighter, damage, lasts in members:
                self.of_point[fighter] = still * threats[fighter].toughness
                self.of_fighter[fighter] = still * lasts + damage * elapsed
                elapsed, strength, still = elapsed + lasts, strength + still * lasts, still - damage
            self.strength[name] = strength
        ours = self.strength[side]
        theirs = sum(self.strength.values()) - ours
        self.our_scale: float
        self.our_scale, their_scale = (
            each**_OWN_SCALE * fmean((ours, theirs)) ** (1 - _OWN_SCALE) for each in (ours, theirs)
        )
        for name, team in teams.items():
            whole = (self.our_scale if name == side else their_scale) or 1.0
            for fighter in team:
                self.of_point[fighter] /= whole
                self.of_fighter[fighter] /= whole
