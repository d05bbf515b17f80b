"""This page is the fighter form, whether he is bound for a fight or for the roster."""

from collections.abc import Callable, Sequence
from typing import get_args

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from hiptoss.core import limits
from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.rulebook import BUILTIN, builtin
from hiptoss.rulebook.effects import ModifierTarget
from hiptoss.sheets import Fighter, feat_tree
from hiptoss.sheets.labels import field_label
from hiptoss.table.display.profile import likely_rules
from hiptoss.table.roster import NameTakenError, Sheet
from hiptoss.web.pages import render
from hiptoss.web.setup import fields, text
from hiptoss.web.setup.destinations import Destination
from hiptoss.web.setup.fighter_form import FighterForm, faults_by_field, label_for
from hiptoss.web.setup.forms import form_text, status_of


def fighter_page(
    request: Request,
    form: FormData,
    sheet: Sheet | None,
    destination: Destination,
    save: Callable[[Fighter], Response],
    notes: Sequence[tuple[str, str]] = (),
) -> Response:
    """Save on `do=save`. Any other post shows the form again, with the feat tree brought up to date.

    `notes` are an imported sheet's: each a heading and its words.
    """
    rules = form_text(form, "show") or form_text(form, "rules")
    rulebook = destination.rulebook or (
        builtin(rules) if rules in BUILTIN else likely_rules(Fighter.partial(Fighter.read(sheet or {})))
    )
    filled, mistakes = FighterForm.posted(form), []
    if request.method != "POST":
        filled = FighterForm.of(sheet or {})
        mistakes = [text.sentence(mistake) for mistake in Fighter.read(sheet).mistakes] if sheet else []
    faults: dict[str, str] = {}
    problem, status = "", 200
    if form_text(form, "do") == "save":
        try:
            return save(filled.fighter(rulebook))
        except ScenarioError as error:
            faults, status = faults_by_field(error, rulebook), 422
        except NameTakenError as error:
            faults, status = {"name": text.sentence(error)}, 422
        except HiptossError as error:
            problem, status = text.sentence(error), status_of(error)
    first, rest = fields.layout(rulebook, filled.values)
    return render(
        request,
        "setup/fighter.html",
        status,
        editing=sheet["name"] if sheet else "",
        destination=destination,
        rulebook=rulebook,
        rule_sets=text.RULE_SETS,
        field_label=field_label,
        filled=filled,
        fields=fields,
        first=first,
        rest=rest,
        modified=get_args(ModifierTarget),
        limits=limits,
        tree=feat_tree(filled.written(), rulebook),
        mistakes=[] if notes else mistakes,
        notes=notes,
        faults=faults,
        label_for=label_for,
        problem=problem,
    )
