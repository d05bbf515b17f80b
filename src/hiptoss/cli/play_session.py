"""One sitting at a fight: it is begun or opened, played at a terminal or from a pipe, and put away."""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from hiptoss.cli import pipe, progress, streams
from hiptoss.cli.commands.options import DiceMode
from hiptoss.cli.controls import USUAL_TACTIC, FightController
from hiptoss.cli.show.screen import Screen
from hiptoss.core.errors import JournalError
from hiptoss.core.events import Event
from hiptoss.table import referee
from hiptoss.table.display import views
from hiptoss.table.journal import saved_fights
from hiptoss.table.loading import load_scenario
from hiptoss.table.referee import Referee

_RECAP = 8  # lines of the log


class PlaySession:
    def __init__(self, dice: DiceMode | None, auto: list[str] | None, *, json: bool) -> None:
        progress.hold_notes()
        self.json = json
        self.screen = Screen(stderr=json)
        self.at_terminal = streams.is_terminal(sys.stdin) and self.screen.console.file.isatty()
        self.dice: referee.DiceMode | None = dice.value if dice else None
        self.auto = _tactics(auto) if auto else None
        if not self.at_terminal:  # a script means the same, whoever played the fight last
            self.dice, self.auto = self.dice or "rolled", self.auto or {}

    def play(self, file: str, seed: int | None, save: Path | None) -> None:
        journal = saved_fights.find(file)
        if journal is None:
            self._begin(file, seed, save)
            return
        if seed is not None:
            streams.warn("--seed is left aside: a saved fight keeps the seed that it began with.")
        if save and save.resolve() != journal.resolve():
            self._copy(journal, save)
            journal = save
        self.resume(journal)

    def resume(self, journal: Path) -> None:
        with closing(Referee.resume(journal, waits_for_solver=False)) as fight:
            for notice in fight.notices:
                streams.warn(notice)
            game = FightController(fight, self.screen)
            recap = game.log()[-_RECAP:] if self.at_terminal else []
            happened = fight.configure(dice=self.dice, auto=self.auto)
            self._introduce(fight)
            self.screen.narrate(recap)
            self._run(game, happened, resumed=True)

    def _begin(self, file: str, seed: int | None, save: Path | None) -> None:
        scenario = load_scenario(file)
        for warning in scenario.warnings:
            streams.warn(f"{file}: {warning}")
        fight = Referee.begin(
            scenario, seed=seed, dice=self.dice or "rolled", auto=self.auto, save=save, waits_for_solver=False
        )
        with closing(fight):
            if self.at_terminal and not save:
                _save_in_data_folder(fight, Path(file).stem)
            game = FightController(fight, self.screen)
            self._introduce(fight)
            self._run(game, fight.events(), resumed=False)

    def _copy(self, journal: Path, copy: Path) -> None:
        if self.auto:  # a misspelled side is refused before there is a copy to be in the way
            Referee.read(journal).sides_played(self.auto)
        with closing(Referee.read(journal)) as fight:
            for notice in fight.notices:
                streams.warn(notice)
            fight.save_as(copy)

    def _introduce(self, fight: Referee) -> None:
        if title := fight.header.scenario.title:
            self.screen.say(title, "bold")
        if self.at_terminal:
            self.screen.say(f"Every answer is saved in {fight.path}", "dim", wrap=False)

    def _run(self, game: FightController, happened: Iterable[Event], *, resumed: bool) -> None:
        if self.at_terminal:
            from hiptoss.cli.terminal import Terminal

            Terminal(game).run(happened)
        else:
            game.go_on(happened)
            # A fight that the program has played out by itself must not wait on an idle pipe.
            if resumed or not game.over:
                pipe.read_answers(game)
            pipe.sign_off(game)
        if self.json:
            streams.say_json(views.summary(game.state))


def _save_in_data_folder(fight: Referee, name: str) -> None:
    try:
        fight.save_as(saved_fights.new_journal_path(name))
    except JournalError as error:
        raise JournalError(
            f"{error}.\nAdd --save fight.jsonl to keep this fight in the present folder, "
            "or set HIPTOSS_HOME to a folder for all of them."
        ) from None


def _tactics(flags: Iterable[str]) -> dict[str, str]:
    """Each is `SIDE` or `SIDE=TACTIC`. A side's name may itself begin with `=`."""
    tactics = {}
    for flag in map(streams.as_typed, flags):
        side, _, tactic = flag.rpartition("=")
        tactics[side or flag] = tactic.strip().lower() if side else USUAL_TACTIC
    return tactics
