"""The tactic `smart` weighs each legal move by its preview and everyone's hit points."""

from bisect import bisect
from collections.abc import Hashable, Iterator, Sequence
from math import ceil
from random import Random
from typing import Any, Literal, NamedTuple

from hiptoss.analysis import tactics
from hiptoss.analysis.smart.move_results import move_results
from hiptoss.analysis.smart.previews import Preview, Previews, Skirmish
from hiptoss.analysis.smart.strength import CAN_ACT, Worth, threats
from hiptoss.analysis.tactics import Pick
from hiptoss.core.machine import Action, Health, Machine, MoveChoice, MoveOption, Position, ReplyChoice

_FEW_FIGHTERS = 4  # so few that a deeper lookahead is affordable
# A skirmish may last under 1.7 rounds, under 3.5, or longer. With few discounts, searches can be shared.
_ROUNDS_FOR_DISCOUNTS, _DISCOUNTS = (1.7, 3.5), (0.25, 0.6, 0.85)
_LOST_IN_A_GRAPPLE = 0.75  # of his usual damage, for judging how long the grapple may last
_MAX_PILES = 5  # that a mob thinks of splitting into
_SLEEP = 0.6  # what sleep is worth as a share of a knockout, unless it wins the fight
_ALLIES_FOLLOW_UP = 0.8  # how many rounds of the allies' damage meet a target whom a move has exposed
_KEPT_FOR_LATER = 0.4  # what it costs to spend healing that runs out, as a share of its full worth
_MAX_REPLIES_KEPT = 20_000

Reason = Literal[
    "knockout",
    "damage",
    "capture",
    "hinders",
    "exposes",
    "heals",
    "revives",
    "strengthens",
    "defends",
    "none",
]


class Appraisal(NamedTuple):
    """This is what a move or a reply adds to the logarithm of the ratio of the sides' strengths."""

    score: float
    pick: Pick
    reason: Reason = "none"  # the largest part of the score
    knockout: float = 0.0  # the chance that it puts its first target out


class Smart:
    """This is the tactic for one list of fighters. It keeps what it learns of their moves."""

    def __init__(self, machine: Machine, position: Position, healths: Sequence[Health]) -> None:
        self.machine = machine
        whole = [machine.health.endurance(machine.health.whole(health)) for health in healths]
        self.previews = Previews(machine, position.board, whole, in_depth=len(whole) <= _FEW_FIGHTERS)
        self.threats = threats(self.previews, machine.sides)
        self.teams: dict[str, list[int]] = {}
        for fighter in sorted(range(len(whole)), key=machine.names.__getitem__):  # not by listed order
            self.teams.setdefault(machine.sides[fighter], []).append(fighter)
        self._replies: dict[Hashable, dict[str, Preview]] = {}

    def __call__(self, position: Position, healths: Sequence[Health], round_: int, random: Random) -> Pick:
        question = position.scene.ask()
        if (
            isinstance(question, MoveChoice)
            and len(question.options) < 3  # with more, there is always a choice
            and len(tries := tactics.tries(question)) == 1
        ):
            return tries[0]
        return self.ranked(position, healths)[0].pick

    def ranked(self, position: Position, healths: Sequence[Health]) -> list[Appraisal]:
        """Returns the answers to the pending move or reply, best first."""
        question = position.scene.ask()
        assert isinstance(question, MoveChoice | ReplyChoice)
        if isinstance(question, MoveChoice):
            found = _Decision(self, position.board, healths, question.fighter).moves(question)
        else:
            decision = _Decision(self, position.board, healths, question.attacker)
            found = [
                Appraisal(-decision.on_enemy(preview, question.fighter, 1)[0], reply, "defends")
                for reply, preview in self._reply_previews(position, question).items()
            ]
        return sorted(found, key=lambda each: -each.score)

    def _reply_previews(self, position: Position, question: ReplyChoice) -> dict[str, Preview]:
        """Previews the attack under each reply, with its results moved into the two fighters' skirmish."""
        board, scene = position
        skirmishes, pair = self.previews.skirmishes, (question.attacker, question.fighter)
        fighters = tuple(
            dict.fromkeys((*pair, *(f for each in pair for f in skirmishes.tied_to(board, each))))
        )
        key = skirmishes.key(skirmishes.kinds, board, fighters)
        if (found := self._replies.get((scene, key))) is None:
            if len(self._replies) > _MAX_REPLIES_KEPT:
                self._replies.clear()
            skirmish, found = self.previews.skirmish(key, 1), {}
            for option in question.options:
                results = [
                    result._replace(
                        board=skirmishes.set_up(skirmishes.key(skirmishes.kinds, result.board, fighters))[1],
                        damage=tuple(
                            (fighters.index(who), dealt, mean) for who, dealt, mean in result.damage
                        ),
                    )
                    for result in move_results(self.machine, board, scene.answer(option.reply, []))
                ]
                found[option.reply] = Preview(skirmish, results, free=False)
            self._replies[scene, key] = found
        return found


