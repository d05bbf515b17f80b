"""Finds what a rule set allows but can hardly mean: an unmet need, an endless loop, or a row with no use.

These are warnings, not mistakes. The fight can be played, and a sheet, `[start]` or the game master may
bring about what no move does.
"""

from collections.abc import Iterator
from itertools import combinations

from hiptoss.core.errors import Mistake
from hiptoss.core.text import nearest
from hiptoss.rulebook.model import Counter, Move, Rulebook, standard_conditions
from hiptoss.rulebook.vocabulary import NamedNeed

Row = Move | Counter

# What the plain words say of conditions, in the words of named needs.
_IMPLIED = {
    "grapple": ("grappling", "target-grappling"),
    "no-grapple": ("not-grappling", "target-not-grappling"),
    "standing": ("not-prone", "target-not-prone"),
    "same-hold": ("holding",),
    "piled-on": ("held", "not-grappling"),
    "mob": ("not-grappling",),
    "free": ("not-grappling", "not-held", "not-holding"),
    "target-awake": ("target-not-asleep",),
    "target-unpinned": ("target-not-pinned",),
    "target-standing": ("target-not-prone",),
    "target-grappling-ally": ("target-grappling", "not-grappling"),
}
# The effects that bring about each tie.
_SOURCES = {"grappling": ("grapple",), "held": ("hold", "pile-on"), "holding": ("hold", "pile-on")}


def rule_warnings(book: Rulebook) -> list[Mistake]:
    rows: dict[str, Row] = {f"moves.{name}": row for name, row in book.moves.items()}
    rows |= {f"counters.{name}": row for name, row in book.counters.items()}
    nameable = book.nameable_needs() | {
        word: NamedNeed(word.removeprefix("not-"), (), False, word.startswith("not-"))
        for word in ("held", "holding", "not-holding")
    }
    needs = {
        place: [
            (word, nameable[each])
            for word in book.needs_of(row)
            for each in _IMPLIED.get(word, (word,))
            if each in nameable
        ]
        for place, row in rows.items()
    }
    causes = {place: next(_contradictions(book, row, needs[place]), "") for place, row in rows.items()}
    lacking = _out_of_reach(book, {place: rows[place] for place in rows if not causes[place]}, needs)
    found = []
    for place, row in rows.items():
        if causes[place]:
            cause = f"nothing can meet them, as {causes[place]}"
            found.append(Mistake(f"{place}.needs", cause, "Take one out, here or in its family"))
        elif place in lacking:
            cause = f"no move or counter that can be made brings about {lacking[place]}"
            found.append(Mistake(f"{place}.needs", cause, "Add one that does, or take the need out"))
        found += [Mistake(f"{place}.on_hit", *loop) for loop in _loops(book, row)]
    return [*found, *_without_effect(book)]


def _without_effect(book: Rulebook) -> Iterator[Mistake]:
    """Finds the rows and numbers that never come into play."""
    for key, move in book.moves.items():
        if move.attack and move.procedure in ("check", "action", "none"):
            yield Mistake(f"moves.{key}.attack", "this move has no attack roll to add it to", "Take it out")
        if move.damage and move.deals == "nothing":
            yield Mistake(f"moves.{key}.damage", "this move deals nothing", 'Write deals = "unarmed"')
    with_moves = {move.family for move in book.moves.values()}
    for key in book.families:
        if key not in with_moves and (meant := nearest(key, sorted(with_moves), strictly=True)):
            yield Mistake(f"families.{key}", "no move is of this family", f'Did you mean "{meant}"?')
    for key in book.blocks:
        if all(family.block != key for family in book.families.values()):
            fix = f'Give a family the key block = "{key}", or take the block out'
            yield Mistake(f"blocks.{key}", "it blocks no family of moves", fix)
    if (book.counters or book.blocks) and not book.has_replies:
        fix = 'Give a feat the key replies = true, or extend "martial-arts"'
        yield Mistake("feats", "none lets a fighter block or counter", fix)


def _contradictions(book: Rulebook, row: Row, needs: list[tuple[str, NamedNeed]]) -> Iterator[str]:
    for (word, one), (other_word, other) in combinations(needs, 2):
        if one.of_target == other.of_target and (_rules_out(one, other) or _rules_out(other, one)):
            yield f"{word} and {other_word} rule each other out"
    is_move = isinstance(row, Move)
    despite = book.families[row.family].despite if is_move else ()
    for word, need in needs:
        if need.negated or need.of_target:
            continue
        if need.moves:
            yield from [f"first-move and {word} rule each other out"] * ("first-move" in book.needs_of(row))
        elif condition := book.conditions.get(need.subject):
            forbidden = {*condition.forbids} & ({"moves", row.family} if is_move else {"replies"})
            if condition.cannot_act or (forbidden and need.subject not in despite):
                yield f"whoever is {book.condition_name(need.subject)} cannot make it"
        elif need.subject == "held" and is_move and "held" not in despite:
            yield "whoever is held can make no move of its family"


def _rules_out(one: NamedNeed, other: NamedNeed) -> bool:
    if one.negated or bool(one.moves) != bool(other.moves):
        return False
    if not one.moves:
        return other.negated and one.subject == other.subject
    return all((move in other.moves) == other.negated for move in one.moves)


def _out_of_reach(
    book: Rulebook, rows: dict[str, Row], needs: dict[str, list[tuple[str, NamedNeed]]]
) -> dict[str, str]:
    """Returns the rows that no chain of moves leads to, each with a need that it still waits for."""
    waiting, made = dict.fromkeys(rows, ""), set[str]()
    brought = set(standard_conditions())  # the rules or a sheet can give any of these

    def is_open(need: NamedNeed) -> bool:
        if need.moves:
            return need.negated or any(f"moves.{move}" in made for move in need.moves)
        return need.negated or need.subject in brought

    while True:
        waiting = {at: next((word for word, need in needs[at] if not is_open(need)), "") for at in waiting}
        if not (opened := [place for place, word in waiting.items() if not word]):
            return {at: word for at, word in waiting.items() if not getattr(rows[at], "only_with", None)}
        for place in opened:
            del waiting[place]
            made.add(place)
            brought |= {effect.condition for effect in rows[place].row_effects if effect.condition}
            brought |= {tie for tie, effects in _SOURCES.items() if {*effects} & {*rows[place].effects}}


def _loops(book: Rulebook, row: Row) -> Iterator[tuple[str, str]]:
    """Yields a cause and a fix for each effect that can keep a fight from ever going on."""
    if not isinstance(row, Move) or row.uses:
        return
    is_set_up = any(
        not book.named_needs[word].negated for word in book.named_needs.keys() & book.needs_of(row)
    )
    for effect in row.on_hit:
        condition = book.conditions.get(effect.condition or "")
        stops = condition and (condition.cannot_act or "moves" in condition.forbids)
        on_target = row.takes_target and effect.on != "self"
        if stops and on_target and effect.rounds and not (effect.save or is_set_up):
            yield (
                f"each hit leaves him {effect.condition} for the next, in a loop where he never gets a turn",
                "Give it a save, or uses",
            )
        elif stops and condition and not (effect.rounds or condition.cannot_act or condition.ends_on_damage):
            yield (
                f"once everyone is {effect.condition}, they can only pass their turns in a loop without end",
                "Give it rounds",
            )
        elif effect.heal and row.procedure == "none":
            yield "he can heal with it in a loop without end, so the fight may never be over", "Give it uses"
