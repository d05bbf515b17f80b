"""The lab runs studies of many fights, for whoever designs rules or picks feats.

Each function plans a `Study`, which knows its size. Running that gives a `Result`.
"""

from hiptoss.lab.results import Axis, Column, Figure
from hiptoss.lab.studies.balance import balance
from hiptoss.lab.studies.compare import compare
from hiptoss.lab.studies.feats import build, feats
from hiptoss.lab.studies.sweep import sweep
from hiptoss.lab.studies.tune import tune
from hiptoss.lab.study import Result, StoppedError, Study

__all__ = [
    "Axis",
    "Column",
    "Figure",
    "Result",
    "StoppedError",
    "Study",
    "balance",
    "build",
    "compare",
    "feats",
    "sweep",
    "tune",
]
