"""The scripts that start hiptoss explain themselves, and messages name the command that was typed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hiptoss.core.program import Program

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(sys.platform == "win32", reason="these are shell scripts")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--help"], "./run play duel --auto"),
        (["lab", "--help"], "./run lab tune"),
        (["fights"], "./run play"),
    ],
)
def test_help_and_advice_name_the_script_that_was_run(hiptoss, arguments, said):
    shown = hiptoss(*arguments, env={"HIPTOSS_COMMAND": "./run"}).stdout
    assert said in shown
    assert "hiptoss " not in shown


def test_an_error_names_the_module_that_was_run(hiptoss):
    assert " -m hiptoss play duel`" in hiptoss("resume", status=2).stderr


@posix
@pytest.mark.parametrize(
    ("script", "name"), [("../my games/run", '"../my games/run"'), ("/opt/run", "/opt/run"), (None, "sh")]
)
def test_only_commands_are_renamed_and_as_the_shell_would_take_them(monkeypatch, script, name):
    monkeypatch.setenv("HIPTOSS_COMMAND", script or shutil.which("sh"))
    program = Program()
    program.detect(["play", "rules"])
    others = "hiptoss knows; hiptoss house rules; games/hiptoss play; hiptoss playing"
    assert program.named_in(f"Try `hiptoss play`. {others}") == f"Try `{name} play`. {others}"


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "Åsa's games"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    for name in ("run", "start-mac.command", "start-linux.sh", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


@posix
@pytest.mark.parametrize("launcher", ["start-mac.command", "start-linux.sh"])
def test_without_python_a_launcher_says_so_and_waits(copy, tmp_path, launcher):
    for tool in ("sh", "dirname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    done = subprocess.run(
        [copy / launcher], env={"PATH": str(tmp_path)}, input="\n", capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "needs Python 3.11" in done.stderr
    assert "Press Enter" in done.stdout


@posix
def test_a_set_up_that_fails_says_why_and_does_not_count_as_done(copy, tmp_path):
    (copy / "pyproject.toml").write_text('[project]\ndependencies = ["./nowhere"]\n')
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
    }
    done = subprocess.run([copy / "run", "--version"], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "nowhere" in done.stderr
    assert "Check the internet connection" in done.stderr
    assert not (copy / ".venv/installed").exists()
