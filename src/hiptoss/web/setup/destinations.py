"""A new fighter is bound for a destination: the roster, a draft, or a fight in progress."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from anyio import from_thread
from starlette.datastructures import FormData
from starlette.requests import Request

from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter
from hiptoss.table import answers
from hiptoss.table.overrides import overridden
from hiptoss.table.roster import Roster
from hiptoss.web.fight.room import Room
from hiptoss.web.fight.viewers import fight_url
from hiptoss.web.setup import drafts
from hiptoss.web.setup.drafts import Draft


class Destination(NamedTuple):
    """A destination takes fighters, and tells the pages how to speak of it."""

    name: str
    url: str
    add: Callable[[Sequence[Fighter]], list[str]]  # returns the names that they have there
    rulebook: Rulebook | None = None  # None, like the sides, for the roster
    sides: Sequence[str] | None = None
    side: str = ""  # the one that a newcomer is offered
    in_progress: bool = False
    hidden: bool = False  # from the players, as they join a fight in progress

    @property
    def query(self) -> dict[str, str]:
        """Returns what the next page's address has to carry."""
        return {"hidden": "yes"} if self.hidden else {}


def find(request: Request, form: FormData) -> Destination:
    """Returns the destination that a page's address is under."""
    named = request.path_params
    if "name" in named:
        return of_fight(
            room_of(request), "hidden" in (form if request.method == "POST" else request.query_params)
        )
    return of_draft(drafts.load(named["draft"])) if "draft" in named else ROSTER


def on_side(fighter: Fighter, side: str) -> Fighter:
    return Fighter.from_dict(fighter.to_dict() | {"side": side}) if side else fighter


def _add_to_roster(fighters: Sequence[Fighter]) -> list[str]:
    Roster().add_many(fighters)
    return [fighter.name for fighter in fighters]


ROSTER = Destination("Roster", "/roster", _add_to_roster)


def of_draft(draft: Draft) -> Destination:
    def add(fighters: Sequence[Fighter]) -> list[str]:
        with drafts.EDITING:
            latest = drafts.load(draft.id)
            names = [latest.add(fighter.to_dict()) for fighter in fighters]
            latest.save()
        return names

    return Destination(draft.title or "The fight", draft.url, add, draft.rulebook, draft.sides)


def room_of(request: Request) -> Room:
    room: Room = from_thread.run(request.app.state.fights.room, request.path_params["name"])
    return room


def of_fight(room: Room, hidden: bool) -> Destination:
    session = room.session

    def join(fighters: Sequence[Fighter]) -> None:
        additions = [answers.Add(fighter.to_dict(), hidden=hidden) for fighter in fighters]
        trial = session.state
        for addition in additions:  # so that all of them join, or none
            trial = overridden(trial, addition, [])
        for addition in additions:
            session.answer(None, session.asked, addition)

    def add(fighters: Sequence[Fighter]) -> list[str]:
        from_thread.run(room.change, lambda: join(fighters))
        return [fighter.name for fighter in fighters]

    state = from_thread.run(room.call, lambda: session.state)
    sides = [state.rules.sides[fighter] for fighter in state.present]
    has_latecomer = max(state.present, default=0) >= len(session.referee.header.scenario.cast)
    return Destination(
        "The fight",
        fight_url(room.id.name),
        add,
        state.rules.book,
        list(dict.fromkeys(sides)),
        side=sides[-1] if has_latecomer else "",
        in_progress=True,
        hidden=hidden,
    )
