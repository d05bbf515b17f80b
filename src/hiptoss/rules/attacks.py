"""The arithmetic of attack rolls, armor class, damage and opposed checks, for both host games.

`in_pile` marks a roll that is made the old-school way, as a pile's are in a d20 game too.
"""

from hiptoss.core.dice import Dice
from hiptoss.core.rolls import Damage, Modifiers, Purpose, Roll, TargetNumber, itemized
from hiptoss.rulebook import Family, Move, Rulebook
from hiptoss.rules.board import ARMS, RIGHT
from hiptoss.rules.context import Context
from hiptoss.rules.defenses import defended
from hiptoss.sheets import Weapon

STRIKE_IN_GRAPPLE = -4
HURT_ARM = -1
CHECK_PER_ATTACK_SPENT = -5
NATURAL_THREAT = 20
MISSILE_INTO_GRAPPLE = -4
OLD_SCHOOL_HELPLESS = -4
BLUNT = ("bludgeoning",)


def attack_bonus(
    context: Context, fighter: int, base: int, *, in_pile: bool = False, ranged: bool = False
) -> Modifiers:
    """Returns what all his attack and reply rolls share. A pile has a table of its own for size."""
    stats = context.all_stats[fighter]
    ability = ("Dex", stats.dexterity) if ranged else ("Str", stats.strength)
    size = 0 if in_pile else stats.size.attack
    own = itemized(("base", base), ability, ("size", size), ("bonus", stats.sheet.attack_bonus))
    return own + context.modifiers(fighter, "attack", in_pile=in_pile)


def attack_roll(
    context: Context, actor: int, name: str, target: int, attack: int, weapon: Weapon | None, count: int = 1
) -> Roll:
    """Returns the roll for a d20 move, made with that attack of the turn (from 0)."""
    book, stats, status = context.book, context.all_stats[actor], context.board.fighters[actor]
    move = book.moves[name]
    family, bonus = book.families[move.family], book.bonuses_at(move, count)[0]
    ranged, grappled = bool(weapon and weapon.ranged), context.board.fighters[target].grappling is not None
    modifiers = attack_bonus(context, actor, stats.bases[attack], ranged=ranged) + itemized(
        (weapon.name, weapon.bonus + bonus) if weapon else (move.name, bonus),
        *stats.from_feats("attack", book.feat_subject(name)),
        ("held", held_bonus(context, target)),
        ("in a grapple", STRIKE_IN_GRAPPLE * (family.strike and status.grappling is not None)),
        ("into a grapple", MISSILE_INTO_GRAPPLE * (ranged and grappled)),
        ("hurt arm", HURT_ARM * _hampered(family, status.hurt_arms)),
    )
    needed = armor_class(context, target, actor, touch=move.procedure == "grab", missile=ranged)
    threat = threat_against(context, target, move.threat or (weapon.threat if weapon else None))
    threat *= move.threatens or name in stats.threatens
    return Roll(actor, Purpose.ATTACK, modifiers, needed, threat=threat, sure_critical=stats.sure_critical)


def threat_against(context: Context, target: int, threat: int | None = None) -> int:
    """Returns the least face that threatens him with a critical hit, or 0 if he is immune to those."""
    if "criticals" in context.all_stats[target].sheet.immune:
        return 0
    return threat or NATURAL_THREAT


def _hampered(family: Family, hurt: tuple[str, ...]) -> bool:
    when = {"never": False, "right": RIGHT in hurt, "either": bool(hurt), "both": len(hurt) == len(ARMS)}
    return when[family.hurt_arm]


def is_tied_up(context: Context, fighter: int, attacker: int) -> bool:
    """Says whether he is in a pile, or in a grapple with someone other than the attacker."""
    board = context.board
    return board.fighters[fighter].grappling not in (None, attacker) or board.is_in_pile(fighter)


def is_off_guard(context: Context, fighter: int, attacker: int) -> bool:
    """Says whether he has his flat-footed AC against that attacker."""
    return context.totals(fighter).off_guard or is_tied_up(context, fighter, attacker)


