"""Narration turns events into sentences. Names go in as they were typed: whoever shows a line escapes it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from hiptoss.core import events
from hiptoss.core.errors import listed
from hiptoss.core.rolls import Modifiers, Purpose, Roll, TargetNumber, Verdict
from hiptoss.rules.machine import Rules
from hiptoss.table.overrides.conditions import NO_NOTE
from hiptoss.table.overrides.sheets import kind_of

Kind = Literal["round", "turn", "move", "roll", "damage", "condition", "ruling", "end"]

_MOST_NAMED_IN_FULL = 4


class LogLine(NamedTuple):
    kind: Kind
    text: str


def narrate(happened: Iterable[events.Event], rules: Rules) -> Iterator[LogLine]:
    for event in happened:
        if line := _line(event, rules):
            yield line


def listed_names(names: Sequence[str], fighters: Sequence[int]) -> str:
    """Joins the fighters' names as in `Ana, Bo and Cy`."""
    return listed(_shortened(names, fighters))


def _shortened(names: Sequence[str], fighters: Sequence[int]) -> list[str]:
    """Returns the fighters' names. A long list gives a group's name once, as in `Orc 1, 2, 3`."""
    full = [names[fighter] for fighter in fighters]
    if len(full) <= _MOST_NAMED_IN_FULL:
        return full
    return [
        name.rpartition(" ")[2] if before != kind_of(before) == kind_of(name) != name else name
        for before, name in pairwise(["", *full])
    ]


def explained(modifiers: Modifiers) -> str:
    """Returns text like `+6 base +3 Str -1 Hiptoss`."""
    return " ".join(f"{amount:+} {source}".rstrip() for source, amount in modifiers)


def called_for(roll: Roll) -> str:
    """Describes a roll that is still to be made, like `d20 +6 base +3 Str against AC 16`."""
    parts = (dice_name(str(roll.dice)), explained(roll.modifiers), roll.against and _against(roll.against))
    return " ".join(filter(None, parts))


def dice_name(dice: str) -> str:
    return dice.removeprefix("1") if dice.startswith("1d") and "+" not in dice else dice


def _against(needed: TargetNumber) -> str:
    working = f" ({needed.base} {explained(needed.modifiers)})" if needed.modifiers else ""
    return f"against {f'{needed.label} {needed.value}'.strip()}{working}"


def _line(event: events.Event, rules: Rules) -> LogLine | None:
    names = rules.names
    match event:
        case events.RoundBegan(number):
            return LogLine("round", f"Round {number}")
        case events.OrderSet(order):
            return LogLine("condition", f"Order: {', '.join(_shortened(names, order))}")
        case events.TurnBegan(fighter):
            return LogLine("turn", f"{names[fighter]}'s turn")
        case events.TurnMissed(fighter, because):
            why = (
                "has only just been grabbed"
                if because == "held"
                else f"is {rules.book.condition_name(because)}"
            )
            return LogLine("turn", f"{names[fighter]} {why}, and misses the turn")
        case events.Moved():
            return LogLine("move", _moved(event, rules))
        case events.Replied(fighter, _, name):
            return LogLine("move", f"{names[fighter]} replies: {name}")
        case events.Rolled():
            return LogLine("roll", _rolled(event, rules))
        case events.Damaged():
            return LogLine("damage", _damaged(event, names[event.fighter]))
        case events.Healed():
            return LogLine("damage", _healed(event, names[event.fighter]))
        case events.Became():
            return LogLine("condition", _became(event, rules))
        case events.Ceased():
            return LogLine("condition", _ceased(event, rules))
        case events.MoraleChecked(fighter, held):
            return LogLine("condition", f"Morale {'holds' if held else 'breaks'} for {rules.sides[fighter]}")
        case events.Ruled():
            return LogLine("move" if event.what == "other" else "ruling", _ruled(event, names))
        case events.Ended(winner, how):
            return LogLine("end", ending(winner, how))
        case _:
            aside = _aside(event)
            return LogLine("condition", names[event.fighter] + aside) if aside else None


def _aside(event: events.Event) -> str:
    """Returns what follows the fighter's name, for the events that say one plain thing of him."""
    match event:
        case events.Stepped():
            return " may step 5 feet"
        case events.CannotReply(_, because):
            return f" is {because}, and cannot reply"
        case events.Modified(_, name, rounds, modifiers):
            amounts = ", ".join(f"{amount:+} {figure_name(to)}" for to, amount in modifiers)
            if name == NO_NOTE:
                return f" gets {amounts or 'a modifier'}{_length(rounds)}"
            return f" gets {name}{_in_brackets(amounts)}{_length(rounds)}"
        case events.Expired(_, name):
            return f"'s {'modifier' if name == NO_NOTE else name} ends"
        case events.Unaffected(_, immune_to):
            return f" is not affected (immune: {immune_to})" if immune_to else " is not affected"
        case events.Noted(_, note):
            return f" is affected: {note}"
    return ""


