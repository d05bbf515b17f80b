"""These notes say how a fight goes. Only what a rule set has is told, and as its rulings have it."""

from collections.abc import Collection, Iterator

from hiptoss.core.errors import listed
from hiptoss.handouts import words
from hiptoss.handouts.page import LabeledText
from hiptoss.rulebook import Rulebook
from hiptoss.rules import attacks, piles, replies
from hiptoss.sheets.fighter import FURTHER_ATTACK

_SWITCHED = {
    ("initiative", "by-group"): "A group shares one roll for initiative.",
    ("rescue", "on"): "Rescue pulls a foe off your ally, with a check.",
    ("throw-size", "one-larger"): "A throw, tackle or hold needs a foe at most one size up.",
    ("artist-pin", "on"): "A Martial Artist keeps Squeeze and Pin.",
}


def notes(book: Rulebook) -> Iterator[LabeledText]:
    yield from _d20(book) if book.host == "d20" else _old_school(book)
    yield from of_holds(book, book.moves)
    if book.has_replies:
        yield from of_replies(book)
    if book.has_piles:
        yield from of_piles(book)
    yield of_health(book)


def _d20(book: Rulebook) -> Iterator[LabeledText]:
    yield (
        "Attacks",
        f"Each move costs one attack; each further attack of a turn is {FURTHER_ATTACK} lower. Roll "
        f"d20 + base + Str + size + the move's roll against {words.armor(book)}. A 1 fails and a 20 hits. "
        "Damage is your unarmed dice + Str + the move's bonus, or the weapon's, and at least 1."
        + " A move's own dice take the place of yours."
        * any(move.dice for move in book.moves.values()),
    )
    yield of_criticals(book)
    if any(move.procedure in ("grab", "check") and not move.only_with for move in book.moves.values()):
        yield (
            "Checks",
            f"Both roll d20 + grapple bonus, you at {attacks.CHECK_PER_ATTACK_SPENT} for each attack "
            "used this turn. The higher total wins, then the higher bonus.",
        )
    if provoking := [move.name for move in book.moves.values() if move.provokes]:
        yield (
            "Provoking",
            f"Without a feat for it, {listed(provoking, 'or')} gives an armed, alert foe a free blow first, "
            "once a round. If that hits, a grab is lost.",
        )
    yield of_positions(book)
    if switched := [text for ruling, text in _SWITCHED.items() if ruling in book.rulings.written().items()]:
        yield "Table rules", " ".join(switched)


def _old_school(book: Rulebook) -> Iterator[LabeledText]:
    yield ("Rounds", "Each side rolls 1d6 every round, and the highest goes first. Everyone acts once.")
    yield (
        "Rolls",
        "Roll d20 + base attack + Strength against ascending AC. A 1 fails and a 20 succeeds. To convert a "
        "THAC0 or a descending AC, take it from 19. A blow deals its dice + Strength, and at least 1.",
    )


def of_criticals(book: Rulebook) -> LabeledText:
    sure = [feat.name for feat in book.feats.values() if feat.replies]
    text = "After a natural 20, or a weapon's threat, roll to hit again to confirm"
    if sure and book.rulings.criticals == "automatic":
        text += f" (with {listed(sure, 'or')} a 20 needs no second roll)"
    does = (
        "goes straight to wounds, undoubled"
        if book.has_vitality
        else "multiplies dice and bonuses: ×2, or as the weapon says"
    )
    return "Critical hits", f"{text}. A critical hit {does}."


def of_positions(book: Rulebook) -> LabeledText:
    strikes = listed([name for name, family in book.families.items() if family.strike])
    rises = "before your next move" if book.rulings.prone_ends == "next-action" else "as your turn starts"
    prone = book.conditions["prone"]
    armor = f"{prone.ac} to " * (prone.ac != prone.attack) + words.armor(book)
    text = f"Prone, you have {prone.attack} to attacks and {armor}; you get up {rises}."
    if strikes:
        text += (
            f" While grappling, {strikes} attacks take {attacks.STRIKE_IN_GRAPPLE}; weapons must be light."
        )
    return "Positions", f"{text} A fall ends a grapple."


