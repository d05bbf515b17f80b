"""The home page lists the ways into a fight. Each is picked from a list, never by path."""

from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from anyio import from_thread
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core.errors import HiptossError, JournalError, ScenarioError
from hiptoss.core.machine import FightOver
from hiptoss.importers import ImportOptions, WrongFileError, refuse_as_scenario
from hiptoss.sheets import Scenario, examples, load_scenario, scenario_from_bytes
from hiptoss.table.display import views
from hiptoss.table.journal import saved_fights
from hiptoss.table.referee import Referee
from hiptoss.web.fight.viewers import fight_name
from hiptoss.web.pages import render
from hiptoss.web.refusals import status_of
from hiptoss.web.setup import drafts, pastes
from hiptoss.web.setup.drafts import Draft
from hiptoss.web.setup.forms import form_file, form_text, redirect, start_fight
from hiptoss.web.setup.text import rules_name, sentence

_FEW = 3  # saved fights, and drafts, that are shown unasked
_ALL = 500


class SavedFight(NamedTuple):
    name: str
    played: datetime
    title: str = ""
    line_up: str = ""  # "Edda vs Goblins"
    progress: str = "cannot be opened"  # "in round 3", "won by Edda"
    over: bool = False
    readable: bool = False


def home(request: Request, form: FormData) -> Response:
    if request.method != "POST":
        return _show(request)
    verb, _, name = form_text(form, "do").partition(":")
    try:
        if verb == "build":
            return _open(_blank_draft())
        if verb == "resume":
            return redirect(from_thread.run(request.app.state.fights.open, name))
        if name not in _examples():
            raise HiptossError("there is no such example. Pick one below")
        if verb == "start":
            return start_fight(request, _examples()[name], "rolled", {})
        return _open(Draft.of(_examples()[name]))
    except HiptossError as error:
        return _show(request, error)


def upload(request: Request, form: FormData) -> Response:
    """Opens an uploaded scenario, or one that was given to the import box by mistake."""
    if request.method != "POST":
        return redirect("/", **request.query_params)
    paste, file = pastes.find(form_text(form, "paste")), form_file(form, "scenario")
    try:
        if paste and paste.files:
            name, data = paste.files[0]
        elif file:
            data, name = file
        else:
            raise HiptossError("no file was picked. Pick a scenario in TOML or JSON")
        return _open_upload(data, name)
    except HiptossError as error:
        return _show(request, error)


def _open_upload(data: bytes, name: str) -> Response:
    try:
        return _open(Draft.of(scenario_from_bytes(data, name)))
    except ScenarioError:
        try:
            refuse_as_scenario(data, name)
        except WrongFileError as error:
            if error.kind != "stat block":
                raise HiptossError(f"{error.source} cannot be opened: {error.mistakes[0]}") from None
            draft = _blank_draft()
            draft.save()
            token = pastes.hold(pastes.read([(name, data)], ImportOptions()))
            return redirect(f"{draft.url}/import", paste=token, uploaded="1")
        raise


def _blank_draft() -> Draft:
    """Returns a new draft, which takes the place of the last one if nothing was put into that."""
    unused = next((draft for draft in drafts.latest(1) if draft.blank), Draft())
    return unused.model_copy(update={"suggested": dict(drafts.NEW_FIGHT_RULINGS)})


@cache
def _examples() -> dict[str, Scenario]:
    """Returns the examples but for the ready foes, whom the builder offers one by one."""
    return {name: load_scenario(path) for name, path in examples().items() if name != "foes"}


def _open(draft: Draft) -> Response:
    draft.save()
    return redirect(draft.url)


@lru_cache(maxsize=_ALL)
def _summary(journal: Path, modified: float) -> SavedFight:
    listed = SavedFight(fight_name(journal), datetime.fromtimestamp(modified))
    try:
        referee = Referee.read(journal)
    except JournalError:
        return listed
    state = referee.state
    return listed._replace(
        title=referee.header.scenario.title or views.matchup(state),
        line_up=views.matchup(state),
        progress=views.progress(state),
        over=isinstance(state.question, FightOver),
        readable=True,
    )


def _show(request: Request, error: HiptossError | None = None) -> Response:
    most = _ALL if "all" in request.query_params else _FEW
    journals = saved_fights.journals()
    begun = [draft for draft in drafts.latest(most + 2) if not draft.blank]
    return render(
        request,
        "setup/home.html",
        status_of(error),
        examples=_examples(),
        fights=[_summary(path, path.stat().st_mtime) for path in journals[:most]],
        more_fights=len(journals) > most == _FEW,
        drafts=begun[:most],
        more_drafts=len(begun) > most == _FEW,
        upload=error if isinstance(error, ScenarioError) else None,
        problem=sentence(error) if error and not isinstance(error, ScenarioError) else "",
        sentence=sentence,
        rules_name=rules_name,
    )
