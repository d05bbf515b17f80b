"""These pages import: the box, a review of what was read, and a creature's form before he joins."""

import secrets
from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.importers import FoundCreature, ImportOptions, Obstacle, files, read_fighters, reports
from hiptoss.rulebook.model import SIZES
from hiptoss.sheets import Fighter
from hiptoss.sheets.labels import field_label
from hiptoss.table.display.profile import likely_rules, profile
from hiptoss.web.pages import render
from hiptoss.web.setup import destinations, fields, text
from hiptoss.web.setup.destinations import Destination, on_side
from hiptoss.web.setup.fighter_page import fighter_page
from hiptoss.web.setup.forms import form_file, form_text, redirect, status_of

_MAX_SHOWN = 200
_MAX_HELD = 8
_FLAG_WORDS = {
    "--size": "the size field",
    "--ac ascending|descending": 'the field "Which way AC runs"',
    "--ac ascending": 'the choice "Higher is better"',
    "--ac descending": 'the choice "Lower is better"',
}
_GONE = "That paste is no longer held. Paste it again."


class Paste(NamedTuple):
    """What was pasted or uploaded is held in memory while the game master looks it over."""

    data: bytes
    source: str
    options: ImportOptions
    creatures: list[FoundCreature]


class ImportCard(NamedTuple):
    at: int
    name: str
    place: str
    notes: list[tuple[str, str]]
    obstacles: list[str]


_held: dict[str, Paste] = {}  # by token, the oldest first
_lock = Lock()


def box(request: Request, form: FormData) -> Response:
    destination, token = destinations.find(request), request.query_params.get("paste", "")
    paste = _held.get(token)
    try:
        if token and not paste:
            raise HiptossError(_GONE)
        if paste and "add" in form:
            return _add(form, destination, _with_options(form, paste))
        if paste and "edit" in form:
            chosen = {"at": form_text(form, "edit"), "side": form_text(form, "side")}
            return redirect(
                f"{destination.url}/import/fighter", paste=_hold(_with_options(form, paste)), **chosen
            )
        if request.method == "POST":
            return redirect(f"{destination.url}/import", paste=_hold(_read(form, paste)))
    except HiptossError as error:
        return _show(request, form, destination, paste, error)
    return _show(request, form, destination, paste)


def fighter(request: Request, form: FormData) -> Response:
    destination, token = destinations.find(request), request.query_params.get("paste", "")
    paste = _held.get(token)
    found = _creature(paste, request.query_params.get("at", "")) if paste else None
    if not found and request.method != "POST":
        return _show(request, form, destination, None, HiptossError(_GONE))
    keys = found.keys if found else {}  # a form that outlives its paste still has all that was typed

    def save(fighter: Fighter) -> Response:
        return _joined(
            destination, destination.add([fighter]), token if paste and len(paste.creatures) > 1 else ""
        )

    back = destination._replace(name="What was read", url=f"{destination.url}/import?paste={token}")
    notes = [*(("To mend", _advice(each)) for each in found.obstacles), *_remarks(found)] if found else []
    side = {"side": side_typed} if (side_typed := request.query_params.get("side")) else {}
    return fighter_page(request, form, {"name": ""} | keys | side, back, save, notes)


def _hold(paste: Paste) -> str:
    with _lock:
        token = next((token for token, held in _held.items() if held is paste), secrets.token_hex(6))
        _held[token] = paste
        if len(_held) > _MAX_HELD:
            del _held[next(iter(_held))]
    return token


def _read(form: FormData, earlier: Paste | None) -> Paste:
    """Read an upload, or the text in the box, or else the same again with another size or way of AC."""
    options = files.parse_options(form_text(form, "size"), form_text(form, "ac"))
    if file := form_file(form, "file"):
        data, source = file
    elif form_text(form, "text").strip():
        data, source = form_text(form, "text").encode(errors="replace"), ""
    elif earlier:
        data, source = earlier.data, earlier.source
    else:
        raise HiptossError("Paste a stat block into the box, or choose a file")
    return Paste(data, source, options, read_fighters(data, source, options))


