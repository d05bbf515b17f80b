"""Each of the game master's overrides is checked, journalled and undone like any other answer."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from hiptoss.core import limits
from hiptoss.core.dice import Dice
from hiptoss.core.errors import IllegalAnswerError, ScenarioError, listed
from hiptoss.core.events import Healed, Ruled
from hiptoss.core.machine import FightOver, Health, Log, MoveChoice
from hiptoss.core.rolls import Damage, Modifier
from hiptoss.core.text import folded, printable, quoted
from hiptoss.rules import game_master
from hiptoss.rules.board import NextRollModifier
from hiptoss.rules.machine import Rules
from hiptoss.rules.stats import Stats
from hiptoss.sheets import Fighter, check_fighter
from hiptoss.sheets.fighter import reword_for_rules
from hiptoss.table import answers
from hiptoss.table.state import State

MAX_NOTE_LENGTH = 500


def overridden(state: State, override: answers.Override, log: Log) -> State:
    applier = _OverrideApplier(state, log)
    try:
        applier.apply(override)
    except ScenarioError as error:
        worded = ScenarioError(reword_for_rules(state.rules.book, error.mistakes), error.source)
        raise SheetRefusedError(worded) from None
    before, changed = state.position.scene.ask(), applier.state
    changed = changed.run_on(*changed.rules.interrupt(state.position.scene, applier.builder.board), log)
    after = changed.position.scene.ask()
    same_dice = isinstance(before, Damage) and isinstance(after, Damage) and before.dice == after.dice
    return replace(changed, shown=state.shown if same_dice else ()).settled(log)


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


class _OverrideApplier:
    """This applies one override: to the board in `builder`, and to the sheets and hit points in `state`."""

    def __init__(self, state: State, log: Log) -> None:
        self.state = state
        self.log = log
        self.builder = state.rules.builder(state.board, log)

    def apply(self, override: answers.Override) -> None:
        named = (getattr(override, "fighter", None), *getattr(override, "others", ()))
        self.state.check_present(*named)
        if any(fighter is not None and self.builder[fighter].removed for fighter in named):
            raise IllegalAnswerError("that fighter has just been removed: put `remove` last")
        _check_note(getattr(override, "note", ""))
        match override:
            case answers.Heal(fighter, amount):
                self.heal(fighter, _hit_points(amount))
            case answers.Hurt(fighter, amount, lethal):
                self.hurt(fighter, _hit_points(amount), lethal)
            case answers.SetCondition(fighter, "out") if not self.builder[fighter].out:
                self.hurt(
                    fighter, self.state.rules.health.endurance(self.state.healths[fighter]), lethal=False
                )
            case answers.SetCondition(fighter, condition, others, number, move):
                game_master.set_condition(self.builder, fighter, condition, others, number, move)
            case answers.ClearCondition(fighter, "modifiers"):
                self.clear_modifiers(fighter)
            case answers.ClearCondition(fighter, condition):
                game_master.clear_condition(self.builder, fighter, condition)
                self.set_health(fighter, self.state.healths[fighter])
            case answers.Modify():
                self.modify(override)
            case answers.Edit(fighter, changes):
                self.edit(fighter, changes)
            case answers.Add(sheet, after):
                self.add(Fighter.from_dict(sheet), after)
            case answers.Remove(fighter):
                self.log.append(Ruled("remove", fighter))
                game_master.leave(self.builder, fighter)
            case answers.Reorder(first):
                self.reorder(first)
            case answers.Finish(winner):
                self.finish(winner)
            case answers.Other():
                self.other(override)

    def heal(self, fighter: int, amount: int) -> None:
        before = self.state.healths[fighter]
        health = self.state.rules.health.healed(before, amount)
        gained = health.hp + health.vitality - before.hp - before.vitality
        self.log.append(Healed(fighter, gained, *self.state.points(health)))
        self.set_health(fighter, health)

    def hurt(self, fighter: int, amount: int, lethal: bool) -> None:
        self.state, _ = self.state.damaged(Damage(fighter, fighter, Dice(), lethal=lethal), amount, self.log)
        self.set_health(fighter, self.state.healths[fighter])
        self.builder.take_damage(fighter)

    def set_health(self, fighter: int, health: Health) -> None:
        self.state = self.state.with_health(fighter, health)
        game_master.match_health(self.builder, fighter, self.state.rules.health.absence(health))

    def modify(self, modify: answers.Modify) -> None:
        fighter, amount, note = modify.fighter, modify.amount, modify.note
        if not 0 < abs(amount) <= limits.MAX_MODIFIER:
            raise IllegalAnswerError(
                f"a modifier is 1 to {limits.MAX_MODIFIER} either way; `clear NAME modifiers` ends them"
            )
        self.log.append(Ruled("modifier", fighter, note, f"{amount:+} {modify.to}"))
        if modify.to == "next":
            pending = NextRollModifier(fighter, Modifier(note or "GM", amount))
            self.builder.set_board(next_roll=(*self.builder.board.next_roll, pending))
        else:
            sheet = self.state.rules.all_stats[fighter].sheet
            standing = [
                *sheet.to_dict().get("modifiers", ()),
                {"to": modify.to, "amount": amount, "note": note},
            ]
            self.set_sheet(fighter, sheet.edited({"modifiers": standing}))

    def clear_modifiers(self, fighter: int) -> None:
        board, sheet = self.builder.board, self.state.rules.all_stats[fighter].sheet
        self.builder.set_board(next_roll=tuple(each for each in board.next_roll if each.fighter != fighter))
        if sheet.modifiers:
            self.set_sheet(fighter, sheet.model_copy(update={"modifiers": ()}))
        self.log.append(Ruled("clear-modifiers", fighter))

    def edit(self, fighter: int, changes: dict[str, Any]) -> None:
        health, rules = self.state.healths[fighter], self.state.rules
        sheet = _edited(present_sheet(self.state, fighter), health.max_hp, changes)
        if (sheet.count or 1) > 1:
            raise IllegalAnswerError("count cannot be edited: add fighters instead")
        if any(
            folded(name) == folded(sheet.name) for other, name in enumerate(rules.names) if other != fighter
        ):
            raise IllegalAnswerError(f"the name {quoted(sheet.name)} has been taken in this fight")
        warnings = check_fighter(sheet, rules.book)
        detail = ", ".join(f"{key} = {value}" for key, value in changes.items())
        self.log.append(Ruled("edit", fighter, detail="; ".join([detail, *warnings])))
        self.set_sheet(fighter, sheet.model_copy(update={"side": self.side(sheet), "count": None}))
        game_master.fit_to_sheet(self.builder, fighter, rules.all_stats[fighter])
        self.set_health(fighter, rules.health.of(sheet))

    def add(self, sheet: Fighter, after: int | None) -> None:
        self.state.check_present(after)
        count, book = sheet.count or 1, self.state.rules.book
        if len(self.state.healths) + count > limits.MAX_FIGHTERS:
            raise IllegalAnswerError(
                f"a fight holds at most {limits.MAX_FIGHTERS} fighters, removed ones included"
            )
        if after is not None and self.builder.board.turn.rolling:
            raise IllegalAnswerError("there is no order yet: leave `after` out, or finish initiative first")
        warnings, side = check_fighter(sheet, book), self.side(sheet)
        for name in _fresh_names(self.state.rules.names, sheet.name, count):
            newcomer = sheet.model_copy(update={"side": side, "count": None}).edited({"name": name})
            rules = Rules(book, (*self.state.rules.all_stats, newcomer))
            health, number = rules.health.of(newcomer), len(rules.all_stats) - 1
            self.state = replace(self.state, healths=(*self.state.healths, health))
            self.set_rules(rules)
            self.log.append(Ruled("add", number, detail="; ".join(warnings)))
            game_master.join(self.builder, after, rules.health.absence(health))
            after = None if after is None else number

    def side(self, sheet: Fighter) -> str:
        """Returns his side, spelled as the fight already spells it."""
        wanted = sheet.side or sheet.name
        return next((side for side in self.state.rules.sides if folded(side) == folded(wanted)), wanted)

    def set_sheet(self, fighter: int, sheet: Fighter) -> None:
        rules = self.state.rules
        everyone = (*rules.all_stats[:fighter], Stats(sheet, rules.book), *rules.all_stats[fighter + 1 :])
        self.set_rules(Rules(rules.book, everyone))

    def set_rules(self, rules: Rules) -> None:
        self.state, self.builder = (
            replace(self.state, rules=rules),
            rules.builder(self.builder.board, self.log),
        )

    def reorder(self, first: tuple[int, ...]) -> None:
        self.state.check_present(*first)
        if not first or len(set(first)) < len(first):
            raise IllegalAnswerError("name the fighters in their new order, each once")
        game_master.reorder(self.builder, first)

    def finish(self, winner: str | None) -> None:
        sides = list(dict.fromkeys(self.state.rules.sides[fighter] for fighter in self.state.present))
        if isinstance(self.state.question, FightOver):
            raise IllegalAnswerError("the fight is over already")
        if winner is not None and winner not in sides:
            raise IllegalAnswerError(
                f"there is no side {quoted(winner)}: name {listed(sides, 'or')}, or none"
            )
        self.builder.set_board(called=FightOver(winner, "called"))

    def other(self, other: answers.Other) -> None:
        question = self.state.question
        if not isinstance(question, MoveChoice):
            raise self.state.not_asked("another action")
        self.log.append(Ruled("other", question.fighter, other.note))
        game_master.spend_turn(self.builder, question.fighter)
        for effect in other.effects:
            self.apply(effect)


def _check_note(note: str) -> None:
    if len(note) > MAX_NOTE_LENGTH:
        raise IllegalAnswerError(f"that note is too long: the limit is {MAX_NOTE_LENGTH} characters")
    if printable(note) != note:
        raise IllegalAnswerError(f"the note {quoted(note)} has a character that cannot be shown: take it out")


def _hit_points(amount: int) -> int:
    if not 1 <= amount <= limits.MAX_HIT_POINTS:
        raise IllegalAnswerError(f"give 1 to {limits.MAX_HIT_POINTS:,} hit points")
    return amount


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
    """A number is never used twice, even if its fighter has left."""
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
