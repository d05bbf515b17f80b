"""Answers `help` during a fight."""

from collections.abc import Mapping

from rich.console import RenderableType
from rich.padding import Padding

from hiptoss.cli.show.screen import TEAL, literal
from hiptoss.cli.show.tables import TextTable
from hiptoss.table.parser import name_lookup
from hiptoss.table.parser.commands import COMMANDS

Usages = Mapping[str, tuple[str, str, *tuple[object, ...]]]  # each begins with its usage and its summary

_ANSWERS = (
    ("a move", "its number or name: 3, kick, kick Guard 2, hammerlock left"),
    ("an action", "use Fireball on Orc 1, Orc 2; or a weapon: attack Bo using bow"),
    ("a pile", "grapple Edda with Goblin 2, Goblin 3 (or: with all)"),
    ("a reply", "its number or name: 1, block, none"),
    ("a roll", "what the dice show, without modifiers: 7, or 3 4. Enter rolls"),
    ("anything else", "other throws a stool; damage Rook 7 (this spends the turn)"),
)


def overview(controls: Usages) -> list[RenderableType]:
    rows = [(literal(name, TEAL), control[1]) for name, control in controls.items() if name != "help"]
    overrides = ", ".join(name for name in COMMANDS if name != "other")
    return [
        literal("Answer with (the start of a name will do, and Tab completes it)", "bold"),
        TextTable(("", ""), [(literal(f"  {what}"), how) for what, how in _ANSWERS], whole=1),
        literal("At any time", "bold"),
        TextTable(("", ""), [(literal("  ") + name, summary) for name, summary in rows], whole=1),
        literal("Overrides for the game master (for more on one: help heal)", "bold"),
        Padding.indent(literal(overrides, TEAL), 2),
    ]


def about(topic: str, controls: Usages) -> list[RenderableType]:
    known: Usages = {**controls, **COMMANDS}
    usage, summary, *_ = known[name_lookup.pick(topic, {name: (name,) for name in known}, "command")]
    return [literal(usage, TEAL), Padding.indent(literal(summary), 2)]
