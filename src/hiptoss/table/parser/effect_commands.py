"""Reads the overrides that give fighters something: damage, healing, conditions and modifiers."""

import re
from collections.abc import Callable, Container
from typing import Any, cast, get_args

from hiptoss.core.dice import Dice
from hiptoss.core.errors import AmbiguousAnswerError, AnswerError, ScenarioError, UnknownAnswerError, listed
from hiptoss.core.text import folded, nearest, plain, quoted, slug
from hiptoss.rulebook.effects import D20_SAVES, ModifierTarget, modifier_target, save_name
from hiptoss.rulebook.kinds import damage_kind, known_word
from hiptoss.table import answers
from hiptoss.table.overrides import conditions
from hiptoss.table.parser import groups, name_lookup
from hiptoss.table.parser.groups import Eligible, Fighters, Words
from hiptoss.table.state import State

_DICE = r"[-+]?[0-9]*d[0-9%]\S*"
_AMOUNT = rf"(?:{_DICE}|[-+]?[0-9]{{1,9}})"
_ROUNDS = r" (?:round|turn)s?\b"
_TIMER = re.compile(  # `for 3`, `for a round`, `3 rounds`
    rf"(?:^| )(?:for |(?={_AMOUNT}{_ROUNDS}))({_AMOUNT}|an?(?={_ROUNDS}))(?:{_ROUNDS})?(?= |$)", re.IGNORECASE
)
_OTHER_TIMER = re.compile(  # `for three rounds`, `for 10 minutes`
    rf"\bfor \S+ (?:sec|second|min|minute|hour|day)s?\b|\bfor (?!an? )[a-z]+{_ROUNDS}", re.IGNORECASE
)
# These are figures, but no modifier adds to them. As a note, each would quietly raise the attack instead.
_OTHER_FIGURES = (
    *("dr", "damage-reduction", "resist", "resistance", "sr", "spell-resistance", "regeneration"),
    *("hp", "hit-points", "temp", "init", "initiative", "speed", "touch", "touch-ac", "cmd", "thac0", "bab"),
    *("str", "dex", "con", "int", "wis", "cha", "strength", "dexterity", "constitution", "threat", "crit"),
    *("intelligence", "wisdom", "charisma", "health", "vitality", "wounds", "fast-healing"),
    *("morale", "concentration", "death", "wands", "paralysis", "breath", "spells"),
)
_FIGURE_WORDS = (*get_args(ModifierTarget), "armor class", "initiative")
_MORE_SPELLINGS = {"armor": "ac", "armour": "ac", "att": "attack", "dam": "damage", "saving-throw": "saves"}
_MORE_SPELLINGS |= {"def": "ac", "cmb": "grapple", "grp": "grapple"}
_FILLERS = ("hp", "hit", "point", "points", "of", "damage", "lethal", "for")  # as in `7 points of damage`
_HALF = ("half", "halved", "halves")


class UsageError(Exception):
    """The words do not fit the command."""


def on(fighters: Fighters) -> dict[str, Any]:
    """Returns the fields of an `answers.OnFighters`."""
    return {"fighter": fighters[0], "also": fighters[1:]}


def joined_dice(words: Words, *, signed_too: bool = False) -> Words:
    """Makes one word of `1d6 + 3` or `1d6 + -1`, and with `signed_too` of `1d6 +3`."""
    space = " ?" if signed_too else " "
    term = rf"(?: ?[-+−–]{space}[-−–]?[0-9d]+\b)"
    return re.sub(rf"(?i)\b[0-9]*d[0-9%]+{term}+", lambda m: m[0].replace(" ", ""), " ".join(words)).split()


def read_heal(state: State, words: Words) -> answers.Answer:
    fighters, amount, rest = _who_and_amount(
        state, words, lambda f: state.board.fighters[f].absence in ("", "out")
    )
    _check_unit_only(rest)
    return answers.Heal(amount=amount, **on(fighters))


def read_temp(state: State, words: Words) -> answers.Answer:
    fighters, amount, rest = _who_and_amount(state, words, state.in_fight)
    _check_unit_only(rest)
    return answers.TempHitPoints(amount=amount, **on(fighters))