def figure_name(to: str) -> str:
    """Returns what a modifier adds to, as a sheet prints it."""
    return "AC" if to == "ac" else to


def _in_brackets(*remarks: str) -> str:
    """Returns text like ` (halved, DR 5/silver)`, or none if all of the remarks are empty."""
    return f" ({', '.join(filter(None, remarks))})" if any(remarks) else ""


def _length(number: int, unit: str = "round") -> str:
    return f" for {number} {unit}{'s' * (number > 1)}" if number else ""


def ending(winner: str | None, how: str) -> str:
    if how == "called":
        return f"The fight is called for {winner}" if winner else "The fight is called off, with no winner"
    if how == "deadlock":
        return "The fight is over, with nobody left who can act"
    if winner is None:
        return "The fight is over, with nobody left standing"
    return f"Victory for {winner}, {_VICTORIES.get(how, f'by {how}')}"


_VICTORIES = {
    "knockout": "the last side standing",
    "sleep": "with the last enemy asleep",
    "capture": "with prisoners taken",
    "surrender": "as the enemy surrenders",
    "flight": "with the enemy put to flight",
}


def _moved(event: events.Moved, rules: Rules) -> str:
    names, move = rules.names, rules.book.moves.get(event.move)
    text = f"{names[event.fighter]}{' strikes first' if event.opportunity else ''}: {event.name}"
    if event.target is not None:
        parts = move and move.procedure == "check" and move.effects in (("escape",), ("end-grapple",))
        text += f" {'from' if parts else 'on'} {listed_names(names, (event.target, *event.also))}"
    if event.allies:
        text += f", with {listed_names(names, event.allies)}"
    return text + _in_brackets(
        f"{event.arm} arm" if event.arm else "",
        f"count {event.held_for}" if event.held_for else "",
        "attack of opportunity" if event.opportunity else "",
    )


_PURPOSES = {
    Purpose.INITIATIVE: "initiative",
    Purpose.SIDE_INITIATIVE: "initiative",
    Purpose.ATTACK: "attack",
    Purpose.REPLY: "reply",
    Purpose.CONFIRM: "critical hit?",
    Purpose.CHECK: "grapple check",
    Purpose.DAMAGE: "damage",
    Purpose.REFLEX: "Reflex",
    Purpose.SLEEP: "rounds of sleep",
    Purpose.SAVE: "save",
    Purpose.TRIP: "trip check",
    Purpose.HEALING: "healing",
    Purpose.DURATION: "rounds of effect",
    Purpose.MORALE: "morale",
    Purpose.PLAIN: "dice",
}
_VERDICTS = {
    Purpose.ATTACK: {
        Verdict.MISS: "miss",
        Verdict.HIT: "hit",
        Verdict.THREAT: "hit, a threat",
        Verdict.CRITICAL: "critical hit",
    },
    Purpose.REPLY: {
        Verdict.MISS: "fails",
        Verdict.HIT: "succeeds",
        Verdict.THREAT: "succeeds, a threat",
        Verdict.CRITICAL: "succeeds, a critical hit",
    },
    Purpose.CONFIRM: {Verdict.MISS: "an ordinary hit", Verdict.HIT: "critical hit"},
    Purpose.CHECK: {Verdict.MISS: "loses", Verdict.HIT: "wins", Verdict.TIE: "a tie, roll again"},
    Purpose.SAVE: {Verdict.MISS: "fails", Verdict.HIT: "succeeds"},
}
_VERDICTS[Purpose.TRIP] = _VERDICTS[Purpose.CHECK]
_FOR_A_SIDE = (Purpose.SIDE_INITIATIVE, Purpose.MORALE)


def purpose_name(purpose: Purpose) -> str:
    return "confirmation" if purpose is Purpose.CONFIRM else _PURPOSES[purpose]


def roll_name(roll: Roll | events.Rolled, rules: Rules) -> str:
    """Says whose roll it is, and what it is for."""
    if roll.purpose is Purpose.PLAIN:
        return f"The game master's roll for {roll.name}" if roll.name else "The game master's roll"
    what = f"{roll.name} roll" if roll.name else purpose_name(roll.purpose)
    if roll.purpose in _FOR_A_SIDE:
        return f"{what.capitalize()} for {rules.sides[roll.fighter]}"
    return f"{rules.names[roll.fighter]}'s {what}"


def _rolled(event: events.Rolled, rules: Rules) -> str:
    parts = []
    if event.shown:
        faces = f" ({' '.join(map(str, event.shown))})" if len(event.shown) > 1 else ""
        parts.append(f"{dice_name(event.dice)} {sum(event.shown)}{faces}")
    if event.modifiers:
        parts.append(f"{explained(event.modifiers)} =")
    if event.total is not None and (event.modifiers or not event.shown):
        parts.append(str(event.total))
    if event.against:
        parts.append(_against(event.against))
    verdict = _VERDICTS.get(Purpose.SAVE if event.name else event.purpose, {}).get(event.verdict, "")
    if verdict and event.purpose not in (Purpose.CHECK, Purpose.TRIP) and event.shown in ((1,), (20,)):
        verdict += f" (natural {event.shown[0]})"
    return ": ".join(filter(None, [roll_name(event, rules), " ".join(parts), verdict]))


