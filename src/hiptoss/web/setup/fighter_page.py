"""This page is the fighter form, whether he is bound for a draft, a fight in progress or the roster."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import get_args

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core import limits
from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.rulebook import BUILTIN, STYLES, Rulebook, builtin
from hiptoss.rulebook.effects import OLD_SCHOOL_SAVES, ModifierTarget
from hiptoss.sheets import Fighter, feat_tree
from hiptoss.sheets.ready import ready_actions
from hiptoss.table.display.profile import likely_rules
from hiptoss.table.roster import NameTakenError, Sheet
from hiptoss.web.pages import render
from hiptoss.web.refusals import status_of
from hiptoss.web.setup import fields, sheet_edits, text
from hiptoss.web.setup.destinations import Destination
from hiptoss.web.setup.fighter_form import FighterForm, is_under, readable_keys
from hiptoss.web.setup.forms import form_text

_EMPTY_ROWS: dict[str, Sheet] = {"routine": {"light": True}, "modifiers": {"amount": ""}}


def fighter_page(
    request: Request,
    form: FormData,
    sheet: Sheet | None,
    destination: Destination,
    save: Callable[[Fighter], Response],
    remarks: Sequence[tuple[str, str]] = (),
    *,
    is_new: bool = False,
    after: Mapping[str, str] | None = None,
) -> Response:
    """Saves on `do=save`. Any other post shows the form again, with its rows and its feat tree up to date.

    `sheet` is his as it stands now or, with `is_new`, one to start from. `remarks` are the importer's, each a
    heading and its words. `after` names those whom a latecomer may act after, by the value that picks each.
    """
    is_new = is_new or sheet is None
    rules = form_text(form, "show") or form_text(form, "rules")
    rulebook = destination.rulebook or (
        builtin(rules) if rules in BUILTIN else likely_rules(Fighter.partial(Fighter.read(sheet or {})))
    )
    current = readable_keys(sheet or ({"side": destination.side} if destination.side else {}))
    original = _original(form, current)
    filled = FighterForm.posted(form) if request.method == "POST" else FighterForm.of(current)
    verb, _, subject = form_text(form, "do").partition(":")
    faults: dict[str, str] = {}
    doubts: dict[str, str] = {}
    error: HiptossError | None = None
    if verb in ("save", "replace"):
        filled.tidy()
        try:
            typed = sheet_edits.with_edits_in_force(original, filled.sheet(rulebook, original))
            doubts = dict(sheet_edits.doubts(original, typed, destination, rulebook.host))
            if " ".join(doubts.values()) in ("", form_text(form, "confirmed")):
                # What has changed on his sheet while the form was open stands.
                merged = typed if is_new else current | sheet_edits.changes_between(original, typed)
                return save(Fighter.from_dict(merged))
        except ScenarioError as refused:
            faults, error = _faults_by_field(refused, rulebook), refused
        except NameTakenError as refused:
            faults, error = {"name": text.sentence(refused)}, refused
        except HiptossError as refused:
            error = refused
    opened = _change_rows(filled, verb, subject)
    first, rest = fields.layout(rulebook, filled)
    is_fresh = sheet and request.method != "POST" and not remarks
    return render(
        request,
        "setup/fighter.html",
        status_of(error) if error else 422 if doubts else 200,
        editing=(sheet or original).get("name", ""),
        destination=destination,
        rulebook=rulebook,
        rule_sets={name: text.rules_name(name) for name in BUILTIN if name not in STYLES},
        original=json.dumps(original),
        filled=filled,
        fields=fields,
        first=first,
        rest=rest,
        modifier_targets=get_args(ModifierTarget),
        ready_actions=ready_actions(),
        old_school_saves=OLD_SCHOOL_SAVES,
        limits=limits,
        tree=feat_tree(filled.written(), rulebook),
        mistakes=[text.sentence(mistake) for mistake in Fighter.read(sheet).mistakes] if is_fresh else [],
        remarks=remarks,
        faults=faults,
        doubts=doubts,
        needs_opening=lambda *paths: any(is_under(path, *paths) for path in (*faults, *doubts, opened)),
        may_replace=is_new and isinstance(error, NameTakenError),
        is_new=is_new,
        after=after,
        after_picked=form_text(form, "after"),
        problem=text.sentence(error) if error and not faults else "",
    )


def _original(form: FormData, otherwise: Sheet) -> Sheet:
    """Returns the sheet that the form was opened with."""
    with suppress(ValueError, RecursionError):
        if isinstance(sheet := json.loads(form_text(form, "original")), dict):
            return sheet
    return otherwise


def _change_rows(filled: FighterForm, verb: str, subject: str) -> str:
    """Adds or removes a row of one of the lists, and returns the path that the page has to show."""
    match verb:
        case "add":
            return filled.add_row(subject, _EMPTY_ROWS.get(subject.rpartition(".")[2], {"name": ""}))
        case "ready":
            ready = next((action.to_dict() for action in ready_actions() if action.name == subject), {})
            return filled.add_row("actions", {"name": ""} | ready)
        case "remove":
            filled.remove_row(subject)
    return subject


def _faults_by_field(error: ScenarioError, rulebook: Rulebook) -> dict[str, str]:
    faults: dict[str, str] = {}
    for mistake in error.mistakes:
        is_missing = mistake.cause == "it is missing"
        path = fields.armor_key(rulebook) if is_missing and mistake.key == "ac" else mistake.key
        path = fields.field_at(path or "name")
        example = fields.caption(path, rulebook).example
        words = (
            f"It is missing. Fill it in, like {example}." if is_missing and example else text.advice(mistake)
        )
        faults[path] = f"{faults.get(path, '')} {words}".strip()
    return faults
