"""Reads a typed line as one of the game master's commands, or else as the answer to the pending question."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, get_args

from hiptoss.core.dice import Dice
from hiptoss.core.errors import DiceError, IllegalAnswerError, ScenarioError, UnknownAnswerError, listed
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.core.text import folded, nearest, plain, quoted, slug
from hiptoss.core.values import flag
from hiptoss.rulebook.effects import ModifierTarget
from hiptoss.sheets import Fighter
from hiptoss.table import answers
from hiptoss.table.parser import answer_parser, effect_commands, groups, name_lookup, newcomers
from hiptoss.table.parser.effect_commands import UsageError, on
from hiptoss.table.parser.groups import Words
from hiptoss.table.state import State

MAX_LINE_LENGTH = 5000

# A rule set may have a move of one of these names, and the move then comes first.
_YIELD_TO_MOVES = ("temp", "delay", "act", "hide", "reveal", "roll")
# These are never printed with a plus sign, so whoever types one means to add to them.
_TOTALS = ("hp", "max_hp", "vitality", "max_vitality", "ac", "touch_ac", "flat_footed_ac", "descending_ac")


class Command(NamedTuple):
    usage: str
    summary: str
    read: Callable[[State, Words], answers.Answer]


def command_of(state: State, line: str) -> Command | None:
    """Returns the command that a line begins with, unless it is an answer to the pending question."""
    verb, _, rest = folded(line).partition(" ")
    question = state.question
    if verb in _YIELD_TO_MOVES:
        labels: name_lookup.Labels[str] = {}
        if isinstance(question, MoveChoice):
            labels = {name: (move.name, name) for name, move in state.rules.book.moves.items()}
        elif isinstance(question, ReplyChoice):
            labels = {option.reply: (option.name, option.reply) for option in question.options}
        taken = any(slug(name).partition("-")[0] == verb for names in labels.values() for name in names)
        if taken or (verb == "roll" and not rest and isinstance(question, Roll)):
            return None
    return COMMANDS.get(verb)


def read(state: State, text: str, *, warn: newcomers.Warn | None = None) -> answers.Answer:
    """Returns what a line says. A move may lack its target, and nothing is yet checked against the rules.

    A line may name a file only if there is `warn`, to be told what its stat block leaves in doubt.
    """
    if len(text) > MAX_LINE_LENGTH:
        raise UnknownAnswerError(f"that answer is too long: the limit is {MAX_LINE_LENGTH:,} characters")
    text = re.sub(r"^end (the )?fight\b", "finish", text.strip(), flags=re.IGNORECASE)
    words = text.split()[1:]
    if command := command_of(state, text):
        try:
            return _add(state, words, warn) if command.read is _add else command.read(state, words)
        except UsageError:
            raise UnknownAnswerError(f"{quoted(text)} does not fit: write {command.usage}") from None
        except (DiceError, ScenarioError) as error:
            raise UnknownAnswerError(str(error)) from None
    try:
        return _read_answer(state, text)
    except UnknownAnswerError:
        verb = text.partition(" ")[0]
        if folded(verb) not in COMMANDS and (close := nearest(verb, COMMANDS, strictly=True)):
            raise UnknownAnswerError(f"{quoted(verb)} is not a command: did you mean {close}?") from None
        raise


def _read_answer(state: State, text: str) -> answers.Answer:
    question = state.question
    if isinstance(question, Roll):
        return answer_parser.read_dice(question, text)
    if isinstance(question, MoveChoice):
        return answers.MoveAnswer.of(answer_parser.read_move(state, question, text))
    if isinstance(question, ReplyChoice) and text:
        return answer_parser.read_reply(state, question, text)
    raise state.not_asked("an empty line")


def _keys(text: str) -> tuple[str, dict[str, Any]]:
    """Returns what stands before the first `key=value`, and the pairs. A value runs on to the next key."""
    head, *rest = re.split(r"(?:^|,?\s+)([A-Za-z][\w.-]*)\s*=\s*", text)
    keys = [folded(key) for key in rest[::2]]
    if len(set(keys)) < len(keys):
        raise UnknownAnswerError("a key is given twice: give each once")
    return head, dict(zip(keys, map(name_lookup.unquoted, rest[1::2]), strict=True))


def _edit(state: State, words: Words) -> answers.Answer:
    fighters, words = groups.leading_fighters(state, words)
    head, changes = _keys(" ".join(words))
    if not changes and len(words) > 1:
        changes = {folded(words[0]): " ".join(words[1:])}
    elif head or not changes:
        raise UsageError
    for key, value in changes.items():
        if Fighter.key_for(key) in _TOTALS and plain(value).startswith("+"):
            raise UnknownAnswerError(
                f"edit sets {key} to a new total, so {quoted(value)} would not be added to it: "
                "write the total, or use heal or modifier"
            )
    return answers.Edit(changes=changes, **on(fighters))


def _add(state: State, words: Words, warn: newcomers.Warn | None = None) -> answers.Answer:
    name, keys = _keys(" ".join(words))
    after = name_lookup.fighter_named(state, keys.pop("after")) if "after" in keys else None
    hidden, name = flag(keys.pop("hidden", False)), name_lookup.unquoted(name)
    if "like" in keys:
        model = name_lookup.fighter_named(state, keys.pop("like"))
        return answers.Add(
            newcomers.copy_of(state, model, keys | {"name": name} if name else keys), after, hidden
        )
    if not name:
        raise UsageError
    return answers.Add(newcomers.newcomer(state, name, keys, warn), after, hidden)


def _delay(state: State, words: Words) -> answers.Answer:
    if words and (fighter := name_lookup.fighter_named(state, " ".join(words))) != state.active:
        raise IllegalAnswerError(
            f"it is not {state.rules.names[fighter]}'s turn: only whoever is up can delay"
        )
    return answers.Delay()


def _act(state: State, words: Words) -> answers.Answer:
    waiting = state.delaying
    if not words and len(waiting) == 1:
        return answers.Act(waiting[0])
    if not waiting:
        raise IllegalAnswerError("nobody is delaying: whoever is up can wait with delay")
    return answers.Act(name_lookup.fighter_named(state, " ".join(words), waiting))


def _roll(state: State, words: Words) -> answers.Answer:
    if not words:
        raise UsageError
    dice, *note = effect_commands.joined_dice(words, signed_too=True)
    if re.match(r"[-+*/×]|x ?[0-9]", folded(" ".join(note))):
        raise UnknownAnswerError("only dice and numbers can be added to dice: put a note in quotes")
    return answers.PlainRoll(str(Dice.parse(dice)), name_lookup.unquoted(" ".join(note)))


def _on_group(
    answer: Callable[..., answers.Answer], eligible: Callable[[State, int], bool] = lambda *_: True
) -> Callable[[State, Words], answers.Answer]:
    """Makes the reader of a command that takes WHO and nothing else."""
    return lambda state, words: answer(
        **on(groups.fighters_named(state, " ".join(words), partial(eligible, state)))
    )


def _reroll(state: State, words: Words) -> answers.Answer:
    purposes: dict[str, tuple[str, ...]] = {each.value: (each.value,) for each in Purpose}
    purposes[Purpose.CONFIRM.value] = (Purpose.CONFIRM.value, "confirmation")  # as the log calls it
    only_a_name = name_lookup.exact_matches(" ".join(words), name_lookup.all_fighter_labels(state))
    purpose = name_lookup.exact_matches(words[-1], purposes) if words and not only_a_name else []
    name = " ".join(words[:-1] if purpose else words)
    return answers.Reroll(
        purpose[0] if purpose else None, name_lookup.fighter_named(state, name) if name else None
    )


def _other(state: State, words: Words) -> answers.Answer:
    """A note in quotes may hold anything. Outside them, a misspelled effect must not pass for a note."""
    text, said = " ".join(words).rstrip("; "), ""
    if in_quotes := re.match(r'["“]([^"”]*)["”]\s*(?=;|$)', text):
        said, text = in_quotes[1], text[in_quotes.end() :]
    note, *parts = re.split(rf"(?:^|\s*;\s*)(?=(?:{'|'.join(_SIDE_EFFECTS)})\s)", text, flags=re.IGNORECASE)
    try:
        effects = [read(state, part) for part in parts]
    except UnknownAnswerError as error:
        if said or note:
            raise
        raise UnknownAnswerError(f"{error} (if that is only a note, put it in quotes)") from None
    for each in (note, *(getattr(effect, "note", "") for effect in effects)):
        if ";" in each:
            raise UnknownAnswerError(
                f"{quoted(each.partition(';')[2].strip())} is not an effect: "
                f"begin it with {listed(_SIDE_EFFECTS, 'or')}, or put the whole note in quotes"
            )
    return answers.Other(
        said or note, tuple(each for each in effects if isinstance(each, answers.SideEffect))
    )


_SIDE_EFFECTS = ("damage", "heal", "set", "clear", "modifier", "next", "remove", "temp", "hide", "reveal")

COMMANDS = {
    "other": Command(
        "other NOTE[; damage WHO N][; set WHO CONDITION]",
        "spend the turn on anything that is not on the menu",
        _other,
    ),
    "delay": Command("delay", "whoever is up waits, and comes back with act", _delay),
    "act": Command("act NAME", "one who delays goes next, and keeps that place", _act),
    "heal": Command(
        "heal WHO N", "give back hit points: heal Ana 5, heal Heroes 1d8+5", effect_commands.read_heal
    ),
    "damage": Command(
        "damage WHO N [KIND|nonlethal] [SAVE DC [half]]",
        "a bare number passes any defense: damage Bo 7, damage Orcs 5d6 fire reflex 15 half",
        effect_commands.read_damage,
    ),
    "temp": Command("temp WHO N", "give temporary hit points, which go first", effect_commands.read_temp),
    "set": Command(
        "set WHO CONDITION [for N] [SAVE DC]",
        'prone; stunned for 2; "on fire" for 1d4; fled; asleep 3; grappling Bo; held by Bo in hammerlock 2',
        effect_commands.read_set,
    ),
    "clear": Command(
        "clear WHO CONDITION",
        'end a condition, a label, a modifier by its note, or all "modifiers"',
        effect_commands.read_clear,
    ),
    "modifier": Command(
        "modifier WHO +N [FIGURE] [for N] [NOTE]",
        f"add to {listed(get_args(ModifierTarget), 'or')}: modifier Ana +2 ac for 3 cover",
        effect_commands.read_modifier,
    ),
    "next": Command(
        "next WHO +N [NOTE]", "a modifier on his next attack, reply or check", effect_commands.read_next
    ),
    "hide": Command(
        "hide WHO",
        "keep him from the seats and the shared screen, until he acts on someone",
        _on_group(answers.Hide, lambda state, fighter: fighter not in state.hidden),
    ),
    "reveal": Command(
        "reveal WHO",
        "let everyone see him again",
        _on_group(answers.Reveal, lambda state, fighter: fighter in state.hidden),
    ),
    "roll": Command("roll DICE [NOTE]", "roll for anything, and log it: roll 3d6, roll d20+4 Listen", _roll),
    "reroll": Command("reroll [NAME] [attack|reply|damage|...]", "roll the latest such roll again", _reroll),
    "edit": Command("edit WHO KEY=VALUE ...", "change a sheet: edit Bo ac=18 weapon=club 1d6+2", _edit),
    "add": Command(
        "add NAME [from=FILE|like=NAME] [KEY=VALUE ...] [after=NAME] [hidden=yes]",
        "from the fight, the roster or a stat block, or new: add Dog hp=6 ac=13 side=Guards",
        _add,
    ),
    "remove": Command("remove WHO", "take fighters off the table altogether", _on_group(answers.Remove)),
    "order": Command(
        "order NAME, NAME, ...",
        "these come first; nobody gains or loses a turn this round",
        lambda state, words: answers.Reorder(groups.fighters_named(state, " ".join(words))),
    ),
    "finish": Command(
        "finish [SIDE]",
        "end the fight, with a winner or without",
        lambda state, words: answers.Finish(
            name_lookup.side_named(state, " ".join(words)) if words else None
        ),
    ),
}
