"""The lab: studies of many fights, for whoever designs rules or picks feats.

Each function plans a `Study`, which knows its size. Running that gives a `Result`.
"""

from hiptoss.lab.balancing import balance
from hiptoss.lab.building import build
from hiptoss.lab.comparing import compare
from hiptoss.lab.feat_values import feats
from hiptoss.lab.results import Axis, Column, Figure, Result
from hiptoss.lab.study import StoppedError, Study
from hiptoss.lab.sweeping import sweep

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
]
