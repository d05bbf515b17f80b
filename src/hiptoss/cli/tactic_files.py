"""Loads a tactic of the user's own, which is named on the command line as `my.py:function`."""

import re
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType

from hiptoss.core.errors import HiptossError, JobError, listed
from hiptoss.core.text import quoted
from hiptoss.forecast.own_tactics import Situation


def names_a_file(typed: str) -> bool:
    return ":" in typed or typed.lower().endswith(".py")


class FileTactic:
    """Holds only the file's text, which each worker process runs for itself."""

    def __init__(self, typed: str) -> None:
        parts = re.fullmatch(r"(.*?)(?::([^:/\\]*))?", typed, re.DOTALL)
        assert parts
        self.file, self.__name__ = parts[1], (parts[2] or "").strip()
        try:
            self.source = Path(self.file).read_bytes()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise JobError(
                f"cannot read the tactic {quoted(self.file)} ({reason}): write it like my.py:function"
            ) from None
        sys.path.append(str(Path(self.file).resolve().parent))  # for the modules beside it
        module = _module(self.file, self.source)
        if not callable(getattr(module, self.__name__, None)):
            own = [
                f"{self.file}:{name}"
                for name, each in vars(module).items()
                if callable(each) and getattr(each, "__module__", None) == module.__name__
            ]
            cause = f"has no function {quoted(self.__name__)}" if self.__name__ else "needs a function's name"
            fix = f"write {listed(own, 'or')}" if own else "define one, as in def careful(situation):"
            raise JobError(f"{self.file} {cause}: {fix}")

    def __call__(self, situation: Situation) -> str:
        function = getattr(_module(self.file, self.source), self.__name__)
        try:
            answer: str = function(situation)
        except (Exception, SystemExit) as error:
            first = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
            failed = f"the tactic {self.__name__} failed in round {situation.round}"
            raise _explained(self.file, error, failed, first) from None
        return answer


@cache
def _module(file: str, source: bytes) -> ModuleType:
    # Not the file's own name: a tactic in random.py must not replace Python's module.
    module = ModuleType(f"hiptoss_tactic_{len(sys.modules)}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise _explained(file, error, "it cannot be loaded") from None
    return module


def _explained(file: str, error: BaseException, what: str, line: int | None = None) -> JobError:
    """Names the last line of the user's file that ran."""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == file:
            line = number
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        line, cause = error.lineno, error.msg
    if not isinstance(error, HiptossError):
        cause = ": ".join(filter(None, [type(error).__name__, cause]))
    return JobError(f"{file}{f', line {line}' if line else ''}: {what}: {cause}")
