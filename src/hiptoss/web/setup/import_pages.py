"""Importing: the box, what was made of its contents, and a creature's form before he joins."""

from collections.abc import Iterator
from typing import NamedTuple

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.importers import FoundCreature, Obstacle, files, read_fighters, reports
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.rulebook.model import SIZES
from hiptoss.sheets import Fighter
from hiptoss.table.display.profile import likely_rules, profile
from hiptoss.web.pages import render
from hiptoss.web.setup import fields, pastes, text
from hiptoss.web.setup.destinations import Party, on_side
from hiptoss.web.setup.fighter_page import Destination, fighter_page
from hiptoss.web.setup.forms import form_text, redirect, status_of
from hiptoss.web.setup.pastes import Paste

_MAX_SHOWN = 200
_FIELDS = {
    "--size": "the size field",
    "--ac ascending|descending": 'the field "Which way AC runs"',
    "--ac ascending": 'the choice "Higher is better"',
    "--ac descending": 'the choice "Lower is better"',
}
_GONE = "That paste is no longer held. Paste it again."


class Card(NamedTuple):
    at: int
    name: str
    place: str
    notes: list[tuple[str, str]]
    obstacles: list[str]


def box(request: Request, form: FormData, party: Party) -> Response:
    token = request.query_params.get("paste", "")
    paste = pastes.find(token)
    try:
        if token and not paste:
            raise HiptossError(_GONE)
        if paste and "add" in form:
            return _add(form, party, _as_settled(form, paste))
        if paste and "edit" in form:
            chosen = {"at": form_text(form, "edit"), "side": form_text(form, "side")}
            return redirect(
                f"{party.url}/import/fighter", paste=pastes.hold(_as_settled(form, paste)), **chosen
            )
        if request.method == "POST":
            return redirect(f"{party.url}/import", paste=pastes.hold(_read(form, paste)))
    except HiptossError as error:
        return _show(request, form, party, paste, error)
    return _show(request, form, party, paste)


def fighter(request: Request, form: FormData, party: Party) -> Response:
    token = request.query_params.get("paste", "")
    paste = pastes.find(token)
    found = _creature(paste, request.query_params.get("at", "")) if paste else None
    if not found and request.method != "POST":
        return _show(request, form, party, None, HiptossError(_GONE))
    keys = found.keys if found else {}  # a form that outlives its paste still has all that was typed

    def save(fighter: Fighter) -> Response:
        return _joined(party, party.take([fighter]), token if paste and len(paste.creatures) > 1 else "")

    shown = form_text(form, "show") or form_text(form, "rules")
    rulebook = party.rulebook or (builtin(shown) if shown in BUILTIN else likely_rules(_so_far(keys)))
    destination = Destination("What was read", f"{party.url}/import?paste={token}", save, party.sides)
    notes = [*(("To mend", _advice(each)) for each in found.obstacles), *_remarks(found)] if found else []
    side = {"side": side_typed} if (side_typed := request.query_params.get("side")) else {}
    return fighter_page(request, form, {"name": ""} | keys | side, rulebook, destination, notes)


PAGES = {"/import": box, "/import/fighter": fighter}


def _read(form: FormData, earlier: Paste | None) -> Paste:
    """An upload, or the text in the box, or else the same again with another size or way of AC."""
    settled, file = files.parse_options(form_text(form, "size"), form_text(form, "ac")), form.get("file")
    if isinstance(file, UploadFile) and file.filename:
        data, source = file.file.read(), file.filename
    elif form_text(form, "text").strip():
        data, source = form_text(form, "text").encode(errors="replace"), ""
    elif earlier:
        data, source = earlier.data, earlier.source
    else:
        raise HiptossError("Paste a stat block into the box, or choose a file")
    return Paste(data, source, settled, read_fighters(data, source, settled))


def _creature(paste: Paste, at: str) -> FoundCreature | None:
    return next((found for number, found in enumerate(paste.creatures) if str(number) == at), None)


