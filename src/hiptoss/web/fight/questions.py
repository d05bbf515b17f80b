"""The pending question is turned into buttons with figures."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import cast

from hiptoss.core.machine import Action, FightOver, MoveChoice, MoveOption, ReplyChoice
from hiptoss.core.rolls import Purpose, Roll
from hiptoss.table.display import menu, narration, views, visibility
from hiptoss.table.display.menu import MoveItem, ReplyItem
from hiptoss.table.display.visibility import Visibility
from hiptoss.table.overrides import kind_of
from hiptoss.table.state import State
from hiptoss.web.fight import model
from hiptoss.web.fight.cards import who

# The game master's menu and the player's rest on the same figures.
_reply_menu = lru_cache(maxsize=32)(menu.reply_menu)


def awaited(state: State) -> model.QuestionPanel:
    """Returns the question as it is shown to whoever only watches."""
    asked = state.question
    assert not isinstance(asked, FightOver)
    him = who(state, asked.fighter)
    kind = cast(views.Question, views.question(state)).kind
    whose = "the game master" if getattr(asked, "purpose", None) is Purpose.PLAIN else him.name
    return model.QuestionPanel(kind, him, f"Waiting for {whose}'s {kind}")


def question(state: State, visible: Visibility, target: int | None) -> model.QuestionPanel:
    """Returns the question as it is shown to whoever may answer."""
    asked, plain = state.question, awaited(state)._replace(yours=True)
    name, moves = plain.who.name, state.rules.book.moves
    if isinstance(asked, MoveChoice):
        choices = [each.targets for each in asked.options if len(each.targets) > 1 and each.max_targets == 1]
        targets = frozenset(each for choice in choices for each in choice)
        targets -= {asked.fighter}
        picked = who(state, target) if target is not None and target in targets else None
        usual = picked.fighter if picked else choices[0][0] if choices else None
        closed = [(moves[move].name, reason) for move, reason in menu.closed_moves(state).items()]
        return plain._replace(
            prompt=f"What does {name} do?",
            turn=f"{state.round}-{asked.fighter}",
            families=_families(state, visible, picked and picked.fighter, usual),
            can_delay=not asked.attack and len(state.present) > 2,
            targets=targets,
            target=picked,
            against=state.rules.names[usual]
            if usual is not None and visible.everything and not picked
            else "",
            closed=(*closed, *menu.closed_actions(state).items()),
        )
    if isinstance(asked, ReplyChoice):
        replies = tuple(
            model.ReplyButton(item.reply, item.name, number, _reply_figures(state, item, visible))
            for number, item in enumerate(_reply_menu(state), 1)
        )
        prompt = f"{views.incoming(state, asked)}. How does {name} reply?"
        return plain._replace(prompt=prompt, replies=replies, to_beat=asked.total)
    assert isinstance(asked, Roll)
    dice, sides = narration.dice_name(str(asked.dice)), asked.dice.sides
    roll = model.RollPrompt(dice, _working(state, asked, visible), len(sides), sum(sides))
    return plain._replace(prompt=f"Roll {dice}: {narration.roll_name(asked, state.rules)}", roll=roll)


def figures(state: State, action: Action, visible: Visibility) -> model.OptionFigures:
    return _move_figures(state, menu.move_item(state, action), visible)


@lru_cache(maxsize=32)
def _move_menu(state: State, target: int | None) -> list[MoveItem]:
    """The figures are for what a button will do: against the picked target, with every ally who may join."""
    items = []
    for option in menu.move_choice(state).options:
        aimed = option
        if target is not None and target in option.targets and option.max_targets == 1:
            aimed = option._replace(targets=(target,))
        first = target if target in aimed.targets else next(iter(aimed.targets), None)
        action = Action(option.move, first, allies=option.allies, using=option.using)
        items.append(menu.move_item(state, action)._replace(option=aimed))
    return items


def _families(
    state: State, visible: Visibility, target: int | None, usual: int | None
) -> tuple[model.MoveGroup, ...]:
    """`target` is the one who has been picked, if any, and `usual` the one whom the menu says it is for."""
    families: dict[str, list[model.MoveButton]] = {}
    seen = Counter[str]()
    for number, item in enumerate(_move_menu(state, target), 1):
        option = item.option
        seen[option.move] += 1
        shown, aimed = _move_figures(state, item, visible), item.action.target
        if (shown.chance or shown.deals) and aimed is not None and usual not in (None, aimed):
            shown = shown._replace(against=state.rules.names[aimed])
        button = model.MoveButton(
            id=option.move if seen[option.move] == 1 else f"{option.move}--{seen[option.move]}",
            move=option.move,
            using=option.using,
            name=item.name,
            number=number,
            figures=shown,
            targets=tuple(_target(state, each, visible) for each in option.targets),
            max_targets=option.max_targets,
            groups=_groups(state, option),
            arms=option.arms,
            allies=tuple(who(state, ally) for ally in option.allies),
            idle=option.idle,
        )
        families.setdefault(item.family.replace("-", " ").capitalize(), []).append(button)
    return tuple(model.MoveGroup(family, tuple(moves)) for family, moves in families.items())


def _target(state: State, fighter: int, visible: Visibility) -> model.NamedFighter:
    if not visible.covers(state.rules.sides[fighter]):
        return who(state, fighter)._replace(health=visibility.rough_state(state, fighter))
    how = views.standing(state, fighter)
    return who(state, fighter)._replace(health=f"{how.hp} of {how.max_hp} hp")


def _groups(state: State, option: MoveOption) -> tuple[tuple[str, tuple[int, ...]], ...]:
    """Lists the kinds of target, such as the orcs, of whom an action can take several at once."""
    if not 1 < option.max_targets < len(option.targets):
        return ()
    kinds: dict[str, list[int]] = {}
    for target in option.targets:
        kinds.setdefault(kind_of(state.rules.names[target]), []).append(target)
    return tuple((kind, tuple(all_[: option.max_targets])) for kind, all_ in kinds.items() if len(all_) > 1)


def _move_figures(state: State, item: MoveItem, visible: Visibility) -> model.OptionFigures:
    own = model.OptionFigures(item.bonus, _working(state, item.roll, visible), effect=item.effect)
    lands, deals, takes = item.odds
    if not visible.everything:  # whether it does provoke depends on the enemy's sheet
        move, stats = item.action.move, state.rules.all_stats[menu.move_choice(state).fighter]
        is_risky = stats.may_provoke(move, state.rules.book.moves[move])
        return own._replace(warning="may provoke" * is_risky)
    if not item.roll:
        return own._replace(deals=_mean(deals))
    return _with_odds(own, lands, deals, takes)._replace(warning="provokes" * item.provokes)


def _reply_figures(state: State, item: ReplyItem, visible: Visibility) -> model.OptionFigures:
    own = model.OptionFigures(item.bonus, _working(state, item.roll, visible), effect=item.effect)
    _, takes, deals = item.odds
    return _with_odds(own, item.stops, deals, takes) if visible.everything else own


def _with_odds(
    own: model.OptionFigures, chance: Fraction, deals: Fraction, takes: Fraction
) -> model.OptionFigures:
    return own._replace(
        chance=menu.percent(chance), share=float(chance), deals=_mean(deals), takes=_mean(takes)
    )


def _mean(damage: Fraction) -> str:
    return f"{float(damage):.1f}" if damage else ""


def _working(state: State, roll: Roll | None, visible: Visibility) -> str:
    return narration.called_for(visibility.roll_seen(roll, visible, state.rules.sides)) if roll else ""
