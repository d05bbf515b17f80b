"""Move cards show a fighter's own moves and replies, with his numbers worked out."""

from collections.abc import Iterable, Iterator, Sequence

from hiptoss.core.rolls import total
from hiptoss.handouts import notes, words
from hiptoss.handouts.encounter_notes import effects_of, encounter_notes
from hiptoss.handouts.page import Handout, LabeledText, MoveCard, PrintedTable
from hiptoss.handouts.reference import conditions_table
from hiptoss.rulebook import Move, Rulebook
from hiptoss.rulebook.effects import d20_save, old_school_save
from hiptoss.rules.baseline import Baseline
from hiptoss.rules.exchange import Reply
from hiptoss.rules.legality import is_old_school_move
from hiptoss.sheets import Fighter, SpecialAction, Weapon
from hiptoss.table.display.profile import health_figures, profile, riders_in_words


def cards(sheet: Fighter, book: Rulebook) -> Handout:
    baseline = Baseline(sheet, book)
    feats = ", ".join(taken.label for taken in baseline.stats.feats)
    answers = {name: replies for name in book.moves if (replies := baseline.replies(name))}
    effects = (*effects_of(sheet), *book.row_effects)
    given = dict.fromkeys(effect.condition for effect in effects if effect.condition in book.given_conditions)
    tables = (
        _replies(book, answers),
        _counters(book, answers),
        _abilities(sheet, book),
        conditions_table(book, filter(None, given)),
    )
    return Handout(
        sheet.name,
        f"Level {sheet.level}, {sheet.size}, under the {book.name} rules. {words.sentence(feats)}".strip(),
        [table for table in tables if table.rows],
        list(_notes(baseline, replies=bool(answers))),
        list(_figures(baseline)),
        [card for name in baseline.stats.moves for card in _cards_of(baseline, name)],
    )


def _figures(baseline: Baseline) -> Iterator[LabeledText]:
    book, stats = baseline.book, baseline.stats
    yield from ((figure.label, figure.value) for figure in health_figures(baseline))
    yield words.armor(book), str(baseline.armor_class())
    if book.host == "d20":
        yield "Touch", str(baseline.armor_class(touch=True))
        yield "Flat-footed", str(baseline.armor_class(flat_footed=True))
        yield "Initiative", f"{stats.initiative:+}"
        yield "Grapple", f"{total(baseline.grapple()):+}"
    yield "Attacks a turn", str(len(stats.bases))


def _cards_of(baseline: Baseline, name: str) -> Iterator[MoveCard]:
    """A move has one card, but a weapon move has one for each weapon."""
    book, stats, move = baseline.book, baseline.stats, baseline.book.moves[name]
    needs = (*book.families[move.family].needs, *move.needs)
    if move.idle or ("weapon" in needs and not stats.weapons):
        return
    if move.procedure == "action":
        yield from (_action_card(book, action) for action in stats.actions.values())
        return
    if move.deals != "weapon" or not stats.weapons:
        yield _card(baseline, name, range(1 if is_old_school_move(book, name) else len(stats.bases)))
        return
    for weapon, its in baseline.weapons().items():
        yield _card(baseline, name, its, weapon)


def _card(baseline: Baseline, name: str, attacks: Sequence[int], weapon: Weapon | None = None) -> MoveCard:
    book, move = baseline.book, baseline.book.moves[name]
    counts = range(1, book.rulings.hold_rounds + 1) if words.is_hold(move) else range(1, 2)
    attempts = {
        count: [baseline.attempt(name, attack, count, weapon) for attack in attacks] for count in counts
    }
    rolls = {count: _series(each.roll for each in turn) for count, turn in attempts.items()}
    if len(set(rolls.values())) > 1:
        figures = {f"Roll at count {count}": roll for count, roll in rolls.items()}
    else:
        figures = {"Touch" if move.procedure == "grab" else "Roll": rolls[1]}
    figures["Check"] = _series(each.check for each in attempts[1])
    figures["Damage"] = ", ".join(dict.fromkeys(str(turn[0].damage or "") for turn in attempts.values()))
    if weapon and book.host == "d20":
        figures["Critical"] = attempts[1][0].critical.replace("/x", ", ×").replace(" to", ", to")
    return MoveCard(
        f"{move.name}: {weapon.name}" if weapon else move.name,
        "" if weapon or words.kind(move) == move.name.lower() else words.kind(move),
        [(label, text) for label, text in figures.items() if text],
        f"{words.sentence(riders_in_words(weapon)) if weapon else ''} {_text(baseline, name, move)}".strip(),
    )


