"""Begins or opens a fight, plays it at a terminal or from a pipe, and closes it."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from hiptoss.cli import inputs, progress, streams
from hiptoss.cli.controls import DEFAULT_TACTIC, FightController
from hiptoss.cli.show.screen import Screen
from hiptoss.core.errors import AnswerError, HiptossError, JournalError
from hiptoss.core.events import Event
from hiptoss.table.display import views
from hiptoss.table.journal import saved_fights
from hiptoss.table.parser.commands import MAX_LINE_LENGTH
from hiptoss.table.referee import Referee
from hiptoss.table.settings import DiceMode

_RECAP = 8  # lines of the log


class PlaySession:
    def __init__(self, dice: DiceMode | None, auto: list[str] | None, *, json: bool) -> None:
        progress.hold_warnings()
        self.json = json
        self.screen = Screen(stderr=json)
        self.at_terminal = streams.is_terminal(sys.stdin) and self.screen.console.file.isatty()
        self.dice, self.auto = dice, _tactics(auto) if auto else None
        if not self.at_terminal:  # a script means the same, whoever played the fight last
            self.dice, self.auto = self.dice or "rolled", self.auto or {}

    def play(self, file: str, seed: int | None, save: Path | None, rules: str | None) -> None:
        journal = inputs.find_journal(file, rules)
        if journal is None:
            self._begin(file, seed, save, rules)
            return
        if seed is not None:
            streams.warn("--seed is left aside: a saved fight keeps the seed that it began with.")
        if save and save.resolve() != journal.resolve():
            self._copy(journal, save)
            journal = save
        self.resume(journal)

    def resume(self, journal: Path) -> None:
        with closing(Referee.resume(journal, waits_for_solver=False)) as fight:
            streams.warn(*fight.notices)
            controller = FightController(fight, self.screen)
            recap = controller.log()[-_RECAP:] if self.at_terminal else []
            happened = fight.configure(dice=self.dice, auto=self.auto)
            self._introduce(fight)
            self.screen.narrate(recap)
            self._run(controller, happened, resumed=True)

    def _begin(self, file: str, seed: int | None, save: Path | None, rules: str | None) -> None:
        scenario = inputs.read_scenario(file, rules)
        fight = Referee.begin(
            scenario, seed=seed, dice=self.dice or "rolled", auto=self.auto, save=save, waits_for_solver=False
        )
        with closing(fight):
            if self.at_terminal and not save:
                _save_in_data_folder(fight, Path(file).stem)
            controller = FightController(fight, self.screen)
            self._introduce(fight)
            self._run(controller, fight.events(), resumed=False)

    def _copy(self, journal: Path, copy: Path) -> None:
        with closing(inputs.read_journal(journal)) as fight:
            fight.sides_played(self.auto or {})  # refuses a misspelled side before a copy is in the way
            fight.save_as(copy)

    def _introduce(self, fight: Referee) -> None:
        if title := fight.header.scenario.title:
            self.screen.say(title, "bold")
        if self.at_terminal:
            self.screen.say(f"Every answer is saved in {fight.path}", "dim", wrap=False)

    def _run(self, controller: FightController, happened: Iterable[Event], *, resumed: bool) -> None:
        if self.at_terminal:
            from hiptoss.cli.terminal.loop import Terminal

            Terminal(controller).run(happened)
        else:
            controller.go_on(happened)
            # A fight that the program has played out by itself must not wait on an idle pipe.
            if resumed or not controller.over:
                _read_answers(controller)
            _show_where_it_stands(controller)
        if self.json:
            streams.say_json(views.summary(controller.state))


def _save_in_data_folder(fight: Referee, name: str) -> None:
    try:
        fight.save_as(saved_fights.new_journal_path(name))
    except JournalError as error:
        raise JournalError(
            f"{error}.\nAdd --save fight.jsonl to keep this fight in the present folder, "
            "or set HIPTOSS_HOME to a folder for all of them."
        ) from None


def _tactics(flags: Iterable[str]) -> dict[str, str]:
    """Reads flags of the form `SIDE` or `SIDE=TACTIC`. A side's name may itself begin with `=`."""
    tactics = {}
    for flag in map(streams.as_typed, flags):
        side, _, tactic = flag.rpartition("=")
        tactics[side or flag] = tactic.strip().lower() if side else DEFAULT_TACTIC
    return tactics


def _read_answers(controller: FightController) -> None:
    """Reads one answer a line. Past the end of the fight it reads on only while the lines still apply."""
    lines = enumerate(streams.input_lines(MAX_LINE_LENGTH), 1)
    while not (controller.left or (controller.over and streams.is_terminal(sys.stdin))):
        number, line = next(lines, (0, None))
        if line is None:
            return
        # An overlong comment comes in pieces, and the later ones must not pass for answers.
        if len(line) > MAX_LINE_LENGTH:
            raise HiptossError(f"line {number} is too long: the limit is {MAX_LINE_LENGTH:,} characters")
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            controller.take(line)
        except HiptossError as error:
            if not (controller.over and isinstance(error, AnswerError)):
                raise HiptossError(f"line {number}: {error}") from None
            streams.warn(f"line {number}, and any after it, went unused: {error}")
            return


def _show_where_it_stands(controller: FightController) -> None:
    controller.screen.say("")
    controller.show_status()
    if asked := views.waiting_for(controller.state):
        controller.screen.say(asked)
