"""The d20 host's arithmetic: attack rolls, armor class, damage, opposed checks, attacks of opportunity."""

from hiptoss.core.dice import Dice
from hiptoss.core.rolls import Damage, Mark, Modifiers, Purpose, Roll, itemised
from hiptoss.rulebook import Family
from hiptoss.rules.board import ARMS, RIGHT
from hiptoss.rules.health import health_model
from hiptoss.rules.legality import Ring

PRONE = -4
ASLEEP = -5
PINNED = -4
STRIKE_IN_GRAPPLE = -4
HURT_ARM = -1
CALM = 1
CHECK_PER_ATTACK_SPENT = -5
NATURAL_THREAT = 20


def melee(ring: Ring, fighter: int, base: int) -> Modifiers:
    """What attack rolls and reply rolls share."""
    stats, status = ring.cast[fighter], ring.board.fighters[fighter]
    state = itemised(("Calm", CALM * status.is_calm), ("prone", PRONE * status.prone))
    return itemised(("base", base)) + stats.melee + state + stats.standing("attack")


def attack_roll(ring: Ring, actor: int, name: str, target: int, attack: int, count: int = 1) -> Roll:
    """The roll for a move, made with that attack of the turn (from 0)."""
    move, stats, status = ring.book.moves[name], ring.cast[actor], ring.board.fighters[actor]
    family = ring.book.families[move.family]
    own, threat = (move.name, ring.book.bonuses_at(move, count)[0]), NATURAL_THREAT
    if move.deals == "weapon":
        weapon = stats.weapons[attack]
        own, threat = (weapon.name, weapon.bonus + own[1]), weapon.threat
    modifiers = melee(ring, actor, stats.bases[attack]) + itemised(
        own,
        *stats.from_feats("attack", ring.book.feat_subject(name)),
        ("held", held_bonus(ring, target)),
        ("in a grapple", STRIKE_IN_GRAPPLE * (family.strike and status.grappling is not None)),
        ("hurt arm", HURT_ARM * _hampered(family, status.hurt_arms)),
    )
    mark = armor_class(ring, target, actor, touch=move.procedure == "grab")
    threatens = move.threatens or name in stats.threatens
    return Roll(
        actor, Purpose.ATTACK, modifiers, mark, threat=threat * threatens, sure_critical=stats.sure_critical
    )


def _hampered(family: Family, hurt: tuple[str, ...]) -> bool:
    return {"never": False, "right": RIGHT in hurt, "either": bool(hurt), "both": len(hurt) == len(ARMS)}[
        family.hurt_arm
    ]


def off_guard(ring: Ring, fighter: int, attacker: int) -> bool:
    status = ring.board.fighters[fighter]
    tied_up = status.grappling not in (None, attacker) or ring.board.is_in_pile(fighter)
    return status.flat_footed or status.asleep or tied_up


def held_bonus(ring: Ring, target: int) -> int:
    """For an attack from outside the pile that he is under."""
    return ring.book.rulings.held_ac if ring.board.is_piled_on(target) else 0


def multiplier(ring: Ring, usual: int = 2) -> int:
    """Of a critical hit's damage."""
    return usual if health_model(ring.book).multiplies_criticals else 1


def armor_class(ring: Ring, target: int, attacker: int, *, touch: bool = False) -> Mark:
    stats, status = ring.cast[target], ring.board.fighters[target]
    if off_guard(ring, target, attacker):
        label, base = (
            ("flat-footed touch AC", stats.flat_footed_touch_ac)
            if touch
            else ("flat-footed AC", stats.flat_footed_ac)
        )
    else:
        label, base = ("touch AC", stats.touch_ac) if touch else ("AC", stats.ac)
    modifiers = itemised(
        ("prone", PRONE * status.prone),
        ("asleep", ASLEEP * status.asleep),
        ("pinned", PINNED * (status.pinned and status.grappling != attacker)),
    )
    return Mark(target, label, base, modifiers + stats.from_feats("ac") + stats.standing("ac"))


def unarmed_damage(ring: Ring, dealer: int, victim: int, bonuses: Modifiers) -> Damage:
    stats = ring.cast[dealer]
    modifiers = itemised(("Str", stats.strength)) + bonuses + stats.standing("damage")
    return Damage(dealer, victim, stats.unarmed, modifiers, lethal=stats.sheet.lethal)


def move_damage(ring: Ring, actor: int, name: str, target: int, attack: int, count: int = 1) -> Damage | None:
    stats, move = ring.cast[actor], ring.book.moves[name]
    own = move.name, ring.book.bonuses_at(move, count)[1]
    bonuses = itemised(own) + stats.from_feats("damage", ring.book.feat_subject(name))
    match move.deals:
        case "unarmed":
            return unarmed_damage(ring, actor, target, bonuses)
        case "weapon":
            return Damage(actor, target, stats.weapons[attack].damage, bonuses + stats.standing("damage"))
        case "flat":
            return Damage(actor, target, Dice(), bonuses, lethal=stats.sheet.lethal)
        case "nothing":
            return None


def check_modifiers(ring: Ring, fighter: int, spent: int = 0) -> Modifiers:
    stats = ring.cast[fighter]
    return (
        stats.grapple
        + itemised(("attacks spent", CHECK_PER_ATTACK_SPENT * spent))
        + stats.standing("grapple")
    )


def opportunity(ring: Ring, actor: int, name: str, target: int) -> str | None:
    """The move with which the target strikes first, if this one provokes him."""
    book, cast, board = ring
    stats, status = cast[target], board.fighters[target]
    if not book.moves[name].provokes or name in cast[actor].never_provokes:
        return None
    if status.flat_footed or status.asleep or status.grappling is not None or status.opportunity_spent:
        return None
    if board.is_in_pile(target) or not (stats.weapons or stats.armed):
        return None
    known = (strike for strike in book.opportunity if strike in stats.moves)
    return next((strike for strike in known if stats.weapons or book.moves[strike].deals != "weapon"), None)
