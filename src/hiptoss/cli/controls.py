"""Ties a fight to a screen, and runs the controls that are no part of the fight, such as `help`."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hiptoss.analysis import tactics
from hiptoss.cli import files, progress, streams
from hiptoss.cli.show import fighters, help_text, menus, profiles, reports
from hiptoss.cli.show.screen import MAGENTA, ORANGE, Screen
from hiptoss.core.errors import TooLargeError, UnknownAnswerError, listed
from hiptoss.core.events import Event
from hiptoss.core.machine import FightOver
from hiptoss.core.text import folded, quoted
from hiptoss.table import answers
from hiptoss.table.advice.jobs import job_of
from hiptoss.table.display import narration, views
from hiptoss.table.display.profile import profile
from hiptoss.table.overrides import present_sheet
from hiptoss.table.parser import commands, name_lookup
from hiptoss.table.referee import Referee
from hiptoss.table.state import State

DEFAULT_TACTIC = "basic"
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
        """Takes a control, an override, or the answer to the pending question."""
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
            if len(job_of(self.state).sides) == 2:
                with suppress(TooLargeError):  # the referee says so, and plays on
                    progress.ProgressDisplay("Working out the best play").result(
                        referee.advisor.solved(self.state)
                    )
            self.narrate(referee.run_on())
        progress.show_warnings()

    def explain_pause(self) -> None:
        if paused := self.referee.paused:
            self.screen.say(f"{paused} Answer in its place, or type auto to let it go on.", ORANGE)

    def narrate(self, happened: Iterable[Event]) -> None:
        self.screen.narrate(narration.narrate(happened, self.state.rules))

    def log(self) -> list[narration.LogLine]:
        return list(narration.narrate(self.referee.events(), self.state.rules))

    def show_status(self) -> None:
        """Shows everyone, and the notes on whoever is up."""
        self.screen.say(views.heading(self.state), "bold")
        self.screen.show(
            fighters.status_table(self.state, views.in_turn_order(self.state), self.screen.console)
        )
        if self.state.active is not None:
            self.screen.show(*fighters.notes(self.state, self.state.active))


class Control(NamedTuple):
    usage: str
    summary: str
    run: Callable[[FightController, str], None]
    to_read: bool = False  # it prints something that a menu should not push off the screen


def control_of(line: str) -> Control | None:
    return CONTROLS.get(folded(line).partition(" ")[0])


def _undo(controller: FightController, _: str) -> None:
    rules = controller.state.rules  # kept from before, as undo may take away a fighter who was added
    before = controller.referee.settings
    undone = [line.text for line in narration.narrate(controller.referee.undo(), rules)]
    now = controller.referee.settings
    if now.dice != before.dice:
        undone.insert(0, "the change of who rolls")
    elif [side.tactic for side in now.sides] != [side.tactic for side in before.sides][: len(now.sides)]:
        undone.insert(0, "the change of who plays")
    first, *more = undone or ["the last answer"]
    controller.screen.say(f"Taken back: {first}{', and all that followed' * bool(more)}", MAGENTA)
    controller.explain_pause()


def _redo(controller: FightController, _: str) -> None:
    happened = controller.referee.redo()
    controller.screen.say("Put back:" if happened else "Put back: the last answer", MAGENTA)
    # Thinking would throw away what is still to be put back.
    (controller.narrate if controller.referee.history.undone else controller.go_on)(happened)
    controller.explain_pause()


def _status(controller: FightController, who: str) -> None:
    state, screen = controller.state, controller.screen
    if not who:
        controller.show_status()
        return
    fighter = name_lookup.fighter_named(state, who)
    conditions = state.board.fighters[fighter].conditions
    card = profile(present_sheet(state, fighter), state.rules.book, conditions)
    taken = tuple(feat for feat in card.feats.nodes if feat.state == "taken")
    profiles.show(card._replace(feats=card.feats._replace(nodes=taken)), screen)
    screen.say("")
    screen.show(fighters.status_table(state, [fighter], screen.console))


def _log(controller: FightController, length: str) -> None:
    if folded(length) not in ("", "all"):
        raise UnknownAnswerError("write log for the last lines, or log all")
    controller.screen.narrate(controller.log() if length else controller.log()[-_LOG_LINES:])


def _dice(controller: FightController, mode: str) -> None:
    if folded(mode) not in ("typed", "rolled"):
        raise UnknownAnswerError(
            f"dice are {controller.referee.settings.dice} now: write dice typed or dice rolled"
        )
    typed = folded(mode) == "typed"
    happened = controller.referee.answer(answers.Configure(dice="typed" if typed else "rolled"))
    controller.screen.say("You roll the dice." if typed else "The program rolls the dice.", MAGENTA)
    controller.go_on(happened)


def _auto(controller: FightController, text: str) -> None:
    if not text and controller.referee.paused:
        controller.go_on(controller.referee.configure())
        return
    side, _, tactic = text.rpartition(" ")
    tactic = folded(tactic)
    if tactic not in (*tactics.TACTICS, "off"):
        side, tactic = text, DEFAULT_TACTIC
    if not side and tactic != "off":
        raise UnknownAnswerError(f"name the side: write {CONTROLS['auto'].usage}")
    happened = controller.referee.answer(answers.Configure(auto={side: None if tactic == "off" else tactic}))
    named = listed([f"{side} ({tactic})" for side, tactic in controller.referee.settings.auto.items()])
    controller.screen.say(f"The program plays {named or 'nobody'}.", MAGENTA)
    controller.go_on(happened)


def _export(controller: FightController, name: str) -> None:
    if not name:
        raise UnknownAnswerError("name a new file, as in: export next-fight.toml")
    path = Path(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111 (Path's own raises for an unknown user)
    files.write_new(path, views.as_scenario(controller.state, controller.referee.header.scenario).to_toml())
    controller.screen.say(f"Wrote {path}. Play it with: hiptoss play {files.as_argument(path)}", wrap=False)


def _help(controller: FightController, topic: str) -> None:
    controller.screen.show(*(help_text.about(topic, CONTROLS) if topic else help_text.overview(CONTROLS)))


def _quit(controller: FightController, _: str) -> None:
    controller.left = True


CONTROLS = {
    "undo": Control("undo", "take back the last answer, and all that followed from it", _undo),
    "redo": Control("redo", "put back what undo took", _redo),
    "hint": Control(
        "hint",
        "rank the moves or replies by the chance to win",
        lambda controller, _: reports.show_hints(controller.referee, controller.screen),
        to_read=True,
    ),
    "why": Control(
        "why",
        "the modifiers behind the menu, and why the other moves are closed",
        lambda controller, _: controller.screen.show(*menus.explanation(controller.state)),
        to_read=True,
    ),
    "status": Control("status [NAME]", "show every fighter, or one's sheet and notes", _status, to_read=True),
    "log": Control("log [all]", "show what has happened lately, or all of it", _log, to_read=True),
    "dice": Control("dice typed|rolled", "type what your own dice show, or let the program roll", _dice),
    "auto": Control(
        f"auto SIDE [{'|'.join(tactics.TACTICS)}|off]", "let the program play a side, or all", _auto
    ),
    "export": Control("export FILE", "write the fighters, with their wounds, as a new scenario", _export),
    "help": Control("help [COMMAND]", "list what can be typed, or explain one command", _help, to_read=True),
    "quit": Control("quit", "stop for now", _quit),
}
