"""These pages import: the box, a review of what was read, and a creature's form before he joins."""

from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.text import folded
from hiptoss.importers import FoundCreature, ImportOptions, Obstacle, WrongFileError, files, reports
from hiptoss.importers.batches import SUFFIXES, Upload
from hiptoss.rulebook.vocabulary import SIZES
from hiptoss.sheets import Fighter
from hiptoss.sheets.labels import field_label
from hiptoss.table.display.profile import likely_rules, profile
from hiptoss.table.roster import Roster, RosterFileError
from hiptoss.web.pages import render
from hiptoss.web.refusals import status_of
from hiptoss.web.setup import destinations, drafts, fields, pastes, text
from hiptoss.web.setup.destinations import ROSTER, Destination, on_side
from hiptoss.web.setup.fighter_page import fighter_page
from hiptoss.web.setup.forms import form_files, form_text, redirect
from hiptoss.web.setup.pastes import Paste

_MAX_SHOWN = 200
_FLAG_WORDS = {
    "--size": "the size field",
    "--ac ascending|descending": 'the field "Which way AC runs"',
    "--ac ascending": 'the choice "Higher is better"',
    "--ac descending": 'the choice "Lower is better"',
    "Open it as a fight, with `hiptoss play`": "Upload it on the home page",
    "Go on with it, with `hiptoss play`": "The home page lists the saved fights",
}
_GONE = "That paste is no longer held. Paste it again."


class ImportCard(NamedTuple):
    """A card tells what was read of one creature."""

    at: int
    name: str
    place: str
    obstacles: list[str]
    doubts: list[str]
    details: list[tuple[str, str]]  # each a heading and its words
    editable: bool
    in_roster: bool


def box(request: Request, form: FormData) -> Response:
    destination, token = destinations.find(request, form), request.query_params.get("paste", "")
    paste, side = pastes.find(token), form_text(form, "side")
    uploads = _uploads(form)
    try:
        if token and not paste:
            raise HiptossError(_GONE)
        if request.method != "POST":
            return _show(request, form, destination, paste)
        if uploads or not paste:
            if not uploads:
                raise HiptossError("Paste a stat block into the box, or choose a file")
            paste = pastes.read(uploads, _options(form))
            side = side or _side_to_offer(request, paste)
        elif _options(form) != paste.options:  # they count once picked, whichever button is pressed next
            paste = pastes.read(paste.files, _options(form))
        if "add" in form or "replace" in form:
            return _add(form, destination, paste)
        page, at = ("import/fighter", form_text(form, "edit")) if "edit" in form else ("import", "")
        return redirect(
            f"{destination.url}/{page}", paste=pastes.hold(paste), at=at, side=side, **destination.query
        )
    except HiptossError as error:
        is_scenario = isinstance(error, WrongFileError) and error.kind == "scenario"
        scenario = pastes.hold(Paste(uploads, ImportOptions())) if is_scenario else ""
        return _show(request, form, destination, pastes.find(token), error, scenario)


def more_files(request: Request, form: FormData) -> Response:
    """Reads some more of many files. The page sends them a few at a time, and shows how far it is."""
    token = form_text(form, "paste")
    if not (paste := pastes.find(token) if token else Paste((), _options(form))):
        raise HiptossError(_GONE)
    return JSONResponse({"paste": pastes.hold(paste.extended(_uploads(form)), token)})


def fighter(request: Request, form: FormData) -> Response:
    destination, token = destinations.find(request, form), request.query_params.get("paste", "")
    paste = pastes.find(token)
    found = _creature(paste, request.query_params.get("at", "")) if paste else None
    if not found and request.method != "POST":
        return _show(request, form, destination, None, HiptossError(_GONE))

    def save(fighter: Fighter) -> Response:
        replace = destination is ROSTER and form_text(form, "do") == "replace"
        names = _replace_namesakes([fighter]) if replace else destination.add([fighter])
        others = token if paste and len(paste.creatures) > 1 else ""
        return _joined(destination, names, others, fighter.side or "")

    side = request.query_params.get("side", "")
    review = f"{destination.url}/import?{urlencode({'paste': token, 'side': side})}"
    back = destination._replace(name="What was read", url=review)
    sheet = {"name": ""} | (found.keys if found else {}) | ({"side": side} if side else {})
    remarks = [*(("To mend", _advice(each)) for each in found.obstacles), *_remarks(found)] if found else []
    return fighter_page(request, form, sheet, back, save, remarks, is_new=True)


def _uploads(form: FormData) -> list[Upload]:
    """Returns the files that were picked, and the text in the box as one more."""
    uploads, typed = [(name, data) for data, name in form_files(form, "file")], form_text(form, "text")
    if typed.strip():
        uploads.append(("the box" if uploads else "", typed.encode(errors="replace")))
    return uploads


def _side_to_offer(request: Request, paste: Paste) -> str:
    """Stat blocks join a draft's foes, unless they make a duel. A spreadsheet may well be the party."""
    draft = drafts.find(request.path_params.get("draft", ""))
    if not draft or any(found.source.startswith("roster") for found in paste.creatures):
        return ""
    return draft.foe_side if len(draft.cast) + len(paste.creatures) > 2 else ""


def _options(form: FormData) -> ImportOptions:
    return files.parse_options(form_text(form, "size"), form_text(form, "ac"))


def _creature(paste: Paste, at: str) -> FoundCreature | None:
    return next((found for number, found in enumerate(paste.creatures) if str(number) == at), None)


