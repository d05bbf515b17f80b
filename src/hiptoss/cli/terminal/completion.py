"""Finds the words that Tab offers."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from prompt_toolkit import completion
from prompt_toolkit.document import Document

from hiptoss.analysis import tactics
from hiptoss.cli.controls import CONTROLS
from hiptoss.cli.terminal.questions import FollowUp, TerminalQuestion
from hiptoss.core.errors import AnswerError
from hiptoss.core.text import folded
from hiptoss.rulebook.effects import D20_SAVES, OLD_SCHOOL_SAVES, ModifierTarget
from hiptoss.rulebook.kinds import ENERGY_KINDS
from hiptoss.rules.game_master import conditions_of
from hiptoss.sheets.ready import ready_foes
from hiptoss.table.display import views
from hiptoss.table.overrides import kind_of
from hiptoss.table.overrides.conditions import clearable
from hiptoss.table.parser import groups
from hiptoss.table.parser.commands import COMMANDS


class Completion(completion.Completer):
    def __init__(self, question: TerminalQuestion) -> None:
        self.question = question

    def get_completions(
        self, document: Document, complete_event: completion.CompleteEvent
    ) -> Iterator[completion.Completion]:
        line = document.text_before_cursor.lstrip()
        # A name may have several words, so try the longest tail of the line first.
        for start in (0, *(space.end() for space in re.finditer(r"[\s,;]+", line))):
            typed = line[start:].casefold()
            if found := [word for word in self._after(line[:start]) if word.casefold().startswith(typed)]:
                yield from (completion.Completion(word, start - len(line)) for word in found)
                return

    def _after(self, before: str) -> Sequence[str]:
        question, state = self.question, self.question.state
        verb, _, rest = folded(before).partition(" ")
        if not verb:
            return [*question.choices(), *CONTROLS, *COMMANDS]
        names = [state.rules.names[fighter] for fighter in state.present]
        last = rest.rpartition(" ")[2]
        match verb:
            case "help":
                return [*CONTROLS, *COMMANDS]
            case "dice":
                return ["typed", "rolled"]
            case "auto" if rest:
                return [*tactics.TACTICS, "off"]
            case "auto" | "finish":
                return list(dict.fromkeys(state.rules.sides))
            case "status":
                return names
            case "act":
                return [state.rules.names[fighter] for fighter in state.delaying]
            case "add" if not rest:
                return [*dict.fromkeys(map(kind_of, names)), *ready_foes()]
            case "use" | "cast" if not rest:
                return list(views.actions(state))
            case "use" | "cast" if rest in map(folded, views.actions(state)):
                return ["on"]
            case _ if last == "using":
                return views.weapons(state)
        if verb in CONTROLS:
            return []
        if verb in COMMANDS:
            return self._in_override(verb, rest) or [*names, *groups.group_names(state)]
        return question.choices() if isinstance(question, FollowUp) else names

    def _in_override(self, verb: str, typed: str) -> Sequence[str]:
        """Returns the words that may follow WHO, once that has been typed."""
        state = self.question.state
        try:
            fighters, rest = groups.leading_fighters(state, typed.split())
        except AnswerError:
            return ()
        if typed.endswith(","):
            return ()
        match verb, len(rest):
            case "set", 0:
                return conditions_of(state.rules.book)
            case "clear", 0:
                return [
                    *dict.fromkeys(name for each in fighters for name in clearable(state, each)),
                    "modifiers",
                ]
            case "modifier", 1:
                return get_args(ModifierTarget)
            case "damage", 1 | 2:
                saves = D20_SAVES if state.rules.book.host == "d20" else OLD_SCHOOL_SAVES
                return saves if rest[1:] else (*ENERGY_KINDS, "nonlethal", *saves)
        return ()
