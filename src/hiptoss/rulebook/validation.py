"""Checks that the rows of a rule set fit together, so that any fight under it can be played to its end."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import get_args

from hiptoss.core.errors import Mistake, listed
from hiptoss.core.machine import NO_REPLY
from hiptoss.core.text import quoted
from hiptoss.core.values import suggestion
from hiptoss.rulebook.effects import Effect, RowEffect
from hiptoss.rulebook.kinds import known_word
from hiptoss.rulebook.model import ConditionRow, Counter, Move, Rulebook
from hiptoss.rulebook.vocabulary import BLOCK, RESERVED_CONDITIONS, SIZES, TIES, Need

# `play` takes these words as commands, whatever is asked.
COMMAND_WORDS = (
    *("other", "heal", "damage", "set", "clear", "modifier", "next", "reroll", "edit", "add", "remove"),
    *("order", "finish", "undo", "redo"),
    *("hint", "why", "status", "log", "dice", "auto", "export", "help", "quit"),
)
# `set` and `clear` take these words too, and they are not rows.
_NOT_CONDITIONS = (*TIES, "out", "dead", "bound", "fled", "surrendered", "beaten", "modifiers")
FEAT_MOVE_LISTS = ("grants", "replaces", "never_provokes", "threatens")
# What a feat that is taken for a family, or for a block, can add to.
_BONUSES = {"family": ("attack", "damage", "counter"), "block": ("block", "reflex")}
_ON_A_HIT = ("prone", "sleep", "hurt-arm", "end-grapple", "step", "end-turn")
# What each procedure can leave behind, in each host.
_EFFECTS = {
    "d20": {
        "attack": ("hold", *_ON_A_HIT),
        "grab": ("grapple", *_ON_A_HIT),
        "check": ("pin", "escape", *_ON_A_HIT),
        "none": ("calm", "let-go", "step", "end-turn"),
        "pile": ("pile-on", "prone"),
        "action": (),
        "bind": ("bind", "end-turn"),
        "break-free": ("escape",),
    },
    "old-school": {
        "attack": ("prone", "step", "end-turn"),
        "none": ("let-go", "step", "end-turn"),
        "pile": ("pile-on", "prone"),
        "action": (),
        "bind": ("bind", "end-turn"),
        "break-free": ("escape",),
    },
}
_OF_A_COUNTER = ("prone", "hold", "sleep", "hurt-arm", "end-grapple", "step")
# The other words of `Need` are about a fighter's own turn.
_NEEDS_OF_A_COUNTER = (
    *("weapon", "grapple", "no-grapple", "free", "held", "holding", "not-holding", "standing"),
    *("target-standing", "target-size"),
)
_ENDS_A_GRAPPLE = {"prone", "sleep", "end-grapple", "escape"}
# What has to hold before an effect or a procedure makes sense.
_NEEDS = {
    "hold": ("grapple",),
    "pin": ("grapple",),
    "grapple": ("no-grapple", "target-awake"),
    "pile-on": ("target-unclaimed",),
    "let-go": ("holding",),
    "break-free": ("held",),
    "bind": ("target-bindable",),
}


def faults(book: Rulebook) -> Iterator[Mistake]:
    for name, move in book.moves.items():
        yield from _placed(f"moves.{name}", _move_faults(book, move))
    for name, counter in book.counters.items():
        yield from _placed(f"counters.{name}", _counter_faults(book, name, counter))
    for section, rows in (("moves", book.moves), ("counters", book.counters)):
        for name in (name for name in rows if name in COMMAND_WORDS):
            fix = f'Call it something else, like "{name}-move"; its name can stay'
            yield Mistake(f"{section}.{name}", f"{name} is a command of play, so nobody could type this", fix)
    for name, family in book.families.items():
        yield from _placed(f"families.{name}", _unknown_needs(book, family.needs))
        yield from _placed(
            f"families.{name}", _unknown_names("block", filter(None, [family.block]), book.blocks)
        )
    for name, feat in book.feats.items():
        lists = [(key, getattr(feat, key), list(book.moves), "move") for key in FEAT_MOVE_LISTS]
        lists += [("blocks", feat.blocks, list(book.blocks), "block")]
        lists += [("clashes", feat.clashes, list(book.feats), "feat")]
        for names in (*lists, ("needs.feats", feat.needs.feats, list(book.feats), "feat")):
            yield from _placed(f"feats.{name}", _unknown_names(*names))
        for bonus in feat.bonuses:
            if feat.per and bonus.to not in _BONUSES[feat.per]:
                cause = f"a feat that is taken for one {feat.per} cannot add to {bonus.to}"
                fix = f"Take per out, or pick {listed(_BONUSES[feat.per], 'or')}"
                yield Mistake(f"feats.{name}.bonuses", cause, fix)
        if name in _needed_by(book, name):
            yield Mistake(f"feats.{name}.needs.feats", "it comes to need itself", "Take one of the links out")
    for name, condition in book.conditions.items():
        yield from _placed(f"conditions.{name}", _condition_faults(book, name, condition))
    replies = [BLOCK, NO_REPLY, *book.counters]
    for name, tactic in book.tactics.items():
        yield from _placed(f"tactics.{name}", _unknown_names("moves", tactic.moves, book.moves, "move"))
        yield from _placed(f"tactics.{name}", _unknown_names("replies", tactic.replies, replies, "reply"))
    yield from _placed("", _rulebook_faults(book))


Fault = tuple[str, str, str]  # the key, the cause and the fix


def _placed(place: str, found: Iterable[Fault]) -> Iterator[Mistake]:
    return (Mistake(f"{place}.{key}".strip("."), cause, fix) for key, cause, fix in found)


def _unknown_names(key: str, names: Iterable[str], known: Collection[str], what: str = "") -> Iterator[Fault]:
    for name in names:
        if name not in known:
            yield key, f"there is no {what or key} {quoted(name)}", suggestion(name, known)


def _move_faults(book: Rulebook, move: Move) -> Iterator[Fault]:
    if move.family not in book.families:
        add = f"Use {listed(list(book.families), 'or')}, or add it with a heading like [families.my-key]"
        fix = suggestion(move.family, book.families, add)
        yield "family", f"there is no family {quoted(move.family)}", fix
        return
    allowed = _EFFECTS[book.host].get(move.procedure)
    if allowed is None:
        fix = f"Pick {listed(list(_EFFECTS[book.host]), 'or')}"
        yield "procedure", f"{move.procedure} is for d20 games", fix
        return
    yield from _effect_faults("effects", move.effects, allowed, move)
    yield from _effect_faults("finish", move.finish, _ON_A_HIT, move)
    yield from _shared_faults(book, move)
    yield from _procedure_faults(book, move)
    needs = book.needs_of(move)
    wanted = [need for cause in (*move.effects, move.procedure) for need in _NEEDS.get(cause, ())]
    wanted += ["weapon"] * (move.deals == "weapon" and book.host == "d20")
    wanted += ["holding"] * (move.procedure == "pile" and "pile-on" not in move.effects)
    if lacking := [need for need in wanted if need not in needs]:
        fix = "Add that to its needs, or change its family"
        yield "needs", f"this move has to need {listed(lacking)}", fix
    if "pile-on" in move.effects and "held" in book.families[move.family].despite:
        yield "family", "whoever is held cannot pile on", "Pick a family that is not made despite being held"
    if move.finish and "hold" not in move.effects:
        yield "finish", "only a hold has a last count", 'Add "hold" to its effects, or move these there'
    if move.on_finish and "hold" not in move.effects:
        yield "on_finish", "only a hold has a last count", 'Add "hold" to its effects, or use on_hit'
    if move.free and move.effects != ("let-go",):
        if not move.uses:
            yield "free", "a free move could be made for ever", "Take free out, or limit it, like uses = 1"
        elif move.procedure != "none" or "end-turn" in move.effects:
            yield (
                "free",
                "only a move with no roll, and after which the turn goes on, can be free",
                "Take free out",
            )
    if move.procedure in ("none", "break-free") and move.deals != "nothing":
        yield "deals", "a move with no target deals no damage", 'Write deals = "nothing"'


def _unknown_needs(book: Rulebook, needs: Iterable[str]) -> Iterator[Fault]:
    for word in needs:
        if word not in get_args(Need) and word not in book.named_needs:
            how = 'Name a condition or a move, like "target-prone", "not-shaken" or "after-punch"'
            fix = suggestion(word, [*get_args(Need), *book.nameable_needs()], how)
            yield "needs", f"{quoted(word)} is not a word that hiptoss knows", fix


def _shared_faults(book: Rulebook, row: Move | Counter) -> Iterator[Fault]:
    """Checks the keys that moves and counters have alike."""
    yield from _unknown_needs(book, row.needs)
    for key in ("on_hit", "on_finish", "on_miss"):
        for effect in getattr(row, key, ()):
            yield from ((f"{key}.{inner}", cause, fix) for inner, cause, fix in unplayable(book, effect))


def _procedure_faults(book: Rulebook, move: Move) -> Iterator[Fault]:
    """Finds the keys that the move's procedure would pass over."""
    named = [word for word in book.needs_of(move) if word in book.named_needs]
    if move.dice and move.deals not in ("unarmed", "flat"):
        yield "dice", f"it deals {move.deals}, so these are never rolled", 'Write deals = "unarmed"'
    if move.threat and (move.procedure != "attack" or book.host != "d20"):
        yield "threat", "only an attack in a d20 game can be a critical hit", "Take threat out"
    if move.procedure == "action" and (move.row_effects or move.uses or named):
        yield "", "a special action has its effect and its uses on the sheet", "Put them there"
    if move.on_miss and move.procedure == "none":
        yield "on_miss", "a move with no roll never misses", "Use on_hit"
    about_target = [word for word in named if book.named_needs[word].of_target]
    if not move.takes_target and (about_target or any(each.on == "target" for each in move.row_effects)):
        fix = "Take out what is about a target, or give it a procedure that has one"
        yield "needs" if about_target else "on_hit.on", "this move has no target", fix


