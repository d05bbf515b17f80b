import json
import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from web.clients import MEI, OGRE, PUNCH, THE_OGRE, saved_fight, until, why_ended

from hiptoss import Scenario
from hiptoss.table.referee import Referee
from hiptoss.web.fight.session import FightSession


@pytest.fixture
def master(shared_server):
    return saved_fight(shared_server)


def terminal(server, *arguments, typed=""):
    command = [sys.executable, "-m", "hiptoss", *map(str, arguments)]
    return subprocess.run(command, input=typed, env=server.environment, capture_output=True, text=True)


def test_an_answer_reaches_every_screen(master):
    phone, screen = master.seat(MEI), master.seat(None)
    with master.stream() as first, screen.stream() as second:
        asked = phone.answer(PUNCH).json()["question"]
        assert "Punch on Ogre" in until(first, asked)
        assert "Punch on Ogre" in until(second, asked)


def test_taps_that_arrive_together_count_once(master):
    asked, heal = master.asked, {"kind": "damage", "fighter": MEI, "amount": 1}
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: master.post("answer", question=asked, answer=heal), range(4))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert master.log.count("takes 1 damage") == 1


def test_undo_brings_back_the_question_but_not_its_id(master):
    first, log = master.asked, master.log
    second = master.answer(PUNCH).json()["question"]
    third = master.post("undo", question=second).json()["question"]
    assert master.log == log
    assert master.post("answer", question=first, answer=PUNCH).status_code == 409
    assert master.post("undo", question=second).status_code == 409
    assert master.post("redo", question=third).json()["question"] not in (first, second, third)


def test_giving_out_a_seat_does_not_spoil_a_tap(master):
    asked = master.asked
    master.seat(MEI)
    master.post("settings", dice="typed")
    assert master.post("answer", question=asked, answer=PUNCH).status_code == 200


@pytest.mark.parametrize(
    ("answer", "status", "field"),
    [
        ({"kind": "heal", "fighter": MEI, "amount": [3]}, 400, "amount"),
        ({"kind": "heal", "fighter": MEI, "amount": "some"}, 422, "amount"),
        ({"kind": "heal", "fighter": MEI, "amount": 0}, 422, "amount"),
        ({"kind": "edit", "fighter": MEI, "changes": {"ac": "high"}}, 422, "ac"),
        ({"kind": "add", "sheet": {"name": "Dog", "ac": "13"}}, 422, "hp"),
        ({"kind": "dice", "shown": [3]}, 422, "shown"),
        ({"kind": "juggle"}, 400, "answer"),
    ],
)
def test_a_refusal_names_the_field_at_fault_and_changes_nothing(master, answer, status, field):
    asked = master.asked
    reply = master.answer(answer)
    assert (reply.status_code, list(reply.json()["fields"])) == (status, [field])
    assert master.asked == asked


def test_a_card_names_its_attack_and_gives_a_descending_ac_both_ways(shared_server):
    scenario = """
    rules = "group-grapple"
    fighters = [{ name = "Edda", hp = 9, descending_ac = 3, thac0 = 17, weapon = "mace 1d6" },
                { name = "Rat", hp = 2, ac = 12 }]
    """
    master = saved_fight(shared_server, scenario)
    master.say("modifier Edda +2 ac")
    assert "<dt>AC</dt><dd>1 [18]</dd></div><div><dt>Mace</dt><dd>+2</dd>" in master.live()


def test_names_are_text(master):
    master.answer({"kind": "edit", "fighter": MEI, "changes": {"name": "<b>O'Mal & Co</b>"}})
    assert "<b>O" not in master.live() + master.get().text
    assert "&lt;b&gt;O&#39;Mal &amp; Co" in master.live()


def test_a_side_is_handed_to_the_program_and_taken_back(master):
    master.post("settings", auto={"Ogre": "basic"})
    master.say("end")
    assert "Ogre's attack" in master.log
    master.post("settings", auto={"Ogre": None})
    assert Referee.read(master.journal).settings.auto == {}


def test_revoking_a_seat_ends_its_stream_and_its_link(master):
    phone = master.seat(MEI)
    with phone.stream() as events:
        master.post("revoke", fighter=MEI)
        assert "new link" in why_ended(events)
    assert phone.get().status_code == 404
    assert master.seat(MEI).base != phone.base


def test_the_game_master_sees_a_phone_come_and_go(master):
    master.say("finish")  # so that no chances arrive meanwhile
    phone = master.seat(MEI)
    with master.stream() as events:
        alone = next(events)
        with phone.stream():
            assert next(events) != alone
        assert until(events, "data-asked") == alone[1]


def test_a_lean_stream_sends_the_dialogs_only_when_they_change(master):
    with master.stream("?lean") as events:
        assert "Change the order" in next(events)[1]
        master.say("damage Ogre 7")
        assert "Change the order" not in until(events, "takes 7")
        master.say("edit Ogre name=Troll")
        assert "Change the order" in until(events, "Troll")


def test_a_seat_has_a_qr_code(master):
    token = master.seat(MEI).base.removeprefix("/seat/")
    assert "<svg" in master.get(f"/qr/{token}").text


def test_a_write_that_fails_is_shown_and_not_acknowledged(master):
    phone, asked, log = master.seat(MEI), master.asked, master.log
    aside = master.journal.rename(master.journal.with_suffix(".aside"))
    refused = phone.answer(PUNCH)
    assert refused.status_code == 507
    assert master.journal.name not in refused.text
    assert "cannot write" in master.live()
    assert (master.asked, master.log) == (asked, log)
    aside.rename(master.journal)
    assert phone.answer(PUNCH).status_code == 200
    assert "cannot write" not in master.live()