def read_damage(state: State, words: Words) -> answers.Answer:
    fighters, amount, rest = _who_and_amount(state, words, state.in_fight)
    said = [word for each in rest if (word := folded(each).strip(","))]
    half = [word for word in said if word in _HALF]
    nonlethal = [word for word in said if known_word(word) == "nonlethal"]
    rest, save = _save([word for word in said if word not in (*_FILLERS, *half, *nonlethal)])
    if len(rest) > 1 and not known_word(" ".join(rest)):
        raise UsageError
    kind = _kind_of_damage(state, " ".join(rest)) if rest else ""
    return answers.Hurt(
        amount=amount, lethal=not nonlethal, damage_kind=kind, half=bool(half), **save, **on(fighters)
    )


def read_set(state: State, words: Words) -> answers.Answer:
    fighters, words = groups.leading_fighters(state, words, state.in_fight)
    known = conditions.settable(state)
    label = re.fullmatch(r'["“”]([^"“”]*)["“”](.*)|\'(.*)\'(.*)', " ".join(words))
    if label and slug(label[1] or label[3] or "") not in known:
        lasting = _lasting((label[2] or label[4] or "").split())
        return answers.SetCondition(
            condition=(label[1] or label[3] or "").strip(), label=True, **lasting, **on(fighters)
        )
    condition, rest = _condition(words, known)
    if condition not in ("grappling", "held", "holding") and folded("".join(rest[:1])) not in ("by", "with"):
        lasting = _lasting(rest)
        if condition == "asleep" and isinstance(lasting["rounds"], int):
            lasting["number"] = lasting.pop("rounds")
        return answers.SetCondition(condition=condition, **lasting, **on(fighters))
    return _read_grip(state, fighters, condition, rest)


def _read_grip(state: State, fighters: Fighters, condition: str, words: Words) -> answers.Answer:
    """Reads `[by|with] WHO [in HOLD [COUNT]]`, which follows a condition that takes two."""
    text, labels = " ".join(words), name_lookup.fighter_labels(state)
    if not name_lookup.exact_matches(text, labels):
        text = re.sub(r"^(by|with) ", "", text, flags=re.IGNORECASE)
    move = count = None
    holds = {name: (m.name, name) for name, m in state.rules.book.moves.items() if "hold" in m.effects}
    hold = re.fullmatch(r"(?:(.*) )?in (.+?)(?: ([0-9]{1,9}))?", text, re.IGNORECASE)
    if holds and hold and not name_lookup.exact_matches(text, labels):
        text, move = hold[1], name_lookup.pick(hold[2], holds, "hold")
        count = int(hold[3]) if hold[3] else None
    others = groups.fighters_named(state, text, state.in_fight) if text else ()
    return answers.SetCondition(condition=condition, others=others, number=count, move=move, **on(fighters))


def read_clear(state: State, words: Words) -> answers.Answer:
    everyone, rest = groups.leading_fighters(state, words)
    has = {fighter: conditions.clearable(state, fighter) for fighter in everyone}
    own = {name: (name,) for names in has.values() for name in names}
    labels = {name: (name,) for name in (*conditions.settable(state), "modifiers")} | own
    typed = " ".join(rest)
    what = name_lookup.pick(_spelled_as_in(own, typed), labels, "condition", own)
    fighters, _ = groups.leading_fighters(state, words, lambda f: what == "modifiers" or what in has[f])
    return answers.ClearCondition(condition=what, **on(fighters))


def read_modifier(state: State, words: Words) -> answers.Answer:
    fighters, amount, rest = _who_and_bonus(state, words)
    text, rounds = _without_timer(" ".join(rest))
    to, note = _figure_and_note(text.split())
    return answers.Modify(amount=amount, to=to or "attack", note=note, rounds=rounds, **on(fighters))


def read_next(state: State, words: Words) -> answers.Answer:
    fighters, amount, rest = _who_and_bonus(state, words)
    to, _ = _figure_and_note(rest)
    if to not in (None, "attack", "grapple") or _without_timer(" ".join(rest))[1] is not None:
        raise UnknownAnswerError(
            "next is for one attack, reply or check: write modifier instead, or put a note in quotes"
        )
    return answers.Modify(amount=amount, to="next", note=name_lookup.unquoted(" ".join(rest)), **on(fighters))


def _is_amount(word: str) -> bool:
    return re.fullmatch(_AMOUNT, folded(word).rstrip(",")) is not None


