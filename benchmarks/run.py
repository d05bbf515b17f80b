"""Every benchmark, or those named: python benchmarks/run.py [referee] [solver] [web].

Exits with 1 if a target is missed.
"""

import sys
from importlib import import_module

from measure import machine

if __name__ == "__main__":
    print(machine())
    met = [
        each for name in sys.argv[1:] or ["referee", "solver", "web"] for each in import_module(name).main()
    ]
    sys.exit(not all(met))
