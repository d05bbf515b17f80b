"""The lab's pages, on a real server."""

import csv
import io
import os
import shutil
from contextlib import suppress
from pathlib import Path
from threading import Event

import httpx
import pytest
from platformdirs import user_cache_path
from selectolax.lexbor import LexborHTMLParser
from web.browser import PHONE, chromium, open_page, serious_faults, spills_sideways  # noqa: F401

from hiptoss.lab import StoppedError
from hiptoss.lab.options import StudyOptions
from hiptoss.sheets.house_rules import rules_from_text
from hiptoss.web.lab import fights, study_jobs
from hiptoss.web.lab.fields import checked, options
from hiptoss.web.lab.questions import questions

SCENARIO = """rules = "d20"
[[fighters]]
name = "<b>O'Mal & Co</b>"
hp = 9
ac = 12
[[fighters]]
name = "Bo"
hp = 9
ac = 12
"""


@pytest.fixture(scope="module")
def master(request, tmp_path_factory):
    """The game master of a server that has no saved cells. It borrows the compiled kernels."""
    cache = tmp_path_factory.mktemp("cache")
    usual = os.environ.get("HIPTOSS_CACHE") or user_cache_path("hiptoss", appauthor=False)
    with suppress(OSError):
        shutil.copytree(Path(usual, "kernels"), cache / "kernels")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HIPTOSS_CACHE", str(cache))
        return request.getfixturevalue("shared_server").master


def ask(master, fight, question, files=None, **typed):
    return master.post("/lab", params={"fight": fight, "question": question}, data=typed, files=files)


def stage(master, study):
    return master.get(f"{study}/progress").json()["stage"]


def at_fault(reply):
    assert reply.status_code == 422
    return [node.id for node in LexborHTMLParser(reply.text).css('[aria-invalid="true"]')]


@pytest.mark.parametrize("name", ["goblins", "wrestler-vs-swordsman"])
def test_every_question_can_be_asked_as_its_form_stands(name, monkeypatch, tmp_path):
    monkeypatch.setenv("HIPTOSS_HOME", str(tmp_path))
    scenario = fights.examples()[name].scenario
    for question in questions(scenario).values():
        answers = checked(question.fields, {"rules": f'extends = "{scenario.rules}"'})
        assert question.plan(scenario, answers).size > 1


def test_a_fight_is_asked_only_what_makes_sense_for_it():
    duel, goblins = (questions(fights.examples()[name].scenario) for name in ("duel", "goblins"))
    assert duel["feats"].words == "Which feat should Mei take?"
    assert goblins["mob"].words == "How many Goblins does it take?"
    assert duel.keys() - goblins.keys() == {"feats", "build", "balance", "tune"}


def test_every_question_plays_a_fight_as_the_command_line_does():
    scenario = fights.examples()["goblins"].scenario
    for question in questions(scenario).values():
        answers = checked(question.fields, {})
        assert StudyOptions(**options(scenario, answers)).cells([scenario]) == StudyOptions().cells(
            [scenario]
        )


def test_a_study_goes_on_after_a_restart(server):
    study = ask(server.master, "goblins", "mob", most="12").headers["location"]
    server.restart()
    assert "Go on with it" in server.master.get(study).text
    assert server.master.post(study, data={"do": "run"}).status_code == 303
    assert stage(server.master, study) in ("running", "done")
    assert server.master.get("/lab/studies/unknown").status_code == 404


def test_the_table_of_moves_marks_a_number_at_fault_and_wants_some_change(master):
    assert at_fault(ask(master, "duel", "house-rules", **{"moves.kick.damage": "lots"})) == [
        "moves.kick.damage"
    ]
    assert at_fault(ask(master, "duel", "house-rules")) == ["rules"]


def test_a_number_changed_in_a_browser_is_compared_saved_and_used(master, shared_server, open_page):  # noqa: F811
    fight = master.post("/lab", files={"scenario": ("mine.toml", SCENARIO)}).headers["location"]
    page = open_page(shared_server.url, phone=True)
    page.goto(f"{shared_server.origin}{fight}&question=house-rules")
    page.get_by_label("Punch: damage").fill("3")
    assert not spills_sideways(page)
    page.get_by_role("button", name="Work it out").click()
    page.get_by_text("Punch's damage goes from +0 to +3.").wait_for(timeout=300_000)
    text = master.get(f"{page.url}/house-rules.toml").text
    assert rules_from_text(text, "").book.moves["punch"].damage == 3
    page.get_by_role("button", name="Use these rules in a fight").click()
    page.wait_for_url("**/setup/drafts/*")
    cards = master.get(f"{page.url}/handouts/rules", params={"format": "markdown"}).text
    assert "| Punch | punch | +0 | +3 |" in cards


