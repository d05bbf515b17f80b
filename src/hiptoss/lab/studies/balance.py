"""This study finds how best play uses each move and counter, and what losing it would cost."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hiptoss.lab.cells import MoveBan, Usage
from hiptoss.lab.options import StudyOptions
from hiptoss.lab.results import CHANCE, Axis, Column, Figure, RowValue
from hiptoss.lab.scenario_edits import check_duel, sheet_named, side_of, sides_of
from hiptoss.lab.study import Evaluate, Result, Study
from hiptoss.rulebook import Rulebook
from hiptoss.rulebook.vocabulary import BLOCK
from hiptoss.rules.stats import Stats
from hiptoss.sheets import Scenario
from hiptoss.table.fight import ScenarioLike, as_scenario

RARELY = 0.01  # of the times that it could be used
_NEVER = 1e-12
_COLUMNS = (
    Column("name", "Move or reply", "text"),
    Column("kind", "Kind", "text"),
    Column("use", "Used", "text"),
    Column("share", "Picked", "chance"),
    Column("times", "Uses", "mean"),
    Column("cost", "Cost", "points"),
)


class _BannedItem(NamedTuple):
    name: str
    kind: str
    ban: MoveBan


def balance(scenario: ScenarioLike, fighter: str | None = None) -> Study:
    """Weighs the moves of one of two duelists (by default the first), with both playing their best."""
    play, fight = StudyOptions(), as_scenario(scenario)
    check_duel(fight, "a balance report")
    number = sheet_named(fight, fighter)
    name, side = fight.cast[number].name, side_of(fight, number)
    [whole], losses = play.cells([fight]), list(_losses(fight, number))
    cells = [whole.but(detailed=True), *(whole.but(ban=loss.ban) for loss in losses)]
    title = f"The balance of {name}'s moves, against {sides_of(fight)[1 - number]}"

    def make_result(evaluate: Evaluate) -> Result:
        first, *others = results = evaluate(cells)
        score = first.score(side)
        costs = {loss: score - outcome.score(side) for loss, outcome in zip(losses, others, strict=True)}
        ranked = sorted(losses, key=lambda loss: -round(costs[loss].value, 9))
        rows: list[dict[str, RowValue]] = [
            {"name": loss.name, "kind": loss.kind, **_use(loss.ban, first.usage), "cost": costs[loss]}
            for loss in ranked
        ]
        notes = (
            f"With everything, {name} wins {CHANCE.shown(score)}. A stalemate counts as half a win.",
            "Picked is the share of the times that it could be. Uses are in an average fight.",
            f"Cost is the points of that chance lost if {name} alone goes without, and both know it.",
            "A move that is never used can have a cost, as a threat. "
            "One that is used can have none, if another does as well.",
        )
        settings = {"Rules": fight.rulebook.name} | play.settings(whole, results)
        axes = (Axis("name", tuple(loss.name for loss in ranked)),)
        return Result("balance", title, settings, axes, _COLUMNS, "cost", tuple(rows), notes)

    return Study(title, cells, make_result)


def _losses(fight: Scenario, number: int) -> Iterator[_BannedItem]:
    """Lists each move and reply that he has, and each family, whose moves can stand in for one another."""
    book = fight.rulebook
    own, other = Stats(fight.cast[number], book), Stats(fight.cast[1 - number], book)
    moves, families = _moves(book, own), dict[str, list[str]]()
    for move in moves:
        families.setdefault(book.moves[move].family, []).append(move)
        yield _BannedItem(book.moves[move].name, "move", MoveBan(own.side, moves=(move,)))
    for family, kin in families.items():
        if len(kin) > 1 and book.families[family].focus:
            yield _BannedItem(f"Every {family}", "family", MoveBan(own.side, moves=tuple(kin)))
    if not own.replies:
        return
    yield _BannedItem("Block", "block", MoveBan(own.side, replies=(BLOCK,)))
    counters = {
        key: counter
        for move in _moves(book, other)
        for key, counter in book.counters_to(book.moves[move]).items()
    }
    for key, counter in counters.items():
        yield _BannedItem(
            f"{counter.name} (vs {counter.family})", "counter", MoveBan(own.side, replies=(key,))
        )
    if len(counters) > 1:
        yield _BannedItem("Every counter", "family", MoveBan(own.side, replies=tuple(counters)))


def _moves(book: Rulebook, stats: Stats) -> list[str]:
    """Lists the moves that he might make in a duel. To end the turn is not one that he could lose."""
    beyond_him = {"mob", "piled-on", "holding"} if book.host == "d20" else {"mob"}
    beyond_him.add("target-grappling-ally")
    if not stats.weapons:
        beyond_him.add("weapon")
    rows = {key: book.moves[key] for key in stats.moves}
    return [
        key
        for key, move in rows.items()
        if not move.idle and beyond_him.isdisjoint(move.needs + book.families[move.family].needs)
    ]


def _use(ban: MoveBan, usage: Sequence[Usage]) -> dict[str, RowValue]:
    barred = {"move": ban.moves, "reply": ban.replies}
    own = [each for each in usage if each.side == ban.side and each.id in barred[each.kind]]
    times, offered = sum(each.taken for each in own), sum(each.offered for each in own)
    if len(ban.moves + ban.replies) > 1:  # one choice may offer several of them
        return {"use": "" if times > _NEVER else "never", "share": None, "times": Figure(times)}
    if offered < _NEVER:
        return {"use": "never comes up", "share": None, "times": Figure(0.0)}
    share = min(1.0, times / offered)
    return {"use": _how_often(share), "share": Figure(share), "times": Figure(times)}


def _how_often(share: float) -> str:
    if share < RARELY:
        return "rarely" if share > _NEVER else "never"
    if share > 1 - RARELY:
        return "nearly always" if share < 1 - _NEVER else "always"
    return "sometimes"
