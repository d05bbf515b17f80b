"""Fixed tactics: how the program picks a move or a reply for a side."""

from hiptoss.core.machine import NO_REPLY, Action, Machine, MoveChoice, ReplyChoice

FIXED = ("basic", "grappler")


def preferred(machine: Machine, tactic: str, question: MoveChoice | ReplyChoice) -> Action | str:
    """The first legal answer on the tactic's list, at the first legal target, with all who may join."""
    moves, replies = machine.preference(tactic)
    if isinstance(question, ReplyChoice):
        offered = [option.reply for option in question.options]
        return next((reply for reply in replies if reply in offered), NO_REPLY)
    options = {option.move: option for option in question.options}
    return next(next(options[move].actions()) for move in moves if move in options)
