"""Standard input and output, under any locale."""

import codecs
import io
import json
import os
import sys
from collections.abc import Iterator
from typing import TextIO

from hiptoss.core.text import printable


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
    print("".join(f"{printable(line)}\n" for line in lines), end="", flush=True)


def warn(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


def say_json(document: object) -> None:
    print(json.dumps(document), flush=True)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def as_typed(argument: str) -> str:
    """A name from the command line. Under an ASCII locale Python leaves its accents undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def input_lines(longest: int) -> Iterator[str]:
    """Each line as soon as it is whole. One of more than `longest` characters comes in pieces."""
    if sys.stdin is None:
        return
    with open(sys.stdin.fileno(), "rb", closefd=False) as source:
        text = io.TextIOWrapper(source, _encoding(source.peek(2)[:2]), errors="replace")
        while line := text.readline(longest + 1):
            yield line.removesuffix("\n")


def _encoding(start: bytes) -> str:
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    if 0 in start:  # UTF-16 with no mark: half of a Latin letter is zero
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"