class _Decision:
    """This weighs the moves of one fighter at one moment."""

    def __init__(self, smart: Smart, board: Any, healths: Sequence[Health], actor: int) -> None:
        self.smart, self.board, self.healths, self.actor = smart, board, healths, actor
        self.skirmishes, self.sides = smart.previews.skirmishes, smart.machine.sides
        self.side = self.sides[actor]
        self.points = list(map(smart.machine.health.endurance, healths))
        self.readiness = self.skirmishes.readiness(board)
        self.worth = Worth(smart.threats, smart.teams, self.side, self.points, self.readiness)
        self.our_damage = self.worth.damage[self.side]
        self.their_damage = sum(self.worth.damage.values()) - self.our_damage
        self._ties = self.skirmishes.tied_to(board, actor)
        self._known: dict[int, Skirmish] = {}

    def moves(self, question: MoveChoice) -> list[Appraisal]:
        """A free move that does any good comes first, as it costs none of the others."""
        found, free = list[Appraisal](), list[Appraisal]()
        for option in question.options:
            if not option.idle:
                (free if option.free else found).extend(self._appraised(option))
        solo = max([each.score for each in found], default=0.0)
        for option in question.options:
            if option.allies:
                found += self._piles(option, max(0.0, solo))
            elif option.idle and (question.attack or not found):
                found.append(Appraisal(0.0, Action(option.move)))
        best = max(each.score for each in found)
        return found + [each._replace(score=best + each.score - 1e-9) for each in free]

    def _appraised(self, option: MoveOption) -> list[Appraisal]:
        """Appraises one move at each of its targets, with no ally joining."""
        move, found = (option.move, option.using), []
        for target in option.targets or (self.actor,):
            skirmish = self._known.get(target) or self._known.setdefault(target, self._skirmish(target))
            if preview := skirmish.preview(move):
                if self.sides[target] != self.side:
                    score, reason, knockout = self.on_enemy(preview, target, 1)
                else:
                    score, reason, knockout = self._on_friend(preview, target, option)
                action = Action(option.move, target if option.targets else None, using=option.using)
                found.append((Appraisal(score, action, reason, knockout), preview, target))
        if option.max_targets > 1 and found:
            found = self._together(found, option)
        of_point = self.worth.of_point
        return [
            each._replace(score=each.score - preview.forgone * of_point[target]) if preview.forgone else each
            for each, preview, target in found
        ]

    def _together(
        self, found: list[tuple[Appraisal, Preview, int]], option: MoveOption
    ) -> list[tuple[Appraisal, Preview, int]]:
        """Aims one action at as many as it does good on."""
        (first, preview, target), *rest = sorted(found, key=lambda each: -each[0].score)[: option.max_targets]
        more = [each for each in rest if each[0].score > 0]
        targets = sorted([target, *(each[2] for each in more)])
        action = Action(option.move, targets[0], using=option.using, also=tuple(targets[1:]))
        score = first.score + sum(each[0].score for each in more)
        return [(first._replace(score=score, pick=action), preview, target)]

    def _piles(self, option: MoveOption, solo: float) -> Iterator[Appraisal]:
        """Scores each size of pile by what one ally gains, if the whole mob splits into such piles."""
        smart, free = self.smart, len(option.allies) + 1
        allies = sorted(
            option.allies, key=lambda ally: (smart.threats[ally].damage, smart.machine.names[ally])
        )
        sizes = {ceil(free / piles) for piles in range(1, min(len(option.targets), _MAX_PILES) + 1)}
        for size in sorted((sizes | {2}) - {1}):
            piles, joining = min(len(option.targets), free // size), tuple(allies[: size - 1])
            for target in option.targets:
                if preview := self._skirmish(target, joining).preview((option.move, option.using)):
                    score, reason, _ = self.on_enemy(preview, target, size)
                    each = (piles * score + (free - piles * size) * solo) / free
                    yield Appraisal(each, Action(option.move, target, allies=tuple(sorted(joining))), reason)

    def _skirmish(self, target: int, joining: tuple[int, ...] = ()) -> Skirmish:
        """Returns the skirmish of the actor, those who join him, the target, and all who hold any of them."""
        skirmishes, previews = self.skirmishes, self.smart.previews
        fighters = (self.actor, *joining, *self._ties[1:])
        if target not in fighters:
            ties = skirmishes.tied_to(self.board, target)
            # Where he is one of many holders, two of them stand for all.
            fighters += (
                (*ties[:2], ties[-1]) if len(ties) > 3 and self.sides[ties[1]] == self.sides[target] else ties
            )
        if self.sides[target] == self.side and all(self.sides[each] == self.side for each in fighters):
            fighters += (~previews.champion_against[skirmishes.kinds[target]],)
        key = skirmishes.key(skirmishes.kinds, self.board, fighters, len(joining))
        return previews.skirmish(key, fighters.index(target))

    def on_enemy(self, preview: Preview, target: int, group: int) -> tuple[float, Reason, float]:
        """Returns a move's score, the chief reason for it, and the chance that it puts the target out."""
        worth, actor, points = self.worth, self.actor, self.points
        knockout, short = preview.to_target.against(points[target])
        by_knockout, by_damage = knockout * worth.of_fighter[target], short * worth.of_point[target]
        score = by_knockout + by_damage
        reason: Reason = "knockout" if by_knockout > by_damage else "damage" if by_damage else "none"
        if preview.to_actor.mean:
            score -= self._harm(preview, actor)
        if not preview.changes:
            return score, reason, knockout
        after = preview.aftereffects(self._discount(target, group))
        dealt, taken, captures, sleeps, losses = after.prospects
        if sleeps and sum(self.readiness[f] > 0 for f in self.smart.teams[self.sides[target]]) > 1:
            sleeps *= _SLEEP
        parts: dict[Reason, float] = {
            "damage": min(dealt, points[target]) * worth.of_point[target],
            "capture": (captures + sleeps) * worth.of_fighter[target],
            "hinders": -taken * self._worth_of_harm(actor) - losses * worth.of_fighter[actor],
            "exposes": self._exposure(after.target_exposed, target, actor)
            - self._exposure(after.actor_exposed, actor, target),
        }
        chief = max(parts, key=parts.__getitem__)
        return (
            score + (1 - knockout) * sum(parts.values()),
            chief if parts[chief] > max(0.0, score) else reason,
            knockout,
        )

    def _on_friend(self, preview: Preview, target: int, option: MoveOption) -> tuple[float, Reason, float]:
        health, worth = self.healths[target], self.worth
        if not self.readiness[target]:
            return self._revival(preview, target), "revives", 0.0
        score = -self._harm(preview, target) if preview.to_target.mean else 0.0
        reason: Reason = "strengthens"
        if healing := preview.healing.mean:
            model = self.smart.machine.health
            missing = model.endurance(model.whole(health)) - self.points[target]
            enough, short = preview.healing.against(missing)
            kept = _KEPT_FOR_LATER * healing * (option.uses_left is not None)
            score, reason = score + (enough * missing + short - kept) * worth.of_point[target], "heals"
        if preview.changes:
            enemy = max(
                (f for f, side in enumerate(self.sides) if side != self.side), key=worth.of_point.__getitem__
            )
            dealt, taken, captures, sleeps, losses = preview.aftereffects(self._discount(enemy, 0)).prospects
            score += dealt * worth.of_point[enemy] - taken * worth.of_point[target]
            gained = (captures + _SLEEP * sleeps) * worth.of_fighter[enemy]
            score += gained - losses * worth.of_fighter[target]
        return score, reason, 0.0

    def _revival(self, preview: Preview, target: int) -> float:
        """Returns the chance that healing brings a friend back, times what he would then be worth."""
        smart, model = self.smart, self.smart.machine.health
        points, readiness = list(self.points), list(self.readiness)
        points[target] = model.endurance(model.healed(self.healths[target], round(preview.healing.mean)))
        readiness[target] = CAN_ACT
        back = preview.healing.against(1 - self.healths[target].hp)[0]
        return back * Worth(smart.threats, smart.teams, self.side, points, readiness).of_fighter[target]

    def _harm(self, preview: Preview, friend: int) -> float:
        amounts = preview.to_actor if friend == self.actor else preview.to_target
        out, short = amounts.against(self.points[friend])
        return out * self.worth.of_fighter[friend] + short * self.worth.of_point[friend]

    def _worth_of_harm(self, friend: int) -> float:
        """An enemy who is kept from hurting him is kept from hurting the side where that costs most."""
        return self.our_damage * self.smart.threats[friend].toughness / self.worth.our_scale

    def _exposure(self, more: float, victim: int, dealer: int) -> float:
        """Returns what it is worth that the dealer's allies deal this share `more` to the victim."""
        damage = self.our_damage if self.sides[dealer] == self.side else self.their_damage
        threats = self.smart.threats
        others = max(0.0, damage - threats[dealer].damage) / threats[victim].toughness
        return _ALLIES_FOLLOW_UP * more * min(others, self.points[victim]) * self.worth.of_point[victim]

    def _discount(self, enemy: int, group: int) -> float:
        """Returns the chance that the skirmish of this enemy and `group` of ours goes on for another round.

        With a `group` of 0, it is the chance that the whole fight does.
        """
        points, worth = self.points, self.worth
        if group:
            actor, foe = self.smart.threats[self.actor], self.smart.threats[enemy]
            hampered = actor.damage * _LOST_IN_A_GRAPPLE * (len(self._ties) > 1)
            he_lasts = (points[enemy] + foe.overkill) * foe.toughness / (self.our_damage - hampered)
            we_last = (points[self.actor] + actor.overkill) * actor.toughness * group / foe.damage
            rounds = min(he_lasts, we_last)
        else:
            rounds = min(sum(worth.strength.values()) - worth.strength[self.side], worth.strength[self.side])
            rounds *= 2 / (self.our_damage * self.their_damage)
        return _DISCOUNTS[bisect(_ROUNDS_FOR_DISCOUNTS, rounds)]
