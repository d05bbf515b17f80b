"""A fighter as the rules see him before any fight: his numbers, attacks, moves and feats, in words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hiptoss.core.dice import Dice
from hiptoss.core.errors import HiptossError, ScenarioError
from hiptoss.core.rolls import Modifiers, itemized, total
from hiptoss.rulebook import BUILTIN, Rulebook, builtin
from hiptoss.rules.health import health_model
from hiptoss.rules.stats import Stats
from hiptoss.sheets import FeatTree, Fighter, Scenario, Weapon, check_fighter, feat_tree, feats_of


class Figure(NamedTuple):
    label: str
    value: str
    working: str = ""


class Attack(NamedTuple):
    name: str
    totals: str
    damage: str
    critical: str


class Profile(NamedTuple):
    heading: str
    figures: list[Figure]
    attacks: list[Attack]
    moves: dict[str, list[str]]  # by family
    feats: FeatTree


def likely_rules(fighter: Fighter) -> Rulebook:
    """For a sheet that belongs to no scenario."""
    old = (fighter.descending_ac is not None or fighter.thac0 is not None) and not fighter.feats
    if fighter.vitality is not None:
        return next(book for book in map(builtin, BUILTIN) if book.health == "vitality-and-wounds")
    books = map(builtin, (Scenario.model_fields["rules"].default, *BUILTIN))
    return next(book for book in books if book.host == ("old-school" if old else "d20"))


def profile(fighter: Fighter, book: Rulebook) -> Profile:
    stats = Stats(fighter, book)
    moves: dict[str, list[str]] = {}
    for move in (book.moves[each] for each in stats.moves):
        if not move.idle and (
            stats.weapons or "weapon" not in (*move.needs, *book.families[move.family].needs)
        ):
            moves.setdefault(move.family, []).append(move.name)
    return Profile(
        f"{fighter.name}: {fighter.size}, level {fighter.level}, under the {book.name} rules",
        list(_figures(stats, book)),
        list(_attacks(stats, book)),
        moves,
        feat_tree(fighter, book),
    )


def trained(fighter: Fighter, feats: Iterable[str], book: Rulebook, *, waive: bool) -> Fighter:
    """With these feats too. It is refused, with what he lacks, if he cannot have them."""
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


def _figures(stats: Stats, book: Rulebook) -> Iterator[Figure]:
    sheet = stats.sheet
    model = health_model(book)
    health = model.of(sheet)
    if model.pools > 1:
        yield Figure("Vitality", _out_of(health.vitality, health.max_vitality))
    yield Figure("Wounds" if model.pools > 1 else "Hit points", _out_of(health.hp, health.max_hp))
    if book.host == "d20":
        others = f"touch {stats.touch_ac}, flat-footed {stats.flat_footed_ac}"
        yield Figure("Defense" if model.pools > 1 else "AC", str(stats.ac), others)
    else:
        descending = "" if sheet.descending_ac is None else f"descending {sheet.descending_ac}"
        yield Figure("AC", str(stats.ac), descending)
    yield _summed("Melee", itemized(("base", stats.bases[0])) + stats.melee + stats.standing("attack"))
    yield Figure("Strength", f"{stats.strength:+}", f"score {sheet.str}")
    if book.host == "d20":
        yield Figure("Dexterity", f"{stats.dexterity:+}", f"score {sheet.dex}")
        yield _summed("Grapple", stats.grapple + stats.standing("grapple"))
        yield Figure("Reflex", f"{stats.reflex + total(stats.standing('reflex')):+}")
        yield Figure("Initiative", f"{stats.initiative:+}")


def _out_of(now: int, most: int) -> str:
    return str(now) if now == most else f"{now} of {most}"


def _summed(label: str, modifiers: Modifiers) -> Figure:
    working = ", ".join(f"{source} {amount:+}" for source, amount in modifiers)
    return Figure(label, f"{total(modifiers):+}", working if len(modifiers) > 1 else "")


def _attacks(stats: Stats, book: Rulebook) -> Iterator[Attack]:
    melee, extra = total(stats.melee + stats.standing("attack")), total(stats.standing("damage"))
    bases: dict[Weapon, list[int]] = {}
    for base, weapon in zip(stats.bases, stats.weapons, strict=False):
        bases.setdefault(weapon, []).append(base)
    d20 = book.host == "d20"
    for weapon, its in bases.items():
        damage = _plus(weapon.damage, extra if d20 else extra + stats.strength)
        threat = "20" if weapon.threat == 20 else f"{weapon.threat}-20"
        critical = f"{threat}/x{weapon.multiplier}" if d20 else ""
        yield Attack(weapon.name, _totals(its, melee + weapon.bonus), damage, critical)
    yield Attack("unarmed", _totals(stats.bases, melee), _plus(stats.unarmed, extra + stats.strength), "")


def _totals(bases: Iterable[int], bonus: int) -> str:
    return "/".join(f"{base + bonus:+}" for base in bases)


def _plus(dice: Dice, bonus: int) -> str:
    return str(dice._replace(bonus=dice.bonus + bonus))
