"""What a seat may see and say, of hidden fighters and of all that an encounter adds."""

import pytest

from hiptoss import AnswerError
from hiptoss.core.events import Rolled
from hiptoss.core.machine import Action
from hiptoss.table import answers
from hiptoss.table.display import menu, narration, views, visibility
from hiptoss.table.fight import state_of

ANA = {"name": "Ana", "actions": "Blast: 2 fire, will 13, 3 targets"}
LURKER = {"name": "Lurker", "side": "Shadows", "actions": "Mend: heal 3, on self; Hex: shaken"}


def told(fight, seat=0, **options):
    """Returns the state as that seat sees it, and all the words that it is sent."""
    state = state_of(fight)
    visible = visibility.for_seat(state, seat, **options)
    seen = visibility.state_seen(state, visible)
    happened = visibility.events_seen(fight._referee.events(), visible, state.rules.sides)
    words = [line.text for line in narration.narrate(happened, state.rules)]
    words += [views.heading(seen), views.matchup(seen)]
    for fighter in seen.present:
        words += views.remarks(seen, fighter, numbers=visible.covers(state.rules.sides[fighter]))
    return seen, "\n".join(words)


@pytest.mark.parametrize("options", [{"seat": 0}, {"seat": None}, {"seat": 0, "revealed": True}])
def test_no_seat_learns_of_a_hidden_fighter_or_of_his_turn(fight_of, say, options):
    fight = fight_of(ANA, LURKER, "Orc", ordered=False)
    say(fight, 15, 10, 5, "hide Lurker", "set Lurker blessed", "use Blast", 1, 1)
    seen, words = told(fight, **options)
    assert (fight.active, seen.active, seen.withheld, seen.present) == ("Lurker", None, True, [0, 2])
    assert "Order: Ana, Orc" in words
    assert "Ana: Blast on Orc" in words
    say(fight, "use Mend", "remove Lurker")
    words += told(fight, **options)[1]
    assert "Lurker" not in words
    assert "Shadows" not in words


def test_a_seats_menu_and_refusals_are_those_of_a_fight_without_him(fight_of, say):
    fight, without = fight_of(ANA, "Orc", LURKER), state_of(fight_of(ANA, "Orc"))
    say(fight, "hide Lurker")
    seen, _ = told(fight)
    assert (seen.question, menu.closed_moves(seen)) == (without.question, menu.closed_moves(without))
    assert seen.legal(Action("punch")).target == 1
    refusals = set()
    for state in (seen, without):
        with pytest.raises(AnswerError) as refused:
            state.legal(Action("punch", 2))
        refusals.add(str(refused.value))
    assert len(refusals) == 1


@pytest.mark.parametrize(
    "deed",
    [
        "punch Ana",
        "use Hex on Ana",
        "other shoots; damage Ana 1d4",
        "set Lurker grappling Ana",
        "reveal Lurker",
    ],
)
def test_he_is_revealed_when_he_acts_on_someone_and_undo_hides_him_again(fight_of, say, deed):
    fight = fight_of(LURKER, ANA)
    say(fight, "hide Lurker")
    assert say(fight, deed).startswith("Lurker is revealed")
    assert told(fight, 1)[0].present == [0, 1]
    fight.undo()
    assert told(fight, 1)[0].present == [1]


def test_he_can_join_hidden_and_his_own_seat_sees_him(fight_of, say):
    fight = fight_of(ANA, "Orc")
    say(fight, "add Spy hp=5 ac=10 side=Ana hidden=yes")
    assert "Spy" not in told(fight)[1]
    assert told(fight, 2)[0].present == [0, 1, 2]