def _creature(paste: Paste, at: str) -> FoundCreature | None:
    return next((found for number, found in enumerate(paste.creatures) if str(number) == at), None)


def _with_options(form: FormData, paste: Paste) -> Paste:
    """A size or a way of AC counts once it is picked, whichever button is pressed next."""
    same = files.parse_options(form_text(form, "size"), form_text(form, "ac")) == paste.options
    return paste if same else _read(form, paste)


def _add(form: FormData, destination: Destination, paste: Paste) -> Response:
    one = _creature(paste, form_text(form, "add"))
    fighters = reports.fighters(paste.creatures if form_text(form, "add") == "all" else [one] if one else [])
    if not fighters:
        raise HiptossError("That creature has to be mended first")
    names = destination.add([on_side(each, form_text(form, "side")) for each in fighters])
    return _joined(destination, names, _hold(paste) if one and len(paste.creatures) > 1 else "")


def _joined(destination: Destination, names: list[str], token: str) -> Response:
    """Go back to the paste of `token`, where there are others to pick, or else on to the destination."""
    if token:
        return redirect(f"{destination.url}/import", paste=token, added=names[0])
    if destination.sides is None and len(names) == 1:
        return redirect(destination.url, saved=names[0])
    return redirect(destination.url)


def _show(
    request: Request,
    form: FormData,
    destination: Destination,
    paste: Paste | None,
    error: HiptossError | None = None,
) -> Response:
    creatures = paste.creatures if paste else []
    # Those that need the game master come first, so that a long list cannot hide them.
    listed = sorted(enumerate(creatures), key=lambda each: not each[1].obstacles)[:_MAX_SHOWN]
    return render(
        request,
        "setup/import.html",
        status_of(error) if error else 200,
        destination=destination,
        token=request.query_params["paste"] if paste else "",
        text=form_text(form, "text"),
        size=form_text(form, "size") or (paste and paste.options.size),
        ac=form_text(form, "ac") or (paste and paste.options.ac),
        sizes=SIZES,
        cards=[_card(at, found, destination) for at, found in listed],
        total=len(creatures),
        ready=len(reports.usable(creatures)),
        problem=_problem(error) if error else "",
    )


def _problem(error: HiptossError) -> str:
    if isinstance(error, ScenarioError):
        return " ".join(map(text.advice, error.mistakes))
    return text.sentence(error)


def _card(at: int, found: FoundCreature, destination: Destination) -> ImportCard:
    notes = [("Numbers", " · ".join(_numbers(found)))]
    if not found.obstacles and (attacks := _attacks(found, destination)):
        notes.append(("Attacks", attacks))
    place = f"{found.source}, line {found.line}"
    return ImportCard(
        at, reports.name_of(found), place, notes + _remarks(found), [*map(_advice, found.obstacles)]
    )


def _numbers(found: FoundCreature) -> Iterator[str]:
    for key, value in found.keys.items():
        if key in fields.FIELDS and key != "name":
            yield f"{field_label(key)}\N{NO-BREAK SPACE}{value}"
    yield from found.keys.get("feats", ())


def _attacks(found: FoundCreature, destination: Destination) -> str:
    fighter = _so_far(found.keys)
    try:
        attacks = profile(fighter, destination.rulebook or likely_rules(fighter)).attacks
    except ScenarioError:  # in his feats, which joining will report
        return ""
    return "; ".join(f"{each.name} {each.totals} ({', '.join(filter(None, each[2:]))})" for each in attacks)


def _remarks(found: FoundCreature) -> list[tuple[str, str]]:
    grouped = reports.grouped(found.remarks)
    return [(basis.capitalize(), reports.without_flags(words, _FLAG_WORDS)) for basis, words in grouped]


def _advice(obstacle: Obstacle) -> str:
    fix = reports.without_flags(obstacle.fix, _FLAG_WORDS)
    if " = " in fix:  # advice for a scenario file
        fix = "Fill it in on his form"
    return " ".join(text.sentence(each) for each in (reports.cause(obstacle), fix) if each)


def _so_far(keys: dict[str, object]) -> Fighter:
    return Fighter.partial(Fighter.read(keys))
