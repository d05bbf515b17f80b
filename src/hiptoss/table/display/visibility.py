"""Decides what a player may see and say. A player shares all that his side knows."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_type_hints

from msgspec.structs import astuple, replace

from hiptoss.core import events
from hiptoss.core.errors import IllegalAnswerError
from hiptoss.core.events import Event, Seen
from hiptoss.core.machine import Action, FightOver, MoveChoice
from hiptoss.core.rolls import Purpose, Roll, TargetNumber
from hiptoss.rules.board import Board, Status
from hiptoss.rules.machine import move_selection
from hiptoss.table import answers
from hiptoss.table.state import Asked, State

_RULINGS_ON_A_SHEET = ("edit", "modifier", "clear-modifiers", "temp", "temp-kept", "stays-dead", "raise")


class Visibility(NamedTuple):
    """This says whose numbers somebody may see (everyone's, one side's or nobody's), and whom not at all."""

    everything: bool = False
    side: str | None = None
    unseen: frozenset[int] = frozenset()

    def covers(self, side: str) -> bool:
        return self.everything or side == self.side


EVERYTHING = Visibility(everything=True)


def for_seat(state: State, fighter: int | None, *, revealed: bool = False) -> Visibility:
    """Returns what a fighter's seat may see, or the shared screen. The hidden see only themselves."""
    side = None if fighter is None else state.rules.sides[fighter]
    return Visibility(revealed, None if revealed else side, state.hidden - {fighter})


class SeenState(State, frozen=True):
    """This is the fight as if those in `hidden` had never joined it. It is only for showing."""

    @property
    def board(self) -> Board:
        return _board_without(super().board, self.hidden)

    @property
    def question(self) -> Asked:
        question = super().question
        if isinstance(question, MoveChoice) and not self.withheld:
            return move_selection(self.rules.context(self.board), question.fighter).choice
        return question

    @property
    def unseen(self) -> frozenset[int]:
        return self.hidden

    @property
    def withheld(self) -> bool:
        question = super().question
        return getattr(question, "fighter", None) in self.hidden or _is_masters_roll(question)

    def not_asked(self, what: str) -> IllegalAnswerError:
        return IllegalAnswerError("wait for the game master") if self.withheld else super().not_asked(what)

    def legal(self, action: Action) -> Action:
        if self.withheld:
            raise self.not_asked("a move")
        return super().legal(action)


def state_seen(state: State, visible: Visibility) -> State:
    """Returns the state that a viewer's lists, menus and refusals are to be made from."""
    if not visible.unseen and (visible.everything or not _is_masters_roll(state.question)):
        return state
    return SeenState(*astuple(replace(state, hidden=visible.unseen)))


def _is_masters_roll(roll: object) -> bool:
    return isinstance(roll, Roll | events.Rolled) and roll.purpose is Purpose.PLAIN


@lru_cache(maxsize=16)
def _board_without(board: Board, unseen: frozenset[int]) -> Board:
    turn = board.turn
    order, waiting = (
        tuple(each for each in listed if each not in unseen) for listed in (turn.order, turn.waiting)
    )
    return replace(
        board,
        fighters=tuple(Status("removed") if at in unseen else each for at, each in enumerate(board.fighters)),
        holds=tuple(hold for hold in board.holds if unseen.isdisjoint(hold[:2])),
        turn=replace(
            turn, order=order, waiting=waiting, active=None if turn.active in unseen else turn.active
        ),
    )


def may_give(state: State, fighter: int | None, answer: answers.Answer) -> bool:
    """A player answers for his own fighter, and may delay, or do something else that has no effects."""
    match answer:
        case answers.Act():
            return answer.fighter == fighter
        case answers.MoveAnswer() | answers.ReplyAnswer() | answers.DiceAnswer():
            return is_asked(state, fighter)
        case answers.Delay() | answers.Other(effects=()):
            return is_asked(state, fighter)
    return False


def is_asked(state: State, fighter: int | None) -> bool:
    question = state.question
    return (
        not isinstance(question, FightOver) and question.fighter == fighter and not _is_masters_roll(question)
    )


def rough_state(state: State, fighter: int) -> str:
    """Tells as much of his hit points as anyone can see."""
    model, health = state.rules.health, state.healths[fighter]
    hp, max_hp = model.endurance(health), model.endurance(model.whole(health))
    if state.board.fighters[fighter].out:
        return state.board.conditions(fighter)[0]
    return "unhurt" if hp == max_hp else "hurt" if 2 * hp > max_hp else "bloodied"


def roll_seen(roll: Roll, visible: Visibility, sides: Sequence[str]) -> Roll:
    """Hides from a side the number that its pending roll has to reach, unless that is known."""
    if not (against := roll.against):
        return roll
    known = visible.covers(sides[against.owner]) or _was_rolled(against)
    return roll if known and against.owner not in visible.unseen else roll._replace(against=None)


def events_seen(happened: Iterable[Event], visible: Visibility, sides: Sequence[str]) -> Iterator[Event]:
    """Builds each event anew from the fields that may be seen, and drops one with nothing left."""
    for event in happened:
        told = _event_without(event, visible.unseen) if visible.unseen else event
        if told and (seen := told if visible.everything else _event_seen(told, visible, sides)):
            yield seen


def _event_without(event: Event, unseen: frozenset[int]) -> Event | None:
    """Takes the hidden off an event's lists, and drops an event that is about one of them."""
    if isinstance(event, events.Moved) and event.target in unseen:
        first, *rest = [each for each in event.also if each not in unseen] or [event.target]
        event = event._replace(target=first, also=tuple(rest))
    if _is_masters_roll(event):  # it only borrows the number of whoever is up
        return event
    against = getattr(event, "against", None)
    about = {getattr(event, "fighter", None), getattr(event, "target", None), against and against.owner}
    if about & unseen:
        return None
    lists = {key: getattr(event, key) for key in events.FIGHTER_LISTS if getattr(event, key, ())}
    left: dict[str, Any] = {key: tuple(f for f in each if f not in unseen) for key, each in lists.items()}
    if any(not each and key not in ("allies", "also") for key, each in left.items()):
        return None
    return event._replace(**left)


def _event_seen(event: Event, visible: Visibility, sides: Sequence[str]) -> Event | None:
    if _is_masters_roll(event):
        return None
    fighter, against = getattr(event, "fighter", None), getattr(event, "against", None)
    own = fighter is not None and visible.covers(sides[fighter])
    own_number = against is not None and visible.covers(sides[against.owner])
    allowed = {
        Seen.EVERYONE: True,
        Seen.OWN_SIDE: own,
        Seen.BOTH_PARTIES: own or own_number,
        Seen.TARGET_OWNER: own_number or (own and against is not None and _was_rolled(against)),
        Seen.NOBODY: False,
    }
    kind: Any = type(event)
    seen: Event = kind(**{name: getattr(event, name) for name, who in _audiences(kind) if allowed[who]})
    match seen:
        case events.Ruled("hide"):
            return None
        case events.Ruled("temp" | "temp-kept") if own:
            return event
        case events.Became(condition="out") if not own:
            return seen._replace(how="")  # his fate tells how far below 0 he went
        case events.Ruled(what) if what in _RULINGS_ON_A_SHEET and not own:
            return None
        case events.Rolled(total=None, verdict=verdict) if not verdict:
            return None
    return seen


def _was_rolled(against: TargetNumber) -> bool:
    """The total of an attack or a check is known to whoever has to beat it. An AC is not."""
    return not against.label


@cache
def _audiences(kind: type) -> list[tuple[str, Seen]]:
    """Returns each field of a kind of event, with who may see it."""
    return [(name, hint.__metadata__[0]) for name, hint in get_type_hints(kind, include_extras=True).items()]
