"""A journal loses nothing that was acknowledged, and never rewrites what happened."""

import errno
import gc
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from random_fights import random_answer

from hiptoss import Fight, JournalError
from hiptoss.rulebook.model import standard_conditions
from hiptoss.table.fight import state_of
from hiptoss.table.journal import checksums, storage
from hiptoss.table.journal.records import JournalWriter
from hiptoss.table.referee import Referee


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.jsonl"


@pytest.fixture
def saved(fight_of, say, path):
    """A closed fight of a few answers, stopped in the middle of a move."""
    with fight_of("Åsa", "Bo", save=path) as fight:
        say(fight, "set Åsa prone", "punch", 15, 2, "other 叫ぶ", "punch", 18)
    return fight


def stands(fight):
    return fight.to_dict(), fight.log()


def reopened(path):
    with Fight.resume(path) as fight:
        return fight


def test_an_answer_is_synced_before_it_is_acknowledged(fight_of, path, monkeypatch):
    synced = []
    with fight_of("Ana", "Bo", save=path) as fight:
        monkeypatch.setattr(os, "fsync", lambda _: synced.append(path.read_bytes().splitlines()[-1]))
        for typed in ("punch", "undo", "redo"):
            fight.answer(typed)
    assert [next(iter(json.loads(line))) for line in synced] == ["answer", "undo", "redo"]


def test_the_same_question_is_pending_after_a_reload(saved, path):
    assert stands(reopened(path)) == stands(saved)


def test_tied_fighters_keep_their_order_after_a_reload(fight_of, say, path):
    with fight_of("A", "B", "C", ordered=False, save=path) as fight:
        say(fight, 9, 9, 9)
    with Fight.resume(path) as fight:
        assert [say(fight, "end")[-8] for _ in range(3)] == ["B", "C", "A"]


def test_a_fight_saved_late_keeps_what_was_undone(fight_of, say, path):
    with fight_of("Ana", "Bo") as fight:
        say(fight, "add Bo", "damage Bo 2 3", "undo", "undo")
        fight.save(path)
    with Fight.resume(path) as fight:
        assert "Bo 2 takes 3" in say(fight, "redo", "redo")


def test_a_reload_keeps_the_redo_when_the_program_has_taken_over_the_dice(saved, path):
    with Fight.resume(path, dice="rolled") as fight:
        finished = stands(fight)
        fight.undo()
    with Fight.resume(path) as again:
        assert stands(again) == stands(fight)
        again.redo()
        assert stands(again) == finished


def test_a_last_line_torn_at_any_byte_is_recovered_from_and_reported(saved, path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # only for speed
    whole = path.read_bytes()
    with Fight.resume(path) as fight:
        fight.answer("modifier Åsa +1 叫ぶ")
    last = path.read_bytes().removeprefix(whole)
    for size in range(1, len(last) - 1):
        path.write_bytes(whole + last[:size])
        again = reopened(path)
        assert "torn" in again.warnings[-1]
        assert (stands(again), path.read_bytes()) == (stands(saved), whole)
    path.write_bytes(whole + last[:-1])
    assert (stands(reopened(path)), path.read_bytes()) == (stands(fight), whole + last)


def test_the_programs_rolls_come_out_the_same_when_a_write_was_cut_between_them(path):
    with Fight("duel", seed=3, auto="all", save=path) as fight:
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:9]))
    assert stands(reopened(path)) == stands(fight)


@pytest.mark.parametrize(
    "line",
    [
        b"\0\0\0\0",
        b"\xff{",
        b"[]",
        b'{"undo":99}',
        b'{"settings":{"dice":"typed","auto":{"Bo":"sly"}}}',
        b'{"answer":{"kind":"reroll","back":-1},"by":"person","events":[]}',
        b'{"answer":{"kind":"dice","shown":[3]},"by":"person","events":[]}',
        b'{"answer":{"kind":"finish"},"by":"person","events":[{"event":"turn-began","fighter":7}]}',
        b'{"answer":{"kind":"finish"},"by":"person","events":[],"state":{"round":1e999,"rolls":0}}',
    ],
)
def test_damage_in_the_middle_keeps_the_original_and_all_that_came_before(saved, path, line):
    lines = path.read_bytes().splitlines(keepends=True)
    if line.endswith(b"}"):  # even a check that fits does not make nonsense whole
        line, _ = checksums.with_check(line, int(json.loads(lines[1])["check"], 16))
    for copy, kept in (("fight.jsonl.damaged", lines[3:]), ("fight.jsonl.damaged-2", lines[3:-1])):
        damaged = b"".join([*lines[:2], line.strip() + b"\n", *kept])
        path.write_bytes(damaged)
        fight = reopened(path)
        assert "line 3 is damaged" in fight.warnings[0]
        assert copy in fight.warnings[1]
        assert path.with_name(copy).read_bytes() == damaged
        assert fight.log()[-1] == "Åsa is prone"


def test_the_message_says_what_was_lost_and_the_fight_plays_on(saved, path):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], *lines[3:]]))
    with Fight.resume(path) as fight:
        assert fight.warnings[0].endswith(
            "in round 1. Lost: 5 lines, with 5 answers that people gave, up to round 2."
        )
        fight.answer("end")
    assert (stands(reopened(path)), reopened(path).warnings) == (stands(fight), ())