def _add(form: FormData, destination: Destination, paste: Paste) -> Response:
    which, side = form_text(form, "add") or form_text(form, "replace"), form_text(form, "side")
    one = _creature(paste, which)
    fighters = reports.fighters(paste.creatures if which in ("all", "new") else [one] if one else [])
    if not fighters:
        raise HiptossError("That creature has to be mended first")
    if which == "new":
        kept = _kept_names(destination)
        fighters = [each for each in fighters if folded(each.name) not in kept]
    if destination is ROSTER and "replace" in form:
        names = _replace_namesakes(fighters)
    else:
        names = destination.add([on_side(each, side) for each in fighters])
    return _joined(destination, names, pastes.hold(paste) if one and len(paste.creatures) > 1 else "", side)


def _replace_namesakes(fighters: list[Fighter]) -> list[str]:
    Roster().add_many(fighters, replace=True)
    return [fighter.name for fighter in fighters]


def _kept_names(destination: Destination) -> set[str]:
    return {folded(sheet["name"]) for sheet in Roster().sheets()} if destination is ROSTER else set()


def _joined(destination: Destination, names: list[str], token: str, side: str) -> Response:
    """Goes back to the paste of `token`, where there are others to pick, or else on to the destination."""
    if token:
        return redirect(
            f"{destination.url}/import", paste=token, added=names[0], side=side, **destination.query
        )
    if destination is ROSTER:
        return redirect(ROSTER.url, saved=names[0] if len(names) == 1 else "", total=f"{len(names):,}")
    return redirect(destination.url)


def _show(
    request: Request,
    form: FormData,
    destination: Destination,
    paste: Paste | None,
    error: HiptossError | None = None,
    scenario: str = "",
) -> Response:
    """Shows the box or, with a paste, the review. `scenario` is the token of one given by mistake."""
    creatures = paste.creatures if paste else []
    kept = _kept_names(destination) if paste and not isinstance(error, RosterFileError) else set()
    ready = reports.usable(creatures)
    # Those that need the game master come first, so that a long list cannot hide them.
    listed = sorted(enumerate(creatures), key=lambda each: (not each[1].obstacles, not _doubts(each[1])))
    query = request.query_params
    return render(
        request,
        "setup/import.html",
        status_of(error),
        destination=destination,
        token=query["paste"] if paste else "",
        text=form_text(form, "text"),
        size=form_text(form, "size") or (paste and paste.options.size),
        ac=form_text(form, "ac") or (paste and paste.options.ac),
        side=form_text(form, "side") or query.get("side", destination.side),
        sizes=SIZES,
        suffixes=SUFFIXES,
        cards=[_card(at, found, destination, kept) for at, found in listed[:_MAX_SHOWN]],
        in_doubt=any(map(_may_need_options, creatures)),
        total=len(creatures),
        ready=len(ready),
        namesakes=len({folded(found.keys["name"]) for found in ready} & kept),
        empty_files=paste.empty_files if paste else (),
        scenario=scenario,
        problem=reports.without_flags(text.problem(error), _FLAG_WORDS) if error and not scenario else "",
    )


def _card(at: int, found: FoundCreature, destination: Destination, kept: Collection[str]) -> ImportCard:
    fighter = Fighter.partial(Fighter.read(found.keys))
    numbers = [
        f"{field_label(key)}\N{NO-BREAK SPACE}{text.value_text(value)}"
        for key, value in found.keys.items()
        if key in fields.NUMBERS and key != "name"
    ]
    details = {
        "Numbers": " · ".join([*numbers, *fighter.feats]),
        **({} if found.obstacles else _in_play(fighter, destination)),
        "Notes": " ".join(map(text.sentence, fighter.notes)),
    }
    details |= {heading: words for heading, words in _remarks(found) if heading != "Doubtful"}
    return ImportCard(
        at,
        reports.name_of(found),
        ", ".join(filter(None, (found.file, found.source, f"line {found.line}"))) if found.line else "",
        [_advice(obstacle) for obstacle in found.obstacles],
        _doubts(found),
        [(heading, words) for heading, words in details.items() if words],
        editable=bool(found.keys),
        in_roster=folded(fighter.name) in kept,
    )


def _in_play(fighter: Fighter, destination: Destination) -> dict[str, str]:
    """Returns his attacks and abilities as the rules will play them."""
    try:
        shown = profile(fighter, destination.rulebook or likely_rules(fighter))
    except ScenarioError:  # in his feats, which joining will report
        return {}
    attacks = (f"{each.name} {each.totals} ({', '.join(filter(None, each[2:]))})" for each in shown.attacks)
    abilities = (f"{each.label}: {each.value}" for each in shown.abilities)
    return {"Attacks": "; ".join(attacks), "Abilities": " · ".join(abilities)}


def _may_need_options(found: FoundCreature) -> bool:
    """Returns whether the choice of a size, or of the way AC runs, may change what was read."""
    is_guessed = any(remark.key == "size" for remark in found.remarks) or "size" not in found.keys
    return bool(is_guessed or found.obstacles or _doubts(found))


def _doubts(found: FoundCreature) -> list[str]:
    doubts = (remark.text for remark in found.remarks if remark.basis == "doubtful")
    return [text.sentence(reports.without_flags(doubt, _FLAG_WORDS)) for doubt in doubts]


def _remarks(found: FoundCreature) -> list[tuple[str, str]]:
    grouped = reports.grouped(found.remarks)
    return [(basis.capitalize(), reports.without_flags(words, _FLAG_WORDS)) for basis, words in grouped]


def _advice(obstacle: Obstacle) -> str:
    fix = reports.without_flags(obstacle.fix, _FLAG_WORDS)
    if " = " in fix:  # advice for a scenario file
        fix = "Fill it in on his form"
    return " ".join(text.sentence(each) for each in (reports.cause(obstacle), fix) if each)
