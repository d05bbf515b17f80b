"""House-rule files: what they can change, and what is said of their mistakes."""

import pytest
from scripted_fights import artist, plain

from hiptoss import Fight, Scenario, ScenarioError, load_scenario
from hiptoss.cli.controls import CONTROLS
from hiptoss.rulebook import builtin
from hiptoss.rulebook.diff import changes_between
from hiptoss.rulebook.validation import COMMAND_WORDS
from hiptoss.sheets.house_rules import load_rules
from hiptoss.sheets.scenario_files import scenario_from_bytes
from hiptoss.table.parser.commands import COMMANDS

EXTENDS = 'extends = "martial-arts"\n'
FIGHTERS = [artist("Ana"), plain("Bo")]


@pytest.fixture
def book_of(tmp_path):
    def load(text, first=EXTENDS):
        (tmp_path / "ours.toml").write_text(first + text, encoding="utf-8")
        return load_rules("ours.toml", tmp_path).book

    return load


def test_keys_and_words_may_be_written_as_people_write_them(book_of):
    book = book_of(
        'opportunity = "Kick"\n[Moves."High Throw"]\nDamage = "+4"\nEffects = "Hurt Arm"\nthreatens = "no"\n'
        '[feats.dodge]\nname = "Dodge"\nneeds.feats = "calm"\nbonuses = { to = "AC", amount = 1 }\n'
    )
    move = book.moves["high-throw"]
    assert (move.damage, move.effects, move.threatens) == (4, ("hurt-arm",), False)
    assert (book.opportunity, book.feats["dodge"].needs.feats) == (("kick",), ("calm",))


@pytest.mark.parametrize("slip", ["name = “dojo”", "name = ‘dojo’", "Rulings.size = 'on'\nabout\xa0= ''"])
@pytest.mark.parametrize("false", ["false", "False"])
def test_a_slip_that_is_forgiven_changes_no_other_line(book_of, slip, false):
    assert "low-tackle" not in book_of(f"{slip}\n[moves]\nlow-tackle = {false}   # removed").moves


def test_a_condition_is_added_changed_and_removed_as_a_row(book_of, tmp_path):
    (tmp_path / "a.toml").write_text(f"{EXTENDS}conditions.dizzy.attack = -1\nconditions.winded.ac = -1")
    book = book_of(
        '[Conditions]\nwinded = false\n"On Fire".AC = "-2"\ndizzy."cannot act" = yes',
        first='extends = "a.toml"\n',
    )
    rows = book.conditions
    assert (rows["dizzy"].attack, rows["dizzy"].cannot_act, rows["on-fire"].ac) == (-1, True, -2)
    assert [each.place for each in changes_between(builtin("martial-arts"), book)] == [
        "conditions.dizzy",
        "conditions.on-fire",
    ]


@pytest.mark.parametrize("name", ["bind", "use", "rescue"])
def test_a_whole_move_replaces_an_optional_built_in_move_that_has_its_key(book_of, name):
    row = '{ name = "Ours", family = "kick", damage = 2 }'
    book, other = book_of(f"moves.{name} = {row}"), book_of(f"moves.ours = {row}")
    assert book.moves[name] == other.moves["ours"]
    assert name in book.feats["martial-artist"].grants


def test_a_new_move_goes_to_the_feat_that_its_family_needs(book_of):
    book = book_of(
        'moves.knee = { name = "Knee", family = "kick" }\nmoves.jab = { name = "Jab", family = "punch" }'
    )
    assert {"knee", "jab"} & {*book.feats["martial-artist"].grants} == {"knee"}


def test_what_only_a_removed_row_gave_goes_with_it(book_of):
    book, old = (
        book_of("feats = { calm = false, weapon-defense = false }\ncounters.arm-stretch = false"),
        builtin("judo"),
    )
    assert old.moves.keys() - book.moves.keys() == {"wait", "arm-stretch"}
    assert old.blocks.keys() - book.blocks.keys() == {"weapon"}


