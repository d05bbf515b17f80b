"""Reads a typed line as a move, a reply or a roll."""

import re
from collections.abc import Sequence
from typing import TypeVar

from hiptoss.core.errors import IllegalAnswerError, UnknownAnswerError
from hiptoss.core.machine import NO_REPLY, Action, MoveChoice, MoveOption, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.core.text import folded, plain, quoted
from hiptoss.rules.board import ARMS
from hiptoss.table import answers
from hiptoss.table.parser import groups, name_lookup
from hiptoss.table.state import State

_HIMSELF = ("self", "me", "myself", "himself", "herself")
_MAX_WORDS = 12  # in the name of a move or an action

T = TypeVar("T")


def read_move(state: State, question: MoveChoice, text: str) -> Action:
    """Reads `MOVE [TARGET] [left|right] [with ALLIES] [using WEAPON]`."""
    (move, using), rest = _leading_move(state, question, text.split())
    if state.rules.book.moves[move].procedure == "action":
        return _read_use(state, question, Action(move, using=using), rest)
    named, rest = _read_weapon(state, question, move, rest)
    using = named or using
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


def _read_use(state: State, question: MoveChoice, action: Action, words: list[str]) -> Action:
    """Reads `ACTION [on] [TARGETS]`. The action's own name may have an `on` in it."""
    labels = {name: (name,) for name in state.rules.all_stats[question.fighter].actions}
    if not (labels and words):
        return action
    if action.using is None and folded(words[0]) != "on":
        sizes = range(min(len(words), _MAX_WORDS), 0, -1)
        first_on = next((at for at, word in enumerate(words) if folded(word) == "on"), len(words))
        size = next((n for n in sizes if name_lookup.exact_matches(" ".join(words[:n]), labels)), first_on)
        action = action._replace(using=name_lookup.pick(" ".join(words[:size]), labels, "action"))
        words = words[size:]
    typed = " ".join(words[1:] if words and folded(words[0]) == "on" else words)
    within_reach = [
        target
        for option in question.options
        if action.using in (None, option.using) and option.move == action.move
        for target in option.targets
    ]
    targets = read_targets(state, question.fighter, within_reach, typed) if typed else ()
    return action._replace(target=next(iter(targets), None), also=targets[1:])


def read_targets(state: State, actor: int, within_reach: Sequence[int], text: str) -> tuple[int, ...]:
    """Reads the targets of a special action. Of a group, those are meant whom it can be used on."""
    if folded(text) in _HIMSELF and not name_lookup.exact_matches(text, name_lookup.fighter_labels(state)):
        return (actor,)
    return groups.fighters_named(state, text, lambda fighter: fighter in within_reach or not within_reach)


def _read_weapon(
    state: State, question: MoveChoice, move: str, words: list[str]
) -> tuple[str | None, list[str]]:
    """Takes `using WEAPON` off the end of the words. For an attack, `with WEAPON` will do."""
    stats = state.rules.all_stats[question.fighter]
    has_choice = (
        state.rules.book.moves[move].deals == "weapon" and len(stats.carried) + bool(stats.routine) > 1
    )
    markers = ("using", "with") if has_choice else ("using",)
    at = next((at for at in reversed(range(len(words))) if folded(words[at]) in markers), None)
    if at is None or name_lookup.exact_matches(" ".join(words), name_lookup.all_fighter_labels(state)):
        return None, words
    named = stats.carried if stats.routine or len(stats.carried) > 1 else {}
    labels: dict[str | None, tuple[str, ...]] = {name: (name,) for name in named}
    if stats.weapons and (usual := stats.weapons[question.attack].name) not in named:
        labels[None] = (usual,)
    return name_lookup.pick(" ".join(words[at + 1 :]), labels, "weapon"), words[:at]


def read_allies(state: State, option: MoveOption, text: str) -> tuple[int, ...]:
    """Reads who joins a move. Of a group, those are meant who are free to."""
    if folded(text) in groups.EVERYONE and not name_lookup.exact_matches(
        text, name_lookup.fighter_labels(state)
    ):
        return option.allies
    return groups.fighters_named(state, text, lambda fighter: fighter in option.allies, option.allies)


def move_labels(state: State, question: MoveChoice) -> name_lookup.Labels[str]:
    weapon = state.rules.all_stats[question.fighter].weapons[question.attack :][:1]
    return {
        name: (move.name, name, *(each.name for each in weapon if move.deals == "weapon"))
        for name, move in state.rules.book.moves.items()
    }


def _leading_move(
    state: State, question: MoveChoice, words: list[str]
) -> tuple[tuple[str, str | None], list[str]]:
    """Returns the move that the words begin with, any weapon or action that named it, and the rest."""
    legal = [(option.move, option.using) for option in question.options]
    if words and name_lookup.is_number(words[0]):
        return _numbered(legal, words[0]), words[1:]
    labels: dict[tuple[str, str | None], Sequence[str]] = {
        (move, None): names for move, names in move_labels(state, question).items()
    }
    stats, book = state.rules.all_stats[question.fighter], state.rules.book
    for move in stats.moves:
        if book.moves[move].procedure == "action":
            labels[move, None] = (*labels[move, None], "cast")
            labels |= {(move, name): (name,) for name in stats.actions}
    labels |= {(move, using): (using,) for move, using in legal if using and using not in labels[move, None]}
    likely = {*legal, *((move, None) for move, _ in legal)}
    heads = [(" ".join(words[:n]), words[n:]) for n in range(min(len(words), _MAX_WORDS), 0, -1)]
    for head, rest in heads:
        if found := name_lookup.exact_matches(head, labels):
            # A house rule's "Bind" comes before the built-in move, for a fighter who has no rope.
            found = [
                key for key in found if key[0] in stats.moves or not book.moves[key[0]].only_with
            ] or found
            # An id is never mistaken for another move's name, or a weapon's.
            by_id = [key for key in found if key == (folded(head), None)]
            return name_lookup.single_match(head, by_id or found, labels, "move"), rest
    for head, rest in heads:
        if found := name_lookup.prefix_matches(head, labels, likely):
            return name_lookup.single_match(head, found, labels, "move"), rest
    raise name_lookup.not_found(
        words[0] if words else "", labels, "move", [key for key in labels if key in likely]
    )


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


def _numbered(options: Sequence[T], word: str) -> T:
    number = int(plain(word))
    if not 1 <= number <= len(options):
        raise IllegalAnswerError(
            f"there is no number {number} on the menu: pick 1 to {len(options)}, or a name"
        )
    return options[number - 1]
