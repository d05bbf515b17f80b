"""Reads standard input and writes standard output, under any locale."""

import io
import json
import os
import sys
from collections.abc import Iterator
from typing import TextIO

from hiptoss.core.files import UNICODE, encoding_of
from hiptoss.core.program import PROGRAM
from hiptoss.core.text import printable

# These are exit statuses.
BAD_INPUT = 2
INTERRUPTED = 130


def prepare() -> None:
    """Files and pipes get UTF-8. A terminal keeps its encoding, and shows what it lacks as escapes."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            settled = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if settled else "utf-8", errors="backslashreplace")


def abandon_output() -> None:
    """Drops what could not be written, which Python would otherwise try again, aloud, on its way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(*lines: str) -> None:
    print("".join(f"{printable(PROGRAM.named_in(line))}\n" for line in lines), end="", flush=True)


def warn(*messages: str) -> None:
    for message in messages:
        print(*map(printable, PROGRAM.named_in(message).split("\n")), sep="\n", file=sys.stderr, flush=True)


def say_json(document: object) -> None:
    print(json.dumps(document), flush=True)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def as_typed(argument: str) -> str:
    """Decodes a name from the command line. Under an ASCII locale Python leaves its accents undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def input_lines(longest: int) -> Iterator[str]:
    """Yields each line as soon as it is whole. One of more than `longest` characters comes in pieces."""
    if sys.stdin is None:
        return
    with open(sys.stdin.fileno(), "rb", closefd=False) as source:
        text = io.TextIOWrapper(source, encoding_of(source.peek(), UNICODE) or "utf-8", errors="replace")
        while line := text.readline(longest + 1):
            yield line.removesuffix("\n")
