"""Each of the game master's overrides is checked, journaled and undone like any other answer.

An override with dice waits in `State.pending` until all of them have been rolled, and is then applied whole.
"""

from collections.abc import Iterator
from itertools import repeat

from msgspec.structs import replace

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError, IllegalAnswerError, ScenarioError
from hiptoss.core.events import Rolled, Ruled
from hiptoss.core.machine import Log
from hiptoss.core.rolls import Damage, Purpose, Roll, itemized
from hiptoss.sheets.fighter_checks import reword_for_rules
from hiptoss.table import answers
from hiptoss.table.overrides import conditions, hiding, hit_points, sheets, turns
from hiptoss.table.overrides.draft import FightDraft, check_note
from hiptoss.table.overrides.sheets import SheetRefusedError, kind_of, present_sheet
from hiptoss.table.state import PendingOverride, State

__all__ = ["SheetRefusedError", "kind_of", "overridden", "present_sheet", "rolled"]


def overridden(state: State, override: answers.Override, log: Log) -> State:
    """Returns the state with the override applied, or else asking for its first dice."""
    if state.pending:
        raise IllegalAnswerError("the last override still needs its dice: give those first, or undo it")
    if isinstance(override, answers.Other) and state.active is not None:
        log.append(Ruled("other", state.active, override.note))
    try:
        rolls = tuple(_rolls(state, override))
    except DiceError as error:
        raise IllegalAnswerError(str(error)) from None
    if not rolls:
        return _applied(state, override, iter(()), log)
    _applied(state, override, repeat(1), [])  # a mistake is refused before anyone picks up the dice
    return replace(state, pending=PendingOverride(override, rolls))


def rolled(state: State, shown: tuple[int, ...], log: Log) -> State:
    """Takes dice for the pending override, and applies it once they are all in."""
    assert state.pending
    event: Rolled = state.roll_event(shown)
    log.append(event)
    pending = state.pending._replace(totals=(*state.pending.totals, event.total or 0))
    state = replace(state, rolls=state.rolls + 1, pending=pending)
    if len(pending.totals) < len(pending.rolls):
        return state
    return _applied(replace(state, pending=None), pending.override, iter(pending.totals), log)


def _rolls(state: State, override: answers.Override, *, own: bool = False) -> Iterator[Roll]:
    """Lists an override's dice. Those of a fighter's `own` turn are his, and the others the game master's."""
    amounts: dict[str, answers.Amount | None] = {}
    match override:
        case answers.Other():
            for effect in override.effects:
                yield from _rolls(state, effect, own=True)
        case answers.Hurt() | answers.Heal() | answers.TempHitPoints():
            amounts[_AMOUNT_NAMES[override.kind]] = override.amount
        case answers.Modify():
            amounts = {"the modifier": override.amount, "rounds": override.rounds}
        case answers.SetCondition():
            amounts["rounds"] = override.rounds
        case answers.PlainRoll():
            amounts[override.note] = override.dice
    roller = next(iter(state.present), 0) if state.active is None else state.active
    for name, amount in amounts.items():
        if isinstance(amount, str):
            dice = Dice.parse(amount.removeprefix("-") if name == "the modifier" else amount)
            if not dice.groups:
                raise DiceError(f"{dice} has nothing to roll: write dice, like 1d6")
            purpose = _OWN_PURPOSES.get(name, Purpose.PLAIN) if own else Purpose.PLAIN
            told = name if purpose is Purpose.PLAIN else ""
            yield Roll(roller, purpose, itemized(("", dice.bonus)), dice=dice.bare, name=told)


_AMOUNT_NAMES = {"damage": "damage", "heal": "healing", "temp": "temporary hit points"}
_OWN_PURPOSES = {"damage": Purpose.DAMAGE, "healing": Purpose.HEALING, "rounds": Purpose.DURATION}


def _applied(state: State, override: answers.Override, totals: Iterator[int], log: Log) -> State:
    draft = FightDraft(state, totals, log)
    try:
        _apply(draft, override)
    except ScenarioError as error:
        worded = ScenarioError(reword_for_rules(state.rules.book, error.mistakes), error.source)
        raise SheetRefusedError(worded) from None
    scene, changed = state.position.scene, draft.state
    changed = changed.run_on(*changed.rules.interrupt(scene, draft.builder.board, tuple(draft.steps)), log)
    before, after = scene.ask(), changed.position.scene.ask()
    same_dice = isinstance(before, Damage) and isinstance(after, Damage) and before.dice == after.dice
    return replace(changed, shown=state.shown if same_dice else ()).settled(log)


def _apply(draft: FightDraft, override: answers.Override) -> None:
    if isinstance(override, answers.OnFighters):
        draft.check_present(*override.fighters, *getattr(override, "others", ()))
    check_note(getattr(override, "note", ""))
    match override:
        case answers.Heal():
            hit_points.heal(draft, override)
        case answers.Hurt():
            hit_points.hurt(draft, override)
        case answers.TempHitPoints():
            hit_points.grant_temporary(draft, override)
        case answers.SetCondition():
            conditions.set_condition(draft, override)
        case answers.ClearCondition():
            conditions.clear(draft, override)
        case answers.Modify():
            conditions.modify(draft, override)
        case answers.Hide() | answers.Reveal():
            hiding.hide_or_reveal(draft, override)
        case answers.Edit():
            sheets.edit(draft, override)
        case answers.Add():
            sheets.add(draft, override)
        case answers.Remove():
            turns.remove(draft, override.fighters)
        case answers.Reorder(first):
            turns.reorder(draft, first)
        case answers.Finish(winner):
            turns.finish(draft, winner)
        case answers.Delay():
            turns.delay(draft)
        case answers.Act(fighter):
            turns.act(draft, fighter)
        case answers.Other():
            with turns.spending_the_turn(draft):
                for effect in override.effects:
                    _apply(draft, effect)
