import pytest
from example_house_rules import DOJO, DUEL
from typer.testing import CliRunner

from hiptoss.cli.app import app


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with dojo.toml and fight.toml in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path / "home"))
    (tmp_path / "dojo.toml").write_text(DOJO, encoding="utf-8")
    (tmp_path / "fight.toml").write_text(DUEL, encoding="utf-8")
    return tmp_path


@pytest.fixture
def run(folder):
    """A command's output. A refusal is raised."""

    def run(*arguments):
        done = CliRunner().invoke(app, arguments, catch_exceptions=False, env={"COLUMNS": "200"})
        assert done.exit_code == 0, done.output
        return done.stdout

    return run