def _amount(word: str) -> answers.Amount:
    if not _is_amount(word):
        raise UsageError
    word = plain(word).rstrip(",")
    if name_lookup.is_number(word, signed=True):
        return int(word)
    return "-" * word.startswith("-") + str(Dice.parse(word.lstrip("+-")))


def _who_and_amount(state: State, words: Words, eligible: Eligible) -> tuple[Fighters, answers.Amount, Words]:
    """Reads `WHO N ...`. Without its number, `heal Guard 1` is refused rather than read as 1 for Guard."""
    words = joined_dice(words, signed_too=True)
    amounts = [_is_amount(word) for word in words] + [False]
    places = [at for at in range(1, len(words)) if amounts[at] and not amounts[at + 1]]
    if not places:
        for word in words[1:]:
            if re.match(r"[0-9]+[^\W\d][0-9]", word):
                Dice.parse(word)  # it says how dice are written
        raise UsageError
    # The last number may be a save's DC.
    at = next(
        (at for at in reversed(places[-2:]) if groups.could_be_names(state, words[:at])), places[-2:][0]
    )
    who, whole, amount = " ".join(words[:at]), " ".join(words[: at + 1]), _amount(words[at])
    if isinstance(amount, int) and groups.could_be_names(state, words[: at + 1]):
        if not who.endswith(",") and name_lookup.exact_matches(who, name_lookup.fighter_labels(state)):
            raise AmbiguousAnswerError(whole, [f"{who} +{amount}", f"{whole} with the amount left out"])
        raise UnknownAnswerError(
            f"{quoted(whole)} does not fit, as it names a fighter: "
            f"add the amount, or write {who.rstrip(',')} +{amount}"
        )
    return groups.fighters_named(state, who, eligible), amount, words[at + 1 :]


def _check_unit_only(rest: Words) -> None:
    if slug(" ".join(rest)) not in ("", "hp", "points", "hit-points"):
        raise UsageError


def _kind_of_damage(state: State, typed: str) -> str:
    """Any word may be a kind of damage, unless it names, or nearly names, something else."""
    kind = damage_kind(typed)
    if slug(kind) in (*_OTHER_FIGURES, *conditions.settable(state), "criticals"):
        raise UnknownAnswerError(
            f"{quoted(typed)} is not a kind of damage: damage takes only hit points, "
            "edit changes a sheet, and set gives a condition"
        )
    if not known_word(kind) and (close := nearest(kind, ("nonlethal", "half", *D20_SAVES), strictly=True)):
        raise UnknownAnswerError(f"{quoted(typed)} is not a kind of damage: did you mean {close}?")
    return kind


def _who_and_bonus(state: State, words: Words) -> tuple[Fighters, answers.Amount, Words]:
    """In `Guard 3 +2`, the 3 is a slip in the name: it is not a bonus with the note "+2"."""
    fighters, words = groups.leading_fighters(state, joined_dice(words), state.in_fight)
    if not words:
        raise UsageError
    if len(words) > 1 and _is_amount(words[1]) and plain(words[0]).isdigit():
        raise UnknownAnswerError(
            f"{quoted(' '.join(words[:2]))} is two numbers: check the name, and give one modifier"
        )
    return fighters, _amount(words[0]), words[1:]


def _condition(words: Words, known: Words) -> tuple[str, Words]:
    labels = {name: (name,) for name in known}
    for n in range(min(len(words), 6), 1, -1):
        if found := name_lookup.exact_matches(" ".join(words[:n]), labels):
            return found[0], words[n:]
    typed = words[0].rstrip(",") if words else ""
    if folded(typed) == "hidden" and "hidden" not in known:
        raise UnknownAnswerError("hidden is not a condition: write hide NAME")
    try:
        return name_lookup.pick(_spelled_as_in(labels, typed), labels, "condition"), words[1:]
    except UnknownAnswerError as error:
        raise UnknownAnswerError(f"{error} (a label of your own goes in quotes)") from None


def _spelled_as_in(known: Container[str], typed: str) -> str:
    """Makes `paralyzed` of `paralysis`."""
    usual = known_word(typed)
    return usual if usual and usual in known else typed