def _action_card(book: Rulebook, action: SpecialAction) -> MoveCard:
    save = action.save and (
        f"{d20_save(action.save)} {action.dc}" if book.host == "d20" else old_school_save(action.save)
    )
    figures = {
        "Damage": action.damage,
        "Heals": action.heal,
        "Save": save and save.capitalize() + " for half" * action.half,
        "Targets": "yourself" if action.aimed_at == "self" else f"{action.targets} of your {action.aimed_at}",
        "Uses": action.uses,
    }
    gives = [book.condition_name(action.condition)] if action.condition else []
    gives += [modifier.to_text() for modifier in action.modifiers]
    rounds = (
        f"{action.rounds} round{'s' * (str(action.rounds) != '1')}"
        if action.rounds
        else "the rest of the fight"
    )
    parts = (
        gives and f"{', '.join(gives)} for {rounds}",
        action.kind and f"counts as {action.kind}",
        action.note.rstrip("."),
    )
    return MoveCard(
        action.name,
        "free action" if action.free else "action",
        [(label, str(figure)) for label, figure in figures.items() if figure],
        " ".join(words.sentence(part) for part in parts if part),
    )


def _abilities(sheet: Fighter, book: Rulebook) -> PrintedTable:
    abilities = profile(sheet.model_copy(update={"actions": ()}), book).abilities  # actions have cards
    rows = [(each.label, words.sentence(each.value)) for each in abilities]
    return PrintedTable(
        "Your abilities", ("Ability", "What it is"), rows + [("Note", note) for note in sheet.notes]
    )


def _text(baseline: Baseline, name: str, move: Move) -> str:
    needs = words.needs(baseline.book, move)
    parts = (
        words.move_result(baseline.book, move),
        needs and f"needs {needs}",
        "provokes" if move.provokes and name not in baseline.stats.never_provokes else "",
        "add allies and size" if move.procedure in ("pile", "bind") and baseline.book.has_piles else "",
        "this is with one holder of your size" if move.procedure == "break-free" else "",
    )
    return " ".join(words.sentence(part) for part in parts if part)


def _replies(book: Rulebook, answers: dict[str, tuple[Reply, ...]]) -> PrintedTable:
    """Moves that are met with the same numbers share a row."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for name, replies in answers.items():
        block = reflex = ""
        for reply in replies:
            if not reply.counters and reply.blow.damage:
                block, reflex = _bonus(reply), f"d20{total(reply.blow.damage.reflex or ()):+}"
        counters = ", ".join(f"{reply.name} {_bonus(reply)}" for reply in replies if reply.counters)
        alike.setdefault((block, reflex, counters), []).append(book.moves[name].name)
    rows = [(", ".join(names), *numbers) for numbers, names in alike.items()]
    return PrintedTable(
        "Your replies", ("Against", "Block", "Takes off", "Counters"), rows, (1, 2), wide=True
    )


def _counters(book: Rulebook, answers: dict[str, tuple[Reply, ...]]) -> PrintedTable:
    counters = {reply.id: reply for replies in answers.values() for reply in replies if reply.counters}
    rows = [
        (reply.name, str(reply.blow.damage or ""), words.counter_result(book, book.counters[name]))
        for name, reply in counters.items()
    ]
    return PrintedTable("When your counter works", ("Counter", "Damage", "Result"), rows, (1,))


def _notes(baseline: Baseline, *, replies: bool) -> Iterator[LabeledText]:
    book = baseline.book
    text = "Add a roll's number to a d20; everything on your sheet is counted in."
    if len(baseline.stats.bases) > 1:
        text += " Slashes separate the attacks of your turn."
    if any(words.is_hold(book.moves[name]) for name in baseline.stats.moves):
        text += " A hold's damage is given for each count."
    yield "The numbers", text
    if book.host == "d20":
        yield notes.of_positions(book)
        yield notes.of_criticals(book)
    if replies:
        yield next(notes.of_replies(book))
    if book.has_piles:
        yield from notes.of_piles(book)
    yield notes.of_health(book, baseline.stats.sheet.dead_at)
    yield from encounter_notes(book, [baseline.stats.sheet])


def _series(bonuses: Iterable[int | None]) -> str:
    return " / ".join(f"{bonus:+}" for bonus in bonuses if bonus is not None)


def _bonus(reply: Reply) -> str:
    return f"{total(reply.roll.modifiers):+}"
