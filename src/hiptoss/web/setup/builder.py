"""The builder edits a draft's rules, fighters and sides, until it is started or downloaded."""

import re
from collections.abc import Callable
from urllib.parse import quote

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.analysis.tactics import FIXED, TACTICS
from hiptoss.core.errors import HiptossError, Mistake, ScenarioError
from hiptoss.core.text import folded, quoted
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.sheets import Fighter, Scenario
from hiptoss.table.roster import NameTakenError, Roster
from hiptoss.web.pages import render
from hiptoss.web.setup import destinations, drafts, rules_form, text
from hiptoss.web.setup.drafts import Draft
from hiptoss.web.setup.fighter_page import fighter_page
from hiptoss.web.setup.forms import form_text, redirect, start_fight, status_of


def with_draft(
    page: Callable[[Request, FormData, Draft], Response], request: Request, form: FormData
) -> Response:
    with drafts.EDITING:
        return page(request, form, drafts.load(request.path_params["draft"]))


def builder(request: Request, form: FormData, draft: Draft) -> Response:
    """The whole page is one form, so that every button first saves what was typed."""
    if request.method != "POST":
        return _show(request, draft)
    _read_fields(form, draft)
    verb, _, subject = form_text(form, "do").partition(":")
    try:
        if verb not in ("discard", "download"):  # these two are the way out of a full disk
            draft.save()
        if (number := _number(subject, draft)) is not None:
            return _act_on_fighter(request, draft, verb, number)
        return _act_on_fight(request, form, draft, verb, subject)
    except HiptossError as error:
        return _show(request, draft, error)


def fighter(request: Request, form: FormData, draft: Draft) -> Response:
    """Show a fighter's form. One who was removed while it was open joins again."""
    number = _number(request.query_params.get("number", ""), draft)
    others = {folded(sheet["name"]) for key, sheet in draft.fighters.items() if key != number}

    def save(fighter: Fighter) -> Response:
        if folded(fighter.name) in others:
            cause = f"another fighter is already called {quoted(fighter.name)}"
            raise ScenarioError([Mistake("name", cause, "Pick another name", key="name")])
        if number is None:
            draft.add(fighter.to_dict())
        else:
            draft.replace(number, fighter.to_dict())
        draft.save()
        return redirect(draft.url)

    sheet = None if number is None else draft.fighters[number]
    return fighter_page(request, form, sheet, destinations.of_draft(draft), save)


def _number(typed: str, draft: Draft) -> int | None:
    return next((number for number in draft.fighters if str(number) == typed), None)


def _read_fields(form: FormData, draft: Draft) -> None:
    draft.top |= {key: form_text(form, key) for key in ("title", "description") if key in form}
    rules_form.read_rulings(form, draft)  # against the rules that the page showed them for
    if form_text(form, "rules") in BUILTIN:
        draft.top["rules"] = form_text(form, "rules")
    for number, sheet in draft.fighters.items():
        sheet |= {
            key: form_text(form, f"{key}.{number}") for key in ("side", "count") if f"{key}.{number}" in form
        }
    if "dice" in form:
        draft.dice = "typed" if form["dice"] == "typed" else "rolled"
    tactics = {side: form.get(f"auto.{side}", draft.auto.get(side)) for side in draft.sides}
    draft.auto = {side: str(tactic) for side, tactic in tactics.items() if tactic in _tactics(draft)}


def _tactics(draft: Draft) -> tuple[str, ...]:
    return TACTICS if len(draft.cast) == 2 else FIXED


def _act_on_fighter(request: Request, draft: Draft, verb: str, number: int) -> Response:
    sheet = draft.fighters[number]
    match verb:
        case "edit":
            return redirect(f"{draft.url}/fighter", number=str(number))
        case "keep" | "overwrite":
            try:
                kept = Fighter.from_dict(sheet | {"side": None, "count": None})
                Roster().add(kept, replace=verb == "overwrite")
            except NameTakenError:
                return _show(request, draft, namesake=number)
            return redirect(draft.url, kept=kept.name)
        case "duplicate":
            draft.add(sheet | {"count": ""})
        case "remove":
            draft.removed = draft.fighters.pop(number)
            draft.save()
            return redirect(draft.url, removed="1")
    draft.save()
    return redirect(f"{draft.url}#fighters")


def _act_on_fight(request: Request, form: FormData, draft: Draft, verb: str, subject: str) -> Response:
    match verb:
        case "start":
            return start_fight(request, Scenario.from_dict(draft.written()), draft.dice, draft.auto)
        case "download":
            return _download(Scenario.from_dict(draft.written()))
        case "fighter" | "roster" | "import" | "handouts":
            return redirect(f"{draft.url}/{verb}")
        case "house-rules":
            rules_form.read_house_rules(form, draft)
            draft.save()
        case "plain-rules":
            draft.top.pop("house_rules", None)
            draft.save()
        case "discard":
            draft.discard()
            return redirect("/")
        case "restore" if draft.removed:
            draft.add(draft.removed)
            draft.removed = None
            draft.save()
        case "drop":
            draft.top.get("start", {}).pop(subject, None)
            draft.save()
    return redirect(draft.url)


def _download(scenario: Scenario) -> Response:
    name = "-".join(re.findall(r"\w+", scenario.title.lower()))[:60] or "fight"
    ascii_name = name if name.isascii() else "fight"
    disposition = f"attachment; filename=\"{ascii_name}.toml\"; filename*=UTF-8''{quote(name)}.toml"
    return Response(scenario.to_toml(), 200, {"Content-Disposition": disposition}, "application/toml")


def _show(
    request: Request, draft: Draft, error: HiptossError | None = None, namesake: int | None = None
) -> Response:
    faults: dict[str, list[str]] = {}  # by the id of what is at fault
    warnings: tuple[str, ...] = ()
    try:
        warnings = Scenario.from_dict(draft.written()).warnings
    except ScenarioError as found:
        numbers = list(draft.fighters)
        for mistake in found.mistakes:
            place = mistake.key.partition(".")[0]
            if mistake.fighter is not None:
                place = f"{place if place in ('side', 'count') else 'fighter'}.{numbers[mistake.fighter]}"
            words = str(mistake) if place == "house_rules" else text.advice(mistake)
            faults.setdefault(place, []).append(words.removeprefix("house_rules."))
    upload = error if isinstance(error, ScenarioError) and error.source else None
    sides = draft.sides
    corners = {folded(side): corner for corner, side in enumerate(sides)}
    return render(
        request,
        "setup/builder.html",
        status_of(error) if error else 200,
        draft=draft,
        sides=sides,
        corners={
            number: corners.get(folded(sheet.get("side", "")) or folded(sheet["name"]), 0)
            for number, sheet in draft.fighters.items()
        },
        tactics=_tactics(draft),
        text=text,
        builtin=builtin,
        faults=faults,
        warnings=warnings,
        refused=isinstance(error, ScenarioError) and not upload,
        problem=text.sentence(error) if error and not isinstance(error, ScenarioError) else "",
        upload=upload,
        rulings=rules_form.shown_rulings(draft),
        namesake=namesake,
    )
