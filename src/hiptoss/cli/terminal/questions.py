"""Each question that the terminal asks has a prompt, a menu, and its own way to read a line."""

import re
from collections.abc import Sequence
from functools import cached_property

from rich.columns import Columns
from rich.console import RenderableType

from hiptoss.cli.show import menus
from hiptoss.cli.show.screen import TEAL, literal
from hiptoss.core.errors import IllegalAnswerError, TargetNeededError
from hiptoss.core.machine import Action, MoveChoice, ReplyChoice
from hiptoss.core.rolls import Roll
from hiptoss.core.text import folded
from hiptoss.table import answers
from hiptoss.table.display import menu, narration, views
from hiptoss.table.parser import answer_parser, commands, name_lookup
from hiptoss.table.state import State

_TWO_COLUMNS = 78  # the least width for them
_PROVOKES = "! provokes an attack of opportunity"


class TerminalQuestion:
    """This is the base of every question. By itself, it is what is asked once the fight is over."""

    prompt = ""
    hint = "undo, heal, add, export FILE or quit"
    target: int | None = None  # who should stay in view

    def __init__(self, state: State) -> None:
        self.state = state
        self.names = state.rules.names

    def menu(self, width: int, rows: int) -> list[RenderableType]:
        """Returns what to show above the prompt, if possible in no more than `rows` lines."""
        return []

    def choices(self) -> Sequence[str]:
        """Lists the answers that Tab completes."""
        return ()

    def read(self, line: str) -> "answers.Answer | TerminalQuestion":
        """Returns the answer, or what has to be asked next to complete it."""
        return commands.read(self.state, line) if line else self


def pending(state: State) -> TerminalQuestion:
    match state.question:
        case MoveChoice() as choice:
            return MoveQuestion(state, choice)
        case ReplyChoice() as choice:
            return ReplyQuestion(state, choice)
        case Roll() as roll:
            return RollQuestion(state, roll)
    return TerminalQuestion(state)


class RollQuestion(TerminalQuestion):
    hint = "what the dice show, or Enter to roll"

    def __init__(self, state: State, roll: Roll) -> None:
        super().__init__(state)
        self.roll = roll
        self.prompt = narration.dice_name(str(roll.dice))

    def menu(self, width: int, rows: int) -> list[RenderableType]:
        what = f"{narration.roll_name(self.roll, self.state.rules)}: "
        return [literal(what, "bold") + literal(narration.called_for(self.roll))]

    def read(self, line: str) -> answers.Answer:
        return commands.read(self.state, line)


class ReplyQuestion(TerminalQuestion):
    hint = "a number or a name"

    def __init__(self, state: State, choice: ReplyChoice) -> None:
        super().__init__(state)
        self.choice = choice
        self.items = menu.reply_menu(state)
        self.prompt = f"{self.names[choice.fighter]}'s reply"

    def menu(self, width: int, rows: int) -> list[RenderableType]:
        return [literal(views.incoming(self.state, self.choice), "bold"), menus.replies(self.items)]

    def choices(self) -> Sequence[str]:
        return [item.reply for item in self.items]


class MoveQuestion(TerminalQuestion):
    hint = "a number, a name, hint or help"

    def __init__(self, state: State, choice: MoveChoice) -> None:
        super().__init__(state)
        self.items = menu.move_menu(state)
        self.target = menu.usual_target(self.items)
        self.prompt = f"{self.names[choice.fighter]}'s move"

    def menu(self, width: int, rows: int) -> list[RenderableType]:
        notes = [] if self.target is None else [f"Figures against {self.names[self.target]}, with no reply"]
        notes += [_PROVOKES] * any(item.provokes for item in self.items)
        crowded = len(self.items) + 2 > rows and width >= _TWO_COLUMNS
        listing = menus.moves_in_two_columns(self.items) if crowded else menus.moves(self.state, self.items)
        return [listing, literal("; ".join(notes), "dim")] if notes else [listing]

    def choices(self) -> Sequence[str]:
        moves = dict.fromkeys(item.action.move for item in self.items)
        return [*moves, *views.weapons(self.state), *views.actions(self.state)]

    def read(self, line: str) -> answers.Answer | TerminalQuestion:
        answer = super().read(line)
        return _completed(self.state, answer.action) if isinstance(answer, answers.MoveAnswer) else answer


def _completed(state: State, action: Action) -> answers.Answer | TerminalQuestion:
    try:
        named, action = action.targets, state.legal(action)
    except TargetNeededError:
        return TargetQuestion(state, action)
    if action.also and not named:  # it could reach them all, but that is not for the program to decide
        return TargetQuestion(state, action._replace(also=()))
    allies = menu.move_option(state, action.move, action.using).allies
    if allies and not action.allies and (len(allies) > 1 or menu.without_allies(state, action)):
        return AlliesQuestion(state, action)
    return answers.MoveAnswer.of(action)


