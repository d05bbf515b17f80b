"""The commands and the TOML in the README and the manual are ones that hiptoss takes.

Each page's commands run in order, in a folder that holds the files which the page speaks of. Studies,
solves and simulations are planned but not worked out, and `serve` stops short of listening.
"""

import re
import shlex
import tomllib
from pathlib import Path

import openpyxl
import pytest

import hiptoss
from hiptoss.analysis.simulator import simulate
from hiptoss.cli.app import app
from hiptoss.cli.play_session import PlaySession
from hiptoss.forecast import query, rating
from hiptoss.lab import Study
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web import server

ROOT = Path(__file__).parent.parent
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
OGRE = """Ogre CR 2
NE Large giant
Init +0
AC 14, touch 9, flat-footed 14
hp 31 (4d8+12)
Fort +7, Ref +1, Will +1
Melee oar +6 (1d10+6)
Str 19, Dex 10, Con 16, Int 7, Wis 10, Cha 6
Base Atk +3; Grp +11
"""
# What a page has its reader write before the commands: the page's first block in that language.
WRITTEN = {
    "README.md": ("heavy.toml", "toml"),
    "extending.md": ("elbow.toml", "toml"),
    "solving.md": ("my.py", "python"),
}
WITH_NO_WORDS = ["play", "duel", "--auto", "Rook"]  # what ./run does
OTHER_PROGRAMS = ("./test", "caddy", "dask", "pip", ".ci/", ".venv/bin/")


class Planned(BaseException):
    """The command has come as far as its long work."""


def stop(*_, **__):
    raise Planned


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def command_in(line):
    """Its arguments, and what is piped to it. None for another program's."""
    words = shlex.split(line, comments=True)
    if not words or words[0].startswith(OTHER_PROGRAMS):
        return None
    typed = OGRE if "-" in words else ""
    if words[0] == "printf":
        typed, words = words[1].replace(r"\n", "\n"), words[words.index("|") + 1 :]
    assert words[0] in ("hiptoss", "./run"), line
    return words[1 : words.index(">") if ">" in words else None] or WITH_NO_WORDS, typed


def run(arguments, typed):
    """The exit status. A mistake in the arguments is raised."""
    Path("typed.txt").write_text(typed, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch, Path("typed.txt").open(encoding="utf-8") as source:
        patch.setattr("sys.stdin", source)
        if arguments[0] == "play" and any(each.endswith("=best") for each in arguments):
            patch.setattr(PlaySession, "_run", stop)  # its first move would solve the duel
        try:
            return app(arguments, standalone_mode=False) or 0
        except Planned:
            return 0


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path / "home"))
    (tmp_path / "monsters").mkdir()
    for name, text in {"ogre.txt": OGRE, "monsters/ogre.txt": OGRE, "my.toml": 'extends = "judo"'}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "bestiary").mkdir()
    for name, creature in {"bestiary/brute.txt": "Brute", "npcs.md": "Porter"}.items():
        (tmp_path / name).write_text(OGRE.replace("Ogre", creature), encoding="utf-8")
    fights = tmp_path / "home" / "fights"  # for `resume`: a piped fight is not saved
    fights.mkdir(parents=True)
    with hiptoss.Fight("duel", seed=1, save=fights / "yesterday.jsonl") as fight:
        fight.answer("end")
    party = openpyxl.Workbook()
    for row in (("Name", "HP", "AC", "BAB"), ("Ana", 9, 14, 1)):
        party.active.append(row)
    party.save(tmp_path / "party.xlsx")
    return tmp_path


@pytest.fixture
def no_long_work(monkeypatch):
    def serve(file, *_, **__):
        if file:
            hiptoss.load_scenario(file)
        raise Planned

    monkeypatch.setattr(Study, "run", stop)
    monkeypatch.setattr(query, "Solution", stop)
    monkeypatch.setattr(simulate, "simulate", stop)
    monkeypatch.setattr(rating, "stepped_samples", stop)
    monkeypatch.setattr(server, "serve", serve)


@pytest.mark.usefixtures("no_long_work")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_the_commands_of_a_page_run_in_order(page, folder):
    if page in WRITTEN:
        name, language = WRITTEN[page]
        (folder / name).write_text(blocks(page, language)[0], encoding="utf-8")
    for line in "".join(blocks(page, "sh")).splitlines():
        if command := command_in(line):
            assert run(*command) == 0, line


@pytest.mark.parametrize(
    "text",
    [pytest.param(text, id=f"{page}-{at}") for page in PAGES for at, text in enumerate(blocks(page, "toml"))],
)
def test_a_toml_block_loads_as_house_rules_or_as_a_scenario_or_part_of_one(text, folder):
    keys = tomllib.loads(text)
    if "extends" in keys:
        assert rules_from_text(text, "page.toml").changes
        return
    extra = "".join(f'\n[[fighters]]\nname = "{name}"\nhp = 9\nac = 12\n' for name in ("Ana", "Bo"))
    is_part_of_a_sheet = not keys.keys() & {"fighters", "rulings"}
    (folder / "page.toml").write_text(extra + text if is_part_of_a_sheet else text + extra, encoding="utf-8")
    assert hiptoss.load_scenario("page.toml").fighters


@pytest.mark.parametrize("page", PAGES)
def test_no_command_hides_in_a_block_that_is_not_run(page):
    fences = re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)
    assert not [text for language, text in fences if not language and text.startswith(("hiptoss ", "./run"))]


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file(page):
    beside = ROOT if page == "README.md" else ROOT / "docs"
    links = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", PAGES[page])
    assert not [link for link in links if not (beside / link).exists()]
