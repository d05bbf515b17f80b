"""The lab: studies of many fights, for whoever designs rules or picks feats.

Each function plans a `Study`, which knows its `size`; `study.run(progress=..., stop=Event)` gives a `Result`.

    compare(fights, rules, *, folder=Path(), **play)   rules: "d20", "my.toml", "hold-rounds=2", or a mapping
    sweep(fight, {"Mei.hp": range(10, 50, 5), "Rook.ac": "12..18"}, **play)
    feats(fight, fighter=None, **play)
    build(fight, fighter=None, *, feats=2, **play)
    balance(fight, fighter=None, **play)

`play` is tactics, fights, seed and simulate; and for the first two, until and rounds. Given a `Scenario`,
and `folder=None`, no file is opened. A stopped run raises `StoppedError`.
"""

from hiptoss.lab.results import Axis, Column, Figure, Result

__all__ = ["Axis", "Column", "Figure", "Result"]