def unplayable(book: Rulebook, effect: Effect) -> Iterator[Fault]:
    """Finds whatever the rule set could not play of an effect, be it a row's or a sheet's."""
    given = book.given_conditions
    choices = f"Pick {listed(list(given), 'or')}, or add a [conditions] row in the house rules"
    if isinstance(effect, RowEffect) and effect.condition == "prone":
        if effect.rounds and not effect.modifiers:
            yield "rounds", "whoever is prone gets up by himself", "Take rounds out"
    elif effect.condition and effect.condition not in given:
        fix = suggestion(known_word(effect.condition) or effect.condition, given, choices)
        yield "condition", f"{quoted(effect.condition)} is not a condition that an effect can give", fix
    for name in effect.clears if isinstance(effect, RowEffect) else ():
        if name not in given:
            fix = suggestion(name, given, choices)
            yield "clears", f"{quoted(name)} is not a condition that an effect can end", fix
    if effect.damage and effect.damage.kind in given:
        fix = "Give it as the condition; in a line of text, put a comma before it"
        yield "damage", f"{effect.damage.kind} is a condition, not a kind of damage", fix
    if effect.save and effect.dc is None and book.host == "d20":
        yield "dc", "it is missing", "A d20 save needs a number to reach, like dc = 14"


def _effect_faults(
    key: str, effects: Collection[str], allowed: Collection[str], row: Move | Counter
) -> Iterator[Fault]:
    for effect in effects:
        if effect not in allowed:
            yield key, f"{effect} cannot follow from this", f"Pick among {listed(list(allowed))}"
    if len(set(effects)) < len(effects):
        yield key, "an effect is listed twice", "Keep one"
    if "sleep" in effects and not row.sleep:
        yield "sleep", "it is missing", 'Say for how many rounds, like sleep = "1d6"'
    if {"hold", "pin", "grapple"} & {*effects} and (ending := sorted(_ENDS_A_GRAPPLE & {*effects})):
        fix = "Keep one, or for a hold use finish"
        yield key, f"{listed(ending)} would end the grapple that this needs", fix


