import sys
from random import Random

import pytest

from hiptoss import Fight


def wait_for(process, words):
    while words not in (line := process.stdout.readline()):
        assert line, process.stderr.read()


def tell(process, text):
    process.stdin.write(text.encode())
    process.stdin.flush()


# For every two lines of its input, this starts `hiptoss play` and kills it. Forking spares fifty start-ups.
STARTER = """
import os, sys, hiptoss.cli.app, hiptoss.cli.play_session, hiptoss.core.files
hiptoss.core.files.encoding_of(b"damage")
while sys.stdin.readline():
    if not (child := os.fork()):
        os.dup2(os.open("answers.txt", os.O_RDONLY), 0)
        hiptoss.cli.main()
    sys.stdin.readline()
    os.kill(child, 9)
    os.wait()
    print("killed", flush=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_fifty_kills_at_random_moments_lose_no_acknowledged_answer(hiptoss):
    journal, chance, hp = hiptoss.folder / "f.jsonl", Random(1), 8030
    with Fight(hiptoss.folder / hiptoss.scenario(), save=journal) as fight:
        fight.answer("edit Bo max_hp=9000")
        fight.answer("heal Bo 8000")
    (hiptoss.folder / "answers.txt").write_text("damage Bo 1\n" * 100)  # so that the kill finds it busy
    hiptoss.command[1:] = ["-c", STARTER]
    with hiptoss.start("play", journal.name) as starter:
        for _ in range(50):
            tell(starter, "start\n")
            for _ in range(acknowledged := chance.randint(1, 8)):
                wait_for(starter, b"Bo takes 1 damage")
            tell(starter, "kill\n")
            while b"killed" not in (line := starter.stdout.readline()):
                assert line, starter.stderr.read()
                acknowledged += b"Bo takes 1 damage" in line
            with Fight.resume(journal) as fight:
                # One more may have reached the disk without being acknowledged.
                assert hp - fight.fighters["Bo"].hp in (acknowledged, acknowledged + 1)
                hp = fight.fighters["Bo"].hp


def test_a_journal_in_play_can_be_read_but_not_written_by_another(hiptoss):
    with hiptoss.start("play", hiptoss.scenario(), "--save", "f.jsonl") as first:
        tell(first, "damage Bo 3\n")
        wait_for(first, b"Bo takes 3")
        assert "open in another hiptoss" in hiptoss("play", "f.jsonl", status=2).stderr
        assert "Bo takes 3 damage" in hiptoss("log", "f.jsonl").stdout


def test_save_never_overwrites(hiptoss):
    (hiptoss.folder / "notes.txt").write_text("mine")
    assert "never overwritten" in hiptoss("play", "duel", "--save", "notes.txt", status=2).stderr
    assert (hiptoss.folder / "notes.txt").read_text() == "mine"


def test_saving_a_journal_elsewhere_goes_on_in_the_copy(hiptoss):
    original = hiptoss.folder / "a.jsonl"
    Fight(hiptoss.folder / hiptoss.scenario(), save=original).close()
    before = original.read_bytes()
    done = hiptoss("play", "a.jsonl", "--save", "b.jsonl", "--seed", "1", typed="damage Bo 3\n")
    assert "keeps the seed" in done.stderr
    assert original.read_bytes() == before
    assert hiptoss.json("play", "b.jsonl", "--save", "b.jsonl")["fighters"]["Bo"]["hp"] == 27


def test_from_a_pipe_the_flags_alone_decide_who_rolls(hiptoss):
    Fight(hiptoss.folder / hiptoss.scenario(), dice="typed", save=hiptoss.folder / "f.jsonl").close()
    assert hiptoss.json("play", "f.jsonl", typed="punch\n")["prompt"]["kind"] != "roll"


def test_a_torn_last_line_is_reported(hiptoss):
    journal = hiptoss.folder / "f.jsonl"
    Fight("duel", save=journal).close()
    journal.write_bytes(journal.read_bytes() + b'{"answ')
    assert "torn" in hiptoss("play", "f.jsonl").stderr


def test_fights_lists_and_resume_passes_over_what_is_finished_or_damaged(hiptoss):
    folder = hiptoss.folder / "home" / "fights"
    Fight("goblins", save=folder / "open.jsonl").close()
    Fight("duel", auto="all", save=folder / "done.jsonl").close()
    (folder / "broken.jsonl").write_text("?")
    rows = {row.split()[0]: row for row in hiptoss("fights").stdout.splitlines() if row}
    assert "Edda vs Goblins" in rows["open"]
    assert "won by" in rows["done"]
    assert "cannot be opened" in rows["broken"]
    assert "Edda" in hiptoss.json("resume")["fighters"]
    assert hiptoss.json("play", "done")["prompt"] is None


def test_with_nothing_to_resume_it_says_how_to_begin(hiptoss):
    assert "hiptoss play duel" in hiptoss("resume", status=2).stderr
