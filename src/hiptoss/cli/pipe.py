"""Playing without a terminal: one answer a line."""

import sys

from hiptoss.cli import streams
from hiptoss.cli.controls import FightController
from hiptoss.core.errors import AnswerError, HiptossError
from hiptoss.table.display import views
from hiptoss.table.parser.commands import MAX_LINE_LENGTH


def read_answers(game: FightController) -> None:
    """Past the end of the fight it reads on only while the lines still apply, as `undo` does."""
    lines = enumerate(streams.input_lines(MAX_LINE_LENGTH), 1)
    while not (game.left or (game.over and streams.is_terminal(sys.stdin))):
        number, line = next(lines, (0, None))
        if line is None:
            return
        # An overlong comment comes in pieces, and the later ones must not pass for answers.
        if len(line) > MAX_LINE_LENGTH:
            raise HiptossError(f"line {number} is too long: the limit is {MAX_LINE_LENGTH:,} characters")
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            game.take(line)
        except HiptossError as error:
            if not (game.over and isinstance(error, AnswerError)):
                raise HiptossError(f"line {number}: {error}") from None
            streams.warn(f"line {number}, and any after it, went unused: {error}")
            return


def sign_off(game: FightController) -> None:
    game.screen.say("")
    game.show_status()
    if asked := views.waiting_for(game.state):
        game.screen.say(asked)