def _counter_faults(book: Rulebook, name: str, counter: Counter) -> Iterator[Fault]:
    if name in (BLOCK, NO_REPLY):
        yield "", "that is the name of another reply", "Call it something else"
    if book.host != "d20":
        yield "", "there are no replies in an old-school game", 'Take it out, or extend "combined"'
    if counter.family not in book.families:
        yield from _unknown_names("family", [counter.family], book.families)
        return
    yield from _effect_faults("effects", counter.effects, _OF_A_COUNTER, counter)
    yield from _shared_faults(book, counter)
    for word in counter.needs:
        if word in get_args(Need) and word not in _NEEDS_OF_A_COUNTER:
            yield (
                "needs",
                f"only a move can need {word}",
                f"Name a condition, or pick among {listed(_NEEDS_OF_A_COUNTER)}",
            )
    if counter.threat and counter.damage is None and not counter.dice:
        yield "threat", "a counter with no damage is never a critical hit", "Add damage, or take threat out"
    if "hold" in counter.effects:
        holds = [key for key, move in book.moves.items() if "hold" in move.effects]
        if counter.hold not in holds:
            fix = "Remove this counter too" + f", or pick {listed(holds, 'or')}" * bool(holds)
            yield "hold", "it has to name the hold that keeps it up", fix
        if "grapple" not in book.families[counter.family].needs:
            yield "effects", f"a hold needs a grapple, and a {counter.family} does not", "Take the hold out"


