"""Puts ranked answers into words."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from hiptoss.analysis.ranking import Ranked
from hiptoss.analysis.smart.tactic import Reason
from hiptoss.analysis.tactics import Pick
from hiptoss.core.errors import listed
from hiptoss.core.machine import Action, ReplyChoice
from hiptoss.table.display import menu
from hiptoss.table.state import State

_Z = 1.959964  # 95% of a normal distribution is within this many deviations
_CLOSE = 0.005  # exact chances this near each other are too close to call
_CLOSE_SHARE = 0.08  # and so are scores that differ by this share of the best one
_REASONS: dict[Reason, str] = {
    "knockout": "{chance} to drop {target}",
    "damage": "wears {target} down",
    "capture": "works toward taking {target} out of the fight",
    "hinders": "keeps {target} from doing harm",
    "exposes": "opens {target} to allies",
    "heals": "mends {target}",
    "revives": "may bring {target} back into the fight",
    "strengthens": "pays off in the blows to come",
    "defends": "takes the least for what it deals",
    "none": "",
}


class _HintTuple(NamedTuple):
    answer: str  # as it would be typed
    name: str  # as a person would say it
    chance: float  # to win, a stalemate counting half
    trials: int  # the fights that an estimate rests on; 0 if the chance is exact


class Hint(_HintTuple):
    """This is a ranked answer. Programs unpack it into four, so whatever else it says is an attribute."""

    why: str = ""  # in a few words
    close: bool = False  # it is the best answer, or too near that to call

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


def doubt(hints: Sequence[Hint]) -> str:
    """Returns the caution that goes with these hints, if there is any."""
    close = sum(hint.close for hint in hints)
    cautions = [f"The first {close} are too close to call."] * (close > 1)
    if not hints[0].exact:
        low, high = hints[0].interval
        cautions.append(
            f"The order is the smart tactic's. The chance is from {hints[0].trials:,} fights played out, "
            f"and may be anywhere from {low:.0%} to {high:.0%}."
        )
    return " ".join(cautions)


def hints(state: State, ranked: Sequence[Ranked]) -> list[Hint]:
    """Words each answer. A lock that is as good on either arm is listed once."""
    found: dict[tuple[Pick, float], list[Ranked]] = {}
    for each in ranked:
        either = each.pick._replace(arm=None) if isinstance(each.pick, Action) else each.pick
        found.setdefault((either, round(each.chance, 10)), []).append(each)
    worded = []
    for (either, _), (one, *more) in found.items():
        hint = Hint(*_worded(state, either if more else one.pick), one.chance, one.trials)
        hint.why, hint.close = _why(state, one), _is_close(one, ranked[0])
        worded.append(hint)
    return worded


def _is_close(one: Ranked, best: Ranked) -> bool:
    if one.trials and one.appraisal and best.appraisal:
        return best.appraisal.score - one.appraisal.score <= _CLOSE_SHARE * abs(best.appraisal.score)
    return best.chance - one.chance <= _CLOSE


def _why(state: State, ranked: Ranked) -> str:
    if not (appraisal := ranked.appraisal):
        return ""
    targets = ranked.pick.targets if isinstance(ranked.pick, Action) else ()
    names = [state.rules.names[target] for target in targets]
    if len(names) > 1:
        return f"reaches {len(names)} at once"
    return _REASONS[appraisal.reason].format(
        chance=f"{appraisal.knockout:.0%}", target=names[0] if names else "them"
    )


def _worded(state: State, pick: Pick) -> tuple[str, str]:
    """Returns an answer as it is typed, and as a person would say it."""
    question, rules = state.question, state.rules
    if not isinstance(pick, Action):
        assert isinstance(question, ReplyChoice)
        return pick, next(option.name for option in question.options if option.reply == pick)
    answer, name = pick.move, rules.book.moves[pick.move].name
    special, targets = menu.is_special(state, pick), [rules.names[each] for each in pick.targets]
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
    return f"{answer} using {pick.using}" if pick.using and not special else answer, name
