"""A fight with a screen, and the controls: what can be typed that is no part of the fight itself."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hiptoss.analysis import tactics
from hiptoss.cli import files, progress, streams
from hiptoss.cli.show import fighters, help_text, hints, menus
from hiptoss.cli.show.screen import Screen
from hiptoss.core.errors import TooLargeError, UnknownAnswerError, listed
from hiptoss.core.events import Event
from hiptoss.core.machine import FightOver
from hiptoss.core.text import folded, quoted
from hiptoss.table import answers
from hiptoss.table.advice.jobs import is_duel
from hiptoss.table.display import narration, views
from hiptoss.table.parser import commands, name_lookup
from hiptoss.table.referee import EVERY_SIDE, Referee
from hiptoss.table.state import State

USUAL_TACTIC = "basic"
_LOG_LINES = 20


class FightController:
    def __init__(self, referee: Referee, screen: Screen) -> None:
        self.referee = referee
        self.screen = screen
        self.left = False

    @property
    def state(self) -> State:
        return self.referee.state

    @property
    def over(self) -> bool:
        return isinstance(self.state.question, FightOver)

    def take(self, line: str) -> None:
        """A control, an override, or the answer to the pending question."""
        control = control_of(line)
        if control is None:
            self.answer(commands.read(self.state, line, warn=streams.warn))
            return
        verb, *rest = line.split(maxsplit=1)
        if rest and control.usage == folded(verb):
            raise UnknownAnswerError(f"{quoted(line.strip())} does not fit: write {control.usage} by itself")
        control.run(self, "".join(rest).strip())

    def answer(self, answer: answers.Answer) -> None:
        self.go_on(self.referee.answer(answer))

    def go_on(self, happened: Iterable[Event]) -> None:
        """Shows what is saved already, and only then lets a side that plays its best think."""
        referee = self.referee
        self.narrate(happened)
        while referee.thinking:
            if is_duel(self.state):
                with suppress(TooLargeError):  # the referee says so, and plays on
                    progress.ProgressDisplay("Working out the best play").result(
                        referee.advisor.solved(self.state)
                    )
            self.narrate(referee.run_on())
        progress.show_notes()

    def narrate(self, happened: Iterable[Event]) -> None:
        self.screen.narrate(narration.narrate(happened, self.state.rules.names))

    def log(self) -> list[narration.Line]:
        return list(narration.narrate(self.referee.events(), self.state.rules.names))

    def show_status(self) -> None:
        self.screen.say(views.heading(self.state), "bold")
        self.screen.show(fighters.roster(self.state, views.in_turn_order(self.state), self.screen.console))


class Control(NamedTuple):
    usage: str
    summary: str
    run: Callable[[FightController, str], None]
    to_read: bool = False  # it prints something that a menu should not push off the screen


def control_of(line: str) -> Control | None:
    return CONTROLS.get(folded(line).partition(" ")[0])


def _undo(game: FightController, _: str) -> None:
    names = game.state.rules.names  # before: undo may take away a fighter who was added
    first, *more = [line.text for line in narration.narrate(game.referee.undo(), names)] or [
        "the last answer"
    ]
    game.screen.say(f"Taken back: {first}{', and all that followed' * bool(more)}", "magenta")


def _redo(game: FightController, _: str) -> None:
    happened = game.referee.redo()
    game.screen.say("Put back:" if happened else "Put back: the last answer", "magenta")
    # Thinking would throw away what is still to be put back.
    (game.narrate if game.referee.history.undone else game.go_on)(happened)


def _log(game: FightController, length: str) -> None:
    if folded(length) not in ("", "all"):
        raise UnknownAnswerError("write log for the last lines, or log all")
    game.screen.narrate(game.log() if length else game.log()[-_LOG_LINES:])


def _dice(game: FightController, mode: str) -> None:
    if folded(mode) not in ("typed", "rolled"):
        raise UnknownAnswerError(
            f"dice are {game.referee.settings.dice} now: write dice typed or dice rolled"
        )
    typed = folded(mode) == "typed"
    happened = game.referee.configure(dice="typed" if typed else "rolled")
    game.screen.say("You roll the dice." if typed else "The program rolls the dice.", "magenta")
    game.go_on(happened)


def _auto(game: FightController, text: str) -> None:
    side, _, tactic = text.rpartition(" ")
    tactic = folded(tactic)
    if tactic not in (*tactics.TACTICS, "off"):
        side, tactic = text, USUAL_TACTIC
    if not side and tactic != "off":
        raise UnknownAnswerError(f"name the side: write {CONTROLS['auto'].usage}")
    everyone = folded(side) in ("", EVERY_SIDE) and side not in game.state.rules.sides
    sides = game.state.rules.sides if everyone else [name_lookup.side_named(game.state, side)]
    wanted = dict(game.referee.settings.auto) | dict.fromkeys(sides, tactic)
    played = {side: tactic for side, tactic in wanted.items() if tactic != "off"}
    happened = game.referee.configure(auto=played)
    named = listed([f"{side} ({tactic})" for side, tactic in played.items()])
    game.screen.say(f"The program plays {named or 'nobody'}.", "magenta")
    game.go_on(happened)


def _export(game: FightController, name: str) -> None:
    if not name:
        raise UnknownAnswerError("name a new file, as in: export next-fight.toml")
    path = Path(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111 (Path's own raises for an unknown user)
    files.write_new(path, views.as_scenario(game.state, game.referee.header.scenario).to_toml())
    game.screen.say(f"Wrote {path}. Play it with: hiptoss play {files.as_argument(path)}", wrap=False)


def _help(game: FightController, topic: str) -> None:
    game.screen.show(*(help_text.about(topic, CONTROLS) if topic else help_text.overview(CONTROLS)))


def _quit(game: FightController, _: str) -> None:
    game.left = True


CONTROLS = {
    "undo": Control("undo", "take back the last answer, and all that followed from it", _undo),
    "redo": Control("redo", "put back what undo took", _redo),
    "hint": Control(
        "hint",
        "rank the moves or replies by the chance to win",
        lambda game, _: hints.show_hints(game.referee, game.screen),
        to_read=True,
    ),
    "why": Control(
        "why",
        "the modifiers behind the menu, and why the other moves are closed",
        lambda game, _: game.screen.show(*menus.working(game.state)),
        to_read=True,
    ),
    "status": Control("status", "show every fighter", lambda game, _: game.show_status(), to_read=True),
    "log": Control("log [all]", "show what has happened lately, or all of it", _log, to_read=True),
    "dice": Control("dice typed|rolled", "type what your own dice show, or let the program roll", _dice),
    "auto": Control(
        f"auto SIDE [{'|'.join(tactics.TACTICS)}|off]", "let the program play a side, or all", _auto
    ),
    "export": Control("export FILE", "write the fighters, with their wounds, as a new scenario", _export),
    "help": Control("help [COMMAND]", "list what can be typed, or explain one command", _help, to_read=True),
    "quit": Control("quit", "stop for now", _quit),
}
