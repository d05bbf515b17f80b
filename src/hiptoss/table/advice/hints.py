"""Puts ranked answers into words."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from hiptoss.analysis.ranking import TRIAL_TACTIC, Ranked
from hiptoss.analysis.tactics import Pick
from hiptoss.core.errors import listed
from hiptoss.core.machine import Action, ReplyChoice
from hiptoss.table.state import State

_Z = 1.959964  # 95% of a normal distribution is within this many deviations


class Hint(NamedTuple):
    answer: str  # as it would be typed
    name: str  # as a person would say it
    chance: float  # to win, a stalemate counting half
    trials: int  # the fights that an estimate rests on; 0 if the chance is exact

    @property
    def exact(self) -> bool:
        return not self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """The chance lies within this 95 times in 100."""
        return interval(self.chance, self.trials) if self.trials else (self.chance, self.chance)


def interval(share: float, trials: int) -> tuple[float, float]:
    """Returns the Wilson score interval at 95%, which stays sound near 0 and 1."""
    weight = _Z * _Z / trials
    middle = (share + weight / 2) / (1 + weight)
    spread = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
    return max(0.0, min(share, middle - spread)), min(1.0, max(share, middle + spread))


def doubt(hint: Hint) -> str:
    """Returns the caution that goes with an estimate."""
    if hint.exact:
        return ""
    return (
        f"From {hint.trials:,} trials of each answer, in which everyone then fights with "
        f"{TRIAL_TACTIC} tactics. Where chances are close, the order may be luck."
    )


def hints(state: State, ranked: Sequence[Ranked]) -> list[Hint]:
    """Words each answer. A lock that is as good on either arm is listed once."""
    found: dict[tuple[Pick, float], list[Ranked]] = {}
    for each in ranked:
        either = each.pick._replace(arm=None) if isinstance(each.pick, Action) else each.pick
        found.setdefault((either, round(each.chance, 10)), []).append(each)
    return [
        Hint(*_worded(state, either if len(alike) > 1 else alike[0].pick), alike[0].chance, alike[0].trials)
        for (either, _), alike in found.items()
    ]


def _worded(state: State, pick: Pick) -> tuple[str, str]:
    question, rules = state.question, state.rules
    if not isinstance(pick, Action):
        assert isinstance(question, ReplyChoice)
        return pick, next(option.name for option in question.options if option.reply == pick)
    answer, name = pick.move, rules.book.moves[pick.move].name
    special, targets = (
        rules.book.moves[pick.move].procedure == "action",
        [rules.names[each] for each in pick.targets],
    )
    if special and pick.using:
        answer, name = f"{answer} {pick.using} on", pick.using
    elif pick.using:
        name += f" ({pick.using})"
    if targets:
        answer += f" {', '.join(targets)}"
        if special or sum(not status.out for status in state.board.fighters) > 2:
            name += f" on {listed(targets)}"
    if pick.arm:
        answer, name = f"{answer} {pick.arm}", f"{name} ({pick.arm} arm)"
    if allies := [rules.names[ally] for ally in pick.allies]:
        answer += f" with {', '.join(allies)}"
        name += f", with {listed(allies) if len(allies) < 3 else f'all {len(allies)}'}"
    return answer + f" using {pick.using}" * bool(pick.using and not special), name