def _without_timer(text: str) -> tuple[str, answers.Amount | None]:
    """Takes `for N` out of the text, but not out of a note in quotes."""
    outside_quotes = re.sub(r'["“][^"”]*["”]', lambda m: "_" * len(m[0]), text)
    if _OTHER_TIMER.search(outside_quotes):
        raise UnknownAnswerError(
            'a timer counts rounds, in digits: write "for 10", or leave it out for the whole fight'
        )
    if not (timer := _TIMER.search(outside_quotes)):
        return text, None
    return text[: timer.start()] + text[timer.end() :], 1 if timer[1].isalpha() else _amount(timer[1])


def _lasting(words: Words) -> dict[str, Any]:
    """Reads `[for N] [SAVE DC]`."""
    words = " ".join(joined_dice(words)).replace(",", " ").split()
    text, rounds = _without_timer(" ".join(["for", *words] if words and _is_amount(words[0]) else words))
    rest, save = _save(folded(text).split())
    if rest:
        raise UsageError
    return {"rounds": rounds, **save}


def _save(words: Words) -> tuple[Words, dict[str, Any]]:
    """Takes a save off the end, as in `reflex 15`, `reflex DC 15`, or `save vs breath`."""
    announced = bool({"save", "vs", "vs."} & {*words})
    words = [word.removeprefix("dc") if word[2:].isdigit() else word for word in words]
    words = [word for word in words if word not in ("save", "vs", "vs.", "dc", "negates")]
    numbers = [word for word in words if name_lookup.is_number(word)]
    words = [word for word in words if word not in numbers]
    if len(numbers) > 1 or (numbers and not words):
        raise UsageError
    # Poison and magic are kinds of damage first, and saves only when they are called so.
    if not words or not (numbers or announced or (_is_save(words[-1]) and not known_word(words[-1]))):
        return words, {}
    return words[:-1], {"save": save_name(words[-1]), "dc": int(numbers[0]) if numbers else None}


def _is_save(word: str) -> bool:
    return _read_or_none(save_name, word) is not None


def _figure(text: str) -> ModifierTarget | None:
    spelled = re.sub(r"-(rolls?|checks?|saves?)$", "", slug(text.strip(",")))
    return cast(ModifierTarget | None, _read_or_none(modifier_target, _MORE_SPELLINGS.get(spelled, spelled)))


def _read_or_none(reader: Callable[[str], str], word: str) -> str | None:
    try:
        return reader(word)
    except ScenarioError:
        return None


def _figure_and_note(words: Words) -> tuple[ModifierTarget | None, str]:
    """A word that names or nearly names a figure is never taken for a note, unless it is in quotes."""
    text = " ".join(words)
    if words and "/" in words[0] and _figure(words[0].partition("/")[0]):  # as in attack/damage
        text = text.replace("/", ", ", 1)
    words = re.split(r'["“]', text)[0].split()
    start = int(len(words) > 1 and folded(words[0]) in ("to", "on"))
    heads = [" ".join(words[start : start + n]) for n in (2, 1) if start + n <= len(words)]
    if other := next((head for head in heads if slug(head.strip(",")) in _OTHER_FIGURES), None):
        raise _no_such_figure(
            other, f"change his sheet with edit, or pick {listed(get_args(ModifierTarget), 'or')}"
        )
    head = next((head for head in heads if _figure(head)), "")
    to = _figure(head)
    if not to and heads and (close := nearest(heads[-1], _FIGURE_WORDS, strictly=True)):
        raise _no_such_figure(heads[-1], f"did you mean {close}?")
    rest = words[start + len(head.split()) :] if to else words
    for before, word in zip([head, *rest], rest, strict=False):
        # After a figure, `sneak attack` is a note and `and damage` is not.
        meant = not to or folded(before) in ("and", "&", "/") or before.endswith(",")
        if meant and _figure(word) not in (None, to or "attack"):
            raise UnknownAnswerError(
                f"{quoted(word)} names a figure: give one figure, straight after the number, "
                "or put the note in quotes"
            )
    note = " ".join(text.split()[len(words) - len(rest) :])
    return to, name_lookup.unquoted(note)


def _no_such_figure(typed: str, fix: str) -> AnswerError:
    return UnknownAnswerError(f"no modifier adds to {quoted(typed)}: {fix} (a note goes in quotes)")
