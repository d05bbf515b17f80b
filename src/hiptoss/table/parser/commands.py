"""Reads a typed line as one of the game master's commands, or else as the answer to the pending question."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args

from hiptoss.core.errors import AmbiguousAnswerError, UnknownAnswerError, listed
from hiptoss.core.machine import MoveChoice, ReplyChoice
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.core.text import folded, plain, quoted
from hiptoss.rulebook.effects import ModifierTarget
from hiptoss.rules.game_master import conditions_of
from hiptoss.table import answers
from hiptoss.table.parser import answer_parser, name_lookup, newcomers
from hiptoss.table.state import State

MAX_LINE_LENGTH = 5000

Words = Sequence[str]


class Command(NamedTuple):
    usage: str
    summary: str
    read: Callable[[State, Words], answers.Answer]


class _UsageError(Exception):
    """The words do not fit the command."""


def read(state: State, text: str, *, warn: newcomers.Warn | None = None) -> answers.Answer:
    """Returns what a line says. A move may lack its target, and nothing is yet checked against the rules.

    A line may name a file only if there is `warn`, to be told what its stat block leaves in doubt.
    """
    if len(text) > MAX_LINE_LENGTH:
        raise UnknownAnswerError(f"that answer is too long: the limit is {MAX_LINE_LENGTH:,} characters")
    text = re.sub(r"^end (the )?fight\b", "finish", text.strip(), flags=re.IGNORECASE)
    verb, *words = text.split() or [""]
    if command := COMMANDS.get(folded(verb)):
        try:
            return _add(state, words, warn) if command.read is _add else command.read(state, words)
        except _UsageError:
            raise UnknownAnswerError(f"{quoted(text)} does not fit: write {command.usage}") from None
    question = state.question
    if isinstance(question, Roll):
        return answer_parser.read_dice(question, text)
    if isinstance(question, MoveChoice):
        return answers.MoveAnswer.of(answer_parser.read_move(state, question, text))
    if isinstance(question, ReplyChoice) and text:
        return answer_parser.read_reply(state, question, text)
    raise state.not_asked("an empty line")


def _on_fighter(
    read_rest: Callable[[State, int, Words], answers.Answer],
) -> Callable[[State, Words], answers.Answer]:
    """Makes the reader of a command that begins with a name."""

    def read_command(state: State, words: Words) -> answers.Answer:
        if not words:
            raise _UsageError
        return read_rest(state, *name_lookup.leading_fighter(state, words))

    return read_command


def _number(word: str) -> int:
    if not name_lookup.is_number(word, signed=True):
        raise _UsageError
    return int(plain(word))


def _amount(state: State, words: Words) -> tuple[int, int]:
    """Reads `NAME N`. Without its number, `heal Guard 1` is refused rather than read as 1 for Guard."""
    if len(words) < 2:
        raise _UsageError
    amount, name, whole = _number(words[-1]), " ".join(words[:-1]), " ".join(words)
    if name_lookup.could_be_name(state, whole):
        if not name_lookup.exact_matches(name, name_lookup.fighter_labels(state)):
            raise _UsageError
        raise AmbiguousAnswerError(whole, [f"{name} +{amount}", f"{whole} with the amount left out"])
    return name_lookup.fighter_named(state, name), amount


def _heal(state: State, words: Words) -> answers.Answer:
    return answers.Heal(*_amount(state, words))


def _damage(state: State, words: Words) -> answers.Answer:
    kind = folded(words[-1]).replace("-", "") if words else ""
    said = kind in ("lethal", "nonlethal")
    return answers.Hurt(*_amount(state, words[:-1] if said else words), lethal=kind != "nonlethal")


def _condition(words: Words, known: Sequence[str]) -> tuple[str, Words]:
    labels = {name: (name,) for name in known}
    for n in (3, 2):
        if len(words) >= n and (found := name_lookup.exact_matches(" ".join(words[:n]), labels)):
            return found[0], words[n:]
    return name_lookup.pick(words[0] if words else "", labels, "condition"), words[1:]


def _set(state: State, fighter: int, words: Words) -> answers.Answer:
    condition, rest = _condition(words, conditions_of(state.rules.book, any_host=True))
    text, labels = " ".join(rest), name_lookup.fighter_labels(state)
    if not name_lookup.exact_matches(text, labels):
        text = re.sub(r"^(by|with|for) ", "", text, flags=re.IGNORECASE)
    if condition == "asleep" and text:
        turns = _number(re.sub(r" (turn|round)s?$", "", folded(text)))
        return answers.SetCondition(fighter, condition, number=turns)
    move = count = None
    holds = {name: (m.name, name) for name, m in state.rules.book.moves.items() if "hold" in m.effects}
    hold = re.fullmatch(r"(?:(.*) )?in (.+?)(?: ([0-9]{1,9}))?", text, re.IGNORECASE)
    if holds and hold and not name_lookup.exact_matches(text, labels):
        text, move, count = (
            hold[1],
            name_lookup.pick(hold[2], holds, "hold"),
            int(hold[3]) if hold[3] else None,
        )
    return answers.SetCondition(
        fighter, condition, name_lookup.fighters_named(state, text) if text else (), count, move
    )


def _clear(state: State, fighter: int, words: Words) -> answers.Answer:
    condition, rest = _condition(words, (*conditions_of(state.rules.book, any_host=True), "modifiers"))
    if rest:
        raise _UsageError
    return answers.ClearCondition(fighter, condition)


def _bonus(words: Words) -> tuple[int, Words]:
    """In `Guard 3 +2`, the 3 is a slip in the name: it is not a bonus with the note "+2"."""
    if not words:
        raise _UsageError
    if len(words) > 1 and name_lookup.is_number(words[1], signed=True) and plain(words[0]).isdigit():
        raise UnknownAnswerError(
            f"{quoted(' '.join(words[:2]))} is two numbers: check the name, and give one modifier"
        )
    return _number(words[0]), words[1:]


def _modifier(state: State, fighter: int, words: Words) -> answers.Answer:
    amount, rest = _bonus(words)
    kinds = get_args(ModifierTarget)
    if len(rest) > 1 and folded(rest[0]) in ("to", "on") and folded(rest[1]) in kinds:
        rest = rest[1:]
    to = next((kind for kind in kinds if rest and folded(rest[0]) == kind), None)
    return answers.Modify(fighter, amount, to or "attack", " ".join(rest[1:] if to else rest))


def _next(state: State, fighter: int, words: Words) -> answers.Answer:
    amount, rest = _bonus(words)
    return answers.Modify(fighter, amount, "next", " ".join(rest))


def _keys(text: str) -> tuple[str, dict[str, Any]]:
    """Returns what stands before the first `key=value`, and the pairs. A value runs on to the next key."""
    head, *rest = re.split(r"(?:^|,?\s+)([A-Za-z][\w.-]*)\s*=\s*", text)
    keys = [folded(key) for key in rest[::2]]
    if len(set(keys)) < len(keys):
        raise UnknownAnswerError("a key is given twice: give each once")
    return head, dict(zip(keys, map(name_lookup.unquoted, rest[1::2]), strict=True))


def _edit(state: State, fighter: int, words: Words) -> answers.Answer:
    head, changes = _keys(" ".join(words))
    if not changes and len(words) > 1:
        return answers.Edit(fighter, {folded(words[0]): " ".join(words[1:])})
    if head or not changes:
        raise _UsageError
    return answers.Edit(fighter, changes)


def _add(state: State, words: Words, warn: newcomers.Warn | None = None) -> answers.Answer:
    name, keys = _keys(" ".join(words))
    if not name:
        raise _UsageError
    after = name_lookup.fighter_named(state, keys.pop("after")) if "after" in keys else None
    return answers.Add(newcomers.newcomer(state, name_lookup.unquoted(name), keys, warn), after)


def _reroll(state: State, words: Words) -> answers.Answer:
    purposes: dict[str, tuple[str, ...]] = {purpose.value: (purpose.value,) for purpose in Purpose}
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


_SIDE_EFFECTS = ("damage", "heal", "set", "clear", "modifier", "next", "remove")

COMMANDS = {
    "other": Command(
        "other NOTE[; damage NAME N][; set NAME CONDITION]",
        "spend the turn on a spell, an arrow or anything else",
        _other,
    ),
    "heal": Command("heal NAME N", "give back hit points", _heal),
    "damage": Command("damage NAME N [nonlethal]", "take hit points away", _damage),
    "set": Command(
        "set NAME CONDITION",
        "prone; asleep 3; grappling Bo; held by Bo in hammerlock 2; held by Orc 1, Orc 2",
        _on_fighter(_set),
    ),
    "clear": Command(
        "clear NAME CONDITION", 'end a condition, or with "modifiers" all of his', _on_fighter(_clear)
    ),
    "modifier": Command(
        "modifier NAME +N [attack|ac|damage|grapple|reflex] [NOTE]",
        "a standing modifier",
        _on_fighter(_modifier),
    ),
    "next": Command(
        "next NAME +N [NOTE]", "a modifier on his next attack, reply or check", _on_fighter(_next)
    ),
    "reroll": Command("reroll [NAME] [attack|reply|damage|...]", "roll the latest such roll again", _reroll),
    "edit": Command(
        "edit NAME KEY=VALUE ...", "change a sheet: edit Bo ac=18 weapon=club 1d6+2", _on_fighter(_edit)
    ),
    "add": Command(
        "add NAME [from=FILE] [KEY=VALUE ...] [after=NAME]",
        "from the fight, the roster or a stat block, or new: add Dog hp=6 ac=13 side=Guards",
        _add,
    ),
    "remove": Command(
        "remove NAME",
        "take a fighter out of the fight",
        lambda state, words: answers.Remove(name_lookup.fighter_named(state, " ".join(words))),
    ),
    "order": Command(
        "order NAME, NAME, ...",
        "these come first; nobody gains or loses a turn this round",
        lambda state, words: answers.Reorder(name_lookup.fighters_named(state, " ".join(words))),
    ),
    "finish": Command(
        "finish [SIDE]",
        "end the fight, with a winner or without",
        lambda state, words: answers.Finish(
            name_lookup.side_named(state, " ".join(words)) if words else None
        ),
    ),
}