def of_holds(book: Rulebook, moves: Collection[str]) -> Iterator[LabeledText]:
    rows = [book.moves[name] for name in moves]
    if any(map(words.is_hold, rows)):
        yield (
            "Holds",
            "Landing one ends your turn and raises its count by 1; a failure or any other move resets it. "
            f"At count {book.rulings.hold_rounds} it takes effect and ends. "
            "The victim can still strike, reply or escape.",
        )
    effects = {effect for move in rows for effect in (*move.effects, *move.finish)}
    if "sleep" in effects:
        yield (
            "Sleep",
            f"A sleeper is prone, at a further {book.conditions['asleep'].ac} to {words.armor(book)}. "
            "Damage wakes him.",
        )
    if "hurt-arm" in effects:
        yield ("A hurt arm", f"{attacks.HURT_ARM} to attacks that need it, for the rest of the fight.")


def of_replies(book: Rulebook) -> Iterator[LabeledText]:
    rulings = book.rulings
    when = "Once hit, pick" if rulings.reply_timing == "after-roll" else "Before the attack is rolled, pick"
    roll = "Roll" if rulings.reply_timing == "after-roll" else "On a hit, roll"
    mark = (
        "the attack's total"
        if rulings.reply_target == "attack-total"
        else f"the attacker's {words.armor(book)}"
    )
    limit = rulings.replies_per_round
    often = (
        "as often as you are hit" if limit == "unlimited" else f"at most {limit} from one turn to your next"
    )
    yield (
        "Replies",
        f"{when} a block or a counter ({often}). {roll} it like an attack and reach {mark}. "
        "There is none while you are flat-footed, asleep, pinned or tied up with someone else.",
    )
    if book.blocks:
        yield (
            "Blocks",
            "They use your best base. A block stops all but the damage, and its Reflex roll comes off that.",
        )
    if book.counters:
        wide = " Any grapple counter meets any throw, tackle or hold."
        yield (
            "Counters",
            f"They use your lowest base, at {replies.PER_HEIGHT_STEP} for each step between the two "
            "heights. The move fails, and you deal the damage."
            + (wide if rulings.counter_choice == "any-grapple-counter" else ""),
        )


def of_piles(book: Rulebook) -> Iterator[LabeledText]:
    rulings = book.rulings
    text = (
        f"The highest level rolls for all, at {piles.PER_ALLY:+} for each ally, and it uses "
        "everyone's turn. Its damage is dealt once a round."
    )
    if book.host == "d20":
        text += (
            f" Roll d20 + base + Str against ordinary {words.armor(book)}."
            " All in a pile are off guard, and cannot reply."
        )
    if rulings.held_ac:
        text += f" Outsiders attack the victim at {rulings.held_ac:+}."
    yield "Piles", text
    first = "the round after you are seized" if rulings.first_escape == "next-round" else "your next turn"
    worst = " Only the worst penalty counts." if rulings.penalties == "worst-only" else ""
    yield (
        "Getting out",
        f"From {first}, roll against the leader's {words.armor(book)}, at {piles.PER_HOLDER} "
        f"for each holder and {book.conditions['prone'].escape} if prone. "
        f"Success throws them all off.{worst}",
    )
    if rulings.size == "on":
        yield (
            "Size in a pile",
            f"{piles.PER_SIZE_STEP:+} for each step that the roller is larger, "
            f"{-piles.PER_SIZE_STEP} for each smaller. Steps: {_size_steps(book)}.",
        )


def of_health(book: Rulebook, dead_at: int | None = None) -> LabeledText:
    fatal = book.dead_at if dead_at is None else dead_at
    if book.has_vitality:
        return "Going out", "Damage takes vitality first, then wounds. At 0 wounds you are out."
    return (
        "Going out",
        f"At 0 hit points you are out. Lethal damage alone kills at {fatal}.",
    )


def _size_steps(book: Rulebook) -> str:
    steps: dict[int, list[str]] = {}
    for name, size in book.sizes.items():
        steps.setdefault(size.step, []).append(name)
    return ", ".join(
        f"{names[0]} to {names[-1]} ({step})" if names[1:] else f"{names[0]} ({step})"
        for step, names in steps.items()
    )