@pytest.mark.parametrize("doubled", [0, 3, -2, -1])
def test_a_doubled_line_costs_nothing(saved, path, doubled):
    with Fight.resume(path) as fight:
        fight.undo()
    lines = path.read_bytes().splitlines(keepends=True)
    lines.insert(doubled, lines[doubled])
    path.write_bytes(b"".join(lines))
    again = reopened(path)
    assert "recovered in full" in again.warnings[0]
    assert stands(again) == stands(fight)


def spoiled(random, lines):
    """Changes a digit, doubles a line, or loses one from the middle."""
    lines, kind = list(lines), random.randrange(3)
    at = random.randrange(1, len(lines) - 1) if kind == 2 else random.randrange(len(lines))
    if kind:
        lines[at : at + 1] = [lines[at]] * (2 if kind == 1 else 0)
    else:
        digit = random.choice(list(re.finditer(rb"[0-9]", lines[at])))
        other = b"%d" % ((int(digit[0]) + random.randint(1, 9)) % 10)
        lines[at] = lines[at][: digit.start()] + other + lines[at][digit.end() :]
    return b"".join(lines)


def test_of_300_damaged_journals_none_opens_wrongly_or_without_a_warning(path):
    random, outcomes = Random(6), Counter()
    with Fight("goblins", seed=4, dice="typed", save=path) as fight:
        moments = [stands(fight)]
        for step in range(24):
            fight.answer("undo" if step % 7 == 6 else random_answer(random, state_of(fight)))
            moments.append(stands(fight))
    lines = path.read_bytes().splitlines(keepends=True)
    for _ in range(300):
        path.write_bytes(spoiled(random, lines))
        try:
            fight._referee = Referee.read(path)
        except JournalError:
            outcomes["refused"] += 1
            continue
        assert fight.warnings
        assert stands(fight) in (moments[-1:] if "in full" in fight.warnings[0] else moments)
        outcomes["in full" if "in full" in fight.warnings[0] else "in part"] += 1
    assert outcomes["refused"] < 10, outcomes  # only for damage to the first line


@pytest.mark.parametrize("name", ["brawl", "pile", "stars"])
def test_format_1_plays_on_and_the_original_is_kept(name, path):
    old = (Path(__file__).parents[1] / "promises" / "release-1" / f"{name}.jsonl").read_bytes()
    path.write_bytes(old)
    log = list(Referee.read(path).events())
    assert path.read_bytes() == old
    with Fight.resume(path) as fight:
        assert list(Referee.read(path).events()) == log
        fight.answer("add Dog hp=5 ac=10")
    assert path.with_name("fight.jsonl.format-1").read_bytes() == old
    assert path.read_bytes().startswith(b'{"hiptoss-journal":2,')
    assert (stands(reopened(path)), reopened(path).warnings) == (stands(fight), ())


@pytest.mark.parametrize(
    ("answers", "taken_back"),
    [
        (["damage 3", "heal 3"], False),
        (["damage 3", "nonlethal 3", "heal 3"], True),  # today it mends 3 of each
    ],
)
def test_a_heal_in_release_1s_unfinished_move_is_not_quietly_made_larger(path, answers, taken_back):
    lines = [(Path(__file__).parents[1] / "promises/release-1-data/fights/mid-move.jsonl").read_text()]
    for kind, amount in map(str.split, answers):
        answer = {"kind": "heal" if kind == "heal" else "damage", "fighter": 0, "amount": int(amount)}
        event = {"event": "healed" if kind == "heal" else "damaged", "fighter": 0, "amount": int(amount)}
        lethal = {} if kind == "heal" else {"lethal": kind == "damage"}
        lines.append(
            json.dumps({"answer": answer | lethal, "by": "person", "events": [event | lethal]}) + "\n"
        )
    path.write_text("".join(lines))
    fight = reopened(path)
    assert ["make it again" in warning for warning in fight.warnings] == [True] * taken_back
    assert (fight.fighters["Mei"].hp, fight.question.kind) == (30, "move" if taken_back else "roll")


def test_a_migration_that_was_cut_short_leaves_one_copy_and_overwrites_no_other(path):
    path.write_bytes(old := (Path(__file__).parents[1] / "promises/release-1/pile.jsonl").read_bytes())
    copies = {"fight.jsonl.format-1": b"an earlier fight", "fight.jsonl.format-1-2": old}
    for name, text in copies.items():
        path.with_name(name).write_bytes(text)
    Fight.resume(path).close()
    assert {copy.name: copy.read_bytes() for copy in path.parent.glob("*.format-*")} == copies