def test_the_lab_is_the_game_masters(master):
    study = ask(master, "goblins", "mob", most="12").headers["location"]
    with httpx.Client(base_url=master.base_url, trust_env=False) as stranger:
        paths = "/lab", study, f"{study}/progress", f"{study}/table.csv"
        assert {stranger.get(path).status_code for path in paths} == {403}


def test_no_request_makes_the_server_read_a_path(master, tmp_path):
    scenario, rules = tmp_path / "fight.toml", tmp_path / "rules.toml"
    scenario.write_text(SCENARIO, encoding="utf-8")
    rules.write_text('extends = "martial-arts"', encoding="utf-8")
    assert master.get("/lab", params={"fight": str(scenario)}).status_code == 404
    assert at_fault(ask(master, "duel", "ruling", ruling=str(rules))) == ["ruling"]
    assert at_fault(ask(master, "duel", "house-rules", rules=f"extends = '{rules}'")) == ["rules"]


@pytest.mark.parametrize(
    "typed",
    [
        {"first-from": "ten"},
        {"first-to": "2"},
        {"first-step": "0"},
        {"fights": "9" * 5000},
        {"second": "Mei.hp"},
    ],
)
def test_a_form_keeps_what_was_typed_and_marks_the_field_at_fault(master, typed):
    reply = ask(master, "duel", "sweep", **typed, **{"second-to": "35"})
    assert at_fault(reply) == [*typed]
    assert LexborHTMLParser(reply.text).css_first("#second-to").attributes["value"] == "35"


def test_an_uploaded_house_rule_file_stays_in_the_form_to_be_mended(master):
    text = 'extends = "martial-arts"\n[moves.kick]\nattack = 9000\ndammage = 1'
    reply = ask(master, "duel", "house-rules", files={"file": ("mine.toml", text.encode("utf-16"))})
    assert at_fault(reply) == ["rules"]
    assert LexborHTMLParser(reply.text).css_first("#rules").text() == text
    first, second = (item.text() for item in LexborHTMLParser(reply.text).css(".mistakes li"))
    assert first.endswith("The limit is 100.")
    assert second.endswith('Did you mean "damage"?')


def test_an_uploaded_fight_can_be_studied_and_its_names_stay_text(master):
    fight = master.post("/lab", files={"scenario": ("mine.toml", SCENARIO)}).headers["location"]
    assert "Which feat should <b>O'Mal & Co</b> take?" in LexborHTMLParser(master.get(fight).text).text()
    assert fight in master.get("/lab").text
    assert master.post("/lab", files={"scenario": ("mine.toml", "hp =")}).status_code == 422


def test_one_study_runs_at_a_time_and_can_be_canceled(master):
    long, other = (
        ask(master, "goblins", "mob", most=most, fights="100,000").headers["location"] for most in (20, 19)
    )
    assert "Up to 20 cases" in master.get(long).text
    assert stage(master, long) == "planned"
    for study in (long, other):
        master.post(study, data={"do": "run"})
    assert (stage(master, long), stage(master, other)) == ("running", "planned")
    assert "one study at a time" in master.get(other).text
    master.post(long, data={"do": "cancel"})
    assert stage(master, long) == "stopped"
    assert "Go on with it" in master.get(long).text
    assert master.get(f"{long}/table.csv").status_code == 404


def test_a_study_stops_when_nobody_waits_for_it(monkeypatch):
    stopped = Event()

    class Endless:
        def run(self, *, stop, **_):
            if stop.wait(30):
                stopped.set()
            raise StoppedError

    monkeypatch.setattr(study_jobs, "IDLE_SECONDS", 0.05)
    job = study_jobs.StudyJob(None, Endless())
    job.start()
    assert stopped.wait(30)
    assert "its page was closed" in job.why


def test_a_study_is_run_and_read_in_a_browser(master, shared_server, open_page):  # noqa: F811
    page = open_page(shared_server.url)
    page.get_by_role("link", name="Lab").click()
    page.get_by_role("link", name="Four goblins and a knight").last.click()
    page.get_by_role("link", name="How many Goblins does it take?").click()
    page.get_by_label("Try up to").fill("3")
    page.get_by_label("Fights to simulate").fill("100")
    page.get_by_label("Tactic for Goblins").select_option("grappler")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Work it out").click()
    plot = page.get_by_role("img", name="Line chart")
    plot.wait_for(timeout=300_000)
    assert plot.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert serious_faults(page) == []
    page.set_viewport_size(PHONE)
    assert not spills_sideways(page)

    table = master.get(f"{page.url}/table.csv").content.decode("utf-8-sig")
    assert [row["Goblin.count"] for row in csv.DictReader(io.StringIO(table))] == ["1", "2", "3"]
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    page.goto("about:blank")
    page.set_content(download.value.path().read_text(encoding="utf-8"))
    assert not spills_sideways(page)
    assert "Victory for Goblins" in page.inner_text("figure")
