"""A player's words for the needs and effects that moves are built from."""

from collections.abc import Iterable
from typing import NamedTuple

from hiptoss.rulebook.effects import RowEffect, d20_save, old_school_save
from hiptoss.rulebook.model import Counter, Move, Rulebook
from hiptoss.rulebook.vocabulary import CALM_TURNS, MoveEffect, NamedNeed


class EffectWords(NamedTuple):
    """An effect is put at three lengths. Where one is empty, the effect is not worth that space."""

    handout: str
    menu: str = ""
    button: str = ""


EFFECTS: dict[MoveEffect, EffectWords] = {
    "prone": EffectWords("foe falls prone", "prone", "prone"),
    "hold": EffectWords("hold", "hold"),
    "sleep": EffectWords("sleep for {sleep} rounds", "sleep"),
    "hurt-arm": EffectWords("a hurt arm", "hurt arm"),
    "grapple": EffectWords("a grapple begins", "grapple", "grab"),
    "end-grapple": EffectWords("the grapple ends", "ends the grapple"),
    "pin": EffectWords("foe is pinned until your turn", "pin", "pin"),
    "escape": EffectWords("you get free", "get free"),
    "step": EffectWords("a 5-foot step"),
    "calm": EffectWords(f"{{calm:+}} to attacks and replies for {CALM_TURNS} turns", "calm from next turn"),
    "pile-on": EffectWords("all who join hold him", "hold", "hold"),
    "let-go": EffectWords("you release him", "then another move"),
    "bind": EffectWords("foe is bound, and out of the fight", "bound", "bind"),
    "end-turn": EffectWords("your turn ends"),
}
NEEDS: dict[str, str] = {
    "weapon": "a weapon",
    "grapple": "a grapple",
    "no-grapple": "both ungrappled",
    "standing": "both standing",
    "same-hold": "this hold already on",
    "first-move": "your first move",
    "holding": "a place in a pile",
    "not-holding": "free hands",
    "held": "being held",
    "old-hold": "a round's wait",
    "piled-on": "a pile on you",
    "mob": "an ally",
    "whole-turn": "a whole turn",
    "target-awake": "foe awake",
    "target-size": "foe at most one size up",
    "target-unpinned": "foe not pinned",
    "target-standing": "foe standing",
    "target-unclaimed": "no rival pile",
    "free": "no grapple or pile of your own",
    "target-grappling-ally": "foe grappling your ally",
    "target-bindable": "foe helpless, or prone under your pile for a round",
}


def effects_in_brief(effects: Iterable[MoveEffect]) -> list[str]:
    """Returns the words that a menu has for these effects."""
    return [EFFECTS[effect].menu for effect in effects if EFFECTS[effect].menu]


def effects_in_full(book: Rulebook, row: Move | Counter, effects: Iterable[MoveEffect]) -> str:
    """Returns what a handout says of these effects of a move or a counter, under the rulings in force."""
    calm = book.conditions["calm"].attack
    words = {effect: EFFECTS[effect].handout.format(sleep=row.sleep, calm=calm) for effect in effects}
    if "prone" in words and book.rises_early(row):
        words["prone"] += " until his next move"
    if "hold" in words and isinstance(row, Counter) and row.hold in book.moves:
        words["hold"] = f"your {book.moves[row.hold].name} is on"
    return ", ".join(words.values())


def need_in_words(book: Rulebook, word: str) -> str:
    if not (need := book.named_needs.get(word)):
        return NEEDS[word]
    if need.moves:
        whose = "foe's" if need.of_target else "your"
        return f"{'anything but ' * need.negated}{_last_move(book, need)} as {whose} last move"
    no, name = "not " * need.negated, book.condition_name(need.subject)
    return f"foe {no}{name}" if need.of_target else f"{no}being {name}"


def why_unmet(book: Rulebook, need: NamedNeed, who: str) -> str:
    """Returns what follows the move's name in a refusal."""
    if need.moves:
        return f"{'cannot' if need.negated else 'has to'} follow {_last_move(book, need)} by {who}"
    return f"needs {who} {'not ' * need.negated}to be {book.condition_name(need.subject)}"


def _last_move(book: Rulebook, need: NamedNeed) -> str:
    return book.moves[need.subject].name if need.subject in book.moves else f"a {need.subject} move"


def own_effects(book: Rulebook, row: Move | Counter, effects: Iterable[RowEffect]) -> str:
    """Returns words like `foe stunned for 1 round (Fortitude 13 negates)`."""
    alone = isinstance(row, Move) and not row.takes_target
    return ", ".join(_effect(book, effect, on_self=alone or effect.on == "self") for effect in effects)


def hit_and_miss(book: Rulebook, row: Move | Counter) -> str:
    """Returns what a row's own effects do when it lands, and when it fails."""
    missed = own_effects(book, row, row.on_miss)
    return "; ".join(filter(None, (own_effects(book, row, row.on_hit), missed and f"if it fails, {missed}")))


def effects_in_a_word(book: Rulebook, effects: Iterable[RowEffect]) -> str:
    words = (each.ending or (each.condition and book.condition_name(each.condition)) for each in effects)
    return next(filter(None, words), "")


def _effect(book: Rulebook, effect: RowEffect, *, on_self: bool) -> str:
    who, s, are = ("you", "", "are") if on_self else ("foe", "s", "is")
    modifiers = [f"{each.amount:+} {'AC' if each.to == 'ac' else each.to}" for each in effect.modifiers]
    lasting = [f"{are} {book.condition_name(effect.condition)}"] if effect.condition else []
    lasting += [f"get{s} {' and '.join(modifiers)}"] if modifiers else []
    rounds = f" for {effect.rounds} round{'s' * (str(effect.rounds) != '1')}" if effect.rounds else ""
    parts = (
        effect.damage and f"take{s} {effect.damage} damage",
        effect.heal and f"heal{s} {effect.heal}",
        effect.clears and f"{are} no longer {' or '.join(map(book.condition_name, effect.clears))}",
        " and ".join(lasting) + rounds,
        effect.note and f"suffer{s} {effect.note}",
        effect.ending and f"lose{s} by {effect.ending}",
    )
    remarks = [effect.kind] if effect.kind else []
    if effect.save:
        save = f"{d20_save(effect.save).title()} {effect.dc}"
        save = save if book.host == "d20" else f"a save against {old_school_save(effect.save)}"
        remarks.append(f"{save} {'halves' if effect.half else 'negates'}")
    text = f"{who} {' and '.join(part for part in parts if part)}"
    return f"{text} ({', '.join(remarks)})" if remarks else text