def test_files_extend_one_another_by_paths_from_their_own_folders(book_of, tmp_path):
    (tmp_path / "club").mkdir()
    (tmp_path / "club/a.toml").write_text(
        'extends = "../b.toml"\nmoves.kick.damage = 3\nmoves.strike = false'
    )
    (tmp_path / "b.toml").write_text('extends = "judo"\nmoves.strike = { name = "Strike", family = "punch" }')
    book = book_of("moves.kick.attack = -1", first="extends = 'club\\a.toml'\n")
    kick = book.moves["kick"]
    assert (book.name, kick.name, kick.attack, kick.damage) == ("ours", "Mae Geri", -1, 3)
    assert "strike" not in book.moves


@pytest.mark.parametrize(
    "text",
    [
        'moves.kick.name = "Böot"\nmoves.low-tackle = false\nrulings.hold-rounds = 2',
        'feats.calm = false\nmoves.wait.feat = "anyone"',
        "feats.weapon-defense = false\ncounters = false",
        'moves.bind = { name = "Bind", family = "kick" }\nmoves.use.name = "Cast"',
        'moves.rescue = { name = "Pull Off", family = "punch", only_with = "rescue" }',
        'conditions.dizzy = { attack = -1, forbids = "kick" }\nconditions.x = {}\nconditions.prone.ac = -2',
        'families.butt.focus = true\nmoves.butt = { name = "Butt", family = "butt", feat = "calm" }\n'
        'counters.duck = { name = "Duck", family = "butt" }\ncounters.leg-trip.damage = false',
    ],
)
def test_a_scenario_takes_the_file_in_and_never_needs_it_again(book_of, tmp_path, text):
    book = book_of(text)
    written = Scenario(fighters=FIGHTERS).to_toml().replace('"martial-arts"', '"ours.toml"')
    (tmp_path / "fight.toml").write_text(written)
    scenario = load_scenario(tmp_path / "fight.toml")
    (tmp_path / "ours.toml").unlink()
    Fight(scenario, save=tmp_path / "fight.jsonl").close()
    with Fight.resume(tmp_path / "fight.jsonl") as fight:
        exported = Scenario.from_dict(fight.to_scenario().to_dict())
    for copy in (scenario, exported, scenario_from_bytes(scenario.to_toml().encode())):
        assert copy.rulebook == book