def test_a_monsters_numbers_and_the_game_masters_dice_stay_secret(fight_of, say):
    secrets = {"hp": 137, "dr": "71/silver", "resist": "fire 73", "will": 79, "notes": ["Fears goats"]}
    fight = fight_of(ANA, {"name": "Fiend", "actions": "Wail: shaken, will 83, 97 uses", **secrets})
    say(fight, "temp Fiend 89", "modifier Fiend +61 saves for 3 ward", "roll 1d100 Listen", 59)
    say(fight, "damage Fiend 5 fire", "use Blast", 1, "use Wail", 2, "punch", 19, 3)
    _, words = told(fight)
    for secret in ("137", "71", "73", "79", "goats", "83", "97", "89", "61", "59", "Listen"):
        assert secret not in words
    assert all(secret in "".join(fight.log()) for secret in ("71", "73", "79", "83", "89", "61", "59"))


def test_a_player_delays_and_comes_back_and_does_something_else_but_rules_on_nothing(fight_of, say):
    fight = fight_of(ANA, "Orc")
    own = [answers.Delay(), answers.Other("ducks"), answers.MoveAnswer("use", using="Blast")]
    assert all(visibility.may_give(state_of(fight), 0, answer) for answer in own)
    assert not any(visibility.may_give(state_of(fight), 1, answer) for answer in own)
    masters = [
        answers.Other("", (answers.Hurt(1, 5),)),
        answers.Hide(0),
        answers.PlainRoll("1d6"),
        answers.Act(1),
    ]
    assert not any(visibility.may_give(state_of(fight), 0, answer) for answer in masters)
    say(fight, "roll 1d6")
    assert not visibility.may_give(state_of(fight), 0, answers.DiceAnswer())
    say(fight, 3, "delay")
    assert visibility.may_give(state_of(fight), 0, answers.Act(0))


@pytest.mark.parametrize("rules", ["d20", "group-grapple"])
def test_conditions_show_their_rounds_left(fight_of, say, rules):
    fight = fight_of("Ana", "Bo", rules=rules)
    say(
        fight,
        'set Bo "On Fire" for 2',
        "set Bo shaken",
        "modifier Bo +2 ac for 2 cover",
        "temp Bo 4",
        "end",
        "end",
    )
    assert views.remarks(state_of(fight), 1) == [
        "4 temporary hp",
        "On Fire (1 round)",
        "shaken",
        "+2 AC cover (1 round)",
    ]


def test_a_spell_on_a_hidden_fighter_and_others_is_told_without_him(fight_of, say):
    for hidden, named in (("Lurker", "Orc and Imp"), ("Orc", "Lurker and Imp"), ("Orc, Imp", "Lurker\n")):
        fight = fight_of(ANA, LURKER, "Orc", "Imp")
        say(fight, f"hide {hidden}", "use Blast")
        assert f"Ana: Blast on {named}" in told(fight)[1]


def test_a_blow_at_a_hidden_fighter_shows_neither_him_nor_his_armor(fight_of, say):
    fight = fight_of(ANA, LURKER | {"ac": 17}, "Orc")
    say(fight, "hide Lurker", "punch Lurker")
    state = state_of(fight)
    for options in ({}, {"revealed": True}):
        visible = visibility.for_seat(state, 0, **options)
        assert visibility.roll_seen(state.question, visible, state.rules.sides).against is None
    say(fight, 2)
    assert not {"Lurker", "17"} & {*told(fight, revealed=True)[1].replace(":", " ").split()}


def test_a_pending_roll_shows_its_target_number_only_to_those_who_know_it(fight_of, say):
    def needed(seat, **options):
        state = state_of(fight)
        visible = visibility.for_seat(state, seat, **options)
        against = visibility.roll_seen(state.question, visible, state.rules.sides).against
        return against and against.value

    fight = fight_of("Ana", {"name": "Orc", "ac": 17, "feats": ["Improved Grapple"]}, rules="d20")
    say(fight, "punch")
    assert (needed(0), needed(None), needed(1), needed(0, revealed=True)) == (None, None, 17, 17)
    say(fight, 2, "grab", 19, 9)
    assert needed(0) == 13  # the total of a check is called out


