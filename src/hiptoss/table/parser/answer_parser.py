"""Reads a typed line as a move, a reply or a roll."""

import re
from collections.abc import Sequence

from hiptoss.core.errors import IllegalAnswerError, UnknownAnswerError
from hiptoss.core.machine import NO_REPLY, Action, MoveChoice, MoveOption, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.core.text import folded, plain, quoted
from hiptoss.rules.board import ARMS
from hiptoss.table import answers
from hiptoss.table.parser import name_lookup
from hiptoss.table.state import State

_EVERY_ALLY = ("all", "everyone", "everybody")


def read_move(state: State, question: MoveChoice, text: str) -> Action:
    """Reads `MOVE [TARGET] [left|right] [with ALLIES] [using WEAPON]`."""
    move, rest = _leading_move(state, question, text.split())
    if state.rules.book.moves[move].procedure == "action":
        return _read_use(state, question, move, rest)
    using, rest = _read_weapon(state, question, rest)
    option = next((option for option in question.options if option.move == move), MoveOption(move))
    labels = name_lookup.all_fighter_labels(state)

    def names_a_fighter(words: Sequence[str]) -> bool:
        return bool(name_lookup.exact_matches(" ".join(words), labels))

    arm = None
    in_reach = {fighter: labels[fighter] for fighter in option.targets} or labels
    if state.rules.book.moves[move].takes_arm and not name_lookup.exact_matches(" ".join(rest), in_reach):
        side = rest[:-1] if rest[1:] and folded(rest[-1]) == "arm" else rest
        if side and (arm := next((arm for arm in ARMS if folded(side[-1]) == arm), None)):
            rest = side[:-1]
    allies: tuple[int, ...] = ()
    withs = [at for at, word in enumerate(rest) if folded(word) == "with"]
    if withs and not names_a_fighter(rest):
        at = next((at for at in reversed(withs) if rest[at + 1 :] and names_a_fighter(rest[:at])), withs[0])
        rest, allies = rest[:at], read_allies(state, option, " ".join(rest[at + 1 :]))
    target = name_lookup.fighter_named(state, " ".join(rest), option.targets) if rest else None
    return Action(move, target, arm, allies, using)


def _read_use(state: State, question: MoveChoice, move: str, words: list[str]) -> Action:
    """Reads `ACTION [on TARGETS]`. The action's own name may have an `on` in it."""
    labels = {name: (name,) for name in state.rules.all_stats[question.fighter].actions}
    if not (labels and words):
        return Action(move)
    ons = [*(at for at, word in enumerate(words) if folded(word) == "on"), len(words)]
    at = next((at for at in reversed(ons) if name_lookup.exact_matches(" ".join(words[:at]), labels)), ons[0])
    using = name_lookup.pick(" ".join(words[:at]), labels, "action") if at else None
    likely = [target for option in question.options if option.using == using for target in option.targets]
    named = name_lookup.fighters_named(state, " ".join(words[at + 1 :]), likely) if words[at + 1 :] else ()
    return Action(move, next(iter(named), None), using=using, also=named[1:])


def _read_weapon(state: State, question: MoveChoice, words: list[str]) -> tuple[str | None, list[str]]:
    """Takes `using WEAPON` off the end of the words."""
    at = next((at for at, word in enumerate(words) if folded(word) == "using"), None)
    if at is None or name_lookup.exact_matches(" ".join(words), name_lookup.all_fighter_labels(state)):
        return None, words
    stats = state.rules.all_stats[question.fighter]
    named = stats.carried if stats.routine or len(stats.carried) > 1 else {}
    labels: dict[str | None, tuple[str, ...]] = {name: (name,) for name in named}
    if stats.weapons and (usual := stats.weapons[question.attack].name) not in named:
        labels[None] = (usual,)
    return name_lookup.pick(" ".join(words[at + 1 :]), labels, "weapon"), words[:at]


def read_allies(state: State, option: MoveOption, text: str) -> tuple[int, ...]:
    if folded(text) in _EVERY_ALLY and not name_lookup.exact_matches(text, name_lookup.fighter_labels(state)):
        return option.allies
    return name_lookup.fighters_named(state, text, option.allies)


def move_labels(state: State, question: MoveChoice) -> name_lookup.Labels[str]:
    weapon = state.rules.all_stats[question.fighter].weapons[question.attack :][:1]
    return {
        name: (move.name, name, *(each.name for each in weapon if move.deals == "weapon"))
        for name, move in state.rules.book.moves.items()
    }


def _leading_move(state: State, question: MoveChoice, words: list[str]) -> tuple[str, list[str]]:
    legal = [option.move for option in question.options]
    if words and name_lookup.is_number(words[0]):
        return _numbered(legal, words[0]), words[1:]
    labels = move_labels(state, question)
    heads = [(" ".join(words[:n]), words[n:]) for n in range(min(len(words), 6), 0, -1)]
    for head, rest in heads:
        if found := name_lookup.exact_matches(head, labels):
            # An id is never mistaken for another move's name, or a weapon's.
            by_id = [name for name in found if name == folded(head)]
            return name_lookup.single_match(head, by_id or found, labels, "move"), rest
    for head, rest in heads:
        if found := name_lookup.prefix_matches(head, labels, legal):
            return name_lookup.single_match(head, found, labels, "move"), rest
    return name_lookup.single_match(words[0] if words else "", [], labels, "move", legal), []


def read_reply(state: State, question: ReplyChoice, text: str) -> answers.ReplyAnswer:
    offered = [option.reply for option in question.options]
    if name_lookup.is_number(text):
        return answers.ReplyAnswer(_numbered(offered, text))
    book = state.rules.book
    labels = {name: (counter.name, name) for name, counter in book.counters.items()}
    labels |= {option.reply: (option.name, option.reply) for option in question.options}
    if folded(text) in ("no", "n"):
        return answers.ReplyAnswer(NO_REPLY)
    if not name_lookup.exact_matches(text, labels) and name_lookup.exact_matches(
        text.split()[0], {name: (name,) for name in book.moves}
    ):
        raise state.not_asked("a move")
    return answers.ReplyAnswer(name_lookup.pick(text, labels, "reply", offered))


def read_dice(roll: Roll, text: str) -> answers.DiceAnswer:
    if folded(text) in ("", "r", "roll"):
        return answers.DiceAnswer()
    faces = re.split(r"\s*,\s*|\s+", plain(text))
    if not all(map(name_lookup.is_number, faces)):
        raise UnknownAnswerError(
            f"{quoted(text)} is not what {roll.dice} shows: give the sum or each face, without modifiers"
        )
    return answers.DiceAnswer(tuple(map(int, faces)))


def _numbered(options: Sequence[str], word: str) -> str:
    number = int(plain(word))
    if not 1 <= number <= len(options):
        raise IllegalAnswerError(
            f"there is no number {number} on the menu: pick 1 to {len(options)}, or a name"
        )
    return options[number - 1]
