"""Messages are written with the command `hiptoss`, and are shown with the one that the user really typed."""

import os
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path


class Program:
    """Messages stay as they are written, unless the command line calls `detect`."""

    name = "hiptoss"
    _mention: re.Pattern[str] | None = None

    def detect(self, commands: Iterable[str]) -> None:
        """The scripts `run` and `run.cmd` say in HIPTOSS_COMMAND how they were called."""
        script = os.environ.pop("HIPTOSS_COMMAND", None) or sys.argv[0]
        if Path(script).name == "__main__.py":
            self.name = f"{_as_typed(sys.orig_argv[0])} -m hiptoss"
        elif script != "-c":
            self.name = _as_typed(script)
        self._mention = re.compile(rf"(?<![^\s`\"(])hiptoss(?= (?:{'|'.join(commands)})(?![\w/\\-]))")

    def named_in(self, message: str) -> str:
        """Turns `hiptoss play duel` into `./run play duel`, and leaves `hiptoss knows` alone."""
        return self._mention.sub(lambda _: self.name, message) if self._mention else message


def _as_typed(command: str) -> str:
    """A shell hands over the whole path of a command that it has looked up."""
    path = Path(command)
    if path.is_absolute():
        name = path.stem if sys.platform == "win32" else path.name
        if sys.platform == "win32" and path.parent == Path.cwd():
            return f".\\{name}"  # PowerShell needs the dot
        if Path(shutil.which(name) or "").parent == path.parent:
            return name
    return f'"{command}"' if " " in command else command


PROGRAM = Program()
