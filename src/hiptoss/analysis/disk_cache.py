"""This module keeps the results of slow work in the user's cache folder, each under a hash of its inputs."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

MAX_BYTES = 100_000_000  # of each kind of entry


def cache_folder() -> Path:
    return Path(os.environ.get("HIPTOSS_CACHE") or user_cache_path("hiptoss", appauthor=False))


class CacheEntry:
    """An entry is one file that begins with a checksum, so that a damaged one counts as missing."""

    def __init__(self, kind: str, key: bytes) -> None:
        """The key must hold all that the content depends on."""
        self.path = cache_folder() / kind / hashlib.sha256(key).hexdigest()[:32]

    def read(self) -> bytes | None:
        try:
            stored = self.path.read_bytes()
        except OSError:
            return None
        checksum, content = stored[:32], stored[32:]
        if checksum != self._checksum(content):
            return None
        with suppress(OSError):
            os.utime(self.path)
        return content

    def write(self, content: bytes) -> None:
        """Stores the content, or raises OSError. Any number of processes may do so at once."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(f".{secrets.token_hex(4)}")
        try:
            draft.write_bytes(self._checksum(content) + content)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
        with suppress(OSError):  # another process may be evicting too
            self._evict_least_recently_used()

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self.path.name.encode() + content).digest()

    def _evict_least_recently_used(self) -> None:
        files = {path: path.stat() for path in self.path.parent.iterdir() if path.is_file()}
        total = 0
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            total += files[path].st_size
            if total > MAX_BYTES:
                path.unlink()
