import re
from typing import get_args, get_type_hints

import pytest
from web.clients import MEI, OGRE, PUNCH, THE_OGRE, saved_fight

from hiptoss.core.events import Event, Seen
from hiptoss.table.referee import Referee

# The ogre's hit points as they go, his AC, base attack, Reflex and bonus, and what the game master gives him.
NUMBERS = (137, 130, 133, 171, 43, 57, 29, 47, 31, 37)
WORDS = ("Improved Grapple", "Cursed", "1 of 4", "2d6", "dying", "dead", "%")


@pytest.fixture
def master(shared_server):
    return saved_fight(shared_server, dice="typed")


def received(viewer):
    """Returns all that he can get now, but for the random ids and the drawings."""
    asked = viewer.asked
    texts = [viewer.get().text, viewer.live(), viewer.log]
    texts += [viewer.post("figures", question=asked, answer=PUNCH).text]
    texts += [viewer.post("answer", question=asked, answer={"kind": "move", "move": "escape"}).text]
    text = "\n".join(texts).replace(asked, "").replace(viewer.base, "")
    return re.sub(r"<svg.*?</svg>", lambda svg: re.sub(r"<[^>]*>", " ", svg[0]), text, flags=re.DOTALL)


def secrets_in(text):
    numbers = [number for number in NUMBERS if re.search(rf"(?<![\w#.]){number}(?!\w)", text)]
    return numbers + [word for word in WORDS if word in text]


def test_an_enemys_numbers_are_in_nothing_that_a_player_receives(master):
    viewers, seen_by_master = (master.seat(MEI), master.seat(None)), ""
    script = [
        ["damage Ogre 7", "heal Ogre 3", "modifier Ogre +37 attack Cursed"],
        ["edit Ogre ac=57 max_hp=171", "punch"],
        ["2", "end"],
        ["punch"],
        ["10"],
        ["none"],
        ["7", "damage Ogre 500"],
    ]
    for lines in script:
        master.say(*lines)
        assert [secrets_in(received(viewer)) for viewer in viewers] == [[], []], lines
        seen_by_master += master.live()
    assert set(secrets_in(seen_by_master)) >= {137, 130, 133, 57, 29, 37, "Cursed", "2d6", "dead", "%"}


def test_a_player_sees_his_own_rolls_the_total_against_him_damage_and_conditions(master):
    phone, screen = master.seat(MEI), master.seat(None)
    master.say("damage Ogre 80", "punch", "2", "end", "punch", "10")
    assert "hits Mei with 70" in phone.live()
    assert "bloodied" in phone.live().casefold()
    master.say("none", "7", "set Ogre prone")
    assert {
        "Ogre takes 80 damage",
        "Mei's attack: d20 2 +6 base +3 Str = 11: miss",
        "Ogre's attack: 70 against AC 16: hit",
        "Mei takes 7 nonlethal damage, down to 893 hp",
        "Ogre is prone",
    } <= set(phone.log.splitlines())
    assert {"Mei's attack: miss", "Ogre's attack: hit", "Mei takes 7 nonlethal damage"} <= set(
        screen.log.splitlines()
    )


def test_the_game_master_can_reveal_all_and_hide_it_again(master):
    phone = master.seat(MEI)
    master.post("settings", revealed=True)
    assert {137, 43, "%"} <= set(secrets_in(received(phone)))
    master.post("settings", revealed=False)
    assert not secrets_in(received(phone))


@pytest.mark.parametrize("revealed", [False, True])
def test_a_hidden_fighter_is_in_nothing_that_a_seat_or_the_shared_screen_receives(shared_server, revealed):
    lurker = '[[fighters]]\nname = "Lurker"\nside = "Shades"\nhp = 9\nac = 11\nweapon = "garrote 1d4"\n'
    scenario = OGRE.replace('title = "The ogre"', "").replace('"Ogre"]', '"Lurker", "Ogre"]')
    master = saved_fight(shared_server, scenario.replace("[start]", lurker + "[start]"), dice="typed")
    master.post("settings", revealed=revealed)
    master.say("hide Lurker")
    phone, screen = master.seat(MEI), master.seat(None)

    def sent():
        aimed = [phone.post("figures", question=phone.asked, answer=PUNCH | {"target": t}) for t in (2, 3)]
        assert aimed[0].text == aimed[1].text  # as for somebody who does not exist
        return received(phone) + received(screen) + phone.get("/handouts").text

    script = ["order Mei, Lurker", "damage Lurker, Ogre 2", "set Lurker shaken for 2", "end", "other"]
    script += ["end", "end", "delay", "act Lurker", "end", "attack Mei"]
    for line in script:
        assert not re.search("Lurker|Shades|garrote|(card|side)-2", sent()), line
        master.say(line)
    assert "Lurker" in phone.live()


def test_a_seat_does_not_pass_to_whoever_takes_its_fighters_number(master):
    master.say("add Squire hp=5 ac=10 side=Mei")
    phone = master.seat(THE_OGRE + 1)
    master.say("undo", "add Ogre")
    assert not secrets_in(received(phone))


def test_a_latecomer_keeps_his_seat_under_a_new_name_and_after_the_fight_is_opened_again(master):
    master.say("add Squire hp=5 ac=10 side=Mei")
    phone = master.seat(THE_OGRE + 1)
    master.say("edit Squire name=Knight")
    master.post("put-away")
    master.get()
    assert "<title>Knight" in phone.get().text
    assert phone.base in master.live()


def test_the_link_of_a_latecomer_who_was_undone_can_still_be_revoked(master):
    master.say("add Squire hp=5 ac=10 side=Mei")
    phone = master.seat(THE_OGRE + 1)
    master.say("undo")
    assert phone.base in master.live()
    master.post("revoke", fighter=THE_OGRE + 1)
    assert phone.get().status_code == 404


def test_a_seat_does_not_pass_to_another_fight_of_the_same_name(master):
    phone = master.seat(MEI)
    master.post("put-away")
    other = Referee.read(master.journal)
    other.header = other.header._replace(began="2001-01-01T00:00:00+00:00")
    master.journal.unlink()
    other.save_as(master.journal)
    other.close()
    assert master.get().status_code == 200
    assert phone.get().status_code == 404


@pytest.mark.parametrize("event", get_args(Event))
def test_every_field_of_an_event_says_who_may_see_it(event):
    for name, hint in get_type_hints(event, include_extras=True).items():
        assert hint.__metadata__ == (Seen.EVERYONE,) or name in event._field_defaults


def test_a_player_is_warned_of_an_attack_of_opportunity_by_his_own_sheet_alone(shared_server, master):
    assert "▲" not in master.seat(MEI).live()
    untrained = saved_fight(shared_server, OGRE.replace('feats = ["Martial Artist"]', ""), dice="typed")
    assert untrained.seat(MEI).live().count("▲ may provoke") == 2  # Punch and Grab
    assert "may provoke" not in untrained.live()
