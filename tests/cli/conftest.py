"""The command as a real process, with a folder and a data folder of its own."""

import json
import os
import subprocess
import sys

import pytest

SHEET = """
[[fighters]]
name = {}
hp = 30
ac = 12
base_attack = 4
feats = ["Martial Artist"]
waive_prerequisites = true
"""


class Hiptoss:
    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, "-m", "hiptoss"]
        steering = ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "PYTHONIOENCODING", "COLUMNS", "LINES")
        self.env = {key: value for key, value in os.environ.items() if key not in steering}
        self.env["HIPTOSS_HOME"] = str(folder / "home")

    def __call__(self, *arguments, typed="", status=0, env=None):
        done = subprocess.run(
            [*self.command, *arguments],
            input=typed.encode() if isinstance(typed, str) else typed,
            capture_output=True,
            cwd=self.folder,
            env=self.env | (env or {}),
            timeout=60,
        )
        done.stdout, done.stderr = (
            text.decode().replace("\r\n", "\n") for text in (done.stdout, done.stderr)
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def start(self, *arguments):
        pipe = subprocess.PIPE
        return subprocess.Popen(
            [*self.command, *arguments], stdin=pipe, stdout=pipe, stderr=pipe, cwd=self.folder, env=self.env
        )

    def scenario(self, first="Ana", second="Bo", file="fight.toml"):
        """Two martial artists, the first of them up."""
        names = [json.dumps(name) for name in (first, second)]
        text = "".join(map(SHEET.format, names)) + f"[start]\norder = [{', '.join(names)}]\n"
        (self.folder / file).write_text(text, encoding="utf-8")
        return file

    def scuffle(self, first="Ana", second="Bo", hp=6):
        """A duel under the plain d20 rules, which is quick to solve."""
        fighters = [{"name": name, "hp": hp, "ac": 10, "base_attack": 4} for name in (first, second)]
        scenario = {"rules": "d20", "fighters": fighters, "start": {"order": [first, second]}}
        (self.folder / "fight.json").write_text(json.dumps(scenario))
        return "fight.json"


@pytest.fixture
def hiptoss(tmp_path):
    return Hiptoss(tmp_path)
