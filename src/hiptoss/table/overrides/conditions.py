"""These overrides set and clear conditions, labels and modifiers."""

from hiptoss.core import limits
from hiptoss.core.dice import Dice
from hiptoss.core.errors import IllegalAnswerError, listed
from hiptoss.core.events import Ruled
from hiptoss.core.rolls import Damage, Modifier
from hiptoss.core.text import folded, printable, quoted, slug
from hiptoss.rules import game_master
from hiptoss.rules.board import Condition, NextRollModifier
from hiptoss.rules.effects import GiveCondition
from hiptoss.table import answers
from hiptoss.table.overrides import hit_points
from hiptoss.table.overrides.draft import FightDraft
from hiptoss.table.state import State

MAX_ROUNDS = 1000  # if it stops everyone, all these rounds pass within one answer
NO_NOTE = "GM"  # what a modifier without a note is called in a roll


def settable(state: State) -> tuple[str, ...]:
    """Lists the conditions of either host, so that one of the other is refused by name."""
    return game_master.conditions_of(state.rules.book, any_host=True)


def clearable(state: State, fighter: int) -> list[str]:
    """Lists his conditions, his labels, and the notes of his modifiers."""
    board = state.board
    found = [*board.conditions(fighter), *(each.name for each in board.fighters[fighter].conditions)]
    found += [each.note for each in state.rules.all_stats[fighter].sheet.modifiers]
    found += [each.modifier.source for each in board.next_roll if each.fighter == fighter]
    return [name for name in dict.fromkeys(found) if name]


def set_condition(draft: FightDraft, override: answers.SetCondition) -> None:
    book, name, number = draft.state.rules.book, override.condition, override.number
    rounds = _rounds(draft, override.rounds)
    from_effects = name in book.given_conditions and not override.label
    if (override.save or override.dc is not None) and not from_effects:
        raise IllegalAnswerError(f"a save can be given only against {listed(book.given_conditions, 'or')}")
    if override.label or from_effects:
        _give(draft, override, rounds)
        return
    if name == "asleep" and rounds is not None:
        number = max(1, rounds)
    elif rounds is not None:
        raise IllegalAnswerError(f"{name} takes no number: it lasts until the rules end it, or you clear it")
    for fighter in override.fighters:
        if name == "out" and not draft.builder[fighter].out:
            left = draft.state.rules.health.endurance(draft.state.healths[fighter])
            hit_points.deal(draft, Damage(fighter, fighter, Dice((), left), lethal=False))
        else:
            game_master.set_condition(draft.builder, fighter, name, override.others, number, override.move)


def _give(draft: FightDraft, override: answers.SetCondition, rounds: int | None) -> None:
    name = override.condition
    if override.others or override.move or override.number is not None:
        raise IllegalAnswerError(f"{quoted(name)} takes only a number of rounds")
    if override.label:
        if not (name.strip() and len(name) <= limits.MAX_NAME_LENGTH and printable(name) == name):
            raise IllegalAnswerError(f"a label is 1 to {limits.MAX_NAME_LENGTH} characters that can be shown")
        if slug(name) in (*settable(draft.state), "modifiers"):
            raise IllegalAnswerError(f"{quoted(name)} means something to the rules: pick another label")
    for fighter in override.fighters:
        draft.check_in_fight(fighter)
        if override.label:
            _check_room(draft, fighter)
    if override.save or override.dc is not None:
        draft.allow_save(override, condition=name, rounds=None if rounds is None else Dice((), rounds))
        return
    condition = Condition(name, kind="label" if override.label else "")
    for fighter in override.fighters:
        GiveCondition(fighter, condition, rounds).apply(draft.builder)


def modify(draft: FightDraft, override: answers.Modify) -> None:
    amount, to, note = override.amount, override.to, override.note
    if isinstance(amount, str):
        amount = draft.total(amount, limits.MAX_MODIFIER, "") * (-1 if amount.startswith("-") else 1)
    elif not 0 < abs(amount) <= limits.MAX_MODIFIER:
        raise IllegalAnswerError(
            f"a modifier is 1 to {limits.MAX_MODIFIER} either way; `clear NAME modifiers` ends them"
        )
    rounds = _rounds(draft, override.rounds)
    if to == "next" and rounds is not None:
        raise IllegalAnswerError("a modifier on the next roll takes no timer")
    for fighter in override.fighters:
        builder = draft.builder
        if rounds is not None:
            draft.check_in_fight(fighter)
            _check_room(draft, fighter)
            builder.give_for(
                fighter, Condition(note or NO_NOTE, kind="modifier", modifiers=((to, amount),)), rounds
            )
            continue
        draft.log.append(Ruled("modifier", fighter, note, f"{amount:+} {to}"))
        if to == "next":
            pending = NextRollModifier(fighter, Modifier(note or NO_NOTE, amount))
            builder.set_board(next_roll=(*builder.board.next_roll, pending))
        else:
            sheet = builder.all_stats[fighter].sheet
            standing = [*sheet.modifiers, {"to": to, "amount": amount, "note": note}]
            draft.set_sheet(fighter, sheet.edited({"modifiers": standing}))


def clear(draft: FightDraft, override: answers.ClearCondition) -> None:
    name = override.condition
    for fighter in override.fighters:
        is_condition = name in settable(draft.state) and name in draft.builder.board.conditions(fighter)
        if is_condition or not _clear_note(draft, fighter, name):
            if name not in settable(draft.state):
                raise IllegalAnswerError(f"{draft.name(fighter)} has no label or modifier {quoted(name)}")
            game_master.clear_condition(draft.builder, fighter, name)
            draft.set_health(fighter, draft.state.healths[fighter])  # one who was bound may still be out


def _clear_note(draft: FightDraft, fighter: int, name: str) -> bool:
    """Ends the label or the modifiers of that name, and says whether there were any."""

    def meant(note: str) -> bool:
        return name == "modifiers" or folded(note) == folded(name)

    builder = draft.builder
    kinds = ("modifier",) if name == "modifiers" else ("modifier", "label")
    timed = [each for each in builder[fighter].conditions if each.kind in kinds and meant(each.name)]
    builder.take_away(fighter, timed)
    waiting, sheet = builder.board.next_roll, builder.all_stats[fighter].sheet
    left = tuple(each for each in waiting if each.fighter != fighter or not meant(each.modifier.source))
    builder.set_board(next_roll=left)
    kept = tuple(each for each in sheet.modifiers if not meant(each.note))
    if kept != sheet.modifiers:
        draft.set_sheet(fighter, sheet.model_copy(update={"modifiers": kept}))
    untimed = left != waiting or kept != sheet.modifiers
    if untimed or name == "modifiers":
        draft.log.append(Ruled("clear-modifiers", fighter, "" if name == "modifiers" else name))
    return bool(timed or untimed or name == "modifiers")


def _rounds(draft: FightDraft, rounds: answers.Amount | None) -> int | None:
    return None if rounds is None else draft.total(rounds, MAX_ROUNDS, "rounds")


def _check_room(draft: FightDraft, fighter: int) -> None:
    status, name = draft.builder[fighter], draft.name(fighter)
    if sum(bool(each.kind) for each in status.conditions) >= limits.MAX_MODIFIERS:
        raise IllegalAnswerError(
            f"{name} has {limits.MAX_MODIFIERS} labels and timed modifiers, which is the limit: clear some"
        )
