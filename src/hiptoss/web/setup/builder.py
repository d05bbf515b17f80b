"""The builder edits a draft's rules, fighters and sides, until it is started or downloaded."""

import re
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import parse_qsl, quote, urlencode

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.analysis.tactics import BEST, SMART, TACTICS
from hiptoss.core.errors import HiptossError, Mistake, ScenarioError
from hiptoss.core.text import folded, quoted
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.sheets import Fighter, Scenario
from hiptoss.table.roster import NameTakenError, Roster
from hiptoss.web.pages import render
from hiptoss.web.refusals import status_of
from hiptoss.web.setup import destinations, drafts, foes, rules_form, text
from hiptoss.web.setup.drafts import Draft
from hiptoss.web.setup.fighter_page import fighter_page
from hiptoss.web.setup.forms import form_file, form_text, redirect, start_fight


def with_draft(
    page: Callable[[Request, FormData, Draft], Response], request: Request, form: FormData
) -> Response:
    with drafts.EDITING:
        return page(request, form, drafts.load(request.path_params["draft"]))


def builder(request: Request, form: FormData, draft: Draft) -> Response:
    """The whole page is one form, so that every button first saves what was typed."""
    if request.method != "POST":
        return _show(request, draft)
    _read_fields(_changed_fields(form), draft)
    verb, _, subject = form_text(form, "do").partition(":")
    try:
        if verb not in ("discard", "download"):  # these two are the way out of a full disk
            draft.save()
        if verb != "discard" and (file := form_file(form, "house_rules")):
            effects = rules_form.read_house_rules(*file, draft)
            draft.save()
            if effects:  # which have to be seen before the fight starts
                return _show(request, draft, effects=effects)
        elif verb == "house-rules":
            raise HiptossError("no file was picked. Pick house rules in TOML or JSON")
        if (number := _number(subject, draft)) is not None:
            return _act_on_fighter(request, form, draft, verb, number)
        return _act_on_fight(request, form, draft, verb, subject)
    except HiptossError as error:
        return _show(request, draft, error)


def fighter(request: Request, form: FormData, draft: Draft) -> Response:
    """Shows a fighter's form. One who was removed while it was open joins again."""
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
        return redirect(f"{draft.url}#fighters")

    destination = destinations.of_draft(draft)
    if number is None:
        return fighter_page(request, form, None, destination._replace(side=draft.newcomer_side), save)
    return fighter_page(request, form, draft.sheet(number), destination, save)


def _number(typed: str, draft: Draft) -> int | None:
    return next((number for number in draft.fighters if str(number) == typed), None)


def _field_values(draft: Draft) -> dict[str, str]:
    """Returns what stands in each field when the page is drawn."""
    values = {key: draft.top.get(key, "") for key in ("title", "description", "rules")}
    values |= {"dice": draft.dice, "party": draft.rated_side}
    rulings = draft.rulebook.rulings.written()
    values |= {f"ruling.{name}": str(rulings[name]) for name in rules_form.shown_rulings(draft)}
    players = _players(draft)
    values |= {f"auto.{side}": players.get(side, "") for side in draft.sides}
    for number, sheet in draft.fighters.items():
        values |= {f"{key}.{number}": str(sheet.get(key, "")) for key in ("side", "count")}
    return values


def _changed_fields(form: FormData) -> dict[str, str]:
    """Returns the fields that differ from those first shown, so that an older tab undoes nothing."""
    shown = dict(parse_qsl(form_text(form, "shown"), keep_blank_values=True))
    posted = {key: form_text(form, key).replace("\r\n", "\n") for key in form}
    return {key: value for key, value in posted.items() if value != shown.get(key)}


