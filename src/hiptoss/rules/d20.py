"""The d20 host's arithmetic: attack rolls, armor class, damage, opposed checks, attacks of opportunity."""

from hiptoss.core.dice import Dice
from hiptoss.core.rolls import Damage, Modifiers, Purpose, Roll, TargetNumber, itemized
from hiptoss.rulebook import Family
from hiptoss.rules.board import ARMS, RIGHT
from hiptoss.rules.health import health_model
from hiptoss.rules.legality import Context

PRONE = -4
ASLEEP = -5
PINNED = -4
STRIKE_IN_GRAPPLE = -4
HURT_ARM = -1
CALM = 1
CHECK_PER_ATTACK_SPENT = -5
NATURAL_THREAT = 20


def melee(context: Context, fighter: int, base: int) -> Modifiers:
    """What attack rolls and reply rolls share."""
    stats, status = context.all_stats[fighter], context.board.fighters[fighter]
    state = itemized(("Calm", CALM * status.is_calm), ("prone", PRONE * status.prone))
    return itemized(("base", base)) + stats.melee + state + stats.standing("attack")


def attack_roll(context: Context, actor: int, name: str, target: int, attack: int, count: int = 1) -> Roll:
    """The roll for a move, made with that attack of the turn (from 0)."""
    move, stats, status = context.book.moves[name], context.all_stats[actor], context.board.fighters[actor]
    family = context.book.families[move.family]
    own, threat = (move.name, context.book.bonuses_at(move, count)[0]), NATURAL_THREAT
    if move.deals == "weapon":
        weapon = stats.weapons[attack]
        own, threat = (weapon.name, weapon.bonus + own[1]), weapon.threat
    modifiers = melee(context, actor, stats.bases[attack]) + itemized(
        own,
        *stats.from_feats("attack", context.book.feat_subject(name)),
        ("held", held_bonus(context, target)),
        ("in a grapple", STRIKE_IN_GRAPPLE * (family.strike and status.grappling is not None)),
        ("hurt arm", HURT_ARM * _hampered(family, status.hurt_arms)),
    )
    mark = armor_class(context, target, actor, touch=move.procedure == "grab")
    threatens = move.threatens or name in stats.threatens
    return Roll(
        actor, Purpose.ATTACK, modifiers, mark, threat=threat * threatens, sure_critical=stats.sure_critical
    )


def _hampered(family: Family, hurt: tuple[str, ...]) -> bool:
    return {"never": False, "right": RIGHT in hurt, "either": bool(hurt), "both": len(hurt) == len(ARMS)}[
        family.hurt_arm
    ]


def off_guard(context: Context, fighter: int, attacker: int) -> bool:
    status = context.board.fighters[fighter]
    tied_up = status.grappling not in (None, attacker) or context.board.is_in_pile(fighter)
    return status.flat_footed or status.asleep or tied_up


def held_bonus(context: Context, target: int) -> int:
    """For an attack from outside the pile that he is under."""
    return context.book.rulings.held_ac if context.board.is_piled_on(target) else 0


def multiplier(context: Context, usual: int = 2) -> int:
    """Of a critical hit's damage."""
    return usual if health_model(context.book).multiplies_criticals else 1


def armor_class(context: Context, target: int, attacker: int, *, touch: bool = False) -> TargetNumber:
    stats, status = context.all_stats[target], context.board.fighters[target]
    if off_guard(context, target, attacker):
        label, base = (
            ("flat-footed touch AC", stats.flat_footed_touch_ac)
            if touch
            else ("flat-footed AC", stats.flat_footed_ac)
        )
    else:
        label, base = ("touch AC", stats.touch_ac) if touch else ("AC", stats.ac)
    modifiers = itemized(
        ("prone", PRONE * status.prone),
        ("asleep", ASLEEP * status.asleep),
        ("pinned", PINNED * (status.pinned and status.grappling != attacker)),
    )
    return TargetNumber(target, label, base, modifiers + stats.from_feats("ac") + stats.standing("ac"))


def unarmed_damage(context: Context, dealer: int, victim: int, bonuses: Modifiers) -> Damage:
    stats = context.all_stats[dealer]
    modifiers = itemized(("Str", stats.strength)) + bonuses + stats.standing("damage")
    return Damage(dealer, victim, stats.unarmed, modifiers, lethal=stats.sheet.lethal)


def move_damage(
    context: Context, actor: int, name: str, target: int, attack: int, count: int = 1
) -> Damage | None:
    stats, move = context.all_stats[actor], context.book.moves[name]
    own = move.name, context.book.bonuses_at(move, count)[1]
    bonuses = itemized(own) + stats.from_feats("damage", context.book.feat_subject(name))
    match move.deals:
        case "unarmed":
            return unarmed_damage(context, actor, target, bonuses)
        case "weapon":
            return Damage(actor, target, stats.weapons[attack].damage, bonuses + stats.standing("damage"))
        case "flat":
            return Damage(actor, target, Dice(), bonuses, lethal=stats.sheet.lethal)
        case "nothing":
            return None


def check_modifiers(context: Context, fighter: int, spent: int = 0) -> Modifiers:
    stats = context.all_stats[fighter]
    return (
        stats.grapple
        + itemized(("attacks spent", CHECK_PER_ATTACK_SPENT * spent))
        + stats.standing("grapple")
    )


def opportunity(context: Context, actor: int, name: str, target: int) -> str | None:
    """The move with which the target strikes first, if this one provokes him."""
    book, all_stats, board = context
    stats, status = all_stats[target], board.fighters[target]
    if not book.moves[name].provokes or name in all_stats[actor].never_provokes:
        return None
    if status.flat_footed or status.asleep or status.grappling is not None or status.opportunity_spent:
        return None
    if board.is_in_pile(target) or not (stats.weapons or stats.armed):
        return None
    known = (strike for strike in book.opportunity if strike in stats.moves)
    return next((strike for strike in known if stats.weapons or book.moves[strike].deals != "weapon"), None)
