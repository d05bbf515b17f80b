"""Finds the words that Tab offers."""

import re
from collections.abc import Iterator, Sequence

from prompt_toolkit import completion
from prompt_toolkit.document import Document

from hiptoss.analysis import tactics
from hiptoss.cli.controls import CONTROLS
from hiptoss.cli.terminal.questions import FollowUp, TerminalQuestion
from hiptoss.core.text import folded
from hiptoss.rules.game_master import conditions_of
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
        match verb:
            case "help":
                return [*CONTROLS, *COMMANDS]
            case "dice":
                return ["typed", "rolled"]
            case "auto" if rest:
                return [*tactics.TACTICS, "off"]
            case "auto" | "finish":
                return list(dict.fromkeys(state.rules.sides))
            case "set" | "clear" if rest in map(folded, names):
                return conditions_of(state.rules.book)
        if verb in CONTROLS:
            return []
        return question.choices() if isinstance(question, FollowUp) and verb not in COMMANDS else names
