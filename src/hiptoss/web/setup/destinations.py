"""Where an imported or kept fighter is bound: the roster, a draft, or a fight in progress."""

from collections.abc import Callable, Sequence
from functools import wraps
from http import HTTPStatus
from typing import NamedTuple

from anyio import from_thread
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.rulebook import Rulebook
from hiptoss.sheets import Fighter
from hiptoss.table import answers
from hiptoss.table.overrides import overridden
from hiptoss.table.roster import Roster
from hiptoss.web.fight.room import Room
from hiptoss.web.fight.viewers import fight_url
from hiptoss.web.refusals import RefusedError
from hiptoss.web.setup import drafts
from hiptoss.web.setup.drafts import Draft


class Party(NamedTuple):
    name: str
    url: str
    take: Callable[[Sequence[Fighter]], list[str]]  # returns the names that they have there
    rulebook: Rulebook | None = None  # None, like the sides, for the roster
    sides: Sequence[str] | None = None
    in_progress: bool = False


def for_party(
    page: Callable[[Request, FormData, Party], Response],
) -> Callable[[Request, FormData], Response]:
    """A page for whichever party its address is under."""

    @wraps(page)
    def found(request: Request, form: FormData) -> Response:
        named = request.path_params
        if "draft" in named:
            return page(request, form, _draft(named["draft"]))
        if "name" in named:
            return page(request, form, _fight(from_thread.run(request.app.state.fights.room, named["name"])))
        return page(request, form, Party("Roster", "/roster", _keep))

    return found


def on_side(fighter: Fighter, side: str) -> Fighter:
    return Fighter.from_dict(fighter.to_dict() | {"side": side}) if side else fighter


def _keep(fighters: Sequence[Fighter]) -> list[str]:
    Roster().add_many(fighters)
    return [fighter.name for fighter in fighters]


def _draft(draft_id: str) -> Party:
    def as_it_is_now() -> Draft:
        if draft := drafts.find(draft_id):
            return draft
        raise RefusedError(HTTPStatus.NOT_FOUND, "There is no such draft. It may have been discarded.")

    def take(fighters: Sequence[Fighter]) -> list[str]:
        with drafts.EDITING:
            draft, names = as_it_is_now(), []
            for fighter in fighters:
                draft.add(fighter.to_dict())
                names.append(draft.fighters[draft.last_number]["name"])
            draft.save()
        return names

    draft = as_it_is_now()
    return Party(draft.top.get("title") or "The fight", draft.url, take, draft.rulebook, draft.sides)


def _fight(room: Room) -> Party:
    session = room.session

    def join(fighters: Sequence[Fighter]) -> None:
        additions = [answers.Add(fighter.to_dict(), None) for fighter in fighters]
        trial = session.state
        for addition in additions:  # so that all of them join, or none
            trial = overridden(trial, addition, [])
        for addition in additions:
            session.answer(None, session.asked, addition)

    def take(fighters: Sequence[Fighter]) -> list[str]:
        from_thread.run(room.change, lambda: join(fighters))
        return [fighter.name for fighter in fighters]

    rules = from_thread.run(room.call, lambda: session.state.rules)
    sides = list(dict.fromkeys(rules.sides))
    return Party("The fight", fight_url(room.id.name), take, rules.book, sides, in_progress=True)
