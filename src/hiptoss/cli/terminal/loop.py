"""Asks a question, takes the answer, and asks again."""

from collections.abc import Iterable
from contextlib import suppress

from hiptoss.cli import files, progress
from hiptoss.cli.controls import FightController, control_of
from hiptoss.cli.terminal import questions
from hiptoss.cli.terminal.prompt import Prompt
from hiptoss.cli.terminal.questions import TerminalQuestion
from hiptoss.core.errors import HiptossError
from hiptoss.core.events import Event
from hiptoss.core.text import folded
from hiptoss.table.journal import saved_fights
from hiptoss.table.parser import commands


class Terminal:
    def __init__(self, controller: FightController) -> None:
        self.controller = controller
        self.prompt = Prompt(controller.screen)
        self.question: TerminalQuestion = questions.pending(controller.state)
        self.error_message = ""
        self.reading = False  # something was just printed that the menu would push off the screen

    def run(self, happened: Iterable[Event]) -> None:
        controller = self.controller
        try:
            controller.go_on(happened)
            self.question = questions.pending(controller.state)
            while not controller.left:
                with suppress(OSError):  # with no process to spare there are no hints, but there is a fight
                    controller.referee.advisor.prepare(controller.state)
                progress.show_warnings()
                self._take(self.prompt.ask(self.question, self.error_message, bare=self.reading).strip())
        except (KeyboardInterrupt, EOFError):
            pass  # as good as `quit`: every answer is on disk already
        self._sign_off()

    def _take(self, line: str) -> None:
        was_reading, self.reading, self.error_message = self.reading, False, ""
        if was_reading and not line:
            return
        try:
            self.question = self._next_question("help" if line == "?" else line)
        except HiptossError as error:
            self.error_message = str(error)
            # The answer itself may have been taken, and only the program's next move have failed.
            if self.question.state is not self.controller.state:
                self.question = questions.pending(self.controller.state)

    def _next_question(self, line: str) -> TerminalQuestion:
        control, verb = control_of(line), folded(line).partition(" ")[0]
        if verb == "undo" and isinstance(self.question, questions.FollowUp):
            # The half-chosen move is all that there is to take back.
            return questions.pending(self.controller.state)
        if verb == "hint":
            with suppress(KeyboardInterrupt):
                self.controller.take(line)
                self.reading = True
        elif control or commands.command_of(self.controller.state, line):
            self.controller.take(line)
            if control and control.to_read:
                self.reading = True
                return self.question
        elif isinstance(answer := self.question.read(line), TerminalQuestion):
            return answer
        else:
            self.controller.answer(answer)
        return questions.pending(self.controller.state)

    def _sign_off(self) -> None:
        controller, journal = self.controller, self.controller.referee.path
        assert journal
        name = files.as_argument(journal.stem if journal.parent == saved_fights.fights_folder() else journal)
        controller.screen.say("")
        controller.show_status()
        then = "Read it again with: hiptoss log" if controller.over else "Go on with: hiptoss resume"
        controller.screen.say(f"Saved. {then} {name}", wrap=False)
