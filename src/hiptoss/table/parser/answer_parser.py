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
    """Reads `MOVE [TARGET] [left|right] [with ALLIES]`. Nothing is yet checked against the rules."""
    move, rest = _leading_move(state, question, text.split())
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
    return Action(move, target, arm, allies)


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