class FollowUp(TerminalQuestion):
    """Asks for the fighters that a half-chosen move still needs."""

    def __init__(self, state: State, action: Action, fighters: Sequence[int]) -> None:
        super().__init__(state)
        self.action = action
        self.option = menu.move_option(state, action.move, action.using)
        self.special = menu.is_special(state, action)
        self.move = (self.special and self.option.using) or state.rules.book.moves[action.move].name
        # Goblin 3 is number 3 wherever that can be, so that a bare number has only one meaning.
        own = [int(end[1]) for each in fighters if (end := re.search(r" ([0-9]{1,9})$", self.names[each]))]
        numbers = own if len(set(own)) == len(fighters) else range(1, len(fighters) + 1)
        self.numbered = dict(zip(numbers, fighters, strict=True))

    def choices(self) -> Sequence[str]:
        return [self.names[fighter] for fighter in self.numbered.values()]

    def by_numbers(self, line: str) -> tuple[int, ...]:
        """Returns the fighters that a line picks, if it holds only numbers."""
        only_numbers = re.fullmatch(r"[0-9]{1,9}([ ,]+[0-9]{1,9})*", line)
        return tuple(map(self._by_number, re.findall(r"[0-9]+", line))) if only_numbers else ()

    def _by_number(self, number: str) -> int:
        if int(number) not in self.numbered:
            raise IllegalAnswerError(f"there is no number {int(number)} on the list: pick one, or a name")
        return self.numbered[int(number)]


class TargetQuestion(FollowUp):
    hint = "a number or a name; Enter goes back"

    def __init__(self, state: State, action: Action) -> None:
        super().__init__(state, action, menu.move_option(state, action.move, action.using).targets)
        self.action = action._replace(using=self.option.using)
        weapon = f" ({self.option.using})" if self.option.using and not self.special else ""
        self.prompt = f"{self.move}{weapon} on whom"
        if self.option.max_targets > 1:
            self.hint = f"up to {self.option.max_targets} numbers or names, a group, or all; Enter goes back"

    def menu(self, width: int, rows: int) -> list[RenderableType]:
        rows = max(2, rows - 2)
        crowded = len(self.numbered) > rows and width >= _TWO_COLUMNS
        shown = list(self.numbered.items())[: 2 * rows if crowded else rows]
        items = {n: menu.move_item(self.state, self.action._replace(target=each)) for n, each in shown}
        notes = [_PROVOKES] * any(item.provokes for item in items.values())
        if more := len(self.numbered) - len(shown):
            notes.append(f"and {more} more, by name")
        listing = menus.targets(self.state, items, two_columns=crowded)
        return [listing, literal("; ".join(notes), "dim")] if notes else [listing]

    def read(self, line: str) -> answers.Answer | TerminalQuestion:
        if not line:
            return pending(self.state)
        reach = self.option.targets
        if not (targets := self.by_numbers(line)):
            if self.special:
                targets = answer_parser.read_targets(
                    self.state, menu.move_choice(self.state).fighter, reach, line
                )
            else:
                targets = (name_lookup.fighter_named(self.state, line, reach),)
        if len(targets) > 1 and not self.special:
            raise IllegalAnswerError(f"{self.move} takes one target: give one number")
        return _completed(self.state, self.action._replace(target=targets[0], also=targets[1:]))


class AlliesQuestion(FollowUp):
    prompt = "Who joins"
    hint = "Enter for all, none, numbers or names"
    _MAX_LISTED = 12

    def __init__(self, state: State, action: Action) -> None:
        self.alone = menu.move_item(state, action)
        super().__init__(state, action, self.alone.option.allies)
        self.target = action.target
        self.unaided = menu.without_allies(state, action)
        if not self.unaided:
            self.hint = "Enter for all, or numbers or names"

    @cached_property
    def together(self) -> menu.MoveItem:
        return menu.with_all(self.state, self.alone)

    def menu(self, width: int, rows: int) -> list[RenderableType]:
        shown = list(self.numbered.items())[: self._MAX_LISTED]
        listing = [literal(f"{number} ", TEAL) + literal(self.names[fighter]) for number, fighter in shown]
        if more := len(self.numbered) - len(shown):
            listing.append(literal(f"and {more} more", "dim"))
        alone, together = menu.percent(self.alone.odds.lands), menu.percent(self.together.odds.lands)
        without = f"lands {alone} {self.unaided}, and" if self.unaided else "takes two or more, and lands"
        return [
            literal(f"{self.move} {without} {together} if all join", "bold"),
            Columns(listing, padding=(0, 3)),
        ]

    def choices(self) -> Sequence[str]:
        return ["all", *["none"] * bool(self.unaided), *super().choices()]

    def read(self, line: str) -> answers.Answer:
        if not line:
            allies = self.alone.option.allies
        elif folded(line) in ("none", "no", "n", "nobody", "alone"):
            allies = ()
        else:
            allies = self.by_numbers(line) or answer_parser.read_allies(self.state, self.alone.option, line)
        if not (allies or self.unaided):
            raise IllegalAnswerError(f"{self.move} takes two or more: name an ally, or press Enter for all")
        return answers.MoveAnswer.of(self.action._replace(allies=allies))