def _condition_faults(book: Rulebook, name: str, row: ConditionRow) -> Iterator[Fault]:
    if name in _NOT_CONDITIONS:
        yield "", f"{name} already means something else in play", "Call it something else"
    forbiddable = ["moves", "replies", "opportunity", *book.families]
    yield from _unknown_names("forbids", row.forbids, forbiddable, "family of moves")
    for key, sentence in (("gained", row.gained), ("lost", row.lost)):
        if unknown := re.search(r"\{(?!name\}|others\})[^}]*\}", sentence):
            fix = "Write {name} for the fighter, and {others} for whoever did it"
            yield key, f"nothing can be filled in for {quoted(unknown[0])}", fix


def _needed_by(book: Rulebook, name: str) -> set[str]:
    found, waiting = set[str](), [name]
    while waiting:
        feat = book.feats.get(waiting.pop())
        further = set(feat.needs.feats if feat else ()) - found
        found |= further
        waiting += further
    return found


def _rulebook_faults(book: Rulebook) -> Iterator[Fault]:
    shut = {move for feat in book.feats.values() for move in (*feat.grants, *feat.replaces)}
    hindrances = {"held", "pinned"} if book.host == "d20" else {"held"}
    if not any(
        move.idle
        and not (move.needs or move.uses or family.needs or name in shut)
        and hindrances <= {*family.despite}
        for name, move in book.moves.items()
        if (family := book.families.get(move.family))
    ):
        yield "moves.end", "everyone always has to be able to end his turn", "Leave this move as it is"
    if tuple(book.sizes) != SIZES:
        yield "sizes", "a size cannot be added or removed", "Change only their numbers"
    if book.strength and min(book.strength) > 0:
        yield "strength", "the table has to begin at 0", "Add a modifier for 0"
    for name in (name for name in RESERVED_CONDITIONS if name not in book.conditions):
        yield f"conditions.{name}", "it cannot be removed, as the rules give it", "Change its numbers instead"
    for name in {"basic", "grappler"} - set(book.tactics):
        yield f"tactics.{name}", "it cannot be removed", "Change its moves instead"
    attacks = [name for name, move in book.moves.items() if move.procedure == "attack"]
    yield from _unknown_names("opportunity", book.opportunity, attacks, "attack")