def test_a_migration_that_cannot_be_written_leaves_format_1_as_it_is(path, monkeypatch):
    path.write_bytes(old := (Path(__file__).parents[1] / "promises/release-1/pile.jsonl").read_bytes())
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(JournalError, match="No space"):
        Fight.resume(path)
    assert path.read_bytes() == old


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (b'journal":2', b'journal":3', "update hiptoss"),
        (b'journal":2', b'journal":1', "line 1"),
        (b'"scenario"', b'"scena', "line 1"),
        (b"hiptoss-journal", b"shopping", "not a hiptoss journal"),
    ],
)
def test_a_journal_that_cannot_be_opened_is_left_as_it_is(saved, path, old, new, why):
    path.write_bytes(text := path.read_bytes().replace(old, new))
    with pytest.raises(JournalError, match=why):
        Fight.resume(path)
    assert path.read_bytes() == text


def test_an_existing_file_is_never_overwritten_and_nothing_is_left_beside_it(path):
    path.write_text("notes")
    with pytest.raises(JournalError, match="never overwritten"):
        Fight("duel", save=path)
    with pytest.raises(JournalError, match="not a hiptoss journal"):
        Fight.resume(path)
    assert (path.read_text(), list(path.parent.iterdir())) == ("notes", [path])


def test_a_seed_that_could_not_be_read_back_is_refused_at_once(path):
    with pytest.raises(TypeError):
        Fight("duel", seed="lucky", save=path)
    assert not path.exists()


def test_a_second_process_is_refused_until_the_first_has_closed(saved, path):
    command = [sys.executable, "-c", "import hiptoss, sys; hiptoss.Fight.resume(sys.argv[1])", path]
    with Fight.resume(path):
        assert b"open in another hiptoss" in subprocess.run(command, capture_output=True).stderr
        assert Referee.read(path).state.round == 2
    assert subprocess.run(command).returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_second_writer_is_refused_through_a_link(saved, path):
    (soft := path.with_name("soft")).symlink_to(path)
    (hard := path.with_name("hard")).hardlink_to(path)
    with Fight.resume(path) as first, Fight.resume(hard) as second:
        with pytest.raises(JournalError, match="open in another"):
            Fight.resume(soft)
        first.answer(1)
        with pytest.raises(JournalError, match="changed by another program"):
            second.answer(2)
    assert stands(reopened(soft)) == stands(first)


def test_a_fight_that_is_dropped_frees_its_journal(saved, path):
    Fight.resume(path).answer(3)
    gc.collect()
    assert reopened(path).fighters["Bo"].hp == 15


def test_a_closed_fight_takes_no_more_answers(saved):
    with pytest.raises(JournalError, match="closed"):
        saved.answer(1)


def no_room(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("typed", ["add Bo", "undo", "redo"])
def test_a_failed_write_changes_nothing(saved, path, monkeypatch, typed):
    with Fight.resume(path) as fight:
        fight.undo()
        before = stands(fight), path.read_bytes()
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", no_room)
            with pytest.raises(JournalError, match="No space"):
                fight.answer(typed)
        assert (stands(fight), path.read_bytes()) == before
        fight.answer(typed)
    assert stands(reopened(path)) == stands(fight)


def test_what_a_failed_write_left_behind_does_not_spoil_the_next(saved, path, monkeypatch):
    with Fight.resume(path) as fight:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", no_room)
            with pytest.raises(JournalError):
                fight.answer(1)
        with path.open("ab") as file:  # as if cutting it off had failed too
            file.write(b'{"answer":{"ki')
        fight.answer(2)
    assert stands(reopened(path)) == stands(fight)


def test_a_journal_never_grows_past_what_can_be_opened(saved, path, monkeypatch):
    monkeypatch.setattr(storage, "MAX_BYTES", path.stat().st_size + 5)
    with Fight.resume(path) as fight, pytest.raises(JournalError, match="full"):
        fight.answer(1)
    assert stands(reopened(path)) == stands(saved)


def test_a_journal_that_an_editor_gave_crlf_and_a_byte_order_mark_goes_on(saved, path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    with Fight.resume(path) as fight:
        assert (stands(fight), fight.warnings) == (stands(saved), ())
        fight.answer(1)
    assert stands(reopened(path)) == stands(fight)


def test_a_fight_goes_on_under_the_rulebook_that_it_holds(saved, path, say):
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    records[0]["rulebook"]["moves"]["punch"]["damage"] = 5
    writer = JournalWriter()
    path.write_bytes(
        b"".join(writer.line({k: v for k, v in each.items() if k != "check"}) for each in records)
    )
    with Fight.resume(path) as fight:
        assert stands(fight) == stands(saved)
        assert "Bo takes 6" in say(fight, 1)


HARSHER_PRONE = standard_conditions()["prone"].model_copy(update={"attack": -15})


def test_a_corrected_rule_does_not_rewrite_finished_moves(saved, path, monkeypatch):
    monkeypatch.setitem(standard_conditions(), "prone", HARSHER_PRONE)
    assert stands(reopened(path)) == stands(saved)


def test_a_move_under_way_that_a_corrected_rule_changes_is_made_again(fight_of, say, path, monkeypatch):
    with fight_of("Ana", "Bo", save=path) as fight:
        say(fight, "set Ana prone", "punch", 15)
    monkeypatch.setitem(standard_conditions(), "prone", HARSHER_PRONE)
    fight = reopened(path)
    assert "make it again" in fight.warnings[0]
    assert fight.question[:2] == ("move", "Ana")
