"""Playing at a terminal. The log scrolls; the fighters and the menu are redrawn below it."""

from hiptoss.cli.terminal.loop import Terminal

__all__ = ["Terminal"]