def _damaged(event: events.Damaged, name: str) -> str:
    because = _in_brackets("halved" if event.halved else "", event.defense)
    if not event.amount:
        return f"{name} {'blocks all of the damage' if event.blocked else 'takes no damage'}{because}"
    kinds = filter(None, ("nonlethal" * (not event.lethal), event.kind, "damage"))
    text = f"{name} takes {event.amount} {' '.join(kinds)}{' through the block' * event.blocked}{because}"
    if event.hp is None:
        return text
    text += f", down to {_points(event.hp, event.vitality)}"
    return f"{text} and {event.temp} temporary" if event.temp else text


def _healed(event: events.Healed, name: str) -> str:
    does = {"regeneration": "regenerates", "fast healing": "heals"}.get(event.how)
    if event.hp is None:
        return f"{name} {does or 'is healed'}"
    return f"{name} {does or 'is healed by'} {event.amount}, to {_points(event.hp, event.vitality)}"


def _points(hp: int, vitality: int | None) -> str:
    return f"{hp} hp" if vitality is None else f"{vitality} vitality and {hp} wounds"


def _became(event: events.Became, rules: Rules) -> str:
    name, others = rules.names[event.fighter], listed_names(rules.names, event.by)
    match event.condition:
        case "grappling":
            return f"{name} and {others} are grappling"
        case "held" if event.how:
            return f"{others} holds {name}: {event.how}, count {event.number}"
        case "held":
            return f"{name} is held by {others}"
        case "fled" | "surrendered":
            return f"{name} {'flees' if event.condition == 'fled' else 'surrenders'}"
        case "beaten" if event.how:
            return f"{name} loses by {event.how}"
        case "out":
            return f"{name} is out: {event.how}" if event.how else f"{name} is out"
    row = rules.book.conditions.get(event.condition)
    text = (
        _filled(row.gained if row else "", name, others)
        or f"{name} is {rules.book.condition_name(event.condition)}"
    )
    return text + _length(event.number, "turn" if event.condition == "asleep" else "round")


def _ceased(event: events.Ceased, rules: Rules) -> str:
    name, others = rules.names[event.fighter], listed_names(rules.names, event.by)
    match event.condition:
        case "grappling":
            return f"The grapple of {name} and {others} ends"
        case "held":
            return f"{others} {'lose their' if len(event.by) > 1 else 'loses the'} hold on {name}"
        case "out":
            return f"{name} is back in the fight"
    row, called = rules.book.conditions.get(event.condition), rules.book.condition_name(event.condition)
    return _filled(row.lost if row else "", name, others) or f"{name} is not {called} any more"


def _filled(sentence: str, name: str, others: str) -> str:
    """Fills in a row's sentence. It is a user's text, so it is not trusted to `str.format`."""
    return re.sub(r"\{(name|others)\}", lambda found: name if found[1] == "name" else others, sentence)


def _ruled(event: events.Ruled, names: Sequence[str]) -> str:
    name = "" if event.fighter is None else names[event.fighter]
    match event.what:
        case "other":
            return f"{name}: {event.note or 'does something else'}"
        case "cancelled":
            return "The move under way is cancelled"
        case "reroll" if event.note == Purpose.PLAIN:
            return "Reroll: play goes back to the game master's roll"
        case "temp":
            return f"{name} has {event.detail} temporary hit points"
        case "temp-kept":
            return f"{name} keeps his {event.detail} temporary hit points: they do not add up"
        case "reroll":
            return f"Reroll: play goes back to {name}'s {purpose_name(Purpose(event.note))} roll"
        case "modifier":
            amount, _, to = event.detail.partition(" ")
            figure = "the next roll" if to == "next" else figure_name(to)
            return f"{name} gets {f'{amount} on {figure}' if to else 'a modifier'}{_in_brackets(event.note)}"
    text = {
        "add": f"{name} joins the fight",
        "remove": f"{name} leaves the fight",
        "edit": f"{name}'s sheet is changed",
        "clear-modifiers": f"{name}'s {event.note} ends" if event.note else f"{name}'s modifiers end",
        "raise": f"{name} is no longer dead: the game master raises him",
        "stays-dead": f"{name} is dead, and healing does nothing for him",
        "delay": f"{name} delays",
        "act": f"{name} stops delaying, and acts next",
        "hide": f"{name} is hidden",
        "reveal": f"{name} is revealed",
    }[event.what]
    return f"{text}: {event.detail}" if event.detail else text
