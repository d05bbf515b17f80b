"""One invented creature is read alike, however a book or a site would print it."""

import textwrap

import pytest

from hiptoss.core.errors import HiptossError
from hiptoss.importers import MAX_BYTES, ImportOptions, read_fighters
from hiptoss.importers.document import MAX_LINES

LURKER = {
    "name": "Bog Lurker",
    "size": "large",
    "level": 8,
    "hp": 60,
    "ac": 17,
    "touch_ac": 10,
    "flat_footed_ac": 16,
    "initiative": 1,
    "fortitude": 9,
    "reflex": 3,
    "will": 2,
    "str": 20,
    "dex": 12,
    "con": 16,
    "feats": ["Improved Grapple"],
    "base_attack": 6,
    "grapple_bonus": 19,
    "weapon": {"name": "falchion", "damage": "2d6+7", "threat": 18, "bonus": 1, "kinds": ["slashing"]},
    "weapons": [{"name": "rock", "damage": "1d8+5", "ranged": True, "kinds": ["bludgeoning"]}],
    "printed_for": "d20",
    "dr": "5/cold iron",
    "resist": {"acid": 5, "cold": 10},
    "immune": ["poison", "paralyzed"],
    "regeneration": "2/fire",
    "sneak": "1d6",
}
ROWS = {
    "Hit Dice": ("8d8+24 (60 hp)", "2d8-2 (7 hp)"),
    "Initiative": ("+1", "-1"),
    "Speed": ("30 ft. (6 squares)", "20 ft. (4 squares)"),
    "Armor Class": (
        "17 (-1 size, +1 Dex, +7 natural), touch 10, flat-footed 16",
        "12 (+1 size, -1 Dex, +2 natural), touch 10, flat-footed 12",
    ),
    "Base Attack/Grapple": ("+6/+19", "+1/-4"),
    "Attack": ("Falchion +11 melee (2d6+7/18-20)", "Bite +1 melee (1d4-1)"),
    "Full Attack": ("Falchion +11/+6 melee (2d6+7/18-20) or rock +6 ranged (1d8+5)", "Bite +1 melee (1d4-1)"),
    "Space/Reach": ("10 ft./10 ft.", "5 ft./5 ft."),
    "Special Attacks": ("Drag under, sneak attack +1d6", "-"),
    "Special Qualities": (
        "Damage reduction 5/cold iron, immunity to poison and paralysis, regeneration 2 (fire), "
        "resistance to acid 5 and cold 10, scent",
        "-",
    ),
    "Saves": ("Fort +9, Ref +3, Will +2", "Fort +2, Ref -1, Will +0"),
    "Abilities": (
        "Str 20, Dex 12, Con 16, Int 6, Wis 10, Cha 7",
        "Str 8, Dex 9, Con 9, Int 4, Wis 10, Cha 7",
    ),
    "Feats": ("Improved Grapple, Power Attack, Weapon Focus (falchion)", "Alertness"),
    "Environment": ("Marshes", "Marshes"),
}
SPAWN = {"name": "Bog Spawn", "size": "small", "hp": 7, "ac": 12, "grapple_bonus": -4, "reflex": -1, "str": 8}


def rows(form):
    return "".join(form.format(label, *values) for label, values in ROWS.items())


