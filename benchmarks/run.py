"""Every benchmark, or only those named as arguments. Exits with 1 if a target is missed."""

import sys
from importlib import import_module

from measure import machine

BENCHMARKS = ("referee", "solver", "commands", "groups", "web", "importing", "lab", "scale")

if __name__ == "__main__":
    print(machine())
    met = [each for name in sys.argv[1:] or BENCHMARKS for each in import_module(name).main()]
    sys.exit(not all(met))
