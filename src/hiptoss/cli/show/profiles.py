"""This module shows a fighter's sheet."""

from rich.text import Text

from hiptoss.cli.show.screen import GREEN, TEAL, Screen, literal
from hiptoss.cli.show.tables import TextTable
from hiptoss.core.errors import listed
from hiptoss.sheets.feat_tree import FeatNode
from hiptoss.table.display.profile import Profile

_STYLES = {"taken": f"bold {GREEN}", "open": TEAL, "closed": "dim"}


def show(profile: Profile, screen: Screen | None = None) -> None:
    screen = screen or Screen()
    screen.say(profile.heading, "bold")
    figures = [(label, value, literal(working, "dim")) for label, value, working in profile.figures]
    riders = dict.fromkeys((attack.name, attack.riders) for attack in profile.attacks if attack.riders)
    abilities = [
        *riders,
        *((label, f"{value} {working}".strip()) for label, value, working in profile.abilities),
    ]
    abilities += [("" if at else "Notes", note) for at, note in enumerate(profile.notes)]
    tables = [
        TextTable(("", "", ""), figures, figures=(1,), whole=1),
        TextTable(
            ("Attack", "To hit", "Damage", "Critical"), (each[:4] for each in profile.attacks), whole=4
        ),
        *([TextTable(("Abilities", ""), abilities, whole=1)] if abilities else []),
        TextTable(
            ("Moves", ""), [(kind, ", ".join(names)) for kind, names in profile.moves.items()], whole=1
        ),
    ]
    if profile.feats.nodes:
        tables.append(TextTable(("Feats", "", ""), map(_feat, profile.feats.nodes), whole=2))
    for table in tables:
        screen.say("")
        screen.show(table)
    if profile.feats.idle:
        screen.say(f"\nOf no use under these rules: {listed(profile.feats.idle)}", "dim")


def _feat(branch: FeatNode) -> tuple[str, Text, str]:
    chosen = [each.choice for each in branch.choices if each.taken and each.choice]
    words = branch.why if branch.state == "closed" else branch.does
    if branch.state != "closed" and (branch.unmet or branch.rivals):
        words += f" {branch.why}"
    name = "  " * branch.depth + branch.name
    return (
        name,
        literal(branch.state, _STYLES[branch.state]),
        f"For {listed(chosen)}. {words}" if chosen else words,
    )