MANUAL = "Bog Lurker\nLarge Giant\n" + rows("{0}: {1}\n")
RUN_IN = """Bog Lurker: CR 5; Large giant; HD 8d8+24; hp 60; Init +1; Spd 30 ft.; AC 17, touch 10,
flat-footed 16; Base Atk +6; Grp +19; Atk +11 melee (2d6+7/18-20, falchion); Full Atk +11/+6 melee
(2d6+7/18-20, falchion) or +6 ranged (1d8+5, rock); SA drag under, sneak attack +1d6; SQ DR 5/cold iron,
immune to poison, paralysis, regeneration 2 (fire), acid resistance 5, cold resistance 10; AL CE;
 SV Fort +9, Ref +3, Will +2;
Str 20, Dex 12, Con 16, Int 6, Wis 10, Cha 7.
Skills and Feats: Swim +9; Improved Grapple, Power Attack.
"""
LATER = """Bog Lurker CR 5
Usually CE Large giant
Init +1; Senses darkvision 60 ft.; Listen +2, Spot +2
Languages Giant
AC 17, touch 10, flat-footed 16
(-1 size, +1 Dex, +7 natural)
hp 60 (8 HD); regeneration 2 (fire); DR 5/cold iron
Immune poison, paralysis
Resist acid 5, cold 10
Fort +9, Ref +3, Will +2
Speed 30 ft. (6 squares)
Melee falchion +11/+6 (2d6+7/18-20)
Ranged rock +6 (1d8+5)
Space 10 ft.; Reach 10 ft.
Base Atk +6; Grp +19
Atk Options Power Attack, sneak attack +1d6
Special Actions drag under
Abilities Str 20, Dex 12, Con 16, Int 6, Wis 10, Cha 7
Feats Improved GrappleB, Power Attack
"""
PATHFINDER = """Bog Lurker CR 5
Source Marsh Tales pg. 12
XP 1,600
CE Large humanoid (giant)
Init +1; Senses low-light vision; Perception +2
DEFENSE
AC 17, touch 10, flat-footed 16 (+1 Dex, +7 natural, -1 size)
hp 60 (8d8+24); regeneration 2 (fire)
Fort +9, Ref +3, Will +2
DR 5/cold iron; Immune poison, paralysis; Resist acid 5, cold 10
OFFENSE
Speed 30 ft.
Melee falchion +11/+6 (2d6+7/18-20)
Ranged rock +6 (1d8+5)
Special Attacks swallow whole (2d6 acid damage, AC 13, 6 hp), drag under, sneak attack +1d6
TACTICS
Base Statistics Out of the mud, its statistics are Init +0; AC 15, touch 8, flat-footed 15; hp 44; Melee
falchion +9/+4 (2d6+4/18-20); Str 16, Dex 10, Con 12; CMB +10.
STATISTICS
Str 20, Dex 12, Con 16, Int 6, Wis 10, Cha 7
Base Atk +6; CMB +12 (+16 grapple); CMD 23
Feats Improved Grapple, Power Attack
"""
MODERN = """Bog Lurker (Tough Ordinary 2): CR 5; Large giant; HD 8d8+24; hp 60; Mas 16; Init +1; Spd 30 ft.;
Defense 17, touch 10, flat-footed 16 (-1 size, +1 Dex, +7 natural); BAB +6; Grap +19; Atk +11 melee
(2d6+7/18-20, falchion); Full Atk +11/+6 melee (2d6+7/18-20, falchion), or +6 ranged (1d8+5, rock); FS 10 ft.
by 10 ft.; Reach 10 ft.; SQ drag under, sneak attack +1d6, damage reduction 5/cold iron, acid resistance 5,
cold resistance 10, immune to poison and paralysis, regeneration 2 (fire); AL evil; SV Fort +9, Ref +3,
Will +2; AP 0; Rep +0; Str 20, Dex 12, Con 16, Int 6, Wis 10, Cha 7.
Feats: Improved Grapple, Power Attack.
"""
HERO_LAB = """--------------------
Bog Lurker
Male bog lurker warrior 2 (Marsh Tales 12)
CE Large Humanoid (Giant)
Init +1; Senses Low-Light Vision; Perception +2
--------------------
DEFENSE
--------------------
AC 17, touch 10, flat-footed 16. . (+1 Dex, -1 size, +7 natural)
hp 60 (8d8+24); regeneration 2 (fire)
Fort +9, Ref +3, Will +2
DR 5/cold iron; Immune poison, paralysis; Resist acid 5, cold 10
--------------------
OFFENSE
--------------------
Spd 30 ft.
Melee Falchion +11/+6 (2d6+7/18-20/x2) and
   Unarmed Strike +10/+5 (1d4+5/20/x2)
Ranged Rock +6 (1d8+5/20/x2)
Special Attacks Drag Under[MT], Sneak Attack +1d6
--------------------
STATISTICS
--------------------
Str 16/20,  Dex 12,  Con 16,  Int 6,  Wis 10,  Cha 7
Base Atk +6/+1; CMB +12 (+16 Grappling); CMD 23
Feats Improved Grapple, Power Attack -2/+4
--------------------
SPECIAL ABILITIES
--------------------
Damage Reduction (5/cold iron) Other weapons harm you less.
Immunity to Poison You are immune to poison.
"""
PATHFINDER_NOTE = """layout: Basic Pathfinder 1e Layout
name: Bog Lurker
size: Large
type: humanoid
subtype: (giant)
INI: +1
senses: low-light vision
AC: 17, touch 10, flat-footed 16 (dex +1, natural +7, size -1)
HP: 60
HP_extra: regeneration 2 (fire)
HD: 8d8+24
saves: Fort +9, Ref +3, Will +2
DR: 5/cold iron
immune: poison, paralysis
resist: acid 5, cold 10
melee: falchion +11/+6 (2d6+7/18-20)
ranged: rock +6 (1d8+5)
special_attacks: drag under, sneak attack +1d6
pf1e_stats: [20, 12, 16, None, 10, 7]
BAB: 6
CMB: 12 (+16 grapple)
feats: "[[Feats#Improved Grapple|Improved Grapple]], Power Attack"
"""
SRD_NOTE = """name: Bog Lurker
size: Large
type: Giant
hit_dice: 8d8+24
hp: 60
initiative: 1
ac: 17 (-1 size, +1 Dex, +7 natural)
touch: 10
flat_footed: 16
base_attack_grapple: +6/+19
damage_reduction: 5/cold iron
damage_immunities: poison and paralysis
damage_resistances: acid 5 and cold 10
saves: [Fort: 9, Ref: 3, Will: 2]
stats: [Str: 20, Dex: 12, Con: 16]
actions:
  - name: Full Attack
    desc: Falchion +11/+6 melee (2d6+7/18-20) or rock +6 ranged (1d8+5)
traits:
  - [Special Attacks, "Drag under, sneak attack +1d6"]
  - [Special Qualities, Regeneration 2]
  - [Feats, Improved Grapple]
combat_description:
  - name: Regeneration
    desc: Only fire deals it lasting damage.
"""
PLAIN = {
    "manual": MANUAL,
    "run in": RUN_IN,
    "later 3.5": LATER,
    "pathfinder": PATHFINDER,
    "modern": MODERN,
}
LAYOUTS = PLAIN | {
    "hero lab": HERO_LAB,
    "pathfinder note": f"---\nname: Bog Lurker\nstatblock: inline\n---\n```statblock\n{PATHFINDER_NOTE}```\n",
    "3.5 note": f"# Marsh\n\n~~~statblock\n{SRD_NOTE}~~~\n",
    "front matter": f"---\nstatblock: true\n{SRD_NOTE}---\nIt waits in the reeds.\n",
    "note in a callout": textwrap.indent(f"[!info]\n```statblock\n{PATHFINDER_NOTE}```\n", "> "),
    "note with no fence": PATHFINDER_NOTE,
    "note with a stray colon": f"```statblock\ndesc: It says: go away\n{PATHFINDER_NOTE}```",
    "encounter page": LATER.replace("hp 60 (8 HD); ", "").replace("CR 5\n", "CR 5\nhp 60 (8 HD)\n"),
    "name above": RUN_IN.replace("Bog Lurker:", "Bog Lurker\n\nMale giant warrior 2:").replace(
        "hp 60", "60 hp"
    ),
    "number first": RUN_IN.replace(", touch 10,\nflat-footed 16", " (10 touch, 16 flat-footed)"),
    "ruled sections": PATHFINDER.replace("DEFENSE", "--------\nDefense\n--------").replace(" CR", "\tCR"),
    "rating below": PATHFINDER.replace(" CR", "\nCR"),
    "lost ligatures": PATHFINDER.replace("flat", "f lat"),
    "site with tabs": "Bog Lurker\nSize/Type:\tLarge Giant\n" + rows("{0}:\t{1}\n"),
    "wiki, no colons": "SRD:Bog Lurker\nSize/Type Large Giant\n" + rows("{0} {1}\n"),
    "a cell a line": "Bog Lurker\nSize/Type:\nLarge Giant\n" + rows("{0}:\n{1}\n"),
    "wikitext": "Bog Lurker\nLarge [[SRD:Giant Type|Giant]]\n" + rows("'''{0}:''' {1}\n"),
    "quoted markdown": "> ## Bog Lurker\n> *Large Giant*\n" + rows("> - **{0}:** {1}\n"),
    "after a description": "# Bog Lurker\n\nIt waits in the reeds.\n\nLarge Giant\n" + rows("{0}: {1}\n"),
    "html table": "<html><title>Giants</title><nav>Home</nav><h1>Bog Lurker</h1><table>"
    "<tr><th>Size/Type:</th><td>Large <a href='#'>Giant</a></td></tr>"
    + rows("<tr><th><a href='#'>{0}</a>:</th><td>{1}<sup>1</sup></td></tr>"),
    "html in one cell": "<table><tr><td><span>"
    + PATHFINDER.replace("\n", "<br>")
    + "</span></td></tr></table>",
    "html definitions": "<h2>Bog Lurker</h2><p>Large Giant</p><dl>" + rows("<dt>{0}</dt><dd>{1}</dd>"),
    "soft hyphens": MANUAL.replace("Falchion", "Fal\xad\nchion").replace("Initiative", "Ini-\ntiative"),
    "broken numbers": MANUAL.replace("18-20", "18-\n20").replace("+6/+19", "+6/\n+19"),
    "typeset": MANUAL.replace("flat", "ﬂat").replace("18-", "18–").replace(" ", "\xa0"),
    "misdecoded": MANUAL.replace("18-", "18â€“"),
}
COLUMNS = {
    "markdown": "| | Bog Lurker | Bog Spawn |\n|-|-|-|\n| | Large Giant | Small Giant |\n"
    + rows("| {0}: | {1} | {2} |\n"),
    "tabs, no corner": "Bog Lurker\tBog Spawn\nSize/Type:\tLarge Giant\tSmall Giant\n"
    + rows("{0}:\t{1}\t{2}\n"),
    "html": "<table><tr><td><th>Bog Lurker<th>Bog Spawn</tr><tr><td><td>Large Giant<td>Small Giant</tr>"
    + rows("<tr><th>{0}:<td>{1}<td>{2}</tr>"),
}
OLD_SCHOOL = "Mud Imp: HD 1; hp 4; AC 7[12]; Atk claw (1d4); Move 9; Save 17; CL/XP 1/15.\n"


