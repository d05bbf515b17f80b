"""What a move leaves behind: a list of changes from a closed vocabulary, laid on the board in order."""

from typing import Any, NamedTuple

from hiptoss.core.events import Stepped
from hiptoss.core.machine import Action
from hiptoss.rules.board import CALM_TURNS, Hold
from hiptoss.rules.board_builder import Draft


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


def apply(draft: Draft, change: Change) -> None:
    effect, by, on, detail = change
    if draft[on].out:
        return
    match effect:
        # The rulebook's effects.
        case "prone":
            draft.knock_prone(on, rises=detail is True)
        case "hold":
            draft.take_hold((detail[0],), name=detail[1])
        case "sleep":
            draft.fall_asleep(on, detail)
        case "hurt-arm":
            draft.hurt_arm(on, detail)
        case "grapple":
            draft.start_grapple(by, on)
        case "end-grapple":
            draft.end_grapple(on)
        case "pin":
            draft.pin(on, by)
        case "escape":
            _escape(draft, by)
        case "step":
            draft.log.append(Stepped(by))
        case "calm":
            draft.set(by, calm=CALM_TURNS + 1)
        case "pile-on":
            pile_on(draft, detail, on)
        case "let-go":
            _let_go(draft, by)
        case "end-turn":
            draft.end_turn()
        # The procedures' own.
        case "hurt":
            draft.wake(on)
        case "out":
            draft.go_out(on)
        case "lose-hold":
            draft.let_go(on)
        case "replied":
            draft.set(on, replies_made=draft[on].replies_made + 1)
        case "mark":
            draft.set(on, **{detail: True})
        case _:
            raise AssertionError(effect)


def pile_on(draft: Draft, holders: tuple[int, ...], victim: int) -> None:
    draft.end_grapple(victim)
    # Letting go and grabbing again must not keep him from ever acting.
    if not draft.board.holders_of(victim) and not draft[victim].was_let_go:
        draft.set(victim, newly_held=True)
    draft.take_hold(tuple(Hold(holder, victim) for holder in holders))


def _let_go(draft: Draft, holder: int) -> None:
    if hold := draft.board.hold_by(holder):
        draft.set(hold.victim, was_let_go=True)
        draft.let_go(holder)


def _escape(draft: Draft, fighter: int) -> None:
    if draft[fighter].pinned:
        draft.unpin(fighter)
    else:
        draft.end_grapple(fighter)
        draft.free(fighter)
