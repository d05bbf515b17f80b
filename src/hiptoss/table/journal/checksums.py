"""Ends each line of a journal with a running CRC-32, which covers the line and all that came before it."""

import re
from codecs import BOM_UTF8
from zlib import crc32

_LINE = re.compile(rb'(.*),"check":"([0-9a-f]{8})"\}', re.DOTALL)


def with_check(text: bytes, previous: int) -> tuple[bytes, int]:
    """Returns a JSON object as a line with its check as the last key, and that check."""
    body = text.removesuffix(b"}")
    check = crc32(body, previous)
    return b'%s,"check":"%08x"}\n' % (body, check), check


def verified_check(line: bytes, previous: int) -> int:
    """Returns a line's check. Raises `ValueError` if the line is changed, or does not follow `previous`."""
    parts = _LINE.fullmatch(line.removeprefix(BOM_UTF8).strip())
    if not parts or crc32(parts[1], previous) != int(parts[2], 16):
        raise ValueError("the check does not fit")
    return int(parts[2], 16)