def imported_keys(text):
    creatures = read_fighters(text)
    assert [found.obstacles for found in creatures] == [[]] * len(creatures)
    return [figures(found) for found in creatures]


def figures(found):
    """Returns his keys but for the notes, which keep each layout's own words."""
    return {key: value for key, value in found.keys.items() if key != "notes"}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_fighter(layout):
    assert imported_keys(LAYOUTS[layout]) == [LURKER]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_notes_what_cannot_be_played_and_raises_no_doubt(layout):
    (found,) = read_fighters(LAYOUTS[layout])
    assert "drag under" in found.keys["notes"]
    assert [remark for remark in found.remarks if remark.basis == "doubtful"] == []


def test_notes_and_printed_blocks_may_share_a_page():
    page = LAYOUTS["3.5 note"] + OLD_SCHOOL + "\n" + LATER + "\n" + LAYOUTS["note in a callout"]
    assert imported_keys(page) == [LURKER, *imported_keys(OLD_SCHOOL), LURKER, LURKER]


@pytest.mark.parametrize(
    "hostile",
    [
        "gear: !!python/object/apply:os.getcwd []\n",
        "gear: " + "[" * 100_000 + "\n",
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 50}]\n" for n in range(9)),
        "loop: &loop [*loop]\n",
    ],
    ids=["code", "depth", "aliases", "circle"],
)
def test_a_notes_yaml_is_only_data(hostile):
    assert imported_keys(f"```statblock\n{PATHFINDER_NOTE}{hostile}```") == [LURKER]