def held_bonus(context: Context, target: int) -> int:
    """Returns the bonus for an attack from outside the pile that he is under."""
    return context.book.rulings.held_ac if context.board.is_piled_on(target) else 0


def critical_multiplier(context: Context, weapon: Weapon | None = None) -> int:
    """Returns 1 in a game where a critical hit goes straight to wounds instead."""
    return 1 if context.book.has_vitality else weapon.multiplier if weapon else 2


def armor_class(
    context: Context,
    target: int,
    attacker: int,
    *,
    touch: bool = False,
    in_pile: bool = False,
    missile: bool = False,
) -> TargetNumber:
    stats, totals = context.all_stats[target], context.totals(target)
    label, base = ("touch AC", stats.touch_ac) if touch else ("AC", stats.ac)
    if not in_pile and is_off_guard(context, target, attacker):
        label = f"flat-footed {label}" if totals.off_guard else f"grappling {label}"
        base = stats.flat_footed_touch_ac if touch else stats.flat_footed_ac
    modifiers = context.modifiers(target, "ac", in_pile=in_pile, missile=missile)
    if totals.helpless and context.book.host != "d20":
        modifiers += itemized(("helpless", OLD_SCHOOL_HELPLESS))
    elif totals.helpless and not in_pile and "asleep" not in totals.rows:
        modifiers += itemized(("helpless", context.book.conditions["asleep"].ac))
    if totals.rows and context.board.fighters[target].grappling != attacker:
        modifiers += totals.modifiers("ac_to_outsiders", in_pile=in_pile)
    return TargetNumber(target, label, base, modifiers + stats.from_feats("ac"))


def unarmed_damage(
    context: Context, dealer: int, victim: int, bonuses: Modifiers, dice: Dice | None
) -> Damage:
    stats = context.all_stats[dealer]
    modifiers = itemized(("Str", stats.strength)) + bonuses + context.modifiers(dealer, "damage")
    lethal = stats.sheet.lethal or (stats.armed and "nonlethal" in context.all_stats[victim].sheet.immune)
    return defended(context, Damage(dealer, victim, dice or stats.unarmed, modifiers, lethal), BLUNT)


def wrestles(book: Rulebook, move: Move) -> bool:
    """Squeezing and pinning are checks that need a grapple and keep it; escaping and rescuing are not."""
    return (
        move.procedure in ("check", "grab")
        and "grapple" in book.needs_of(move)
        and "escape" not in move.effects
    )


def move_damage(
    context: Context, actor: int, name: str, target: int, weapon: Weapon | None, count: int = 1
) -> Damage | None:
    book, stats = context.book, context.all_stats[actor]
    move = book.moves[name]
    if move.deals == "nothing":
        return None
    bonuses = itemized((move.name, book.bonuses_at(move, count)[1]))
    bonuses += stats.from_feats("damage", book.feat_subject(name))
    if move.deals == "flat":
        return defended(
            context, Damage(actor, target, move.dice or Dice(), bonuses, lethal=stats.sheet.lethal), BLUNT
        )
    if move.deals == "unarmed" and stats.grabbing_weapon and not move.dice and wrestles(book, move):
        weapon = stats.grabbing_weapon
    if weapon:
        # Old-school sheets print bare dice, so Strength is added to a melee weapon's too.
        strength = itemized(("Str", stats.strength * (book.host != "d20" and not weapon.ranged)))
        damage = Damage(actor, target, weapon.damage, strength + bonuses + context.modifiers(actor, "damage"))
        damage = defended(context, damage, weapon.kinds)
    else:
        damage = unarmed_damage(context, actor, target, bonuses, move.dice)
    if stats.sheet.sneak and book.families[move.family].strike and threat_against(context, target):
        exposed = context.totals(target).takes_sneak_dice or is_off_guard(context, target, actor)
        return damage._replace(sneak=stats.sheet.sneak) if exposed else damage
    return damage


def check_modifiers(context: Context, fighter: int, spent: int = 0) -> Modifiers:
    penalty = itemized(("attacks spent", CHECK_PER_ATTACK_SPENT * spent))
    return context.all_stats[fighter].grapple + penalty + context.modifiers(fighter, "grapple")
