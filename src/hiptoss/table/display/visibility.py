"""Decides what a player may see and say. A player shares all that his side knows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from hiptoss.core import events
from hiptoss.core.events import Event, Seen
from hiptoss.core.machine import FightOver
from hiptoss.core.rolls import Roll, TargetNumber
from hiptoss.table import answers
from hiptoss.table.state import State

_RULINGS_ON_A_SHEET = ("edit", "modifier", "clear-modifiers")


class Visibility(NamedTuple):
    """This says whose numbers somebody may see: everyone's, one side's, or nobody's."""

    everything: bool = False
    side: str | None = None

    def covers(self, side: str) -> bool:
        return self.everything or side == self.side


EVERYTHING = Visibility(everything=True)


def may_give(state: State, fighter: int | None, answer: answers.Answer) -> bool:
    """A player gives the move, reply or dice that his own fighter is asked for, and nothing else."""
    return is_asked(state, fighter) and isinstance(
        answer, answers.MoveAnswer | answers.ReplyAnswer | answers.DiceAnswer
    )


def is_asked(state: State, fighter: int | None) -> bool:
    question = state.question
    return not isinstance(question, FightOver) and question.fighter == fighter


def rough_state(state: State, fighter: int) -> str:
    """Tells as much of his hit points as anyone can see."""
    model, health = state.rules.health, state.healths[fighter]
    hp, max_hp = model.endurance(health), model.endurance(model.whole(health))
    if state.board.fighters[fighter].out:
        return "out"
    return "unhurt" if hp == max_hp else "hurt" if 2 * hp > max_hp else "bloodied"


def roll_seen(roll: Roll, visible: Visibility, sides: Sequence[str]) -> Roll:
    """Hides from a side the number that its pending roll has to reach, unless that is known."""
    hidden = roll.against and not (visible.covers(sides[roll.against.owner]) or _was_rolled(roll.against))
    return roll._replace(against=None) if hidden else roll


def events_seen(happened: Iterable[Event], visible: Visibility, sides: Sequence[str]) -> Iterator[Event]:
    """Builds each event anew from the fields that may be seen, and drops one with nothing left."""
    for event in happened:
        if seen := event if visible.everything else _event_seen(event, visible, sides):
            yield seen


def _event_seen(event: Event, visible: Visibility, sides: Sequence[str]) -> Event | None:
    fighter, mark = getattr(event, "fighter", None), getattr(event, "against", None)
    own = fighter is not None and visible.covers(sides[fighter])
    own_mark = mark is not None and visible.covers(sides[mark.owner])
    allowed = {
        Seen.EVERYONE: True,
        Seen.OWN_SIDE: own,
        Seen.BOTH_PARTIES: own or own_mark,
        Seen.TARGET_OWNER: own_mark or (own and mark is not None and _was_rolled(mark)),
        Seen.NOBODY: False,
    }
    kind: Any = type(event)
    seen: Event = kind(**{name: getattr(event, name) for name, who in _marks(kind) if allowed[who]})
    match seen:
        case events.Became(condition="out") if not own:
            return seen._replace(how="")  # his fate tells how far below 0 he went
        case events.Ruled(what) if what in _RULINGS_ON_A_SHEET and not own:
            return None
        case events.Rolled(total=None, verdict=verdict) if not verdict:
            return None
    return seen


def _was_rolled(mark: TargetNumber) -> bool:
    """The total of an attack or a check is known to whoever has to beat it. An AC is not."""
    return not mark.label


@cache
def _marks(kind: type) -> list[tuple[str, Seen]]:
    return [(name, hint.__metadata__[0]) for name, hint in get_type_hints(kind, include_extras=True).items()]
