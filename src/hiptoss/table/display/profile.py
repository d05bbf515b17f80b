"""A profile is a fighter as the rules see him: his numbers, attacks, moves and feats, in words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.rolls import Modifiers, total
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rulebook.effects import D20_SAVES, OLD_SCHOOL_SAVES
from hiptoss.rules.baseline import Baseline, MoveFigures
from hiptoss.rules.board import Condition
from hiptoss.sheets import FeatTree, Fighter, Scenario, Weapon, check_fighter, feat_tree, feats_of
from hiptoss.sheets.fighter import save_number
from hiptoss.sheets.labels import field_label
from hiptoss.sheets.sheet_texts import sheet_texts

_ABILITIES = ("dr", "resist", "immune", "regeneration", "fast_healing", "morale", "rope")
_D20_ABILITIES = ("constrict", "sneak")


class SheetFigure(NamedTuple):
    label: str
    value: str
    working: str = ""


class SheetAttack(NamedTuple):
    name: str
    totals: str
    damage: str
    critical: str
    riders: str = ""  # its kinds, and all that follows a hit


class Profile(NamedTuple):
    heading: str
    figures: list[SheetFigure]
    attacks: list[SheetAttack]
    moves: dict[str, list[str]]  # by family
    feats: FeatTree
    abilities: list[SheetFigure]  # defenses, special attacks and actions; none for a simple fighter
    notes: tuple[str, ...]


def likely_rules(fighter: Fighter) -> Rulebook:
    """Returns the rules for a sheet that belongs to no scenario."""
    old = (fighter.descending_ac is not None or fighter.thac0 is not None) and not fighter.feats
    if fighter.vitality is not None:
        return next(book for book in map(builtin, BUILTIN) if book.has_vitality)
    books = map(builtin, (Scenario.model_fields["rules"].default, *BUILTIN))
    return next(book for book in books if book.host == ("old-school" if old else "d20"))


def profile(fighter: Fighter, book: Rulebook, conditions: tuple[Condition, ...] = ()) -> Profile:
    baseline = Baseline(fighter, book, conditions)
    stats = baseline.stats
    moves: dict[str, list[str]] = {}
    for move in (book.moves[each] for each in stats.moves):
        if not move.idle and (
            stats.weapons or "weapon" not in (*move.needs, *book.families[move.family].needs)
        ):
            moves.setdefault(move.family, []).append(move.name)
    return Profile(
        f"{fighter.name}: {fighter.size}, level {fighter.level}, under the {book.name} rules",
        list(_figures(baseline)),
        list(_attacks(baseline)),
        moves,
        feat_tree(fighter, book),
        list(_abilities(baseline)),
        fighter.notes,
    )


def trained(fighter: Fighter, feats: Iterable[str], book: Rulebook, *, waive: bool) -> Fighter:
    """Returns the sheet with these feats too. It is refused, with what he lacks, if he cannot have them."""
    has = [taken.label for taken in feats_of(fighter, book)]
    wanted = fighter.edited({"feats": list(feats)})
    try:
        new = [taken.label for taken in feats_of(wanted, book) if taken.label not in has]
        if idle := feat_tree(wanted, book).idle:
            raise HiptossError(f"the {book.name} rules have no {idle[0]}: pick others with --rules")
        waived = fighter.waive_prerequisites or waive
        fighter = fighter.edited({"feats": [*fighter.feats, *new], "waive_prerequisites": waived})
        check_fighter(fighter, book)
    except ScenarioError as error:
        raise ScenarioError(
            each._replace(fix=each.fix.replace("waive_prerequisites = true", "--waive"))
            for each in error.mistakes
        ) from None
    return fighter


def health_figures(baseline: Baseline) -> Iterator[SheetFigure]:
    health, has_vitality = baseline.health, baseline.book.has_vitality
    if has_vitality:
        yield SheetFigure("Vitality", _out_of(health.vitality, health.max_vitality))
    yield SheetFigure("Wounds" if has_vitality else "Hit points", _out_of(health.hp, health.max_hp))


def _figures(baseline: Baseline) -> Iterator[SheetFigure]:
    book, stats, sheet, ac = baseline.book, baseline.stats, baseline.stats.sheet, baseline.armor_class
    yield from health_figures(baseline)
    if book.host == "d20":
        others = f"touch {ac(touch=True)}, flat-footed {ac(flat_footed=True)}"
        yield SheetFigure("Defense" if book.has_vitality else "AC", str(ac()), others)
    else:
        descending = "" if sheet.descending_ac is None else f"descending {sheet.descending_ac}"
        yield SheetFigure("AC", str(ac()), descending)
    yield _summed("Melee", baseline.melee())
    yield SheetFigure("Strength", f"{stats.strength:+}", f"score {sheet.str}")
    if book.host == "d20":
        yield SheetFigure("Dexterity", f"{stats.dexterity:+}", f"score {sheet.dex}")
        yield _summed("Grapple", baseline.grapple())
        yield SheetFigure("Reflex", f"{total(baseline.reflex()):+}")
        yield SheetFigure("Initiative", f"{stats.initiative:+}")


def _abilities(baseline: Baseline) -> Iterator[SheetFigure]:
    sheet, is_d20 = baseline.stats.sheet, baseline.book.host == "d20"
    if is_d20 and (sheet.fortitude is not None or sheet.will is not None):
        saves = (f"{name.title()} {total(baseline.save(name).modifiers):+}" for name in D20_SAVES)
        yield SheetFigure("Saves", ", ".join(saves))
    elif sheet.saves and not is_d20:
        yield SheetFigure(
            "Saves", ", ".join(f"{name} {save_number(sheet, name)}" for name in OLD_SCHOOL_SAVES)
        )
    texts = sheet_texts(sheet)
    for key in _ABILITIES + _D20_ABILITIES * is_d20:
        if texts.get(key):
            yield SheetFigure(field_label(key), "yes" if key == "rope" else texts[key])
    for action in sheet.actions:
        yield SheetFigure(action.name, action.to_text().partition(": ")[2])


def riders_in_words(weapon: Weapon) -> str:
    """Returns all that a weapon does beside its own damage, such as `ranged, piercing, plus 1d6 fire`."""
    extra = f"plus {weapon.extra}" if weapon.extra else ""
    grab = ("grab" + f" up to {weapon.grab_size}" * bool(weapon.grab_size)) * weapon.grab
    on_hit = f"on a hit: {weapon.on_hit.to_text()}" if weapon.on_hit else ""
    parts = ("ranged" * weapon.ranged, *weapon.kinds, extra, grab, "trip" * weapon.trip, on_hit)
    return ", ".join(filter(None, parts))


def _out_of(now: int, most: int) -> str:
    return str(now) if now == most else f"{now} of {most}"


def _summed(label: str, modifiers: Modifiers) -> SheetFigure:
    working = ", ".join(f"{source} {amount:+}" for source, amount in modifiers)
    return SheetFigure(label, f"{total(modifiers):+}", working if len(modifiers) > 1 else "")


def _attacks(baseline: Baseline) -> Iterator[SheetAttack]:
    """Each weapon is shown with the plain attack, and bare hands with a punch where there is one."""
    moves = {name: move.deals for name, move in baseline.book.moves.items() if move.procedure == "attack"}
    attack = next((name for name, deals in moves.items() if deals == "weapon"), None)
    for weapon, attacks in baseline.weapons().items() if attack else ():
        assert attack
        figures = _attack(weapon.name, [baseline.attempt(attack, each, weapon=weapon) for each in attacks])
        yield figures._replace(riders=riders_in_words(weapon))
    punch = next((name for name, deals in moves.items() if deals == "unarmed"), attack)
    if punch and (baseline.stats.sheet.unarmed or not baseline.stats.weapons):
        turn = [baseline.attempt(punch, each) for each in range(len(baseline.stats.bases))]
        move = baseline.book.moves[punch]
        yield _attack(move.name if move.dice else "unarmed", turn)._replace(critical="")


def _attack(name: str, turn: list[MoveFigures]) -> SheetAttack:
    return SheetAttack(
        name, "/".join(f"{each.roll:+}" for each in turn), str(turn[0].damage), turn[0].critical
    )
