"""Builds a sheet's feat tree: which feats are taken, which are open, and why the rest are not."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from hiptoss.core.errors import listed
from hiptoss.core.input_model import ParseResult
from hiptoss.rulebook import Feat, Rulebook
from hiptoss.sheets.feats import TakenFeat, check_feats, idle_feats, label_of, prerequisites, unmet
from hiptoss.sheets.fighter import Fighter

_BONUS_TO = {
    "attack": "attack rolls",
    "counter": "counter rolls",
    "block": "block rolls",
    "reflex": "Reflex rolls",
    "grapple": "grapple checks",
    "ac": "AC",
}


class FeatChoice(NamedTuple):
    choice: str | None  # None for a feat that is not taken for anything
    label: str  # as it is written on a sheet
    taken: bool


class FeatNode(NamedTuple):
    id: str
    name: str
    depth: int  # how many feats lead to it
    does: str
    needs: tuple[str, ...]
    unmet: tuple[str, ...]
    waived: bool
    rivals: tuple[str, ...]  # taken feats that the rules advise against having with it
    choices: tuple[FeatChoice, ...]

    @property
    def allowed(self) -> bool:
        return self.waived or not self.unmet

    @property
    def state(self) -> Literal["taken", "open", "closed"]:
        if any(choice.taken for choice in self.choices):
            return "taken"
        return "open" if self.allowed else "closed"

    @property
    def why(self) -> str:
        if self.unmet:
            return f"{'Waived: needs' if self.waived else 'Needs'} {listed(self.unmet)}."
        if self.rivals:
            return f"The rules advise against having it with {listed(self.rivals)}."
        return f"Met: {listed(self.needs)}." if self.needs else ""


class FeatTree(NamedTuple):
    nodes: tuple[FeatNode, ...]  # each straight after the feat that it grows from
    idle: tuple[str, ...]  # on the sheet, but no feat of this rule set


def feat_tree(sheet: Fighter | Mapping[str, object], rulebook: Rulebook) -> FeatTree:
    """Builds the tree. The sheet may be half filled in or hold mistakes: it is read as far as it can be."""
    parsed = Fighter.read(sheet)
    fighter = Fighter.partial(parsed)
    taken = check_feats(fighter, rulebook, ParseResult())
    labels = {each.label for each in taken}
    nodes = []
    for feat_id, depth in _subtree(None, rulebook, 0):
        feat = rulebook.feats[feat_id]
        choices = {choice: label_of(feat, choice) for choice in rulebook.feat_choices(feat) or (None,)}
        nodes.append(
            FeatNode(
                feat_id,
                feat.name,
                depth,
                what_it_does(feat, rulebook),
                prerequisites(feat, rulebook),
                tuple(unmet(feat, fighter, rulebook, parsed.unread)),
                fighter.waive_prerequisites,
                _rivals(feat_id, feat, taken),
                tuple(FeatChoice(choice, label, label in labels) for choice, label in choices.items()),
            )
        )
    return FeatTree(tuple(nodes), idle_feats(fighter, rulebook))


def what_it_does(feat: Feat, rulebook: Rulebook) -> str:
    """Describes a feat from its row, so that the words stay true under any house rule."""
    return " ".join(f"{line[0].upper()}{line[1:]}." for line in _effects(feat, rulebook))


def _effects(feat: Feat, rulebook: Rulebook) -> Iterator[str]:
    def moves(ids: Iterable[str]) -> str:
        return listed([rulebook.moves[move].name for move in ids])

    chosen = " for the chosen kind" if feat.per else ""
    for bonus in feat.bonuses:
        yield f"{bonus.amount:+} to {_BONUS_TO.get(bonus.to, bonus.to)}{chosen}"
    if feat.grants:
        in_place = f", in place of {moves(feat.replaces)}" if feat.replaces else ""
        yield f"opens {listed(_granted(feat, rulebook))}{in_place}"
    elif feat.replaces:
        yield f"gives up {moves(feat.replaces)}"
    if feat.replies:
        yield "can block and counter"
    if feat.blocks:
        yield f"can block {listed(feat.blocks)} attacks"
    if feat.specializes:
        yield "a better Reflex roll to take off damage with the chosen block"
    if feat.unarmed:
        yield f"unarmed damage of at least {feat.unarmed}"
    if feat.armed:
        yield "counts as armed"
    if feat.never_provokes:
        yield f"no attack of opportunity for {moves(feat.never_provokes)}"
    if feat.threatens:
        yield f"critical hits with {moves(feat.threatens)}"


def _granted(feat: Feat, rulebook: Rulebook) -> list[str]:
    """`3 throw moves` says more than their three names."""
    families: dict[str, list[str]] = {}
    for move in (rulebook.moves[each] for each in feat.grants):
        families.setdefault(move.family, []).append(move.name)
    return [
        f"{len(names)} {family} moves" if len(names) > 1 else names[0] for family, names in families.items()
    ]


def _subtree(parent: str | None, rulebook: Rulebook, depth: int) -> Iterator[tuple[str, int]]:
    """A feat hangs from the first feat that it needs. The roots that lead furthest come first."""
    children = [key for key, feat in rulebook.feats.items() if next(iter(feat.needs.feats), None) == parent]
    limbs = [[(key, depth), *_subtree(key, rulebook, depth + 1)] for key in children]
    for limb in sorted(limbs, key=len, reverse=True):
        yield from limb


def _rivals(feat_id: str, feat: Feat, taken: Iterable[TakenFeat]) -> tuple[str, ...]:
    rivals = (each.feat.name for each in taken if each.id in feat.clashes or feat_id in each.feat.clashes)
    return tuple(dict.fromkeys(rivals))