def test_a_fight_goes_from_the_web_to_the_terminal_and_back(shared_server, master):
    phone = master.seat(MEI)
    master.say("damage Ogre 7")
    assert "open in another hiptoss" in terminal(shared_server, "resume", master.journal.stem).stderr
    with phone.stream() as events:
        master.post("put-away")
        assert "put this fight away" in why_ended(events, "paused")
    assert phone.get().status_code == 423
    assert terminal(shared_server, "resume", master.journal.stem, typed="damage Ogre 10").returncode == 0
    assert master.get().status_code == 200
    assert "down to 120 hp" in master.log
    assert phone.answer(PUNCH).status_code == 200


def test_a_fight_that_is_open_in_the_terminal_says_so(master):
    held = Referee.resume(master.journal)
    assert "open in another hiptoss" in master.get().json()["error"]
    held.close()
    assert master.get().status_code == 200


def test_keys_seats_and_the_question_outlive_a_crash_but_its_id_does_not(server):
    master = saved_fight(server, dice="typed")
    phone, revoked, url = master.seat(MEI), master.seat(THE_OGRE), server.url
    master.post("revoke", fighter=THE_OGRE)
    asked = phone.answer(PUNCH).json()["question"]
    server.restart(kill=True)
    assert server.url == url
    assert revoked.get().status_code == 404
    assert phone.post("answer", question=asked, answer={"kind": "dice", "shown": [2]}).status_code == 409
    assert phone.answer({"kind": "dice", "shown": [2]}).status_code == 200

    with phone.stream() as events:
        next(events)
        server.stop()
        assert why_ended(events) is None  # so the phone will try again
    assert server.errors == ""


def test_a_removed_fighters_phone_says_so(master):
    phone = master.seat(MEI)
    master.say("add Squire hp=5 ac=10 side=Mei", "remove Mei")
    assert "has taken Mei out of this fight" in phone.live()
    master.say("undo")
    assert "has taken Mei" not in phone.live()


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        (["damage Ogre 137"], "Undo, or healing someone, opens"),
        (["set Ogre asleep 3"], "Undo, or waking the sleeper, opens"),
        (["finish"], "Undo opens"),
    ],
)
def test_the_ending_says_what_would_open_the_fight_again(master, lines, advice):
    master.say(*lines)
    assert advice in master.live()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file name")
def test_a_journal_whose_name_is_not_valid_text_is_listed_and_played(shared_server, master):
    odd = master.journal.with_name(os.fsdecode(b"caf\xe9.jsonl"))
    odd.write_bytes(b"no journal\n")
    resume = re.search(r'"(resume:caf[^"]*)"', shared_server.master.get("/").text)[1]
    assert "That did not work" in shared_server.master.post("/", data={"do": resume}).text
    odd.write_bytes(master.journal.read_bytes() + b'{"torn')
    master.base = shared_server.master.post("/", data={"do": resume}).headers["location"]
    assert "torn" in master.get().text
    assert master.seat(MEI).answer(PUNCH).status_code == 200


def test_the_program_names_the_tactic_that_it_really_plays_and_waits_after_an_undo():
    session = FightSession(Referee.begin(Scenario.from_dict(tomllib.loads(OGRE)), seed=1))
    session.configure(None, {"Mei": "best"})
    assert session.tactics_in_use() == {"Mei": "best"}
    session.say(session.asked, "add Rat hp=9 ac=9")
    assert (session.tactics_in_use(), session.thinking) == ({"Mei": "smart"}, "smart")
    session.say(session.asked, "heal Rat 1")
    session.undo(session.asked)
    assert "waits after an undo" in session.paused
    assert not session.thinking
    session.go_on(session.asked)
    while session.thinking:
        session.run_on()
    assert session.state.active != MEI


def test_the_key_file_of_release_1_opens_with_its_key_and_seats(server):
    master = saved_fight(server)
    master.say("add Squire hp=5 ac=10 side=Mei")
    server.stop()
    fight = {"name": master.journal.stem, "began": Referee.read(master.journal).header.began}
    seat = {"fight": fight, "fighter": 2, "name": "Squire", "token": "s" * 24}
    kept = {"master": "m" * 24, "tickets": [seat], "revealed": [fight]}
    (server.home / "table.json").write_text(json.dumps(kept), encoding="utf-8")
    server.start()
    page = server.master.get(f"/seat/{seat['token']}").text
    assert server.url.endswith(kept["master"])
    assert "<title>Squire" in page
    assert "137" in page


def test_the_program_plays_its_best_and_the_game_master_gets_chances_and_hints(shared_server):
    small = OGRE.replace("900", "9").replace("137", "7").replace('["Martial Artist"]', "[]")
    master = saved_fight(shared_server, small.replace("ac = 43", "ac = 12"), dice="typed")
    phone = master.seat(MEI)
    with master.stream() as events:
        master.post("hint", question=master.asked)
        assert "%" in until(events, 'data-line="')
        assert "data-line" not in phone.live()
        master.post("settings", auto={"Ogre": "best"})
        master.say("end")
        until(events, "Ogre&#39;s attack")


def test_a_move_that_cannot_reach_the_menus_target_says_whom_its_figures_are_for(shared_server):
    sheets = [
        f'{{ name = "{name}", side = "{name[0]}", hp = 9, ac = 12 }}' for name in ("Ana", "Al", "Bo", "Bea")
    ]
    start = 'start = { order = ["Ana", "Al", "Bo", "Bea"], grappling = [["Al", "Bo"]] }'
    page = saved_fight(shared_server, f'rules = "d20"\nfighters = [{", ".join(sheets)}]\n{start}').live()
    assert "Figures against Bo" in page
    assert page.count("<span>against Bea</span>") == 1  # only the grab, as Bo is in a grapple already
