"""`solve` and `simulate`."""

import re
from pathlib import Path

import pytest

from hiptoss import Fight, solve

MANUAL = Path(__file__).parents[2] / "docs" / "solving.md"


def test_solve_prints_the_chances_as_json_and_names_as_typed_in_any_width(hiptoss):
    file = hiptoss.scuffle("[red]Åsa", "=João")
    found = hiptoss.json("solve", file, "--tactics", "=João=Basic")
    assert found["tactics"] == {"[red]Åsa": "best", "=João": "basic"}
    assert found["win"] == pytest.approx(solve(hiptoss.folder / file, tactics={"=João": "basic"}).win)
    out = hiptoss("solve", file, env={"COLUMNS": "36"}).stdout
    assert "Exact chances" in out
    assert "Victory for [red]Åsa" in out
    assert max(map(len, out.splitlines())) <= 36


def test_a_saved_solution_answers_only_the_very_same_question(hiptoss):
    file = hiptoss.scuffle()
    first = hiptoss.json("solve", file)
    assert hiptoss.json("solve", file) == first != hiptoss.json("solve", file, "--rounds", "1")
    assert hiptoss.json("solve", hiptoss.scuffle(hp=3))["win"] != first["win"]


def test_a_brawl_of_three_sides_is_sent_to_rate(hiptoss):
    said = hiptoss("solve", "tavern-brawl", status=2).stderr
    assert re.search("only for two sides.*hiptoss rate", said)


def test_a_saved_fight_is_simulated_by_name_with_its_notices_aside_and_is_not_changed(hiptoss):
    journal = hiptoss.folder / "home" / "fights" / "last.jsonl"
    journal.parent.mkdir(parents=True)
    with Fight(hiptoss.folder / hiptoss.scuffle(), save=journal) as fight:
        fight.answer("end")
    journal.write_bytes(torn := journal.read_bytes() + b'{"ans')
    done = hiptoss("simulate", "last", "--fights", "50", "--seed", "4")
    assert done.stdout.startswith("Estimated from 50 fights, with basic tactics (seed 4)")
    assert "torn" in done.stderr
    assert journal.read_bytes() == torn


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("solve duel --tactics clever", "pick basic"),
        ("solve duel --tactics my.py:f", "hiptoss simulate"),
        ("solve duel --tactics Mei=smart", "use simulate"),
        ("solve duel --until prone", "prone:Mei"),
        ("simulate duel --tactics Nobody=basic", "Nobody"),
        ("simulate duel --fights 0", "give 1 to"),
        ("simulate tavern-brawl --tactics best", "hiptoss rate"),
        ("simulate duel --tactics none.py:f", "cannot read"),
    ],
)
def test_bad_input_is_status_2_with_the_fix(hiptoss, arguments, said):
    done = hiptoss(*arguments.split(), status=2)
    assert said in done.stderr
    assert done.stdout == ""


def test_a_duel_too_large_is_refused_with_its_size_and_the_way_out(hiptoss):
    said = hiptoss("solve", hiptoss.scuffle(hp=10_000), status=2).stderr
    assert re.search("GB of memory.*simulate", said)


def test_the_manuals_tactic_gives_one_result_on_any_number_of_workers(hiptoss):
    source = re.search(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    (hiptoss.folder / "my.py").write_text(f"{source}\nprint('loaded')\n")
    flags = "--tactics", "Ana=my.py:careful", "--tactics", "random", "--fights", "2000", "--seed", "1"
    file = hiptoss.scuffle(hp=1)
    one, two = (hiptoss.json("simulate", file, *flags, "--workers", n) for n in "12")
    assert one == two
    assert one["tactics"] == {"Ana": "careful", "Bo": "random"}
    assert sum(one["wins"].values()) + one["stalemates"] == 2000


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("\ndef f(situation)\n", "my.py, line 2: it cannot be loaded: SyntaxError"),
        ("def g(situation): ...", "write my.py:g"),
        ("def f(situation):\n    return 1 / 0", "my.py, line 2: the tactic f failed in round 1: ZeroDiv"),
        ("def f(situation):\n    return 'hiptoss'", "needs a grapple"),
    ],
)
def test_a_mistake_in_a_tactic_is_explained_even_from_a_worker(hiptoss, source, said):
    (hiptoss.folder / "my.py").write_text(source)
    done = hiptoss("simulate", hiptoss.scenario(), "--tactics", "my.py:f", "--workers", "2", status=2)
    assert said in done.stderr
