from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from hiptoss.cli import streams
from hiptoss.cli.commands.options import Json

if TYPE_CHECKING:
    from hiptoss.analysis.odds import Odds


def odds(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A scenario, or an example's name.")],
    actor: Annotated[str, typer.Argument(metavar="ACTOR", help="Who moves.")],
    move: Annotated[
        str | None, typer.Argument(metavar="MOVE", help="Leave it out to compare every legal move.")
    ] = None,
    target: Annotated[
        str | None, typer.Argument(metavar="TARGET", help="Needed if there are several.")
    ] = None,
    attack: Annotated[int, typer.Option(metavar="N", help="Which attack of the turn.")] = 1,
    allies: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="NAME", help="An ally who joins a grapple, or all. May be repeated."),
    ] = None,
    using: Annotated[
        str | None, typer.Option(metavar="NAME", help="The weapon of an attack, or the action of a use.")
    ] = None,
    json: Json = False,
) -> None:
    """Show the exact odds of a move, or compare them all.

    The odds are for the position that the scenario starts from. To compare every move against one
    enemy, put that enemy's name in the place of MOVE.
    """
    from hiptoss.cli.inputs import read_scenario
    from hiptoss.table.advice import odds_queries
    from hiptoss.table.display import menu

    state = odds_queries.start_state(read_scenario(file), streams.as_typed(actor), attack)
    move, target = move and streams.as_typed(move), target and streams.as_typed(target)
    joining = [streams.as_typed(ally) for ally in allies or ()]
    if move and not target and odds_queries.means_a_fighter(state, move):
        move, target = None, move

    using = using and streams.as_typed(using)
    if using and not move:  # a weapon or an action is also the name of its move
        move, using = using, None
    if move:
        actions = [odds_queries.action_named(state, move, target, joining, using=using)]
    else:
        actions = odds_queries.every_action(state, target, joining)
    found = {action: odds_queries.odds_of(state, action) for action in actions}

    if not json:
        from hiptoss.cli.show import odds_tables

        (odds_tables.show_replies if move else odds_tables.show_moves)(state, found)
    elif move:
        streams.say_json({"replies": _as_text(found[actions[0]])})
    else:
        moves: dict[str, object] = {}
        for action, replies in found.items():  # each is keyed as it would be typed
            key = f"{action.move} using {action.using}" if action.move in moves else action.move
            moves[f"{action.move} {action.using}" if menu.is_special(state, action) else key] = {
                "target": None if action.target is None else state.rules.names[action.target],
                "replies": _as_text(replies),
            }
        streams.say_json({"moves": moves})


def _as_text(replies: Mapping[str, "Odds"]) -> dict[str, dict[str, str]]:
    return {
        reply: {figure: str(value) for figure, value in each._asdict().items()}
        for reply, each in replies.items()
    }