NEW = 'moves.a = { name = "A", family = "kick", %s }'
MISTAKES = [
    ('moves.kick.effects = "stun"', "moves.kick.effects", '"stun" is not an effect'),
    ('counters.z = { name = "Z", family = "kicks" }', "counters.z.family", 'Did you mean "kick"'),
    ("moves.kick.damage = 999", "moves.kick.damage", "The limit is 100"),
    ("moves.kick.damage = 0x" + "f" * 5000, "moves.kick.damage", "The limit is 100"),
    ("moves.kick.damage = 1.5", "moves.kick.damage", "Write a whole number"),
    ('moves.kick.name = " "', "moves.kick.name", "it is empty"),
    ('moves.kick.sleep = "1q6"', "moves.kick.sleep", "is not dice"),
    ("moves.kick.effects = [" + '"x",' * 1000 + "]", "moves.kick.effects", "too long"),
    ("moves.kick.effects = " + "[" * 50 + "]" * 50, "moves.kick.effects", "is not an effect"),
    ("moves.hiptoss.damage = 4", "moves.hiptoss", 'Did you mean "medium-throw"'),
    ("moves.end = false", "moves.end", "end his turn"),
    ("moves.hammerlock = false", "counters.hammerlock.hold", "Remove this counter too"),
    ('moves.heal = { name = "Heal", family = "kick" }', "moves.heal", "is a command of play"),
    (NEW % 'effects = "hold"', "moves.a.needs", "has to need grapple"),
    (NEW % 'effects = "sleep"', "moves.a.sleep", "it is missing"),
    (NEW % 'feat = "clam"', "moves.a.feat", 'Did you mean "calm"'),
    ('feats.move-focus.bonuses = { to = "ac", amount = 1 }', "feats.move-focus.bonuses", "cannot add to ac"),
    ("conditions.prone = false", "conditions.prone", "cannot be removed"),
    ("conditions.paralysed.ac = -2", "conditions.paralysed", 'Did you mean "paralyzed"'),
    ("conditions.pined.ac = -2", "conditions.pined", 'Did you mean "pinned"'),
    ("conditions.dizzy = false", "conditions.dizzy", "no such thing to remove"),
    ("conditions.bound.ac = -2", "conditions.bound", "means something else"),
    ("conditions.dizzy.atack = -2", "conditions.dizzy.atack", 'Did you mean "attack"'),
    ('conditions.dizzy.forbids = "kicks"', "conditions.dizzy.forbids", 'Did you mean "kick"'),
    ('conditions.dizzy.gained = "{who} reels"', "conditions.dizzy.gained", "Write {name}"),
    ("rulings.hold-rounds = 0", "rulings.hold-rounds", "from 1 to 10"),
    ('moves.kick.damage = "1d6+2"', "moves.kick.damage", 'write dice = "1d6" and damage = 2'),
    ('moves.kick.effects = "stunned"', "moves.kick.effects", "To give a condition, write on_hit"),
    ("moves.kick.to_hit = 2", "moves.kick.to-hit", 'Did you mean "attack"'),
    ('moves.kick.family = "drink"', "moves.kick.family", "add it with a heading"),
    ('counters.z.name = "Z"', "counters.z.family", "which family of moves it answers"),
    ("conditions.dizzy.rounds = 2", "conditions.dizzy.rounds", "The move that gives it says how long"),
    ('feats.calm.bonuses = "+1 ac"', "feats.calm.bonuses", '{ to = "ac", amount = 1 }'),
    ('[[moves]]\nname = "A"', "moves", "[moves.my-key]"),
    ("hold_rounds = 2", "hold-rounds", "under the heading [rulings]"),
    ("".join(f"families.f{n} = {{}}\n" for n in range(50)), "families", "too many rows. The limit is 60"),
    ('host = "old-school"', "host", "cannot be changed"),
]


@pytest.mark.parametrize(("text", "place", "said"), MISTAKES, ids=lambda value: value[:30])
def test_a_mistake_is_named_with_its_file_its_place_and_a_fix(book_of, text, place, said):
    with pytest.raises(ScenarioError) as caught:
        book_of(text)
    (mistake,) = caught.value.mistakes
    assert caught.value.source.endswith("ours.toml")
    assert (mistake.place, bool(mistake.fix)) == (place, True)
    assert said in str(mistake)


def test_mistakes_of_shape_and_of_sense_are_reported_together_and_each_once(book_of):
    with pytest.raises(ScenarioError) as caught:
        book_of(
            f'{NEW % "damage = 999"}\nfeats.calm.grants = ["a"]\ncounters.z = {{ name = "Z", family = "x" }}'
        )
    assert [each.place for each in caught.value.mistakes] == ["moves.a.damage", "counters.z.family"]


@pytest.mark.parametrize(
    ("parent", "said"),
    [
        ("b.toml", "loop: ours.toml -> b.toml -> ours.toml"),
        ("c.toml", 'ours.toml: extends: there is no file "c.toml"'),
    ],
)
def test_a_broken_chain_of_files_is_named(book_of, tmp_path, parent, said):
    (tmp_path / "b.toml").write_text('extends = "ours.toml"')
    with pytest.raises(ScenarioError, match=said):
        book_of("", first=f'extends = "{parent}"')


def test_no_move_can_take_the_word_of_a_command_unless_release_1_let_it():
    assert {*COMMANDS, *CONTROLS} == {*COMMAND_WORDS, "act", "delay", "hide", "reveal", "roll", "temp"}
