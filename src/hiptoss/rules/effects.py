"""What a move leaves behind: a list of changes from a closed vocabulary, laid on the board in order."""

from typing import Any, NamedTuple

from hiptoss.core.events import Stepped
from hiptoss.core.machine import Action
from hiptoss.rules.board import CALM_TURNS, Hold
from hiptoss.rules.board_builder import BoardBuilder


class Change(NamedTuple):
    effect: str
    by: int
    on: int
    detail: Any = None


class Intent(NamedTuple):
    """A move under way. Most take one scene; some have further phases, each with a scene of its own."""

    actor: int
    action: Action
    phase: str = ""


class Aftermath(NamedTuple):
    """The result of a scene. Moves that end alike have equal aftermaths, which a search can merge."""

    changes: tuple[Change, ...] = ()
    landed: bool = False
    then: Intent | None = None  # the move goes on, unless a party to it is out
    otherwise: tuple[Change, ...] = ()  # if one is
    spends: bool = True

    def after(self, *changes: Change) -> "Aftermath":
        return Aftermath(changes + self.changes, *self[1:])

    def before(self, *changes: Change) -> "Aftermath":
        return Aftermath(self.changes + changes, *self[1:])


def apply(builder: BoardBuilder, change: Change) -> None:
    effect, by, on, detail = change
    if builder[on].out:
        return
    match effect:
        # The rulebook's effects.
        case "prone":
            builder.knock_prone(on, rises=detail is True)
        case "hold":
            builder.take_hold((detail[0],), name=detail[1])
        case "sleep":
            builder.fall_asleep(on, detail)
        case "hurt-arm":
            builder.hurt_arm(on, detail)
        case "grapple":
            builder.start_grapple(by, on)
        case "end-grapple":
            builder.end_grapple(on)
        case "pin":
            builder.pin(on, by)
        case "escape":
            _escape(builder, by)
        case "step":
            builder.log.append(Stepped(by))
        case "calm":
            builder.set(by, calm=CALM_TURNS + 1)
        case "pile-on":
            pile_on(builder, detail, on)
        case "let-go":
            _let_go(builder, by)
        case "end-turn":
            builder.end_turn()
        # The procedures' own.
        case "hurt":
            builder.wake(on)
        case "out":
            builder.go_out(on)
        case "lose-hold":
            builder.let_go(on)
        case "replied":
            builder.set(on, replies_made=builder[on].replies_made + 1)
        case "mark":
            builder.set(on, **{detail: True})
        case _:
            raise AssertionError(effect)


def pile_on(builder: BoardBuilder, holders: tuple[int, ...], victim: int) -> None:
    builder.end_grapple(victim)
    # Letting go and grabbing again must not keep him from ever acting.
    if not builder.board.holders_of(victim) and not builder[victim].was_let_go:
        builder.set(victim, newly_held=True)
    builder.take_hold(tuple(Hold(holder, victim) for holder in holders))


def _let_go(builder: BoardBuilder, holder: int) -> None:
    if hold := builder.board.hold_by(holder):
        builder.set(hold.victim, was_let_go=True)
        builder.let_go(holder)


def _escape(builder: BoardBuilder, fighter: int) -> None:
    if builder[fighter].pinned:
        builder.unpin(fighter)
    else:
        builder.end_grapple(fighter)
        builder.free(fighter)
