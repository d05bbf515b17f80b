"""Text is read however it was saved, and written whole or not at all."""

import os
import sys

import pytest

from hiptoss.core.errors import ScenarioError
from hiptoss.core.files import text_from_bytes, write_atomically


@pytest.mark.parametrize(
    ("one", "other", "encoding"),
    [
        ("Гоблин", "Иван", "cp1251"),
        ("ゴブリン", "オーク", "cp932"),
        ("François", "Bo", "cp1252"),
        ("Zoë", "João", "cp1252"),
        ("Zoë", "Гоблин", "utf-8"),
    ],
)
def test_a_short_file_is_read_in_the_encoding_that_it_was_saved_in(one, other, encoding):
    text = f"Name;HP;AC\n{one};9;12\n{other};8;13\n"
    assert text_from_bytes(text.encode(encoding), 1000) == text


def test_an_accent_at_the_end_of_a_long_file_counts():
    text = "hp = 9\n" * 50_000 + "Zoë"
    assert text_from_bytes(text.encode(), 1_000_000) == text


def test_a_file_that_is_not_what_its_mark_says_is_refused():
    with pytest.raises(ScenarioError, match="not plain text"):
        text_from_bytes("name = Zoë".encode("utf-16")[:-1], 1000)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_file_is_private_before_anything_is_in_it(tmp_path, monkeypatch):
    modes = []
    monkeypatch.setattr(os, "fsync", lambda handle: modes.append(os.fstat(handle).st_mode & 0o777))
    (tmp_path / ".keys.new").write_text("left by a crash")
    write_atomically(tmp_path / "keys", b"secret", private=True)
    assert modes[0] == (tmp_path / "keys").stat().st_mode & 0o777 == 0o600
