"""Output that nobody reads, and a locale that lacks accents."""

import os
import subprocess
import sys

import pytest

closed_pipes = pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")


def unread(hiptoss, *arguments):
    """What a command says on standard error when its output is a closed pipe."""
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        command = [*hiptoss.command, *arguments]
        return subprocess.run(
            command, stdout=pipe, stderr=subprocess.PIPE, cwd=hiptoss.folder, env=hiptoss.env, timeout=60
        ).stderr.decode()


@closed_pipes
def test_fighters_are_kept_though_the_pipe_is_closed(hiptoss):
    (hiptoss.folder / "orcs.csv").write_text("name,hp,ac\nGrak,5,13\n")
    assert "Kept Grak" in unread(hiptoss, "import", "orcs.csv", "--keep")
    assert "Grak" in (hiptoss.folder / "home" / "roster.json").read_text()


@closed_pipes
def test_a_studys_file_is_written_though_the_pipe_is_closed(hiptoss):
    unread(hiptoss, "lab", "sweep", hiptoss.scuffle(), "Ana.hp=5,6", "--csv", "out.csv", "--save-in", "cells")
    assert len((hiptoss.folder / "out.csv").read_text().splitlines()) == 3


@closed_pipes
def test_a_server_that_cannot_print_its_address_stops_quietly(hiptoss):
    assert unread(hiptoss, "serve", "--port", "0", "--no-browser") == ""


def test_a_path_shows_as_typed_under_an_ascii_locale(hiptoss):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Åsa.toml" in hiptoss("examples", "duel", "Åsa.toml", env=ascii_only).stdout


def test_a_saved_fight_is_not_taken_for_house_rules(hiptoss):
    (hiptoss.folder / "fight.jsonl").write_text('{"hiptoss-journal":1}\n{"undo":1}\n')
    assert "is a saved fight" in hiptoss("handout", "fight.jsonl", status=2).stderr