def _read_fields(changed: Mapping[str, str], draft: Draft) -> None:
    draft.top |= {key: changed[key] for key in ("title", "description") if key in changed}
    rules_form.read_rulings(changed, draft)  # against the rules that the page showed them for
    if changed.get("rules") in BUILTIN:
        draft.top["rules"] = changed["rules"]
    if "dice" in changed:
        draft.dice = "typed" if changed["dice"] == "typed" else "rolled"
    draft.party = changed.get("party", draft.party)
    before = draft.side_by_number
    tactics = {side: changed.get(f"auto.{side}", draft.auto.get(side, "")) for side in before.values()}
    for number, sheet in draft.fighters.items():
        if edits := {
            key: changed[f"{key}.{number}"] for key in ("side", "count") if f"{key}.{number}" in changed
        }:
            draft.replace(number, sheet | edits)
    after = draft.side_by_number
    # A side that is renamed keeps its player, and its place in the gauge.
    renamed = {old: after[number] for number, old in before.items() if old not in after.values()}
    tactics = {new: tactics[old] for old, new in renamed.items()} | tactics
    draft.party = renamed.get(draft.party, draft.party)
    draft.auto = {side: tactics[side] for side in after.values() if tactics.get(side) in TACTICS}


def _tactics(draft: Draft) -> list[str]:
    """Lists the tactics that the program can play this fight with, the best first."""
    offered = [tactic for tactic in TACTICS if tactic != BEST or len(draft.cast) == 2]
    return sorted(offered, key=lambda tactic: (tactic != BEST, tactic != SMART))


def _players(draft: Draft) -> dict[str, str]:
    """Returns the tactic of each side that the program plays. In a group, `smart` stands in for `best`."""
    offered = _tactics(draft)
    return {side: tactic if tactic in offered else offered[0] for side, tactic in draft.auto.items()}


def _act_on_fighter(request: Request, form: FormData, draft: Draft, verb: str, number: int) -> Response:
    sheet = draft.sheet(number)
    alone = {key: value for key, value in sheet.items() if key not in ("count", "hp_each")}
    match verb:
        case "edit":
            return redirect(f"{draft.url}/fighter", number=str(number))
        case "keep" | "overwrite":
            try:
                kept = Fighter.from_dict(alone | {"side": None})
                Roster().add(kept, replace=verb == "overwrite")
            except NameTakenError:
                return _show(request, draft, namesake=number)
            return redirect(draft.url, kept=kept.name)
        case "duplicate":
            draft.add(alone)
        case "even":
            return redirect(f"{draft.url}#gauge", even=str(number))
        case "make-even":
            draft.replace(number, draft.fighters[number] | {"count": form_text(form, "even-count")})
        case "remove":
            draft.removed = draft.fighters.pop(number)
            draft.save()
            return redirect(draft.url, removed="1")
    draft.save()
    return redirect(f"{draft.url}#fighters")


def _act_on_fight(request: Request, form: FormData, draft: Draft, verb: str, subject: str) -> Response:
    match verb:
        case "start":
            return start_fight(request, Scenario.from_dict(draft.written()), draft.dice, _players(draft))
        case "download":
            return _download(Scenario.from_dict(draft.written()))
        case "fighter" | "roster" | "import" | "handouts":
            return redirect(f"{draft.url}/{verb}")
        case "foe":
            side = form_text(form, "foe-side").strip() or draft.foe_side
            draft.reinforce(destinations.on_side(foes.find(subject), side).to_dict())
            draft.save()
            return redirect(f"{draft.url}#ready-foes", foes=side)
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
    request: Request,
    draft: Draft,
    error: HiptossError | None = None,
    namesake: int | None = None,
    effects: Sequence[str] = (),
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
    return render(
        request,
        "setup/builder.html",
        status_of(error),
        draft=draft,
        sides=sides,
        corners={number: sides.index(side) for number, side in draft.side_by_number.items()},
        shown=urlencode(_field_values(draft)),
        players=_players(draft),
        ready_foes=foes.summaries(),
        foe_side=request.query_params.get("foes") or draft.foe_side,
        effects=effects,
        tactics=_tactics(draft),
        text=text,
        rules_about=builtin(draft.top["rules"]).about,
        faults=faults,
        warnings=warnings,
        refused=isinstance(error, ScenarioError) and not upload,
        problem=text.sentence(error) if error and not isinstance(error, ScenarioError) else "",
        upload=upload,
        rules_form=rules_form,
        namesake=namesake,
    )