def test_only_his_own_side_is_told_of_a_fighters_sheet_and_how_badly_he_is_out(fight_of, say):
    fight = fight_of("Ana", "Orc", "Imp")
    say(fight, "temp Orc 7", "modifier Orc +3 ac", "damage Orc 60")
    for words in ("7 temporary", "gets a modifier", "is out: dead"):
        assert (words in told(fight, 1)[1], words in told(fight, 0)[1]) == (True, False)
    assert "Orc is out" in told(fight, 0)[1]


def test_while_the_game_master_rolls_a_seat_waits_and_after_the_end_it_is_not_asked(fight_of, say):
    fight = fight_of(ANA, "Orc", LURKER)
    say(fight, "roll 1d6")
    seen, _ = told(fight)
    assert seen.withheld
    with pytest.raises(AnswerError, match="wait for the game master"):
        seen.legal(Action("punch", 1))
    say(fight, 3, "hide Lurker", "punch Orc")
    assert (told(fight)[0].withheld, told(fight)[0].question) == (False, state_of(fight).question)
    say(fight, "finish")
    assert not visibility.is_asked(state_of(fight), 0)


def test_one_who_acts_on_an_ally_in_plain_sight_is_revealed(fight_of, say):
    fight = fight_of(LURKER, {"name": "Spy", "side": "Shadows"}, ANA)
    assert "Lurker is revealed" in say(fight, "hide Lurker", "other whispers; temp Spy 2")


def test_one_who_acts_only_on_hidden_allies_or_hides_again_at_once_stays_hidden(fight_of, say):
    fight = fight_of(LURKER, {"name": "Spy", "side": "Shadows"}, ANA)
    say(fight, "hide Shadows", "other whispers; temp Spy 2", "other snipes; damage Ana 1; hide Ana")
    assert state_of(fight).hidden == {0, 1, 2}
    say(fight, "other stabs; damage Spy 1")
    assert state_of(fight).hidden == {0, 1}  # a hidden enemy is no ally


def test_the_totals_of_a_check_are_told_to_its_two_parties_alone(fight_of, say):
    fight = fight_of("Ana", "Orc", "Imp", rules="d20")
    say(fight, "grab Orc", 19, 17, 13)
    for seat, line in ((0, "13 against 17: loses"), (1, "d20 13 against 17: loses"), (2, "loses")):
        assert f"Orc's grapple check: {line}" in told(fight, seat)[1]


def test_a_third_party_is_not_sent_the_total_that_a_check_had_to_beat(fight_of, say):
    fight = fight_of("Ana", "Orc", "Imp", rules="d20")
    say(fight, "grab Orc", 19, 17, 13)
    state = state_of(fight)
    seen = visibility.events_seen(fight._referee.events(), visibility.for_seat(state, 2), state.rules.sides)
    assert {event.against for event in seen if isinstance(event, Rolled)} == {None}


def test_a_seat_whose_enemies_are_all_hidden_has_nobody_to_use_an_action_on(fight_of, say):
    fight = fight_of(ANA, LURKER)
    say(fight, "hide Lurker")
    with pytest.raises(AnswerError, match="there is nobody to use Blast on"):
        told(fight)[0].legal(Action("use", using="Blast"))


def test_a_morale_check_is_told_although_the_last_of_the_side_is_hidden(fight_of, say):
    orcs = ({"name": name, "side": "Orcs", "morale": 7} for name in ("Bo", "Cy", "Di"))
    fight = fight_of(ANA, *orcs)
    say(fight, "hide Di", "other stabs; damage Bo 20", 2)
    assert "Morale holds for Orcs" in told(fight)[1]


def test_nobody_is_hidden_twice_or_revealed_in_plain_sight(fight_of, say):
    fight = fight_of(ANA, LURKER)
    say(fight, "hide Lurker")
    for typed, why in (("hide Lurker", "hidden already"), ("reveal Ana", "not hidden")):
        with pytest.raises(AnswerError, match=why):
            say(fight, typed)


def test_everyone_is_told_of_a_ruling_that_is_not_about_a_sheet(fight_of, say):
    fight = fight_of(ANA, "Orc")
    say(fight, "other climbs the wall")
    assert "climbs the wall" in told(fight, 1)[1]