def _as_settled(form: FormData, paste: Paste) -> Paste:
    """A size or a way of AC counts once it is picked, whichever button is pressed next."""
    same = files.parse_options(form_text(form, "size"), form_text(form, "ac")) == paste.settled
    return paste if same else _read(form, paste)


def _add(form: FormData, party: Party, paste: Paste) -> Response:
    one = _creature(paste, form_text(form, "add"))
    fighters = reports.fighters(paste.creatures if form_text(form, "add") == "all" else [one] if one else [])
    if not fighters:
        raise HiptossError("That creature has to be mended first")
    names = party.take([on_side(each, form_text(form, "side")) for each in fighters])
    return _joined(party, names, pastes.hold(paste) if one and len(paste.creatures) > 1 else "")


def _joined(party: Party, names: list[str], token: str) -> Response:
    """Back to the paste of `token`, where there are others to pick; else on to where they have gone."""
    if token:
        return redirect(f"{party.url}/import", paste=token, added=names[0])
    if party.sides is None and len(names) == 1:
        return redirect(party.url, saved=names[0])
    return redirect(party.url)


def _show(
    request: Request, form: FormData, party: Party, paste: Paste | None, error: HiptossError | None = None
) -> Response:
    creatures = paste.creatures if paste else []
    # Those that need the game master come first, so that a long list cannot hide them.
    listed = sorted(enumerate(creatures), key=lambda each: not each[1].obstacles)[:_MAX_SHOWN]
    return render(
        request,
        "setup/import.html",
        status_of(error) if error else 200,
        party=party,
        token=request.query_params["paste"] if paste else "",
        text=form_text(form, "text"),
        size=form_text(form, "size") or (paste and paste.settled.size),
        ac=form_text(form, "ac") or (paste and paste.settled.ac),
        sizes=SIZES,
        cards=[_card(at, found, party) for at, found in listed],
        total=len(creatures),
        ready=len(reports.usable(creatures)),
        problem=_problem(error) if error else "",
    )


def _problem(error: HiptossError) -> str:
    if isinstance(error, ScenarioError):
        return " ".join(map(text.advice, error.mistakes))
    return text.sentence(error)


def _card(at: int, found: FoundCreature, party: Party) -> Card:
    notes = [("Numbers", " · ".join(_numbers(found)))]
    if not found.obstacles and (attacks := _attacks(found, party)):
        notes.append(("Attacks", attacks))
    place = f"{found.source}, line {found.line}"
    return Card(at, reports.name_of(found), place, notes + _remarks(found), [*map(_advice, found.obstacles)])


def _numbers(found: FoundCreature) -> Iterator[str]:
    for key, value in found.keys.items():
        if key in fields.FIELDS and key != "name":
            yield f"{fields.FIELDS[key].label}\N{NO-BREAK SPACE}{value}"
    yield from found.keys.get("feats", ())


def _attacks(found: FoundCreature, party: Party) -> str:
    fighter = _so_far(found.keys)
    try:
        attacks = profile(fighter, party.rulebook or likely_rules(fighter)).attacks
    except ScenarioError:  # in his feats, which joining will report
        return ""
    return "; ".join(f"{each.name} {each.totals} ({', '.join(filter(None, each[2:]))})" for each in attacks)


def _remarks(found: FoundCreature) -> list[tuple[str, str]]:
    grouped = reports.grouped(found.remarks)
    return [(basis.capitalize(), reports.without_flags(words, _FIELDS)) for basis, words in grouped]


def _advice(obstacle: Obstacle) -> str:
    fix = reports.without_flags(obstacle.fix, _FIELDS)
    if " = " in fix:  # advice for a scenario file
        fix = "Fill it in on his form"
    return " ".join(text.sentence(each) for each in (reports.cause(obstacle), fix) if each)


def _so_far(keys: dict[str, object]) -> Fighter:
    return Fighter.so_far(Fighter.read(keys))