def test_an_old_school_touch_attack_is_no_touch_ac():
    wisp = "Fen Wisp: HD 2; hp 9; AC 7[12]; Atk touch (1d4); Move 12; Save 16; CL/XP 4/120.\n"
    assert [found.game for found in read_fighters(wisp + OLD_SCHOOL)] == ["old-school"] * 2


@pytest.mark.parametrize("layout", PLAIN)
def test_where_the_lines_break_does_not_matter(layout):
    for width in (*range(24, 80), 10_000):
        assert imported_keys(textwrap.fill(PLAIN[layout], width)) == [LURKER], width


@pytest.mark.parametrize("layout", PLAIN)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_letter_case_changes_only_the_name(layout, case):
    assert imported_keys(case(PLAIN[layout])) == [LURKER | {"name": case("Bog Lurker")}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_and_line_ends_do_not_matter(encoding):
    assert imported_keys(MANUAL.replace("-", "–").replace("\n", "\r\n").encode(encoding)) == [LURKER]


@pytest.mark.parametrize("first", PLAIN)
@pytest.mark.parametrize("second", PLAIN)
@pytest.mark.parametrize("gap", ["", "\nIts raft has AC 5 and is soon sunk.\n\n"])
def test_blocks_in_a_row_keep_their_own_numbers(first, second, gap):
    other = PLAIN[second].replace("Bog", "Fen").replace("60", "61")
    assert imported_keys(PLAIN[first] + gap + other) == [LURKER, LURKER | {"name": "Fen Lurker", "hp": 61}]


@pytest.mark.parametrize("layout", PLAIN)
def test_a_file_that_mixes_games_loses_nobody(layout):
    (imp,) = imported_keys(OLD_SCHOOL)
    assert imported_keys(OLD_SCHOOL + PLAIN[layout] + OLD_SCHOOL) == [imp, LURKER, imp]


@pytest.mark.parametrize("layout", PLAIN)
def test_a_terminals_color_codes_hide_no_number(layout):
    colored = "".join(f"\x1b[32m{line}\x1b[0m\n" for line in PLAIN[layout].splitlines())
    assert imported_keys(colored) == [LURKER]


def test_an_old_school_block_takes_nothing_from_the_head_of_the_pathfinder_block_before_it():
    stalker = "Stalker CR 4\nXP 1,200\nInit +2\nAC 15, touch 12, flat-footed 13\nhp 9\nRef +4\n\n"
    imp = "Mud Imp\nArmor Class: 6\nHit Dice: 1\nMorale: 8\n"
    assert imported_keys(stalker + imp) == imported_keys(stalker) + imported_keys(imp)


@pytest.mark.parametrize("layout", COLUMNS)
def test_each_column_is_a_creature(layout):
    lurker, spawn, *again = imported_keys(COLUMNS[layout] * 2)
    assert lurker == LURKER
    assert spawn.items() >= SPAWN.items()
    assert again == [lurker, spawn]


def test_columns_that_a_paste_ran_together_are_parted_and_flagged():
    lurker, spawn = read_fighters("Lurker Spawn\nLarge Giant Small Giant\n" + rows("{0}: {1} {2}\n"))
    unlisted = {
        key: LURKER[key] for key in ("name", "feats", "dr", "resist", "immune", "regeneration", "sneak")
    }
    assert figures(lurker) | unlisted == LURKER
    assert any("could not be told apart" in remark.text for remark in lurker.remarks if not remark.key)
    assert (spawn.keys | {"name": "Bog Spawn"}).items() >= SPAWN.items()
    assert any("run together" in remark.text for remark in spawn.remarks)
    assert ("missing", "feats") in [remark[:2] for remark in lurker.remarks]


def test_a_block_typed_in_any_order_is_read():
    typed = "Ana\nHP: 30\nAC: 16 (touch 12, flat-footed 14)\nBAB: +4\nStr 14 Dex 15 Con 12\nInit: +2\nRef: +5"
    expected = {
        "name": "Ana",
        "hp": 30,
        "ac": 16,
        "touch_ac": 12,
        "base_attack": 4,
        "initiative": 2,
        "dex": 15,
    }
    assert imported_keys(typed)[0].items() >= expected.items()


def test_scores_that_come_first_stay_with_their_own_creature():
    block = "{}; CR 2; Medium humanoid; Str {}, Int 9, Dex 12; Fort +3, Ref +1, Will +0; HD 2d10; HP 15; "
    block += "Init +1; AC 14, touch AC 11\n"
    both = imported_keys(block.format("Ana", 18) + block.format("Bo", 11))
    assert [(keys["name"], keys["str"], keys["reflex"]) for keys in both] == [("Ana", 18, 1), ("Bo", 11, 1)]


def test_a_missing_size_is_assumed_aloud_unless_it_is_settled():
    sizeless = MANUAL.replace("Large Giant\n", "")
    (assumed,), (settled,) = (
        read_fighters(sizeless),
        read_fighters(sizeless, options=ImportOptions(size="large")),
    )
    assert assumed.keys["size"] == "medium"
    assert ("assumed", "size") in [remark[:2] for remark in assumed.remarks]
    assert figures(settled) == LURKER


@pytest.mark.parametrize(
    "title",
    [
        "6 Lurkers",
        "Lurkers (6)",
        "Lurkers x6",
        "Lurkers (6): Male giant War1",
        "Lurkers, Male Giant War1 (6)",
        "Lurkers (6), half-giant Bbn2/Ftr1",
    ],
)
def test_a_group_is_one_entry_with_a_count(title):
    assert imported_keys(RUN_IN.replace("Bog Lurker", title)) == [LURKER | {"name": "Lurkers", "count": 6}]


def test_one_bad_block_names_its_line_and_loses_no_other():
    good, bad, last = read_fighters(LATER + LATER.replace("hp 60", "hp 99999") + LATER)
    assert (figures(good), figures(last)) == (LURKER, LURKER)
    assert (bad.line, [obstacle.key for obstacle in bad.obstacles]) == (LATER.count("\n") + 1, ["hp"])


def test_a_block_in_html_keeps_its_line():
    assert read_fighters("<p>Intro.</p>\n\n\n" + COLUMNS["html"])[1].line == 4


def test_what_is_no_stat_block_is_told_what_was_looked_for():
    with pytest.raises(HiptossError, match=r"notes\.txt: no stat block was found\. Looked for"):
        read_fighters("Buy more dice.", "notes.txt")


@pytest.mark.parametrize(
    ("piece", "times", "cause"),
    [
        (b" ", MAX_BYTES + 1, "too large"),
        (b"\n", MAX_LINES + 1, "too long"),
        (b"<div>", 9000, "too deeply"),
    ],
)
def test_a_file_past_a_limit_is_refused(piece, times, cause):
    with pytest.raises(HiptossError, match=cause):
        read_fighters(piece * times)
