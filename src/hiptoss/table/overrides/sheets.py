"""These overrides change a fighter's sheet, or add a fighter."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from hiptoss.core import limits
from hiptoss.core.errors import IllegalAnswerError, ScenarioError
from hiptoss.core.events import Ruled
from hiptoss.core.text import folded, quoted
from hiptoss.rules import game_master
from hiptoss.sheets import Fighter, check_fighter
from hiptoss.sheets.fighter import group_members
from hiptoss.sheets.rule_checks import attacks_fault
from hiptoss.table import answers
from hiptoss.table.overrides.draft import FightDraft
from hiptoss.table.state import State

# A printed figure does not follow its ability score, which an edit says so that nobody counts on it.
_STAY_AS_THEY_ARE = {
    "dex": "his AC stays as it is",
    "con": "his hit points stay as they are",
    "initiative": "the order stays as it is: order changes it",
}
_NEW_SIDE = "he is on a side of his own, and everyone's enemy"  # so that a misspelled side is noticed


def present_sheet(state: State, fighter: int) -> Fighter:
    """Returns his sheet, with his hit points as they are now."""
    hp, max_hp, nonlethal, vitality, most, *_ = state.healths[fighter]
    hp = max(hp, -limits.MAX_HIT_POINTS)
    wounds = {"hp": hp, "max_hp": max_hp if hp < max_hp else None, "nonlethal": min(nonlethal, max_hp - hp)}
    sheet = state.rules.all_stats[fighter].sheet
    spare = vitality if state.rules.health.pools > 1 and sheet.vitality is not None else None
    return sheet.model_copy(
        update=wounds | {"vitality": spare, "max_vitality": most if vitality < most else None}
    )


def kind_of(name: str) -> str:
    """Returns `Orc` for `Orc 2`."""
    return re.sub(r" [0-9]{1,9}$", "", name)


class SheetRefusedError(IllegalAnswerError):
    """An added or edited sheet has mistakes."""

    def __init__(self, cause: ScenarioError) -> None:
        self.mistakes = cause.mistakes
        super().__init__(str(cause))


def edit(draft: FightDraft, override: answers.Edit) -> None:
    sides, edited = draft.state.rules.sides, override.fighters
    unedited_sides = {sides[fighter] for fighter in draft.state.present if fighter not in edited}
    for fighter in edited:
        _edit_one(draft, fighter, override.changes, leaves_allies=sides[fighter] in unedited_sides)


def _edit_one(draft: FightDraft, fighter: int, changes: dict[str, Any], *, leaves_allies: bool) -> None:
    health, rules = draft.state.healths[fighter], draft.state.rules
    sheet = _edited(present_sheet(draft.state, fighter), health.max_hp, changes)
    given = {Fighter.key_for(key) for key in changes}
    if (sheet.count or 1) > 1:
        raise IllegalAnswerError("count cannot be edited: add fighters instead")
    if folded(sheet.name) != folded(rules.names[fighter]) and folded(sheet.name) in map(folded, rules.names):
        raise IllegalAnswerError(f"the name {quoted(sheet.name)} has been taken in this fight")
    if "attacks" in given and (fault := attacks_fault(sheet, rules.book)):
        raise IllegalAnswerError(fault)
    remarks = [", ".join(f"{key} = {value}" for key, value in changes.items())]
    if len(given) == 1 and not draft.builder.board.turn.rolling:
        remarks += [stays for key, stays in _STAY_AS_THEY_ARE.items() if key in given]
    side = _side(draft.state, sheet)
    if leaves_allies and side not in rules.sides:
        remarks.append(_NEW_SIDE)
    draft.log.append(Ruled("edit", fighter, detail="; ".join(remarks + check_fighter(sheet, rules.book))))
    draft.set_sheet(fighter, sheet.model_copy(update={"side": side, "count": None}))
    game_master.fit_to_sheet(draft.builder, fighter, rules.all_stats[fighter])
    draft.set_health(fighter, rules.health.of(sheet)._replace(temp=health.temp))


def add(draft: FightDraft, override: answers.Add) -> None:
    sheet, after, rules = Fighter.from_dict(override.sheet), override.after, draft.state.rules
    draft.state.check_present(after)
    if len(rules.names) + (sheet.count or 1) > limits.MAX_FIGHTERS:
        raise IllegalAnswerError(
            f"a fight holds at most {limits.MAX_FIGHTERS} fighters, removed ones included"
        )
    if after is not None and draft.builder.board.turn.rolling:
        raise IllegalAnswerError("there is no order yet: leave `after` out, or finish initiative first")
    remarks, side = check_fighter(sheet, rules.book), _side(draft.state, sheet)
    if side not in rules.sides:
        remarks.append(_NEW_SIDE)
    if override.hidden:
        remarks.append("he is hidden")
    members = group_members(sheet)
    for member, name in zip(members, _fresh_names(rules.names, sheet.name, len(members)), strict=True):
        newcomer = member.model_copy(update={"side": side, "count": None}).edited({"name": name})
        state, health, number = draft.state, rules.health.of(newcomer), len(draft.state.healths)
        hidden = state.hidden | {number} if override.hidden else state.hidden
        draft.state = replace(state, healths=(*state.healths, health), hidden=hidden)
        draft.set_sheet(number, newcomer)
        draft.log.append(Ruled("add", number, detail="; ".join(remarks)))
        game_master.join(draft.builder, after, rules.health.absence(health))
        after = None if after is None else number


def _side(state: State, sheet: Fighter) -> str:
    """Returns his side, spelled as the fight already spells it."""
    wanted = sheet.side or sheet.name
    return next((side for side in state.rules.sides if folded(side) == folded(wanted)), wanted)


def _edited(sheet: Fighter, max_hp: int, changes: dict[str, Any]) -> Fighter:
    """New hit points leave the old maximum standing, unless they pass it; a lower maximum caps them."""
    given = {Fighter.key_for(key) for key in changes}
    room = {"hp": min(sheet.hp, 1), "max_hp": limits.MAX_HIT_POINTS, "nonlethal": 0}
    most = sheet.max_vitality or sheet.vitality or 0
    capped = "max_vitality" in given and "vitality" not in given
    spare = {"max_vitality": None, "vitality": 0 if capped else sheet.vitality}
    edited = sheet.model_copy(update=room | spare).edited(changes)
    if capped:
        left = sheet.vitality or 0
        edited = edited.edited(
            {"vitality": left if edited.max_vitality is None else min(left, edited.max_vitality)}
        )
    hp = edited.hp if "hp" in given else sheet.hp
    max_hp = (edited.max_hp or hp) if "max_hp" in given else max(max_hp, hp)
    hp = min(hp, max_hp)
    nonlethal = min(edited.nonlethal if "nonlethal" in given else sheet.nonlethal, max_hp - hp)
    if edited.vitality is not None and "max_vitality" not in given:
        edited = edited.edited({"max_vitality": max(most, edited.vitality)})
    return edited.edited({"hp": hp, "max_hp": max_hp, "nonlethal": nonlethal})


def _fresh_names(taken: Sequence[str], name: str, count: int) -> list[str]:
    """Numbers the newcomers. A number is never used twice, even if its fighter has left."""
    kind = kind_of(name)
    kin = [other for other in taken if folded(kind_of(other)) == folded(kind)]
    if count == 1 and name != kind and folded(name) in map(folded, kin):
        raise IllegalAnswerError(
            f"the name {quoted(name)} has been taken: write `add {kind}`, with count=N for several"
        )
    if count == 1 and (not kin or name != kind):
        return [name]
    last = max((int(other[len(kind_of(other)) :] or 1) for other in kin), default=0)
    return [f"{kind} {number}" for number in range(last + 1, last + 1 + count)]
